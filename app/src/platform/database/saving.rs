//! Writes a project, unless another tab has changed it first.

use std::collections::{BTreeSet, HashMap};

use js_sys::JsString;
use rexie::Transaction;
use tela_core::{Design, Fingerprint};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::project_id::ProjectId;
use super::summary::{ProjectSummary, SaveStamp};
use super::{DESIGNS, Database, StorageResult, VERSIONS, blobs, get_summary, put_summary};
use crate::platform::clock;

/// A design that is still to be written.
#[derive(Clone)]
pub struct UnsavedDesign {
    pub design: Design,
    /// False if only the view has changed, such as the open file. Only an edit can conflict with another tab.
    pub is_edit: bool,
    /// Earlier designs that are to be kept as versions, the oldest first.
    pub replaced: Vec<Design>,
}

impl UnsavedDesign {
    /// An edit that keeps no version.
    pub fn edit(design: Design) -> Self {
        Self {
            design,
            is_edit: true,
            replaced: Vec::new(),
        }
    }
}

/// Everything that one write of a project needs.
pub struct SaveRequest<'a> {
    pub unsaved: &'a UnsavedDesign,
    pub stamp: SaveStamp,
    /// The contents of the binaries. A blob that is stored already is not written again.
    pub blobs: &'a HashMap<Fingerprint, Blob>,
    /// Whether the design that is stored now is kept as a version too.
    pub keeps_stored_version: bool,
    /// The new value of [`ProjectSummary::unexported`].
    pub unexported: Option<BTreeSet<String>>,
}

pub enum SaveOutcome {
    /// The design is stored, and the project now has this many saves.
    Written(u64),
    /// Nothing was written, since another tab has changed or removed the project.
    Conflict,
}

impl Database {
    pub async fn save(&self, id: &ProjectId, request: SaveRequest<'_>) -> StorageResult<SaveOutcome> {
        let text = JsValue::from(request.unsaved.design.store());
        let contents = self.storable(id, request.blobs).await?;
        self.write(async |transaction| {
            let designs = transaction.store(DESIGNS)?;
            let mut summary = match get_summary(transaction, id).await? {
                Some(summary) if summary.is_ahead_of(&request.stamp) => {
                    let is_same = designs.get(id.key()).await? == Some(text) && request.unsaved.replaced.is_empty();
                    return Ok(if is_same {
                        SaveOutcome::Written(summary.saves)
                    } else {
                        SaveOutcome::Conflict
                    });
                }
                Some(summary) => summary,
                None if request.unsaved.is_edit => first_summary(&request.stamp),
                // Looking at a project that was removed does not bring it back.
                None => return Ok(SaveOutcome::Conflict),
            };

            if request.unsaved.is_edit {
                put_versions(transaction, id, &mut summary, &request).await?;
                blobs::put(transaction, id, &contents).await?;
                summary = summary_after_edit(id, summary, request);
                put_summary(transaction, id, &summary).await?;
            }
            designs.put(&text, Some(&id.key())).await?;
            Ok(SaveOutcome::Written(summary.saves))
        })
        .await
    }
}

/// The summary of a project that is not in the database.
fn first_summary(stamp: &SaveStamp) -> ProjectSummary {
    let now = clock::now();
    ProjectSummary {
        // If the project was stored before, its count starts past any that a third tab can remember.
        saves: if stamp.saves == 0 { 0 } else { now as u64 },
        modified: now,
        ..ProjectSummary::default()
    }
}

fn summary_after_edit(id: &ProjectId, before: ProjectSummary, request: SaveRequest) -> ProjectSummary {
    let design = &request.unsaved.design;
    ProjectSummary {
        id: id.clone(),
        name: design.name.clone(),
        files: design.contents.texts.len() + design.contents.binaries.len(),
        modified: clock::now(),
        saves: before.saves + 1,
        writer: request.stamp.writer,
        versions: before.versions,
        deleted: None,
        unexported: request.unexported,
    }
}

/// Stores the versions that an edit keeps, and removes those that are then over the limits.
async fn put_versions(
    transaction: &Transaction,
    id: &ProjectId,
    summary: &mut ProjectSummary,
    request: &SaveRequest<'_>,
) -> rexie::Result<()> {
    let mut texts: Vec<JsValue> = Vec::new();
    if request.keeps_stored_version {
        texts.extend(transaction.store(DESIGNS)?.get(id.key()).await?);
    }
    texts.extend(
        request
            .unsaved
            .replaced
            .iter()
            .map(|design| JsValue::from(design.store())),
    );

    let versions = transaction.store(VERSIONS)?;
    for text in texts {
        let number = summary.add_version(text.unchecked_ref::<JsString>().length() as usize);
        versions.put(&text, Some(&id.part_key(number))).await?;
    }
    for version in summary.remove_excess_versions() {
        versions.delete(id.part_key(version.number)).await?;
    }
    Ok(())
}
