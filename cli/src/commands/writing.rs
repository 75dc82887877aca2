//! The commands that change files in place. Each works out its whole change, makes it, and only then prints.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, bail};
use tela_core::{Change, Design, Edit, EditError, EntryRole, MemberKind, NameKind, Reach, Severity};

use super::outcome::{Outcome, print_errors, report_errors};
use crate::arguments::Kind;
use crate::disk::{BadInput, display};
use crate::loading::{Input, Loaded, Options};
use crate::messages;

pub(super) fn writable(input: Input) -> Result<Input> {
    if input.is_archive() {
        bail!("an archive cannot be changed in place; unpack it first")
    } else {
        Ok(input)
    }
}

/// Of a folder it mends all that `check` covers.
pub(super) fn fix(mut input: Input, options: Options, guesses: bool) -> Result<Outcome> {
    let main = input.entry()?;
    let entries = match input.inventory() {
        Some(inventory) => inventory
            .entries
            .into_iter()
            .map(|entry| (entry.path, entry.role))
            .collect(),
        None => vec![(main.clone(), EntryRole::Service)],
    };
    if entries.is_empty() && input.faults().is_empty() {
        bail!("there is no TOSCA file to fix");
    }
    let (mut applied, mut remaining, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    let mut refused = BTreeSet::new();
    for (entry, role) in entries {
        match input.load(&entry, options.inputs.filter(|_| entry == main)) {
            Ok(mut loaded) => {
                applied.extend(fix_entry(&mut input, &mut loaded, guesses, &mut refused)?);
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
    for line in refused {
        messages::note(line);
    }
    faults.extend(input.faults());
    let outcome = if remaining.is_empty() && faults.is_empty() {
        Outcome::Success
    } else {
        Outcome::InputHasErrors
    };
    for (project, problems) in remaining {
        print_errors(&project, problems)?;
    }
    for fault in faults {
        messages::error(fault);
    }
    Ok(outcome)
}

/// Applies one fix at a time, since each may change or settle other problems. Gives a line for each, and adds
/// one to `refused` for each that would change a meaning.
fn fix_entry(
    input: &mut Input,
    loaded: &mut Loaded,
    guesses: bool,
    refused: &mut BTreeSet<String>,
) -> Result<Vec<String>> {
    /// A data type that requires itself could be filled in for ever.
    const MOST_FIXES: usize = 1000;
    let (mut applied, mut failed) = (Vec::new(), HashSet::new());
    for _ in 0..MOST_FIXES {
        let is_ours = |file: &str| loaded.analysis.files().any(|other| other == file) && is_ours(input, loaded, file);
        let offers = loaded
            .analysis
            .problems_in_full()
            .into_iter()
            .filter_map(|problem| problem.fix.zip(Some(problem.region)));
        let Some((fix, region)) =
            { offers }.find(|(fix, region)| (fix.is_safe || guesses) && !failed.contains(fix) && is_ours(&region.file))
        else {
            break;
        };
        let files = match loaded.analysis.edit(&Edit::Fix(fix.clone()), Reach::All) {
            Err(EditError::ChangesMeaning { file, line, reason }) => {
                let place = format!("{}:{}", display(&region.file), region.start.line);
                refused.insert(format!(
                    "{place}: not fixed, since at {}:{line} {reason}",
                    display(&file)
                ));
                Vec::new()
            }
            result => result.map(|change| change.files).unwrap_or_default(),
        };
        if files.is_empty() {
            failed.insert(fix);
            continue;
        }
        applied.push(format!(
            "{}:{}: {}",
            display(&region.file),
            region.start.line,
            fix.title
        ));
        for (path, source) in files {
            loaded.project.insert(&path, source.clone());
            input.change(&path, source.into());
        }
        loaded.analysis = loaded
            .project
            .analyse(&loaded.entry)
            .context("the entry file is gone")?;
    }
    Ok(applied)
}

pub(super) fn rename(mut input: Input, options: Options, kind: Kind, old: &str, new: &str) -> Result<Outcome> {
    let is_of_one_service = matches!(
        kind,
        Kind::Node | Kind::Input | Kind::Output | Kind::Group | Kind::Policy
    );
    if !is_of_one_service {
        input.add_users_of_definitions()?;
    }
    let loaded = &input.load_entry(options.inputs)?;
    let (old, new) = (old.to_owned(), new.to_owned());
    let named = |kind: NameKind| Edit::Rename {
        kind,
        old: old.clone(),
        new: new.clone(),
    };
    let member = |kind: MemberKind| {
        let (type_name, old) = old
            .rsplit_once('/')
            .with_context(|| format!("write the type too, as in `TYPE/{old}`"))?;
        anyhow::Ok(Edit::RenameMember {
            kind,
            type_name: type_name.to_owned(),
            old: old.to_owned(),
            new: new.clone(),
        })
    };
    let edit = match kind {
        Kind::Node => named(NameKind::Node),
        Kind::Input => named(NameKind::Input),
        Kind::Output => named(NameKind::Output),
        Kind::Group => named(NameKind::Group),
        Kind::Policy => named(NameKind::Policy),
        Kind::Type => Edit::RenameType { kind: None, old, new },
        Kind::Property => member(MemberKind::Property)?,
        Kind::Attribute => member(MemberKind::Attribute)?,
        Kind::Capability => member(MemberKind::Capability)?,
        Kind::Requirement => member(MemberKind::Requirement)?,
        Kind::Operation => member(MemberKind::Operation)?,
    };
    let change = match loaded.analysis.edit(&edit, Reach::All) {
        Err(EditError::Unreadable) => return report_errors(loaded).map(|_| Outcome::InputHasErrors),
        Err(EditError::UnreadableUse { name, mut file }) => {
            file.path = display(&file.path);
            bail!(EditError::UnreadableUse { name, file });
        }
        Err(EditError::ChangesMeaning { file, line, reason }) => {
            messages::error(format_args!(
                "{}:{line}: nothing is renamed, since {reason}",
                display(&file)
            ));
            return Ok(Outcome::InputHasErrors);
        }
        result => result?,
    };
    follow_in_layout(&mut input, loaded, &edit, &change, options)?;
    for (path, source) in change.files {
        if !is_ours(&input, loaded, &path) {
            bail!("that would change {}, which is among the `--profiles`", display(&path));
        }
        input.change(&path, source.into());
    }
    input.save()?;
    for remark in change.remarks {
        messages::note(remark);
    }
    Ok(Outcome::Success)
}

/// The layout file has positions, choices and trial values by the names of nodes, requirements and inputs.
fn follow_in_layout(input: &mut Input, loaded: &Loaded, edit: &Edit, change: &Change, options: Options) -> Result<()> {
    let (mut layout, entry) = (loaded.layout.clone(), &loaded.entry);
    layout.entry.clone_from(entry);
    if let Some(choices) = &change.choices {
        layout.options.choices = choices.clone();
    }
    if let Edit::Rename {
        kind: NameKind::Node,
        old,
        new,
    } = edit
    {
        layout.follow_rename(old, new);
    }
    match (&change.trial, options.inputs) {
        (Some(_), Some(file)) => messages::note(format_args!("{} still has the old name", file.display())),
        (Some(values), None) => _ = layout.options.trial_values.insert(entry.clone(), values.clone()),
        (None, _) => {}
    }
    let text = layout.layout_file(entry);
    if text != loaded.layout.layout_file(entry) {
        input.change_unread(&Design::layout_path(entry), text)?;
    }
    Ok(())
}

/// Libraries of profiles are left alone.
pub(super) fn is_ours(input: &Input, loaded: &Loaded, file: &str) -> bool {
    file == loaded.entry || !input.is_library(file)
}
