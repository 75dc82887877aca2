//! What a user has set in the drawing of one service, besides the positions of its nodes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_diagram::{Note, Positions};

/// The values that cards show, by the name of their node type. Each value is given by the keys that lead to it from a
/// node template, such as `properties`, `port`. For a type that is not listed, Tela chooses.
pub type CardValues = BTreeMap<String, Vec<Vec<String>>>;

/// The notes, the values on the cards, and the positions of workflow steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Drawing {
    /// The notes and the frames of both views.
    pub notes: Vec<Note>,
    /// The values that the user has chosen for the cards.
    pub card_values: CardValues,
    /// The positions of the steps, by the name of the workflow. One that is not listed is laid out automatically.
    pub steps: BTreeMap<String, Positions>,
}

impl Drawing {
    /// The notes and the frames of the nested view, or of the flat one.
    pub fn notes_in_view(&self, is_nested: bool) -> Vec<Note> {
        self.notes
            .iter()
            .filter(|note| note.is_nested == is_nested)
            .cloned()
            .collect()
    }

    /// Replaces the notes and the frames of one view.
    pub fn set_notes_in_view(&mut self, is_nested: bool, notes: Vec<Note>) {
        self.notes.retain(|note| note.is_nested != is_nested);
        self.notes
            .extend(notes.into_iter().map(|note| Note { is_nested, ..note }));
    }

    /// Takes over what someone else has changed since a common version. If both have changed one note, both results stay.
    /// If both have changed the values of one type or the positions in one workflow, ours stay.
    pub fn merge(&mut self, base: &Self, theirs: &Self) {
        self.notes
            .retain(|note| theirs.notes.contains(note) || !base.notes.contains(note));
        for note in &theirs.notes {
            if !base.notes.contains(note) && !self.notes.contains(note) {
                self.notes.push(note.clone());
            }
        }
        merge_entries(&mut self.card_values, &base.card_values, &theirs.card_values);
        merge_entries(&mut self.steps, &base.steps, &theirs.steps);
    }
}

fn merge_entries<T: Clone + PartialEq>(
    ours: &mut BTreeMap<String, T>,
    base: &BTreeMap<String, T>,
    theirs: &BTreeMap<String, T>,
) {
    ours.retain(|key, value| theirs.contains_key(key) || base.get(key) != Some(value));
    for (key, value) in theirs {
        if ours.get(key) == base.get(key) {
            ours.insert(key.clone(), value.clone());
        }
    }
}
