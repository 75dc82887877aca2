//! Turns the strings of a Compose file into TOSCA values, and collects an input for each variable in them.

use tela_text::collections::{HashMap, IndexMap};
use tela_text::free_name;
use tela_tosca::ast::{Call, escape_dollar};
use tela_tosca::grammar::Version;
use tela_yaml::Value;

use crate::compose::variables::{NO_BRACES, Piece, SYNTAX_KEY, Syntax, VARIABLE_KEY, Variable, parse};

/// How deeply variables may be nested in the defaults of others.
const MAX_NESTING: usize = 16;

#[derive(Default)]
pub(super) struct Inputs<'a> {
    names: HashMap<Variable<'a>, String>,
    definitions: IndexMap<String, Value>,
}

impl<'a> Inputs<'a> {
    /// The value of `inputs`, unless there are none.
    pub fn definitions(&self) -> Option<Value> {
        let definitions = self
            .definitions
            .iter()
            .map(|(name, definition)| (name.as_str(), definition.clone()));
        (!self.definitions.is_empty()).then(|| Value::map(definitions))
    }

    /// A string, or the functions that give it. Returns `None` if it has a malformed variable.
    pub fn text(&mut self, text: &'a str) -> Option<Value> {
        self.nested_text(text, 0)
    }

    /// The value of an entry that takes the value of the variable of its name.
    pub fn passed_through(&mut self, name: &'a str) -> Option<Value> {
        self.get_input(
            Variable {
                name,
                syntax: Syntax::PassedThrough,
            },
            0,
        )
    }

    fn nested_text(&mut self, text: &'a str, depth: usize) -> Option<Value> {
        let mut parts = Vec::new();
        let mut literal = String::new();
        for piece in parse(text).filter(|_| depth <= MAX_NESTING)? {
            match piece {
                Piece::Literal(text) => literal += text,
                Piece::SingleDollar => literal.push('$'),
                Piece::Variable(variable) => {
                    if !literal.is_empty() {
                        parts.push(escaped(&std::mem::take(&mut literal)));
                    }
                    parts.push(self.get_input(variable, depth)?);
                }
            }
        }
        if !literal.is_empty() || parts.is_empty() {
            parts.push(escaped(&literal));
        }
        match parts.len() {
            1 => parts.pop(),
            _ => Some(Call::write("concat", Value::list(parts), Version::V2_0)),
        }
    }

    fn get_input(&mut self, variable: Variable<'a>, depth: usize) -> Option<Value> {
        if !self.names.contains_key(&variable) {
            let mut definition = self.definition(variable.syntax, depth)?;
            let name = free_name([variable.name.to_owned()], |name| self.definitions.contains_key(name));
            if name != variable.name {
                definition.set_at_keys(&["metadata", VARIABLE_KEY], Value::text(variable.name));
            }
            self.definitions.insert(name.clone(), definition.in_flow());
            self.names.insert(variable, name);
        }
        Some(Call::write(
            "get_input",
            Value::text(self.names.get(&variable)?),
            Version::V2_0,
        ))
    }

    fn definition(&mut self, syntax: Syntax<'a>, depth: usize) -> Option<Value> {
        let mut entries = vec![("type", Value::text("string"))];
        let optional = ("required", Value::literal(false));
        let metadata = |syntax: &str| ("metadata", Value::map([(SYNTAX_KEY, Value::text(syntax))]));
        match syntax {
            Syntax::PassedThrough => entries.push(optional),
            Syntax::NoBraces => entries.push(metadata(NO_BRACES)),
            Syntax::Braces("") => {}
            Syntax::Braces(suffix) => match (suffix.strip_prefix(":-"), suffix.strip_prefix('-')) {
                (Some(default), _) => entries.push(("default", self.nested_text(default, depth + 1)?)),
                (_, Some(default)) => {
                    entries.extend([("default", self.nested_text(default, depth + 1)?), metadata("-")])
                }
                _ if suffix.trim_start_matches(':').starts_with('+') => entries.extend([optional, metadata(suffix)]),
                _ => entries.push(metadata(suffix)),
            },
        }
        Some(Value::map(entries))
    }
}

/// A string or a key in TOSCA 2.0, where one that starts with `$` would be a function.
pub(super) fn escaped(text: &str) -> Value {
    Value::Text(escape_dollar(text))
}
