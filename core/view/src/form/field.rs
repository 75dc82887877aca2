//! The data that a form consists of, and the methods with which the other modules put a field together.

use serde::{Deserialize, Serialize};
use tela_diagram::ConnectionStart;
use tela_rewrite::edit::{Edit, FieldPlace, FormValue, Slot, SlotObserver, Subject};
use tela_text::{Region, Severity};
use tela_tosca::diagnostic::{Diagnostic, DiagnosticId};
use tela_tosca::substitution::MatchLevel;
use tela_yaml::Value;

/// What the inspector shows for one subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    /// The node, the type or the other thing that the form edits.
    pub subject: Subject,
    /// The name of the subject.
    pub title: String,
    /// The name of the subject's type. For a type it is the kind of type, and for the service its version of TOSCA.
    pub type_name: String,
    /// The subject's type, if it is known and has a form of its own.
    pub type_subject: Option<Subject>,
    /// The description of the subject's type.
    pub description: String,
    /// The sections, each of which is a record or a map of further fields.
    pub sections: Vec<Field>,
}

/// One row of a form, or a group of rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// The text in front of the control, or the heading of a group.
    pub label: String,
    /// Where in the YAML the value goes. The page sends it back with the new value.
    pub slot: Slot,
    /// The widget, with the current value.
    pub control: Control,
    /// A short note beside the label, which is usually the type of the value.
    pub type_name: String,
    /// A longer explanation, such as the description of a property.
    pub description: String,
    /// The text to show while there is no value, such as the default. It is never written to the file.
    pub placeholder: String,
    /// The value as YAML, if there is one.
    pub yaml: Option<String>,
    /// The result of the value's function, if it can be computed from the file, the defaults and the trial values.
    pub computed: Option<String>,
    /// Whether the field must be given a value.
    pub is_required: bool,
    /// Whether the field stands for several nodes that differ in it. It then shows no value.
    pub is_mixed: bool,
    /// Whether the value may be of any type, so that the user may want to write more than the control allows.
    pub is_untyped: bool,
    /// Whether the field is an entry of a list or a map, so that clearing it removes its row.
    pub is_removable: bool,
    /// Whether the label is a name that [`Edit::RenameEntry`] can change.
    pub is_renamable: bool,
    /// Whether the field is an item of a list that [`Edit::MoveUp`] can exchange with the one before it.
    pub can_move_up: bool,
    /// If too many nodes fit for all to be options, this is what to ask [`targets`](crate::targets()) for the rest.
    pub more_targets: Option<ConnectionStart>,
    /// The calls that could replace the value. It is `None` where no function is allowed.
    pub functions: Option<Vec<FieldOption>>,
    /// The edit that would add a substitution mapping for this member, if it can have one and has none.
    pub expose: Option<Edit>,
    /// The problems of this field, without those that the fields inside it show.
    pub problems: Vec<FieldProblem>,
}

/// A problem, as a field shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldProblem {
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The diagnostic that it shows. It is `None` for a remark that only the form makes.
    pub diagnostic: Option<DiagnosticId>,
}

/// The widget of a field, with its current value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Control {
    /// A box for a string, which is sent as [`FormValue::Text`].
    Text(String),
    /// A box for a number, which is sent as [`FormValue::Number`].
    Number(String),
    /// A switch for a boolean. It shows the default if there is no value. With neither, a `Choice` is used instead.
    Switch(bool),
    /// A list from which one option is chosen.
    Choice {
        /// The options.
        options: Vec<FieldOption>,
        /// The position of the option that is the current value.
        chosen: Option<usize>,
    },
    /// A number with a unit.
    Quantity {
        /// The number.
        amount: String,
        /// The current unit, or the usual one if there is no value yet.
        unit: String,
        /// The units to choose from.
        units: Vec<String>,
    },
    /// A fixed set of named fields.
    Record(Vec<Field>),
    /// A field for each item of a list, followed by an empty one that adds an item.
    List(Vec<Field>),
    /// A field for each entry of a map. [`Edit::AddEntry`] adds an entry.
    Map(Vec<Field>),
    /// A list, a map or a record that has no value yet, with the value to start it with.
    ///
    /// Its fields are not shown until it has a value, since a data type may contain itself.
    Absent(FormValue),
    /// A function call, which is edited as [`Field::yaml`].
    Function,
    /// A value that no other control suits, which is edited as [`Field::yaml`].
    Yaml,
    /// A text that cannot be changed here.
    Fixed(String),
    /// The implementations or the nodes that could be chosen for a node or a requirement, starting with the best.
    Candidates(Vec<CandidateRow>),
    /// A button that makes an edit.
    Action(Edit),
    /// A link that selects another subject, with a short note on that subject.
    Link(Subject, String),
    /// A link that shows some text in any file, with a short note on that text.
    TextLink(Region, String),
    /// A link that opens a script, or creates it.
    Script {
        /// The path that the script has in the project, or would have.
        path: String,
        /// The text to create the file with, if the project lacks it.
        skeleton: Option<String>,
    },
}

/// An implementation for an abstract node, or a node for a selectable node or a dangling requirement.
///
/// It is chosen by sending [`FormValue::Candidate`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CandidateRow {
    /// The path of its service.
    pub file: String,
    /// Its name, if it is a node.
    pub node: Option<String>,
    /// Whether it matches.
    pub fit: MatchLevel,
    /// Why it matches or does not. Names are in backticks.
    pub reason: String,
    /// Whether the user has chosen it.
    pub is_chosen: bool,
    /// Whether it is the one that will be used, because it is chosen or because no other is left.
    pub is_in_effect: bool,
}

/// A value that the user can pick for a field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldOption {
    /// The text that the user sees.
    pub label: String,
    /// The value that is sent with the slot of the field.
    pub form_value: FormValue,
}

impl FieldOption {
    pub(super) fn new(label: impl Into<String>, form_value: FormValue) -> Self {
        Self {
            label: label.into(),
            form_value,
        }
    }

    /// An option whose value is the string that it shows.
    pub(super) fn text(text: &str) -> Self {
        Self::new(text, FormValue::Text(text.to_owned()))
    }

    /// An option whose value is written on one line.
    pub(super) fn yaml(label: impl Into<String>, value: &Value) -> Self {
        Self::new(label, FormValue::Yaml(value.to_string()))
    }

    /// An option whose value may take several lines.
    pub(super) fn block_yaml(label: impl Into<String>, value: &Value) -> Self {
        Self::new(label, FormValue::Yaml(value.to_yaml()))
    }
}

impl Control {
    /// The fields inside a record, a list or a map. Any other control has none.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Record(fields) | Self::List(fields) | Self::Map(fields) => fields,
            _ => &[],
        }
    }

    /// A text box turns a carriage return into a line feed, so a string that has one is edited as YAML.
    pub(super) fn text(text: &str) -> Self {
        if text.contains('\r') {
            Self::Yaml
        } else {
            Self::Text(text.to_owned())
        }
    }

    /// A choice among some options. If the current value is none of them, it is added in front.
    pub(super) fn choice(mut options: Vec<FieldOption>, current: Option<FieldOption>) -> Self {
        let Some(current) = current else {
            return Self::Choice { options, chosen: None };
        };
        let position = options
            .iter()
            .position(|option| option.form_value == current.form_value);
        if position.is_none() {
            options.insert(0, current);
        }
        Self::Choice {
            options,
            chosen: Some(position.unwrap_or(0)),
        }
    }

    /// A choice among names, such as those of types or nodes.
    pub(super) fn choice_of_names(names: impl IntoIterator<Item = impl ToString>, current: Option<&str>) -> Self {
        let options = names.into_iter().map(|name| FieldOption::text(&name.to_string()));
        Self::choice(options.collect(), current.map(FieldOption::text))
    }
}

impl Field {
    pub(super) fn new(label: &str, place: FieldPlace, control: Control) -> Self {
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
            is_mixed: false,
            is_untyped: false,
            is_removable: false,
            is_renamable: false,
            can_move_up: false,
            more_targets: None,
            functions: None,
            expose: None,
            problems: Vec::new(),
        }
    }

    /// A field that has no value of its own in the YAML, such as a link or a button.
    pub(super) fn without_place(label: &str, control: Control) -> Self {
        Self::new(label, FieldPlace::ReadOnly, control)
    }

    /// A field that only shows a text.
    pub(super) fn read_only(label: &str, text: impl Into<String>) -> Self {
        Self::without_place(label, Control::Fixed(text.into()))
    }

    /// A heading with fields below it.
    pub(super) fn group(label: &str, fields: Vec<Field>) -> Self {
        Self::without_place(label, Control::Record(fields))
    }

    /// A field with no current value, in which picking an option adds something.
    pub(super) fn adder(label: &str, place: FieldPlace, options: Vec<FieldOption>) -> Self {
        Self::new(label, place, Control::choice(options, None))
    }

    pub(super) fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    pub(super) fn with_type_name(mut self, type_name: impl Into<String>) -> Self {
        self.type_name = type_name.into();
        self
    }

    pub(super) fn with_description<'a>(mut self, description: impl Into<Option<&'a str>>) -> Self {
        self.description = description.into().unwrap_or_default().trim().to_owned();
        self
    }

    pub(super) fn with_placeholder(mut self, placeholder: impl Into<String>) -> Self {
        self.placeholder = placeholder.into();
        self
    }

    pub(super) fn required(self) -> Self {
        self.required_if(true)
    }

    pub(super) fn required_if(mut self, is_required: bool) -> Self {
        self.is_required = is_required;
        self
    }

    pub(super) fn removable(self) -> Self {
        self.removable_if(true)
    }

    pub(super) fn removable_if(mut self, is_removable: bool) -> Self {
        self.is_removable = is_removable;
        self
    }

    pub(super) fn renamable(mut self) -> Self {
        self.is_renamable = true;
        self
    }

    /// Makes clearing the field clear `whole` instead. This is for a value that the thing around it cannot do without,
    /// such as the operand of a constraint.
    pub(super) fn clearing_removes(mut self, whole: FieldPlace) -> Self {
        self.slot = Slot::new(FieldPlace::Operand(Box::new(self.slot.0), Box::new(whole)));
        self
    }

    /// Adds each of some diagnostics, unless this field or one inside it already shows that diagnostic.
    pub(super) fn with_problems<'a>(mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        for diagnostic in diagnostics {
            let id = diagnostic.id();
            if !self.shows_diagnostic(&id) {
                self.problems.push(FieldProblem {
                    severity: diagnostic.severity,
                    message: diagnostic.message.clone(),
                    help: diagnostic.help.clone(),
                    diagnostic: Some(id),
                });
            }
        }
        self
    }

    /// Whether the value is a function call. A `concat` is shown as the list of its parts.
    pub(crate) fn is_call(&self) -> bool {
        self.control == Control::Function || (matches!(self.control, Control::List(_)) && self.type_name == "concat")
    }

    /// Whether a plain value in place of a call would be a string.
    pub(crate) fn takes_text(&self) -> bool {
        self.is_untyped || matches!(self.type_name.as_str(), "string" | "version" | "concat")
    }

    /// Whether it is a group with no fields and no problems.
    pub(super) fn is_empty_group(&self) -> bool {
        matches!(&self.control, Control::Record(fields) if fields.is_empty()) && self.problems.is_empty()
    }

    /// Records in each slot of this field the lists that it leads through, so that an edit can follow an item that moves.
    pub(super) fn observe_slots(&mut self, observer: &mut SlotObserver) {
        observer.observe(&mut self.slot);
        match &mut self.control {
            Control::Record(fields) | Control::List(fields) | Control::Map(fields) => {
                for field in fields {
                    field.observe_slots(observer);
                }
            }
            Control::Action(Edit::Set(slot, _)) => observer.observe(slot),
            _ => {}
        }
    }

    /// Whether this field itself shows a diagnostic.
    pub fn has_diagnostic(&self, id: &DiagnosticId) -> bool {
        self.problems
            .iter()
            .any(|problem| problem.diagnostic.as_ref() == Some(id))
    }

    /// Whether this field, or one inside it, shows a diagnostic.
    pub fn shows_diagnostic(&self, id: &DiagnosticId) -> bool {
        self.has_diagnostic(id) || self.control.fields().iter().any(|field| field.shows_diagnostic(id))
    }
}

/// The label of the item at an index of a list. Users count from 1.
pub(super) fn item_label(index: usize) -> String {
    (index + 1).to_string()
}
