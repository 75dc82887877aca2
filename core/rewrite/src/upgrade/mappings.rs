//! The substitution mappings (1.3 sections 3.8.8 to 3.8.13, 2.0 chapter 15).

use tela_text::free_name;
use tela_tosca::ast::condition::{comparison, junction};
use tela_tosca::grammar::Version;
use tela_tosca::grammar::sections::SUBSTITUTION_MAPPINGS;
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{Feature, Inside, Member, Owner, Route};
use tela_yaml::{Entry, Node, Value};

use super::filters::Candidates;
use super::sections::itemised;
use super::upgrader::{EntryAction, Upgrader};

impl Upgrader<'_> {
    pub(super) fn mappings(&mut self, written: &Node) -> Value {
        let (model, mut new) = (self.model, Value::Null);
        let Some(mappings) = &model.topology.service.substitution_mappings else {
            return Value::of(written);
        };
        if let Some(node_type) = &mappings.node_type {
            new.put(&["node_type"], self.data(node_type.node()));
        }
        let of = model.topology.boundary.as_ref().and_then(|boundary| boundary.node_type);
        let mut tests = mappings
            .filter
            .as_ref()
            .map(|filter| self.filter(filter, Candidates::nodes(of, Owner::Service)))
            .unwrap_or_default();
        for route in model.topology.routes() {
            let Some(name) = route.outer.first() else { continue };
            let (feature, member) = (route.feature, Member::of(None, name));
            let is_defined = matches!(feature, Feature::Capability | Feature::Requirement)
                || model.substituted().is_none_or(|outer| feature.is_in(outer, name));
            let property = model
                .substituted()
                .and_then(|outer| member.definition(outer, Feature::Property));
            match (is_defined.then(|| self.target(name, route)).flatten(), property) {
                (Some(target), _) => new.put(&[feature.keyname(), name], target),
                // Before there were filters, a property that is mapped to a constant did their work.
                (None, Some(property)) if feature == Feature::Property && matches!(route.inside, Inside::Constant) => {
                    let constant = self.value(&route.target, &property.schema, Owner::Service);
                    tests.push(comparison("equal", FilterSubject::Node.read(&member), constant));
                }
                (None, _) => {
                    let message = format!(
                        "this mapping of the {} `{name}` has no form in 2.0, and no effect under `metadata`, where it is kept",
                        feature.noun()
                    );
                    self.lose(name.node(), message);
                    let value = written
                        .get(feature.keyname())
                        .and_then(|all| all.get(name))
                        .unwrap_or(&route.target);
                    new.put(&["metadata", feature.keyname(), name], Value::of(value));
                }
            }
        }
        // Tools for 1.x join a parameter to the member that has its name.
        for feature in [Feature::Property, Feature::Attribute] {
            for flow in model.flows(feature).into_iter().filter(|flow| flow.route.is_none()) {
                new.put(
                    &[feature.keyname(), &flow.member.name],
                    Value::text(flow.parameter.name()),
                );
            }
        }
        junction("and", tests)
            .into_iter()
            .for_each(|filter| new.put(&["substitution_filter"], filter));
        new.get("requirements")
            .cloned()
            .into_iter()
            .for_each(|map| new.put(&["requirements"], Value::list(itemised(map))));
        self.other_mappings(written, &mut new);
        new
    }

    fn target(&mut self, outer: &str, route: &Route) -> Option<Value> {
        match (&route.inside, route.feature) {
            (Inside::Parameter(name), _) => Some(Value::text(name)),
            (Inside::Node(..), Feature::Capability | Feature::Requirement) => Some(Value::of(&route.target)),
            // An attribute leaves through an output in 2.0.
            (Inside::Node(Some(node), path), Feature::Attribute) => {
                let topology = self.model.topology;
                let output = free_name([outer.to_owned()], |taken| topology.outputs.contains_key(taken));
                self.outputs.push((
                    output.clone(),
                    Member::from_target(path)?.read(Feature::Attribute, topology.name(*node), [], Version::V2_0),
                ));
                Some(Value::Text(output))
            }
            _ => None,
        }
    }

    fn other_mappings(&mut self, written: &Node, new: &mut Value) {
        for entry @ Entry { key, value } in written.entries().iter().filter(|entry| !entry.value.is_null()) {
            match key.text().unwrap_or_default() {
                "node_type" | "substitution_filter" | "properties" | "attributes" | "capabilities" | "requirements" => {
                }
                "interfaces" if value.entries().iter().all(|entry| entry.value.as_map().is_some()) => {
                    new.put(&["interfaces"], Value::of(value))
                }
                "description" => new.put(&["description"], Value::of(value)),
                _ => self.shelve(&SUBSTITUTION_MAPPINGS, entry, &EntryAction::Lost, new),
            }
        }
    }
}
