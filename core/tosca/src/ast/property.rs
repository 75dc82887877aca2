//! Definitions of properties, attributes and parameters, and the schemas of their values.

use std::fmt;
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Name, Node, Value};

/// The definition of a property, an attribute or a parameter.
///
/// An input of an operation in a template is an assignment. It has this type too, with only a `value`.
#[derive(Clone, Debug)]
pub struct PropertyDefinition {
    /// The name that is defined.
    pub name: Name,
    /// The type of the value and the conditions on it.
    pub schema: SchemaDefinition,
    /// The `description`.
    pub description: Option<Name>,
    /// The value of `required`, if it is written.
    pub required: Option<Node>,
    /// The `default`.
    pub default: Option<Node>,
    /// The `value`, or the whole body in the short notation.
    pub value: Option<Node>,
    /// For an output of an operation, the path of the attribute that it is stored in.
    pub mapping: Option<Node>,
    /// Whether the definition is written as a bare value, as in `port: 80`.
    pub is_short: bool,
    /// Whether part of the definition could not be read.
    pub is_incomplete: bool,
}

/// What a definition says about the type of a value.
#[derive(Clone, Debug, Default)]
pub struct SchemaDefinition {
    /// The span of the schema, if it is a map of its own that was read completely.
    pub span: Option<Span>,
    /// The data type that `type` names.
    pub type_name: Option<Name>,
    /// The `key_schema` of a map.
    pub key: Option<Arc<SchemaDefinition>>,
    /// The `entry_schema` of a list or a map.
    pub entry: Option<Arc<SchemaDefinition>>,
    /// The `constraints` or the `validation`.
    pub clauses: Vec<Clause>,
    /// Refinements of the properties of the data type, for this one use of it.
    pub properties: Vec<PropertyDefinition>,
}

/// A condition on a value. It is displayed as YAML on one line.
#[derive(Clone, Debug)]
pub enum Clause {
    /// A 1.x constraint, such as `greater_than: 0`.
    Constraint {
        /// The operator. It is `None` for a bare operand, which means `equal`.
        operator: Option<Name>,
        /// What the value is compared with.
        operand: Node,
    },
    /// A 2.0 expression over `$value`.
    Validation(Node),
}

impl Clause {
    /// The operator of a constraint. It is `equal` if the clause has none.
    pub fn operator(&self) -> &str {
        match self {
            Self::Constraint {
                operator: Some(operator),
                ..
            } => operator,
            _ => "equal",
        }
    }

    /// The YAML of the clause: the operator and the operand, or the expression.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let (operator, operand) = match self {
            Self::Constraint { operator, operand } => (operator.as_ref(), operand),
            Self::Validation(expression) => (None, expression),
        };
        operator.map(Name::node).into_iter().chain([operand])
    }

    /// The span of the whole clause.
    pub fn span(&self) -> Span {
        match self {
            Self::Constraint {
                operator: Some(operator),
                operand,
            } => operator.span().to(operand.span()),
            Self::Constraint { operand: node, .. } | Self::Validation(node) => node.span(),
        }
    }

    /// The end of a sentence about a value that does not meet the clause, such as "but must be at least 1".
    pub fn describe_breach(&self) -> String {
        match self.in_words() {
            Some(words) => format!("but must {words}"),
            None => format!("which breaks `{self}`"),
        }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constraint { operand, .. } => write!(formatter, "{}: {}", self.operator(), Value::of(operand)),
            Self::Validation(node) => Value::of(node).fmt(formatter),
        }
    }
}
