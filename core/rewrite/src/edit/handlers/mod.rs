//! The code for each kind of [`Edit`](super::Edit). A handler is a function that takes an
//! [`Editor`](super::editor::Editor) and the fields of its edit.
//!
//! A handler may call another where one edit contains another: adding a node can also connect it (`nodes` uses
//! `relationships`), and connecting can add a substitution mapping (`relationships` uses `mappings`). `fields` and
//! `fixes` use most of the others. Three modules serve only other handlers: `inputs`, `mappings` and `split`.

pub(super) mod allow;
pub(super) mod change_type;
pub(super) mod clipboard;
pub(super) mod complete;
pub(super) mod delete;
pub(super) mod expose;
pub(super) mod extract;
pub(super) mod fields;
pub(super) mod fixes;
pub(super) mod groupings;
pub(super) mod implement;
pub(super) mod imports;
mod inputs;
mod mappings;
pub(super) mod nodes;
pub(super) mod plan;
pub(super) mod relationships;
pub(super) mod rename;
mod split;
pub(super) mod types;
pub(super) mod workflows;
