//! The rules, whose ids are part of the stable interface.

macro_rules! rules {
    ($($(#[doc = $doc:literal])+ $rule:ident = $id:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule {
            $($(#[doc = $doc])+ $rule,)+
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule,)+];

            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$rule => $id,)+
                }
            }

            /// Each id with its comment, which is its text in the manual.
            #[cfg(test)]
            const MANUAL: &[(&str, &str)] = &[$(($id, concat!($($doc),+)),)+];
        }
    };
}

impl Rule {
    pub fn with_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    /// Whether the settings can give it another level. Those that cannot be changed tell what was not read.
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
    /// A [merge](merging.md) has left its markers round two versions of some lines.
    MergeConflict = "merge-conflict",
    /// A map has the same key twice. The first one counts.
    DuplicateKey = "duplicate-key",
    /// The file is past one of Tela's [limits](formats.md#limits).
    Limit = "limit",
    /// `tosca_definitions_version` is missing or names no TOSCA that Tela reads. A [dialect's](dialects.md) own
    /// version is a warning, and so is a version that does not come first, except in 1.0 and 2.0.
    ToscaVersion = "tosca-version",
    /// A keyname does not exist in this place, or not in this version of TOSCA.
    UnknownKeyname = "unknown-keyname",
    /// A mandatory keyname is left out.
    MissingKeyname = "missing-keyname",
    /// A keyname holds the wrong kind of YAML, such as a map where a list belongs.
    WrongShape = "wrong-shape",
    /// A file departs from its grammar in a way that deployed tools accept. Always a warning.
    LooseGrammar = "loose-grammar",
    /// An archive is damaged or has a path that leaves it, or a package does not say which file is its service.
    Package = "package",
    /// [`tela.yaml`](formats.md#the-settings-file) has a mistake. A key that this release does not apply, and a path
    /// with no profiles, are warnings.
    Settings = "settings",
    /// An imported file or profile is not in the project. Names that it might define are not reported. What
    /// lies on a server is a warning, since Tela fetches nothing unasked: an import by URL or by an archive's name, a
    /// parent, or a type that comes with a [dialect](dialects.md).
    MissingImport = "missing-import",
    /// A [library](dialects.md#libraries) has problems in parts that the service does not rely on. Always a warning.
    Library = "library",
    /// The file of an artifact is missing. Always a warning. The page cannot know this of files that were opened
    /// without their folder. A name that may be that of a role or an image in a registry is not reported.
    MissingArtifact = "missing-artifact",
    /// An import or an artifact names a repository that is not defined.
    UnknownRepository = "unknown-repository",
    /// Two definitions in one namespace have the same name. It is a warning in 1.x, and where a file's own type hides
    /// an imported or a normative one. The nearer definition counts.
    NameClash = "name-clash",
    /// No type of this name and kind is in scope.
    UnknownType = "unknown-type",
    /// A type derives from itself.
    DerivationCycle = "derivation-cycle",
    /// A derived type changes an inherited definition instead of narrowing it.
    InvalidRefinement = "invalid-refinement",
    /// A definition breaks a rule of its kind: a scalar type has no unit of size one, a string has properties, the
    /// keys of a map are not strings, and the like.
    InvalidDefinition = "invalid-definition",
    /// An operation of an interface type has an implementation, which only a node or relationship can give it.
    ImplementationInInterfaceType = "implementation-in-interface-type",
    /// A constraint has an unknown operator, or an operand that does not suit its operator or its type. A
    /// [pattern](tosca.md#patterns) that cannot be read or applied has this rule too.
    InvalidConstraint = "invalid-constraint",
    /// A template copies itself, or one that is a copy.
    InvalidCopy = "invalid-copy",
    /// A directive is none of those that TOSCA defines. Always a warning.
    UnknownDirective = "unknown-directive",
    /// A name refers to no node template, relationship template, group, workflow or workflow step of the service.
    UnknownTemplate = "unknown-template",
    /// A name refers to no input of the service.
    UnknownInput = "unknown-input",
    /// The file that `--inputs` names has no value for a required input that has no default. It is a warning, since a
    /// processor may take values from elsewhere too.
    MissingInput = "missing-input",
    /// A name refers to no output of the service.
    UnknownOutput = "unknown-output",
    /// The type has no property of this name.
    UnknownProperty = "unknown-property",
    /// The type has no attribute of this name.
    UnknownAttribute = "unknown-attribute",
    /// The node type has no capability of this name.
    UnknownCapability = "unknown-capability",
    /// The node type has no requirement of this name.
    UnknownRequirement = "unknown-requirement",
    /// The type has no interface of this name, or the interface has no such operation or notification. In a trigger it
    /// is a warning.
    UnknownOperation = "unknown-operation",
    /// The node has no artifact of this name. For an implementation, which may also be a file, it is a warning.
    UnknownArtifact = "unknown-artifact",
    /// A function is neither built in nor defined. That is a warning, since a processor may supply it, except for
    /// a constraint of 1.x used as a validation clause.
    UnknownFunction = "unknown-function",
    /// A required property has no value and no default.
    MissingProperty = "missing-property",
    /// A value is not of the type that its definition asks for.
    ValueType = "value-type",
    /// A value breaks a constraint or a validation clause. It is a warning if the value comes from the default of an
    /// input, and where a keyname such as `status` has none of the words that it takes.
    ValueConstraint = "value-constraint",
    /// A property or an input whose type fixes its value is given another, or an output is mapped a second time.
    FixedValue = "fixed-value",
    /// A value depends on itself through functions.
    ValueCycle = "value-cycle",
    /// A node has more or fewer assignments of a requirement than its type allows. Having none is no error, since
    /// the targets are then found at deployment. In 1.x, a capability may also have more relationships than it allows.
    RequirementCount = "requirement-count",
    /// An allocation is not of an amount that the target capability has, or allocations exceed that amount.
    Allocation = "allocation",
    /// The target that a requirement names does not pass its node filter, or a 2.0 template has a filter and is not selected.
    NodeFilter = "node-filter",
    /// A group's member or a policy's target is of a type that the group type or policy type does not list.
    MemberType = "member-type",
    /// An activity calls an operation or a workflow without an input that it requires, or with one that it does not define.
    OperationInputs = "operation-inputs",
    /// A workflow step can never run: it waits for itself, or for one step both to succeed and to fail. A step waits for
    /// all that name it under `on_success`. Always a warning.
    UnreachableStep = "unreachable-step",
    /// The target of a requirement is of the wrong type, lacks the capability, or does not accept the source.
    RequirementMismatch = "requirement-mismatch",
    /// The arguments of a function are too few, too many or of the wrong type, its path is malformed, or it stands
    /// where it means nothing.
    FunctionArguments = "function-arguments",
    /// A property or an operation input reads an attribute of a node that is not certain to have started by then. The
    /// message says whether it can never work or is a race, which the fix settles with a dependency. Always a warning;
    /// see [when attributes exist](tosca.md#when-attributes-exist).
    AttributeReadTooEarly = "attribute-read-too-early",
    /// A filter reads an attribute of a node of this service, though nodes are selected before anything runs. Always a
    /// warning.
    AttributeInNodeFilter = "attribute-in-node-filter",
    /// A filter reads through a requirement or a selectable node that is itself still to be chosen. Always a warning.
    FilterReadsUnresolvedNode = "filter-reads-unresolved-node",
    /// A default in a data type reads `SELF`, which a data type does not have. It is a warning, and the default is
    /// checked at each template that takes it.
    SelfInDataType = "self-in-data-type",
    /// Style, under `--strict`: a property reads an attribute, so its value is not known before deployment.
    AttributeInProperty = "attribute-in-property",
    /// Style, under `--strict`: a template reads another by its name. The fix writes the path from `SELF`, where there is
    /// one.
    ReferenceByName = "reference-by-name",
    /// Style, under `--strict`: an operation reads an input of the service. The fix routes it through a property.
    InputInOperation = "input-in-operation",
    /// `policies` is written on a node or a group, or `node_templates` or `groups` inside a group. No version of TOSCA
    /// has these. The fix moves them to the service, with `targets` or `members`.
    PolicyOnNode = "policy-on-node",
    /// Two policies of one type give a node different values for one property. Always a warning.
    PolicyOverlap = "policy-overlap",
    /// A policy has `targets`, but the list is empty or names only groups with no node in them. Always a warning.
    PolicyReachesNothing = "policy-reaches-nothing",
    /// A group contains itself, directly or not.
    MembershipCycle = "membership-cycle",
    /// The event of a trigger is no notification of any of its targets. Always a warning, since a processor may raise
    /// events of its own.
    UnknownEvent = "unknown-event",
    /// Nodes depend on each other, so none of them can be deployed first. It is a warning unless each relationship is a
    /// `HostedOn` or a `DependsOn`, and is not reported of other relationships where a `deploy` workflow gives the order.
    DependencyCycle = "dependency-cycle",
    /// A substitution mapping joins two things whose types do not fit: a property and an input, an attribute and an
    /// output, two capabilities, or two requirements. It is a warning in 1.x, and for requirements.
    MappingMismatch = "mapping-mismatch",
    /// An implementation has a required input with no default, and no property is mapped to it. It is a warning in 1.x,
    /// where a property also feeds the input of its name.
    UnmappedInput = "unmapped-input",
    /// A property is mapped straight to that of an inner node, which then has two values. That is legal up to 1.2, a
    /// warning in 1.3, and an error in 2.0. The fix routes the value through a new input.
    PropertyMappedToNode = "property-mapped-to-node",
    /// The same for an attribute. The fix routes it through a new output.
    AttributeMappedToNode = "attribute-mapped-to-node",
    /// A requirement is mapped to one that has its target already, or to a node that is not selectable. It is a warning
    /// in 1.x.
    MappingNotDangling = "mapping-not-dangling",
    /// The mappings of a requirement count on more assignments than a node is sure to have, or is allowed. Always a
    /// warning.
    MappingCount = "mapping-count",
    /// Every implementation of an abstract node leads to abstract nodes again, without end. It is a warning, since a
    /// processor may know of other implementations.
    EndlessSubstitution = "endless-substitution",
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::Rule;

    const HEAD: &str = "\
# Rules

Each problem names one of these rules. An **error** means that neither the specification nor the tools of the file's
[dialect](dialects.md) allow it. A **warning** means that it is likely a mistake, or that only those tools allow it.

This page is generated from `core/src/diagnostic/rule.rs`: run `TELA_BLESS=1 cargo test -p tela-core manual`.

| Rule | Meaning |
|---|---|
";

    #[test]
    fn the_manual_is_current() {
        let mut page = HEAD.to_owned();
        for (id, text) in Rule::MANUAL {
            writeln!(page, "| `{id}` |{text} |").unwrap();
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
        if std::env::var_os("TELA_BLESS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap(), page);
    }
}
