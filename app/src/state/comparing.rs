//! Leads from a difference to what the open project has of it.

use leptos::prelude::*;
use tela_core::diff::{Difference, Item};
use tela_core::resolved::Section;
use tela_core::{Region, Subject};

use super::State;

/// Which side of a difference is the open project.
#[derive(Clone, Copy)]
pub struct ComparedSides {
    is_ours_older: bool,
}

impl ComparedSides {
    pub fn new(state: State) -> Self {
        Self {
            is_ours_older: state.stage.is_baseline_newer.get(),
        }
    }

    pub fn our_file(self, difference: &Difference) -> Option<&String> {
        if self.is_ours_older {
            &difference.old_file
        } else {
            &difference.new_file
        }
        .as_ref()
    }

    pub fn our_name(self, difference: &Difference) -> &str {
        difference
            .old_name
            .as_ref()
            .filter(|_| self.is_ours_older)
            .unwrap_or(&difference.name)
    }

    /// The node on the canvas of its file that it is or belongs to.
    pub fn card(self, difference: &Difference) -> Option<&str> {
        match &difference.item {
            Item::Definition(Section::Node) => Some(self.our_name(difference)),
            Item::Relationship { source, .. } => Some(source),
            _ => None,
        }
    }

    fn our_region(self, difference: &Difference) -> Option<&Region> {
        if self.is_ours_older {
            &difference.old_region
        } else {
            &difference.new_region
        }
        .as_ref()
    }
}

impl State {
    /// Shows a node on the canvas, and anything else in its text.
    pub fn show_difference(self, difference: &Difference) {
        let sides = untrack(|| ComparedSides::new(self));
        let Some(file) = sides.our_file(difference).cloned() else {
            return;
        };
        match (sides.card(difference).map(str::to_owned), sides.our_region(difference)) {
            (Some(node), _) => {
                self.open_file(file);
                self.when_settled(async move { self.reveal(Subject::Node(node)) });
            }
            (None, Some(region)) => self.show_text(region.clone()),
            (None, None) => self.visit_file(file),
        }
    }
}
