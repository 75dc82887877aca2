//! Bytes that the browser holds outside the page's memory: making, reading and downloading them.

use std::time::Duration;

use gloo_file::ObjectUrl;
use leptos::prelude::{document, set_timeout};
use tela_core::Source;
use tela_worker::FileContent;
use tela_worker::browser::browser_blob;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlElement};

use super::error_message;
use crate::wording::file_name;

/// The browser reads the address of a download some time after the click.
const DOWNLOAD_URL_LIFETIME: Duration = Duration::from_secs(60);

/// A browser would add `.txt` to the name of a file that it takes for plain text.
const MEDIA_TYPE: &str = "application/octet-stream";

pub fn from_bytes(bytes: &[u8]) -> Blob {
    gloo_file::Blob::new_with_options(bytes, Some(MEDIA_TYPE)).into()
}

/// A file from the worker. A large one is with the browser already, and is not copied.
pub fn from_content(FileContent(content): &FileContent) -> Blob {
    match browser_blob(content) {
        Some(blob) => gloo_file::Blob::new_with_options(gloo_file::Blob::from(blob.clone()), Some(MEDIA_TYPE)).into(),
        None => from_bytes(content.in_memory().unwrap_or_default()),
    }
}

pub async fn read(blob: &Blob) -> Result<Vec<u8>, String> {
    let buffer = JsFuture::from(blob.array_buffer()).await.map_err(error_message)?;
    Ok(js_sys::Uint8Array::new(&buffer).to_vec())
}

pub fn download(name: &str, content: Blob) {
    let url = ObjectUrl::from(gloo_file::Blob::from(content));
    let Ok(link) = document().create_element("a") else {
        return;
    };
    _ = link.set_attribute("href", &url);
    _ = link.set_attribute("download", name);
    link.unchecked_into::<HtmlElement>().click();
    set_timeout(move || drop(url), DOWNLOAD_URL_LIFETIME);
}

/// Downloads a text file of a project, in its own encoding.
pub fn download_source(path: &str, source: &Source) {
    download(file_name(path), from_bytes(&source.encode()));
}
