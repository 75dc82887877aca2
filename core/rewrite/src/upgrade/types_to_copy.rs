//! Decides which 1.x types are copied into the upgraded project, as 2.0 definitions under their old names.
//!
//! A built-in type that has no successor in the 2.0 profile is always copied where it is used. A [`CopyStrategy`] adds
//! normative types whose successors behave differently, and the types of *libraries*: imported 1.x files that the
//! caller does not allow to change.

use std::collections::{BTreeSet, HashSet};

use tela_text::collections::HashMap;
use tela_text::{FileId, Span};
use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{NameResolution, Types};
use tela_yaml::Name;

/// Which types an attempt copies, besides the built-in types that have no successor.
#[derive(Clone, Debug, Default)]
pub(super) struct CopyStrategy {
    pub normative_types: NormativeTypes,
    /// Whether the types of libraries are copied. The result then no longer imports the libraries.
    pub copies_libraries: bool,
}

/// The normative types that are copied although they have a successor.
#[derive(Clone, Debug)]
pub(super) enum NormativeTypes {
    /// The types with these names, and all that refer to them.
    Only(BTreeSet<String>),
    All,
}

impl Default for NormativeTypes {
    fn default() -> Self {
        Self::Only(BTreeSet::new())
    }
}

/// A [`CopyStrategy`] applied to one service: the types that are copied wherever they are used.
pub(super) struct TypesToCopy {
    built_in_names: HashSet<String>,
    libraries: HashSet<FileId>,
}

impl TypesToCopy {
    pub fn new(model: SemanticModel, strategy: &CopyStrategy, may_change: &dyn Fn(&str) -> bool) -> Self {
        let mut names = match &strategy.normative_types {
            NormativeTypes::Only(names) => names.iter().cloned().collect(),
            NormativeTypes::All => all_normative_names(model.types),
        };

        // The 2.0 profile knows nothing of a copied type. So a type that refers to a copied one is copied too.
        let uses = BuiltInUses::of(model);
        while let Some((user, _)) = uses
            .among_built_in_types
            .iter()
            .find(|(user, used)| names.contains(used.as_str()) && !names.contains(user.as_str()))
        {
            names.insert(user.to_string());
        }
        names.extend(uses.needed_empty_roots);

        let mut libraries = HashSet::new();
        if strategy.copies_libraries {
            let files = model.types.scope.files();
            let unchangeable = files.filter(|file| file.document().version.can_upgrade() && !may_change(&file.path));
            libraries.extend(unchangeable.map(|file| file.id));
        }
        Self {
            built_in_names: names,
            libraries,
        }
    }

    /// Whether the built-in type of this name is copied, even if it has a successor or could be left out.
    pub fn includes_built_in(&self, name: &str) -> bool {
        self.built_in_names.contains(name)
    }

    /// Whether a file is a library whose types are copied.
    pub fn includes_file(&self, file: FileId) -> bool {
        self.libraries.contains(&file)
    }
}

/// Where a service and the built-in files refer to built-in types.
#[derive(Default)]
struct BuiltInUses<'a> {
    /// The name of each built-in type that refers to another, with the name of that other type.
    among_built_in_types: Vec<(&'a Name, &'a Name)>,
    /// The empty root types that the project names other than as a parent. As a parent, they are just left out.
    needed_empty_roots: Vec<String>,
}

impl<'a> BuiltInUses<'a> {
    fn of(model: SemanticModel<'a>) -> Self {
        let types = model.types;
        let scope = &types.scope;
        let built_in_types = scope
            .all_files()
            .filter(|file| file.is_builtin())
            .flat_map(|file| &file.document().types);
        let built_in_types: HashMap<Span, TypeId> = built_in_types
            .filter_map(|definition| Some((definition.name.span(), scope.type_around(definition.name.span())?)))
            .collect();
        let empty_roots: Vec<TypeId> = built_in_types
            .values()
            .copied()
            .filter(|&id| is_empty_root(types, id))
            .collect();

        let mut uses = Self::default();
        for reference in model.index.references() {
            let NameResolution::Defined(definition) = reference.resolution else {
                continue;
            };
            let Some(&used) = built_in_types.get(&definition) else {
                continue;
            };

            let span = reference.name.span();
            if scope.file(span.file).is_builtin() {
                let user = scope.type_around(span);
                uses.among_built_in_types
                    .extend(user.map(|user| (types.name(user), types.name(used))));
            } else if empty_roots.contains(&used) {
                let parent_of_user = scope
                    .type_around(span)
                    .and_then(|user| scope.definition(user).derived_from.as_ref());
                if parent_of_user.is_none_or(|parent| parent.span() != span) {
                    uses.needed_empty_roots.push(types.name(used).to_string());
                }
            }
        }
        uses
    }
}

/// The names of all normative types that are worth copying.
fn all_normative_names(types: &Types) -> HashSet<String> {
    let scope = &types.scope;
    // All capability types derive from their root, so a requirement that has to be widened may need that root.
    let is_useful = |id: TypeId| !is_empty_root(types, id) || scope.definition(id).kind == TypeKind::Capability;
    scope
        .type_ids()
        .filter(|&id| scope.is_normative_type(id) && is_useful(id))
        .map(|id| types.name(id).to_string())
        .collect()
}

/// Whether a built-in type is a root that defines nothing and has no successor, such as `tosca.datatypes.Root`.
pub(super) fn is_empty_root(types: &Types, id: TypeId) -> bool {
    types.scope.successor(id).is_none() && types.name(id).ends_with(".Root")
}

/// Whether a type is a relationship type that no relationship of a service has, or can get by default.
///
/// Nothing that is deployed depends on such a type, so it does no harm if its copy loses something.
pub(super) fn is_unused_relationship_type(model: SemanticModel, id: TypeId) -> bool {
    let (types, topology) = (model.types, model.topology);
    if types.scope.definition(id).kind != TypeKind::Relationship {
        return false;
    }

    let mut used_types: Vec<TypeId> = topology
        .entities
        .iter()
        .filter_map(|entity| entity.members.type_id)
        .collect();
    for node in topology.node_ids() {
        let Some(node_type) = model.type_of(node) else { continue };
        for requirement in node_type.requirements.values() {
            if requirement.count.min > 0 || topology.is_requirement_mapped(node, &requirement.name) {
                used_types.extend(requirement.relationship.type_id);
            }
        }
    }
    !used_types.into_iter().any(|used| types.is_a(used, id))
}
