//! [`PathResolver`], which follows a path from one [`Position`] in the topology to the next.
//!
//! `grammar_1_x` and `grammar_2_0` read the steps as each version writes them. Both move through the topology with
//! `navigation`, and end with `values`, which finds the property and follows the nested steps. `candidates` goes on
//! through nodes that are chosen at deployment, by assuming a type for them.

mod candidates;
mod grammar_1_x;
mod grammar_2_0;
mod navigation;
mod values;

use tela_yaml::{Name, Node, ScalarKind};

use super::resolution::{DeferredTarget, PathError, PathResolution, TracedStep};
use super::self_binding::SelfBinding;
use crate::ast::FunctionKind;
use crate::project::TypeId;
use crate::topology::{Feature, NodeId, Owner, Relationship, Topology};
use crate::types::{Members, Property, Requirement, Types};

/// The state for resolving one path.
pub(super) struct PathResolver<'a> {
    topology: &'a Topology,
    types: &'a Types,
    function: FunctionKind,
    owner: Owner,
    /// What `SELF` refers to if the owner is not a template.
    self_binding: SelfBinding<'a>,
    /// The type that a node which is chosen at deployment is assumed to have, if it can have it.
    candidate_type: Option<TypeId>,
    /// The first node on the way that is chosen at deployment.
    deferred_target: Option<DeferredTarget>,
    /// The steps so far, or `None` if they are not recorded.
    trace: Option<Vec<TracedStep<'a>>>,
}

/// Where a path has got to.
#[derive(Clone, Copy)]
enum Position<'a> {
    Node(NodePosition),
    Relationship(RelationshipPosition<'a>),
    Capability {
        /// The node template that has the capability, if that is known.
        node: Option<NodeId>,
        name: &'a Name,
        members: &'a Members,
    },
}

#[derive(Clone, Copy)]
struct NodePosition {
    /// The node template, or `None` if only the type of the node is known.
    id: Option<NodeId>,
    type_id: TypeId,
}

/// A relationship. It may be assigned in a template, or be known only from a requirement definition or from its type.
#[derive(Clone, Copy)]
struct RelationshipPosition<'a> {
    members: &'a Members,
    source: Option<NodePosition>,
    requirement: Option<&'a Requirement>,
    assigned: Option<&'a Relationship>,
}

/// The input, property or attribute that a path names, before the nested steps are followed.
struct NamedMember<'a> {
    definition: &'a Property,
    nested: &'a [Node],
    value: Option<WrittenValue<'a>>,
    /// The node template that has the member.
    node: Option<NodeId>,
    /// The capability of `node` that has the member.
    capability: Option<&'a Name>,
    may_be_list: bool,
}

/// The YAML that gives a member its value.
struct WrittenValue<'a> {
    yaml: &'a Node,
    owner: Owner,
    is_input_default: bool,
}

/// Why a path cannot be followed to its end.
enum Stop {
    /// What comes next is not known before deployment.
    Unknown,
    Error(PathError),
}

type PathResult<T> = Result<T, Stop>;

impl<'a> PathResolver<'a> {
    pub fn new(topology: &'a Topology, types: &'a Types, function: FunctionKind, owner: Owner) -> Self {
        Self {
            topology,
            types,
            function,
            owner,
            self_binding: SelfBinding::Template(owner),
            candidate_type: None,
            deferred_target: None,
            trace: None,
        }
    }

    pub fn with_self(self, self_binding: SelfBinding<'a>) -> Self {
        Self { self_binding, ..self }
    }

    pub fn assuming(self, candidate_type: Option<TypeId>) -> Self {
        Self { candidate_type, ..self }
    }

    /// Makes the resolver record its steps, for [`Self::into_trace`].
    pub fn traced(self) -> Self {
        Self {
            trace: Some(Vec::new()),
            ..self
        }
    }

    pub fn into_trace(self) -> Vec<TracedStep<'a>> {
        self.trace.unwrap_or_default()
    }

    pub fn into_deferred_target(self) -> Option<DeferredTarget> {
        self.deferred_target
    }

    pub fn resolve(&mut self, path: &'a [Node]) -> PathResolution {
        let member = self.find_member(path);
        self.finish(member)
    }

    /// Like [`Self::resolve`], but also accepts the starts of a path that the checks treat as unknown or wrong.
    pub fn resolve_leniently(&mut self, path: &'a [Node]) -> PathResolution {
        let member = match self.follow_unchecked_start(path) {
            Some(member) => member,
            None => self.find_member(path),
        };
        self.finish(member)
    }

    fn find_member(&mut self, path: &'a [Node]) -> PathResult<NamedMember<'a>> {
        if !matches!(
            self.function,
            FunctionKind::GetInput | FunctionKind::GetProperty | FunctionKind::GetAttribute
        ) {
            return Err(Stop::Unknown);
        }
        let [start, rest @ ..] = path else {
            return Err(Stop::Error(PathError::Incomplete));
        };

        if self.function == FunctionKind::GetInput {
            self.find_input(start, rest)
        } else if rest.is_empty() && start.text().is_some() {
            Err(Stop::Error(PathError::Incomplete))
        } else if self.is_in_2_0(start) {
            self.follow_2_0_path(start, rest)
        } else {
            self.follow_1_x_path(start, rest)
        }
    }

    fn finish(&mut self, member: PathResult<NamedMember<'a>>) -> PathResolution {
        member
            .and_then(|member| self.resolve_value(&member))
            .unwrap_or_else(Stop::into_resolution)
    }

    /// Whether the function reads a property or an attribute.
    fn feature(&self) -> Feature {
        if self.function == FunctionKind::GetAttribute {
            Feature::Attribute
        } else {
            Feature::Property
        }
    }

    fn is_in_2_0(&self, step: &Node) -> bool {
        self.types.scope.version(step.span().file).is_2()
    }

    /// Whether a step is the `INDEX` of 1.3, which is the position of a node among those made from its template.
    fn is_index_keyword(&self, step: &Node) -> bool {
        step.text() == Some("INDEX") && !self.is_in_2_0(step)
    }

    /// Adds a step to the trace. The step is made only if there is a trace.
    fn record(&mut self, step: impl FnOnce() -> TracedStep<'a>) {
        if let Some(trace) = &mut self.trace {
            trace.push(step());
        }
    }

    /// The error for a member that a position does not have.
    fn missing_member<'n>(
        &self,
        position: Position,
        feature: Feature,
        name: Name,
        available_names: impl Iterator<Item = &'n Name>,
    ) -> Stop {
        let searched = match position {
            Position::Node(NodePosition { id: Some(id), .. }) => format!("`{}`", self.topology.name(id)),
            Position::Node(node) => format!("`{}`", self.types.name(node.type_id)),
            Position::Relationship(_) => "the relationship".to_owned(),
            Position::Capability { node, name, members } => match (node, members.type_id) {
                (None, Some(capability_type)) => format!("`{}`", self.types.name(capability_type)),
                _ => format!("the capability `{name}`"),
            },
        };
        Stop::Error(PathError::MissingMember {
            searched,
            feature,
            name,
            available_names: available_names.cloned().collect(),
            is_certain: matches!(position, Position::Relationship(_)) || position.node_template().is_some(),
        })
    }
}

impl Position<'_> {
    /// The node template that the position is at, or that has the capability.
    fn node_template(self) -> Option<NodeId> {
        match self {
            Self::Node(node) => node.id,
            Self::Capability { node, .. } => node,
            Self::Relationship(_) => None,
        }
    }
}

impl NodePosition {
    fn of_type(type_id: TypeId) -> Self {
        Self { id: None, type_id }
    }
}

impl<'a> RelationshipPosition<'a> {
    /// A relationship of which only the members are known.
    fn with_members(members: &'a Members) -> Self {
        Self {
            members,
            source: None,
            requirement: None,
            assigned: None,
        }
    }

    /// Any relationship of a requirement.
    fn of_requirement(source: NodePosition, requirement: &'a Requirement) -> Self {
        Self {
            members: &requirement.relationship,
            source: Some(source),
            requirement: Some(requirement),
            assigned: None,
        }
    }
}

impl Stop {
    fn into_resolution(self) -> PathResolution {
        match self {
            Self::Unknown => PathResolution::Unknown,
            Self::Error(error) => PathResolution::Error(error),
        }
    }
}

/// Whether a step is a name, as opposed to an index or a function.
fn is_name(step: &Node) -> bool {
    step.is(ScalarKind::String) && !step.text().is_some_and(|text| text.starts_with('$'))
}

/// The text of a step. A step that a function computes is unknown.
fn literal_name(step: &Node) -> PathResult<Name> {
    step.name().filter(|name| !name.starts_with('$')).ok_or(Stop::Unknown)
}
