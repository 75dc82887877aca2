//! Copying into the open project what it imports from My profiles, so that its links and archives stand alone.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::{Design, Edit, Missing};
use tela_worker::{Answer, Question};

use super::changed_paths::{changed_paths, listed, removed_paths};
use super::{Item, Popup, State};

/// The open project before and after a library has supplied it.
#[derive(Clone)]
struct Supplied {
    library: String,
    before: Design,
    after: Design,
}

impl Supplied {
    fn added(&self) -> String {
        listed(&Vec::from_iter(changed_paths(&self.before, &self.after)))
    }
}

impl State {
    /// None if the library has nothing of what is wanted.
    async fn supplied(self, library: Design, wanted: Vec<Missing>) -> Result<Option<Supplied>, String> {
        let (before, name) = (self.design.get_untracked(), library.name.clone());
        match self
            .ask(Question::Supply {
                design: before.clone(),
                library: Box::new(library),
                wanted,
            })
            .await
        {
            Answer::Design(Ok(after)) => Ok(Some(Supplied {
                library: name,
                before,
                after,
            })),
            Answer::Design(Err(cause)) => Err(format!("nothing was copied from `{name}`, since {cause}")),
            _ => Ok(None),
        }
    }

    async fn with_profile(self, name: &str) -> Result<Option<Supplied>, String> {
        let Some((_, library)) = untrack(|| self.provider_of(name)) else {
            return Ok(None);
        };
        self.supplied(library.design, vec![Missing::Profile(name.to_owned())])
            .await
    }

    /// Takes the files alone, since the user may have moved nodes meanwhile.
    fn take_files_of(self, design: &mut Design, after: Design) {
        (design.binaries, design.modes, design.entry) = (after.binaries, after.modes, after.entry);
        design.files.clear();
        self.extend(design, after.files);
    }

    fn is_current(self, supplied: &Supplied) -> bool {
        let design = self.design.read_untracked();
        design.entry == supplied.before.entry && changed_paths(&design, &supplied.before).is_empty()
    }

    /// Copies in the profiles that the open file is missing. It is no step, since undoing it would only repeat it.
    pub(super) fn supply_profiles(self) {
        let is_lacking = self
            .findings
            .missing
            .read_untracked()
            .iter()
            .any(|missing| matches!(missing, Missing::Profile(_)));
        // A tab that only follows another must not edit, or the other's next keystroke would conflict with that.
        let is_in_use = document().has_focus().unwrap_or(true);
        if !is_lacking || !is_in_use || untrack(|| self.is_read_only()) {
            return;
        }
        self.jobs.push(async move {
            self.refresh_profiles().await;
            self.analyse().await;
            for missing in self.findings.missing.get_untracked() {
                let Missing::Profile(name) = missing else { continue };
                // If the text has changed meanwhile, its analysis leads here again.
                if let Ok(Some(supplied)) = self.with_profile(&name).await
                    && self.is_current(&supplied)
                    && !changed_paths(&supplied.before, &supplied.after).is_empty()
                {
                    self.amend(|design| self.take_files_of(design, supplied.after));
                    self.notices.tell(format!("Copied `{name}` from your profiles."));
                }
            }
        });
    }

    pub fn import_profile(self, name: String) {
        self.edit(Edit::Import(name));
    }

    /// Replaces the project's copy of a profile with the profile as it is now.
    pub fn update_profile(self, name: String) {
        self.try_job(async move {
            self.end_preview();
            let Some(supplied) = self.with_profile(&name).await? else {
                return Ok(());
            };
            let removed = match removed_paths(&supplied.before, &supplied.after).as_slice() {
                [] => String::new(),
                paths => format!(" Removed {} of the older copy.", listed(paths)),
            };
            let notice = format!("Updated `{name}`.{removed}");
            self.accept_supplied(supplied, notice)
        });
    }

    /// For files that are imported by their paths, as the types of TOSCA 1.x are. Libraries often have files of the
    /// same name, so if several could serve, the user chooses.
    pub fn supply_from_profiles(self) {
        self.try_job(async move {
            self.end_preview();
            self.refresh_profiles().await;
            let (mut candidates, mut refusal) = (Vec::new(), None);
            for library in self
                .profiles
                .get_untracked()
                .into_iter()
                .filter_map(|library| library.content.ok())
            {
                match self
                    .supplied(library.design, self.findings.missing.get_untracked())
                    .await
                {
                    Ok(supplied) => candidates.extend(supplied),
                    Err(cause) => refusal = Some(cause),
                }
            }
            let accept = move |supplied: Supplied| {
                let notice = format!("Copied {} from `{}`.", supplied.added(), supplied.library);
                self.accept_supplied(supplied, notice)
            };
            match (candidates.as_slice(), refusal) {
                ([], refusal) => Err(refusal.unwrap_or("your profiles have none of the files that are missing".into())),
                ([only], None) => accept(only.clone()),
                _ => {
                    let item = |supplied: Supplied| {
                        let (name, detail) = (supplied.library.clone(), supplied.added().replace('`', ""));
                        let run = move || self.try_job(std::future::ready(accept(supplied.clone())));
                        Item::new(name, run).with(lucide::LuLibrary, detail)
                    };
                    let (prompt, items) = (
                        "From which library?".to_owned(),
                        candidates.into_iter().map(item).collect(),
                    );
                    self.screen.popup.set(Some(Popup::Picker {
                        at: None,
                        prompt,
                        items,
                    }));
                    Ok(())
                }
            }
        });
    }

    fn accept_supplied(self, supplied: Supplied, notice: String) -> Result<(), String> {
        if !self.is_current(&supplied) {
            return Err("the project changed in the meantime, so nothing was copied".to_owned());
        }
        self.keep_version();
        self.commit(None, |design| self.take_files_of(design, supplied.after));
        self.notices.tell(notice);
        Ok(())
    }
}
