//! Chooses the names that pasted definitions get. A definition whose name is taken gets another, and the references to
//! it in the pasted text change with it.

use std::collections::{HashMap, HashSet};

use tela_text::collections::IndexMap;
use tela_text::{Span, free_name};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Name, Node, Value};

use super::restore::NewNames;
use super::sections::ServiceSection;
use crate::edit::editor::Editor;
use crate::edit::naming::without_number;
use crate::edit::request::NameKind;

/// Where pasted text was copied from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextOrigin {
    ThisService,
    Elsewhere,
}

/// What the pasted definitions are called in the service that they go into.
#[derive(Default)]
pub(super) struct PastedNames {
    /// The scalars of the pasted text that change, by their spans, each with its new text.
    replacements: IndexMap<Span, (Node, String)>,
    /// The definitions that are not pasted, because the service already has the same ones.
    shared: Vec<(ServiceSection, String)>,
    /// The names of all the pasted nodes, whether they change or not.
    pub nodes: NewNames,
    /// A phrase for the notice about each other definition that is renamed. The canvas shows the new names of nodes.
    pub rename_phrases: Vec<String>,
}

impl PastedNames {
    /// `pasted` is the pasted text, loaded as a service.
    pub fn choose(editor: &Editor, pasted: SemanticModel, origin: TextOrigin) -> Self {
        let mut names = Self::default();
        let mut taken = all_names(editor.model);
        taken.extend(all_names(pasted));

        for section in ServiceSection::ALL {
            let existing_bodies: HashMap<&str, &Node> = section
                .definitions(editor.model)
                .into_iter()
                .filter_map(|entry| Some((entry.key.text()?, &entry.value)))
                .collect();

            for entry in section.definitions(pasted) {
                let Some(name) = entry.key.name() else { continue };
                let existing_body = existing_bodies.get(name.as_str()).copied();
                if existing_body.is_some_and(|existing| names.can_share(section, &entry.value, existing, origin)) {
                    names.shared.push((section, name.to_string()));
                    continue;
                }

                let is_free = match section {
                    ServiceSection::NodeTemplates => is_free_node_name(editor, &name),
                    ServiceSection::Groups => editor.check_new_name(NameKind::Group, &name).is_ok(),
                    _ => existing_body.is_none(),
                };
                let new_name = if is_free {
                    name.to_string()
                } else {
                    names.rename(pasted, &name, &mut taken)
                };

                if section == ServiceSection::NodeTemplates {
                    names.nodes.insert(name.to_string(), new_name);
                } else if !is_free {
                    names
                        .rename_phrases
                        .push(format!("the {} `{name}` to `{new_name}`", section.noun()));
                }
            }
        }
        names
    }

    /// The scalars of the pasted text that change, each with its new text.
    pub fn replacements(&self) -> Vec<(Node, String)> {
        self.replacements.values().cloned().collect()
    }

    /// Whether the service already has this pasted definition.
    pub fn is_shared(&self, section: ServiceSection, definition: &Entry) -> bool {
        let mut in_section = self
            .shared
            .iter()
            .filter(|(shared_section, _)| *shared_section == section);
        in_section.any(|(_, name)| definition.key.text() == Some(name))
    }

    /// An input or a relationship template is shared if the service has an equal one with the same name. In the service
    /// that it was copied from, it is shared even if it has been changed since.
    fn can_share(&self, section: ServiceSection, pasted_body: &Node, existing_body: &Node, origin: TextOrigin) -> bool {
        if !matches!(section, ServiceSection::Inputs | ServiceSection::RelationshipTemplates) {
            return false;
        }
        let new_text = |node: &Node| self.replacements.get(&node.span()).map(|(_, text)| Value::text(text));
        origin == TextOrigin::ThisService
            || Value::with_replacements(pasted_body, &new_text) == Value::of(existing_body)
    }

    /// Gives a pasted definition and the references to it a name that is not among `taken`, and returns that name.
    fn rename(&mut self, pasted: SemanticModel, definition: &Name, taken: &mut HashSet<String>) -> String {
        let stem = without_number(definition);
        let stem = if taken.contains(stem) {
            stem
        } else {
            definition.as_str()
        };
        let new_name = free_name([stem.to_owned()], |candidate| taken.contains(candidate));
        taken.insert(new_name.clone());

        let references = pasted.index.references_to(definition).map(|reference| &reference.name);
        for scalar in references.chain([definition]) {
            self.replacements
                .insert(scalar.span(), (scalar.node().clone(), new_name.clone()));
        }
        new_name
    }
}

/// The names that a service defines in any section.
fn all_names(model: SemanticModel) -> HashSet<String> {
    let names = ServiceSection::ALL.into_iter().flat_map(|section| section.names(model));
    names.map(|name| name.to_string()).collect()
}

fn is_free_node_name(editor: &Editor, name: &str) -> bool {
    editor.check_new_name(NameKind::Node, name).is_ok() && editor.editable_definition(NameKind::Group, name).is_err()
}
