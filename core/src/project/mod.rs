//! A set of files, how they import each other, and how they are stored and shared.

mod builtin;
mod choices;
mod design;
mod files;
mod imports;
mod intake;
mod link;
pub(crate) mod path;
mod scope;

pub use choices::Choices;
pub(crate) use choices::{Need, Pick};
pub use design::{Design, Positions, RestoreError};
pub(crate) use files::File;
pub use files::Project;
pub use imports::Missing;
pub(crate) use imports::Resolution;
pub use intake::Intake;
pub(crate) use scope::{Lookup, Scope, TypeId};
