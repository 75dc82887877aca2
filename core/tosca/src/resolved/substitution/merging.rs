//! Combines a relationship of an abstract node (`outer`) with the relationship of a part that it is mapped to
//! (`inner`).

use tela_text::Span;

use super::{RequirementReference, Substitution};
use crate::resolved::{AssignedKind, Expression, Named, Relationship, Target};
use crate::topology::SemanticModel;

/// How the type of the outer relationship compares with that of the inner one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OuterType {
    Same,
    Derived,
    /// The outer type is an ancestor of the inner one, is unrelated to it, or is absent.
    Other,
}

impl Substitution<'_, '_> {
    /// The inner relationship with the target of the outer one. If the outer one has the same type or a derived type,
    /// the result also gets that type and the outer values.
    pub(super) fn merge_relationships(
        &self,
        outer_requirement: RequirementReference,
        outer: &Relationship,
        inner_requirement: RequirementReference,
        inner: &Relationship,
    ) -> Relationship {
        let mut merged = inner.clone();
        merged.is_implied = false;
        merged.assignment.is_from_mapping = true;
        merged.assignment.is_prototype = false;
        merged.count = outer.count.clone();
        merged.optional |= outer.optional;
        merged.allocation.extend(outer.allocation.clone());
        let filters = inner.node_filter.iter().chain(&outer.node_filter).cloned();
        merged.node_filter = Expression::all_of(filters).unless_true();

        if outer.assignment.names_target {
            merged.target = outer.target.clone();
            merged.assignment.names_target = true;
        }
        merged.capability = self.merged_capability(outer, inner_requirement, inner);
        merged.assignment.names_capability |= outer.assignment.names_capability;

        let outer_model = self.model_of(outer_requirement.node);
        let inner_model = self.model_of(inner_requirement.node);
        let outer_type = match (outer.assignment.relationship_type, inner.assignment.relationship_type) {
            (Some(outer_type), Some(inner_type)) => match outer_model.zip(inner_model) {
                Some((outer_model, inner_model)) => compare_types(outer_model, outer_type, inner_model, inner_type),
                None => OuterType::Other,
            },
            (Some(_), None) => OuterType::Derived,
            (None, _) => OuterType::Other,
        };
        if outer_type != OuterType::Other {
            take_outer_values(&mut merged, outer, outer_type);
        }
        merged
    }

    fn merged_capability(
        &self,
        outer: &Relationship,
        inner_requirement: RequirementReference,
        inner: &Relationship,
    ) -> Option<String> {
        if let Target::Node { node, .. } = &outer.target {
            let mut preferred = Vec::new();
            if inner.assignment.names_capability && !outer.assignment.names_capability {
                preferred.extend(inner.capability.as_deref());
            }
            preferred.extend(outer.capability.as_deref());
            self.matching_capability(inner_requirement, node, &preferred)
        } else if outer.assignment.names_target || outer.assignment.names_capability {
            outer.capability.clone()
        } else {
            inner.capability.clone()
        }
    }

    /// The capability of `target` that has the type which a requirement asks for.
    ///
    /// The `preferred` names are tried first, then the name of the requirement, and then all the others. If none
    /// matches, the last of the preferred names is used.
    pub(super) fn matching_capability(
        &self,
        requirement: RequirementReference,
        target: &str,
        preferred: &[&str],
    ) -> Option<String> {
        let find_match = || {
            let source_model = self.model_of(requirement.node)?;
            let target_model = self.model_of(target)?;
            let wanted = self.definition_of(requirement)?.capability.type_id();
            let capabilities = &self.type_of(target)?.capabilities;
            let matches = |name: &&str| {
                capabilities.get(*name).is_some_and(|capability| {
                    let types = capability.members.type_id.zip(wanted);
                    types.is_none_or(|(offered, wanted)| {
                        target_model.is_a_across_services(offered, source_model, wanted)
                    })
                })
            };
            let all_names = capabilities.keys().map(|name| name.as_str());
            let mut names = preferred.iter().copied().chain([requirement.name]).chain(all_names);
            names.find(matches)
        };
        find_match().or(preferred.last().copied()).map(str::to_owned)
    }
}

/// Compares two relationship types of different services. Each is given by the span of its name in its definition.
fn compare_types(outer_model: SemanticModel, outer: Span, inner_model: SemanticModel, inner: Span) -> OuterType {
    let outer = outer_model.types.scope.type_around(outer);
    let inner = inner_model.types.scope.type_around(inner);
    match outer.zip(inner) {
        Some((outer, inner)) if outer_model.is_a_across_services(outer, inner_model, inner) => {
            if inner_model.is_a_across_services(inner, outer_model, outer) {
                OuterType::Same
            } else {
                OuterType::Derived
            }
        }
        _ => OuterType::Other,
    }
}

/// Gives `merged` the type of the outer relationship, and the values that the outer assignment states. A derived type
/// also brings its defaults, where the inner assignment states no value.
fn take_outer_values(merged: &mut Relationship, outer: &Relationship, outer_type: OuterType) {
    let takes = |kind: AssignedKind, name: &str| {
        let key = (kind, name.to_owned());
        outer.assignment.assigned.contains(&key)
            || (outer_type == OuterType::Derived && !merged.assignment.assigned.contains(&key))
    };
    let values = &mut merged.values;
    copy_entries(&mut values.properties, &outer.values.properties, |name| {
        takes(AssignedKind::Property, name)
    });
    copy_entries(&mut values.attributes, &outer.values.attributes, |name| {
        takes(AssignedKind::Attribute, name)
    });
    copy_entries(&mut values.interfaces, &outer.values.interfaces, |name| {
        takes(AssignedKind::Interface, name)
    });
    values.extensions.extend(outer.values.extensions.clone());
    values.type_name = outer.values.type_name.clone();

    merged.assignment.relationship_type = outer.assignment.relationship_type;
    merged
        .assignment
        .assigned
        .extend(outer.assignment.assigned.iter().cloned());
}

fn copy_entries<T: Clone>(to: &mut Named<T>, from: &Named<T>, is_copied: impl Fn(&str) -> bool) {
    for (name, value) in from {
        if is_copied(name) {
            to.insert(name.clone(), value.clone());
        }
    }
}
