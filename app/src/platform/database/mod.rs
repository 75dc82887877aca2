//! The projects in IndexedDB. `docs/formats.md` says what each object store holds.
//!
//! This file reads projects. `saving` writes them, `blobs` keeps their binaries, `links` keeps the links that a merge may need, `summary` is the
//! record that lists a project, and `project_id` makes the keys.

mod blobs;
mod links;
mod project_id;
mod saving;
mod summary;

use std::cell::Cell;
use std::collections::HashMap;

use js_sys::Array;
pub use links::StoredLink;
pub use project_id::ProjectId;
use rexie::{ObjectStore, Rexie, Transaction, TransactionMode};
pub use saving::{SaveOutcome, SaveRequest, UnsavedDesign};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use summary::{ProjectSummary, SaveStamp, Version};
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
const OBJECT_STORES: [&str; 5] = [DESIGNS, SUMMARIES, VERSIONS, BLOBS, FOLDERS];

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

pub type StorageResult<T> = Result<T, StorageError>;

/// A project as it is stored.
pub struct LoadedProject {
    pub design: Design,
    pub summary: ProjectSummary,
    /// The contents of its binaries.
    pub blobs: HashMap<Fingerprint, Blob>,
}

/// The folder on disk that a project is saved to.
#[derive(Clone)]
pub struct LinkedFolder {
    pub folder: Folder,
    /// What the folder held when it was last read or written.
    pub base: Fingerprints,
}

pub struct Database {
    connection: Rexie,
    has_taken_blob: Cell<bool>,
}

impl Database {
    pub async fn open() -> StorageResult<Self> {
        let mut builder = Rexie::builder("tela").version(2);
        for name in OBJECT_STORES {
            builder = builder.add_object_store(ObjectStore::new(name));
        }
        let connection = builder.build().await.map_err(|_| StorageError::Forbidden)?;
        Ok(Self {
            connection,
            has_taken_blob: Cell::new(false),
        })
    }

    async fn read<T>(&self, work: impl AsyncFnOnce(&Transaction) -> rexie::Result<T>) -> StorageResult<T> {
        let transaction = self.connection.transaction(&OBJECT_STORES, TransactionMode::ReadOnly);
        let transaction = transaction.map_err(|_| StorageError::Unreadable)?;
        work(&transaction).await.map_err(|_| StorageError::Unreadable)
    }

    /// Either all of the work is committed, or none of it.
    async fn write<T>(&self, work: impl AsyncFnOnce(&Transaction) -> rexie::Result<T>) -> StorageResult<T> {
        let transaction = self.connection.transaction(&OBJECT_STORES, TransactionMode::ReadWrite);
        let transaction = transaction.map_err(|_| StorageError::Full)?;
        let Ok(value) = work(&transaction).await else {
            _ = transaction.abort().await;
            return Err(StorageError::Full);
        };
        match transaction.done().await {
            Ok(result) if result.is_committed() => Ok(value),
            _ => Err(StorageError::Full),
        }
    }

    /// All projects, the most recently changed first.
    pub async fn list(&self) -> StorageResult<Vec<ProjectSummary>> {
        let values = self
            .read(async |transaction| transaction.store(SUMMARIES)?.get_all(None, None).await)
            .await?;
        let mut summaries: Vec<ProjectSummary> = values.into_iter().filter_map(parse_summary).collect();
        summaries.sort_unstable_by(|left, right| right.modified.total_cmp(&left.modified));
        Ok(summaries)
    }

    pub async fn load(&self, id: &ProjectId) -> StorageResult<LoadedProject> {
        let read = async |transaction: &Transaction| {
            let blobs = transaction.store(BLOBS)?.get_all(id.part_keys("")?, None).await?;
            let design = transaction.store(DESIGNS)?.get(id.key()).await?;
            Ok((design, get_summary(transaction, id).await?, blobs))
        };
        let (design, summary, blobs) = self.read(read).await?;
        Ok(LoadedProject {
            design: parse_design(design)?,
            summary: summary.unwrap_or_default(),
            blobs: blobs.iter().filter_map(blobs::decode).collect(),
        })
    }

    pub async fn load_version(&self, id: &ProjectId, version: Version) -> StorageResult<Design> {
        let key = id.part_key(version.number);
        parse_design(
            self.read(async |transaction| transaction.store(VERSIONS)?.get(key).await)
                .await?,
        )
    }

    /// Changes the summary of a project, if the project is stored.
    pub async fn update_summary(&self, id: &ProjectId, change: impl FnOnce(&mut ProjectSummary)) -> StorageResult<()> {
        self.write(async |transaction| {
            if let Some(mut summary) = get_summary(transaction, id).await? {
                change(&mut summary);
                put_summary(transaction, id, &summary).await?;
            }
            Ok(())
        })
        .await
    }

    pub async fn linked_folder(&self, id: &ProjectId) -> StorageResult<Option<LinkedFolder>> {
        let stored = self
            .read(async |transaction| transaction.store(FOLDERS)?.get(id.key()).await)
            .await?;
        Ok(stored
            .as_ref()
            .and_then(decode_pair)
            .map(|(base, handle)| LinkedFolder {
                folder: Folder(handle),
                base,
            }))
    }

    pub async fn set_linked_folder(&self, id: &ProjectId, linked: &LinkedFolder) -> StorageResult<()> {
        self.write(async |transaction| {
            let value = encode_pair(&linked.base, &linked.folder.0);
            transaction.store(FOLDERS)?.put(&value, Some(&id.key())).await?;
            Ok(())
        })
        .await
    }

    /// Removes a project for good. It stays if another tab has restored it since it went into the bin at `deleted_at`.
    pub async fn purge(&self, id: &ProjectId, deleted_at: f64) -> StorageResult<()> {
        self.write(async |transaction| {
            let summary = get_summary(transaction, id).await?;
            if summary.is_some_and(|summary| summary.deleted != Some(deleted_at)) {
                return Ok(());
            }
            for name in OBJECT_STORES {
                let store = transaction.store(name)?;
                for key in store.get_all_keys(id.part_keys("")?, None).await? {
                    store.delete(key).await?;
                }
                store.delete(id.key()).await?;
            }
            Ok(())
        })
        .await
    }
}

async fn get_summary(transaction: &Transaction, id: &ProjectId) -> rexie::Result<Option<ProjectSummary>> {
    Ok(transaction
        .store(SUMMARIES)?
        .get(id.key())
        .await?
        .and_then(parse_summary))
}

async fn put_summary(transaction: &Transaction, id: &ProjectId, summary: &ProjectSummary) -> rexie::Result<()> {
    transaction
        .store(SUMMARIES)?
        .put(&to_json(summary), Some(&id.key()))
        .await?;
    Ok(())
}

fn parse_summary(value: JsValue) -> Option<ProjectSummary> {
    serde_json::from_str(&value.as_string()?).ok()
}

fn parse_design(value: Option<JsValue>) -> StorageResult<Design> {
    let stored = value.and_then(|value| value.as_string()).ok_or(StorageError::Removed)?;
    Ok(Design::restore(stored.as_bytes())?)
}

fn to_json(value: &impl Serialize) -> JsValue {
    serde_json::to_string(value).unwrap_or_default().into()
}

/// An array of some JSON and of an object that only the browser can store, such as a blob or a folder handle.
fn encode_pair(data: &impl Serialize, object: &JsValue) -> JsValue {
    Array::of2(&to_json(data), object).into()
}

fn decode_pair<D: DeserializeOwned, O: JsCast>(pair: &JsValue) -> Option<(D, O)> {
    let pair = pair.dyn_ref::<Array>()?;
    let data = serde_json::from_str(&pair.get(0).as_string()?).ok()?;
    Some((data, pair.get(1).dyn_into().ok()?))
}
