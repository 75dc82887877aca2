//! A project that applies each edit to its own files, as the designer does.

use tela_core::view::{Control, Field};
use tela_core::{Analysis, Edit, EditError, Flattened, FormValue, Project, Reach, Severity, Slot, Subject};

use super::{NONE, TYPES};

pub struct TestProject {
    pub files: Project,
    /// The path of the file that is open, from which edits and forms start.
    pub entry: String,
}

impl TestProject {
    /// A project with these files, of which the first is open. It also has [`TYPES`] as `types.yaml`, unless that path
    /// is among them.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut project = Project::new();
        project.insert("types.yaml", TYPES);
        for (path, text) in files {
            project.insert(path, *text);
        }
        Self {
            files: project,
            entry: files[0].0.to_owned(),
        }
    }

    /// A project in which `main.yaml` has this text, and is open.
    pub fn with_main(text: &str) -> Self {
        Self::new(&[("main.yaml", text)])
    }

    /// Analyses the file that is open.
    pub fn analyse(&self) -> Analysis {
        self.analyse_file(&self.entry)
    }

    #[track_caller]
    pub fn analyse_file(&self, path: &str) -> Analysis {
        self.files.analyse(path).unwrap()
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> &str {
        self.files.source(path).unwrap().text()
    }

    /// The message of each error in the analysis of a file.
    pub fn errors(&self, path: &str) -> Vec<String> {
        let problems = self.analyse_file(path).problems().into_iter();
        problems
            .filter(|problem| problem.severity == Severity::Error)
            .map(|problem| problem.message)
            .collect()
    }

    #[track_caller]
    pub fn assert_no_errors(&self, path: &str) {
        assert_eq!(self.errors(path), NONE, "in:\n{}", self.text(path));
    }

    /// Applies an edit unless Tela refuses it, and returns the notice for the user, which may be empty.
    ///
    /// An edit that goes through with a reported change of meaning is neither a success nor a refusal, so it panics.
    #[track_caller]
    pub fn try_edit(&mut self, edit: &Edit) -> Result<String, EditError> {
        let change = self.analyse().edit(edit, Reach::Ask)?;
        assert_eq!(change.meaning_changes, [], "{edit:?} in:\n{}", self.text(&self.entry));
        for (path, file_edit) in change.files {
            self.files.insert(&path, file_edit);
        }
        if let Some(choices) = change.choices {
            self.files.set_choices(choices);
        }
        Ok(change.notice.unwrap_or_default())
    }

    /// Applies an edit that must succeed, and returns the notice for the user, which may be empty.
    #[track_caller]
    pub fn edit(&mut self, edit: &Edit) -> String {
        match self.try_edit(edit) {
            Ok(notice) => notice,
            Err(error) => panic!("{edit:?} was refused: {error}\n{}", self.text(&self.entry)),
        }
    }

    /// The message with which Tela refuses an edit. It panics if the edit is accepted.
    #[track_caller]
    pub fn refusal(&self, edit: &Edit) -> String {
        self.analyse().edit(edit, Reach::Ask).unwrap_err().to_string()
    }

    /// Flattens the open service and adds the result to the project. It must keep the meaning and have no error.
    #[track_caller]
    pub fn flatten_and_check(&mut self) -> Flattened {
        let flat = self.analyse().flatten().unwrap();
        let changes: Vec<String> = flat.meaning_changes.iter().map(ToString::to_string).collect();
        assert_eq!(changes, NONE, "{}", flat.source.text());
        self.files.insert(&flat.path, flat.source.clone());
        self.assert_no_errors(&flat.path);
        flat
    }

    /// A field of a form. See [`find_field`].
    #[track_caller]
    pub fn field(&self, subject: &Subject, labels: &[&str]) -> Field {
        find_field(&self.analyse(), subject, labels)
    }

    /// The slot by which an edit refers to a field.
    #[track_caller]
    pub fn slot(&self, subject: &Subject, labels: &[&str]) -> Slot {
        self.field(subject, labels).slot
    }

    /// Gives a field a value, and returns the notice.
    #[track_caller]
    pub fn set(&mut self, subject: &Subject, labels: &[&str], value: FormValue) -> String {
        let slot = self.slot(subject, labels);
        self.edit(&Edit::Set(slot, value))
    }

    /// Clears a field, or removes its entry.
    #[track_caller]
    pub fn unset(&mut self, subject: &Subject, labels: &[&str]) {
        let slot = self.slot(subject, labels);
        self.edit(&Edit::Unset(slot));
    }

    /// Adds an entry called `name` to a field that is a map, and returns the notice.
    #[track_caller]
    pub fn add_entry(&mut self, subject: &Subject, labels: &[&str], name: &str) -> String {
        let slot = self.slot(subject, labels);
        self.edit(&Edit::AddEntry(slot, name.into()))
    }

    /// Picks the option with the label `option` in a field that offers a choice.
    #[track_caller]
    pub fn pick(&mut self, subject: &Subject, labels: &[&str], option: &str) {
        let field = self.field(subject, labels);
        let Control::Choice { options, .. } = field.control else {
            panic!("the field at {labels:?} offers no choice")
        };
        let Some(choice) = options.into_iter().find(|choice| choice.label == option) else {
            panic!("the field at {labels:?} does not offer `{option}`")
        };
        self.edit(&Edit::Set(field.slot, choice.form_value));
    }
}

/// The field of a form that a path of labels leads to, such as `["Properties", "port"]`. Of several fields with one
/// label, the last is taken.
#[track_caller]
pub fn find_field(analysis: &Analysis, subject: &Subject, labels: &[&str]) -> Field {
    let form = analysis.form(subject).unwrap();
    let mut fields = form.sections.as_slice();
    let mut found = None;
    for label in labels {
        let Some(field) = fields.iter().rfind(|field| field.label == *label) else {
            panic!("the form of {subject:?} has no `{label}` on the way to {labels:?}")
        };
        fields = field.control.fields();
        found = Some(field);
    }
    found.unwrap().clone()
}
