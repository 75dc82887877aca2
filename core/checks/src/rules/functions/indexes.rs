//! An index picks nothing: from a list, from the nodes of a template, or from the relationships of a requirement
//! (2.0 section 10.3).
//!
//! An index may be a step of a function's path, or follow the target of a requirement, as in `host: [server, 2]`.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{NodeId, Owner, PathResolution, Relationship, SemanticModel, Target, TracedStep, ValueSite};
use tela_tosca::types::{ValueKinds, ValueShape};
use tela_yaml::{Node, ScalarKind};

use crate::Report;
use crate::inference::TypeInference;

pub(crate) fn check_call(model: SemanticModel, site: &ValueSite, call: &Call, report: &mut Report) {
    let is_getter = matches!(
        call.function(),
        FunctionKind::GetInput | FunctionKind::GetProperty | FunctionKind::GetAttribute
    );
    if is_getter {
        report.extend(index_of_wrong_kind(TypeInference::at(model, site), call));
    }

    let has_path = is_getter || call.name.as_str() == "$value";
    let is_number = |step: &Node| step.is(ScalarKind::Integer) || step.is(ScalarKind::Float);
    if has_path && call.arguments.iter().any(is_number) {
        let problem = negative_or_fractional_index(model, call)
            .or_else(|| index_past_nodes(model, call))
            .or_else(|| index_past_relationships(model, call, site.owner))
            .or_else(|| index_past_list(model, call, site.owner));
        report.extend(problem);
    }
}

pub(crate) fn check_relationship(model: SemanticModel, relationship: &Relationship, report: &mut Report) {
    report.extend(nonexistent_target(model, relationship));
}

/// Reports a boolean, or a call that gives no integer, as an index into a list. A word there is reported by `paths`.
fn index_of_wrong_kind(inference: TypeInference, call: &Call) -> Option<Diagnostic> {
    let model = inference.model;
    let version = model.version_at(call.name.span());
    let cannot_be_index = |step: &Node| {
        let is_boolean_or_call = step.boolean().is_some() || Call::from_node(step, version).is_some();
        is_boolean_or_call && !inference.kinds_of(step).may_be(ValueKinds::INTEGER)
    };
    let position = call.arguments.iter().position(cannot_be_index)?;

    let steps_before = &call.arguments[..position];
    let PathResolution::Value { schema, .. } = model.resolve_path(call.function(), steps_before, inference.owner)
    else {
        return None;
    };
    if !matches!(model.types.shape(&schema), ValueShape::List(_)) {
        return None;
    }
    let step = &call.arguments[position];
    Some(malformed_index(model, call, step, &inference.kinds_of(step).describe()))
}

fn negative_or_fractional_index(model: SemanticModel, call: &Call) -> Option<Diagnostic> {
    // In 1.x, a float may be the key of a map.
    let allows_floats = model.language_at(call.name.span()).has_yaml_1_1_values;
    let is_malformed =
        |step: &&Node| step.integer().is_some_and(i64::is_negative) || (step.is(ScalarKind::Float) && !allows_floats);
    let step = call.arguments.iter().find(is_malformed)?;
    Some(malformed_index(model, call, step, &step.describe()))
}

/// It is only a warning in 1.x, where tools in Python count a negative index from the end.
fn malformed_index(model: SemanticModel, call: &Call, step: &Node, actual: &str) -> Diagnostic {
    let message = format!("an index is a whole number from 0 up, but this is {actual}");
    Diagnostic::error(Rule::FunctionArguments, step.span(), message)
        .warning_if_lenient(model.language_at(call.name.span()))
}

/// Checks the `1` in `[server, 1, port]`.
fn index_past_nodes(model: SemanticModel, call: &Call) -> Option<Diagnostic> {
    let [head, index, _, ..] = call.arguments else {
        return None;
    };
    if !matches!(call.name.as_str(), "$get_property" | "$get_attribute") {
        return None;
    }
    let node = model.topology.node_id(head.text()?)?;
    index_past_node_count(model, Rule::FunctionArguments, node, index)
}

/// Checks the `1` in `[SELF, RELATIONSHIP, host, 1, TARGET, port]`.
fn index_past_relationships(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    if !model.language_at(call.name.span()).has_traversal_paths {
        return None;
    }
    model.trace_call(call, owner).into_iter().find_map(|step| {
        let TracedStep::Requirement(name, node_type) = step else {
            return None;
        };
        let max = model.types[node_type].requirements.get(&name)?.count.max?;
        let position = call
            .arguments
            .iter()
            .position(|argument| argument.span() == name.span())?;
        let index = call.arguments.get(position + 1)?;
        out_of_bounds(Rule::FunctionArguments, index, max, || {
            format!("the count of `{name}` is at most {max}")
        })
    })
}

/// Checks the `1` in `[SELF, ports, 1]`, if the list is written out.
fn index_past_list(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let PathResolution::Value {
        source: Some(source), ..
    } = model.topology.resolve_call(model.types, call, owner)
    else {
        return None;
    };
    // The default of an input says nothing of how long the list will be.
    if source.is_input_default {
        return None;
    }

    let mut value = &source.value;
    for step in &source.nested {
        let Some(items) = value.as_list() else {
            value = value.get(step.text()?)?;
            continue;
        };
        match items.get(usize::try_from(step.integer()?).ok()?) {
            Some(item) => value = item,
            None => return index_past_items(model, value, step),
        }
    }
    None
}

fn index_past_items(model: SemanticModel, list: &Node, index: &Node) -> Option<Diagnostic> {
    let length = list.items().len() as u64;
    let warning = out_of_bounds(Rule::FunctionArguments, index, length, || {
        format!("the length of the list is {length}")
    })?;
    if model.types.scope.file(list.span().file).is_builtin() {
        Some(warning)
    } else {
        Some(warning.related(list.span(), "the list is here"))
    }
}

/// Reports a requirement whose target is not among the nodes that are made from the template that it names.
fn nonexistent_target(model: SemanticModel, relationship: &Relationship) -> Option<Diagnostic> {
    let assignment = &relationship.assignment;
    let written = assignment.node.as_ref()?;
    match (relationship.target, &assignment.index) {
        (Target::Node(target), Some(index)) => index_past_node_count(model, Rule::RequirementMismatch, target, index),
        (Target::OfType(_), Some(index)) => {
            let message = format!("an index picks among the nodes of a template, but `{written}` is a type");
            Some(Diagnostic::warning(Rule::RequirementMismatch, index.span(), message))
        }
        (Target::Node(target), None) => {
            let is_zero = |count: &Option<Node>| count.as_ref().and_then(Node::integer) == Some(0);
            let has_no_nodes = |node: NodeId| is_zero(&model.topology[node].template.count);
            let needs_target =
                !assignment.is_optional && !is_zero(&assignment.count) && !has_no_nodes(relationship.source);
            (needs_target && has_no_nodes(target)).then(|| {
                let message = format!("the count of `{written}` is 0, so there is no such node");
                Diagnostic::warning(Rule::RequirementMismatch, written.span(), message)
            })
        }
        _ => None,
    }
}

fn index_past_node_count(model: SemanticModel, rule: Rule, node: NodeId, index: &Node) -> Option<Diagnostic> {
    let template = &model.topology[node].template;
    if template.assignments.is_incomplete {
        return None;
    }
    let count = match &template.count {
        Some(count) => u64::try_from(count.integer()?).ok()?,
        None => 1,
    };
    out_of_bounds(rule, index, count, || {
        format!("the count of `{}` is {count}", template.name)
    })
}

/// A warning if an index is not below a count. `explanation` ends the sentence "indexes start at 0 and …".
fn out_of_bounds(rule: Rule, index: &Node, count: u64, explanation: impl FnOnce() -> String) -> Option<Diagnostic> {
    let position = u64::try_from(index.integer()?).ok()?;
    if position < count {
        return None;
    }
    let message = format!(
        "the index {position} picks nothing, since indexes start at 0 and {}",
        explanation()
    );
    Some(Diagnostic::warning(rule, index.span(), message))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
