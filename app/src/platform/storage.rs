//! Projects in IndexedDB. `docs/formats.md` says what each store holds.

use std::collections::HashMap;
use std::fmt;

use js_sys::Array;
use leptos::prelude::window;
use rexie::{KeyRange, ObjectStore, Rexie, Transaction, TransactionMode};
use serde::{Deserialize, Serialize};
use tela_core::{Design, Fingerprint};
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
const OPEN_PROJECT: &str = "tela.project";
const MOST_VERSIONS: usize = 40;
const MOST_VERSION_BYTES: usize = 64 * 1024 * 1024;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

    /// The project that holds the user's own profiles.
    pub fn of_profiles() -> Self {
        Self("profiles".to_owned())
    }

    /// The project that this tab had open before a reload.
    pub fn remembered() -> Option<Self> {
        window().session_storage().ok()??.get_item(OPEN_PROJECT).ok()?.map(Self)
    }

    pub fn remember(&self) {
        _ = window().session_storage().ok().flatten().map(|storage| storage.set_item(OPEN_PROJECT, &self.0));
    }

    fn key(&self) -> JsValue {
        self.0.as_str().into()
    }

    fn key_of(&self, part: impl fmt::Display) -> JsValue {
        format!("{self}/{part}").into()
    }

    fn parts(&self) -> rexie::Result<Option<KeyRange>> {
        Ok(Some(KeyRange::bound(&self.key_of(""), &self.key_of('~'), None, None)?))
    }
}

/// Times are milliseconds since 1970.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub id: ProjectId,
    pub name: String,
    pub files: usize,
    pub modified: f64,
    pub saves: u64,
    /// The tab that made the last save.
    pub writer: String,
    /// The oldest first.
    pub versions: Vec<Version>,
    pub deleted: Option<f64>,
}

/// A tab that knows of fewer saves than there were, and did not make the last, has missed another tab's work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamp {
    pub saves: u64,
    pub writer: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub number: u64,
    pub modified: f64,
    bytes: usize,
}

pub struct Save<'a> {
    pub design: &'a Design,
    /// The saves that the writer knows of.
    pub stamp: Stamp,
    /// The contents that are not stored yet.
    pub blobs: &'a [(Fingerprint, Blob)],
    /// Whether the design that is replaced is kept as an earlier version.
    pub keeps_version: bool,
}

pub struct Loaded {
    pub design: Design,
    pub saves: u64,
    pub blobs: HashMap<Fingerprint, Blob>,
    pub folder: Option<(Folder, Fingerprints)>,
}

/// An error has its cause, as a clause.
pub type Stored<T> = Result<T, String>;

pub struct Storage(Rexie);

fn summary(value: JsValue) -> Option<Summary> {
    serde_json::from_str(&value.as_string()?).ok()
}

fn json(value: &impl Serialize) -> JsValue {
    serde_json::to_string(value).unwrap_or_default().into()
}

fn design(value: Option<JsValue>) -> Stored<Design> {
    let stored = value.and_then(|value| value.as_string()).ok_or("it has been deleted")?;
    Design::restore(stored.as_bytes()).map_err(|error| error.to_string())
}

impl Summary {
    /// The first version stays, since it is what came. Gives those that have to go.
    fn thin_versions(&mut self) -> Vec<Version> {
        let mut dropped = Vec::new();
        let bytes = |versions: &[Version]| versions.iter().map(|version| version.bytes).sum::<usize>();
        while self.versions.len() > MOST_VERSIONS
            || (self.versions.len() > 2 && bytes(&self.versions) > MOST_VERSION_BYTES)
        {
            dropped.push(self.versions.remove(1));
        }
        dropped
    }
}

impl Storage {
    pub async fn open() -> Stored<Self> {
        let builder = STORES
            .into_iter()
            .map(ObjectStore::new)
            .fold(Rexie::builder("tela").version(2), |builder, store| builder.add_object_store(store));
        builder.build().await.map(Self).map_err(|_| "it forbids this page to store anything".to_owned())
    }

    async fn read<T>(&self, work: impl AsyncFnOnce(&Transaction) -> rexie::Result<T>) -> Stored<T> {
        let result = async { work(&self.0.transaction(&STORES, TransactionMode::ReadOnly)?).await };
        result.await.map_err(|_| "the browser's storage cannot be read".to_owned())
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
        result.await.ok_or("its storage is full".to_owned())
    }

    /// The most recently changed first.
    pub async fn list(&self) -> Stored<Vec<Summary>> {
        let values = self.read(async |stores| stores.store(SUMMARIES)?.get_all(None, None).await).await?;
        let mut summaries: Vec<Summary> = values.into_iter().filter_map(summary).collect();
        summaries.sort_by(|a, b| b.modified.total_cmp(&a.modified));
        Ok(summaries)
    }

    pub async fn load(&self, id: &ProjectId) -> Stored<Loaded> {
        let read = async |stores: &Transaction| {
            let get = async |store: &str| stores.store(store)?.get(id.key()).await;
            let blobs = stores.store(BLOBS)?.get_all(id.parts()?, None).await?;
            Ok((get(DESIGNS).await?, get(SUMMARIES).await?, blobs, get(FOLDERS).await?))
        };
        let (stored, listed, blobs, folder) = self.read(read).await?;
        Ok(Loaded {
            design: design(stored)?,
            saves: listed.and_then(summary).map_or(0, |summary| summary.saves),
            blobs: blobs.iter().filter_map(unpair).collect(),
            folder: folder.as_ref().and_then(unpair).map(|(base, handle)| (Folder(handle), base)),
        })
    }

    pub async fn version(&self, id: &ProjectId, version: Version) -> Stored<Design> {
        design(self.read(async |stores| stores.store(VERSIONS)?.get(id.key_of(version.number)).await).await?)
    }

    /// Gives the new number of saves, or None if another tab has saved in the meantime, and nothing was written.
    pub async fn save(
        &self,
        id: &ProjectId,
        Save { design, stamp, blobs, keeps_version }: Save<'_>,
    ) -> Stored<Option<u64>> {
        let text = JsValue::from(design.store());
        self.write(async |stores| {
            let (designs, summaries) = (stores.store(DESIGNS)?, stores.store(SUMMARIES)?);
            let old = summaries.get(id.key()).await?.and_then(summary);
            if let Some(old) = old.as_ref().filter(|old| old.saves != stamp.saves && old.writer != stamp.writer) {
                return Ok((designs.get(id.key()).await? == Some(text)).then_some(old.saves));
            }
            let mut new = old.unwrap_or_default();
            if keeps_version && let Some(replaced) = designs.get(id.key()).await? {
                let (versions, bytes) =
                    (stores.store(VERSIONS)?, replaced.unchecked_ref::<js_sys::JsString>().length() as usize);
                versions.put(&replaced, Some(&id.key_of(new.saves))).await?;
                new.versions.push(Version { number: new.saves, modified: new.modified, bytes });
                for version in new.thin_versions() {
                    versions.delete(id.key_of(version.number)).await?;
                }
            }
            for (content, blob) in blobs {
                stores.store(BLOBS)?.put(&pair(content, blob), Some(&id.key_of(content.as_str()))).await?;
            }
            (new.id, new.name, new.deleted) = (id.clone(), design.name.clone(), None);
            (new.files, new.modified) = (design.files.len() + design.binaries.len(), js_sys::Date::now());
            (new.saves, new.writer) = (new.saves + 1, stamp.writer);
            designs.put(&text, Some(&id.key())).await?;
            summaries.put(&json(&new), Some(&id.key())).await?;
            Ok(Some(new.saves))
        })
        .await
    }

    /// Notes the folder of a project, and what it held when it was last read or written.
    pub async fn tie(&self, id: &ProjectId, folder: &Folder, base: &Fingerprints) -> Stored<()> {
        self.write(async |stores| stores.store(FOLDERS)?.put(&pair(base, &folder.0), Some(&id.key())).await.map(drop))
            .await
    }

    /// Puts a project into the bin, or takes it out.
    pub async fn set_deleted(&self, id: &ProjectId, is_deleted: bool) -> Stored<()> {
        self.write(async |stores| {
            let summaries = stores.store(SUMMARIES)?;
            let Some(old) = summaries.get(id.key()).await?.and_then(summary) else { return Ok(()) };
            let new = Summary { deleted: is_deleted.then(js_sys::Date::now), ..old };
            summaries.put(&json(&new), Some(&id.key())).await.map(drop)
        })
        .await
    }

    /// Removes a project for good.
    pub async fn purge(&self, id: &ProjectId) -> Stored<()> {
        self.write(async |stores| {
            for name in STORES {
                let store = stores.store(name)?;
                for key in store.get_all_keys(id.parts()?, None).await?.into_iter().chain([id.key()]) {
                    store.delete(key).await?;
                }
            }
            Ok(())
        })
        .await
    }
}

/// Some JSON, and an object that only the browser can store.
fn pair(data: &impl Serialize, object: &JsValue) -> JsValue {
    Array::of2(&json(data), object).into()
}

fn unpair<D: serde::de::DeserializeOwned, O: JsCast>(pair: &JsValue) -> Option<(D, O)> {
    let pair = pair.dyn_ref::<Array>()?;
    serde_json::from_str(&pair.get(0).as_string()?).ok().zip(pair.get(1).dyn_into().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_from_before_there_were_versions_opens() {
        let summary: Summary =
            serde_json::from_str(r#"{"id":"a","name":"b","files":1,"modified":2.0,"saves":3}"#).unwrap();
        assert_eq!((summary.name.as_str(), summary.saves, summary.versions.len()), ("b", 3, 0));
    }

    #[test]
    fn the_first_and_the_latest_versions_stay() {
        let versions = (0..4).map(|number| Version { number, modified: 0.0, bytes: MOST_VERSION_BYTES / 3 }).collect();
        let mut summary = Summary { versions, ..Summary::default() };
        assert_eq!(summary.thin_versions().len(), 1);
        assert_eq!(Vec::from_iter(summary.versions.iter().map(|version| version.number)), [0, 2, 3]);
    }
}
