//! The names of types, and the imports that they take. A 2.0 file sees only what it imports itself.

use std::collections::{BTreeSet, HashMap};

use super::Upgrader;
use crate::edit::free_name;
use crate::model::TypeKind;
use crate::project::{File, SIMPLE_2_NAMES, TypeId, path};
use crate::tables::IndexSet;
use crate::text::{FileId, Span};
use crate::topology::Facts;
use crate::types::Meaning;
use crate::yaml::{Node, Value};

pub(super) struct Names {
    /// The type that each name in the file stands for.
    meanings: HashMap<Span, TypeId>,
    spelt: HashMap<TypeId, String>,
    /// The namespace of the 2.0 profile.
    prefix: String,
    uses_profile: bool,
    /// The files that the file imports, directly or not.
    reached: IndexSet<FileId>,
    /// The paths of those whose types it has only through its importer.
    borrowed: BTreeSet<String>,
    /// The built-in types that it uses and that 2.0 lacks.
    orphans: BTreeSet<TypeId>,
}

impl Names {
    pub fn new(facts: Facts, file: &File) -> Self {
        let scope = &facts.types.scope;
        let ids: HashMap<Span, TypeId> = scope.type_ids().map(|id| (facts.types.name(id).span(), id)).collect();
        let own = facts.index.references.iter().filter(|own| own.name.span().file == file.id);
        let meanings = own.filter_map(|own| match own.meaning {
            Meaning::Defined(span) => Some((own.name.span(), *ids.get(&span)?)),
            _ => None,
        });
        let mut reached = IndexSet::from_iter([file.id]);
        let mut next = 0;
        while let Some(&importer) = reached.get_index(next) {
            next += 1;
            reached.extend(scope.imports(importer).flat_map(|(_, found)| found.files()).map(|own| own.id));
        }
        let is_taken = |prefix: &str| {
            let mut names = scope.type_ids().filter_map(|id| facts.types.name(id).split_once(':'));
            names.any(|(own, _)| own == prefix)
                || scope
                    .files()
                    .flat_map(|own| &own.document().imports)
                    .any(|own| own.prefix.as_deref() == Some(prefix))
        };
        Self {
            meanings: meanings.collect(),
            spelt: TypeKind::ALL.into_iter().flat_map(|kind| scope.visible(file.id, kind)).collect(),
            prefix: free_name(["simple".to_owned()], is_taken),
            uses_profile: false,
            reached,
            borrowed: BTreeSet::new(),
            orphans: BTreeSet::new(),
        }
    }

    pub fn meaning(&self, node: &Node) -> Option<TypeId> {
        self.meanings.get(&node.span()).copied()
    }
}

impl Upgrader<'_> {
    /// Whether a name is that of a normative type which adds nothing, and which 2.0 has done away with.
    pub(super) fn names_empty_root(&self, node: &Node) -> bool {
        let types = self.facts.types;
        self.names.meaning(node).is_some_and(|id| {
            types.scope.is_normative_type(id)
                && types.scope.successor(id).is_none()
                && types.name(id).ends_with(".Root")
        })
    }

    pub(super) fn type_name(&mut self, node: &Node, id: TypeId) -> Value {
        let (scope, name) = (&self.facts.types.scope, self.facts.types.name(id));
        let successor = match name.as_str() {
            "null" if scope.is_language_type(id) => return self.respell(node, "nil"),
            own if scope.is_language_type(id) => {
                Some(own).filter(|own| *own == "range" || own.starts_with("scalar-unit."))
            }
            _ => scope.successor(id).map(|own| own.as_str()),
        };
        let home = scope.file(name.span().file);
        let new = match successor {
            Some(successor) => {
                self.names.uses_profile = true;
                format!("{}:{successor}", self.names.prefix)
            }
            None if home.is_builtin() && !scope.is_language_type(id) && !home.document().version.is_2() => {
                if self.names.orphans.insert(id) {
                    self.remark(node, format!("the 2.0 profile has no `{name}`, so this file now defines it"));
                }
                name.to_string()
            }
            None if !home.is_builtin() && !self.names.reached.contains(&home.id) => {
                self.names.borrowed.insert(path::relative(&self.file.path, &home.path));
                name.to_string()
            }
            None => self.names.spelt.get(&id).map_or(name.to_string(), String::clone),
        };
        self.respell(node, &new)
    }

    /// The 2.0 form of a built-in type of 1.x. What it names in turn is added to this file's needs.
    fn built_in_definition(&mut self, id: TypeId) -> Value {
        let scope = &self.facts.types.scope;
        let definition = scope.definition(id);
        let mut upgrader = Upgrader::new(self.facts, scope.file(definition.name.span().file));
        upgrader.settle_types();
        let upgraded = upgrader.fields(definition.kind.grammar().1, Some(definition.name.node()), &definition.body);
        self.names.uses_profile |= upgrader.names.uses_profile;
        self.names.orphans.extend(upgrader.names.orphans);
        upgraded
    }

    /// Adds to the upgraded file what its names need.
    pub(super) fn supply_names(&mut self, file: &mut Value) {
        let mut defined = BTreeSet::new();
        while let Some(&id) = self.names.orphans.difference(&defined).next() {
            defined.insert(id);
            let definition = self.facts.types.scope.definition(id);
            file.put(&[definition.kind.keyname(), &definition.name], self.built_in_definition(id));
        }
        let Names { prefix, uses_profile, borrowed, .. } = &self.names;
        borrowed.iter().for_each(|path| file.push(&["imports"], Value::text(path)));
        if *uses_profile {
            let import =
                [("profile", SIMPLE_2_NAMES[0]), ("namespace", prefix)].map(|(key, text)| (key, Value::text(text)));
            file.push(&["imports"], Value::map(import));
        }
    }
}
