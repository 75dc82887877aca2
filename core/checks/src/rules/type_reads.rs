//! Paths in the definition of a type, which may only start at `SELF` and name what the type has (2.0 section 11.4).
//!
//! A path is followed only when a template uses it, so all of these are warnings.

use std::collections::{HashMap, HashSet};

use tela_tosca::ast::{Call, Function, Interface, PropertyDefinition, TypeDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, KEYWORDS};
use tela_tosca::types::Type;
use tela_yaml::{Name, Node};

use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    let own_types = || {
        types
            .scope
            .type_ids()
            .filter(|&id| !types.scope.file(types.name(id).span().file).is_builtin())
    };
    // An abstract type may read what only the types that derive from it define.
    let mut families: HashMap<TypeId, Vec<&Type>> = HashMap::new();
    for id in own_types() {
        for ancestor in types.ancestry(id) {
            families.entry(ancestor).or_default().push(&types[id]);
        }
    }

    for id in own_types() {
        let definition = types.scope.definition(id);
        let mut reported = HashSet::new();
        for (function, path) in paths(model, definition) {
            let fault = match definition.kind {
                TypeKind::Interface => in_interface_type(model, path),
                TypeKind::Node | TypeKind::Relationship => {
                    by_name(model, path).or_else(|| lacking(model, id, &families[&id], function, path))
                }
                _ => None,
            };
            report.extend(fault.filter(|fault| reported.insert(fault.message.clone())));
        }
    }
}

/// The paths in the values of a type's members, and those that the outputs of its operations are mapped to.
fn paths<'a>(model: SemanticModel, definition: &'a TypeDefinition) -> Vec<(Function, &'a [Node])> {
    let members = &definition.members;
    let interfaces = || members.interfaces.iter().chain(&definition.interface);
    let operations = || interfaces().flat_map(Interface::handlers);
    let inputs = interfaces()
        .flat_map(|interface| &interface.inputs)
        .chain(operations().flat_map(|operation| &operation.inputs));
    let parameters: Vec<&PropertyDefinition> = members
        .properties
        .iter()
        .chain(&members.attributes)
        .chain(inputs)
        .collect();

    let mut paths = Vec::new();
    for value in parameters
        .iter()
        .flat_map(|parameter| parameter.value.iter().chain(&parameter.default))
    {
        for call in Call::all(value, model.version(value.span())) {
            if matches!(call.function(), Function::GetProperty | Function::GetAttribute) {
                paths.push((call.function(), call.arguments));
            }
        }
    }
    // A mapping in an interface type is reported whatever its path.
    if definition.kind != TypeKind::Interface {
        let mappings = operations()
            .flat_map(|operation| &operation.outputs)
            .flat_map(|output| &output.mapping);
        paths.extend(mappings.map(|mapping| (Function::GetAttribute, mapping.items())));
    }
    paths
}

fn in_interface_type(model: SemanticModel, path: &[Node]) -> Option<Diagnostic> {
    let head = path
        .first()
        .filter(|head| model.language_at(head.span()).has_traversal_paths)?;
    let diagnostic = Diagnostic::warning(
        Rule::FunctionArguments,
        head.span(),
        "an interface type has no node or relationship to read",
    );
    Some(diagnostic.help("give the value in a node or relationship type"))
}

fn by_name(model: SemanticModel, path: &[Node]) -> Option<Diagnostic> {
    // A type that is written beside its only service can count on that service's names. In 1.x, so can any other, and
    // it is not known which service that is.
    let is_beside_service = |head: &Name| head.span().file == model.entry().id && !model.topology.nodes.is_empty();
    let head = path
        .first()?
        .name()
        .filter(|head| model.language_at(head.span()).has_traversal_paths || is_beside_service(head))?;
    let topology = model.topology;
    let is_known = topology.node_id(&head).is_some()
        || topology.relationship_templates.contains_key(&head)
        || topology.service.groups.iter().any(|group| group.name == head);
    let mut keywords = KEYWORDS
        .iter()
        .chain(model.types.scope.dialect(head.span().file).keywords);
    (!is_known && !keywords.any(|&keyword| keyword == head.as_str()) && !head.starts_with('$')).then(|| {
        let message = format!("a path in a type starts at `SELF`, and this service has no template `{head}`");
        Diagnostic::warning(Rule::FunctionArguments, head.span(), message)
    })
}

/// The word after `SELF`, if no type of a family has it.
fn lacking(
    model: SemanticModel,
    id: TypeId,
    family: &[&Type],
    function: Function,
    path: &[Node],
) -> Option<Diagnostic> {
    let [head, name, rest @ ..] = path else { return None };
    let name = name.name().filter(|_| head.text() == Some("SELF"))?;
    let language = model.language_at(name.span());
    let is_step = matches!(
        name.as_str(),
        "RELATIONSHIP" | "CAPABILITY" | "SOURCE" | "TARGET" | "ALL"
    );
    // Tools for 1.x give nodes attributes that no type defines.
    if is_step
        || name.starts_with('$')
        || name.node().integer().is_some()
        || (!language.has_traversal_paths && function == Function::GetAttribute)
    {
        return None;
    }
    let has_it = |member: &&Type| {
        let leads_on = !language.has_traversal_paths
            && !rest.is_empty()
            && (member.capabilities.contains_key(&name) || member.requirements.contains_key(&name));
        let is_attribute = function == Function::GetAttribute && member.members.attributes.contains_key(&name);
        !member.members.is_complete || member.members.properties.contains_key(&name) || is_attribute || leads_on
    };
    if family.iter().any(has_it) {
        return None;
    }
    let (members, place) = (&model.types[id].members, format!("`{}`", model.types.name(id)));
    let diagnostic = match function {
        Function::GetAttribute => lacks(&place, Feature::Attribute, &name, members.attributes.keys()),
        _ => lacks(&place, Feature::Property, &name, members.properties.keys()),
    };
    Some(diagnostic.tolerated_if(true))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_type_of_1_x_beside_a_service_reads_only_its_templates() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Client:
                derived_from: tosca.nodes.Root
                attributes:
                  near: { type: string, default: { get_attribute: [vm, public_address] } }
                  far: { type: string, default: { get_attribute: [deleted, public_address] } }  #! function-arguments (warning): a path in a type starts at `SELF`, and this service has no template `deleted`
            topology_template:
              node_templates: { vm: { type: Compute }, client: { type: Client } }
        "});
    }

    #[test]
    fn a_type_reads_what_it_or_a_derived_type_has() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            interface_types:
              Life:
                inputs:
                  port: { value: { $get_property: [SELF, port] } }  #! function-arguments (warning): an interface type has no node or relationship to read | give the value in a node or relationship type
                operations: { start: {} }
            node_types:
              Server:
                properties: { port: { type: integer } }
                attributes: { address: { type: string } }
                interfaces:
                  life:
                    type: Life
                    operations:
                      start:
                        inputs:
                          a: { $get_property: [SELF, prot] }  #! unknown-property (warning): `Server` has no property `prot` | did you mean `port`?
                          b: { $get_property: [SELF, root] }
                          c: { $get_property: [db, port] }  #! function-arguments (warning): a path in a type starts at `SELF`, and this service has no template `db`
                          d: { type: string, value: { $get_property: [SELF, port] } }  #! value-type (warning): `d` is of type `string`, but this gives an integer
                        outputs:
                          ip: [SELF, adress]  #! unknown-attribute (warning): `Server` has no attribute `adress` | did you mean `address`?
              WebServer:
                derived_from: Server
                properties: { root: { type: string } }
        "});
    }
}
