//! My profiles: the user's libraries of types. Each library is stored as a project of its own.

use leptos::prelude::*;
use tela_core::{Design, Profiles};

use super::leak;
use crate::platform::database::{ProjectId, ProjectSummary};

#[derive(Clone)]
pub struct ProfileLibrary {
    pub summary: ProjectSummary,
    /// What the library holds, or why it cannot be read.
    pub content: Result<DesignProfiles, String>,
}

/// A design, with the paths of the files of each profile that it declares.
#[derive(Clone)]
pub struct DesignProfiles {
    pub design: Design,
    pub profiles: Profiles,
}

impl DesignProfiles {
    /// Whether both designs have a profile, with the same files.
    pub fn has_same_profile(&self, name: &str, other: &Self) -> bool {
        let files = |side: &Self| {
            let excerpt = side.design.excerpt(side.profiles.get(name)?);
            Some((excerpt.contents.texts, excerpt.contents.binaries))
        };
        let our_files = files(self);
        our_files.is_some() && our_files == files(other)
    }

    /// Whether this is a later release of another library, which is assumed if it declares all of its profiles.
    pub fn supersedes(&self, older: &Self) -> bool {
        !older.profiles.is_empty() && older.profiles.keys().all(|name| self.profiles.contains_key(name))
    }
}

#[derive(Default)]
pub struct ProfileStore {
    libraries: RwSignal<Vec<ProfileLibrary>>,
}

impl ProfileStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    /// The libraries, the most recently added first.
    pub fn libraries(&self) -> Vec<ProfileLibrary> {
        self.libraries.get()
    }

    pub fn is_empty(&self) -> bool {
        self.libraries.read().is_empty()
    }

    /// The library that a profile is taken from, which is the most recently added of those that declare it.
    pub fn provider_of(&self, name: &str) -> Option<(ProjectId, DesignProfiles)> {
        self.libraries.read().iter().find_map(|library| {
            let content = library.content.as_ref().ok()?;
            content
                .profiles
                .contains_key(name)
                .then(|| (library.summary.id.clone(), content.clone()))
        })
    }

    /// Does nothing if the list looks the same, since drawing it again would drop a name that is being typed.
    pub fn set_libraries(&self, libraries: Vec<ProfileLibrary>) {
        let appearance = |library: &ProfileLibrary| (library.summary.clone(), library.content.is_ok());
        let is_same = libraries
            .iter()
            .map(appearance)
            .eq(self.libraries.read_untracked().iter().map(appearance));
        if !is_same {
            self.libraries.set(libraries);
        }
    }
}
