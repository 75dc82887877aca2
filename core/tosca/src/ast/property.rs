//! Definitions of properties, attributes and parameters, and the schemas of their values.

use std::fmt;
use std::sync::Arc;

use tela_text::{Severity, Span};
use tela_yaml::{Entry, Name, Node, Value};

use super::Call;
use super::reader::{Fields, Reader};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::{Section, sections};

/// A property, attribute or parameter. In a template's interface it is an assignment, with only a `value`.
#[derive(Clone, Debug)]
pub struct PropertyDefinition {
    pub name: Name,
    pub schema: SchemaDefinition,
    pub description: Option<Name>,
    pub required: Option<Node>,
    pub default: Option<Node>,
    pub value: Option<Node>,
    /// The attribute that an operation's output goes to.
    pub mapping: Option<Node>,
    /// Whether it is written as a bare value.
    pub is_short: bool,
    pub is_flawed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct SchemaDefinition {
    /// Where it is written, if it is a map of its own that could be read.
    pub span: Option<Span>,
    pub type_name: Option<Name>,
    pub key: Option<Arc<SchemaDefinition>>,
    pub entry: Option<Arc<SchemaDefinition>>,
    pub clauses: Vec<Clause>,
    /// Refinements of the properties of the data type, for this one use of it.
    pub properties: Vec<PropertyDefinition>,
}

/// A condition on values.
#[derive(Clone, Debug)]
pub enum Clause {
    /// A 1.x operator with its operand. An operand alone means `equal`.
    Constraint { operator: Option<Name>, operand: Node },
    /// A 2.0 expression over `$value`.
    Validation(Node),
}

impl Clause {
    pub fn operator(&self) -> &str {
        match self {
            Self::Constraint {
                operator: Some(operator),
                ..
            } => operator,
            _ => "equal",
        }
    }

    /// Its operator and its operand, or its expression.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let (operator, operand) = match self {
            Self::Constraint { operator, operand } => (operator.as_ref(), operand),
            Self::Validation(expression) => (None, expression),
        };
        operator.map(Name::node).into_iter().chain([operand])
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Constraint {
                operator: Some(operator),
                operand,
            } => operator.span().to(operand.span()),
            Self::Constraint { operand: node, .. } | Self::Validation(node) => node.span(),
        }
    }
}

/// The clause on one line.
impl fmt::Display for Clause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constraint { operand, .. } => write!(formatter, "{}: {}", self.operator(), Value::of(operand)),
            Self::Validation(node) => Value::of(node).fmt(formatter),
        }
    }
}

impl PropertyDefinition {
    pub(super) fn short(name: Name, value: &Node) -> Self {
        Self {
            name,
            schema: SchemaDefinition::default(),
            description: None,
            required: None,
            default: None,
            value: Some(value.clone()),
            mapping: None,
            is_short: true,
            is_flawed: false,
        }
    }
}

impl Reader {
    pub(super) fn definitions(&mut self, section: &Section, entries: &[Entry]) -> Vec<PropertyDefinition> {
        self.each(entries, |reader, name, node| reader.definition(section, name, node))
    }

    /// Tools for 1.x let inputs carry keys of their own, such as a label for a form.
    pub(super) fn service_inputs(&mut self, entries: &[Entry]) -> Vec<PropertyDefinition> {
        let before = self.diagnostics.len();
        let inputs = self.definitions(&sections::PARAMETER, entries);
        for diagnostic in &mut self.diagnostics[before..] {
            if diagnostic.rule == Rule::UnknownKeyname && !self.version.is_2() {
                diagnostic.severity = Severity::Warning;
            }
        }
        inputs
    }

    fn definition(&mut self, section: &Section, name: Name, node: &Node) -> PropertyDefinition {
        // A map with no keyname in it is the value of a refinement, in the short notation.
        let is_keyname = |entry: &Entry| {
            entry
                .key
                .text()
                .is_some_and(|key| key == "properties" || section.all().any(|keyname| key == keyname.name))
        };
        let is_empty = node.is_null() || node.as_map().is_some_and(<[Entry]>::is_empty);
        if !is_empty && (Call::of(node, self.version).is_some() || !node.entries().iter().any(is_keyname)) {
            return PropertyDefinition::short(name, node);
        }
        // Profiles that OASIS publishes refine inside a value like this, though neither specification has it.
        let nested = node
            .entry("properties")
            .filter(|nested| self.version.is_2() && nested.value.as_map().is_some());
        if let Some(nested) = nested {
            let message = "refining the properties of a data type in place is not standard TOSCA";
            self.report(
                Diagnostic::warning(Rule::LooseGrammar, nested.key.span(), message).help("derive a data type instead"),
            );
        }
        let fields = self.fields_among(section, name.span(), node, |entry| {
            nested.is_none_or(|nested| nested.key.span() != entry.key.span())
        });
        let properties = self.definitions(&sections::PROPERTY, nested.map_or(&[], |nested| nested.value.entries()));
        PropertyDefinition {
            name,
            schema: SchemaDefinition {
                properties,
                ..self.schema_fields(&fields)
            },
            description: fields.name("description"),
            required: fields.value("required"),
            default: fields.value("default"),
            value: fields.value("value"),
            mapping: fields.value("mapping"),
            is_short: false,
            is_flawed: fields.is_flawed,
        }
    }

    pub(super) fn schema(&mut self, node: &Node) -> SchemaDefinition {
        if let Some(name) = node.name() {
            return SchemaDefinition {
                type_name: Some(name),
                ..SchemaDefinition::default()
            };
        }
        let fields = self.fields(&sections::SCHEMA, node.span(), node);
        SchemaDefinition {
            span: Some(node.span()).filter(|_| !fields.is_flawed),
            ..self.schema_fields(&fields)
        }
    }

    pub(super) fn constraints(&mut self, items: &[Node]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for item in items {
            if item.scalar().is_some() || Call::of(item, self.version).is_some() {
                clauses.push(Clause::Constraint {
                    operator: None,
                    operand: item.clone(),
                });
            } else if let [(_, entry)] = self.named_items(std::slice::from_ref(item), "a constraint")[..] {
                clauses.push(Clause::Constraint {
                    operator: entry.key.name(),
                    operand: entry.value.clone(),
                });
            }
        }
        clauses
    }

    pub(super) fn schema_fields(&mut self, fields: &Fields) -> SchemaDefinition {
        let constraints = self.constraints(fields.items("constraints")).into_iter();
        SchemaDefinition {
            span: None,
            type_name: fields.name("type"),
            key: fields.node("key_schema").map(|node| Arc::new(self.schema(node))),
            entry: fields.node("entry_schema").map(|node| Arc::new(self.schema(node))),
            clauses: constraints
                .chain(fields.value("validation").map(Clause::Validation))
                .collect(),
            properties: Vec::new(),
        }
    }
}
