//! What a template says of itself and of others: `copy`, directives, members and targets.

use std::collections::HashMap;

use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Rule, listed};
use tela_tosca::project::{Lookup, TypeId};
use tela_yaml::Name;

use super::{Report, SemanticModel};

const DIRECTIVES: [&str; 5] = ["create", "select", "substitute", "selectable", "substitutable"];

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let service = &model.topology.service;
    copies(
        service
            .node_templates
            .iter()
            .map(|template| (&template.name, template.copy.as_ref()))
            .collect(),
        report,
    );
    copies(
        service
            .relationship_templates
            .iter()
            .map(|template| (&template.name, template.copy.as_ref()))
            .collect(),
        report,
    );
    for word in service
        .node_templates
        .iter()
        .flat_map(|template| &template.directives)
        .filter(|word| !DIRECTIVES.contains(&word.as_str()))
    {
        report.push(
            Diagnostic::warning(
                Rule::UnknownDirective,
                word.span(),
                format!("`{word}` is not a directive of TOSCA"),
            )
            .choices(word, DIRECTIVES[..3].iter().copied()),
        );
    }
    for (groupings, kind) in [
        (&service.groups, TypeKind::Group),
        (&service.policies, TypeKind::Policy),
    ] {
        for (grouping, id) in groupings
            .iter()
            .filter_map(|grouping| Some((grouping, model.grouping_type(grouping, kind)?)))
        {
            report.extend(grouping.members.iter().filter_map(|member| misfit(model, id, member)));
        }
    }
    for name in model
        .topology
        .repositories
        .iter()
        .filter(|name| matches!(model.types.scope.repository(name.span().file, name), Lookup::Undefined))
    {
        let known = model
            .types
            .scope
            .file(name.span().file)
            .document()
            .repositories
            .iter()
            .map(|(name, _)| name.as_str());
        let diagnostic = Diagnostic::error(
            Rule::UnknownRepository,
            name.span(),
            format!("there is no repository `{name}`"),
        );
        report.push(
            diagnostic
                .choices(name, known)
                .tolerated_in(model.language_at(name.span())),
        );
    }
}

/// The source of a copy must be complete in itself (1.3 section 3.8.3.3).
fn copies(templates: HashMap<&Name, Option<&Name>>, report: &mut Report) {
    for source in templates
        .values()
        .flatten()
        .filter(|source| matches!(templates.get(*source), Some(Some(_))))
    {
        report.push(Diagnostic::error(
            Rule::InvalidCopy,
            source.span(),
            format!("`{source}` is itself a copy, so it cannot be copied"),
        ));
    }
}

fn misfit(model: SemanticModel, id: TypeId, member: &Name) -> Option<Diagnostic> {
    let (types, own) = (model.types, model.refused_member(id, member)?);
    let message = format!(
        "`{}` does not take `{member}`, which is a `{}`",
        types.name(id),
        types.name(own)
    );
    let allowed = types[id]
        .members
        .restrictions
        .values()
        .flatten()
        .filter_map(|lookup| lookup.found());
    let help = listed(allowed.map(|id| types.name(id).as_str())).map(|list| format!("it takes {list}"));
    Some(Diagnostic {
        help,
        ..Diagnostic::error(Rule::MemberType, member.span(), message)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn copies_directives_and_targets() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            policy_types:
              Backup: { targets: [Compute] }
            topology_template:
              node_templates:
                a: { type: Compute, directives: [substitue] }  #! unknown-directive (warning): `substitue` is not a directive of TOSCA | did you mean `substitute`?
                b: { copy: a }
                c: { copy: b }  #! invalid-copy: `b` is itself a copy, so it cannot be copied
                web: { type: WebServer }
              policies:
                - nightly: { type: Backup, targets: [b, web] }  #! member-type: `Backup` does not take `web`, which is a `tosca.nodes.WebServer` | it takes `tosca.nodes.Compute`
        "});
    }
}
