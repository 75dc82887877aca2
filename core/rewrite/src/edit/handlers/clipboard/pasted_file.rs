//! Makes a whole TOSCA file of pasted text, and upgrades 1.x text that goes into a 2.0 file.

use std::collections::HashMap;

use tela_text::{FileId, Span, path};
use tela_tosca::ast::TypeKind;
use tela_tosca::grammar::{CUSTOMARY_ORDER, VERSION_KEYNAME};
use tela_tosca::project::{ProjectFiles, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::NameResolution;
use tela_yaml::{Draft, Entry, Name, Node, Path, Reach, Value};

use super::pasted_version::{pasted_version, version_of_service_keyname};
use super::sections::ServiceSection;
use crate::edit::editor::{Editor, is_builtin_type, open_draft};
use crate::edit::error::{EditResult, invalid};
use crate::edit::excerpts::{entry_excerpt, indented};
use crate::edit::handlers::imports::add_import;
use crate::edit::wording::counted;
use crate::upgrade::upgrade_excerpt;

/// How many of the remarks of an upgrade a notice has room for.
const MAX_REMARKS: usize = 2;

/// Pasted text as a TOSCA file with a version and a service template.
pub(super) struct PastedFile {
    pub text: String,
    /// The keynames in the pasted text that are not pasted, such as `description` or `substitution_mappings`.
    pub ignored_keynames: Vec<String>,
    /// Sentences for the notice about how the text was converted.
    pub remarks: Vec<String>,
}

/// Refuses text that has none of the shapes that can be pasted.
pub(super) fn not_pasteable<T>() -> EditResult<T> {
    invalid("what is pasted here must be node templates in YAML, sections of a service, or a whole TOSCA file")
}

impl PastedFile {
    /// `text` may be a map of node templates, the sections of a service, or a file with or without its version. The
    /// editor gets an import if upgraded text needs a profile.
    pub fn from_text(editor: &mut Editor, text: &str) -> EditResult<Self> {
        let Ok(tree) = tela_yaml::parse(FileId(0), text) else {
            return not_pasteable();
        };
        let root = &tree.root;
        let version = pasted_version(editor.model, root);
        let service = version.service_keyname();

        let missing_keys: &[&str] = match root.entries() {
            [] => return not_pasteable(),
            _ if version_of_service_keyname(root).is_some() => &[],
            entries if entries.iter().all(is_node_template) => &[service, "node_templates"],
            _ => &[service],
        };
        let mut draft = Draft::new(
            FileId(0),
            &nest_below(missing_keys, text, root),
            Reach::Here,
            CUSTOMARY_ORDER,
        )?;
        let templates = draft.get(&Path::of(&[service, "node_templates"]));
        if !templates.map_or(&[][..], Node::entries).iter().all(is_node_template) {
            return not_pasteable();
        }
        let ignored_keynames = ignored_keynames(draft.root(), service);
        draft.revise(|file| file.set_at_keys(&[VERSION_KEYNAME], Value::text(version.alias())))?;

        let entry_version = editor.model.entry_version();
        let mut remarks = Vec::new();
        let text = if version.can_upgrade() && !entry_version.can_upgrade() {
            upgrade(editor, draft, &mut remarks)?
        } else {
            if !version.is_compatible_with(entry_version) {
                let number = entry_version.number();
                remarks.push(format!(
                    "The text is TOSCA 2.0 and was not converted, though this file is {number}."
                ));
            }
            draft.text().to_owned()
        };
        Ok(Self {
            text,
            ignored_keynames,
            remarks,
        })
    }
}

fn is_node_template(entry: &Entry) -> bool {
    let type_or_original = entry.value.get("type").or(entry.value.get("copy"));
    entry.key.name().is_some() && type_or_original.and_then(Node::text).is_some()
}

/// Indents a text below some keys. `root` is the parsed text. If the text cannot stand there as it is, as when it
/// starts with `---`, its entries are copied one by one.
fn nest_below(keys: &[&str], text: &str, root: &Node) -> String {
    let nest = |mut nested: String| {
        for key in keys.iter().rev() {
            nested = format!("{key}:\n{}", indented(&nested));
        }
        nested
    };
    let has_same_data = |tree: tela_yaml::Tree| {
        let nested_root = tree.root.at(&Path::of(keys));
        nested_root.is_some_and(|nested_root| Value::of(nested_root) == Value::of(root))
    };

    let verbatim = nest(text.to_owned());
    if tela_yaml::parse(FileId(0), &verbatim).is_ok_and(has_same_data) {
        return verbatim;
    }
    nest(root.entries().iter().map(|entry| entry_excerpt(text, entry)).collect())
}

/// The keynames of a file, and then those of its service template, whose content is not pasted.
fn ignored_keynames(root: &Node, service_keyname: &str) -> Vec<String> {
    let keys_of = |map: &Node| -> Vec<String> {
        map.entries()
            .iter()
            .filter_map(|entry| entry.key.text().map(str::to_owned))
            .collect()
    };
    // What `dsl_definitions` holds is written out where it is used, so it is not lost.
    let is_pasted_from_file = |key: &str| {
        [VERSION_KEYNAME, "dsl_definitions", service_keyname].contains(&key)
            || TypeKind::ALL.iter().any(|kind| kind.keyname() == key)
    };
    let is_pasted_from_service = |key: &str| ServiceSection::ALL.iter().any(|section| section.keyname() == key);

    let mut of_file = keys_of(root);
    of_file.retain(|key| !is_pasted_from_file(key));
    let mut of_service = root.get(service_keyname).map(keys_of).unwrap_or_default();
    of_service.retain(|key| !is_pasted_from_service(key) && !of_file.contains(key));
    [of_file, of_service].concat()
}

/// Returns the text of a 1.x file as 2.0. It is upgraded as a file that imports the entry file, so that the types of
/// the project are known.
fn upgrade(editor: &mut Editor, mut pasted: Draft, remarks: &mut Vec<String>) -> EditResult<String> {
    let mut project = editor.model.types.scope.project.clone();
    let entry_path = &editor.model.entry().path;
    let path = project.unused_path(entry_path, "pasted");
    let import = Value::text(&path::relative(&path, entry_path));
    pasted.revise(|file| file.set_at_keys(&["imports"], Value::list([import])))?;
    project.insert(&path, pasted.text());

    let upgrade = upgrade_excerpt(&project, &path);
    let Some((_, upgraded)) = upgrade
        .files
        .into_iter()
        .find(|(upgraded_path, _)| *upgraded_path == path)
    else {
        return invalid("this text is TOSCA 1.x, and cannot be converted to 2.0; paste it into the YAML pane");
    };

    remarks.push("Converted from TOSCA 1.x to 2.0.".to_owned());
    let notes = upgrade.meaning_changes.iter().chain(&upgrade.remarks);
    let notes: Vec<_> = notes.filter(|note| note.region.file == path).collect();
    for note in notes.iter().take(MAX_REMARKS) {
        remarks.push(format!("Note that {}.", note.message));
    }
    if notes.len() > MAX_REMARKS {
        let omitted = counted(notes.len() - MAX_REMARKS, "other such change");
        remarks.push(format!("2.0 also needed {omitted}."));
    }

    project.insert(&path, upgraded);
    use_type_names_of_entry_file(editor, &project, &path, remarks)
}

/// Returns the text of the upgraded file at `path`, with the names that the entry file has for the types of the 2.0
/// profile. An upgrade names those types through an import of its own. The entry file gets that import only if it has
/// no name for one of the types.
fn use_type_names_of_entry_file(
    editor: &mut Editor,
    project: &ProjectFiles,
    path: &str,
    remarks: &mut Vec<String>,
) -> EditResult<String> {
    let (Some(file), Some(service)) = (project.file(path), project.load_service(path)) else {
        return not_pasteable();
    };
    let pasted = service.model();
    let model = editor.model;
    let names_in_entry_file: HashMap<TypeId, String> = TypeKind::ALL
        .into_iter()
        .flat_map(|kind| model.visible_types(kind))
        .collect();

    let mut replacements = Vec::new();
    let mut lacks_profile = false;
    for (reference, pasted_type) in references_to_profile_types(pasted, file.id) {
        let same_type = model.types.scope.counterpart(&pasted.types.scope, pasted_type);
        match same_type.and_then(|id| names_in_entry_file.get(&id)) {
            Some(name) => replacements.push((reference.node().clone(), name.clone())),
            None => lacks_profile = true,
        }
    }
    let mut draft = open_draft(file, Reach::All)?;
    draft.rename_each_with_aliases(&replacements)?;

    if lacks_profile {
        for import in draft.get(&Path::of(&["imports"])).map_or(&[][..], Node::items) {
            if let Some(profile) = import.get("profile").and_then(Node::text) {
                add_import(editor, Value::of(import))?;
                remarks.push(format!("Imported `{profile}`."));
            }
        }
    }
    Ok(draft.text().to_owned())
}

/// Each name in a file that refers to a type of a built-in profile, with that type.
fn references_to_profile_types(model: SemanticModel<'_>, file: FileId) -> Vec<(&Name, TypeId)> {
    let scope = &model.types.scope;
    let profile_types: HashMap<Span, TypeId> = scope
        .type_ids()
        .filter(|&id| is_builtin_type(model, id) && !scope.is_primitive_type(id))
        .map(|id| (model.types.name(id).span(), id))
        .collect();

    let mut references = Vec::new();
    for reference in model.index.references() {
        if reference.name.span().file == file
            && let NameResolution::Defined(definition) = reference.resolution
            && let Some(&id) = profile_types.get(&definition)
        {
            references.push((&reference.name, id));
        }
    }
    references
}
