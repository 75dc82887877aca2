//! Writes expressions as JSON and as a line of text, both in the notation of TOSCA 2.0.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};
use tela_yaml::ScalarKind;

use super::{Expression, InputScope, Path, PathStart, PathStep, ReadKind};

impl Expression {
    fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Boolean(value) => json!(value),
            Self::Integer(value) => json!(value),
            Self::Float(value) if value.is_finite() => json!(value),
            // JSON has no infinity and no NaN.
            Self::Float(value) => json!(value.to_string()),
            Self::String(text) => json!(text),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(entries) => entries
                .iter()
                .map(|(key, value)| (escape_key(key), value.to_json()))
                .collect(),
            Self::Input { scope, name, steps } => {
                let function = match scope {
                    InputScope::Service => "get_input",
                    InputScope::Workflow => "get_workflow_input",
                };
                call_to_json(function, vec![json!(name)], steps)
            }
            Self::Read(read) => {
                let mut path = read.path.to_json();
                path.push(json!(read.name));
                call_to_json(read.kind.function(), path, &read.steps)
            }
            Self::NodeIndex(node) => call_to_json("node_index", vec![json!(node)], &[]),
            Self::Call(function, arguments) => call_to_json(function, Vec::new(), arguments),
        }
    }
}

fn call_to_json(function: &str, mut arguments: Vec<Json>, further_arguments: &[Expression]) -> Json {
    arguments.extend(further_arguments.iter().map(Expression::to_json));
    json!({ format!("${function}"): arguments })
}

/// Doubles a leading `$`, so that the key is not taken for a function.
fn escape_key(key: &str) -> String {
    if key.starts_with('$') {
        format!("${key}")
    } else {
        key.to_owned()
    }
}

impl ReadKind {
    fn function(self) -> &'static str {
        match self {
            Self::Property => "get_property",
            Self::Attribute => "get_attribute",
            Self::Artifact => "get_artifact",
            Self::OperationOutput => "get_operation_output",
            Self::AvailableAllocation => "available_allocation",
        }
    }
}

impl Path {
    /// The path as the arguments of a function.
    ///
    /// Starts and steps that 2.0 has no keyword for get one here, so that different paths are never written alike.
    fn to_json(&self) -> Vec<Json> {
        let mut words = match &self.start {
            PathStart::Node { name, index: None } => vec![json!(name)],
            PathStart::Node {
                name,
                index: Some(index),
            } => vec![json!(name), index.to_json()],
            PathStart::Group(name) => vec![json!("GROUP"), json!(name)],
            PathStart::RelationshipTemplate(name) => vec![json!("RELATIONSHIP_TEMPLATE"), json!(name)],
            PathStart::This => vec![json!("SELF")],
            PathStart::Candidate => vec![json!("CANDIDATE")],
            PathStart::Unresolved(start) => vec![json!("UNRESOLVED"), start.to_json()],
        };
        words.extend(self.steps.iter().flat_map(PathStep::to_json));
        words
    }

    /// The steps of the path as separate words, such as `CAPABILITY` and `host`.
    pub(super) fn step_words(&self) -> Vec<String> {
        let words = self.steps.iter().flat_map(PathStep::to_json);
        words.map(|word| OneLine(&word).to_string()).collect()
    }
}

impl PathStep {
    fn to_json(&self) -> Vec<Json> {
        match self {
            Self::Relationship { requirement, index } => {
                vec![json!("RELATIONSHIP"), json!(requirement), index.to_json()]
            }
            Self::Incoming(index) => vec![json!("RELATIONSHIP"), index.to_json()],
            Self::Source => vec![json!("SOURCE")],
            Self::Target => vec![json!("TARGET")],
            Self::Capability(name) => vec![json!("CAPABILITY"), json!(name)],
            Self::CapabilityOfType(name) => vec![json!("CAPABILITY_OF_TYPE"), json!(name)],
            Self::TargetCapability => vec![json!("TARGET_CAPABILITY")],
            Self::Host => vec![json!("HOST")],
        }
    }
}

impl Serialize for Expression {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        OneLine(&self.to_json()).fmt(formatter)
    }
}

/// Displays JSON as a person would write it in YAML, with quotes only where a string could be taken for something else.
pub(super) struct OneLine<'a>(pub &'a Json);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let separator = |position: usize| if position == 0 { "" } else { ", " };
        match self.0 {
            Json::String(text) => write_string(formatter, text),
            Json::Array(items) => {
                formatter.write_str("[")?;
                for (position, item) in items.iter().enumerate() {
                    write!(formatter, "{}{}", separator(position), OneLine(item))?;
                }
                formatter.write_str("]")
            }
            Json::Object(entries) => {
                formatter.write_str("{")?;
                for (position, (key, value)) in entries.iter().enumerate() {
                    formatter.write_str(separator(position))?;
                    write_string(formatter, key)?;
                    write!(formatter, ": {}", OneLine(value))?;
                }
                formatter.write_str("}")
            }
            scalar => scalar.fmt(formatter),
        }
    }
}

fn write_string(formatter: &mut fmt::Formatter, text: &str) -> fmt::Result {
    let is_special = |character: char| character.is_control() || ",[]{}\"`".contains(character);
    let is_plain = !text.is_empty()
        && text.trim() == text
        && !text.contains(is_special)
        && !text.contains(": ")
        && ScalarKind::of_plain(text) == ScalarKind::String;
    if is_plain {
        formatter.write_str(text)
    } else {
        write!(formatter, "{}", json!(text))
    }
}
