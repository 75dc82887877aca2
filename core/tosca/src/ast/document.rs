//! A whole file: its version, its imports, and what it defines. `reader/document.rs` has the constructors.

use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_yaml::{Name, Node, SkippedEntry};

use super::{ArchiveId, FunctionDefinition, Import, ServiceTemplate, SubstitutionMappings, TypeDefinition, TypeKind};
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;
use crate::grammar::Version;

/// Everything that one file declares. Any text gives a document: what cannot be read is left out and reported.
#[derive(Debug)]
pub struct Document {
    /// The map with the TOSCA definitions. It is `None` if the file is not well-formed YAML, or is not TOSCA.
    pub root: Option<Node>,
    /// The keys that lead to `root`, if a dialect embeds TOSCA in a document of its own. Usually there are none.
    pub envelope: &'static [&'static str],
    /// The span of each node that has a YAML anchor.
    pub anchored: Vec<Span>,
    /// The version of TOSCA. If the file names no valid version, this is the most likely one.
    pub version: Version,
    /// The dialect that the file was read in.
    pub dialect: &'static Dialect,
    /// Whether the file says that it is not standard TOSCA. What its dialect adds then gets no warning.
    pub declares_dialect: bool,
    /// The name of the profile that the file defines.
    pub profile: Option<Name>,
    /// The name and version by which other files can import this one.
    pub archive: Option<ArchiveId>,
    /// The imports, in the order of the file.
    pub imports: Vec<Import>,
    /// The name and the URL of each repository.
    pub repositories: Vec<(Name, Option<Name>)>,
    /// The type definitions, sorted by kind and then in the order of the file.
    pub types: Vec<Arc<TypeDefinition>>,
    /// The position of each type in `types`.
    pub(super) type_index: TypeIndex,
    /// The functions that are defined outside the service template.
    pub functions: Vec<FunctionDefinition>,
    /// The service template.
    pub service: Option<Arc<ServiceTemplate>>,
    /// Whether part of the file could not be read, so that it may define more than is listed here.
    pub is_incomplete: bool,
    /// The entries that were left out for their syntax errors. Only a document that was read with error recovery has
    /// any.
    pub skipped: Vec<SkippedEntry>,
    /// The problems with the file's YAML and grammar.
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) type TypeIndex = IndexMap<TypeKind, IndexMap<Name, usize>>;

impl Document {
    /// The functions of the file, followed by those of its service template.
    pub fn all_functions(&self) -> impl Iterator<Item = &FunctionDefinition> {
        self.functions
            .iter()
            .chain(self.service.iter().flat_map(|service| &service.functions))
    }

    /// The substitution mappings of the service template.
    pub fn substitution_mappings(&self) -> Option<&SubstitutionMappings> {
        self.service.as_ref()?.substitution_mappings.as_ref()
    }

    /// The YAML of the service template.
    pub fn service_node(&self) -> Option<&Node> {
        self.root.as_ref()?.get(self.version.service_keyname())
    }

    /// The position of a type in [`Self::types`].
    pub fn type_position(&self, kind: TypeKind, name: &str) -> Option<usize> {
        self.type_index.get(&kind)?.get(name).copied()
    }
}
