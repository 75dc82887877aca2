//! Reads what the user hands over. Of a folder, the core chooses the files that belong to the project.

use std::collections::BTreeSet;

use leptos::prelude::*;
use tela_core::{
    FolderAccess, FolderContents, FolderEntry, FolderOptions, LeftOut, LeftOutReason, PackageError, Places,
};
use tela_worker::{Answer, Delivery, Question, RawFiles};

use super::{Item, Popup, State, listed};
use crate::platform::files::Offered;
use crate::platform::tree::{self, Tree};

type Files = Vec<(String, Vec<u8>)>;

struct BrowserFolder {
    state: State,
    tree: Tree,
}

impl FolderAccess for BrowserFolder {
    async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        self.tree.list(folder).await
    }

    async fn read(&self, paths: &[String]) -> Vec<Result<Vec<u8>, String>> {
        self.tree.read(paths).await
    }

    async fn named_paths(&self, files: Files) -> Result<Vec<Places>, String> {
        match self.state.ask(Question::NamedPaths(files.into_iter().collect())).await {
            Answer::NamedPaths(named) => Ok(named),
            _ => Err("its TOSCA files could not be analysed".to_owned()),
        }
    }
}

/// Files with the paths that they were offered under, and what their folders have besides.
pub(super) struct Reading<T> {
    pub read: T,
    pub left_out: Vec<LeftOut>,
}

impl State {
    pub(super) async fn read_folder(self, tree: Tree, options: &FolderOptions) -> Result<FolderContents, PackageError> {
        FolderContents::read(&BrowserFolder { state: self, tree }, options).await
    }

    /// What the user has pointed at is taken whatever it is. Only inside a folder is anything left out.
    pub(super) async fn read_files(self, offered: Vec<Offered>) -> Result<Reading<Files>, String> {
        let mut offered = tree::grouped(offered);
        if !matches!(offered.as_slice(), [only] if only.is_folder()) {
            return self.read_each(offered).await;
        }
        let folder = offered.remove(0);
        let name = folder.path.clone();
        let Reading { read, left_out } = self.read_tree(&name, Tree::of_folder(folder), BTreeSet::new()).await?;
        Ok(Reading {
            read: read
                .into_iter()
                .map(|(path, bytes)| (format!("{name}/{path}"), bytes))
                .collect(),
            left_out,
        })
    }

    /// Takes each of them, even a file that its folder would leave out.
    pub(super) async fn read_each(self, offered: Vec<Offered>) -> Result<Reading<Files>, String> {
        if let [only] = offered.as_slice()
            && !only.is_folder()
        {
            return Ok(Reading {
                read: vec![(only.path.clone(), only.bytes().await?)],
                left_out: Vec::new(),
            });
        }
        let name = offered
            .first()
            .and_then(|first| first.path.split('/').next())
            .unwrap_or_default()
            .to_owned();
        let included = offered.iter().map(|offer| offer.path.clone()).collect();
        self.read_tree(&name, Tree::of_several(offered), included).await
    }

    async fn read_tree(self, name: &str, tree: Tree, included: BTreeSet<String>) -> Result<Reading<Files>, String> {
        let contents = self
            .read_folder(
                tree,
                &FolderOptions {
                    included,
                    ..FolderOptions::default()
                },
            )
            .await;
        let contents = contents.map_err(|error| format!("`{name}` was not opened: {error}"))?;
        Ok(Reading {
            read: contents.files.into_iter().collect(),
            left_out: contents.left_out,
        })
    }

    /// An archive that comes alone is to be unpacked.
    pub(super) async fn read_delivery(self, offered: Vec<Offered>) -> Result<Reading<Delivery>, String> {
        if let [only] = offered.as_slice()
            && only.is_archive()
        {
            let archive = Delivery::Archive {
                name: only.path.clone(),
                bytes: only.bytes().await?,
            };
            return Ok(Reading {
                read: archive,
                left_out: Vec::new(),
            });
        }
        let Reading { read, left_out } = self.read_files(offered).await?;
        Ok(Reading {
            read: Delivery::Files(RawFiles::from_iter(read)),
            left_out,
        })
    }

    /// Names the first few, and offers the whole list.
    pub(super) fn tell_left_out(self, mut left_out: Vec<LeftOut>) {
        if left_out.is_empty() {
            return;
        }
        left_out.sort_by(|a, b| a.reason.cmp(&b.reason));
        let text = format!(
            "Left out {}.",
            listed(&Vec::from_iter(left_out.iter().map(|file| file.path.clone())))
        );
        let has_unreadable = left_out
            .iter()
            .any(|omission| matches!(omission.reason, LeftOutReason::Unreadable(_)));
        let show = Item::new("Show why", move || {
            self.screen.popup.set(Some(Popup::LeftOut(left_out.clone())))
        });
        if has_unreadable {
            self.notices.fail(text, show)
        } else {
            self.notices.offer(text, show)
        }
    }
}
