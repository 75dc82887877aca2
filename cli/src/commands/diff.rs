//! `tela diff`: what differs between two services, or between two folders or archives.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use tela_core::diff::{ChangeStatus, Detail, Diff, DiffItem, Difference, Revision};

use super::outcome::{Outcome, report_errors};
use crate::loading::{Input, Loaded, Options};

pub fn diff(mut old: Input, mut new: Input, options: Options) -> Result<Outcome> {
    let is_of_folders = old.folder().and(new.folder()).is_some();
    let load = |input: &mut Input| -> Result<(Revision, Loaded)> {
        if let Some(folder) = input.folder().filter(|_| is_of_folders).map(str::to_owned) {
            let loaded = input.load_every_file(options.inputs)?;
            return Ok((Revision::of_folder(&loaded.project, &folder, &loaded.entry), loaded));
        }
        let loaded = input.load_entry(options.inputs)?.with_scripts()?;
        Ok((Revision::of_service(loaded.analysis.service()), loaded))
    };
    let ((old_revision, old), (new_revision, new)) = (load(&mut old)?, load(&mut new)?);
    let mut out = BufWriter::new(io::stdout());
    print(&mut out, &new_revision.diff(&old_revision), &new, &old)?;
    out.flush()?;
    Ok(report_errors(&old)?.max(report_errors(&new)?))
}

/// The differences of the main service come first, with no heading.
fn print(out: &mut impl Write, diff: &Diff, new: &Loaded, old: &Loaded) -> io::Result<()> {
    for differences in diff.differences.chunk_by(|a, b| a.file() == b.file()) {
        let first = &differences[0];
        let is_main = first.new_file.as_ref() == Some(&new.entry) && first.old_file.as_ref() == Some(&old.entry);
        if !is_main && first.item != DiffItem::File {
            writeln!(out, "In {}:", crate::disk::display(first.file()))?;
        }
        for difference in differences {
            print_difference(out, difference)?;
        }
    }
    if diff.differences.is_empty() {
        writeln!(out, "No differences.")
    } else {
        Ok(())
    }
}

fn print_difference(out: &mut impl Write, difference: &Difference) -> io::Result<()> {
    let Difference {
        item,
        name,
        old_name,
        status,
        details,
        ..
    } = difference;
    let sign = match status {
        ChangeStatus::Added => '+',
        ChangeStatus::Removed => '-',
        _ => '~',
    };
    let name = old_name
        .as_ref()
        .map_or(name.clone(), |old_name| format!("{old_name} → {name}"));
    writeln!(
        out,
        "{}",
        format!("{sign} {} {} {name}", status.word(), item.noun()).trim_end()
    )?;
    for Detail { label, old, new, .. } in details {
        let [old, new] = [old, new].map(|value| value.as_deref().unwrap_or("(none)").replace('\n', "\n        "));
        writeln!(out, "    {label}: {old} → {new}")?;
    }
    Ok(())
}
