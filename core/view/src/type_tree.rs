//! The types that the entry file can name, each below its parent.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_diagram::Family;
use tela_rewrite::edit::Subject;
use tela_text::{Region, Severity, Span};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Meaning;

use crate::graph::worst;
use crate::palette::origin;

/// A type in the tree of derivation. Its descendants follow it, and the kinds come one after another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeEntry {
    /// What it is a type of.
    pub kind: TypeKind,
    /// The name to write in the entry file.
    pub name: String,
    /// How many of its ancestors are above it.
    pub depth: usize,
    /// The profile or the file that defines it.
    pub origin: String,
    /// Whether it is in a file of the project, and so can be edited.
    pub is_editable: bool,
    /// Whether it is the entry file's, or else in a file that is part of no profile.
    pub is_own: bool,
    /// The first line of its own description.
    pub summary: String,
    /// What a node of it is for.
    pub family: Family,
    /// How often the entry file and its imports name it.
    pub uses: usize,
    /// The worst problem in it.
    pub problem: Option<Severity>,
    /// Its text.
    pub region: Region,
}

impl TypeEntry {
    /// The kinds in the order of the tree, the most used first.
    pub const KINDS: &[TypeKind] = {
        use TypeKind::*;
        &[Node, Capability, Relationship, Data, Interface, Artifact, Group, Policy]
    };
}

pub fn type_tree(model: SemanticModel, diagnostics: &[Diagnostic]) -> Vec<TypeEntry> {
    let (types, scope) = (model.types, &model.types.scope);
    let (mut uses, mut seen): (HashMap<Span, usize>, HashSet<Span>) = Default::default();
    for reference in model
        .index
        .references
        .iter()
        .filter(|reference| !scope.file(reference.name.span().file).is_builtin())
    {
        if let (Meaning::Defined(span), true) = (reference.meaning, seen.insert(reference.name.span())) {
            *uses.entry(span).or_default() += 1;
        }
    }
    let own_files: HashSet<_> = scope
        .files()
        .map(|file| file.id)
        .filter(|&id| id == model.entry().id || scope.is_own(id))
        .collect();
    let mut tree = Vec::new();
    for &kind in TypeEntry::KINDS {
        let mut names = model.visible(kind);
        names.retain(|&id, _| !scope.is_language_type(id));
        let mut children: HashMap<Option<TypeId>, Vec<TypeId>> = HashMap::new();
        for &id in names.keys().rev() {
            children
                .entry(types.ancestry(id).skip(1).find(|ancestor| names.contains_key(ancestor)))
                .or_default()
                .push(id);
        }
        let mut pending = Vec::from_iter(children.remove(&None).into_iter().flatten().map(|id| (id, 0)));
        while let Some((id, depth)) = pending.pop() {
            pending.extend(
                children
                    .remove(&Some(id))
                    .into_iter()
                    .flatten()
                    .map(|child| (child, depth + 1)),
            );
            let definition = scope.definition(id);
            let file = scope.file(definition.name.span().file);
            tree.push(TypeEntry {
                kind,
                name: names[&id].clone(),
                depth,
                origin: origin(types, id).to_owned(),
                is_editable: !file.is_builtin(),
                is_own: own_files.contains(&file.id),
                summary: definition
                    .description
                    .iter()
                    .flat_map(|text| text.trim().lines().take(1))
                    .collect(),
                family: crate::palette::family_of(types, Some(id).filter(|_| kind == TypeKind::Node)),
                uses: uses.get(&definition.name.span()).copied().unwrap_or_default(),
                problem: worst(diagnostics, definition.span()),
                region: file.region(definition.span()),
            });
        }
    }
    tree
}

/// None if the entry file cannot name the type.
pub(super) fn type_subject(model: SemanticModel, id: TypeId) -> Option<Subject> {
    let definition = model.types.scope.definition(id);
    let plain = Some(definition.name.to_string()).filter(|name| model.type_named(definition.kind, name) == Some(id));
    let name = plain.or_else(|| model.visible(definition.kind).swap_remove(&id))?;
    (!model.types.scope.is_language_type(id)).then_some(Subject::Type(definition.kind, name))
}
