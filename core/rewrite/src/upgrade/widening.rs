//! Targets, counts and refinements that break what a definition allows. Tools for 1.x let them pass, and 2.0 does not.
//! So the definition is widened, which leaves the service as it is.

use tela_tosca::ast::{CountRange, RequirementDefinition, Restriction, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Relationship;
use tela_tosca::types::{Members, Misfit, Types};
use tela_yaml::{Name, Value};

use super::amendment::{Amendment, Versions};

const LIMITS: [(Restriction, &str); 3] = [
    (Restriction::SourceNodes, "valid_source_node_types"),
    (Restriction::TargetNodes, "valid_target_node_types"),
    (Restriction::Capabilities, "valid_capability_types"),
];

/// The definitions of a requirement in a type and in its ancestors.
fn definitions<'a>(types: &'a Types, of: TypeId, name: &'a str) -> impl Iterator<Item = &'a RequirementDefinition> {
    let all = types
        .ancestry(of)
        .flat_map(|id| &types.scope.definition(id).requirements);
    all.filter(move |definition| definition.name.as_str() == name)
}

pub(super) fn targets(versions: Versions) -> Vec<Amendment> {
    let relationships = versions.after.topology.relationships.iter();
    relationships
        .flat_map(|relationship| target(versions, relationship).unwrap_or_default())
        .collect()
}

fn target(versions: Versions, relationship: &Relationship) -> Option<Vec<Amendment>> {
    let (types, topology) = (versions.after.types, versions.after.topology);
    let (demand, target) = (
        topology.demand(relationship)?,
        topology.target_type(relationship.target)?,
    );
    let requirements = definitions(types, demand.source?, &demand.requirement.name);
    let reason = format!(
        "a `{}` of `{}` breaks it",
        demand.requirement.name,
        topology.name(relationship.source)
    );
    let excludes = |written: &Option<Name>, kind: TypeKind, actual: Option<TypeId>| {
        let wanted = written.as_ref().and_then(|name| types.lookup(name, kind).found());
        wanted
            .zip(actual)
            .is_some_and(|(wanted, actual)| !types.is_a(actual, wanted))
    };
    let mut lifted: Vec<(&Name, &str)> = Vec::new();
    for definition in requirements {
        lifted.extend(excludes(&definition.node, TypeKind::Node, Some(target)).then_some((&definition.name, "node")));
        let is_other = excludes(&definition.relationship, TypeKind::Relationship, demand.relationship);
        lifted.extend(is_other.then_some((&definition.name, "relationship")));
    }
    let limited = |id: TypeId, restriction: Restriction| {
        let keyname = LIMITS
            .iter()
            .find(|(other, _)| *other == restriction)
            .map(|&(_, keyname)| keyname);
        types
            .ancestry(id)
            .filter_map(move |id| Some((types.name(id), keyname?)))
    };
    match types.fit(demand, target) {
        Err(Misfit::OtherCapability(name, _)) => {
            let offered = types[target].capabilities.get(&name)?.members.of?;
            let requirements = definitions(types, demand.source?, &demand.requirement.name);
            let widen = |definition: &RequirementDefinition| {
                let wanted = types
                    .lookup(definition.capability.as_ref()?, TypeKind::Capability)
                    .found()?;
                widen_type(versions, &definition.name, "capability", wanted, offered, &reason)
            };
            return Some(requirements.filter_map(widen).collect());
        }
        Err(Misfit::Relationship(id, restriction)) => lifted.extend(limited(id, restriction)),
        Err(Misfit::RefusesSource(name, _)) => {
            let offered = types
                .ancestry(target)
                .flat_map(|id| &types.scope.definition(id).capabilities);
            lifted.extend(
                offered
                    .filter(|other| other.name == name)
                    .map(|found| (&found.name, LIMITS[0].1)),
            );
            lifted.extend(limited(
                types[target].capabilities.get(&name)?.members.of?,
                Restriction::SourceNodes,
            ));
        }
        _ => {}
    }
    Some(
        lifted
            .into_iter()
            .filter_map(|(holder, keyname)| versions.lift(holder, keyname, &reason))
            .collect(),
    )
}

/// Where a keyname of a definition names `old` and has to allow `new` too, it gets the nearest type that both derive
/// from. None if it allows that already, or if the definition cannot name such a type.
fn widen_type(
    versions: Versions,
    holder: &Name,
    keyname: &str,
    old: TypeId,
    new: TypeId,
    reason: &str,
) -> Option<Amendment> {
    let types = versions.after.types;
    let common = types
        .ancestry(old)
        .find(|&ancestor| types.is_a(new, ancestor))
        .filter(|&common| common != old)?;
    let name = types
        .scope
        .visible(holder.span().file, types.scope.definition(old).kind)
        .swap_remove(&common)?;
    let message = format!("the `{keyname}` of `{holder}` is now `{name}`, since {reason}");
    versions.set(holder, keyname, Some(Value::Text(name)), message)
}

pub(super) fn counts(versions: Versions) -> Vec<Amendment> {
    let (types, topology, mut found) = (versions.after.types, versions.after.topology, Vec::new());
    for relationship in &topology.relationships {
        let (source, name) = (relationship.source, &relationship.assignment.name);
        let (Some(of), Some(requirement)) = (topology[source].type_id, &relationship.requirement) else {
            continue;
        };
        let (mut all, mut mandatory) = (0_u64, 0_u64);
        for assignment in topology.assignments(source, name).map(|other| &other.assignment) {
            let count = assignment
                .count
                .as_ref()
                .and_then(|count| count.integer())
                .map_or(1, i64::unsigned_abs);
            all = all.saturating_add(count);
            mandatory = mandatory.saturating_add(if assignment.is_optional { 0 } else { count });
        }
        let used = CountRange {
            min: if topology.is_mapped(source, name) {
                u64::MAX
            } else {
                mandatory
            },
            max: Some(all),
        };
        if !used.is_within(requirement.count) {
            found.extend(widened_ranges(versions, of, name, used));
        }
    }
    found.extend(types.scope.type_ids().flat_map(|id| ranges_of_parent(versions, id)));
    found
}

fn ranges_of_parent(versions: Versions, id: TypeId) -> Vec<Amendment> {
    let types = versions.after.types;
    let Some(parent) = types[id].lineage.parent() else {
        return Vec::new();
    };
    let stated = types.scope.definition(id).requirements.iter();
    let stated = stated.filter_map(|definition| Some((&definition.name, definition.count_range?)));
    stated
        .flat_map(|(name, range)| widened_ranges(versions, parent, name, range))
        .collect()
}

fn widened_ranges(versions: Versions, of: TypeId, name: &str, used: CountRange) -> Vec<Amendment> {
    let widen = |definition: &RequirementDefinition| {
        let old = definition.count_range.filter(|&range| !used.is_within(range))?;
        let new = CountRange {
            min: old.min.min(used.min),
            max: old.max.zip(used.max).map(|(a, b)| a.max(b)),
        };
        let message = format!("`{name}` may now be assigned {new} times, since 2.0 would insist on {old}");
        versions.set(&definition.name, "count_range", Some(new.written()), message)
    };
    definitions(versions.after.types, of, name).filter_map(widen).collect()
}

/// Where a derived type replaces a definition with one that is not narrower, the inherited one gives way.
pub(super) fn refinements(versions: Versions) -> Vec<Amendment> {
    let (types, mut found) = (versions.after.types, Vec::new());
    for id in types.scope.type_ids() {
        let Some(parent) = types[id].lineage.parent() else {
            continue;
        };
        let (definition, reason) = (types.scope.definition(id), format!("`{}` replaces it", types.name(id)));
        let widen = |holder: &Name, keyname: &str, written: &Option<Name>, kind: TypeKind, new: Option<TypeId>| {
            let old = types.lookup(written.as_ref()?, kind).found()?;
            widen_type(versions, holder, keyname, old, new?, &reason)
        };
        for requirement in &definition.requirements {
            let new = &types[id].requirements[&requirement.name];
            for old in definitions(types, parent, &requirement.name) {
                for (keyname, written, kind, new) in [
                    ("node", &old.node, TypeKind::Node, new.node),
                    (
                        "relationship",
                        &old.relationship,
                        TypeKind::Relationship,
                        new.relationship.of,
                    ),
                    (
                        "capability",
                        &old.capability,
                        TypeKind::Capability,
                        new.capability.type_id(),
                    ),
                ] {
                    found.extend(widen(&old.name, keyname, written, kind, new));
                }
            }
        }
        for capability in &definition.capabilities {
            let new = types[id].capabilities[&capability.name].members.of;
            let inherited = types
                .ancestry(parent)
                .flat_map(|ancestor| &types.scope.definition(ancestor).capabilities);
            for old in inherited.filter(|other| other.name == capability.name) {
                found.extend(widen(&old.name, "type", &old.type_name, TypeKind::Capability, new));
            }
        }
        for (restriction, keyname) in LIMITS {
            if exceeds(types, &types[id].members, &types[parent].members, restriction) {
                found.extend(
                    types
                        .ancestry(parent)
                        .filter_map(|ancestor| versions.lift(types.name(ancestor), keyname, &reason)),
                );
            }
        }
    }
    found
}

/// Where a property or an attribute is defined again with another type, the inherited definition takes that type if it
/// is wider, and else is removed.
pub(super) fn replaced_types(versions: Versions) -> Vec<Amendment> {
    let (types, mut found) = (versions.after.types, Vec::new());
    for property in &versions.after.index.properties {
        let Some(new) = property
            .schema
            .data_type
            .filter(|_| property.definition.schema.type_name.is_some())
        else {
            continue;
        };
        for inherited in std::iter::successors(property.refines.as_ref(), |inherited| inherited.refines.as_ref()) {
            let Some(old) = inherited.schema.data_type.filter(|&old| !types.is_a(new, old)) else {
                continue;
            };
            let (name, type_name) = (inherited.name(), types.name(new));
            if types.is_a(old, new) && types.scope.is_language_type(new) {
                let message = format!("`{name}` is now of type `{type_name}`, as it is in a derived type");
                found.extend(versions.set(name, "type", Some(Value::text(type_name)), message));
            } else if let Some(holder) = types.scope.type_around(name.span()) {
                found.push(Amendment {
                    file: name.span().file,
                    changes: Vec::from_iter(versions.path_to(name.span()).map(|path| (path, None))),
                    place: versions.old_place_of_type(holder),
                    message: format!(
                        "`{}` no longer has `{name}`, since a derived type replaces it",
                        types.name(holder)
                    ),
                });
            }
        }
    }
    found
}

fn exceeds(types: &Types, new: &Members, old: &Members, restriction: Restriction) -> bool {
    let mut allowed = new
        .restrictions
        .get(&restriction)
        .into_iter()
        .flatten()
        .filter_map(|lookup| lookup.found());
    allowed.any(|id| !old.allows(restriction, id, types))
}
