use super::numerals::{self, Numeral};
use super::{DecimalMark, Entry, Source, Table};
use crate::language::model::{parse_number, show_number};

fn read(bytes: impl Into<Vec<u8>>) -> Result<Table, String> {
    Table::read(&Source::new("t.csv", bytes), &["id", "cost"])
        .map_err(|error| error.diagnostics()[0].message().to_owned())
}

fn costs(table: &Table) -> Result<Vec<String>, String> {
    let column = table.header().find("cost").unwrap().unwrap();
    let numbers = table.rows().map(|row| row.cell(column).number());
    numbers
        .map(|number| {
            Ok(show_number(
                &number.map_err(|error| error.diagnostics()[0].message().to_owned())?.unwrap(),
                0,
            ))
        })
        .collect()
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let utf16 = "\u{feff}id\tcost\r\né\t1,5\r\n007\t2\r\n".encode_utf16();
    let mut files: Vec<Vec<u8>> = vec![utf16.flat_map(u16::to_le_bytes).collect()];
    let texts = [
        "id,cost\né,1.5\n007,2",
        "\u{feff}ID,Cost\r\né,1.5\r\n007,2\r\n",
        "id,cost\ré,1.5\r007,2\r",
        "id;cost\né;1,5\n007;2\n",
        "sep=|\nid|cost\né|1.5\n007|2\n",
        "\"Smoke\" tests, May; draft\n\nid,cost,,\n,,,\né,1.5,,\n  \n007,2,,\n",
        " id , cost \n \"é\" , \"1,5\" \n007 ,2\n",
        "id,cost\né,1.5,\n007,2,",
    ];
    files.extend(texts.map(Vec::from));
    for file in files {
        let table = read(file.clone()).unwrap();
        let ids: Vec<&str> = table.rows().map(|row| row.cell(0).text()).collect();
        assert_eq!(ids, ["é", "007"], "{}", String::from_utf8_lossy(&file));
        assert_eq!(costs(&table).unwrap(), ["1.5", "2"]);
    }
}

#[test]
fn a_code_page_is_read_once_it_is_named() {
    let bytes = b"id,cost\n\xe9,1\n";
    assert_eq!(read(bytes).unwrap_err(), "t.csv, line 2: this is not UTF-8 text");
    let source = Source { encoding: encoding_rs::WINDOWS_1252, ..Source::new("t.csv", bytes) };
    assert_eq!(Table::read(&source, &["id"]).unwrap().row(0).cell(0).text(), "é");
}

#[test]
fn rows_know_their_lines() {
    let table = read("Title\r\n\r\nid,cost\r\n\"a\r\nb\",1\r\n\r\nc,2\r\n").unwrap();
    assert_eq!(table.rows().map(|row| row.line()).collect::<Vec<_>>(), [Some(4), Some(7)]);
}

#[test]
fn broken_rows_are_refused() {
    for (text, start) in [
        ("id,cost\na\n", "t.csv, row 2, column `cost`: the row has 1 cell,"),
        ("id,cost\na,1,5\n", "t.csv, row 2, column 3: the row has 3 cells,"),
        ("id,cost,note\na,1,5,\nb,2,\n", "t.csv, row 2, column 4: the row has 4 cells,"),
        ("id,cost\na,1\nb,\"2\nc,3\n", "t.csv, row 3: a quote is not closed"),
        ("id,cost\na,\"1\nb,\"2\n", "t.csv, row 2: a quote is not closed"),
        ("\n \n", "t.csv is empty"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_mark_before_three_digits_needs_evidence() {
    let of = |text: &str| costs(&read(text).unwrap());
    assert_eq!(of("id,cost\na,1.234").unwrap(), ["1.234"]);
    assert_eq!(of("id;cost\na;1,234\nb;0,5").unwrap(), ["1.234", "0.5"]);
    assert_eq!(
        of("id;cost\na;1.234,5\nb;1 000\nc;1,000,000").unwrap(),
        ["1234.5", "1000", "1000000"]
    );
    for text in ["id;cost\na;1.234", "id;cost\na;1.234\nb;0,5", "id,cost\na,\"1,234\""] {
        assert!(of(text).unwrap_err().ends_with("may mean 1.234 or 1234"), "{text}");
    }
    let decimal_mark = Some(DecimalMark::Comma);
    let source = Source { decimal_mark, ..Source::new("t.csv", "id;cost\na;1.234\nb;1,234") };
    assert_eq!(costs(&Table::read(&source, &["id"]).unwrap()).unwrap(), ["1234", "1.234"]);
}

#[test]
fn formulas_stay_text_and_numbers_stay_numbers() {
    let mut table = read("id;cost\n=A1;-0,5\n").unwrap();
    table.push(None, [Entry::text("-5"), Entry::number("-1.234")]).unwrap();
    assert_eq!(table.to_csv(), "id;cost\n'=A1;-0,5\n'-5;-1,2340\n");
}

#[test]
fn written_text_reads_back_the_same() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "a1 '\"=-@,;\t\r\né\u{a0}\u{feff}".chars().collect();
    let mut text = || -> String {
        (0..random.usize(..5)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
    };
    let rows: Vec<[String; 2]> = (0..5000).map(|_| [text(), text()]).collect();
    let mut table = Table::new("t.csv", ["note", "id", "cost"].map(String::from).into());
    for [first, last] in &rows {
        table.push(None, [first, "x", last].map(Entry::text)).unwrap();
    }
    for written in [table.to_csv(), table.saved(super::TextForm::Tsv, false)] {
        let back = read(written).unwrap();
        assert!(back.rows().all(|row| row.cells().all(|cell| !cell.is_blank())));
        let texts = back.rows().map(|row| [0, 2].map(|column| row.cell(column).text().to_owned()));
        assert_eq!(texts.zip(&rows).find(|(back, row)| back != *row), None);
        assert_eq!(back.len(), rows.len());
    }
}

#[test]
fn any_text_is_read_or_refused_by_name() {
    let mut random = fastrand::Rng::with_seed(2);
    let pieces = ["id", "1", " ", "\"", ",", ";", "\t", "\r", "\n", "é", "\u{feff}", "sep=", "."];
    for _ in 0..2000 {
        let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
        match read(text) {
            Ok(table) => assert_eq!(table.cells.len(), table.len() * table.header().names().len()),
            Err(message) => assert!(message.starts_with("t.csv")),
        }
    }
}

#[test]
fn the_quick_way_to_read_a_number_agrees_with_the_full_one() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20_000 {
        let word: String =
            (0..random.usize(..9)).map(|_| char::from(b"00159.,"[random.usize(..7)])).collect();
        let Some(short) = numerals::short(&word) else { continue };
        match numerals::read(&word).unwrap() {
            Numeral::Doubtful { mark } => assert!(short.doubtful && short.mark == Some(mark)),
            Numeral::Certain { plain, mark } => {
                let value = parse_number(&format!("{}e-{}", short.digits, short.places));
                assert_eq!(
                    (parse_number(&plain), mark, false),
                    (value, short.mark, short.doubtful)
                );
            }
        }
    }
}
