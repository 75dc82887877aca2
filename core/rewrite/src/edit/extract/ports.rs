//! Takes each relationship that would cross the new boundary through a capability or a requirement of the new type.

use std::collections::HashMap;

use tela_tosca::ast::CountRange;
use tela_tosca::topology::{Feature, Member, NodeId, Owner, Relationship};
use tela_tosca::types::{Capability, Requirement, Wanted};
use tela_yaml::{Name, Node, Path, Value};

use super::Cut;
use super::base::{accepts, accepts_source};
use crate::edit::editor::{Done, invalid};

const ONE: CountRange = CountRange { min: 1, max: Some(1) };

impl<'a> Cut<'a> {
    pub fn ports(&mut self) -> Done {
        let topology = self.model.topology;
        let crossing = |from_inside: bool| -> Vec<(&Relationship, NodeId)> {
            let all = topology
                .relationships
                .iter()
                .filter_map(|relationship| Some((relationship, relationship.target.node()?)));
            all.filter(|(relationship, target)| {
                self.inside.contains(&relationship.source) == from_inside && self.inside.contains(target) != from_inside
            })
            .collect()
        };
        let (incoming, outgoing) = (crossing(false), crossing(true));
        let mut exposed = HashMap::new();
        let mut ends = Vec::new();
        for &(relationship, target) in &incoming {
            let Some(capability) = self.model.capabilities_for(relationship).first().copied() else {
                let (name, source) = (&relationship.assignment.name, topology.name(relationship.source));
                return invalid(format!(
                    "`{name}` of `{source}` ends at no capability of `{}`",
                    topology.name(target)
                ));
            };
            ends.push((relationship, self.capability(&mut exposed, target, capability)?));
        }
        for route in topology.routes() {
            let Some((node, Some(name))) = route.port().filter(|(node, _)| self.inside.contains(node)) else {
                continue;
            };
            let port = match (
                route.feature,
                self.model.type_of(node).and_then(|of| of.requirements.get(name)),
            ) {
                (Feature::Capability, _) => self.capability(&mut exposed, node, name)?,
                (Feature::Requirement, Some(requirement)) => {
                    let count = CountRange {
                        min: self.model.needs_target(node, name).into(),
                        ..requirement.count
                    };
                    let port = self.new_requirement(node, requirement, None, count)?;
                    self.map_requirement(&port, &[(node, name)]);
                    port
                }
                _ => continue,
            };
            self.outer
                .insert(route.target.span(), Some(Value::names([self.name, &port])));
        }
        for (relationship, capability) in ends {
            self.redirect(relationship, &capability, &exposed);
        }
        self.lead_out(&outgoing)
    }

    /// The capability of the new type that stands for one of an inner node.
    fn capability(
        &mut self,
        exposed: &mut HashMap<(NodeId, &'a Name), String>,
        node: NodeId,
        name: &'a Name,
    ) -> Done<String> {
        if let Some(outer) = exposed.get(&(node, name)) {
            return Ok(outer.clone());
        }
        let (model, node_name) = (self.model, self.model.topology.name(node));
        let Some(capability) = model.type_of(node).and_then(|of| of.capabilities.get(name)) else {
            return invalid(format!("`{node_name}` has no capability `{name}`"));
        };
        let inherited = self.base.and_then(|base| model.types[base].capabilities.get(name));
        let is_same = inherited.is_some_and(|inherited| inherited.members.of == capability.members.of);
        let outer = match is_same && self.used.insert((Feature::Capability, name.to_string())) {
            true => name.to_string(),
            false => self.define(
                Feature::Capability,
                [name.to_string(), format!("{node_name}_{name}")],
                self.definer.capability(capability)?,
            ),
        };
        self.service.put(
            &["substitution_mappings", "capabilities", &outer],
            Value::names([node_name.as_str(), name]),
        );
        let needs = capability
            .members
            .of
            .iter()
            .flat_map(|&id| model.types[id].members.properties.values());
        for property in
            needs.filter(|property| property.needs_value() && model.language().requires_capability_properties)
        {
            let [inner, outer] = [name.as_str(), &outer].map(|name| Member::of(Some(name), property.name()));
            self.pass_property(node, &inner, &outer, property)?;
        }
        exposed.insert((node, name), outer.clone());
        Ok(outer)
    }

    /// Ends a relationship at the abstract node. Its capability is named unless it is the only one that could fit.
    fn redirect(&mut self, relationship: &Relationship, capability: &str, exposed: &HashMap<(NodeId, &Name), String>) {
        let (model, assignment) = (self.model, &relationship.assignment);
        let is_rival = |rival: &Capability| {
            relationship
                .requirement
                .as_ref()
                .is_none_or(|wanted| model.types.is_wanted(rival, &wanted.capability))
        };
        let added = exposed
            .iter()
            .filter_map(|(&(node, name), outer)| Some((outer.as_str(), model.type_of(node)?.capabilities.get(name)?)));
        let inherited = self
            .base
            .iter()
            .flat_map(|&base| &model.types[base].capabilities)
            .map(|(name, offered)| (name.as_str(), offered));
        let is_ambiguous = added
            .chain(inherited)
            .any(|(name, offered)| name != capability && is_rival(offered));
        let mut body = self.long_form(relationship, false);
        body.put(&["node"], Value::text(self.name));
        // The filter was about the inner node, which has passed it.
        body.take(&Path::of(&["node_filter"]));
        if is_ambiguous || assignment.capability.is_some() {
            body.put(&["capability"], Value::text(capability));
        }
        let is_short = body.entries().len() == 1 && assignment.body().as_map().is_none();
        let body = if is_short { Value::text(self.name) } else { body };
        self.outer.insert(
            assignment.item.span(),
            Some(Value::map([(assignment.key.as_str(), body)])),
        );
    }

    fn lead_out(&mut self, outgoing: &[(&'a Relationship, NodeId)]) -> Done {
        let (model, topology) = (self.model, self.model.topology);
        let is_alone = |relationship: &Relationship| {
            topology
                .assignments(relationship.source, &relationship.assignment.name)
                .count()
                == 1
        };
        // In 2.0, nodes that need the same of one target share a requirement.
        let mut ports: Vec<Vec<&(&Relationship, NodeId)>> = Vec::new();
        for end @ (own, target) in outgoing {
            let shares = |(other, other_target): &(&Relationship, NodeId)| {
                model.language().has_requirement_mapping_list
                    && is_alone(own)
                    && is_alone(other)
                    && (&other.assignment.name, other_target, &other.assignment.capability)
                        == (&own.assignment.name, target, &own.assignment.capability)
                    && model.capabilities_for(other).first() == model.capabilities_for(own).first()
                    && own.assignment.index.is_none()
                    && other.assignment.index.is_none()
            };
            match ports.iter_mut().find(|port| shares(port[0])) {
                Some(port) => port.push(end),
                None => ports.push(vec![end]),
            }
        }
        for port in ports {
            let &(first, target) = port[0];
            let general = self.general_requirement(first, target);
            let name = match &general {
                Some(general) => self.new_requirement(first.source, general, None, ONE)?,
                None => self.requirement(first, target)?,
            };
            let targets: Vec<(NodeId, &Name)> = port
                .iter()
                .map(|(relationship, _)| (relationship.source, &relationship.assignment.name))
                .collect();
            self.map_requirement(&name, &targets);
            let mut outer = Value::map([]);
            for (relationship, _) in port {
                // What is said of the relationship itself stays with its source, in an assignment that dangles.
                let mut body = self.long_form(relationship, true);
                for keyname in ["node", "capability"]
                    .into_iter()
                    .take(if general.is_some() { 1 } else { 2 })
                {
                    body.take(&Path::of(&[keyname]))
                        .into_iter()
                        .for_each(|value| outer.put(&[keyname], value));
                }
                let item = Value::map([(relationship.assignment.key.as_str(), body.clone())]);
                self.inner.insert(
                    relationship.assignment.item.span(),
                    Some(item).filter(|_| !body.is_hollow() || !is_alone(relationship)),
                );
            }
            let outer = if let [(_, node)] = outer.entries() {
                node.clone()
            } else {
                outer
            };
            self.node.push(&["requirements"], Value::map([(name.as_str(), outer)]));
        }
        Ok(())
    }

    /// A host may take only a `SoftwareComponent`, while a neighbour needs the abstract node to be a `Database`. The
    /// abstract node then just depends on the host, which is enough to pass it to the inner node (2.0 section 15.5).
    fn general_requirement(&self, relationship: &Relationship, target: NodeId) -> Option<Requirement> {
        let (model, types, inner) = (self.model, self.model.types, relationship.requirement.as_ref()?);
        if accepts(model, &self.inside, relationship, self.base) {
            return None;
        }
        let (wanted, offered) = (inner.capability.type_id()?, &model.type_of(target)?.capabilities);
        types[self.base?].requirements.values().find_map(|plain| {
            let is_open = |capability: &Capability| {
                types.is_wanted(capability, &plain.capability) && accepts_source(model, &capability.members, self.base)
            };
            let takes_any = plain.count.min == 0 && plain.count.max.is_none() && !plain.relationship.needs_values();
            let found = offered
                .values()
                .find(|capability| takes_any && is_open(capability))?
                .members
                .of?;
            let common = types.ancestry(wanted).find(|&ancestor| types.is_a(found, ancestor))?;
            let relationship = plain.relationship.clone();
            Some(Requirement {
                capability: Wanted::OfType(common),
                relationship,
                ..Requirement::clone(inner)
            })
        })
    }

    /// The requirement of the new type for a relationship that leaves: an inherited namesake if that will do.
    fn requirement(&mut self, relationship: &Relationship, target: NodeId) -> Done<String> {
        let (model, name) = (self.model, &relationship.assignment.name);
        let Some(inner) = &relationship.requirement else {
            return invalid(format!(
                "`{}` has no requirement `{name}`",
                model.topology.name(relationship.source)
            ));
        };
        let offered = model
            .capabilities_for(relationship)
            .first()
            .and_then(|name| model.type_of(target)?.capabilities.get(*name));
        let offered = offered.map(|capability| &**capability);
        // One that any number of nodes may fulfil, such as `dependency`, is left free for the abstract node's own use.
        let will_do = |inherited: &Requirement| {
            ONE.is_within(inherited.count)
                && inherited.count.max.is_some()
                && (&inherited.capability, inherited.node, inherited.relationship.of)
                    == (&inner.capability, inner.node, inner.relationship.of)
                && !inherited.relationship.needs_values()
        };
        let inherited = self
            .base
            .and_then(|base| model.types[base].requirements.get(name))
            .filter(|inherited| will_do(inherited));
        match inherited.filter(|_| self.used.insert((Feature::Requirement, name.to_string()))) {
            Some(own) if own.count == ONE => {}
            Some(_) => Feature::Requirement.define(
                &mut self.node_type,
                &[],
                name,
                self.definer.requirement(inner, offered, ONE)?,
            ),
            None => return self.new_requirement(relationship.source, inner, offered, ONE),
        }
        Ok(name.to_string())
    }

    fn new_requirement(
        &mut self,
        node: NodeId,
        inner: &Requirement,
        offered: Option<&Capability>,
        count: CountRange,
    ) -> Done<String> {
        let wishes = [
            inner.name.to_string(),
            format!("{}_{}", self.model.topology.name(node), inner.name),
        ];
        Ok(self.define(
            Feature::Requirement,
            wishes,
            self.definer.requirement(inner, offered, count)?,
        ))
    }

    fn map_requirement(&mut self, name: &str, targets: &[(NodeId, &Name)]) {
        let port = |&(node, inner): &(NodeId, &Name)| Value::names([self.model.topology.name(node).as_str(), inner]);
        let target = if let [only] = targets {
            port(only)
        } else {
            Value::list(targets.iter().map(port))
        };
        match self.model.language().has_requirement_mapping_list {
            true => self
                .service
                .push(&["substitution_mappings", "requirements"], Value::map([(name, target)])),
            false => self
                .service
                .put(&["substitution_mappings", "requirements", name], target),
        }
    }

    fn long_form(&self, relationship: &Relationship, is_inside: bool) -> Value {
        let (written, body) = (
            relationship.assignment.body(),
            self.written(relationship.assignment.body(), is_inside),
        );
        if written.as_map().is_some() {
            body
        } else {
            Value::map([("node", body)])
        }
    }

    /// Writes the values that relationships are to have into their assignments.
    pub fn assign_to_relationships(&mut self) -> Done {
        for (owner, keys, value) in self.assigned.clone() {
            let Owner::Relationship(id) = owner else { continue };
            let relationship = &self.model.topology.relationships[id.0];
            let (assignment, is_inside) = (&relationship.assignment, self.inside.contains(&relationship.source));
            let mut body = match self.written(&assignment.item, is_inside).get(&assignment.key) {
                Some(body @ Value::Map { .. }) => body.clone(),
                target => Value::map(target.map(|target| ("node", target.clone()))),
            };
            let mut written = match (body.take(&Path::of(&["relationship"])), self.template_of(relationship)) {
                (Some(written @ Value::Map { .. }), _) => written,
                (_, Some(template)) => self.written(template, is_inside),
                (Some(name), _) => Value::map([("type", name)]),
                _ => Value::map(
                    relationship
                        .members
                        .of
                        .map(|id| self.definer.name(id))
                        .transpose()?
                        .map(|name| ("type", name)),
                ),
            };
            self.model
                .assign(&mut written, &Vec::from_iter(keys.iter().map(String::as_str)), value);
            body.put(&["relationship"], written);
            let item = Value::map([(assignment.key.as_str(), body.in_block())]);
            if is_inside { &mut self.inner } else { &mut self.outer }.insert(assignment.item.span(), Some(item));
        }
        Ok(())
    }

    /// The text of the relationship template that a relationship is made from.
    pub fn template_of(&self, relationship: &Relationship) -> Option<&'a Node> {
        let section = self
            .model
            .entry()
            .document()
            .service_node()?
            .get("relationship_templates")?;
        section.get(relationship.template.as_ref()?)
    }
}
