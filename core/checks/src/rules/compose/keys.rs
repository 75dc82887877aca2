//! A node has a name that Compose does not allow, lacks a key that Compose needs, or has two that exclude each other.

use tela_text::collections::HashMap;
use tela_tosca::compose::{Kind, is_valid_key};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{NodeId, SemanticModel};

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let mut nodes_by_key: HashMap<(Kind, &str), NodeId> = HashMap::default();
    for (node, kind) in model.compose_nodes() {
        let name = model.topology.name(node);
        let key = model.compose_key(node);
        let error = |message: String| Diagnostic::error(Rule::Compose, name.span(), message);
        let has = |key: &str| !model.compose_values(node, key).is_empty();
        let relates = |requirement: &str| model.topology.relationships_for(node, requirement).next().is_some();

        if !is_valid_key(key) {
            let message = format!("Compose does not allow the name `{key}`");
            report.push(error(message).help("use only letters, digits, `.`, `_` and `-`"));
        }
        if let Some(other) = nodes_by_key.insert((kind, key), node) {
            let other = model.topology.name(other);
            report.push(error(format!(
                "`{name}` and `{other}` are both the {} `{key}` in Compose",
                kind.noun()
            )));
        }

        let template = &model.topology[node].template;
        let (sources, missing): (&[&str], &str) = match kind {
            _ if template.is_selected() || template.assignments.is_incomplete => continue,
            Kind::Service => (
                &["image", "build", "extends", "provider"],
                "neither an `image` nor a `build`",
            ),
            Kind::Secret => (
                &["file", "environment", "external", "driver"],
                "no `file` or `environment`, and is not `external`",
            ),
            Kind::Config => (
                &["file", "content", "environment", "external"],
                "no `file`, `content` or `environment`, and is not `external`",
            ),
            Kind::Network | Kind::Volume => continue,
        };
        if !sources.iter().any(|source| has(source) || relates(source)) {
            report.push(error(format!("the {} `{name}` has {missing}", kind.noun())));
        }
        if (has("network_mode") || relates("network_mode")) && relates("network") {
            report.push(error(format!(
                "`{name}` has a `network_mode`, so it cannot join a network"
            )));
        }
        if let [first, second, ..] = model.compose_values(node, "command")[..] {
            let message = format!("`{name}` has two commands");
            report
                .push(Diagnostic::error(Rule::Compose, second.span(), message).related(first.span(), "the other one"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_problems;

    #[test]
    fn what_compose_refuses_in_one_node() {
        assert_problems(
            "
  node_templates:
    my web: { type: Service, properties: { image: a } } #! compose: Compose does not allow the name `my web` | use only letters, digits, `.`, `_` and `-`
    empty: { type: Service } #! compose: the service `empty` has neither an `image` nor a `build`
    derived: { type: Service, requirements: [extends: empty] }
    included: { type: Service, directives: [select] }
    token: { type: Secret } #! compose: the secret `token` has no `file` or `environment`, and is not `external`
    front: { type: Network }
    back: { type: Network, properties: { compose_key: front } } #! compose: `back` and `front` are both the network `front` in Compose
    agent: #! compose: `agent` has a `network_mode`, so it cannot join a network
      type: Service
      properties:
        image: a
        command: run
        command_list: [run] #! compose: `agent` has two commands
        other_keys: { network_mode: host }
      requirements: [network: front]
",
        );
    }
}
