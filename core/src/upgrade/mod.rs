//! Moves files from Simple Profile 1.x to TOSCA 2.0.
//!
//! Each file is worked out anew as data, and a draft finds the splices that lead there, so comments stay.

mod conditions;
mod mappings;
mod names;
mod paths;
mod sections;
mod service;
mod strictness;
mod values;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::diagnostic::Severity;
use crate::grammar::VERSION;
use crate::project::{File, Project, UnreadableFile};
use crate::tables::IndexMap;
use crate::text::{Region, Source, Span};
use crate::topology::{Catalog, Facts, Service, Site};
use crate::yaml::{Draft, DraftError, Node, Reach, Value};
use names::Names;
use strictness::Amendment;

/// Files as TOSCA 2.0. Nothing has happened until the caller stores them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Upgrade {
    /// The files that were 1.x, by path.
    pub files: Vec<(String, Source)>,
    /// What 2.0 has no form for, and what became of it. The places are in the old texts.
    pub remarks: Vec<Remark>,
    /// The errors of the result. The places are in the new texts.
    pub errors: Vec<Remark>,
    /// The files that may be 1.x, and that cannot be read. To store the others would leave the project half upgraded.
    pub unreadable: Vec<UnreadableFile>,
}

/// Something to say about a place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    /// The place.
    pub region: Region,
    /// Names are in backticks.
    pub message: String,
}

impl Project {
    /// Upgrades some files, with all that they import. What is 2.0 already, or is not TOSCA, is left alone.
    pub fn upgrade(&self, paths: &[&str]) -> Upgrade {
        let mut roots = Vec::from_iter(paths.iter().filter_map(|path| self.file(path)).filter(|file| file.is_tosca()));
        // A file of types may count on the types of a service that imports it.
        roots.sort_by_key(|file| file.document().service.is_none());

        let (catalog, mut upgrade, mut done) = (Catalog::new(self), Upgrade::default(), HashSet::new());
        let mut pending = Vec::from_iter(roots.iter().rev().map(|file| file.path.clone()));
        let mut entries = Vec::new();
        while let Some(path) = pending.pop() {
            let Some(root) = self.file(&path).filter(|root| !done.contains(&root.id)) else { continue };
            let service = Service::new(self, root);
            let facts = service.facts(&catalog);
            for file in facts.types.scope.files() {
                if file.id != root.id && file.document().service.is_some() {
                    pending.push(file.path.clone());
                } else if done.insert(file.id) {
                    upgrade.add(facts, file);
                }
            }
            entries.push(path);
        }
        upgrade.finish(self, &entries);
        upgrade.unreadable = self.files_blocking_upgrade(paths);
        upgrade.remarks.sort_by_cached_key(|Remark { region, .. }| (region.file.clone(), region.start));
        upgrade
    }
}

impl Upgrade {
    fn add(&mut self, facts: Facts, file: &File) {
        let document = file.document();
        let Some(root) = document.root.as_ref().filter(|_| !document.version.is_2()) else { return };
        if !document.envelope.is_empty() {
            let message = format!("this file is left as it is, since only {} reads it", document.dialect.label);
            return self.remarks.push(Remark { region: file.region(root.span()), message });
        }
        let mut upgrader = Upgrader::new(facts, file);
        let wanted = upgrader.file(root);
        let Upgrader { spellings, mut remarks, .. } = upgrader;
        let revised = revise(file, |draft| {
            draft.rename_each(&Vec::from_iter(spellings.into_values()))?;
            draft.revise(|old| *old = wanted)
        });
        match revised {
            Ok(source) => self.files.push((file.path.clone(), source)),
            Err(_) => {
                let message = "this file is left as it is, since its YAML could not be changed safely".to_owned();
                remarks = vec![(root.get(VERSION).unwrap_or(root).span(), message)];
            }
        }
        remarks.sort();
        remarks.dedup();
        self.remarks.extend(remarks.into_iter().map(|(span, message)| Remark { region: file.region(span), message }));
    }

    /// A file that was 2.0 already is left alone.
    fn amend(&mut self, project: &mut Project, file: &File, before: Facts, amendments: &[Amendment]) -> Option<()> {
        let (_, source) = self.files.iter_mut().find(|(path, _)| *path == file.path)?;
        let changes = amendments.iter().flat_map(|own| &own.changes);
        *source = revise(file, |draft| {
            draft.revise(|data| changes.for_each(|(path, value)| data.set(&path.0, value.clone())))
        })
        .ok()?;
        project.insert(&file.path, source.clone());
        let remark = |own: &Amendment| Remark {
            region: before.types.scope.file(own.place.file).region(own.place),
            message: own.message.clone(),
        };
        self.remarks.extend(amendments.iter().map(remark));
        Some(())
    }

    /// Gives what only 2.0 requires, and checks the result.
    fn finish(&mut self, old: &Project, entries: &[String]) {
        let mut new = old.clone();
        self.files.iter().for_each(|(path, source)| new.insert(path, source.clone()));
        for path in entries {
            for find in strictness::AMENDMENTS {
                let Some((was, is)) = old.file(path).zip(new.file(path)) else { continue };
                let (before, after, catalog) = (Service::new(old, was), Service::new(&new, is), Catalog::new(&new));
                let (before, after) = (before.facts(&catalog), after.facts(&catalog));
                let mut all = find(before, after);
                all.sort_by_key(|own| own.file);
                for amendments in all.chunk_by(|a, b| a.file == b.file) {
                    self.amend(&mut new, after.types.scope.file(amendments[0].file), before, amendments);
                }
            }
        }
        let problems = entries.iter().filter_map(|path| new.analyse(path)).flat_map(|analysis| analysis.problems());
        let errors = problems.filter(|problem| problem.severity == Severity::Error);
        let mut seen = HashSet::new();
        self.errors = errors
            .map(|own| Remark { region: own.region, message: own.message })
            .filter(|own| seen.insert(own.clone()))
            .collect();
    }
}

fn revise(file: &File, change: impl FnOnce(&mut Draft) -> Result<(), DraftError>) -> Result<Source, DraftError> {
    let mut draft = file.draft(Reach::Here)?;
    draft.spares_comments = true;
    change(&mut draft).map(|()| file.source.edited(draft.text()))
}

/// The upgrade of one file, under way.
struct Upgrader<'a> {
    facts: Facts<'a>,
    file: &'a File,
    names: Names,
    /// The values of TOSCA, by their places.
    sites: HashMap<Span, &'a Site>,
    /// What is worked out from the model ahead of the walk: the new form of a value, or None if it has none.
    settled: HashMap<Span, Option<Value>>,
    /// The entries that a named thing gains, by the place of its name.
    gains: HashMap<Span, Vec<(&'static str, Value)>>,
    /// Keys and strings that only change their text, and so keep their place, quotes and anchors.
    spellings: IndexMap<Span, (Node, String)>,
    /// The new form that each anchored node has where an alias first uses it.
    uses: HashMap<Span, Value>,
    /// The outputs that mappings of attributes need.
    outputs: Vec<(String, Value)>,
    remarks: Vec<(Span, String)>,
}

impl<'a> Upgrader<'a> {
    fn new(facts: Facts<'a>, file: &'a File) -> Self {
        let own = facts.topology.sites.iter().filter(|site| site.value.span().file == file.id);
        let sites =
            own.rev().flat_map(|site| [(site.value.span(), site), (site.value.target().span(), site)]).collect();
        Self {
            facts,
            file,
            names: Names::new(facts, file),
            sites,
            settled: HashMap::new(),
            gains: HashMap::new(),
            spellings: IndexMap::default(),
            uses: HashMap::new(),
            outputs: Vec::new(),
            remarks: Vec::new(),
        }
    }

    fn remark(&mut self, node: &Node, message: impl Into<String>) {
        if node.span().file == self.file.id {
            self.remarks.push((node.span(), message.into()));
        }
    }

    fn note_use(&mut self, node: &Node, new: &Value) {
        if node.target().span() != node.span() {
            self.uses.entry(node.target().span()).or_insert_with(|| new.clone());
        }
    }

    fn respell(&mut self, node: &Node, new: &str) -> Value {
        if node.text() != Some(new) {
            self.spellings.extend([node, node.target()].map(|own| (own.span(), (own.clone(), new.to_owned()))));
        }
        Value::text(new)
    }
}
