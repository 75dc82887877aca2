//! Tells a function call from data (1.3 chapter 4, 2.0 section 10.1).

use tela_yaml::{Entry, Name, Node, ScalarKind, Value};

use super::one_or_many;
use crate::dialect::Dialect;
use crate::grammar::Version;

/// Tells apart the functions that refer to parts of the service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// `get_input`
    GetInput,
    /// `get_property`
    GetProperty,
    /// `get_attribute`
    GetAttribute,
    /// `get_artifact`
    GetArtifact,
    /// `get_operation_output`
    GetOperationOutput,
    /// `available_allocation`
    AvailableAllocation,
    /// Any other function, such as `concat`.
    Other,
}

/// The names of the functions of Simple Profile 1.x.
pub const SIMPLE_PROFILE_FUNCTIONS: &[&str] = &[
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

/// A call of a function, such as `{ get_input: port }`.
#[derive(Clone, Debug)]
pub struct Call<'a> {
    /// The YAML of the whole call.
    pub node: &'a Node,
    /// The name of the function as it is written, with its `$` in 2.0.
    pub name: Name,
    /// The arguments. A single argument may be written without a list.
    pub arguments: &'a [Node],
}

impl<'a> Call<'a> {
    /// Reads a value as a call. Returns `None` if the value is data.
    pub fn from_node(node: &'a Node, version: Version) -> Option<Self> {
        let (name, arguments): (&Node, &[Node]) = match node.entries() {
            [first, options @ ..] if options.is_empty() || (!version.is_2() && takes_options(first)) => {
                if first.value.is_null() {
                    (&first.key, &[])
                } else {
                    (&first.key, one_or_many(&first.value))
                }
            }
            // In 2.0, a call without arguments may be a plain string, such as `$node_index`.
            _ if version.is_2() && node.is(ScalarKind::String) => (node, &[]),
            _ => return None,
        };
        let name = name.name().filter(|name| Self::is_function(name, version))?;
        Some(Self { node, name, arguments })
    }

    /// Whether a map with just this key is a call.
    pub fn is_function(key: &str, version: Version) -> bool {
        if version.is_2() {
            key.len() > 1 && key.starts_with('$') && !key.starts_with("$$")
        } else {
            SIMPLE_PROFILE_FUNCTIONS.contains(&key) || Dialect::with_function(key).is_some()
        }
    }

    /// Every call in a value. A call comes before those in its arguments.
    pub fn all_in(node: &'a Node, version: Version) -> Vec<Self> {
        let mut calls = Vec::new();
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            calls.extend(Self::from_node(node, version));
            let values = node.entries().iter().map(|entry| &entry.value);
            pending.extend(node.items().iter().chain(values).rev());
        }
        calls
    }

    /// The name of the function without its `$`.
    pub fn bare_name(&self) -> &str {
        self.name.trim_start_matches('$')
    }

    /// Which function is called.
    pub fn function(&self) -> FunctionKind {
        match self.bare_name() {
            "get_input" => FunctionKind::GetInput,
            "get_property" => FunctionKind::GetProperty,
            "get_attribute" => FunctionKind::GetAttribute,
            "get_artifact" => FunctionKind::GetArtifact,
            "get_operation_output" => FunctionKind::GetOperationOutput,
            "available_allocation" => FunctionKind::AvailableAllocation,
            _ => FunctionKind::Other,
        }
    }

    /// The first argument if it is a plain name: the name of an input, or the start of a path.
    pub fn head(&self) -> Option<Name> {
        self.arguments.first()?.name().filter(|name| !name.starts_with('$'))
    }

    /// Builds the YAML of a call in the notation of `version`. `name` has no `$`.
    pub fn write(name: &str, arguments: Value, version: Version) -> Value {
        let prefix = version.language().function_prefix;
        Value::map([(format!("{prefix}{name}").as_str(), arguments)]).in_flow()
    }
}

/// A string or a key as 2.0 writes it. One that starts with `$` would be a call, so that sign is doubled.
pub fn escape_dollar(text: &str) -> String {
    if text.starts_with('$') {
        format!("${text}")
    } else {
        text.to_owned()
    }
}

/// What a string or a key of a 2.0 file means. It is the reverse of [`escape_dollar`].
pub fn unescape_dollar(written: &str) -> &str {
    if written.starts_with("$$") {
        &written[1..]
    } else {
        written
    }
}

/// Whether the first entry of a map calls a function of a dialect, which may have options in further entries.
fn takes_options(first: &Entry) -> bool {
    first.key.text().and_then(Dialect::with_function).is_some()
}
