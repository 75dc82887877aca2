//! How the tools of each ecosystem read TOSCA 1.x, as data. Other code asks a [`Dialect`], and never names a tool.
//!
//! `records` has the record of each dialect. A record lists the signs by which its files are recognised (`sign`), the
//! ways in which it reads them differently (`quirk`), and the rules that it does not enforce (`leniency`). `foreign`
//! recognises languages that are not TOSCA at all.

mod foreign;
mod leniency;
mod quirk;
mod records;
mod sign;

use tela_yaml::Node;

pub(crate) use self::foreign::foreign_language;
use self::leniency::Leniency;
pub use self::leniency::Treatment;
pub use self::quirk::Quirk;
pub use self::sign::DetectionInput;
use self::sign::Sign;
use crate::diagnostic::Rule;
use crate::grammar::{Section, VERSION_KEYNAME, Version};

/// What one family of tools adds to the specification, and which breaches it accepts.
#[derive(Debug)]
pub struct Dialect {
    /// The name of the dialect in `tela.yaml`.
    pub id: &'static str,
    /// The name that users see.
    pub label: &'static str,
    /// Prefixes of the dialect's own values of `tosca_definitions_version`, each with the nearest standard version.
    versions: &'static [(&'static str, Version)],
    /// Other signs that a file is written in this dialect. Any one of them is enough.
    signs: &'static [Sign],
    /// For tools that embed TOSCA in a document of their own, the keys that lead to the TOSCA definitions.
    pub envelope: &'static [&'static str],
    /// The keynames that the dialect adds to each section.
    keynames: &'static [(&'static Section, &'static [&'static str])],
    /// The functions that the dialect adds.
    functions: &'static [&'static str],
    /// Prefixes of the `metadata` keys that define a function or a constraint as a script. The rest of such a key is
    /// the name of the script.
    script_keys: &'static [(ScriptKind, &'static str)],
    /// Words that may start the path of a function, as `SELF` does.
    pub keywords: &'static [&'static str],
    /// The name of the workflow that replaces the usual order of deployment.
    pub deploy_workflow: &'static str,
    /// The path of a built-in file that extends the normative types.
    pub(crate) types_file: Option<&'static str>,
    /// Prefixes of the names of types that the tools know without an import, and that Tela does not have.
    supplied_types: &'static [&'static str],
    /// The archives and repositories that come with the tools.
    supplied_imports: &'static [SuppliedImport],
    /// Pairs of a normative type and a required property of it that is optional in the tools' copy of that type.
    pub optional_properties: &'static [(&'static str, &'static str)],
    /// The names of the files that make up a type repository, in which each file sees all the others without an import.
    pub repository_files: &'static [&'static str],
    /// The paths at which the icon of a node type may be, relative to the folder of the type's file.
    pub icons: &'static [&'static str],
    quirks: &'static [Quirk],
    leniencies: &'static [&'static [Leniency]],
}

/// What a script may add to the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptKind {
    /// A function that values can call.
    Function,
    /// An operator that constraints can use.
    Constraint,
}

/// An archive or a repository that comes with the tools, so that its users rarely have a copy.
#[derive(Debug)]
pub(crate) struct SuppliedImport {
    /// A prefix of the name of the archive or repository.
    name_prefix: &'static str,
    /// Prefixes of the names of its types. The list is empty if Tela has those types built in.
    pub type_prefixes: &'static [&'static str],
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Dialect {
    /// The number of dialects.
    pub(crate) const COUNT: usize = records::ALL.len();

    /// TOSCA as OASIS specifies it.
    pub fn standard() -> &'static Self {
        &records::STANDARD
    }

    /// Every dialect, including the standard.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        records::ALL.into_iter()
    }

    /// The dialect that has this [id](Self::id), if any.
    pub fn from_id(id: &str) -> Option<&'static Self> {
        Self::all().find(|dialect| dialect.id == id)
    }

    /// The dialect that a file shows signs of, or else the standard.
    pub fn detect(file: DetectionInput) -> &'static Self {
        let version = file.version_name();
        if Version::from_name(version).is_some_and(Version::is_2) {
            return Self::standard();
        }

        let has_signs = |dialect: &&Self| dialect.version_named(version).is_some() || dialect.is_shown_by(file);
        Self::all().find(has_signs).unwrap_or(Self::standard())
    }

    /// Whether some YAML has a sign of this dialect, other than its version.
    pub fn is_shown_by(&self, file: DetectionInput) -> bool {
        self.signs.iter().any(|sign| sign.is_in(file))
    }

    /// Whether a text seems to be TOSCA, or a document that embeds TOSCA. The text is not parsed.
    pub fn is_mentioned_in(text: &str) -> bool {
        text.contains(VERSION_KEYNAME) || Self::all().any(|dialect| dialect.may_have_envelope(text))
    }

    /// Whether a text seems to be a document of this dialect that embeds TOSCA.
    fn may_have_envelope(&self, text: &str) -> bool {
        let has_envelope_key = self.envelope.last().is_some_and(|key| text.contains(key));
        let is_in_text = |sign: &Sign| matches!(sign, Sign::RootValue(_, value) if text.contains(value));
        has_envelope_key && self.signs.iter().any(is_in_text)
    }

    /// Whether this is plain TOSCA.
    pub fn is_standard(&self) -> bool {
        self == Self::standard()
    }

    /// The position of the dialect among [all](Self::all) of them.
    pub(crate) fn position(&self) -> usize {
        Self::all().position(|dialect| dialect == self).unwrap_or_default()
    }

    /// If `name` is one of this dialect's own version names, the nearest standard version.
    pub(crate) fn version_named(&self, name: &str) -> Option<Version> {
        self.versions
            .iter()
            .find(|(prefix, _)| name.starts_with(prefix))
            .map(|&(_, version)| version)
    }

    /// Whether the dialect has a quirk.
    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// The keynames that the dialect adds to a section.
    pub fn keynames(&self, section: &Section) -> impl Iterator<Item = &'static str> + Clone {
        let rows = self.keynames.iter().filter(move |(extended, _)| *extended == section);
        rows.flat_map(|(_, keynames)| keynames.iter().copied())
    }

    /// Whether the dialect adds a function of this name.
    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains(&name)
    }

    /// The first dialect that adds a function of this name.
    pub(crate) fn with_function(name: &str) -> Option<&'static Self> {
        Self::all().find(|dialect| dialect.has_function(name))
    }

    /// Whether the file whose YAML is `root` defines a script of this name.
    pub(crate) fn defines_script(&self, root: &Node, kind: ScriptKind, name: &str) -> bool {
        self.script_keys
            .iter()
            .filter(|(script_kind, _)| *script_kind == kind)
            .any(|(_, prefix)| sign::metadata_keys(root).any(|key| key.strip_prefix(prefix) == Some(name)))
    }

    /// Whether the value under a key of `metadata` is the path of a script.
    pub(crate) fn names_script_file(&self, key: &str) -> bool {
        self.script_keys
            .iter()
            .filter_map(|(_, prefix)| prefix.split_once(':'))
            .any(|(directive, _)| directive.ends_with(".import") && key.starts_with(directive))
    }

    /// Whether the tools may know a type of this name without an import.
    pub(crate) fn supplies_type(&self, name: &str) -> bool {
        self.supplied_types.iter().any(|prefix| name.starts_with(prefix))
    }

    /// The archive or repository of this name, if it comes with the tools.
    pub(crate) fn supplied_import(&self, name: &str) -> Option<&'static SuppliedImport> {
        self.supplied_imports
            .iter()
            .find(|supplied| name.starts_with(supplied.name_prefix))
    }

    /// How the tools treat a breach of `rule` in a 1.x file, at a place that is nested inside `sections`. Returns
    /// `None` if they refuse it.
    pub fn treatment(&self, rule: Rule, sections: &[&Section]) -> Option<Treatment> {
        let leniencies = self
            .leniencies
            .iter()
            .copied()
            .flatten()
            .chain(records::COMMON_LENIENCIES);
        leniencies
            .filter(|leniency| leniency.covers(rule, sections))
            .map(|leniency| leniency.treatment)
            .max()
    }
}
