//! Forms write what was typed, where it was meant, and leave the rest alone.

mod comments;
mod controls;
mod stale;
mod typing;

use tela_core::view::{Field, Form};
use tela_core::{Analysis, Change, Edit, EditError, Project, Reach, Source, Subject};

const SERVICE_2: &str = include_str!("service-2.0.yaml");
/// It has no line break at its end.
const SERVICE_1: &str = include_str!("service-1.3.yaml");

/// A service with its trial values.
#[derive(Clone)]
struct Texts {
    service: String,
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
        project.try_inputs("trial", self.trial.as_str());
        project.analyse("main.yaml").unwrap()
    }

    fn edited(&self, analysis: &Analysis, edit: &Edit) -> Result<Self, EditError> {
        let Change { mut files, trial, .. } = analysis.edit(edit, Reach::Ask)?;
        let text = |new: Option<Source>, old: &str| new.map_or(old.to_owned(), |new| new.text().to_owned());
        Ok(Self {
            service: text(files.pop().map(|(_, edit)| edit.source()), &self.service),
            trial: text(trial, &self.trial),
        })
    }
}

/// The way to a field: its form, and the labels that lead to it.
#[derive(Clone, Debug)]
struct Address {
    subject: Subject,
    labels: Vec<String>,
}

impl Address {
    fn find(&self, analysis: &Analysis) -> Option<Field> {
        let form = analysis.form(&self.subject)?;
        let (mut fields, mut found) = (form.sections.as_slice(), None);
        for label in &self.labels {
            let field = fields.iter().find(|field| field.label == *label)?;
            (fields, found) = (field.control.fields(), Some(field));
        }
        found.cloned()
    }
}

fn all_forms(analysis: &Analysis) -> Vec<Form> {
    let graph = analysis.graph().unwrap();
    let mut subjects = vec![Subject::Service];
    subjects.extend(graph.nodes.iter().map(|node| Subject::Node(node.name.clone())));
    for edge in &graph.edges {
        subjects.push(Subject::Relationship {
            source: edge.source.clone(),
            position: edge.position,
        });
    }
    subjects.extend(graph.groups.iter().map(|group| Subject::Group(group.name.clone())));
    subjects.extend(graph.policies.iter().map(|policy| Subject::Policy(policy.name.clone())));
    let own_types = analysis.types().into_iter().filter(|entry| entry.is_editable);
    subjects.extend(own_types.map(|entry| Subject::Type(entry.kind, entry.name)));
    subjects.iter().map(|subject| analysis.form(subject).unwrap()).collect()
}

/// Every field of every form.
fn all_fields(analysis: &Analysis) -> Vec<(Address, Field)> {
    fn gather(outer: &Address, fields: &[Field], all: &mut Vec<(Address, Field)>) {
        for field in fields {
            let mut address = outer.clone();
            address.labels.push(field.label.clone());
            all.push((address.clone(), field.clone()));
            gather(&address, field.control.fields(), all);
        }
    }
    let mut all = Vec::new();
    for Form { subject, sections, .. } in all_forms(analysis) {
        gather(
            &Address {
                subject,
                labels: Vec::new(),
            },
            &sections,
            &mut all,
        );
    }
    all
}
