//! The commands that write files.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{Edit, EditError, NameKind, Package, Reach};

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

/// Applies one fix at a time, since each may change or settle other problems. Libraries of profiles are left alone.
pub(super) fn fix(mut loaded: Loaded, profiles: &[PathBuf], guesses: bool) -> Result<Outcome> {
    /// A data type that requires itself could be filled in for ever.
    const MOST_FIXES: usize = 1000;
    let (mut changed, mut failed) = (BTreeMap::new(), HashSet::new());
    for _ in 0..MOST_FIXES {
        let is_ours = |file: &str| {
            file == loaded.entry || (loaded.analysis.files().any(|own| own == file) && !disk::is_under(file, profiles))
        };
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

pub(super) fn rename(loaded: &Loaded, kind: Kind, old: &str, new: &str) -> Result<Outcome> {
    let kind = match kind {
        Kind::Node => NameKind::Node,
        Kind::Input => NameKind::Input,
        Kind::Output => NameKind::Output,
        Kind::Group => NameKind::Group,
        Kind::Policy => NameKind::Policy,
    };
    let change =
        match loaded.analysis.edit(&Edit::Rename { kind, old: old.to_owned(), new: new.to_owned() }, Reach::All) {
            Err(EditError::Unreadable) => return report_errors(loaded),
            result => result?,
        };
    for (path, source) in &change.files {
        disk::write(path, source)?;
    }
    Ok(Outcome::Success)
}
