//! The `tela` command: arguments, files and printing. All TOSCA knowledge is in `tela-core`.
//!
//! A command in [`commands`] opens its path as an [`input::Input`], which fills a workspace from the [`disk`]. It asks
//! the workspace for an analysis, and prints the problems with [`report`]. The language server in [`lsp`] keeps such inputs open.

mod arguments;
mod bad_input;
mod commands;
mod disk;
mod fixer;
mod input;
mod lsp;
mod messages;
mod paths;
mod report;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::commands::Outcome;

/// An analysis is mostly small allocations, which this allocator makes faster than the system's does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    disk::survive_file_size_limit();
    match commands::run(&Arguments::parse()) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::InputHasErrors) => ExitCode::from(1),
        Err(error) => {
            // A closed pipe, as in `tela check | head`, needs no message.
            let is_pipe_closed = error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe);
            if !is_pipe_closed {
                messages::error(format_args!("{error:#}"));
            }
            ExitCode::from(2)
        }
    }
}
