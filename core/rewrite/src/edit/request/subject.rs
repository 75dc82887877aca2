//! The things in a service that a user can select or name.

use serde::{Deserialize, Serialize};
use tela_diagram::Element;
use tela_tosca::ast::{GroupOrPolicy, ServiceTemplate, TypeKind};
use tela_tosca::topology::Topology;
use tela_tosca::types::Properties;
use tela_yaml::Name;

/// Something that can be selected in the designer, and that has a form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    /// The service as a whole, with its inputs and outputs.
    Service,
    /// The substitution mappings as a whole, which the diagram draws as a boundary around the nodes.
    Boundary,
    /// A node template, by name.
    Node(String),
    /// A requirement assignment.
    Relationship {
        /// The name of the node that has the assignment.
        source: String,
        /// The position of the assignment among those of that node.
        position: usize,
    },
    /// One mapping of a capability or a requirement, by its position among all the substitution mappings.
    Mapping(usize),
    /// A group, by name.
    Group(String),
    /// A policy, by name.
    Policy(String),
    /// A type, by the name that it has in the entry file.
    Type(TypeKind, String),
    /// A workflow, by name.
    Workflow(String),
    /// A step of a workflow.
    Step {
        /// The name of the workflow.
        workflow: String,
        /// The name of the step.
        name: String,
    },
    /// One name in the `on_success` or the `on_failure` of a step.
    Transition {
        /// The name of the workflow.
        workflow: String,
        /// The name of the step.
        source: String,
        /// The position of the name among those under both keynames.
        position: usize,
    },
}

impl Subject {
    /// What an element shows in the diagram of a workflow, or with `None` in that of the topology.
    pub fn shown_by(element: Element, workflow: Option<String>) -> Self {
        match (element, workflow) {
            (Element::Node(name), Some(workflow)) => Self::Step { workflow, name },
            (Element::Node(name), None) => Self::Node(name),
            (Element::Relationship { source, position }, Some(workflow)) => Self::Transition {
                workflow,
                source,
                position,
            },
            (Element::Relationship { source, position }, None) => Self::Relationship { source, position },
            (Element::Boundary, _) => Self::Boundary,
            (Element::Mapping(position), _) => Self::Mapping(position),
            (Element::Group(name), _) => Self::Group(name),
        }
    }

    /// The name of the workflow that the subject is, or is a part of.
    pub fn workflow(&self) -> Option<&str> {
        match self {
            Self::Workflow(workflow) | Self::Step { workflow, .. } | Self::Transition { workflow, .. } => {
                Some(workflow)
            }
            _ => None,
        }
    }

    /// The element that shows this subject, in the diagram of [its workflow](Self::workflow) or else of the topology.
    pub fn element(&self) -> Option<Element> {
        match self.clone() {
            Self::Boundary => Some(Element::Boundary),
            Self::Node(name) | Self::Step { name, .. } => Some(Element::Node(name)),
            Self::Relationship { source, position } | Self::Transition { source, position, .. } => {
                Some(Element::Relationship { source, position })
            }
            Self::Mapping(position) => Some(Element::Mapping(position)),
            Self::Group(name) => Some(Element::Group(name)),
            Self::Service | Self::Policy(_) | Self::Type(..) | Self::Workflow(_) => None,
        }
    }

    /// The kind and the name of a node, a group or a policy. Returns `None` for any other subject.
    pub fn kind_and_name(&self) -> Option<(NameKind, &str)> {
        match self {
            Self::Node(name) => Some((NameKind::Node, name)),
            Self::Group(name) => Some((NameKind::Group, name)),
            Self::Policy(name) => Some((NameKind::Policy, name)),
            _ => None,
        }
    }
}

/// The kinds of thing that a service template defines by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NameKind {
    /// A node template.
    Node,
    /// An input of the service.
    Input,
    /// An output of the service.
    Output,
    /// A group.
    Group,
    /// A policy.
    Policy,
}

impl NameKind {
    pub(crate) const ALL: [Self; 5] = [Self::Node, Self::Input, Self::Output, Self::Group, Self::Policy];

    /// The keyname of the section of a service template that defines things of this kind.
    pub fn keyname(self) -> &'static str {
        match self {
            Self::Node => "node_templates",
            Self::Input => "inputs",
            Self::Output => "outputs",
            Self::Group => "groups",
            Self::Policy => "policies",
        }
    }

    /// What a message calls a thing of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Input => "input",
            Self::Output => "output",
            Self::Group => "group",
            Self::Policy => "policy",
        }
    }

    /// The keyname under which a policy lists its targets, or else the one under which a group lists its members.
    pub fn members_keyname(self) -> &'static str {
        if self == Self::Policy { "targets" } else { "members" }
    }

    /// The kind of type that a policy has, or else the kind that a group has.
    pub fn grouping_type_kind(self) -> TypeKind {
        if self == Self::Policy {
            TypeKind::Policy
        } else {
            TypeKind::Group
        }
    }

    /// [`Self::members_keyname`] and [`Self::grouping_type_kind`] as a pair.
    pub fn grouping(self) -> (&'static str, TypeKind) {
        (self.members_keyname(), self.grouping_type_kind())
    }

    /// The policies of a service if this is [`Self::Policy`], and otherwise its groups.
    pub fn groupings(self, service: &ServiceTemplate) -> &[GroupOrPolicy] {
        if self == Self::Policy {
            &service.policies
        } else {
            &service.groups
        }
    }

    /// The inputs of a service if this is [`Self::Input`], and otherwise its outputs.
    pub(crate) fn parameters(self, topology: &Topology) -> &Properties {
        if self == Self::Input {
            &topology.inputs
        } else {
            &topology.outputs
        }
    }

    /// The names of all things of this kind in a service, each at the place of its definition.
    pub(crate) fn defined_names(self, topology: &Topology) -> Vec<&Name> {
        match self {
            Self::Node => topology.nodes.keys().collect(),
            Self::Input | Self::Output => self.parameters(topology).keys().collect(),
            Self::Group | Self::Policy => {
                let groupings = self.groupings(&topology.service);
                groupings.iter().map(|grouping| &grouping.name).collect()
            }
        }
    }

    /// The subject whose form shows the thing with this name. Inputs and outputs are in the form of the service.
    pub fn subject(self, name: &str) -> Subject {
        match self {
            Self::Node => Subject::Node(name.to_owned()),
            Self::Group => Subject::Group(name.to_owned()),
            Self::Policy => Subject::Policy(name.to_owned()),
            Self::Input | Self::Output => Subject::Service,
        }
    }
}
