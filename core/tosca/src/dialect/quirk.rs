//! The ways in which a dialect reads a file differently from the specification, apart from extra keynames.

/// One way in which the tools of a dialect depart from the specification. Code asks for it with `Dialect::has`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// An import may be `name:version` or `<file>`, which names the archive with that `template_name`.
    ImportsByArchiveName,
    /// A type is referred to by its plain name, even if its import has a `namespace_prefix`.
    OneNamespace,
    /// A service is merged into one of the services that its `metadata.parents` lists.
    ExtendsParents,
    /// A key that starts with `+` merges in YAML from elsewhere.
    MergeDirectives,
    /// The keynames of a list item may be written at the same level as its name, and not only below it.
    KeynamesBesideName,
    /// The artifacts of a type are a list.
    ArtifactsInList,
    /// A workflow step with one activity needs no list.
    LoneActivity,
    /// A version consists of numbers and words separated by dots and dashes, as in Maven.
    MavenVersions,
    /// Substitution mappings define a new type that derives from their `node_type`, and that has the capabilities and
    /// requirements which they map.
    SubstitutionDerives,
    /// The tools have their own copy of the normative types, with more properties than their manual lists.
    WiderNormativeTypes,
    /// Each requirement assignment has a name of its own, and `type_requirement` names the requirement.
    NamedAssignments,
    /// A bare value in a capability definition is a default. In standard TOSCA it is a fixed value.
    CapabilityValuesAreDefaults,
    /// The entry `defaults` under `interfaces` is not an interface, but has settings for all of them.
    InterfaceDefaults,
    /// A property that is defined again with its `type` loses the constraints that it inherits.
    RedefinitionReplaces,
    /// An attribute has a value for each instance of its node, and an index at the end of a path picks one.
    InstanceIndex,
    /// The result of a function is not checked against the type of the value that it supplies.
    UncheckedFunctionResults,
    /// A string with `{{ … }}` is a template, which may give a value of any type.
    TemplateStrings,
}
