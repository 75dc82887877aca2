//! A property or an operation input reads an attribute of a node that may not have started.
//!
//! Attributes get their values as a node is deployed, so the reader must depend on that node.

use tela_tosca::ast::Function;
use tela_tosca::diagnostic::{Diagnostic, Remedy, Repair, Rule, Topic};
use tela_tosca::substitution::gives_from_the_start;
use tela_tosca::topology::{Clock, Member, NodeId, Owner, Reading, Relationship, Timing, Usage};
use tela_tosca::types::{Demand, Requirement};

use super::{Report, SemanticModel};

/// The most steps of a chain that a message spells out.
const MOST_STEPS: usize = 8;

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for reading in model
        .readings()
        .iter()
        .filter(|reading| reading.call.function() != Function::GetInput)
    {
        let Some(clock) = model.clock(reading.owner, reading.usage) else {
            continue;
        };
        let early = |(node, member): (NodeId, Member)| match model.timing(clock, node) {
            Timing::InTime => set_later(model, reading, node, &member),
            _ if gives_from_the_start(model, node, &member) => None,
            Timing::Race => Some(race(model, reading, clock, node, &member)),
            Timing::Never(chain) => Some(never(model, reading, node, &member, &chain)),
        };
        report.extend(
            model
                .attributes_behind(&reading.call, reading.owner)
                .into_iter()
                .find_map(early),
        );
    }
}

/// "`worker` reads `queue.address`", followed by the rest.
fn warning(model: SemanticModel, reading: &Reading, (node, member): (NodeId, &Member), rest: &str) -> Diagnostic {
    let mut reader = model
        .node_of(reading.owner)
        .map_or("", |reader| model.topology.name(reader))
        .to_owned();
    if let (Owner::Relationship(id), Usage::Input { .. }) = (reading.owner, reading.usage) {
        reader = format!("{reader} › {}", model.topology.relationships[id.0].assignment.name);
    }
    let operation = match reading.usage {
        Usage::Input { operation, .. } => operation,
        _ => None,
    };
    let topic = Topic::AttributeRead {
        reader: reader.to_string(),
        operation: operation.map(|operation| operation.to_string()),
        node: model.topology.name(node).to_string(),
        attribute: member.name.clone(),
    };
    let subject = match operation {
        Some(operation) => format!("`{operation}` of `{reader}`"),
        None => format!("`{reader}`"),
    };
    let message = format!("{subject} reads `{}.{}`{rest}", model.topology.name(node), member.name);
    let diagnostic = Diagnostic::warning(Rule::AttributeReadTooEarly, model.place_of(reading), message).about(topic);
    if reading.is_inherited {
        diagnostic.related(reading.call.node.span(), "the type reads it here")
    } else {
        diagnostic
    }
}

/// An operation reads an attribute of its own node that only it, or a later one, sets.
fn set_later(model: SemanticModel, reading: &Reading, node: NodeId, member: &Member) -> Option<Diagnostic> {
    let rank = |name: &str| {
        ["create", "configure", "start"]
            .iter()
            .position(|lifecycle_name| *lifecycle_name == name)
    };
    let Usage::Input {
        operation: Some(operation),
        ..
    } = reading.usage
    else {
        return None;
    };
    let bindings = model.bindings(Some(reading.owner).filter(|&owner| owner == Owner::Node(node))?);
    let setter = bindings
        .iter()
        .filter(|binding| binding.sets(&member.name))
        .min_by_key(|binding| rank(binding.name))?
        .name;
    (rank(setter)? >= rank(operation)?).then(|| {
        warning(
            model,
            reading,
            (node, member),
            &format!(" before `{setter}` has set it"),
        )
        .help("read it in an operation that runs later")
    })
}

fn race(model: SemanticModel, reading: &Reading, clock: Clock, node: NodeId, member: &Member) -> Diagnostic {
    let (source, target) = (model.topology.name(clock.node), model.topology.name(node));
    let remedy = dependency(model, clock.node, node).map(|requirement| Remedy {
        title: "Add the dependency".to_owned(),
        is_safe: false,
        repair: Repair::Depend {
            source: source.to_string(),
            requirement: requirement.name.to_string(),
            target: target.to_string(),
        },
    });
    warning(
        model,
        reading,
        (node, member),
        &format!(", but `{target}` may not have started by then"),
    )
    .help(format!(
        "nothing orders the two, so this is a race; make `{source}` depend on `{target}`"
    ))
    .remedy(remedy)
}

/// A requirement of one node that has room for the other: a plain dependency, or else the only one that fits.
fn dependency(model: SemanticModel<'_>, source: NodeId, target: NodeId) -> Option<&Requirement> {
    let (source_type, target_type) = (model.topology[source].type_id?, model.topology[target].type_id?);
    let fits = |requirement: &&Requirement| {
        (model.room(source, &requirement.name) > 0 || model.needs_target(source, &requirement.name))
            && !model.topology.is_mapped(source, &requirement.name)
            && model
                .types
                .fit(Demand::open(Some(source_type), requirement), target_type)
                .is_ok()
    };
    let fitting: Vec<&Requirement> = model.types[source_type]
        .requirements
        .values()
        .map(|requirement| &**requirement)
        .filter(fits)
        .collect();
    let is_plain = |requirement: &&Requirement| {
        requirement.name.as_str() == "dependency"
            || requirement
                .relationship
                .of
                .is_some_and(|of| model.types.name(of).ends_with("DependsOn"))
    };
    fitting
        .iter()
        .copied()
        .find(is_plain)
        .or(fitting.first().copied().filter(|_| fitting.len() == 1))
}

fn never(
    model: SemanticModel,
    reading: &Reading,
    node: NodeId,
    member: &Member,
    chain: &[&Relationship],
) -> Diagnostic {
    let name = model.topology.name(node);
    let Some(reader) = chain
        .last()
        .and_then(|last| last.target.node())
        .map(|reader| model.topology.name(reader))
    else {
        return warning(model, reading, (node, member), " before it is created")
            .help("read it in an operation that runs later, or give it a value");
    };
    let between: Vec<String> = chain[1..]
        .iter()
        .take(MOST_STEPS)
        .map(|step| format!("`{}`", model.topology.name(step.source)))
        .collect();
    let through = if between.is_empty() {
        String::new()
    } else {
        format!(" through {}", between.join(", "))
    };
    let rest = format!(" before `{name}` has started, and it never can have: `{name}` depends on `{reader}`{through}");
    let help = match reading.usage {
        Usage::Input {
            operation: Some(operation),
            ..
        } if operation.ends_with("_configure_target") => "read it in `add_source`, which runs once both have started",
        _ => "reverse the dependency, or read it in an operation that runs later",
    };
    chain.iter().take(MOST_STEPS).fold(
        warning(model, reading, (node, member), &rest).help(help),
        |diagnostic, step| {
            let target = step.assignment.node.as_deref().unwrap_or_default();
            diagnostic.related(
                step.assignment.item.span(),
                format!("this creates `{}` after `{target}`", model.topology.name(step.source)),
            )
        },
    )
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
