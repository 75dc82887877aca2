//! The entry point of the Web Worker.

use gloo_worker::Registrable;
use wasm_bindgen::prelude::*;

/// An analysis is mostly small allocations, which this makes faster than the standard allocator does.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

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
