//! The files and folders that a picker or a drop gives, as one tree whose folders are listed only when asked for.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use js_sys::{Array, Function, Promise, Reflect};
use tela_core::{EntryKind, FolderEntry};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    File, FileSystemDirectoryEntry, FileSystemDirectoryHandle, FileSystemEntry, FileSystemFileEntry,
    FileSystemFileHandle, FileSystemHandle,
};

use super::cause;
use super::files::{self, Offered};

/// How many files the browser is asked for at once.
const BATCH: usize = 64;

/// A file or a folder, in whichever way the browser has handed it over.
#[derive(Clone)]
pub(super) enum Item {
    /// Or why the browser does not give it.
    File(Result<File, String>),
    /// A folder from the File System Access API.
    Handle(FileSystemDirectoryHandle),
    /// A folder from a drop.
    Entry(FileSystemDirectoryEntry),
    /// A folder from an `<input>`, which gives all the files in it with their paths.
    Group(Vec<Offered>),
}

impl Item {
    pub(super) async fn of_entry(entry: FileSystemEntry) -> Offered {
        let path = entry.name();
        if !entry.is_file() {
            return Offered {
                path,
                item: Self::Entry(entry.unchecked_into()),
            };
        }
        let entry: FileSystemFileEntry = entry.unchecked_into();
        let file = called_back(|done, failed| entry.file_with_callback_and_callback(done, failed)).await;
        Offered {
            path,
            item: Self::File(file.map(JsCast::unchecked_into)),
        }
    }

    async fn of_handle(handle: FileSystemHandle) -> Offered {
        let path = handle.name();
        let item = match handle.dyn_into::<FileSystemFileHandle>() {
            Ok(file) => Self::File(
                JsFuture::from(file.get_file())
                    .await
                    .map(JsCast::unchecked_into)
                    .map_err(cause),
            ),
            Err(folder) => Self::Handle(folder.unchecked_into()),
        };
        Offered { path, item }
    }

    pub(super) fn kind(&self) -> EntryKind {
        match self {
            Self::File(file) => EntryKind::File(file.as_ref().map_or(0, |file| file.size() as u64)),
            _ => EntryKind::Folder,
        }
    }

    pub(super) async fn bytes(&self) -> Result<Vec<u8>, String> {
        match self {
            Self::File(file) => files::read(&file.clone()?.into()).await,
            _ => Err("it is a folder".to_owned()),
        }
    }

    /// What lies directly in a folder, each with its name.
    async fn children(self) -> Result<Vec<Offered>, String> {
        let mut children = Vec::new();
        match self {
            Self::File(_) => {}
            Self::Group(members) => children = grouped(members),
            Self::Handle(folder) => {
                for batch in handles(&folder).await.map_err(cause)?.chunks(BATCH) {
                    children.extend(futures::future::join_all(batch.iter().cloned().map(Self::of_handle)).await);
                }
            }
            Self::Entry(folder) => {
                let reader = folder.create_reader();
                // The entries come in batches, the last of which is empty.
                loop {
                    let next =
                        called_back(|done, failed| _ = reader.read_entries_with_callback_and_callback(done, failed));
                    let batch = Array::from(&next.await?).to_vec();
                    if batch.is_empty() {
                        break;
                    }
                    let entries = batch.into_iter().map(|entry| Self::of_entry(entry.unchecked_into()));
                    children.extend(futures::future::join_all(entries).await);
                }
            }
        }
        Ok(children)
    }
}

/// Those that lie in folders are gathered under the first name of their paths.
pub fn grouped(offered: Vec<Offered>) -> Vec<Offered> {
    let (mut children, mut folders) = (Vec::new(), BTreeMap::<String, Vec<Offered>>::new());
    for Offered { path, item } in offered {
        match path.split_once('/') {
            Some((folder, rest)) => {
                folders.entry(folder.to_owned()).or_default().push(Offered {
                    path: rest.to_owned(),
                    item,
                });
            }
            None => children.push(Offered { path, item }),
        }
    }
    children.extend(folders.into_iter().map(|(path, members)| Offered {
        path,
        item: Item::Group(members),
    }));
    children
}

async fn handles(folder: &FileSystemDirectoryHandle) -> Result<Vec<FileSystemHandle>, JsValue> {
    let (values, mut handles) = (folder.values(), Vec::new());
    while let Ok(handle) = Reflect::get(&JsFuture::from(values.next()?).await?, &"value".into())?.dyn_into() {
        handles.push(handle);
    }
    Ok(handles)
}

async fn called_back(start: impl Fn(&Function, &Function)) -> Result<JsValue, String> {
    JsFuture::from(Promise::new(&mut |done, failed| start(&done, &failed)))
        .await
        .map_err(cause)
}

/// All that has been listed so far, by its path from the root.
pub struct Tree(RefCell<HashMap<String, Item>>);

impl Tree {
    pub fn of_folder(folder: Offered) -> Self {
        Self(RefCell::new(HashMap::from([(String::new(), folder.item)])))
    }

    /// As if they lay in one folder.
    pub fn of_several(offered: Vec<Offered>) -> Self {
        Self::of_folder(Offered {
            path: String::new(),
            item: Item::Group(offered),
        })
    }

    fn item(&self, path: &str) -> Result<Item, String> {
        self.0.borrow().get(path).cloned().ok_or("it is not there".to_owned())
    }

    /// A browser does not tell a link from what it leads to.
    pub async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        let mut entries = Vec::new();
        for Offered { path: name, item } in self.item(folder)?.children().await? {
            entries.push(FolderEntry {
                name: name.clone(),
                kind: item.kind(),
                target: None,
            });
            self.0.borrow_mut().insert(
                if folder.is_empty() {
                    name
                } else {
                    format!("{folder}/{name}")
                },
                item,
            );
        }
        Ok(entries)
    }

    pub async fn read(&self, paths: &[String]) -> Vec<Result<Vec<u8>, String>> {
        let mut contents = Vec::new();
        for batch in paths.chunks(BATCH) {
            let reads = batch.iter().map(async |path| self.item(path)?.bytes().await);
            contents.extend(futures::future::join_all(reads).await);
        }
        contents
    }
}
