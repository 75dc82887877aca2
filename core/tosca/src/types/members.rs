//! The members of a type after inheritance and refinement: properties, operations, capabilities and requirements.

use std::sync::{Arc, LazyLock};

use tela_text::collections::IndexMap;
use tela_yaml::{Name, Node};

use super::Types;
use crate::ast::{Clause, CountRange, PropertyDefinition, Restriction};
use crate::project::{Lookup, TypeId};

/// Properties, attributes or parameters by name.
pub type Properties = IndexMap<Name, Arc<Property>>;

/// The members of a type, or of a use of a type that may refine them, such as a capability definition.
#[derive(Clone, Debug, Default)]
pub struct Members {
    /// The type that these members belong to or refine, if it is known.
    pub type_id: Option<TypeId>,
    /// The properties. For an interface, these are the inputs that all its operations share.
    pub properties: Properties,
    /// The attributes that are defined as such. [`Self::attribute`] also finds those that properties imply.
    pub attributes: Properties,
    /// The interfaces.
    pub interfaces: IndexMap<Name, Arc<Members>>,
    /// The operations and notifications of an interface.
    pub operations: IndexMap<Name, InterfaceOperation>,
    /// The types that are listed under keynames such as `valid_source_node_types`.
    pub restrictions: IndexMap<Restriction, Vec<Lookup>>,
    /// Whether these are all the members. It is false if a type is unknown or partly unreadable.
    pub is_complete: bool,
}

/// An operation or a notification of an interface.
#[derive(Clone, Debug, Default)]
pub struct InterfaceOperation {
    /// Whether it is defined under `notifications`.
    pub is_notification: bool,
    /// The `implementation` of the last refinement that has one.
    pub implementation: Option<Node>,
    /// The inputs, without those that the interface defines for all its operations.
    pub inputs: Properties,
    /// The outputs.
    pub outputs: Properties,
}

/// A property, an attribute or a parameter, with what it inherits from the definitions that it refines.
#[derive(Debug)]
pub struct Property {
    /// The last refinement as it is written.
    pub definition: PropertyDefinition,
    /// The inherited property that `definition` refines.
    pub refines: Option<Arc<Property>>,
    /// The type and the constraints of its values.
    pub schema: Arc<Schema>,
    /// The last description that was given.
    pub description: Option<Name>,
    /// Whether it must have a value. That is so unless a definition says `required: false`.
    pub is_required: bool,
    /// The value that applies if a template assigns none.
    pub default: Option<Node>,
    /// The fixed value, which a template cannot change.
    pub fixed: Option<Node>,
}

/// The data type of a value, with the constraints and refinements that apply in one use of that type.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// The data type. If it is unknown, any value is allowed.
    pub data_type: Option<TypeId>,
    /// The `key_schema` of a map.
    pub key: Option<Arc<Schema>>,
    /// The `entry_schema` of a list or a map.
    pub entry: Option<Arc<Schema>>,
    /// The constraints of this definition and of those that it refines. [`Types::clauses`] adds those of the data type.
    pub clauses: Vec<Clause>,
    /// The constraints that are inherited according to the specification, but that tools for 1.x drop because the
    /// refinement states its `type` again.
    pub replaced_clauses: Vec<Clause>,
    /// The properties of the data type, if the definition refines them.
    pub members: Option<Arc<Members>>,
}

/// A capability of a node type.
#[derive(Debug)]
pub struct Capability {
    /// The name in the last refinement.
    pub name: Name,
    /// The last description that was given.
    pub description: Option<Name>,
    /// The members of the capability type, as the node type refines them.
    pub members: Arc<Members>,
    /// How many relationships may end at the capability, if a 1.x definition says so.
    pub occurrences: Option<CountRange>,
}

/// A requirement of a node type.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// The name in the last refinement.
    pub name: Name,
    /// The last description that was given.
    pub description: Option<Name>,
    /// The capability that the target must have.
    pub capability: CapabilitySelector,
    /// The node type that the target must be of.
    pub node: Option<TypeId>,
    /// The members of the relationship type, as the requirement refines them.
    pub relationship: Arc<Members>,
    /// How many relationships a node may have for this requirement.
    pub count: CountRange,
    /// The node filters of the definition and of those that it refines.
    pub filters: Vec<Node>,
}

/// Which capability of its target a requirement asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CapabilitySelector {
    /// A capability of this type, or of a type derived from it.
    OfType(TypeId),
    /// The capability with this name.
    Named(Name),
    /// Any capability, because none is stated or its type is unknown.
    Any,
}

impl CapabilitySelector {
    /// The capability type, if the capability is selected by its type.
    pub fn type_id(&self) -> Option<TypeId> {
        match self {
            Self::OfType(id) => Some(*id),
            _ => None,
        }
    }
}

impl Schema {
    /// The schema that allows any value.
    pub fn unknown() -> &'static Arc<Self> {
        static UNKNOWN: LazyLock<Arc<Schema>> = LazyLock::new(Arc::default);
        &UNKNOWN
    }

    /// The schema of a property, or the [unknown](Self::unknown) one if the property is not defined.
    pub(crate) fn of_property(property: Option<&Arc<Property>>) -> &Arc<Self> {
        property.map_or(Self::unknown(), |property| &property.schema)
    }
}

impl Property {
    /// The name in the last refinement.
    pub fn name(&self) -> &Name {
        &self.definition.name
    }

    /// The last refinement, then the one that it refines, and so on.
    pub fn refinements(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |property| property.refines.as_deref())
    }

    /// The name in the first definition, which all the refinements go back to.
    pub fn original_name(&self) -> &Name {
        self.refinements().last().unwrap_or(self).name()
    }

    /// The value that the property has if a template assigns none.
    pub fn fixed_or_default(&self) -> Option<&Node> {
        self.effective_value(None)
    }

    /// The value that the property has if a template assigns it `assigned`. A fixed value cannot be overridden.
    pub(crate) fn effective_value<'a>(&'a self, assigned: Option<&'a Node>) -> Option<&'a Node> {
        self.fixed.as_ref().or(assigned).or(self.default.as_ref())
    }

    /// Whether a template has to assign a value to the property.
    pub fn needs_value(&self) -> bool {
        self.is_required && self.fixed_or_default().is_none() && !self.definition.is_incomplete
    }
}

impl Members {
    /// The attribute with a name, or else the property, since each property is also an attribute (2.0 section 9.5).
    pub fn attribute(&self, name: &str) -> Option<&Arc<Property>> {
        self.attributes.get(name).or_else(|| self.properties.get(name))
    }

    /// Whether a template has to assign a value to at least one of the properties.
    pub fn needs_values(&self) -> bool {
        self.properties.values().any(|property| property.needs_value())
    }

    /// An input of one operation of this interface, or else the input of that name that all its operations share.
    pub fn input(&self, operation: Option<&Name>, name: &str) -> Option<&Arc<Property>> {
        operation
            .and_then(|operation| self.operations.get(operation)?.inputs.get(name))
            .or_else(|| self.properties.get(name))
    }

    /// The inputs of one operation of this interface, followed by the shared inputs that it does not redefine.
    pub fn inputs_of(&self, operation: &str) -> IndexMap<&Name, &Property> {
        let operation_inputs = self
            .operations
            .get(operation)
            .into_iter()
            .flat_map(|operation| &operation.inputs);
        let mut inputs = IndexMap::default();
        for (name, input) in operation_inputs.chain(&self.properties) {
            inputs.entry(name).or_insert(&**input);
        }
        inputs
    }

    /// Whether a restriction allows a type. A list that is absent or empty, or has an unknown type, allows all types.
    pub fn allows(&self, restriction: Restriction, candidate: TypeId, types: &Types) -> bool {
        let Some(allowed) = self.restrictions.get(&restriction) else {
            return true;
        };
        let includes_candidate = |lookup: &Lookup| lookup.found().is_none_or(|id| types.is_a(candidate, id));
        allowed.is_empty() || allowed.iter().any(includes_candidate)
    }

    /// The known types that a restriction lists.
    pub fn allowed_types(&self, restriction: Restriction) -> impl Iterator<Item = TypeId> {
        let listed = self.restrictions.get(&restriction).into_iter().flatten();
        listed.filter_map(|lookup| lookup.found())
    }

    /// The members of `new_type`, with the refinements that `self` makes to its present type applied to them.
    pub fn with_type(self: &Arc<Self>, new_type: TypeId, types: &Types) -> Arc<Self> {
        if self.type_id == Some(new_type) {
            return self.clone();
        }
        let unrefined = self.type_id.map(|old_type| &types[old_type].members);
        let Some(unrefined) = unrefined.filter(|unrefined| !Arc::ptr_eq(self, unrefined)) else {
            return types[new_type].members.clone();
        };

        let mut members = Members::clone(&types[new_type].members);
        copy_refinements(&self.properties, &unrefined.properties, &mut members.properties);
        copy_refinements(&self.attributes, &unrefined.attributes, &mut members.attributes);
        copy_refinements(&self.interfaces, &unrefined.interfaces, &mut members.interfaces);
        for (restriction, allowed) in &self.restrictions {
            if unrefined.restrictions.get(restriction) != Some(allowed) {
                members.restrictions.insert(*restriction, allowed.clone());
            }
        }
        Arc::new(members)
    }
}

/// Copies the members that `refined` does not simply share with `unrefined`.
fn copy_refinements<T>(
    refined: &IndexMap<Name, Arc<T>>,
    unrefined: &IndexMap<Name, Arc<T>>,
    destination: &mut IndexMap<Name, Arc<T>>,
) {
    for (name, member) in refined {
        let is_inherited = unrefined
            .get(name)
            .is_some_and(|inherited| Arc::ptr_eq(inherited, member));
        if !is_inherited {
            destination.insert(name.clone(), member.clone());
        }
    }
}
