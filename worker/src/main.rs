//! What the worker's WebAssembly module exports. `app/site/worker-loader.ts` passes each message to it, and posts the reply.

use js_sys::Array;
use tela_worker::browser::BrowserStore;
use tela_worker::{Message, Server};
use wasm_bindgen::prelude::*;

/// An analysis is mostly small allocations, which this allocator makes faster than the standard one does.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// A [`Server`] for JavaScript. It must not be used again once it has thrown an error.
#[wasm_bindgen]
pub struct WorkerServer(Server);

#[wasm_bindgen]
impl WorkerServer {
    pub fn create() -> Self {
        Self(Server::new(Box::new(BrowserStore)))
    }

    pub fn respond(&mut self, request: &Array) -> Result<Array, JsError> {
        Ok(self.0.respond(Message::from_js(request))?.to_js())
    }

    #[wasm_bindgen(js_name = tidyUp)]
    pub fn tidy_up(&mut self) {
        self.0.tidy_up();
    }
}

/// See [`tela_worker::first_visit_messages`].
#[wasm_bindgen(js_name = firstVisitMessages)]
pub fn first_visit_messages(path: &str, text: &str) -> Result<Array, JsError> {
    let messages = tela_worker::first_visit_messages(path, text)?;
    Ok(messages.iter().map(Message::to_js).collect())
}

fn main() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
