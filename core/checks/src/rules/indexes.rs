//! Indexes that pick nothing: in a list, among the nodes of a template, or among relationships (2.0 section 10.3).

use tela_tosca::ast::{Call, Function};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Hop, NodeId, Owner, Read, Relationship, Target};
use tela_tosca::types::{Form, Kinds};
use tela_yaml::{Node, ScalarKind};

use super::typing::Typing;
use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for site in &model.topology.sites {
        for call in site.calls(model.types) {
            let has_path = matches!(
                call.function(),
                Function::GetInput | Function::GetProperty | Function::GetAttribute
            ) || call.name.as_str() == "$value";
            report.extend(not_a_number(Typing::at(model, site), &call));
            let is_number = |step: &Node| step.is(ScalarKind::Integer) || step.is(ScalarKind::Float);
            if has_path && call.arguments.iter().any(is_number) {
                report.extend(
                    malformed(model, &call)
                        .or_else(|| past_the_nodes(model, &call))
                        .or_else(|| past_the_relationships(model, &call, site.owner))
                        .or_else(|| past_the_list(model, &call, site.owner)),
                );
            }
        }
    }
    for relationship in &model.topology.relationships {
        report.extend(target(model, relationship));
    }
}

fn target(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let assignment = &relationship.assignment;
    let warning = |node: &Node, message: String| Diagnostic::warning(Rule::RequirementMismatch, node.span(), message);
    let written = assignment.node.as_ref()?;
    match (relationship.target, &assignment.index) {
        (Target::Node(target), Some(index)) => node_index(model, target, index),
        (Target::OfType(_), Some(index)) => Some(warning(
            index,
            format!("an index picks among the nodes of a template, but `{written}` is a type"),
        )),
        (Target::Node(target), None) => {
            let is_none = |count: &Option<Node>| count.as_ref().and_then(Node::integer) == Some(0);
            let is_needed = !assignment.is_optional
                && !is_none(&assignment.count)
                && !is_none(&model.topology[relationship.source].template.count);
            (is_needed && is_none(&model.topology[target].template.count)).then(|| {
                warning(
                    written.node(),
                    format!("the count of `{written}` is 0, so there is no such node"),
                )
            })
        }
        _ => None,
    }
}

/// A function or a boolean that stands for an index into a list. A word there is reported as the path is followed.
fn not_a_number(typing: Typing, call: &Call) -> Option<Diagnostic> {
    let (model, version) = (typing.model, typing.model.version(call.name.span()));
    if !matches!(
        call.function(),
        Function::GetInput | Function::GetProperty | Function::GetAttribute
    ) {
        return None;
    }
    let is_suspect = |step: &Node| {
        (step.boolean().is_some() || Call::of(step, version).is_some()) && !typing.kinds(step).may_be(Kinds::INTEGER)
    };
    let position = call.arguments.iter().position(is_suspect)?;
    let Read::Value { schema, .. } = model.read_path(call.function(), &call.arguments[..position], typing.owner) else {
        return None;
    };
    let step = &call.arguments[position];
    matches!(model.types.form(&schema), Form::List(_)).then(|| {
        let message = format!(
            "an index is a whole number from 0 up, but this is {}",
            typing.kinds(step).describe()
        );
        Diagnostic::error(Rule::FunctionArguments, step.span(), message).tolerated_in(version.language())
    })
}

fn malformed(model: SemanticModel, call: &Call) -> Option<Diagnostic> {
    let language = model.language_at(call.name.span());
    // In 1.x, a float may be the key of a map, and tools in Python count a negative index from the end.
    let is_malformed = |step: &&Node| {
        step.integer().is_some_and(i64::is_negative) || (!language.has_yaml_1_1_values && step.is(ScalarKind::Float))
    };
    let step = call.arguments.iter().find(is_malformed)?;
    let message = format!("an index is a whole number from 0 up, but this is {}", step.describe());
    Some(Diagnostic::error(Rule::FunctionArguments, step.span(), message).tolerated_in(language))
}

/// A warning if an index is not below a count. `counted` finishes the sentence "indexes start at 0, and …".
fn past_the_end(rule: Rule, index: &Node, count: u64, counted: impl FnOnce() -> String) -> Option<Diagnostic> {
    let position = u64::try_from(index.integer()?)
        .ok()
        .filter(|&position| position >= count)?;
    let message = format!(
        "the index {position} picks nothing, since indexes start at 0 and {}",
        counted()
    );
    Some(Diagnostic::warning(rule, index.span(), message))
}

fn past_the_nodes(model: SemanticModel, call: &Call) -> Option<Diagnostic> {
    let [head, index, _, ..] = call.arguments else {
        return None;
    };
    if !matches!(call.name.as_str(), "$get_property" | "$get_attribute") {
        return None;
    }
    let diagnostic = node_index(model, model.topology.node_id(head.text()?)?, index)?;
    Some(Diagnostic {
        rule: Rule::FunctionArguments,
        ..diagnostic
    })
}

fn node_index(model: SemanticModel, node: NodeId, index: &Node) -> Option<Diagnostic> {
    let template = Some(&model.topology[node].template).filter(|template| !template.assignments.is_flawed)?;
    let count = template
        .count
        .as_ref()
        .map_or(Some(1), Node::integer)?
        .try_into()
        .ok()?;
    past_the_end(Rule::RequirementMismatch, index, count, || {
        format!("the count of `{}` is {count}", template.name)
    })
}

fn past_the_relationships(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    if !model.language_at(call.name.span()).has_traversal_paths {
        return None;
    }
    model.trail(call, owner).into_iter().find_map(|hop| {
        let Hop::Requirement(name, node_type) = hop else {
            return None;
        };
        let most = model.types[node_type].requirements.get(&name)?.count.max?;
        let index = call
            .arguments
            .iter()
            .skip_while(|step| step.span() != name.span())
            .nth(1)?;
        past_the_end(Rule::FunctionArguments, index, most, || {
            format!("the count of `{name}` is at most {most}")
        })
    })
}

/// The default of an input says nothing of how long the list will be.
fn past_the_list(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let Read::Value {
        source: Some(source), ..
    } = model.topology.read(model.types, call, owner)
    else {
        return None;
    };
    if source.is_assumed {
        return None;
    }
    let mut value = &source.value;
    for step in &source.nested {
        value = match value.as_list() {
            None => value.get(step.text()?)?,
            Some(items) => match items.get(usize::try_from(step.integer()?).ok()?) {
                Some(item) => item,
                None => {
                    let length = items.len() as u64;
                    let counted = || format!("the length of the list is {length}");
                    let diagnostic = past_the_end(Rule::FunctionArguments, step, length, counted)?;
                    let is_built_in = model.types.scope.file(value.span().file).is_builtin();
                    return Some(if is_built_in {
                        diagnostic
                    } else {
                        diagnostic.related(value.span(), "the list is here")
                    });
                }
            },
        };
    }
    None
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn an_index_is_within_what_is_known_to_exist() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types: { Link: {} }
            node_types:
              Peer:
                properties: { ports: { type: list, entry_schema: integer, default: [80, 443] } }
                capabilities: { link: Link }
                requirements: [to: { capability: Link, node: Peer, count_range: [0, 2] }]
            service_template:
              inputs:
                names: { type: list, entry_schema: string, default: [] }
              node_templates:
                three: { type: Peer, count: 3 }
                one:
                  type: Peer
                  requirements:
                    - to: [three, 2]
                    - to: [three, 3]  #! requirement-mismatch (warning): the index 3 picks nothing, since indexes start at 0 and the count of `three` is 3
                none: { type: Peer, count: 0 }
                other:
                  type: Peer
                  requirements:
                    - to: none  #! requirement-mismatch (warning): the count of `none` is 0, so there is no such node
                    - to: [Peer, 0]  #! requirement-mismatch (warning): an index picks among the nodes of a template, but `Peer` is a type
              outputs:
                word: { value: { $get_input: [names, { $concat: [a] }] } }  #! function-arguments: an index is a whole number from 0 up, but this is a string
                a: { value: { $get_input: [names, 7] } }
                b: { value: { $get_input: [names, -1] } }  #! function-arguments: an index is a whole number from 0 up, but this is the number `-1`
                c: { value: { $get_property: [one, 1, ports] } }  #! function-arguments (warning): the index 1 picks nothing, since indexes start at 0 and the count of `one` is 1
                d: { value: { $get_property: [one, ports, 2] } }  #! function-arguments (warning): the index 2 picks nothing, since indexes start at 0 and the length of the list is 2
                e: { value: { $get_property: [one, RELATIONSHIP, to, 2, TARGET, ports] } }  #! function-arguments (warning): the index 2 picks nothing, since indexes start at 0 and the count of `to` is at most 2
        "});
    }
}
