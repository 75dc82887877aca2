//! Tests on public TOSCA files, which are not part of the project. `TELA_CORPUS` names their folder.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod assistance;
mod cases;
mod comparing;
mod editing;
mod extracting;
mod field;
mod opening;
mod pictures;
mod rehearsal;
mod renaming;
mod simple_profile;
mod substitution;
mod typos;
mod upgrading;
mod verdicts;
