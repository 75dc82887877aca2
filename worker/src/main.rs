//! The entry point of the Web Worker.

use gloo_worker::Registrable;

fn main() {
    tela_worker::CoreWorker::registrar().register();
}
