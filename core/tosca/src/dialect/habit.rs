//! The ways in which a dialect reads a file differently, beyond having more keynames.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    /// An import may be `name:version` or `<file>`, which is an archive with that `template_name`.
    ImportsByArchiveName,
    /// A type goes by its own name, whatever the `namespace_prefix` of its import.
    OneNamespace,
    /// A service is merged into one of those that its `metadata.parents` lists.
    ExtendsParents,
    /// A key that starts with `+` merges in YAML from elsewhere.
    MergeDirectives,
    /// The keynames of an item in a list may stand beside its name, and not only below it.
    KeynamesBesideName,
    /// The artifacts of a type are a list.
    ArtifactsInList,
    /// A step with one activity needs no list.
    LoneActivity,
    /// A version is numbers and words between dots and dashes, as in Maven.
    MavenVersions,
    /// Substitution mappings make a new type that derives from their `node_type`, and has the ports that they map.
    SubstitutionDerives,
    /// The tools have their own copy of the normative types, with more properties than their manual lists.
    WiderNormativeTypes,
    /// Each requirement assignment has a name of its own, and `type_requirement` says which requirement it is of.
    NamedAssignments,
    /// A bare value in a capability definition is a default, where TOSCA takes it as fixed.
    CapabilityValuesAreDefaults,
    /// `defaults` among the interfaces holds settings for all of them.
    InterfaceDefaults,
    /// A property that is defined again with its `type` loses the constraints that it inherits.
    RedefinitionReplaces,
    /// An attribute has a value for each instance of its node, and a last index in a path picks one.
    InstanceIndex,
    /// What a function gives is not compared with the type of the value that it stands for.
    UncheckedFunctionResults,
    /// A string with `{{ … }}` is a template, which may give a value of any type.
    TemplateStrings,
}
