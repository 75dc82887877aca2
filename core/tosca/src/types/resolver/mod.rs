//! Turns a definition into resolved members, by refining what it inherits. Each type name on the way is recorded in the
//! [`ReferenceIndex`].
//!
//! This file resolves whole types and their interfaces. `properties` resolves properties, schemas and signatures, and
//! `node_types` resolves capabilities and requirements.

mod node_types;
mod properties;

use std::sync::Arc;

use tela_yaml::Name;

use super::{Derivation, Members, Primitive, Reference, ReferenceIndex, Schema, SymbolKind, Type, Types};
use crate::ast::{Interface, MemberDefinitions, Restriction, TypeDefinition, TypeKind};
use crate::project::{Lookup, TypeId};

/// Resolves definitions against the types that have been resolved so far.
pub(crate) struct DefinitionResolver<'a> {
    types: &'a Types,
    index: &'a mut ReferenceIndex,
}

impl<'a> DefinitionResolver<'a> {
    pub fn new(types: &'a Types, index: &'a mut ReferenceIndex) -> Self {
        Self { types, index }
    }

    /// Looks up the name of a type, and records the reference.
    pub fn resolve_type_name(&mut self, name: &Name, kind: TypeKind) -> Option<TypeId> {
        self.resolve_type_name_of_kinds(name, kind, None).found()
    }

    fn resolve_type_name_of_kinds(&mut self, name: &Name, kind: TypeKind, fallback: Option<TypeKind>) -> Lookup {
        let types = self.types;
        let lookup_fallback = || fallback.map_or(Lookup::Undefined, |kind| types.lookup(name, kind));
        let lookup = types.lookup(name, kind).or_else(lookup_fallback);
        self.index.other_references.push(Reference {
            name: name.clone(),
            expected: (SymbolKind::Type(kind), fallback.map(SymbolKind::Type)),
            resolution: types.name_resolution(lookup),
            removable_span: None,
        });
        lookup
    }

    /// Resolves a type. Its parent must be resolved already.
    pub(super) fn resolve_type(&mut self, id: TypeId, derivation: Derivation) -> Type {
        let definition = self.types.scope.definition(id);
        let mut resolved = derivation
            .parent()
            .map_or_else(Type::default, |parent| self.types[parent].clone());
        resolved.derivation = derivation;

        let mut members = Members::clone(&resolved.members);
        members.type_id = Some(id);
        members.is_complete |= derivation == Derivation::Root;
        self.refine_members(&mut members, &definition.members);
        if let Some(interface) = &definition.interface {
            self.refine_interface(&mut members, interface);
        }
        resolved.members = Arc::new(members);

        if definition.kind == TypeKind::Data {
            self.refine_data_type(&mut resolved, id, definition);
        }
        self.refine_node_type(&mut resolved, definition);
        resolved
    }

    fn refine_data_type(&mut self, resolved: &mut Type, id: TypeId, definition: &TypeDefinition) {
        if self.types.scope.is_primitive_type(id) {
            resolved.primitive = Primitive::from_name(&definition.name).or(resolved.primitive);
            resolved.units.is_lenient = !definition.units.is_empty();
        }
        resolved.units.extend(&definition.units, &definition.prefixes);
        resolved.schema = self.resolve_schema(&definition.schema, Some(&resolved.schema));

        // The constraints of the definition apply to values of this type. The type that the definition names is only
        // that of the number in a scalar, so the entry that was just added to the index is corrected.
        if let Some((written, schema)) = self.index.schemas.last_mut() {
            written.type_name = None;
            *schema = Arc::new(Schema {
                data_type: Some(id),
                ..Schema::default()
            });
        }
    }

    fn refine_members(&mut self, members: &mut Members, definitions: &MemberDefinitions) {
        members.is_complete &= !definitions.is_incomplete;
        self.refine_properties(&mut members.properties, &definitions.properties);
        self.refine_properties(&mut members.attributes, &definitions.attributes);

        for interface in &definitions.interfaces {
            let inherited = members.interfaces.get(&interface.name);
            let base = self.base_members(interface.type_name.as_ref(), TypeKind::Interface, inherited);
            let mut refined = Arc::unwrap_or_clone(base);
            self.refine_interface(&mut refined, interface);
            members.interfaces.insert(interface.name.clone(), Arc::new(refined));
        }
        for (restriction, names) in &definitions.restrictions {
            let allowed = names.iter().map(|name| self.resolve_allowed_type(*restriction, name));
            members.restrictions.insert(*restriction, allowed.collect());
        }
    }

    /// Resolves one name in a list such as `valid_source_node_types`.
    fn resolve_allowed_type(&mut self, restriction: Restriction, name: &Name) -> Lookup {
        let is_2 = self.types.scope.version(name.span().file).is_2();
        let (kind, fallback) = match restriction {
            Restriction::SourceNodes | Restriction::TargetNodes => (TypeKind::Node, None),
            Restriction::Relationships => (TypeKind::Relationship, None),
            Restriction::Members | Restriction::PolicyTargets => (TypeKind::Node, Some(TypeKind::Group)),
            Restriction::Capabilities if is_2 => (TypeKind::Capability, None),
            // Many 1.x files list node types under `valid_target_types`.
            Restriction::Capabilities => (TypeKind::Capability, Some(TypeKind::Node)),
        };
        self.resolve_type_name_of_kinds(name, kind, fallback)
    }

    fn refine_interface(&mut self, members: &mut Members, interface: &Interface) {
        self.refine_properties(&mut members.properties, &interface.inputs);
        for (position, definition) in interface.operations_and_notifications().enumerate() {
            let operation = members.operations.entry(definition.name.clone()).or_default();
            // The notifications are listed after the operations.
            operation.is_notification |= position >= interface.operations.len();
            if let Some(implementation) = &definition.implementation {
                operation.implementation = Some(implementation.clone());
            }
            self.refine_properties(&mut operation.inputs, &definition.inputs);
            self.refine_properties(&mut operation.outputs, &definition.outputs);
        }
    }

    /// The members that an interface, a capability or a relationship has before its own refinements: those of the type
    /// that it names, with the refinements that it inherits.
    fn base_members(
        &mut self,
        type_name: Option<&Name>,
        kind: TypeKind,
        inherited: Option<&Arc<Members>>,
    ) -> Arc<Members> {
        let Some(type_name) = type_name else {
            return inherited.cloned().unwrap_or_default();
        };
        match (self.resolve_type_name(type_name, kind), inherited) {
            (Some(id), Some(inherited)) => inherited.with_type(id, self.types),
            (id, _) => self.types.members(id),
        }
    }
}
