//! Tests on public TOSCA files, which are not part of the project. They are ignored by default. To run them, set
//! `TELA_CORPUS` to their folder and pass `-- --ignored`.
//!
//! [`cases`] loads the single files of the corpus, and [`services_in_use`] the services that come with their libraries.
//! [`figures`] keeps the tables of `docs/conformance.md` up to date. Every other module tests one capability.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "all of this is test code")]

mod assistance;
mod cases;
mod comparing;
mod completing;
mod diagrams;
mod editing;
mod extracting;
mod figures;
mod incremental;
mod opening;
mod rehearsing;
mod renaming;
mod services_in_use;
mod simple_profile;
mod substitution;
mod targets;
mod typos;
mod upgrading;
mod verdicts;
mod workflows;
