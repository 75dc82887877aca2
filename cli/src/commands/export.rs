//! `tela export`: a service in another form.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tela_core::view::DocumentFormat;
use tela_core::{ArchiveFormat, Downgrade, Package};

use super::candidate_files::CandidateFiles;
use super::flatten::hint;
use super::outcome::{Outcome, report_errors, report_failures, with_place};
use super::picture;
use crate::arguments::{Export, ExportForm};
use crate::input::{Input, Options, Service};
use crate::paths::project_path;
use crate::{disk, messages};

pub(super) fn run(arguments: &Export, options: Options) -> Result<Outcome> {
    let mut input = Input::open(&arguments.path, options)?;
    let mut service = input.load_main_service(options.inputs)?;
    // A file that cannot be parsed would give an empty service, so nothing is written for it.
    if !service.analysis.is_readable() {
        return Ok(report_errors(&service.analysis));
    }
    match arguments.to {
        ExportForm::Json => write_text(arguments, &service, service.analysis.resolve().to_json()),
        ExportForm::Markdown => {
            let text = service
                .analysis
                .document(&picture::title(&service), &DocumentFormat::Markdown);
            write_text(arguments, &service, text)
        }
        ExportForm::Html => {
            let is_nested = service
                .layout
                .canvas
                .nesting
                .get(&service.entry)
                .is_some_and(|view| view.is_on);
            let view = picture::View {
                is_nested,
                ignores_positions: false,
            };
            let svg = picture::svg(&mut input, &mut service, view, "")?;
            let text = service
                .analysis
                .document(&picture::title(&service), &DocumentFormat::Html { svg });
            write_text(arguments, &service, text)
        }
        ExportForm::SimpleProfile => {
            input.add_implementations(&mut service, &arguments.implementations)?;
            export_as_1_3(arguments, &input, &service)
        }
        ExportForm::Compose => match service.analysis.export_compose() {
            Ok(export) => {
                write(&service, arguments.output.as_deref(), export.text.into_bytes())?;
                Ok(report_failures(&export.left_out).max(report_errors(&service.analysis)))
            }
            Err(refusals) => Ok(report_failures(&refusals)),
        },
    }
}

/// Writes what can be made even of a service with errors, and then reports those.
fn write_text(arguments: &Export, service: &Service, text: String) -> Result<Outcome> {
    write(service, arguments.output.as_deref(), text.into_bytes())?;
    Ok(report_errors(&service.analysis))
}

fn export_as_1_3(arguments: &Export, input: &Input, service: &Service) -> Result<Outcome> {
    if let Some(path) = arguments.write_inputs.as_ref().filter(|path| path.exists()) {
        bail!(
            "{} is there already, and may have values that someone has filled in",
            path.display()
        );
    }
    let export = match service.analysis.downgrade() {
        Ok(export) => export,
        Err(error) => {
            messages::error(format_args!("{error}.{}", hint(&error, &arguments.implementations)));
            return Ok(Outcome::InputHasErrors);
        }
    };

    let output = arguments.output.as_deref().map(Path::to_string_lossy);
    let content = match output.as_deref().filter(|name| Package::is_archive(name)) {
        Some(name) => pack(arguments, input, service, &export, name)?,
        None => export.source.encode(),
    };
    write(service, arguments.output.as_deref(), content)?;
    if let Some(path) = &arguments.write_inputs {
        write(
            service,
            Some(path),
            export.inputs_file.clone().unwrap_or("{}\n".to_owned()).into_bytes(),
        )?;
    }

    for remark in &export.remarks {
        messages::note(with_place(&remark.region, &remark.message));
    }
    let outcome = report_failures(&[&export.meaning_changes[..], &export.errors].concat());
    if let Some((target, output)) = service.analysis.project().target(&service.entry).zip(output) {
        let inputs = arguments.write_inputs.as_deref().map(Path::to_string_lossy);
        messages::note(format_args!(
            "to give it to {}, run: {}",
            target.label,
            target.command(&output, inputs.as_deref())
        ));
    }
    Ok(outcome)
}

/// A CSAR of the exported service with its scripts and other artifacts.
fn pack(arguments: &Export, input: &Input, service: &Service, export: &Downgrade, name: &str) -> Result<Vec<u8>> {
    let format = ArchiveFormat::of_name(name).with_context(|| format!("{name} is no name for an archive"))?;
    let root = project_path(&arguments.path)?;
    let mut candidates = CandidateFiles::of_service(&service.analysis);
    if input.is_archive() {
        candidates.add_archive(&root)?;
    } else if arguments.path.is_dir() {
        candidates.add_folder(&root)?;
    }
    candidates.add_export(export);
    if !input.is_archive() {
        let root = if arguments.path.is_dir() { &root } else { &export.path };
        candidates.add_artifacts(&export.path, root)?;
    }
    candidates
        .into_csar(export)
        .into_archive(format)
        .context("cannot make the archive")
}

/// Writes to a file, or else to standard output. A file that the service is made of or names is never overwritten.
fn write(service: &Service, output: Option<&Path>, content: Vec<u8>) -> Result<()> {
    let Some(output) = output else {
        return Ok(std::io::stdout().write_all(&content)?);
    };
    if let Ok(existing) = output.canonicalize() {
        let analysis = &service.analysis;
        let mut sources = analysis
            .files()
            .map(str::to_owned)
            .chain(analysis.related_services())
            .chain(analysis.artifact_paths());
        // A file in an archive has a path below that of the archive.
        let is_output = |path: &Path| path.canonicalize().is_ok_and(|real| real == existing);
        if sources.any(|source| Path::new(&source).ancestors().any(is_output)) {
            bail!(
                "{} is a part of the service; write the export elsewhere",
                output.display()
            );
        }
    }
    disk::write_file(&project_path(output)?, content)
}
