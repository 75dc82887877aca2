//! Resolves each type after its parent, so that it starts from all that it inherits.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Index, Members, Primitive, Resolver, Schema, Type, Types};
use crate::ast::{TypeDefinition, TypeKind};
use crate::project::{Scope, TypeId};

/// Each type holds what it inherits, so the cost of a chain grows with the square of its length.
pub(super) const MOST_ANCESTORS: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lineage {
    #[default]
    Root,
    Parent(TypeId),
    UnknownParent,
    /// The type is where a cycle of derivation was cut.
    Cycle,
    TooDeep,
}

impl Lineage {
    pub fn parent(self) -> Option<TypeId> {
        match self {
            Self::Parent(id) => Some(id),
            _ => None,
        }
    }

    pub fn is_broken(self) -> bool {
        !matches!(self, Self::Root | Self::Parent(_))
    }
}

impl Types {
    pub fn new(scope: Scope, index: &mut Index) -> Self {
        let mut types = Self {
            resolved: scope.type_ids().map(|_| Type::default()).collect(),
            successors: scope.successions().collect(),
            scope,
            functions: HashMap::new(),
        };
        let mut lineages: Vec<Lineage> = types
            .scope
            .type_ids()
            .map(|id| types.written_lineage(id, index))
            .collect();
        types.settle_redefinitions(&mut lineages);
        let mut order = parents_first(&mut lineages);
        order.sort_by_key(|&id| types.scope.definition(id).kind);
        for id in order {
            types.resolved[id.0] = Resolver { types: &types, index }.resolve_type(id, lineages[id.0]);
        }
        let functions = types.scope.files().flat_map(|file| file.document().all_functions());
        types.functions = functions
            .map(|function| {
                (
                    function.name.span(),
                    Resolver { types: &types, index }.signatures(function),
                )
            })
            .collect();
        types.refine_functions();
        types
    }

    /// A service's refinement of a function keeps the signatures of the original, and may add more.
    fn refine_functions(&mut self) {
        let services = self.scope.files().filter_map(|file| file.document().service.as_ref());
        for refinement in services.flat_map(|service| &service.functions) {
            let Some(original) = self.scope.refined_function(&refinement.name) else {
                continue;
            };
            let (original_name, own_name) = (original.name.span(), refinement.name.span());
            let mut signatures = self.functions.get(&original_name).cloned().unwrap_or_default();
            let kept = signatures.len();
            signatures.extend(self.functions.get(&own_name).into_iter().flatten().skip(kept).cloned());
            // Within one file, the name leads to the original.
            if original_name.file == own_name.file {
                self.functions.insert(original_name, signatures.clone());
            }
            self.functions.insert(own_name, signatures);
        }
    }

    fn written_lineage(&self, id: TypeId, index: &mut Index) -> Lineage {
        let definition = self.scope.definition(id);
        let Some(parent) = &definition.derived_from else {
            return if definition.members.is_flawed {
                Lineage::UnknownParent
            } else {
                Lineage::Root
            };
        };
        // The specification derives its own root types from this one, which it never defines (1.3 section 5.9.1).
        if parent.as_str() == "tosca.entity.Root" && self.lookup(parent, definition.kind).found().is_none() {
            return Lineage::Root;
        }
        // That is how a dialect's built-in file extends a normative type.
        if *parent == definition.name && self.scope.is_normative_type(id) {
            return self
                .scope
                .normative_type(definition.kind, parent, id)
                .map_or(Lineage::UnknownParent, Lineage::Parent);
        }
        Resolver { types: self, index }
            .type_named(parent, definition.kind)
            .map_or(Lineage::UnknownParent, Lineage::Parent)
    }

    /// The versions of 1.x differ on which of two normative types derives from the other. Where a project's copy of
    /// one would so make a cycle, the built-in child keeps its built-in parent, which counts as that copy.
    fn settle_redefinitions(&mut self, lineages: &mut [Lineage]) {
        for id in self.scope.type_ids().filter(|&id| self.scope.is_normative_type(id)) {
            let Some(copy) = lineages[id.0]
                .parent()
                .filter(|&parent| !self.scope.is_normative_type(parent))
            else {
                continue;
            };
            let ancestors = std::iter::successors(Some(copy), |ancestor| lineages[ancestor.0].parent());
            let is_cycle = ancestors.take(MOST_ANCESTORS).any(|ancestor| ancestor == id);
            let TypeDefinition { kind, name, .. } = &**self.scope.definition(copy);
            if let Some(original) = self.scope.normative_type(*kind, name, id).filter(|_| is_cycle) {
                lineages[id.0] = Lineage::Parent(original);
                self.successors.insert(original, copy);
            }
        }
    }
}

/// Orders the types, cutting cycles and chains that are too long.
fn parents_first(lineages: &mut [Lineage]) -> Vec<TypeId> {
    let mut depths: Vec<Option<usize>> = vec![None; lineages.len()];
    let mut is_entered = vec![false; lineages.len()];
    let mut order = Vec::with_capacity(lineages.len());
    for start in 0..lineages.len() {
        let mut chain = Vec::new();
        let mut next = Some(TypeId(start));
        while let Some(id) = next.filter(|id| depths[id.0].is_none()) {
            if std::mem::replace(&mut is_entered[id.0], true) {
                if let Some(&TypeId(last)) = chain.last() {
                    lineages[last] = Lineage::Cycle;
                }
                break;
            }
            chain.push(id);
            next = lineages[id.0].parent();
        }
        for id in chain.into_iter().rev() {
            let mut depth = lineages[id.0]
                .parent()
                .and_then(|parent| depths[parent.0])
                .map_or(0, |depth| depth + 1);
            if depth > MOST_ANCESTORS {
                (lineages[id.0], depth) = (Lineage::TooDeep, 0);
            }
            depths[id.0] = Some(depth);
            order.push(id);
        }
    }
    order
}

impl Resolver<'_> {
    fn resolve_type(&mut self, id: TypeId, lineage: Lineage) -> Type {
        let definition = self.types.scope.definition(id);
        let mut resolved = lineage
            .parent()
            .map_or_else(Type::default, |parent| self.types[parent].clone());
        let mut members = Members::clone(&resolved.members);
        members.of = Some(id);
        members.is_complete |= lineage == Lineage::Root;
        self.refine(&mut members, &definition.members);
        if let Some(interface) = &definition.interface {
            self.refine_interface(&mut members, interface);
        }
        resolved.members = Arc::new(members);
        resolved.lineage = lineage;
        if definition.kind == TypeKind::Data {
            self.resolve_data(id, definition, &mut resolved);
        }
        for capability in &definition.capabilities {
            let refined = self.capability(capability, resolved.capabilities.get(&capability.name));
            resolved.capabilities.insert(capability.name.clone(), refined);
        }
        for requirement in &definition.requirements {
            let refined = self.requirement(requirement, resolved.requirements.get(&requirement.name));
            resolved.requirements.insert(requirement.name.clone(), refined);
        }
        resolved
            .artifacts
            .extend(definition.artifacts.iter().map(|artifact| artifact.name.clone()));
        resolved
    }

    fn resolve_data(&mut self, id: TypeId, definition: &TypeDefinition, resolved: &mut Type) {
        if self.types.scope.is_language_type(id) {
            resolved.primitive = Primitive::named(&definition.name).or(resolved.primitive);
            resolved.units.is_lax = !definition.units.is_empty();
        }
        resolved.schema = self.schema(&definition.schema, Some(&resolved.schema));
        // What the definition says is about values of this type, whereas the type that it names is that of a scalar's number.
        if let Some((written, schema)) = self.index.schemas.last_mut() {
            written.type_name = None;
            *schema = Arc::new(Schema {
                data_type: Some(id),
                ..Schema::default()
            });
        }
        resolved.units.extend(&definition.units, &definition.prefixes);
    }
}
