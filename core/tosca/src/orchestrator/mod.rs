//! The tools that a project can name as its `target`, each as a record of what it cannot take.
//!
//! A [dialect](crate::dialect) says what some tools accept beyond the specification. An [`Orchestrator`] says what one tool
//! refuses although the specification allows it. The checks ask the record and never name a tool. `records` has the data,
//! and the tests compare it with the tools themselves.

mod records;

use crate::grammar::Section;

/// The requirement that a fix adds to a node, as a second way to the machine that its host runs on.
pub const MACHINE_REQUIREMENT: &str = "runs_on_machine";

/// What one release of one tool cannot take.
#[derive(Debug)]
pub struct Orchestrator {
    /// Its name in `tela.yaml` and after `--target`.
    pub id: &'static str,
    /// Its name in messages.
    pub label: &'static str,
    /// What it does with a service, as a sentence.
    pub summary: &'static str,
    /// The values of `tosca_definitions_version` that it reads.
    pub version_names: &'static [&'static str],
    /// The sections whose keynames it checks, with the ways in which they differ from those of Simple Profile 1.3.
    pub keynames: &'static [KeynameDifferences],
    /// The keynames that it allows in an input of the service, unless those are the usual ones.
    pub input_keynames: Option<&'static [&'static str]>,
    /// The only types other than primitive ones that an input of the service may have, by the names that it needs there.
    pub input_types: Option<&'static [&'static str]>,
    /// The keynames that it allows in an output of the service, unless those are the usual ones.
    pub output_keynames: Option<&'static [&'static str]>,
    /// The keynames that it needs although they can be inherited or left out.
    pub mandatory_keynames: &'static [(&'static Section, &'static str)],
    /// The sections that it reads only as maps, and not in their short notation.
    pub long_notation_only: &'static [&'static Section],
    /// The functions of Simple Profile 1.3 that it does not evaluate.
    pub unknown_functions: &'static [&'static str],
    /// How its built-in types differ from those of Simple Profile 1.3.
    pub type_differences: &'static [(&'static str, TypeDifference)],
    limits: &'static [Limit],
    /// The start of the command that runs it, which the path of a service or a CSAR follows.
    command: &'static str,
    /// The flag that gives it a file of inputs.
    inputs_flag: Option<&'static str>,
}

/// How the keynames of one section differ from those of Simple Profile 1.3.
#[derive(Debug)]
pub struct KeynameDifferences {
    /// The section.
    pub section: &'static Section,
    /// The keynames that the tool refuses.
    pub unknown: &'static [&'static str],
    /// The keynames that it has in addition.
    pub extra: &'static [&'static str],
}

/// One way in which a tool's normative type differs from that of Simple Profile 1.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeDifference {
    /// The tool knows the type only by this name.
    Named(&'static str),
    /// The tool lacks the type.
    Missing,
    /// The tool's type lacks this property.
    LacksProperty(&'static str),
    /// The tool requires this property.
    RequiresProperty(&'static str),
    /// The tool does not require this property.
    OptionalProperty(&'static str),
    /// The tool's type lacks this requirement.
    LacksRequirement(&'static str),
}

/// Something that a tool insists on or lets through, and that takes a check of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// It checks the keynames of every section, and not only of those in [`Orchestrator::keynames`].
    StrictKeynames,
    /// It knows neither the short names of types, nor namespace prefixes, nor the non-normative types.
    FullTypeNames,
    /// A file must not define a normative type again.
    NoRedefinitions,
    /// It joins a namespace prefix to a name with a dot, and not with a colon.
    DottedPrefixes,
    /// It does not download imports.
    LocalImports,
    /// The name of a file must end in `.yaml` or `.yml`.
    YamlExtension,
    /// The files of artifacts and operations must exist when the service is read.
    ArtifactsPresent,
    /// A `version` and the values under `metadata` must be strings.
    TextMetadata,
    /// The `relationship` of an assignment must name a relationship template, and that of a definition a type.
    RelationshipTemplates,
    /// Every requirement assignment must name its target.
    NamedTargets,
    /// A requirement definition needs a `node`, unless a normative node type has a capability of exactly its type.
    TypedTargets,
    /// A type must declare each input that an operation is given, and each declared input needs a value.
    DeclaredInputs,
    /// The condition of a trigger must be a map, with its clauses under `constraint`.
    ConstraintConditions,
    /// It selects an implementation by properties that are mapped to constants, and does not read a filter.
    NoSubstitutionFilter,
    /// In a data type, it takes a default such as `false` or `0` for no default.
    IgnoresFalseDefaults,
    /// The separator of `token` must be a single character.
    OneTokenSeparator,
    /// It does not look into the triggers of a policy type.
    IgnoresTriggersOfTypes,
    /// Inside a list, a map or a data type, a number or a boolean does not count as a string.
    StrictNestedStrings,
    /// An integer does not count as a float.
    StrictFloats,
    /// It takes a boolean, such as `yes`, for the integer 1 or 0.
    BooleansAsIntegers,
    /// It finds an import whose path repeats the folder of the importer.
    ImportsBesideImporter,
    /// It takes every value of a project's data type for a map, even if the type derives from a primitive one.
    OnlyRecordDataTypes,
    /// It pairs the inputs of an implementation with the properties of the substituted type by their names.
    InputsNamedAsProperties,
    /// `get_property` cannot start at a relationship template.
    NoPropertiesOfRelationshipTemplates,
    /// It cannot replace a node by the service that implements it.
    NoSubstitution,
    /// A hosted node must have a `Compute` with an address among its direct hosts. See [`MACHINE_REQUIREMENT`].
    DirectHosts,
    /// Every implementation is run as an Ansible playbook.
    Playbooks,
}

impl Orchestrator {
    /// Every tool.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        [&records::XOPERA, &records::TOSCA_PARSER].into_iter()
    }

    /// The tool with an [id](Self::id).
    pub fn named(id: &str) -> Option<&'static Self> {
        Self::all().find(|orchestrator| orchestrator.id == id)
    }

    /// Whether the tool has a limit.
    pub fn has(&self, limit: Limit) -> bool {
        self.limits.contains(&limit)
    }

    /// The differences in the normative type with this full name.
    pub fn differences_in(&self, type_name: &str) -> impl Iterator<Item = TypeDifference> {
        let differences = self.type_differences.iter();
        differences.filter_map(move |&(name, difference)| (name == type_name).then_some(difference))
    }

    /// The shell command that gives the tool a service or a CSAR, and a file of inputs if the tool takes one.
    pub fn command(&self, service: &str, inputs: Option<&str>) -> String {
        let mut words = vec![self.command.to_owned(), shell_argument(service)];
        if let Some((flag, inputs)) = self.inputs_flag.zip(inputs) {
            words.extend([flag.to_owned(), shell_argument(inputs)]);
        }
        words.join(" ")
    }
}

/// A path as one word for a POSIX shell, which no program takes for a flag.
fn shell_argument(path: &str) -> String {
    let folder = if path.starts_with('-') { "./" } else { "" };
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "._-/".contains(character);
    if path.chars().all(is_plain) {
        format!("{folder}{path}")
    } else {
        format!("'{folder}{}'", path.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_a_command_stays_one_argument() {
        let xopera = Orchestrator::named("xopera").unwrap();
        assert_eq!(xopera.command("shop.csar", None), "opera deploy shop.csar");
        assert_eq!(
            xopera.command("Ann's $(shop).csar", Some("-i.yaml")),
            r"opera deploy 'Ann'\''s $(shop).csar' --inputs ./-i.yaml"
        );
    }
}
