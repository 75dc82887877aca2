//! Handles keynames that 2.0 has no form for. They move into `metadata`, so `timeout: 30` becomes
//! `metadata: { timeout: 30 }`. This keeps the meaning only if they had no effect.

use tela_text::free_name;
use tela_tosca::diagnostic::closest;
use tela_tosca::grammar::Section;
use tela_tosca::grammar::sections::*;
use tela_yaml::{Entry, Value};

use super::{EntryAction, FindingKind, Translator};

/// Keynames that only label or describe something. No processor deploys a service differently because of them.
const DESCRIPTIVE_KEYNAMES: [&str; 16] = [
    // From the specification. A processor need not apply an `external-schema` (1.3 section 3.6.10.2).
    "namespace",
    "namespace_uri",
    "external-schema",
    // From the working drafts, and from Alien4Cloud, which uses them for its catalogue and its forms.
    "template_name",
    "template_author",
    "template_version",
    "tosca_default_namespace",
    "abstract",
    "tags",
    "portability",
    "password",
    // From ONAP.
    "name",
    "version",
    "type_version",
    "typeVersion",
    "annotations",
];

impl Translator<'_> {
    /// What becomes of a key that a section does not have in 2.0.
    pub(super) fn action_for_unsupported_keyname(&self, section: &Section, word: &str) -> EntryAction {
        if self.is_descriptive(section, word) {
            EntryAction::KeepAsMetadata
        } else {
            EntryAction::LoseEffect
        }
    }

    /// Whether a key has no effect on what is deployed.
    fn is_descriptive(&self, section: &Section, word: &str) -> bool {
        if self.is_dialect_keyname(section, word) || section.all_keynames().any(|keyname| keyname.name == word) {
            // The `type` in the assignment of an interface or a capability only repeats that of the definition.
            return DESCRIPTIVE_KEYNAMES.contains(&word) || (word == "type" && *section != REPOSITORY);
        }

        // People label their inputs for a form with keys of their own, and the tools of a dialect ignore unknown keys
        // in definitions. But a misspelt keyname was meant to have an effect.
        let is_definition = [&PROPERTY, &ATTRIBUTE, &SCHEMA, &CAPABILITY_DEFINITION].contains(&section);
        let allows_custom_keys =
            *section == PARAMETER || (is_definition && !self.file.document().dialect.is_standard());
        allows_custom_keys && closest(word, section.all_keynames().map(|keyname| keyname.name)).is_none()
    }

    /// Puts an entry under the `metadata` of `new_map`, the translation of the map that it was in, and reports that.
    pub(super) fn move_to_metadata(
        &mut self,
        section: &Section,
        entry: &Entry,
        action: &EntryAction,
        new_map: &mut Value,
    ) {
        let word = entry.key.text().unwrap_or_default();
        let start = format!("this `{word}` of {} has no form in 2.0, and", section.noun);
        if let EntryAction::LoseEffect = action {
            let message = format!("{start} has no effect under `metadata`, where it is kept");
            self.report(&entry.key, FindingKind::LostKeyname(word.to_owned()), message);
        } else {
            self.remark(&entry.key, format!("{start} is kept under `metadata`"));
        }

        let is_taken = |name: &str| {
            new_map
                .get("metadata")
                .is_some_and(|metadata| metadata.get(name).is_some())
        };
        let key = free_name([word.to_owned()], is_taken);
        new_map.set_at_keys(&["metadata", &key], Value::of(&entry.value));
    }
}
