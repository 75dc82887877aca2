//! Matches the rows of a new form with those of the previous one, so that a text box stays with its item when other
//! items are added or removed.

use std::collections::HashMap;

use tela_core::Slot;
use tela_core::view::{Control, Field};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RowId(u64);

/// A set of rows that only their order and their content tell apart: the items of a list, or the rows of one label.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Series {
    Items,
    Label(String),
}

struct Row {
    id: RowId,
    slot: Slot,
    content: String,
}

#[derive(Default)]
pub(super) struct RowIds {
    last: HashMap<Series, Vec<Row>>,
    count: u64,
}

/// Whether a row is an item of a list, whose label is its number. A key of a map may be a number too.
pub(super) fn is_list_item(field: &Field, is_in_map: bool) -> bool {
    !is_in_map && field.label.parse::<usize>().is_ok()
}

impl RowIds {
    /// Gives each field the id that its row had in the previous call, or a new one. `cleared` is the slot that the user
    /// last cleared, whose row is taken to be the one that is gone.
    pub fn assign(&mut self, fields: Vec<Field>, is_in_map: bool, cleared: Option<&Slot>) -> Vec<(RowId, Field)> {
        let mut positions: HashMap<Series, Vec<usize>> = HashMap::new();
        for (position, field) in fields.iter().enumerate() {
            let series = if is_list_item(field, is_in_map) {
                Series::Items
            } else {
                Series::Label(field.label.clone())
            };
            positions.entry(series).or_default().push(position);
        }
        let mut ids = vec![RowId::default(); fields.len()];
        let mut last = std::mem::take(&mut self.last);
        for (series, positions) in positions {
            let mut old = last.remove(&series).unwrap_or_default();
            if positions.len() < old.len() {
                old.retain(|row| Some(&row.slot) != cleared);
            }
            let old_contents = Vec::from_iter(old.iter().map(|row| row.content.clone()));
            let contents = Vec::from_iter(positions.iter().map(|&position| content(&fields[position])));
            let predecessors = predecessors(&old_contents, &contents);
            let mut rows = Vec::new();
            for ((position, content), predecessor) in positions.into_iter().zip(contents).zip(predecessors) {
                ids[position] = predecessor.map_or_else(|| self.new_id(), |index| old[index].id);
                rows.push(Row {
                    id: ids[position],
                    slot: fields[position].slot.clone(),
                    content,
                });
            }
            self.last.insert(series, rows);
        }
        ids.into_iter().zip(fields).collect()
    }

    fn new_id(&mut self) -> RowId {
        self.count += 1;
        RowId(self.count)
    }
}

/// The values that a row shows. It is empty for a row that has none yet.
fn content(field: &Field) -> String {
    match (&field.yaml, &field.control) {
        (Some(yaml), _) => yaml.clone(),
        (
            None,
            Control::Choice {
                options,
                chosen: Some(index),
            },
        ) => options
            .get(*index)
            .map(|option| option.label.clone())
            .unwrap_or_default(),
        (None, control) => control.fields().iter().map(content).collect(),
    }
}

/// For each new row, the position of the old one that it continues.
fn predecessors(old: &[String], new: &[String]) -> Vec<Option<usize>> {
    let prefix = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (old_rest, new_rest) = (&old[prefix..], &new[prefix..]);
    // The empty row at the end of a list becomes the item that was typed into it.
    let is_filled_in = new.len() > old.len() && old_rest.iter().all(String::is_empty);
    let from_the_end = old_rest.iter().rev().zip(new_rest.iter().rev());
    let suffix = if is_filled_in {
        0
    } else {
        from_the_end.take_while(|(old, new)| old == new).count()
    };

    // The rows of the common suffix are matched from the end, and all others from the start.
    let predecessor = |position: usize| {
        if position < new.len() - suffix {
            (position < old.len() - suffix).then_some(position)
        } else {
            Some(position + old.len() - new.len())
        }
    };
    (0..new.len()).map(predecessor).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follow(old: &str, new: &str) -> Vec<Option<usize>> {
        let [old, new] = [old, new].map(|rows| Vec::from_iter(rows.split(',').map(str::to_owned)));
        predecessors(&old, &new)
    }

    #[test]
    fn a_row_stays_with_its_item() {
        assert_eq!(follow("x,y,z,", "y,z,"), [Some(1), Some(2), Some(3)]);
        assert_eq!(follow("y,z,", "x,y,z,"), [None, Some(0), Some(1), Some(2)]);
        assert_eq!(follow("x,y,", "x,Y,"), [Some(0), Some(1), Some(2)]);
        assert_eq!(follow("x,", "x,y,"), [Some(0), Some(1), None]);
    }
}
