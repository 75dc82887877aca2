//! Reads the libraries of My profiles from the browser's storage, and finds out which profiles each declares.

use tela_core::Design;
use tela_worker::{WorkerError, request};

use super::project_storage::ProjectStorage;
use super::service;
use super::worker::Worker;
use crate::platform::database::ProjectId;
use crate::stores::library::LibraryStore;
use crate::stores::profiles::{DesignProfiles, ProfileLibrary, ProfileStore};

service! {
    pub struct ProfileCatalog {
        library: LibraryStore,
        profiles: ProfileStore,
        worker: Worker,
        storage: ProjectStorage,
    }
}

impl ProfileCatalog {
    pub async fn profiles_of(&self, design: Design) -> Result<DesignProfiles, WorkerError> {
        let profiles = self
            .worker
            .ask(request::DeclaredProfiles { design: design.clone() })
            .await?;
        Ok(DesignProfiles { design, profiles })
    }

    /// Reads the libraries that have changed. If the storage cannot be listed, they all stay as they were.
    pub async fn refresh(&self) {
        if self.storage.refresh_list().await.is_err() {
            return;
        }
        let mut summaries = self.library.summaries();
        summaries.retain(|summary| summary.id.is_profile_library() && summary.deleted.is_none());
        summaries.sort_unstable_by(|left, right| right.id.cmp(&left.id));

        let known = self.profiles.libraries();
        let mut libraries = Vec::new();
        for summary in summaries {
            let unchanged = known
                .iter()
                .find(|library| library.summary == summary && library.content.is_ok());
            let content = match unchanged {
                Some(library) if !self.library.has_unsaved_edit(&summary.id) => library.content.clone(),
                _ => self.read(&summary.id).await,
            };
            libraries.push(ProfileLibrary { summary, content });
        }
        self.profiles.set_libraries(libraries);
    }

    async fn read(&self, id: &ProjectId) -> Result<DesignProfiles, String> {
        let design = self.storage.read(id).await.map_err(|cause| cause.to_string())?;
        self.profiles_of(design)
            .await
            .map_err(|_| "Tela failed on it".to_owned())
    }
}
