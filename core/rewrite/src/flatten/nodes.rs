//! Writes the node templates of the new service.

use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::substitution::{FlatRelationship, InstanceId, NodeInstance, ROOT, RelationshipTarget};
use tela_tosca::topology::{Feature, Inside, Member, Owner, Relationship};
use tela_yaml::{Name, Path, Value};

use super::{Flat, Flattener};

impl<'t> Flattener<'t> {
    /// The nodes of an instance in the order of its file, with the parts of each abstract node in its place.
    pub fn nodes(&mut self, instance: InstanceId, into: &mut Vec<(Value, Value)>) -> Flat<()> {
        let tree = self.tree;
        for node_instance in tree
            .node_instances(instance)
            .filter(|&node_instance| tree.resolve(node_instance) == node_instance)
        {
            match tree.child(node_instance) {
                Some(child) => {
                    self.note_losses(node_instance, child);
                    self.nodes(child, into)?;
                }
                None => into.push((Value::text(tree.name(node_instance)), self.node(node_instance)?)),
            }
        }
        Ok(())
    }

    fn node(&mut self, node_instance: NodeInstance) -> Flat<Value> {
        let (tree, model, owner) = (
            self.tree,
            self.tree.model(node_instance.instance),
            Owner::Node(node_instance.node),
        );
        let template = &model.topology[node_instance.node].template;
        let source = template.copy.as_ref().and_then(|name| model.topology.node_id(name));
        // A copy would also take the requirements that are mapped onto its source.
        let source = source.filter(|&node| {
            node_instance.instance != ROOT
                || tree.parts(tree.resolve(NodeInstance { node, ..node_instance }))
                    != [NodeInstance { node, ..node_instance }]
        });
        let mut body = Value::map([]);
        for part in source
            .map(|node| &model.topology[node].template.body)
            .into_iter()
            .chain([&template.body])
        {
            for entry in part.entries() {
                let value = match entry.key.text() {
                    Some("copy") if source.is_some() => None,
                    Some("requirements") => Some(Value::of(&entry.value)),
                    _ => self.rewrite(node_instance.instance, &entry.value, owner)?,
                };
                let depth = match entry.key.text() {
                    Some("capabilities") => 3,
                    Some("properties" | "attributes" | "interfaces" | "artifacts") => 1,
                    _ => 0,
                };
                let value = value.and_then(|value| {
                    if Value::of(&entry.value) == value {
                        Some(value)
                    } else {
                        pruned(value, depth)
                    }
                });
                if let Some((key, value)) = entry.key.text().zip(value) {
                    overlay(&mut body, Path::of(&[key]), &value, depth);
                }
            }
        }
        self.write_inherited(node_instance.instance, owner, &mut body)?;
        self.map_properties(node_instance, &mut body)?;
        let (links, dropped) = tree.links(node_instance);
        for link in dropped {
            let (name, requirement) = (tree.name(node_instance), link.requirement);
            self.notes.insert(format!(
                "`{name}` has no room for every `{requirement}` that is mapped onto it, so some are left out"
            ));
        }
        let mut items = Vec::new();
        for link in &links {
            items.extend(
                self.assignments(node_instance, link)?
                    .into_iter()
                    .map(|value| Value::map([(link.requirement.as_str(), value)])),
            );
        }
        let is_copied = template.copy.is_some() && source.is_none() && body.get("requirements").is_none();
        if !links.is_empty() && (!is_copied || links.iter().any(|link| link.own.is_none())) {
            body.put(&["requirements"], Value::list(items));
        }
        Ok(if node_instance.instance == ROOT {
            body
        } else {
            body.ordered(CUSTOMARY_ORDER)
        })
    }

    /// Up to 1.2, a property may be mapped straight to that of a node.
    fn map_properties(&mut self, node_instance: NodeInstance, body: &mut Value) -> Flat<()> {
        let Some(parent) = self.tree.parent(node_instance.instance) else {
            return Ok(());
        };
        for route in self
            .tree
            .model(node_instance.instance)
            .topology
            .routes()
            .iter()
            .filter(|route| route.feature == Feature::Property)
        {
            if let Inside::Node(Some(node), path) = &route.inside
                && let Some((outer, inner)) = Member::from_key(&route.outer)
                    .zip(Member::from_target(path))
                    .filter(|_| *node == node_instance.node)
                && let Some(value) = self.property(parent, &outer)?
            {
                body.put(&inner.keys(), value);
            }
        }
        Ok(())
    }

    /// What is written after the name of a requirement, for each node that a link ends at.
    fn assignments(&mut self, source: NodeInstance, link: &FlatRelationship<'t>) -> Flat<Vec<Value>> {
        let (tree, model) = (self.tree, self.tree.model(source.instance));
        let mut destinations = link
            .target
            .iter()
            .flat_map(|(target, capabilities)| tree.relationship_targets(*target, capabilities))
            .collect::<Vec<RelationshipTarget>>();
        let own = link
            .own
            .map(|assignment| self.long_form(source.instance, assignment, true))
            .transpose()?;
        let index = self.target_index(source, link)?;
        let is_split = link.own.is_some_and(|assignment| {
            link.count.is_some_and(|count| {
                assignment
                    .assignment
                    .count
                    .as_ref()
                    .is_some_and(|all| all.text() != Some(&count.to_string()))
            })
        });
        let written_target = link
            .own
            .and_then(|assignment| assignment.target.node())
            .map(|node| NodeInstance { node, ..source });
        if let Some(assigned) = link.own.filter(|_| {
            link.outer.is_empty()
                && !is_split
                && destinations
                    .iter()
                    .map(|destination| destination.node_instance)
                    .eq(written_target)
                && link.target.is_some() == written_target.is_some()
        }) {
            let written = self.rewrite(
                source.instance,
                assigned.assignment.body(),
                Owner::Relationship(assigned.id),
            )?;
            let relationship = |body: &Option<Value>| body.as_ref().and_then(|body| body.get("relationship")).cloned();
            return Ok(Vec::from_iter(if relationship(&written) == relationship(&own) {
                written
            } else {
                own
            }));
        }
        let mut body = own.unwrap_or(Value::map([]));
        let inner = link.own.map(|relationship| &relationship.members).or_else(|| {
            Some(
                &model
                    .type_of(source.node)?
                    .requirements
                    .get(link.requirement)?
                    .relationship,
            )
        });
        for &(instance, outer) in &link.outer {
            let is_narrower = inner.and_then(|inner| inner.of).is_none_or(|inner| {
                outer
                    .members
                    .of
                    .is_some_and(|outer_type| tree.model(instance).is_a(outer_type, model, inner))
            });
            let outer_facts = tree.model(instance);
            let is_same = |inner, id| model.is_a(inner, outer_facts, id);
            let inner_type = inner.and_then(|inner| inner.of);
            let derived = outer
                .members
                .of
                .filter(|&id| is_narrower && inner_type.is_some_and(|inner| !is_same(inner, id)));
            let mut long = self.long_form(instance, outer, derived.is_some())?;
            // The definition of the abstract node's requirement gave this type, with its defaults and operations.
            if let Some(id) = derived.filter(|_| outer.assignment.relationship.is_none()) {
                let name = Value::Text(self.vocabulary.type_name(tree.model(ROOT), outer_facts, id));
                match long.get("relationship") {
                    Some(_) => long.put(&["relationship", "type"], name),
                    None => long.put(&["relationship"], name),
                }
            }
            for (key, value) in long.entries() {
                match (key.as_text().unwrap_or_default(), body.get("relationship").cloned()) {
                    ("relationship", own)
                        if !is_narrower
                            || (own.is_some()
                                && [link.own, Some(outer)]
                                    .iter()
                                    .flatten()
                                    .any(|one| one.template.is_some())) =>
                    {
                        let (name, requirement) = (tree.name(source), link.requirement);
                        self.notes.insert(format!("`{requirement}` of `{name}` keeps its own relationship, and that of the abstract node is left out"));
                    }
                    ("relationship", Some(own)) => {
                        let long = |value: &Value| {
                            if value.as_text().is_some() {
                                Value::map([("type", value.clone())])
                            } else {
                                value.clone()
                            }
                        };
                        body.put(&["relationship"], long(&own));
                        overlay(&mut body, Path::of(&["relationship"]), &long(value), 2);
                    }
                    (key, _) => body.put(&[key], value.clone()),
                }
            }
        }
        match link.count.filter(|_| model.language().has_count) {
            Some(1) => _ = body.take(&Path::of(&["count"])),
            Some(count) => body.put(&["count"], Value::literal(count)),
            None => {}
        }
        let Some((target, _)) = &link.target else {
            return Ok(vec![body]);
        };
        if destinations.iter().all(|destination| destination.is_guess) {
            destinations.truncate(
                usize::try_from(model.room(source.node, link.requirement))
                    .unwrap_or(usize::MAX)
                    .saturating_add(1),
            );
            let names: Vec<String> = destinations
                .iter()
                .map(|destination| format!("`{}`", tree.name(destination.node_instance)))
                .collect();
            let action = if names.is_empty() {
                "is left out".to_owned()
            } else {
                format!("now leads to {}", names.join(" and "))
            };
            let (name, target) = (tree.name(source), tree.name(*target));
            self.notes.insert(format!(
                "`{}` of `{name}` ends at a capability of `{target}` that is not mapped, and {action}",
                link.requirement
            ));
        }
        Ok(destinations
            .into_iter()
            .map(|destination| self.aimed(source, link, body.clone(), destination, index.clone()))
            .collect())
    }

    /// What the relationship takes from its type is written out only if `keeps_type`, since another type has its own.
    fn long_form(&mut self, instance: InstanceId, relationship: &Relationship, keeps_type: bool) -> Flat<Value> {
        let body = relationship.assignment.body();
        let value = self
            .rewrite(instance, body, Owner::Relationship(relationship.id))?
            .filter(|_| !body.is_null());
        let mut long = match value {
            Some(value) if body.as_map().is_none() => Value::map([("node", value)]),
            value => value.unwrap_or(Value::map([])),
        };
        // What a relationship template reads at the ends of this relationship may be elsewhere for the others.
        let (model, owner) = (self.tree.model(instance), Owner::Relationship(relationship.id));
        let section = model
            .entry()
            .document()
            .service_node()
            .and_then(|service| service.get("relationship_templates"));
        let template = relationship.template.as_ref().and_then(|name| section?.get(name));
        if let Some(template) = template {
            let here = self.rewrite(instance, template, owner)?;
            if here != self.rewrite(instance, template, Owner::Service)? {
                long.put(&["relationship"], here.unwrap_or(Value::Null));
            }
        }
        let written = match long.get("relationship") {
            Some(written) if written.as_text().is_none() => Some(written.clone()),
            _ if let Some(template) = template => self.rewrite(instance, template, owner)?,
            name => name.map(|name| Value::map([("type", name.clone())])),
        };
        let mut completed = written.clone().unwrap_or(Value::Null);
        if keeps_type {
            self.write_inherited(instance, owner, &mut completed)?;
        }
        if completed != written.unwrap_or(Value::Null) {
            long.put(&["relationship"], completed);
        }
        Ok(long)
    }

    /// An assignment with its target, in the short notation if it says no more.
    fn aimed(
        &self,
        source: NodeInstance,
        link: &FlatRelationship,
        mut body: Value,
        destination: RelationshipTarget,
        index: Option<Value>,
    ) -> Value {
        let RelationshipTarget {
            node_instance,
            capability,
            is_guess,
        } = destination;
        let (name, is_indexed) = (Value::text(self.tree.name(node_instance)), index.is_some());
        body.put(
            &["node"],
            index.map_or(name.clone(), |index| Value::list([name, index]).in_flow()),
        );
        if capability.is_some() || is_guess {
            // Both were about the abstract node.
            body.take(&Path::of(&["node_filter"]));
            body.take(&Path::of(&["capability"]));
        }
        // The capability is named unless the requirement would find it anyway.
        let fitting = self.fitting(source, link.requirement, node_instance);
        let named = match (capability, &link.target) {
            (Some(mapped), _) => Some(mapped).filter(|_| fitting.len() > 1),
            (None, Some((_, meant))) if body.get("capability").is_none() => meant
                .first()
                .copied()
                .filter(|meant| fitting.iter().skip(1).any(|other| other == meant)),
            _ => None,
        };
        if let Some(capability) = named {
            body.put(&["capability"], Value::text(capability));
        }
        match body.entries() {
            [(_, node)] if !is_indexed => node.clone(),
            _ => body.ordered(CUSTOMARY_ORDER),
        }
    }

    /// The capabilities of a node that are of the type which a requirement asks for, the likeliest first.
    fn fitting(&self, source: NodeInstance, requirement: &Name, target: NodeInstance) -> Vec<&'t Name> {
        let (here, there) = (self.tree.model(source.instance), self.tree.model(target.instance));
        let wanted = here
            .type_of(source.node)
            .and_then(|of| of.requirements.get(requirement)?.capability.type_id());
        let mut names = Vec::new();
        for (name, capability) in there.type_of(target.node).into_iter().flat_map(|of| &of.capabilities) {
            if capability
                .members
                .of
                .zip(wanted)
                .is_none_or(|(offered, wanted)| there.is_a(offered, here, wanted))
            {
                names.push(name);
            }
        }
        names.sort_by_key(|name| *name != requirement);
        names
    }
}

/// A section without the maps, in its first `depth` levels, that have lost all that they held.
fn pruned(value: Value, depth: usize) -> Option<Value> {
    let Value::Map { entries, flow } = &value else {
        return Some(value);
    };
    let Some(deeper) = depth.checked_sub(1) else {
        return Some(value);
    };
    let kept = entries
        .iter()
        .filter_map(|(key, inner)| Some((key.clone(), pruned(inner.clone(), deeper)?)));
    Some(Value::Map {
        entries: kept.collect(),
        flow: *flow,
    })
    .filter(|rest| !rest.is_hollow())
}

/// Puts a value at a path. For `depth` levels, a map joins the one that is there instead of replacing it.
fn overlay(body: &mut Value, path: Path, value: &Value, depth: usize) {
    if depth == 0 || !matches!(value, Value::Map { .. }) || body.at_mut(&path).is_none() {
        return body.set(&path.0, value.clone());
    }
    for (key, inner) in value.entries() {
        overlay(body, path.join(key.as_text().unwrap_or_default()), inner, depth - 1);
    }
}
