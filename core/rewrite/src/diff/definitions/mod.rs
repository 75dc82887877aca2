//! Compares what two versions of a TOSCA file define.

mod labels;
mod relationships;
mod renames;

use std::collections::{BTreeMap, BTreeSet};

use tela_tosca::project::{File, Scope};
use tela_tosca::resolved;
use tela_tosca::resolved::{ResolvedService, Section, Status};
use tela_tosca::topology::SemanticModel;

use self::renames::Renames;
use super::header::Header;
use super::pairing::{FilePair, Pairing};
use super::{Detail, Difference, Item, Revision, text};

pub(super) struct ServiceComparison<'a> {
    older: &'a Revision,
    newer: &'a Revision,
    pairing: &'a Pairing,
    renames: Renames,
    /// The paths of the TOSCA files that have changed in some way, in the older version and in the newer.
    changed: [BTreeSet<&'a str>; 2],
}

impl<'a> ServiceComparison<'a> {
    pub fn new(older: &'a Revision, newer: &'a Revision, pairing: &'a Pairing) -> Self {
        let (mut changed, mut edited) = ([BTreeSet::new(), BTreeSet::new()], Vec::new());
        for pair in &pairing.pairs {
            let (old, new) = (
                tosca_file(older, pair.old.as_deref()),
                tosca_file(newer, pair.new.as_deref()),
            );
            let is_edited = old
                .zip(new)
                .is_none_or(|(old, new)| text::differ(old.source.text(), new.source.text()));
            if is_edited || pair.is_renamed {
                changed[0].extend(old.map(|file| file.path.as_str()));
                changed[1].extend(new.map(|file| file.path.as_str()));
                edited.extend(old.zip(new));
            }
        }
        Self {
            older,
            newer,
            pairing,
            renames: Renames::of(&edited),
            changed,
        }
    }

    /// None if the two are not both TOSCA that can be read in full, and so have to be compared as text.
    pub fn differences(&self, pair: &FilePair) -> Option<Vec<Difference>> {
        let (old, new) = (
            tosca_file(self.older, pair.old.as_deref())?,
            tosca_file(self.newer, pair.new.as_deref())?,
        );
        let is_edited = self.changed[1].contains(new.path.as_str());
        if !is_edited && !self.imports_a_change(old, new) {
            return Some(Vec::new());
        }
        old.document().root.as_ref().and(new.document().root.as_ref())?;
        let (old, new) = (
            self.older.project.load_service(&old.path)?,
            self.newer.project.load_service(&new.path)?,
        );
        let mut differences = Vec::from_iter(self.header(pair, old.model(), new.model()));
        differences.extend(self.definitions(pair, old.model(), new.model()));
        // A part that the reader had to pass over is in no resolved service, and must not pass for unchanged.
        let is_certain = !differences.is_empty() || !is_edited || reads_alike(&old, &new);
        is_certain.then_some(differences)
    }

    /// A service may mean something else although its own text is the same.
    fn imports_a_change(&self, old: &File, new: &File) -> bool {
        let imports_any = |revision: &Revision, file: &File, changed: &BTreeSet<&str>| {
            let Some(file) = revision.project.file(&file.path).filter(|_| !changed.is_empty()) else {
                return false;
            };
            file.document().service.is_some()
                && Scope::new(&revision.project, file)
                    .files()
                    .any(|imported| changed.contains(imported.path.as_str()))
        };
        imports_any(self.older, old, &self.changed[0]) || imports_any(self.newer, new, &self.changed[1])
    }

    fn header(&self, pair: &FilePair, old: SemanticModel, new: SemanticModel) -> Option<Difference> {
        let new_path = |old: &str| match self.pairing.new_path(old) {
            Some(new) => self.newer.relative(new),
            None => self.older.relative(old),
        };
        let details = Header::of(old, new_path).details(&Header::of(new, |path| self.newer.relative(path)));
        let difference = pair.difference(Item::Header, self.newer.relative(&new.entry().path), Status::Changed);
        (!details.is_empty()).then_some(Difference { details, ..difference })
    }

    /// In the order of the newer file, and last what it has lost.
    fn definitions(&self, pair: &FilePair, old: SemanticModel, new: SemanticModel) -> Vec<Difference> {
        let mut before = resolve(old, self.older, self.renames.renaming.clone());
        let mut after = resolve(new, self.newer, resolved::Renaming::default());
        let mut relationships = relationships::take_differences(pair, &mut before, &mut after);

        let mut details: BTreeMap<(Section, String), Vec<Detail>> = BTreeMap::new();
        for change in before.differences_from(&after) {
            let of_item = details.entry((change.section, change.name)).or_default();
            if !change.keys.is_empty() {
                of_item.push(labels::detail(&change.keys, change.before, change.after));
            }
        }
        let mut found = Vec::new();
        for key in BTreeSet::from_iter(before.places.0.keys().chain(after.places.0.keys())) {
            let (old, new) = (before.places.0.get(key), after.places.0.get(key));
            let Some(name) = new.or(old).map(|place| &place.name) else {
                continue;
            };
            let old_name = old.map(|place| &place.name).filter(|&old_name| old_name != name);
            let mut of_item = Vec::from_iter(
                old.into_iter()
                    .flat_map(|place| self.renames.of_members(&place.name))
                    .cloned(),
            );
            let is_changed = details.contains_key(key) || !of_item.is_empty();
            of_item.extend(details.remove(key).unwrap_or_default());
            let status = match (old, new) {
                (None, _) => Some(Status::Added),
                (_, None) => Some(Status::Removed),
                _ if old_name.is_some() => Some(Status::Renamed),
                _ => is_changed.then_some(Status::Changed),
            };
            let shown = if key.0 == Section::SubstitutionMappings {
                ""
            } else {
                name.as_str()
            };
            let difference = status.map(|status| Difference {
                old_name: old_name.map(ToString::to_string),
                details: of_item,
                ..pair.difference(Item::Definition(key.0), shown.to_owned(), status)
            });
            let of_node = if key.0 == Section::Node {
                relationships.remove(&key.1)
            } else {
                None
            };
            let order = (new.is_none(), name.span());
            for difference in difference.into_iter().chain(of_node.into_iter().flatten()) {
                let [old_region, new_region] =
                    [old, new].map(|place| place.map(|place| place.file.region(place.name.span())));
                found.push((
                    order,
                    Difference {
                        old_region,
                        new_region,
                        ..difference
                    },
                ));
            }
        }
        found.sort_by_key(|(order, _)| *order);
        found.into_iter().map(|(_, difference)| difference).collect()
    }
}

fn tosca_file<'r>(revision: &'r Revision, path: Option<&str>) -> Option<&'r File> {
    let file = revision.project.file(path?)?;
    tela_tosca::project::is_tosca(file).then_some(file)
}

/// The types of the files that a service imports are compared with those files.
fn resolve(model: SemanticModel, revision: &Revision, renaming: resolved::Renaming) -> ResolvedService {
    let options = resolved::Options {
        renaming,
        base: Some(revision.folder.clone()),
        annotations: true,
        ..resolved::Options::default()
    };
    let mut service = resolved::resolve(model, &options);
    let places = &mut service.places.0;
    places.retain(|(section, _), place| !matches!(section, Section::Type(_)) || place.file.id == model.entry().id);
    for kind in tela_tosca::ast::TypeKind::ALL {
        if let Some(types) = service.types.get_mut(kind.keyname()) {
            types.retain(|name, _| places.contains_key(&(Section::Type(kind), name.clone())));
        }
    }
    service
}

/// Whether the reader has passed over the same in two files, as far as what it says of them tells.
fn reads_alike(old: &tela_tosca::service::LoadedService, new: &tela_tosca::service::LoadedService) -> bool {
    let [old, new] = [old, new].map(|loaded| {
        let file = loaded.model().entry();
        let errors = file
            .document()
            .diagnostics
            .iter()
            .filter(|found| found.severity == tela_text::Severity::Error);
        let rest_of_line = |start: usize| file.source.text().get(start..).and_then(|rest| rest.lines().next());
        BTreeSet::from_iter(errors.map(|error| rest_of_line(error.span.start()).map(str::to_owned)))
    });
    old == new
}
