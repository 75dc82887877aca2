//! A project that came from a folder on disk, and is saved back to it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{Design, Fingerprint, FolderOptions, LeftOut, LeftOutReason};
use tela_worker::{Answer, Decisions, Disk, Fingerprints, Purpose, Question, Reconciled, Writing, fingerprints};

use super::changed_paths::{changed_paths, listed};
use super::opening::Offer;
use super::{Popup, State};
use crate::platform::files::{self, Picking};
use crate::platform::folder::Folder;
use crate::platform::page;
use crate::platform::tree::Tree;

impl State {
    /// The name of the folder that the project is saved to.
    pub fn folder_name(self) -> Option<String> {
        self.tie.read().as_ref().map(|(folder, _)| folder.name())
    }

    pub fn pick_folder(self) {
        match Folder::is_supported() {
            true => self.open_folder(Folder::pick(), async { None }, Purpose::NewProject),
            false => self.import(files::pick(Picking::Folder), Purpose::NewProject),
        }
    }

    /// Opens a folder so that it can be saved to. If there is none, the files of `otherwise` are taken.
    pub fn open_folder(
        self,
        folder: impl Future<Output = Option<Folder>> + 'static,
        otherwise: impl Offer,
        purpose: Purpose,
    ) {
        spawn_local(async move {
            let Some(folder) = folder.await else {
                return self.import(otherwise, purpose);
            };
            self.try_job(async move {
                if self.take_offered(vec![folder.offered()], purpose).await? {
                    self.remember_folder(folder, self.design.with_untracked(fingerprints));
                }
                Ok(())
            });
        });
    }

    fn remember_folder(self, folder: Folder, base: Fingerprints) {
        let id = self.library.open.get_untracked();
        self.tie.set(Some((folder.clone(), base.clone())));
        // If this fails, so has saving the project, which says so.
        self.library
            .writes
            .push(async move { _ = async { self.library.storage()?.set_tie(&id, &(folder, base)).await }.await });
    }

    /// Writes the changed files back, or downloads the project if it has no folder.
    pub fn save_files(self) {
        self.save_files_with(Decisions::default());
    }

    /// The same, once the user has answered a question about some files.
    pub fn save_files_with(self, decisions: Decisions) {
        page::commit_field();
        let Some((folder, _)) = self.tie.get_untracked() else {
            return self.download_all();
        };
        let project = self.library.open.get_untracked();
        self.try_job(async move {
            let save = async {
                if !folder.may_write().await {
                    return Err("the browser was not allowed to write there".to_owned());
                }
                // Another tab may have changed the project, or saved it to the folder.
                self.end_preview();
                self.library.writes.finished().await;
                self.take_over_changes().await;
                if self.library.open.get_untracked() != project {
                    return Err("another tab has changed the project".to_owned());
                }
                self.reconcile(decisions).await
            };
            save.await
                .map_err(|cause| format!("saving to `{}` failed: {cause}", folder.name()))
        });
    }

    /// Undoing what was taken in from disk gives a text that the user has not written since, and that must not replace
    /// the one on disk unasked. Without a base, such a file counts as changed in both places.
    pub(super) fn note_undo(self, undone: &Design, restored: &Design) {
        let Some((folder, mut base)) = self.tie.get_untracked() else {
            return;
        };
        let is_taken_in = |path: &String| {
            let is_in_both = restored.files.contains_key(path) || restored.binaries.contains_key(path);
            is_in_both
                && self
                    .taken_in
                    .read_value()
                    .contains(&(path.clone(), fingerprint(undone, path)))
        };
        let paths = Vec::from_iter(changed_paths(undone, restored).into_iter().filter(is_taken_in));
        if !paths.is_empty() {
            base.retain(|path, _| !paths.contains(path));
            self.remember_folder(folder, base);
        }
    }

    async fn reconcile(self, decisions: Decisions) -> Result<(), String> {
        let (Some((folder, base)), before) = (self.tie.get_untracked(), self.design.get_untracked()) else {
            return Ok(());
        };
        let disk = self.read_again(&folder, &before, base, decisions.clone()).await?;
        let answer = self.ask(Question::Reconcile(before.clone(), disk)).await;
        let (Answer::Reconciled(reconciled), true) = (answer, *self.design.read_untracked() == before) else {
            return Err("the project changed in the meantime; save again".to_owned());
        };
        let Reconciled {
            conflicts,
            removals,
            design,
            blobs,
            taken,
            writes,
            mut base,
        } = *reconciled;
        if !conflicts.is_empty() {
            self.screen.popup.set(Some(Popup::Conflict(conflicts, decisions)));
            return Ok(());
        }
        if !removals.is_empty() {
            self.screen.popup.set(Some(Popup::Removal(removals, decisions)));
            return Ok(());
        }
        if !taken.is_empty() {
            self.library.hold_blobs(blobs);
            self.keep_version();
            self.taken_in
                .write_value()
                .extend(taken.iter().map(|path| (path.clone(), fingerprint(&design, path))));
            self.commit(None, |present| *present = design);
        }
        let saved = self.design.get_untracked();
        let written = self.write_back(&folder, &writes, &mut base).await;
        self.remember_folder(folder.clone(), base);
        written?;
        self.library.note_export(saved, None);
        self.notices.tell(outcome(&folder.name(), &writes, &taken));
        self.show_integrity_notes().await;
        Ok(())
    }

    /// The folder as opening it would find it now, and whatever lies at the paths of the project's own files. So a file
    /// that was left out is not taken in, and one of the project that has its path is a conflict.
    async fn read_again(
        self,
        folder: &Folder,
        design: &Design,
        base: Fingerprints,
        decisions: Decisions,
    ) -> Result<Disk, String> {
        // Images can be large, and one that the project has not touched is not written over anyway.
        let untouched = design
            .binaries
            .iter()
            .filter(|&(path, content)| base.get(path) == Some(content));
        let options = FolderOptions {
            included: base
                .keys()
                .chain(design.files.keys())
                .chain(design.binaries.keys())
                .cloned()
                .collect(),
            known: untouched.map(|(path, _)| path.clone()).collect(),
            ..FolderOptions::default()
        };
        let contents = self.read_folder(Tree::of_folder(folder.offered()), &options).await;
        let contents = contents.map_err(|error| error.to_string())?;
        // What was there and cannot be read now may have changed, so it must be neither written over nor taken as gone.
        for LeftOut {
            path: unread, reason, ..
        } in &contents.left_out
        {
            let is_affected = |path: &String| path == unread || (unread.ends_with('/') && path.starts_with(unread));
            if matches!(reason, LeftOutReason::Unreadable(_)) && options.included.iter().any(is_affected) {
                return Err(format!("`{unread}` cannot be read"));
            }
        }
        Ok(Disk {
            base,
            files: contents.files.into_iter().collect(),
            unread: contents.known,
            decisions,
        })
    }

    /// `base` follows the writes, as far as they succeed.
    async fn write_back(
        self,
        folder: &Folder,
        writes: &[(String, Writing)],
        base: &mut Fingerprints,
    ) -> Result<(), String> {
        for (path, writing) in writes {
            let content = match writing {
                Writing::Text(source) => {
                    Some(source.encode()).map(|bytes| (Fingerprint::of(&bytes), files::blob(&bytes)))
                }
                Writing::Binary(own) => Some((
                    own.clone(),
                    self.library
                        .blob(own)
                        .ok_or(format!("this browser no longer has `{path}`"))?,
                )),
                Writing::Removal => None,
            };
            folder
                .write(path, content.as_ref().map(|(_, blob)| blob))
                .await
                .map_err(|cause| format!("`{path}`: {cause}"))?;
            match content {
                Some((fingerprint, _)) => base.insert(path.clone(), fingerprint),
                None => base.remove(path),
            };
        }
        Ok(())
    }
}

/// What a save did, in a sentence for each kind of change.
fn outcome(folder: &str, writes: &[(String, Writing)], taken: &[String]) -> String {
    let paths = |are_removed: bool| {
        let chosen = writes
            .iter()
            .filter(|(_, writing)| (*writing == Writing::Removal) == are_removed);
        Vec::from_iter(chosen.map(|(path, _)| path.clone()))
    };
    let (written, removed) = (paths(false), paths(true));
    let mut sentences = Vec::new();
    if writes.is_empty() {
        sentences.push(format!("`{folder}` has all your changes."));
    }
    if !written.is_empty() {
        sentences.push(format!("Saved {} to `{folder}`.", listed(&written)));
    }
    if !removed.is_empty() {
        sentences.push(format!("Removed {} from `{folder}`.", listed(&removed)));
    }
    if !taken.is_empty() {
        sentences.push(format!("Took in what had changed on disk: {}.", listed(taken)));
    }
    sentences.join(" ")
}

fn fingerprint(design: &Design, path: &str) -> Option<Fingerprint> {
    let text = design.files.get(path).map(|source| Fingerprint::of(&source.encode()));
    text.or_else(|| design.binaries.get(path).cloned())
}
