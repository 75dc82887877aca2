//! Goes through a file by its grammar, and gives each keyname its 2.0 form.

use super::Upgrader;
use crate::edit::free_name;
use crate::grammar::sections::*;
use crate::grammar::{CUSTOMARY_ORDER, Holds, Keyname, Section, Shape, VERSION, Version};
use crate::yaml::{Entry, Node, ScalarKind, Value};

/// What becomes of an entry.
pub(super) enum Fate {
    Kept(&'static str, Value),
    /// It says nothing that 2.0 needs to be told.
    Dropped,
    /// It has no 2.0 form, and moves into the `metadata` beside it.
    Shelved,
}

impl Upgrader<'_> {
    pub(super) fn file(&mut self, root: &Node) -> Value {
        self.settle_types();
        if self.file.id == self.facts.entry().id {
            self.settle_service();
        }
        let mut file = self.fields(&FILE, None, root);
        for (name, value) in std::mem::take(&mut self.outputs) {
            file.put(&[Version::V2_0.service_keyname(), "outputs", &name, "value"], value);
        }
        // These have no grammar of their own, so each takes the form of its use.
        for Entry { key, value } in root.get("dsl_definitions").map(Node::entries).unwrap_or_default() {
            if let Some((name, new)) = key.text().zip(self.uses.remove(&value.span())) {
                file.put(&["dsl_definitions", name], new);
            }
        }
        self.supply_names(&mut file);
        file.ordered(CUSTOMARY_ORDER)
    }

    /// `name` is the key that the node stands under, if that is a name.
    pub(super) fn fields(&mut self, section: &'static Section, name: Option<&Node>, node: &Node) -> Value {
        let gains = name.and_then(|name| self.gains.get(&name.span()).cloned()).unwrap_or_default();
        let mut new = match node.entries() {
            // Before 1.3, a bare value in place of a definition was a default, and not fixed.
            _ if self.sites.contains_key(&node.span())
                && *section == PROPERTY
                && self.file.document().version < Version::V1_3 =>
            {
                return Value::map([("default", self.data(node))]);
            }
            _ if self.sites.contains_key(&node.span()) => return self.data(node),
            [] if node.as_list().is_some_and(<[Node]>::is_empty) => Value::map([]),
            [] if node.text().is_some() && !gains.is_empty() => Value::map([("capability", self.data(node))]),
            [] => self.data(node),
            // Up to 1.1, an import has a name of its own, which nothing refers to.
            [Entry { key, value }] if *section == IMPORT && section.all().all(|own| key.text() != Some(own.name)) => {
                self.remark(key, "an import has no name of its own in 2.0, so this one is left out");
                self.fields(section, None, value)
            }
            _ if *section == SUBSTITUTION_MAPPINGS => self.mappings(node),
            _ => self.entries(section, node),
        };
        gains.into_iter().for_each(|(keyname, value)| new.put(&[keyname], value));
        for keyname in section.keynames(Version::V2_0).filter(|own| own.mandatory && node.as_map().is_some()) {
            match keyname.shape {
                _ if new.get(keyname.name).is_some() => {}
                Shape::Map => new.put(&[keyname.name], Value::map([])),
                Shape::List => new.put(&[keyname.name], Value::list([])),
                _ => {}
            }
        }
        self.note_use(node, &new);
        new
    }

    fn entries(&mut self, section: &'static Section, node: &Node) -> Value {
        let (mut new, mut shelved) = (Value::Null, Vec::new());
        for entry @ Entry { key, value } in node.entries() {
            let word = key.text().unwrap_or_default();
            let known = section.find(word, Version::V1_3).or_else(|| section.find(word, Version::V2_0));
            let fate = match (known, section.holds("operations")) {
                (None, Holds::Named(operation)) if section.is_interface() => {
                    new.add(&["operations"], Value::of(key), self.fields(operation, Some(key), value));
                    continue;
                }
                (None, _) => Fate::Shelved,
                (Some(keyname), _) if value.is_null() && keyname.shape != Shape::Any => Fate::Dropped,
                (Some(keyname), _) => self.entry(section, keyname, value, node),
            };
            match fate {
                Fate::Kept("operations", Value::Map { entries, .. }) if new.get("operations").is_some() => {
                    entries.into_iter().for_each(|(name, body)| new.add(&["operations"], name, body));
                }
                Fate::Kept(keyname, kept) => {
                    self.respell(key, keyname);
                    self.note_use(value, &kept);
                    new.put(&[keyname], kept);
                }
                Fate::Dropped => {}
                Fate::Shelved => shelved.push(entry),
            }
        }
        for Entry { key, value } in shelved {
            let word = key.text().unwrap_or_default();
            self.remark(
                key,
                format!("this `{word}` of {} has no form in 2.0, and is kept under `metadata`", section.noun),
            );
            let free =
                free_name([word.to_owned()], |own| new.get("metadata").is_some_and(|all| all.get(own).is_some()));
            new.put(&["metadata", &free], Value::of(value));
        }
        match new {
            Value::Null => Value::map([]),
            new if node.is_flow() => new.in_flow(),
            new => new,
        }
    }

    fn entry(&mut self, section: &'static Section, keyname: &'static Keyname, value: &Node, map: &Node) -> Fate {
        let name = keyname.counterpart.filter(|_| !keyname.is_of(Version::V2_0)).unwrap_or(keyname.name);
        if let Some(settled) = self.settled.get(&value.span()) {
            return settled.clone().map_or(Fate::Shelved, |new| Fate::Kept(name, new));
        }
        let new = match keyname.name {
            VERSION => self.respell(value, Version::V2_0.alias()),
            "derived_from" if self.names_empty_root(value) => return Fate::Dropped,
            "metadata" if value.as_map().is_none() => Value::map([("text", Value::of(value))]),
            "metadata" => Value::of(value),
            "constraints" => return self.validation(value),
            "occurrences" if *section != REQUIREMENT_DEFINITION => return self.count(section, value, map),
            "event" | "event_type" => {
                return value
                    .get("type")
                    .unwrap_or(value)
                    .text()
                    .map_or(Fate::Shelved, |event| Fate::Kept("event", Value::text(event)));
            }
            "action" if value.as_list().is_none_or(|items| items.iter().any(|item| item.as_map().is_none())) => {
                return Fate::Shelved;
            }
            "directives" => Value::names(value.items().iter().filter_map(Node::text).map(directive)),
            "attributes" if section.holds(name) == Holds::Data => {
                self.each(value, |this, _, own| this.data(this.given(own)))
            }
            "inputs" if [&INTERFACE_ASSIGNMENT, &OPERATION_ASSIGNMENT].contains(&section) => {
                self.operation_inputs(value)
            }
            "properties" if section.holds(name) == Holds::Data => self.assignments(value),
            "version" if *section == ARTIFACT => {
                return Fate::Kept("artifact_version", Value::text(value.text().unwrap_or_default()));
            }
            _ if section.find(name, Version::V2_0).is_none() => return Fate::Shelved,
            _ if let (Shape::Flag, Some(flag)) = (keyname.shape, value.lax_boolean()) => Value::literal(flag),
            _ if value.text().is_some()
                && !value.is(ScalarKind::String)
                && (keyname.shape == Shape::Text || name == "version") =>
            {
                Value::text(value.text().unwrap_or_default())
            }
            _ => self.held(section.holds(keyname.name), keyname.shape, value),
        };
        Fate::Kept(name, new)
    }

    fn held(&mut self, holds: Holds, shape: Shape, value: &Node) -> Value {
        let like = |items: Vec<Value>| Value::List { items, flow: value.is_flow() };
        match holds {
            Holds::Data => self.data(value),
            Holds::Fields(section) => self.fields(section, None, value),
            Holds::Items(section) => like(value.items().iter().map(|item| self.fields(section, None, item)).collect()),
            Holds::Named(section) => {
                let mut named = |map: &Node| self.each(map, |this, name, body| this.fields(section, Some(name), body));
                match (value.as_list(), shape) {
                    (Some(items), _) => like(items.iter().map(named).collect()),
                    (None, Shape::List) => like(itemised(named(value))),
                    (None, _) => named(value),
                }
            }
        }
    }

    /// A map with the same keys and new values. Anything else stays as it is.
    pub(super) fn each(&mut self, map: &Node, mut new: impl FnMut(&mut Self, &Node, &Node) -> Value) -> Value {
        let Some(entries) = map.as_map() else { return Value::of(map) };
        let entries = entries.iter().map(|Entry { key, value }| (Value::of(key), new(self, key, value)));
        Value::Map { entries: entries.collect(), flow: map.is_flow() }
    }

    /// A template's range of counts becomes the least that it allows.
    fn count(&mut self, section: &Section, range: &Node, map: &Node) -> Fate {
        let has_count =
            *section == REQUIREMENT_ASSIGNMENT || (*section == NODE_TEMPLATE && map.get("instance_count").is_none());
        match range.items() {
            _ if !has_count => Fate::Shelved,
            [least, most] => {
                let count = least.text().filter(|&own| own != "0").unwrap_or("1");
                if least.text() != most.text() {
                    self.remark(
                        range,
                        format!("a template has one count in 2.0, so `{}` is now {count}", Value::of(range)),
                    );
                }
                Fate::Kept("count", Value::literal(count))
            }
            _ => Fate::Kept("count", self.data(range)),
        }
    }
}

pub(super) fn itemised(map: Value) -> Vec<Value> {
    map.entries().iter().map(|entry| Value::Map { entries: vec![entry.clone()], flow: false }).collect()
}

fn directive(word: &str) -> &str {
    match word {
        "substitutable" => "substitute",
        "selectable" => "select",
        _ => word,
    }
}
