//! The target would not find the machine on which to run the operations of a node.

use tela_text::collections::IndexSet;
use tela_text::free_name;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::SuggestedFix;
use tela_tosca::orchestrator::{Limit, MACHINE_REQUIREMENT};
use tela_tosca::topology::{NodeId, Owner};
use tela_yaml::{Path, Value};

use super::{TargetChecker, adaptation};

/// The attribute of a machine that the target connects to.
const ADDRESS: &str = "public_address";
/// A longer chain of hosts is taken for a cycle, which another rule reports.
const MAX_HOSTS: usize = 64;

impl TargetChecker<'_> {
    pub(super) fn check_hosts(&mut self) {
        if !self.target.has(Limit::DirectHosts) {
            return;
        }
        for node in self.model.topology.node_ids() {
            let hosts = self.hosts_of(node);
            if hosts.is_empty() || hosts.iter().any(|&host| self.is_machine(host)) {
                continue;
            }
            let chain = std::iter::successors(Some(node), |&guest| self.hosts_of(guest).first().copied());
            let machine = chain.take(MAX_HOSTS).skip(1).find(|&host| self.is_machine(host));
            let name = self.model.topology.name(node);
            let refusal = self.refusal(
                name.span(),
                format!("would stop at `{name}`, since it is not hosted directly on a machine"),
            );
            self.report
                .push(refusal.with_fix(machine.and_then(|machine| self.host_on_machine(node, machine))));
        }
    }

    pub(super) fn check_addresses(&mut self) {
        if !self.target.has(Limit::DirectHosts) {
            return;
        }
        let topology = self.model.topology;
        let hosts: IndexSet<NodeId> = topology.node_ids().flat_map(|node| self.hosts_of(node)).collect();
        for machine in hosts {
            if self.is_machine(machine) && !self.may_have_address(machine) {
                let name = topology.name(machine);
                let title = "Run them on the orchestrator's own machine".to_owned();
                let fix = SuggestedFix::set_value(
                    title,
                    Some(name.span()),
                    &["attributes", ADDRESS],
                    "localhost".to_owned(),
                );
                let predicate =
                    format!("needs the attribute `{ADDRESS}` of `{name}` to run the operations of what it hosts");
                self.report.push(self.refusal(name.span(), predicate).with_fix(fix));
            }
        }
    }

    /// A playbook can set any attribute of its node, without naming it as an output.
    fn may_have_address(&self, machine: NodeId) -> bool {
        let node = &self.model.topology[machine];
        let members = self.model.types.members(node.type_id);
        let mut operations = self.model.bound_operations(Owner::Node(machine)).into_iter();
        node.template.assignments.attributes.value_of(ADDRESS).is_some()
            || members
                .attribute(ADDRESS)
                .is_some_and(|attribute| attribute.default.is_some())
            || operations.any(|operation| operation.implementation().is_some())
    }

    fn hosts_of(&self, node: NodeId) -> Vec<NodeId> {
        let relationships = self.model.topology.relationships_of(node);
        let hosting = relationships.filter(|relationship| {
            relationship
                .members
                .type_id
                .is_some_and(|id| self.model.types.is_hosting(id))
        });
        hosting.filter_map(|relationship| relationship.target.node()).collect()
    }

    fn is_machine(&self, node: NodeId) -> bool {
        let types = self.model.types;
        let mut ancestry = self.model.topology[node]
            .type_id
            .into_iter()
            .flat_map(|id| types.ancestry(id));
        ancestry.any(|id| types.scope.predecessor(id).unwrap_or(types.name(id)).as_str() == "tosca.nodes.Compute")
    }

    /// Adds a second hosting relationship, in a type of the node's own. The order of deployment stays, since the node waits
    /// for the machine already.
    fn host_on_machine(&self, node: NodeId, machine: NodeId) -> Option<SuggestedFix> {
        let (topology, types) = (self.model.topology, self.model.types);
        let template = &topology[node].template;
        let type_id = topology[node].type_id?;
        if types[type_id].requirements.contains_key(MACHINE_REQUIREMENT) || template.copy.is_some() {
            return None;
        }

        let requirement = Value::map([
            ("capability", Value::text("tosca.capabilities.Container")),
            ("node", Value::text("tosca.nodes.Compute")),
            ("relationship", Value::text("tosca.relationships.HostedOn")),
        ]);
        let definition = Value::map([
            ("derived_from", Value::text(types.name(type_id))),
            (
                "requirements",
                Value::list([Value::map([(MACHINE_REQUIREMENT, requirement)])]),
            ),
        ]);
        let is_taken = |name: &str| self.model.type_named(TypeKind::Node, name).is_some();
        let new_type = free_name([format!("{}_on_machine", template.name)], is_taken);

        let machine = topology.name(machine);
        let place = Path::of(&[
            self.model.entry_version().service_keyname(),
            "node_templates",
            &template.name,
        ]);
        let assignment = Value::map([(MACHINE_REQUIREMENT, Value::text(machine))]);
        let changes = vec![
            (Path::of(&["node_types", &new_type]), Some(definition)),
            (place.join("type"), Some(Value::Text(new_type))),
            (
                place.join("requirements").join(template.requirements.len()),
                Some(assignment),
            ),
        ];
        Some(adaptation(format!("Host it on `{machine}` too"), changes))
    }
}
