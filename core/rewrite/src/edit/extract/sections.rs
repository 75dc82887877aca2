//! Shares out the nodes, relationship templates, groups and policies between the two services.

use tela_text::Span;
use tela_tosca::ast::Grouping;
use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::topology::Owner;
use tela_yaml::{Entry, Name, Node, Path, Value};

use super::Cut;

impl<'a> Cut<'a> {
    /// The groups and policies that are wholly about the inner nodes, and that nothing outside refers to.
    pub fn moved_groupings(&self) -> Vec<(&'a Grouping, &'a Entry)> {
        let (topology, service) = (self.model.topology, &self.model.topology.service);
        let written = |section: &str, grouping: &'a Grouping| {
            let section = self.model.entry().document().service_node()?.get(section)?;
            let mut entries = section.items().iter().flat_map(Node::entries).chain(section.entries());
            Some((
                grouping,
                entries.find(|entry| entry.key.span() == grouping.name.span())?,
            ))
        };
        let groups = service.groups.iter().filter_map(|group| written("groups", group));
        let mut moved: Vec<(&Grouping, &Entry)> = groups
            .chain(service.policies.iter().filter_map(|policy| written("policies", policy)))
            .collect();
        loop {
            let is_inside = |name: &Name| match topology.node_id(name) {
                Some(node) => self.inside.contains(&node),
                None => moved.iter().any(|(other, _)| other.name == *name),
            };
            let is_moved = |span: Span| moved.iter().any(|(_, entry)| entry.span().contains(span));
            let must_stay = |(grouping, _): &(&Grouping, &Entry)| {
                grouping.members.is_empty()
                    || !grouping.members.iter().all(is_inside)
                    || self
                        .model
                        .index
                        .references_to(&grouping.name)
                        .any(|reference| !is_moved(reference.name.span()))
            };
            match moved.iter().position(must_stay) {
                Some(position) => _ = moved.remove(position),
                None => return moved,
            }
        }
    }

    /// The entry file and the new service, and whether the latter needs definitions that are in the entry file.
    pub fn sections(&mut self) -> (Value, Value, bool) {
        let (topology, document) = (self.model.topology, self.model.entry().document());
        let mut taken: Vec<(&str, &Entry)> = Vec::new();
        let section = |name: &str| {
            document
                .service_node()
                .and_then(|service| service.get(name))
                .map_or(&[][..], Node::entries)
        };
        let is_inside = |name: Option<&str>| {
            name.and_then(|name| topology.node_id(name))
                .is_some_and(|node| self.inside.contains(&node))
        };
        taken.extend(
            section("node_templates")
                .iter()
                .filter(|entry| is_inside(entry.key.text()))
                .map(|entry| ("node_templates", entry)),
        );
        let moved = self.moved_groupings();
        let is_group = |entry: &Entry| {
            section("groups")
                .iter()
                .any(|group| group.key.span() == entry.key.span())
        };
        taken.extend(
            moved
                .iter()
                .map(|&(_, entry)| (if is_group(entry) { "groups" } else { "policies" }, entry)),
        );
        self.outer
            .extend(taken.iter().map(|(_, entry)| (entry.value.span(), None)));
        for entry in section("relationship_templates") {
            let sides = entry
                .key
                .name()
                .map(|name| self.template_sides(&name))
                .unwrap_or_default();
            taken.extend(sides.contains(&true).then_some(("relationship_templates", entry)));
            self.outer
                .extend((!sides.contains(&false)).then_some((entry.value.span(), None)));
        }
        // In a group or a policy that stays, the abstract node takes the place of the first inner one.
        for grouping in topology.service.groups.iter().chain(&topology.service.policies) {
            let inner = grouping.members.iter().filter(|member| is_inside(Some(member)));
            self.outer.extend(
                inner
                    .enumerate()
                    .map(|(at, member)| (member.span(), (at == 0).then(|| Value::text(self.name)))),
            );
        }

        let mut service = self.service.clone();
        for &(section, entry) in &taken {
            let (key, value) = (Value::of(&entry.key), self.written(&entry.value, true));
            match section {
                "policies" => service.push(
                    &[section],
                    Value::Map {
                        entries: vec![(key, value)],
                        flow: false,
                    },
                ),
                _ => service.add(&[section], key, value),
            }
        }
        if let Some(mappings) = service.at_mut(&Path::of(&["substitution_mappings"])) {
            *mappings = mappings.clone().ordered(CUSTOMARY_ORDER);
        }
        let mut entry = document
            .root
            .as_ref()
            .map_or(Value::Null, |root| self.written(root, false));
        for (owner, keys, value) in &self.assigned {
            let Owner::Node(node) = *owner else { continue };
            let path = Path::of(&["node_templates", topology.name(node)]);
            let template = match self.inside.contains(&node) {
                true => service.at_mut(&path),
                false => entry.at_mut(&Path::of(&[self.model.entry_version().service_keyname()]).then(&path)),
            };
            if let Some(template) = template {
                self.model.assign(
                    template,
                    &Vec::from_iter(keys.iter().map(String::as_str)),
                    value.clone(),
                );
            }
        }
        self.place_node(
            &mut entry,
            section("node_templates")
                .iter()
                .take_while(|entry| !is_inside(entry.key.text()))
                .count(),
        );
        let moves = self.names_own_definitions(&service);
        (entry, service.ordered(CUSTOMARY_ORDER), moves)
    }

    fn place_node(&self, file: &mut Value, position: usize) {
        let keys = [self.model.entry_version().service_keyname(), "node_templates"];
        file.add(
            &keys,
            Value::text(self.name),
            self.node.clone().ordered(CUSTOMARY_ORDER),
        );
        if let Some(Value::Map { entries, .. }) = file.at_mut(&Path::of(&keys)) {
            let position = position.min(entries.len() - 1);
            entries[position..].rotate_right(1);
        }
    }

    /// Whether the new service or its type has a word that is the name of a type of the entry file, or may call one of
    /// its functions.
    fn names_own_definitions(&self, service: &Value) -> bool {
        let document = self.model.entry().document();
        let is_own = |word: &str| document.types.iter().any(|definition| definition.name.as_str() == word);
        !document.functions.is_empty() || mentions(service, &is_own) || mentions(&self.node_type, &is_own)
    }
}

fn mentions(value: &Value, is_it: &dyn Fn(&str) -> bool) -> bool {
    let inner = value
        .items()
        .iter()
        .chain(value.entries().iter().map(|(_, value)| value));
    value.as_text().is_some_and(is_it) || { inner }.any(|inner| mentions(inner, is_it))
}
