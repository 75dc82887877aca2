//! Collects changes to an input's files, and writes them to the disk together.

use anyhow::{Result, bail};
use tela_core::Source;

use super::{Input, Service};
use crate::disk::{self, Replacement};

impl Input {
    /// Fails if the input cannot be changed in place.
    pub fn require_writable(&self) -> Result<()> {
        if self.is_archive {
            bail!("an archive cannot be changed in place; unpack it first");
        }
        Ok(())
    }

    /// Whether a command that works on a service may change a file. Profiles are left alone.
    pub fn may_change(&self, service: &Service, path: &str) -> bool {
        path == service.entry || !self.is_library(path)
    }

    /// Changes a file in the workspace. The disk gets the change with [`Self::save`].
    pub fn change(&mut self, path: &str, source: Source) {
        let original = || self.workspace.project().source(path).cloned();
        self.originals.entry(path.to_owned()).or_insert_with(original);
        self.workspace.set_file(path, source);
    }

    /// Like [`Self::change`], for a file on the disk that the workspace may not have read yet.
    pub fn read_and_change(&mut self, path: &str, source: Source) -> Result<()> {
        if self.workspace.project().source(path).is_none() {
            self.workspace.set_file(path, disk::read_source(path)?);
        }
        self.change(path, source);
        Ok(())
    }

    /// Writes all the changed files, or none of them.
    pub fn save(&mut self) -> Result<()> {
        let mut replacements = Vec::new();
        for (path, original) in std::mem::take(&mut self.originals) {
            if let Some(changed) = self.workspace.project().source(&path)
                && Some(changed) != original.as_ref()
            {
                replacements.push(Replacement {
                    old: original.as_ref().map(Source::encode),
                    new: changed.encode(),
                    path,
                });
            }
        }
        disk::replace_all(&replacements)
    }
}
