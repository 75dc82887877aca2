//! Describes the types that the entry file can name, as a tree in which each type is below its parent.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_diagram::NodeFamily;
use tela_text::collections::IndexMap;
use tela_text::{FileId, Region, Severity, Span};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{NameResolution, Types};

use crate::diagnostics::worst_severity;
use crate::type_labels::{family_of, type_origin};

/// One row in the tree of types.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeEntry {
    /// Whether it is a node type, a data type, and so on.
    pub kind: TypeKind,
    /// The name to write in the entry file.
    pub name: String,
    /// How many of the type's ancestors are in the tree.
    pub depth: usize,
    /// The profile or the file that defines the type.
    pub origin: String,
    /// Whether the type is in a file of the project, as opposed to built in.
    pub is_editable: bool,
    /// Whether the type is in the entry file, or in another file of the project that is not part of a profile.
    pub is_own: bool,
    /// The first line of the type's own description.
    pub summary: String,
    /// The broad kind of node, if it is a node type.
    pub family: NodeFamily,
    /// How often the entry file and its imports name the type.
    pub uses: usize,
    /// The highest severity among the problems in its definition.
    pub problem: Option<Severity>,
    /// Where its definition is written.
    pub region: Region,
}

impl TypeEntry {
    /// The kinds of type in the order of the tree, which starts with those that are used most.
    pub const KINDS: &[TypeKind] = {
        use TypeKind::*;
        &[Node, Capability, Relationship, Data, Interface, Artifact, Group, Policy]
    };
}

/// The rows of the tree, kind by kind. Each type is followed by the types that derive from it.
pub fn type_tree(model: SemanticModel, diagnostics: &[Diagnostic]) -> Vec<TypeEntry> {
    let types = model.types;
    let scope = &types.scope;
    let use_counts = count_uses(model);
    let file_ids = scope.files().map(|file| file.id);
    let own_files: HashSet<FileId> = file_ids
        .filter(|&id| id == model.entry().id || scope.is_editable(id))
        .collect();

    let mut tree = Vec::new();
    for &kind in TypeEntry::KINDS {
        let mut names = model.visible_types(kind);
        names.retain(|&id, _| !scope.is_primitive_type(id));

        for (id, depth) in depth_first_order(types, &names) {
            let definition = scope.definition(id);
            let file = scope.file(definition.name.span().file);
            let description = definition.description.as_deref().unwrap_or_default();
            tree.push(TypeEntry {
                kind,
                name: names[&id].clone(),
                depth,
                origin: type_origin(types, id).to_owned(),
                is_editable: !file.is_builtin(),
                is_own: own_files.contains(&file.id),
                summary: description.trim().lines().next().unwrap_or_default().to_owned(),
                family: family_of(types, (kind == TypeKind::Node).then_some(id)),
                uses: use_counts.get(&definition.name.span()).copied().unwrap_or_default(),
                problem: worst_severity(diagnostics, definition.span()),
                region: file.region(definition.span()),
            });
        }
    }
    tree
}

/// How many places in the project's files refer to each definition, by the span of the definition's name.
fn count_uses(model: SemanticModel) -> HashMap<Span, usize> {
    let mut counts = HashMap::new();
    // The index has a reference once for each use of a YAML alias around it.
    let mut seen = HashSet::new();
    for reference in model.index.references() {
        let place = reference.name.span();
        if !model.types.scope.file(place.file).is_builtin()
            && seen.insert(place)
            && let NameResolution::Defined(definition) = reference.resolution
        {
            *counts.entry(definition).or_default() += 1;
        }
    }
    counts
}

/// Each of the visible types with its depth, where a type's parent is its nearest ancestor that is visible too.
fn depth_first_order(types: &Types, visible: &IndexMap<TypeId, String>) -> Vec<(TypeId, usize)> {
    // The children are listed in reverse, so that the stack below yields them in their order.
    let mut children: HashMap<Option<TypeId>, Vec<TypeId>> = HashMap::new();
    for &id in visible.keys().rev() {
        let parent = types
            .ancestry(id)
            .skip(1)
            .find(|ancestor| visible.contains_key(ancestor));
        children.entry(parent).or_default().push(id);
    }

    let roots = children.remove(&None).unwrap_or_default();
    let mut stack: Vec<(TypeId, usize)> = roots.into_iter().map(|root| (root, 0)).collect();
    let mut order = Vec::new();
    while let Some((id, depth)) = stack.pop() {
        order.push((id, depth));
        for child in children.remove(&Some(id)).unwrap_or_default() {
            stack.push((child, depth + 1));
        }
    }
    order
}
