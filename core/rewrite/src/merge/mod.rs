//! Three-way merges, which combine the changes that two sides, *ours* and *theirs*, have made to a common *base*.
//!
//! TOSCA files are merged by their structure, and not line by line. So a rename on one side meets an edit on the other:
//!
//! ```yaml
//! # Base              # Ours              # Theirs              # Result
//! db:                 store:              db:                   store:
//!   type: Database      type: Database      type: Database        type: Database
//!                                         app:                  app:
//!                                           requirements:         requirements:
//!                                             - database: db        - database: store
//! ```
//!
//! # Steps
//!
//! 1. `design.rs` gives each file the same path in all three versions. It also merges all that is not text, such as the
//!    positions of the nodes (`positions.rs`). [`merge_file`] skips this step.
//! 2. `names/` finds what each side has renamed, and makes the same renames in the other two versions.
//! 3. `project.rs` goes through the files, and passes each one that both sides have changed to `file.rs`.
//! 4. There each version is read into a tree that keeps all comments and layout (`tree/`). `structural/` merges the
//!    trees entry by entry, and `anchors.rs` keeps the aliases valid.
//! 5. The merged tree is printed, with git's markers around each conflict. The text is trusted only if it reads back as
//!    that tree. If it does not, or if the file is not TOSCA, the file is merged by lines (`lines.rs`, `diff3.rs`).
//!
//! [`take_difference()`] uses the same parts to copy one entry from another version, through `copy_entry.rs`.
//! `versions.rs` has the types that hold a value for each side.

mod anchors;
mod copy_entry;
mod design;
mod diff3;
mod file;
mod lines;
mod names;
mod positions;
mod project;
mod structural;
mod take_difference;
mod tree;
mod versions;

use tela_text::Source;

pub use self::design::{MergedDesign, merge_designs};
use self::project::{TextsByPath, merge_projects};
pub use self::take_difference::take_difference;
use self::versions::ThreeWay;

/// Returns `ours` with the changes that `theirs` has made to `base`. Where the two sides disagree, the result has
/// [conflicts](Source::conflicts).
///
/// A TOSCA file is merged by its structure, without reading its imports. It keeps our formatting, and gets the comments
/// of both sides. Any other text is merged by lines.
pub fn merge_file(ours: &Source, base: &Source, theirs: &Source) -> Source {
    // No import has this path, so the file never seems to import itself.
    const PATH: &str = "<merged>.yaml";
    let projects = ThreeWay { base, ours, theirs }.map(|source| TextsByPath::from([(PATH.to_owned(), source.clone())]));
    merge_projects(projects).remove(PATH).unwrap_or_else(|| ours.clone())
}
