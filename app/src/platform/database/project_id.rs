//! The identity of a stored project, and the database keys that derive from it.

use std::fmt;

use rexie::KeyRange;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::platform::web_storage::WebStorage;
use crate::platform::{clock, random_id};

const OPEN_PROJECT_KEY: &str = "tela.project";
const PROFILE_LIBRARY_PREFIX: &str = "profiles";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProjectId(String);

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
        Self(random_id())
    }

    /// An id for a library of My profiles. These ids sort in the order in which they were made.
    pub fn for_profile_library() -> Self {
        Self(format!(
            "{PROFILE_LIBRARY_PREFIX}-{:015}-{}",
            clock::now() as u64,
            random_id()
        ))
    }

    pub fn is_profile_library(&self) -> bool {
        self.0.starts_with(PROFILE_LIBRARY_PREFIX)
    }

    /// The project that this tab had open before a reload.
    pub fn remembered() -> Option<Self> {
        WebStorage::Session.get(OPEN_PROJECT_KEY).map(Self)
    }

    /// Makes this the project that the tab opens after a reload.
    pub fn remember(&self) {
        WebStorage::Session.set(OPEN_PROJECT_KEY, &self.0);
    }

    pub(super) fn key(&self) -> JsValue {
        self.0.as_str().into()
    }

    /// The key of a version, a link or a blob of the project.
    pub(super) fn part_key(&self, part: impl fmt::Display) -> JsValue {
        format!("{self}/{part}").into()
    }

    /// The range of the keys of the parts whose names start with a prefix.
    pub(super) fn part_keys(&self, prefix: &str) -> rexie::Result<Option<KeyRange>> {
        let first = self.part_key(prefix);
        let last = self.part_key(format_args!("{prefix}~"));
        Ok(Some(KeyRange::bound(&first, &last, None, None)?))
    }
}
