//! Tests on public TOSCA files, which are not part of the project. They are ignored by default. To run them,
//! set `TELA_CORPUS` to their folder and pass `-- --ignored`.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "all of this is test code")]

mod assistance;
mod cases;
mod comparing;
mod editing;
mod extracting;
mod field;
mod figures;
mod opening;
mod pictures;
mod rehearsal;
mod renaming;
mod simple_profile;
mod substitution;
mod typos;
mod upgrading;
mod verdicts;
