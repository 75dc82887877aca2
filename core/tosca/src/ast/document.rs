//! A whole file: its version, its imports, and what it defines.

use std::sync::Arc;

use tela_text::collections::IndexMap;
use tela_text::{FileId, Source, Span, line_end};
use tela_yaml::{Name, Node, Path, Recovery, SkippedEntry, Tree, YamlError, YamlErrorKind};

use super::reader::Reader;
use super::service::entry_of;
use super::{ArchiveId, FunctionDefinition, Import, ServiceTemplate, SubstitutionMappings, TypeDefinition, TypeKind};
use crate::diagnostic::Diagnostic;
use crate::dialect::{Dialect, Specimen};
use crate::grammar::{Version, sections};

#[derive(Debug)]
pub struct Document {
    /// The map with the TOSCA definitions. None if the file is not well-formed YAML, or not TOSCA.
    pub root: Option<Node>,
    /// The keys under which the file has that map. There are none in a file of TOSCA alone.
    pub envelope: &'static [&'static str],
    /// Whether the root can be [revised](Tree::revised).
    pub is_plain: bool,
    pub version: Version,
    /// The dialect that it was read in.
    pub dialect: &'static Dialect,
    /// Whether it says that it is not standard TOSCA, so that what its dialect adds needs no warning each time.
    pub declares_dialect: bool,
    pub profile: Option<Name>,
    pub archive: Option<ArchiveId>,
    pub imports: Vec<Import>,
    /// Each repository with its URL.
    pub repositories: Vec<(Name, Option<Name>)>,
    pub types: Vec<Arc<TypeDefinition>>,
    type_index: IndexMap<TypeKind, IndexMap<Name, usize>>,
    pub functions: Vec<FunctionDefinition>,
    pub service: Option<Arc<ServiceTemplate>>,
    /// Whether part of the file could not be read, so that it may define more than it seems to.
    pub is_flawed: bool,
    /// The entries that were left out for their syntax errors. Only a [recovered](Self::of_recovery) document has any.
    pub skipped: Vec<SkippedEntry>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// Reads a text in the dialect that it shows signs of.
    pub fn read(file: FileId, text: &str) -> Self {
        Self::of_tree(file, tela_yaml::parse(file, text), |root| {
            Dialect::of(Specimen { path: "", text, root })
        })
    }

    pub fn of_tree(
        file: FileId,
        tree: Result<Tree, Box<YamlError>>,
        choose_dialect: impl FnOnce(&Node) -> &'static Dialect,
    ) -> Self {
        match tree {
            Ok(tree) => Self::of_parts(file, &tree, Vec::new(), choose_dialect),
            Err(error) => Self::empty(vec![Diagnostic::from(*error)]),
        }
    }

    /// Reads what could be parsed of a file with syntax errors.
    pub fn of_recovery(
        file: FileId,
        recovery: Recovery,
        choose_dialect: impl FnOnce(&Node) -> &'static Dialect,
    ) -> Self {
        Self::of_parts(file, &recovery.tree, recovery.skipped, choose_dialect)
    }

    fn of_parts(
        file: FileId,
        tree: &Tree,
        skipped: Vec<SkippedEntry>,
        choose_dialect: impl FnOnce(&Node) -> &'static Dialect,
    ) -> Self {
        let dialect = choose_dialect(&tree.root);
        let enveloped = tree
            .root
            .at(&Path::of(dialect.envelope))
            .filter(|_| !dialect.envelope.is_empty());
        let root = enveloped.unwrap_or(&tree.root);
        let mut reader = match Reader::for_file(file, root, dialect, enveloped.is_some()) {
            Ok(reader) => reader,
            Err(diagnostic) => return Self::empty(vec![*diagnostic]),
        };
        reader.skipped = skipped;
        reader
            .diagnostics
            .extend(tree.errors.iter().cloned().map(Diagnostic::from));
        let document = reader.document(Span::new(file, 0..0), root, &tree.anchored);
        // The second of two sections with one keyname is not read, and may define any type.
        let is_repeated_section =
            |error: &YamlError| error.kind == YamlErrorKind::DuplicateKey && root.steps_around(error.span).len() == 1;
        Self {
            is_flawed: document.is_flawed || tree.errors.iter().any(is_repeated_section),
            is_plain: tree.is_plain() && enveloped.is_none(),
            envelope: if enveloped.is_some() { dialect.envelope } else { &[] },
            ..document
        }
    }

    /// A file with conflict markers has no model, even if it happens to be well-formed. None if it has no conflict.
    pub fn of_conflicts(file: FileId, source: &Source) -> Option<Self> {
        let first_line = |start: usize| Span::new(file, start..line_end(source.text(), start));
        let spans = source
            .conflicts()
            .into_iter()
            .map(|conflict| first_line(conflict.range.start));
        let diagnostics = Vec::from_iter(spans.map(|span| Diagnostic::from(YamlError::merge_conflict(span))));
        (!diagnostics.is_empty()).then(|| Self::empty(diagnostics))
    }

    /// A file of values for a service's inputs, which is plain YAML.
    pub fn of_values(file: FileId, text: &str, version: Version) -> Self {
        match tela_yaml::parse(file, text) {
            Ok(tree) => Self {
                root: Some(tree.root),
                version,
                ..Self::empty(tree.errors.into_iter().map(Diagnostic::from).collect())
            },
            Err(error) => Self::empty(vec![Diagnostic::from(*error)]),
        }
    }

    fn empty(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            root: None,
            envelope: &[],
            is_plain: false,
            version: Version::V2_0,
            dialect: Dialect::standard(),
            declares_dialect: false,
            profile: None,
            archive: None,
            imports: Vec::new(),
            repositories: Vec::new(),
            types: Vec::new(),
            type_index: IndexMap::default(),
            functions: Vec::new(),
            service: None,
            is_flawed: true,
            skipped: Vec::new(),
            diagnostics,
        }
    }

    /// The functions that it defines, with those that its service adds.
    pub fn all_functions(&self) -> impl Iterator<Item = &FunctionDefinition> {
        self.functions
            .iter()
            .chain(self.service.iter().flat_map(|service| &service.functions))
    }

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

impl Reader {
    fn document(mut self, start: Span, root: &Node, anchored: &[Span]) -> Document {
        let fields = self.fields(&sections::FILE, start, root);
        let repository = |reader: &mut Self, name: Name, node: &Node| {
            let (url, _) = reader.short_or_fields(&sections::REPOSITORY, &name, node, "url");
            (name, url)
        };
        self.check_header(root, &fields, anchored);
        let types: Vec<Arc<TypeDefinition>> = self.types(&fields).into_iter().map(Arc::new).collect();
        let mut type_index: IndexMap<TypeKind, IndexMap<Name, usize>> = IndexMap::default();
        for (position, definition) in types.iter().enumerate() {
            type_index
                .entry(definition.kind)
                .or_default()
                .insert(definition.name.clone(), position);
        }
        let service = fields
            .node(self.version.service_keyname())
            .and_then(|value| entry_of(root, value));
        Document {
            root: Some(root.clone()),
            envelope: &[],
            is_plain: false,
            version: self.version,
            dialect: self.dialect,
            declares_dialect: self.declares_dialect,
            profile: fields.name("profile"),
            archive: ArchiveId::of_file(root),
            imports: self.imports(root, fields.items("imports")),
            repositories: self.each(fields.entries("repositories"), repository),
            types,
            type_index,
            functions: self.each(fields.entries("functions"), Self::function),
            service: service.map(|entry| Arc::new(self.service(entry.key.span(), &entry.value))),
            // One dialect has `types` of any kind in one section, which is not read.
            is_flawed: fields.is_flawed || fields.node("types").is_some(),
            skipped: self.skipped,
            diagnostics: self.diagnostics,
        }
    }
}
