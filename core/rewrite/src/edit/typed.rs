//! What was typed into a box, as the data that says just that.

use tela_tosca::ast::Call;
use tela_yaml::{Path, Value};

use super::editor::{Done, Editor, invalid};
use super::{EditError, Place};

impl Editor<'_> {
    pub fn typed_text(&self, place: &Place, text: &str) -> Value {
        match place {
            Place::Value { .. } => Value::Text(self.escaped(text)),
            _ => Value::text(text),
        }
    }

    /// In a 2.0 value, a string or a key that starts with `$` is a function, unless the sign is doubled.
    pub fn escaped(&self, text: &str) -> String {
        match self.file.document().version.language().has_dollar_functions && text.starts_with('$') {
            true => format!("${text}"),
            false => text.to_owned(),
        }
    }

    /// What is no number stays text, for the checks to point out.
    pub fn typed_number(&mut self, place: &Place, text: &str) -> Value {
        let typed = text.trim();
        let Some(number) = tela_yaml::portable_number(typed) else {
            return self.typed_text(place, text);
        };
        if number != typed {
            let is_like_octal = typed.starts_with('0') && typed.chars().all(|digit| digit.is_digit(8));
            let hint = if is_like_octal {
                format!(" For an octal number, type `0o{number}`.")
            } else {
                String::new()
            };
            let reason = "which tools for YAML 1.1 and 1.2 read alike";
            self.change.notice = Some(format!("`{typed}` is written as `{number}`, {reason}.{hint}"));
        }
        Value::Literal(number)
    }

    /// Refuses YAML of which a part would be left out of the file.
    pub fn typed_yaml(&self, text: &str) -> Done<Value> {
        let value = self.parse(text)?;
        let tree = tela_yaml::parse(self.file.id, text).map_err(|_| EditError::Unreadable)?;
        if let Some(problem) = tree.errors.first() {
            return invalid(problem.message.clone());
        }
        if let Some(comment) = tela_yaml::comments_in(text, &tree.root, 0..text.len()).first() {
            return invalid(format!(
                "in YAML, `{comment}` is a comment; to keep it, put the text in quotes"
            ));
        }
        if let Some(property) = tela_yaml::first_node_property(text, &tree.root) {
            return invalid(format!(
                "in YAML, `{property}` is a tag or an anchor; to keep it, put the text in quotes"
            ));
        }
        Ok(value)
    }

    /// Changes an entry of a map, unless that would make the map a function. 1.x has no way to escape a key.
    pub fn keeping_data(&mut self, entry: &Path, change: impl FnOnce(&mut Self) -> Done) -> Done {
        let (map, version) = (
            entry.prefix(entry.len().saturating_sub(1)),
            self.file.document().version,
        );
        let is_data = self.draft.get(&map).is_some_and(|node| {
            let is_value = self
                .model
                .topology
                .sites
                .iter()
                .any(|site| site.value.span().contains(node.span()));
            is_value && node.as_map().is_some() && Call::of(node, version).is_none()
        });
        change(self)?;
        match self
            .draft
            .get(&map)
            .filter(|_| is_data)
            .and_then(|node| Call::of(node, version))
        {
            Some(call) => invalid(format!(
                "a map with only the key `{}` would be read as a function; it needs another entry",
                call.name
            )),
            None => Ok(()),
        }
    }
}
