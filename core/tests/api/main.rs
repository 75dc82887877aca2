//! Tests of what the core can do, through its public interface. Each module covers one capability.
//!
//! A typical test puts a few YAML files into a [`harness::TestProject`], makes an edit, and compares the text. To run
//! one module, name it: `cargo test -p tela-core --test api renaming`.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod assistance;
mod card_values;
mod clipboard;
mod comparing;
mod completing;
mod compose;
mod data_flow;
mod diagrams;
mod dialects;
mod documents;
mod downgrading;
mod editing;
mod fixing;
mod folders;
mod forms;
mod groups;
mod harness;
mod house_rules;
mod incremental;
mod inventory;
mod libraries;
mod manifests;
mod many_nodes;
mod merging;
mod moving_files;
mod named_files;
mod notes;
mod opening_files;
mod packages;
mod rehearsing;
mod renaming;
mod resolving;
mod settings;
mod shared_types;
mod sharing;
mod stored_formats;
mod style_rules;
mod substitution;
mod supplying_imports;
mod syntax_errors;
mod types;
mod unreadable_files;
mod upgrading;
mod workflows;
