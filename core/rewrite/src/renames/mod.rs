//! Infers which definitions of a file, and which files of a project, were renamed between two versions.
//!
//! No record of a rename is kept. So a rename is assumed where something was removed and something similar was added.
//!
//! - `definitions` walks two versions of a file, and finds the definitions that were removed and added.
//! - `similarity` scores how likely a removed definition and an added one are to be the same.
//! - `files` does both for whole files.
//! - `pairing` picks the pairs with the best scores, for definitions and files alike.

mod definitions;
mod files;
mod pairing;
mod similarity;

pub(crate) use definitions::{InferredRename, RenamesAndRemovals};
pub(crate) use files::renamed_files;
