//! Plans what replaces the ranges of `occurrences` (1.3 sections 3.7.2, 3.7.3 and 3.8.2, 2.0 sections 8.5.4 and 14.1).
//!
//! | In                       | 1.x                   | 2.0                          |
//! |--------------------------|-----------------------|------------------------------|
//! | A requirement definition | No `occurrences`      | `count_range: [1, 1]`        |
//! | A requirement assignment | `occurrences: [0, 5]` | `count: 1`, `optional: true` |
//! | A node template          | `occurrences: [2, 5]` | `count: 2`                   |
//! | A capability             | `occurrences: [0, 5]` | Moved into `metadata`        |

use tela_tosca::ast::CountRange;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Relationship};
use tela_yaml::{Name, Node, Value};

use crate::upgrade::translate::{EntryAction, Translator};

impl Translator<'_> {
    pub(super) fn plan_counts_of_type(&mut self, id: TypeId) {
        let (types, topology) = (self.model.types, self.model.topology);
        let definition = types.scope.definition(id);
        let parent = types[id].derivation.parent();

        // A requirement that states no range needs one target in 1.x, and takes any number in 2.0.
        for requirement in &definition.requirements {
            let inherits_range =
                parent.is_some_and(|parent| types[parent].requirements.contains_key(&requirement.name));
            if requirement.count_range.is_none() && !inherits_range {
                let default_range = CountRange::default_in(self.file.document().version);
                self.plan_addition(&requirement.name, &["count_range"], default_range.to_yaml());
            }
        }

        let is_of_type = |node: NodeId| {
            topology[node]
                .type_id
                .is_some_and(|node_type| types.is_a(node_type, id))
        };
        let nodes: Vec<NodeId> = topology.node_ids().filter(|&node| is_of_type(node)).collect();
        for capability in &definition.capabilities {
            self.plan_capability_range(&definition.body, &capability.name, &nodes);
        }
    }

    pub(super) fn plan_counts_of_node(&mut self, id: NodeId) {
        let topology = self.model.topology;
        let template = &topology[id].template;
        for (capability, _) in &template.capabilities {
            self.plan_capability_range(&template.body, capability, &[id]);
        }
        if let Some(occurrences) = template.body.get("occurrences") {
            let action = self.action_for_node_occurrences(occurrences, template.count.as_ref());
            self.plan_action(occurrences, action);
        }
        for relationship in topology.relationships_of(id) {
            let assignment = &relationship.assignment;
            match (assignment.body().get("occurrences"), assignment.occurrences) {
                (Some(written), Some(range)) => self.plan_stated_count(relationship, written, range),
                _ => self.plan_implied_count(relationship),
            }
        }
    }

    /// Plans the `occurrences` of a capability in `body`, which is that of a type or a template and applies to `nodes`.
    ///
    /// The upper bound has an effect only if a processor may pick the capability as the target of a requirement.
    fn plan_capability_range(&mut self, body: &Node, capability: &Name, nodes: &[NodeId]) {
        let Some(range) = body
            .get("capabilities")
            .and_then(|map| map.get(capability)?.get("occurrences"))
        else {
            return;
        };
        let is_bounded = CountRange::read(range).is_none_or(|range| range.max.is_some());
        let has_effect = is_bounded
            && nodes
                .iter()
                .any(|&node| self.can_fulfil_dangling_requirement(node, capability));
        self.plan_action(
            range,
            if has_effect {
                EntryAction::LoseEffect
            } else {
                EntryAction::KeepAsMetadata
            },
        );
    }

    /// Whether a capability of a node fits a requirement assignment of another node that names no target.
    fn can_fulfil_dangling_requirement(&self, node: NodeId, capability: &Name) -> bool {
        let (types, topology) = (self.model.types, self.model.topology);
        let Some(node_type) = topology[node].type_id else {
            return false;
        };
        topology
            .relationships
            .iter()
            .filter(|relationship| relationship.target.node().is_none() && relationship.source != node)
            .filter_map(|relationship| {
                types
                    .matching_capabilities(topology.target_criteria(relationship)?, node_type)
                    .ok()
            })
            .any(|fitting| fitting.iter().any(|candidate| candidate.name == *capability))
    }

    /// What becomes of the `occurrences` of a node template. `count` is its `instance_count`, if it has one.
    fn action_for_node_occurrences(&mut self, occurrences: &Node, count: Option<&Node>) -> EntryAction {
        match (CountRange::read(occurrences), count) {
            (None, None) if occurrences.integer().is_some() => EntryAction::Keep(Value::of(occurrences)),
            (None, _) => EntryAction::LoseEffect,
            // The range limits the count that a function gives.
            (Some(range), Some(count)) if count.text().is_none() && (range.min > 1 || range.max.is_some()) => {
                EntryAction::LoseEffect
            }
            (Some(_), Some(_)) => EntryAction::KeepAsMetadata,
            (Some(range), None) => self.replace_range_by_count(occurrences, range, range.min),
        }
    }

    /// Plans the count of a requirement assignment whose `occurrences` are `written`.
    fn plan_stated_count(&mut self, relationship: &Relationship, written: &Node, range: CountRange) {
        // A range from 0 asks for a relationship that may be missing, unless it ends at 0 too.
        let count = if range.max == Some(0) { 0 } else { range.min.max(1) };
        let action = self.replace_range_by_count(written, range, count);
        self.plan_action(written, action);
        if range.min == 0 && count > 0 {
            self.plan_addition(&relationship.assignment.key, &["optional"], Value::literal(true));
        }
    }

    /// Plans the count of a requirement assignment that states none.
    ///
    /// In 1.x all assignments of a requirement share the range of its definition. If they add up to less than its lower
    /// bound, the last assignment that can have several targets gets a `count` that makes up the difference.
    fn plan_implied_count(&mut self, relationship: &Relationship) {
        let assignment = &relationship.assignment;
        let (Some(requirement), None) = (&relationship.requirement, &assignment.count) else {
            return;
        };
        let siblings: Vec<&Relationship> = self
            .model
            .topology
            .relationships_for(relationship.source, &assignment.name)
            .collect();

        let stated_counts = siblings
            .iter()
            .map(|sibling| sibling.assignment.occurrences.map_or(1, |range| range.min));
        let shortfall = requirement
            .count
            .min
            .saturating_sub(stated_counts.fold(0, u64::saturating_add));
        let last_flexible = siblings.iter().rfind(|sibling| {
            sibling.assignment.body().get("occurrences").is_none()
                && sibling
                    .target
                    .node()
                    .is_none_or(|target| self.may_have_several_instances(target))
        });
        if shortfall > 0 && last_flexible.is_some_and(|last| last.id == relationship.id) {
            self.plan_addition(&assignment.key, &["count"], Value::literal(shortfall + 1));
        }
    }

    fn may_have_several_instances(&self, node: NodeId) -> bool {
        let template = &self.model.topology[node].template;
        let lower_bound = template.body.get("occurrences").and_then(|range| range.items().first());
        template
            .count
            .as_ref()
            .or(lower_bound)
            .is_some_and(|count| count.integer() != Some(1))
    }

    /// The action that replaces a range by one count. Adds a remark if the range allowed other counts too.
    fn replace_range_by_count(&mut self, written: &Node, range: CountRange, count: u64) -> EntryAction {
        if range.max != Some(range.min) {
            self.remark(
                written,
                format!("a template has one count in 2.0, so `{range}` is now {count}"),
            );
        }
        EntryAction::Keep(Value::literal(count))
    }
}
