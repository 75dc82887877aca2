//! Reports sections of a service that are written inside a node template or a group. Proposals for TOSCA had them
//! there, but no version does.

use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::fields::Fields;
use crate::diagnostic::{Diagnostic, FixAction, Rule, SuggestedFix};
use crate::grammar::{Section, sections};

/// Whether a group contains misplaced templates or groups, which the rest of the service may refer to.
pub(super) fn defines_templates(group: &Node) -> bool {
    group.get("node_templates").or(group.get("groups")).is_some()
}

impl Reader {
    /// Like [`Self::fields`], but a misplaced section gets a diagnostic of its own, with a fix that moves it.
    pub(super) fn fields_without_misplaced<'a>(
        &mut self,
        section: &Section,
        owner: &Name,
        node: &'a Node,
    ) -> Fields<'a> {
        let service_keynames: &[&str] = if *section == sections::GROUP {
            &["policies", "node_templates", "groups"]
        } else if *section == sections::NODE_TEMPLATE {
            &["policies"]
        } else {
            &[]
        };
        let dialect = self.dialect;
        let is_misplaced = |entry: &Entry| {
            let key = entry.key.text().unwrap_or_default();
            service_keynames.contains(&key) && dialect.keynames(section).all(|keyname| keyname != key)
        };

        for entry in node.entries().iter().filter(|entry| is_misplaced(entry)) {
            self.report(misplaced_section(section, owner, &entry.key));
        }
        self.fields_among(section, owner.span(), node, |entry| !is_misplaced(entry))
    }
}

fn misplaced_section(section: &Section, owner: &Name, key: &Node) -> Diagnostic {
    let keyname = key.text().unwrap_or_default();
    let message = format!("{} has no `{keyname}` in any version of TOSCA", section.noun);
    let help = match keyname {
        "policies" => format!("a policy belongs to the service, and has `{owner}` among its `targets`"),
        _ => format!("these belong to the service, and `{owner}` lists them as its `members`"),
    };
    let fix = SuggestedFix {
        title: "Move them to the service".to_owned(),
        is_safe: true,
        action: FixAction::MoveToService,
    };
    Diagnostic::error(Rule::PolicyOnNode, key.span(), message)
        .help(help)
        .with_fix(fix)
}
