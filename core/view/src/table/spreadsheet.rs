//! Cells as spreadsheets put them on the clipboard: a line for each row, and tabs between the cells.
//!
//! This is not CSV with another separator. An empty line is a row with an empty cell, and a quote is special only in a
//! cell that is quoted as a whole.

const SEPARATORS: [char; 3] = ['\t', '\r', '\n'];

/// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe in front.
pub(super) fn write<'a>(rows: impl Iterator<Item = Vec<&'a str>>) -> String {
    let write_cell = |text: &str| {
        let apostrophe = if starts_like_formula(text) { "'" } else { "" };
        if text.contains(SEPARATORS) || text.starts_with('"') {
            format!("\"{apostrophe}{}\"", text.replace('"', "\"\""))
        } else {
            format!("{apostrophe}{text}")
        }
    };
    rows.map(|row| Vec::from_iter(row.into_iter().map(write_cell)).join("\t") + "\n")
        .collect()
}

/// Every row has at least one cell.
pub(super) fn read(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n");
    let mut rest = text.strip_suffix('\n').unwrap_or(&text);
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    loop {
        let (cell, after) = quoted_cell(rest).unwrap_or_else(|| {
            let (cell, after) = rest.split_at(rest.find(SEPARATORS).unwrap_or(rest.len()));
            (cell.to_owned(), after)
        });
        let without_apostrophe = cell.strip_prefix('\'').filter(|text| starts_like_formula(text));
        row.push(without_apostrophe.unwrap_or(&cell).to_owned());
        if !after.starts_with('\t') {
            rows.push(std::mem::take(&mut row));
        }
        let Some(next) = after.get(1..) else { return rows };
        rest = next;
    }
}

/// The content of the quoted cell that a text starts with, and what follows that cell.
fn quoted_cell(text: &str) -> Option<(String, &str)> {
    let (mut content, mut rest) = (String::new(), text);
    while let Some(inside) = rest.strip_prefix('"') {
        let (part, after) = inside.split_once('"')?;
        content += part;
        if after.is_empty() || after.starts_with(SEPARATORS) {
            return Some((content, after));
        }
        content.push('"');
        rest = after;
    }
    None
}

/// Apostrophes in front are skipped, so that a text which has some keeps them on its way there and back.
fn starts_like_formula(text: &str) -> bool {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    !is_number
        && text
            .trim_start_matches('\'')
            .trim_start()
            .starts_with(['=', '+', '-', '@'])
}

#[cfg(test)]
mod tests {
    use super::{read, write};

    #[test]
    fn a_formula_is_written_as_text_and_a_negative_number_is_not() {
        assert_eq!(
            write([vec!["=1+1", "-x", "@a", "-5"]].into_iter()),
            "'=1+1\t'-x\t'@a\t-5\n"
        );
    }

    #[test]
    fn awkward_cells_come_back_as_they_were() {
        let rows = [
            vec!["", "a\tb", "\"quoted\""],
            vec![""],
            vec!["'=x", "two\nlines", "'tis", "é"],
            vec![""],
        ];
        assert_eq!(read(&write(rows.clone().into_iter())), rows);
    }

    #[test]
    fn a_quote_that_does_not_enclose_a_cell_is_text() {
        assert_eq!(read("\"a\" b\t5\"\r\n\"c\r\n"), [vec!["\"a\" b", "5\""], vec!["\"c"]]);
    }
}
