//! The commands that buttons, menus, keys and Ctrl+K share.
//!
//! `list` declares each [`Action`] with its label, its icon and its keys (`chord`). A pane runs one through the
//! [`Actions`] handle, usually with a button from `buttons`. What an action does is in `shell/commands.rs`, since only the
//! shell sees all services.

mod buttons;
mod chord;
mod list;

pub use buttons::{ActionButton, ButtonKind, MarkButtons};
pub use chord::Chord;
use leptos::prelude::untrack;
pub use list::Action;

use crate::menu_item::MenuItem;

/// Gives the actions their behaviour.
pub trait ActionHandler: Sync {
    fn is_enabled(&self, action: Action) -> bool;
    /// For an action that switches something on and off, whether that is on.
    fn is_on(&self, action: Action) -> Option<bool>;
    fn run(&'static self, action: Action);
}

/// Runs actions, and gives no access to the stores behind them.
#[derive(Clone, Copy)]
pub struct Actions(&'static dyn ActionHandler);

impl Actions {
    pub fn new(handler: &'static dyn ActionHandler) -> Self {
        Self(handler)
    }

    /// This tracks what it reads, so a button follows it.
    pub fn is_enabled(self, action: Action) -> bool {
        self.0.is_enabled(action)
    }

    /// For an action that switches something on and off, whether that is on.
    pub fn is_on(self, action: Action) -> Option<bool> {
        self.0.is_on(action)
    }

    pub fn run(self, action: Action) {
        untrack(|| self.0.run(action));
    }

    /// Menu items for those of some actions that are enabled now.
    pub fn menu_items(self, actions: &[Action]) -> Vec<MenuItem> {
        let enabled = actions.iter().filter(|&&action| untrack(|| self.is_enabled(action)));
        enabled
            .map(|&action| action.menu_item(move || self.run(action)))
            .collect()
    }

    /// Like [`Self::menu_items`], for a menu with rules between groups.
    pub fn menu_groups(self, groups: &[&[Action]]) -> Vec<Vec<MenuItem>> {
        groups.iter().map(|group| self.menu_items(group)).collect()
    }
}
