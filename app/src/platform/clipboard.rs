//! The system's clipboard. Outside a secure context the browser has no clipboard object to call.

use futures::channel::oneshot;
use js_sys::{Array, Object, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

const PLAIN_TEXT: &str = "text/plain";

#[wasm_bindgen]
extern "C" {
    type ClipboardItem;

    #[wasm_bindgen(constructor, catch)]
    fn new(promises_by_media_type: &Object) -> Result<ClipboardItem, JsValue>;
}

/// A write whose text is not known yet. Safari allows a write only while it handles a key or a click, so this must be started
/// then. If it is dropped, the clipboard stays as it was.
pub struct PendingWrite {
    text: oneshot::Sender<String>,
    written: Option<JsFuture>,
}

impl PendingWrite {
    pub fn start() -> Self {
        let (text, receiver) = oneshot::channel::<String>();
        let content = future_to_promise(async move {
            let text = receiver.await.map_err(|_| JsValue::NULL)?;
            Ok(gloo_file::Blob::new_with_options(text.as_str(), Some(PLAIN_TEXT)).into())
        });
        // Without a reader, the browser would report the promise of a write that was dropped.
        drop(JsFuture::from(content.clone()));
        let contents = Object::new();
        _ = Reflect::set(&contents, &PLAIN_TEXT.into(), &content);
        let item = ClipboardItem::new(&contents)
            .ok()
            .filter(|_| window().is_secure_context());
        let written = item.map(|item| window().navigator().clipboard().write(&Array::of1(&item)).into());
        Self { text, written }
    }

    /// Returns whether the browser allowed it.
    pub async fn finish(self, text: String) -> bool {
        _ = self.text.send(text);
        match self.written {
            Some(written) => written.await.is_ok(),
            None => false,
        }
    }
}

/// Returns whether the browser allowed it.
pub async fn write(text: &str) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text))
            .await
            .is_ok()
}

/// Returns `None` if the browser does not allow it.
pub async fn read() -> Option<String> {
    if !window().is_secure_context() {
        return None;
    }
    JsFuture::from(window().navigator().clipboard().read_text())
        .await
        .ok()?
        .as_string()
}
