//! Completes the key of an entry, and adds the dash and the colon that YAML needs around it.

use tela_tosca::grammar::{Keyname, KeynameContent, KeynameShape, Section};

use super::Completer;
use super::item::{Completion, CompletionKind};

impl Completer<'_> {
    pub(super) fn complete_key(&self) -> Vec<Completion> {
        let mut completions = match self.context.expected() {
            KeynameContent::Fields(section) => self.keys_of_section(section),
            _ => self
                .complete_member_key()
                .or_else(|| self.complete_value())
                .unwrap_or_default(),
        };
        completions.retain(|completion| self.context.parent.get(&completion.label).is_none());

        let keyname = self.context.enclosing_keyname(self.version);
        let is_under_list_keyname = keyname.is_some_and(|keyname| keyname.shape == KeynameShape::List);
        let dash = if is_under_list_keyname && !self.context.is_in_list_item() {
            "- "
        } else {
            ""
        };
        for completion in &mut completions {
            completion.before = format!("{dash}{}{}", completion.label, self.colon_after(completion));
        }
        completions
    }

    fn colon_after(&self, completion: &Completion) -> &'static str {
        let value_goes_below = completion.before.ends_with(':') && !self.context.parent.is_flow();
        if self.is_before_colon {
            ""
        } else if value_goes_below {
            ":"
        } else {
            ": "
        }
    }

    fn keys_of_section(&self, section: &Section) -> Vec<Completion> {
        let mut completions = Vec::new();
        // Up to 1.2, the operations of an interface are written beside its keynames.
        if section.is_interface() && !self.model.language().has_operations_keyname {
            completions.extend(self.complete_member_key().unwrap_or_default());
        }

        for keyname in section.keynames(self.version) {
            if keyname.since <= self.version {
                completions.push(keyname_completion(keyname));
            }
        }

        let document = self.model.entry().document();
        if document.declares_dialect {
            for name in document.dialect.keynames(section) {
                completions.push(Completion::new(name, CompletionKind::Keyword, document.dialect.label));
            }
        }
        completions
    }
}

fn keyname_completion(keyname: &Keyname) -> Completion {
    let detail = match keyname.shape {
        KeynameShape::Any => String::new(),
        shape => shape.noun().replace('`', ""),
    };
    let mut completion =
        Completion::new(keyname.name, CompletionKind::Keyword, detail).with_description(Some(keyname.purpose()));
    if matches!(keyname.shape, KeynameShape::Map | KeynameShape::List) {
        completion.before.push(':');
    }
    completion
}
