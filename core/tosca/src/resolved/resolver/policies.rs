//! Resolves groups, and policies with their triggers.

use tela_yaml::{Name, Node};

use super::assignments::Defaults;
use super::positions::{Entity, PathPosition};
use super::{ExpressionContext, ServiceResolver};
use crate::ast::{self, GroupOrPolicy, TypeKind};
use crate::resolved::{Expression, Group, MemberNamespace, Named, Path, PathStart, Policy, Trigger, Values};
use crate::types::Members;

/// The keynames of a group or a policy that are read here. Any others are extensions.
const GROUP_AND_POLICY_KEYNAMES: &[&str] = &["members", "targets", "triggers"];

/// The keynames of a trigger that are read here. Any others are extensions.
const TRIGGER_KEYNAMES: &[&str] = &["event", "event_type", "target_filter", "condition", "action"];

/// The keynames of the long notation of a trigger's condition in 1.x (1.3 section 3.6.22.2).
const LONG_CONDITION_KEYNAMES: [&str; 4] = ["constraint", "period", "evaluations", "method"];

impl<'a> ServiceResolver<'a> {
    pub(super) fn group(&self, group: &GroupOrPolicy) -> Group {
        Group {
            values: self.group_or_policy_values(group, TypeKind::Group),
            members: group.members.iter().map(|member| self.node_or_group(member)).collect(),
        }
    }

    pub(super) fn policy(&self, policy: &GroupOrPolicy) -> Policy {
        let types = self.model.types;
        let type_id = self.model.grouping_type(policy, TypeKind::Policy);
        let ancestors = type_id.into_iter().flat_map(|id| types.ancestry(id));
        let inherited = ancestors.flat_map(|id| &types.scope.definition(id).triggers);

        // Of several triggers with the same name, the nearest one counts.
        let mut triggers = Named::new();
        for trigger in policy.triggers.iter().chain(inherited) {
            triggers
                .entry(trigger.name.to_string())
                .or_insert_with(|| self.trigger(trigger, &policy.members));
        }

        Policy {
            values: self.group_or_policy_values(policy, TypeKind::Policy),
            targets: policy.members.iter().map(|target| self.node_or_group(target)).collect(),
            triggers,
        }
    }

    fn group_or_policy_values(&self, written: &GroupOrPolicy, kind: TypeKind) -> Values {
        let type_id = self.model.grouping_type(written, kind);
        let members = self.members_of(type_id);
        let context = ExpressionContext::new(PathPosition::new(PathStart::This, Entity::Other(members)));

        let mut values = self.values(members, &written.assignments, Defaults::Apply, &context);
        values.type_name = self.type_name_or_written(type_id, written.type_name.as_ref());
        self.add_other_keynames(&mut values, &written.body, GROUP_AND_POLICY_KEYNAMES, &context);
        values
    }

    /// Resolves a trigger of a policy with these `targets`. A trigger in a policy type has none.
    pub(super) fn trigger(&self, trigger: &ast::Trigger, targets: &[Name]) -> Trigger {
        let body = &trigger.body;
        let context = ExpressionContext::default();
        let first_target = targets.first().or(trigger.target.as_ref());
        let members = first_target.and_then(|target| self.members_at(&self.representative_node(target)));

        let mut extensions = self.extensions(body, TRIGGER_KEYNAMES, &context);
        // An action that is not entirely a list of activities is in free form, and is kept as it is.
        if let Some(action) = body.get("action")
            && action
                .as_list()
                .is_none_or(|items| items.len() != trigger.activities.len())
        {
            extensions.insert("action".to_owned(), self.untyped_value(action, &context));
        }

        let policy_nodes: Vec<PathPosition> = targets.iter().flat_map(|target| self.nodes_in(target)).collect();
        let filtered = body.get("target_filter").map(|filter| self.filtered_targets(filter));
        let monitored = filtered.as_ref().unwrap_or(&policy_nodes);
        let condition = match &trigger.condition {
            Some(condition) if self.is_2(condition) => Some(self.untyped_value(condition, &context)),
            Some(condition) => self.trigger_condition_v1(condition, monitored, &mut extensions),
            None => None,
        };

        // The filter says nothing more if the condition names what it selects, or if it selects the policy's targets.
        let mut target_filter = paths_of(monitored);
        if condition.is_some() || target_filter == paths_of(&policy_nodes) {
            target_filter.clear();
        }

        let event = body.get("event").or(body.get("event_type"));
        Trigger {
            event: event.map(|event| self.event(event, members)),
            target_filter,
            condition: condition.and_then(Expression::unless_true),
            action: self.activities(&trigger.activities, members, &context),
            extensions,
            annotations: self.annotations(body),
        }
    }

    /// Resolves the event of a trigger, which may be a notification of `target`. In 1.x it may be written
    /// `{ type: name }`.
    fn event(&self, written: &Node, target: Option<&'a Members>) -> Expression {
        let in_map = written.get("type").filter(|_| written.entries().len() == 1);
        match in_map.unwrap_or(written).name() {
            Some(name) => Expression::String(self.dotted_operation(&name, target)),
            None => self.untyped_value(written, &ExpressionContext::default()),
        }
    }

    /// Resolves the condition of a 1.x trigger, which fires if it holds for any of the `monitored` entities. All that
    /// is not a condition clause is added to `extensions`.
    fn trigger_condition_v1(
        &self,
        written: &Node,
        monitored: &[PathPosition<'a>],
        extensions: &mut Named<Expression>,
    ) -> Option<Expression> {
        let context = ExpressionContext::default();
        let mut clauses = written;
        if LONG_CONDITION_KEYNAMES
            .iter()
            .any(|keyname| written.get(keyname).is_some())
        {
            extensions.extend(self.entries_except(written, &["constraint"], &context));
            clauses = written.get("constraint")?;
        }

        let conditions: Option<Vec<Expression>> = monitored
            .iter()
            .map(|subject| self.condition_v1(clauses, subject, &context))
            .collect();
        match conditions {
            Some(conditions) if !conditions.is_empty() => Some(Expression::any_of(conditions)),
            _ => {
                extensions.insert("condition".to_owned(), self.untyped_value(clauses, &context));
                None
            }
        }
    }

    /// What the `target_filter` of a 1.x trigger selects (1.3 section 3.6.21).
    ///
    /// It starts from its `node`, goes on to the targets of its `requirement`, and then to its `capability`.
    fn filtered_targets(&self, filter: &Node) -> Vec<PathPosition<'a>> {
        let Some(node) = filter.get("node").and_then(Node::name) else {
            return Vec::new();
        };
        let mut positions = self.filtered_nodes(&node);

        if let Some(requirement) = filter.get("requirement").and_then(Node::text) {
            positions = positions
                .iter()
                .flat_map(|node| self.relationships_of(node, requirement))
                .map(|relationship| self.step_to_target(&relationship))
                .collect();
        }
        if let Some(capability) = filter.get("capability") {
            for position in &mut positions {
                *position = self.filtered_capability(position, capability);
            }
        }
        positions
    }

    /// The nodes that the `node` of a `target_filter` selects. It names a template or a group, or else a node type.
    fn filtered_nodes(&self, name: &Name) -> Vec<PathPosition<'a>> {
        let topology = self.model.topology;
        let types = self.model.types;
        let node_type = types.lookup(name, TypeKind::Node).found();
        let Some(node_type) = node_type.filter(|_| topology.node_id(name).is_none()) else {
            return self.nodes_in(name);
        };

        let mut nodes: Vec<PathPosition> = topology
            .node_ids()
            .filter(|&id| topology[id].type_id.is_some_and(|id| types.is_a(id, node_type)))
            .map(|id| self.node_position(id, Expression::FIRST))
            .collect();
        if nodes.is_empty() {
            let start = PathStart::Unresolved(Expression::String(self.type_name(node_type)));
            nodes.push(PathPosition::new(start, Entity::Other(Some(&types[node_type].members))));
        }
        nodes
    }

    /// The capability of a node that the `capability` of a `target_filter` selects, by its name or its type.
    fn filtered_capability(&self, node: &PathPosition<'a>, written: &Node) -> PathPosition<'a> {
        let defined = written
            .name()
            .and_then(|name| self.guaranteed_capabilities(node, None, &name).into_iter().next());
        defined.unwrap_or_else(|| {
            let name = self.port_text(MemberNamespace::Capability, node.node().type_id, written);
            self.step_to_capability(node, name)
        })
    }
}

fn paths_of(positions: &[PathPosition]) -> Vec<Path> {
    positions.iter().map(|position| position.path.clone()).collect()
}
