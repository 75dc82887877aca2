//! The bindings of `app/editor/loader.ts`. `app/editor/editor.ts` documents the methods.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./editor-loader.js")]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    pub type CodeEditor;

    #[wasm_bindgen(constructor, js_class = "Editor")]
    pub fn new(
        parent: &web_sys::HtmlElement,
        on_type: JsValue,
        on_cursor: JsValue,
        on_fix: JsValue,
        on_request: JsValue,
    ) -> CodeEditor;

    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn open(this: &CodeEditor, text: &str, is_read_only: bool, is_yaml: bool);

    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn update(this: &CodeEditor, text: &str);

    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn underline(this: &CodeEditor, problems_json: &str);

    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn highlight(this: &CodeEditor, regions_json: &str);

    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn select(this: &CodeEditor, region_json: &str);
}

/// Encodes a value for the editor. The core's results are plain data, so this cannot fail.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
