//! Describes the forms of the inspector as data, so that the page can draw them without knowing TOSCA.
//!
//! A [`Form`] is a tree of [`Field`]s. Each field carries a slot that says where in the YAML its value goes, and the page
//! sends that slot back with the new value. `field` defines these types, and `places` builds the addresses in the slots.
//!
//! The other modules add methods to one `FormBuilder`, which `builder` defines:
//!
//! - `node`, `relationship`, `grouping`, `service`, `mappings`, `workflow` and `type_definition` each build the form of one
//!   kind of subject. `inherited` replaces the first two for what a service takes from its parent.
//! - `requirements`, `candidates`, `interfaces`, `implementation`, `artifacts`, `triggers`, `activities`, `filter`,
//!   `constraints` and `exposure` build sections of those forms.
//! - `properties`, `value`, `functions`, `data_types` and `keynames` build single fields.
//!
//! `several` merges the fields of several nodes. `readable_values` is separate. It lists what a field could read, when
//! the user asks for that.

mod activities;
mod artifacts;
mod builder;
mod candidates;
mod constraints;
mod data_types;
mod exposure;
mod field;
mod filter;
mod functions;
mod grouping;
mod implementation;
mod inherited;
mod interfaces;
mod keynames;
mod mappings;
mod node;
mod places;
mod properties;
mod readable_values;
mod relationship;
mod requirements;
mod script_skeleton;
mod service;
mod several;
mod triggers;
mod type_definition;
mod value;
mod workflow;

pub(crate) use builder::FormBuilder;
pub use field::{CandidateRow, Control, Field, FieldOption, FieldProblem, Form};
pub use readable_values::{ReadableValue, readable_values};
pub use several::{MAX_NODES_IN_FORM, common_fields};
use tela_rewrite::edit::{NameKind, SlotObserver, Subject};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::substitution::ImplementedNode;
use tela_tosca::topology::SemanticModel;
pub(crate) use value::unset_boolean;

use crate::subjects::type_subject;
use crate::type_labels::type_description;

/// The form of a subject. Returns `None` if the subject does not exist.
///
/// `implemented_node` is the abstract node that the service is being shown as the implementation of, if any.
pub fn form(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    implemented_node: Option<&ImplementedNode>,
    subject: &Subject,
) -> Option<Form> {
    let builder = FormBuilder::new(model, diagnostics);
    let content = match subject {
        Subject::Node(name) => builder.node_form(name),
        Subject::Relationship { source, position } => builder.relationship_form(source, *position),
        Subject::Boundary | Subject::Mapping(_) => builder.substitution_form(),
        Subject::Group(name) => builder.grouping_form(NameKind::Group, name),
        Subject::Policy(name) => builder.grouping_form(NameKind::Policy, name),
        Subject::Type(kind, name) => builder.type_form(*kind, name),
        Subject::Workflow(name) => builder.workflow_form(name),
        Subject::Step { workflow, name } => builder.step_form(workflow, name),
        Subject::Transition {
            workflow,
            source,
            position,
        } => builder.transition_form(workflow, source, *position),
        Subject::Service => builder.service_form(implemented_node),
    }?;

    let mut sections = content.sections;
    sections.retain(|section| !section.is_empty_group());
    let mut observer = SlotObserver::new(model);
    for section in &mut sections {
        section.observe_slots(&mut observer);
    }

    let link_to_type = content.type_id.and_then(|id| type_subject(model, id));
    Some(Form {
        subject: subject.clone(),
        title: content.title,
        type_name: content.type_name.unwrap_or_default().to_owned(),
        type_subject: link_to_type.filter(|linked| linked != subject),
        description: content
            .type_id
            .map(|id| type_description(model.types, id))
            .unwrap_or_default(),
        sections,
    })
}
