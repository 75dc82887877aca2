//! Copies what the open project imports from My profiles into it, so that its links and archives stand alone.

use icondata_lu as lucide;
use leptos::prelude::document;
use tela_core::{Design, MissingImport};
use tela_worker::request;

use super::analyser::Analyser;
use super::auto_layout::AutoLayout;
use super::jobs::{JobError, JobResult, Jobs};
use super::profile_catalog::ProfileCatalog;
use super::service;
use super::worker::Worker;
use crate::changed_paths::{changed_paths, removed_paths};
use crate::menu_item::MenuItem;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::notices::NoticeStore;
use crate::stores::popups::PopupStore;
use crate::stores::profiles::ProfileStore;
use crate::wording::list_names;

/// The open project before and after files of a library have been copied into it.
#[derive(Clone)]
struct Supply {
    library_name: String,
    before: Design,
    after: Design,
}

impl Supply {
    fn copied_files(&self) -> String {
        list_names(changed_paths(&self.before, &self.after))
    }
}

service! {
    pub struct ProfileSupplier {
        document: DocumentStore,
        findings: FindingStore,
        profiles: ProfileStore,
        notices: NoticeStore,
        popups: PopupStore,
        worker: Worker,
        jobs: Jobs,
        auto_layout: AutoLayout,
        analyser: Analyser,
        catalog: ProfileCatalog,
    }
}

impl ProfileSupplier {
    /// Returns `Ok(None)` if the library has nothing of what is wanted.
    async fn plan(&self, library: Design, wanted: Vec<MissingImport>) -> JobResult<Option<Supply>> {
        let before = self.document.snapshot();
        let library_name = library.name.clone();
        let request = request::SupplyImports {
            design: before.clone(),
            library: Box::new(library),
            wanted,
        };
        let reply = self.worker.ask(request).await?;
        let after = reply.map_err(|cause| format!("nothing was copied from `{library_name}`, since {cause}"))?;
        Ok(after.map(|after| Supply {
            library_name,
            before,
            after,
        }))
    }

    async fn plan_for_profile(&self, name: &str) -> JobResult<Option<Supply>> {
        match self.profiles.provider_of(name) {
            Some((_, library)) => {
                self.plan(library.design, vec![MissingImport::Profile(name.to_owned())])
                    .await
            }
            None => Ok(None),
        }
    }

    /// Whether the files are still as they were when the supply was planned.
    fn is_current(&self, supply: &Supply) -> bool {
        let design = self.document.design();
        design.entry == supply.before.entry && changed_paths(&design, &supply.before).is_empty()
    }

    /// Takes only the files of `after`, since the user may have moved nodes meanwhile.
    fn take_files(&self, design: &mut Design, after: Design) {
        design.contents.texts = after.contents.texts;
        design.contents.binaries = after.contents.binaries;
        design.contents.modes = after.contents.modes;
        design.entry = after.entry;
        self.auto_layout.discard_if_untouched(design);
    }

    /// Copies in the profiles that the open file lacks. This is no undo step, since undoing it would only repeat it.
    pub fn supply_missing_profiles(&'static self) {
        let lacks_profile = self
            .findings
            .missing()
            .iter()
            .any(|missing| matches!(missing, MissingImport::Profile(_)));
        // A tab that only follows another must not edit, or the other tab's next keystroke would conflict with that.
        if !lacks_profile || self.document.is_read_only() || !document().has_focus().unwrap_or(true) {
            return;
        }
        self.jobs.try_push(async move {
            self.catalog.refresh().await;
            self.analyser.analyse().await;
            for missing in self.findings.missing() {
                if let MissingImport::Profile(name) = missing {
                    self.supply_profile(&name).await?;
                }
            }
            Ok(())
        });
    }

    async fn supply_profile(&self, name: &str) -> JobResult {
        let supply = match self.plan_for_profile(name).await {
            Ok(Some(supply)) => supply,
            // The user has not asked for this, and the import stays in the problem list.
            Ok(None) | Err(JobError::Refused(_)) => return Ok(()),
            Err(error) => return Err(error),
        };
        // If the text has changed meanwhile, its analysis leads here again.
        if self.is_current(&supply) && !changed_paths(&supply.before, &supply.after).is_empty() {
            self.document
                .update_without_undo(|design| self.take_files(design, supply.after));
            self.notices.info(format!("Copied `{name}` from your profiles."));
        }
        Ok(())
    }

    /// Replaces the project's copy of a profile by the profile as My profiles has it now.
    pub fn update_copy(&'static self, name: String) {
        self.jobs.try_push(async move {
            self.document.end_preview();
            let Some(supply) = self.plan_for_profile(&name).await? else {
                return Ok(());
            };
            let mut notice = format!("Updated `{name}`.");
            let removed = removed_paths(&supply.before, &supply.after);
            if !removed.is_empty() {
                notice += &format!(" Removed {} of the older copy.", list_names(removed));
            }
            self.accept(supply, notice)
        });
    }

    /// Copies in missing files that are imported by their paths, as the types of TOSCA 1.x are. Libraries often have files
    /// of the same name, so the user chooses if several libraries could supply them.
    pub fn supply_missing_files(&'static self) {
        self.jobs.try_push(async move {
            self.document.end_preview();
            self.catalog.refresh().await;

            let mut candidates = Vec::new();
            let mut last_refusal = None;
            for library in self
                .profiles
                .libraries()
                .into_iter()
                .filter_map(|library| library.content.ok())
            {
                match self.plan(library.design, self.findings.missing()).await {
                    Ok(supply) => candidates.extend(supply),
                    Err(JobError::Refused(cause)) => last_refusal = Some(cause),
                    Err(error) => return Err(error),
                }
            }

            match (candidates.as_slice(), last_refusal) {
                ([], Some(refusal)) => Err(refusal.into()),
                ([], None) => Err("your profiles have none of the files that are missing".into()),
                ([only], None) => self.accept_files(only.clone()),
                _ => {
                    let items = candidates.into_iter().map(|supply| self.menu_item(supply)).collect();
                    self.popups.open_picker(None, "From which library?", items);
                    Ok(())
                }
            }
        });
    }

    fn menu_item(&'static self, supply: Supply) -> MenuItem {
        let label = supply.library_name.clone();
        let detail = supply.copied_files().replace('`', "");
        let choose = move || {
            self.jobs.ok_or_report(self.accept_files(supply.clone()));
        };
        MenuItem::new(label, choose).icon(lucide::LuLibrary).detail(detail)
    }

    fn accept_files(&self, supply: Supply) -> JobResult {
        let notice = format!("Copied {} from `{}`.", supply.copied_files(), supply.library_name);
        self.accept(supply, notice)
    }

    fn accept(&self, supply: Supply, notice: String) -> JobResult {
        if !self.is_current(&supply) {
            return Err("the project changed in the meantime, so nothing was copied".into());
        }
        self.document
            .update_keeping_version(|design| self.take_files(design, supply.after));
        self.notices.info(notice);
        Ok(())
    }
}
