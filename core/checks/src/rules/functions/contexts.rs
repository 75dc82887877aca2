//! A keyword or a function is used where it means nothing, such as `SELF` in an output of the service.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Owner, PATH_KEYWORDS, SemanticModel, ValueRole, ValueSite};
use tela_tosca::types::Properties;

use crate::Report;

pub(crate) fn check_call(model: SemanticModel, site: &ValueSite, call: &Call, report: &mut Report) {
    report.extend(misplaced_keyword(model, call, site).or_else(|| misplaced_index_function(call, site)));
}

/// A relationship has no `HOST`, and the service has no `SELF` (1.3 section 4.1, 2.0 section 10.3).
fn misplaced_keyword(model: SemanticModel, call: &Call, site: &ValueSite) -> Option<Diagnostic> {
    if matches!(call.function(), FunctionKind::GetInput | FunctionKind::Other) {
        return None;
    }
    let keyword = call.head()?;
    if !PATH_KEYWORDS.contains(&keyword.as_str()) {
        return None;
    }
    model.topology.log_read(site.owner, &keyword);
    if model.topology.node_id(&keyword).is_some() {
        return None;
    }
    // In 2.0 no other keyword can start a path anywhere, which `paths` reports.
    let language = model.language_at(keyword.span());
    if language.has_traversal_paths && keyword.as_str() != "SELF" {
        return None;
    }

    // The filter of a requirement belongs to the relationship too, but it is about a node, which may have a host.
    let is_host_in_value = keyword.as_str() == "HOST" && matches!(site.role, ValueRole::Value);
    let context = match site.owner {
        Owner::Relationship(_) | Owner::RelationshipTemplate(_) if is_host_in_value => "a relationship",
        Owner::Service if is_value_of_one_of(site, &model.topology.inputs) => "an input",
        Owner::Service if is_value_of_one_of(site, &model.topology.outputs) => "an output",
        _ => return None,
    };
    let message = format!("`{keyword}` means nothing in {context}");
    let error = Diagnostic::error(Rule::FunctionArguments, keyword.span(), message);
    Some(
        error
            .help("start the path with the name of a template")
            .warning_if_lenient(language),
    )
}

fn is_value_of_one_of(site: &ValueSite, parameters: &Properties) -> bool {
    let Some(name) = &site.name else { return false };
    parameters
        .get(name)
        .is_some_and(|parameter| parameter.name().span() == name.span())
}

/// `$node_index` needs a node, and `$relationship_index` a relationship (2.0 sections 10.2.1.6 and 10.2.1.7).
fn misplaced_index_function(call: &Call, site: &ValueSite) -> Option<Diagnostic> {
    let is_value_of_service = site.owner == Owner::Service && site.name.is_some();
    let is_value_of_node = matches!(site.owner, Owner::Node(_));
    let valid_context = match call.name.as_str() {
        "$node_index" if is_value_of_service => "a node or one of its relationships",
        "$relationship_index" if is_value_of_service || is_value_of_node => "a relationship",
        _ => return None,
    };
    let message = format!("`{}` means something only in {valid_context}", call.name);
    Some(Diagnostic::warning(Rule::FunctionArguments, call.name.span(), message))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn the_service_has_no_self_and_no_index() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types:
              Site: { properties: { a: { type: integer }, b: { type: integer } } }
            service_template:
              node_templates:
                site:
                  type: Site
                  properties:
                    a: $node_index
                    b: $relationship_index  #! function-arguments (warning): `$relationship_index` means something only in a relationship
              outputs:
                a: { value: { $get_property: [SELF, a] } }  #! function-arguments: `SELF` means nothing in an output | start the path with the name of a template
                b: { value: $node_index }  #! function-arguments (warning): `$node_index` means something only in a node or one of its relationships
        "});
    }

    #[test]
    fn a_relationship_has_no_host() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              relationship_templates:
                mount:
                  type: AttachesTo
                  properties: { location: { get_property: [HOST, path] } }  #! function-arguments (warning): `HOST` means nothing in a relationship | start the path with the name of a template
        "});
    }
}
