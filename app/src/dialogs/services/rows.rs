//! Gives each file of the inventory a short name that tells it from the others.

use std::collections::HashMap;

use tela_core::{EntryFile, Inventory};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Row {
    /// Its index in the inventory.
    pub index: usize,
    pub name: String,
    /// The part of its path before the name.
    pub location: String,
    pub entry: EntryFile,
}

impl Row {
    pub fn element_id(&self) -> String {
        format!("service-{}", self.index)
    }
}

/// A file goes by its own name. Where several have that name, as all of Winery's do, it goes by that of its folder.
pub(super) fn rows_of(inventory: &Inventory) -> Vec<Row> {
    let mut count_by_name: HashMap<&str, usize> = HashMap::new();
    let mut count_by_folder: HashMap<&str, usize> = HashMap::new();
    for entry in &inventory.entries {
        let (folder, file) = split_last(&entry.path);
        *count_by_name.entry(file).or_default() += 1;
        *count_by_folder.entry(folder).or_default() += 1;
    }

    let row = |(index, entry): (usize, &EntryFile)| {
        let (folder, file) = split_last(&entry.path);
        let (outer_folder, folder_name) = split_last(folder);
        let (location, name) = if folder.is_empty() || count_by_name[file] == 1 {
            (folder, file.to_owned())
        } else if count_by_folder[folder] == 1 {
            (outer_folder, folder_name.to_owned())
        } else {
            (outer_folder, format!("{folder_name}/{file}"))
        };
        Row {
            index,
            name,
            location: location.to_owned(),
            entry: entry.clone(),
        }
    };
    inventory.entries.iter().enumerate().map(row).collect()
}

fn split_last(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
