//! What a user can ask for, and what comes of it.

use serde::{Deserialize, Serialize};
use tela_diagram::{Element, Origin, Positions, Side};
use tela_text::Cursor;
use tela_tosca::ast::TypeKind;
use tela_yaml::DraftError;

use super::{Fix, IncomingReferences, Slot};

/// Something that can be selected.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    /// The service as a whole, with its inputs and outputs.
    Service,
    /// The substitution mappings.
    Boundary,
    /// A node template, by name.
    Node(String),
    /// A requirement assignment.
    Relationship {
        /// The node that has it.
        source: String,
        /// Its position among that node's assignments.
        position: usize,
    },
    /// One mapping of a capability or requirement, by its position among all the mappings.
    Mapping(usize),
    /// A group, by name.
    Group(String),
    /// A policy, by name.
    Policy(String),
    /// A type, by the name that it has in the entry file.
    Type(TypeKind, String),
}

impl From<Element> for Subject {
    fn from(element: Element) -> Self {
        match element {
            Element::Boundary => Self::Boundary,
            Element::Node(name) => Self::Node(name),
            Element::Relationship { source, position } => Self::Relationship { source, position },
            Element::Mapping(position) => Self::Mapping(position),
            Element::Group(name) => Self::Group(name),
        }
    }
}

impl Subject {
    /// The element of the diagram that shows this subject. The service, policies and types are not drawn.
    pub fn element(&self) -> Option<Element> {
        match self.clone() {
            Self::Boundary => Some(Element::Boundary),
            Self::Node(name) => Some(Element::Node(name)),
            Self::Relationship { source, position } => Some(Element::Relationship { source, position }),
            Self::Mapping(position) => Some(Element::Mapping(position)),
            Self::Group(name) => Some(Element::Group(name)),
            Self::Service | Self::Policy(_) | Self::Type(..) => None,
        }
    }

    /// Its kind and its name, if it has one of its own.
    pub fn named(&self) -> Option<(NameKind, &str)> {
        match self {
            Self::Node(name) => Some((NameKind::Node, name)),
            Self::Group(name) => Some((NameKind::Group, name)),
            Self::Policy(name) => Some((NameKind::Policy, name)),
            _ => None,
        }
    }
}

/// Something of a node that can be shown at the boundary.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    /// A property.
    Property {
        /// The capability that has it, unless the node itself does.
        capability: Option<String>,
        /// Its name.
        name: String,
    },
    /// An attribute.
    Attribute(String),
    /// A capability or a requirement.
    Port(Side, String),
}

/// What can be renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NameKind {
    /// A node template.
    Node,
    /// An input of the service.
    Input,
    /// An output of the service.
    Output,
    /// A group.
    Group,
    /// A policy.
    Policy,
}

/// What a type can have that can be renamed by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum MemberKind {
    Property,
    Attribute,
    Capability,
    Requirement,
    /// An operation or a notification.
    Operation,
}

impl MemberKind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Capability => "capability",
            Self::Requirement => "requirement",
            Self::Operation => "operation",
        }
    }
}

/// A value from a form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Given {
    /// A string, which is quoted or escaped as needed.
    Text(String),
    /// A number, which is written so that YAML 1.1 and 1.2 read it alike. Anything else is taken as a string.
    Number(String),
    /// Any value, written as YAML.
    Yaml(String),
    /// A read of a new input, whose default is the present value.
    NewInput,
    /// A new output, with its value as YAML.
    NewOutput(String),
    /// A new group or policy of a type.
    NewOfType(String),
    /// One of the [candidates](tela_view::Candidate) for a place.
    Candidate {
        /// The file of the service.
        file: String,
        /// One of its nodes, unless the service as a whole is meant.
        node: Option<String>,
    },
}

/// One step that a user takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// Adds a node and names it after its type.
    AddNode {
        /// The type, as the file spells it.
        node_type: String,
        /// A line to end at the new node.
        target_of: Option<Origin>,
    },
    /// Copies nodes. Relationships among them lead to the copies, which join their groups and policies.
    Duplicate(Vec<String>),
    /// Adds what a text defines: node templates, such as [`LoadedService::copy`](tela_tosca::service::LoadedService::copy) gives, or the sections
    /// of a service. 1.x text is upgraded for a 2.0 file.
    Paste(String),
    /// Deletes nodes that have been copied. Unlike [`Edit::Delete`], it takes along the comments that the copy has.
    Cut(Vec<String>),
    /// Pastes nodes into the service that they were copied from. Those that have been deleted since get back what named
    /// them, and the others are duplicated.
    PasteBack {
        /// What [`LoadedService::copy`](tela_tosca::service::LoadedService::copy) gave.
        text: String,
        /// What [`LoadedService::incoming_references`](tela_tosca::service::LoadedService::incoming_references) gave at the same time.
        incoming: IncomingReferences,
    },
    /// Takes the target from a requirement assignment. The assignment stays if it says anything else.
    Disconnect {
        /// The node that has it.
        source: String,
        /// Its position among that node's assignments.
        position: usize,
    },
    /// Removes things, with the requirements, memberships and mappings that name them.
    Delete(Vec<Subject>),
    /// Renames something and every reference to it.
    Rename {
        /// What it is.
        kind: NameKind,
        /// Its name now.
        old: String,
        /// Its new name.
        new: String,
    },
    /// Renames a type in every file of the project.
    RenameType {
        /// What it is a type of. This may be left out unless several kinds have the name.
        kind: Option<TypeKind>,
        /// Its name in the entry file.
        old: String,
        /// Its new name, without a namespace.
        new: String,
    },
    /// Renames a member of a type, with all its refinements and uses, in every file of the project.
    RenameMember {
        /// What it is.
        kind: MemberKind,
        /// A type that has it, as in [`Edit::RenameType`].
        type_name: String,
        /// Its name now. An operation may come with its interface, as `Interface.operation`.
        old: String,
        /// Its new name.
        new: String,
    },
    /// Renames whatever the name at a place stands for, in every file of the project.
    RenameAt(Cursor, String),
    /// Does the same for a field that [has a name](tela_view::Field::is_named).
    RenameEntry(Slot, String),
    /// Defines a type in the entry file.
    AddType {
        /// What it is a type of.
        kind: TypeKind,
        /// Its name.
        name: String,
        /// The type to derive it from. Without one, that is the built-in `Root`, if the file can name it.
        parent: Option<String>,
    },
    /// Gives a node another type. What does not fit that type is removed, and listed in the notice.
    ChangeType {
        /// The node.
        node: String,
        /// The type, as the file spells it.
        node_type: String,
    },
    /// Ends a line at a node.
    Connect {
        /// Where the line starts.
        origin: Origin,
        /// The node.
        node: String,
        /// One of the node's ports. Without it, the first that fits is taken.
        port: Option<String>,
    },
    /// Fills in a field of a form.
    Set(Slot, Given),
    /// Clears a field, or removes an entry.
    Unset(Slot),
    /// Adds an entry with a key to a field that is a map.
    AddEntry(Slot, String),
    /// Mends a problem.
    Fix(Fix),
    /// Mends all the problems of one rule in one file that have a fix. The notice says how many are left.
    FixAll {
        /// The id of the rule.
        rule: String,
        /// The path of the file.
        file: String,
    },
    /// Maps a part of a node to the boundary, with the input or output that this takes. The substituted type gets a
    /// feature for it, unless it has one.
    Expose {
        /// The node.
        node: String,
        /// What to expose.
        part: Part,
    },
    /// Moves nodes into a service of their own, and leaves one abstract node in their place.
    Extract {
        /// The nodes.
        nodes: Vec<String>,
        /// The name of the abstract node. Its type and the new files are named after it.
        name: String,
    },
    /// Makes a node abstract, and starts a new file that implements its type.
    Implement(String),
    /// Imports a profile, by name.
    Import(String),
    /// Writes the positions of nodes into their metadata as `x` and `y`, which is where Winery keeps them.
    WritePositions(Positions),
    /// Adds a workflow that does what a [rehearsal](tela_rehearsal) plans.
    WritePlan {
        /// Whether it takes the service down, as opposed to deploying it.
        is_removal: bool,
        /// The nodes to leave out, with all that wait for them.
        #[serde(default)]
        unscheduled: Vec<String>,
    },
    /// Makes a group of nodes and, in 2.0, of groups.
    Group(Vec<String>),
    /// Has nodes join and leave groups. Each pair is a group and a node.
    Regroup {
        /// The memberships to add.
        joins: Vec<(String, String)>,
        /// Those to remove.
        leaves: Vec<(String, String)>,
    },
}

/// Why an edit was refused. The files are as they were.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum EditError {
    /// Ask the user, then try again with another [`Reach`](tela_yaml::Reach).
    #[error("this value is shared with other places, through an alias or `copy`")]
    Shared,
    /// The file is not well-formed, or not TOSCA.
    #[error("the file cannot be read; mend its YAML first")]
    Unreadable,
    /// Another file may use the name, and the edit would leave it behind.
    #[error("`{}` may use `{name}`, but cannot be read ({}); mend it first", file.path, file.cause)]
    UnreadableUse {
        /// What was to be renamed or deleted.
        name: String,
        /// The file.
        file: tela_tosca::project::UnreadableFile,
    },
    /// A rename or a safe fix would make a service mean something else.
    #[error("that would change the meaning at line {line} of `{file}`: {reason}")]
    ChangesMeaning {
        /// The path of the file.
        file: String,
        /// From 1.
        line: usize,
        /// What would be different there.
        reason: String,
    },
    /// The splice was tried, and the text would not have meant what was asked.
    #[error("this cannot be done without disturbing the YAML around it; make the change in the text")]
    Distorted,
    /// What the slot stood for has gone or changed since its form was made.
    #[error("that part of the form had changed in the meantime, so the edit was not made")]
    Stale,
    /// The edit makes no sense, for the reason given.
    #[error("{0}")]
    Invalid(String),
}

impl From<DraftError> for EditError {
    fn from(error: DraftError) -> Self {
        match error {
            DraftError::Unreadable => Self::Unreadable,
            DraftError::Shared => Self::Shared,
            DraftError::Distorted => Self::Distorted,
        }
    }
}
