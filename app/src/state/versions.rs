//! The earlier versions of the open project.

use leptos::prelude::*;
use tela_core::Design;

use super::State;
use super::changed_paths::{listed, removed_paths};
use crate::platform::storage::{ProjectId, Version};

impl State {
    /// None if the user has gone to another project since the version was listed.
    async fn version(self, id: &ProjectId, version: Version) -> Option<Design> {
        let design = self.or_say(
            async { self.library.storage()?.version(id, version).await }.await,
            "opened",
        )?;
        (*id == self.library.open.get_untracked()).then_some(design)
    }

    pub fn compare_with_version(self, version: Version, title: String) {
        let id = self.library.open.get_untracked();
        self.jobs.push(async move {
            if let Some(design) = self.version(&id, version).await {
                self.compare_with(title, design);
            }
        });
    }

    /// It is a step that can be undone, and what it replaces becomes a version.
    pub fn restore_version(self, version: Version) {
        let id = self.library.open.get_untracked();
        self.when_written(async move {
            self.take_over_changes().await;
            let Some(mut old) = self.version(&id, version).await else {
                return;
            };
            self.end_preview();
            self.trail.set(Vec::new());
            let removed = match removed_paths(&self.design.read_untracked(), &old).as_slice() {
                [] => String::new(),
                paths => format!(", which lacks {}", listed(paths)),
            };
            self.keep_version();
            self.commit(None, |design| {
                old.name.clone_from(&design.name);
                *design = old;
            });
            let text =
                format!("Restored that version{removed}. The one that it replaced is among the earlier versions.");
            self.notices.tell(text);
        });
    }
}
