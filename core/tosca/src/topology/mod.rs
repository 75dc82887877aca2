//! The service of the entry file, with its names resolved: nodes, relationships, and the places that hold values.

mod boundary;
mod builder;
mod catalog;
mod computed_keynames;
mod entity;
mod evaluate;
mod flows;
mod inherited_values;
mod lookups;
mod member;
mod membership;
mod mentions;
mod model;
mod operations;
mod order;
mod readings;
mod reads;
mod references;
mod step_graph;
mod timing;

use std::sync::Arc;

pub use boundary::{Boundary, Feature, Inside, Quota, Route};
pub use catalog::{Catalog, Listed, Service};
pub use entity::{Entity, Owner, Role, Site};
pub use evaluate::Evaluator;
pub use flows::Flow;
pub use inherited_values::InheritedValue;
pub use lookups::Carrier;
pub use member::{Member, Via};
pub use membership::{Effect, Memberships};
pub use mentions::{Mention, Namesakes};
pub use model::{Arguments, SemanticModel};
pub use operations::Binding;
pub use order::Precedence;
pub use readings::{Reading, Usage};
pub use reads::{Fault, Hop, Opening, Read, SelfBinding, ValueOwner};
pub use references::KEYWORDS;
pub use step_graph::{Block, StepGraph};
use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_yaml::{Name, Node};
pub use timing::{Clock, Timing};

use crate::ast::{Assignments, NodeTemplate, RequirementAssignment, ServiceTemplate};
use crate::project::TypeId;
use crate::types::{Demand, Members, Properties, Requirement, Wanted};

/// A node's position in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RelationshipId(pub usize);

#[derive(Debug, Default)]
pub struct Topology {
    pub service: Arc<ServiceTemplate>,
    pub inputs: Properties,
    pub outputs: Properties,
    /// The trial values for the inputs.
    pub trial: Vec<(Name, Node)>,
    /// The inputs of each workflow.
    pub workflow_inputs: Vec<Properties>,
    pub nodes: IndexMap<Name, Typed<NodeTemplate>>,
    pub relationship_templates: IndexMap<Name, Typed<Assignments>>,
    /// One for each requirement assignment, in the order of the file.
    pub relationships: Vec<Relationship>,
    pub boundary: Option<Boundary>,
    pub entities: Vec<Entity>,
    pub sites: Vec<Site>,
    /// The paths of the attributes that the outputs of operations go to.
    pub output_paths: Vec<(Node, Owner)>,
    /// The repositories that artifacts name.
    pub repositories: Vec<Name>,
    /// The paths of the files that artifacts and operations name, outside any repository.
    pub artifact_files: Vec<Name>,
}

/// A template with what it copies, and its type if that is known.
#[derive(Debug)]
pub struct Typed<T> {
    pub template: Arc<T>,
    pub type_id: Option<TypeId>,
}

#[derive(Debug)]
pub struct Relationship {
    pub id: RelationshipId,
    pub source: NodeId,
    /// Its position among the source's requirement assignments.
    pub position: usize,
    pub assignment: Arc<RequirementAssignment>,
    pub requirement: Option<Arc<Requirement>>,
    pub target: Target,
    /// The capability that the assignment asks for.
    pub capability: Wanted,
    pub members: Arc<Members>,
    /// The relationship template that it is made from.
    pub template: Option<Name>,
    /// Its own assignments, or those of its template.
    pub assignments: Arc<Assignments>,
    pub precedence: Precedence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Node(NodeId),
    /// Any node of a type, to be chosen at deployment.
    OfType(TypeId),
    Open,
    Unknown,
}

impl Target {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Self::Node(id) => Some(id),
            _ => None,
        }
    }
}

impl std::ops::Index<NodeId> for Topology {
    type Output = Typed<NodeTemplate>;

    fn index(&self, id: NodeId) -> &Self::Output {
        &self.nodes[id.0]
    }
}

impl Topology {
    pub fn node_id(&self, name: &str) -> Option<NodeId> {
        self.nodes.get_index_of(name).map(NodeId)
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub fn name(&self, id: NodeId) -> &Name {
        &self[id].template.name
    }

    pub fn relationships_of(&self, source: NodeId) -> impl Iterator<Item = &Relationship> {
        let first = self
            .relationships
            .partition_point(|relationship| relationship.source < source);
        self.relationships[first..]
            .iter()
            .take_while(move |relationship| relationship.source == source)
    }

    /// The node template whose text holds a span.
    pub fn node_at(&self, span: Span) -> Option<NodeId> {
        // The nodes that come from a parent follow the service's own.
        let is_before = |name: &Name| name.span().file == span.file && name.span().start() <= span.start();
        let id = NodeId(self.nodes.partition_point(|name, _| is_before(name)).checked_sub(1)?);
        let template = &self[id].template;
        template
            .name
            .span()
            .to(template.body.span())
            .contains(span)
            .then_some(id)
    }

    /// The assignments of one requirement of a node.
    pub fn assignments<'a>(&'a self, source: NodeId, name: &str) -> impl Iterator<Item = &'a Relationship> {
        self.relationships_of(source)
            .filter(move |relationship| relationship.assignment.name.as_str() == name)
    }

    pub fn routes(&self) -> &[Route] {
        self.boundary.as_ref().map_or(&[], |boundary| &boundary.routes)
    }

    /// Whether a requirement of the substituted type is mapped to a requirement of a node.
    pub fn is_mapped(&self, id: NodeId, requirement: &str) -> bool {
        self.routes().iter().filter(|route| route.feature == Feature::Requirement).any(|route| matches!(&route.inside, Inside::Node(Some(node), path) if *node == id && path.first().is_some_and(|first| first.as_str() == requirement)))
    }

    /// What a relationship asks of its target, if its requirement is defined.
    pub fn demand<'a>(&self, relationship: &'a Relationship) -> Option<Demand<'a>> {
        Some(Demand {
            source: self[relationship.source].type_id,
            requirement: relationship.requirement.as_ref()?,
            relationship: relationship.members.of,
            capability: &relationship.capability,
        })
    }

    pub fn target_type(&self, target: Target) -> Option<TypeId> {
        match target {
            Target::Node(id) => self[id].type_id,
            Target::OfType(id) => Some(id),
            Target::Open | Target::Unknown => None,
        }
    }
}
