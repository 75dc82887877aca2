//! Copying from a library, which is a design of types and their scripts, what another design imports and lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use tela_text::path;
use tela_tosca::ast::ImportSource;
use tela_tosca::project::{File, ImportResolver, Missing, ProjectFiles};

use super::Design;

/// The folder of a design below which each library's copies lie.
const COPIES: &str = "profiles/";

/// The paths of all the files that each profile takes, by its name.
pub type Profiles = BTreeMap<String, BTreeSet<String>>;

/// Why a library cannot supply a design.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SupplyError {
    /// It has nothing that is wanted.
    #[error("it has none of the files that are missing")]
    Lacking,
    /// A file would have to take the place of another, which has this path.
    #[error("it would overwrite `{0}`")]
    Occupied(String),
}

/// For some paths of a library, the paths that they get in a design.
type Placement = BTreeMap<String, String>;

impl Design {
    /// The profiles that its files declare. Each takes what its files import by path, and the scripts that they name.
    pub fn profiles(&self) -> Profiles {
        let project = self.project();
        let mut profiles = Profiles::new();
        for file in project.files() {
            if let Some(name) = file.profile("") {
                profiles
                    .entry(name.to_owned())
                    .or_default()
                    .extend(self.needed_by(&project, file));
            }
        }
        profiles
    }

    /// Whether some files were copied from a library, as opposed to being the design's own.
    pub fn are_copies(paths: &BTreeSet<String>) -> bool {
        paths.iter().all(|path| path.starts_with(COPIES))
    }

    /// A design of some of the files, without the folders that they all lie in.
    pub fn excerpt(&self, paths: &BTreeSet<String>) -> Design {
        let common = path::common_folder(paths.iter().map(String::as_str));
        let mut excerpt = Design::new("", BTreeMap::new());
        excerpt.copy_from(
            self,
            &paths
                .iter()
                .map(|path| (path.clone(), path[common.len()..].to_owned()))
                .collect(),
        );
        excerpt.entry = excerpt
            .contents
            .texts
            .keys()
            .find(|path| path::is_yaml(path))
            .cloned()
            .unwrap_or_default();
        excerpt.contents.main = Some(excerpt.entry.clone());
        excerpt
    }

    /// The design with a copy of all that a library has of `wanted`. An older copy of a wanted profile is replaced.
    pub fn supplied(mut self, library: &Design, wanted: &[Missing]) -> Result<Design, SupplyError> {
        let source = library.project();
        let mut copied = BTreeSet::new();
        // Of the places where an import may find its file, the likeliest comes last.
        for missing in wanted.iter().rev() {
            let placement = match (missing, best_file(&source, missing)) {
                (Missing::Profile(name), _) => self.make_room_for_profile(library, name),
                (_, None) => continue,
                (_, Some(file)) if copied.contains(&file.path) => continue,
                (Missing::File(place), Some(file)) => {
                    let placement = around(place, &file.path, library.needed_by(&source, file));
                    match self.occupied(library, &placement) {
                        Some(path) => return Err(SupplyError::Occupied(path)),
                        None => placement,
                    }
                }
                (_, Some(file)) => self.in_free_folder(library, &library.needed_by(&source, file)),
            };
            self.copy_from(library, &placement);
            copied.extend(placement.into_keys());
        }
        self.reopen();
        if copied.is_empty() {
            Err(SupplyError::Lacking)
        } else {
            Ok(self)
        }
    }

    /// A file, what it imports other than by a profile's name, and the scripts of them all.
    fn needed_by(&self, project: &ProjectFiles, start: &Arc<File>) -> BTreeSet<String> {
        let mut definitions = BTreeSet::from([start.path.clone()]);
        let mut named = BTreeSet::new();
        let mut unread = vec![start.clone()];
        while let Some(file) = unread.pop() {
            let resolutions = ImportResolver::new(project, start).resolve(&file);
            for (import, resolution) in file.document().imports.iter().zip(resolutions) {
                // Another profile is copied under its own name, when it is missed in turn.
                if !matches!(import.source, Some(ImportSource::Profile(_))) {
                    let imported = resolution.files().iter().filter(|file| !file.is_builtin());
                    unread.extend(imported.filter(|file| definitions.insert(file.path.clone())).cloned());
                }
            }
            for name in file.document().file_names().files {
                let mut places = project.places_of(&file, &name).into_iter().map(|place| place.path);
                named.extend(places.find(|place| self.contents.paths().any(|path| path::is_within(path, place))));
            }
        }

        // A script may read its neighbours, as a playbook does its templates. So a folder of scripts goes whole, but
        // not one that holds the definitions too, which may be all of a project.
        let is_for_scripts = |folder: &&str| definitions.iter().all(|path| !path::is_within(path, folder));
        let scripts = named
            .iter()
            .map(|path| Some(path::folder(path)).filter(is_for_scripts).unwrap_or(path));
        let scripts = Vec::from_iter(scripts);
        let taken = self
            .contents
            .paths()
            .filter(|path| scripts.iter().any(|script| path::is_within(path, script)));
        taken.chain(&definitions).cloned().collect()
    }

    /// Removes the files of an older copy that no other profile takes. The new one goes into the same folder.
    fn make_room_for_profile(&mut self, library: &Design, name: &str) -> Placement {
        let Some(new) = library.profiles().remove(name) else {
            return Placement::new();
        };
        let mut others = self.profiles();
        let old = others.remove(name).filter(Self::are_copies).unwrap_or_default();
        for path in old
            .iter()
            .filter(|path| others.values().all(|other| !other.contains(*path)))
        {
            self.contents.texts.remove(path);
            self.contents.binaries.remove(path);
            self.contents.modes.remove(path);
        }
        let folder = copy_folder(library, "");
        match old.first().is_some_and(|path| path.starts_with(&folder)) {
            true => within(&folder, &new),
            false => self.in_free_folder(library, &new),
        }
    }

    /// The library's own folder, or a numbered one if other files are in the way there.
    fn in_free_folder(&self, library: &Design, paths: &BTreeSet<String>) -> Placement {
        let suffixes = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
        let mut placements = suffixes.map(|suffix| within(&copy_folder(library, &suffix), paths));
        placements
            .find(|placement| self.occupied(library, placement).is_none())
            .unwrap_or_default()
    }

    /// The first place of some that has a file with another content.
    fn occupied(&self, library: &Design, placement: &Placement) -> Option<String> {
        let is_occupied = |(from, to): &(&String, &String)| {
            let present = (self.contents.texts.get(*to), self.contents.binaries.get(*to));
            present != (None, None)
                && present != (library.contents.texts.get(*from), library.contents.binaries.get(*from))
        };
        placement.iter().find(is_occupied).map(|(_, to)| to.clone())
    }

    fn copy_from(&mut self, other: &Design, placement: &Placement) {
        for (from, to) in placement {
            if let Some(source) = other.contents.texts.get(from) {
                self.contents.binaries.remove(to);
                self.contents.texts.insert(to.clone(), source.clone());
            }
            if let Some(content) = other.contents.binaries.get(from) {
                self.contents.texts.remove(to);
                self.contents.binaries.insert(to.clone(), content.clone());
            }
            if let Some(mode) = other.contents.modes.get(from) {
                self.contents.modes.insert(to.clone(), *mode);
            }
        }
    }
}

/// The file of a library that an import by path, by URL or by an archive's name most likely means.
fn best_file<'a>(library: &'a ProjectFiles, missing: &Missing) -> Option<&'a Arc<File>> {
    let likeness = |file: &File| match missing {
        Missing::File(place) => path::shared_tail(&file.path, place),
        Missing::Url(url) => {
            let bare = url.split(['?', '#']).next().unwrap_or(url);
            path::shared_tail(&file.path, &percent_decode_str(bare).decode_utf8_lossy())
        }
        Missing::Archive(wanted) => match file.is_tosca().then(|| file.document().archive.as_ref()).flatten() {
            Some(archive) if archive.to_string() == *wanted => 2,
            Some(archive) => usize::from(wanted.split(':').next() == Some(&archive.name)),
            None => 0,
        },
        Missing::Profile(_) => 0,
    };
    let candidates = library.files().filter(|file| likeness(file) > 0);
    candidates.max_by_key(|file| (likeness(file), std::cmp::Reverse(file.path.len())))
}

/// `file` goes to `place`, and the others keep their ways from it.
fn around(place: &str, file: &str, paths: BTreeSet<String>) -> Placement {
    let moved = |path: &str| path::join(path::folder(place), &path::relative(file, path));
    paths.into_iter().map(|path| (path.clone(), moved(&path))).collect()
}

fn within(folder: &str, paths: &BTreeSet<String>) -> Placement {
    paths
        .iter()
        .map(|path| (path.clone(), format!("{folder}{path}")))
        .collect()
}

/// A library's name may be any text, but its folder must be one plain name on every system.
fn copy_folder(library: &Design, suffix: &str) -> String {
    let name = library
        .name
        .replace(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter), "-");
    let name = Some(name.trim_matches(['.', '-']))
        .filter(|name| !name.is_empty())
        .unwrap_or("library");
    format!("{COPIES}{name}{suffix}/")
}
