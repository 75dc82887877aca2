//! The commands that write files.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tela_core::{Edit, EditError, NameKind, Package, Reach, Remark, Role, Upgrade};

use super::outcome::{Outcome, print_errors, report_errors};
use crate::arguments::Kind;
use crate::disk::{self, BadInput};
use crate::loading::{Input, Loaded, Options};
use crate::packages;
use crate::walking::Wanted;

pub(super) fn writable(input: Input) -> Result<Input> {
    if input.is_archive() { bail!("an archive cannot be changed in place; unpack it first") } else { Ok(input) }
}

/// The archive is written even if its service has errors, which are then printed.
pub(super) fn pack(folder: &Path, output: &Path, load: impl Fn(&Path) -> Result<Loaded>) -> Result<Outcome> {
    if !folder.is_dir() {
        bail!("{} is no folder", folder.display());
    }
    let (root, target) = (disk::key(folder)?, disk::key(output)?);
    let (package, unread) = packages::folder(&root, Wanted::All, Some(Path::new(&target)))?;
    for unread in unread {
        // A link that leads nowhere has no content to lose.
        if Path::new(&unread.path).exists() {
            bail!("cannot read {unread}");
        }
        eprintln!("note: left out {unread}");
    }
    let entry = packages::entry(&root, &package, false)?;
    std::fs::write(output, package.csar(&entry)).with_context(|| format!("cannot write {}", output.display()))?;
    // What the archive lacks shows only in the archive, since the folder's imports may leave it.
    report_errors(&load(if Package::is_archive(&target) { output } else { folder })?)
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
    let mut outcome = Outcome::Success;
    for (entry, role) in entries {
        match input.load(&entry, options.inputs.filter(|_| entry == main)) {
            Ok(mut loaded) => {
                fix_entry(&mut input, &mut loaded, guesses)?;
                outcome = outcome.max(print_errors(&loaded.project, loaded.analysis.problems_as(role))?);
            }
            Err(error) => {
                eprintln!("tela: {}", error.downcast::<BadInput>()?);
                outcome = Outcome::InputHasErrors;
            }
        }
    }
    for fault in input.faults() {
        eprintln!("tela: {fault}");
        outcome = Outcome::InputHasErrors;
    }
    Ok(outcome)
}

/// Applies one fix at a time, since each may change or settle other problems.
fn fix_entry(input: &mut Input, loaded: &mut Loaded, guesses: bool) -> Result<()> {
    /// A data type that requires itself could be filled in for ever.
    const MOST_FIXES: usize = 1000;
    let (mut changed, mut failed) = (BTreeMap::new(), HashSet::new());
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
        writeln!(std::io::stdout(), "{}:{}: {}", disk::display(&region.file), region.start.line, fix.title)?;
        for (path, source) in files {
            loaded.project.insert(&path, source.clone());
            changed.insert(path, source);
        }
        loaded.analysis = loaded.project.analyse(&loaded.entry).context("the entry file is gone")?;
    }
    changed.into_iter().try_for_each(|(path, source)| input.write(&path, source))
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
        Err(EditError::Unreadable) => return report_errors(loaded),
        result => result?,
    };
    if let Some((path, _)) = change.files.iter().find(|(path, _)| !is_ours(&input, loaded, path)) {
        bail!("that would change {}, which is among the `--profiles`", disk::display(path));
    }
    change.files.iter().try_for_each(|(path, source)| disk::write(path, source))?;
    Ok(Outcome::Success)
}

/// Libraries of profiles are left alone.
fn is_ours(input: &Input, loaded: &Loaded, file: &str) -> bool {
    file == loaded.entry || !input.is_library(file)
}

/// The result is checked as it then stands: without `writes`, beside imports that are still 1.x.
pub(super) fn upgrade(mut input: Input, options: Options, writes: bool) -> Result<Outcome> {
    let (mut loaded, mut texts) = (input.load_entry(options.inputs)?, input.texts());
    texts.retain(|path| !input.is_library(path));
    if loaded.analysis.graph().is_none() {
        return report_errors(&loaded);
    }
    let paths = [&loaded.entry].into_iter().chain(texts.iter().filter(|_| writes));
    let Upgrade { files, remarks, .. } = loaded.project.upgrade(&Vec::from_iter(paths.map(String::as_str)));
    let is_wanted = |path: &str| if writes { is_ours(&input, &loaded, path) } else { path == loaded.entry };
    for Remark { region, message, .. } in remarks.iter().filter(|remark| is_wanted(&remark.region.file)) {
        eprintln!("note: {}:{}: {message}", disk::display(&region.file), region.start.line);
    }
    let (wanted, left): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| is_wanted(path));
    for (path, _) in left {
        let hint = if writes { "" } else { "; `--write` upgrades imports too" };
        eprintln!("note: {} is still 1.x{hint}", disk::display(&path));
    }
    for (path, source) in wanted {
        if writes {
            disk::write(&path, &source)?;
            writeln!(std::io::stdout(), "{}", disk::display(&path))?;
        }
        loaded.project.insert(&path, source);
    }
    if let Some(source) = loaded.project.source(&loaded.entry).filter(|_| !writes) {
        std::io::stdout().write_all(source.text().as_bytes())?;
    }
    report_errors(&loaded.analysed()?)
}
