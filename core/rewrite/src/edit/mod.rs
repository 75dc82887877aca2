//! Turns one step of a user, an [`Edit`], into the smallest [`Change`] to the text of the files.
//!
//! [`apply()`] is the entry point. It picks the handler for the kind of edit, and gives it an `Editor`, which has the
//! semantic model from before the edit and a [`Draft`](tela_yaml::Draft) of the file. The handler reads the model and
//! changes the draft. If it returns an [`EditError`], the draft is dropped, so an edit is never made by half.
//!
//! The modules form layers, and each layer uses only those below it:
//!
//! | Layer | Modules | Job |
//! |---|---|---|
//! | Entry points | `apply`, [`files`], [`settings`] | Dispatch an [`Edit`]; change files and `tela.yaml`. |
//! | Handlers | `handlers` | One file or folder for each kind of edit. |
//! | Editing | `editor`, `changed_project` | An edit in progress, on one file or on a whole project. |
//! | | `equivalence` | Refuses an edit that should keep the meaning and does not. |
//! | | `definition_writer`, `targets` | Write new definitions; say where a relationship may end. |
//! | | `completion` | Proposes targets for the open requirements. |
//! | Vocabulary | `request`, `change`, `error` | What can be asked for, and what comes back. |
//! | Text | `excerpts`, `naming`, `wording` | Pieces of YAML, new names, and phrases for messages. |
//!
//! To add a kind of edit, add a variant to [`Edit`] in `request/edit.rs`, write its handler in `handlers/`, and call
//! the handler from `apply.rs`.

mod apply;
mod change;
mod changed_project;
mod completion;
mod definition_writer;
mod editor;
mod equivalence;
mod error;
mod excerpts;
pub mod files;
mod handlers;
mod naming;
mod request;
pub mod settings;
mod targets;
mod wording;

pub use apply::apply;
pub use change::Change;
pub use completion::{Proposal, TopologyCompletion, propose_completion};
pub use definition_writer::mapping_to_parameter;
pub use error::{EditError, EditResult};
pub use handlers::clipboard::copy_nodes;
pub use request::{
    Edit, FieldHolder, FieldPlace, Fix, FormValue, IncomingReferences, MemberKind, NameKind, NodePart, ProposedTarget,
    Slot, SlotObserver, Subject, TargetChoice, WorkflowEdit,
};
pub use targets::{TargetMatcher, feature_of_side, step_refusals};
