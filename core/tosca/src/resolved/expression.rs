//! Values and conditions, with the names in them resolved.

use super::Named;

/// A value, or the way to one that is known only at deployment.
///
/// It is shown and serialised in the notation of TOSCA 2.0.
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
    /// `get_input`
    Input {
        /// Whose input it is.
        scope: InputScope,
        /// The name of the input.
        name: String,
        /// The keys and indexes that lead to a part of its value.
        steps: Vec<Expression>,
    },
    /// `get_property` and the other functions that take a path.
    Read(Box<Read>),
    /// The index of the node at hand among those that are made from the template of this name. A template of one node
    /// gives the integer 0 instead.
    NodeIndex(String),
    /// Any other function, by its name without a `$`. A constraint of 1.x is the function that tests the same.
    Call(String, Vec<Expression>),
}

/// What declares an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputScope {
    /// The service.
    Service,
    /// The workflow that the expression stands in.
    Workflow,
}

/// Something that a node, a relationship or a capability has.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    /// What it is.
    pub kind: ReadKind,
    /// The way to what has it.
    pub path: Path,
    /// Its name. An operation is named `Interface.operation`.
    pub name: String,
    /// The keys and indexes that lead to a part of its value, or the function's further arguments.
    pub steps: Vec<Expression>,
}

/// What a [`Read`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadKind {
    /// `get_property`
    Property,
    /// `get_attribute`, and the attribute that an operation's output goes to.
    Attribute,
    /// `get_artifact`
    Artifact,
    /// `get_operation_output`
    OperationOutput,
    /// `available_allocation`
    AvailableAllocation,
}

/// The way to a node, a relationship or a capability. It starts at the last node that the design decides.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Where it starts.
    pub start: PathStart,
    /// The steps from there.
    pub steps: Vec<PathStep>,
}

/// The start of a [`Path`].
#[derive(Clone, Debug, PartialEq)]
pub enum PathStart {
    /// A node of a template.
    Node {
        /// The template.
        name: String,
        /// Which of its nodes: an index, or the string `ALL`. None if the template makes just one.
        index: Option<Expression>,
    },
    /// A group.
    Group(String),
    /// A relationship template.
    RelationshipTemplate(String),
    /// `SELF` where that is no node template, as in a type.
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
        /// The requirement.
        requirement: String,
        /// Which of its relationships: an index, or the string `ALL`.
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
    /// From the target of a relationship to the capability at which that ends, where its name is not known.
    TargetCapability,
    /// From a node to the first of its hosts that has what is read, where the design does not decide which that is.
    Host,
}

impl Expression {
    pub fn string(text: &str) -> Self {
        Self::String(text.to_owned())
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(function.to_owned(), arguments.into_iter().collect())
    }

    pub fn read(kind: ReadKind, path: Path, name: String, steps: Vec<Self>) -> Self {
        Self::Read(Box::new(Read {
            kind,
            path,
            name,
            steps,
        }))
    }

    /// The index that stands for every node or relationship.
    pub(crate) fn is_all(&self) -> bool {
        matches!(self, Self::String(text) if text == "ALL")
    }

    /// Whether all of some conditions hold.
    pub(crate) fn all_of(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::junction("and", true, conditions)
    }

    /// Whether any of some conditions holds.
    pub(crate) fn any_of(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::junction("or", false, conditions)
    }

    /// The nesting, the order and the repeats of the operands of `and` and `or` make no difference, so they are removed.
    fn junction(function: &str, neutral: bool, conditions: impl IntoIterator<Item = Self>) -> Self {
        let mut operands = Vec::new();
        for condition in conditions {
            match condition {
                Self::Call(name, inner) if name == function => operands.extend(inner),
                Self::Boolean(value) if value == neutral => {}
                other => operands.push(other),
            }
        }
        operands.sort_by_cached_key(Self::to_string);
        operands.dedup();
        match operands.len() {
            0 | 1 => operands.pop().unwrap_or(Self::Boolean(neutral)),
            _ => Self::call(function, operands),
        }
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Boolean(value) => Self::Boolean(!value),
            Self::Call(name, mut operands) if name == "not" && operands.len() == 1 => operands.remove(0),
            other => Self::call("not", [other]),
        }
    }

    /// None for a condition that always holds.
    pub(crate) fn unless_true(self) -> Option<Self> {
        (self != Self::Boolean(true)).then_some(self)
    }
}

impl Path {
    pub fn at(start: PathStart) -> Self {
        Self {
            start,
            steps: Vec::new(),
        }
    }

    pub fn then(mut self, step: PathStep) -> Self {
        self.steps.push(step);
        self
    }

    /// Whether it gathers a list from several nodes or relationships.
    pub fn gathers(&self) -> bool {
        let step_gathers = |step: &PathStep| match step {
            PathStep::Relationship { index, .. } | PathStep::Incoming(index) => index.is_all(),
            _ => false,
        };
        matches!(&self.start, PathStart::Node { index: Some(index), .. } if index.is_all())
            || self.steps.iter().any(step_gathers)
    }
}
