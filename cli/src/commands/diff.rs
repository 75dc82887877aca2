//! `tela diff`: what differs between two services, or between two folders or archives.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use tela_core::diff::{ChangeStatus, Detail, Diff, DiffItem, Difference, Revision};

use super::outcome::{Outcome, report_errors};
use crate::arguments::{self, DiffFormat};
use crate::input::{Input, Options, Service};
use crate::paths::display;
use crate::report::review_comment;

pub(super) fn run(arguments: &arguments::Diff, options: Options) -> Result<Outcome> {
    let old_input = Input::open(&arguments.old, options)?;
    let new_input = Input::open(&arguments.new, options)?;
    let compares_folders = old_input.folder().is_some() && new_input.folder().is_some();
    let (old_revision, old) = load_revision(old_input, compares_folders, options)?;
    let (new_revision, new) = load_revision(new_input, compares_folders, options)?;

    let mut out = BufWriter::new(io::stdout());
    let diff = new_revision.diff(&old_revision);
    match arguments.format {
        DiffFormat::Text => print_diff(&mut out, &diff, &old, &new)?,
        DiffFormat::Markdown => out.write_all(review_comment(&diff, &old.analysis, &new.analysis).as_bytes())?,
    }
    out.flush()?;
    Ok(report_errors(&old.analysis).max(report_errors(&new.analysis)))
}

/// Loads one side of the comparison: all the files of a folder, or one service with its artifacts.
fn load_revision(mut input: Input, compares_folders: bool, options: Options) -> Result<(Revision, Service)> {
    if compares_folders && let Some(folder) = input.folder().map(str::to_owned) {
        let service = input.load_with_every_file(options.inputs)?;
        let revision = Revision::of_folder(service.analysis.project(), &folder, &service.entry);
        return Ok((revision, service));
    }
    let mut service = input.load_main_service(options.inputs)?;
    input.add_artifact_contents(&mut service)?;
    Ok((Revision::of_service(service.analysis.service()), service))
}

/// The differences of the main service come first, with no heading.
fn print_diff(out: &mut impl Write, diff: &Diff, old: &Service, new: &Service) -> io::Result<()> {
    if diff.differences.is_empty() {
        return writeln!(out, "No differences.");
    }
    for differences in diff.differences.chunk_by(|one, next| one.file() == next.file()) {
        let first = &differences[0];
        let is_main = first.new_file.as_ref() == Some(&new.entry) && first.old_file.as_ref() == Some(&old.entry);
        if !is_main && first.item != DiffItem::File {
            writeln!(out, "In {}:", display(first.file()))?;
        }
        for difference in differences {
            print_difference(out, difference)?;
        }
    }
    Ok(())
}

fn print_difference(out: &mut impl Write, difference: &Difference) -> io::Result<()> {
    let sign = match difference.status {
        ChangeStatus::Added => '+',
        ChangeStatus::Removed => '-',
        _ => '~',
    };
    let name = match &difference.old_name {
        Some(old_name) => format!("{old_name} → {}", difference.name),
        None => difference.name.clone(),
    };
    let heading = format!("{sign} {} {} {name}", difference.status.word(), difference.item.noun());
    writeln!(out, "{}", heading.trim_end())?;
    for Detail { label, old, new, .. } in &difference.details {
        let [old, new] = [old, new].map(|value| value.as_deref().unwrap_or("(none)").replace('\n', "\n        "));
        writeln!(out, "    {label}: {old} → {new}")?;
    }
    Ok(())
}
