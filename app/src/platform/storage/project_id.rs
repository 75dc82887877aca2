//! The identity of a stored project, and the keys under which its parts lie.

use std::fmt;

use leptos::prelude::window;
use rexie::KeyRange;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

const OPEN_PROJECT: &str = "tela.project";
const LIBRARY_PREFIX: &str = "profiles";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProjectId(String);

pub fn random_word() -> String {
    let half = || (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    format!("{:08x}{:08x}", half(), half())
}

impl From<String> for ProjectId {
    fn from(id: String) -> Self {
        Self(id)
    }
}

impl fmt::Display for ProjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl ProjectId {
    pub fn random() -> Self {
        Self(random_word())
    }

    /// The ids of libraries sort in the order in which those were added.
    pub fn new_library() -> Self {
        Self(format!(
            "{LIBRARY_PREFIX}-{:015}-{}",
            js_sys::Date::now() as u64,
            random_word()
        ))
    }

    /// Whether the project is one of the libraries in My profiles.
    pub fn is_library(&self) -> bool {
        self.0.starts_with(LIBRARY_PREFIX)
    }

    /// The project that this tab had open before a reload.
    pub fn remembered() -> Option<Self> {
        window().session_storage().ok()??.get_item(OPEN_PROJECT).ok()?.map(Self)
    }

    pub fn remember(&self) {
        _ = window()
            .session_storage()
            .ok()
            .flatten()
            .map(|storage| storage.set_item(OPEN_PROJECT, &self.0));
    }

    pub(super) fn key(&self) -> JsValue {
        self.0.as_str().into()
    }

    pub(super) fn key_of(&self, part: impl fmt::Display) -> JsValue {
        format!("{self}/{part}").into()
    }

    /// All the keys that [`Self::key_of`] gives.
    pub(super) fn parts(&self) -> rexie::Result<Option<KeyRange>> {
        self.parts_with("")
    }

    /// Those of the parts whose names start with a prefix.
    pub(super) fn parts_with(&self, prefix: &str) -> rexie::Result<Option<KeyRange>> {
        Ok(Some(KeyRange::bound(
            &self.key_of(prefix),
            &self.key_of(format_args!("{prefix}~")),
            None,
            None,
        )?))
    }
}
