//! An edit together with what the page does after it.
//!
//! The core only says how the text changes. Whoever asks for an edit also says where its new nodes go (`placement`), and
//! what happens to the selection. `services/change_applier.rs` carries that out without looking at the kind of edit.

mod placement;

pub use placement::Placement;
use tela_core::diagram::Point;
use tela_core::{Change, ConnectionStart, Edit, Reach, Source, Subject, WorkflowEdit};

#[derive(Clone, Debug)]
pub struct EditRequest {
    pub edit: Edit,
    /// How far the edit reaches if the value is shared through a YAML alias.
    pub reach: Reach,
    pub placement: Placement,
    pub follow_up: FollowUp,
}

/// What the page does once the text has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FollowUp {
    /// Selects what the edit has created, and switches between the canvas and the tree of types to show it.
    ShowCreated,
    /// Selects what the edit has created, but stays on the canvas or in the tree of types.
    SelectCreated,
    ClearSelection,
    /// Enters the implementation that the edit has started for this node. Otherwise it is like `ShowCreated`.
    EnterImplementationOf(String),
}

/// An edit whose result would change the meaning of the service, and which therefore waits for the user's consent.
pub struct UnconfirmedEdit {
    pub request: EditRequest,
    pub change: Change<Source>,
}

/// An edit gets the same follow-up wherever it comes from: an action, a form, or the storage of a closed tab.
impl From<Edit> for EditRequest {
    fn from(edit: Edit) -> Self {
        let follow_up = match &edit {
            Edit::Implement(node) => FollowUp::EnterImplementationOf(node.clone()),
            Edit::Delete(_) | Edit::Cut(_) => FollowUp::ClearSelection,
            _ => FollowUp::ShowCreated,
        };
        Self {
            edit,
            reach: Reach::Ask,
            placement: Placement::InView,
            follow_up,
        }
    }
}

impl EditRequest {
    pub fn with_reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    pub fn with_placement(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    pub fn with_follow_up(self, follow_up: FollowUp) -> Self {
        Self { follow_up, ..self }
    }

    /// Adds a node that nothing leads to. `corner` is the top left corner of its card.
    pub fn add_node(node_type: String, corner: Option<Point>) -> Self {
        let edit = Edit::AddNode {
            node_type,
            target_of: None,
        };
        Self::from(edit).with_placement(Placement::at(corner))
    }

    /// Adds a step that acts on a node or a group. `after` is the port or the transition that leads to it.
    pub fn add_step(workflow: String, target: String, after: Option<ConnectionStart>, corner: Option<Point>) -> Self {
        let edit = Edit::Workflow(workflow, WorkflowEdit::AddStep { target, after });
        Self::from(edit).with_placement(Placement::at(corner))
    }
}

/// The edit that gives a subject another name. Returns `None` for a subject that has no name.
pub fn rename_edit(subject: Subject, new: String) -> Option<Edit> {
    Some(match subject {
        Subject::Type(kind, old) => Edit::RenameType {
            kind: Some(kind),
            old,
            new,
        },
        Subject::Workflow(old) => Edit::Workflow(old, WorkflowEdit::Rename(new)),
        Subject::Step { workflow, name } => Edit::Workflow(workflow, WorkflowEdit::RenameStep { old: name, new }),
        _ => {
            let (kind, old) = subject.kind_and_name()?;
            Edit::Rename {
                kind,
                old: old.to_owned(),
                new,
            }
        }
    })
}
