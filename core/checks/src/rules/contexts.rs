//! Keywords and functions in a place where they mean nothing, such as `SELF` in an output of the service.

use tela_tosca::ast::{Call, Function};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{KEYWORDS, Owner, Role, Site};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for site in &model.topology.sites {
        for call in site.calls(model.types) {
            report.extend(keyword(model, &call, site).or_else(|| index_function(&call, site)));
        }
    }
}

/// 1.3 section 4.1, 2.0 section 10.3
fn keyword(model: SemanticModel, call: &Call, site: &Site) -> Option<Diagnostic> {
    let has_path = !matches!(call.function(), Function::GetInput | Function::Other);
    let keyword = call
        .head()
        .filter(|head| has_path && KEYWORDS.contains(&head.as_str()))?;
    let language = model.language_at(keyword.span());
    // In 2.0 the other keywords never start a path, which is reported as the path is followed.
    if (language.has_traversal_paths && keyword.as_str() != "SELF") || model.topology.node_id(&keyword).is_some() {
        return None;
    }
    let place = match site.owner {
        Owner::Relationship(_) | Owner::RelationshipTemplate(_) if keyword.as_str() == "HOST" => {
            // A requirement's filter is about its node, which may have a host.
            matches!(site.role, Role::Value).then_some("a relationship")?
        }
        Owner::Service => service_parameter(model, site)?,
        _ => return None,
    };
    let message = format!("`{keyword}` means nothing in {place}");
    let diagnostic = Diagnostic::error(Rule::FunctionArguments, keyword.span(), message);
    Some(
        diagnostic
            .help("start the path with the name of a template")
            .tolerated_in(language),
    )
}

/// "an input" or "an output" if a site is the value of one.
fn service_parameter(model: SemanticModel, site: &Site) -> Option<&'static str> {
    let name = site.name.as_ref()?;
    let sections = [
        (&model.topology.inputs, "an input"),
        (&model.topology.outputs, "an output"),
    ];
    sections
        .into_iter()
        .find_map(|(parameters, noun)| (parameters.get(name)?.name().span() == name.span()).then_some(noun))
}

/// 2.0 sections 10.2.1.6 and 10.2.1.7
fn index_function(call: &Call, site: &Site) -> Option<Diagnostic> {
    let is_of_the_service = site.owner == Owner::Service && site.name.is_some();
    let place = match call.name.as_str() {
        "$node_index" if is_of_the_service => "a node or one of its relationships",
        "$relationship_index" if is_of_the_service || matches!(site.owner, Owner::Node(_)) => "a relationship",
        _ => return None,
    };
    let message = format!("`{}` means something only in {place}", call.name);
    Some(Diagnostic::warning(Rule::FunctionArguments, call.name.span(), message))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
