//! Forms write what was typed, at the right place, and leave the rest of the file alone.
//!
//! [`typing`] and [`comments`] go through every field of two services, with the functions in this file. [`controls`]
//! and [`definitions`] have examples for single kinds of field, and [`stale`] has edits from a form that is out of date.

mod comments;
mod controls;
mod definitions;
mod stale;
mod typing;

use tela_core::view::{Field, Form};
use tela_core::{Analysis, Edit, EditError, Project, Reach, Subject};

use crate::harness::{relationship, step};

/// A service that has every kind of field, and strings in every style.
const SERVICE_2_0: &str = include_str!("service-2.0.yaml");
/// A smaller service with what only 1.x has. It has no line break at its end.
const SERVICE_1_3: &str = include_str!("service-1.3.yaml");

/// The two texts that a form can change.
#[derive(Clone)]
struct Texts {
    service: String,
    /// The values that are tried for the inputs.
    trial: String,
}

impl Texts {
    fn new(service: &str) -> Self {
        Self {
            service: service.to_owned(),
            trial: String::new(),
        }
    }

    fn analyse(&self) -> Analysis {
        let mut project = Project::new();
        project.insert("main.yaml", self.service.as_str());
        project.set_trial_values("trial", self.trial.as_str());
        project.analyse("main.yaml").unwrap()
    }

    /// The texts after an edit. `analysis` must be that of these texts.
    fn edited(&self, analysis: &Analysis, edit: &Edit) -> Result<Self, EditError> {
        let change = analysis.edit(edit, Reach::Ask)?;
        let mut edited = self.clone();
        for (path, file_edit) in &change.files {
            assert_eq!(path, "main.yaml");
            edited.service = file_edit.text();
        }
        if let Some(trial) = &change.trial_values {
            edited.trial = trial.text().to_owned();
        }
        Ok(edited)
    }
}

/// Where a field is: its form, and the labels that lead to it. Unlike a slot, it can be looked up again after an edit.
#[derive(Clone, Debug)]
struct FieldPath {
    subject: Subject,
    labels: Vec<String>,
}

impl FieldPath {
    fn find(&self, analysis: &Analysis) -> Option<Field> {
        let form = analysis.form(&self.subject)?;
        let mut fields = form.sections.as_slice();
        let mut found = None;
        for label in &self.labels {
            let field = fields.iter().find(|field| field.label == *label)?;
            fields = field.control.fields();
            found = Some(field);
        }
        found.cloned()
    }
}

/// The form of the service, and of each node, relationship, group, policy, workflow, step and editable type.
fn all_forms(analysis: &Analysis) -> Vec<Form> {
    assert!(analysis.is_readable(), "{:?}", analysis.problems());
    let graph = analysis.graph().unwrap();
    let mut subjects = vec![Subject::Service];
    subjects.extend(graph.nodes.iter().map(|node| Subject::Node(node.name.clone())));
    subjects.extend(graph.edges.iter().map(|edge| relationship(&edge.source, edge.position)));
    subjects.extend(graph.groups.iter().map(|group| Subject::Group(group.name.clone())));
    subjects.extend(graph.policies.iter().map(|policy| Subject::Policy(policy.name.clone())));
    for workflow in &graph.workflows {
        subjects.push(Subject::Workflow(workflow.clone()));
        let steps = analysis.workflow_graph(workflow).unwrap().nodes;
        subjects.extend(steps.iter().map(|card| step(workflow, &card.name)));
    }
    let editable_types = analysis.types().into_iter().filter(|entry| entry.is_editable);
    subjects.extend(editable_types.map(|entry| Subject::Type(entry.kind, entry.name)));
    subjects.iter().map(|subject| analysis.form(subject).unwrap()).collect()
}

/// Every field of every form, including the fields inside others.
fn all_fields(analysis: &Analysis) -> Vec<(FieldPath, Field)> {
    let mut found = Vec::new();
    for form in all_forms(analysis) {
        let root = FieldPath {
            subject: form.subject,
            labels: Vec::new(),
        };
        collect_fields(&root, &form.sections, &mut found);
    }
    found
}

fn collect_fields(parent: &FieldPath, fields: &[Field], found: &mut Vec<(FieldPath, Field)>) {
    for field in fields {
        let mut path = parent.clone();
        path.labels.push(field.label.clone());
        found.push((path.clone(), field.clone()));
        collect_fields(&path, field.control.fields(), found);
    }
}
