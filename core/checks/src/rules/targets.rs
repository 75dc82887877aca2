//! Requirements that no node can fulfil, whichever is chosen (1.3 section 3.7.3, 2.0 sections 8.4 and 8.5).

use std::collections::HashMap;

use tela_tosca::ast::{RequirementDefinition, Restriction};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Relationship, Target};
use tela_tosca::types::{Demand, Members, Misfit, Requirement, Types, Wanted};
use tela_yaml::Name;

use super::members::place;
use super::{Report, SemanticModel, lacks};

/// For each node type, the types that derive from it and define a capability.
type Descendants = HashMap<TypeId, Vec<TypeId>>;

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    let offering = types
        .scope
        .type_ids()
        .filter(|&id| !types.scope.definition(id).capabilities.is_empty());
    let mut descendants = Descendants::new();
    for id in offering {
        for ancestor in types.ancestry(id).skip(1) {
            descendants.entry(ancestor).or_default().push(id);
        }
    }
    for id in types
        .scope
        .type_ids()
        .filter(|&id| !types.scope.file(types.name(id).span().file).is_builtin())
    {
        for definition in &types.scope.definition(id).requirements {
            let Some(requirement) = types[id].requirements.get(&definition.name) else {
                continue;
            };
            report.extend(
                node_type(model, definition, requirement, &descendants)
                    .or_else(|| relationship_type(types, id, definition, requirement)),
            );
        }
    }
    for relationship in &model.topology.relationships {
        report.extend(open_capability(model, relationship).or_else(|| scope(model, relationship)));
    }
}

/// The node type of a definition must have its capability.
fn node_type(
    model: SemanticModel,
    definition: &RequirementDefinition,
    requirement: &Requirement,
    descendants: &Descendants,
) -> Option<Diagnostic> {
    let types = model.types;
    let (node, written) = (
        requirement.node?,
        definition.node.as_ref().or(definition.capability.as_ref())?,
    );
    let demand = Demand::open(None, requirement);
    let misfit @ Misfit::Lacks(_) = types.fit(demand, node).err()? else {
        return None;
    };
    // Libraries name a broad node type, and count on the types that derive from it to have the capability.
    let has_it = |&id: &TypeId| {
        types[id]
            .capabilities
            .values()
            .any(|offered| types.is_wanted(offered, &requirement.capability))
    };
    if model.language_at(written.span()).matches_derived_targets
        && descendants.get(&node).into_iter().flatten().any(has_it)
    {
        return None;
    }
    let message = format!(
        "`{}` cannot fulfil `{}`: it {}",
        types.name(node),
        definition.name,
        types.explain(&misfit, demand)
    );
    Some(Diagnostic::warning(Rule::InvalidDefinition, written.span(), message))
}

/// The relationship type of a definition must allow both ends, and its capability type must allow the relationship.
fn relationship_type(
    types: &Types,
    source: TypeId,
    definition: &RequirementDefinition,
    requirement: &Requirement,
) -> Option<Diagnostic> {
    let written = definition.relationship.as_ref().filter(|name| {
        types
            .scope
            .version(name.span().file)
            .language()
            .restricts_relationship_ends
    })?;
    let (relationship, capability) = (requirement.relationship.of?, requirement.capability.type_id());
    let pairs = [
        (Some(relationship), Restriction::Capabilities, capability),
        (Some(relationship), Restriction::TargetNodes, requirement.node),
        (Some(relationship), Restriction::SourceNodes, Some(source)),
        (capability, Restriction::Relationships, Some(relationship)),
    ];
    pairs.into_iter().find_map(|(holder, restriction, candidate)| {
        let (holder, candidate) = (holder?, candidate?);
        (!may_allow(types, &types[holder].members, restriction, candidate)).then(|| {
            let (holder, candidate) = (types.name(holder), types.name(candidate));
            let message = format!(
                "nothing can fulfil `{}`, since `{holder}` does not allow `{candidate}`",
                definition.name
            );
            Diagnostic::warning(Rule::InvalidDefinition, written.span(), message)
        })
    })
}

/// Whether a restriction lets a type pass, or one that derives from it.
fn may_allow(types: &Types, members: &Members, restriction: Restriction, candidate: TypeId) -> bool {
    let mut allowed = members
        .restrictions
        .get(&restriction)
        .into_iter()
        .flatten()
        .filter_map(|lookup| lookup.found());
    members.allows(restriction, candidate, types) || allowed.any(|id| types.is_a(id, candidate))
}

/// An assignment with no target may still name a capability type, which must narrow that of its definition.
fn open_capability(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let types = model.types;
    let written: &Name = relationship
        .assignment
        .capability
        .as_ref()
        .filter(|_| relationship.target == Target::Open)?;
    let (name, defined) = (
        &relationship.assignment.name,
        &relationship.requirement.as_ref()?.capability,
    );
    let message = match (defined, &relationship.capability) {
        (Wanted::OfType(defined), Wanted::OfType(given)) if !types.is_a(*given, *defined) => {
            format!(
                "`{name}` needs a capability of type `{}`, which `{written}` is not",
                types.name(*defined)
            )
        }
        // The node that is chosen may be of a derived type that has it.
        (Wanted::OfType(_), Wanted::Named(_)) => {
            let node = &types[relationship.requirement.as_ref()?.node?];
            let is_lacking = node.members.is_complete && !node.capabilities.contains_key(written);
            let place = place(types, &node.members);
            return is_lacking
                .then(|| lacks(&place, Feature::Capability, written, node.capabilities.keys()).tolerated_if(true));
        }
        (Wanted::Named(defined), _) if defined != written => {
            format!("`{name}` needs the capability `{defined}`, and an assignment cannot change that")
        }
        _ => return None,
    };
    let diagnostic = Diagnostic::error(Rule::RequirementMismatch, written.span(), message);
    Some(diagnostic.tolerated_in(model.language_at(written.span())))
}

/// A requirement that only a node outside the service may fulfil cannot name one that the service creates.
fn scope(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let target = &model.topology[relationship.target.node()?].template;
    let [directive] = relationship.assignment.body().get("directives")?.items() else {
        return None;
    };
    (directive.text() == Some("external") && !target.is_selected()).then(|| {
        let message = format!(
            "this asks for a node outside the service, but the service creates `{}`",
            target.name
        );
        Diagnostic::warning(Rule::RequirementMismatch, directive.span(), message)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
