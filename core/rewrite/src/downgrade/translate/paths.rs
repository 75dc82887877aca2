//! Translates the path of a function. A 1.3 path has no keywords after its start, and follows at most one requirement.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::grammar::Version;
use tela_tosca::topology::{Owner, PathResolution};
use tela_yaml::{Node, Value};

use super::Translator;

/// A 2.0 path, taken apart at its keywords.
struct PathParts<'n> {
    /// `SELF`, `SOURCE`, `TARGET` or the name of a template.
    start: &'n str,
    /// The requirements that lead on from there, each to its first target.
    requirements: Vec<&'n str>,
    /// What is left: perhaps the name of a capability, then that of a value, and then the steps into that value.
    rest: &'n [Node],
}

impl Translator<'_> {
    pub(super) fn translate_path(&mut self, call: &Call) -> Value {
        let parts = split_path(call.arguments);
        // Every tool finds a node by its name, and they differ in how they follow a requirement.
        let stays_at_start = parts.as_ref().is_some_and(|parts| parts.requirements.is_empty());
        let by_name = (!stays_at_start)
            .then(|| self.path_from_last_node(call.function(), call.arguments))
            .flatten();
        let steps = by_name.or_else(|| self.path_by_requirements(parts?));
        self.path_or_loss(steps, call.arguments)
    }

    /// The path to the attribute that stores the output of an operation.
    pub(super) fn translate_output_path(&mut self, path: &Node) -> Value {
        let steps = split_path(path.items()).and_then(|parts| self.path_by_requirements(parts));
        self.path_or_loss(steps, path.items())
    }

    fn path_or_loss(&mut self, steps: Option<Vec<Value>>, written: &[Node]) -> Value {
        let steps = steps.unwrap_or_else(|| {
            self.lose("this path");
            written.iter().map(Value::of).collect()
        });
        Value::list(steps).in_flow()
    }

    /// The path that starts at the node where the written one ends, if the design determines that node.
    fn path_from_last_node(&mut self, function: FunctionKind, path: &[Node]) -> Option<Vec<Value>> {
        let gathers_list = path.iter().any(|step| step.text() == Some("ALL"));
        if self.owner == Owner::Type || gathers_list || function == FunctionKind::GetArtifact {
            return None;
        }
        let PathResolution::Value { end: Some(end), .. } = self.model.resolve_path(function, path, self.owner) else {
            return None;
        };
        let mut steps = vec![Value::text(self.model.topology.name(end.node))];
        steps.extend(end.member.to_steps(Version::V1_3));
        steps.extend(end.nested.iter().map(|step| self.translate_value(step)));
        Some(steps)
    }

    fn path_by_requirements(
        &mut self,
        PathParts {
            start,
            requirements,
            rest,
        }: PathParts,
    ) -> Option<Vec<Value>> {
        let first_steps = match requirements[..] {
            [] => vec![start],
            [_, ..] if start == "SELF" && requirements.iter().all(|&name| name == "host") => vec!["HOST"],
            [requirement] => vec![start, requirement],
            _ => return None,
        };
        let first_steps = first_steps.into_iter().map(Value::text);
        Some(
            first_steps
                .chain(rest.iter().map(|step| self.translate_value(step)))
                .collect(),
        )
    }
}

/// Returns `None` for a path that has no form in 1.3, such as one with `ALL` or with an index other than 0.
fn split_path(path: &[Node]) -> Option<PathParts<'_>> {
    let (first, mut rest) = path.split_first()?;
    let mut start = first
        .text()
        .filter(|_| Call::from_node(first, Version::V2_0).is_none())?;
    let mut requirements = Vec::new();
    rest = without_first_index(rest)?;

    let keyword = |steps: &[Node], expected: &str| steps.len() > 1 && steps[0].text() == Some(expected);
    if let Some(end) = ["SOURCE", "TARGET"]
        .into_iter()
        .find(|end| start == "SELF" && keyword(rest, end))
    {
        (start, rest) = (end, &rest[1..]);
    }
    while keyword(rest, "RELATIONSHIP") {
        requirements.push(rest[1].text()?);
        rest = without_first_index(&rest[2..])?;
        if keyword(rest, "TARGET") {
            rest = &rest[1..];
        }
    }
    if keyword(rest, "CAPABILITY") {
        // Directly after a relationship the keyword means its capability, which `SELF` in 1.3 cannot reach.
        if requirements.is_empty() && rest.len() == 2 {
            return None;
        }
        rest = &rest[1..];
    }
    (!keyword(rest, "SOURCE") && !keyword(rest, "TARGET")).then_some(PathParts {
        start,
        requirements,
        rest,
    })
}

fn without_first_index(steps: &[Node]) -> Option<&[Node]> {
    match steps {
        [index, rest @ ..] if index.integer() == Some(0) && !rest.is_empty() => Some(rest),
        [index, _, ..]
            if index.integer().is_some()
                || index.text() == Some("ALL")
                || Call::from_node(index, Version::V2_0).is_some() =>
        {
            None
        }
        _ => Some(steps),
    }
}
