//! A project under test, whose first file is the one that is open.

use tela_core::view::{Control, Field};
use tela_core::{Analysis, Edit, EditError, Flattened, Project, Reach, Severity, Subject};

pub const V1: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
pub const V2: &str = "tosca_definitions_version: tosca_2_0\n";

pub const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
capability_types:
  Host: { properties: { cpus: { type: integer, default: 1 } } }
  Http: { properties: { port: { type: integer, required: false } } }
relationship_types:
  HostedOn: {}
  Uses: { properties: { weight: { type: integer, required: false } } }
node_types:
  Machine:
    properties: { zone: { type: string, required: false } }
    attributes: { ip: { type: string } }
    capabilities: { host: Host }
  App:
    properties:
      port: { type: integer, required: false }
      note: { type: string, required: false }
    attributes: { url: { type: string } }
    capabilities: { http: Http, admin: Http }
    requirements:
      - host: { capability: Host, relationship: HostedOn, count_range: [1, 1] }
      - uses: { capability: Http, relationship: Uses }
  Shop:
    properties:
      size: { type: integer, required: false }
    attributes: { url: { type: string } }
    capabilities: { http: Http }
    requirements:
      - host: { capability: Host, relationship: HostedOn, count_range: [1, 1] }
      - uses: { capability: Http, relationship: Uses }
";

/// A 2.0 file that imports [`TYPES`], with the body of its service template.
pub fn service(body: &str) -> String {
    let lines = body.lines().map(|line| {
        if line.is_empty() {
            "\n".to_owned()
        } else {
            format!("  {line}\n")
        }
    });
    format!(
        "{V2}imports: [types.yaml]\nservice_template:\n{}",
        lines.collect::<String>()
    )
}

pub struct Workbench {
    pub project: Project,
    pub entry: String,
}

impl Workbench {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut project = Project::new();
        project.insert("types.yaml", TYPES);
        files.iter().for_each(|(path, text)| project.insert(path, *text));
        Self {
            project,
            entry: files[0].0.to_owned(),
        }
    }

    pub fn analyse(&self) -> Analysis {
        self.project.analyse(&self.entry).unwrap()
    }

    pub fn text(&self, path: &str) -> &str {
        self.project.source(path).unwrap().text()
    }

    pub fn try_edit(&mut self, edit: &Edit) -> Result<String, EditError> {
        let change = self.analyse().edit(edit, Reach::Ask)?;
        if let Some(first) = change.meaning_changes.first() {
            return Err(EditError::Invalid(first.to_string()));
        }
        change
            .files
            .into_iter()
            .for_each(|(path, source)| self.project.insert(&path, source));
        change
            .choices
            .into_iter()
            .for_each(|choices| self.project.choose(choices));
        Ok(change.notice.unwrap_or_default())
    }

    /// Gives the notice.
    #[track_caller]
    pub fn edit(&mut self, edit: &Edit) -> String {
        self.try_edit(edit).unwrap()
    }

    pub fn errors(&self, path: &str) -> Vec<String> {
        let problems = self.project.analyse(path).unwrap().problems().into_iter();
        problems
            .filter(|problem| problem.severity == Severity::Error)
            .map(|problem| problem.message)
            .collect()
    }

    /// Adds the flattened service to the project, and sees to it that it is valid.
    #[track_caller]
    pub fn flatten(&mut self) -> Flattened {
        let flat = self.analyse().flatten().unwrap();
        assert_eq!(
            Vec::from_iter(flat.meaning_changes.iter().map(ToString::to_string)),
            [""; 0],
            "{}",
            flat.source.text()
        );
        self.project.insert(&flat.path, flat.source.clone());
        assert_eq!(self.errors(&flat.path), [""; 0], "{}", flat.source.text());
        flat
    }

    /// The field that some labels lead to. Of several with one label, it is the last.
    #[track_caller]
    pub fn field(&self, subject: &Subject, labels: &[&str]) -> Field {
        let mut fields = self.analyse().form(subject).unwrap().sections;
        let mut found = None;
        for label in labels {
            let field = fields
                .into_iter()
                .rfind(|field| field.label == *label)
                .unwrap_or_else(|| panic!("no `{label}`"));
            fields = field.control.fields().to_vec();
            found = Some(field);
        }
        found.unwrap()
    }

    #[track_caller]
    pub fn pick(&mut self, subject: &Subject, labels: &[&str], option: &str) {
        let Field {
            slot,
            control: Control::Choice { options, .. },
            ..
        } = self.field(subject, labels)
        else {
            panic!("no choice")
        };
        let given = options.into_iter().find(|choice| choice.label == option).unwrap().given;
        self.edit(&Edit::Set(slot, given));
    }
}

pub fn node(name: &str) -> Subject {
    Subject::Node(name.into())
}
