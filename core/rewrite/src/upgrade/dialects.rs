//! The grammar of a dialect, where the standard has another way to say the same.

use tela_tosca::dialect::Habit;
use tela_tosca::grammar::sections::*;
use tela_tosca::grammar::{Section, Shape};
use tela_yaml::{Entry, Node, Value};

use super::upgrader::{EntryAction, Upgrader};

impl Upgrader<'_> {
    /// An item of a list of named things, as a map with one entry.
    pub(super) fn listed_thing(&mut self, section: &'static Section, item: &Node) -> Value {
        let dialect = self.file.document().dialect;
        match item.entries() {
            [Entry { key, value }, _, ..] if value.scalar().is_some() && dialect.has(Habit::KeynamesBesideName) => {
                let mut body = self.fields(section, Some(key), &item.without_first_entry());
                let keyname = match body.get("capability") {
                    _ if *section == ARTIFACT => Some("file"),
                    _ if *section != REQUIREMENT_DEFINITION
                        || body.get("node").is_some() && body.get("capability").is_some() =>
                    {
                        None
                    }
                    Some(_) => Some("node"),
                    None => Some("capability"),
                };
                if let Some(keyname) = keyname.filter(|_| !value.is_null()) {
                    body.put(&[keyname], self.data(value));
                }
                Value::Map {
                    entries: vec![(Value::of(key), body)],
                    flow: false,
                }
            }
            // The key of such an assignment is only a label.
            [Entry { key, value }] if let Some(name) = value.get("type_requirement").and_then(Node::text) => {
                let entry = (self.respell(key, name), self.fields(section, Some(key), value));
                Value::Map {
                    entries: vec![entry],
                    flow: item.is_flow(),
                }
            }
            _ => self.each(item, |this, name, body| this.fields(section, Some(name), body)),
        }
    }

    /// What becomes of a keyname that the file's dialect adds to a section. None if the standard has nothing like it.
    pub(super) fn standard_form(&mut self, section: &Section, word: &str, value: &Node) -> Option<EntryAction> {
        let mut moved = |keys: &'static [&'static str], holder: &Section| {
            Some(EntryAction::Moved(
                keys,
                self.held(holder.holds(keys[keys.len() - 1]), Shape::Any, value),
            ))
        };
        match word {
            "type_requirement" => Some(EntryAction::Dropped),
            "input_artifacts" => self.input_artifacts(value),
            "properties" if *section == REQUIREMENT_ASSIGNMENT => Some(EntryAction::Moved(
                &["relationship", "properties"],
                self.assignments(value),
            )),
            "interfaces" if *section == REQUIREMENT_ASSIGNMENT => {
                moved(&["relationship", "interfaces"], &RELATIONSHIP_ASSIGNMENT)
            }
            "relationship_type" => moved(&["relationship"], section),
            "type" if *section == REQUIREMENT_DEFINITION => moved(&["capability"], section),
            "dependencies" if *section != ARTIFACT => moved(&["implementation", "dependencies"], section),
            "file" if *section == OPERATION_IMPLEMENTATION => moved(&["primary", "file"], &ARTIFACT),
            "type" if *section == OPERATION_IMPLEMENTATION => moved(&["primary", "type"], &ARTIFACT),
            "repository" if *section == OPERATION_IMPLEMENTATION => moved(&["primary", "repository"], &ARTIFACT),
            "node" if *section == STEP => moved(&["target"], section),
            "on-success" => moved(&["on_success"], section),
            "activity" => Some(EntryAction::Moved(
                &["activities"],
                Value::list([self.fields(&ACTIVITY, None, value)]),
            )),
            _ => None,
        }
    }

    /// A file that is given at deployment becomes an input that takes its path.
    fn input_artifacts(&mut self, map: &Node) -> Option<EntryAction> {
        let mut inputs = Vec::new();
        for Entry { key, value } in map.as_map()? {
            let name = key
                .text()
                .filter(|name| !self.model.topology.inputs.contains_key(*name))?;
            let mut input = Value::map([("type", Value::text("string"))]);
            for (old, new) in [("description", "description"), ("file", "default")] {
                if let Some(text) = value.get(old) {
                    input.put(&[new], Value::of(text));
                }
            }
            self.remark(
                key,
                format!("2.0 has no input artifacts, so `{name}` is now an input for the path of a file"),
            );
            inputs.push((name.to_owned(), input));
        }
        self.inputs = inputs;
        Some(EntryAction::Dropped)
    }
}

/// Puts a value below some keys. Where the first holds a short notation, that is spelt out.
pub(super) fn put_moved(map: &mut Value, keys: &[&str], value: Value) {
    if let ([outer, _], Some(short @ Value::Text(_))) = (keys, map.get(keys[0]).cloned()) {
        let keyname = if *outer == "relationship" { "type" } else { "primary" };
        map.put(&[outer], Value::map([(keyname, short)]));
    }
    map.put(keys, value);
}
