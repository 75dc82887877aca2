//! The workflows of a service and of the implementations below it, and the names that they get when they are joined.

use tela_text::free_name;
use tela_yaml::Name;

use super::{InstanceId, NodeInstance, ROOT, Tree};
use crate::ast::{ActivityKind, Workflow};

impl<'t> Tree<'t> {
    pub fn workflow_named(&'t self, instance: InstanceId, name: &str) -> Option<&'t Workflow> {
        self.model(instance)
            .topology
            .service
            .workflows
            .iter()
            .find(|workflow| workflow.name.as_str() == name)
    }

    /// The new name of a workflow of an instance, which may be one that flattening adds.
    pub fn workflow_name(&'t self, instance: InstanceId, name: &str) -> String {
        if let Some(workflow) = self.workflow_named(instance, name) {
            return self.renamed(instance, &workflow.name).to_owned();
        }
        let Some(parent) = self.parent(instance) else {
            return name.to_owned();
        };
        free_name([format!("{}_{name}", self.name(parent))], |name| {
            self.has_workflow(name)
        })
    }

    /// The names of the workflows that an orchestrator runs in place of its own, each with whether it removes.
    pub fn lifecycle_names(&'t self) -> [(String, bool); 2] {
        let deploy = self.model(ROOT).entry().document().dialect.deploy_workflow;
        [(deploy.to_owned(), false), (format!("un{deploy}"), true)]
    }

    /// Whether an instance, or one below it, has a workflow.
    pub fn defines_below(&'t self, instance: InstanceId, name: &str) -> bool {
        let mut children = self
            .node_instances(instance)
            .filter_map(|node_instance| self.child(node_instance));
        self.workflow_named(instance, name).is_some() || children.any(|child| self.defines_below(child, name))
    }

    /// The implementation of a node, and its workflow that carries out an activity on that node.
    pub fn workflow_for(
        &'t self,
        node_instance: NodeInstance,
        kind: ActivityKind,
        subject: &str,
    ) -> Option<(InstanceId, String)> {
        let child = self.child(node_instance)?;
        let name = match kind {
            ActivityKind::CallOperation => {
                let mappings = self.model(child).topology.service.substitution_mappings.as_ref()?;
                let (interface, operation) = subject.rsplit_once('.')?;
                let is_it = |interface_name: &Name, operation_name: &Name| {
                    // 1.x also names an interface by its type, as in `tosca.interfaces.node.lifecycle.Standard`.
                    operation_name.as_str() == operation
                        && [Some(interface), interface.rsplit('.').next()].contains(&Some(interface_name.as_str()))
                };
                let mapping = mappings
                    .operations
                    .iter()
                    .find(|mapping| is_it(&mapping.interface, &mapping.operation))?;
                self.workflow_named(child, &mapping.workflow)?.name.as_str()
            }
            ActivityKind::Delegate => {
                let is_lifecycle = self.lifecycle_names().iter().any(|(name, _)| name == subject);
                let is_there = self.workflow_named(child, subject).is_some();
                Some(subject).filter(|_| is_there || (is_lifecycle && self.defines_below(child, subject)))?
            }
            ActivityKind::Inline | ActivityKind::SetState => return None,
        };
        Some((child, name.to_owned()))
    }
}
