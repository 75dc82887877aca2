//! Makes a table from the fields that the forms of the nodes have for their properties.

use std::cmp::Reverse;

use tela_rewrite::edit::FieldPlace;
use tela_text::collections::IndexMap;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Evaluator, MemberPath, NodeId, SemanticModel};
use tela_tosca::types::{ConstValue, Schema, ValueShape};
use tela_yaml::{Path, Step};

use super::{Cell, Column, Notation, Row, Table, TableQuery};
use crate::form::{Control, Field, FieldProblem, FormBuilder, unset_boolean};

const MAX_ROWS: usize = 500;

/// The headings of the first columns. No path to a property is as short as theirs.
const NAME: &str = "Node";
const TYPE: &str = "Type";

/// The cells of one node, by the paths of their columns.
type Cells = IndexMap<Path, Cell>;

/// The nodes that a query asks for, with their properties and those of their capabilities.
pub fn table(model: SemanticModel, diagnostics: &[Diagnostic], query: &TableQuery) -> Table {
    let builder = FormBuilder::new(model, diagnostics);
    let mut types: IndexMap<String, usize> = IndexMap::default();
    let mut headings: IndexMap<Path, String> = [NAME, TYPE]
        .map(|name| (Path::of(&[name]), name.to_owned()))
        .into_iter()
        .collect();
    let mut nodes: Vec<(NodeId, Cells)> = Vec::new();
    for node in model.topology.node_ids() {
        let type_name = model.topology[node].template.type_name.as_deref().unwrap_or_default();
        *types.entry(type_name.to_owned()).or_default() += 1;
        if query.type_name.as_ref().is_some_and(|wanted| wanted != type_name) {
            continue;
        }

        let fixed = |heading: &str, text: &str| {
            (
                Path::of(&[heading]),
                Cell {
                    text: text.to_owned(),
                    ..Cell::default()
                },
            )
        };
        let mut cells = Cells::from_iter([fixed(NAME, model.topology.name(node)), fixed(TYPE, type_name)]);
        for section in builder.editable_value_sections(node).into_iter().flatten() {
            add_cells(section.control.fields(), "", &mut cells, &mut headings);
        }
        nodes.push((node, cells));
    }

    let words = query.words.to_lowercase();
    nodes.retain(|(_, cells)| {
        let texts = Vec::from_iter(cells.values().map(|cell| cell.text.to_lowercase()));
        words
            .split_whitespace()
            .all(|word| texts.iter().any(|text| text.contains(word)))
    });
    if let Some((path, _)) = headings
        .iter()
        .find(|&(_, heading)| Some(heading) == query.sorted_by.as_ref())
    {
        sort(model, &mut nodes, path, query.is_descending);
    }
    let left_out = nodes.len().saturating_sub(MAX_ROWS);
    nodes.truncate(MAX_ROWS);

    let is_shown = |cell: &Cell| query.with_unset || !cell.text.is_empty() || cell.problem.is_some();
    headings.retain(|path, _| path.len() == 1 || nodes.iter().any(|(_, cells)| cells.get(path).is_some_and(is_shown)));
    // With nodes of several types, the columns that apply to many rows come first.
    let row_count = |path: &Path| nodes.iter().filter(|(_, cells)| cells.contains_key(path)).count();
    headings.sort_by_cached_key(|path, _| (path.len() > 1, Reverse(row_count(path))));
    let row = |(node, cells): &(NodeId, Cells)| Row {
        node: model.topology.name(*node).to_string(),
        cells: headings
            .keys()
            .map(|path| cells.get(path).cloned().unwrap_or_default())
            .collect(),
    };
    Table {
        types: types.into_iter().collect(),
        rows: nodes.iter().map(row).collect(),
        columns: headings
            .into_iter()
            .map(|(path, heading)| Column { heading, path })
            .collect(),
        left_out,
    }
}

/// A record gets a cell for each of its fields, and any other value one cell.
fn add_cells(fields: &[Field], prefix: &str, cells: &mut Cells, headings: &mut IndexMap<Path, String>) {
    for field in fields {
        match (&field.control, &field.slot.0) {
            (Control::Record(inner), _) => add_cells(inner, &format!("{prefix}{} › ", field.label), cells, headings),
            (_, FieldPlace::Value { path, .. }) => {
                headings
                    .entry(path.clone())
                    .or_insert_with(|| format!("{prefix}{}", field.label));
                cells.insert(path.clone(), cell(field));
            }
            _ => {}
        }
    }
}

fn cell(field: &Field) -> Cell {
    let yaml = field.yaml.clone().unwrap_or_default();
    let (text, notation) = match field.control.clone() {
        Control::Text(text) => (text, Some(Notation::Text)),
        Control::Number(text) => (text, Some(Notation::Number)),
        Control::Quantity { amount, .. } if amount.is_empty() => (yaml, Some(Notation::Text)),
        Control::Quantity { amount, unit, .. } => (format!("{amount} {unit}"), Some(Notation::Text)),
        Control::Choice { options, chosen } => {
            let label = chosen.map(|index| options[index].label.clone());
            (label.unwrap_or_default(), Some(Notation::Choice(options)))
        }
        Control::Switch(_) => (
            yaml,
            cell(&Field {
                control: unset_boolean(),
                ..field.clone()
            })
            .notation,
        ),
        Control::Fixed(text) => {
            return Cell {
                placeholder: text,
                ..Cell::default()
            };
        }
        _ if field.is_call() && field.takes_text() => (yaml, Some(Notation::Text)),
        _ => (yaml, Some(Notation::Yaml)),
    };
    Cell {
        text,
        placeholder: field.placeholder.clone(),
        is_call: field.is_call(),
        problem: first_problem(field),
        notation,
    }
}

fn first_problem(field: &Field) -> Option<FieldProblem> {
    field
        .problems
        .first()
        .cloned()
        .or_else(|| field.control.fields().iter().find_map(first_problem))
}

/// Numbers and quantities go by their values, and come before texts. Empty cells come last in either direction.
fn sort(model: SemanticModel, nodes: &mut Vec<(NodeId, Cells)>, column: &Path, is_descending: bool) {
    let mut evaluator = Evaluator::new(model);
    let mut keyed = Vec::new();
    for (node, cells) in nodes.drain(..) {
        let cell = cells.get(column).cloned().unwrap_or_default();
        let text = if cell.text.is_empty() {
            cell.placeholder
        } else {
            cell.text
        };
        let value = property_at(column).and_then(|property| evaluator.property_value(node, &property));
        let number = value
            .and_then(|value| magnitude(model, &value))
            .or_else(|| text.parse().ok());
        keyed.push((
            number.unwrap_or(f64::INFINITY),
            with_padded_numbers(&text.to_lowercase()),
            (node, cells),
        ));
    }
    keyed.sort_by(|(first_number, first, _), (second_number, second, _)| {
        let order = first_number.total_cmp(second_number).then_with(|| first.cmp(second));
        let order = if is_descending { order.reverse() } else { order };
        first.is_empty().cmp(&second.is_empty()).then(order)
    });
    nodes.extend(keyed.into_iter().map(|(_, _, node)| node));
}

/// Gives all numbers in a text the same length, so that `vm_2` sorts before `vm_10`.
fn with_padded_numbers(text: &str) -> Vec<u8> {
    const WIDTH: usize = 20;
    let mut padded = Vec::new();
    for run in text
        .as_bytes()
        .chunk_by(|first, second| first.is_ascii_digit() == second.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            padded.extend(std::iter::repeat_n(b'0', WIDTH.saturating_sub(run.len())));
        }
        padded.extend(run);
    }
    padded
}

fn property_at(path: &Path) -> Option<MemberPath> {
    match path.0.as_slice() {
        [_, Step::Key(name)] => Some(MemberPath::new(None, name)),
        [Step::Key(section), Step::Key(capability), _, Step::Key(name)] if section == "capabilities" => {
            Some(MemberPath::new(Some(capability), name))
        }
        _ => None,
    }
}

fn magnitude(model: SemanticModel, value: &ConstValue) -> Option<f64> {
    let ConstValue::TypedText(text, type_id) = value else {
        return value.number();
    };
    let schema = Schema {
        data_type: Some(*type_id),
        ..Schema::default()
    };
    match model.types.shape(&schema) {
        ValueShape::Scalar(units) => units.amount(text),
        _ => None,
    }
}
