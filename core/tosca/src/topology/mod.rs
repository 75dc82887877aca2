//! The service template of the entry file with its names resolved: nodes, relationships, mappings and values.
//!
//! [`Topology`] holds the data. [`SemanticModel`] puts it together with the [types](crate::types), and has the methods
//! that checks, edits and forms call. Every text gives a model: what cannot be resolved is `None` or `Unknown` in it,
//! and reporting that is left to the checks.
//!
//! ```
//! use tela_tosca::project::ProjectFiles;
//!
//! let mut files = ProjectFiles::new();
//! files.insert("service.yaml", "
//! tosca_definitions_version: tosca_simple_yaml_1_3
//! topology_template:
//!   node_templates:
//!     server:
//!       type: tosca.nodes.Compute
//!     web:
//!       type: tosca.nodes.WebServer
//!       requirements: [host: server]
//! ");
//! let service = files.load_service("service.yaml").unwrap();
//! let topology = service.model().topology;
//!
//! let web = topology.node_id("web").unwrap();
//! let hosting = topology.relationships_of(web).next().unwrap();
//! assert_eq!(hosting.target.node(), topology.node_id("server"));
//! ```
//!
//! # Files
//!
//! `builder` makes a [`Topology`], and `model` defines [`SemanticModel`]. Each of the other files defines one part of
//! the data, or adds the methods for one subject.
//!
//! | Subject | Files |
//! |---|---|
//! | Nodes and relationships | `requirements`, `order`, `operations`, `artifacts` |
//! | Groups, policies and workflows | `membership`, `step_graph` |
//! | Values | `sites`, `member_path`, `inherited_values`, `input_properties`, `evaluator` |
//! | Functions such as `get_property` | `function_uses`, `paths`, `availability` |
//! | Substitution mappings | `feature`, `mappings`, `parameter_mappings` |
//! | Checking one node template at a time | `parts`, `access_log` |
//! | Finding the definition and the uses of a name | `mentions` |

mod access_log;
mod artifacts;
mod availability;
mod builder;
mod evaluator;
mod feature;
mod function_uses;
mod inherited_values;
mod input_properties;
mod mappings;
mod member_path;
mod membership;
mod mentions;
mod model;
mod operations;
mod order;
mod parameter_mappings;
mod parts;
mod paths;
mod reachability;
mod requirements;
mod sites;
mod step_graph;

use std::sync::{Arc, OnceLock};

use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_yaml::{Name, Node};

pub use self::access_log::Access;
use self::access_log::AccessLog;
pub use self::availability::{Availability, DeploymentPoint};
pub use self::evaluator::Evaluator;
pub(crate) use self::evaluator::child_at;
pub use self::feature::Feature;
pub use self::function_uses::{FunctionUse, FunctionUseFinder, ValuePurpose};
pub use self::inherited_values::InheritedValue;
pub use self::input_properties::PropertyForInput;
pub use self::mappings::{MappedCount, MappingDestination, MappingEntry, MappingTable};
pub use self::member_path::{MemberLocation, MemberPath};
pub use self::membership::{AppliedPolicy, Memberships};
pub use self::mentions::{Mention, ProjectMentions};
pub use self::model::{Arguments, CatalogEntry, SemanticModel, ServiceCatalog, ServiceData};
pub use self::operations::BoundOperation;
pub use self::order::Precedence;
pub use self::parameter_mappings::ParameterMapping;
use self::parts::PartBoundary;
pub use self::parts::ServicePart;
pub use self::paths::{
    DeferredTarget, PATH_KEYWORDS, PathEnd, PathError, PathResolution, PropertyHolder, SelfBinding, TracedStep,
    ValueSource,
};
use self::reachability::Reachability;
pub use self::sites::{Entity, Owner, ValueRole, ValueSite};
pub use self::step_graph::{StepGraph, UnreachableReason};
use crate::ast::{Assignments, NodeTemplate, RequirementAssignment, ServiceTemplate, Workflow};
use crate::project::TypeId;
use crate::types::{CapabilitySelector, Members, Properties, Requirement, TargetCriteria};

/// A node template, as its position in [`Topology::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub usize);

/// A relationship, as its position in [`Topology::relationships`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RelationshipId(pub usize);

/// A service template with its names resolved. Index it with a [`NodeId`] to get one node.
#[derive(Debug, Default)]
pub struct Topology {
    /// The service template as it is written.
    pub service: Arc<ServiceTemplate>,
    /// The inputs of the service.
    pub inputs: Properties,
    /// The outputs of the service.
    pub outputs: Properties,
    /// The values that the user is trying for the inputs, each with the name of its input.
    pub trial_values: Vec<(Name, Node)>,
    /// The inputs of each workflow, in the order of the workflows.
    pub workflow_inputs: Vec<Properties>,
    /// The node templates, in the order of the file.
    pub nodes: IndexMap<Name, TypedTemplate<NodeTemplate>>,
    /// The relationship templates, in the order of the file.
    pub relationship_templates: IndexMap<Name, TypedTemplate<Assignments>>,
    /// One relationship for each requirement assignment, in the order of the file.
    pub relationships: Vec<Relationship>,
    /// The substitution mappings, if the service has any.
    pub mapping_table: Option<MappingTable>,
    /// Everything that properties can be assigned to.
    pub entities: Vec<Entity>,
    /// Every place where a value or an expression is written, in the service and in its types.
    pub sites: Vec<ValueSite>,
    /// The paths such as `[SELF, address]` that map the output of an operation to an attribute.
    pub output_mappings: Vec<(Node, Owner)>,
    /// The repository names that artifacts use.
    pub repositories: Vec<Name>,
    /// The paths of the files that artifacts and operations name, except for those in a repository.
    pub artifact_files: Vec<Name>,
    /// Where the part of each node starts in the lists above, and then where the rest of the service does.
    part_starts: Vec<PartBoundary>,
    access_log: AccessLog,
    /// Which nodes wait for which. It is worked out when it is first needed.
    waiting: OnceLock<Reachability>,
}

/// A template with its type.
#[derive(Debug)]
pub struct TypedTemplate<T> {
    /// The template, merged with the one that it names under `copy`.
    pub template: Arc<T>,
    /// Its type, if that is known.
    pub type_id: Option<TypeId>,
}

/// The relationship that a requirement assignment creates. It may have no target yet.
#[derive(Debug)]
pub struct Relationship {
    /// Its position in [`Topology::relationships`].
    pub id: RelationshipId,
    /// The node that has the requirement.
    pub source: NodeId,
    /// Its position among the requirement assignments of the source.
    pub position: usize,
    /// The requirement assignment as it is written.
    pub assignment: Arc<RequirementAssignment>,
    /// The definition of the requirement, if the type of the source has one.
    pub requirement: Option<Arc<Requirement>>,
    /// What the `node` of the assignment refers to.
    pub target: Target,
    /// What the `capability` of the assignment refers to.
    pub capability: CapabilitySelector,
    /// The members of the relationship type, as the requirement definition refines them.
    pub members: Arc<Members>,
    /// The relationship template that the assignment names.
    pub template: Option<Name>,
    /// The values that the requirement assignment gives, merged with those of its relationship template.
    pub assignments: Arc<Assignments>,
    /// How the relationship affects the order of deployment.
    pub precedence: Precedence,
}

/// The target of a relationship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A node template.
    Node(NodeId),
    /// Any node of a type, which is chosen at deployment.
    OfType(TypeId),
    /// The assignment has no `node`, so the target is chosen at deployment.
    Unspecified,
    /// The assignment names something that cannot be found.
    Unknown,
}

impl Target {
    /// The target, if it is a node template.
    pub fn node(self) -> Option<NodeId> {
        match self {
            Self::Node(id) => Some(id),
            _ => None,
        }
    }
}

impl std::ops::Index<NodeId> for Topology {
    type Output = TypedTemplate<NodeTemplate>;

    fn index(&self, id: NodeId) -> &Self::Output {
        &self.nodes[id.0]
    }
}

impl Topology {
    /// The node template with a name.
    pub fn node_id(&self, name: &str) -> Option<NodeId> {
        self.nodes.get_index_of(name).map(NodeId)
    }

    /// All the node templates, in the order of the file.
    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// Every node, and then every relationship.
    pub fn nodes_and_relationships(&self) -> impl Iterator<Item = Owner> {
        let relationships = self.relationships.iter().map(|relationship| relationship.id);
        self.node_ids()
            .map(Owner::Node)
            .chain(relationships.map(Owner::Relationship))
    }

    /// The name of a node template.
    pub fn name(&self, id: NodeId) -> &Name {
        &self[id].template.name
    }

    /// The node template whose text contains a span.
    pub fn node_at(&self, span: Span) -> Option<NodeId> {
        // A service may inherit nodes from another file. Those come last, so the binary search still works.
        let starts_before = |name: &Name| name.span().file == span.file && name.span().start() <= span.start();
        let id = NodeId(
            self.nodes
                .partition_point(|name, _| starts_before(name))
                .checked_sub(1)?,
        );

        let template = &self[id].template;
        let whole_entry = template.name.span().to(template.body.span());
        whole_entry.contains(span).then_some(id)
    }

    /// The relationship with an id.
    pub fn relationship(&self, id: RelationshipId) -> &Relationship {
        &self.relationships[id.0]
    }

    /// The node that an owner is, or the source if it is a relationship.
    pub fn owning_node(&self, owner: Owner) -> Option<NodeId> {
        match owner {
            Owner::Node(node) => Some(node),
            Owner::Relationship(id) => Some(self.relationship(id).source),
            _ => None,
        }
    }

    /// The relationships that a node has for one of its requirements.
    pub fn relationships_for<'a>(
        &'a self,
        source: NodeId,
        requirement: &str,
    ) -> impl Iterator<Item = &'a Relationship> {
        self.relationships_of(source)
            .filter(move |relationship| relationship.assignment.name.as_str() == requirement)
    }

    /// What a relationship asks of its target. Returns `None` if its requirement is not defined.
    pub fn target_criteria<'a>(&self, relationship: &'a Relationship) -> Option<TargetCriteria<'a>> {
        Some(TargetCriteria {
            source_type: self[relationship.source].type_id,
            requirement: relationship.requirement.as_ref()?,
            relationship_type: relationship.members.type_id,
            assigned_capability: &relationship.capability,
        })
    }

    /// The node type of a target, if that is known.
    pub fn target_type(&self, target: Target) -> Option<TypeId> {
        match target {
            Target::Node(id) => self[id].type_id,
            Target::OfType(id) => Some(id),
            Target::Unspecified | Target::Unknown => None,
        }
    }

    /// The node type of the target of a relationship, or else the node type that its requirement asks for.
    fn expected_target_type(&self, relationship: &Relationship) -> Option<TypeId> {
        self.target_type(relationship.target)
            .or_else(|| relationship.requirement.as_ref()?.node)
    }

    /// The position of the workflow with a name.
    pub fn workflow_position(&self, name: &str) -> Option<usize> {
        self.service
            .workflows
            .iter()
            .position(|workflow| workflow.name.as_str() == name)
    }

    /// The workflow with a name.
    pub fn workflow(&self, name: &str) -> Option<&Workflow> {
        self.workflow_position(name)
            .map(|position| &self.service.workflows[position])
    }
}
