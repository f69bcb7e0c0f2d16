//! Detects a spreadsheet's last row of totals, which is not a test.

use super::table::{Table, folded};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::Number;

const WORDS: &str = "total totals grandtotal subtotal totalgeneral totalgénéral sum summe gesamt \
    gesamtsumme insgesamt somme totaal totale totalt suma soma somma summa ialt yhteensä razem \
    celkem spolu összesen toplam ukupno jumlah tổng итого всего разом σύνολο المجموع סהכ कुल รวม \
    合計 合计 总计 總計 计 計 합계 총계";

/// Takes the last row out of the table if its id is a word for a total, and returns a warning.
/// Fails if it has another id and yet holds nothing but the sums of the rows above.
pub(super) fn set_totals_aside(table: &mut Table, id: usize) -> Result<Option<Diagnostic>> {
    let Some(last) = table.len().checked_sub(1) else { return Ok(None) };
    let (row, cell) = (table.row(last), table.row(last).cell(id));
    let name = folded(cell.word().trim_end_matches([':', '：', '.']));
    let is_word = |name: &str| WORDS.split(' ').any(|word| word == name);
    // As in `Total (3 tests)`.
    let leads = cell.word().split([' ', '(', ':']).next().is_some_and(|it| is_word(&folded(it)));
    if !leads && name.contains(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let filled = (0..row.cells().count()).filter(|&at| at != id && !row.cell(at).word().is_empty());
    let number = |row: usize, column: usize| table.row(row).cell(column).number().ok().flatten();
    let is_sum = |&column: &usize| {
        let sum =
            || (0..last).filter_map(|row| number(row, column)).fold(Number::ZERO, |a, b| a + b);
        number(last, column).is_some_and(|own| !own.is_zero() && own == sum())
    };
    let (sums, others): (Vec<usize>, Vec<usize>) = filled.partition(is_sum);
    if is_word(&name) || leads && !sums.is_empty() {
        // A test of a function called `sum` has words in its other cells, as the rows above do.
        let has_words =
            others.iter().any(|&at| row.cell(at).word().starts_with(char::is_alphabetic));
        if last == 0 || has_words && sums.is_empty() {
            return Ok(None);
        }
        let message =
            format!("{}: {} is a row of totals, and no test", cell.place(), cell.quoted());
        table.set_last_aside();
        return Ok(Some(Diagnostic::warning(message).help("if it is a test, move it up a row")));
    }
    // One small sum is easily a coincidence.
    if others.is_empty() && last >= 2 && sums.len() * last >= 4 {
        let error = cell.error("the last row holds the sums of the rows above");
        return Err(error
            .help("call it `Total` if it is no test, or else move it up a row")
            .into());
    }
    Ok(None)
}
