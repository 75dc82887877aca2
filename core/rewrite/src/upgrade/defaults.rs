//! What a normative type implies and its successor in the 2.0 profile does not: a default, or a requirement that must
//! be fulfilled. It is written out in the project's types that derive from it, and in the templates that use it as it is.

use tela_tosca::ast::{CountRange, TypeKind};
use tela_tosca::topology::{Feature, Member, Relationship};
use tela_tosca::types::{Requirement, Type};
use tela_yaml::{Node, Path, Value};

use super::amendment::{Amendment, Versions};

pub(super) fn in_types(versions: Versions) -> Vec<Amendment> {
    let (types, mut found) = (versions.after.types, Vec::new());
    for id in types.scope.type_ids().filter(|&id| !versions.is_built_in(id)) {
        let is_first = types[id]
            .lineage
            .parent()
            .is_some_and(|parent| versions.is_built_in(parent));
        let Some(old) = versions
            .old_type(id)
            .filter(|_| is_first)
            .map(|old| &versions.before.types[old])
        else {
            continue;
        };
        let (definition, start) = (types.scope.definition(id), versions.path_of_type(id));
        let mut add = |path: Path, value: Value, what: String| {
            found.push(Amendment {
                file: definition.name.span().file,
                changes: vec![(start.then(&path), Some(value))],
                place: versions.old_place_of_type(id),
                message: format!(
                    "`{}` now states {what}, which the 2.0 profile does not imply",
                    definition.name
                ),
            });
        };
        for (member, default) in lost_defaults(versions, old, &types[id]) {
            add(
                Path::of(&member.keys()).join("default"),
                Value::of(default),
                stated(&member, default),
            );
        }
        for (requirement, range) in lost_requirements(old, &types[id]) {
            let (name, what) = (&requirement.name, format!("that it needs a `{}`", requirement.name));
            let mut items = definition
                .body
                .get("requirements")
                .map_or(&[][..], Node::items)
                .iter()
                .enumerate();
            let (index, mut refinement) = match items.find_map(|(index, item)| Some((index, item.get(name)?))) {
                Some((index, short)) if short.text().is_some() => {
                    (index, Value::map([("capability", Value::of(short))]))
                }
                Some((index, long)) => (index, Value::of(long)),
                None => (usize::MAX, Value::Null),
            };
            refinement.put(&["count_range"], range.written());
            add(
                Path::of(&["requirements"]).join(index).join(name.as_str()),
                refinement,
                what,
            );
        }
    }
    found
}

pub(super) fn in_templates(versions: Versions) -> Vec<Amendment> {
    let (Versions { before, after }, mut found) = (versions, Vec::new());
    let names = after.visible(TypeKind::Node);
    // A node that is selected has the values and the relationships of the one that is found.
    for id in after
        .topology
        .node_ids()
        .filter(|&id| !after.topology[id].template.is_selected())
    {
        let old = versions.old_node(id).and_then(|old| before.type_of(old));
        let Some((old, new)) = old.zip(after.type_of(id)) else {
            continue;
        };
        let (template, start) = (&after.topology[id].template, versions.path_of_node(id));
        let mut add = |path: Path, value: Value, what: String| {
            found.push(Amendment {
                file: template.name.span().file,
                changes: vec![(start.then(&path), Some(value))],
                place: versions.old_place_of_node(id),
                message: format!(
                    "`{}` now states {what}, which its type does not imply in 2.0",
                    template.name
                ),
            });
        };
        for (member, default) in lost_defaults(versions, old, new) {
            let inherited = member
                .definition(new, Feature::Property)
                .and_then(|property| property.given());
            let values = after.written(id, &member).map(|(_, values)| values).unwrap_or_default();
            if values.first().map(|(value, _)| value.span()) == inherited.map(Node::span) {
                add(Path::of(&member.keys()), Value::of(default), stated(&member, default));
            }
        }
        for (requirement, _) in lost_requirements(old, new) {
            let name = &requirement.name;
            let is_assigned =
                after.topology.assignments(id, name).next().is_some() || after.topology.is_mapped(id, name);
            // A copy takes all the requirements of its original, or none.
            if !is_assigned && (template.copy.is_none() || template.body.get("requirements").is_some()) {
                let target = requirement.node.and_then(|node| names.get(&node));
                let assignment = Value::map(target.map(|target| ("node", Value::text(target)))).in_flow();
                let path = Path::of(&["requirements"]).join(usize::MAX).join(name.as_str());
                add(path, assignment, format!("that it needs a `{name}`"));
            }
        }
    }
    found
}

/// Tools for 1.x end a relationship at a capability whose restrictions it breaks, where 2.0 would go on to another.
pub(super) fn capabilities(versions: Versions) -> Vec<Amendment> {
    let Versions { before, after } = versions;
    let name_capability = |old: &Relationship, new: &Relationship| {
        let (assignment, capability) = (&new.assignment, *before.capabilities_for(old).first()?);
        let is_offered = after.type_of(new.target.node()?)?.capabilities.contains_key(capability);
        if !is_offered || after.capabilities_for(new).first() == Some(&capability) {
            return None;
        }
        let mut body = Value::of(assignment.body());
        if body.as_text().is_some() {
            body = Value::map([("node", body)]);
        }
        body.put(&["capability"], Value::text(capability));
        Some(Amendment {
            file: assignment.key.span().file,
            changes: vec![(versions.path_to(assignment.key.span())?, Some(body))],
            place: Some(old.assignment.key.span()),
            message: format!(
                "`{}` now names the capability `{capability}`, since 2.0 would take another",
                assignment.name
            ),
        })
    };
    let mut found = Vec::new();
    for node in after.topology.node_ids() {
        let old_relationships = versions
            .old_node(node)
            .into_iter()
            .flat_map(|old| before.topology.relationships_of(old));
        let pairs = old_relationships.zip(after.topology.relationships_of(node));
        found.extend(pairs.filter_map(|(old, new)| name_capability(old, new)));
    }
    found
}

fn stated(member: &Member, default: &Node) -> String {
    format!("`{member}: {}`", Value::of(default))
}

/// The built-in defaults of the properties of a type and of its capabilities, where the new type has others or none.
fn lost_defaults<'a>(versions: Versions, old: &'a Type, new: &Type) -> Vec<(Member, &'a Node)> {
    let mut lost = Vec::new();
    for (member, property) in Member::all(Some(old)) {
        let is_built_in = |default: &&Node| versions.before.types.scope.file(default.span().file).is_builtin();
        let successor = member.definition(new, Feature::Property);
        if let Some((default, successor)) = property.given().filter(is_built_in).zip(successor)
            && successor.given().map(Value::of) != Some(Value::of(default))
        {
            lost.push((member, default));
        }
    }
    lost
}

/// The requirements of the new type that needed more targets in the old one, with the range that they had.
fn lost_requirements<'a>(old: &Type, new: &'a Type) -> Vec<(&'a Requirement, CountRange)> {
    let with_old_range = |requirement: &'a std::sync::Arc<Requirement>| {
        let range = old.requirements.get(&requirement.name)?.count;
        (range.min > requirement.count.min && range.is_within(requirement.count)).then_some((&**requirement, range))
    };
    new.requirements.values().filter_map(with_old_range).collect()
}
