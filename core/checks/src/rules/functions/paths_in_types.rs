//! A path in a type definition does not start at `SELF`, or names something that the type lacks (2.0 section 11.4).
//!
//! Processors follow such a path only when a template uses it, so these are warnings.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use tela_tosca::ast::{Call, FunctionKind, Interface, TypeDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, PATH_KEYWORDS, SemanticModel};
use tela_tosca::types::Type;
use tela_yaml::{Name, Node};

use crate::Report;
use crate::messages::unknown_member;
use crate::rules::project_types;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;

    // An abstract type may read what only its derived types define. Each type counts as one of its own subtypes.
    let subtypes = LazyCell::new(|| {
        let mut subtypes: HashMap<TypeId, Vec<&Type>> = HashMap::new();
        for id in project_types(types) {
            for ancestor in types.ancestry(id) {
                subtypes.entry(ancestor).or_default().push(&types[id]);
            }
        }
        subtypes
    });

    let types_with_paths = types.shared_fact(|| {
        let has_paths = |&id: &TypeId| {
            let definition = types.scope.definition(id);
            !paths_in_values(model, definition).is_empty() || paths_in_output_mappings(definition).next().is_some()
        };
        TypesWithPaths(project_types(types).filter(has_paths).collect())
    });
    for &id in &types_with_paths.0 {
        let definition = types.scope.definition(id);
        match definition.kind {
            TypeKind::Interface => {
                let paths = paths_in_values(model, definition);
                report.extend(paths.iter().find_map(|path| path_in_interface_type(model, path)));
            }
            TypeKind::Node | TypeKind::Relationship => {
                let mut paths = paths_in_values(model, definition);
                paths.extend(paths_in_output_mappings(definition));
                check_paths(model, id, &paths, &subtypes[&id], report);
            }
            _ => {}
        }
    }
}

/// The types of the project that have any path.
struct TypesWithPaths(Vec<TypeId>);

/// A path to a property or to an attribute.
struct PathInType<'a> {
    /// `Feature::Property` or `Feature::Attribute`.
    feature: Feature,
    steps: &'a [Node],
}

/// A word in a path that refers to nothing. Each is reported once for a type, however many paths have it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum UnknownStep {
    Template(Name),
    Member(Feature, Name),
}

fn check_paths(model: SemanticModel, id: TypeId, paths: &[PathInType], subtypes: &[&Type], report: &mut Report) {
    let mut reported = HashSet::new();
    for path in paths {
        if let Some(step) = unknown_template(model, path).or_else(|| unknown_member_of_self(model, subtypes, path))
            && reported.insert(step.clone())
        {
            report.push(describe_step(model, id, step));
        }
    }
}

fn interfaces(definition: &TypeDefinition) -> impl Iterator<Item = &Interface> {
    definition.members.interfaces.iter().chain(&definition.interface)
}

/// The paths that are read by the properties, the attributes and the operation inputs of a type.
fn paths_in_values<'a>(model: SemanticModel, definition: &'a TypeDefinition) -> Vec<PathInType<'a>> {
    let members = &definition.members;
    let interface_inputs = interfaces(definition).flat_map(|interface| &interface.inputs);
    let operation_inputs = interfaces(definition)
        .flat_map(Interface::operations_and_notifications)
        .flat_map(|operation| &operation.inputs);
    let definitions = members
        .properties
        .iter()
        .chain(&members.attributes)
        .chain(interface_inputs)
        .chain(operation_inputs);

    let mut paths = Vec::new();
    for value in definitions.flat_map(|definition| definition.value.iter().chain(&definition.default)) {
        for call in Call::all_in(value, model.version_at(value.span())) {
            let feature = match call.function() {
                FunctionKind::GetProperty => Feature::Property,
                FunctionKind::GetAttribute => Feature::Attribute,
                _ => continue,
            };
            paths.push(PathInType {
                feature,
                steps: call.arguments,
            });
        }
    }
    paths
}

/// The paths of the attributes that the outputs of a type's operations are stored in.
fn paths_in_output_mappings(definition: &TypeDefinition) -> impl Iterator<Item = PathInType<'_>> {
    interfaces(definition)
        .flat_map(Interface::operations_and_notifications)
        .flat_map(|operation| &operation.outputs)
        .flat_map(|output| &output.mapping)
        .map(|mapping| PathInType {
            feature: Feature::Attribute,
            steps: mapping.items(),
        })
}

fn path_in_interface_type(model: SemanticModel, path: &PathInType) -> Option<Diagnostic> {
    let span = path.steps.first()?.span();
    if !model.language_at(span).has_traversal_paths {
        return None;
    }
    let message = "an interface type has no node or relationship to read";
    Some(
        Diagnostic::warning(Rule::FunctionArguments, span, message)
            .help("give the value in a node or relationship type"),
    )
}

/// The first word of a path, if it is neither a keyword nor the name of a template of this service.
fn unknown_template(model: SemanticModel, path: &PathInType) -> Option<UnknownStep> {
    let topology = model.topology;
    let head = path.steps.first()?.name()?;
    let span = head.span();

    // In 1.x, a type may name the templates of the service that uses it. That service is known only if it is in the
    // same file as the type.
    let is_beside_service = span.file == model.entry().id && !topology.nodes.is_empty();
    if !model.language_at(span).has_traversal_paths && !is_beside_service {
        return None;
    }

    let is_template = topology.node_id(&head).is_some()
        || topology.relationship_templates.contains_key(&head)
        || topology.service.groups.iter().any(|group| group.name == head);
    let dialect_keywords = model.types.scope.dialect(span.file).keywords;
    let is_keyword = PATH_KEYWORDS.contains(&head.as_str()) || dialect_keywords.contains(&head.as_str());
    let is_call = head.starts_with('$');
    (!is_template && !is_keyword && !is_call).then_some(UnknownStep::Template(head))
}

/// The word after `SELF` in a path, if none of the subtypes has a member of that name.
fn unknown_member_of_self(model: SemanticModel, subtypes: &[&Type], path: &PathInType) -> Option<UnknownStep> {
    let [head, second, rest @ ..] = path.steps else {
        return None;
    };
    if head.text() != Some("SELF") {
        return None;
    }
    let name = second.name()?;
    let is_keyword = matches!(
        name.as_str(),
        "RELATIONSHIP" | "CAPABILITY" | "SOURCE" | "TARGET" | "ALL"
    );
    if is_keyword || name.starts_with('$') || name.node().integer().is_some() {
        return None;
    }

    let has_traversal_paths = model.language_at(name.span()).has_traversal_paths;
    let reads_attribute = path.feature == Feature::Attribute;
    // Tools for 1.x give nodes attributes that no type defines.
    if reads_attribute && !has_traversal_paths {
        return None;
    }

    // A path of 1.x goes through a capability or a requirement by its name alone, as in `[SELF, host, num_cpus]`.
    let may_be_capability_or_requirement = !has_traversal_paths && !rest.is_empty();
    let may_have_member = |subtype: &Type| {
        let members = &subtype.members;
        !members.is_complete
            || members.properties.contains_key(&name)
            || (reads_attribute && members.attributes.contains_key(&name))
            || (may_be_capability_or_requirement
                && (subtype.capabilities.contains_key(&name) || subtype.requirements.contains_key(&name)))
    };
    if subtypes.iter().copied().any(may_have_member) {
        return None;
    }
    Some(UnknownStep::Member(path.feature, name))
}

fn describe_step(model: SemanticModel, id: TypeId, step: UnknownStep) -> Diagnostic {
    match step {
        UnknownStep::Template(name) => {
            let message = format!("a path in a type starts at `SELF`, and this service has no template `{name}`");
            Diagnostic::warning(Rule::FunctionArguments, name.span(), message)
        }
        UnknownStep::Member(feature, name) => {
            let members = &model.types[id].members;
            let choices = if feature == Feature::Attribute {
                &members.attributes
            } else {
                &members.properties
            };
            let label = format!("`{}`", model.types.name(id));
            unknown_member(&label, feature, &name, choices.keys()).warning_if(true)
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
