//! Handles what the user does in the code editor: typing, moving the cursor, applying a fix and asking about a name.

use js_sys::Promise;
use leptos::prelude::*;
use tela_core::{Cursor, Source};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlElement;

use crate::pickers::{Pickers, Prompts};
use crate::platform::code_editor::{CodeEditor, to_json};
use crate::services::assistance::Assistance;
use crate::services::editor::Editor;
use crate::services::revealer::Revealer;
use crate::stores::document::DocumentStore;
use crate::stores::panes::PaneStore;

#[derive(Clone, Copy)]
pub(super) struct EditorEvents {
    pub document: &'static DocumentStore,
    pub panes: &'static PaneStore,
    pub revealer: &'static Revealer,
    pub assistance: &'static Assistance,
    pub editor: &'static Editor,
    pub pickers: &'static Pickers,
    pub prompts: &'static Prompts,
    /// The file after the last keystroke. The code editor has that text already, and is not sent it again.
    pub last_typed: StoredValue<Option<Source>>,
}

impl EditorEvents {
    pub fn create_editor(self, parent: &HtmlElement) -> CodeEditor {
        let on_type = Closure::<dyn Fn(Vec<u8>)>::new(move |utf8: Vec<u8>| untrack(|| self.on_type(&utf8)));
        let on_cursor = Closure::<dyn Fn(usize)>::new(move |line| untrack(|| self.on_cursor(line)));
        let on_fix = Closure::<dyn Fn(String)>::new(move |fix: String| untrack(|| self.on_fix(&fix)));
        let on_ask = Closure::<dyn Fn(String, usize, usize) -> Promise>::new(move |question: String, line, utf16| {
            future_to_promise(async move { Ok(self.answer(&question, line, utf16).await.into()) })
        });
        CodeEditor::new(
            parent,
            on_type.into_js_value(),
            on_cursor.into_js_value(),
            on_fix.into_js_value(),
            on_ask.into_js_value(),
        )
    }

    fn on_type(self, utf8: &[u8]) {
        let Ok(text) = str::from_utf8(utf8) else { return };
        self.editor.type_text(text);
        self.last_typed.set_value(Some(self.panes.shown_file().source));
    }

    fn on_cursor(self, line: usize) {
        if self.panes.side_file().is_none() {
            self.revealer.select_line(&self.document.entry(), line);
        }
    }

    fn on_fix(self, fix_json: &str) {
        if let Ok(fix) = serde_json::from_str(fix_json) {
            self.editor.fix(fix, None);
        }
    }

    /// Answers a `Question` of `app/editor/assistance.ts`. The answer is `null` where the page acts by itself.
    async fn answer(self, question: &str, line: usize, utf16: usize) -> String {
        let cursor = Cursor::new(self.document.entry(), line, utf16);
        match question {
            _ if self.panes.side_file().is_some() => {}
            "completions" => return to_json(&self.assistance.completions(cursor).await.ok()),
            "hover" => return to_json(&self.assistance.hover(cursor).await.ok().flatten()),
            "definition" => self.assistance.go_to_definition(cursor),
            "usages" => self.pickers.pick_usage(cursor),
            "rename" if !self.document.is_read_only() => self.prompts.ask_to_rename_at(cursor),
            _ => {}
        }
        to_json(&())
    }
}
