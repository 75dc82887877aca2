//! `tela merge`, which git can run as a merge driver.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::Outcome;
use crate::arguments::Merge;
use crate::replacing::{Replacement, replace_all};
use crate::{disk, messages};

pub(super) fn merge(
    Merge {
        base,
        ours,
        theirs,
        output,
    }: &Merge,
) -> Result<Outcome> {
    let read = |path: &Path| disk::read(&disk::key(path)?);
    let merged = tela_core::merge::merge_file(&read(ours)?, &read(base)?, &read(theirs)?);
    match output {
        Some(path) => replace_all(&[Replacement {
            path: disk::key(path)?,
            old: None,
            new: merged.encode(),
        }])?,
        None => std::io::stdout().write_all(&merged.encode())?,
    }
    let lines = Vec::from_iter(merged.conflicts().iter().map(|conflict| conflict.line.to_string()));
    match lines.as_slice() {
        [] => return Ok(Outcome::Success),
        [line] => messages::error(format_args!("the result has a conflict at line {line}")),
        _ => messages::error(format_args!("the result has conflicts at lines {}", lines.join(", "))),
    }
    Ok(Outcome::InputHasErrors)
}
