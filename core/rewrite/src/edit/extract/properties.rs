//! Has the properties that the abstract node inherits reach the inner node that it is modelled on.

use tela_text::free_name;
use tela_tosca::ast::{Call, Function};
use tela_tosca::topology::{Evaluator, Member, NodeId, Owner};
use tela_tosca::types::{Property, Schema};
use tela_yaml::Value;

use super::Cut;
use crate::edit::editor::Done;
use crate::edit::mapped_parameter;

impl<'a> Cut<'a> {
    /// Passes on those that need a value. Where a neighbour asks for the type that the new one derives from, the
    /// abstract node plays the part of one inner node, and passes on all.
    pub fn inherited_properties(&mut self) -> Done {
        let (model, Some(base)) = (self.model, self.base) else {
            return Ok(());
        };
        let is_model = |node: &NodeId| {
            self.inside.contains(node)
                && model.topology[*node]
                    .type_id
                    .is_some_and(|id| model.types.is_a(id, base))
        };
        let asked_for = model.topology.relationships.iter().find_map(|relationship| {
            let wanted = relationship.requirement.as_ref()?.node;
            let target = relationship.target.node().filter(is_model);
            target.filter(|_| wanted == Some(base) && !self.inside.contains(&relationship.source))
        });
        let Some(example) = asked_for.or_else(|| model.topology.node_ids().find(is_model)) else {
            return Ok(());
        };
        for property in model.types[base].members.properties.values() {
            if asked_for.is_some() || property.needs_value() {
                let member = Member::of(None, property.name());
                self.pass_property(example, &member, &member, property)?;
            }
        }
        // Tools for 1.x ask nothing of a capability that a template leaves out.
        for capability in model.types[base]
            .capabilities
            .values()
            .filter(|_| model.language().requires_capability_properties)
        {
            for property in capability
                .members
                .properties
                .values()
                .filter(|property| property.needs_value())
            {
                let member = Member::of(Some(&capability.name), property.name());
                self.pass_property(example, &member, &member, property)?;
            }
        }
        Ok(())
    }

    /// Moves the value of a property of an inner node to the abstract node, which passes it back through an input.
    /// `definition` is that of the outer property.
    pub fn pass_property(&mut self, node: NodeId, inner: &Member, outer: &Member, definition: &Property) -> Done {
        let (model, version) = (self.model, self.model.entry_version());
        let Some((property, mut written)) = model.written(node, inner) else {
            return Ok(());
        };
        let mappings = self
            .service
            .get("substitution_mappings")
            .and_then(|mappings| mappings.get("properties"));
        if mappings.is_some_and(|mappings| mappings.entries().iter().any(|(key, _)| *key == outer.key())) {
            return Ok(());
        }
        let value = written.pop().map(|(value, _)| value);
        let holds_outside = |call: &Call| match call.function() {
            Function::GetInput => true,
            function => function == Function::Other && call.bare_name() != "node_index",
        };
        let is_portable = value.is_none_or(|value| Call::all(value, version).iter().all(holds_outside));
        let is_open = property.fixed.is_none() && model.types.is_assignable(&definition.schema, &property.schema);
        if !is_portable || !is_open {
            if let Some(value) = value.filter(|_| definition.needs_value()) {
                let computed = Evaluator::new(model)
                    .value(value, Schema::unknown(), Owner::Node(node))
                    .written();
                self.node.put(
                    &outer.keys(),
                    computed.filter(|_| !is_portable).unwrap_or_else(|| Value::of(value)),
                );
            }
            return Ok(());
        }
        let wishes = [
            inner.name.clone(),
            format!("{}_{}", model.topology.name(node), inner.name),
        ];
        let input = free_name(wishes, |name| self.is_input(name));
        let mut declaration = self.definer.validated(&[&property.schema])?;
        if !definition.is_required {
            declaration.put(&["required"], Value::literal(false));
        }
        self.service.put(&["inputs", &input], declaration);
        self.service.add(
            &["substitution_mappings", "properties"],
            outer.key(),
            mapped_parameter(&input, version),
        );
        if let Some(value) = value {
            if definition.given().is_none_or(|default| default.span() != value.span()) {
                self.node.put(&outer.keys(), Value::of(value));
            }
            self.moved_values.insert((Owner::Node(node), value.span()));
        }
        let keys = inner.keys().into_iter().map(str::to_owned).collect();
        self.assigned.push((
            Owner::Node(node),
            keys,
            Call::write("get_input", Value::Text(input), version),
        ));
        Ok(())
    }

    /// Whether either service has an input of a name.
    pub fn is_input(&self, name: &str) -> bool {
        self.model.topology.inputs.contains_key(name)
            || self
                .service
                .get("inputs")
                .is_some_and(|inputs| inputs.get(name).is_some())
    }
}
