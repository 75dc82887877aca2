//! Writes out the workflows that deploy and remove a service, where they are only implied.
//!
//! A service without a `deploy` workflow deploys each node after its targets, and deploys an abstract node by deploying
//! its implementation. If that implementation has a `deploy` workflow, the combined service needs one too, so the
//! implied order is written out as steps. The same goes for removal.

use super::{ResolvedTree, RewriteDecisions};
use crate::resolved::{Activity, Named, NodeOrGroup, Step, Target, Workflow};
use crate::topology::Precedence;

#[derive(Clone, Copy)]
enum Order {
    TargetsFirst,
    SourcesFirst,
}

pub(super) fn add_implied_workflows(tree: &mut ResolvedTree, decisions: &RewriteDecisions) {
    let Some([deploy, remove]) = &decisions.lifecycle_workflows else {
        return;
    };
    for implementation in tree.implementations.values_mut() {
        add_implied_workflows(implementation, decisions);
    }
    add_workflow_if_needed(tree, deploy, Order::TargetsFirst);
    add_workflow_if_needed(tree, remove, Order::SourcesFirst);
}

fn add_workflow_if_needed(tree: &mut ResolvedTree, workflow: &str, order: Order) {
    let has_workflow = |tree: &ResolvedTree| {
        let name = tree.workflow_names.get(workflow);
        name.is_some_and(|name| tree.service.workflows.contains_key(name))
    };
    if !has_workflow(tree)
        && tree.implementations.values().any(has_workflow)
        && let Some(name) = tree.workflow_names.get(workflow)
    {
        let implied = Workflow {
            steps: implied_steps(tree, workflow, order),
            ..Workflow::default()
        };
        tree.service.workflows.insert(name.clone(), implied);
    }
}

/// One step for each node, which has the node's name and delegates `workflow` to it.
fn implied_steps(tree: &ResolvedTree, workflow: &str, order: Order) -> Named<Step> {
    let mut steps = Named::new();
    for name in tree.service.nodes.keys() {
        let step = Step {
            target: Some(NodeOrGroup::Node(name.clone())),
            activities: vec![Activity::Delegate {
                delegate: workflow.to_owned(),
                inputs: Named::new(),
            }],
            ..Step::default()
        };
        steps.insert(name.clone(), step);
    }

    for (source, node) in &tree.service.nodes {
        for relationship in node.requirements.values().flatten() {
            if let Target::Node { node: target, .. } = &relationship.target
                && waits_for(tree, source, target)
            {
                let (first, next) = match order {
                    Order::TargetsFirst => (target, source),
                    Order::SourcesFirst => (source, target),
                };
                steps.entry(first.clone()).or_default().on_success.insert(next.clone());
            }
        }
    }
    steps
}

/// Whether a relationship makes `source` wait until `target` is deployed.
fn waits_for(tree: &ResolvedTree, source: &str, target: &str) -> bool {
    let (Some(&source), Some(&target)) = (tree.templates.get(source), tree.templates.get(target)) else {
        return false;
    };
    let mut relationships = tree.model.topology.relationships_of(source);
    relationships.any(|relationship| {
        relationship.target.node() == Some(target) && relationship.precedence != Precedence::Ignored
    })
}
