//! Collects what a document says about a service. Values are given as they are written, since a reader compares them with
//! the file.

use std::collections::BTreeMap;

use tela_diagram::Graph;
use tela_formats::package::is_secret_name;
use tela_rehearsal::{Outcome, Scenario, rehearse};
use tela_text::{Severity, path};
use tela_tosca::ast::{AssignedValues, Call, GroupOrPolicy};
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_tosca::types::Properties;
use tela_yaml::{Name, Node, Value};

use super::secrets::Secrets;
use super::{Cell, Part};
use crate::Problem;

/// A map gets a row for each of its entries, down to this depth.
const MAX_DEPTH: usize = 4;

pub(super) fn parts(model: SemanticModel, graph: &Graph, problems: &[Problem], title: &str) -> Vec<Part> {
    let mut writer = Writer {
        model,
        parts: vec![Part::Heading(1, title.to_owned())],
        secrets: Secrets::default(),
    };
    let (topology, document) = (model.topology, model.entry().document());
    writer.add_description(document.root.as_ref());
    if description_of(document.service_node()) != description_of(document.root.as_ref()) {
        writer.add_description(document.service_node());
    }
    writer.parts.extend((!graph.nodes.is_empty()).then_some(Part::Picture));

    writer.add_parameters("Inputs", &["Input", "Type", "Default", "Description"], &topology.inputs);
    writer.parts.push(Part::Heading(2, "Nodes".to_owned()));
    for node in topology.node_ids() {
        writer.add_node(node);
    }
    writer.add_groupings("Groups", "members", &topology.service.groups);
    writer.add_groupings("Policies", "targets", &topology.service.policies);
    writer.add_parameters(
        "Outputs",
        &["Output", "Type", "Value", "Description"],
        &topology.outputs,
    );
    writer.add_order_of_deployment();
    writer.add_problems(problems);
    writer.parts
}

struct Writer<'a> {
    model: SemanticModel<'a>,
    parts: Vec<Part>,
    secrets: Secrets,
}

fn description_of(body: Option<&Node>) -> Option<&str> {
    Some(body?.get("description")?.text()?.trim()).filter(|text| !text.is_empty())
}

fn code(text: impl ToString) -> Cell {
    Cell::Code(text.to_string())
}

fn names_cell<'n>(names: impl IntoIterator<Item = &'n str>) -> Cell {
    Cell::Code(Vec::from_iter(names).join(", "))
}

impl Writer<'_> {
    fn add_description(&mut self, body: Option<&Node>) {
        self.parts
            .extend(description_of(body).map(|text| Part::Paragraph(text.to_owned())));
    }

    fn value_cell(&mut self, value: &Node, is_secret: bool) -> Cell {
        match self
            .secrets
            .without_secrets(value, is_secret, self.model.version_at(value.span()))
        {
            Value::Text(text) => Cell::Code(text.trim_end().to_owned()),
            value => code(value),
        }
    }

    fn add_parameters(&mut self, title: &str, headings: &'static [&'static str], parameters: &Properties) {
        let mut rows = Vec::new();
        for (name, parameter) in parameters {
            let schema = &parameter.schema;
            rows.push(vec![
                code(name),
                code(
                    schema
                        .data_type
                        .map(|_| self.model.types.describe_schema(schema))
                        .unwrap_or_default(),
                ),
                match parameter.fixed_or_default() {
                    Some(value) => self.value_cell(value, is_secret_name(name)),
                    None => Cell::Prose(if parameter.needs_value() { "required" } else { "" }.to_owned()),
                },
                Cell::Prose(parameter.description.as_deref().unwrap_or_default().to_owned()),
            ]);
        }
        if !rows.is_empty() {
            self.parts
                .extend([Part::Heading(2, title.to_owned()), Part::Table(headings, rows)]);
        }
    }

    fn add_node(&mut self, node: NodeId) {
        let topology = self.model.topology;
        let template = &topology[node].template;
        let mut rows = Vec::new();
        self.add_value_rows("", &template.assignments.properties, &mut rows);
        for (name, capability) in &template.capabilities {
            self.add_value_rows(&format!("{name} › "), &capability.properties, &mut rows);
        }
        for relationship in topology.relationships_of(node) {
            let target = match relationship.target.node() {
                Some(target) => code(topology.name(target)),
                None => Cell::Prose("found at deployment".to_owned()),
            };
            rows.push(vec![code(format!("{} →", relationship.assignment.name)), target]);
        }
        self.add_template(&template.name, template.type_name.as_ref(), &template.body, rows);
    }

    fn add_groupings(&mut self, title: &str, members_keyname: &str, groupings: &[GroupOrPolicy]) {
        self.parts
            .extend((!groupings.is_empty()).then(|| Part::Heading(2, title.to_owned())));
        for grouping in groupings {
            let mut rows = vec![vec![
                code(members_keyname),
                names_cell(grouping.members.iter().map(Name::as_str)),
            ]];
            self.add_value_rows("", &grouping.assignments.properties, &mut rows);
            if !grouping.triggers.is_empty() {
                rows.push(vec![
                    code("triggers"),
                    names_cell(grouping.triggers.iter().map(|trigger| trigger.name.as_str())),
                ]);
            }
            self.add_template(&grouping.name, grouping.type_name.as_ref(), &grouping.body, rows);
        }
    }

    fn add_template(&mut self, name: &str, type_name: Option<&Name>, body: &Node, mut rows: Vec<Vec<Cell>>) {
        self.parts.push(Part::Heading(3, name.to_owned()));
        self.add_description(Some(body));
        rows.insert(0, vec![code("type"), code(type_name.map_or("", Name::as_str))]);
        self.parts.push(Part::Table(&["Name", "Value"], rows));
    }

    fn add_value_rows(&mut self, prefix: &str, values: &AssignedValues, rows: &mut Vec<Vec<Cell>>) {
        for (name, value) in values.iter() {
            self.add_rows_of(format!("{prefix}{name}"), value, is_secret_name(name), MAX_DEPTH, rows);
        }
    }

    fn add_rows_of(&mut self, label: String, value: &Node, is_secret: bool, depth: usize, rows: &mut Vec<Vec<Cell>>) {
        let is_call = Call::from_node(value, self.model.version_at(value.span())).is_some();
        let is_variable = value.get("name").is_some() && value.get("value").is_some();
        if depth == 0 || is_call || is_variable || value.entries().is_empty() {
            let cell = self.value_cell(value, is_secret);
            return rows.push(vec![Cell::Code(label), cell]);
        }
        for entry in value.entries() {
            let key = entry.key.text().unwrap_or_default();
            self.add_rows_of(
                format!("{label} › {key}"),
                &entry.value,
                is_secret || is_secret_name(key),
                depth - 1,
                rows,
            );
        }
    }

    /// The nodes in the order in which a rehearsal of a first deployment has them running.
    fn add_order_of_deployment(&mut self) {
        let rehearsal = rehearse(self.model, &Scenario::default(), None);
        let mut by_round: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for node in &rehearsal.node_outcomes {
            if node.abstract_node.is_none() && node.outcome == Outcome::Applied {
                by_round.entry(node.round).or_default().push(&node.name);
            }
        }
        self.parts.push(Part::Heading(2, "Order of deployment".to_owned()));
        for cycle in &rehearsal.cycles {
            self.parts.push(Part::Paragraph(format!(
                "These nodes wait for each other, and are never deployed: {}.",
                cycle.join(", ")
            )));
        }
        let row = |(stage, nodes): (usize, Vec<&str>)| vec![Cell::Prose(stage.to_string()), names_cell(nodes)];
        self.parts.push(Part::Table(
            &["Stage", "Nodes that have started"],
            (1..).zip(by_round.into_values()).map(row).collect(),
        ));
    }

    /// This comes last, so that the secrets among the values are known.
    fn add_problems(&mut self, problems: &[Problem]) {
        let row = |problem: &Problem| {
            let severity = if problem.severity == Severity::Error {
                "error"
            } else {
                "warning"
            };
            let file = path::relative(&self.model.entry().path, &problem.region.file);
            let place = format!("{file}:{}", problem.region.start.line);
            vec![
                Cell::Prose(severity.to_owned()),
                Cell::Code(place),
                Cell::Prose(self.secrets.censor(&problem.message).replace('`', "")),
            ]
        };
        let content = if problems.is_empty() {
            Part::Paragraph("No problems.".to_owned())
        } else {
            Part::Table(&["Severity", "Place", "Problem"], problems.iter().map(row).collect())
        };
        self.parts.extend([Part::Heading(2, "Problems".to_owned()), content]);
    }
}
