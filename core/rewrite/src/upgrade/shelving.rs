//! Keynames that 2.0 lacks. They move into `metadata`, which keeps the meaning only if they had no effect.

use tela_text::free_name;
use tela_tosca::diagnostic::closest;
use tela_tosca::grammar::Section;
use tela_tosca::grammar::sections::*;
use tela_yaml::{Entry, Value};

use super::upgrader::{EntryAction, Finding, Upgrader};

/// These label or describe something. No processor deploys a service differently for them.
const DESCRIPTIVE: [&str; 16] = [
    // Of the specification. A processor need not apply an `external-schema` (1.3 section 3.6.10.2).
    "namespace",
    "namespace_uri",
    "external-schema",
    // Of the working drafts and of Alien4Cloud, for its catalogue and its forms.
    "template_name",
    "template_author",
    "template_version",
    "tosca_default_namespace",
    "abstract",
    "tags",
    "portability",
    "password",
    // Of ONAP.
    "name",
    "version",
    "type_version",
    "typeVersion",
    "annotations",
];

impl Upgrader<'_> {
    pub(super) fn is_of_dialect(&self, section: &Section, word: &str) -> bool {
        self.file
            .document()
            .dialect
            .keynames(section)
            .any(|keyname| keyname == word)
    }

    /// What becomes of a keyname that a section does not have in 2.0.
    pub(super) fn without_form(&self, section: &Section, word: &str) -> EntryAction {
        let is_known = self.is_of_dialect(section, word) || section.all().any(|keyname| keyname.name == word);
        let is_descriptive = match is_known {
            // The type of an interface or a capability is that of its definition, which an assignment only repeats.
            true => DESCRIPTIVE.contains(&word) || (word == "type" && *section != REPOSITORY),
            // People label their inputs for a form with keys of their own, and the tools of a dialect pass over others in
            // definitions. A misspelt keyname is none of them.
            false => {
                let is_definition = [&PROPERTY, &ATTRIBUTE, &SCHEMA, &CAPABILITY_DEFINITION].contains(&section);
                (*section == PARAMETER || (is_definition && !self.file.document().dialect.is_standard()))
                    && closest(word, section.all().map(|keyname| keyname.name)).is_none()
            }
        };
        if is_descriptive {
            EntryAction::Shelved
        } else {
            EntryAction::Lost
        }
    }

    /// Puts an entry under the `metadata` of the map that it was in.
    pub(super) fn shelve(
        &mut self,
        section: &Section,
        Entry { key, value }: &Entry,
        action: &EntryAction,
        map: &mut Value,
    ) {
        let word = key.text().unwrap_or_default();
        let start = format!("this `{word}` of {} has no form in 2.0, and", section.noun);
        match action {
            EntryAction::Lost => self.findings.push(Finding {
                span: key.span(),
                message: format!("{start} has no effect under `metadata`, where it is kept"),
                changes_meaning: true,
                keyname: Some(word.to_owned()),
            }),
            _ => self.remark(key, format!("{start} is kept under `metadata`")),
        }
        let is_taken = |name: &str| map.get("metadata").is_some_and(|metadata| metadata.get(name).is_some());
        let free = free_name([word.to_owned()], is_taken);
        map.put(&["metadata", &free], Value::of(value));
    }
}
