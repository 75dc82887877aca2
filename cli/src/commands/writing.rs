//! The commands that write files.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{Edit, EditError, NameKind, Package, Reach, Remark, Upgrade};

use super::outcome::{Outcome, report_errors};
use crate::arguments::Kind;
use crate::disk::{self, Loaded};
use crate::packages;

pub(super) fn writable(loaded: Loaded) -> Result<Loaded> {
    if loaded.is_archive { bail!("an archive cannot be changed in place; unpack it first") } else { Ok(loaded) }
}

/// The archive is written even if its service has errors, which are then printed.
pub(super) fn pack(folder: &Path, output: &Path, load: impl Fn(&Path) -> Result<Loaded>) -> Result<Outcome> {
    if !folder.is_dir() {
        bail!("{} is no folder", folder.display());
    }
    let (root, target) = (disk::key(folder)?, disk::key(output)?);
    let package = packages::folder(&root, |path| Path::new(&root).join(path) != Path::new(&target))?;
    let entry = packages::entry(&root, &package, false)?;
    std::fs::write(output, package.csar(&entry)).with_context(|| format!("cannot write {}", output.display()))?;
    // What the archive lacks shows only in the archive, since the folder's imports may leave it.
    report_errors(&load(if Package::is_archive(&target) { output } else { folder })?)
}

/// Applies one fix at a time, since each may change or settle other problems.
pub(super) fn fix(mut loaded: Loaded, profiles: &[PathBuf], guesses: bool) -> Result<Outcome> {
    /// A data type that requires itself could be filled in for ever.
    const MOST_FIXES: usize = 1000;
    let (mut changed, mut failed) = (BTreeMap::new(), HashSet::new());
    for _ in 0..MOST_FIXES {
        let is_ours = |file: &str| loaded.analysis.files().any(|own| own == file) && is_ours(&loaded, profiles, file);
        let offers = loaded.analysis.problems().into_iter().filter_map(|problem| problem.fix.zip(Some(problem.region)));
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
    changed.iter().try_for_each(|(path, source)| disk::write(path, source))?;
    report_errors(&loaded)
}

pub(super) fn rename(loaded: &Loaded, profiles: &[PathBuf], kind: Kind, old: &str, new: &str) -> Result<Outcome> {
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
    if let Some((path, _)) = change.files.iter().find(|(path, _)| !is_ours(loaded, profiles, path)) {
        bail!("that would change {}, which is among the `--profiles`", disk::display(path));
    }
    change.files.iter().try_for_each(|(path, source)| disk::write(path, source))?;
    Ok(Outcome::Success)
}

/// Libraries of profiles are left alone.
fn is_ours(loaded: &Loaded, profiles: &[PathBuf], file: &str) -> bool {
    file == loaded.entry || loaded.texts.iter().any(|own| own == file) || !disk::is_under(file, profiles)
}

/// The result is checked as it then stands: without `writes`, beside imports that are still 1.x.
pub(super) fn upgrade(mut loaded: Loaded, profiles: &[PathBuf], writes: bool) -> Result<Outcome> {
    if loaded.analysis.graph().is_none() {
        return report_errors(&loaded);
    }
    let paths = [&loaded.entry].into_iter().chain(loaded.texts.iter().filter(|_| writes));
    let Upgrade { files, remarks, .. } = loaded.project.upgrade(&Vec::from_iter(paths.map(String::as_str)));
    let is_wanted = |path: &str| if writes { is_ours(&loaded, profiles, path) } else { path == loaded.entry };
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
