//! What the core can do, through its public interface.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod assistance;
mod clipboard;
mod comparing;
mod dialects;
mod editing;
mod files;
mod fixing;
mod folders;
mod forms;
mod groupings;
mod half_typed;
mod inventory;
mod libraries;
mod manifests;
mod merging;
mod moving;
mod packages;
mod pictures;
mod projects;
mod reads;
mod references;
mod rehearsing;
mod renaming;
mod resolving;
mod settings;
mod sharing;
mod substitution;
mod supplying;
mod types;
mod unreadable;
mod upgrading;
mod workbench;
mod written_plans;
