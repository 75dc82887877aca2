//! Says where in the files the value of a form's field is written.

use serde::{Deserialize, Serialize};
use tela_diagram::ConnectionStart;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::ChoiceKind;
use tela_tosca::topology::{Feature, MemberPath};
use tela_yaml::Path;

use super::subject::NameKind;

/// What a field of a form edits. It is given by names and not by offsets, so it stays valid when other text changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FieldPlace {
    /// A keyname that holds no TOSCA value, such as `description`, at a path below a holder.
    Keyname(FieldHolder, Path),
    /// The `type` of a definition. Setting it removes an `entry_schema` or a `key_schema` that no longer applies.
    DataType(FieldHolder, Path),
    /// A TOSCA value, such as that of a property.
    Value {
        /// The map that `path` starts from.
        holder: FieldHolder,
        /// The path to the value, such as `properties`, `port`.
        path: Path,
        /// The YAML that would define an input of the value's type, if the value has a type.
        definition: Option<String>,
        /// The YAML that a new entry starts with, if the value is a map.
        blank_entry: String,
    },
    /// Whether a node has a directive.
    Directive {
        /// The name of the node.
        node: String,
        /// The directive, such as `substitute`.
        word: String,
    },
    /// The target node of a requirement.
    Target(ConnectionStart),
    /// The type of the relationship that a requirement assignment makes.
    RelationshipType {
        /// The name of the node that has the assignment.
        source: String,
        /// The position of the assignment among those of that node.
        position: usize,
    },
    /// The input or the output with this name, or with `None`, the map of all inputs or all outputs.
    Parameters(NameKind, Option<String>),
    /// The `node_type` of the substitution mappings.
    SubstitutedType,
    /// The target of a substitution mapping.
    Mapping {
        /// Whether a property, an attribute, a capability or a requirement is mapped.
        feature: Feature,
        /// The member of the substituted type that is mapped.
        outer: MemberPath,
        /// The position of the mapping among all mappings, or `None` for a mapping that does not exist yet.
        mapping_entry: Option<usize>,
    },
    /// A further mapping of the requirement with this name, for the assignments that its other mappings leave over.
    NextMapping(String),
    /// How many assignments the requirement mapping at this position takes (2.0 section 15.5).
    MappingCount(usize),
    /// The workflow that an operation of the substituted type is mapped to.
    Workflow {
        /// The name of the interface that has the operation.
        interface: String,
        /// The name of the operation.
        operation: String,
    },
    /// Data that the form works out and replaces as a whole, such as a node filter.
    WholeValue {
        /// The map that `path` starts from.
        holder: FieldHolder,
        /// The path to the data.
        path: Path,
        /// The YAML that remains when the field is cleared. With `None`, clearing removes the data altogether.
        without: Option<String>,
    },
    /// A value that the thing around it cannot do without, such as the operand of a constraint. Setting the field sets
    /// the first place, which is the value. Clearing it clears the second, which is the thing around the value.
    Operand(Box<FieldPlace>, Box<FieldPlace>),
    /// The implementation or the target that the user has chosen for the node with this name. It is stored in the
    /// project's choices, and not in a TOSCA file.
    Choice(String, ChoiceKind),
    /// A further member for the group with this name, or a further target for the policy with this name.
    NewMember(NameKind, String),
    /// An existing member of a group or target of a policy: the name of the group or policy, then that of the member.
    Member(NameKind, String, String),
    /// A further group or policy for the node or the group with this name, or with `None`, one without members.
    NewGrouping(NameKind, Option<String>),
    /// An artifact that is written inside an operation: the name of the node, and the path from its template. Setting
    /// the field moves the artifact to the node's `artifacts`, under the name that was entered.
    InlineArtifact(String, Path),
    /// The members that a type defines: the kind and the name of the type, then a keyname such as `properties`.
    TypeMembers(TypeKind, String, String),
    /// The place of a heading, or of a field that cannot be edited.
    ReadOnly,
    /// The same field of several nodes. An edit is made at each of the places.
    Several(Vec<FieldPlace>),
}

impl FieldPlace {
    /// The kind and the name of the type definition that this place is in, if it is in one.
    pub fn enclosing_type(&self) -> Option<(TypeKind, &str)> {
        match self {
            Self::TypeMembers(kind, name, _) => Some((*kind, name)),
            Self::Operand(value, _) => value.enclosing_type(),
            Self::Keyname(holder, _)
            | Self::DataType(holder, _)
            | Self::Value { holder, .. }
            | Self::WholeValue { holder, .. } => match holder.outermost(&Path::default()) {
                (FieldHolder::Type(kind, name), _) => Some((*kind, name)),
                _ => None,
            },
            _ => None,
        }
    }
}

/// The YAML map that holds the value of a field, and that the path to the value starts from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FieldHolder {
    /// The root of the entry file.
    File,
    /// A node template, by name.
    Node(String),
    /// A requirement assignment, in its long notation.
    Requirement {
        /// The name of the node that has the assignment.
        source: String,
        /// The position of the assignment among those of that node.
        position: usize,
    },
    /// The `relationship` of a requirement assignment in its long notation, or the relationship template that it names.
    Relationship {
        /// The name of the node that has the assignment.
        source: String,
        /// The position of the assignment among those of that node.
        position: usize,
    },
    /// A requirement that has no assignment yet. Setting a value below it adds an assignment without a target.
    UnassignedRequirement {
        /// The name of the node that has the requirement.
        source: String,
        /// The name of the requirement.
        name: String,
    },
    /// An input or an output, by name.
    Parameter(NameKind, String),
    /// A group or a policy, by name.
    Grouping(NameKind, String),
    /// A type definition, in whichever file it is, by the name that the type has in the entry file.
    Type(TypeKind, String),
    /// The long notation of something at a path below another holder. The string is the keyname that the value of the
    /// short notation moves to: with `implementation`, `create: run.sh` becomes `create: {implementation: run.sh}`.
    LongNotation(Box<FieldHolder>, Path, String),
    /// The root of the trial values, which are a file of their own.
    TrialValues,
    /// A workflow, by name.
    Workflow(String),
}

impl FieldHolder {
    /// Unwraps the long notations around a holder. Returns the outermost holder, and `path` as it leads from there.
    pub fn outermost(&self, path: &Path) -> (&Self, Path) {
        if let Self::LongNotation(outer, path_from_outer, _) = self {
            outer.outermost(&path_from_outer.concat(path))
        } else {
            (self, path.clone())
        }
    }
}
