//! Chooses the files of a folder that belong to its project.
//!
//! Hidden files, private keys and what git ignores do not belong to it, unless a service names them. A folder that is left
//! out is not even listed, and counts towards no limit. A link is never followed out of the folder.
//!
//! In this file, the path of a folder has no slash at its end.

use std::collections::{BTreeMap, BTreeSet};

use tela_text::path;

use super::folder::{
    FolderAccess, FolderContents, FolderEntry, FolderEntryKind, FolderOptions, LeftOut, LeftOutReason,
};
use super::ignore_rules::IgnoreRules;
use super::named_paths::may_name_files;
use super::private_keys::is_private_key;
use super::{Package, PackageError};

const IGNORE_FILE: &str = ".gitignore";
/// Names that are never taken, even if a service asks for them. Nobody misses them, so they are not reported either.
const NEVER_TAKEN: [&str; 2] = [".git", ".DS_Store"];
/// The limit on the folders that are listed. Links between folders can make far more paths than there are files.
const MAX_FOLDERS: usize = 5 * Package::MAX_FILES;

impl FolderContents {
    /// Reads the files of a folder that belong to its project.
    pub async fn read(access: &impl FolderAccess, options: &FolderOptions) -> Result<Self, PackageError> {
        let mut selector = Selector::new(access, options);
        selector.include_folder("").await?;
        for path in &options.included {
            selector.include(path).await?;
        }

        // A file that is taken because it is named may name others in turn.
        loop {
            let may_name_more = selector.read_chosen_files().await?;
            if !may_name_more || selector.left_out.is_empty() {
                return Ok(selector.finish());
            }
            selector.include_named_files().await?;
        }
    }
}

/// The state of reading one folder.
struct Selector<'a, A> {
    access: &'a A,
    /// The files whose bytes the caller already has.
    known: &'a BTreeSet<String>,
    rules: IgnoreRules,
    /// The entries of each folder that has been listed, by name.
    listings: BTreeMap<String, BTreeMap<String, FolderEntry>>,
    /// The folders whose entries have each been chosen or left out.
    walked: BTreeSet<String>,
    /// The files to take, with their sizes.
    chosen: BTreeMap<String, u64>,
    /// The chosen files that were asked for by name, and so are taken even if they are private keys.
    named: BTreeSet<String>,
    /// The bytes of the chosen files that have been read.
    files: BTreeMap<String, Vec<u8>>,
    left_out: BTreeMap<String, LeftOutReason>,
}

/// Listing folders, and loading their ignore files.
impl<'a, A: FolderAccess> Selector<'a, A> {
    fn new(access: &'a A, options: &'a FolderOptions) -> Self {
        let mut rules = IgnoreRules::default();
        for (path_to_root, text) in &options.outer_ignore_files {
            rules.add_outer_file(path_to_root, text);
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

    /// Lists a folder and loads its ignore files, unless that has been done.
    async fn list(&mut self, folder: &str) -> Result<(), PackageError> {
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
        let mut entries: BTreeMap<_, _> = entries.into_iter().map(|entry| (entry.name.clone(), entry)).collect();

        let kind_of = |name: &str| entries.get(name).map(|entry| entry.kind);
        if kind_of(".git") == Some(FolderEntryKind::Folder) {
            self.load_exclude_file(folder).await?;
        }
        if matches!(kind_of(IGNORE_FILE), Some(FolderEntryKind::File(_))) {
            self.load_ignore_file(folder, IGNORE_FILE).await?;
        }

        entries.retain(|name, _| !NEVER_TAKEN.contains(&name.as_str()));
        self.listings.insert(folder.to_owned(), entries);
        if self.listings.len() > MAX_FOLDERS {
            return Err(PackageError::TooLarge);
        }
        Ok(())
    }

    /// Loads `.git/info/exclude` of a repository, if it exists and no link on the way to it leads outside.
    async fn load_exclude_file(&mut self, repository: &str) -> Result<(), PackageError> {
        for (folder, name) in [(".git", "info"), (".git/info", "exclude")] {
            let entries = self
                .access
                .list(&child_path(repository, folder))
                .await
                .unwrap_or_default();
            let is_reachable =
                |entry: &FolderEntry| matches!(entry.kind, FolderEntryKind::File(_) | FolderEntryKind::Folder);
            if !entries.iter().any(|entry| entry.name == name && is_reachable(entry)) {
                return Ok(());
            }
        }
        self.load_ignore_file(repository, ".git/info/exclude").await
    }

    /// An ignore file that cannot be read is an error, since going on without it would take all that it keeps out.
    async fn load_ignore_file(&mut self, folder: &str, name: &str) -> Result<(), PackageError> {
        let path = child_path(folder, name);
        for result in self.access.read(std::slice::from_ref(&path)).await {
            let bytes = result.map_err(|cause| PackageError::Unreadable(format!("`{path}`: {cause}")))?;
            self.rules
                .add_file(&with_slash(folder), &String::from_utf8_lossy(&bytes));
        }
        Ok(())
    }

    /// The entry at a path, if its folder has been listed.
    fn entry(&self, path: &str) -> Option<&FolderEntry> {
        let folder = path::folder(path).trim_end_matches('/');
        self.listings.get(folder)?.get(path::file_name(path))
    }
}

/// Choosing files by the rules.
impl<A: FolderAccess> Selector<'_, A> {
    /// Chooses or leaves out everything in a folder, at any depth.
    async fn walk(&mut self, start: &str) -> Result<(), PackageError> {
        let mut pending_folders = vec![start.to_owned()];
        let mut pending_links = Vec::new();
        loop {
            while let Some(folder) = pending_folders.pop() {
                if !self.walked.insert(folder.clone()) {
                    continue;
                }
                self.list(&folder).await?;
                for entry in self.listings.get(&folder).cloned().unwrap_or_default().into_values() {
                    let path = child_path(&folder, &entry.name);
                    if entry.target.is_some() {
                        pending_links.push((path, entry));
                    } else {
                        self.choose_or_leave_out(path, &entry, &mut pending_folders)?;
                    }
                }
            }

            // Links come last, since only now is it known whether one leads to something that is left out.
            let Some((path, link)) = pending_links.pop() else {
                return Ok(());
            };
            self.choose_or_leave_out(path, &link, &mut pending_folders)?;
        }
    }

    /// Decides on one entry. A folder that is not left out is added to `pending_folders`.
    fn choose_or_leave_out(
        &mut self,
        path: String,
        entry: &FolderEntry,
        pending_folders: &mut Vec<String>,
    ) -> Result<(), PackageError> {
        if self.chosen.contains_key(&path) || self.walked.contains(&path) {
            return Ok(());
        }
        if let Some(reason) = self.reason_to_leave_out(&path, entry) {
            self.left_out.insert(path, reason);
        } else if let FolderEntryKind::File(size) = entry.kind {
            self.choose(path, size)?;
        } else {
            pending_folders.push(path);
        }
        Ok(())
    }

    fn choose(&mut self, path: String, size: u64) -> Result<(), PackageError> {
        self.chosen.insert(path, size);
        if self.chosen.len() > Package::MAX_FILES {
            return Err(PackageError::TooLarge);
        }
        Ok(())
    }

    fn reason_to_leave_out(&self, path: &str, entry: &FolderEntry) -> Option<LeftOutReason> {
        if self.rules.ignores(path, entry.kind == FolderEntryKind::Folder) {
            return Some(LeftOutReason::Ignored);
        }
        if entry.name.starts_with('.') {
            return Some(LeftOutReason::Hidden);
        }
        match entry.kind {
            FolderEntryKind::LinkToOutside => Some(LeftOutReason::LinkToOutside),
            FolderEntryKind::BrokenLink => Some(LeftOutReason::BrokenLink),
            FolderEntryKind::File(_) | FolderEntryKind::Folder => {
                self.reason_to_leave_out_link(path, entry.target.as_deref()?)
            }
        }
    }

    /// A link is left out if its target is, so that it cannot bring in a file that the rules keep out.
    fn reason_to_leave_out_link(&self, path: &str, target: &str) -> Option<LeftOutReason> {
        if target.split('/').any(|name| NEVER_TAKEN.contains(&name)) {
            return Some(LeftOutReason::Hidden);
        }
        let mut target_and_folders = std::iter::once(target).chain(folders_around(target));
        let reason = target_and_folders.find_map(|path| self.left_out.get(path))?;
        // If a service names a link to a folder that is left out, the content of that folder is wanted.
        if self.is_inside_named_link(path) {
            None
        } else {
            Some(reason.clone())
        }
    }

    /// Whether a path leads through a link to a folder that has not been walked. Only a named link is followed that far.
    fn is_inside_named_link(&self, path: &str) -> bool {
        folders_around(path).any(|folder| {
            let target = self.entry(folder).and_then(|entry| entry.target.as_ref());
            target.is_some_and(|target| !self.walked.contains(target))
        })
    }

    /// Reads the chosen files that have not been read yet, and leaves out the private keys among them. Returns whether any
    /// of the new files may name other files.
    async fn read_chosen_files(&mut self) -> Result<bool, PackageError> {
        let total_size = self.chosen.values().fold(0, |sum: u64, &size| sum.saturating_add(size));
        if total_size > Package::MAX_BYTES {
            return Err(PackageError::TooLarge);
        }

        let is_unread = |path: &&String| !self.files.contains_key(*path) && !self.known.contains(*path);
        let paths: Vec<String> = self.chosen.keys().filter(is_unread).cloned().collect();
        let results = self.access.read(&paths).await;

        let mut may_name_more = false;
        for (path, result) in paths.into_iter().zip(results) {
            match result {
                Err(cause) => self.unchoose(path, LeftOutReason::Unreadable(cause)),
                Ok(bytes) if !self.named.contains(&path) && is_private_key(&path, &bytes) => {
                    self.unchoose(path, LeftOutReason::PrivateKey);
                }
                Ok(bytes) => {
                    may_name_more |= may_name_files(&path, &bytes);
                    self.files.insert(path, bytes);
                }
            }
        }
        Ok(may_name_more)
    }

    fn unchoose(&mut self, path: String, reason: LeftOutReason) {
        self.chosen.remove(&path);
        self.left_out.insert(path, reason);
    }
}

/// Choosing the files that are asked for by name.
impl<A: FolderAccess> Selector<'_, A> {
    /// Includes everything that the files read so far name.
    async fn include_named_files(&mut self) -> Result<(), PackageError> {
        let naming_files = self.files.iter().filter(|(path, bytes)| may_name_files(path, bytes));
        let naming_files = naming_files
            .map(|(path, bytes)| (path.clone(), bytes.clone()))
            .collect();
        let named = self
            .access
            .named_paths(naming_files)
            .await
            .map_err(PackageError::Unreadable)?;

        for candidates in named {
            for candidate in candidates {
                let exists = self.include(&candidate).await?;
                if exists {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Chooses a file or a folder even if the rules leave it out. Returns whether anything exists at the path.
    async fn include(&mut self, path: &str) -> Result<bool, PackageError> {
        let Some(kind) = self.find(path).await? else {
            return Ok(false);
        };
        match kind {
            FolderEntryKind::File(size) => {
                self.left_out.remove(path);
                self.named.insert(path.to_owned());
                self.choose(path.to_owned(), size)?;
            }
            FolderEntryKind::Folder => self.include_folder(path).await?,
            FolderEntryKind::LinkToOutside => {
                self.left_out.insert(path.to_owned(), LeftOutReason::LinkToOutside);
            }
            FolderEntryKind::BrokenLink => {
                self.left_out.insert(path.to_owned(), LeftOutReason::BrokenLink);
            }
        }
        Ok(true)
    }

    /// The kind of entry at a path. Each name must be in the listing of the folder before it, so a path with `..`, or one
    /// through a link to the outside, leads to nothing.
    async fn find(&mut self, path: &str) -> Result<Option<FolderEntryKind>, PackageError> {
        let mut reached = String::new();
        let mut kind = FolderEntryKind::Folder;
        for name in path.split('/') {
            if kind != FolderEntryKind::Folder {
                return Ok(None);
            }
            self.list(&reached).await?;
            reached = child_path(&reached, name);
            let Some(entry) = self.entry(&reached) else {
                return Ok(None);
            };
            kind = entry.kind;
        }
        Ok(Some(kind))
    }

    /// Walks a folder even if the rules leave it out. Naming a folder does not name each file in it, so the rules apply
    /// inside it as they do elsewhere.
    async fn include_folder(&mut self, folder: &str) -> Result<(), PackageError> {
        if !matches!(self.left_out.get(folder), Some(LeftOutReason::Unreadable(_))) {
            self.left_out.remove(folder);
        }
        self.walk(folder).await?;
        if self.has_chosen_in(folder) {
            return Ok(());
        }

        // Everything was left out. A pattern such as `dist/**` matches each thing in the folder, but it is meant for the
        // folder itself, so the folder is walked again without such patterns.
        self.left_out
            .retain(|path, _| !path::is_within(path, folder) || path == folder);
        self.walked.retain(|path| !path::is_within(path, folder));
        self.rules.disable_catch_alls_in(&with_slash(folder));
        self.walk(folder).await
    }

    fn has_chosen_in(&self, folder: &str) -> bool {
        let prefix = with_slash(folder);
        let first_candidate = self.chosen.range(prefix.clone()..).next();
        first_candidate.is_some_and(|(path, _)| path.starts_with(&prefix))
    }
}

/// Reporting the result.
impl<A: FolderAccess> Selector<'_, A> {
    fn finish(self) -> FolderContents {
        let mut left_out = Vec::new();
        for (path, reason) in &self.left_out {
            let is_folder = self
                .entry(path)
                .is_some_and(|entry| entry.kind == FolderEntryKind::Folder);
            let is_partial = is_folder && self.has_chosen_in(path);
            if !is_partial || self.has_unreported(path) {
                let path = if is_folder { with_slash(path) } else { path.clone() };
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

    /// Whether anything at or below a path is neither taken nor reported as left out under its own path.
    fn has_unreported(&self, path: &str) -> bool {
        let Some(entries) = self.listings.get(path) else {
            return !self.chosen.contains_key(path);
        };
        let mut children = entries.keys().map(|name| child_path(path, name));
        children.any(|child| !self.left_out.contains_key(&child) && self.has_unreported(&child))
    }
}

/// The path of a folder as the start of the paths in it. That of the root is empty.
fn with_slash(folder: &str) -> String {
    if folder.is_empty() {
        String::new()
    } else {
        format!("{folder}/")
    }
}

fn child_path(folder: &str, name: &str) -> String {
    with_slash(folder) + name
}

/// The folders that contain a path, the innermost first.
fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path::folders_above(path).map(|folder| folder.trim_end_matches('/'))
}
