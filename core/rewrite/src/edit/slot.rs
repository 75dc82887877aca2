//! The addresses that forms hand out and edits come back with.

use serde::{Deserialize, Serialize};
use tela_diagram::Origin;
use tela_tosca::ast::{Grouping, ServiceTemplate, TypeKind};
use tela_tosca::project::Need;
use tela_tosca::topology::{Feature, Member};
use tela_yaml::Path;

use super::basis::Basis;
use super::{NameKind, Subject};

/// Where the value of a field goes. It names things rather than offsets, so it outlives edits elsewhere. It
/// follows an item that moves in its list, and an edit is refused if it cannot tell where that item is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot(pub Place, pub(super) Basis);

impl Slot {
    /// It has yet to be [observed](super::Observer::observe).
    pub fn new(place: Place) -> Self {
        Self(place, Basis::default())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    /// A keyname that holds no TOSCA value, such as a description.
    Keyname(Holder, Path),
    /// The keyname that names the data type of a definition, beside which the schemas of its entries and keys stand.
    DataType(Holder, Path),
    /// A value, with the YAML that would define an input of its type, if it has one.
    Value {
        holder: Holder,
        path: Path,
        definition: Option<String>,
        blank_entry: String,
    },
    Directive {
        node: String,
        word: String,
    },
    /// The target of a requirement.
    Target(Origin),
    RelationshipType {
        source: String,
        position: usize,
    },
    /// The inputs or the outputs, or one of them.
    Parameters(NameKind, Option<String>),
    SubstitutedType,
    /// A mapping that exists, by its position, or a new one.
    Mapping {
        feature: Feature,
        outer: Member,
        route: Option<usize>,
    },
    /// A new mapping of a requirement that has some, for its next assignments.
    NextMapping(String),
    /// How many assignments the requirement mapping at a position takes.
    Quota(usize),
    /// The workflow that an operation of the substituted type is mapped to.
    Workflow {
        interface: String,
        operation: String,
    },
    /// Something that is given whole, such as a filter. `without` is what is left of it once the field is cleared.
    Whole {
        holder: Holder,
        path: Path,
        without: Option<String>,
    },
    /// A value that something cannot be without, and that thing, which goes when the value is cleared.
    Operand(Box<Place>, Box<Place>),
    /// What is chosen for a place that a node leaves open.
    Choice(String, Need),
    /// A further member of a group, or target of a policy.
    Members(NameKind, String),
    /// One that it has.
    Member(NameKind, String, String),
    /// A further group or policy for a node or a group, or with None for the service alone.
    Groupings(NameKind, Option<String>),
    /// An artifact that is written inside an operation of a node, and the name to give it.
    InlineArtifact(String, Path),
    /// The members that a type defines under a keyname.
    Definitions(TypeKind, String, String),
    /// A heading, or something that is only shown.
    Nowhere,
}

/// The map that a path starts from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Holder {
    File,
    Node(String),
    /// The long notation of a requirement assignment.
    Requirement {
        source: String,
        position: usize,
    },
    /// The long notation of its relationship, or the relationship template that it names.
    Relationship {
        source: String,
        position: usize,
    },
    /// A requirement that has no assignment yet. It gets one with no target.
    Dangling {
        source: String,
        name: String,
    },
    Parameter(NameKind, String),
    Grouping(NameKind, String),
    /// A type, in whichever file it is.
    Type(TypeKind, String),
    /// The long notation of something below another holder, with the keyname that its short notation stands for.
    Long(Box<Holder>, Path, String),
    /// The trial values, which are a file of their own.
    Trial,
}

impl Place {
    /// The type that it is in, if it is in one.
    pub fn enclosing_type(&self) -> Option<(TypeKind, &str)> {
        match self {
            Self::Definitions(kind, name, _) => Some((*kind, name)),
            Self::Operand(value, _) => value.enclosing_type(),
            Self::Keyname(holder, _)
            | Self::DataType(holder, _)
            | Self::Value { holder, .. }
            | Self::Whole { holder, .. } => match holder.flattened(&Path::default()).0 {
                Holder::Type(kind, name) => Some((*kind, name)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Holder {
    /// The outermost holder, and a path from there.
    pub fn flattened(&self, path: &Path) -> (&Self, Path) {
        if let Self::Long(outer, start, _) = self {
            outer.flattened(&start.then(path))
        } else {
            (self, path.clone())
        }
    }
}

impl NameKind {
    pub fn keyname(self) -> &'static str {
        match self {
            Self::Node => "node_templates",
            Self::Input => "inputs",
            Self::Output => "outputs",
            Self::Group => "groups",
            Self::Policy => "policies",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Input => "input",
            Self::Output => "output",
            Self::Group => "group",
            Self::Policy => "policy",
        }
    }

    /// The keyname under which a group or a policy lists its nodes, and the kind of its type.
    pub fn grouping(self) -> (&'static str, TypeKind) {
        if self == Self::Policy {
            ("targets", TypeKind::Policy)
        } else {
            ("members", TypeKind::Group)
        }
    }

    pub fn groupings(self, service: &ServiceTemplate) -> &[Grouping] {
        if self == Self::Policy {
            &service.policies
        } else {
            &service.groups
        }
    }

    /// What is selected for the thing of a name.
    pub fn subject(self, name: &str) -> Subject {
        match self {
            Self::Node => Subject::Node(name.to_owned()),
            Self::Group => Subject::Group(name.to_owned()),
            Self::Policy => Subject::Policy(name.to_owned()),
            Self::Input | Self::Output => Subject::Service,
        }
    }
}
