//! Translates the grammar of a dialect, such as Alien4Cloud's, where the standard has another way to say the same.

use tela_tosca::dialect::Quirk;
use tela_tosca::grammar::sections::*;
use tela_tosca::grammar::{KeynameShape, Section};
use tela_yaml::{Entry, Node, Value};

use super::{EntryAction, Translator};

impl Translator<'_> {
    /// Whether the dialect of the file adds the keyname `word` to a section.
    pub(super) fn is_dialect_keyname(&self, section: &Section, word: &str) -> bool {
        self.file
            .document()
            .dialect
            .keynames(section)
            .any(|keyname| keyname == word)
    }

    /// What becomes of an entry whose key is no keyname of its section in 1.3 or in 2.0.
    pub(super) fn action_for_other_keyname(&mut self, section: &Section, word: &str, value: &Node) -> EntryAction {
        if self.is_dialect_keyname(section, word) {
            if value.is_null() {
                return EntryAction::Drop;
            }
            if let Some(action) = self.standard_form(section, word, value) {
                return action;
            }
        }
        self.action_for_unsupported_keyname(section, word)
    }

    /// The standard way to say what a keyname of the dialect says. Returns `None` if there is none.
    fn standard_form(&mut self, section: &Section, word: &str, value: &Node) -> Option<EntryAction> {
        // `new_section` is the grammar of the map that has the last of the keys.
        let mut move_to = |keys: &'static [&'static str], new_section: &Section| {
            let holds = new_section.content_of(keys[keys.len() - 1]);
            EntryAction::MoveTo(keys, self.translate_content(holds, KeynameShape::Any, value))
        };
        let action = match word {
            // `translate_named_item` makes this the name of the requirement.
            "type_requirement" => EntryAction::Drop,
            "input_artifacts" => {
                self.new_inputs = self.input_artifacts_as_inputs(value)?;
                EntryAction::Drop
            }
            "properties" if *section == REQUIREMENT_ASSIGNMENT => EntryAction::MoveTo(
                &["relationship", "properties"],
                self.translate_property_assignments(value),
            ),
            "interfaces" if *section == REQUIREMENT_ASSIGNMENT => {
                move_to(&["relationship", "interfaces"], &RELATIONSHIP_ASSIGNMENT)
            }
            "relationship_type" => move_to(&["relationship"], section),
            "type" if *section == REQUIREMENT_DEFINITION => move_to(&["capability"], section),
            "dependencies" if *section != ARTIFACT => move_to(&["implementation", "dependencies"], section),
            "file" if *section == OPERATION_IMPLEMENTATION => move_to(&["primary", "file"], &ARTIFACT),
            "type" if *section == OPERATION_IMPLEMENTATION => move_to(&["primary", "type"], &ARTIFACT),
            "repository" if *section == OPERATION_IMPLEMENTATION => move_to(&["primary", "repository"], &ARTIFACT),
            "node" if *section == STEP => move_to(&["target"], section),
            "on-success" => move_to(&["on_success"], section),
            "activity" => EntryAction::MoveTo(
                &["activities"],
                Value::list([self.translate_section(&ACTIVITY, None, value)]),
            ),
            _ => return None,
        };
        Some(action)
    }

    /// Turns each input artifact, a file that is given at deployment, into an input that takes the path of the file.
    /// Returns `None` if an input has one of their names already.
    fn input_artifacts_as_inputs(&mut self, input_artifacts: &Node) -> Option<Vec<(String, Value)>> {
        let mut inputs = Vec::new();
        for Entry { key, value } in input_artifacts.as_map()? {
            let name = key.text()?;
            if self.model.topology.inputs.contains_key(name) {
                return None;
            }
            let mut input = Value::map([("type", Value::text("string"))]);
            for (old_keyname, new_keyname) in [("description", "description"), ("file", "default")] {
                if let Some(text) = value.get(old_keyname) {
                    input.set_at_keys(&[new_keyname], Value::of(text));
                }
            }
            self.remark(
                key,
                format!("2.0 has no input artifacts, so `{name}` is now an input for the path of a file"),
            );
            inputs.push((name.to_owned(), input));
        }
        Some(inputs)
    }

    /// Translates an item of a list of named entities, such as requirements, to the standard form `name: body`.
    pub(super) fn translate_named_item(&mut self, section: &'static Section, item: &Node) -> Value {
        let dialect = self.file.document().dialect;
        match item.entries() {
            // The keynames stand beside the name, as in `{ host: Container, occurrences: [1, 1] }`.
            [Entry { key, value }, _, ..] if value.scalar().is_some() && dialect.has(Quirk::KeynamesBesideName) => {
                let mut body = self.translate_section(section, Some(key), &item.without_first_entry());
                if !value.is_null()
                    && let Some(keyname) = keyname_for_value_after_name(section, &body)
                {
                    body.set_at_keys(&[keyname], self.translate_data(value));
                }
                Value::Map {
                    entries: vec![(Value::of(key), body)],
                    flow: false,
                }
            }
            // In `onServer: { type_requirement: host }` the key is only a label, and `host` is the requirement.
            [Entry { key, value }] if let Some(name) = value.get("type_requirement").and_then(Node::text) => {
                let entry = (
                    self.rename_scalar(key, name),
                    self.translate_section(section, Some(key), value),
                );
                Value::Map {
                    entries: vec![entry],
                    flow: item.is_flow(),
                }
            }
            _ => self.translate_named_entities(section, item),
        }
    }
}

/// The keyname for the scalar that follows the name of an item, when `body` has the keynames beside that name.
fn keyname_for_value_after_name(section: &Section, body: &Value) -> Option<&'static str> {
    if *section == ARTIFACT {
        Some("file")
    } else if *section == REQUIREMENT_DEFINITION {
        ["capability", "node"]
            .into_iter()
            .find(|keyname| body.get(keyname).is_none())
    } else {
        None
    }
}
