//! Walks a file along its grammar, and gives each keyname its 2.0 form.
//!
//! A [`Section`] is one kind of map with keynames, such as a node template. The grammar says what each keyname holds,
//! and what 2.0 calls it: `topology_template`, for example, becomes `service_template`.

use tela_tosca::ast::{CountRange, TypeKind};
use tela_tosca::grammar::sections::*;
use tela_tosca::grammar::{Keyname, KeynameContent, KeynameShape, Section, VERSION_KEYNAME, Version};
use tela_yaml::{Entry, Node, ScalarKind, Value};

use super::{EntryAction, Translator, entries_as_items, list_like};

impl Translator<'_> {
    /// Translates a node that has the grammar `section`. `name` is its key, if it is a named entity such as a type.
    pub(super) fn translate_section(&mut self, section: &'static Section, name: Option<&Node>, node: &Node) -> Value {
        match name {
            Some(template) if [&NODE_TEMPLATE, &POLICY, &WORKFLOW, &STEP].contains(&section) => self
                .in_template(template.span(), |translator| {
                    translator.translate_body(section, name, node)
                }),
            _ => self.translate_body(section, name, node),
        }
    }

    fn translate_body(&mut self, section: &'static Section, name: Option<&Node>, node: &Node) -> Value {
        let additions = name.map(|name| self.planned_additions(name)).unwrap_or_default();
        let mut body = match (self.site_of(node), node.entries()) {
            // A value stands in place of the map.
            (Some(_), _) if *section == PROPERTY && self.has_bare_defaults() => {
                Value::map([("default", self.translate_data(node))])
            }
            // In one dialect, an attribute is defined by just the function that gives it.
            (Some(site), _) if *section == ATTRIBUTE && site.schema.data_type.is_none() => {
                return Value::map([("type", Value::text("string")), ("default", self.translate_data(node))]);
            }
            (Some(_), _) => return self.translate_data(node),

            (None, []) if node.as_list().is_some_and(<[Node]>::is_empty) => Value::map([]),
            // The short notation of a requirement has no room for additions.
            (None, []) if node.text().is_some() && !additions.is_empty() => {
                let keyname = if *section == REQUIREMENT_ASSIGNMENT {
                    "node"
                } else {
                    "capability"
                };
                Value::map([(keyname, self.translate_data(node))])
            }
            (None, []) => self.translate_data(node),
            // Up to 1.1, an import has a name of its own, which nothing refers to.
            (None, [Entry { key, value }])
                if *section == IMPORT && section.all_keynames().all(|keyname| key.text() != Some(keyname.name)) =>
            {
                self.remark(key, "an import has no name of its own in 2.0, so this one is left out");
                self.translate_section(section, None, value)
            }
            _ if *section == SUBSTITUTION_MAPPINGS => self.translate_substitution_mappings(node),
            _ => self.translate_entries(section, node),
        };

        for (path, value) in additions {
            body.set(&path.0, value);
        }
        if name.is_some_and(|name| self.needs_required_for_default.contains(&name.span())) {
            body.set_at_keys(&["required"], Value::literal(true));
        }
        if node.as_map().is_some() {
            add_mandatory_collections(section, &mut body);
        }
        self.record_if_alias(node, &body);
        body
    }

    /// Translates the entries of a map, in their order. Those that move to other keys or into `metadata` come last.
    fn translate_entries(&mut self, section: &'static Section, map: &Node) -> Value {
        let mut new_map = Value::Null;
        let mut moved = Vec::new();
        let mut unsupported = Vec::new();
        for entry @ Entry { key, value } in map.entries() {
            let word = key.text().unwrap_or_default();
            let keyname = section
                .find(word, Version::V1_3)
                .or_else(|| section.find(word, Version::V2_0));

            // Up to 1.2, the operations of an interface stand beside its keynames.
            if keyname.is_none()
                && section.is_interface()
                && !self.is_dialect_keyname(section, word)
                && let KeynameContent::Named(operation_section) = section.content_of("operations")
            {
                let operation = self.translate_section(operation_section, Some(key), value);
                new_map.push_entry(&["operations"], Value::of(key), operation);
                continue;
            }

            let action = match keyname {
                Some(keyname) => self.action_for_standard_keyname(section, keyname, value),
                None => self.action_for_other_keyname(section, word, value),
            };
            match action {
                EntryAction::Keep(new_value) => {
                    let new_keyname = keyname.map(name_in_tosca_2).unwrap_or(word);
                    self.put_entry(map, entry, new_keyname, new_value, &mut new_map);
                }
                EntryAction::MoveTo(&[new_keyname], new_value) => {
                    self.put_entry(map, entry, new_keyname, new_value, &mut new_map);
                }
                EntryAction::MoveTo(keys, new_value) => moved.push((keys, new_value)),
                EntryAction::Drop => {}
                EntryAction::KeepAsMetadata | EntryAction::LoseEffect => unsupported.push((entry, action)),
            }
        }

        for (keys, value) in moved {
            put_nested(&mut new_map, keys, value);
        }
        for (entry, action) in unsupported {
            self.move_to_metadata(section, entry, &action, &mut new_map);
        }
        match new_map {
            Value::Null => Value::map([]),
            _ if map.is_flow() => new_map.in_flow(),
            _ => new_map,
        }
    }

    /// Puts the translation of `old_entry`, an entry of `old_map`, into `new_map`.
    fn put_entry(&mut self, old_map: &Node, old_entry: &Entry, keyname: &str, value: Value, new_map: &mut Value) {
        // An interface may have operations both beside its keynames and under `operations`.
        if keyname == "operations" && new_map.get(keyname).is_some() {
            for (name, operation) in value.entries() {
                new_map.push_entry(&[keyname], name.clone(), operation.clone());
            }
            return;
        }
        // Two keynames may have the same name in 2.0, and a map cannot have a key twice.
        if old_map.get(keyname).is_none() {
            self.rename_scalar(&old_entry.key, keyname);
        }
        self.record_if_alias(&old_entry.value, &value);
        new_map.set_at_keys(&[keyname], value);
    }

    /// What becomes of an entry whose key is a keyname of its section in 1.3 or in 2.0.
    fn action_for_standard_keyname(
        &mut self,
        section: &'static Section,
        keyname: &'static Keyname,
        value: &Node,
    ) -> EntryAction {
        use EntryAction::{Drop, Keep, LoseEffect, MoveTo};

        if value.is_null() && keyname.shape != KeynameShape::Any {
            return Drop;
        }
        if let Some(planned) = self.planned_action(value) {
            return planned;
        }

        let new_name = name_in_tosca_2(keyname);
        let holds_values = section.content_of(new_name) == KeynameContent::Data;
        match keyname.name {
            VERSION_KEYNAME => Keep(self.rename_scalar(value, Version::V2_0.alias())),
            "derived_from" if self.names_dropped_root_type(value) => Drop,
            "metadata" if value.as_map().is_none() => Keep(Value::map([("text", Value::of(value))])),
            "metadata" => Keep(Value::of(value)),
            "imports" if value.as_list().is_some() => self.translate_imports(value),
            "node_filter" if *section == REQUIREMENT_DEFINITION => LoseEffect,
            // Tools for 1.x take this as no default.
            "default" if value.is_null() => Drop,
            // Winery writes this for an operation with no time limit.
            "timeout" if value.integer() == Some(0) => Drop,
            "valid_target_types" if value.as_list().is_some() => self.translate_valid_target_types(value),
            "constraints" => self.translate_constraint_list(value),
            "occurrences" | "count_range" if *section == REQUIREMENT_DEFINITION => {
                Keep(CountRange::read(value).map_or_else(|| Value::of(value), |range| range.to_yaml()))
            }
            "event" | "event_type" => event_name(value).map_or(LoseEffect, |name| Keep(Value::text(name))),
            "action" if !is_list_of_maps(value) => LoseEffect,
            "directives" => Keep(Value::list_of_names(
                value.items().iter().filter_map(Node::text).map(directive_in_tosca_2),
            )),
            "attributes" if holds_values => Keep(self.translate_attribute_assignments(value)),
            "properties" if holds_values => Keep(self.translate_property_assignments(value)),
            "inputs" if [&INTERFACE_ASSIGNMENT, &OPERATION_ASSIGNMENT].contains(&section) => {
                Keep(self.translate_input_assignments(value))
            }
            "version" if *section == ARTIFACT => {
                MoveTo(&["artifact_version"], Value::text(value.text().unwrap_or_default()))
            }
            _ if section.find(new_name, Version::V2_0).is_none() => {
                self.action_for_unsupported_keyname(section, keyname.name)
            }
            _ => Keep(self.translate_by_shape(section, keyname, value)),
        }
    }

    /// Translates the value of a keyname that needs no special treatment.
    fn translate_by_shape(&mut self, section: &Section, keyname: &Keyname, value: &Node) -> Value {
        // `yes` becomes `true`.
        if keyname.shape == KeynameShape::Boolean
            && let Some(flag) = value.lax_boolean()
        {
            return Value::literal(flag);
        }
        // `version: 1.0` becomes `version: "1.0"`.
        if (keyname.shape == KeynameShape::Text || name_in_tosca_2(keyname) == "version")
            && !value.is(ScalarKind::String)
            && let Some(text) = value.text()
        {
            return Value::text(text);
        }
        self.translate_content(section.content_of(keyname.name), keyname.shape, value)
    }

    /// Translates `valid_target_types`. It should list capability types, but many 1.x files list node types, for which
    /// 2.0 has a keyname of its own.
    fn translate_valid_target_types(&mut self, list: &Node) -> EntryAction {
        let scope = &self.model.types.scope;
        let is_node_type = |name: &&Node| {
            let id = self.type_names.type_named_by(name);
            id.is_some_and(|id| scope.definition(id).kind == TypeKind::Node)
        };
        let node_type_count = list.items().iter().filter(is_node_type).count();
        if node_type_count == 0 {
            EntryAction::Keep(self.translate_data(list))
        } else if node_type_count == list.items().len() {
            EntryAction::MoveTo(&["valid_target_node_types"], self.translate_data(list))
        } else {
            // In 2.0 a target would have to match both lists, whereas in 1.x one match is enough.
            EntryAction::LoseEffect
        }
    }

    /// Translates the value of a keyname by what the grammar says that it holds. Named entities are converted between a
    /// map and a list if `shape` asks for the other.
    pub(super) fn translate_content(&mut self, holds: KeynameContent, shape: KeynameShape, value: &Node) -> Value {
        match holds {
            KeynameContent::Data => self.translate_data(value),
            KeynameContent::Fields(section) => self.translate_section(section, None, value),
            // One dialect needs no list around a single activity.
            KeynameContent::Items(section) if value.as_map().is_some() => {
                Value::list([self.translate_section(section, None, value)])
            }
            KeynameContent::Items(section) => {
                let items = value
                    .items()
                    .iter()
                    .map(|item| self.translate_section(section, None, item));
                list_like(value, items.collect())
            }
            KeynameContent::Named(section) if let Some(items) = value.as_list() => {
                let items: Vec<Value> = items
                    .iter()
                    .map(|item| self.translate_named_item(section, item))
                    .collect();
                if shape == KeynameShape::Map {
                    Value::Map {
                        entries: items.iter().flat_map(Value::entries).cloned().collect(),
                        flow: false,
                    }
                } else {
                    list_like(value, items)
                }
            }
            KeynameContent::Named(section) => {
                let map = self.translate_named_entities(section, value);
                if shape == KeynameShape::List {
                    list_like(value, entries_as_items(&map))
                } else {
                    map
                }
            }
        }
    }

    /// Translates a map from names to entities that have the grammar `section`.
    pub(super) fn translate_named_entities(&mut self, section: &'static Section, map: &Node) -> Value {
        self.map_values(map, |translator, name, body| {
            translator.translate_section(section, Some(name), body)
        })
    }

    /// A map with the same keys, whose values `translate` gives from each key and old value. Any other node is copied.
    pub(super) fn map_values(
        &mut self,
        map: &Node,
        mut translate: impl FnMut(&mut Self, &Node, &Node) -> Value,
    ) -> Value {
        let Some(entries) = map.as_map() else {
            return Value::of(map);
        };
        let entries = entries
            .iter()
            .map(|Entry { key, value }| (Value::of(key), translate(self, key, value)));
        Value::Map {
            entries: entries.collect(),
            flow: map.is_flow(),
        }
    }
}

fn name_in_tosca_2(keyname: &Keyname) -> &'static str {
    match keyname.counterpart {
        Some(counterpart) if !keyname.exists_in(Version::V2_0) => counterpart,
        _ => keyname.name,
    }
}

fn directive_in_tosca_2(directive: &str) -> &str {
    match directive {
        "substitutable" => "substitute",
        "selectable" => "select",
        _ => directive,
    }
}

/// The name of the event of a trigger, which is written as `name` or as `{ type: name }`.
fn event_name(event: &Node) -> Option<&str> {
    match event.get("type") {
        Some(name) if event.entries().len() == 1 => name.text(),
        _ => event.text(),
    }
}

fn is_list_of_maps(node: &Node) -> bool {
    node.as_list()
        .is_some_and(|items| items.iter().all(|item| item.as_map().is_some()))
}

/// Adds an empty map or list for each one that 2.0 requires in a section and `body` lacks, such as `node_templates`.
fn add_mandatory_collections(section: &Section, body: &mut Value) {
    for keyname in section.keynames(Version::V2_0) {
        if !keyname.mandatory || body.get(keyname.name).is_some() {
            continue;
        }
        match keyname.shape {
            KeynameShape::Map => body.set_at_keys(&[keyname.name], Value::map([])),
            KeynameShape::List => body.set_at_keys(&[keyname.name], Value::list([])),
            _ => {}
        }
    }
}

/// Puts a value below several keys. If the first key has a value in short notation, that is expanded first:
/// `relationship: HostedOn` becomes `relationship: { type: HostedOn }`.
fn put_nested(map: &mut Value, keys: &[&str], value: Value) {
    if let [outer, _] = keys
        && let Some(short @ Value::Text(_)) = map.get(outer).cloned()
    {
        let keyname = if *outer == "relationship" { "type" } else { "primary" };
        map.set_at_keys(&[outer], Value::map([(keyname, short)]));
    }
    map.set_at_keys(keys, value);
}
