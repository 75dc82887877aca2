//! The entry point of the Web Worker.

use gloo_worker::Registrable;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    fn close();
}

fn main() {
    // A panic reaches the page as running out of memory does: as an error event of its window.
    std::panic::set_hook(Box::new(|panic| {
        close();
        wasm_bindgen::throw_str(&panic.to_string());
    }));
    tela_worker::CoreWorker::registrar().register();
}
