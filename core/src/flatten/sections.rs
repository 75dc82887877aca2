//! Writes the sections of the new file around its nodes.

use super::{Flat, Flattener};
use crate::grammar::CUSTOMARY_ORDER;
use crate::model::{ActivityKind, Grouping, Restriction, TypeKind, WorkflowStep};
use crate::substitution::{InstanceId, ROOT, Spot};
use crate::topology::{Feature, Inside, Owner};
use crate::yaml::{Entry, Name, Node, Path, Step, Value};

/// The type of a group that stands for an abstract node in a 2.0 workflow. TOSCA 2.0 has none of its own.
const GROUP_TYPE: &str = "SubstitutedNode";

impl<'t> Flattener<'t> {
    pub fn file(&mut self) -> Flat<Value> {
        let (tree, root) = (self.tree, self.tree.facts(ROOT));
        let mut file = self.vocabulary.file(root);
        let mut service = Value::map([]);
        for Entry { key, value } in root.entry().document().service_node().map_or(&[][..], Node::entries) {
            let value = match key.text() {
                Some("outputs") => self.rewrite(ROOT, value, Owner::Service)?.unwrap_or(Value::map([])),
                Some("substitution_mappings") => self.mappings(value),
                _ => self.vocabulary.respelt(value),
            };
            service.add(&[], Value::of(key), value);
        }
        let mut entries = Vec::new();
        self.nodes(ROOT, &mut entries)?;
        service.put(&["node_templates"], Value::Map { entries, flow: false });
        for instance in tree.instances() {
            self.named_sections(instance, &mut service, &mut file)?;
            self.note_remains(instance);
        }
        for (name, definition) in std::mem::take(&mut self.inputs) {
            service.put(&["inputs", &name], definition);
        }
        file.put(&[root.entry_version().service_keyname()], service);
        Ok(file.ordered(CUSTOMARY_ORDER))
    }

    /// Adds the relationship templates, groups, policies and workflows of an instance.
    fn named_sections(&mut self, instance: InstanceId, service: &mut Value, file: &mut Value) -> Flat<()> {
        let (tree, facts) = (self.tree, self.tree.facts(instance));
        let (model, written) = (&facts.topology.service, facts.entry().document().service_node());
        let body = |flattener: &mut Self, section: &str, name: &Name, owner: Owner| -> Flat<Value> {
            let section = written.and_then(|service| service.get(section));
            let mut entries =
                section.iter().flat_map(|own| own.items().iter().flat_map(Node::entries).chain(own.entries()));
            let entry = entries.find(|entry| entry.key.span() == name.span());
            Ok(entry
                .map(|entry| flattener.rewrite(instance, &entry.value, owner))
                .transpose()?
                .flatten()
                .unwrap_or(Value::Null))
        };
        for (position, name) in facts.topology.relationship_templates.keys().enumerate() {
            let template = body(self, "relationship_templates", name, Owner::RelationshipTemplate(position))?;
            service.put(&["relationship_templates", tree.renamed(instance, name)], template);
        }
        for group in &model.groups {
            let value = body(self, "groups", &group.name, Owner::Service)?;
            service.put(
                &["groups", tree.renamed(instance, &group.name)],
                self.with_members(instance, group, TypeKind::Group, value),
            );
        }
        if instance == ROOT
            && !model.policies.is_empty()
            && service.get("policies").is_some_and(|all| all.entries().is_empty())
        {
            service.put(&["policies"], Value::list([]));
        }
        for policy in &model.policies {
            let value = body(self, "policies", &policy.name, Owner::Service)?;
            let (name, value) =
                (tree.renamed(instance, &policy.name), self.with_members(instance, policy, TypeKind::Policy, value));
            // 1.x tools accept policies as a map.
            match service.get("policies").is_some_and(|all| !all.entries().is_empty()) {
                true => service.put(&["policies", name], value),
                false => service.push(&["policies"], Value::map([(name, value)])),
            }
        }
        for (position, workflow) in model.workflows.iter().enumerate() {
            let mut value = body(self, "workflows", &workflow.name, Owner::Workflow(position))?;
            for step in &workflow.steps {
                if let Some(spot) = self.redirect(instance, step, &mut value) {
                    self.group_of_parts(spot, service, file);
                }
            }
            service.put(&["workflows", tree.renamed(instance, &workflow.name)], value);
        }
        Ok(())
    }

    /// An abstract member gives way to those of its parts that the group or policy type takes.
    fn with_members(&mut self, instance: InstanceId, grouping: &Grouping, kind: TypeKind, mut value: Value) -> Value {
        let (tree, facts) = (self.tree, self.tree.facts(instance));
        let (keyname, restriction) = if kind == TypeKind::Group {
            ("members", Restriction::Members)
        } else {
            ("targets", Restriction::PolicyTargets)
        };
        let of = grouping.type_name.as_ref().and_then(|name| facts.types.lookup(name, kind).found());
        let allowed = of
            .and_then(|id| facts.types[id].members.restrictions.get(&restriction))
            .filter(|allowed| !allowed.is_empty());
        let is_taken = |part: &Spot| {
            let inner = tree.facts(part.instance);
            allowed.zip(inner.topology[part.node].type_id).is_none_or(|(allowed, own)| {
                allowed.iter().any(|lookup| lookup.found().is_none_or(|id| inner.is_a(own, facts, id)))
            })
        };
        let mut members = Vec::new();
        for (member, written) in grouping.members.iter().zip(value.get(keyname).map_or(&[][..], Value::items)) {
            let spot = facts.topology.node_id(member).map(|node| tree.resolve(Spot { instance, node }));
            let Some(spot) = spot.filter(|&spot| tree.child(spot).is_some()) else {
                members.push(written.clone());
                continue;
            };
            let parts: Vec<Spot> = tree.parts(spot).into_iter().filter(is_taken).collect();
            if parts.is_empty() {
                let name = tree.renamed(instance, &grouping.name);
                self.notes.insert(format!(
                    "the type of `{name}` takes no part of `{}`, which is left out of its {keyname}",
                    tree.name(spot)
                ));
            }
            members.extend(parts.into_iter().map(|part| Value::text(tree.name(part))));
        }
        if let Some(Value::List { items, .. }) = value.at_mut(&Path::of(&[keyname])) {
            *items = members;
        }
        value
    }

    /// Has a step on an abstract node run the workflows that its operations are mapped to, and gives that node.
    fn redirect(&self, instance: InstanceId, step: &WorkflowStep, workflow: &mut Value) -> Option<Spot> {
        let tree = self.tree;
        let spot = tree.resolve(Spot { instance, node: tree.facts(instance).topology.node_id(step.target.as_ref()?)? });
        let (child, path) = (tree.child(spot)?, Path::of(&["steps", step.name.as_ref()?]));
        let inner = &tree.facts(child).topology.service;
        if let [(part, Some(requirement))] = tree.outlets(spot, step.target_relationship.as_ref())[..] {
            workflow.set(&path.join("target").0, Value::text(tree.name(part)));
            workflow.set(&path.join("target_relationship").0, Value::text(requirement));
            return None;
        }
        workflow.set(&path.join("target").0, Value::text(tree.name(spot)));
        for (position, activity) in
            step.activities.iter().enumerate().filter(|(_, own)| own.kind == ActivityKind::CallOperation)
        {
            let mut mappings = inner.substitution_mappings.iter().flat_map(|mappings| &mappings.operations);
            let called = mappings
                .find(|own| activity.subject.as_deref() == Some(&format!("{}.{}", own.interface, own.operation)));
            let Some(called) = called.and_then(|called| inner.workflows.iter().find(|own| own.name == called.workflow))
            else {
                continue;
            };
            let (place, name) =
                (path.join("activities").join(position), Value::text(tree.renamed(child, &called.name)));
            let call = match workflow.take(&place.join("call_operation").join("inputs")) {
                Some(inputs) => Value::map([("workflow", name), ("inputs", inputs)]),
                None => name,
            };
            workflow.set(&place.0, Value::map([("inline", call)]));
        }
        Some(spot)
    }

    /// The parts of an abstract node make a group of its name, which a step can have as its target.
    fn group_of_parts(&self, spot: Spot, service: &mut Value, file: &mut Value) {
        let tree = self.tree;
        let is_2 = tree.facts(ROOT).entry_version().is_2();
        if is_2 && file.at_mut(&Path::of(&["group_types", GROUP_TYPE])).is_none() {
            file.put(
                &["group_types", GROUP_TYPE],
                Value::map([("description", Value::text("The parts of a node that was substituted."))]),
            );
        }
        let members = Value::names(tree.parts(spot).into_iter().map(|part| tree.name(part)));
        let group = Value::map([
            ("type", Value::text(if is_2 { GROUP_TYPE } else { "tosca.groups.Root" })),
            ("members", members),
        ]);
        service.put(&["groups", tree.name(spot)], group);
    }

    /// The service's own mappings, which now lead to the parts of the abstract nodes that they led to.
    fn mappings(&mut self, section: &Node) -> Value {
        let tree = self.tree;
        let port = |spot: Spot, name: Option<&Name>| match name {
            Some(name) => Value::names([tree.name(spot), name]),
            None => Value::text(tree.name(spot)),
        };
        let mut value = self.vocabulary.respelt(section);
        // Going backwards keeps the places of the earlier targets in a list.
        for route in tree.facts(ROOT).topology.routes().iter().rev() {
            let Inside::Node(Some(node), path) = &route.inside else { continue };
            let spot = Spot { instance: ROOT, node: *node };
            let Some(place) = section.path_to(route.target.span()).filter(|_| tree.child(spot).is_some()) else {
                continue;
            };
            let mut targets: Vec<Value> = match route.feature {
                Feature::Capability => {
                    let landings = tree.land(spot, path.first().as_slice());
                    landings.first().map(|landing| port(landing.spot, landing.capability)).into_iter().collect()
                }
                _ => tree.outlets(spot, path.first()).into_iter().map(|(part, name)| port(part, name)).collect(),
            };
            if targets.is_empty() {
                let (outer, name) = (route.outer.first().map_or("", Name::as_str), tree.name(spot));
                self.notes.insert(format!("the mapping of `{outer}` is left out, since the implementation of `{name}` does not take it further"));
            }
            match (place.0.last(), value.at_mut(&place.prefix(place.len() - 1)), targets.len()) {
                (Some(&Step::Index(at)), Some(Value::List { items, .. }), _) => _ = items.splice(at..=at, targets),
                (.., 0) => _ = section.path_to(route.holder).and_then(|holder| value.take(&holder)),
                (.., 1) => value.set(&place.0, targets.remove(0)),
                _ => value.set(&place.0, Value::list(targets)),
            }
        }
        value
    }
}
