//! `tela completions`: the script with which a shell completes the commands and flags.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::outcome::Outcome;
use crate::arguments::Arguments;

pub(super) fn run(shell: Shell) -> Result<Outcome> {
    // The generator panics if a write fails, as one to a closed pipe does, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tela", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Outcome::Success)
}
