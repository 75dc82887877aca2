//! The links that were made or opened in this browser. One of them is the base when a returned link is merged.

use js_sys::JsString;
use rexie::Transaction;
use serde::{Deserialize, Serialize};
use tela_core::VersionId;
use wasm_bindgen::JsValue;

use super::project_id::ProjectId;
use super::{Database, StorageResult, VERSIONS, decode_pair, encode_pair};
use crate::platform::clock;

const MAX_LINKS_PER_PROJECT: usize = 60;
const KEY_PREFIX: &str = "link-";

/// A link that belongs to a project.
pub struct StoredLink {
    pub project: ProjectId,
    /// True if the link was made from the project, and false if it was opened as the project or merged into it.
    pub is_sent: bool,
    pub version: VersionId,
    pub link: String,
}

/// The JSON that is stored beside the text of a link.
#[derive(Serialize, Deserialize)]
struct Record {
    is_sent: bool,
    /// Milliseconds since 1970.
    time: f64,
}

impl Database {
    /// Stores a link, and removes the project's oldest links if it has too many.
    pub async fn store_link(&self, stored: StoredLink) -> StorageResult<()> {
        self.write(async |transaction: &Transaction| {
            let store = transaction.store(VERSIONS)?;
            let key = stored.project.part_key(format_args!("{KEY_PREFIX}{}", stored.version));
            let mut record = Record {
                is_sent: stored.is_sent,
                time: clock::now(),
            };

            let mut earlier_links = Vec::new();
            for (earlier_key, value) in store
                .scan(stored.project.part_keys(KEY_PREFIX)?, None, None, None)
                .await?
            {
                let Some((earlier, _)) = decode_pair::<Record, JsString>(&value) else {
                    continue;
                };
                if earlier_key == key {
                    record.is_sent |= earlier.is_sent;
                } else {
                    earlier_links.push((earlier.time, earlier_key));
                }
            }
            earlier_links.sort_unstable_by(|(left, _), (right, _)| right.total_cmp(left));
            for (_, old_key) in earlier_links.into_iter().skip(MAX_LINKS_PER_PROJECT - 1) {
                store.delete(old_key).await?;
            }

            store
                .put(&encode_pair(&record, &stored.link.as_str().into()), Some(&key))
                .await?;
            Ok(())
        })
        .await
    }

    /// The links that any project has of some versions, in the order of the versions.
    pub async fn find_links(&self, versions: &[VersionId]) -> StorageResult<Vec<StoredLink>> {
        self.read(async |transaction: &Transaction| {
            let store = transaction.store(VERSIONS)?;
            let keys: Vec<String> = store
                .get_all_keys(None, None)
                .await?
                .iter()
                .filter_map(JsValue::as_string)
                .collect();

            let mut found = Vec::new();
            for version in versions {
                let suffix = format!("/{KEY_PREFIX}{version}");
                for key in &keys {
                    if let Some(project) = key.strip_suffix(&suffix)
                        && let Some(value) = store.get(key.into()).await?
                        && let Some((record, link)) = decode_pair::<Record, JsString>(&value)
                    {
                        found.push(StoredLink {
                            project: project.to_owned().into(),
                            is_sent: record.is_sent,
                            version: version.clone(),
                            link: link.into(),
                        });
                    }
                }
            }
            Ok(found)
        })
        .await
    }
}
