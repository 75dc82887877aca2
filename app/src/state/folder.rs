//! A project that came from a folder on disk, and is saved back to it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{Design, Fingerprint, FolderOptions, LeftOut, LeftOutReason};
use tela_worker::{Answer, Disk, Fingerprints, Purpose, Question, Reconciled, Winner, Writing, fingerprints};

use super::opening::Offer;
use super::{Popup, State};
use crate::platform::files::{self, Picking};
use crate::platform::folder::Folder;
use crate::platform::page;
use crate::platform::tree::Tree;

/// Some names in backticks, or their number.
fn named(paths: &[String]) -> String {
    if paths.len() > 3 { format!("{} files", paths.len()) } else { format!("`{}`", paths.join("`, `")) }
}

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
            let Some(folder) = folder.await else { return self.import(otherwise, purpose) };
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
            .push(async move { _ = async { self.library.storage()?.tie(&id, &folder, &base).await }.await });
    }

    /// Writes the changed files back, or downloads the project if it has no folder.
    pub fn save_files(self, winner: Option<Winner>) {
        page::commit_field();
        let Some((folder, _)) = self.tie.get_untracked() else { return self.download_all() };
        self.try_job(async move {
            let saved = match folder.may_write().await {
                true => self.reconcile(winner).await,
                false => Err("the browser was not allowed to write there".to_owned()),
            };
            saved.map_err(|cause| format!("saving to `{}` failed: {cause}", folder.name()))
        });
    }

    async fn reconcile(self, winner: Option<Winner>) -> Result<(), String> {
        self.end_preview();
        let (Some((folder, base)), before) = (self.tie.get_untracked(), self.design.get_untracked()) else {
            return Ok(());
        };
        let disk = self.read_again(&folder, &before, base, winner).await?;
        let answer = self.ask(Question::Reconcile(before.clone(), disk)).await;
        let (Answer::Reconciled(reconciled), true) = (answer, *self.design.read_untracked() == before) else {
            return Err("the project changed in the meantime; save again".to_owned());
        };
        let Reconciled { conflicts, design, blobs, taken, writes, mut base } = *reconciled;
        if !conflicts.is_empty() {
            self.screen.popup.set(Some(Popup::Conflict(conflicts)));
            return Ok(());
        }
        if !taken.is_empty() {
            self.library.hold_blobs(blobs);
            self.library.keep_next_version();
            self.commit(None, |own| *own = design);
        }
        let written = self.write_back(&folder, &writes, &mut base).await;
        self.remember_folder(folder.clone(), base);
        written?;
        let saved = match Vec::from_iter(writes.into_iter().map(|(path, _)| path)).as_slice() {
            [] => format!("`{}` has all your changes.", folder.name()),
            paths => format!("Saved {} to `{}`.", named(paths), folder.name()),
        };
        let taken = (!taken.is_empty()).then(|| format!(" Took in what had changed on disk: {}.", named(&taken)));
        self.notices.tell(saved + &taken.unwrap_or_default());
        Ok(())
    }

    /// The folder as opening it would find it now, and whatever lies at the paths of the project's own files. So a file
    /// that was left out is not taken in, and one of the project that has its path is a conflict.
    async fn read_again(
        self,
        folder: &Folder,
        design: &Design,
        base: Fingerprints,
        winner: Option<Winner>,
    ) -> Result<Disk, String> {
        // Images can be large, and one that the project has not touched is not written over anyway.
        let untouched = design.binaries.iter().filter(|&(path, content)| base.get(path) == Some(content));
        let options = FolderOptions {
            included: base.keys().chain(design.files.keys()).chain(design.binaries.keys()).cloned().collect(),
            known: untouched.map(|(path, _)| path.clone()).collect(),
            ..FolderOptions::default()
        };
        let contents = self.read_folder(Tree::of_folder(folder.offered()), &options).await;
        let contents = contents.map_err(|error| error.to_string())?;
        // What was there and cannot be read now may have changed, so it must be neither written over nor taken as gone.
        for LeftOut { path: unread, reason, .. } in &contents.left_out {
            let is_affected = |path: &String| path == unread || (unread.ends_with('/') && path.starts_with(unread));
            if matches!(reason, LeftOutReason::Unreadable(_)) && options.included.iter().any(is_affected) {
                return Err(format!("`{unread}` cannot be read"));
            }
        }
        Ok(Disk { base, files: contents.files.into_iter().collect(), unread: contents.known, winner })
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
                Writing::Binary(own) => {
                    Some((own.clone(), self.library.blob(own).ok_or(format!("this browser no longer has `{path}`"))?))
                }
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
