//! Puts pasted definitions into a service. One whose name is taken gets another, and what refers to it follows.

use std::collections::{HashMap, HashSet};

use tela_text::collections::IndexMap;
use tela_text::{FileId, Span, free_name};
use tela_tosca::ast::TypeKind;
use tela_tosca::project::ProjectFiles;
use tela_tosca::topology::{Catalog, SemanticModel, Service};
use tela_yaml::{Draft, Entry, Insertion, Node, Path, Reach, Value};

use super::clipboard::{entry_excerpt, item_excerpt};
use super::editor::{Done, Editor, open};
use super::nodes::{counted, listed, numberless};
use super::pasted_file::{PastedFile, refusal};
use super::service_sections::{ServiceSection, named_entries};
use super::{EditError, IncomingReferences, NameKind, Subject};

/// What the pasted definitions are called in the service that they go into.
#[derive(Default)]
struct Naming {
    /// The scalars of the pasted text that change, with their new text.
    renames: IndexMap<Span, (Node, String)>,
    /// The definitions that the service has already.
    present: Vec<(ServiceSection, String)>,
    /// The new name of each node, by its old one.
    nodes: IndexMap<String, String>,
    /// The old and new names of what is renamed and does not show on the canvas.
    unseen: Vec<String>,
}

impl Editor<'_> {
    /// `incoming` is given if the text was copied from this very service.
    pub fn paste(&mut self, text: &str, incoming: Option<&IncomingReferences>) -> Done {
        let PastedFile {
            text,
            left_out,
            mut remarks,
        } = self.pasted_file(text)?;
        // As a service of their own, the definitions' references to each other are found as any are.
        let mut project = ProjectFiles::new();
        project.insert("", text.as_str());
        let Some(file) = project.file("") else { return refusal() };
        let (service, catalog) = (Service::new(&project, file), Catalog::new(&project));
        let pasted = service.model(&catalog);
        if ServiceSection::ALL
            .iter()
            .all(|section| section.names(pasted).is_empty())
        {
            return refusal();
        }
        let naming = self.naming(pasted, incoming.is_some());
        let mut draft = open(file, Reach::All)?;
        draft.rename_each(&Vec::from_iter(naming.renames.values().cloned()))?;

        let mut added = Vec::new();
        for section in ServiceSection::ALL {
            let path = Path::of(&[file.document().version.service_keyname(), section.keyname()]);
            let Some(written) = draft.get(&path) else { continue };
            let is_new = |entry: &&Entry| {
                let is_present =
                    |(of, name): &(ServiceSection, String)| *of == section && entry.key.text() == Some(name);
                !naming.present.iter().any(is_present)
            };
            let entries = Vec::from_iter(named_entries(written).filter(is_new));
            if section == ServiceSection::Policies {
                self.add_policies(draft.text(), written)?;
            } else {
                self.add_entries(&self.section(section.keyname()), draft.text(), &entries)?;
            }
            added.extend((!entries.is_empty()).then(|| (section, counted(entries.len(), section.noun()))));
        }
        let type_count = self.add_types(&draft, &mut remarks)?;

        let mut sentences = Vec::new();
        if type_count > 0
            || added
                .iter()
                .any(|(section, _)| *section != ServiceSection::NodeTemplates)
        {
            let types = (type_count > 0).then(|| counted(type_count, "type"));
            sentences.push(format!(
                "Pasted {}.",
                listed(added.into_iter().map(|(_, count)| count).chain(types))
            ));
        }
        if !naming.unseen.is_empty() {
            sentences.push(format!("Renamed {}.", listed(naming.unseen)));
        }
        if !left_out.is_empty() {
            sentences.push(format!(
                "Left out {}.",
                listed(left_out.iter().map(|keyname| format!("`{keyname}`")))
            ));
        }
        sentences.extend(remarks);
        if let Some(incoming) = incoming {
            sentences.extend(self.restore(incoming, &naming.nodes)?);
        }
        self.change.created = naming.nodes.into_values().map(Subject::Node).collect();
        self.change.notice = (!sentences.is_empty()).then(|| sentences.join(" "));
        Ok(())
    }

    /// An input or a relationship template is shared with the service if that has the same one. In the service that it
    /// was copied from, it is the same one even if it has been changed since.
    fn naming(&self, pasted: SemanticModel, is_from_here: bool) -> Naming {
        let mut naming = Naming::default();
        let mut taken: HashSet<String> = HashSet::new();
        for section in ServiceSection::ALL {
            taken.extend(
                section
                    .names(self.model)
                    .into_iter()
                    .chain(section.names(pasted))
                    .map(|name| name.to_string()),
            );
        }
        for section in ServiceSection::ALL {
            let own: HashMap<&str, &Node> = section
                .definitions(self.model)
                .into_iter()
                .filter_map(|entry| Some((entry.key.text()?, &entry.value)))
                .collect();
            for entry in section.definitions(pasted) {
                let Some(name) = entry.key.name() else { continue };
                let is_same = |definition: &&Node| {
                    let renamed = |node: &Node| naming.renames.get(&node.span()).map(|(_, new)| Value::text(new));
                    is_from_here || Value::substituted(&entry.value, &renamed) == Value::of(definition)
                };
                let is_free = match section {
                    ServiceSection::Inputs | ServiceSection::RelationshipTemplates
                        if own.get(name.as_str()).is_some_and(is_same) =>
                    {
                        naming.present.push((section, name.to_string()));
                        continue;
                    }
                    ServiceSection::NodeTemplates => {
                        self.check_new_name(NameKind::Node, &name).is_ok()
                            && self.definition(NameKind::Group, &name).is_err()
                    }
                    ServiceSection::Groups => self.check_new_name(NameKind::Group, &name).is_ok(),
                    _ => !own.contains_key(name.as_str()),
                };
                let mut new = name.to_string();
                if !is_free {
                    let stem = Some(numberless(&name))
                        .filter(|stem| taken.contains(*stem))
                        .unwrap_or(&name);
                    new = free_name([stem.to_owned()], |candidate| taken.contains(candidate));
                    taken.insert(new.clone());
                    for scalar in pasted
                        .index
                        .references_to(&name)
                        .map(|reference| &reference.name)
                        .chain([&name])
                    {
                        naming
                            .renames
                            .insert(scalar.span(), (scalar.node().clone(), new.clone()));
                    }
                }
                if section == ServiceSection::NodeTemplates {
                    naming.nodes.insert(name.to_string(), new);
                } else if !is_free {
                    naming
                        .unseen
                        .push(format!("the {} `{name}` to `{new}`", section.noun()));
                }
            }
        }
        naming
    }

    /// Adds entries of another text to a map, with their comments.
    fn add_entries(&mut self, map: &Path, text: &str, entries: &[&Entry]) -> Done {
        if entries.is_empty() {
            return Ok(());
        }
        let flush = String::from_iter(entries.iter().map(|entry| entry_excerpt(text, entry)));
        let tree = tela_yaml::parse(FileId(0), &flush).map_err(|_| EditError::Distorted)?;
        Ok(self.draft.graft(map, &tree.root, &flush)?)
    }

    /// Policies are a list, but a 1.x file may have them as a map.
    fn add_policies(&mut self, text: &str, policies: &Node) -> Done {
        let list = self.section(ServiceSection::Policies.keyname());
        if self
            .draft
            .get(&list)
            .is_some_and(|written| !written.entries().is_empty())
        {
            return self.add_entries(&list, text, &Vec::from_iter(named_entries(policies)));
        }
        let as_item = |entry: &Entry| {
            Value::list([Value::map([(
                entry.key.text().unwrap_or_default(),
                Value::of(&entry.value),
            )])])
            .in_lines()
        };
        let items = policies.items().iter().map(|item| item_excerpt(text, policies, item));
        let items = items.chain(policies.entries().iter().map(as_item));
        let insertions = Vec::from_iter(items.map(|yaml| Insertion {
            list: list.clone(),
            index: usize::MAX,
            yaml,
        }));
        Ok(self.draft.insert_items(&insertions)?)
    }

    /// Adds the types that the entry file does not know, and gives their number.
    fn add_types(&mut self, pasted: &Draft, remarks: &mut Vec<String>) -> Done<usize> {
        let (mut count, mut differing) = (0, Vec::new());
        for kind in TypeKind::ALL {
            let mut new = Vec::new();
            for entry in pasted.root().get(kind.keyname()).map_or(&[][..], Node::entries) {
                let Some(name) = entry.key.text() else { continue };
                match self
                    .model
                    .type_named(kind, name)
                    .map(|id| &self.model.types.scope.definition(id).body)
                {
                    None => new.push(entry),
                    Some(own) if Value::of(own) != Value::of(&entry.value) => differing.push(format!("`{name}`")),
                    Some(_) => {}
                }
            }
            self.add_entries(&Path::of(&[kind.keyname()]), pasted.text(), &new)?;
            count += new.len();
        }
        if !differing.is_empty() {
            remarks.push(format!(
                "Kept this project's own {}, which the text defines otherwise.",
                listed(differing)
            ));
        }
        Ok(count)
    }
}
