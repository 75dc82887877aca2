//! Translates the names of types, and records the imports and the copied types that the new names need.
//!
//! `tosca.nodes.Compute` becomes `simple:Compute`, which needs an import of the 2.0 profile. A 1.x file may also use
//! the types of a file that imports it, whereas a 2.0 file sees only what it imports itself.

use std::collections::{BTreeSet, HashMap};

use tela_text::collections::IndexSet;
use tela_text::{FileId, Span, path};
use tela_tosca::ast::{ImportSource, TypeKind};
use tela_tosca::project::{File, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Node, Value};

use super::{ServiceNames, Translator};
use crate::upgrade::types_to_copy::{TypesToCopy, is_empty_root};

/// What the type names of one file refer to, and what their translations have needed so far.
pub(super) struct TypeNames {
    /// The type that each name in the file refers to, by the span of the name.
    referenced_types: HashMap<Span, TypeId>,
    /// The name under which the file sees each type, with any namespace. It is empty if the service has no namespaces.
    visible_names: HashMap<TypeId, String>,
    /// The file itself and the files that it will import, directly or not.
    reachable_files: IndexSet<FileId>,
    /// The namespace for the 2.0 profile.
    profile_namespace: String,
    uses_profile: bool,
    /// The paths of the files whose types the file uses although it does not import them.
    pub extra_imports: BTreeSet<String>,
    /// The types that the file uses and that have to be copied.
    pub needed_copies: BTreeSet<TypeId>,
}

impl TypeNames {
    /// `source_files` are the files whose text goes into the translation of `file`.
    pub fn new(
        model: SemanticModel,
        file: &File,
        source_files: &IndexSet<FileId>,
        types_to_copy: &TypesToCopy,
        service_names: &ServiceNames,
    ) -> Self {
        let scope = &model.types.scope;
        let references = source_files
            .iter()
            .filter_map(|file| service_names.references.get(file));
        let mut visible_names = HashMap::new();
        if service_names.has_namespaces {
            visible_names.extend(
                TypeKind::ALL
                    .into_iter()
                    .flat_map(|kind| scope.visible_types(file.id, kind)),
            );
        }
        Self {
            referenced_types: references.flatten().copied().collect(),
            visible_names,
            reachable_files: reachable_files(model, file, types_to_copy),
            profile_namespace: service_names.profile_namespace.clone(),
            uses_profile: false,
            extra_imports: BTreeSet::new(),
            needed_copies: BTreeSet::new(),
        }
    }

    /// The namespace of the 2.0 profile, if a translated name uses it.
    pub fn used_profile_namespace(&self) -> Option<String> {
        self.uses_profile.then(|| self.profile_namespace.clone())
    }

    /// The type that a node refers to, if the node is the name of a type.
    pub fn type_named_by(&self, node: &Node) -> Option<TypeId> {
        self.referenced_types.get(&node.span()).copied()
    }
}

/// The file itself, and the files that it imports, directly or not, after the upgrade.
fn reachable_files(model: SemanticModel, file: &File, types_to_copy: &TypesToCopy) -> IndexSet<FileId> {
    let mut reachable = IndexSet::default();
    // Definitions that are copied out of a file do not take the imports of that file along.
    if file.is_builtin() || types_to_copy.includes_file(file.id) {
        return reachable;
    }

    reachable.insert(file.id);
    let mut next = 0;
    while let Some(&importer) = reachable.get_index(next) {
        next += 1;
        for (import, resolution) in model.types.scope.imports(importer) {
            if !matches!(import.source, Some(ImportSource::Parent(_))) {
                let imported = resolution.files().iter().map(|imported| imported.id);
                reachable.extend(imported.filter(|&id| !types_to_copy.includes_file(id)));
            }
        }
    }
    reachable
}

impl<'a> Translator<'a> {
    /// Whether a node names a normative root type that adds nothing, and that the upgraded project will not have.
    pub(super) fn names_dropped_root_type(&self, node: &Node) -> bool {
        let types = self.model.types;
        self.type_names.type_named_by(node).is_some_and(|id| {
            types.scope.is_normative_type(id)
                && is_empty_root(types, id)
                && !self.types_to_copy.includes_built_in(types.name(id))
        })
    }

    /// Translates `node`, which is a name of the type `id`.
    pub(super) fn translate_type_name(&mut self, node: &Node, id: TypeId) -> Value {
        let types = self.model.types;
        let new_name = if types.scope.is_primitive_type(id) && types.name(id).as_str() == "null" {
            "nil".to_owned()
        } else if let Some(successor) = self.successor_in_profile(id) {
            self.type_names.uses_profile = true;
            format!("{}:{successor}", self.type_names.profile_namespace)
        } else {
            self.make_type_available(node, id)
        };
        self.rename_scalar(node, &new_name)
    }

    /// The name of the type of the 2.0 profile that replaces a type, if one does.
    fn successor_in_profile(&self, id: TypeId) -> Option<&'a str> {
        let types = self.model.types;
        let name = types.name(id).as_str();
        if types.scope.is_primitive_type(id) {
            // These types are part of the language in 1.x, and part of the profile in 2.0.
            (name == "range" || name.starts_with("scalar-unit.")).then_some(name)
        } else if self.types_to_copy.includes_built_in(name) {
            None
        } else {
            types.scope.successor(id).map(|successor| successor.as_str())
        }
    }

    /// Records the copy or the import that the file needs in order to name a type, if any, and returns the name.
    fn make_type_available(&mut self, node: &Node, id: TypeId) -> String {
        let scope = &self.model.types.scope;
        let name = self.model.types.name(id);
        let defining_file = scope.file(name.span().file);
        let is_built_in = defining_file.is_builtin();

        if is_built_in && !scope.is_primitive_type(id) && defining_file.document().version.can_upgrade() {
            if self.type_names.needed_copies.insert(id) {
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
        } else if self.types_to_copy.includes_file(defining_file.id) {
            if self.type_names.needed_copies.insert(id) {
                let library = path::file_name(&defining_file.path);
                self.remark(
                    node,
                    format!("`{library}` stays 1.x, so the project now has its own `{name}`"),
                );
            }
        } else if !is_built_in && !self.type_names.reachable_files.contains(&defining_file.id) {
            self.type_names.extra_imports.insert(defining_file.path.clone());
        } else if let Some(visible_name) = self.type_names.visible_names.get(&id) {
            return visible_name.clone();
        }
        name.to_string()
    }
}
