//! What concerns all tabs of the site: telling them of a change, and asking the browser not to clear their storage.

use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;

use super::storage::random_word;

/// Has the other tabs get a `storage` event.
pub fn announce_change() {
    _ = window()
        .local_storage()
        .ok()
        .flatten()
        .map(|storage| storage.set_item("tela.changed", &random_word()));
}

/// Whether the browser promises not to clear the storage on its own. With `asks`, some browsers ask the user.
pub async fn is_persistent(asks: bool) -> bool {
    // Without a secure context there is no storage manager to call.
    if !window().is_secure_context() {
        return false;
    }
    let manager = window().navigator().storage();
    let Ok(answer) = (if asks { manager.persist() } else { manager.persisted() }) else {
        return false;
    };
    JsFuture::from(answer).await.is_ok_and(|answer| answer.is_truthy())
}
