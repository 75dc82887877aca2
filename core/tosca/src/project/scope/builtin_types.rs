//! What is special about the primitive and the normative types: their alternative names, and their successors in 2.0.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use tela_text::FileId;
use tela_text::collections::HashMap;
use tela_yaml::{Name, Node};

use super::{Scope, TypeId};
use crate::ast::{TypeDefinition, TypeKind};
use crate::grammar::Version;
use crate::project::file::FIRST_PROJECT_FILE_ID;
use crate::project::{File, builtin};

/// The full name of the built-in type that each short name means, such as `tosca.nodes.Compute` for `Compute`.
pub(super) type ShortNames = HashMap<TypeKind, HashMap<String, Name>>;

impl Scope {
    /// Whether a type is part of the language itself, such as `string` or `list`.
    pub fn is_primitive_type(&self, id: TypeId) -> bool {
        self.defining_file(id) == builtin::PRIMITIVES.id
    }

    /// Whether a type is one of the built-in normative types of 1.x.
    pub fn is_normative_type(&self, id: TypeId) -> bool {
        let defining_file = self.defining_file(id);
        self.normative_files.iter().any(|file| file.id == defining_file)
    }

    /// Whether a type is one of the built-in non-normative types of 1.x.
    pub fn is_non_normative_type(&self, id: TypeId) -> bool {
        self.defining_file(id) == builtin::NON_NORMATIVE.id
    }

    /// Whether a type is one of the built-in profile for Docker Compose.
    pub fn is_compose_type(&self, id: TypeId) -> bool {
        self.defining_file(id) == FileId(builtin::COMPOSE_ID)
    }

    /// Whether the built-in profile for Docker Compose is in scope.
    pub fn has_compose_profile(&self) -> bool {
        self.files.contains_key(&FileId(builtin::COMPOSE_ID))
    }

    /// Whether a built-in normative type has this full name.
    pub fn is_normative_name(&self, kind: TypeKind, name: &str) -> bool {
        self.normative_types_named(kind, name).next().is_some()
    }

    /// The built-in normative type of a name, other than `except`. A project's own type of that name is ignored.
    ///
    /// This finds the parent of a type that extends the normative type of its own name.
    pub fn normative_type(&self, kind: TypeKind, name: &str, except: TypeId) -> Option<TypeId> {
        self.normative_types_named(kind, name).find(|&id| id != except)
    }

    /// The built-in normative types of a name, in order of precedence.
    pub(super) fn normative_types_named(&self, kind: TypeKind, name: &str) -> impl Iterator<Item = TypeId> {
        self.normative_files
            .iter()
            .filter_map(move |file| self.type_defined_in(file.id, kind, name))
    }

    /// The short names of the built-in types of a kind, such as `Compute`.
    pub fn short_names(&self, kind: TypeKind) -> BTreeSet<&'static str> {
        let by_file = self.short_names.iter().filter_map(|names| names.get(&kind));
        by_file.flat_map(|names| names.keys()).map(String::as_str).collect()
    }

    /// The full name of the built-in type that a short name means.
    pub fn full_name(&self, kind: TypeKind, short: &str) -> Option<&'static Name> {
        self.short_names.iter().find_map(|names| names.get(&kind)?.get(short))
    }

    /// The primitive type that a name means in a version.
    pub(super) fn primitive_type(&self, version: Version, kind: TypeKind, name: &str) -> Option<TypeId> {
        let (name, only_in_other_version): (&str, &[&str]) = if version.is_2() {
            (name, &["range", "null"])
        } else {
            (plain_primitive_name(name), &["bytes", "nil", "scalar"])
        };
        self.type_defined_in(builtin::PRIMITIVES.id, kind, name)
            .filter(|_| !only_in_other_version.contains(&name))
    }

    /// The name of the type in the 2.0 simple profile that replaces a normative type, if there is one.
    pub fn successor(&self, id: TypeId) -> Option<&'static Name> {
        successor_of(self.is_normative_type(id).then(|| self.definition(id))?)
    }

    /// For a type of the 2.0 simple profile, the full name of the normative or primitive type that it replaces in 1.3.
    pub fn predecessor(&self, id: TypeId) -> Option<&Name> {
        if self.defining_file(id) != builtin::SIMPLE_2.id {
            return None;
        }
        let TypeDefinition { kind, name, .. } = &**self.definition(id);
        let is_primitive = builtin::PRIMITIVES.document().type_position(*kind, name).is_some();
        let mut normative_types = builtin::NORMATIVE.document().types.iter();
        let normative =
            normative_types.find(|normative| normative.kind == *kind && successor_of(normative) == Some(name));
        normative
            .map(|normative| &normative.name)
            .or(is_primitive.then_some(name))
    }

    /// Whether Simple Profile 1.3 has a normative type of this full name.
    pub fn is_normative_in_1_3(kind: TypeKind, name: &str) -> bool {
        builtin::NORMATIVE.document().type_position(kind, name).is_some()
    }

    /// Whether the versions before 1.3 have a type of this full name that 1.3 lacks or defines differently.
    pub fn is_legacy_name(kind: TypeKind, name: &str) -> bool {
        builtin::LEGACY.document().type_position(kind, name).is_some()
    }

    /// Each normative type with its [successor](Self::successor), if both are in scope.
    pub fn successor_pairs(&self) -> impl Iterator<Item = (TypeId, TypeId)> {
        let profile = builtin::SIMPLE_2.id;
        let has_both = !self.normative_files.is_empty() && self.files.contains_key(&profile);
        let candidates = has_both.then(|| self.type_ids()).into_iter().flatten();
        candidates.filter_map(move |id| {
            let successor = self.type_defined_in(profile, self.definition(id).kind, self.successor(id)?)?;
            Some((id, successor))
        })
    }
}

fn successor_of(normative: &TypeDefinition) -> Option<&'static Name> {
    let short = normative.name.splitn(3, '.').nth(2)?;
    let name = match (normative.kind, short.trim_start_matches("network.")) {
        (TypeKind::Interface, "node.lifecycle.Standard") => "Lifecycle.Standard",
        (TypeKind::Interface, "relationship.Configure") => "Relationship.Configure",
        (TypeKind::Node, "BlockStorage") => "Storage.BlockStorage",
        (TypeKind::Node, "ObjectStorage") => "Storage.ObjectStorage",
        // Before 1.3, `Container` is the capability that has a host's processors and memory.
        (TypeKind::Capability, "Container") if normative.name.span().file == builtin::LEGACY.id => "Compute",
        (_, name) => name,
    };
    let profile = builtin::SIMPLE_2.document();
    Some(&profile.types[profile.type_position(normative.kind, name)?].name)
}

/// The short names of the types in a built-in file. If two types share a short name, the earlier one gets it.
pub(super) fn short_names_in(file: &File) -> &'static ShortNames {
    static BY_FILE: [OnceLock<ShortNames>; FIRST_PROJECT_FILE_ID as usize] = [const { OnceLock::new() }; _];

    BY_FILE[file.id.0 as usize].get_or_init(|| {
        let mut names = ShortNames::default();
        for definition in &file.document().types {
            let names_of_kind = names.entry(definition.kind).or_default();
            for short in short_names_of(definition) {
                names_of_kind.entry(short.to_owned()).or_insert(definition.name.clone());
            }
        }
        names
    })
}

/// `tosca.nodes.network.Port` is also called `network.Port` and `Port`. Irregular short names are in the metadata.
fn short_names_of<'a>(definition: &'a TypeDefinition) -> impl Iterator<Item = &'a str> {
    let without_first_qualifier = |name: &&'a str| {
        let (qualifier, rest) = name.split_once('.')?;
        qualifier.starts_with(char::is_lowercase).then_some(rest)
    };
    let regular = std::iter::successors(Some(definition.name.as_str()), without_first_qualifier).skip(2);
    let metadata = definition.metadata.as_ref();
    let irregular = metadata.and_then(|metadata| metadata.get("short_name"));
    regular.chain(irregular.and_then(Node::text))
}

/// 1.x also names a primitive type with the prefix `tosca:`, or by its YAML tag (1.3 sections 3.3.1 and 3.3.2).
fn plain_primitive_name(name: &str) -> &str {
    match name.strip_prefix("tag:yaml.org,2002:") {
        Some("str") => "string",
        Some("int") => "integer",
        Some("bool") => "boolean",
        Some(same @ ("float" | "timestamp" | "null")) => same,
        _ => name.strip_prefix("tosca:").unwrap_or(name),
    }
}
