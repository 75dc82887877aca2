//! `not_literal`: the value of a property is not written in the files.
//!
//! A password is no less in the repository for being the default of an input, or for being put together with `concat`. So
//! functions are followed, and a value is literal if no part of it has to come from the deployment. No message quotes it.

use tela_text::collections::HashSet;
use tela_tosca::ast::{Assignments, Call, FunctionKind};
use tela_tosca::topology::{Owner, PathResolution, SemanticModel};
use tela_tosca::types::{Members, built_in_signature};
use tela_yaml::Node;

use super::{Subject, Verdict, Violation};

/// `path` is the name of a property. A capability may come before it and keys after it, as in `admin.credential.token`.
pub(super) fn judge(subject: &Subject, path: &str) -> Verdict {
    let Some(value) = written_value(subject, path) else {
        return Verdict::Met;
    };
    let Some(literal) = first_literal(subject.model, value, subject.owner) else {
        return Verdict::Met;
    };
    let span = if subject.contains(value.span()) {
        value.span()
    } else {
        subject.name_span()
    };
    let finding = format!("`{path}` of {} is written in the files", subject.describe());
    let is_elsewhere = !span.contains(literal.span());
    Verdict::Broken(vec![Violation {
        related: is_elsewhere.then(|| (literal.span(), "its value comes from here".to_owned())),
        ..Violation::new(span, finding)
    }])
}

fn written_value<'a>(subject: &Subject<'a>, path: &str) -> Option<&'a Node> {
    let &Subject { model, owner, node } = subject;
    let of_subject = value_in(
        model,
        model.members_of_owner(owner)?,
        model.assignments_of_owner(owner),
        path,
    );
    of_subject.or_else(|| {
        let (name, rest) = path.split_once('.').filter(|_| owner == Owner::Node(node))?;
        let capability = model.type_of(node)?.capabilities.get(name)?;
        let assignments = model.topology[node].template.capability(name);
        value_in(model, &capability.members, assignments.map(AsRef::as_ref), rest)
    })
}

fn value_in<'a>(
    model: SemanticModel<'a>,
    members: &'a Members,
    assignments: Option<&'a Assignments>,
    path: &str,
) -> Option<&'a Node> {
    let value_of = |name: &str| {
        let assigned = assignments.and_then(|assignments| assignments.property(name));
        assigned.or_else(|| model.implied_value(members.properties.get(name)?))
    };
    value_of(path).or_else(|| {
        let (name, keys) = path.split_once('.')?;
        // A function gives the whole of a map, so it is judged as a whole.
        let step = |value: &'a Node, key| {
            if model.call_at(value).is_some() {
                Some(value)
            } else {
                value.get(key)
            }
        };
        keys.split('.').try_fold(value_of(name)?, step)
    })
}

/// The first scalar of a value that is wholly written in the files. Returns `None` for any other value, and for an empty one.
fn first_literal(model: SemanticModel, value: &Node, owner: Owner) -> Option<Node> {
    let mut first = None;
    let mut seen = HashSet::default();
    let mut pending = vec![(value.clone(), owner)];
    while let Some((value, owner)) = pending.pop() {
        if !seen.insert((value.span(), owner)) {
            continue;
        }
        if let Some(call) = model.call_at(&value) {
            pending.extend(operands(model, &call, owner)?.into_iter().rev());
        } else if model.types.scope.is_script_call(&value) {
            return None;
        } else if value.scalar().is_none() {
            let parts = value
                .items()
                .iter()
                .chain(value.entries().iter().map(|entry| &entry.value));
            pending.extend(parts.rev().map(|part| (part.clone(), owner)));
        } else if !value.is_null() && value.text() != Some("") {
            first.get_or_insert(value);
        }
    }
    first
}

/// The values that the result of a call is made of. Returns `None` if the deployment supplies it.
fn operands(model: SemanticModel, call: &Call, owner: Owner) -> Option<Vec<(Node, Owner)>> {
    match call.function() {
        // This looks at the definition, since a trial value is not part of the service.
        FunctionKind::GetInput => {
            let name = call.head()?;
            model.topology.log_read(owner, &name);
            let default = model.topology.inputs.get(&name)?.fixed_or_default()?;
            Some(vec![(default.clone(), Owner::Service)])
        }
        FunctionKind::GetProperty => match model.topology.resolve_call(model.types, call, owner) {
            PathResolution::Value {
                source: Some(source), ..
            } => Some(vec![(source.value, source.owner)]),
            _ => None,
        },
        FunctionKind::Other if !call.arguments.is_empty() => {
            built_in_signature(call.bare_name(), model.version_at(call.name.span()))?;
            Some(
                call.arguments
                    .iter()
                    .map(|argument| (argument.clone(), owner))
                    .collect(),
            )
        }
        _ => None,
    }
}
