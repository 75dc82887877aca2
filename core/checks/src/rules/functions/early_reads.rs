//! A property or an operation input reads an attribute of a node that may not have started.
//!
//! Attributes get their values as a node is deployed, so the reader must depend on that node.

use tela_tosca::ast::FunctionKind;
use tela_tosca::diagnostic::{Diagnostic, FixAction, Rule, SuggestedFix, Topic};
use tela_tosca::substitution::is_mapped_attribute_known;
use tela_tosca::topology::{
    Availability, FunctionUse, MemberPath, NodeId, Owner, Relationship, SemanticModel, ValuePurpose,
};
use tela_tosca::types::{Requirement, TargetCriteria};

use crate::Report;
use crate::messages::join_quoted;

/// The most relationships of a chain of dependencies that a message lists.
const MAX_LISTED_RELATIONSHIPS: usize = 8;

/// The operations that deploy a node, in the order in which they run.
const LIFECYCLE: [&str; 3] = ["create", "configure", "start"];

pub(crate) fn check_function_use(model: SemanticModel, function_use: &FunctionUse, report: &mut Report) {
    if function_use.call.function() != FunctionKind::GetInput {
        report.extend(first_early_read(model, function_use));
    }
}

/// A call may read several attributes through the properties that it reads. Only the first early one is reported.
fn first_early_read(model: SemanticModel, function_use: &FunctionUse) -> Option<Diagnostic> {
    let needed_at = model.when_needed(function_use.owner, function_use.purpose)?;
    let attributes = model.runtime_attributes_read(&function_use.call, function_use.owner);
    attributes.into_iter().find_map(|(node, attribute)| {
        let read = AttributeRead {
            model,
            function_use,
            node,
            attribute,
        };
        match model.availability(needed_at, node) {
            Availability::InTime => read.set_by_later_operation(),
            _ if is_mapped_attribute_known(model, node, &read.attribute) => None,
            Availability::Race => Some(read.race(needed_at.node)),
            Availability::Never(chain) => Some(read.never_available(&chain)),
        }
    })
}

/// One attribute that a call reads.
struct AttributeRead<'a> {
    model: SemanticModel<'a>,
    /// The call, and the property or the input that it gives a value to.
    function_use: &'a FunctionUse<'a>,
    /// The node that has the attribute.
    node: NodeId,
    attribute: MemberPath,
}

impl AttributeRead<'_> {
    /// Warns if an operation reads an attribute of its own node that is set only by that operation or by a later one.
    fn set_by_later_operation(&self) -> Option<Diagnostic> {
        let reading_operation = self.operation()?;
        if self.function_use.owner != Owner::Node(self.node) {
            return None;
        }

        let position = |operation: &str| LIFECYCLE.iter().position(|&name| name == operation);
        let operations = self.model.bound_operations(self.function_use.owner);
        let setters = operations
            .iter()
            .filter(|operation| operation.sets_attribute(&self.attribute.name));
        let first_setter = setters.min_by_key(|operation| position(operation.name))?.name;
        if position(first_setter)? < position(reading_operation)? {
            return None;
        }
        let warning = self.warning(&format!(" before `{first_setter}` has set it"));
        Some(warning.help("read it in an operation that runs later"))
    }

    /// The warning for a reader that is not ordered with the node, with a fix that makes it depend on the node.
    fn race(&self, reader: NodeId) -> Diagnostic {
        let source = self.model.topology.name(reader);
        let target = self.model.topology.name(self.node);
        let fix = requirement_for_dependency(self.model, reader, self.node).map(|requirement| SuggestedFix {
            title: "Add the dependency".to_owned(),
            is_safe: false,
            action: FixAction::AddDependency {
                source: source.to_string(),
                requirement: requirement.name.to_string(),
                target: target.to_string(),
            },
        });
        self.warning(&format!(", but `{target}` may not have started by then"))
            .help(format!(
                "nothing orders the two, so this is a race; make `{source}` depend on `{target}`"
            ))
            .with_fix(fix)
    }

    /// The warning for a node that waits for the reader through a chain of relationships.
    ///
    /// The chain is empty if the node reads its own attribute before it is created.
    fn never_available(&self, chain: &[&Relationship]) -> Diagnostic {
        let topology = self.model.topology;
        let Some(reader) = chain.last().and_then(|last| last.target.node()) else {
            let help = "read it in an operation that runs later, or give it a value";
            return self.warning(" before it is created").help(help);
        };

        let node = topology.name(self.node);
        let reader = topology.name(reader);
        let mut ending = format!(" before `{node}` has started, and it never can have: `{node}` depends on `{reader}`");
        if chain.len() > 1 {
            let between = chain[1..].iter().take(MAX_LISTED_RELATIONSHIPS);
            let names = between.map(|relationship| topology.name(relationship.source).as_str());
            ending += &format!(" through {}", join_quoted(names, ", "));
        }
        let help = if self
            .operation()
            .is_some_and(|operation| operation.ends_with("_configure_target"))
        {
            "read it in `add_source`, which runs once both have started"
        } else {
            "reverse the dependency, or read it in an operation that runs later"
        };

        let mut warning = self.warning(&ending).help(help);
        for relationship in chain.iter().take(MAX_LISTED_RELATIONSHIPS) {
            let source = topology.name(relationship.source);
            let target = relationship.assignment.node.as_deref().unwrap_or_default();
            let label = format!("this creates `{source}` after `{target}`");
            warning = warning.related(relationship.assignment.item.span(), label);
        }
        warning
    }

    /// A warning whose message starts like "`worker` reads `queue.address`" and goes on with `ending`.
    fn warning(&self, ending: &str) -> Diagnostic {
        let reader = self.reader_label();
        let node = self.model.topology.name(self.node);
        let attribute = &self.attribute.name;
        let message = match self.operation() {
            Some(operation) => format!("`{operation}` of `{reader}` reads `{node}.{attribute}`{ending}"),
            None => format!("`{reader}` reads `{node}.{attribute}`{ending}"),
        };
        let topic = Topic::AttributeRead {
            reader,
            operation: self.operation().map(str::to_owned),
            node: node.to_string(),
            attribute: attribute.clone(),
        };

        let span = self.model.span_to_report(self.function_use);
        let warning = Diagnostic::warning(Rule::AttributeReadTooEarly, span, message).about(topic);
        if self.function_use.is_inherited {
            warning.related(self.function_use.call.node.span(), "the type reads it here")
        } else {
            warning
        }
    }

    /// The name of the node that reads, or `node › requirement` if an operation of one of its relationships does.
    fn reader_label(&self) -> String {
        let topology = self.model.topology;
        let node = self
            .model
            .topology
            .owning_node(self.function_use.owner)
            .map_or("", |node| topology.name(node));
        match (self.function_use.owner, self.function_use.purpose) {
            (Owner::Relationship(id), ValuePurpose::Input { .. }) => {
                format!("{node} › {}", topology.relationships[id.0].assignment.name)
            }
            _ => node.to_owned(),
        }
    }

    /// The operation whose input reads the attribute. There is none for a property, or an input of a whole interface.
    fn operation(&self) -> Option<&str> {
        match self.function_use.purpose {
            ValuePurpose::Input { operation, .. } => operation,
            ValuePurpose::Property => None,
        }
    }
}

/// A requirement by which `source` can depend on `target`: a plain dependency, or else the only one that fits.
fn requirement_for_dependency(model: SemanticModel<'_>, source: NodeId, target: NodeId) -> Option<&Requirement> {
    let types = model.types;
    let source_type = model.topology[source].type_id?;
    let target_type = model.topology[target].type_id?;

    let mut fitting: Vec<&Requirement> = Vec::new();
    for requirement in types[source_type].requirements.values() {
        let name = &requirement.name;
        let has_room = model.remaining_capacity(source, name) > 0 || model.needs_target(source, name);
        if has_room
            && !model.topology.is_requirement_mapped(source, name)
            && types
                .matching_capabilities(TargetCriteria::unassigned(Some(source_type), requirement), target_type)
                .is_ok()
        {
            fitting.push(requirement);
        }
    }
    if let [only] = fitting[..] {
        return Some(only);
    }

    fitting.into_iter().find(|requirement| {
        let relationship_type = requirement.relationship.type_id;
        requirement.name.as_str() == "dependency"
            || relationship_type.is_some_and(|id| types.name(id).ends_with("DependsOn"))
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_reader_must_depend_on_what_it_reads() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              App:
                derived_from: Root
                properties: { peer: { type: string, required: false } }
                attributes: { url: { type: string }, scheme: { type: string, default: https } }
            topology_template:
              node_templates:
                vm: { type: Compute }
                found: { type: Compute, directives: [select] }
                near: { type: App, properties: { peer: { get_attribute: [vm, private_address] } }, requirements: [dependency: vm] }
                far: { type: App, properties: { peer: { get_attribute: [vm, private_address] } }, requirements: [dependency: near] }
                known:
                  type: App
                  properties: { peer: { concat: [get_attribute: [far, scheme], get_attribute: [vm, tosca_name], get_attribute: [found, private_address]] } }
                racing:
                  type: App
                  properties:
                    peer: { get_attribute: [far, url] }  #! attribute-read-too-early (warning): `racing` reads `far.url`, but `far` may not have started by then | nothing orders the two, so this is a race; make `racing` depend on `far`
                second_hand:
                  type: App
                  properties:
                    peer: { get_property: [near, peer] }  #! attribute-read-too-early (warning): `second_hand` reads `vm.private_address`, but `vm` may not have started by then | nothing orders the two, so this is a race; make `second_hand` depend on `vm`
                told_once: { type: App, properties: { peer: { get_property: [racing, peer] } } }
                first:
                  type: App
                  interfaces:
                    Standard:
                      operations:
                        create:
                          inputs:
                            own: { get_attribute: [SELF, url] }  #! attribute-read-too-early (warning): `create` of `first` reads `first.url` before it is created | read it in an operation that runs later, or give it a value
                        start:
                          inputs:
                            own: { get_attribute: [SELF, url] }
                            late: { get_attribute: [third, url] }  #! attribute-read-too-early (warning): `start` of `first` reads `third.url` before `third` has started, and it never can have: `third` depends on `first` through `second` | reverse the dependency, or read it in an operation that runs later
                        stop:
                          inputs:
                            late: { get_attribute: [third, url] }
                second: { type: App, requirements: [dependency: first] }
                third: { type: App, requirements: [dependency: second] }
              outputs:
                url: { value: { get_attribute: [third, url] } }
        "});
    }

    #[test]
    fn the_target_of_a_relationship_is_configured_before_its_source_exists() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            relationship_types:
              Greets:
                derived_from: DependsOn
                interfaces:
                  Configure:
                    operations:
                      pre_configure_target:
                        inputs: { from: { type: string, default: { get_attribute: [SOURCE, private_address] } } }
                      pre_configure_source:
                        inputs: { to: { type: string, default: { get_attribute: [TARGET, private_address] } } }
                      add_source:
                        inputs: { from: { type: string, default: { get_attribute: [SOURCE, private_address] } } }
            topology_template:
              node_templates:
                a: { type: Compute }
                b:
                  type: Compute
                  requirements:
                    - dependency: { node: a, relationship: Greets }  #! attribute-read-too-early (warning): `pre_configure_target` of `b › dependency` reads `b.private_address` before `b` has started, and it never can have: `b` depends on `a` | read it in `add_source`, which runs once both have started
        "});
    }
}
