//! The commands, one to a module.

mod candidate_files;
mod check;
mod completions;
mod diff;
mod export;
mod fix;
mod flatten;
mod graph;
mod import;
mod link;
mod merge;
mod outcome;
mod pack;
mod picture;
mod rehearse;
mod rename;
mod upgrade;

use anyhow::Result;
pub use outcome::Outcome;

use crate::arguments::{Arguments, Command};
use crate::bad_input::BadInput;
use crate::input::Options;
use crate::{lsp, messages};

/// Runs the command that the arguments name. An error means that it could not run.
pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let options = Options {
        profiles: &arguments.profiles,
        inputs: arguments.inputs.as_deref(),
        target: arguments.target,
        is_strict: match &arguments.command {
            Command::Check(check) => check.strict,
            Command::Fix(fix) => fix.strict,
            Command::Lsp(lsp) => lsp.strict,
            _ => false,
        },
    };
    let result = match &arguments.command {
        Command::Check(arguments) => check::run(arguments, options),
        Command::Completions { shell } => completions::run(*shell),
        Command::Diff(arguments) => diff::run(arguments, options),
        Command::Export(arguments) => export::run(arguments, options),
        Command::Fix(arguments) => fix::run(arguments, options),
        Command::Flatten(arguments) => flatten::run(arguments, options),
        Command::Graph(arguments) => graph::run(arguments, options),
        Command::Import(arguments) => import::run(arguments),
        Command::Link(arguments) => link::run(arguments, options),
        Command::Lsp(_) => lsp::run(options),
        Command::Merge(arguments) => merge::run(arguments),
        Command::Pack(arguments) => pack::run(arguments, options),
        Command::Rehearse(arguments) => rehearse::run(arguments, options),
        Command::Rename(arguments) => rename::run(arguments, options),
        Command::Upgrade(arguments) => upgrade::run(arguments, options),
    };
    result.or_else(|error| {
        messages::error(error.downcast::<BadInput>()?);
        Ok(Outcome::InputHasErrors)
    })
}
