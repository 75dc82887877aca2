//! Writes a service on the built-in profile for Compose as a Compose file.
//!
//! This file has the outline of the result. `values` writes the properties, and `relationships` the requirements.
//! `limits` finds what Compose cannot express.

mod limits;
mod relationships;
mod values;

use serde::{Deserialize, Serialize};
use tela_checks::summary;
use tela_text::{Severity, Span};
use tela_tosca::ast::GroupOrPolicy;
use tela_tosca::compose::{Inexpressible, Kind, ValueReader};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Owner, SemanticModel};
use tela_yaml::{Node, Path, Value};

use super::notation::Notation;
use super::places::{Moves, Place};
use crate::upgrade::Remark;

/// A service as a Compose file. All regions are in the files of the service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComposeExport {
    /// The text of the Compose file.
    pub text: String,
    /// What the service has beside its nodes, and Compose has no place for.
    pub left_out: Vec<Remark>,
    /// The errors of the service.
    pub errors: Vec<Remark>,
}

type ExportResult<T> = Result<T, Inexpressible>;

/// Exports a service. The error has a remark for each node that Compose cannot express, which starts with its name.
///
/// `diagnostics` are those of the service, of which the result lists the errors.
pub fn export_compose(model: SemanticModel, diagnostics: &[Diagnostic]) -> Result<ComposeExport, Vec<Remark>> {
    let remark = |span: Span, message: String| Remark {
        region: model.region(span),
        message,
    };
    let errors_among = |problems: Vec<Diagnostic>| -> Vec<Remark> {
        let errors = problems
            .into_iter()
            .filter(|problem| problem.severity == Severity::Error);
        errors.map(|error| remark(error.span, error.message)).collect()
    };
    let Some(root) = model
        .entry()
        .document()
        .root
        .as_ref()
        .filter(|_| !model.topology.service.is_incomplete)
    else {
        return Err(errors_among(summary::check(model)));
    };

    let mut file = Value::map([]);
    let mut moves = Moves::default();
    let mut refusals = Vec::new();
    let mut refuse = |name: &str, error: Inexpressible| {
        refusals.push(remark(
            error.span,
            format!("`{name}` cannot be exported: {}", error.reason),
        ));
    };

    let project = limits::project_policy(model);
    if let Some((index, policy, type_id)) = project {
        match Exporter::new(model, &policy.body, &mut moves).project(index, policy, type_id) {
            Ok(keys) => file = keys,
            Err(error) => refuse(&policy.name, error),
        }
    }
    let has_includes = file.get("include").is_some();
    let mut sections = Kind::ALL.map(|_| Vec::new());
    for node in model.topology.node_ids() {
        let template = &model.topology[node].template;
        let exported = limits::kind_of(model, node, has_includes).and_then(|kind| {
            let Some(kind) = kind else { return Ok(()) };
            let body = Exporter::new(model, &template.body, &mut moves).node(node, kind)?;
            sections[kind as usize].push((Value::text(model.compose_key(node)), body));
            Ok(())
        });
        if let Err(error) = exported {
            refuse(&template.name, error);
        }
    }
    if !refusals.is_empty() {
        return Err(refusals);
    }

    for (kind, entries) in Kind::ALL.into_iter().zip(sections) {
        if !entries.is_empty() || (kind == Kind::Service && !has_includes) {
            file.set_at_keys(&[kind.section()], Value::Map { entries, flow: false });
        }
    }
    let separated = [Path::default(), Path::of(&[Kind::Service.section()])];
    let left_out = limits::left_out(model, project.map(|(index, ..)| index));
    let problems = summary::summarise(model, diagnostics);
    Ok(ComposeExport {
        text: moves.write(&file, &separated, model.entry().source.text(), root),
        left_out: left_out
            .into_iter()
            .map(|(span, message)| remark(span, message))
            .collect(),
        errors: errors_among(problems.into_iter().map(|problem| problem.first).collect()),
    })
}

/// Writes one node, or the policy for the whole project.
struct Exporter<'a, 'm> {
    model: SemanticModel<'a>,
    reader: ValueReader<'a>,
    notation: Notation,
    moves: &'m mut Moves,
}

impl<'a, 'm> Exporter<'a, 'm> {
    fn new(model: SemanticModel<'a>, template: &Node, moves: &'m mut Moves) -> Self {
        Self {
            model,
            reader: ValueReader::new(model),
            notation: Notation::read(template),
            moves,
        }
    }

    fn project(&mut self, index: usize, policy: &GroupOrPolicy, type_id: TypeId) -> ExportResult<Value> {
        let policy_path = Path::of(&["service_template", "policies"])
            .join(index)
            .join(policy.name.as_str());
        let place = Place {
            compose: Path::default(),
            tosca: policy_path.join("properties"),
        };
        self.record(
            &policy.assignments.properties,
            &self.model.types[type_id].members,
            Owner::Service,
            &place,
        )
    }

    fn node(&mut self, node: NodeId, kind: Kind) -> ExportResult<Value> {
        let typed = &self.model.topology[node];
        let place = Place {
            compose: Path::of(&[kind.section(), self.model.compose_key(node)]),
            tosca: Path::of(&["service_template", "node_templates", &typed.template.name]),
        };
        self.moves.add(&place.tosca, &place.compose);

        let members = self.model.types.members(typed.type_id);
        let assigned = &typed.template.assignments.properties;
        let mut body = self.record(assigned, &members, Owner::Node(node), &place.under("properties"))?;
        if kind == Kind::Service {
            self.add_relationships(node, &mut body, &place)?;
            shorten_build(&mut body);
        }
        Ok(body)
    }
}

/// Writes `build: ./app` if the context is all that a build has.
fn shorten_build(service: &mut Value) {
    if let Some(build) = service.at_mut(&Path::of(&["build"]))
        && let Some(context) = build.get("context").filter(|_| build.entries().len() == 1)
    {
        *build = context.clone();
    }
}

fn inexpressible<T>(span: Span, reason: impl Into<String>) -> ExportResult<T> {
    Err(Inexpressible {
        span,
        reason: reason.into(),
    })
}
