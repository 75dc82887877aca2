//! `localStorage` and `sessionStorage`. A browser may forbid either, and reads then find nothing and writes fail.

use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy)]
pub(super) enum WebStorage {
    /// Shared by all tabs, and kept.
    Local,
    /// Belongs to one tab, and lasts through a reload.
    Session,
}

impl WebStorage {
    fn open(self) -> Option<web_sys::Storage> {
        let storage = match self {
            Self::Local => window().local_storage(),
            Self::Session => window().session_storage(),
        };
        storage.ok()?
    }

    pub fn get(self, key: &str) -> Option<String> {
        self.open()?.get_item(key).ok()?
    }

    pub fn get_json<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        serde_json::from_str(&self.get(key)?).ok()
    }

    /// Returns whether the value was stored.
    pub fn set(self, key: &str, value: &str) -> bool {
        self.open().is_some_and(|storage| storage.set_item(key, value).is_ok())
    }

    /// Returns whether the value was stored.
    pub fn set_json(self, key: &str, value: &impl Serialize) -> bool {
        serde_json::to_string(value).is_ok_and(|json| self.set(key, &json))
    }

    pub fn remove(self, key: &str) {
        if let Some(storage) = self.open() {
            _ = storage.remove_item(key);
        }
    }

    pub fn keys_with_prefix(self, prefix: &str) -> Vec<String> {
        let Some(storage) = self.open() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
        keys.filter(|key| key.starts_with(prefix)).collect()
    }
}
