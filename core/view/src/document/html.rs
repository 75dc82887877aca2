//! Writes the parts of a document as one HTML file.

use tela_diagram::escape_xml;

use super::{Cell, Part};

const STYLES: &str = include_str!("document.css");
/// The file runs no script and loads nothing, whatever is in it.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub(super) fn write(parts: &[Part], title: &str, svg: &str) -> String {
    let body = String::from_iter(parts.iter().map(|part| element(part, svg)));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLES}</style>\n</head>\n<body>\n<main>\n{body}</main>\n</body>\n</html>\n",
        escape_xml(title)
    )
}

fn element(part: &Part, svg: &str) -> String {
    match part {
        Part::Heading(level, text) => format!("<h{level}>{}</h{level}>\n", escape_xml(text)),
        Part::Paragraph(text) => format!("<p>{}</p>\n", escape_xml(text)),
        Part::Picture => format!("<figure>\n{svg}</figure>\n"),
        Part::Table(headings, rows) => {
            let cell = |cell: &Cell| match cell {
                Cell::Prose(text) => format!("<td>{}</td>", escape_xml(text)),
                Cell::Code(text) => format!("<td><code>{}</code></td>", escape_xml(text)),
            };
            let head = String::from_iter(headings.iter().map(|heading| format!("<th>{heading}</th>")));
            let body = String::from_iter(
                rows.iter()
                    .map(|row| format!("<tr>{}</tr>\n", String::from_iter(row.iter().map(cell)))),
            );
            format!("<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>\n")
        }
    }
}
