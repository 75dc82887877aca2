//! Projects in IndexedDB. A project's summary is kept apart from its design, so that listing them is quick.

use leptos::prelude::window;
use rexie::{ObjectStore, Rexie, TransactionMode, TransactionResult};
use serde::{Deserialize, Serialize};
use tela_core::Design;
use wasm_bindgen::JsValue;

const DESIGNS: &str = "designs";
const SUMMARIES: &str = "summaries";
const OPEN_PROJECT: &str = "tela.project";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProjectId(String);

impl ProjectId {
    pub fn random() -> Self {
        let word = || (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        Self(format!("{:08x}{:08x}", word(), word()))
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub id: ProjectId,
    pub name: String,
    pub files: usize,
    /// Milliseconds since 1970.
    pub modified: f64,
    /// How often it has been saved. A tab that knows another count has missed another tab's work.
    pub saves: u64,
}

pub enum Saved {
    Done,
    /// Another tab has saved in the meantime, and nothing was written.
    Overtaken,
}

/// The cause, in the browser's words.
pub type Stored<T> = Result<T, String>;

pub struct Storage(Rexie);

fn cause(error: impl ToString) -> String {
    error.to_string()
}

fn summary(value: JsValue) -> Option<Summary> {
    serde_json::from_str(&value.as_string()?).ok()
}

impl Storage {
    pub async fn open() -> Stored<Self> {
        let builder = Rexie::builder("tela")
            .version(1)
            .add_object_store(ObjectStore::new(DESIGNS))
            .add_object_store(ObjectStore::new(SUMMARIES));
        builder.build().await.map(Self).map_err(cause)
    }

    /// The most recently changed first.
    pub async fn list(&self) -> Stored<Vec<Summary>> {
        let transaction = self.0.transaction(&[SUMMARIES], TransactionMode::ReadOnly).map_err(cause)?;
        let values = transaction.store(SUMMARIES).map_err(cause)?.get_all(None, None).await.map_err(cause)?;
        let mut summaries: Vec<Summary> = values.into_iter().filter_map(summary).collect();
        summaries.sort_by(|a, b| b.modified.total_cmp(&a.modified));
        Ok(summaries)
    }

    /// A design, and how often it has been saved.
    pub async fn load(&self, id: &ProjectId) -> Stored<(Design, u64)> {
        let transaction = self.0.transaction(&[DESIGNS, SUMMARIES], TransactionMode::ReadOnly).map_err(cause)?;
        let get = async |store: &str| transaction.store(store)?.get(id.key()).await;
        let saves = get(SUMMARIES).await.map_err(cause)?.and_then(summary).map_or(0, |summary| summary.saves);
        let stored =
            get(DESIGNS).await.map_err(cause)?.and_then(|value| value.as_string()).ok_or("it has been deleted")?;
        Ok((Design::restore(stored.as_bytes()).map_err(cause)?, saves))
    }

    /// Saves a design over the version that had been saved `saves` times, and over no other.
    pub async fn save(&self, id: &ProjectId, design: &Design, saves: u64) -> Stored<Saved> {
        let transaction = self.0.transaction(&[DESIGNS, SUMMARIES], TransactionMode::ReadWrite).map_err(cause)?;
        let (designs, summaries) =
            (transaction.store(DESIGNS).map_err(cause)?, transaction.store(SUMMARIES).map_err(cause)?);
        if summaries.get(id.key()).await.map_err(cause)?.and_then(summary).is_some_and(|stored| stored.saves != saves) {
            return Ok(Saved::Overtaken);
        }
        let summary = Summary {
            id: id.clone(),
            name: design.name.clone(),
            files: design.files.len(),
            modified: js_sys::Date::now(),
            saves: saves + 1,
        };
        designs.put(&design.store().into(), Some(&id.key())).await.map_err(cause)?;
        summaries.put(&serde_json::to_string(&summary).map_err(cause)?.into(), Some(&id.key())).await.map_err(cause)?;
        match transaction.done().await.map_err(cause)? {
            TransactionResult::Committed => Ok(Saved::Done),
            TransactionResult::Aborted => Err("the browser's storage is full or forbidden".to_owned()),
        }
    }

    pub async fn delete(&self, id: &ProjectId) -> Stored<()> {
        let transaction = self.0.transaction(&[DESIGNS, SUMMARIES], TransactionMode::ReadWrite).map_err(cause)?;
        for store in [DESIGNS, SUMMARIES] {
            transaction.store(store).map_err(cause)?.delete(id.key()).await.map_err(cause)?;
        }
        transaction.done().await.map(drop).map_err(cause)
    }
}
