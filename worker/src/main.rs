//! The entry point of the Web Worker. It answers each request in turn.

use gloo_worker::{Bincode, Codec};
use tela_worker::Session;
use wasm_bindgen::prelude::*;

/// An analysis is mostly small allocations, which this makes faster than the standard allocator does.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    type MessageEvent;

    #[wasm_bindgen(method, getter)]
    fn data(this: &MessageEvent) -> JsValue;

    #[wasm_bindgen(js_name = addEventListener)]
    fn add_event_listener(kind: &str, listener: JsValue);

    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: JsValue);

    fn close();
}

fn main() {
    // A panic reaches the page as running out of memory does: as an error event of the worker.
    std::panic::set_hook(Box::new(|panic| {
        close();
        wasm_bindgen::throw_str(&panic.to_string());
    }));
    let mut session = Session::default();
    let answer = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        post_message(Bincode::encode(session.answer(Bincode::decode(event.data()))));
        session.retired = None;
    });
    add_event_listener("message", answer.into_js_value());
}
