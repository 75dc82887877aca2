//! Stores the edits that are still in the job queue when the page may be about to end. `edit_recovery` makes them later.

use leptos::prelude::*;
use tela_core::{Edit, Fingerprint, FormValue};

use crate::edit_request::EditRequest;
use crate::platform::pending_edits::{self, PendingEdits, PendingKey, ProjectFile};
use crate::stores::document::DocumentStore;
use crate::stores::edit_queue::EditQueue;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;

/// A notice quotes a typed value only up to this many characters.
const MAX_QUOTE_LENGTH: usize = 80;

pub struct EditBackup {
    document: &'static DocumentStore,
    library: &'static LibraryStore,
    notices: &'static NoticeStore,
    queue: StoredValue<EditQueue>,
    /// The keys under which the queued edits are stored, if they are.
    stored_keys: StoredValue<Vec<PendingKey>>,
    is_page_closing: StoredValue<bool>,
}

impl EditBackup {
    pub fn new(
        document: &'static DocumentStore,
        library: &'static LibraryStore,
        notices: &'static NoticeStore,
    ) -> &'static Self {
        Box::leak(Box::new(Self {
            document,
            library,
            notices,
            queue: StoredValue::default(),
            stored_keys: StoredValue::default(),
            is_page_closing: StoredValue::default(),
        }))
    }

    /// The open file of the open project.
    pub fn open_file(&self) -> ProjectFile {
        ProjectFile {
            project: self.library.open_id(),
            path: self.document.entry(),
        }
    }

    /// The fingerprint of the open file together with its trial values.
    pub fn open_text_fingerprint(&self) -> Fingerprint {
        let design = self.document.design();
        let sources = [
            design.contents.texts.get(&design.entry),
            design.options.trial_values.get(&design.entry),
        ];
        let texts = sources.map(|source| source.map_or("", |source| source.text()));
        Fingerprint::of(texts.join("\0").as_bytes())
    }

    /// Records that an edit has been queued.
    pub fn track(&self, file: ProjectFile, request: &EditRequest) {
        self.queue.write_value().push(file, request.edit.clone(), request.reach);
    }

    /// Records that the turn of the oldest queued edit has come.
    pub fn start_next(&self) {
        self.queue.write_value().start_first(self.document.revision());
    }

    /// Records that the oldest queued edit is done, and takes it out of the stored ones.
    pub fn finish_next(&self) {
        self.queue.write_value().finish_first();
        if !self.stored_keys.read_value().is_empty() {
            self.store_queued_edits();
        }
    }

    /// A page that was closing can come back from the browser's cache, so this can be set to false again.
    pub fn set_page_closing(&self, is_closing: bool) {
        self.is_page_closing.set_value(is_closing);
    }

    /// Replaces this tab's stored edits by those that are queued now.
    pub fn store_queued_edits(&self) {
        for key in self.stored_keys.write_value().drain(..) {
            pending_edits::remove(&key);
        }
        if self.document.is_read_only() {
            return;
        }
        let open_file = self.open_file();
        let text_of = |file: &ProjectFile| (*file == open_file).then(|| self.open_text_fingerprint());
        let runs =
            self.queue
                .read_value()
                .unapplied(self.document.revision(), self.is_page_closing.get_value(), text_of);
        self.stored_keys
            .set_value(runs.iter().filter_map(pending_edits::store).collect());
    }

    /// Whether some stored edits are still in this tab's own queue.
    pub fn is_still_queued(&self, key: &PendingKey) -> bool {
        self.stored_keys.read_value().contains(key)
    }

    /// Stores an edit whose file is no longer open, to be made when that file is opened again.
    pub fn postpone(&self, file: ProjectFile, request: EditRequest) {
        let edits = PendingEdits {
            file,
            text: None,
            is_abandoned: true,
            edits: vec![(request.edit, request.reach)],
        };
        let (subject, path) = (describe(&edits), &edits.file.path);
        match pending_edits::store(&edits) {
            Some(_) => self
                .notices
                .info(format!("{subject} goes into `{path}` when that is next open.")),
            None => self
                .notices
                .error(format!("{subject} did not reach `{path}`, which is no longer open.")),
        }
    }
}

/// The subject of a sentence about some edits. It quotes the last value that was typed, if that is short.
pub fn describe(stored: &PendingEdits) -> String {
    let typed = stored.edits.iter().rev().find_map(|(edit, _)| match edit {
        Edit::Set(_, FormValue::Text(text) | FormValue::Number(text) | FormValue::Yaml(text)) => Some(text),
        _ => None,
    });
    match typed.filter(|text| text.chars().count() <= MAX_QUOTE_LENGTH && !text.contains(['\n', '`'])) {
        Some(text) => format!("The value `{text}`"),
        None => "Your last edit".to_owned(),
    }
}
