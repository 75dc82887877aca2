//! Replaces what looks like a secret in the values of a document, and then in the messages that may quote those.

use std::collections::BTreeSet;

use tela_formats::package::{has_secret, is_secret_name};
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::grammar::Version;
use tela_yaml::{Node, ScalarKind, Value};

const HIDDEN: &str = "(hidden)";

#[derive(Default)]
pub(super) struct Secrets {
    /// The texts that have been replaced.
    hidden: BTreeSet<String>,
}

impl Secrets {
    /// A value without its secrets. `is_secret` says that the name of the value makes all of it one.
    pub fn without_secrets(&mut self, value: &Node, is_secret: bool, version: Version) -> Value {
        // The arguments of these only say where a value is.
        let is_read = |call: Call| {
            matches!(
                call.function(),
                FunctionKind::GetInput | FunctionKind::GetProperty | FunctionKind::GetAttribute
            )
        };
        if Call::from_node(value, version).is_some_and(is_read) {
            return Value::of(value);
        }
        if let Some(items) = value.as_list() {
            return Value::list(items.iter().map(|item| self.without_secrets(item, is_secret, version)));
        }
        if let Some(entries) = value.as_map() {
            // A list of variables often has the name and the value as two entries.
            let has_secret_name = value.get("name").and_then(Node::text).is_some_and(is_secret_name);
            return Value::map(entries.iter().map(|entry| {
                let key = entry.key.text().unwrap_or_default();
                let is_secret = is_secret || is_secret_name(key) || (has_secret_name && key == "value");
                (key, self.without_secrets(&entry.value, is_secret, version))
            }));
        }
        let is_text = !value.is(ScalarKind::Boolean) && !value.is_null();
        match value
            .text()
            .filter(|text| is_text && !text.is_empty() && (is_secret || has_secret(text)))
        {
            Some(text) => {
                self.hidden.insert(text.to_owned());
                Value::text(HIDDEN)
            }
            None => Value::of(value),
        }
    }

    /// A message without the texts that have been hidden so far. It is left out altogether if it is about a secret, since it
    /// may quote only a part of one.
    pub fn censor(&self, message: &str) -> String {
        let mut names = message.split('`').skip(1).step_by(2);
        if let Some(name) = names
            .find(|name| is_secret_name(name))
            .filter(|_| !self.hidden.is_empty())
        {
            return format!("`{name}` has a problem, whose message may quote its value");
        }
        let long_enough = self.hidden.iter().filter(|secret| secret.len() > 3);
        long_enough.fold(message.to_owned(), |message, secret| message.replace(secret, HIDDEN))
    }
}
