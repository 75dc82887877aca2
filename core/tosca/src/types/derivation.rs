//! Builds [`Types`]: finds the parent of each type, and resolves the types in an order in which parents come first.

use std::collections::HashMap;
use std::sync::Arc;

use super::cache::{self, ResolvedTypes};
use super::{DefinitionResolver, Derivation, MAX_ANCESTORS, ReferenceIndex, Type, Types};
use crate::project::{Scope, TypeId};

impl Types {
    /// Resolves all the types and functions in a scope. Also returns an index of the names that they use.
    pub(crate) fn new(scope: Scope) -> (Self, ReferenceIndex) {
        let mut types = Self {
            scope,
            by_id: Arc::default(),
            derived_facts: Arc::default(),
            equivalents: HashMap::new(),
            functions: HashMap::new(),
        };
        let fingerprint = types.scope.types_fingerprint();
        let mut index = if let Some(cached) = fingerprint.as_ref().and_then(cache::get) {
            types.by_id = cached.by_id;
            types.derived_facts = cached.derived_facts;
            types.equivalents = cached.equivalents;
            cached.index
        } else {
            let index = types.resolve_types();
            if let Some(fingerprint) = fingerprint {
                let resolved = ResolvedTypes {
                    by_id: types.by_id.clone(),
                    derived_facts: types.derived_facts.clone(),
                    equivalents: types.equivalents.clone(),
                    index: index.clone(),
                };
                cache::insert(fingerprint, resolved);
            }
            index
        };

        types.resolve_functions(&mut index);
        types.refine_functions();
        (types, index)
    }

    fn resolve_types(&mut self) -> ReferenceIndex {
        self.by_id = Arc::new(self.scope.type_ids().map(|_| Type::default()).collect());
        self.equivalents = self.scope.successor_pairs().collect();

        let mut index = ReferenceIndex::default();
        let mut derivations: Vec<Derivation> = self
            .scope
            .type_ids()
            .map(|id| self.declared_derivation(id, &mut index))
            .collect();
        self.avoid_cycles_through_copies(&mut derivations);

        // The kinds are ordered so that a type needs the members of earlier kinds only. The sort is stable, so parents
        // still come first.
        let mut order = order_parents_first(&mut derivations);
        order.sort_by_key(|&id| self.scope.definition(id).kind);
        for id in order {
            let resolved = DefinitionResolver::new(self, &mut index).resolve_type(id, derivations[id.0]);
            Arc::make_mut(&mut self.by_id)[id.0] = resolved;
        }
        index.references_in_types = std::mem::take(&mut index.other_references).into();
        index
    }

    /// What the `derived_from` of a type says, before cycles are removed.
    fn declared_derivation(&self, id: TypeId, index: &mut ReferenceIndex) -> Derivation {
        let definition = self.scope.definition(id);
        let Some(parent_name) = &definition.derived_from else {
            return if definition.members.is_incomplete {
                Derivation::UnknownParent
            } else {
                Derivation::Root
            };
        };
        // The specification derives its root types from this one, which it never defines (1.3 section 5.9.1).
        if parent_name.as_str() == "tosca.entity.Root" && self.lookup(parent_name, definition.kind).found().is_none() {
            return Derivation::Root;
        }

        // The built-in file of a dialect extends a normative type by deriving a type of the same name from it.
        let parent = if *parent_name == definition.name && self.scope.is_normative_type(id) {
            self.scope.normative_type(definition.kind, parent_name, id)
        } else {
            DefinitionResolver::new(self, index).resolve_type_name(parent_name, definition.kind)
        };
        parent.map_or(Derivation::UnknownParent, Derivation::Parent)
    }

    /// The versions of 1.x differ on which of two normative types derives from the other, so a project's copy of one of
    /// them can make a cycle with a built-in type. That built-in type then keeps its built-in parent, which counts as
    /// the same type as the copy.
    fn avoid_cycles_through_copies(&mut self, derivations: &mut [Derivation]) {
        for id in self.scope.type_ids().filter(|&id| self.scope.is_normative_type(id)) {
            let parent = derivations[id.0].parent();
            let Some(copy) = parent.filter(|&parent| !self.scope.is_normative_type(parent)) else {
                continue;
            };
            let ancestors = std::iter::successors(Some(copy), |ancestor| derivations[ancestor.0].parent());
            let is_cycle = ancestors.take(MAX_ANCESTORS).any(|ancestor| ancestor == id);

            let definition = self.scope.definition(copy);
            if is_cycle && let Some(original) = self.scope.normative_type(definition.kind, &definition.name, id) {
                derivations[id.0] = Derivation::Parent(original);
                self.equivalents.insert(original, copy);
            }
        }
    }

    fn resolve_functions(&mut self, index: &mut ReferenceIndex) {
        let mut resolver = DefinitionResolver::new(self, index);
        let mut signatures = HashMap::new();
        for function in self.scope.files().flat_map(|file| file.document().all_functions()) {
            signatures.insert(function.name.span(), resolver.resolve_signatures(function));
        }
        self.functions = signatures;
    }

    /// A service that refines a function keeps the signatures of the original, and may add more.
    fn refine_functions(&mut self) {
        let services = self.scope.files().filter_map(|file| file.document().service.as_ref());
        for refinement in services.flat_map(|service| &service.functions) {
            let Some(original) = self.scope.refined_function(&refinement.name) else {
                continue;
            };
            let original_span = original.name.span();
            let refinement_span = refinement.name.span();

            let mut signatures = self.functions.get(&original_span).cloned().unwrap_or_default();
            let refined = self.functions.get(&refinement_span).into_iter().flatten();
            let added = refined.skip(signatures.len());
            signatures.extend(added.cloned());

            // If both are in one file, looking up the name finds the original.
            if original_span.file == refinement_span.file {
                self.functions.insert(original_span, signatures.clone());
            }
            self.functions.insert(refinement_span, signatures);
        }
    }
}

/// Orders the types so that each comes after its parent. A type that closes a cycle, or that has too many ancestors,
/// loses its parent in `derivations`.
fn order_parents_first(derivations: &mut [Derivation]) -> Vec<TypeId> {
    let mut depths: Vec<Option<usize>> = vec![None; derivations.len()];
    let mut is_visited = vec![false; derivations.len()];
    let mut order = Vec::with_capacity(derivations.len());

    for start in 0..derivations.len() {
        // Go up to the first ancestor that is in the order already.
        let mut chain: Vec<TypeId> = Vec::new();
        let mut next = Some(TypeId(start));
        while let Some(id) = next.filter(|id| depths[id.0].is_none()) {
            if is_visited[id.0] {
                if let Some(last) = chain.last() {
                    derivations[last.0] = Derivation::Cycle;
                }
                break;
            }
            is_visited[id.0] = true;
            chain.push(id);
            next = derivations[id.0].parent();
        }

        // Then come down again, adding each type.
        for id in chain.into_iter().rev() {
            let parent_depth = derivations[id.0].parent().and_then(|parent| depths[parent.0]);
            let mut depth = parent_depth.map_or(0, |depth| depth + 1);
            if depth > MAX_ANCESTORS {
                derivations[id.0] = Derivation::TooDeep;
                depth = 0;
            }
            depths[id.0] = Some(depth);
            order.push(id);
        }
    }
    order
}
