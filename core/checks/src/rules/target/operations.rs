//! The target cannot run an operation, or cannot evaluate a function.

use tela_text::{Severity, path};
use tela_tosca::orchestrator::Limit;
use tela_tosca::topology::Owner;

use super::TargetChecker;

impl TargetChecker<'_> {
    pub(super) fn check_operations(&mut self) {
        for site in &self.model.topology.sites {
            for call in site.calls(self.model.types) {
                if let ("token", [_, separators, _]) = (call.bare_name(), call.arguments)
                    && self.target.has(Limit::OneTokenSeparator)
                    && separators.text().is_some_and(|text| text.chars().count() != 1)
                {
                    self.report
                        .push(self.refusal(separators.span(), "only takes one character as the separator"));
                }
                if let Some(start) = call.head().filter(|_| call.bare_name() == "get_property")
                    && self.target.has(Limit::NoPropertiesOfRelationshipTemplates)
                    && self.model.topology.relationship_templates.contains_key(&start)
                {
                    self.report
                        .push(self.refusal(start.span(), "only reads the properties of nodes by their names"));
                }
                if self.target.unknown_functions.contains(&call.bare_name()) {
                    let predicate = format!(
                        "does not evaluate `{}`, and would pass the call on as a map",
                        call.bare_name()
                    );
                    self.report.push(self.refusal(call.name.span(), predicate));
                }
            }
        }
        if self.target.has(Limit::Playbooks) {
            for owner in self.model.topology.nodes_and_relationships() {
                self.check_playbooks(owner);
            }
        }
    }

    fn check_playbooks(&mut self, owner: Owner) {
        for operation in self.model.bound_operations(owner) {
            let Some(file) = self.model.primary_file(owner, operation) else {
                continue;
            };
            if file
                .text()
                .is_some_and(|name| !path::has_extension(name, &["yaml", "yml", "json"]))
            {
                let mut refusal = self.refusal(file.span(), "runs every implementation as an Ansible playbook");
                // Only the name says that this is no playbook.
                refusal.severity = Severity::Warning;
                self.report
                    .push(refusal.help("name a playbook, which can run a script with Ansible's `script` module"));
            }
        }
    }
}
