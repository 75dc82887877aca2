//! What takes the model, and not the grammar alone, to upgrade. It is worked out ahead of the walk.

use super::Upgrader;
use crate::model::condition::junction;
use crate::model::{CountRange, NodeFilter};
use crate::project::TypeId;
use crate::substitution::{Stance, is_abstract};
use crate::yaml::{Node, Value};

impl Upgrader<'_> {
    /// A requirement that states no range needs one target in 1.x, and takes any number in 2.0.
    pub(super) fn settle_types(&mut self) {
        let types = self.facts.types;
        for id in types.scope.type_ids().filter(|&id| types.name(id).span().file == self.file.id) {
            for own in types.scope.definition(id).requirements.iter().filter(|own| own.count_range.is_none()) {
                let inherited = types[id].lineage.parent().and_then(|parent| types[parent].requirements.get(&own.name));
                if inherited.is_none() {
                    self.gain(
                        own.name.node(),
                        "count_range",
                        CountRange::usual(self.file.document().version).written(),
                    );
                }
            }
            for condition in types.scope.definition(id).triggers.iter().flat_map(|own| &own.condition) {
                self.settled.insert(condition.span(), None);
            }
        }
        for (definition, schema) in &self.facts.index.schemas {
            self.settle_constraints(&definition.clauses, schema);
        }
    }

    pub(super) fn settle_service(&mut self) {
        let (facts, topology) = (self.facts, self.facts.topology);
        for id in topology.node_ids() {
            let template = &topology[id].template;
            self.settle_filter(template.node_filter.as_ref(), topology[id].type_id, Stance::Node);
            // In 1.x a filter, or an imported implementation, says as much as a directive.
            let implied =
                template.node_filter.as_ref().map(|_| "select").or(is_abstract(facts, id).then_some("substitute"));
            if let Some(directive) = implied.filter(|_| template.directives.is_empty()) {
                self.gain(template.name.node(), "directives", Value::names([directive]));
            }
        }
        for relationship in &topology.relationships {
            let assignment = &relationship.assignment;
            let of = topology.target_type(relationship.target).or_else(|| relationship.requirement.as_ref()?.node);
            self.settle_filter(assignment.node_filter.as_ref(), of, Stance::Relationship(None));
            if assignment.occurrences.is_some_and(|range| range.min == 0) && relationship.target.node().is_none() {
                self.gain(assignment.key.node(), "optional", Value::literal(true));
            }
        }
        topology.service.policies.iter().for_each(|policy| self.settle_triggers(policy));
        topology.service.workflows.iter().for_each(|workflow| self.settle_workflow(workflow));
    }

    fn gain(&mut self, name: &Node, keyname: &'static str, value: Value) {
        self.gains.entry(name.span()).or_default().push((keyname, value));
    }

    fn settle_filter(&mut self, filter: Option<&NodeFilter>, of: Option<TypeId>, stance: Stance) {
        if let Some(filter) = filter {
            let tests = self.filter(filter, of, stance);
            self.settled.insert(filter.node.span(), junction("and", tests));
        }
    }
}
