//! The types that an upgraded project defines itself although the old one did not: built-in types of 1.x that the 2.0
//! profile lacks or changes, and types from files that may not be changed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tela_text::{FileId, path};
use tela_tosca::ast::TypeKind;
use tela_tosca::grammar::sections::REPOSITORY;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Meaning;
use tela_yaml::{Node, Path, Value};

use super::proof::is_unused_relationship_type;
use super::upgrader::{Finding, Upgrader};

/// Which types keep their 1.x definition, besides the built-in ones that have no successor.
#[derive(Clone, Debug, Default)]
pub(super) struct Retained {
    pub normative: Normative,
    /// Whether those of the 1.x files that may not be changed do. The result then no longer imports such files.
    pub libraries: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Normative {
    /// These, by name, and all that build on them.
    Only(BTreeSet<String>),
    All,
}

impl Default for Normative {
    fn default() -> Self {
        Self::Only(BTreeSet::new())
    }
}

/// The types of one service that are written out wherever they are used.
pub(super) struct WrittenOut {
    built_in: HashSet<String>,
    files: HashSet<FileId>,
}

impl WrittenOut {
    pub fn new(model: SemanticModel, retained: &Retained, may_change: &dyn Fn(&str) -> bool) -> Self {
        let (types, scope) = (model.types, &model.types.scope);
        let is_empty_root = |id: TypeId| scope.successor(id).is_none() && types.name(id).ends_with(".Root");
        let normative = || scope.type_ids().filter(|&id| scope.is_normative_type(id));
        let mut names: HashSet<String> = match &retained.normative {
            Normative::Only(names) => names.iter().cloned().collect(),
            Normative::All => {
                // A requirement that has to be widened may need the root, which all capabilities derive from.
                let is_needed = |&id: &TypeId| !is_empty_root(id) || scope.definition(id).kind == TypeKind::Capability;
                normative()
                    .filter(is_needed)
                    .map(|id| types.name(id).to_string())
                    .collect()
            }
        };
        let (mut among_built_in, mut used_roots) = (Vec::new(), Vec::new());
        for reference in &model.index.references {
            let Meaning::Defined(definition) = reference.meaning else {
                continue;
            };
            let Some(named) = scope
                .type_around(definition)
                .filter(|_| scope.file(definition.file).is_builtin())
            else {
                continue;
            };
            let (place, user) = (reference.name.span(), scope.type_around(reference.name.span()));
            let parent = user.and_then(|user| scope.definition(user).derived_from.as_ref());
            if scope.file(place.file).is_builtin() {
                among_built_in.extend(user.map(|user| (types.name(user), types.name(named))));
            } else if is_empty_root(named) && parent.is_none_or(|parent| parent.span() != place) {
                // Such a root is left out as a parent, unless something asks for a type that derives from it.
                used_roots.push(types.name(named).to_string());
            }
        }
        // A type of the profile knows nothing of one that is written out, so what names that is written out too.
        while let Some((user, _)) = among_built_in
            .iter()
            .find(|(user, named)| names.contains(named.as_str()) && !names.contains(user.as_str()))
        {
            names.insert(user.to_string());
        }
        names.extend(used_roots);
        let left = scope
            .files()
            .filter(|file| file.document().version.can_upgrade() && !may_change(&file.path));
        Self {
            built_in: names,
            files: left.filter(|_| retained.libraries).map(|file| file.id).collect(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.built_in.contains(name)
    }

    pub fn has_file(&self, file: FileId) -> bool {
        self.files.contains(&file)
    }
}

/// Types as 2.0 definitions, and what those need in turn.
#[derive(Default)]
pub(super) struct Definitions {
    /// By the keyname of their section and their name. The repositories that they name are among them.
    pub types: BTreeMap<(&'static str, String), Value>,
    /// The namespace under which they name types of the 2.0 profile, if they do.
    pub profile: Option<String>,
    /// The paths of the project's files whose types they name.
    pub borrowed: BTreeSet<String>,
}

impl Definitions {
    /// Whether both can be in one file. The versions and dialects of 1.x differ on some types.
    pub fn agrees_with(&self, other: &Self) -> bool {
        other
            .types
            .iter()
            .all(|(name, definition)| self.types.get(name).is_none_or(|same| same == definition))
            && self
                .profile
                .as_ref()
                .zip(other.profile.as_ref())
                .is_none_or(|(a, b)| a == b)
    }

    pub fn extend(&mut self, other: Self) {
        self.types.extend(other.types);
        self.profile = self.profile.take().or(other.profile);
        self.borrowed.extend(other.borrowed);
    }

    pub fn write(&self, file: &mut Value) {
        for ((keyname, name), definition) in &self.types {
            file.put(&[keyname, name], definition.clone());
        }
    }
}

impl Upgrader<'_> {
    /// The types that the file has been found to need, with all that they name.
    pub(super) fn written_out_definitions(&mut self) -> Definitions {
        let (types, mut all) = (self.model.types, Definitions::default());
        let mut pending = Vec::from_iter(self.names.written_out.iter().copied());
        let mut upgraders: HashMap<FileId, Upgrader> = HashMap::new();
        while let Some(id) = pending.pop() {
            let (kind, name) = (types.scope.definition(id).kind, types.name(id));
            if all.types.contains_key(&(kind.keyname(), name.to_string())) {
                continue;
            }
            // A dialect extends a normative type by one of the same name. The two become one definition.
            let layers = Vec::from_iter(types.ancestry(id).take_while(|&layer| types.name(layer) == name));
            let mut whole = Value::Null;
            for definition in layers.iter().rev().map(|&layer| types.scope.definition(layer)) {
                let file = types.scope.file(definition.name.span().file);
                let upgrader = upgraders.entry(file.id).or_insert_with(|| {
                    let mut upgrader = Upgrader::new(self.model, file, self.written_out);
                    upgrader.settle_types();
                    upgrader
                });
                let mut upgraded = upgrader.fields(kind.grammar().1, Some(definition.name.node()), &definition.body);
                if file.is_builtin() {
                    upgraded.take(&Path::of(&["metadata"]));
                } else {
                    let is_loss =
                        |finding: &mut Finding| finding.changes_meaning && definition.span().contains(finding.span);
                    let losses = upgrader.findings.extract_if(.., is_loss);
                    if is_unused_relationship_type(self.model, id) {
                        // The library keeps the type as it is, and the service does not depend on the copy.
                        self.findings.extend(losses.map(|loss| Finding {
                            changes_meaning: false,
                            keyname: None,
                            ..loss
                        }));
                    } else {
                        self.findings.extend(losses);
                    }
                }
                if whole != Value::Null {
                    upgraded.take(&Path::of(&["derived_from"]));
                }
                overlay(&mut whole, upgraded);
                all.profile = all.profile.take().or(upgrader.names.profile());
                all.borrowed.append(&mut upgrader.names.borrowed);
                pending.extend(std::mem::take(&mut upgrader.names.written_out));
                let named = self
                    .model
                    .topology
                    .repositories
                    .iter()
                    .filter(|name| definition.span().contains(name.span()));
                for name in named {
                    let written = file
                        .document()
                        .root
                        .as_ref()
                        .and_then(|root| root.get("repositories")?.get(name));
                    let repository = written.map(|written| upgrader.fields(&REPOSITORY, None, written));
                    all.types
                        .extend(repository.map(|repository| (("repositories", name.to_string()), repository)));
                }
            }
            all.types.insert((kind.keyname(), name.to_string()), whole);
        }
        all
    }

    /// The path of a script from the service's folder, where the type that names it is written out.
    pub(super) fn moved_path(&self, node: &Node) -> Option<Value> {
        let mut scripts = self
            .model
            .topology
            .artifact_files
            .iter()
            .filter(|_| self.written_out.has_file(self.file.id));
        let name = scripts
            .find(|name| name.span() == node.span())
            .filter(|name| path::names_a_file(name))?;
        let (place, _) = self.model.script(node).filter(|_| !name.starts_with('/'))?;
        Some(Value::Text(path::relative(&self.model.entry().path, &place)))
    }
}

/// Maps are merged, and lists of maps joined. Anything else is replaced.
fn overlay(base: &mut Value, layer: Value) {
    match (base, layer) {
        (Value::Map { entries: known, .. }, Value::Map { entries, .. }) => {
            for (key, value) in entries {
                match known.iter().position(|(other, _)| *other == key) {
                    // An empty list of valid types lifts the restriction.
                    Some(at) if value == Value::list([]) => drop(known.remove(at)),
                    Some(at) => overlay(&mut known[at].1, value),
                    None => known.push((key, value)),
                }
            }
        }
        (Value::List { items: known, .. }, Value::List { items, flow: false }) => known.extend(items),
        (base, layer) => *base = layer,
    }
}
