//! Gives the three versions of a project the same names, so that what one side renamed meets the other side's edits.
//!
//! Each side's renames are made in the base and in the other side, with every reference. What cannot be settled that way
//! is left for the merger to show as a conflict.

use std::collections::BTreeMap;
use std::ops::Range;

use tela_text::Span;
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::project::{File, ProjectFiles};
use tela_tosca::topology::{Catalog, Service};
use tela_yaml::{Name, Node, Reach};

use super::Side;
use crate::renames::{LostNames, Rename};

/// The keys that lead to something in a file. The items of a list add none.
type Keys = Vec<String>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Definition {
    pub file: String,
    pub keys: Keys,
}

/// A name that stands for a definition.
struct Use {
    definition: Definition,
    /// Where the name is written.
    place: Definition,
    name: Name,
    /// The bytes of that text which are meant, as in `Interface.operation`.
    part: Range<usize>,
}

/// What the merge of one file has to know about names.
#[derive(Default)]
pub(super) struct FileNames {
    /// For each side, the definitions that it renamed or newly refers to, with all that holds them.
    relied_on: [IndexSet<Keys>; 2],
    /// For each side, its names for what the sides have renamed differently, each with the name in the base.
    contested: [IndexMap<Keys, String>; 2],
}

impl FileNames {
    pub fn is_relied_on(&self, side: Side, parent: &[String], name: &str) -> bool {
        self.relied_on[side as usize].contains(&joined(parent, name))
    }

    /// Whether their side relies on anything below some keys, although it may not have changed anything there.
    pub fn has_claims_under(&self, keys: &[String]) -> bool {
        let theirs = &self.relied_on[Side::Theirs as usize];
        if keys.is_empty() {
            !theirs.is_empty()
        } else {
            theirs.contains(keys)
        }
    }

    pub fn name_in_base(&self, side: Side, parent: &[String], name: &str) -> Option<&str> {
        let contested = Some(&self.contested[side as usize]).filter(|contested| !contested.is_empty())?;
        contested.get(&joined(parent, name)).map(String::as_str)
    }

    fn rely_on(&mut self, side: Side, keys: &[String]) {
        self.relied_on[side as usize].extend((1..=keys.len()).map(|length| keys[..length].to_vec()));
    }
}

pub(super) fn joined(parent: &[String], name: &str) -> Keys {
    parent.iter().cloned().chain([name.to_owned()]).collect()
}

/// New names for some definitions, which are given as they are before any of the renames.
#[derive(Default)]
pub(super) struct Renames(IndexMap<Definition, String>);

impl Renames {
    pub fn between(old: &ProjectFiles, new: &ProjectFiles) -> Self {
        lost_names(old, new).0
    }

    pub fn insert(&mut self, definition: Definition, new_name: &str) {
        self.0.insert(definition, new_name.to_owned());
    }

    pub fn new_name(&self, definition: &Definition) -> Option<&str> {
        self.0.get(definition).map(String::as_str)
    }

    /// The renames that take these back.
    pub fn inverted(&self) -> Self {
        Self(
            self.0
                .keys()
                .filter_map(|old| Some((self.translate(old), old.keys.last()?.clone())))
                .collect(),
        )
    }

    /// Those of a definition and of its members, and all the others.
    pub fn split_at(self, outer: &Definition) -> (Self, Self) {
        let is_inside =
            |definition: &Definition| definition.file == outer.file && definition.keys.starts_with(&outer.keys);
        let (inside, outside) = self.0.into_iter().partition(|(definition, _)| is_inside(definition));
        (Self(inside), Self(outside))
    }

    /// Renames the definitions with every reference to them. Those that the project lacks are passed over.
    pub fn apply(&self, project: &mut ProjectFiles) {
        rename(project, &self.0);
    }

    /// Where a definition is after these renames.
    fn translate(&self, definition: &Definition) -> Definition {
        let mut translated = definition.clone();
        for (index, key) in translated.keys.iter_mut().enumerate() {
            let outer = Definition {
                file: definition.file.clone(),
                keys: definition.keys[..=index].to_vec(),
            };
            if let Some(new) = self.0.get(&outer) {
                key.clone_from(new);
            }
        }
        translated
    }
}

/// Rewrites the three versions, and gives by path what the merger needs to know.
pub(super) fn align(base: &mut ProjectFiles, mut sides: [&mut ProjectFiles; 2]) -> BTreeMap<String, FileNames> {
    let [(our_renames, our_removals), (their_renames, their_removals)] =
        sides.each_ref().map(|side| lost_names(base, side));
    let made = [our_renames, their_renames];

    let (mut agreed, mut contested) = (Renames::default(), Vec::new());
    let mut to_make = [Renames::default(), Renames::default()];
    for side in [Side::Ours, Side::Theirs] {
        let other = side.other() as usize;
        for (definition, new) in &made[side as usize].0 {
            let in_other = made[other].translate(definition);
            match made[other].0.get(definition) {
                Some(other_name) if other_name != new => contested.push((side, definition, new)),
                Some(_) => agreed.insert(definition.clone(), new),
                // The other side has given the name to something else, and the two will conflict.
                None if key_at(sides[other], &in_other.named(new)).is_some() => {}
                None => {
                    agreed.insert(definition.clone(), new);
                    to_make[other].insert(in_other, new);
                }
            }
        }
    }
    agreed.apply(base);
    for (side, renames) in sides.iter_mut().zip(&to_make) {
        renames.apply(side);
    }

    let mut files: BTreeMap<String, FileNames> = BTreeMap::new();
    for (side, definition, new) in contested {
        let old = definition.keys.last().cloned().unwrap_or_default();
        let names = files.entry(definition.file.clone()).or_default();
        names.contested[side as usize].insert(agreed.translate(definition).named(new).keys, old);
    }
    for (side, removed_by_other) in [(Side::Ours, their_removals), (Side::Theirs, our_removals)] {
        let renamed = made[side as usize]
            .0
            .keys()
            .map(|definition| agreed.translate(definition));
        for definition in renamed.chain(newly_used(base, sides[side as usize], &removed_by_other)) {
            files
                .entry(definition.file)
                .or_default()
                .rely_on(side, &definition.keys);
        }
    }
    files
}

impl Definition {
    /// The definition beside this one that has another name.
    fn named(&self, name: &str) -> Self {
        let parent = self.keys.split_last().map_or(&[][..], |(_, parent)| parent);
        Self {
            file: self.file.clone(),
            keys: joined(parent, name),
        }
    }
}

/// What a side has renamed, and the names of what it has removed.
fn lost_names(base: &ProjectFiles, side: &ProjectFiles) -> (Renames, IndexSet<String>) {
    let (mut renames, mut removals) = (Renames::default(), IndexSet::default());
    let mut changed = IndexMap::default();
    for old in base.files().filter(|file| file.is_tosca()) {
        let new = side.file(&old.path).filter(|new| new.source != old.source);
        changed.extend(new.and_then(|new| Some((&old.path, [root(old)?, root(new)?]))));
    }
    for (&path, &[old_root, new_root]) in &changed {
        let others = Vec::from_iter(
            changed
                .iter()
                .filter(|(other, _)| **other != path)
                .map(|(_, &roots)| roots),
        );
        let LostNames { renamed, removed } = LostNames::between(old_root, new_root, &others);
        for Rename {
            parent,
            old: old_name,
            new,
        } in renamed
        {
            renames.0.insert(
                Definition {
                    file: path.clone(),
                    keys: joined(&parent, &old_name),
                },
                new.to_string(),
            );
        }
        removals.extend(removed.iter().map(Name::to_string));
    }
    (renames, removals)
}

fn root(file: &File) -> Option<&Node> {
    file.document().root.as_ref()
}

/// The name of a definition, where it is written.
pub(super) fn key_at(project: &ProjectFiles, definition: &Definition) -> Option<Name> {
    let (mut name, mut node) = (None, root(project.file(&definition.file)?)?);
    for key in &definition.keys {
        let entry = node
            .entry(key)
            .or_else(|| node.items().iter().find_map(|item| item.entry(key)))?;
        (name, node) = (entry.key.name(), &entry.value);
    }
    name
}

fn rename(project: &mut ProjectFiles, new_names: &IndexMap<Definition, String>) {
    let old_names = new_names
        .keys()
        .filter_map(|definition| definition.keys.last().cloned())
        .collect();
    let mut spellings: BTreeMap<String, BTreeMap<_, (Node, String)>> = BTreeMap::new();
    let mut respell = |file: &str, name: &Name, part: Range<usize>, definition: &Definition| {
        let Some((new, old)) = new_names.get(definition).zip(definition.keys.last()) else {
            return;
        };
        // A name that is written with a namespace keeps that.
        let Some(namespace) = name[..part.end].strip_suffix(old.as_str()) else {
            return;
        };
        let spelling = (name.node().clone(), format!("{namespace}{new}{}", &name[part.end..]));
        spellings
            .entry(file.to_owned())
            .or_default()
            .insert(name.span(), spelling);
    };
    for definition in new_names.keys() {
        if let Some(name) = key_at(project, definition) {
            respell(&definition.file, &name, 0..name.len(), definition);
        }
    }
    for Use {
        definition,
        place,
        name,
        part,
    } in uses(project, &old_names)
    {
        respell(&place.file, &name, part, &definition);
    }

    for (path, spellings) in spellings {
        let Some(file) = project.file(&path).cloned() else {
            continue;
        };
        let Ok(mut draft) = file.draft(Reach::All) else {
            continue;
        };
        // If the text cannot take the names, the merge sees a removal and an addition, and asks about any edit.
        if draft.rename_each(&Vec::from_iter(spellings.into_values())).is_ok() {
            project.insert(&path, file.source.edited(draft.text()));
        }
    }
}

/// The definitions with one of some names that a side refers to from a place where the base does not.
fn newly_used(base: &ProjectFiles, side: &ProjectFiles, names: &IndexSet<String>) -> Vec<Definition> {
    let link = |found: Use| (found.definition, found.place);
    let known: IndexSet<_> = uses(base, names).into_iter().map(link).collect();
    let links = uses(side, names).into_iter().map(link);
    links
        .filter(|link| !known.contains(link))
        .map(|(definition, _)| definition)
        .collect()
}

/// Every use of the definitions of a project that have one of some names.
fn uses(project: &ProjectFiles, names: &IndexSet<String>) -> Vec<Use> {
    let files: IndexMap<_, _> = project.files().map(|file| (file.id, file)).collect();
    let locate = |span: Span| {
        let file = files.get(&span.file)?;
        let steps = root(file)?.steps_around(span);
        let keys = steps
            .into_iter()
            .filter_map(|(key, _)| key?.text())
            .map(str::to_owned)
            .collect();
        Some(Definition {
            file: file.path.clone(),
            keys,
        })
    };
    let catalog = Catalog::new(project);
    let words = Vec::from_iter(names.iter().map(String::as_str));
    let mut found = Vec::new();
    for file in project.files().filter(|file| file.is_tosca()) {
        if !names.iter().any(|name| file.source.text().contains(name)) {
            continue;
        }
        for mention in Service::new(project, file).model(&catalog).mentions_containing(&words) {
            let is_wanted = |definition: &Definition| definition.keys.last().is_some_and(|key| names.contains(key));
            let Some(definition) = locate(mention.origin).filter(is_wanted) else {
                continue;
            };
            let Some(mut place) = locate(mention.name.span()) else {
                continue;
            };
            // A requirement in long notation is at the same place as in short.
            place.keys.pop_if(|key| key == "node");
            found.push(Use {
                definition,
                place,
                name: mention.name,
                part: mention.part,
            });
        }
    }
    found
}
