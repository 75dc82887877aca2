//! Reads a picked folder by paths. A subfolder is listed only when it is asked for.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use futures::future::join_all;
use tela_core::{Blob, FolderEntry};

use super::picked::{BATCH_SIZE, Picked, PickedContent};

/// The files and folders that have been listed so far, by their paths from the root. The root's path is empty.
pub struct FolderTree(RefCell<HashMap<String, PickedContent>>);

impl FolderTree {
    pub fn of_folder(folder: Picked) -> Self {
        Self::with_root(folder.content)
    }

    /// Treats several items as if they lay in one folder.
    pub fn of_items(items: Vec<Picked>) -> Self {
        Self::with_root(PickedContent::Members(items))
    }

    fn with_root(root: PickedContent) -> Self {
        Self(RefCell::new(HashMap::from([(String::new(), root)])))
    }

    fn get(&self, path: &str) -> Result<PickedContent, String> {
        self.0.borrow().get(path).cloned().ok_or("it is not there".to_owned())
    }

    pub async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        let mut entries = Vec::new();
        for Picked { path: name, content } in self.get(folder)?.children().await? {
            let path = if folder.is_empty() {
                name.clone()
            } else {
                format!("{folder}/{name}")
            };
            entries.push(FolderEntry {
                name,
                kind: content.kind(),
                // A browser does not tell a symbolic link from what it leads to.
                target: None,
            });
            self.0.borrow_mut().insert(path, content);
        }
        Ok(entries)
    }

    /// Completes what [`Self::read`] has returned for some files, which is only the start of each large one.
    pub fn whole_files(&self, read: BTreeMap<String, Vec<u8>>) -> Vec<(String, Blob)> {
        let whole_file = |(path, bytes): (String, Vec<u8>)| {
            let large_file = self.get(&path).ok().and_then(|content| content.large_file(&path));
            (path, large_file.unwrap_or_else(|| bytes.into()))
        };
        read.into_iter().map(whole_file).collect()
    }

    pub async fn read(&self, paths: &[String]) -> Vec<Result<Vec<u8>, String>> {
        let mut contents = Vec::new();
        for batch in paths.chunks(BATCH_SIZE) {
            contents.extend(join_all(batch.iter().map(async |path| self.get(path)?.read(path).await)).await);
        }
        contents
    }
}
