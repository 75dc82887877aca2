//! `tela link`: a service as a link to the designer.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tela_core::{SharedLink, SharingExtras};

use super::candidate_files::CandidateFiles;
use super::outcome::{Outcome, report_errors};
use crate::arguments::Link;
use crate::input::{Input, Options};
use crate::messages;
use crate::paths::{display, existing_project_path, project_path, relative_to};

pub(super) fn run(arguments: &Link, options: Options) -> Result<Outcome> {
    let mut input = Input::open(&arguments.path, options)?;
    let service = input.load_main_service(options.inputs)?;
    let root = project_path(&arguments.path)?;
    let included = included_paths(&arguments.include, input.is_archive().then_some(&root))?;

    let mut candidates = CandidateFiles::of_service(&service.analysis);
    if input.is_archive() {
        candidates.add_archive(&root)?;
    } else {
        if arguments.path.is_dir() {
            candidates.add_folder(&root)?;
        }
        candidates.add_artifacts(&service.entry, &root)?;
        for path in &included {
            candidates.add_path(path)?;
        }
    }
    let (design, design_folder) = candidates.into_design(&service)?;

    let mut extras = SharingExtras {
        trial_values: arguments.trial_values,
        ..SharingExtras::default()
    };
    for path in &included {
        let relative = relative_to(design_folder, &format!("{path}/"))
            .trim_end_matches('/')
            .to_owned();
        let mut known_paths = design.contents.paths().chain(design.contents.left_out.keys());
        if !known_paths.any(|known| Path::new(known).starts_with(&relative)) {
            bail!("there is no file at {}", display(path));
        }
        extras.files.insert(relative);
    }

    let shared = design.share(&arguments.base, &extras);
    print_notes(&shared, &extras, design_folder);
    writeln!(std::io::stdout(), "{}", shared.link)?;
    Ok(report_errors(&service.analysis))
}

/// The project paths for `--include`. With an archive, the flag takes paths within it.
fn included_paths(paths: &[PathBuf], archive: Option<&String>) -> Result<Vec<String>> {
    let to_project_path = |path: &PathBuf| match archive {
        Some(archive) => project_path(&Path::new(archive).join(path)),
        None => existing_project_path(path),
    };
    paths.iter().map(to_project_path).collect()
}

/// Says what the link leaves out, and what in it looks like a secret.
fn print_notes(shared: &SharedLink, extras: &SharingExtras, design_folder: &str) {
    let shown = |path: &str| {
        let slash = if path.ends_with('/') { "/" } else { "" };
        display(&project_path(&Path::new(design_folder).join(path)).unwrap_or_default()) + slash
    };
    for path in &shared.left_out {
        messages::note(format_args!("left out {}", shown(path)));
    }
    if !shared.left_out.is_empty() {
        messages::note("`--include PATH` adds a file of text; `tela pack` makes an archive, which can hold any file");
    }
    if shared.has_trial_values && !extras.trial_values {
        messages::note("left out the trial values; `--trial-values` adds them");
    }
    for secret in &shared.secrets {
        let place = if secret.is_trial_value {
            format!("the trial values of {}", shown(&secret.file))
        } else {
            format!("{}:{}", shown(&secret.file), secret.line)
        };
        let kind = &secret.kind;
        messages::note(format_args!(
            "{place}: the link holds {kind}, which looks like a secret"
        ));
    }
}
