//! Stores the contents of a project's binaries. Safari's private windows refuse a `Blob`, and take its bytes instead.

use std::collections::{BTreeSet, HashMap};

use js_sys::{ArrayBuffer, Uint8Array};
use rexie::Transaction;
use tela_core::Fingerprint;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::project_id::ProjectId;
use super::{BLOBS, Database, StorageError, StorageResult, decode_pair, encode_pair};
use crate::platform::blob;

/// Each content is a `Blob` or an `ArrayBuffer`.
pub(super) type Contents = Vec<(Fingerprint, JsValue)>;

impl Database {
    /// Some blobs in the form that this browser can store. A transaction would end while one is read, so this comes before.
    pub(super) async fn storable(&self, id: &ProjectId, blobs: &HashMap<Fingerprint, Blob>) -> StorageResult<Contents> {
        let mut contents = Vec::from_iter(
            blobs
                .iter()
                .map(|(fingerprint, blob)| (fingerprint.clone(), JsValue::from(blob))),
        );
        if contents.is_empty() || self.takes_blobs().await {
            return Ok(contents);
        }
        let stored = self
            .read(async |transaction| stored_keys(transaction, id).await)
            .await?;
        for (_, content) in contents
            .iter_mut()
            .filter(|(fingerprint, _)| !is_among(&stored, id, fingerprint))
        {
            let reading = JsFuture::from(content.unchecked_ref::<Blob>().array_buffer());
            *content = reading.await.map_err(|_| StorageError::Unreadable)?;
        }
        Ok(contents)
    }

    /// No browser tells but by failing, so this writes a blob of one byte and removes it again.
    async fn takes_blobs(&self) -> bool {
        let probe = async |transaction: &Transaction| {
            let (store, key) = (transaction.store(BLOBS)?, JsValue::from("probe"));
            store.put(&blob::from_bytes(&[0]), Some(&key)).await?;
            store.delete(key).await
        };
        if !self.has_taken_blob.get() {
            self.has_taken_blob.set(self.write(probe).await.is_ok());
        }
        self.has_taken_blob.get()
    }
}

/// The stored keys are read each time, since another tab may have removed the project.
pub(super) async fn put(transaction: &Transaction, id: &ProjectId, contents: &Contents) -> rexie::Result<()> {
    let stored = stored_keys(transaction, id).await?;
    for (fingerprint, content) in contents
        .iter()
        .filter(|(fingerprint, _)| !is_among(&stored, id, fingerprint))
    {
        let key = id.part_key(fingerprint.as_str());
        transaction
            .store(BLOBS)?
            .put(&encode_pair(fingerprint, content), Some(&key))
            .await?;
    }
    Ok(())
}

pub(super) fn decode(pair: &JsValue) -> Option<(Fingerprint, Blob)> {
    let (fingerprint, content): (Fingerprint, JsValue) = decode_pair(pair)?;
    match content.dyn_ref::<ArrayBuffer>() {
        Some(bytes) => Some((fingerprint, blob::from_bytes(&Uint8Array::new(bytes).to_vec()))),
        None => Some((fingerprint, content.dyn_into().ok()?)),
    }
}

async fn stored_keys(transaction: &Transaction, id: &ProjectId) -> rexie::Result<BTreeSet<String>> {
    let keys = transaction.store(BLOBS)?.get_all_keys(id.part_keys("")?, None).await?;
    Ok(keys.iter().filter_map(JsValue::as_string).collect())
}

fn is_among(keys: &BTreeSet<String>, id: &ProjectId, fingerprint: &Fingerprint) -> bool {
    id.part_key(fingerprint.as_str())
        .as_string()
        .is_some_and(|key| keys.contains(&key))
}
