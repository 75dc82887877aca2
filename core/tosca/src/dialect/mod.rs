//! How the tools of each ecosystem read TOSCA 1.x, as data. The other layers ask a record, and never name a tool.

mod foreign;
mod habit;
mod leniency;
mod records;
mod sign;

pub(crate) use foreign::foreign_language;
pub use habit::Habit;
pub use leniency::{Leniency, Treatment};
use sign::Sign;
pub use sign::Specimen;
use tela_yaml::Node;

use crate::diagnostic::Rule;
use crate::grammar::{Section, VERSION, Version};

/// What one family of tools adds to the specification, and what it lets pass.
#[derive(Debug)]
pub struct Dialect {
    /// Its name in `tela.yaml`.
    pub id: &'static str,
    /// Its name for a reader.
    pub label: &'static str,
    /// The beginnings of its values of `tosca_definitions_version`, each with the nearest standard version.
    versions: &'static [(&'static str, Version)],
    /// What else shows that a file is written for it. Any one will do.
    signs: &'static [Sign],
    /// The keys under which its own kind of document holds the TOSCA definitions.
    pub envelope: &'static [&'static str],
    keynames: &'static [(&'static Section, &'static [&'static str])],
    functions: &'static [&'static str],
    /// The beginnings of the keys of `metadata` by which a file defines a function or a constraint as a script. The
    /// rest of such a key is its name.
    script_keys: &'static [(Script, &'static str)],
    /// Words that may start the path of a function, as `SELF` does.
    pub keywords: &'static [&'static str],
    /// The workflow that takes the place of the usual order of deployment.
    pub deploy_workflow: &'static str,
    /// The path of a built-in file that extends the normative types.
    pub types: Option<&'static str>,
    /// The beginnings of the names of types that the tools know with no import, and that Tela lacks.
    supplied_types: &'static [&'static str],
    supplied_imports: &'static [SuppliedImport],
    /// The required properties that are optional in the tools' copy of the normative types, each after its type.
    pub optional_properties: &'static [(&'static str, &'static str)],
    /// The names of the files that make up a repository, in which each file sees all others with no import.
    pub repository_files: &'static [&'static str],
    /// Where the picture of a node type may be, from the folder of its file.
    pub icons: &'static [&'static str],
    habits: &'static [Habit],
    leniencies: &'static [&'static [Leniency]],
}

/// What a script may add to the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Function,
    Constraint,
}

/// An archive or a repository that comes with the tools, so that its users rarely have a copy.
#[derive(Debug)]
pub struct SuppliedImport {
    /// The beginning of its name.
    name: &'static str,
    /// The beginnings of the names of its types. There are none if Tela has the types built in.
    pub types: &'static [&'static str],
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Dialect {
    pub const COUNT: usize = records::ALL.len();

    /// TOSCA as OASIS specifies it.
    pub fn standard() -> &'static Self {
        &records::STANDARD
    }

    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        records::ALL.into_iter()
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        Self::all().find(|dialect| dialect.id == id)
    }

    /// The dialect that a file shows signs of, or else the standard.
    pub fn of(file: Specimen) -> &'static Self {
        let version = file.version_name();
        if Version::named(version).is_some_and(Version::is_2) {
            return Self::standard();
        }
        let is_shown = |dialect: &&Self| {
            dialect.version_named(version).is_some() || dialect.signs.iter().any(|sign| sign.is_in(file))
        };
        Self::all().find(is_shown).unwrap_or(Self::standard())
    }

    /// Whether a text says that it is TOSCA, or a document that holds some. It is not parsed for this.
    pub fn is_mentioned_in(text: &str) -> bool {
        let is_envelope = |sign: &Sign| matches!(sign, Sign::RootValue(_, value) if text.contains(value));
        let has_envelope = |dialect: &Self| {
            dialect.envelope.last().is_some_and(|key| text.contains(key)) && dialect.signs.iter().any(is_envelope)
        };
        text.contains(VERSION) || Self::all().any(has_envelope)
    }

    pub fn is_standard(&self) -> bool {
        self == Self::standard()
    }

    /// Its position among [all](Self::all).
    pub fn position(&self) -> usize {
        Self::all().position(|dialect| dialect == self).unwrap_or_default()
    }

    /// The standard version that is nearest to one of this dialect's own.
    pub fn version_named(&self, name: &str) -> Option<Version> {
        self.versions
            .iter()
            .find(|(beginning, _)| name.starts_with(beginning))
            .map(|&(_, version)| version)
    }

    pub fn has(&self, habit: Habit) -> bool {
        self.habits.contains(&habit)
    }

    /// The keynames that it adds to a section.
    pub fn keynames(&self, section: &Section) -> impl Iterator<Item = &'static str> + Clone {
        let rows = self.keynames.iter().filter(move |(extended, _)| *extended == section);
        rows.flat_map(|(_, keynames)| keynames.iter().copied())
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains(&name)
    }

    /// The first dialect that has a function which TOSCA lacks.
    pub fn with_function(name: &str) -> Option<&'static Self> {
        Self::all().find(|dialect| dialect.has_function(name))
    }

    /// Whether the file with this root defines a script of this name.
    pub fn finds_script(&self, root: &Node, kind: Script, name: &str) -> bool {
        let mut beginnings = self.script_keys.iter().filter(|(key_kind, _)| *key_kind == kind);
        beginnings.any(|(_, beginning)| sign::metadata_keys(root).any(|key| key.strip_prefix(beginning) == Some(name)))
    }

    /// Whether the value under a key of `metadata` is the path of a script.
    pub fn names_script_file(&self, key: &str) -> bool {
        let mut kinds = self
            .script_keys
            .iter()
            .filter_map(|(_, beginning)| beginning.split_once(':'));
        kinds.any(|(kind, _)| kind.ends_with(".import") && key.starts_with(kind))
    }

    pub fn supplies_type(&self, name: &str) -> bool {
        self.supplied_types.iter().any(|beginning| name.starts_with(beginning))
    }

    pub fn supplied_import(&self, name: &str) -> Option<&'static SuppliedImport> {
        self.supplied_imports
            .iter()
            .find(|supplied| name.starts_with(supplied.name))
    }

    /// How its tools treat a breach of a rule in a 1.x file, inside some nested sections. None if they refuse it.
    pub fn treatment(&self, rule: Rule, sections: &[&Section]) -> Option<Treatment> {
        let leniencies = self.leniencies.iter().copied().flatten().chain(records::OF_ALL_TOOLS);
        leniencies
            .filter(|leniency| leniency.covers(rule, sections))
            .map(|leniency| leniency.treatment)
            .max()
    }
}
