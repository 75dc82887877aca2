//! The names of types, and the imports that they take. A 2.0 file sees only what it imports itself.

use std::collections::{BTreeSet, HashMap};

use tela_text::collections::IndexSet;
use tela_text::{FileId, Span, free_name, path};
use tela_tosca::ast::{ImportSource, TypeKind};
use tela_tosca::project::{File, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Meaning;
use tela_yaml::{Node, Value};

use super::upgrader::Upgrader;
use super::written_out::WrittenOut;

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
    pub borrowed: BTreeSet<String>,
    /// The types that it uses and that have to be written out.
    pub written_out: BTreeSet<TypeId>,
}

impl Names {
    pub fn new(model: SemanticModel, file: &File, sources: &IndexSet<FileId>, written_out: &WrittenOut) -> Self {
        let scope = &model.types.scope;
        let ids: HashMap<Span, TypeId> = scope.type_ids().map(|id| (model.types.name(id).span(), id)).collect();
        let own = model
            .index
            .references
            .iter()
            .filter(|reference| sources.contains(&reference.name.span().file));
        let meanings = own.filter_map(|reference| match reference.meaning {
            Meaning::Defined(span) => Some((reference.name.span(), *ids.get(&span)?)),
            _ => None,
        });
        let mut reached = IndexSet::from_iter([file.id]);
        let mut next = 0;
        while let Some(&importer) = reached.get_index(next) {
            next += 1;
            let imports = scope
                .imports(importer)
                .filter(|(import, _)| !matches!(import.source, Some(ImportSource::Parent(_))));
            let files = imports.flat_map(|(_, found)| found.files()).map(|imported| imported.id);
            reached.extend(files.filter(|&imported| !written_out.has_file(imported)));
        }
        // The definitions of a file that is written out leave its imports behind.
        if file.is_builtin() || written_out.has_file(file.id) {
            reached.clear();
        }
        let is_taken = |prefix: &str| {
            let mut names = scope.type_ids().filter_map(|id| model.types.name(id).split_once(':'));
            names.any(|(other, _)| other == prefix)
                || scope
                    .files()
                    .flat_map(|file| &file.document().imports)
                    .any(|import| import.prefix.as_deref() == Some(prefix))
        };
        Self {
            meanings: meanings.collect(),
            spelt: TypeKind::ALL
                .into_iter()
                .flat_map(|kind| scope.visible(file.id, kind))
                .collect(),
            prefix: free_name(["simple".to_owned()], is_taken),
            uses_profile: false,
            reached,
            borrowed: BTreeSet::new(),
            written_out: BTreeSet::new(),
        }
    }

    /// The namespace of the 2.0 profile, if the file names a type of it.
    pub fn profile(&self) -> Option<String> {
        self.uses_profile.then(|| self.prefix.clone())
    }

    pub fn meaning(&self, node: &Node) -> Option<TypeId> {
        self.meanings.get(&node.span()).copied()
    }
}

impl Upgrader<'_> {
    /// Whether a name is that of a normative type which adds nothing, and which 2.0 has done away with.
    pub(super) fn names_empty_root(&self, node: &Node) -> bool {
        let types = self.model.types;
        self.names.meaning(node).is_some_and(|id| {
            types.scope.is_normative_type(id)
                && types.scope.successor(id).is_none()
                && types.name(id).ends_with(".Root")
                && !self.written_out.has(types.name(id))
        })
    }

    pub(super) fn type_name(&mut self, node: &Node, id: TypeId) -> Value {
        let (scope, name) = (&self.model.types.scope, self.model.types.name(id));
        let successor = match name.as_str() {
            "null" if scope.is_language_type(id) => return self.respell(node, "nil"),
            own if scope.is_language_type(id) => {
                Some(own).filter(|name| *name == "range" || name.starts_with("scalar-unit."))
            }
            _ if self.written_out.has(name) => None,
            _ => scope.successor(id).map(|successor| successor.as_str()),
        };
        let home = scope.file(name.span().file);
        let new = match successor {
            Some(successor) => {
                self.names.uses_profile = true;
                format!("{}:{successor}", self.names.prefix)
            }
            None if home.is_builtin() && !scope.is_language_type(id) && home.document().version.can_upgrade() => {
                if self.names.written_out.insert(id) {
                    let reason = if scope.successor(id).is_some() {
                        "cannot stand in for"
                    } else {
                        "has no"
                    };
                    self.remark(
                        node,
                        format!("the 2.0 profile {reason} `{name}`, so the project now defines it"),
                    );
                }
                name.to_string()
            }
            None if self.written_out.has_file(home.id) => {
                if self.names.written_out.insert(id) {
                    let library = path::file_name(&home.path);
                    self.remark(
                        node,
                        format!("`{library}` stays 1.x, so the project now has its own `{name}`"),
                    );
                }
                name.to_string()
            }
            None if !home.is_builtin() && !self.names.reached.contains(&home.id) => {
                self.names.borrowed.insert(home.path.clone());
                name.to_string()
            }
            None => self.names.spelt.get(&id).map_or(name.to_string(), String::clone),
        };
        self.respell(node, &new)
    }
}
