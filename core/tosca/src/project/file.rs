//! One file of a project. It is parsed when its document is first needed.

use std::sync::{Arc, OnceLock};

use tela_text::{Cursor, FileId, LineIndex, Region, Source, Span};
use tela_yaml::{Draft, DraftError, Node, Reach, SkippedEntry, Tree, YamlError};

use super::{Excerpt, Settings};
use crate::ast::Document;
use crate::dialect::{DetectionInput, Dialect};
use crate::grammar::{CUSTOMARY_ORDER, Version};

/// The ids below this number belong to the built-in files.
pub(super) const FIRST_PROJECT_FILE_ID: u32 = 9;

/// The id of the file with the trial values, which is not among the files of the project.
const TRIAL_VALUES_ID: FileId = FileId(u32::MAX);

/// The text of a file, with all that is derived from that text alone. It never changes: an edit makes a new `File`.
#[derive(Debug)]
pub struct File {
    /// The id that the spans in this file carry. It stays the same when the text is replaced.
    pub id: FileId,
    /// The path in the project, with `/` between its parts. That of a built-in file starts with `tela:`.
    pub path: String,
    /// The text.
    pub source: Source,
    /// The part of the text that the document is read from, if that is not all of it.
    pub excerpt: Option<Arc<Excerpt>>,
    /// The dialect to read the file in, instead of the one that it shows signs of.
    forced_dialect: Option<&'static Dialect>,
    /// Whether entries with syntax errors are skipped. Otherwise one such error leaves the document empty.
    skips_syntax_errors: bool,
    document: OnceLock<Document>,
    /// The same file as it is read in each other dialect, by the position of the dialect.
    in_other_dialects: [OnceLock<Arc<File>>; Dialect::COUNT],
    settings: OnceLock<Settings>,
    lines: OnceLock<LineIndex>,
}

impl File {
    pub(super) fn new(id: FileId, path: &str, source: Source) -> Self {
        Self {
            id,
            path: path.to_owned(),
            source,
            excerpt: None,
            forced_dialect: None,
            skips_syntax_errors: false,
            document: OnceLock::new(),
            in_other_dialects: Default::default(),
            settings: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }

    /// The file with the trial values for the inputs of a service.
    pub(super) fn with_trial_values(path: &str, source: Source, version: Version) -> Self {
        let document = Document::from_trial_values(TRIAL_VALUES_ID, source.text(), version);
        Self {
            document: document.into(),
            ..Self::new(TRIAL_VALUES_ID, path, source)
        }
    }

    /// The same file, of which only a part is read.
    pub(super) fn with_excerpt(&self, excerpt: Excerpt) -> Self {
        Self {
            excerpt: Some(Arc::new(excerpt)),
            ..self.unread()
        }
    }

    /// The same file, before anything is derived from its text.
    fn unread(&self) -> Self {
        Self {
            excerpt: self.excerpt.clone(),
            ..Self::new(self.id, &self.path, self.source.clone())
        }
    }

    /// The same file, read without the entries that have syntax errors.
    pub(super) fn skipping_syntax_errors(&self) -> Self {
        Self {
            skips_syntax_errors: true,
            ..self.unread()
        }
    }

    /// The same file as the tools of a dialect read it. Only 1.x has dialects.
    pub(super) fn read_as<'f>(self: &'f Arc<Self>, dialect: &'static Dialect) -> &'f Arc<Self> {
        if self.document().dialect == dialect || self.document().version.is_2() {
            return self;
        }
        self.in_other_dialects[dialect.position()].get_or_init(|| {
            Arc::new(Self {
                forced_dialect: Some(dialect),
                skips_syntax_errors: self.skips_syntax_errors,
                ..self.unread()
            })
        })
    }

    /// What the file declares. The first call parses the text.
    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| self.read_document())
    }

    fn read_document(&self) -> Document {
        if self.read_text().contains("<<<<<<<")
            && let Some(document) = Document::from_conflicts(self.id, &self.source)
        {
            return document;
        }
        let choose_dialect = |root: &Node| self.choose_dialect(root);
        if self.skips_syntax_errors
            && let Some((tree, skipped)) = self.recover()
        {
            return Document::from_parsed(self.id, &tree, skipped, choose_dialect(&tree.root));
        }
        Document::from_tree(self.id, self.parse(), choose_dialect)
    }

    fn parse(&self) -> Result<Tree, Box<YamlError>> {
        match &self.excerpt {
            Some(excerpt) => excerpt.text.parse(self.id),
            None => tela_yaml::parse(self.id, self.source.text()),
        }
    }

    fn recover(&self) -> Option<(Tree, Vec<SkippedEntry>)> {
        match &self.excerpt {
            Some(excerpt) => excerpt.text.recover(self.id),
            None => tela_yaml::recover(self.id, self.source.text()).map(|recovery| (recovery.tree, recovery.skipped)),
        }
    }

    /// The text that the document is read from.
    pub(crate) fn read_text(&self) -> &str {
        self.excerpt
            .as_ref()
            .map_or(self.source.text(), |excerpt| excerpt.text.text())
    }

    fn choose_dialect(&self, root: &Node) -> &'static Dialect {
        if self.is_builtin() {
            return Dialect::standard();
        }
        self.forced_dialect.unwrap_or_else(|| {
            Dialect::detect(DetectionInput {
                path: &self.path,
                text: self.read_text(),
                root,
            })
        })
    }

    /// Starts an edit of the file. The paths of the draft start at the TOSCA definitions, below any envelope.
    pub fn draft(&self, reach: Reach) -> Result<Draft, DraftError> {
        let draft = Draft::new(self.id, self.source.text(), reach, CUSTOMARY_ORDER)?;
        Ok(draft.scoped_to(self.document().envelope))
    }

    /// Converts a span of this file to its path, lines and columns.
    pub fn region(&self, span: Span) -> Region {
        self.lines().region(&self.path, self.source.text(), span)
    }

    /// The byte offset of a cursor. Returns `None` if the file has no such line.
    pub fn offset(&self, cursor: &Cursor) -> Option<usize> {
        self.lines().offset(self.source.text(), cursor)
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.source.text()))
    }

    /// A quick test of whether the file may be TOSCA, which does not parse it. [`super::is_tosca`] is the exact one.
    pub fn mentions_tosca(&self) -> bool {
        Dialect::is_mentioned_in(self.source.text()) && !self.is_settings()
    }

    /// Whether the file is a `tela.yaml`.
    pub fn is_settings(&self) -> bool {
        Settings::is_settings_file(&self.path, self.source.text())
    }

    /// The text of the file, read as a `tela.yaml`.
    pub fn settings(&self) -> &Settings {
        self.settings
            .get_or_init(|| Settings::read(self.id, &self.path, self.source.text()))
    }

    /// Whether the file comes with Tela, as the normative types do.
    pub fn is_builtin(&self) -> bool {
        self.id.0 < FIRST_PROJECT_FILE_ID
    }

    /// The name of the profile that the file defines.
    ///
    /// To save time, a file that is not parsed yet gives `None` unless its text contains `hint`. Pass the name that you
    /// are looking for, or the empty string to find any profile.
    pub fn profile(&self, hint: &str) -> Option<&str> {
        let text = self.source.text();
        let is_parsed = self.document.get().is_some();
        if is_parsed || (text.contains("profile") && text.contains(hint)) {
            self.document().profile.as_deref()
        } else {
            None
        }
    }
}
