//! Gives the built-in profiles a place on the disk, since any editor can open a file and few can open anything else.

use std::cell::OnceCell;
use std::fs;

use anyhow::{Context, Result};
use tela_core::{Project, path};
use tempfile::TempDir;

use crate::paths::{join, project_path};

/// What the path of a built-in file starts with in the core.
const PREFIX: &str = "tela:";

/// Read-only copies, each made when it is first needed. They are deleted when the server ends.
#[derive(Default)]
pub(super) struct BuiltInCopies {
    folder: OnceCell<TempDir>,
}

pub(super) fn is_built_in(path: &str) -> bool {
    path.starts_with(PREFIX)
}

impl BuiltInCopies {
    /// The path of the copy of a built-in file.
    pub fn copy_of(&self, built_in: &str) -> Result<String> {
        if self.folder.get().is_none() {
            // The extension for VS Code marks files as read-only by this name.
            _ = self.folder.set(TempDir::with_prefix("tela-built-in-")?);
        }
        let folder = self
            .folder
            .get()
            .context("there is no folder for the built-in profiles")?;
        let copy = join(&project_path(folder.path())?, built_in.trim_start_matches(PREFIX));
        if !fs::exists(&copy)? {
            let source = Project::new().source(built_in).cloned();
            fs::write(
                &copy,
                source.with_context(|| format!("{built_in} is not built in"))?.text(),
            )?;
            let mut permissions = fs::metadata(&copy)?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&copy, permissions)?;
        }
        Ok(copy)
    }

    /// The core's path for a file, if that is one of the copies.
    pub fn original_of(&self, file: &str) -> Option<String> {
        let folder = project_path(self.folder.get()?.path()).ok()?;
        path::is_within(file, &folder).then(|| format!("{PREFIX}{}", path::file_name(file)))
    }
}
