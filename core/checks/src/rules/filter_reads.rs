//! A filter reads what does not exist yet when nodes are selected.

use tela_tosca::ast::{Call, Function};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{NodeId, Opening, Owner, Read, Role};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let topology = model.topology;
    let sites = topology
        .sites
        .iter()
        .filter(|site| matches!(site.role, Role::Filter) && site.owner != Owner::Type);
    for site in sites {
        let selected = topology
            .node_at(site.value.span())
            .filter(|_| site.owner == Owner::Service);
        report.extend(
            site.calls(model.types)
                .iter()
                .filter_map(|call| read(model, call, site.owner, selected)),
        );
    }
    // The filter of a requirement definition is applied to each assignment of it.
    for relationship in topology
        .relationships
        .iter()
        .filter(|relationship| relationship.target.node().is_none())
    {
        let calls = relationship
            .requirement
            .iter()
            .flat_map(|requirement| &requirement.filters)
            .flat_map(|filter| model.references_in(filter));
        report.extend(calls.filter_map(|call| read(model, &call, Owner::Relationship(relationship.id), None)));
    }
}

/// `selected` is the node whose own filter it is.
fn read(model: SemanticModel, call: &Call, owner: Owner, selected: Option<NodeId>) -> Option<Diagnostic> {
    let (topology, span) = (model.topology, call.node.span());
    let filter_subject = if let Owner::Relationship(_) = owner {
        FilterSubject::Relationship(Some(""))
    } else {
        FilterSubject::Node
    };
    // The candidate may be running already, in another service.
    let is_candidate = call.name.starts_with('$') && filter_subject.member_read(call).is_some();
    if is_candidate || !matches!(call.function(), Function::GetProperty | Function::GetAttribute) {
        return None;
    }
    let (read, opening) = topology.follow(model.types, call.function(), call.arguments, owner);
    let open = match opening {
        Some(Opening::Selectable(node)) if Some(node) == selected => return None,
        Some(Opening::Dangling(.., Some(id))) if owner == Owner::Relationship(id) => return None,
        Some(Opening::Selectable(node)) if topology.routes().iter().all(|route| route.port() != Some((node, None))) => {
            Some(format!(
                "`{}`, which is itself still to be selected",
                topology.name(node)
            ))
        }
        Some(Opening::Dangling(node, name, _))
            if !topology.is_mapped(node, &name) && model.is_dangling(node, &name) =>
        {
            Some(format!(
                "through `{name}` of `{}`, whose target is itself still to be chosen",
                topology.name(node)
            ))
        }
        _ => None,
    };
    if let (Some(open), false) = (open, matches!(read, Read::Fault(_))) {
        let diagnostic = Diagnostic::warning(
            Rule::FilterReadsUnresolvedNode,
            span,
            format!("this filter reads {open}"),
        );
        return Some(
            diagnostic.help("TOSCA does not say which is chosen first; have both filters read an input instead"),
        );
    }
    let (node, member) = model
        .attributes_behind(call, owner)
        .into_iter()
        .find(|&(node, _)| !topology[node].template.is_selected())?;
    let message = format!(
        "this filter reads the attribute `{}.{}`, but nodes are selected before anything runs",
        topology.name(node),
        member.name
    );
    Some(
        Diagnostic::warning(Rule::AttributeInNodeFilter, span, message)
            .help("filter on a property or an input instead"),
    )
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_filter_may_read_its_candidate_inputs_and_what_is_settled() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              inputs: { name: { type: string } }
              node_templates:
                vm: { type: Compute }
                found:
                  type: Database
                  directives: [select]
                  node_filter:
                    $and:
                      - $equal: [{ $get_attribute: [SELF, state] }, { $get_input: name }]
                      - $equal: [{ $get_property: [SELF, name] }, { $get_attribute: [vm, private_address] }]  #! attribute-in-node-filter (warning): this filter reads the attribute `vm.private_address`, but nodes are selected before anything runs | filter on a property or an input instead
                db:
                  type: Database
                  properties: { name: a, port: 1 }
                  requirements:
                    - host: { node: DBMS }
                    - dependency:
                        node_filter:
                          $and:
                            - $equal: [{ $get_attribute: [SELF, TARGET, state] }, { $get_property: [SELF, SOURCE, name] }]
                            - $equal: [a, { $get_property: [found, name] }]  #! filter-reads-unresolved-node (warning): this filter reads `found`, which is itself still to be selected | TOSCA does not say which is chosen first; have both filters read an input instead
                            - $equal: [1, { $get_property: [SELF, SOURCE, RELATIONSHIP, host, TARGET, port] }]  #! filter-reads-unresolved-node (warning): this filter reads through `host` of `db`, whose target is itself still to be chosen | TOSCA does not say which is chosen first; have both filters read an input instead
        "});
    }

    #[test]
    fn the_target_of_a_dangling_requirement_has_what_its_declared_type_has() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                db:
                  type: Database
                  properties:
                    port: { $get_property: [SELF, RELATIONSHIP, host, TARGET, port] }
                    name: { $get_property: [SELF, RELATIONSHIP, host, TARGET, root_pasword] }  #! unknown-property (warning): `DBMS` has no property `root_pasword`, and that type is all that is known of the target | did you mean `root_password`?
                  requirements:
                    - host: { node: DBMS }
        "});
    }
}
