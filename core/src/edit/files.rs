//! Adding, removing and renaming the files of a design. Imports, artifacts and `TOSCA.meta` follow a new name.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::EditError;
use super::editor::{Done, invalid, open};
use crate::grammar::VERSION;
use crate::model::{Document, ImportSource};
use crate::project::path::is_within;
use crate::project::{Design, File, Intake, OTHERS, Project, Resolution, Settings, listing, path};
use crate::text::{FileId, Source};
use crate::topology::{Catalog, Service};
use crate::yaml::{Name, Reach};

impl Design {
    fn check_new_path(&self, new: &str) -> Done {
        let taken =
            self.files.keys().chain(self.binaries.keys()).find(|own| is_within(own, new) || is_within(new, own));
        match taken {
            _ if new.is_empty()
                || new != path::join("", new)
                || new.starts_with("..")
                || new.contains(['\\', ':'])
                || new.contains(char::is_control) =>
            {
                invalid("a path is made of names with `/` between them, and stays inside the project")
            }
            Some(own) if own.len() > new.len() => {
                invalid(format!("`{new}` is a folder; end the path with the name of the file"))
            }
            Some(own) => invalid(format!("there is a file `{own}` already")),
            None => Ok(()),
        }
    }

    /// This design with a new file. A YAML file starts with the version of TOSCA that the open file has.
    pub fn added(&self, new: &str) -> Result<Self, EditError> {
        self.check_new_path(new)?;
        let open = Document::read(FileId(0), self.files.get(&self.entry).map_or("", Source::text));
        let version = open.root.as_ref().and_then(|root| root.get(VERSION)?.text()).unwrap_or("tosca_2_0");
        let text = match new {
            _ if path::file_name(new) == Settings::FILE_NAME => Settings::EMPTY.to_owned(),
            _ if path::is_yaml(new) => format!("{VERSION}: {version}\n"),
            _ => String::new(),
        };
        let mut design = self.clone();
        design.files.insert(new.to_owned(), text.as_str().into());
        Ok(design)
    }

    /// This design without a file, or a folder and all in it. What imports them is left as it is.
    pub fn removed(&self, old: &str) -> Result<Self, EditError> {
        let mut design = self.clone();
        design.files.retain(|path, _| !is_within(path, old));
        if path::is_yaml(old) {
            design.files.remove(&Self::layout_path(old));
        }
        design.binaries.retain(|path, _| !is_within(path, old));
        design.modes.retain(|path, _| !is_within(path, old));
        design.layout.retain(|path, _| !is_within(path, old));
        design.nesting.retain(|path, _| !is_within(path, old));
        design.trials.retain(|path, _| !is_within(path, old));
        design.reopen().map_or_else(|| invalid("a project keeps at least one YAML file"), |()| Ok(design))
    }

    /// Opens another file if the open one is gone. None if there is no other.
    pub fn reopen(&mut self) -> Option<()> {
        let main = Some(self.main()).filter(|main| self.files.contains_key(main));
        if !self.files.contains_key(&self.entry) {
            self.entry = main.or_else(|| Intake::from_iter(self.files.clone()).entry())?;
        }
        Some(())
    }

    /// This design with a file, or a folder and all in it, at another path.
    pub fn moved(&self, old: &str, new: &str) -> Result<Self, EditError> {
        self.check_new_path(new)?;
        let (old_layout, new_layout) = (Self::layout_path(old), Self::layout_path(new));
        let place = |path: &str| match path.strip_prefix(old) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{new}{rest}"),
            _ if path == old_layout && path::is_yaml(old) && !self.files.contains_key(&new_layout) => {
                new_layout.clone()
            }
            _ => path.to_owned(),
        };
        let (project, mut design) = (self.project(), self.clone());
        let moving = self.files.keys().chain(self.binaries.keys()).filter(|path| place(path) != **path);
        let names: HashSet<&str> = moving.map(|path| path::file_name(path)).collect();
        for file in project.files().filter(|file| path::is_yaml(&file.path) && file.is_tosca()) {
            if place(&file.path) != file.path || names.iter().any(|name| file.source.text().contains(name)) {
                design.files.insert(file.path.clone(), followed(&project, file, &place)?);
            }
        }
        design.revise_meta(|pair| match pair.key.eq_ignore_ascii_case(OTHERS) {
            true => {
                Some(listing(pair.paths().iter().map(|own| place(own)).collect::<Vec<_>>().iter().map(String::as_str)))
                    .filter(|_| pair.paths().iter().any(|own| place(own) != *own))
            }
            false => Some(place(&pair.path())).filter(|new| *new != pair.path() && project.has(&pair.path())),
        });
        fn rekey<T>(map: &mut BTreeMap<String, T>, place: impl Fn(&str) -> String) {
            *map = std::mem::take(map).into_iter().map(|(path, value)| (place(&path), value)).collect();
        }
        rekey(&mut design.files, place);
        rekey(&mut design.binaries, place);
        rekey(&mut design.modes, place);
        rekey(&mut design.layout, place);
        rekey(&mut design.nesting, place);
        rekey(&mut design.trials, place);
        design.choices.move_files(place);
        (design.entry, design.main) = (place(&self.entry), self.main.as_deref().map(place));
        Ok(design)
    }
}

/// The text of a file, with each path in it leading from its new place to the new place of what it names.
fn followed(project: &Project, file: &Arc<File>, place: &impl Fn(&str) -> String) -> Done<Source> {
    let unreadable = |_| {
        EditError::Invalid(format!("`{}` cannot be read, so its imports could not follow; mend it first", file.path))
    };
    let mut draft = open(file, Reach::All).map_err(unreadable)?;
    let (service, catalog) = (Service::new(project, file), Catalog::new(project));
    let facts = service.facts(&catalog);
    let mut links: Vec<(&Name, String)> = Vec::new();
    for (import, resolution) in facts.types.scope.imports(file.id) {
        if let (Some(ImportSource::File { url, repository: None }), Resolution::Found(found)) =
            (&import.source, resolution)
        {
            links.extend(found.first().filter(|_| !url.contains(':')).map(|found| (url, found.path.clone())));
        }
    }
    let artifacts = facts.topology.artifact_files.iter().filter(|name| name.span().file == file.id);
    links.extend(
        artifacts.filter_map(|name| Some((name, facts.script(name.node())?.0))).filter(|(_, path)| project.has(path)),
    );
    // Each splice leaves the places before it as they were.
    links.sort_by_key(|(name, _)| std::cmp::Reverse(name.span()));
    links.dedup_by_key(|(name, _)| name.span());
    for (name, target) in links {
        let from_here = path::join(path::folder(&file.path), name) == target && !name.starts_with('/');
        let new = match (from_here, name.starts_with('/')) {
            (true, _) if path::join(path::folder(&place(&file.path)), name) == place(&target) => continue,
            (false, true) if place(&target) == target => continue,
            (false, true) => format!("/{}", place(&target)),
            (false, false)
                if place(&target) == target && path::folder(&place(&file.path)) == path::folder(&file.path) =>
            {
                continue;
            }
            _ => path::relative(&place(&file.path), &place(&target)),
        };
        let written = draft.root().written_at(name.span()).ok_or(EditError::Distorted)?.clone();
        draft.respell(&written, &new)?;
    }
    Ok(if draft.text() == file.source.text() { file.source.clone() } else { file.source.edited(draft.text()) })
}
