//! Finds the version of a file, and checks the rules about the file as a whole.

use std::sync::Arc;

use tela_text::{FileId, Span};
use tela_yaml::{Entry, Node};

use super::Reader;
use super::fields::Fields;
use crate::diagnostic::{Diagnostic, Rule, SuggestedFix, closest};
use crate::dialect::{Dialect, foreign_language};
use crate::grammar::{VERSION_KEYNAME, Version};

/// The version to read a file in.
struct DetectedVersion {
    version: Version,
    /// Whether the file names a version that only a dialect has.
    is_from_dialect: bool,
    /// What is wrong with the way in which the file states its version.
    diagnostic: Option<Diagnostic>,
}

impl DetectedVersion {
    fn new(version: Version, diagnostic: Option<Diagnostic>) -> Self {
        Self {
            version,
            is_from_dialect: false,
            diagnostic,
        }
    }
}

impl Reader {
    /// Makes a reader for the version of a file, or returns an error if the file is not TOSCA at all.
    ///
    /// If the version is missing or unknown, that is reported, and the keynames of the file decide. Definitions that
    /// are embedded under an `envelope` need not state a version.
    pub(super) fn for_file(
        file: FileId,
        root: &Node,
        dialect: &'static Dialect,
        envelope: &[&str],
    ) -> Result<Self, Box<Diagnostic>> {
        if let Some((language, evidence)) = foreign_language(root) {
            let message = format!("this is {language}, whose language Tela does not read");
            return Err(Box::new(version_error(evidence.span(), message)));
        }

        let is_embedded = !envelope.is_empty();
        let detected = match version_entry(root) {
            Some(entry) => stated_version(root, entry),
            None if is_embedded => DetectedVersion::new(Version::V1_3, None),
            None => unstated_version(file, root)?,
        };
        let has_dialects = detected.version.language().has_dialects;
        Ok(Self {
            version: detected.version,
            dialect: if has_dialects { dialect } else { Dialect::standard() },
            declares_dialect: is_embedded || detected.is_from_dialect,
            skipped: Vec::new(),
            no_assignments: Arc::default(),
            diagnostics: detected.diagnostic.into_iter().collect(),
        })
    }

    pub(super) fn check_header(&mut self, root: &Node, fields: &Fields, anchored: &[Span]) {
        self.check_version_is_first(root);

        if fields.has("profile")
            && let Some(service) = root.entry("service_template")
        {
            let message = "a file that defines a profile cannot have a service template";
            self.report(Diagnostic::error(Rule::InvalidDefinition, service.key.span(), message));
        }

        // The only purpose of these entries is to carry anchors (2.0 section 6.3).
        for entry in fields.entries("dsl_definitions") {
            if !anchored.iter().any(|&span| entry.span().contains(span)) {
                let message = "an entry of `dsl_definitions` needs an anchor, as in `name: &name`";
                let diagnostic = Diagnostic::error(Rule::InvalidDefinition, entry.key.span(), message);
                self.report(diagnostic.warning_if(entry.value.text().is_none() || !self.version.is_2()));
            }
        }
    }

    fn check_version_is_first(&mut self, root: &Node) {
        let mut later_entries = root.entries().iter().skip(1);
        let Some(entry) = later_entries.find(|entry| entry.key.text() == Some(VERSION_KEYNAME)) else {
            return;
        };
        // The OASIS test suites for these two versions refuse such a file. Tools for the others accept any position.
        let is_refused = matches!(self.version, Version::V1_0 | Version::V2_0) && !self.declares_dialect;
        let message = "`tosca_definitions_version` must be the first keyname of the file";
        self.report(version_error(entry.key.span(), message).warning_if(!is_refused));
    }
}

/// The entry that states the version, even if its key is misspelt.
fn version_entry(root: &Node) -> Option<&Entry> {
    root.entry(VERSION_KEYNAME)
        .or_else(|| root.entry(closest(VERSION_KEYNAME, keys_of(root))?))
}

fn stated_version(root: &Node, Entry { key, value }: &Entry) -> DetectedVersion {
    let name = value.text().unwrap_or_default();
    if let Some(version) = Version::from_name(name) {
        return DetectedVersion::new(version, None);
    }

    let span = if value.span().is_empty() { key } else { value }.span();
    if let Some(version) = Dialect::all().find_map(|dialect| dialect.version_named(name)) {
        let message = format!(
            "`{name}` is no standard version, and is read as Simple Profile {}",
            version.number()
        );
        // A name such as `tosca_simple_yaml_1_3_0` differs from the standard one only by a suffix.
        let fix = name
            .starts_with(version.alias())
            .then(|| SuggestedFix::replace_scalar(version.alias(), false));
        return DetectedVersion {
            version,
            is_from_dialect: true,
            diagnostic: Some(Diagnostic::warning(Rule::ToscaVersion, span, message).with_fix(fix)),
        };
    }

    let aliases = Version::ALL.map(Version::alias);
    let intended = closest(name, aliases).and_then(Version::from_name);
    let diagnostic = version_error(span, format!("`{name}` is not a version of TOSCA")).suggest_among(name, aliases);
    DetectedVersion::new(intended.unwrap_or_else(|| guess_version(root)), Some(diagnostic))
}

/// Guesses the version of a file that states none. Returns an error if the keys do not look like TOSCA.
fn unstated_version(file: FileId, root: &Node) -> Result<DetectedVersion, Box<Diagnostic>> {
    let version = guess_version(root);
    let first_key = root.entries().first().map(|entry| entry.key.span());
    let span = first_key.unwrap_or(Span::new(file, 0..0));
    let help = format!(
        "a TOSCA file starts with a line such as `{VERSION_KEYNAME}: {}`",
        version.alias()
    );

    if keys_of(root).any(|key| key.ends_with("_types") || key.ends_with("_template") || key == "imports") {
        let diagnostic = version_error(span, format!("the file has no `{VERSION_KEYNAME}`")).help(help);
        return Ok(DetectedVersion::new(version, Some(diagnostic)));
    }
    if root.get("services").is_some_and(|services| services.as_map().is_some()) {
        let help = "to import a Compose file, drop or paste it on the canvas, or run `tela import`";
        return Err(Box::new(version_error(span, "this YAML is not TOSCA").help(help)));
    }
    let message = if root.is_null() {
        "the file is empty"
    } else {
        "this YAML is not TOSCA"
    };
    Err(Box::new(version_error(span, message).help(help)))
}

/// The version that the keynames at the root suggest.
fn guess_version(root: &Node) -> Version {
    if root.get("service_template").is_some() || root.get("profile").is_some() {
        Version::V2_0
    } else {
        Version::V1_3
    }
}

fn keys_of(map: &Node) -> impl Iterator<Item = &str> {
    map.entries().iter().filter_map(|entry| entry.key.text())
}

fn version_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Rule::ToscaVersion, span, message)
}
