//! Turns definitions into members, refining what is inherited and entering each name in the index.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::{
    Capability, DefinedSignature, Index, Meaning, Members, Properties, Property, Reference, Requirement, Schema,
    Signature, Symbol, Types, Wanted,
};
use crate::ast::{
    CapabilityDefinition, CountRange, Definitions, FunctionDefinition, Interface, PropertyDefinition,
    RequirementDefinition, Restriction, SchemaDefinition, TypeKind,
};
use crate::dialect::Habit;
use crate::project::{Lookup, TypeId};

pub struct Resolver<'a> {
    pub types: &'a Types,
    pub index: &'a mut Index,
}

impl Types {
    /// What a name means in the file where it is written.
    pub fn lookup(&self, name: &Name, kind: TypeKind) -> Lookup {
        self.scope.lookup(name.span().file, kind, name)
    }

    pub fn meaning(&self, lookup: Lookup) -> Meaning {
        match lookup {
            Lookup::Found(id) => Meaning::Defined(self.name(id).span()),
            Lookup::Unknown => Meaning::Unknown,
            Lookup::Undefined => Meaning::Undefined,
        }
    }

    /// The members of a type, or the incomplete ones of a type that is unknown.
    pub fn members(&self, id: Option<TypeId>) -> Arc<Members> {
        id.map_or_else(Arc::default, |id| self[id].members.clone())
    }
}

impl Resolver<'_> {
    pub fn type_named(&mut self, name: &Name, kind: TypeKind) -> Option<TypeId> {
        self.type_of_either(name, kind, None).found()
    }

    fn type_of_either(&mut self, name: &Name, kind: TypeKind, other: Option<TypeKind>) -> Lookup {
        let types = self.types;
        let lookup = types
            .lookup(name, kind)
            .or_else(|| other.map_or(Lookup::Undefined, |kind| types.lookup(name, kind)));
        let expected = (Symbol::Type(kind), other.map(Symbol::Type));
        self.index.references.push(Reference {
            name: name.clone(),
            expected,
            meaning: types.meaning(lookup),
            holder: None,
        });
        lookup
    }

    pub fn properties(&mut self, into: &mut Properties, definitions: &[PropertyDefinition]) {
        for definition in definitions {
            let inherited = into.get(&definition.name);
            let replaces = self
                .types
                .scope
                .dialect(definition.name.span().file)
                .has(Habit::RedefinitionReplaces);
            let inherit = |written: &Option<Node>, of: fn(&Property) -> &Option<Node>| {
                written.clone().or_else(|| of(inherited?).clone())
            };
            let property = Arc::new(Property {
                schema: self.refined_schema(
                    &definition.schema,
                    inherited.map(|inherited| &inherited.schema),
                    replaces,
                ),
                description: definition
                    .description
                    .clone()
                    .or_else(|| inherited?.description.clone()),
                is_required: definition
                    .required
                    .as_ref()
                    .and_then(Node::lax_boolean)
                    .unwrap_or(inherited.is_none_or(|inherited| inherited.is_required)),
                default: inherit(&definition.default, |property| &property.default),
                fixed: inherit(&definition.value, |property| &property.fixed),
                refines: inherited.cloned(),
                definition: definition.clone(),
            });
            self.index.properties.push(property.clone());
            into.insert(definition.name.clone(), property);
        }
    }

    pub fn schema(&mut self, definition: &SchemaDefinition, inherited: Option<&Arc<Schema>>) -> Arc<Schema> {
        self.refined_schema(definition, inherited, false)
    }

    /// With `replaces`, a 1.x definition that states its type again starts without the inherited constraints.
    fn refined_schema(
        &mut self,
        definition: &SchemaDefinition,
        inherited: Option<&Arc<Schema>>,
        replaces: bool,
    ) -> Arc<Schema> {
        let mut schema = inherited.map_or_else(Schema::default, |inherited| Schema::clone(inherited));
        if let Some(name) = &definition.type_name {
            schema.data_type = self.type_named(name, TypeKind::Data);
            if replaces && !self.types.scope.version(name.span().file).is_2() {
                schema.replaced_clauses.append(&mut schema.clauses);
            }
        }
        for (own, slot) in [
            (&definition.key, &mut schema.key),
            (&definition.entry, &mut schema.entry),
        ] {
            if let Some(own) = own {
                *slot = Some(self.refined_schema(own, slot.as_ref(), true));
            }
        }
        schema.clauses.extend(definition.clauses.iter().cloned());
        if let Some(id) = schema
            .data_type
            .filter(|_| schema.members.is_some() || !definition.properties.is_empty())
        {
            let mut members = schema.members.map_or_else(
                || self.types[id].members.clone(),
                |members| members.retyped(id, self.types),
            );
            self.properties(&mut Arc::make_mut(&mut members).properties, &definition.properties);
            schema.members = Some(members);
        }
        let schema = Arc::new(schema);
        self.index.schemas.push((definition.clone(), schema.clone()));
        schema
    }

    pub(super) fn signatures(&mut self, function: &FunctionDefinition) -> Vec<DefinedSignature> {
        let signatures = function.signatures.iter().map(|signature| Signature {
            arguments: signature
                .arguments
                .iter()
                .chain(&signature.optional_arguments)
                .map(|argument| self.schema(argument, None))
                .collect(),
            required: signature.arguments.len(),
            is_variadic: signature.is_variadic,
            result: self.schema(&signature.result, None),
            is_uniform: false,
        });
        signatures.collect()
    }

    pub(super) fn refine(&mut self, members: &mut Members, definitions: &Definitions) {
        members.is_complete &= !definitions.is_flawed;
        self.properties(&mut members.properties, &definitions.properties);
        self.properties(&mut members.attributes, &definitions.attributes);
        for interface in &definitions.interfaces {
            let inherited = members.interfaces.get(&interface.name);
            let mut refined =
                Arc::unwrap_or_clone(self.base(interface.type_name.as_ref(), TypeKind::Interface, inherited));
            self.refine_interface(&mut refined, interface);
            members.interfaces.insert(interface.name.clone(), Arc::new(refined));
        }
        for (restriction, names) in &definitions.restrictions {
            let allowed = names.iter().map(|name| self.restricted_type(*restriction, name));
            members.restrictions.insert(*restriction, allowed.collect());
        }
    }

    fn restricted_type(&mut self, restriction: Restriction, name: &Name) -> Lookup {
        let is_2 = self.types.scope.version(name.span().file).is_2();
        match restriction {
            Restriction::SourceNodes | Restriction::TargetNodes => self.type_of_either(name, TypeKind::Node, None),
            Restriction::Relationships => self.type_of_either(name, TypeKind::Relationship, None),
            Restriction::Members | Restriction::PolicyTargets => {
                self.type_of_either(name, TypeKind::Node, Some(TypeKind::Group))
            }
            // Many 1.x files take `valid_target_types` to mean node types.
            Restriction::Capabilities => {
                self.type_of_either(name, TypeKind::Capability, (!is_2).then_some(TypeKind::Node))
            }
        }
    }

    pub(super) fn refine_interface(&mut self, members: &mut Members, interface: &Interface) {
        self.properties(&mut members.properties, &interface.inputs);
        for (position, operation) in interface.handlers().enumerate() {
            let handler = members.operations.entry(operation.name.clone()).or_default();
            handler.is_notification |= position >= interface.operations.len();
            handler.implementation = operation.implementation.clone().or(handler.implementation.take());
            self.properties(&mut handler.inputs, &operation.inputs);
            self.properties(&mut handler.outputs, &operation.outputs);
        }
    }

    /// The members that a definition starts from: those that it inherits, under the type that it names.
    fn base(&mut self, type_name: Option<&Name>, kind: TypeKind, inherited: Option<&Arc<Members>>) -> Arc<Members> {
        match (type_name.map(|name| self.type_named(name, kind)), inherited) {
            (Some(Some(id)), Some(inherited)) => inherited.retyped(id, self.types),
            (None, Some(inherited)) => inherited.clone(),
            (id, _) => self.types.members(id.flatten()),
        }
    }

    fn refined(&mut self, mut members: Arc<Members>, definitions: &Definitions) -> Arc<Members> {
        let Definitions {
            properties,
            attributes,
            interfaces,
            restrictions,
            is_flawed,
        } = definitions;
        if *is_flawed || properties.len() + attributes.len() + interfaces.len() + restrictions.len() > 0 {
            self.refine(Arc::make_mut(&mut members), definitions);
        }
        members
    }

    pub(super) fn capability(
        &mut self,
        definition: &CapabilityDefinition,
        inherited: Option<&Arc<Capability>>,
    ) -> Arc<Capability> {
        let base = self.base(
            definition.type_name.as_ref(),
            TypeKind::Capability,
            inherited.map(|inherited| &inherited.members),
        );
        Arc::new(Capability {
            name: definition.name.clone(),
            description: definition
                .description
                .clone()
                .or_else(|| inherited?.description.clone()),
            members: self.refined(base, &definition.members),
            occurrences: definition.occurrences.or_else(|| inherited?.occurrences),
        })
    }

    pub(super) fn requirement(
        &mut self,
        definition: &RequirementDefinition,
        inherited: Option<&Arc<Requirement>>,
    ) -> Arc<Requirement> {
        let node = match &definition.node {
            Some(name) => self.type_named(name, TypeKind::Node),
            None => inherited.and_then(|inherited| inherited.node),
        };
        let capability = match &definition.capability {
            Some(name) if self.names_capability_of(name, node, definition.node.is_some()) => {
                Wanted::Named(name.clone())
            }
            Some(name) => self
                .type_named(name, TypeKind::Capability)
                .map_or(Wanted::Any, Wanted::OfType),
            None => inherited.map_or(Wanted::Any, |inherited| inherited.capability.clone()),
        };
        let base = self.base(
            definition.relationship.as_ref(),
            TypeKind::Relationship,
            inherited.map(|inherited| &inherited.relationship),
        );
        let usual = CountRange::usual(self.types.scope.version(definition.name.span().file));
        Arc::new(Requirement {
            name: definition.name.clone(),
            description: definition
                .description
                .clone()
                .or_else(|| inherited?.description.clone()),
            capability,
            node,
            relationship: self.refined(base, &definition.relationship_members),
            filters: inherited
                .iter()
                .flat_map(|inherited| &inherited.filters)
                .chain(&definition.node_filter)
                .cloned()
                .collect(),
            count: definition
                .count_range
                .or(inherited.map(|inherited| inherited.count))
                .unwrap_or(usual),
        })
    }

    /// Whether a requirement's `capability` is the name of one in its `node` type, rather than a type.
    ///
    /// That node type may not be resolved yet, so its definitions are searched.
    fn names_capability_of(&self, name: &Name, node: Option<TypeId>, names_node: bool) -> bool {
        if self.types.lookup(name, TypeKind::Capability).found().is_some() {
            return false;
        }
        let definitions = std::iter::successors(node.map(|id| self.types.scope.definition(id)), |definition| {
            let parent = self
                .types
                .lookup(definition.derived_from.as_ref()?, TypeKind::Node)
                .found()?;
            Some(self.types.scope.definition(parent))
        });
        let mut capabilities = definitions
            .take(super::derivation::MOST_ANCESTORS)
            .flat_map(|definition| &definition.capabilities);
        (names_node && node.is_none()) || capabilities.any(|capability| capability.name == *name)
    }
}
