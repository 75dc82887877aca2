//! Changes files on disk: all of them, or none.
//!
//! Each new content is first written to a temporary file in the same folder. Only then are the files swapped, by
//! renaming, which needs no disk space. If a swap fails, the earlier swaps are rolled back.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use tempfile::TempPath;

use super::signals;
use crate::paths::display;

/// New content for one file.
pub struct Replacement {
    pub path: String,
    /// What the file must still hold when it is replaced. With `None`, any content may be overwritten.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

/// A replacement whose new content has been written to a temporary file.
struct Staged<'a> {
    replacement: &'a Replacement,
    /// The path with links resolved. Replacing the file there leaves the links intact.
    target: PathBuf,
    new: TempPath,
    /// The file as it was, under a second name. The last file to be swapped needs none.
    backup: Option<TempPath>,
}

/// Creates or overwrites one file. If that fails, the file stays as it was.
pub fn write_file(path: &str, content: Vec<u8>) -> Result<()> {
    replace_all(&[Replacement {
        path: path.to_owned(),
        old: None,
        new: content,
    }])
}

pub fn replace_all(replacements: &[Replacement]) -> Result<()> {
    let _deferred = signals::defer_interrupts();
    swap_all(stage_all(replacements).map_err(with_no_file_changed)?)
}

fn with_no_file_changed(error: anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}; no file was changed")
}

fn cannot_write(replacement: &Replacement) -> String {
    format!("cannot write {}", display(&replacement.path))
}

fn stage_all(replacements: &[Replacement]) -> Result<Vec<Staged<'_>>> {
    let mut staged = Vec::new();
    let mut by_target: HashMap<PathBuf, &Replacement> = HashMap::new();
    for (position, replacement) in replacements.iter().enumerate() {
        let target = target_of(&replacement.path).with_context(|| cannot_write(replacement))?;
        match by_target.insert(target.clone(), replacement) {
            Some(other) if other.new == replacement.new => {}
            Some(other) => {
                let (one, another) = (display(&other.path), display(&replacement.path));
                bail!("{one} and {another} are one file, which would get two different texts");
            }
            None => {
                let is_last = position + 1 == replacements.len();
                staged.push(stage(replacement, target, is_last).with_context(|| cannot_write(replacement))?);
            }
        }
    }
    Ok(staged)
}

/// The path with links resolved, even if the file does not exist yet.
fn target_of(path: &str) -> Result<PathBuf> {
    match fs::canonicalize(path) {
        Ok(target) => Ok(target),
        // Such a path stands for one that is not Unicode, and writing to it would make another file.
        Err(_) if path.contains(char::REPLACEMENT_CHARACTER) => bail!("its name is not Unicode"),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let path = Path::new(path);
            Ok(fs::read_link(path).map_or(path.to_owned(), |target| path.with_file_name(target)))
        }
        Err(error) => Err(error.into()),
    }
}

fn stage(replacement: &Replacement, target: PathBuf, is_last: bool) -> Result<Staged<'_>> {
    let existing = fs::metadata(&target).ok();
    if let Some(existing) = &existing {
        if !existing.is_file() {
            bail!("it is no regular file");
        }
        // Renaming needs only the permissions of the folder, so the system is asked whether this user may write the file.
        match File::options().append(true).open(&target) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => bail!("it is read-only"),
            opened => drop(opened?),
        }
    }
    let new = write_beside(&target, &replacement.new, existing.as_ref())?;
    let backup = existing
        .filter(|_| !is_last)
        .map(|existing| back_up(&target, &existing))
        .transpose()?;
    Ok(Staged {
        replacement,
        target,
        new,
        backup,
    })
}

/// Calls `make` with an unused name in the folder of `target`. The file is removed when the returned path is dropped.
fn create_beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let folder = target.parent().unwrap_or(Path::new("."));
    Ok(tempfile::Builder::new()
        .prefix(".tela-")
        .make_in(folder, make)?
        .into_parts())
}

fn write_beside(target: &Path, bytes: &[u8], original: Option<&Metadata>) -> io::Result<TempPath> {
    let mut options = File::options();
    options.write(true).create_new(true);
    // Nobody may open it before it has the permissions of the file that it replaces.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if original.is_some() { 0o600 } else { 0o666 });
    let (mut file, path) = create_beside(target, |path| options.open(path))?;
    file.write_all(bytes)?;
    if let Some(original) = original {
        copy_owner(&file, original);
        file.set_permissions(original.permissions())?;
    }
    // Some file systems tell only now that they are full.
    file.sync_all()?;
    Ok(path)
}

/// Only root may give a file away, but any member of a group may give it that group.
#[cfg(unix)]
fn copy_owner(file: &File, original: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, Some(original.uid()), Some(original.gid())).or_else(|_| fchown(file, None, Some(original.gid())));
}

#[cfg(not(unix))]
fn copy_owner(_: &File, _: &Metadata) {}

/// A hard link takes no space, but not every file system has them.
fn back_up(target: &Path, existing: &Metadata) -> io::Result<TempPath> {
    match create_beside(target, |path| fs::hard_link(target, path)) {
        Ok(((), path)) => Ok(path),
        Err(_) => write_beside(target, &fs::read(target)?, Some(existing)),
    }
}

fn swap_all(staged: Vec<Staged>) -> Result<()> {
    for Staged {
        replacement, target, ..
    } in &staged
    {
        require_unchanged(replacement, target).map_err(with_no_file_changed)?;
    }
    let mut swapped = Vec::new();
    for Staged {
        replacement,
        target,
        new,
        backup,
    } in staged
    {
        // An editor may have saved it while the files before it were swapped.
        let result = require_unchanged(replacement, &target).and_then(|()| {
            new.persist(&target)
                .map_err(|error| error.error)
                .with_context(|| cannot_write(replacement))
        });
        match result {
            Ok(()) => swapped.push((target, backup)),
            Err(error) => return Err(roll_back(swapped, error)),
        }
    }
    Ok(())
}

/// Fails if another program has changed the file since it was read.
fn require_unchanged(replacement: &Replacement, target: &Path) -> Result<()> {
    if replacement
        .old
        .as_ref()
        .is_some_and(|old| !fs::read(target).is_ok_and(|existing| existing == *old))
    {
        bail!("{} has changed since it was read", display(&replacement.path));
    }
    Ok(())
}

/// Restores the files that were swapped, and adds to the error whether that worked.
fn roll_back(swapped: Vec<(PathBuf, Option<TempPath>)>, error: anyhow::Error) -> anyhow::Error {
    let mut failures = Vec::new();
    for (target, backup) in swapped {
        let name = display(&target.to_string_lossy());
        match backup.map(|backup| backup.persist(&target)) {
            Some(Ok(())) => {}
            Some(Err(mut failure)) => {
                failure.path.disable_cleanup(true);
                failures.push(format!(
                    "{name} is changed, and its old text is in {}",
                    failure.path.display()
                ));
            }
            None => failures.extend(fs::remove_file(&target).err().map(|_| format!("{name} was written"))),
        }
    }
    if failures.is_empty() {
        with_no_file_changed(error)
    } else {
        anyhow!("{error:#}; {}", failures.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_that_fails_rolls_back_the_earlier_ones() {
        let folder = tempfile::tempdir().unwrap();
        let replacements = ["a", "b", "c"].map(|name| {
            let path = folder.path().join(name);
            fs::write(&path, "old").unwrap();
            Replacement {
                path: path.display().to_string(),
                old: Some("old".into()),
                new: "new".into(),
            }
        });
        let staged = stage_all(&replacements).unwrap();
        fs::remove_file(&staged[2].new).unwrap();

        let message = swap_all(staged).unwrap_err().to_string();
        assert!(
            message.contains("/c: ") && message.ends_with("no file was changed"),
            "{message}"
        );
        let contents = fs::read_dir(&folder)
            .unwrap()
            .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
        assert_eq!(Vec::from_iter(contents), ["old"; 3]);
    }
}
