//! `tela merge`, which git can run as a merge driver.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use tela_core::merge::merge_file;

use super::outcome::Outcome;
use crate::arguments::Merge;
use crate::paths::project_path;
use crate::{disk, messages};

pub(super) fn run(arguments: &Merge) -> Result<Outcome> {
    let read = |path: &Path| disk::read_source(&project_path(path)?);
    let merged = merge_file(
        &read(&arguments.ours)?,
        &read(&arguments.base)?,
        &read(&arguments.theirs)?,
    );
    match &arguments.output {
        Some(path) => disk::write_file(&project_path(path)?, merged.encode())?,
        None => std::io::stdout().write_all(&merged.encode())?,
    }

    let lines: Vec<String> = merged
        .conflicts()
        .iter()
        .map(|conflict| conflict.line.to_string())
        .collect();
    match lines.as_slice() {
        [] => return Ok(Outcome::Success),
        [line] => messages::error(format_args!("the result has a conflict at line {line}")),
        _ => messages::error(format_args!("the result has conflicts at lines {}", lines.join(", "))),
    }
    Ok(Outcome::InputHasErrors)
}
