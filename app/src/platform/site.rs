//! What concerns all tabs of the site: telling them of a change, and asking the browser not to clear their storage.

use js_sys::Promise;
use leptos::prelude::window;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::StorageManager;

use super::random_id;
use super::web_storage::WebStorage;

/// Makes the other tabs get a `storage` event.
pub fn announce_change() {
    WebStorage::Local.set("tela.changed", &random_id());
}

/// Whether the browser has promised not to clear the storage on its own.
pub async fn is_persistent() -> bool {
    ask_storage_manager(StorageManager::persisted).await
}

/// Asks the browser not to clear the storage, and returns whether it agrees. Some browsers ask the user in turn.
pub async fn request_persistence() -> bool {
    ask_storage_manager(StorageManager::persist).await
}

async fn ask_storage_manager(question: fn(&StorageManager) -> Result<Promise, JsValue>) -> bool {
    // Outside a secure context there is no storage manager to call.
    if !window().is_secure_context() {
        return false;
    }
    let Ok(answer) = question(&window().navigator().storage()) else {
        return false;
    };
    JsFuture::from(answer).await.is_ok_and(|answer| answer.is_truthy())
}
