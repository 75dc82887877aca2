//! The `tela` command: arguments, files and printing. All TOSCA knowledge is in `tela-core`.

mod arguments;
mod commands;
mod coverage;
mod disk;
mod folder;
mod loading;
mod messages;
mod packages;
mod replacing;
mod report;
mod results;
mod signals;
mod walking;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::commands::Outcome;

fn main() -> ExitCode {
    signals::survive_file_size_limit();
    match commands::run(&Arguments::parse()) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::InputHasErrors) => ExitCode::from(1),
        Err(error) => {
            let reader_left = error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe);
            if !reader_left {
                messages::error(format_args!("{error:#}"));
            }
            ExitCode::from(2)
        }
    }
}
