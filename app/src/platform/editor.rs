//! The bindings of `editor/loader.ts`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./editor-loader.js")]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &web_sys::HtmlElement,
        on_type: JsValue,
        on_cursor: JsValue,
        on_fix: JsValue,
        on_ask: JsValue,
    ) -> Editor;

    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str, is_read_only: bool, is_yaml: bool);

    #[wasm_bindgen(method)]
    pub fn update(this: &Editor, text: &str);

    #[wasm_bindgen(method)]
    pub fn underline(this: &Editor, problems: &str);

    #[wasm_bindgen(method)]
    pub fn highlight(this: &Editor, regions: &str);

    #[wasm_bindgen(method)]
    pub fn select(this: &Editor, region: &str);
}
