//! Problems as the workflow commands with which a step of GitHub Actions annotates the lines of a pull request.

use std::io::{self, Write};

use super::row::Row;

/// Prints a command for each place of each problem, and a notice for each note on the check as a whole.
pub fn print_annotations(out: &mut impl Write, rows: &[Row], notes: &[&str]) -> io::Result<()> {
    for row in rows {
        for place in row.places() {
            let (end_line, end_column) = place.end;
            // GitHub takes columns only within one line, and counts the last one as part of the range.
            let extent = if end_line == place.line {
                format!("col={},endColumn={}", place.column, (end_column - 1).max(place.column))
            } else {
                format!("endLine={end_line}")
            };
            let (file, title) = (escape_property(&place.file), escape_property(&row.rule));
            let message = escape_data(&row.full_message());
            writeln!(
                out,
                "::{} file={file},line={},{extent},title={title}::{message}",
                row.level(),
                place.line
            )?;
        }
    }
    for note in notes {
        writeln!(out, "::notice::{}", escape_data(note))?;
    }
    Ok(())
}

/// A line break in a name would otherwise start a command of the file's own.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
