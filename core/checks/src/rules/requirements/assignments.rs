//! A node assigns a requirement that its type does not define, or gives it a relationship type or a target that does
//! not fit.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Feature, Relationship, SemanticModel, Target};
use tela_tosca::types::{CapabilitySelector, TargetMismatch};

use crate::Report;
use crate::messages::{type_label, unknown_member};

pub(crate) fn check_relationship(model: SemanticModel, relationship: &Relationship, report: &mut Report) {
    let problem = unknown_requirement(model, relationship)
        .or_else(|| wrong_relationship_type(model, relationship))
        .or_else(|| unsuitable_target(model, relationship));
    report.extend(problem);
}

fn unknown_requirement(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let source_type = model.type_of(relationship.source)?;
    if relationship.requirement.is_some() || !source_type.members.is_complete {
        return None;
    }
    let label = type_label(model.types, &source_type.members);
    let name = &relationship.assignment.name;
    Some(unknown_member(
        &label,
        Feature::Requirement,
        name,
        source_type.requirements.keys(),
    ))
}

fn wrong_relationship_type(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let written = relationship.assignment.relationship.as_ref()?;
    let required_type = relationship.requirement.as_ref()?.relationship.type_id?;
    if model.types.is_a(relationship.members.type_id?, required_type) {
        return None;
    }

    let message = format!(
        "`{}` needs a relationship of type `{}`, which `{written}` is not",
        relationship.assignment.name,
        model.types.name(required_type)
    );
    let error = Diagnostic::error(Rule::RequirementMismatch, written.span(), message);
    Some(error.warning_if_lenient(model.language_at(written.span())))
}

fn unsuitable_target(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let types = model.types;
    let assignment = &relationship.assignment;
    let target = assignment.node.as_ref()?;
    let criteria = model.topology.target_criteria(relationship)?;
    let target_type = model.topology.target_type(relationship.target)?;
    let capabilities = &types[target_type].capabilities;
    let mismatch = types.matching_capabilities(criteria, target_type).err()?;

    // If the target is a node type, the node that is chosen may be of a derived type with more capabilities.
    let may_have_more =
        matches!(relationship.target, Target::OfType(_)) && model.language_at(target.span()).matches_derived_targets;
    let span = match (&mismatch, &assignment.capability) {
        (TargetMismatch::MissingCapability(CapabilitySelector::Named(name)), Some(_)) => {
            return Some(unknown_member(
                &format!("`{target}`"),
                Feature::Capability,
                name,
                capabilities.keys(),
            ));
        }
        (TargetMismatch::MissingCapability(_), _) if may_have_more => return None,
        (TargetMismatch::MissingCapability(_) | TargetMismatch::WrongCapability(..), Some(capability)) => {
            capability.span()
        }
        _ => target.span(),
    };

    // Tools for 1.x only look for the capability, and ignore the restrictions on node and relationship types.
    let has_capability = match &mismatch {
        TargetMismatch::MissingCapability(_) => false,
        TargetMismatch::WrongCapability(_, required) => capabilities
            .values()
            .any(|capability| types.capability_matches(capability, required)),
        _ => true,
    };
    let is_tolerated = has_capability && model.language_at(span).is_lenient;
    let message = format!(
        "`{target}` cannot fulfil `{}`: it {}",
        assignment.name,
        types.explain_mismatch(&mismatch, criteria)
    );
    Some(Diagnostic::error(Rule::RequirementMismatch, span, message).warning_if(is_tolerated))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_target_must_have_the_capability_and_accept_the_source() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types:
              Host: { valid_source_node_types: [App] }
            node_types:
              Server: { capabilities: { host: Host } }
              Job: { requirements: [host: Host] }
              App: { derived_from: Job }
            service_template:
              node_templates:
                server: { type: Server }
                job:
                  type: Job
                  requirements:
                    - host: server  #! requirement-mismatch: `server` cannot fulfil `host`: it does not accept a `Job` at its capability `host`, only what derives from `App`
                app:
                  type: App
                  requirements:
                    - host: server
                    - host: job  #! requirement-mismatch: `job` cannot fulfil `host`: it has no capability of type `Host`
                    - host: { node: server, capability: hots }  #! unknown-capability: `server` has no capability `hots` | did you mean `host`?
                    - hast: server  #! unknown-requirement: `App` has no requirement `hast` | did you mean `host`?
        "});
    }
}
