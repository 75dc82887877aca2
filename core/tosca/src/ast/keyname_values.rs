//! What a keyname's value may be beyond its shape: only certain words or numbers, or in 2.0 the result of a function.
//!
//! Processors mostly pass over these words and numbers, so each fault is a warning.

use tela_yaml::{Name, Node};

use super::Call;
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::{Section, Version, sections};

/// 1.3 section 3.6.10.3
const STATUSES: [&str; 4] = ["supported", "unsupported", "experimental", "deprecated"];
/// 2.0 sections 8.3 and 8.5.2
const SCOPES: [&str; 2] = ["internal", "external"];

/// The keynames whose value a function may give in 2.0 (section 10.1), with the type of that value. Those that name a
/// type or a file to import are not among them, since they are needed before any function can be computed.
const COMPUTABLE: [(&str, Option<&str>); 20] = [
    ("artifact_version", Some("string")),
    ("call_operation", Some("string")),
    ("capability", Some("string")),
    ("checksum", Some("string")),
    ("checksum_algorithm", Some("string")),
    ("delegate", Some("string")),
    ("description", Some("string")),
    ("directives", Some("list")),
    ("event", Some("string")),
    ("file", Some("string")),
    ("inline", Some("string")),
    ("members", Some("list")),
    ("mime_type", Some("string")),
    // A name, or a name with an index.
    ("node", None),
    ("optional", Some("boolean")),
    ("repository", Some("string")),
    ("required", Some("boolean")),
    ("set_state", Some("string")),
    ("target", Some("string")),
    ("targets", Some("list")),
];

/// A keyname whose value is a call of a function.
pub struct ComputedKeyname {
    /// The name of the primitive type that the function must give, if there is just one.
    pub type_name: Option<&'static str>,
}

impl ComputedKeyname {
    pub fn of(keyname: &str, value: &Node, version: Version) -> Option<Self> {
        // A string that starts with `$` is far more likely to be text here.
        Call::of(value, version).filter(|_| version.is_2() && value.as_map().is_some())?;
        COMPUTABLE
            .iter()
            .find(|(name, _)| *name == keyname)
            .map(|&(_, type_name)| Self { type_name })
    }
}

impl Reader {
    /// Whether a function gives the value of a keyname, so that it is unknown until the service is deployed.
    pub(super) fn is_computed(&self, keyname: &str, value: &Node) -> bool {
        ComputedKeyname::of(keyname, value, self.version).is_some()
    }

    /// Checks a value that has the shape of its keyname.
    pub(super) fn keyname_value(&mut self, section: &Section, keyname: &str, value: &Node) {
        match keyname {
            "status" => self.diagnostics.extend(value.name().and_then(|word| status(&word))),
            "directives" if *section != sections::NODE_TEMPLATE => {
                self.diagnostics
                    .extend(value.items().iter().filter_map(|item| scope(section, &item.name()?)));
            }
            "timeout" if value.integer().is_none_or(i64::is_negative) && Call::of(value, self.version).is_none() => {
                let message = format!(
                    "`timeout` takes a whole number of seconds, but this is {}",
                    value.describe()
                );
                self.report(Diagnostic::warning(Rule::ValueType, value.span(), message));
            }
            "on_success" | "on_failure" => {
                let steps = value.as_list().unwrap_or(std::slice::from_ref(value));
                for step in steps.iter().filter(|step| step.scalar().is_none()) {
                    self.loose(
                        step.span(),
                        format!("`{keyname}` lists the names of steps, but this is {}", step.describe()),
                    );
                }
            }
            _ => {}
        }
    }
}

fn status(word: &Name) -> Option<Diagnostic> {
    (!STATUSES.contains(&word.as_str())).then(|| {
        Diagnostic::warning(Rule::ValueConstraint, word.span(), format!("`{word}` is not a status"))
            .choices(word, STATUSES)
    })
}

fn scope(section: &Section, word: &Name) -> Option<Diagnostic> {
    (!SCOPES.contains(&word.as_str())).then(|| {
        let message = format!("`{word}` is not a directive of {}", section.noun);
        Diagnostic::warning(Rule::UnknownDirective, word.span(), message).choices(word, SCOPES)
    })
}
