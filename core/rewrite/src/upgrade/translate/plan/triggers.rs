//! Plans the translation of the triggers of a policy.
//!
//! In 1.x the condition of a trigger tests the nodes that its `target_filter` names, or else the targets of the policy.
//! 2.0 has no `target_filter`, so the condition names those nodes itself, and holds if it holds for any of them.

use tela_tosca::ast::condition::join_conditions;
use tela_tosca::ast::{GroupOrPolicy, Trigger, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::NodeId;
use tela_yaml::{Entry, Name, Node, Value};

use super::conditions::ConditionSubject;
use crate::upgrade::translate::{EntryAction, Translator};

impl<'a> Translator<'a> {
    pub(super) fn plan_triggers(&mut self, policy: &GroupOrPolicy) {
        let targets: Vec<NodeId> = policy.members.iter().flat_map(|name| self.nodes_named(name)).collect();
        for trigger in &policy.triggers {
            let watched = match &trigger.target {
                Some(name) => self.watched_nodes(name),
                None => targets.clone(),
            };
            let filter = trigger.body.get("target_filter");
            let subjects: Vec<ConditionSubject> = watched
                .iter()
                .flat_map(|&id| self.watched_subjects(id, filter))
                .collect();
            let has_new_condition = self.plan_trigger_condition(trigger, &subjects);

            if let Some(filter) = filter {
                // The filter says whose attributes the condition reads (1.3 section 3.6.22.1). It is redundant if the
                // paths of the condition now say that, or if it only names the targets of the policy.
                let is_redundant = has_new_condition || (watched == targets && filter.entries().len() == 1);
                self.plan_action(
                    filter,
                    if is_redundant {
                        EntryAction::Drop
                    } else {
                        EntryAction::LoseEffect
                    },
                );
            }
            if let Some(&target) = targets.first().or(watched.first()) {
                self.plan_operation_calls(&trigger.activities, target);
            }
        }
    }

    /// The nodes that the `node` of a target filter means. It names a template, or a type for all the nodes of that
    /// type (1.3 section 3.6.21).
    fn watched_nodes(&self, name: &Name) -> Vec<NodeId> {
        let (types, topology) = (self.model.types, self.model.topology);
        match types.lookup(name, TypeKind::Node).found() {
            Some(wanted) if topology.node_id(name).is_none() => topology
                .node_ids()
                .filter(|&id| topology[id].type_id.is_some_and(|actual| types.is_a(actual, wanted)))
                .collect(),
            _ => self.nodes_named(name),
        }
    }

    /// What the `requirement` and the `capability` of a target filter lead to from a node, or else the node itself.
    fn watched_subjects(&self, id: NodeId, filter: Option<&Node>) -> Vec<ConditionSubject<'a>> {
        let types = self.model.types;
        let name_under = |keyname: &str| filter?.get(keyname)?.text();

        let mut nodes: Vec<(ConditionSubject, Option<TypeId>)> = Vec::new();
        if let Some(requirement) = name_under("requirement") {
            for (relationship, target_type) in self.relationship_subjects(id, requirement) {
                let members = target_type.map(|target_type| &*types[target_type].members);
                nodes.push((relationship.follow(&["TARGET"], members), target_type));
            }
        } else {
            nodes.push((self.node_subject(id), self.model.topology[id].type_id));
        }

        let Some(name) = name_under("capability") else {
            return nodes.into_iter().map(|(node, _)| node).collect();
        };
        let mut capabilities = Vec::new();
        for (node, node_type) in nodes {
            let capability = node_type.and_then(|node_type| types[node_type].capabilities.get(name));
            capabilities.push(node.follow(&["CAPABILITY", name], capability.map(|capability| &*capability.members)));
        }
        capabilities
    }

    /// Plans the condition of a trigger. Returns whether there is one and it has a 2.0 form.
    fn plan_trigger_condition(&mut self, trigger: &Trigger, subjects: &[ConditionSubject]) -> bool {
        let Some(condition) = &trigger.condition else {
            return false;
        };
        // The long notation is `{ constraint: clauses, period: .., evaluations: .., method: .. }`.
        let clauses_in_long_notation = condition.get("constraint");
        let clauses = clauses_in_long_notation.unwrap_or(condition);
        let Some(for_each_subject) = self.translate_clauses_for_each(clauses, subjects) else {
            self.plan_action(condition, EntryAction::LoseEffect);
            return false;
        };

        let alternatives = for_each_subject
            .into_iter()
            .filter_map(|conditions| join_conditions("and", conditions));
        let holds_for_any = join_conditions("or", alternatives.collect());
        self.plan_action(condition, holds_for_any.map_or(EntryAction::Drop, EntryAction::Keep));
        if clauses_in_long_notation.is_some() {
            self.plan_condition_settings(trigger, condition);
        }
        true
    }

    /// Moves the keynames of a condition other than `constraint`, such as `period`, into the `metadata` of its trigger.
    fn plan_condition_settings(&mut self, trigger: &Trigger, condition: &Node) {
        for Entry { key, value } in condition.entries() {
            let Some(word) = key.text().filter(|&word| word != "constraint") else {
                continue;
            };
            let message = format!(
                "this `{word}` of a condition has no form in 2.0, and has no effect under `metadata`, where it is kept"
            );
            self.report_meaning_change(key, message);
            self.plan_addition(&trigger.name, &["metadata", word], Value::of(value));
        }
    }
}
