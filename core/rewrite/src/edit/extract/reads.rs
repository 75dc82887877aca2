//! Takes each read that would cross the new boundary through an input or an output.

use std::collections::HashMap;
use std::sync::Arc;

use tela_text::{Span, free_name};
use tela_tosca::ast::{Call, Function};
use tela_tosca::topology::{Feature, InheritedValue, KEYWORDS, Member, Owner, Read, Role, Site};
use tela_tosca::types::{Property, Schema};
use tela_yaml::{Name, Node, Value};

use super::Cut;
use crate::edit::editor::Done;
use crate::edit::mapped_parameter;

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
        let model = self.model;
        let sites = || {
            model
                .topology
                .sites
                .iter()
                .filter(|site| site.value.span().file == model.entry().id)
        };
        // The inside comes first, so that its inputs keep their names.
        for is_inside in [true, false] {
            for site in sites()
                .filter(|site| self.sides(site).contains(&is_inside))
                .collect::<Vec<&Site>>()
            {
                let replacements = self.carry(site, is_inside, true)?;
                if is_inside { &mut self.inner } else { &mut self.outer }.extend(replacements);
            }
            let relationships = model
                .topology
                .relationships
                .iter()
                .map(|edge| Owner::Relationship(edge.id));
            for owner in model.topology.node_ids().map(Owner::Node).chain(relationships) {
                if model
                    .node_of(owner)
                    .is_some_and(|node| self.inside.contains(&node) == is_inside)
                {
                    self.shared_values(owner, is_inside)?;
                }
            }
        }
        Ok(())
    }

    /// A type or a relationship template is shared with others, so a value of it that has to change is written into the
    /// node or the relationship.
    fn shared_values(&mut self, owner: Owner, is_inside: bool) -> Done {
        let model = self.model;
        let template = match owner {
            Owner::Relationship(id) => self.template_of(&model.topology.relationships[id.0]),
            _ => None,
        };
        let of_template = template.map(|value| InheritedValue {
            keys: Vec::new(),
            value,
            is_fixed: false,
        });
        for InheritedValue { keys, value, is_fixed } in of_template.into_iter().chain(model.inherited_values(owner)) {
            let site = Site {
                name: None,
                value: value.clone(),
                schema: Schema::unknown().clone(),
                owner,
                role: Role::Value,
            };
            // From the inside, a path along a relationship still leads out, through the requirement mapping.
            let replacements = self.carry(&site, is_inside, !is_inside)?;
            let known = if is_inside { &self.inner } else { &self.outer };
            if !is_fixed && replacements.iter().any(|(span, new)| known.get(span) != Some(new)) {
                let new = Value::edited(value, &|node| replacements.get(&node.span()).cloned()).unwrap_or(Value::Null);
                self.assigned
                    .push((owner, keys.into_iter().map(str::to_owned).collect(), new));
            }
        }
        Ok(())
    }

    /// Takes the reads of a value across, and gives what takes the place of each. Those that start from `SELF` or the
    /// like are left alone unless `follows_keywords`.
    fn carry(&mut self, site: &Site, is_inside: bool, follows_keywords: bool) -> Done<HashMap<Span, Option<Value>>> {
        let (model, mut replacements) = (self.model, HashMap::new());
        let is_moved = self.moved_values.contains(&(site.owner, site.value.span()));
        let mut pending = Vec::from_iter((!is_moved).then_some(&site.value));
        while let Some(node) = pending.pop() {
            let call = Call::of(node, model.version(node.span()));
            let head = call.as_ref().and_then(Call::head);
            let is_input = is_inside && call.as_ref().is_some_and(|call| call.function() == Function::GetInput);
            let is_of_workflow = |name: &Name| match site.owner {
                Owner::Workflow(position) => model.topology.workflow_inputs[position].contains_key(name),
                _ => false,
            };
            let input_name = head.as_ref().filter(|name| is_input && !is_of_workflow(name));
            if let Some(input) = input_name.and_then(|name| model.topology.inputs.get(name)) {
                self.pass_input(input, site, node)?;
            }
            let is_followed = follows_keywords || head.is_some_and(|head| !KEYWORDS.contains(&head.as_str()));
            let crossing = call
                .filter(|_| is_followed)
                .and_then(|call| self.crossing(site, node, &call, is_inside));
            let Some(crossing) = crossing else {
                pending.extend(
                    node.items()
                        .iter()
                        .chain(node.entries().iter().map(|entry| &entry.value))
                        .rev(),
                );
                continue;
            };
            let key = (is_inside, crossing.value.to_string());
            if !self.carried.contains_key(&key) {
                let read = if is_inside {
                    self.carry_in(crossing)
                } else {
                    self.carry_out(crossing)
                }?;
                self.carried.insert(key.clone(), read);
            }
            replacements.insert(node.span(), self.carried.get(&key).cloned());
        }
        Ok(replacements)
    }

    /// Whether a value is needed inside, outside, or both.
    fn sides(&self, site: &Site) -> Vec<bool> {
        let topology = self.model.topology;
        // A node filter is in a node, but `SELF` there is not that node.
        let in_node = topology
            .node_at(site.value.span())
            .filter(|_| site.owner == Owner::Service);
        match (site.owner, in_node) {
            (Owner::Node(node), _) | (_, Some(node)) => vec![self.inside.contains(&node)],
            (Owner::Relationship(id), _) => vec![self.inside.contains(&topology.relationships[id.0].source)],
            (Owner::RelationshipTemplate(position), _) => {
                self.template_sides(&topology.service.relationship_templates[position].name)
            }
            (Owner::Workflow(_), _) => {
                vec![
                    self.step_sequences
                        .iter()
                        .any(|sequence| sequence.contains(site.value.span())),
                ]
            }
            (Owner::Type, _) => Vec::new(),
            _ => vec![
                self.moved_groupings()
                    .iter()
                    .any(|(_, entry)| entry.span().contains(site.value.span())),
            ],
        }
    }

    fn crossing(&self, site: &Site, node: &Node, call: &Call, is_inside: bool) -> Option<Crossing> {
        let (model, topology) = (self.model, self.model.topology);
        let head = call
            .head()
            .filter(|_| !matches!(call.function(), Function::GetInput | Function::Other))?;
        let is_far = |node| self.inside.contains(&node) != is_inside;
        let is_far_template =
            || topology.relationship_templates.contains_key(&head) && !self.template_sides(&head).contains(&is_inside);
        let starts_far = topology.node_id(&head).map_or_else(is_far_template, is_far);
        let whole = if node.span() == site.value.span() {
            &site.schema
        } else {
            Schema::unknown()
        };
        match topology.read(model.types, call, site.owner) {
            // Which copy is read, only the relationship says. The requirement mapping keeps that path open.
            Read::Value { end: Some(end), .. }
                if is_inside && !starts_far && topology[end.node].template.count.is_some() =>
            {
                None
            }
            Read::Value {
                schema, end: Some(end), ..
            } if is_far(end.node) || starts_far => {
                let feature = if call.function() == Function::GetAttribute {
                    Feature::Attribute
                } else {
                    Feature::Property
                };
                let (owner, nested) = (topology.name(end.node), end.nested.iter().map(Value::of));
                let value = match starts_far {
                    true => Value::of(node),
                    false => end.member.read(feature, owner, nested, model.entry_version()),
                };
                let is_optional = feature == Feature::Property
                    && model
                        .written(end.node, &end.member)
                        .is_some_and(|(_, values)| values.is_empty());
                let Member { name, .. } = &end.member;
                Some(Crossing {
                    value,
                    names: [name.clone(), format!("{owner}_{name}")],
                    schema,
                    is_optional,
                })
            }
            // Some tools have attributes that no type declares.
            _ if let (Owner::Relationship(id), "TARGET") = (site.owner, head.as_str()) => {
                let owner = topology.name(
                    topology.relationships[id.0]
                        .target
                        .node()
                        .filter(|&node| is_far(node))?,
                );
                let last = call.arguments.iter().rev().find_map(Node::name)?;
                let steps = [Value::text(owner)]
                    .into_iter()
                    .chain(call.arguments[1..].iter().map(Value::of));
                Some(Crossing {
                    value: Call::write(call.bare_name(), Value::list(steps).in_flow(), model.entry_version()),
                    names: [last.to_string(), format!("{owner}_{last}")],
                    schema: whole.clone(),
                    is_optional: false,
                })
            }
            _ => {
                let last = call
                    .arguments
                    .iter()
                    .rev()
                    .find_map(Node::name)
                    .filter(|_| starts_far)?;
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
        let (name, version) = (input.name(), self.model.entry_version());
        let written = self
            .model
            .entry()
            .document()
            .service_node()
            .and_then(|service| service.get("inputs")?.get(name));
        if self
            .service
            .get("inputs")
            .is_some_and(|inputs| inputs.get(name).is_some())
        {
            return Ok(());
        }
        self.service
            .put(&["inputs", name], written.map_or(Value::Null, Value::of));
        // The validation of an input may read other inputs.
        for call in written.iter().flat_map(|written| Call::all(written, version)) {
            let other = call.head().filter(|_| call.function() == Function::GetInput);
            if let Some(other) = other.and_then(|name| self.model.topology.inputs.get(&name)) {
                self.pass_input(other, site, call.node)?;
            }
        }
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
        let input = free_name([crossing.names[1].clone()], |name| self.is_input(name));
        self.service.put(&["inputs", &input], self.definition(&crossing)?);
        self.feed(
            &input,
            Crossing {
                names: [input.clone(), input.clone()],
                ..crossing
            },
        )?;
        Ok(Call::write("get_input", Value::Text(input), self.model.entry_version()))
    }

    /// Gives the abstract node a property that feeds an input.
    fn feed(&mut self, input: &str, crossing: Crossing) -> Done {
        let property = self.define(Feature::Property, crossing.names.clone(), self.definition(&crossing)?);
        self.service.put(
            &["substitution_mappings", "properties", &property],
            mapped_parameter(input, self.model.entry_version()),
        );
        self.node.put(&["properties", &property], crossing.value);
        Ok(())
    }

    fn definition(&self, crossing: &Crossing) -> Done<Value> {
        let mut definition = self.definer.validated(&[&crossing.schema])?;
        if crossing.is_optional {
            definition.put(&["required"], Value::literal(false));
        }
        Ok(definition)
    }

    fn carry_out(
        &mut self,
        Crossing {
            value, names, schema, ..
        }: Crossing,
    ) -> Done<Value> {
        let (version, mut definition) = (self.model.entry_version(), self.definer.value(&schema)?);
        let name = self.define(Feature::Attribute, names, definition.clone());
        definition.put(&["value"], value);
        self.service.put(&["outputs", &name], definition);
        self.service.put(
            &["substitution_mappings", "attributes", &name],
            mapped_parameter(&name, version),
        );
        Ok(Member::of(None, &name).read(Feature::Attribute, self.name, [], version))
    }

    /// The sides on which a relationship template is used. One that nothing uses stays.
    pub fn template_sides(&self, name: &Name) -> Vec<bool> {
        let users = self
            .model
            .topology
            .relationships
            .iter()
            .filter(|relationship| relationship.template.as_ref() == Some(name));
        let mut sides: Vec<bool> = users
            .map(|relationship| self.inside.contains(&relationship.source))
            .collect();
        sides.sort_unstable();
        sides.dedup();
        if sides.is_empty() { vec![false] } else { sides }
    }
}
