//! Describes a service for a person to read, as Markdown or as one HTML file.
//!
//! `content` collects the parts of the document. `secrets` keeps passwords out of them, since a document is made to be
//! handed on. This file has the parts, and writes them as Markdown; `html` writes them as HTML.

mod content;
mod html;
mod secrets;

use serde::{Deserialize, Serialize};
use tela_diagram::Graph;
use tela_tosca::topology::SemanticModel;

use crate::Problem;
use crate::markdown::{escape_markdown, whole_code_span};

/// GitHub draws no Mermaid chart with more edges than this.
const MAX_MERMAID_EDGES: usize = 500;

/// The kinds of document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DocumentFormat {
    /// Markdown, with the picture as a Mermaid chart.
    Markdown,
    /// One HTML file that loads nothing else.
    Html {
        /// The picture, as an SVG file. It is put into the document as it is.
        svg: String,
    },
}

/// The text in a part of a document is the user's, and is escaped when the part is written.
enum Part {
    /// A heading, with its level from 1.
    Heading(usize, String),
    Paragraph(String),
    Picture,
    /// The headings of the columns, and the rows.
    Table(&'static [&'static str], Vec<Vec<Cell>>),
}

enum Cell {
    Prose(String),
    /// A name or a value.
    Code(String),
}

/// The picture, the inputs, the nodes with their values, the policies, the order of deployment and the open problems.
pub fn document(
    model: SemanticModel,
    graph: &Graph,
    problems: &[Problem],
    title: &str,
    format: &DocumentFormat,
) -> String {
    let parts = content::parts(model, graph, problems, title);
    match format {
        DocumentFormat::Markdown => Vec::from_iter(parts.iter().map(|part| markdown(part, graph))).join("\n"),
        DocumentFormat::Html { svg } => html::write(&parts, title, svg),
    }
}

fn markdown(part: &Part, graph: &Graph) -> String {
    // On one line, prose cannot start a block of its own.
    let prose = |text: &str| escape_markdown(&Vec::from_iter(text.split_whitespace()).join(" "));
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    match part {
        Part::Heading(level, text) => format!("{} {}\n", "#".repeat(*level), prose(text)),
        Part::Paragraph(text) if text.trim_start().starts_with(['-', '+', '=']) => format!("\\{}\n", prose(text)),
        Part::Paragraph(text) => prose(text) + "\n",
        Part::Picture if graph.edges.len() > MAX_MERMAID_EDGES => {
            "The service is too large for a Mermaid chart.\n".to_owned()
        }
        Part::Picture => format!("```mermaid\n{}```\n", graph.to_mermaid()),
        Part::Table(headings, rows) => {
            let cell = |cell: &Cell| match cell {
                Cell::Code(text) if !text.is_empty() => whole_code_span(text).replace('|', "\\|"),
                Cell::Code(text) | Cell::Prose(text) => prose(text),
            };
            let head = format!("| {} |\n|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
            head + &String::from_iter(rows.iter().map(|cells| row(cells.iter().map(cell).collect())))
        }
    }
}
