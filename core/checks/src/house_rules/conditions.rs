//! `holds`: a condition of TOSCA 2.0 is true, with the node or the relationship as its `SELF`.

use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Evaluator, PathResolution, SemanticModel};
use tela_tosca::types::ConstValue;
use tela_yaml::{Node, Value};

use super::{Subject, Verdict};

pub(super) fn judge(
    model: SemanticModel,
    condition: &Node,
    subjects: &[Subject],
    mistakes: &mut Vec<Diagnostic>,
) -> Vec<Verdict> {
    let mut evaluator = Evaluator::new(model);
    let reads = model.getter_calls_in(condition);
    let mut verdicts = Vec::new();
    for subject in subjects {
        let verdict = match evaluator.evaluate_test(condition, subject.owner).boolean() {
            Some(true) => Verdict::Met,
            Some(false) => violation(subject, failing_part(&mut evaluator, subject, condition)),
            None => {
                let has_value = |read: &Call| {
                    let value = evaluator.evaluate_test(read.node, subject.owner);
                    value != ConstValue::Null && value.to_yaml().is_some()
                };
                if reads.iter().all(has_value) {
                    mistakes.push(incomputable(subject, condition));
                }
                Verdict::Undecided
            }
        };
        verdicts.push(verdict);
    }
    verdicts
}

/// The first operand of an `$and` that is false, at any depth, or else the whole condition.
fn failing_part<'c>(evaluator: &mut Evaluator, subject: &Subject, mut condition: &'c Node) -> &'c Node {
    let mut is_false = |operand: &&Node| evaluator.evaluate_test(operand, subject.owner).boolean() == Some(false);
    while let Some(operands) = condition.get("$and")
        && let Some(operand) = operands.items().iter().find(&mut is_false)
    {
        condition = operand;
    }
    condition
}

/// It is reported at the first value that the condition reads from the subject's own text. That value may be a secret, so
/// the message does not quote it.
fn violation(subject: &Subject, condition: &Node) -> Verdict {
    let model = subject.model;
    let written_at = |read: &Call| match model.topology.resolve_call(model.types, read, subject.owner) {
        PathResolution::Value {
            source: Some(source), ..
        } => Some(source.value.span()),
        _ => None,
    };
    let reads = model.getter_calls_in(condition);
    let span = reads.iter().filter_map(written_at).find(|&span| subject.contains(span));
    let finding = format!(
        "{} does not meet `{}`",
        subject.describe(),
        Value::of(condition).in_flow()
    );
    Verdict::broken(span.unwrap_or(subject.name_span()), finding)
}

/// Without this, a rule that compares a number with a string would let every node pass.
fn incomputable(subject: &Subject, condition: &Node) -> Diagnostic {
    let message = "this condition gives neither true nor false, although all that it reads is known";
    Diagnostic::warning(Rule::Settings, condition.span(), message)
        .help("the arguments of a function may be of the wrong type")
        .related(subject.name_span(), "it was tried here")
}
