//! Which files of a folder belong to its project.
//!
//! What git ignores, hidden files and private keys do not, unless a service names them. A folder that is left out is
//! not even listed, and counts toward no limit.

use std::collections::{BTreeMap, BTreeSet};

use tela_text::path;

use super::folder::{EntryKind, FolderAccess, FolderContents, FolderEntry, FolderOptions, LeftOut, LeftOutReason};
use super::ignore_rules::IgnoreRules;
use super::named_paths::may_name_files;
use super::private_keys::is_private_key;
use super::{Package, PackageError};

type Done<T = ()> = Result<T, PackageError>;

const IGNORE_FILE: &str = ".gitignore";
/// Nobody misses these, so they are not reported, and no service can ask for them.
const NEVER_TAKEN: [&str; 2] = [".git", ".DS_Store"];

impl FolderContents {
    /// Reads the files of a folder that belong to its project.
    pub async fn read(access: &impl FolderAccess, options: &FolderOptions) -> Result<Self, PackageError> {
        let mut selector = Selector::new(access, options);
        selector.include_folder("").await?;
        for path in &options.included {
            selector.include(path).await?;
        }
        // A file that is taken because it is named may name others in turn.
        while selector.read_chosen().await? && !selector.left_out.is_empty() {
            selector.include_named().await?;
        }
        Ok(selector.finish())
    }
}

struct Selector<'a, A> {
    access: &'a A,
    known: &'a BTreeSet<String>,
    rules: IgnoreRules,
    /// The entries of each folder that has been listed, by name.
    listings: BTreeMap<String, BTreeMap<String, FolderEntry>>,
    /// The folders whose entries have each been chosen or left out.
    walked: BTreeSet<String>,
    /// The files to take, with their sizes.
    chosen: BTreeMap<String, u64>,
    /// Those of them that are taken even if they are keys.
    named: BTreeSet<String>,
    files: BTreeMap<String, Vec<u8>>,
    left_out: BTreeMap<String, LeftOutReason>,
}

fn inner_path(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

impl<'a, A: FolderAccess> Selector<'a, A> {
    fn new(access: &'a A, options: &'a FolderOptions) -> Self {
        let mut rules = IgnoreRules::default();
        for (way_to_root, text) in &options.outer_ignore_files {
            rules.add_outer(way_to_root, text);
        }
        Self {
            access,
            known: &options.known,
            rules,
            listings: BTreeMap::new(),
            walked: BTreeSet::new(),
            chosen: BTreeMap::new(),
            named: BTreeSet::new(),
            files: BTreeMap::new(),
            left_out: BTreeMap::new(),
        }
    }

    /// Lists a folder, unless that has been done, and takes in its ignore file.
    async fn list(&mut self, folder: &str) -> Done {
        if self.listings.contains_key(folder) {
            return Ok(());
        }
        let entries = match self.access.list(folder).await {
            Ok(entries) => entries,
            Err(cause) if folder.is_empty() => return Err(PackageError::Unreadable(cause)),
            Err(cause) => {
                self.left_out
                    .insert(folder.to_owned(), LeftOutReason::Unreadable(cause));
                Vec::new()
            }
        };
        let mut entries = BTreeMap::from_iter(entries.into_iter().map(|entry| (entry.name.clone(), entry)));
        if entries.get(".git").is_some_and(|entry| entry.kind == EntryKind::Folder) {
            self.read_exclude_file(folder).await?;
        }
        if entries
            .get(IGNORE_FILE)
            .is_some_and(|entry| matches!(entry.kind, EntryKind::File(_)))
        {
            self.read_ignore_file(folder, IGNORE_FILE).await?;
        }
        entries.retain(|name, _| !NEVER_TAKEN.contains(&name.as_str()));
        self.listings.insert(folder.to_owned(), entries);
        // Links between folders can make more paths than there are files.
        if self.listings.len() > 5 * Package::MOST_FILES {
            Err(PackageError::TooLarge)
        } else {
            Ok(())
        }
    }

    async fn read_exclude_file(&mut self, repository: &str) -> Done {
        for (folder, name) in [(".git", "info"), (".git/info", "exclude")] {
            let entries = self
                .access
                .list(&inner_path(repository, folder))
                .await
                .unwrap_or_default();
            let is_there = |entry: &FolderEntry| matches!(entry.kind, EntryKind::File(_) | EntryKind::Folder);
            if !entries.iter().any(|entry| entry.name == name && is_there(entry)) {
                return Ok(());
            }
        }
        self.read_ignore_file(repository, ".git/info/exclude").await
    }

    /// Going on without an ignore file would take all that it was to keep out.
    async fn read_ignore_file(&mut self, folder: &str, name: &str) -> Done {
        let path = inner_path(folder, name);
        for result in self.access.read(std::slice::from_ref(&path)).await {
            let bytes = result.map_err(|cause| PackageError::Unreadable(format!("`{path}`: {cause}")))?;
            self.rules
                .add(&inner_path(folder, ""), &String::from_utf8_lossy(&bytes));
        }
        Ok(())
    }

    /// Chooses or leaves out all that is in a folder.
    async fn walk(&mut self, start: &str) -> Done {
        let (mut folders, mut links) = (vec![start.to_owned()], Vec::new());
        loop {
            if let Some(folder) = folders.pop() {
                if !self.walked.insert(folder.clone()) {
                    continue;
                }
                self.list(&folder).await?;
                for entry in self.listings.get(&folder).cloned().unwrap_or_default().into_values() {
                    let path = inner_path(&folder, &entry.name);
                    match entry.target {
                        Some(_) => links.push((path, entry)),
                        None => self.judge(path, &entry, &mut folders)?,
                    }
                }
            } else if let Some((path, link)) = links.pop() {
                // Only now is it known whether the link leads to something that is left out.
                self.judge(path, &link, &mut folders)?;
            } else {
                return Ok(());
            }
        }
    }

    fn judge(&mut self, path: String, entry: &FolderEntry, folders: &mut Vec<String>) -> Done {
        if self.chosen.contains_key(&path) || self.walked.contains(&path) {
            return Ok(());
        }
        match (self.reason_to_leave_out(&path, entry), entry.kind) {
            (Some(reason), _) => _ = self.left_out.insert(path, reason),
            (None, EntryKind::File(size)) => self.choose(path, size)?,
            (None, _) => folders.push(path),
        }
        Ok(())
    }

    fn reason_to_leave_out(&self, path: &str, entry: &FolderEntry) -> Option<LeftOutReason> {
        if self.rules.ignores(path, entry.kind == EntryKind::Folder) {
            return Some(LeftOutReason::Ignored);
        }
        if entry.name.starts_with('.') {
            return Some(LeftOutReason::Hidden);
        }
        match entry.kind {
            EntryKind::LinkToOutside => Some(LeftOutReason::LinkToOutside),
            EntryKind::BrokenLink => Some(LeftOutReason::BrokenLink),
            EntryKind::File(_) | EntryKind::Folder => {
                let target = entry.target.as_deref()?;
                if target.split('/').any(|name| NEVER_TAKEN.contains(&name)) {
                    return Some(LeftOutReason::Hidden);
                }
                let around = path::folders_above(target).map(|folder| folder.trim_end_matches('/'));
                let reason = [target]
                    .into_iter()
                    .chain(around)
                    .find_map(|path| self.left_out.get(path));
                // Through a link that is named, all of a folder that is left out can be reached.
                reason.filter(|_| !self.is_in_named_link(path)).cloned()
            }
        }
    }

    fn is_in_named_link(&self, path: &str) -> bool {
        let mut folders = path::folders_above(path).map(|folder| folder.trim_end_matches('/'));
        folders.any(|folder| {
            let target = self.entry(folder).and_then(|entry| entry.target.as_ref());
            target.is_some_and(|target| !self.walked.contains(target))
        })
    }

    fn entry(&self, path: &str) -> Option<&FolderEntry> {
        self.listings
            .get(path::folder(path).trim_end_matches('/'))?
            .get(path::file_name(path))
    }

    fn choose(&mut self, path: String, size: u64) -> Done {
        self.chosen.insert(path, size);
        if self.chosen.len() > Package::MOST_FILES {
            Err(PackageError::TooLarge)
        } else {
            Ok(())
        }
    }

    /// Reads what has been chosen since the last time. Gives whether any of that may name other files.
    async fn read_chosen(&mut self) -> Done<bool> {
        if self.chosen.values().fold(0, |sum: u64, size| sum.saturating_add(*size)) > Package::MOST_BYTES {
            return Err(PackageError::TooLarge);
        }
        let is_new = |path: &&String| !self.files.contains_key(*path) && !self.known.contains(*path);
        let paths = Vec::from_iter(self.chosen.keys().filter(is_new).cloned());
        let mut may_name_more = false;
        for (path, result) in paths.iter().zip(self.access.read(&paths).await) {
            let reason = match result {
                Err(cause) => LeftOutReason::Unreadable(cause),
                Ok(bytes) if !self.named.contains(path) && is_private_key(path, &bytes) => LeftOutReason::PrivateKey,
                Ok(bytes) => {
                    may_name_more |= may_name_files(path, &bytes);
                    self.files.insert(path.clone(), bytes);
                    continue;
                }
            };
            self.chosen.remove(path);
            self.left_out.insert(path.clone(), reason);
        }
        Ok(may_name_more)
    }

    async fn include_named(&mut self) -> Done {
        let naming = self.files.iter().filter(|(path, bytes)| may_name_files(path, bytes));
        let naming = naming.map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
        let named = self.access.named_paths(naming).await;
        for places in named.map_err(PackageError::Unreadable)? {
            for place in places {
                if self.include(&place).await? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Chooses a file or a folder wherever it lies. Gives whether there is anything at the path.
    async fn include(&mut self, path: &str) -> Done<bool> {
        let (mut reached, mut kind) = (String::new(), EntryKind::Folder);
        for name in path.split('/') {
            if kind != EntryKind::Folder {
                return Ok(false);
            }
            self.list(&reached).await?;
            reached = inner_path(&reached, name);
            let Some(entry) = self.entry(&reached) else {
                return Ok(false);
            };
            kind = entry.kind;
        }
        match kind {
            EntryKind::File(size) => {
                self.left_out.remove(path);
                self.named.insert(path.to_owned());
                self.choose(path.to_owned(), size)?;
            }
            EntryKind::Folder => self.include_folder(path).await?,
            EntryKind::LinkToOutside => _ = self.left_out.insert(reached, LeftOutReason::LinkToOutside),
            EntryKind::BrokenLink => _ = self.left_out.insert(reached, LeftOutReason::BrokenLink),
        }
        Ok(true)
    }

    /// To name a folder is not to name each file in it, so the rules hold inside it as they do elsewhere.
    async fn include_folder(&mut self, folder: &str) -> Done {
        if !matches!(self.left_out.get(folder), Some(LeftOutReason::Unreadable(_))) {
            self.left_out.remove(folder);
        }
        self.walk(folder).await?;
        if self.has_chosen_in(folder) {
            return Ok(());
        }
        // A pattern such as `dist/**` is meant for the folder, though it matches each thing in it.
        let is_inside = |path: &String| path::is_within(path, folder);
        self.left_out.retain(|path, _| !is_inside(path) || path == folder);
        self.walked.retain(|path| !is_inside(path));
        self.rules.open_folder(&inner_path(folder, ""));
        self.walk(folder).await
    }

    fn has_chosen_in(&self, folder: &str) -> bool {
        let start = inner_path(folder, "");
        self.chosen
            .range(start.clone()..)
            .next()
            .is_some_and(|(path, _)| path.starts_with(&start))
    }

    /// Whether anything at a path is neither taken nor reported under a path of its own.
    fn has_rest(&self, path: &str) -> bool {
        let Some(entries) = self.listings.get(path) else {
            return !self.chosen.contains_key(path);
        };
        let mut inner = entries.keys().map(|name| inner_path(path, name));
        inner.any(|path| !self.left_out.contains_key(&path) && self.has_rest(&path))
    }

    fn finish(self) -> FolderContents {
        let mut left_out = Vec::new();
        for (path, reason) in &self.left_out {
            let is_folder = self.entry(path).is_some_and(|entry| entry.kind == EntryKind::Folder);
            let is_partial = is_folder && self.has_chosen_in(path);
            if !is_partial || self.has_rest(path) {
                let path = if is_folder { inner_path(path, "") } else { path.clone() };
                left_out.push(LeftOut {
                    path,
                    reason: reason.clone(),
                    is_partial,
                });
            }
        }
        let known = self
            .known
            .iter()
            .filter(|path| self.chosen.contains_key(*path))
            .cloned()
            .collect();
        FolderContents {
            files: self.files,
            known,
            left_out,
        }
    }
}
