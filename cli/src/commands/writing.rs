//! The commands that change files in place. Each works out its whole change, makes it, and only then prints.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use tela_core::{Edit, EditError, NameKind, Reach, Role, Severity};

use super::outcome::{Outcome, print_errors, report_errors};
use crate::arguments::Kind;
use crate::disk::{BadInput, display};
use crate::loading::{Input, Loaded, Options};
use crate::messages;

pub(super) fn writable(input: Input) -> Result<Input> {
    if input.is_archive() { bail!("an archive cannot be changed in place; unpack it first") } else { Ok(input) }
}

/// Of a folder it mends all that `check` covers.
pub(super) fn fix(mut input: Input, options: Options, guesses: bool) -> Result<Outcome> {
    let main = input.entry()?;
    let entries = match input.inventory() {
        Some(inventory) => inventory.entries.into_iter().map(|entry| (entry.path, entry.role)).collect(),
        None => vec![(main.clone(), Role::Service)],
    };
    if entries.is_empty() && input.faults().is_empty() {
        bail!("there is no TOSCA file to fix");
    }
    let (mut applied, mut remaining, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, role) in entries {
        match input.load(&entry, options.inputs.filter(|_| entry == main)) {
            Ok(mut loaded) => {
                applied.extend(fix_entry(&mut input, &mut loaded, guesses)?);
                let problems = loaded.analysis.problems_as(role);
                if problems.iter().any(|problem| problem.severity == Severity::Error) {
                    remaining.push((loaded.project, problems));
                }
            }
            Err(error) => faults.push(error.downcast::<BadInput>()?),
        }
    }
    input.save()?;

    for line in applied {
        messages::done(line);
    }
    faults.extend(input.faults());
    let outcome = if remaining.is_empty() && faults.is_empty() { Outcome::Success } else { Outcome::InputHasErrors };
    for (project, problems) in remaining {
        print_errors(&project, problems)?;
    }
    for fault in faults {
        messages::error(fault);
    }
    Ok(outcome)
}

/// Applies one fix at a time, since each may change or settle other problems. Gives a line for each.
fn fix_entry(input: &mut Input, loaded: &mut Loaded, guesses: bool) -> Result<Vec<String>> {
    /// A data type that requires itself could be filled in for ever.
    const MOST_FIXES: usize = 1000;
    let (mut applied, mut failed) = (Vec::new(), HashSet::new());
    for _ in 0..MOST_FIXES {
        let is_ours = |file: &str| loaded.analysis.files().any(|own| own == file) && is_ours(input, loaded, file);
        let offers =
            loaded.analysis.problems_in_full().into_iter().filter_map(|problem| problem.fix.zip(Some(problem.region)));
        let Some((fix, region)) =
            { offers }.find(|(fix, region)| (fix.is_safe || guesses) && !failed.contains(fix) && is_ours(&region.file))
        else {
            break;
        };
        let files =
            loaded.analysis.edit(&Edit::Fix(fix.clone()), Reach::All).map(|change| change.files).unwrap_or_default();
        if files.is_empty() {
            failed.insert(fix);
            continue;
        }
        applied.push(format!("{}:{}: {}", display(&region.file), region.start.line, fix.title));
        for (path, source) in files {
            loaded.project.insert(&path, source.clone());
            input.change(&path, source);
        }
        loaded.analysis = loaded.project.analyse(&loaded.entry).context("the entry file is gone")?;
    }
    Ok(applied)
}

pub(super) fn rename(mut input: Input, options: Options, kind: Kind, old: &str, new: &str) -> Result<Outcome> {
    let loaded = &input.load_entry(options.inputs)?;
    let (old, new) = (old.to_owned(), new.to_owned());
    let named = |kind: NameKind| Edit::Rename { kind, old: old.clone(), new: new.clone() };
    let edit = match kind {
        Kind::Node => named(NameKind::Node),
        Kind::Input => named(NameKind::Input),
        Kind::Output => named(NameKind::Output),
        Kind::Group => named(NameKind::Group),
        Kind::Policy => named(NameKind::Policy),
        Kind::Type => Edit::RenameType { kind: None, old, new },
    };
    let change = match loaded.analysis.edit(&edit, Reach::All) {
        Err(EditError::Unreadable) => return report_errors(loaded).map(|_| Outcome::InputHasErrors),
        Err(EditError::UnreadableUse { name, mut file }) => {
            file.path = display(&file.path);
            bail!(EditError::UnreadableUse { name, file });
        }
        result => result?,
    };
    for (path, source) in change.files {
        if !is_ours(&input, loaded, &path) {
            bail!("that would change {}, which is among the `--profiles`", display(&path));
        }
        input.change(&path, source);
    }
    input.save()?;
    Ok(Outcome::Success)
}

/// Libraries of profiles are left alone.
pub(super) fn is_ours(input: &Input, loaded: &Loaded, file: &str) -> bool {
    file == loaded.entry || !input.is_library(file)
}
