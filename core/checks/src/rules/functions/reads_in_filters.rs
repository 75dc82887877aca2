//! A node filter reads something that does not exist yet when nodes are selected: an attribute of a node of this
//! service, or a node that is itself still to be chosen.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{
    DeferredTarget, NodeId, Owner, PathResolution, Relationship, SemanticModel, ValueRole, ValueSite,
};

use crate::Report;

pub(crate) fn check_call(model: SemanticModel, site: &ValueSite, call: &Call, report: &mut Report) {
    if !matches!(site.role, ValueRole::Filter) || site.owner == Owner::Type {
        return;
    }
    let selected_node = if site.owner == Owner::Service {
        model.topology.node_at(site.value.span())
    } else {
        None
    };
    report.extend(premature_read(model, call, site.owner, selected_node));
}

/// The filter of a requirement definition applies to each of its assignments that has no target yet.
pub(crate) fn check_relationship(model: SemanticModel, relationship: &Relationship, report: &mut Report) {
    if relationship.target.node().is_some() {
        return;
    }
    let filters = relationship
        .requirement
        .iter()
        .flat_map(|requirement| &requirement.filters);
    for call in filters.flat_map(|filter| model.getter_calls_in(filter)) {
        report.extend(premature_read(model, &call, Owner::Relationship(relationship.id), None));
    }
}

/// `selected_node` is the node template that has the filter, if it is not the filter of a requirement.
fn premature_read(
    model: SemanticModel,
    call: &Call,
    owner: Owner,
    selected_node: Option<NodeId>,
) -> Option<Diagnostic> {
    if !matches!(call.function(), FunctionKind::GetProperty | FunctionKind::GetAttribute) {
        return None;
    }
    // A filter may read anything of its candidate, which may already be running in another service.
    if reads_candidate(call, owner) {
        return None;
    }

    let (read, unresolved) =
        model
            .topology
            .resolve_path_with_deferred_target(model.types, call.function(), call.arguments, owner);
    let leads_to_candidate = match unresolved {
        Some(DeferredTarget::Selectable(node)) => Some(node) == selected_node,
        Some(DeferredTarget::Dangling(.., Some(id))) => owner == Owner::Relationship(id),
        _ => false,
    };
    if leads_to_candidate {
        return None;
    }

    if !matches!(read, PathResolution::Error(_))
        && let Some(description) = unresolved.and_then(|unresolved| describe_unresolved(model, unresolved))
    {
        let message = format!("this filter reads {description}");
        let help = "TOSCA does not say which is chosen first; have both filters read an input instead";
        return Some(Diagnostic::warning(Rule::FilterReadsUnresolvedNode, call.node.span(), message).help(help));
    }
    attribute_of_created_node(model, call, owner)
}

/// Whether a call of 2.0 reads a property or an attribute of the node that the filter is testing.
fn reads_candidate(call: &Call, owner: Owner) -> bool {
    let subject = match owner {
        // The name of the target capability does not matter here, only that there is one.
        Owner::Relationship(_) => FilterSubject::Relationship(Some("")),
        _ => FilterSubject::Node,
    };
    call.name.starts_with('$') && subject.member_read_by(call).is_some()
}

/// Describes a node that is still to be chosen. Returns `None` if a substitution mapping or an assignment settles it.
fn describe_unresolved(model: SemanticModel, unresolved: DeferredTarget) -> Option<String> {
    let topology = model.topology;
    match unresolved {
        DeferredTarget::Selectable(node) => {
            let is_mapped = topology
                .mapping_entries()
                .iter()
                .any(|mapping| mapping.node_and_member() == Some((node, None)));
            (!is_mapped).then(|| format!("`{}`, which is itself still to be selected", topology.name(node)))
        }
        DeferredTarget::Dangling(node, requirement, _) => {
            if topology.is_requirement_mapped(node, &requirement) || !model.is_dangling(node, &requirement) {
                return None;
            }
            let node = topology.name(node);
            Some(format!(
                "through `{requirement}` of `{node}`, whose target is itself still to be chosen"
            ))
        }
    }
}

fn attribute_of_created_node(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let topology = model.topology;
    let mut attributes = model.runtime_attributes_read(call, owner).into_iter();
    let (node, attribute) = attributes.find(|&(node, _)| !topology[node].template.is_selected())?;
    let message = format!(
        "this filter reads the attribute `{}.{}`, but nodes are selected before anything runs",
        topology.name(node),
        attribute.name
    );
    let warning = Diagnostic::warning(Rule::AttributeInNodeFilter, call.node.span(), message);
    Some(warning.help("filter on a property or an input instead"))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
