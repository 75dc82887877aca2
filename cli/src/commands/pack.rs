//! `tela pack`: a folder as a CSAR.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tela_core::{ArchiveFormat, LeftOutReason, Package};

use super::outcome::{Outcome, report_errors};
use crate::arguments::Pack;
use crate::disk::{self, DiskFolder};
use crate::input::{Input, Options};
use crate::messages;
use crate::paths::{self, display, existing_project_path, project_path};

/// The archive is written even if its service has errors, which are then printed.
pub(super) fn run(arguments: &Pack, options: Options) -> Result<Outcome> {
    if !arguments.folder.is_dir() {
        bail!("{} is no folder", arguments.folder.display());
    }
    let root = project_path(&arguments.folder)?;
    let output = project_path(&arguments.output)?;
    let Some(format) = ArchiveFormat::of_name(&output) else {
        bail!(
            "{} is no name for an archive; end it with .csar, .zip, .tar, .tar.gz or .tgz",
            display(&output)
        );
    };

    let mut package = read_package(&root, &output, relative_paths(&root, &arguments.include)?)?;
    require_replaceable(&output, &root, &package)?;
    let entry = disk::entry_of_package(&root, &package, false)?;
    for layout_file in package.drop_trial_values() {
        let layout_file = display(&paths::join(&root, &layout_file));
        messages::note(format_args!("left out the trial values in {layout_file}"));
    }
    if arguments.bundle_profiles {
        for path in package.bundle_built_in_profiles() {
            messages::note(format_args!("added {path}"));
        }
    }
    for note in package.renew_checksums() {
        messages::note(format_args!("in the archive, {note}"));
    }
    let archive = package
        .with_csar_metadata(&entry)
        .into_archive(format)
        .context("cannot make the archive")?;

    // A pipe or a device, such as /dev/stdout, can be neither replaced nor read back.
    let is_stream = fs::metadata(&output).is_ok_and(|existing| !existing.is_file());
    if is_stream {
        fs::write(&output, archive).with_context(|| format!("cannot write {}", display(&output)))?;
    } else {
        disk::write_file(&output, archive)?;
    }

    // An import that leaves the folder works there and fails in the archive, so the archive is what gets checked.
    let to_check = if Package::is_archive(&output) && !is_stream {
        &arguments.output
    } else {
        &arguments.folder
    };
    let service = Input::open(to_check, options)?.load_main_service(options.inputs)?;
    Ok(report_errors(&service.analysis))
}

/// The paths from `--include`, relative to the folder that is packed.
fn relative_paths(root: &str, paths: &[PathBuf]) -> Result<BTreeSet<String>> {
    let mut relative_paths = BTreeSet::new();
    for path in paths {
        let absolute = existing_project_path(path)?;
        match Path::new(&absolute).strip_prefix(root).ok().and_then(Path::to_str) {
            Some(relative) if !relative.is_empty() => relative_paths.insert(relative.to_owned()),
            _ => bail!("{} is not inside the folder that is packed", path.display()),
        };
    }
    Ok(relative_paths)
}

/// Reads the files to pack, and prints a note for each that is left out.
fn read_package(root: &str, output: &str, included: BTreeSet<String>) -> Result<Package> {
    let folder = DiskFolder::open(root)?.without_output(output);
    let contents = folder.contents(included)?;
    for left_out in &contents.left_out {
        let slash = if left_out.path.ends_with('/') { "/" } else { "" };
        let path = display(&paths::join(root, &left_out.path))
            .trim_end_matches('/')
            .to_owned()
            + slash;
        match &left_out.reason {
            LeftOutReason::Unreadable(cause) => bail!("cannot read {path} ({cause})"),
            reason if left_out.is_partial => messages::note(format_args!("left out the rest of {path} ({reason})")),
            reason => messages::note(format_args!("left out {path} ({reason})")),
        }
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

/// Fails if the output exists and does not look like the result of an earlier run.
fn require_replaceable(output: &str, root: &str, package: &Package) -> Result<()> {
    let Some(existing) = fs::canonicalize(output).ok().filter(|path| path.is_file()) else {
        return Ok(());
    };
    let is_output = |path: &String| fs::canonicalize(Path::new(root).join(path)).is_ok_and(|real| real == existing);
    if package.named_paths().iter().flatten().any(is_output) {
        bail!(
            "{} is a file that the service names; write the archive elsewhere",
            display(output)
        );
    }

    let name = existing.to_string_lossy();
    // Inside the folder, a zip or a tar may well be something that a script unpacks.
    let is_named_like_result = if existing.starts_with(fs::canonicalize(root)?) {
        name.ends_with(".csar")
    } else {
        Package::is_archive(&name)
    };
    let is_csar = || disk::read_archive(&name).is_ok_and(|archive| archive.entry().is_ok());
    if !(is_named_like_result || fs::metadata(&existing)?.len() == 0 || is_csar()) {
        bail!(
            "{} is there already, and is no CSAR; remove it, or write the archive elsewhere",
            display(output)
        );
    }
    Ok(())
}
