//! Values and conditions, with the names in them resolved.

use super::Named;

/// A value, or a function call that gives a value at deployment.
///
/// It is displayed and serialised in the notation of TOSCA 2.0, whatever the version of its file.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// `null`
    Null,
    /// `true` or `false`
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// A string. Scalars with units, timestamps and versions are strings too, each in one canonical spelling.
    String(String),
    /// A list.
    List(Vec<Expression>),
    /// A map, or a value of a data type with the defaults of its properties.
    Map(Named<Expression>),
    /// A call of `get_input`.
    Input {
        /// Whether the service or the workflow declares the input.
        scope: InputScope,
        /// The name of the input.
        name: String,
        /// The keys and indexes that lead to a part of the input's value.
        steps: Vec<Expression>,
    },
    /// A call of `get_property`, or of another function that takes a path.
    Read(Box<Read>),
    /// The index of the current node among those that are made from the template of this name. For a template that
    /// makes just one node, the expression is the integer 0 instead.
    NodeIndex(String),
    /// A call of any other function, by its name without the `$`. A 1.x constraint becomes the call that tests the
    /// same.
    Call(String, Vec<Expression>),
}

/// What declares an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputScope {
    /// The service.
    Service,
    /// The workflow that contains the expression.
    Workflow,
}

/// A function call that reads something from a node, a relationship or a capability.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    /// The function that is called.
    pub kind: ReadKind,
    /// The path to the node, relationship or capability.
    pub path: Path,
    /// The name of what is read. An operation is named `Interface.operation`.
    pub name: String,
    /// The keys and indexes that lead to a part of the value, or the function's further arguments.
    pub steps: Vec<Expression>,
}

/// The function that a [`Read`] calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadKind {
    /// `get_property`
    Property,
    /// `get_attribute`. The attribute in which an operation's output is stored is written like this too.
    Attribute,
    /// `get_artifact`
    Artifact,
    /// `get_operation_output`
    OperationOutput,
    /// `available_allocation`
    AvailableAllocation,
}

/// The path to a node, a relationship or a capability.
///
/// It starts at the last node that the design determines. If `web` is hosted on `vm`, then a path from `web` to its
/// host is just `vm`.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Where the path starts.
    pub start: PathStart,
    /// The steps from there.
    pub steps: Vec<PathStep>,
}

/// The start of a [`Path`].
#[derive(Clone, Debug, PartialEq)]
pub enum PathStart {
    /// A node of a template.
    Node {
        /// The name of the node template.
        name: String,
        /// Which of the template's nodes is meant: an index, or the string `ALL`. It is `None` if there is just one.
        index: Option<Expression>,
    },
    /// A group.
    Group(String),
    /// A relationship template.
    RelationshipTemplate(String),
    /// `SELF` where it is not a node template, as in a type.
    This,
    /// The node that a filter tests.
    Candidate,
    /// A name that the service does not define, a keyword of a dialect, or a function.
    Unresolved(Expression),
}

/// A step of a [`Path`].
#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    /// From a node to a relationship of one of its requirements.
    Relationship {
        /// The name of the requirement.
        requirement: String,
        /// Which of the requirement's relationships is meant: an index, or the string `ALL`.
        index: Expression,
    },
    /// From a capability to a relationship that ends at it, by an index or the string `ALL`.
    Incoming(Expression),
    /// From a relationship to its source.
    Source,
    /// From a relationship to its target.
    Target,
    /// From a node to the capability of this name.
    Capability(String),
    /// From a node that is still to be chosen to its capability of this type. Only a 1.x filter can say this.
    CapabilityOfType(String),
    /// From the target of a relationship to the capability at which the relationship ends, if its name is not known.
    TargetCapability,
    /// From a node to the nearest of its hosts that has what is read, if the design does not determine that host.
    Host,
}

impl Expression {
    /// The index of the first node of a template, or of the first relationship of a requirement.
    pub(super) const FIRST: Self = Self::Integer(0);

    pub(super) fn string(text: &str) -> Self {
        Self::String(text.to_owned())
    }

    pub(super) fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(function.to_owned(), arguments.into_iter().collect())
    }

    pub(super) fn read(kind: ReadKind, path: Path, name: String, steps: Vec<Self>) -> Self {
        Self::Read(Box::new(Read {
            kind,
            path,
            name,
            steps,
        }))
    }

    /// `$relationship_index`, the index of a relationship that is not known before deployment.
    pub(super) fn relationship_index() -> Self {
        Self::call("relationship_index", [])
    }

    /// Whether this is the index `ALL`, which selects every node or relationship.
    pub(super) fn is_all(&self) -> bool {
        matches!(self, Self::String(text) if text == "ALL")
    }

    /// The condition that all of the `conditions` hold.
    pub(super) fn all_of(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::join("and", Self::Boolean(true), conditions)
    }

    /// The condition that at least one of the `conditions` holds.
    pub(super) fn any_of(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::join("or", Self::Boolean(false), conditions)
    }

    /// Builds a call of `and` or `or` in canonical form. Nesting, order, repetition and the `neutral` operand make no
    /// difference to the result, so they are removed.
    fn join(function: &str, neutral: Self, conditions: impl IntoIterator<Item = Self>) -> Self {
        let mut operands = Vec::new();
        for condition in conditions {
            match condition {
                Self::Call(name, nested) if name == function => operands.extend(nested),
                operand if operand == neutral => {}
                operand => operands.push(operand),
            }
        }
        operands.sort_by_cached_key(Self::to_string);
        operands.dedup();
        if operands.len() <= 1 {
            operands.pop().unwrap_or(neutral)
        } else {
            Self::call(function, operands)
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Boolean(value) => Self::Boolean(!value),
            Self::Call(name, mut operands) if name == "not" && operands.len() == 1 => operands.remove(0),
            condition => Self::call("not", [condition]),
        }
    }

    /// The condition itself, or `None` if it always holds.
    pub(super) fn unless_true(self) -> Option<Self> {
        (self != Self::Boolean(true)).then_some(self)
    }
}

impl Path {
    /// A path with no steps.
    pub(super) fn at(start: PathStart) -> Self {
        Self {
            start,
            steps: Vec::new(),
        }
    }

    /// A path that starts at a node of a template.
    pub(super) fn from_node(name: &str, index: Option<Expression>, steps: &[PathStep]) -> Self {
        let name = name.to_owned();
        Self {
            start: PathStart::Node { name, index },
            steps: steps.to_vec(),
        }
    }

    /// Whether the path has the index `ALL`, so that reading through it gives a list.
    pub fn yields_list(&self) -> bool {
        let selects_all = |step: &PathStep| match step {
            PathStep::Relationship { index, .. } | PathStep::Incoming(index) => index.is_all(),
            _ => false,
        };
        matches!(&self.start, PathStart::Node { index: Some(index), .. } if index.is_all())
            || self.steps.iter().any(selects_all)
    }
}
