//! Translates the definitions of the types that are [copied](crate::upgrade::types_to_copy) into the upgraded project.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use tela_text::{FileId, path};
use tela_tosca::ast::TypeDefinition;
use tela_tosca::grammar::sections::REPOSITORY;
use tela_tosca::project::TypeId;
use tela_yaml::{Node, Path, Value};

use super::{Finding, FindingKind, Translator};
use crate::upgrade::types_to_copy::is_unused_relationship_type;

/// Copied types as 2.0 definitions, and what the file that gets them has to import.
#[derive(Default)]
pub struct CopiedTypes {
    /// The types, and the repositories that they name, by the keyname of their section and their name.
    definitions: BTreeMap<(&'static str, String), Value>,
    /// The namespace under which they name types of the 2.0 profile, if they name any.
    pub profile_namespace: Option<String>,
    /// The paths of the project's files whose types they name.
    pub extra_imports: BTreeSet<String>,
}

impl CopiedTypes {
    pub fn is_empty(&self) -> bool {
        self.definitions.is_empty()
    }

    /// Whether both sets can be in one file. The versions and dialects of 1.x define some types differently.
    pub fn is_compatible_with(&self, other: &Self) -> bool {
        let agrees = |(key, definition)| self.definitions.get(key).is_none_or(|existing| existing == definition);
        let namespaces = self.profile_namespace.as_ref().zip(other.profile_namespace.as_ref());
        other.definitions.iter().all(agrees) && namespaces.is_none_or(|(a, b)| a == b)
    }

    pub fn extend(&mut self, other: Self) {
        self.definitions.extend(other.definitions);
        self.profile_namespace = self.profile_namespace.take().or(other.profile_namespace);
        self.extra_imports.extend(other.extra_imports);
    }

    /// Adds the definitions to the data of a file.
    pub fn write_into(&self, file: &mut Value) {
        for ((section, name), definition) in &self.definitions {
            file.set_at_keys(&[section, name], definition.clone());
        }
    }
}

impl Translator<'_> {
    /// Translates the types that the file needs copies of, and those that these need in turn.
    pub(super) fn translate_copied_types(&mut self) -> CopiedTypes {
        let types = self.model.types;
        let mut copied = CopiedTypes::default();
        let mut pending: Vec<TypeId> = self.type_names.needed_copies.iter().copied().collect();
        // Each definition is translated by a translator for the file that it is written in.
        let mut translators: HashMap<FileId, Translator> = HashMap::new();

        while let Some(id) = pending.pop() {
            let name = types.name(id);
            let key = (types.scope.definition(id).kind.keyname(), name.to_string());
            if copied.definitions.contains_key(&key) {
                continue;
            }

            // A dialect extends a normative type by deriving one of the same name. These layers become one definition.
            let layers: Vec<TypeId> = types
                .ancestry(id)
                .take_while(|&layer| types.name(layer) == name)
                .collect();
            let mut combined = Value::Null;
            for &layer in layers.iter().rev() {
                let definition = types.scope.definition(layer);
                let file = types.scope.file(definition.name.span().file);
                let translator = translators.entry(file.id).or_insert_with(|| {
                    let mut translator = Translator::new(self.model, file, self.types_to_copy, self.service_names);
                    translator.plan_types();
                    translator
                });

                let mut body = self.translate_layer(translator, id, definition);
                if combined != Value::Null {
                    body.take(&Path::of(&["derived_from"]));
                }
                overlay(&mut combined, body);

                let type_names = &mut translator.type_names;
                copied.profile_namespace = copied.profile_namespace.take().or(type_names.used_profile_namespace());
                copied.extra_imports.append(&mut type_names.extra_imports);
                pending.extend(std::mem::take(&mut type_names.needed_copies));
                translator.copy_repositories(definition, &mut copied);
            }
            copied.definitions.insert(key, combined);
        }
        copied
    }

    /// Translates one definition of the copied type `id` with the `translator` of its file, and reports what is lost.
    fn translate_layer(&mut self, translator: &mut Translator, id: TypeId, definition: &TypeDefinition) -> Value {
        let (_, section) = definition.kind.grammar();
        let mut body = translator.translate_section(section, Some(definition.name.node()), &definition.body);
        if translator.file.is_builtin() {
            body.take(&Path::of(&["metadata"]));
            return body;
        }

        // The library keeps the type as it is. If the service does not depend on the copy, a loss in it does no harm.
        let is_harmless = is_unused_relationship_type(self.model, id);
        let is_loss =
            |finding: &mut Finding| finding.kind.changes_meaning() && definition.span().contains(finding.place);
        for mut loss in translator.findings.extract_if(.., is_loss) {
            if is_harmless {
                loss.kind = FindingKind::Remark;
            }
            self.findings.push(loss);
        }
        body
    }

    /// Adds the repositories that a definition in this translator's file names.
    fn copy_repositories(&mut self, definition: &TypeDefinition, copied: &mut CopiedTypes) {
        let root = self.file.document().root.as_ref();
        for name in &self.model.topology.repositories {
            if definition.span().contains(name.span())
                && let Some(written) = root.and_then(|root| root.get("repositories")?.get(name))
            {
                let repository = self.translate_section(&REPOSITORY, None, written);
                copied
                    .definitions
                    .insert(("repositories", name.to_string()), repository);
            }
        }
    }

    /// If a node is the relative path of a script in a type that is copied out of a library, returns the path of that
    /// script from the service's folder.
    pub(super) fn relocated_script_path(&self, node: &Node) -> Option<Value> {
        if !self.types_to_copy.includes_file(self.file.id) {
            return None;
        }
        let name = self
            .model
            .topology
            .artifact_files
            .iter()
            .find(|name| name.span() == node.span())?;
        if !path::looks_like_file(name) || name.starts_with('/') {
            return None;
        }
        let (script_path, _) = self.model.locate_artifact_file(node)?;
        Some(Value::Text(path::relative(&self.model.entry().path, &script_path)))
    }
}

/// Merges `layer` into `base`. Maps are merged by key, and a block list is appended. Anything else is replaced.
fn overlay(base: &mut Value, layer: Value) {
    match (base, layer) {
        (
            Value::Map {
                entries: base_entries, ..
            },
            Value::Map { entries, .. },
        ) => {
            for (key, value) in entries {
                match base_entries.iter().position(|(base_key, _)| *base_key == key) {
                    // An empty list of valid types removes the restriction.
                    Some(position) if value == Value::list([]) => {
                        base_entries.remove(position);
                    }
                    Some(position) => overlay(&mut base_entries[position].1, value),
                    None => base_entries.push((key, value)),
                }
            }
        }
        (Value::List { items: base_items, .. }, Value::List { items, flow: false }) => base_items.extend(items),
        (base, layer) => *base = layer,
    }
}
