//! The entry point of the Web Worker. It passes each message to the [`Server`], and posts the reply.

use tela_worker::Server;
use wasm_bindgen::prelude::*;

/// An analysis is mostly small allocations, which this allocator makes faster than the standard one does.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    type MessageEvent;

    #[wasm_bindgen(method, getter)]
    fn data(this: &MessageEvent) -> Vec<u8>;

    #[wasm_bindgen(js_name = addEventListener)]
    fn add_event_listener(kind: &str, listener: JsValue);

    /// A `Vec` arrives in JavaScript as a copy. A slice would be a view, and posting it would clone the whole memory.
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: Vec<u8>);

    fn close();
}

/// Ends the worker. The page gets an error event, as it does when the worker runs out of memory.
fn crash(cause: &str) -> ! {
    close();
    wasm_bindgen::throw_str(cause)
}

fn main() {
    std::panic::set_hook(Box::new(|panic| crash(&panic.to_string())));

    let mut server = Server::default();
    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        match server.respond(event.data()) {
            Ok(reply) => post_message(reply),
            Err(error) => crash(&error.to_string()),
        }
        server.tidy_up();
    });
    add_event_listener("message", on_message.into_js_value());
}
