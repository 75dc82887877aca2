//! The files of a project, and the operations that start from them.

use std::ops::{Deref, DerefMut};

use tela_formats::design::Design;
use tela_rewrite::upgrade::{self, Upgrade};
use tela_tosca::project::ProjectFiles;

use crate::Analysis;

/// A set of files by path, which can be analysed and upgraded. It does no I/O: the caller inserts the files.
///
/// It dereferences to [`ProjectFiles`], which has the methods that add and remove files.
#[derive(Clone, Debug, Default)]
pub struct Project(ProjectFiles);

impl Project {
    /// A project with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// A project whose imports that start with `/` are looked for in `folder` before the entry file's own folder.
    pub fn rooted(folder: &str) -> Self {
        Self(ProjectFiles::rooted(folder))
    }

    /// Reads and checks a file with all that it imports. Returns `None` if the project has no such file.
    ///
    /// Any text gives an analysis. That of a broken file has what could be read, and problems for the rest.
    pub fn analyse(&self, entry: &str) -> Option<Analysis> {
        self.load_service(entry).map(Analysis::from)
    }

    /// Upgrades some files to TOSCA 2.0, with all that they import. What is 2.0 already, or not TOSCA, is left alone.
    pub fn upgrade(&self, paths: &[&str]) -> Upgrade {
        self.upgrade_where(paths, &|_| true)
    }

    /// Like [`Self::upgrade`], but only the files for which `may_change` is true are rewritten.
    pub fn upgrade_where(&self, paths: &[&str], may_change: &dyn Fn(&str) -> bool) -> Upgrade {
        upgrade::upgrade(self, paths, may_change)
    }
}

impl From<ProjectFiles> for Project {
    fn from(files: ProjectFiles) -> Self {
        Self(files)
    }
}

impl From<&Design> for Project {
    fn from(design: &Design) -> Self {
        Self(design.project())
    }
}

impl Deref for Project {
    type Target = ProjectFiles;

    fn deref(&self) -> &ProjectFiles {
        &self.0
    }
}

impl DerefMut for Project {
    fn deref_mut(&mut self) -> &mut ProjectFiles {
        &mut self.0
    }
}
