//! Takes each read that would cross the new boundary through an input or an output.

use std::collections::HashMap;
use std::sync::Arc;

use super::Cut;
use crate::edit::editor::{Done, free_name};
use crate::edit::mapped_parameter;
use crate::model::{Call, Function};
use crate::topology::{Feature, Member, Owner, Read, Site};
use crate::types::{Property, Schema};
use crate::yaml::{Name, Node, Value};

/// A value that is needed on the other side.
struct Crossing {
    /// A call that gives it on its own side.
    value: Value,
    /// A name for it, and one that says more.
    names: [String; 2],
    schema: Arc<Schema>,
    is_optional: bool,
}

impl Cut<'_> {
    pub fn reads(&mut self) -> Done {
        let facts = self.facts;
        // What each value that has crossed is read as, by the side that it has gone to.
        let mut carried: HashMap<(bool, String), Value> = HashMap::new();
        let sites = || facts.topology.sites.iter().filter(|site| site.value.span().file == facts.entry().id);
        // The inside comes first, so that its inputs keep their names.
        for is_inside in [true, false] {
            for site in sites().filter(|site| self.sides(site).contains(&is_inside)).collect::<Vec<&Site>>() {
                let mut pending = vec![&site.value];
                while let Some(node) = pending.pop() {
                    let call = Call::of(node, facts.entry_version());
                    let input = call
                        .as_ref()
                        .filter(|call| is_inside && call.function() == Function::GetInput)
                        .and_then(Call::head);
                    if let Some(input) = input.and_then(|name| facts.topology.inputs.get(&name)) {
                        self.pass_input(input, site, node)?;
                    }
                    let Some(crossing) = call.and_then(|call| self.crossing(site, node, &call, is_inside)) else {
                        pending
                            .extend(node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)).rev());
                        continue;
                    };
                    let key = (is_inside, crossing.value.to_string());
                    if !carried.contains_key(&key) {
                        carried.insert(
                            key.clone(),
                            if is_inside { self.carry_in(crossing) } else { self.carry_out(crossing) }?,
                        );
                    }
                    if is_inside { &mut self.inner } else { &mut self.outer }
                        .insert(node.span(), carried.get(&key).cloned());
                }
            }
        }
        Ok(())
    }

    /// Whether a value is needed inside, outside, or both.
    fn sides(&self, site: &Site) -> Vec<bool> {
        let topology = self.facts.topology;
        // A node filter is in a node, but `SELF` there is not that node.
        let in_node = topology.node_at(site.value.span()).filter(|_| site.owner == Owner::Service);
        match (site.owner, in_node) {
            (Owner::Node(node), _) | (_, Some(node)) => vec![self.inside.contains(&node)],
            (Owner::Relationship(id), _) => vec![self.inside.contains(&topology.relationships[id.0].source)],
            (Owner::RelationshipTemplate(position), _) => {
                self.template_sides(&topology.service.relationship_templates[position].name)
            }
            (Owner::Type, _) => Vec::new(),
            _ => vec![self.moved_groupings().iter().any(|(_, entry)| entry.span().contains(site.value.span()))],
        }
    }

    fn crossing(&self, site: &Site, node: &Node, call: &Call, is_inside: bool) -> Option<Crossing> {
        let (facts, topology) = (self.facts, self.facts.topology);
        let head = call.head().filter(|_| !matches!(call.function(), Function::GetInput | Function::Other))?;
        let is_far = |node| self.inside.contains(&node) != is_inside;
        let is_far_template =
            || topology.relationship_templates.contains_key(&head) && !self.template_sides(&head).contains(&is_inside);
        let starts_far = topology.node_id(&head).map_or_else(is_far_template, is_far);
        let whole = if node.span() == site.value.span() { &site.schema } else { Schema::unknown() };
        match topology.read(facts.types, call, site.owner) {
            Read::Value { schema, end: Some(end), .. } if is_far(end.node) || starts_far => {
                let feature =
                    if call.function() == Function::GetAttribute { Feature::Attribute } else { Feature::Property };
                let (owner, nested) = (topology.name(end.node), end.nested.iter().map(Value::of));
                let value = match starts_far {
                    true => Value::of(node),
                    false => end.member.read(feature, owner, nested, facts.entry_version()),
                };
                let is_optional = feature == Feature::Property
                    && facts.written(end.node, &end.member).is_some_and(|(_, values)| values.is_empty());
                let Member { name, .. } = &end.member;
                Some(Crossing { value, names: [name.clone(), format!("{owner}_{name}")], schema, is_optional })
            }
            _ => {
                let last = call.arguments.iter().rev().find_map(Node::name).filter(|_| starts_far)?;
                Some(Crossing {
                    value: Value::of(node),
                    names: [last.to_string(), format!("{head}_{last}")],
                    schema: whole.clone(),
                    is_optional: false,
                })
            }
        }
    }

    /// An input that the inner nodes read goes with them, and the abstract node passes it on.
    fn pass_input(&mut self, input: &Property, site: &Site, call: &Node) -> Done {
        let (name, version) = (input.name(), self.facts.entry_version());
        let written = self.facts.entry().document().service_node().and_then(|service| service.get("inputs")?.get(name));
        if self.service.get("inputs").is_some_and(|inputs| inputs.get(name).is_some()) {
            return Ok(());
        }
        self.service.put(&["inputs", name], written.map_or(Value::Null, Value::of));
        let is_untyped = input.schema.data_type.is_none() && call.span() == site.value.span();
        let schema = if is_untyped { &site.schema } else { &input.schema };
        let value = Call::write("get_input", Value::text(name), version);
        self.feed(
            name,
            Crossing {
                value,
                names: [name.to_string(), format!("{}_{name}", self.name)],
                schema: schema.clone(),
                is_optional: !input.is_required,
            },
        )
    }

    fn carry_in(&mut self, crossing: Crossing) -> Done<Value> {
        let is_taken = |name: &str| {
            self.facts.topology.inputs.contains_key(name)
                || self.service.get("inputs").is_some_and(|own| own.get(name).is_some())
        };
        let input = free_name([crossing.names[1].clone()], is_taken);
        self.service.put(&["inputs", &input], self.definition(&crossing)?);
        self.feed(&input, Crossing { names: [input.clone(), input.clone()], ..crossing })?;
        Ok(Call::write("get_input", Value::Text(input), self.facts.entry_version()))
    }

    /// Gives the abstract node a property that feeds an input.
    fn feed(&mut self, input: &str, crossing: Crossing) -> Done {
        let property = self.define(Feature::Property, crossing.names.clone(), self.definition(&crossing)?);
        self.service.put(
            &["substitution_mappings", "properties", &property],
            mapped_parameter(input, self.facts.entry_version()),
        );
        self.node.put(&["properties", &property], crossing.value);
        Ok(())
    }

    fn definition(&self, crossing: &Crossing) -> Done<Value> {
        let mut definition = self.definer.value(&crossing.schema)?;
        if crossing.is_optional {
            definition.put(&["required"], Value::literal(false));
        }
        Ok(definition)
    }

    fn carry_out(&mut self, Crossing { value, names, schema, .. }: Crossing) -> Done<Value> {
        let (version, mut definition) = (self.facts.entry_version(), self.definer.value(&schema)?);
        let name = self.define(Feature::Attribute, names, definition.clone());
        definition.put(&["value"], value);
        self.service.put(&["outputs", &name], definition);
        self.service.put(&["substitution_mappings", "attributes", &name], mapped_parameter(&name, version));
        Ok(Member::of(None, &name).read(Feature::Attribute, self.name, [], version))
    }

    /// The sides on which a relationship template is used. One that nothing uses stays.
    pub fn template_sides(&self, name: &Name) -> Vec<bool> {
        let users = self.facts.topology.relationships.iter().filter(|own| own.template.as_ref() == Some(name));
        let mut sides: Vec<bool> = users.map(|own| self.inside.contains(&own.source)).collect();
        sides.sort_unstable();
        sides.dedup();
        if sides.is_empty() { vec![false] } else { sides }
    }
}
