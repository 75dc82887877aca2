//! How values cross the boundary: in through inputs, and out through outputs (2.0 sections 15.2 and 15.3).

use tela_tosca::diagnostic::{Diagnostic, Remedy, Repair, Rule};
use tela_tosca::topology::{Feature, Flow, Inside, Member, Route};
use tela_tosca::types::{Form, Property, Type};
use tela_yaml::Value;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let routes = model.topology.routes().iter().enumerate();
    report.extend(routes.filter_map(|(position, route)| mapped_to_node(model, position, route)));
    let Some(outer) = model.substituted() else { return };
    for feature in [Feature::Property, Feature::Attribute] {
        report.extend(
            model
                .flows(feature)
                .iter()
                .filter_map(|flow| mismatch(model, outer, feature, flow)),
        );
    }
    // A mapping to an input that does not exist was probably meant for one of these.
    let is_astray = |route: &Route| matches!(&route.inside, Inside::Parameter(name) if route.feature == Feature::Property && !model.topology.inputs.contains_key(name));
    if outer.members.is_complete && !model.topology.routes().iter().any(is_astray) {
        report.extend(
            model
                .unfed_inputs()
                .into_iter()
                .map(|input| unmapped(model, outer, input)),
        );
    }
}

fn mapped_to_node(model: SemanticModel, position: usize, route: &Route) -> Option<Diagnostic> {
    let (rule, parameter) = match route.feature {
        Feature::Property => (Rule::PropertyMappedToNode, "input"),
        Feature::Attribute => (Rule::AttributeMappedToNode, "output"),
        _ => return None,
    };
    let (Inside::Node(Some(node), path), true) = (&route.inside, model.language().maps_values_to_parameters) else {
        return None;
    };
    let (outer, node_name) = (Member::from_key(&route.outer)?, model.topology.name(*node));
    let message =
        format!("`{outer}` is mapped straight to the node `{node_name}`, but must pass through an {parameter}");
    let exists = Member::from_target(path)
        .zip(model.type_of(*node))
        .and_then(|(inner, of)| inner.definition(of, route.feature));
    let remedy = exists.map(|_| Remedy {
        title: format!("Route it through an {parameter}"),
        is_safe: false,
        repair: Repair::Reroute(position),
    });
    Some(
        Diagnostic::error(rule, route.target.span(), message)
            .remedy(remedy)
            .tolerated_in(model.language()),
    )
}

fn mismatch(model: SemanticModel, outer: &Type, feature: Feature, flow: &Flow) -> Option<Diagnostic> {
    let (
        types,
        Flow {
            member,
            parameter,
            route,
        },
    ) = (model.types, flow);
    let (own, name) = (&member.definition(outer, feature)?.schema, parameter.name());
    let whole = model.schema_of(parameter);
    let inner = match types.form(&whole) {
        Form::List(entry) if member.is_list() => Some(entry),
        Form::Unknown => Some(&whole),
        _ => Some(&whole).filter(|_| !member.is_list()),
    };
    let fits = inner.is_some_and(|inner| match feature {
        // 1.x files take a value of a data type in as a plain map.
        _ if model.language().is_lenient
            && matches!(
                (types.form(own), types.form(inner)),
                (Form::Record(_), Form::Map { .. })
            ) =>
        {
            true
        }
        Feature::Property => types.is_assignable(own, inner),
        _ => types.is_assignable(inner, own),
    });
    let message = format!(
        "`{member}` is of type `{}{}`, but the {} `{name}` is of type `{}`",
        if member.is_list() { "list of " } else { "" },
        types.describe(own),
        if feature == Feature::Property {
            "input"
        } else {
            "output"
        },
        types.describe(&whole)
    );
    let span = route.map_or(name.span(), |route| route.target.span());
    (!fits).then(|| Diagnostic::error(Rule::MappingMismatch, span, message).tolerated_in(model.language()))
}

fn unmapped(model: SemanticModel, outer: &Type, input: &Property) -> Diagnostic {
    let (name, version) = (input.name(), model.entry_version());
    let is_free = model
        .topology
        .routes()
        .iter()
        .all(|route| !route.is_of(Feature::Property, name));
    let namesake = outer
        .members
        .properties
        .get(name)
        .filter(|property| is_free && model.types.is_assignable(&property.schema, &input.schema));
    let remedy = namesake.map(|_| {
        let keys = [version.service_keyname(), "substitution_mappings", "properties", name];
        Remedy::set(
            format!("Map the property `{name}` to it"),
            None,
            &keys,
            Value::text(name).to_string(),
        )
    });
    Diagnostic::error(
        Rule::UnmappedInput,
        name.span(),
        format!("no property of the substituted node feeds the input `{name}`"),
    )
    .help("map a property to it, or give it a default")
    .remedy(remedy)
    .tolerated_in(version.language())
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn values_pass_through_inputs_and_outputs_of_their_type() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              substitution_mappings:
                node_type: Database
                properties:
                  name: size  #! mapping-mismatch: `name` is of type `string`, but the input `size` is of type `integer`
                  port: [dbms, port]  #! property-mapped-to-node: `port` is mapped straight to the node `dbms`, but must pass through an input
                  [CAPABILITY, database_endpoint, secure]: size  #! mapping-mismatch: `database_endpoint › secure` is of type `boolean`, but the input `size` is of type `integer`
                  [RELATIONSHIP, host, 0, weight]: size  #! unknown-property: `HostedOn` has no property `weight`
                attributes:
                  state: port  #! mapping-mismatch: `state` is of type `string`, but the output `port` is of type `integer`
                  user: [dbms, state]  #! attribute-mapped-to-node: `user` is mapped straight to the node `dbms`, but must pass through an output
              inputs:
                size: { type: integer }
                password: { type: string }  #! unmapped-input: no property of the substituted node feeds the input `password` | map a property to it, or give it a default
                optional: { type: string, required: false }
                defaulted: { type: string, default: x }
              node_templates:
                dbms: { type: DBMS }
              outputs:
                port: { value: { $get_property: [dbms, port] } }
        "});
    }

    #[test]
    fn in_1_x_a_namesake_feeds_an_input_and_only_1_3_minds_a_mapping_to_a_node() {
        let text = indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              substitution_mappings:
                node_type: Database
                properties:
                  port: [dbms, port]  WARNING
              inputs:
                name: { type: string }
                token: { type: string }  #! unmapped-input (warning): no property of the substituted node feeds the input `token` | map a property to it, or give it a default
              node_templates:
                dbms: { type: DBMS }
        "};
        let warning = "#! property-mapped-to-node (warning): `port` is mapped straight to the node `dbms`, but must pass through an input";
        assert_problems(&text.replace("WARNING", warning));
        assert_problems(&text.replace("WARNING", "").replace("1_3", "1_2"));
    }
}
