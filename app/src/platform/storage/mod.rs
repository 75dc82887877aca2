//! Projects in IndexedDB. `docs/formats.md` says what each store holds.

mod links;
mod project_id;
mod summary;

use std::collections::{BTreeSet, HashMap};

use js_sys::{Array, JsString};
pub use links::KeptLink;
pub use project_id::{ProjectId, random_word};
use rexie::{ObjectStore, Rexie, Transaction, TransactionMode};
use serde::Serialize;
pub use summary::{Stamp, Summary, Version};
use tela_core::{Design, Fingerprint, RestoreError};
use tela_worker::Fingerprints;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::folder::Folder;

const DESIGNS: &str = "designs";
const SUMMARIES: &str = "summaries";
const VERSIONS: &str = "versions";
const BLOBS: &str = "blobs";
const FOLDERS: &str = "folders";
const STORES: [&str; 5] = [DESIGNS, SUMMARIES, VERSIONS, BLOBS, FOLDERS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StorageError {
    #[error("it forbids this page to store anything")]
    Forbidden,
    #[error("its storage is full")]
    Full,
    #[error("the browser's storage cannot be read")]
    Unreadable,
    #[error("it has been removed")]
    Removed,
    #[error(transparent)]
    Restore(#[from] RestoreError),
}

pub type Stored<T> = Result<T, StorageError>;

/// A design that is still to be written.
#[derive(Clone)]
pub struct Unsaved {
    pub design: Design,
    /// Whether it has changed in more than how it is looked at. Only an edit can conflict with another tab.
    pub is_edit: bool,
    /// The designs that it replaces and that are to be kept as versions, the oldest first.
    pub replaced: Vec<Design>,
}

pub struct Save<'a> {
    pub unsaved: &'a Unsaved,
    pub stamp: Stamp,
    /// The contents of the binaries. Those that are stored already are not written again.
    pub blobs: &'a HashMap<Fingerprint, Blob>,
    /// Whether the design that is stored now is kept as a version too.
    pub keeps_stored: bool,
    pub unexported: Option<BTreeSet<String>>,
}

pub enum Saved {
    /// With the new number of saves.
    Written(u64),
    /// Nothing was written, since another tab has changed the project.
    Overtaken,
}

pub struct Loaded {
    pub design: Design,
    pub summary: Summary,
    pub blobs: HashMap<Fingerprint, Blob>,
}

/// The folder of a project on disk, and what it held when it was last read or written.
pub type Tie = (Folder, Fingerprints);

pub struct Storage(Rexie);

impl Storage {
    pub async fn open() -> Stored<Self> {
        let mut builder = Rexie::builder("tela").version(2);
        for name in STORES {
            builder = builder.add_object_store(ObjectStore::new(name));
        }
        builder.build().await.map(Self).map_err(|_| StorageError::Forbidden)
    }

    async fn read<T>(&self, work: impl AsyncFnOnce(&Transaction) -> rexie::Result<T>) -> Stored<T> {
        let result = async { work(&self.0.transaction(&STORES, TransactionMode::ReadOnly)?).await };
        result.await.map_err(|_| StorageError::Unreadable)
    }

    /// All of the work is done, or none.
    async fn write<T>(&self, work: impl AsyncFnOnce(&Transaction) -> rexie::Result<T>) -> Stored<T> {
        let result = async {
            let transaction = self.0.transaction(&STORES, TransactionMode::ReadWrite).ok()?;
            match work(&transaction).await {
                Ok(value) => transaction.done().await.ok()?.is_committed().then_some(value),
                Err(_) => transaction.abort().await.ok().and(None),
            }
        };
        result.await.ok_or(StorageError::Full)
    }

    /// The most recently changed first.
    pub async fn list(&self) -> Stored<Vec<Summary>> {
        let values = self
            .read(async |stores| stores.store(SUMMARIES)?.get_all(None, None).await)
            .await?;
        let mut summaries: Vec<Summary> = values.into_iter().filter_map(parse_summary).collect();
        summaries.sort_by(|a, b| b.modified.total_cmp(&a.modified));
        Ok(summaries)
    }

    pub async fn load(&self, id: &ProjectId) -> Stored<Loaded> {
        let read = async |stores: &Transaction| {
            let blobs = stores.store(BLOBS)?.get_all(id.parts()?, None).await?;
            Ok((
                stores.store(DESIGNS)?.get(id.key()).await?,
                get_summary(stores, id).await?,
                blobs,
            ))
        };
        let (design, summary, blobs) = self.read(read).await?;
        Ok(Loaded {
            design: parse_design(design)?,
            summary: summary.unwrap_or_default(),
            blobs: blobs.iter().filter_map(unpair).collect(),
        })
    }

    pub async fn version(&self, id: &ProjectId, version: Version) -> Stored<Design> {
        parse_design(
            self.read(async |stores| stores.store(VERSIONS)?.get(id.key_of(version.number)).await)
                .await?,
        )
    }

    pub async fn save(&self, id: &ProjectId, save: Save<'_>) -> Stored<Saved> {
        let text = JsValue::from(save.unsaved.design.store());
        self.write(async |stores| {
            let designs = stores.store(DESIGNS)?;
            let summary = match get_summary(stores, id).await? {
                Some(summary) if summary.is_ahead_of(&save.stamp) => {
                    let is_same = designs.get(id.key()).await? == Some(text) && save.unsaved.replaced.is_empty();
                    return Ok(if is_same {
                        Saved::Written(summary.saves)
                    } else {
                        Saved::Overtaken
                    });
                }
                Some(summary) if save.unsaved.is_edit => record_edit(stores, id, summary, save).await?,
                Some(summary) => summary,
                // Looking at a project that was removed does not bring it back.
                None if !save.unsaved.is_edit => return Ok(Saved::Overtaken),
                None => {
                    // If it was stored before, the count starts past any that a third tab can remember.
                    let now = js_sys::Date::now();
                    let saves = if save.stamp.saves == 0 { 0 } else { now as u64 };
                    record_edit(
                        stores,
                        id,
                        Summary {
                            saves,
                            modified: now,
                            ..Summary::default()
                        },
                        save,
                    )
                    .await?
                }
            };
            designs.put(&text, Some(&id.key())).await?;
            Ok(Saved::Written(summary.saves))
        })
        .await
    }

    /// Changes the summary of a project, if it has one.
    pub async fn update(&self, id: &ProjectId, change: impl FnOnce(&mut Summary)) -> Stored<()> {
        self.write(async |stores| {
            let Some(mut summary) = get_summary(stores, id).await? else {
                return Ok(());
            };
            change(&mut summary);
            stores
                .store(SUMMARIES)?
                .put(&json(&summary), Some(&id.key()))
                .await
                .map(drop)
        })
        .await
    }

    pub async fn tie(&self, id: &ProjectId) -> Stored<Option<Tie>> {
        let stored = self
            .read(async |stores| stores.store(FOLDERS)?.get(id.key()).await)
            .await?;
        Ok(stored
            .as_ref()
            .and_then(unpair)
            .map(|(base, handle)| (Folder(handle), base)))
    }

    pub async fn set_tie(&self, id: &ProjectId, (folder, base): &Tie) -> Stored<()> {
        self.write(async |stores| {
            stores
                .store(FOLDERS)?
                .put(&pair(base, &folder.0), Some(&id.key()))
                .await
                .map(drop)
        })
        .await
    }

    /// Removes a project for good, unless another tab has taken it out of the bin since it went there at `deleted`.
    pub async fn purge(&self, id: &ProjectId, deleted: f64) -> Stored<()> {
        self.write(async |stores| {
            if get_summary(stores, id)
                .await?
                .is_some_and(|summary| summary.deleted != Some(deleted))
            {
                return Ok(());
            }
            for name in STORES {
                let store = stores.store(name)?;
                for key in store
                    .get_all_keys(id.parts()?, None)
                    .await?
                    .into_iter()
                    .chain([id.key()])
                {
                    store.delete(key).await?;
                }
            }
            Ok(())
        })
        .await
    }
}

/// Writes all that goes with an edit but the design itself: its versions, its binaries and its summary.
async fn record_edit(
    stores: &Transaction,
    id: &ProjectId,
    mut summary: Summary,
    Save {
        unsaved,
        stamp,
        blobs,
        keeps_stored,
        unexported,
    }: Save<'_>,
) -> rexie::Result<Summary> {
    let versions = stores.store(VERSIONS)?;
    let stored = if keeps_stored {
        stores.store(DESIGNS)?.get(id.key()).await?
    } else {
        None
    };
    for text in stored
        .into_iter()
        .chain(unsaved.replaced.iter().map(|design| design.store().into()))
    {
        let number = summary.add_version(text.unchecked_ref::<JsString>().length() as usize);
        versions.put(&text, Some(&id.key_of(number))).await?;
    }
    for version in summary.thin_versions() {
        versions.delete(id.key_of(version.number)).await?;
    }

    // What is stored is asked anew each time, since another tab may have removed the project.
    let blob_store = stores.store(BLOBS)?;
    let keys = blob_store.get_all_keys(id.parts()?, None).await?;
    let present: BTreeSet<String> = keys.iter().filter_map(JsValue::as_string).collect();
    for (content, blob) in blobs {
        let key = id.key_of(content.as_str());
        if key.as_string().is_none_or(|key| !present.contains(&key)) {
            blob_store.put(&pair(content, blob), Some(&key)).await?;
        }
    }

    let summary = Summary {
        id: id.clone(),
        name: unsaved.design.name.clone(),
        files: unsaved.design.files.len() + unsaved.design.binaries.len(),
        modified: js_sys::Date::now(),
        saves: summary.saves + 1,
        writer: stamp.writer,
        versions: summary.versions,
        deleted: None,
        unexported,
    };
    stores.store(SUMMARIES)?.put(&json(&summary), Some(&id.key())).await?;
    Ok(summary)
}

async fn get_summary(stores: &Transaction, id: &ProjectId) -> rexie::Result<Option<Summary>> {
    Ok(stores.store(SUMMARIES)?.get(id.key()).await?.and_then(parse_summary))
}

fn parse_summary(value: JsValue) -> Option<Summary> {
    serde_json::from_str(&value.as_string()?).ok()
}

fn parse_design(value: Option<JsValue>) -> Stored<Design> {
    let stored = value.and_then(|value| value.as_string()).ok_or(StorageError::Removed)?;
    Ok(Design::restore(stored.as_bytes())?)
}

fn json(value: &impl Serialize) -> JsValue {
    serde_json::to_string(value).unwrap_or_default().into()
}

/// Some JSON, and an object that only the browser can store.
fn pair(data: &impl Serialize, object: &JsValue) -> JsValue {
    Array::of2(&json(data), object).into()
}

fn unpair<D: serde::de::DeserializeOwned, O: JsCast>(pair: &JsValue) -> Option<(D, O)> {
    let pair = pair.dyn_ref::<Array>()?;
    serde_json::from_str(&pair.get(0).as_string()?)
        .ok()
        .zip(pair.get(1).dyn_into().ok())
}
