//! The system's clipboard. Outside a secure context the browser has no clipboard object to call.

use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;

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
