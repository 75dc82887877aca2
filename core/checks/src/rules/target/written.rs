//! Lists what is written in a file by the grammar, for the checks that are about notation and not about meaning.

use tela_tosca::grammar::sections::FILE;
use tela_tosca::grammar::{KeynameContent, Section};
use tela_tosca::project::File;
use tela_yaml::{Node, Path};

/// One place where the grammar expects a section.
pub(super) struct WrittenSection<'a> {
    pub section: &'static Section,
    /// The key that it is written under. For the root and for the item of a list, this is the same as `body`.
    pub key: &'a Node,
    /// A map, or else the short notation of the section.
    pub body: &'a Node,
    /// The path to `body` from the root of the file.
    pub path: Path,
}

impl WrittenSection<'_> {
    /// The key that the section is written under, or the empty string.
    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }
}

/// Every section of a file, the outer before the inner.
pub(super) fn sections_of(file: &File) -> Vec<WrittenSection<'_>> {
    let mut sections = Vec::new();
    if let Some(root) = &file.document().root {
        collect(
            KeynameContent::Fields(&FILE),
            root,
            root,
            Path::default(),
            &mut sections,
        );
    }
    sections
}

fn collect<'a>(
    content: KeynameContent,
    key: &'a Node,
    body: &'a Node,
    path: Path,
    sections: &mut Vec<WrittenSection<'a>>,
) {
    match content {
        KeynameContent::Data => return,
        KeynameContent::Fields(section) => sections.push(WrittenSection {
            section,
            key,
            body,
            path: path.clone(),
        }),
        KeynameContent::Named(_) | KeynameContent::Items(_) => {}
    }
    for entry in body.entries() {
        if let Some(name) = entry.key.text() {
            collect(
                content.below(Some(name)),
                &entry.key,
                &entry.value,
                path.join(name),
                sections,
            );
        }
    }
    for (index, item) in body.items().iter().enumerate() {
        collect(content.below(None), item, item, path.join(index), sections);
    }
}

impl WrittenSection<'_> {
    pub(super) fn is_in_trigger_of_type(&self) -> bool {
        matches!(&self.path.0[..], [types, _, triggers, ..] if *types == "policy_types".into() && *triggers == "triggers".into())
    }
}
