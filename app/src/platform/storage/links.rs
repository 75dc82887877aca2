//! The links that were made or opened in this browser. A returned link is merged against one of them.

use js_sys::JsString;
use rexie::Transaction;
use serde::{Deserialize, Serialize};
use tela_core::VersionId;

use super::{ProjectId, Storage, Stored, VERSIONS, pair, unpair};

/// For each project.
const MOST_LINKS: usize = 60;
const KEY_PREFIX: &str = "link-";

pub struct KeptLink {
    pub project: ProjectId,
    /// Whether it was made of that project, as opposed to being opened as it or merged into it.
    pub is_sent: bool,
    pub version: VersionId,
    pub link: String,
}

#[derive(Serialize, Deserialize)]
struct Record {
    is_sent: bool,
    /// Milliseconds since 1970.
    time: f64,
}

impl Storage {
    pub async fn keep_link(
        &self,
        KeptLink {
            project,
            is_sent,
            version,
            link,
        }: KeptLink,
    ) -> Stored<()> {
        self.write(async |stores: &Transaction| {
            let (store, key) = (
                stores.store(VERSIONS)?,
                project.key_of(format_args!("{KEY_PREFIX}{version}")),
            );
            let mut others = Vec::new();
            let mut record = Record {
                is_sent,
                time: js_sys::Date::now(),
            };
            for (other_key, value) in store.scan(project.parts_with(KEY_PREFIX)?, None, None, None).await? {
                let Some((other, _)) = unpair::<Record, JsString>(&value) else {
                    continue;
                };
                match other_key == key {
                    true => record.is_sent |= other.is_sent,
                    false => others.push((other.time, other_key)),
                }
            }
            others.sort_by(|one, other| other.0.total_cmp(&one.0));
            for (_, old_key) in others.into_iter().skip(MOST_LINKS - 1) {
                store.delete(old_key).await?;
            }
            store
                .put(&pair(&record, &link.as_str().into()), Some(&key))
                .await
                .map(drop)
        })
        .await
    }

    /// What any project keeps of some versions, in their order.
    pub async fn kept_links(&self, versions: &[VersionId]) -> Stored<Vec<KeptLink>> {
        self.read(async |stores: &Transaction| {
            let store = stores.store(VERSIONS)?;
            let keys = Vec::from_iter(
                store
                    .get_all_keys(None, None)
                    .await?
                    .iter()
                    .filter_map(|key| key.as_string()),
            );
            let mut found = Vec::new();
            for version in versions {
                let ending = format!("/{KEY_PREFIX}{version}");
                for (key, project) in keys.iter().filter_map(|key| Some((key, key.strip_suffix(&ending)?))) {
                    let value = store.get(key.into()).await?;
                    let Some((Record { is_sent, .. }, link)) = value.as_ref().and_then(unpair::<_, JsString>) else {
                        continue;
                    };
                    let (project, version) = (project.to_owned().into(), version.clone());
                    found.push(KeptLink {
                        project,
                        is_sent,
                        version,
                        link: link.into(),
                    });
                }
            }
            Ok(found)
        })
        .await
    }
}
