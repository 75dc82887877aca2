//! Turns text that is typed or pasted into a table into one edit, and cells into text for the clipboard.

use tela_rewrite::edit::{Edit, FieldHolder, FieldPlace, FormValue};

use super::{Cell, CellPosition, CellRange, Notation, Table, spreadsheet};

/// Why pasted cells do not fit into a table. Nothing is pasted then.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasteError {
    /// The cells reach past the last row or the last column.
    #[error("The pasted cells reach past the edge of the table.")]
    TooLarge,
    /// The text has headings, and a row whose node is not shown.
    #[error("The table has no node `{0}`.")]
    UnknownNode(String),
    /// The text has headings, of which this one is not shown.
    #[error("The table has no column `{0}`. If no node has that property yet, switch on Unset properties.")]
    UnknownColumn(String),
    /// A value is meant for a cell that takes none: the name of the node, then the heading.
    #[error("`{1}` cannot be set for `{0}` here.")]
    NotEditable(String, String),
}

impl Table {
    /// Some cells as a spreadsheet takes them. A copy of the whole table has the headings too.
    pub fn copy(&self, range: CellRange) -> String {
        let is_whole = range.rows().count() == self.rows.len() && range.columns().count() == self.columns.len();
        let headings = is_whole.then(|| self.columns.iter().map(|column| column.heading.as_str()).collect());
        let text_at = |row, column| Some(self.cell(CellPosition { row, column })?.text.as_str());
        let rows = range
            .rows()
            .map(|row| range.columns().filter_map(|column| text_at(row, column)).collect());
        spreadsheet::write(headings.into_iter().chain(rows))
    }

    /// The edit that gives one text to each cell of a range that takes a value. An empty text clears them.
    pub fn fill(&self, range: CellRange, text: &str) -> Edit {
        let positions = range
            .rows()
            .flat_map(|row| range.columns().map(move |column| CellPosition { row, column }));
        Edit::Fill(
            positions
                .filter_map(|position| self.entry(position, text).ok()?)
                .collect(),
        )
    }

    /// The edit that pastes a spreadsheet's cells at the top left corner of a range. A single cell fills the range.
    ///
    /// Text that starts with the table's first heading goes by its headings and its nodes' names, in whatever order.
    pub fn paste(&self, range: CellRange, text: &str) -> Result<Edit, PasteError> {
        let pasted = spreadsheet::read(text);
        let first_heading = self.columns.first().map(|column| &column.heading);
        let (rows, columns, values): (Vec<usize>, Vec<usize>, _) = match pasted.as_slice() {
            [only] if only.len() == 1 && range.0 != range.1 => return Ok(self.fill(range, &only[0])),
            [headings, values @ ..] if headings.first() == first_heading && !values.is_empty() => (
                values
                    .iter()
                    .map(|row| self.row_named(&row[0]))
                    .collect::<Result<_, _>>()?,
                headings
                    .iter()
                    .map(|heading| self.column_headed(heading))
                    .collect::<Result<_, _>>()?,
                values,
            ),
            values => (
                (*range.rows().start()..self.rows.len()).collect(),
                (*range.columns().start()..self.columns.len()).collect(),
                values,
            ),
        };
        if values.len() > rows.len() || values.iter().any(|texts| texts.len() > columns.len()) {
            return Err(PasteError::TooLarge);
        }

        let mut entries = Vec::new();
        for (&row, texts) in rows.iter().zip(values) {
            for (&column, text) in columns.iter().zip(texts) {
                entries.extend(self.entry(CellPosition { row, column }, text)?);
            }
        }
        Ok(Edit::Fill(entries))
    }

    fn row_named(&self, node: &str) -> Result<usize, PasteError> {
        let row = self.rows.iter().position(|row| row.node == node);
        row.ok_or_else(|| PasteError::UnknownNode(node.to_owned()))
    }

    fn column_headed(&self, heading: &str) -> Result<usize, PasteError> {
        let column = self.columns.iter().position(|column| column.heading == heading);
        column.ok_or_else(|| PasteError::UnknownColumn(heading.to_owned()))
    }

    /// What to write for a text in a cell. It is `None` if the cell has that text, so that its YAML stays as it is.
    fn entry(&self, at: CellPosition, text: &str) -> Result<Option<(FieldPlace, Option<FormValue>)>, PasteError> {
        let cell = self.cell(at).ok_or(PasteError::TooLarge)?;
        let (node, column) = (&self.rows[at.row].node, &self.columns[at.column]);
        if text == cell.text {
            return Ok(None);
        }
        let Some(notation) = &cell.notation else {
            return Err(PasteError::NotEditable(node.clone(), column.heading.clone()));
        };
        let place = FieldPlace::Value {
            holder: FieldHolder::Node(node.clone()),
            path: column.path.clone(),
            definition: None,
            blank_entry: String::new(),
        };
        Ok(Some((
            place,
            (!text.is_empty()).then(|| self.value(cell, notation, text)),
        )))
    }

    fn value(&self, cell: &Cell, notation: &Notation, text: &str) -> FormValue {
        // In a string, braces are text, unless a call is being changed or has been copied from another cell.
        let is_copied_call = || {
            self.rows
                .iter()
                .flat_map(|row| &row.cells)
                .any(|other| other.is_call && other.text == text)
        };
        if text.starts_with(['{', '$']) && (cell.is_call || *notation != Notation::Text || is_copied_call()) {
            return FormValue::Yaml(text.to_owned());
        }
        match notation {
            Notation::Text => FormValue::Text(text.to_owned()),
            Notation::Number => FormValue::Number(text.to_owned()),
            Notation::Yaml => FormValue::Yaml(text.to_owned()),
            Notation::Choice(options) => {
                // A spreadsheet turns `true` into `TRUE`.
                let exact = options.iter().find(|option| option.label == text);
                let option = exact.or_else(|| options.iter().find(|option| option.label.eq_ignore_ascii_case(text)));
                option.map_or_else(|| FormValue::Text(text.to_owned()), |option| option.form_value.clone())
            }
        }
    }
}
