//! Where a sheet's merged cells lie.

use std::io::{BufReader, Cursor};

use calamine::{Dimensions, OdsError, Sheets};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

/// `bytes` are those that `book` was opened from.
pub(super) fn merged_cells(
    book: &mut Sheets<Cursor<&[u8]>>,
    bytes: &[u8],
    sheet: &str,
) -> Result<Vec<Dimensions>, calamine::Error> {
    Ok(match book {
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(sheet)?,
        Sheets::Ods(_) => ods_spans(bytes, sheet)?,
    })
}

/// Calamine reports no merges for ods, where each is marked on its first cell.
fn ods_spans(bytes: &[u8], sheet: &str) -> Result<Vec<Dimensions>, OdsError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    reader.config_mut().expand_empty_elements = true;
    let (mut spans, mut buffer, mut is_in_sheet) = (Vec::new(), Vec::new(), false);
    let (mut row, mut next_row, mut column) = (0, 0, 0);
    loop {
        buffer.clear();
        let element = match reader.read_event_into(&mut buffer)? {
            Event::Start(element) => element,
            Event::End(end) if is_in_sheet && end.name().into_inner() == "table:table" => break,
            Event::Eof => break,
            _ => continue,
        };
        let count = |name| -> Result<u32, OdsError> {
            Ok(attribute(&element, name)?.map_or(Ok(1), |text| text.parse())?.max(1))
        };
        match element.name().into_inner() {
            "table:table" => {
                is_in_sheet = attribute(&element, "table:name")?.as_deref() == Some(sheet);
            }
            "table:table-row" if is_in_sheet => {
                (row, column) = (next_row, 0);
                next_row = count("table:number-rows-repeated")?.saturating_add(row);
            }
            "table:table-cell" | "table:covered-table-cell" if is_in_sheet => {
                let next_column = count("table:number-columns-repeated")?.saturating_add(column);
                let down = count("table:number-rows-spanned")? - 1;
                let across = count("table:number-columns-spanned")? - 1;
                if (down, across) != (0, 0) {
                    // Repeated cells have the same value, so one range covers them all.
                    let bottom = next_row.saturating_add(down).saturating_sub(1);
                    let right = next_column.saturating_add(across) - 1;
                    spans.push(Dimensions::new((row, column), (bottom, right)));
                }
                column = next_column;
            }
            _ => {}
        }
    }
    Ok(spans)
}

fn attribute(element: &BytesStart<'_>, name: &str) -> quick_xml::Result<Option<String>> {
    let Some(found) = element.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0)?.into_owned()))
}
