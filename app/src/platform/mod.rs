//! The browser's services. Nothing here knows what is on the screen.

pub mod bookmark;
pub mod crash;
pub mod editor;
pub mod files;
pub mod folder;
pub mod network;
pub mod page;
pub mod pending;
pub mod raster;
pub mod rescue;
pub mod site;
pub mod storage;
pub mod tree;
pub mod worker;

use wasm_bindgen::{JsCast, JsValue};

/// What the browser says of an exception.
fn cause(thrown: JsValue) -> String {
    thrown
        .dyn_ref::<js_sys::Error>()
        .map_or("the browser refused".into(), |error| {
            String::from(error.message()).trim_end_matches('.').to_owned()
        })
}
