//! Makes a whole TOSCA file of pasted text, and upgrades 1.x text that goes into a 2.0 file.

use std::collections::HashMap;

use tela_text::{FileId, Span, path};
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::grammar::{CUSTOMARY_ORDER, VERSION, Version};
use tela_tosca::project::{Lookup, ProjectFiles, Scope, TypeId};
use tela_tosca::topology::{Catalog, SemanticModel, Service};
use tela_tosca::types::Meaning;
use tela_yaml::{Draft, Entry, Node, Path, Reach, Value};

use super::clipboard::{entry_excerpt, indented};
use super::editor::{Done, Editor, invalid, open};
use super::nodes::counted;
use super::service_sections::ServiceSection;

/// How many of an upgrade's remarks a notice has room for.
const MOST_REMARKS: usize = 2;

pub(super) struct PastedFile {
    pub text: String,
    /// The keynames in the pasted text that have no place in another service.
    pub left_out: Vec<String>,
    /// Sentences for the notice.
    pub remarks: Vec<String>,
}

pub(super) fn refusal<T>() -> Done<T> {
    invalid("what is pasted here must be node templates in YAML, sections of a service, or a whole TOSCA file")
}

impl Editor<'_> {
    /// Takes a map of node templates, the sections of a service, or a file with or without its version.
    pub(super) fn pasted_file(&mut self, text: &str) -> Done<PastedFile> {
        let Ok(tree) = tela_yaml::parse(FileId(0), text) else {
            return refusal();
        };
        let (root, own_version) = (&tree.root, self.model.entry_version());
        let is_file = service_version(root).is_some();
        let version = pasted_version(self.model, root);
        let service = version.service_keyname();
        let keys: &[&str] = match root.entries() {
            [] => return refusal(),
            _ if is_file => &[],
            entries if entries.iter().all(is_template) => &[service, "node_templates"],
            _ => &[service],
        };
        let mut draft = Draft::new(FileId(0), &nested(text, root, keys), Reach::Here, CUSTOMARY_ORDER)?;
        let templates = draft
            .get(&Path::of(&[service, "node_templates"]))
            .map_or(&[][..], Node::entries);
        if !templates.iter().all(is_template) {
            return refusal();
        }
        let left_out = left_out(draft.root(), service);
        draft.revise(|file| file.put(&[VERSION], Value::text(version.alias())))?;

        let mut remarks = Vec::new();
        if version.can_upgrade() && !own_version.can_upgrade() {
            let text = self.upgraded(draft, &mut remarks)?;
            return Ok(PastedFile {
                text,
                left_out,
                remarks,
            });
        }
        if !version.is_compatible_with(own_version) {
            remarks.push(format!(
                "The text is TOSCA 2.0 and was not converted, though this file is {}.",
                own_version.number()
            ));
        }
        Ok(PastedFile {
            text: draft.text().to_owned(),
            left_out,
            remarks,
        })
    }

    /// The file is upgraded beside the entry file, which it imports, so that the project's own types are known.
    fn upgraded(&mut self, mut draft: Draft, remarks: &mut Vec<String>) -> Done<String> {
        let (mut project, entry) = (self.model.types.scope.project.clone(), &self.model.entry().path);
        let path = project.free_path(entry, "pasted");
        draft.revise(|file| file.put(&["imports"], Value::list([Value::text(&path::relative(&path, entry))])))?;
        project.insert(&path, draft.text());
        let upgrade = crate::upgrade::upgrade_excerpt(&project, &path);
        let Some((_, source)) = upgrade.files.into_iter().find(|(upgraded, _)| *upgraded == path) else {
            return invalid("this text is TOSCA 1.x, and cannot be converted to 2.0; paste it into the YAML pane");
        };
        remarks.push("Converted from TOSCA 1.x to 2.0.".to_owned());
        let notes = Vec::from_iter(
            upgrade
                .changes
                .iter()
                .chain(&upgrade.remarks)
                .filter(|remark| remark.region.file == path),
        );
        remarks.extend(
            notes
                .iter()
                .take(MOST_REMARKS)
                .map(|remark| format!("Note that {}.", remark.message)),
        );
        if notes.len() > MOST_REMARKS {
            remarks.push(format!(
                "2.0 also needed {}.",
                counted(notes.len() - MOST_REMARKS, "other such change")
            ));
        }
        project.insert(&path, source);
        self.with_own_type_names(&project, &path, remarks)
    }

    /// An upgrade names the types of the 2.0 profile through an import of its own. They get the names that the entry
    /// file has for them, and only if it has none does it get that import.
    fn with_own_type_names(&mut self, project: &ProjectFiles, path: &str, remarks: &mut Vec<String>) -> Done<String> {
        let Some(file) = project.file(path) else {
            return refusal();
        };
        let (service, catalog) = (Service::new(project, file), Catalog::new(project));
        let pasted = service.model(&catalog);
        let (scope, own_scope) = (&pasted.types.scope, &self.model.types.scope);
        let of_profile =
            |&id: &TypeId| scope.file(pasted.types.name(id).span().file).is_builtin() && !scope.is_language_type(id);
        let ids: HashMap<Span, TypeId> = scope
            .type_ids()
            .filter(of_profile)
            .map(|id| (pasted.types.name(id).span(), id))
            .collect();
        let own_names: HashMap<TypeId, String> = TypeKind::ALL
            .into_iter()
            .flat_map(|kind| self.model.visible(kind))
            .collect();

        let (mut spellings, mut lacks_profile) = (Vec::new(), false);
        for reference in pasted
            .index
            .references
            .iter()
            .filter(|reference| reference.name.span().file == file.id)
        {
            let Meaning::Defined(definition) = reference.meaning else {
                continue;
            };
            let Some(&id) = ids.get(&definition) else { continue };
            match own_scope
                .counterpart(scope, id)
                .and_then(|counterpart| own_names.get(&counterpart))
            {
                Some(name) => spellings.push((reference.name.node().clone(), name.clone())),
                None => lacks_profile = true,
            }
        }
        let mut draft = open(file, Reach::All)?;
        draft.respell_each(&spellings)?;
        let imports = draft.get(&Path::of(&["imports"])).map_or(&[][..], Node::items);
        for import in imports.iter().filter(|_| lacks_profile) {
            if let Some(profile) = import.get("profile").and_then(Node::text) {
                self.draft.append(&Path::of(&["imports"]), Value::of(import))?;
                remarks.push(format!("Imported `{profile}`."));
            }
        }
        Ok(draft.text().to_owned())
    }
}

fn is_template(Entry { key, value }: &Entry) -> bool {
    key.name().is_some() && value.get("type").or(value.get("copy")).and_then(Node::text).is_some()
}

/// A text below some keys. It stays as it is unless it cannot stand there, as after `---`.
fn nested(text: &str, root: &Node, keys: &[&str]) -> String {
    let below_keys = |text: String| {
        keys.iter()
            .rev()
            .fold(text, |inner, key| format!("{key}:\n{}", indented(&inner)))
    };
    let whole = below_keys(text.to_owned());
    let is_same = |tree: tela_yaml::Tree| {
        tree.root
            .at(&Path::of(keys))
            .is_some_and(|node| Value::of(node) == Value::of(root))
    };
    if tela_yaml::parse(FileId(0), &whole).is_ok_and(is_same) {
        return whole;
    }
    below_keys(root.entries().iter().map(|entry| entry_excerpt(text, entry)).collect())
}

fn left_out(root: &Node, service: &str) -> Vec<String> {
    let keys = |map: &Node| {
        Vec::from_iter(
            map.entries()
                .iter()
                .filter_map(|entry| entry.key.text().map(str::to_owned)),
        )
    };
    let is_types = |key: &str| TypeKind::ALL.iter().any(|kind| kind.keyname() == key);
    let mut of_file = keys(root);
    // What `dsl_definitions` holds is written out where it is used.
    of_file.retain(|key| ![VERSION, "dsl_definitions", service].contains(&key.as_str()) && !is_types(key));
    let mut of_service = root.get(service).map(keys).unwrap_or_default();
    of_service.retain(|key| ServiceSection::ALL.iter().all(|section| section.keyname() != key));
    of_service.retain(|key| !of_file.contains(key));
    [of_file, of_service].concat()
}

/// The latest version whose keyname for a service is among the keys of `root`.
fn service_version(root: &Node) -> Option<Version> {
    Version::ALL
        .into_iter()
        .find(|version| root.get(version.service_keyname()).is_some())
}

/// The version that pasted text is written in. Text that shows no sign of either major version is taken to be in that
/// of the file which it is pasted into.
fn pasted_version(model: SemanticModel, root: &Node) -> Version {
    let own_version = model.entry_version();
    let nearest_simple_profile = own_version.min(Version::V1_3);
    let guess = match service_version(root) {
        Some(version) if version.can_upgrade() => nearest_simple_profile,
        Some(version) => version,
        None if has_calls_of_2(root) => Version::V2_0,
        None if own_version.can_upgrade() || has_signs_of_1(model, root) => nearest_simple_profile,
        None => own_version,
    };
    let declared = root.get(VERSION).and_then(Node::text).and_then(Version::named);
    declared
        .filter(|declared| declared.is_compatible_with(guess))
        .unwrap_or(guess)
}

/// A string such as `$HOME` is no sign, and neither is a map with such a key unless it reads the service.
fn has_calls_of_2(root: &Node) -> bool {
    let is_sign = |call: &Call| call.node.as_map().is_some() && is_surely_function(call);
    Call::all(root, Version::V2_0).iter().any(is_sign)
}

/// A property may well be called `token` or `join`, but then seldom holds a list.
fn is_surely_function(call: &Call) -> bool {
    let has_list = call
        .node
        .entries()
        .first()
        .is_some_and(|entry| entry.value.as_list().is_some());
    call.bare_name().starts_with("get_") || (has_list && ["concat", "join", "token"].contains(&call.bare_name()))
}

/// Whether text with no version has a function, a keyname or a type that only 1.x has.
fn has_signs_of_1(model: SemanticModel, root: &Node) -> bool {
    if Call::all(root, Version::V1_3).iter().any(is_surely_function) {
        return true;
    }
    let mut project = ProjectFiles::new();
    project.insert("", format!("{VERSION}: {}", Version::V1_3.alias()).as_str());
    let Some(normative) = project.file("").map(|file| Scope::new(&project, file)) else {
        return false;
    };
    let own_lookup = |kind: TypeKind, name: &str| model.types.scope.lookup(model.entry().id, kind, name);
    let is_type_of_1 = |kind: TypeKind, name: &str| {
        let is_lacking = match own_lookup(kind, name) {
            Lookup::Found(_) => false,
            // An import that is not at hand may define a short name.
            Lookup::Unknown => name.starts_with("tosca."),
            Lookup::Undefined => true,
        };
        is_lacking && normative.lookup(normative.entry().id, kind, name).found().is_some()
    };
    let is_full_name = |name: &str| name.starts_with("tosca.") || name.starts_with("tosca:");

    let templates = root.get("node_templates").unwrap_or(root).entries();
    let mut node_types = templates
        .iter()
        .filter_map(|template| template.value.get("type")?.text());
    if node_types.any(|name| is_type_of_1(TypeKind::Node, name)) {
        return true;
    }
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        for Entry { key, value } in node.entries() {
            let is_sign = match (key.text(), value.text()) {
                (Some("properties" | "attributes" | "metadata"), _) => continue,
                (Some("type" | "node" | "capability" | "relationship"), Some(name)) => {
                    is_full_name(name) && TypeKind::ALL.into_iter().any(|kind| is_type_of_1(kind, name))
                }
                (Some("occurrences" | "constraints"), _) => value.as_list().is_some(),
                (Some("node_filter"), _) => value.get("properties").or(value.get("capabilities")).is_some(),
                _ => false,
            };
            if is_sign {
                return true;
            }
            pending.push(value);
        }
        pending.extend(node.items());
    }
    false
}
