//! Ranges of `occurrences`, and the counts that take their place (1.3 sections 3.7.2, 3.7.3 and 3.8.2, 2.0 sections
//! 8.5.4 and 14.1).

use tela_tosca::ast::CountRange;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Relationship};
use tela_yaml::{Name, Node, Value};

use super::upgrader::{EntryAction, Upgrader};

impl Upgrader<'_> {
    pub(super) fn settle_ranges_of_type(&mut self, id: TypeId) {
        let types = self.model.types;
        let (definition, parent) = (types.scope.definition(id), types[id].lineage.parent());
        // A requirement that states no range needs one target in 1.x, and takes any number in 2.0.
        for requirement in definition
            .requirements
            .iter()
            .filter(|requirement| requirement.count_range.is_none())
        {
            if parent.is_none_or(|parent| !types[parent].requirements.contains_key(&requirement.name)) {
                let usual = CountRange::usual(self.file.document().version);
                self.gain(&requirement.name, &["count_range"], usual.written());
            }
        }
        for capability in &definition.capabilities {
            let mut holders = self.model.topology.node_ids();
            let is_chosen = holders.any(|node| {
                self.model.topology[node].type_id.is_some_and(|of| types.is_a(of, id))
                    && self.may_be_chosen(node, &capability.name)
            });
            self.settle_capability_range(&definition.body, &capability.name, is_chosen);
        }
    }

    /// The upper bound of a capability has an effect only where a processor picks the target of a requirement.
    fn settle_capability_range(&mut self, holder: &Node, capability: &Name, may_be_chosen: bool) {
        let range = holder
            .get("capabilities")
            .and_then(|all| all.get(capability)?.get("occurrences"));
        if let Some(range) = range {
            let is_bounded = CountRange::read(range).is_none_or(|range| range.max.is_some());
            self.settle(
                range,
                if is_bounded && may_be_chosen {
                    EntryAction::Lost
                } else {
                    EntryAction::Shelved
                },
            );
        }
    }

    fn may_be_chosen(&self, node: NodeId, capability: &Name) -> bool {
        let (types, topology) = (self.model.types, self.model.topology);
        let Some(of) = topology[node].type_id else { return false };
        let open = topology
            .relationships
            .iter()
            .filter(|relationship| relationship.target.node().is_none());
        open.filter(|relationship| relationship.source != node)
            .filter_map(|relationship| types.fit(topology.demand(relationship)?, of).ok())
            .any(|fitting| fitting.iter().any(|fitting| fitting.name == *capability))
    }

    pub(super) fn settle_counts_of_node(&mut self, id: NodeId) {
        let topology = self.model.topology;
        let template = &topology[id].template;
        for (capability, _) in &template.capabilities {
            self.settle_capability_range(&template.body, capability, self.may_be_chosen(id, capability));
        }
        if let Some(range) = template.body.get("occurrences") {
            let action = self.instances(range, template.count.as_ref());
            self.settle(range, action);
        }
        for relationship in topology.relationships_of(id) {
            self.settle_count(relationship);
        }
    }

    fn instances(&mut self, written: &Node, count: Option<&Node>) -> EntryAction {
        let Some(range) = CountRange::read(written) else {
            return if count.is_none() && written.integer().is_some() {
                EntryAction::Kept(Value::of(written))
            } else {
                EntryAction::Lost
            };
        };
        match count {
            // The range limits what a function may give.
            Some(count) if count.text().is_none() && (range.min > 1 || range.max.is_some()) => EntryAction::Lost,
            Some(_) => EntryAction::Shelved,
            None => {
                self.note_single_count(written, range, range.min);
                EntryAction::Kept(Value::literal(range.min))
            }
        }
    }

    fn settle_count(&mut self, relationship: &Relationship) {
        let assignment = &relationship.assignment;
        if let Some((written, range)) = assignment.body().get("occurrences").zip(assignment.occurrences) {
            // A range from 0 asks for a relationship that may be missing, unless it ends at 0 too.
            let count = if range.max == Some(0) { 0 } else { range.min.max(1) };
            self.note_single_count(written, range, count);
            self.settle(written, EntryAction::Kept(Value::literal(count)));
            if range.min == 0 && count > 0 {
                self.gain(&assignment.key, &["optional"], Value::literal(true));
            }
        } else if let Some(requirement) = relationship.requirement.as_ref().filter(|_| assignment.count.is_none()) {
            // With no range, an assignment takes that of its definition, which all its namesakes share. The last
            // one that may have several targets makes up for what the others lack.
            let all = Vec::from_iter(self.model.topology.assignments(relationship.source, &assignment.name));
            let has_instances = |target: NodeId| {
                let template = &self.model.topology[target].template;
                let least = template.body.get("occurrences").and_then(|range| range.items().first());
                template
                    .count
                    .as_ref()
                    .or(least)
                    .is_some_and(|count| count.integer() != Some(1))
            };
            let is_unstated = |other: &&&Relationship| other.assignment.body().get("occurrences").is_none();
            let taker = all
                .iter()
                .filter(is_unstated)
                .rfind(|other| other.target.node().is_none_or(has_instances));
            let stated = all
                .iter()
                .map(|other| other.assignment.occurrences.map_or(1, |range| range.min));
            let lacking = requirement
                .count
                .min
                .saturating_sub(stated.fold(0, u64::saturating_add));
            if lacking > 0 && taker.is_some_and(|taker| taker.id == relationship.id) {
                self.gain(&assignment.key, &["count"], Value::literal(lacking + 1));
            }
        }
    }

    fn note_single_count(&mut self, written: &Node, range: CountRange, count: u64) {
        if range.max != Some(range.min) {
            self.remark(
                written,
                format!("a template has one count in 2.0, so `{range}` is now {count}"),
            );
        }
    }
}
