//! Adds the definitions of pasted text to a service, with their comments.

use tela_tosca::ast::TypeKind;
use tela_tosca::project::ProjectFiles;
use tela_yaml::{Draft, Entry, ItemInsertion, Node, Path, Reach, Value};

use super::pasted_file::{PastedFile, not_pasteable};
use super::pasted_names::{PastedNames, TextOrigin};
use super::restore::restore_references;
use super::sections::ServiceSection;
use crate::edit::editor::{Editor, open_draft};
use crate::edit::error::EditResult;
use crate::edit::excerpts::{entry_excerpt, item_excerpt, named_entries, parse_excerpt};
use crate::edit::request::{IncomingReferences, Subject};
use crate::edit::wording::{counted, join_names, join_phrases, join_sentences};

/// The path of the pasted text in the project that it has to itself.
const PASTED_PATH: &str = "";

/// `incoming` is given if the text was copied from this very service.
pub(crate) fn paste(editor: &mut Editor, text: &str, incoming: Option<&IncomingReferences>) -> EditResult {
    let pasted_file = PastedFile::from_text(editor, text)?;

    // Loading the text as a service of its own resolves the references among its definitions.
    let mut project = ProjectFiles::new();
    project.insert(PASTED_PATH, pasted_file.text.as_str());
    let (Some(file), Some(service)) = (project.file(PASTED_PATH), project.load_service(PASTED_PATH)) else {
        return not_pasteable();
    };
    if ServiceSection::ALL
        .iter()
        .all(|section| section.names(service.model()).is_empty())
    {
        return not_pasteable();
    }

    let origin = if incoming.is_some() {
        TextOrigin::ThisService
    } else {
        TextOrigin::Elsewhere
    };
    let names = PastedNames::choose(editor, service.model(), origin);
    let mut pasted = open_draft(file, Reach::All)?;
    pasted.rename_each(&names.replacements())?;

    let added = add_sections(editor, &pasted, file.document().version.service_keyname(), &names)?;
    let types = add_types(editor, &pasted)?;

    let mut sentences: Vec<String> = summary(&added, types.added_count).into_iter().collect();
    if !names.rename_phrases.is_empty() {
        sentences.push(format!("Renamed {}.", join_phrases(names.rename_phrases)));
    }
    if !pasted_file.ignored_keynames.is_empty() {
        sentences.push(format!("Left out {}.", join_names(&pasted_file.ignored_keynames)));
    }
    sentences.extend(pasted_file.remarks);
    if !types.conflicting.is_empty() {
        let conflicting = join_names(&types.conflicting);
        sentences.push(format!(
            "Kept this project's own {conflicting}, which the text defines otherwise."
        ));
    }
    if let Some(incoming) = incoming {
        sentences.extend(restore_references(editor, incoming, &names.nodes)?);
    }

    editor.change.created = names.nodes.into_values().map(Subject::Node).collect();
    editor.change.notice = join_sentences(&sentences);
    Ok(())
}

/// A sentence that counts what was pasted. There is none if only nodes were, since the canvas shows those.
fn summary(added: &[(ServiceSection, usize)], type_count: usize) -> Option<String> {
    let has_only_nodes = added
        .iter()
        .all(|&(section, _)| section == ServiceSection::NodeTemplates);
    if has_only_nodes && type_count == 0 {
        return None;
    }
    let mut phrases: Vec<String> = added
        .iter()
        .map(|&(section, count)| counted(count, section.noun()))
        .collect();
    if type_count > 0 {
        phrases.push(counted(type_count, "type"));
    }
    Some(format!("Pasted {}.", join_phrases(phrases)))
}

/// Adds the definitions of the pasted service. Returns each section that got any, with their number.
fn add_sections(
    editor: &mut Editor,
    pasted: &Draft,
    service_keyname: &str,
    names: &PastedNames,
) -> EditResult<Vec<(ServiceSection, usize)>> {
    let mut added = Vec::new();
    for section in ServiceSection::ALL {
        let Some(written) = pasted.get(&Path::of(&[service_keyname, section.keyname()])) else {
            continue;
        };
        let entries: Vec<&Entry> = named_entries(written)
            .filter(|entry| !names.is_shared(section, entry))
            .collect();
        let path = editor.section_path(section.keyname());

        // Policies are a list, unless a 1.x file has them as a map.
        if section == ServiceSection::Policies && editor.entries_at(&path).is_empty() {
            append_policies(editor, &path, pasted.text(), written)?;
        } else {
            add_entries(editor, &path, pasted.text(), &entries)?;
        }
        if !entries.is_empty() {
            added.push((section, entries.len()));
        }
    }
    Ok(added)
}

/// Adds entries of another text to the map at a path, with their comments.
fn add_entries(editor: &mut Editor, map: &Path, text: &str, entries: &[&Entry]) -> EditResult {
    if entries.is_empty() {
        return Ok(());
    }
    let yaml: String = entries.iter().map(|entry| entry_excerpt(text, entry)).collect();
    Ok(editor.draft.append_entries(map, &parse_excerpt(&yaml)?, &yaml)?)
}

/// Appends the policies of another text to the list at a path. That text may have them as a list or as a map.
fn append_policies(editor: &mut Editor, list: &Path, text: &str, policies: &Node) -> EditResult {
    let entry_as_item = |entry: &Entry| {
        let policy = Value::map([(entry.key.text().unwrap_or_default(), Value::of(&entry.value))]);
        Value::list([policy]).to_yaml()
    };
    let from_list = policies.items().iter().map(|item| item_excerpt(text, policies, item));
    let from_map = policies.entries().iter().map(entry_as_item);

    let insertions: Vec<ItemInsertion> = from_list
        .chain(from_map)
        .map(|yaml| ItemInsertion {
            list: list.clone(),
            index: usize::MAX,
            yaml,
        })
        .collect();
    Ok(editor.draft.insert_items(&insertions)?)
}

/// What became of the types that the pasted text defines.
#[derive(Default)]
struct PastedTypes {
    added_count: usize,
    /// The names of the types that the project defines in another way. The project's definitions stay.
    conflicting: Vec<String>,
}

/// Adds the pasted types that the entry file does not know.
fn add_types(editor: &mut Editor, pasted: &Draft) -> EditResult<PastedTypes> {
    let model = editor.model;
    let mut types = PastedTypes::default();
    for kind in TypeKind::ALL {
        let mut new_entries = Vec::new();
        for entry in pasted.root().get(kind.keyname()).map_or(&[][..], Node::entries) {
            let Some(name) = entry.key.text() else { continue };
            let Some(existing) = model.type_named(kind, name) else {
                new_entries.push(entry);
                continue;
            };
            if Value::of(&model.types.scope.definition(existing).body) != Value::of(&entry.value) {
                types.conflicting.push(name.to_owned());
            }
        }
        add_entries(editor, &Path::of(&[kind.keyname()]), pasted.text(), &new_entries)?;
        types.added_count += new_entries.len();
    }
    Ok(types)
}
