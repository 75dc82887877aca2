//! Sections of a service that are written inside one of its templates, as proposals for TOSCA had them.

use tela_yaml::{Entry, Name, Node};

use super::reader::{Fields, Reader};
use crate::diagnostic::{Diagnostic, Remedy, Repair, Rule};
use crate::grammar::{Section, sections};

/// Whether a group holds definitions, which the rest of the service may refer to.
pub(super) fn defines_templates(group: &Node) -> bool {
    group.get("node_templates").or(group.get("groups")).is_some()
}

impl Reader {
    pub(super) fn fields_without_strays<'a>(&mut self, section: &Section, owner: &Name, node: &'a Node) -> Fields<'a> {
        let keynames: &[&str] = match section {
            _ if *section == sections::GROUP => &["policies", "node_templates", "groups"],
            _ if *section == sections::NODE_TEMPLATE => &["policies"],
            _ => &[],
        };
        let dialect = self.dialect;
        let is_stray = |entry: &Entry| {
            entry
                .key
                .text()
                .is_some_and(|key| keynames.contains(&key) && dialect.keynames(section).all(|name| name != key))
        };
        for Entry { key, .. } in node.entries().iter().filter(|entry| is_stray(entry)) {
            let keyname = key.text().unwrap_or_default();
            let help = match keyname {
                "policies" => format!("a policy belongs to the service, and has `{owner}` among its `targets`"),
                _ => format!("these belong to the service, and `{owner}` lists them as its `members`"),
            };
            let remedy = Remedy {
                title: "Move them to the service".to_owned(),
                is_safe: true,
                repair: Repair::Hoist,
            };
            let message = format!("{} has no `{keyname}` in any version of TOSCA", section.noun);
            self.report(
                Diagnostic::error(Rule::PolicyOnNode, key.span(), message)
                    .help(help)
                    .remedy(remedy),
            );
        }
        self.fields_among(section, owner.span(), node, |entry| !is_stray(entry))
    }
}
