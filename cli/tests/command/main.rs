//! Tests that run the `tela` command as a user does, each in a [`ScratchFolder`](scratch_folder::ScratchFolder) of its
//! own. Most modules cover one subcommand.
//!
//! Some tests also run `git`, `tar`, `python3` and the checksum programs of coreutils, as independent readers.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod checking;
mod comparing;
mod compose;
#[cfg(unix)]
mod deploying;
mod examples;
mod exporting;
mod fixing;
mod flattening;
mod house_rules;
mod linking;
#[cfg(unix)]
mod lsp;
mod merging;
#[cfg(unix)]
mod packing;
mod rehearsing;
mod renaming;
#[cfg(unix)]
mod reviewing;
mod scratch_folder;
mod upgrading;
#[cfg(unix)]
mod writing_files;
