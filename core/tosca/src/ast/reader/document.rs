//! The constructors of a [`Document`], and the reading of the keynames at the root of a file.

use std::sync::Arc;

use tela_text::{FileId, Source, Span, line_end};
use tela_yaml::{Name, Node, Path, SkippedEntry, Tree, YamlError, YamlErrorKind};

use super::Reader;
use crate::ast::document::TypeIndex;
use crate::ast::{ArchiveId, Document, TypeDefinition};
use crate::diagnostic::Diagnostic;
use crate::dialect::{DetectionInput, Dialect};
use crate::grammar::{Version, sections};

impl Document {
    /// Parses a text and reads it in the dialect that it shows signs of.
    pub fn read(file: FileId, text: &str) -> Self {
        Self::from_tree(file, tela_yaml::parse(file, text), |root| {
            Dialect::detect(DetectionInput { path: "", text, root })
        })
    }

    /// Reads the result of parsing a file, in the dialect that `choose_dialect` picks for its root.
    pub fn from_tree(
        file: FileId,
        tree: Result<Tree, Box<YamlError>>,
        choose_dialect: impl FnOnce(&Node) -> &'static Dialect,
    ) -> Self {
        match tree {
            Ok(tree) => Self::from_parsed(file, &tree, Vec::new(), choose_dialect(&tree.root)),
            Err(error) => Self::unreadable(vec![Diagnostic::from(*error)]),
        }
    }

    /// An empty document that reports the merge conflicts of a file. Returns `None` if there are none.
    ///
    /// A file with conflict markers is not read, even if it happens to be well-formed YAML.
    pub(crate) fn from_conflicts(file: FileId, source: &Source) -> Option<Self> {
        let mut diagnostics = Vec::new();
        for conflict in source.conflicts() {
            let start = conflict.range.start;
            let first_line = Span::new(file, start..line_end(source.text(), start));
            diagnostics.push(Diagnostic::from(YamlError::merge_conflict(first_line)));
        }
        (!diagnostics.is_empty()).then(|| Self::unreadable(diagnostics))
    }

    /// A document for the trial values of a service's inputs. They are plain YAML, so only `root` is filled in.
    pub(crate) fn from_trial_values(file: FileId, text: &str, version: Version) -> Self {
        match tela_yaml::parse(file, text) {
            Ok(tree) => Self {
                root: Some(tree.root),
                version,
                ..Self::unreadable(tree.errors.into_iter().map(Diagnostic::from).collect())
            },
            Err(error) => Self::unreadable(vec![Diagnostic::from(*error)]),
        }
    }

    /// Reads a tree. `skipped` has the entries that it lacks for their syntax errors.
    pub(crate) fn from_parsed(
        file: FileId,
        tree: &Tree,
        skipped: Vec<SkippedEntry>,
        dialect: &'static Dialect,
    ) -> Self {
        let (root, envelope) = match tree.root.at(&Path::of(dialect.envelope)) {
            Some(embedded) if !dialect.envelope.is_empty() => (embedded, dialect.envelope),
            _ => (&tree.root, &[][..]),
        };
        let mut reader = match Reader::for_file(file, root, dialect, envelope) {
            Ok(reader) => reader,
            Err(diagnostic) => return Self::unreadable(vec![*diagnostic]),
        };
        reader.skipped = skipped;
        for error in &tree.errors {
            reader.report(Diagnostic::from(error.clone()));
        }

        let mut document = reader.document(file, root, &tree.anchored);
        document.envelope = envelope;
        // If a keyname is repeated at the root, the second section is not read, and it may define any type.
        let is_repeated_section =
            |error: &YamlError| error.kind == YamlErrorKind::DuplicateKey && root.steps_around(error.span).len() == 1;
        document.is_incomplete |= tree.errors.iter().any(is_repeated_section);
        document
    }

    /// A document that declares nothing.
    fn unreadable(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            root: None,
            envelope: &[],
            anchored: Vec::new(),
            version: Version::V2_0,
            dialect: Dialect::standard(),
            declares_dialect: false,
            profile: None,
            archive: None,
            imports: Vec::new(),
            repositories: Vec::new(),
            types: Vec::new(),
            type_index: TypeIndex::default(),
            functions: Vec::new(),
            service: None,
            is_incomplete: true,
            skipped: Vec::new(),
            diagnostics,
        }
    }
}

impl Reader {
    /// Reads the root of a file. `anchored` has the spans of the nodes that have a YAML anchor.
    fn document(mut self, file: FileId, root: &Node, anchored: &[Span]) -> Document {
        let fields = self.fields(&sections::FILE, Span::new(file, 0..0), root);
        self.check_header(root, &fields, anchored);

        let types = self.type_definitions(&fields);
        let service = fields.entry_in(root, self.version.service_keyname());
        Document {
            root: Some(root.clone()),
            envelope: &[],
            anchored: anchored.to_vec(),
            version: self.version,
            dialect: self.dialect,
            declares_dialect: self.declares_dialect,
            profile: fields.name("profile"),
            archive: ArchiveId::declared_in(root),
            imports: self.imports(root, fields.items("imports")),
            repositories: self.read_each(fields.entries("repositories"), Self::repository),
            type_index: index_types(&types),
            types,
            functions: self.read_each(fields.entries("functions"), Self::function),
            service: service.map(|entry| Arc::new(self.service_template(entry))),
            // Unfurl allows types of any kind under `types`, which Tela does not read.
            is_incomplete: fields.is_incomplete || fields.has("types"),
            skipped: self.skipped,
            diagnostics: self.diagnostics,
        }
    }

    /// The name and the URL of a repository.
    fn repository(&mut self, name: Name, node: &Node) -> (Name, Option<Name>) {
        let (url, _) = self.name_or_fields(&sections::REPOSITORY, &name, node, "url");
        (name, url)
    }
}

fn index_types(types: &[Arc<TypeDefinition>]) -> TypeIndex {
    let mut index = TypeIndex::default();
    for (position, definition) in types.iter().enumerate() {
        let positions = index.entry(definition.kind).or_default();
        positions.insert(definition.name.clone(), position);
    }
    index
}
