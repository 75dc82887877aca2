//! Builds a [`Document`](super::Document) from YAML, and reports what breaks the grammar.
//!
//! `document` is the entry point. It has `header` find the version and make a [`Reader`], and then reads each section
//! with a method from the file that is named after it (`imports`, `types`, `templates` and so on).
//!
//! Those methods all start by matching their map against the keyname table, in `fields`. That reports unknown keynames
//! (`unknown_keynames`) and checks the value of each known one (`keyname_values`). `named_items` reads the maps and
//! lists whose keys are names that the author chose.

mod artifacts;
mod document;
mod fields;
mod filters;
mod functions;
mod header;
mod imports;
mod interfaces;
mod keyname_values;
mod mappings;
mod misplaced_sections;
mod named_items;
mod properties;
mod service;
mod templates;
mod types;
mod unknown_keynames;
mod workflows;

use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Entry, Node, SkippedEntry};

pub use self::keyname_values::boolean_notation_fix;
use super::Assignments;
use crate::diagnostic::{Diagnostic, Rule, Topic};
use crate::dialect::{Dialect, Quirk};
use crate::grammar::{Section, Version};

/// The state of reading one file.
struct Reader {
    version: Version,
    dialect: &'static Dialect,
    /// Whether the file says that it is not standard TOSCA. What its dialect adds is then not reported.
    declares_dialect: bool,
    /// The entries that the parser skipped for their syntax errors.
    skipped: Vec<SkippedEntry>,
    /// Shared by all that assigns nothing, as most requirement assignments do.
    no_assignments: Arc<Assignments>,
    diagnostics: Vec<Diagnostic>,
}

impl Reader {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports that the section whose name is at `owner` lacks a mandatory keyname.
    fn report_missing(&mut self, owner: Span, section: &Section, keyname: &str) {
        let message = format!("{} needs `{keyname}`", section.noun);
        let topic = Topic::Keyname(keyname.to_owned());
        self.report(Diagnostic::error(Rule::MissingKeyname, owner, message).about(topic));
    }

    fn report_wrong_shape(&mut self, node: &Node, subject: &str, expected: &str) {
        let message = format!("{subject} must be {expected}, but this is {}", node.describe());
        self.report(Diagnostic::error(Rule::WrongShape, node.span(), message));
    }

    fn report_nonstandard(&mut self, span: Span, message: impl Into<String>) {
        self.report(self.nonstandard(span, message));
    }

    /// The diagnostic for a notation that tools for 1.x accept against the specification. In 2.0 it is an error.
    fn nonstandard(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        if self.version.is_2() {
            Diagnostic::error(Rule::WrongShape, span, message)
        } else {
            Diagnostic::warning(Rule::LooseGrammar, span, message)
        }
    }

    /// Whether an entry, such as `+include: more.yaml`, merges in YAML that Tela does not read.
    fn is_merge_directive(&self, entry: &Entry) -> bool {
        self.dialect.has(Quirk::MergeDirectives) && entry.key.text().is_some_and(|key| key.starts_with('+'))
    }
}
