//! The built-in types of 1.x that an upgraded project defines itself, since the 2.0 profile lacks them or says
//! something else.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::upgrader::Upgrader;
use crate::model::TypeKind;
use crate::project::TypeId;
use crate::topology::Facts;
use crate::types::Meaning;
use crate::yaml::{Path, Value};

/// Which of the normative types that have a successor in the 2.0 profile keep their 1.x definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Retained {
    /// These, by name, and all that build on them.
    Only(BTreeSet<String>),
    All,
}

/// The names of the built-in types of one service that are written out wherever they are used.
pub(super) struct WrittenOut(HashSet<String>);

impl WrittenOut {
    pub fn new(facts: Facts, retained: &Retained) -> Self {
        let (types, scope) = (facts.types, &facts.types.scope);
        let is_empty_root = |id: TypeId| scope.successor(id).is_none() && types.name(id).ends_with(".Root");
        let normative = || scope.type_ids().filter(|&id| scope.is_normative_type(id));
        let mut names: HashSet<String> = match retained {
            Retained::Only(names) => names.iter().cloned().collect(),
            Retained::All => {
                normative().filter(|&id| !is_empty_root(id)).map(|id| types.name(id).to_string()).collect()
            }
        };
        let (mut among_built_in, mut used_roots) = (Vec::new(), Vec::new());
        for reference in &facts.index.references {
            let Meaning::Defined(definition) = reference.meaning else { continue };
            let Some(named) = scope.type_around(definition).filter(|_| scope.file(definition.file).is_builtin()) else {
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
        while let Some((user, _)) =
            among_built_in.iter().find(|(user, named)| names.contains(named.as_str()) && !names.contains(user.as_str()))
        {
            names.insert(user.to_string());
        }
        names.extend(used_roots);
        Self(names)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}

/// Built-in types of 1.x as 2.0 definitions, and what those need in turn.
#[derive(Default)]
pub(super) struct Definitions {
    pub types: BTreeMap<(TypeKind, String), Value>,
    /// The namespace under which they name types of the 2.0 profile, if they do.
    pub profile: Option<String>,
    /// The paths of the project's files whose types they name.
    pub borrowed: BTreeSet<String>,
}

impl Definitions {
    /// Whether both can be in one file. The versions and dialects of 1.x differ on some types.
    pub fn agrees_with(&self, other: &Self) -> bool {
        other.types.iter().all(|(name, definition)| self.types.get(name).is_none_or(|same| same == definition))
            && self.profile.as_ref().zip(other.profile.as_ref()).is_none_or(|(a, b)| a == b)
    }

    pub fn extend(&mut self, other: Self) {
        self.types.extend(other.types);
        self.profile = self.profile.take().or(other.profile);
        self.borrowed.extend(other.borrowed);
    }

    pub fn write(&self, file: &mut Value) {
        for ((kind, name), definition) in &self.types {
            file.put(&[kind.keyname(), name], definition.clone());
        }
    }
}

impl Upgrader<'_> {
    /// The built-in types that the file has been found to need, with all that they name.
    pub(super) fn built_in_definitions(&self) -> Definitions {
        let (types, mut all) = (self.facts.types, Definitions::default());
        let mut pending = Vec::from_iter(self.names.built_in.iter().copied());
        while let Some(id) = pending.pop() {
            let (kind, name) = (types.scope.definition(id).kind, types.name(id));
            if all.types.contains_key(&(kind, name.to_string())) {
                continue;
            }
            // A dialect extends a normative type by one of the same name. The two become one definition.
            let layers = Vec::from_iter(types.ancestry(id).take_while(|&layer| types.name(layer) == name));
            let mut whole = Value::Null;
            for &layer in layers.iter().rev() {
                let definition = types.scope.definition(layer);
                let file = types.scope.file(definition.name.span().file);
                let mut upgrader = Upgrader::new(self.facts, file, self.written_out);
                upgrader.settle_types();
                let mut upgraded = upgrader.fields(kind.grammar().1, Some(definition.name.node()), &definition.body);
                upgraded.take(&Path::of(&["metadata"]));
                if whole != Value::Null {
                    upgraded.take(&Path::of(&["derived_from"]));
                }
                overlay(&mut whole, upgraded);
                all.profile = all.profile.take().or(upgrader.names.profile());
                all.borrowed.extend(upgrader.names.borrowed);
                pending.extend(upgrader.names.built_in);
            }
            all.types.insert((kind, name.to_string()), whole);
        }
        all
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
