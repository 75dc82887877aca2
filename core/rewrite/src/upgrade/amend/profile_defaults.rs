//! Writes out what a normative type implies and its successor in the 2.0 profile does not: the default of a property,
//! or a requirement that must be fulfilled.
//!
//! It is written into the project's types that derive from the successor, and into the templates that use it directly.

use std::cell::LazyCell;
use std::ops::Deref;

use tela_text::collections::IndexMap;
use tela_tosca::ast::{CountRange, TypeDefinition, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, MemberPath, NodeId};
use tela_tosca::types::{Requirement, Type};
use tela_yaml::{Node, Path, Value};

use super::amendment::{Amendment, DataEdit, END_OF_LIST, requirement_path};
use crate::upgrade::service_pair::ServicePair;

/// Adds a `default` or a `count_range` to each type of the project whose parent is built in.
pub(super) fn restore_in_types(pair: ServicePair) -> Vec<Amendment> {
    let types = pair.after.types;
    let mut amendments = Vec::new();
    for id in pair.unsettled_types() {
        if !pair.is_built_in(id)
            && types[id]
                .derivation
                .parent()
                .is_some_and(|parent| pair.is_built_in(parent))
            && let Some(old_id) = pair.old_type(id)
        {
            amendments.extend(restore_in_type(pair, &pair.before.types[old_id], id));
        }
    }
    amendments
}

fn restore_in_type(pair: ServicePair, old_type: &Type, id: TypeId) -> Vec<Amendment> {
    let new_type = &pair.after.types[id];
    let definition = pair.after.types.scope.definition(id);
    let state = |path: Path, value: Value, what: String| {
        let edit = DataEdit::Set(pair.path_of_type(id).concat(&path), value);
        let message = format!(
            "`{}` now states {what}, which the 2.0 profile does not imply",
            definition.name
        );
        pair.amend_type(id, vec![edit], message)
    };

    let mut amendments = Vec::new();
    for (member, default) in lost_defaults(pair, old_type, new_type) {
        let path = Path::of(&member.assignment_keys()).join("default");
        amendments.push(state(path, Value::of(default), describe_default(&member, default)));
    }
    for (requirement, old_range) in relaxed_requirements(old_type, new_type) {
        let name = &requirement.name;
        let (position, mut refinement) = written_requirement(definition, name).unwrap_or((END_OF_LIST, Value::Null));
        refinement.set_at_keys(&["count_range"], old_range.to_yaml());
        amendments.push(state(
            requirement_path(position, name),
            refinement,
            describe_requirement(name),
        ));
    }
    amendments
}

/// The position of a requirement in the definition of a type, and its body in long notation.
fn written_requirement(definition: &TypeDefinition, name: &str) -> Option<(usize, Value)> {
    let mut items = definition.body.get("requirements")?.items().iter().enumerate();
    let (position, body) = items.find_map(|(position, item)| Some((position, item.get(name)?)))?;
    if body.text().is_some() {
        Some((position, Value::map([("capability", Value::of(body))])))
    } else {
        Some((position, Value::of(body)))
    }
}

/// Adds a value, or a dangling requirement assignment, to each node template whose type no longer implies it.
pub(super) fn restore_in_templates(pair: ServicePair) -> Vec<Amendment> {
    let topology = pair.after.topology;
    let node_type_names = LazyCell::new(|| pair.after.visible_types(TypeKind::Node));
    topology
        .node_ids()
        // A selectable node has the values and the relationships of the node that is found for it.
        .filter(|&id| !topology[id].template.is_selected())
        .flat_map(|id| restore_in_template(pair, id, &node_type_names))
        .collect()
}

fn restore_in_template(
    pair: ServicePair,
    id: NodeId,
    node_type_names: &impl Deref<Target = IndexMap<TypeId, String>>,
) -> Vec<Amendment> {
    let Some((old_type, new_type)) = pair.old_and_new_type_of(id) else {
        return Vec::new();
    };
    let topology = pair.after.topology;
    let template = &topology[id].template;
    let state = |path: Path, value: Value, what: String| Amendment {
        file: template.name.span().file,
        edits: vec![DataEdit::Set(pair.path_of_node(id).concat(&path), value)],
        old_span: pair.old_span_of_node(id),
        message: format!(
            "`{}` now states {what}, which its type does not imply in 2.0",
            template.name
        ),
    };

    let mut amendments = Vec::new();
    for (member, default) in lost_defaults(pair, old_type, new_type) {
        let inherited = member
            .definition(new_type, Feature::Property)
            .and_then(|property| property.fixed_or_default());
        let values = pair
            .after
            .property_with_values(id, &member)
            .map(|(_, values)| values)
            .unwrap_or_default();
        let is_unassigned = values.first().map(|(value, _)| value.span()) == inherited.map(Node::span);
        if is_unassigned {
            amendments.push(state(
                Path::of(&member.assignment_keys()),
                Value::of(default),
                describe_default(&member, default),
            ));
        }
    }

    // A `copy` gets all the requirements of its original or none, so adding one would take the others away.
    let copies_requirements = template.copy.is_some() && template.body.get("requirements").is_none();
    for (requirement, _) in relaxed_requirements(old_type, new_type) {
        let name = &requirement.name;
        let is_assigned =
            topology.relationships_for(id, name).next().is_some() || topology.is_requirement_mapped(id, name);
        if !is_assigned && !copies_requirements {
            let target_type = requirement.node.and_then(|node_type| node_type_names.get(&node_type));
            let assignment = Value::map(target_type.map(|type_name| ("node", Value::text(type_name)))).in_flow();
            amendments.push(state(
                requirement_path(END_OF_LIST, name),
                assignment,
                describe_requirement(name),
            ));
        }
    }
    amendments
}

fn describe_default(member: &MemberPath, default: &Node) -> String {
    format!("`{member}: {}`", Value::of(default))
}

fn describe_requirement(name: &str) -> String {
    format!("that it needs a `{name}`")
}

/// The built-in defaults of the properties of a type and of its capabilities, where the new type has others or none.
fn lost_defaults<'a>(pair: ServicePair, old_type: &'a Type, new_type: &Type) -> Vec<(MemberPath, &'a Node)> {
    let mut lost = Vec::new();
    for (member, old_property) in MemberPath::all_properties(Some(old_type)) {
        if let Some(default) = old_property.fixed_or_default()
            && pair.before.types.scope.file(default.span().file).is_builtin()
            && let Some(new_property) = member.definition(new_type, Feature::Property)
            && new_property.fixed_or_default().map(Value::of) != Some(Value::of(default))
        {
            lost.push((member, default));
        }
    }
    lost
}

/// The requirements of the new type that needed more targets in the old type, each with the range that it had there.
fn relaxed_requirements<'a>(old_type: &Type, new_type: &'a Type) -> Vec<(&'a Requirement, CountRange)> {
    let mut relaxed = Vec::new();
    for requirement in new_type.requirements.values() {
        if let Some(old) = old_type.requirements.get(&requirement.name)
            && old.count.min > requirement.count.min
            && old.count.is_within(requirement.count)
        {
            relaxed.push((&**requirement, old.count));
        }
    }
    relaxed
}
