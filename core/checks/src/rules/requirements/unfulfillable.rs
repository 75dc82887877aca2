//! The parts of a requirement contradict each other, so that no node can fulfil it (1.3 section 3.7.3, 2.0 sections 8.4
//! and 8.5). For example, its `node` may be a type that lacks its `capability`.

use std::collections::HashMap;

use tela_tosca::ast::{RequirementDefinition, Restriction};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Relationship, SemanticModel, Target};
use tela_tosca::types::{CapabilitySelector, Requirement, TargetCriteria, TargetMismatch, Types};

use crate::Report;
use crate::messages::{type_label, unknown_member};
use crate::rules::project_types;

/// For each node type, the types that derive from it and define a capability.
type Descendants = HashMap<TypeId, Vec<TypeId>>;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    let descendants = descendants_with_capabilities(types);
    for id in project_types(types) {
        for definition in &types.scope.definition(id).requirements {
            let Some(requirement) = types[id].requirements.get(&definition.name) else {
                continue;
            };
            let problem = node_type_without_capability(model, definition, requirement, &descendants)
                .or_else(|| unsuitable_relationship_type(model, id, definition, requirement));
            report.extend(problem);
        }
    }
}

pub(crate) fn check_relationship(model: SemanticModel, relationship: &Relationship, report: &mut Report) {
    let problem =
        conflicting_capability(model, relationship).or_else(|| external_target_in_service(model, relationship));
    report.extend(problem);
}

fn descendants_with_capabilities(types: &Types) -> Descendants {
    let mut descendants = Descendants::new();
    for id in types.scope.type_ids() {
        if types.scope.definition(id).capabilities.is_empty() {
            continue;
        }
        for ancestor in types.ancestry(id).skip(1) {
            descendants.entry(ancestor).or_default().push(id);
        }
    }
    descendants
}

/// The node type of a requirement definition must have its capability.
fn node_type_without_capability(
    model: SemanticModel,
    definition: &RequirementDefinition,
    requirement: &Requirement,
    descendants: &Descendants,
) -> Option<Diagnostic> {
    let types = model.types;
    let node_type = requirement.node?;
    let span = definition.node.as_ref().or(definition.capability.as_ref())?.span();
    let criteria = TargetCriteria::unassigned(None, requirement);
    let Err(mismatch @ TargetMismatch::MissingCapability(_)) = types.matching_capabilities(criteria, node_type) else {
        return None;
    };

    // Libraries name a broad node type, and expect the types that derive from it to have the capability.
    let has_capability = |id: TypeId| {
        let mut capabilities = types[id].capabilities.values();
        capabilities.any(|capability| types.capability_matches(capability, &requirement.capability))
    };
    if model.language_at(span).matches_derived_targets
        && let Some(derived_types) = descendants.get(&node_type)
        && derived_types.iter().copied().any(has_capability)
    {
        return None;
    }

    let reason = types.explain_mismatch(&mismatch, criteria);
    let message = format!(
        "`{}` cannot fulfil `{}`: it {reason}",
        types.name(node_type),
        definition.name
    );
    Some(Diagnostic::warning(Rule::InvalidDefinition, span, message))
}

/// The relationship type must allow the capability and both nodes, and the capability type must allow the relationship.
fn unsuitable_relationship_type(
    model: SemanticModel,
    source: TypeId,
    definition: &RequirementDefinition,
    requirement: &Requirement,
) -> Option<Diagnostic> {
    let types = model.types;
    let span = definition.relationship.as_ref()?.span();
    if !model.language_at(span).restricts_relationship_ends {
        return None;
    }

    let refusal = |restricting: TypeId, restriction: Restriction, candidate: TypeId| {
        if may_allow(types, restricting, restriction, candidate) {
            return None;
        }
        let message = format!(
            "nothing can fulfil `{}`, since `{}` does not allow `{}`",
            definition.name,
            types.name(restricting),
            types.name(candidate)
        );
        Some(Diagnostic::warning(Rule::InvalidDefinition, span, message))
    };
    let relationship = requirement.relationship.type_id?;
    let capability = requirement.capability.type_id();
    capability
        .and_then(|capability| refusal(relationship, Restriction::Capabilities, capability))
        .or_else(|| refusal(relationship, Restriction::TargetNodes, requirement.node?))
        .or_else(|| refusal(relationship, Restriction::SourceNodes, source))
        .or_else(|| refusal(capability?, Restriction::Relationships, relationship))
}

/// Whether a list of valid types in `restricting` allows the candidate, or some type that derives from the candidate.
fn may_allow(types: &Types, restricting: TypeId, restriction: Restriction, candidate: TypeId) -> bool {
    let members = &types[restricting].members;
    let listed = members.restrictions.get(&restriction).into_iter().flatten();
    let mut listed_types = listed.filter_map(|lookup| lookup.found());
    members.allows(restriction, candidate, types) || listed_types.any(|id| types.is_a(id, candidate))
}

/// An assignment with no target may still name a capability, which must narrow that of its definition.
fn conflicting_capability(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    if relationship.target != Target::Unspecified {
        return None;
    }
    let types = model.types;
    let name = &relationship.assignment.name;
    let written = relationship.assignment.capability.as_ref()?;
    let requirement = relationship.requirement.as_ref()?;

    let message = match (&requirement.capability, &relationship.capability) {
        (CapabilitySelector::OfType(defined), CapabilitySelector::OfType(assigned))
            if !types.is_a(*assigned, *defined) =>
        {
            format!(
                "`{name}` needs a capability of type `{}`, which `{written}` is not",
                types.name(*defined)
            )
        }
        (CapabilitySelector::OfType(_), CapabilitySelector::Named(_)) => {
            let node_type = &types[requirement.node?];
            if !node_type.members.is_complete || node_type.capabilities.contains_key(written) {
                return None;
            }
            // It is only a warning, since the node that is chosen may be of a derived type that has the capability.
            let label = type_label(types, &node_type.members);
            let diagnostic = unknown_member(&label, Feature::Capability, written, node_type.capabilities.keys());
            return Some(diagnostic.warning_if(true));
        }
        (CapabilitySelector::Named(defined), _) if defined != written => {
            format!("`{name}` needs the capability `{defined}`, and an assignment cannot change that")
        }
        _ => return None,
    };
    let error = Diagnostic::error(Rule::RequirementMismatch, written.span(), message);
    Some(error.warning_if_lenient(model.language_at(written.span())))
}

/// An assignment with `directives: [external]` cannot name a node that the service creates.
fn external_target_in_service(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let target = &model.topology[relationship.target.node()?].template;
    let [directive] = relationship.assignment.body().get("directives")?.items() else {
        return None;
    };
    if directive.text() != Some("external") || target.is_selected() {
        return None;
    }
    let message = format!(
        "this asks for a node outside the service, but the service creates `{}`",
        target.name
    );
    Some(Diagnostic::warning(
        Rule::RequirementMismatch,
        directive.span(),
        message,
    ))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn the_parts_of_a_requirement_agree() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types: { Power: {}, Water: {} }
            relationship_types:
              Cable: { valid_capability_types: [Power] }
            node_types:
              Outlet: { capabilities: { power: Power } }
              Kettle:
                requirements:
                  - power: { capability: Power, node: Outlet, relationship: Cable }
                  - water: { capability: Water, node: Outlet }  #! invalid-definition (warning): `Outlet` cannot fulfil `water`: it has no capability of type `Water`
                  - drain: { capability: Water, relationship: Cable }  #! invalid-definition (warning): nothing can fulfil `drain`, since `Cable` does not allow `Water`
                  - spare: { capability: power, node: Outlet }
            service_template:
              node_templates:
                outlet: { type: Outlet }
                kettle:
                  type: Kettle
                  requirements:
                    - power: { capability: Water }  #! requirement-mismatch: `power` needs a capability of type `Power`, which `Water` is not
                    - power: { capability: powr }  #! unknown-capability (warning): `Outlet` has no capability `powr` | did you mean `power`?
                    - power: { node: outlet, directives: [external] }  #! requirement-mismatch (warning): this asks for a node outside the service, but the service creates `outlet`
                    - spare: { capability: Power }  #! requirement-mismatch: `spare` needs the capability `power`, and an assignment cannot change that
        "});
    }
}
