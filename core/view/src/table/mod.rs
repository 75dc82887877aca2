//! The nodes as a table, with a row for each node and a column for each property.
//!
//! `build` makes the table from the fields of the nodes' forms, `entry` turns what is typed or pasted into an edit, and
//! `spreadsheet` reads and writes the text of the clipboard.

mod build;
mod entry;
mod spreadsheet;

pub use build::table;
pub use entry::PasteError;
use serde::{Deserialize, Serialize};
use tela_yaml::Path;

use crate::form::{FieldOption, FieldProblem};

/// Which rows and columns to show, and in which order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableQuery {
    /// Only the nodes that are written with this type.
    pub type_name: Option<String>,
    /// Only the rows that have each of these words, in any column.
    pub words: String,
    /// Whether to show the properties that no node has a value for.
    pub with_unset: bool,
    /// The heading of the column to sort by.
    pub sorted_by: Option<String>,
    /// Whether the highest value comes first.
    pub is_descending: bool,
}

/// The answer to a [`TableQuery`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// The types of all nodes of the service, each with its number of nodes.
    pub types: Vec<(String, usize)>,
    /// The first two are the name and the type, which cannot be edited here.
    pub columns: Vec<Column>,
    /// Each has a cell for every column.
    pub rows: Vec<Row>,
    /// How many more rows match than a table can have.
    pub left_out: usize,
}

/// A property of nodes, of one of their capabilities, or of a value of a data type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// The names that lead to the property, such as `host › mem_size`.
    pub heading: String,
    /// The path to the value from a node template.
    path: Path,
}

/// One node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Its name.
    pub node: String,
    /// Its values.
    pub cells: Vec<Cell>,
}

/// One value. The default is the cell of a property that the node does not have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// A string as it is, and any other value as YAML. It is empty if the node gives no value.
    pub text: String,
    /// The default, which holds while the node gives no value.
    pub placeholder: String,
    /// Whether the value is a function call.
    pub is_call: bool,
    /// The first of its problems.
    pub problem: Option<FieldProblem>,
    /// How entered text is read. It is `None` if the cell cannot be edited.
    notation: Option<Notation>,
}

impl Cell {
    /// Whether it takes a value.
    pub fn is_editable(&self) -> bool {
        self.notation.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Notation {
    Text,
    Number,
    Yaml,
    Choice(Vec<FieldOption>),
}

/// The position of a cell, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellPosition {
    /// An index into [`Table::rows`].
    pub row: usize,
    /// An index into [`Table::columns`].
    pub column: usize,
}

/// The cells between two opposite corners, with those corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellRange(pub CellPosition, pub CellPosition);

impl CellRange {
    /// The indices of its rows.
    pub fn rows(self) -> std::ops::RangeInclusive<usize> {
        self.0.row.min(self.1.row)..=self.0.row.max(self.1.row)
    }

    /// The indices of its columns.
    pub fn columns(self) -> std::ops::RangeInclusive<usize> {
        self.0.column.min(self.1.column)..=self.0.column.max(self.1.column)
    }
}

impl Table {
    /// The cell at a position, if the table is that large.
    pub fn cell(&self, position: CellPosition) -> Option<&Cell> {
        self.rows.get(position.row)?.cells.get(position.column)
    }
}
