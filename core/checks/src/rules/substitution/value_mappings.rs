//! A property of the substituted type is not mapped to an input of its type, an attribute is not mapped to an output of
//! its type, or a required input gets no value from any property (2.0 sections 15.2 and 15.3).

use tela_tosca::diagnostic::{Diagnostic, FixAction, Rule, SuggestedFix};
use tela_tosca::topology::{Feature, MappingDestination, MappingEntry, MemberPath, ParameterMapping, SemanticModel};
use tela_tosca::types::{Property, Schema, Type, ValueShape};
use tela_yaml::Value;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for (position, mapping) in model.topology.mapping_entries().iter().enumerate() {
        report.extend(mapped_to_node(model, position, mapping));
    }

    let Some(substituted) = model.substituted_type() else {
        return;
    };
    for feature in [Feature::Property, Feature::Attribute] {
        for flow in &model.parameter_mappings(feature) {
            report.extend(type_mismatch(model, substituted, feature, flow));
        }
    }

    // A mapping to an input that does not exist was probably meant for an input that would be reported here.
    let has_misspelt_input = model
        .topology
        .mapping_entries()
        .iter()
        .any(|mapping| maps_to_undefined_input(model, mapping));
    if substituted.members.is_complete && !has_misspelt_input {
        for input in model.unmapped_required_inputs() {
            report.push(unmapped_input(model, substituted, input));
        }
    }
}

/// Since 1.3, a value must pass through an input or an output. `position` is that of the mapping among all mappings.
fn mapped_to_node(model: SemanticModel, position: usize, mapping: &MappingEntry) -> Option<Diagnostic> {
    let (rule, parameter) = match mapping.feature {
        Feature::Property => (Rule::PropertyMappedToNode, "input"),
        Feature::Attribute => (Rule::AttributeMappedToNode, "output"),
        Feature::Capability | Feature::Requirement => return None,
    };
    let MappingDestination::Node(Some(node), path) = &mapping.destination else {
        return None;
    };
    if !model.language().maps_values_to_parameters {
        return None;
    }

    let inner_member_exists = match (MemberPath::from_mapping_destination(path), model.type_of(*node)) {
        (Some(inner), Some(node_type)) => inner.definition(node_type, mapping.feature).is_some(),
        _ => false,
    };
    let fix = inner_member_exists.then(|| SuggestedFix {
        title: format!("Route it through an {parameter}"),
        is_safe: false,
        action: FixAction::MapThroughParameter(position),
    });

    let member = MemberPath::from_mapping_key(&mapping.key)?;
    let node = model.topology.name(*node);
    let message = format!("`{member}` is mapped straight to the node `{node}`, but must pass through an {parameter}");
    Some(
        Diagnostic::error(rule, mapping.destination_yaml.span(), message)
            .with_fix(fix)
            .warning_if_lenient(model.language()),
    )
}

fn type_mismatch(
    model: SemanticModel,
    substituted: &Type,
    feature: Feature,
    flow: &ParameterMapping,
) -> Option<Diagnostic> {
    let types = model.types;
    let member = &flow.member;
    let member_schema = &member.definition(substituted, feature)?.schema;
    let parameter_schema = model.parameter_schema(flow.parameter);

    // A member of all the relationships of a requirement is a list, with one value from each relationship.
    let fits = match types.shape(&parameter_schema) {
        ValueShape::List(entry_schema) if member.is_list() => {
            can_pass_value(model, feature, member_schema, entry_schema)
        }
        ValueShape::Unknown => can_pass_value(model, feature, member_schema, &parameter_schema),
        _ => !member.is_list() && can_pass_value(model, feature, member_schema, &parameter_schema),
    };
    if fits {
        return None;
    }

    let name = flow.parameter.name();
    let list_of = if member.is_list() { "list of " } else { "" };
    let noun = if feature == Feature::Property {
        "input"
    } else {
        "output"
    };
    let message = format!(
        "`{member}` is of type `{list_of}{}`, but the {noun} `{name}` is of type `{}`",
        types.describe_schema(member_schema),
        types.describe_schema(&parameter_schema)
    );
    let span = flow
        .entry
        .map_or(name.span(), |mapping| mapping.destination_yaml.span());
    Some(Diagnostic::error(Rule::MappingMismatch, span, message).warning_if_lenient(model.language()))
}

/// Whether a value can pass from a property into an input, or from an output into an attribute.
fn can_pass_value(model: SemanticModel, feature: Feature, member: &Schema, parameter: &Schema) -> bool {
    let types = model.types;
    // 1.x files declare a parameter as a plain map where the member is of a data type.
    let is_record_as_map = matches!(
        (types.shape(member), types.shape(parameter)),
        (ValueShape::Record(_), ValueShape::Map { .. })
    );
    if is_record_as_map && model.language().is_lenient {
        true
    } else if feature == Feature::Property {
        types.is_assignable(member, parameter)
    } else {
        types.is_assignable(parameter, member)
    }
}

fn maps_to_undefined_input(model: SemanticModel, mapping: &MappingEntry) -> bool {
    let (Feature::Property, MappingDestination::Parameter(input)) = (mapping.feature, &mapping.destination) else {
        return false;
    };
    !model.topology.inputs.contains_key(input)
}

/// The fix maps the property of the same name to the input, if there is one that fits and is not mapped yet.
fn unmapped_input(model: SemanticModel, substituted: &Type, input: &Property) -> Diagnostic {
    let name = input.name();
    let property = substituted.members.properties.get(name);
    let fits = property.is_some_and(|property| model.types.is_assignable(&property.schema, &input.schema));
    let is_mapped = model
        .topology
        .mapping_entries()
        .iter()
        .any(|mapping| mapping.maps(Feature::Property, name));
    let fix = (fits && !is_mapped).then(|| {
        let keys = [
            model.entry_version().service_keyname(),
            "substitution_mappings",
            "properties",
            name,
        ];
        SuggestedFix::set_value(
            format!("Map the property `{name}` to it"),
            None,
            &keys,
            Value::text(name).to_string(),
        )
    });

    let message = format!("no property of the substituted node feeds the input `{name}`");
    Diagnostic::error(Rule::UnmappedInput, name.span(), message)
        .help("map a property to it, or give it a default")
        .with_fix(fix)
        .warning_if_lenient(model.language())
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
    fn in_1_x_a_property_feeds_the_input_of_its_name_and_only_1_3_warns_of_a_mapping_to_a_node() {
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
