//! Goes through a file by its grammar, and gives each keyname its 2.0 form.

use tela_tosca::ast::{CountRange, TypeKind};
use tela_tosca::grammar::sections::*;
use tela_tosca::grammar::{Holds, Keyname, Section, Shape, VERSION, Version};
use tela_yaml::{Entry, Node, ScalarKind, Value};

use super::dialects::put_moved;
use super::upgrader::{EntryAction, Upgrader};

impl Upgrader<'_> {
    pub(super) fn file(&mut self, root: &Node) -> Value {
        self.settle_types();
        if self.file.id == self.model.entry().id {
            self.settle_service();
        }
        let mut file = self.fields(&FILE, None, root);
        if self.file.id == self.model.entry().id {
            self.merge_parents(root, &mut file);
        }
        for (name, definition) in std::mem::take(&mut self.inputs) {
            file.put(&[Version::V2_0.service_keyname(), "inputs", &name], definition);
        }
        for (name, value) in std::mem::take(&mut self.outputs) {
            file.put(&[Version::V2_0.service_keyname(), "outputs", &name, "value"], value);
        }
        // These have no grammar of their own, so each takes the form of its use.
        for Entry { key, value } in root.get("dsl_definitions").map(Node::entries).unwrap_or_default() {
            if let Some((name, new)) = key.text().zip(self.uses.remove(&value.span())) {
                file.put(&["dsl_definitions", name], new);
            }
        }
        file
    }

    /// `name` is the key that the node stands under, if that is a name.
    pub(super) fn fields(&mut self, section: &'static Section, name: Option<&Node>, node: &Node) -> Value {
        match name.filter(|_| [&NODE_TEMPLATE, &POLICY, &WORKFLOW, &STEP].contains(&section)) {
            Some(template) => self.within(template.span(), |this| this.body(section, name, node)),
            None => self.body(section, name, node),
        }
    }

    fn body(&mut self, section: &'static Section, name: Option<&Node>, node: &Node) -> Value {
        let gains = name.map(|name| self.gains(name)).unwrap_or_default();
        let is_value = self.site(node).is_some();
        let mut new = match node.entries() {
            _ if is_value && *section == PROPERTY && self.has_bare_defaults() => {
                Value::map([("default", self.data(node))])
            }
            // In one dialect an attribute is defined by the function that gives it.
            _ if is_value
                && *section == ATTRIBUTE
                && self.site(node).is_some_and(|site| site.schema.data_type.is_none()) =>
            {
                return Value::map([("type", Value::text("string")), ("default", self.data(node))]);
            }
            _ if is_value => return self.data(node),
            [] if node.as_list().is_some_and(<[Node]>::is_empty) => Value::map([]),
            [] if node.text().is_some() && !gains.is_empty() => {
                let short = if *section == REQUIREMENT_ASSIGNMENT {
                    "node"
                } else {
                    "capability"
                };
                Value::map([(short, self.data(node))])
            }
            [] => self.data(node),
            // Up to 1.1, an import has a name of its own, which nothing refers to.
            [Entry { key, value }]
                if *section == IMPORT && section.all().all(|keyname| key.text() != Some(keyname.name)) =>
            {
                self.remark(key, "an import has no name of its own in 2.0, so this one is left out");
                self.fields(section, None, value)
            }
            _ if *section == SUBSTITUTION_MAPPINGS => self.mappings(node),
            _ => self.entries(section, node),
        };
        for (path, value) in gains {
            new.set(&path.0, value);
        }
        if name.is_some_and(|name| self.required_by_default.contains(&name.span())) {
            new.put(&["required"], Value::literal(true));
        }
        for keyname in section
            .keynames(Version::V2_0)
            .filter(|keyname| keyname.mandatory && node.as_map().is_some())
        {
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
        let (mut new, mut moved, mut shelved) = (Value::Null, Vec::new(), Vec::new());
        for entry @ Entry { key, value } in node.entries() {
            let word = key.text().unwrap_or_default();
            let known = section
                .find(word, Version::V1_3)
                .or_else(|| section.find(word, Version::V2_0));
            let action = match (known, section.holds("operations")) {
                (None, Holds::Named(operation)) if section.is_interface() && !self.is_of_dialect(section, word) => {
                    new.add(
                        &["operations"],
                        Value::of(key),
                        self.fields(operation, Some(key), value),
                    );
                    continue;
                }
                (None, _) if self.is_of_dialect(section, word) && value.is_null() => EntryAction::Dropped,
                (None, _) => {
                    let standard = self
                        .is_of_dialect(section, word)
                        .then(|| self.standard_form(section, word, value));
                    standard.flatten().unwrap_or_else(|| self.without_form(section, word))
                }
                (Some(keyname), _) if value.is_null() && keyname.shape != Shape::Any => EntryAction::Dropped,
                (Some(keyname), _) => self
                    .settled(value)
                    .unwrap_or_else(|| self.entry(section, keyname, value)),
            };
            let (keyname, kept) = match action {
                EntryAction::Kept(kept) => (known.map(name_in_2).unwrap_or(word), kept),
                EntryAction::Moved(&[keyname], kept) => (keyname, kept),
                EntryAction::Moved(keys, kept) => {
                    moved.push((keys, kept));
                    continue;
                }
                EntryAction::Dropped => continue,
                EntryAction::Shelved | EntryAction::Lost => {
                    shelved.push((entry, action));
                    continue;
                }
            };
            if keyname == "operations" && new.get(keyname).is_some() {
                for (name, body) in kept.entries() {
                    new.add(&[keyname], name.clone(), body.clone());
                }
            } else {
                // Two keynames may have the same counterpart, and a map cannot have a key twice.
                if node.get(keyname).is_none() {
                    self.respell(key, keyname);
                }
                self.note_use(value, &kept);
                new.put(&[keyname], kept);
            }
        }
        for (keys, value) in moved {
            put_moved(&mut new, keys, value);
        }
        for (entry, action) in shelved {
            self.shelve(section, entry, &action, &mut new);
        }
        match new {
            Value::Null => Value::map([]),
            new if node.is_flow() => new.in_flow(),
            new => new,
        }
    }

    fn entry(&mut self, section: &'static Section, keyname: &'static Keyname, value: &Node) -> EntryAction {
        let name = name_in_2(keyname);
        let new = match keyname.name {
            VERSION => self.respell(value, Version::V2_0.alias()),
            "derived_from" if self.names_empty_root(value) => return EntryAction::Dropped,
            "metadata" if value.as_map().is_none() => Value::map([("text", Value::of(value))]),
            "metadata" => Value::of(value),
            "imports" if value.as_list().is_some() => return self.imports(value),
            "node_filter" if *section == REQUIREMENT_DEFINITION => return EntryAction::Lost,
            // Tools for 1.x take this as no default.
            "default" if value.is_null() => return EntryAction::Dropped,
            // Winery writes this for an operation with no limit.
            "timeout" if value.integer() == Some(0) => return EntryAction::Dropped,
            "valid_target_types" if value.as_list().is_some() => return self.valid_targets(value),
            "constraints" => return self.validation(value),
            "occurrences" | "count_range" if *section == REQUIREMENT_DEFINITION => {
                CountRange::read(value).map_or_else(|| Value::of(value), |range| range.written())
            }
            "event" | "event_type" => {
                let event = value
                    .get("type")
                    .filter(|_| value.entries().len() == 1)
                    .unwrap_or(value);
                return event
                    .text()
                    .map_or(EntryAction::Lost, |event| EntryAction::Kept(Value::text(event)));
            }
            "action"
                if value
                    .as_list()
                    .is_none_or(|items| items.iter().any(|item| item.as_map().is_none())) =>
            {
                return EntryAction::Lost;
            }
            "directives" => Value::names(value.items().iter().filter_map(Node::text).map(directive)),
            "attributes" if section.holds(name) == Holds::Data => {
                self.each(value, |this, _, value| this.data(this.given(value)))
            }
            "inputs" if [&INTERFACE_ASSIGNMENT, &OPERATION_ASSIGNMENT].contains(&section) => {
                self.operation_inputs(value)
            }
            "properties" if section.holds(name) == Holds::Data => self.assignments(value),
            "version" if *section == ARTIFACT => {
                return EntryAction::Moved(&["artifact_version"], Value::text(value.text().unwrap_or_default()));
            }
            _ if section.find(name, Version::V2_0).is_none() => return self.without_form(section, keyname.name),
            _ if let (Shape::Flag, Some(flag)) = (keyname.shape, value.lax_boolean()) => Value::literal(flag),
            _ if value.text().is_some()
                && !value.is(ScalarKind::String)
                && (keyname.shape == Shape::Text || name == "version") =>
            {
                Value::text(value.text().unwrap_or_default())
            }
            _ => self.held(section.holds(keyname.name), keyname.shape, value),
        };
        EntryAction::Kept(new)
    }

    /// Many 1.x files list node types where capability types belong. 2.0 has a keyname for each.
    fn valid_targets(&mut self, list: &Node) -> EntryAction {
        let scope = &self.model.types.scope;
        let is_node_type = |name: &Node| {
            self.names
                .meaning(name)
                .is_some_and(|id| scope.definition(id).kind == TypeKind::Node)
        };
        let node_types = list.items().iter().filter(|name| is_node_type(name)).count();
        match node_types {
            0 => EntryAction::Kept(self.data(list)),
            _ if node_types == list.items().len() => EntryAction::Moved(&["valid_target_node_types"], self.data(list)),
            // In 2.0 a target would have to be in both lists, and not in either.
            _ => EntryAction::Lost,
        }
    }

    pub(super) fn held(&mut self, holds: Holds, shape: Shape, value: &Node) -> Value {
        let like = |items: Vec<Value>| Value::List {
            items,
            flow: value.is_flow(),
        };
        match holds {
            Holds::Data => self.data(value),
            Holds::Fields(section) => self.fields(section, None, value),
            // One dialect needs no list around a single activity.
            Holds::Items(section) if value.as_map().is_some() => Value::list([self.fields(section, None, value)]),
            Holds::Items(section) => like(
                value
                    .items()
                    .iter()
                    .map(|item| self.fields(section, None, item))
                    .collect(),
            ),
            Holds::Named(section) if let Some(items) = value.as_list() => {
                let things = Vec::from_iter(items.iter().map(|item| self.listed_thing(section, item)));
                match shape {
                    Shape::Map => Value::Map {
                        entries: things.iter().flat_map(Value::entries).cloned().collect(),
                        flow: false,
                    },
                    _ => like(things),
                }
            }
            Holds::Named(section) => {
                let named = self.each(value, |this, name, body| this.fields(section, Some(name), body));
                if shape == Shape::List {
                    like(itemised(named))
                } else {
                    named
                }
            }
        }
    }

    /// A map with the same keys and new values. Anything else stays as it is.
    pub(super) fn each(&mut self, map: &Node, mut new: impl FnMut(&mut Self, &Node, &Node) -> Value) -> Value {
        let Some(entries) = map.as_map() else {
            return Value::of(map);
        };
        let entries = entries
            .iter()
            .map(|Entry { key, value }| (Value::of(key), new(self, key, value)));
        Value::Map {
            entries: entries.collect(),
            flow: map.is_flow(),
        }
    }
}

fn name_in_2(keyname: &Keyname) -> &'static str {
    keyname
        .counterpart
        .filter(|_| !keyname.is_of(Version::V2_0))
        .unwrap_or(keyname.name)
}

pub(super) fn itemised(map: Value) -> Vec<Value> {
    map.entries()
        .iter()
        .map(|entry| Value::Map {
            entries: vec![entry.clone()],
            flow: false,
        })
        .collect()
}

fn directive(word: &str) -> &str {
    match word {
        "substitutable" => "substitute",
        "selectable" => "select",
        _ => word,
    }
}
