//! What a user can ask for, as plain data. None of it changes a file.
//!
//! An [`Edit`] is the request. It names its object by a [`Subject`] (something selected), a [`Slot`] (a field of a
//! form, at a [`FieldPlace`]), or a [`Fix`] (a problem). `slot_observer` keeps a slot valid while the file changes, and
//! `incoming` records what a cut removes so that a paste can restore it.
//!
//! The page stores unfinished edits as JSON, so the serde names of these types must not change.

mod edit;
mod fix;
mod incoming;
mod place;
mod slot;
mod slot_observer;
mod subject;

pub use edit::{Edit, FormValue, MemberKind, NodePart, ProposedTarget, TargetChoice, WorkflowEdit};
pub use fix::Fix;
pub use incoming::IncomingReferences;
pub(super) use incoming::{Excerpt, IncomingMapping, IncomingRequirement, Membership, count_mappings_like};
pub use place::{FieldHolder, FieldPlace};
pub use slot::Slot;
pub use slot_observer::SlotObserver;
pub(super) use slot_observer::with_relocated_slot;
pub use subject::{NameKind, Subject};
