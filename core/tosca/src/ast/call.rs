//! Telling a function call from data (1.3 chapter 4, 2.0 section 10.1).

use tela_yaml::{Entry, Name, Node, ScalarKind, Value};

use crate::dialect::Dialect;
use crate::grammar::Version;

/// The functions that refer to parts of the service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    GetInput,
    GetProperty,
    GetAttribute,
    GetArtifact,
    GetOperationOutput,
    AvailableAllocation,
    Other,
}

pub const FUNCTIONS_1: &[&str] = &[
    "concat",
    "join",
    "token",
    "get_input",
    "get_property",
    "get_attribute",
    "get_operation_output",
    "get_nodes_of_type",
    "get_artifact",
];

#[derive(Clone, Debug)]
pub struct Call<'a> {
    pub node: &'a Node,
    /// The name as written, with its `$` in 2.0.
    pub name: Name,
    /// A single argument may be written without its list.
    pub arguments: &'a [Node],
}

impl<'a> Call<'a> {
    pub fn of(node: &'a Node, version: Version) -> Option<Self> {
        let is_function = |name: &Name| Self::is_function(name, version);
        match node.entries() {
            [entry, others @ ..] if others.is_empty() || (!version.is_2() && takes_options(entry)) => {
                let single = if entry.value.is_null() {
                    &[]
                } else {
                    std::slice::from_ref(&entry.value)
                };
                Some(Self {
                    node,
                    name: entry.key.name().filter(is_function)?,
                    arguments: entry.value.as_list().unwrap_or(single),
                })
            }
            _ if version.is_2() && node.is(ScalarKind::String) => Some(Self {
                node,
                name: node.name().filter(is_function)?,
                arguments: &[],
            }),
            _ => None,
        }
    }

    /// Whether a map with just this key is a call.
    pub fn is_function(key: &str, version: Version) -> bool {
        match version.is_2() {
            true => key.len() > 1 && key.starts_with('$') && !key.starts_with("$$"),
            false => FUNCTIONS_1.contains(&key) || Dialect::with_function(key).is_some(),
        }
    }

    /// Every call in a value, outer ones first.
    pub fn all(node: &'a Node, version: Version) -> Vec<Self> {
        let (mut pending, mut found) = (vec![node], Vec::new());
        while let Some(node) = pending.pop() {
            found.extend(Self::of(node, version));
            pending.extend(
                node.items()
                    .iter()
                    .chain(node.entries().iter().map(|entry| &entry.value))
                    .rev(),
            );
        }
        found
    }

    /// The name without its `$`.
    pub fn bare_name(&self) -> &str {
        self.name.trim_start_matches('$')
    }

    pub fn function(&self) -> Function {
        match self.bare_name() {
            "get_input" => Function::GetInput,
            "get_property" => Function::GetProperty,
            "get_attribute" => Function::GetAttribute,
            "get_artifact" => Function::GetArtifact,
            "get_operation_output" => Function::GetOperationOutput,
            "available_allocation" => Function::AvailableAllocation,
            _ => Function::Other,
        }
    }

    /// The first argument, if it is a word: an input, or the start of a path.
    pub fn head(&self) -> Option<Name> {
        self.arguments.first()?.name().filter(|name| !name.starts_with('$'))
    }

    /// A new call, spelt for a version.
    pub fn write(name: &str, arguments: Value, version: Version) -> Value {
        let sigil = if version.is_2() { "$" } else { "" };
        Value::map([(format!("{sigil}{name}").as_str(), arguments)]).in_flow()
    }
}

/// The function of a dialect may have options in further entries of its map.
fn takes_options(first: &Entry) -> bool {
    first
        .key
        .text()
        .is_some_and(|key| Dialect::with_function(key).is_some())
}
