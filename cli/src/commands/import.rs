//! `tela import`: a Docker Compose file as a TOSCA project.

use std::fs;

use anyhow::{Context, Result, bail};
use tela_core::Project;
use tela_core::compose::{IMPORTED_FILE_NAME, import_compose};

use super::outcome::{Outcome, report_errors, report_failures};
use crate::arguments::Import;
use crate::paths::{display, project_path};
use crate::{disk, messages};

pub(super) fn run(arguments: &Import) -> Result<Outcome> {
    let destination = arguments.output.join(IMPORTED_FILE_NAME);
    if destination.symlink_metadata().is_ok() {
        bail!("{} is there already; choose another folder", destination.display());
    }
    let path = project_path(&arguments.compose_file)?;
    let import = match import_compose(&path, &disk::read_source(&path)?) {
        Ok(import) => import,
        Err(error) => return Ok(report_failures(&[error])),
    };

    fs::create_dir_all(&arguments.output).with_context(|| format!("cannot make {}", arguments.output.display()))?;
    let destination = project_path(&destination)?;
    disk::write_file(&destination, import.source.encode())?;
    messages::note(format_args!("wrote {}", display(&destination)));
    for extension in ["override.yaml", "override.yml"] {
        let overrides = arguments.compose_file.with_extension(extension);
        if overrides.exists() {
            messages::note(format_args!("{} is not merged into it", overrides.display()));
        }
    }

    let mut project = Project::new();
    project.insert(&destination, import.source);
    let outcome = project
        .analyse(&destination)
        .map_or(Outcome::Success, |analysis| report_errors(&analysis));
    Ok(outcome.max(report_failures(&import.meaning_changes)))
}
