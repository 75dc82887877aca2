//! The workflows of the instances in the tree, and which of them carries out an activity on an abstract node.

use tela_text::free_name;

use super::names::Namespace;
use super::{InstanceId, NodeInstance, ROOT_INSTANCE, SubstitutionTree};
use crate::ast::{ActivityKind, OperationMapping, Workflow};

impl<'t> SubstitutionTree<'t> {
    /// The workflow that an instance defines under a name.
    pub fn workflow_named(&'t self, instance: InstanceId, name: &str) -> Option<&'t Workflow> {
        self.model(instance).topology.workflow(name)
    }

    /// The flat name of a workflow of an instance. The instance need not define it, since flattening may add it.
    pub fn flat_workflow_name(&'t self, instance: InstanceId, name: &str) -> String {
        if let Some(workflow) = self.workflow_named(instance, name) {
            return self.flat_name(instance, &workflow.name).to_owned();
        }
        match self.parent(instance) {
            Some(parent) => {
                let prefixed = format!("{}_{name}", self.flat_node_name(parent));
                free_name([prefixed], |name| self.is_used(Namespace::Workflow, name))
            }
            None => name.to_owned(),
        }
    }

    /// The names of the two workflows that replace an orchestrator's own order, usually `deploy` and `undeploy`. Each
    /// comes with whether it is the one that removes the service.
    pub fn lifecycle_workflow_names(&'t self) -> [(String, bool); 2] {
        let deploy = self.model(ROOT_INSTANCE).entry().document().dialect.deploy_workflow;
        [(deploy.to_owned(), false), (format!("un{deploy}"), true)]
    }

    /// Whether an instance, or any instance below it, defines a workflow with this name.
    pub fn subtree_has_workflow(&'t self, instance: InstanceId, name: &str) -> bool {
        let mut children = self.node_instances(instance).filter_map(|node| self.child(node));
        self.workflow_named(instance, name).is_some() || children.any(|child| self.subtree_has_workflow(child, name))
    }

    /// The instance that implements a node, with the name of its workflow that carries out an activity on that node.
    /// `subject` is the operation that the activity calls, or the workflow that it delegates to.
    pub fn workflow_for_activity(
        &'t self,
        node: NodeInstance,
        kind: ActivityKind,
        subject: &str,
    ) -> Option<(InstanceId, String)> {
        let child = self.child(node)?;
        let name = match kind {
            ActivityKind::CallOperation => self.workflow_mapped_to(child, subject)?.name.as_str(),
            ActivityKind::Delegate if self.can_delegate(child, subject) => subject,
            ActivityKind::Delegate | ActivityKind::Inline | ActivityKind::SetState => return None,
        };
        Some((child, name.to_owned()))
    }

    /// The workflow of an instance that an operation such as `Standard.create` is mapped to.
    fn workflow_mapped_to(&'t self, instance: InstanceId, full_name: &str) -> Option<&'t Workflow> {
        let (interface, operation) = full_name.rsplit_once('.')?;
        // 1.x also names an interface by its type, as in `tosca.interfaces.node.lifecycle.Standard`.
        let short_interface = interface.rsplit('.').next()?;
        let maps_operation = |mapping: &&OperationMapping| {
            mapping.operation.as_str() == operation
                && [interface, short_interface].contains(&mapping.interface.as_str())
        };

        let mappings = self.model(instance).topology.service.substitution_mappings.as_ref()?;
        self.workflow_named(instance, &mappings.operations.iter().find(maps_operation)?.workflow)
    }

    /// Whether an instance will have a workflow after flattening, which adds a lifecycle workflow to each instance that
    /// has one below it.
    fn can_delegate(&'t self, instance: InstanceId, workflow: &str) -> bool {
        let is_lifecycle = self.lifecycle_workflow_names().iter().any(|(name, _)| name == workflow);
        self.workflow_named(instance, workflow).is_some()
            || (is_lifecycle && self.subtree_has_workflow(instance, workflow))
    }
}
