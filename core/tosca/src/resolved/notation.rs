//! Writes expressions as JSON and as a line of text, both in the notation of TOSCA 2.0.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::{Expression, InputScope, Path, PathStart, PathStep, ReadKind};

impl Expression {
    pub(crate) fn to_json(&self) -> Json {
        let call = |function: &str, arguments: Vec<Json>| json!({ format!("${function}"): arguments });
        let each = |expressions: &[Self]| Vec::from_iter(expressions.iter().map(Self::to_json));
        match self {
            Self::Null => Json::Null,
            Self::Boolean(value) => json!(value),
            Self::Integer(value) => json!(value),
            Self::Float(value) if value.is_finite() => json!(value),
            // JSON has no such numbers.
            Self::Float(value) => json!(value.to_string()),
            Self::String(text) => json!(text),
            Self::List(items) => Json::Array(each(items)),
            Self::Map(entries) => {
                let escaped = |key: &String| {
                    if key.starts_with('$') {
                        format!("${key}")
                    } else {
                        key.clone()
                    }
                };
                Json::Object(
                    entries
                        .iter()
                        .map(|(key, value)| (escaped(key), value.to_json()))
                        .collect(),
                )
            }
            Self::Input { scope, name, steps } => {
                let function = if *scope == InputScope::Workflow {
                    "get_workflow_input"
                } else {
                    "get_input"
                };
                call(function, [vec![json!(name)], each(steps)].concat())
            }
            Self::Read(read) => call(
                read.kind.function(),
                [read.path.words(), vec![json!(read.name)], each(&read.steps)].concat(),
            ),
            Self::NodeIndex(node) => call("node_index", vec![json!(node)]),
            Self::Call(function, arguments) => call(function, each(arguments)),
        }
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
    /// What 2.0 has no keyword for gets one here, so that different paths never read alike.
    fn words(&self) -> Vec<Json> {
        let mut words = match &self.start {
            PathStart::Node { name, index } => [json!(name)]
                .into_iter()
                .chain(index.iter().map(Expression::to_json))
                .collect(),
            PathStart::Group(name) => vec![json!("GROUP"), json!(name)],
            PathStart::RelationshipTemplate(name) => vec![json!("RELATIONSHIP_TEMPLATE"), json!(name)],
            PathStart::This => vec![json!("SELF")],
            PathStart::Candidate => vec![json!("CANDIDATE")],
            PathStart::Unresolved(start) => vec![json!("UNRESOLVED"), start.to_json()],
        };
        for step in &self.steps {
            words.extend(match step {
                PathStep::Relationship { requirement, index } => {
                    vec![json!("RELATIONSHIP"), json!(requirement), index.to_json()]
                }
                PathStep::Incoming(index) => vec![json!("RELATIONSHIP"), index.to_json()],
                PathStep::Source => vec![json!("SOURCE")],
                PathStep::Target => vec![json!("TARGET")],
                PathStep::Capability(name) => vec![json!("CAPABILITY"), json!(name)],
                PathStep::CapabilityOfType(name) => vec![json!("CAPABILITY_OF_TYPE"), json!(name)],
                PathStep::TargetCapability => vec![json!("TARGET_CAPABILITY")],
                PathStep::Host => vec![json!("HOST")],
            });
        }
        words
    }

    /// Its steps, each word by itself.
    pub(super) fn steps_in_words(&self) -> Vec<String> {
        let steps = Self {
            start: PathStart::This,
            steps: self.steps.clone(),
        };
        steps.words()[1..]
            .iter()
            .map(|word| OneLine(word).to_string())
            .collect()
    }
}

impl Serialize for Expression {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.words().serialize(serializer)
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        OneLine(&self.to_json()).fmt(formatter)
    }
}

/// JSON as a person would write it in YAML, with quotes only where a string could be taken for something else.
pub(super) struct OneLine<'a>(pub &'a Json);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Json::String(text) => write_string(formatter, text),
            Json::Array(items) => {
                formatter.write_str("[")?;
                for (position, item) in items.iter().enumerate() {
                    write!(formatter, "{}{}", if position == 0 { "" } else { ", " }, OneLine(item))?;
                }
                formatter.write_str("]")
            }
            Json::Object(entries) => {
                formatter.write_str("{")?;
                for (position, (key, value)) in entries.iter().enumerate() {
                    formatter.write_str(if position == 0 { "" } else { ", " })?;
                    write_string(formatter, key)?;
                    write!(formatter, ": {}", OneLine(value))?;
                }
                formatter.write_str("}")
            }
            other => other.fmt(formatter),
        }
    }
}

fn write_string(formatter: &mut fmt::Formatter, text: &str) -> fmt::Result {
    let is_special = |character: char| character.is_control() || ",[]{}\"`".contains(character);
    let is_plain = !text.is_empty()
        && text.trim() == text
        && !text.contains(is_special)
        && !text.contains(": ")
        && tela_yaml::ScalarKind::of_plain(text) == tela_yaml::ScalarKind::String;
    if is_plain {
        formatter.write_str(text)
    } else {
        write!(formatter, "{}", json!(text))
    }
}
