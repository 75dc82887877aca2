//! The kinds of edit, and the values that they carry.

use serde::{Deserialize, Serialize};
use tela_diagram::{ConnectionStart, PortSide, Positions};
use tela_text::{Cursor, Region};
use tela_tosca::ast::TypeKind;

use super::fix::Fix;
use super::incoming::IncomingReferences;
use super::place::FieldPlace;
use super::slot::Slot;
use super::subject::{NameKind, Subject};

/// One step that a user takes. [`apply`](crate::edit::apply()) works out its text edits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// Adds a node template and names it after its type.
    AddNode {
        /// The name of the node type, as the entry file must write it.
        node_type: String,
        /// A requirement or a mapping to connect to the new node.
        target_of: Option<ConnectionStart>,
    },
    /// Copies node templates, given by name. Relationships among the originals are repeated among the copies, and each
    /// copy joins the groups and policies of its original.
    Duplicate(Vec<String>),
    /// Duplicates a node together with the ports that are bound to it and the volumes that only it attaches. The numbers
    /// in their names count on.
    AnotherLike(String),
    /// Copies a policy, with the same targets.
    DuplicatePolicy(String),
    /// Adds the definitions in a text. The text has node templates, such as [`copy_nodes`](crate::edit::copy_nodes)
    /// gives, or sections of a service, or a whole TOSCA file. 1.x text is upgraded if the entry file is 2.0.
    Paste(String),
    /// Deletes nodes that have been copied to the clipboard. Unlike [`Edit::Delete`], it also removes the comments
    /// above them, which the clipboard has.
    Cut(Vec<String>),
    /// Pastes nodes into the service that they were copied from. A node that has been deleted since gets back the
    /// references to it. A node that is still there is duplicated.
    PasteBack {
        /// The text that [`copy_nodes`](crate::edit::copy_nodes) gave.
        text: String,
        /// What [`IncomingReferences::of`] gave for the same nodes at the same time.
        incoming: IncomingReferences,
    },
    /// Removes the target of a requirement assignment. The assignment itself stays if it says anything else.
    Disconnect {
        /// The name of the node that has the assignment.
        source: String,
        /// The position of the assignment among those of that node.
        position: usize,
    },
    /// Deletes things, together with the requirement assignments, memberships and mappings that name them.
    Delete(Vec<Subject>),
    /// Renames a node, an input, an output, a group or a policy, and every reference to it.
    Rename {
        /// The kind of thing to rename.
        kind: NameKind,
        /// Its current name.
        old: String,
        /// Its new name.
        new: String,
    },
    /// Renames a type in every file of the project.
    RenameType {
        /// The kind of type. It is needed only if types of several kinds have the name.
        kind: Option<TypeKind>,
        /// The name of the type in the entry file.
        old: String,
        /// Its new name, without a namespace.
        new: String,
    },
    /// Renames a member of a type, with all its refinements and uses, in every file of the project.
    RenameMember {
        /// The kind of member.
        kind: MemberKind,
        /// The name, in the entry file, of a type that defines or inherits the member.
        type_name: String,
        /// The member's current name. An operation may be qualified by its interface, as in `Standard.create`.
        old: String,
        /// Its new name.
        new: String,
    },
    /// Gives a new name to whatever the name at a cursor refers to, in every file of the project.
    RenameAt(Cursor, String),
    /// Gives a new name to a field of a form that is a named entry, such as a property definition or an input.
    RenameEntry(Slot, String),
    /// Defines a type in the entry file.
    AddType {
        /// The kind of type.
        kind: TypeKind,
        /// The name of the new type.
        name: String,
        /// The type to derive it from. The default is the built-in `Root` of that kind, if the file can name it.
        parent: Option<String>,
    },
    /// Gives a node another type. Assignments that do not fit the new type are removed, and listed in the notice.
    ChangeType {
        /// The name of the node.
        node: String,
        /// The name of the new type, as the entry file must write it.
        node_type: String,
    },
    /// Makes a node the target of a requirement or of a substitution mapping.
    Connect {
        /// The requirement, the existing relationship, or the feature of the substituted type.
        origin: ConnectionStart,
        /// The name of the target node.
        node: String,
        /// The capability or requirement of the target node to end at. The default is the first that fits.
        port: Option<String>,
    },
    /// Fills in a field of a form.
    Set(Slot, FormValue),
    /// Clears a field of a form, or removes an entry.
    Unset(Slot),
    /// Sets several values of nodes, or with `None` clears them. No path may lead through a list.
    Fill(Vec<(FieldPlace, Option<FormValue>)>),
    /// Adds an entry with the given key to a field that is a map.
    AddEntry(Slot, String),
    /// Exchanges an item of a list with the one before it.
    MoveUp(Slot),
    /// Applies the quick fix of a problem.
    Fix(Fix),
    /// Applies several quick fixes in one pass, or none of them. They must all [go with](Fix::goes_with) each other.
    FixTogether(Vec<Fix>),
    /// Applies the quick fixes of all problems of one rule in one file. The notice says how many problems are left.
    FixAll {
        /// The id of the rule.
        rule: String,
        /// The path of the file.
        file: String,
    },
    /// Writes the comment that excuses the place of a problem from its rule.
    Allow {
        /// The id of the rule.
        rule: String,
        /// The place of the problem.
        region: Region,
    },
    /// Adds a substitution mapping for a part of a node, with the input or output that the mapping needs. The
    /// substituted type gets a matching feature, unless it already has one that is free.
    Expose {
        /// The name of the node.
        node: String,
        /// The part to expose.
        part: NodePart,
    },
    /// Moves nodes into a service of their own, and leaves one abstract node in their place.
    Extract {
        /// The names of the nodes to move.
        nodes: Vec<String>,
        /// The name of the abstract node. Its type and the new files are named after it.
        name: String,
    },
    /// Makes the node of this name abstract, and creates a file that implements its type.
    Implement(String),
    /// Imports the profile of this name.
    Import(String),
    /// Writes the positions of nodes into their metadata as `x` and `y`, which is where Winery keeps them.
    WritePositions(Positions),
    /// Adds a workflow that runs the steps which a [rehearsal](tela_rehearsal) plans.
    WritePlan {
        /// Whether the workflow takes the service down, as opposed to deploying it.
        is_removal: bool,
        /// The nodes to leave out. The nodes that wait for them are left out too.
        #[serde(default)]
        unscheduled: Vec<String>,
    },
    /// Adds or changes the workflow with this name. [`Edit::Delete`] deletes workflows, steps and transitions.
    Workflow(String, WorkflowEdit),
    /// Gives open requirements their targets, as [`propose_completion`](crate::edit::propose_completion) proposes for
    /// these choices.
    Complete(Vec<TargetChoice>),
    /// Adds a group with these members, which are nodes or, in 2.0, also groups.
    Group(Vec<String>),
    /// Adds nodes to groups and removes nodes from groups.
    Regroup {
        /// The memberships to add, each as the name of a group and the name of a node.
        joins: Vec<(String, String)>,
        /// The memberships to remove, in the same form.
        leaves: Vec<(String, String)>,
    },
}

/// A change to one workflow.
///
/// On the canvas a step has the ports `on_success` and `on_failure`. A [`ConnectionStart`] here is such a port, or an
/// existing transition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkflowEdit {
    /// Adds the workflow, without any steps.
    Create,
    /// Gives the workflow this name.
    Rename(String),
    /// Adds a step with a first activity.
    AddStep {
        /// The node or the group that the step acts on.
        target: String,
        /// The port that leads to the new step, or the transition into which it is inserted.
        after: Option<ConnectionStart>,
    },
    /// Renames a step, also where other steps name it.
    RenameStep {
        /// Its current name.
        old: String,
        /// Its new name.
        new: String,
    },
    /// Adds a transition to a step, or makes an existing one lead there.
    Connect(ConnectionStart, String),
    /// Exchanges the step of this name with the one step whose success it waits for.
    MoveEarlier(String),
    /// Exchanges the step of this name with the one step that follows its success.
    MoveLater(String),
}

/// What the user has chosen for one open requirement, in place of what Tela proposes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetChoice {
    /// The name of the node that has the requirement. It may be a node that is only proposed.
    pub node: String,
    /// The name of the requirement.
    pub requirement: String,
    /// Which of the requirement's missing targets it is, if it lacks several.
    pub occurrence: usize,
    /// The target.
    pub target: ProposedTarget,
}

/// A target that an open requirement could get.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProposedTarget {
    /// The node with this name, which exists or is proposed for an earlier requirement.
    Node(String),
    /// A new node of the type with this name.
    NewNode(String),
    /// The requirement stays open.
    Nothing,
}

/// The value that a user has entered or chosen in a field of a form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FormValue {
    /// A string, which is quoted or escaped as needed.
    Text(String),
    /// A number, which is written so that YAML 1.1 and 1.2 read it alike. Text that is no number is taken as a string.
    Number(String),
    /// Any value, written as YAML.
    Yaml(String),
    /// A `get_input` of a new input, whose default is the current value of the field.
    NewInput,
    /// A new output, with its value as YAML.
    NewOutput(String),
    /// A new group or policy of the type with this name.
    NewOfType(String),
    /// The implementation that is chosen for an abstract node, or the node that is chosen for an open requirement.
    Candidate {
        /// The path of the file that has the chosen service.
        file: String,
        /// The chosen node of that service, or `None` if the service as a whole is chosen.
        node: Option<String>,
    },
}

/// A part of a node that [`Edit::Expose`] can map to the substituted type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NodePart {
    /// A property of the node or of one of its capabilities.
    Property {
        /// The capability that has the property, or `None` for a property of the node itself.
        capability: Option<String>,
        /// The name of the property.
        name: String,
    },
    /// An attribute, by name.
    Attribute(String),
    /// A capability or a requirement, by name.
    Port(PortSide, String),
}

/// The kinds of member that [`Edit::RenameMember`] can rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MemberKind {
    /// A property definition.
    Property,
    /// An attribute definition.
    Attribute,
    /// A capability definition.
    Capability,
    /// A requirement definition.
    Requirement,
    /// An operation or a notification.
    Operation,
}

impl MemberKind {
    /// What a message calls a member of this kind.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Capability => "capability",
            Self::Requirement => "requirement",
            Self::Operation => "operation",
        }
    }
}
