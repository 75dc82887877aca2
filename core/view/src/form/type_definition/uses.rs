//! The section that links to each place in the project that uses a type.

use std::collections::HashSet;

use tela_rewrite::edit::Subject;
use tela_text::{Span, path};
use tela_tosca::project::File;
use tela_tosca::topology::Mention;

use super::TypeFormBuilder;
use crate::form::field::{Control, Field};
use crate::subjects::{subject_at, type_subject};

/// The most uses that are listed.
const MAX_USES: usize = 200;

impl TypeFormBuilder<'_> {
    pub(super) fn uses_section(&self) -> Field {
        let type_name = &self.definition.name;
        let mut rows = Vec::new();
        let mut linked_subjects = HashSet::new();
        for (file, name) in self.model.usages(&Mention::of_definition(type_name)) {
            if name.span() == type_name.span() {
                continue;
            }
            let row = self
                .link_to_subject(file, name.span())
                .unwrap_or_else(|| link_to_text(file, name.span()));
            // A subject that uses the type several times is listed once.
            if let Control::Link(subject, _) = &row.control
                && !linked_subjects.insert(subject.clone())
            {
                continue;
            }

            if rows.len() == MAX_USES {
                let note = format!("These are the first {MAX_USES}.");
                return Field::group("Used by", rows).with_description(note.as_str());
            }
            rows.push(row);
        }
        Field::group("Used by", rows)
    }

    /// A link to the type, the node, the relationship, the group or the policy that contains a use, if it has a form.
    fn link_to_subject(&self, file: &File, place: Span) -> Option<Field> {
        let types = self.model.types;
        let enclosing_type = types.scope.type_around(place);
        let subject = match enclosing_type {
            Some(id) => type_subject(self.model, id)?,
            None if file.id == self.model.entry().id => subject_at(self.model, place)?,
            None => return None,
        };

        let is_child = enclosing_type.is_some_and(|id| types[id].derivation.parent() == Some(self.id));
        let (label, note) = match &subject {
            Subject::Type(_, name) if is_child => (name.as_str(), "derives from it"),
            Subject::Type(kind, name) => (name.as_str(), kind.noun()),
            Subject::Relationship { source, .. } => (source.as_str(), "relationship"),
            _ => {
                let (kind, name) = subject.kind_and_name()?;
                (name, kind.noun())
            }
        };
        Some(Field::without_place(
            label,
            Control::Link(subject.clone(), note.to_owned()),
        ))
    }
}

fn link_to_text(file: &File, place: Span) -> Field {
    let region = file.region(place);
    let label = format!("{}:{}", path::file_name(&file.path), region.start.line);
    Field::without_place(&label, Control::TextLink(region, "text".to_owned()))
}
