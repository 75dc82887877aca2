//! The places in a service where values are written, and the entities that they are assigned to.
//!
//! A check that is about values loops over these lists, and so need not know where in the grammar a value can be.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::{NodeId, RelationshipId};
use crate::ast::{Assignments, Call};
use crate::types::{Members, Schema, Types};

/// The part of a service that a value belongs to. This decides what `SELF` and `get_input` refer to in the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// A node template, with its capabilities and artifacts.
    Node(NodeId),
    /// A requirement assignment.
    Relationship(RelationshipId),
    /// The relationship template at this position.
    RelationshipTemplate(usize),
    /// Any other part of the service template, such as an output, a policy or a filter. `SELF` is not checked there.
    Service,
    /// The workflow at this position. It has inputs in addition to those of the service.
    Workflow(usize),
    /// A type definition. Other services may use the type too, so the names in it need not be defined in this one.
    Type,
}

/// Something that properties can be assigned to: a template, a group, a policy, a capability, a relationship or an
/// artifact.
#[derive(Debug)]
pub struct Entity {
    /// Its name in the file, which is where a missing property is reported.
    pub name: Name,
    /// The name of the capability, if the entity is a capability that its node template does not mention. `name` is
    /// then the name of the node template.
    pub implicit_capability: Option<Name>,
    /// The part of the service that the entity belongs to.
    pub owner: Owner,
    /// What its type defines.
    pub members: Arc<Members>,
    /// What the file assigns to it.
    pub assignments: Arc<Assignments>,
    /// Whether its required properties must be assigned here. They need not be for a node that is selected rather than
    /// created, for example.
    pub needs_values: bool,
}

/// A value or an expression in a file, with what is expected of it.
#[derive(Debug)]
pub struct ValueSite {
    /// The name of the property, attribute, input or keyname that gets the value, if there is one.
    pub name: Option<Name>,
    /// The value as it is written.
    pub value: Node,
    /// The schema that the value must conform to.
    pub schema: Arc<Schema>,
    /// The part of the service that the value belongs to.
    pub owner: Owner,
    /// What the value is used as.
    pub role: ValueRole,
}

/// What the value at a [`ValueSite`] is used as.
#[derive(Clone, Debug)]
pub enum ValueRole {
    /// An ordinary value, such as that of a property.
    Value,
    /// A number of nodes or relationships, or an index among them.
    Count,
    /// The condition of a workflow, a step or a trigger. In 2.0 it must give a boolean.
    Condition,
    /// A node filter or a substitution filter.
    Filter,
    /// A `validation` clause, in which `$value` has this schema.
    Validation(Arc<Schema>),
}

impl ValueSite {
    /// A site with no name, at which any type is allowed.
    pub(super) fn untyped(value: &Node, owner: Owner, role: ValueRole) -> Self {
        Self {
            name: None,
            value: value.clone(),
            schema: Schema::unknown().clone(),
            owner,
            role,
        }
    }

    /// Every function call in the value, outer calls first.
    pub fn calls(&self, types: &Types) -> Vec<Call<'_>> {
        // Several checks call this for every site, and most values are plain words or numbers.
        if self.value.text().is_some_and(|text| !text.starts_with('$')) {
            return Vec::new();
        }
        Call::all_in(&self.value, types.scope.version(self.value.span().file))
    }
}
