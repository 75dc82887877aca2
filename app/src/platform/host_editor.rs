//! The bindings of `editors/vscode/src/webview.ts`, which is there when the page runs inside VS Code.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type HostEditor;

    #[wasm_bindgen(thread_local_v2, js_name = telaEditor)]
    static HOST_EDITOR: Option<HostEditor>;

    #[wasm_bindgen(method)]
    fn post(this: &HostEditor, json: &str);

    #[wasm_bindgen(method)]
    fn listen(this: &HostEditor, listener: JsValue);

    #[wasm_bindgen(method, getter, js_name = workerAddress)]
    fn worker_address(this: &HostEditor) -> String;
}

pub fn is_present() -> bool {
    HOST_EDITOR.with(Option::is_some)
}

/// Sends a message to the editor.
pub fn post(json: String) {
    HOST_EDITOR.with(|editor| editor.as_ref().map(|editor| editor.post(&json)));
}

/// Tells the editor that the page is ready, and calls `listener` with each of its messages.
pub fn listen(listener: impl Fn(String) + 'static) {
    let listener = Closure::<dyn Fn(String)>::new(listener).into_js_value();
    HOST_EDITOR.with(|editor| editor.as_ref().map(|editor| editor.listen(listener)));
}

/// A webview cannot start a worker from a file, so the editor prepares another address for its script.
pub fn worker_address() -> Option<String> {
    HOST_EDITOR.with(|editor| editor.as_ref().map(HostEditor::worker_address))
}
