//! Lists what may be typed at the cursor.
//!
//! Completion has no rules of its own for what a name may be. `marker` replaces the word that is being typed with a
//! made-up word, and repairs the line so that it parses. That text is loaded as a service, and the model then shows what
//! it expected in the place of the marker. The other modules each look for the marker in one kind of place:
//!
//! | Module | Where the marker is |
//! |---|---|
//! | `keys` | It is a key. This offers keynames, and asks `members` and `values` for other keys. |
//! | `members` | It names a property, a capability, a requirement, an interface or an operation. |
//! | `names` | It names a type, a template, an input, an output, a group or a workflow. |
//! | `keyname_values` | It is the value of a keyname that takes one of a few words, such as `directives`. |
//! | `values` | It is in the value of a property. |
//! | `paths` | It is a step in the path of a function. |
//!
//! `required` then adds the properties that a node template must be given next.

mod item;
mod keyname_values;
mod keys;
mod marker;
mod members;
mod names;
mod paths;
mod required;
mod values;

pub use item::{Completion, CompletionKind};
use marker::MARKER;
pub use marker::word_at;
use tela_text::{Cursor, Span};
use tela_tosca::grammar::{VERSION_KEYNAME, Version};
use tela_tosca::topology::{SemanticModel, ServiceData, ValueSite};

use super::cursor_context::CursorContext;

/// What may replace the word at the cursor, starting with the most likely. The text need not be well-formed YAML.
pub fn complete(model: SemanticModel, cursor: &Cursor) -> Option<Vec<Completion>> {
    let place = model.span_at_cursor(cursor)?;
    let file = model.file_of(place);
    let text = file.source.text();
    let word = marker::word_at(text, place.start())?;
    let marker_span = Span::new(file.id, word.start..word.start + MARKER.len());
    let is_before_colon = text[word.end..].starts_with(':');

    marker::marked_texts(file.id, text, word.clone()).find_map(|marked_text| {
        // The file with the cursor is loaded as an entry file, since its own imports decide what its names may be.
        let mut project = model.types.scope.project.clone();
        project.insert(&file.path, marked_text.as_str());
        let service = ServiceData::new(&project, project.file(&file.path)?);
        let marked_model = service.model(model.catalog);

        let Some(root) = &marked_model.entry().document().root else {
            return start_of_file(&text[..word.start]);
        };
        let context = CursorContext::find(root, marker_span)?;
        if context.word.text() != Some(MARKER) {
            return None;
        }
        let completer = Completer {
            model: marked_model,
            version: marked_model.entry_version(),
            context,
            is_before_colon,
        };
        let mut completions = completer.completions();
        completer.add_required_properties(&mut completions);
        (!completions.is_empty()).then_some(completions)
    })
}

/// Offers `tosca_definitions_version` in a file that is not TOSCA yet, if only comments come before the cursor.
fn start_of_file(text_before: &str) -> Option<Vec<Completion>> {
    let is_at_start = text_before.lines().all(|line| line.is_empty() || line.starts_with('#'));
    let version = Completion {
        before: format!("{VERSION_KEYNAME}: "),
        ..Completion::new(VERSION_KEYNAME, CompletionKind::Keyword, "")
    };
    is_at_start.then(|| vec![version])
}

/// Finds the completions in the model of a file that has the marker in it.
///
/// A method that returns an `Option` returns `None` if the marker is not in the kind of place that it looks at.
struct Completer<'a> {
    model: SemanticModel<'a>,
    version: Version,
    /// The position of the marker in the YAML tree.
    context: CursorContext<'a>,
    /// Whether the word that is being typed already has a colon after it.
    is_before_colon: bool,
}

impl<'a> Completer<'a> {
    fn completions(&self) -> Vec<Completion> {
        if self.context.is_key {
            return self.complete_key();
        }
        self.complete_path_step()
            .or_else(|| self.complete_name())
            .or_else(|| self.complete_keyname_value())
            .or_else(|| self.complete_value())
            .unwrap_or_default()
    }

    fn marker_span(&self) -> Span {
        self.context.word.span()
    }

    /// The innermost value of a property, a condition or the like that contains the marker.
    fn enclosing_site(&self) -> Option<&'a ValueSite> {
        let sites = self.model.topology.sites.iter();
        sites
            .filter(|site| site.value.span().contains(self.marker_span()))
            .max_by_key(|site| site.value.span().start())
    }

    /// The name of the keyname that the marker is written under.
    fn enclosing_keyname(&self) -> Option<&'static str> {
        Some(self.context.enclosing_keyname(self.version)?.name)
    }
}
