//! The rules that diagnostics report. Their ids are a stable interface.
//!
//! The comment of each rule is also its entry in `docs/rules.md`, so it is written for users. The test at the end of
//! this file regenerates that page.

use serde::{Deserialize, Serialize};

macro_rules! rules {
    ($($(#[doc = $doc:literal])+ $rule:ident = $id:literal,)+) => {
        /// A kind of problem. The links in the descriptions lead to pages of Tela's manual, in `docs/`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Rule {
            $($(#[doc = $doc])+ $rule,)+
        }

        impl Rule {
            /// Every rule, in the order of the manual.
            pub const ALL: &[Self] = &[$(Self::$rule,)+];

            /// The name that users see and write in `tela.yaml`, such as `unknown-type`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$rule => $id,)+
                }
            }

            /// What the rule reports, as its entry in the manual has it. That is Markdown.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$rule => concat!($($doc),+).trim_start(),)+
                }
            }
        }
    };
}

impl Rule {
    /// The rule that has this [id](Self::id), if any.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    /// Whether a character may be part of the id of a rule, built in or not.
    pub fn is_id_character(character: char) -> bool {
        character.is_alphanumeric() || "-_.".contains(character)
    }

    /// Whether `tela.yaml` can change the rule's level or turn it off. The rules that report something Tela could not
    /// read cannot be changed.
    pub fn is_adjustable(self) -> bool {
        !matches!(
            self,
            Self::YamlSyntax | Self::MergeConflict | Self::Limit | Self::Package | Self::Settings
        )
    }
}

rules! {
    /// The file is not well-formed YAML, or holds more than one document.
    YamlSyntax = "yaml-syntax",
    /// The file still has the markers that a [merge](merging.md) put around two versions of some lines.
    MergeConflict = "merge-conflict",
    /// A map has the same key twice. Tela reads only the first entry.
    DuplicateKey = "duplicate-key",
    /// The file exceeds one of Tela's [limits](formats.md#limits).
    Limit = "limit",
    /// `tosca_definitions_version` is missing, or names a version that Tela does not read. A version name that belongs
    /// to a [dialect](dialects.md) is a warning. The keyname must also come first in the file: any other place is an
    /// error in 1.0 and 2.0, and a warning in the other versions.
    ToscaVersion = "tosca-version",
    /// A keyname does not exist in this place, or not in this version of TOSCA.
    UnknownKeyname = "unknown-keyname",
    /// A mandatory keyname is missing.
    MissingKeyname = "missing-keyname",
    /// The value of a keyname is the wrong kind of YAML, such as a map where a list is expected.
    WrongShape = "wrong-shape",
    /// The file does not follow the specification's grammar, but deployment tools accept it. Always a warning.
    LooseGrammar = "loose-grammar",
    /// An archive is damaged or contains a path that leads outside it, or a package does not say which file is its
    /// service.
    Package = "package",
    /// [`tela.yaml`](formats.md#the-settings-file) has a mistake. It is only a warning if a path under `profiles` has
    /// no profiles, or if a house rule does not fit the types of the project.
    Settings = "settings",
    /// A node or a relationship breaks one of the project's [house rules](house-rules.md). The problem has the id of that
    /// rule in place of this one.
    HouseRule = "house-rule",
    /// An imported file or profile is not in the project. Names that it might define are then not reported as unknown.
    /// Tela downloads nothing unless asked, so it is only a warning if the missing thing is on a server: an import by
    /// URL or by an archive's name, a parent service, or a type that comes with a [dialect](dialects.md).
    MissingImport = "missing-import",
    /// A [library](dialects.md#libraries) has problems in parts that the service does not rely on. Always a warning.
    Library = "library",
    /// The file of an artifact is missing. Always a warning. The designer cannot check this for files that were opened
    /// without their folder. A name that could be a role or an image in a registry is not reported.
    MissingArtifact = "missing-artifact",
    /// An import or an artifact names a repository that is not defined.
    UnknownRepository = "unknown-repository",
    /// Two definitions in one namespace have the same name, and Tela uses the nearer one. It is only a warning in 1.x,
    /// or if a file's own type hides an imported or a normative type.
    NameClash = "name-clash",
    /// No type of this name and kind is in scope.
    UnknownType = "unknown-type",
    /// A type derives from itself, directly or through other types.
    DerivationCycle = "derivation-cycle",
    /// A derived type changes an inherited definition instead of narrowing it.
    InvalidRefinement = "invalid-refinement",
    /// A definition breaks a rule for its kind. For example, a scalar type has no unit with the multiplier 1, a string
    /// type has properties, or the keys of a map are not strings.
    InvalidDefinition = "invalid-definition",
    /// An operation of an interface type has an implementation. Only a node or a relationship can implement an
    /// operation.
    ImplementationInInterfaceType = "implementation-in-interface-type",
    /// A constraint has an unknown operator, or an operand that does not suit the operator or the value's type. This
    /// rule also reports a [pattern](tosca.md#patterns) that cannot be read or applied.
    InvalidConstraint = "invalid-constraint",
    /// The `copy` of a template names the template itself, or a template that has `copy` too.
    InvalidCopy = "invalid-copy",
    /// TOSCA does not define this directive. Always a warning.
    UnknownDirective = "unknown-directive",
    /// The service has no node template, relationship template, group, workflow or workflow step of this name.
    UnknownTemplate = "unknown-template",
    /// The service has no input of this name.
    UnknownInput = "unknown-input",
    /// The file given to `--inputs` has no value for a required input that has no default. It is a warning, because a
    /// processor may get the value from somewhere else.
    MissingInput = "missing-input",
    /// The service has no output of this name.
    UnknownOutput = "unknown-output",
    /// The type has no property of this name.
    UnknownProperty = "unknown-property",
    /// The type has no attribute of this name.
    UnknownAttribute = "unknown-attribute",
    /// The node type has no capability of this name.
    UnknownCapability = "unknown-capability",
    /// The node type has no requirement of this name.
    UnknownRequirement = "unknown-requirement",
    /// The type has no interface of this name, or the interface has no such operation or notification. It is only a
    /// warning in a trigger.
    UnknownOperation = "unknown-operation",
    /// The node has no artifact of this name. It is only a warning in an implementation, where the name may also be a
    /// file.
    UnknownArtifact = "unknown-artifact",
    /// A function is neither built in nor defined. It is a warning, because a processor may supply the function. It is
    /// an error if a 1.x constraint is used as a validation clause.
    UnknownFunction = "unknown-function",
    /// A required property has no value and no default.
    MissingProperty = "missing-property",
    /// A value does not have the type that its definition requires.
    ValueType = "value-type",
    /// A value breaks a constraint or a validation clause. It is only a warning if the value comes from the default of
    /// an input, or if a keyname such as `status` has a word that it does not allow.
    ValueConstraint = "value-constraint",
    /// A property or an input is assigned although its type fixes its value, or an output is mapped a second time.
    FixedValue = "fixed-value",
    /// A value depends on itself through functions.
    ValueCycle = "value-cycle",
    /// A node assigns a requirement more or fewer times than its type allows. No assignment at all is not an error,
    /// because the targets are then found at deployment. In 1.x, this rule also reports a capability that has more
    /// relationships than it allows.
    RequirementCount = "requirement-count",
    /// An allocation names something that is not an amount of the target capability, or the allocations add up to more
    /// than that amount.
    Allocation = "allocation",
    /// The target of a requirement does not pass the requirement's node filter, or a 2.0 node template has a filter but
    /// no `select` directive.
    NodeFilter = "node-filter",
    /// A group's member or a policy's target has a type that the group type or policy type does not allow.
    MemberType = "member-type",
    /// An activity calls an operation or a workflow without a required input, or with an input that is not defined.
    OperationInputs = "operation-inputs",
    /// A workflow step can never run, because it waits for itself, or needs another step both to succeed and to fail. A
    /// step waits for every step that names it under `on_success`. Always a warning.
    UnreachableStep = "unreachable-step",
    /// The target of a requirement has the wrong type, lacks the capability, or does not accept the source node.
    RequirementMismatch = "requirement-mismatch",
    /// A function has too few or too many arguments, an argument of the wrong type or a malformed path, or it is used
    /// in a place where it has no meaning.
    FunctionArguments = "function-arguments",
    /// A property or an operation input reads an attribute of a node that may not have started yet. The message says
    /// whether the read can never work or is a race. For a race, the fix adds a dependency. Always a warning; see [when
    /// attributes exist](tosca.md#when-attributes-exist).
    AttributeReadTooEarly = "attribute-read-too-early",
    /// A filter reads an attribute of a node of this service, but nodes are selected before any of them runs. Always a
    /// warning.
    AttributeInNodeFilter = "attribute-in-node-filter",
    /// A filter reads a value from a node that has not been chosen yet: the target of an open requirement, or a
    /// selectable node. Always a warning.
    FilterReadsUnresolvedNode = "filter-reads-unresolved-node",
    /// A default in a data type reads `SELF`, which has no meaning in a data type. It is a warning, and the default is
    /// checked in each template that uses it.
    SelfInDataType = "self-in-data-type",
    /// Style rule, with `--strict`: a property reads an attribute, so its value is not known before deployment.
    AttributeInProperty = "attribute-in-property",
    /// Style rule, with `--strict`: a template refers to another template by its name. If a path from `SELF` leads
    /// there, the fix writes that path.
    ReferenceByName = "reference-by-name",
    /// Style rule, with `--strict`: an operation reads an input of the service directly. The fix passes the value
    /// through a property.
    InputInOperation = "input-in-operation",
    /// A node or a group contains `policies`, or a group contains `node_templates` or `groups`. No version of TOSCA
    /// allows that. The fix moves them to the service, and links them with `targets` or `members`.
    PolicyOnNode = "policy-on-node",
    /// Two policies of one type give a node different values for one property. Always a warning.
    PolicyOverlap = "policy-overlap",
    /// A policy has `targets`, but the list is empty or names only groups that contain no node. Always a warning.
    PolicyReachesNothing = "policy-reaches-nothing",
    /// A group contains itself, directly or through other groups.
    MembershipCycle = "membership-cycle",
    /// The event of a trigger is not a notification of any of the policy's targets. Always a warning, because a
    /// processor may raise events of its own. In 1.x it is reported only if the targets have notifications.
    UnknownEvent = "unknown-event",
    /// Nodes depend on each other, so none of them can be deployed first. It is an error if every relationship in the
    /// cycle is a `HostedOn` or a `DependsOn`. Any other cycle is a warning, and is not reported if a `deploy` workflow
    /// gives the order.
    DependencyCycle = "dependency-cycle",
    /// A substitution mapping joins two things whose types do not match: a property and an input, an attribute and an
    /// output, two capabilities, or two requirements. It is only a warning in 1.x, and for requirements.
    MappingMismatch = "mapping-mismatch",
    /// A service with substitution mappings has a required input with no default, and no property is mapped to that
    /// input. It is only a warning in 1.x, where a property also supplies the input of the same name.
    UnmappedInput = "unmapped-input",
    /// A property is mapped directly to a property of a node in the service, which then has two values. That is legal
    /// up to 1.2, a warning in 1.3, and an error in 2.0. The fix passes the value through a new input.
    PropertyMappedToNode = "property-mapped-to-node",
    /// An attribute is mapped directly to an attribute of a node in the service. That is legal up to 1.2, a warning in
    /// 1.3, and an error in 2.0. The fix passes the value through a new output.
    AttributeMappedToNode = "attribute-mapped-to-node",
    /// A requirement is mapped to a requirement that already has a target, or to a node that is not selectable. It is
    /// only a warning in 1.x.
    MappingNotDangling = "mapping-not-dangling",
    /// The mappings of a requirement need more assignments than the substituted node is sure to have, or is allowed to
    /// have. Always a warning.
    MappingCount = "mapping-count",
    /// Every implementation of an abstract node contains abstract nodes again, so substitution never ends. It is a
    /// warning, because a processor may know other implementations.
    EndlessSubstitution = "endless-substitution",
    /// An operation is implemented by a `.yaml` file, such as an Ansible playbook, that is not well-formed YAML.
    PlaybookSyntax = "playbook-syntax",
    /// The tool that the project names as its [target](deploying.md#targets) would refuse this, when it reads the service
    /// or while it deploys it.
    Target = "target",
    /// Two services of a [Compose](compose.md) design publish the same port of the host. It is only a warning if a port
    /// comes from the default of an input.
    HostPortClash = "host-port-clash",
    /// A service of a [Compose](compose.md) design mounts a volume by a name that no `Volume` node has.
    UndeclaredVolume = "undeclared-volume",
    /// Docker [Compose](compose.md) would refuse a node for another reason. For example, a service has no image, a port is
    /// malformed, or a secret has no source.
    Compose = "compose",
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::Rule;

    const INTRODUCTION: &str = "\
# Rules

Every problem that Tela reports names one of these rules. An **error** is something that neither the specification nor
the tools of the file's [dialect](dialects.md) allow. A **warning** is something that is probably a mistake, or that only
those tools allow. A comment can [excuse one place](house-rules.md#excusing-one-place) from a rule.

This page is generated from `core/tosca/src/diagnostic/rule.rs`: run `TELA_BLESS=1 cargo test -p tela-tosca --lib manual`.

| Rule | Meaning |
|---|---|
";

    #[test]
    fn the_manual_is_current() {
        let mut page = INTRODUCTION.to_owned();
        for rule in Rule::ALL {
            writeln!(page, "| `{}` | {} |", rule.id(), rule.description()).unwrap();
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
        if std::env::var_os("TELA_BLESS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap(), page);
    }
}
