//! Generates `deploy` and `undeploy` for a service that lacks them while one of its implementations has them.
//!
//! Without a workflow, an orchestrator would deploy the result by its relationships, and the workflow of the
//! implementation would never run. The generated workflow has one step for each node, in the order of the
//! relationships:
//!
//! ```yaml
//! deploy:
//!   steps:
//!     app: { target: app, activities: [delegate: deploy] }
//!     db: { target: db, activities: [inline: db_deploy], on_success: [app] }
//! ```

use tela_tosca::ast::ActivityKind;
use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::Precedence;
use tela_yaml::Value;

use crate::flatten::Flattener;

/// The order in which a workflow handles the two ends of a relationship.
#[derive(Clone, Copy)]
enum StepOrder {
    TargetFirst,
    SourceFirst,
}

impl Flattener<'_> {
    /// Adds the lifecycle workflows that an instance lacks and an instance below it has.
    pub(super) fn add_lifecycle_workflows(&mut self, instance: InstanceId, service: &mut Value) {
        let tree = self.tree;
        for (name, is_removal) in tree.lifecycle_workflow_names() {
            if tree.workflow_named(instance, &name).is_some() || !tree.subtree_has_workflow(instance, &name) {
                continue;
            }
            let mut steps = self.write_step_for_each_node(instance, &name);
            let order = if is_removal {
                StepOrder::SourceFirst
            } else {
                StepOrder::TargetFirst
            };
            self.order_steps(instance, order, &mut steps);

            let new_name = tree.flat_workflow_name(instance, &name);
            self.note(format!(
                "the workflow `{new_name}` is new, so that those of the implementations still run; it delegates all \
                 other nodes"
            ));
            service.set_at_keys(&["workflows", &new_name], Value::map([("steps", steps)]));
        }
    }

    /// Writes steps that each inline the workflow of a node's implementation, or else delegate to the orchestrator.
    fn write_step_for_each_node(&mut self, instance: InstanceId, workflow_name: &str) -> Value {
        let tree = self.tree;
        let mut steps = Value::map([]);
        for node_instance in self.remaining_nodes(instance) {
            let activity = match tree.workflow_for_activity(node_instance, ActivityKind::Delegate, workflow_name) {
                Some((implementation, name)) => ("inline", Value::Text(tree.flat_workflow_name(implementation, &name))),
                None => ("delegate", Value::text(workflow_name)),
            };
            let target = Value::text(tree.flat_node_name(node_instance));
            let activities = Value::list([Value::map([activity])]);
            let step = Value::map([("target", target.clone()), ("activities", activities)]);
            steps.push_entry(&[], target, step);

            if self.is_abstract(node_instance) {
                self.nodes_needing_group.insert(node_instance);
            }
        }
        steps
    }

    /// Adds an `on_success` for each relationship that orders two nodes of the instance.
    fn order_steps(&self, instance: InstanceId, order: StepOrder, steps: &mut Value) {
        let tree = self.tree;
        for relationship in &tree.model(instance).topology.relationships {
            if relationship.precedence == Precedence::Ignored {
                continue;
            }
            let Some(target) = relationship.target.node() else {
                continue;
            };
            let nodes = match order {
                StepOrder::TargetFirst => [target, relationship.source],
                StepOrder::SourceFirst => [relationship.source, target],
            };
            let ends = nodes.map(|node| tree.resolve_selection(NodeInstance { instance, node }));
            if ends.iter().any(|end| end.instance != instance) {
                continue;
            }

            let [earlier, later] = ends.map(|end| tree.flat_node_name(end));
            let successors = steps.get(earlier).and_then(|step| step.get("on_success"));
            if !successors.is_some_and(|successors| successors.items().contains(&Value::text(later))) {
                steps.push(&[earlier, "on_success"], Value::text(later));
            }
        }
    }
}
