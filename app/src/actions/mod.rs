//! One record for each command. Buttons, menus, keys and the command palette all read it.

mod keys;
mod list;
mod pickers;
mod prompts;
mod signs;

use icondata_core::Icon;
pub use keys::{Chord, on_key, press};
use leptos::prelude::untrack;
pub use list::*;
pub use pickers::{enter, pick_node_type, pick_usage};
use prompts::ask_type_name;
pub use prompts::{ask_new_name, ask_new_path, ask_path};
pub use signs::{ALIGNMENTS, MARKS, outcome_icon, status_icon, type_icon};

use crate::state::{Item, State};

pub struct Action {
    pub label: &'static str,
    pub icon: Icon,
    /// The first is the one that is shown.
    pub keys: &'static [Chord],
    is_enabled: fn(State) -> bool,
    pub run: fn(State),
}

impl Action {
    pub fn applies(&'static self, state: State) -> bool {
        (!state.is_embedded || VIEWING.iter().any(|&action| std::ptr::eq(action, self))) && (self.is_enabled)(state)
    }

    pub fn key_label(&self) -> String {
        self.keys.first().map(Chord::to_string).unwrap_or_default()
    }
}

/// The items of a menu or a picker, for those of some actions that apply now.
pub fn items(state: State, actions: &[&'static Action]) -> Vec<Item> {
    let enabled = actions.iter().filter(|action| untrack(|| action.applies(state)));
    enabled
        .map(|&action| Item::new(action.label, move || (action.run)(state)).with(action.icon, action.key_label()))
        .collect()
}
