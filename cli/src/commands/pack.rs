//! `tela pack`: a folder as a CSAR.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{ArchiveFormat, LeftOut, LeftOutReason, Package};

use super::outcome::{Outcome, report_errors};
use crate::disk::{self, display};
use crate::folder::DiskFolder;
use crate::loading::Loaded;
use crate::replacing::{Replacement, replace_all};
use crate::{messages, packages};

/// The archive is written even if its service has errors, which are then printed.
pub(super) fn pack(
    folder: &Path,
    output: &Path,
    include: &[PathBuf],
    load: impl Fn(&Path) -> Result<Loaded>,
) -> Result<Outcome> {
    if !folder.is_dir() {
        bail!("{} is no folder", folder.display());
    }
    let (root, target) = (disk::key(folder)?, disk::key(output)?);
    let format = ArchiveFormat::of_name(&target).with_context(|| {
        format!(
            "{} is no name for an archive; end it with .csar, .zip, .tar, .tar.gz or .tgz",
            display(&target)
        )
    })?;
    let mut package = read_package(&root, &target, paths_within(&root, include)?)?;
    require_replaceable(&target, &root, &package)?;
    let entry = packages::entry(&root, &package, false)?;
    for layout in package.drop_trial_values() {
        messages::note(format_args!(
            "left out the trial values in {}",
            display(&format!("{root}/{layout}"))
        ));
    }
    for note in package.renew_checksums() {
        messages::note(format_args!("in the archive, {note}"));
    }
    let archive = package
        .with_csar_metadata(&entry)
        .into_archive(format)
        .context("cannot make the archive")?;

    let is_stream = fs::metadata(&target).is_ok_and(|present| !present.is_file());
    if is_stream {
        fs::write(&target, archive).with_context(|| format!("cannot write {}", display(&target)))?;
    } else {
        replace_all(&[Replacement {
            path: target.clone(),
            old: None,
            new: archive,
        }])?;
    }
    // What the archive lacks shows only in the archive, since the folder's imports may leave it.
    report_errors(&load(if Package::is_archive(&target) && !is_stream {
        output
    } else {
        folder
    })?)
}

fn paths_within(root: &str, paths: &[PathBuf]) -> Result<BTreeSet<String>> {
    let mut within = BTreeSet::new();
    for path in paths {
        let key = disk::key(path)?;
        match Path::new(&key).strip_prefix(root).ok().and_then(Path::to_str) {
            _ if !path.exists() => bail!("{} does not exist", path.display()),
            Some(inner) if !inner.is_empty() => within.insert(inner.to_owned()),
            _ => bail!("{} is not inside the folder that is packed", path.display()),
        };
    }
    Ok(within)
}

/// Says what it leaves out.
fn read_package(root: &str, output: &str, included: BTreeSet<String>) -> Result<Package> {
    let folder = DiskFolder::open(root, Some(Path::new(output)))?;
    let contents = folder.contents(included)?;
    for LeftOut {
        path,
        reason,
        is_partial,
        ..
    } in &contents.left_out
    {
        let slash = if path.ends_with('/') { "/" } else { "" };
        let shown = display(&format!("{root}/{path}")).trim_end_matches('/').to_owned() + slash;
        if let LeftOutReason::Unreadable(cause) = reason {
            bail!("cannot read {shown} ({cause})");
        }
        messages::note(format_args!(
            "left out {}{shown} ({reason})",
            if *is_partial { "the rest of " } else { "" }
        ));
    }
    let mut package = Package::default();
    for (path, bytes) in contents.files {
        // As in git, the other permissions are not kept, since they come from the umask.
        if folder.is_executable(&path) {
            package.set_mode(&path, Package::EXECUTABLE_MODE);
        }
        package.insert(&path, bytes);
    }
    Ok(package)
}

/// Only the result of an earlier run may be written over.
fn require_replaceable(output: &str, root: &str, package: &Package) -> Result<()> {
    let Some(real) = fs::canonicalize(output).ok().filter(|real| real.is_file()) else {
        return Ok(());
    };
    let is_output = |place: &String| fs::canonicalize(Path::new(root).join(place)).is_ok_and(|named| named == real);
    if package.named_paths().iter().flatten().any(is_output) {
        bail!(
            "{} is a file that the service names; write the archive elsewhere",
            display(output)
        );
    }
    let name = real.to_string_lossy();
    let is_inside = real.starts_with(fs::canonicalize(root)?);
    // In the folder, a zip or a tar may well be something that a script unpacks.
    let is_named_as_result = if is_inside {
        name.ends_with(".csar")
    } else {
        Package::is_archive(&name)
    };
    let is_csar = || packages::archive(&name).is_ok_and(|earlier| earlier.entry().is_ok());
    if !(is_named_as_result || fs::metadata(&real)?.len() == 0 || is_csar()) {
        bail!(
            "{} is there already, and is no CSAR; remove it, or write the archive elsewhere",
            display(output)
        );
    }
    Ok(())
}
