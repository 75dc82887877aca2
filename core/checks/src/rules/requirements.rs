//! Requirement assignments that their type does not define, or whose target does not fit.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Feature, Relationship, Target};
use tela_tosca::types::{Misfit, Wanted};

use super::members::place;
use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for relationship in &model.topology.relationships {
        report.extend(
            undefined(model, relationship)
                .or_else(|| relationship_type(model, relationship))
                .or_else(|| target(model, relationship)),
        );
    }
}

fn undefined(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let source = &model.types[model.topology[relationship.source].type_id?];
    (relationship.requirement.is_none() && source.members.is_complete).then(|| {
        lacks(
            &place(model.types, &source.members),
            Feature::Requirement,
            &relationship.assignment.name,
            source.requirements.keys(),
        )
    })
}

fn relationship_type(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let written = relationship.assignment.relationship.as_ref()?;
    let defined = relationship.requirement.as_ref()?.relationship.of?;
    (!model.types.is_a(relationship.members.of?, defined)).then(|| {
        let name = &relationship.assignment.name;
        let message = format!(
            "`{name}` needs a relationship of type `{}`, which `{written}` is not",
            model.types.name(defined)
        );
        Diagnostic::error(Rule::RequirementMismatch, written.span(), message)
            .tolerated_in(model.language_at(written.span()))
    })
}

fn target(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let (types, assignment) = (model.types, &relationship.assignment);
    let (demand, written) = (model.topology.demand(relationship)?, assignment.node.as_ref()?);
    let target_type = model.topology.target_type(relationship.target)?;
    let misfit = types.fit(demand, target_type).err()?;
    let span = match (&misfit, &assignment.capability) {
        (Misfit::Lacks(Wanted::Named(name)), Some(_)) => {
            return Some(lacks(
                &format!("`{written}`"),
                Feature::Capability,
                name,
                types[target_type].capabilities.keys(),
            ));
        }
        // The node that is chosen may be of a derived type that has the capability.
        (Misfit::Lacks(_), _)
            if matches!(relationship.target, Target::OfType(_))
                && model.language_at(written.span()).matches_derived_targets =>
        {
            return None;
        }
        (Misfit::Lacks(_) | Misfit::OtherCapability(..), Some(capability)) => capability.span(),
        _ => written.span(),
    };
    let message = format!(
        "`{written}` cannot fulfil `{}`: it {}",
        assignment.name,
        types.explain(&misfit, demand)
    );
    // Tools for 1.x look for the capability, and pass over the restrictions around it.
    let has_capability = match &misfit {
        Misfit::Lacks(_) => false,
        Misfit::OtherCapability(_, wanted) => types[target_type]
            .capabilities
            .values()
            .any(|capability| types.is_wanted(capability, wanted)),
        _ => true,
    };
    let diagnostic = Diagnostic::error(Rule::RequirementMismatch, span, message);
    Some(diagnostic.tolerated_if(has_capability && model.language_at(span).is_lenient))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
