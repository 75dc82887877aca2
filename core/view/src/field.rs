//! Forms as data. The page draws them without knowing TOSCA, and sends each field's slot back with its new value.

use serde::{Deserialize, Serialize};
use tela_rewrite::edit::{Edit, Given, Observer, Place, Slot, Subject};
use tela_text::{Region, Severity};
use tela_tosca::diagnostic::{Diagnostic, DiagnosticId};
use tela_tosca::substitution::Fit;
use tela_yaml::Value;

/// What the inspector shows for one subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    /// What it is about.
    pub subject: Subject,
    /// The subject's name.
    pub title: String,
    /// The subject's type.
    pub type_name: String,
    /// That type, if it is known.
    pub of_type: Option<Subject>,
    /// What that type is for.
    pub description: String,
    /// Each is a record or a map of further fields.
    pub sections: Vec<Field>,
}

/// One row of a form, or a group of rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// What to call it.
    pub label: String,
    /// Where its value goes.
    pub slot: Slot,
    /// How to edit it.
    pub control: Control,
    /// The type of its value.
    pub type_name: String,
    /// What it is for.
    pub description: String,
    /// What holds while it has no value, such as a default. It is not written.
    pub placeholder: String,
    /// Its value as YAML, if it has one.
    pub yaml: Option<String>,
    /// What its function gives, where that is known from trial values, defaults and the file.
    pub computed: Option<String>,
    /// Whether it must be given a value.
    pub is_required: bool,
    /// Whether its value may be of any type, so that there is more to write than its control offers.
    pub is_untyped: bool,
    /// Whether it is an entry of a list or a map, so that unsetting it removes its row.
    pub is_entry: bool,
    /// Whether its label is a name, which [`Edit::RenameEntry`] changes.
    pub is_named: bool,
    /// Where a function may stand for its value: the reads that fit.
    pub functions: Option<Vec<Choice>>,
    /// The edit that would map it to the boundary, if it could be and is not.
    pub expose: Option<Edit>,
    /// The problems in it that are in none of its inner fields.
    pub marks: Vec<Mark>,
}

/// A problem, as a field shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The diagnostic that it shows. It is needed only while the form is built, so that no problem shows twice.
    #[serde(skip)]
    pub(super) diagnostic: Option<DiagnosticId>,
}

/// The widget that suits a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Control {
    /// A string, to be sent as [`Given::Text`].
    Text(String),
    /// A number, to be sent as [`Given::Number`].
    Number(String),
    /// A boolean, with the default if it has no value. One that has neither is a choice.
    Switch(bool),
    /// One of some values.
    Choice {
        /// The values.
        options: Vec<Choice>,
        /// The position of the present one.
        chosen: Option<usize>,
    },
    /// A number with a unit.
    Quantity {
        /// The number.
        amount: String,
        /// Its unit, or one to start with.
        unit: String,
        /// The units of its type.
        units: Vec<String>,
    },
    /// Named fields.
    Record(Vec<Field>),
    /// A field for each item, and last an empty one for the next.
    List(Vec<Field>),
    /// A field for each entry. [`Edit::AddEntry`](tela_rewrite::edit::Edit::AddEntry) adds one.
    Map(Vec<Field>),
    /// A structure with no value yet, and the value that starts it. Types may be recursive, so it is not unfolded.
    Absent(Given),
    /// A function call, edited as [`Field::yaml`].
    Function,
    /// A value that no other control suits, edited as [`Field::yaml`].
    Yaml,
    /// A value that cannot be changed here.
    Fixed(String),
    /// What could fill a place that a node leaves open, the best first.
    Candidates(Vec<Candidate>),
    /// A button.
    Action(Edit),
    /// A way to something else of the service, with a word on it.
    Link(Subject, String),
    /// A way to some text, in any file, with a word on it.
    Passage(Region, String),
    /// A way to a script, by its path in the project.
    Script {
        /// Where it is, or would be.
        path: String,
        /// Whether the project has it.
        exists: bool,
    },
}

/// An implementation or a node that is weighed for a place. It is chosen with [`Given::Candidate`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    /// The path of its service.
    pub file: String,
    /// Its name, if it is a node.
    pub node: Option<String>,
    /// Whether it can fill the place.
    pub fit: Fit,
    /// Why. Names are in backticks.
    pub reason: String,
    /// Whether the user has chosen it.
    pub is_chosen: bool,
    /// Whether it is the one to be taken, because it is chosen or is the only one.
    pub is_taken: bool,
}

/// A value on offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// What to call it.
    pub label: String,
    /// What to send.
    pub given: Given,
}

impl Choice {
    pub(super) fn yaml(label: impl Into<String>, value: &Value) -> Self {
        Self {
            label: label.into(),
            given: Given::Yaml(value.to_string()),
        }
    }

    pub(super) fn text(text: &str) -> Self {
        Self {
            label: text.to_owned(),
            given: Given::Text(text.to_owned()),
        }
    }
}

impl Control {
    /// The fields inside a record, list or map.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Record(fields) | Self::List(fields) | Self::Map(fields) => fields,
            _ => &[],
        }
    }

    /// A box for text turns a carriage return into a line feed, so a string with one is edited as YAML.
    pub(super) fn text(text: &str) -> Self {
        if text.contains('\r') {
            Self::Yaml
        } else {
            Self::Text(text.to_owned())
        }
    }

    /// A choice among options, to which the present value is added if it is none of them.
    pub(super) fn choice(mut options: Vec<Choice>, present: Option<Choice>) -> Self {
        let chosen = present.map(|present| {
            options
                .iter()
                .position(|option| option.given == present.given)
                .unwrap_or_else(|| {
                    options.insert(0, present);
                    0
                })
        });
        Self::Choice { options, chosen }
    }
}

impl Field {
    pub(super) fn new(label: &str, place: Place, control: Control) -> Self {
        Self {
            label: label.to_owned(),
            slot: Slot::new(place),
            control,
            type_name: String::new(),
            description: String::new(),
            placeholder: String::new(),
            yaml: None,
            computed: None,
            is_required: false,
            is_untyped: false,
            is_entry: false,
            is_named: false,
            functions: None,
            expose: None,
            marks: Vec::new(),
        }
    }

    pub(super) fn group(label: &str, fields: Vec<Field>) -> Self {
        Self::new(label, Place::Nowhere, Control::Record(fields))
    }

    pub(super) fn described(self, description: Option<&str>) -> Self {
        Self {
            description: description.unwrap_or_default().trim().to_owned(),
            ..self
        }
    }

    pub(super) fn or_else(self, placeholder: &str) -> Self {
        Self {
            placeholder: placeholder.to_owned(),
            ..self
        }
    }

    /// Marks the field with those of some diagnostics that no field inside it shows.
    pub(super) fn marked<'a>(mut self, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Self {
        for diagnostic in diagnostics {
            if !self.shows_diagnostic(&diagnostic.id()) {
                let Diagnostic {
                    severity,
                    message,
                    help,
                    ..
                } = diagnostic.clone();
                self.marks.push(Mark {
                    severity,
                    message,
                    help,
                    diagnostic: Some(diagnostic.id()),
                });
            }
        }
        self
    }

    /// Has the slots in this field note what they rely on.
    pub(super) fn observe(&mut self, observer: &mut Observer) {
        observer.observe(&mut self.slot);
        match &mut self.control {
            Control::Record(fields) | Control::List(fields) | Control::Map(fields) => {
                for field in fields {
                    field.observe(observer);
                }
            }
            Control::Action(Edit::Set(slot, _)) => observer.observe(slot),
            _ => {}
        }
    }

    /// Whether this field, or one inside it, is marked with a diagnostic.
    pub(super) fn shows_diagnostic(&self, id: &DiagnosticId) -> bool {
        self.marks.iter().any(|mark| mark.diagnostic.as_ref() == Some(id))
            || self.control.fields().iter().any(|field| field.shows_diagnostic(id))
    }

    /// Whether this field, or one inside it, is marked with a message.
    pub fn shows(&self, message: &str) -> bool {
        self.marks.iter().any(|mark| mark.message == message)
            || self.control.fields().iter().any(|field| field.shows(message))
    }
}
