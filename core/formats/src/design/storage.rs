//! The JSON in which browser storage and links keep a design.
//!
//! It is a released format, so it has types of its own: [`Design`] can change without changing it. Every later release
//! must open what this one writes, which the files in `core/tests/stored/` test.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tela_diagram::Positions;
use tela_text::{Fingerprint, Source};
use tela_tosca::project::{Binaries, Choices};

use super::layout_fingerprint::LayoutFingerprint;
use super::{Ancestry, Canvas, CheckOptions, Contents, Design, Drawing, IntegrityRecord, NestedView};

/// The version of the format that this release writes.
const FORMAT: u32 = 1;
/// The limit on the number of files in a design or a package.
pub(crate) const MAX_FILES: usize = 20_000;

/// Why a stored design, a link or a layout file cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    /// The data is cut short or altered.
    #[error("it is damaged or was cut short")]
    Damaged,
    /// The data is in a format that is newer than this release.
    #[error("it was made by a newer release of Tela")]
    TooNew,
    /// The data would take too much memory.
    #[error("it unpacks to more than the limit of 512 MB and 20,000 files")]
    TooLarge,
}

/// The outermost object, which is the same in every version of the format.
#[derive(Serialize, Deserialize)]
struct Envelope<D> {
    format: u32,
    design: D,
}

/// A design in format 1. The keys with a default were added after the first release.
#[derive(Serialize, Deserialize)]
struct StoredDesign {
    name: String,
    entry: String,
    files: BTreeMap<String, Source>,
    layout: BTreeMap<String, Positions>,
    #[serde(default)]
    nesting: BTreeMap<String, NestedView>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    drawings: BTreeMap<String, Drawing>,
    #[serde(default)]
    trials: BTreeMap<String, Source>,
    #[serde(default)]
    choices: Choices,
    #[serde(default)]
    is_strict: bool,
    #[serde(default)]
    binaries: BTreeMap<String, Fingerprint>,
    #[serde(default)]
    modes: BTreeMap<String, u32>,
    #[serde(default)]
    is_whole: bool,
    #[serde(default)]
    left_out: Binaries,
    #[serde(default, rename = "first_arrangements")]
    automatic_layouts: BTreeMap<String, LayoutFingerprint>,
    #[serde(default)]
    main: Option<String>,
    #[serde(default, rename = "seals")]
    integrity_records: Vec<IntegrityRecord>,
    #[serde(default)]
    ancestors: Ancestry,
}

impl From<Design> for StoredDesign {
    fn from(design: Design) -> Self {
        Self {
            name: design.name,
            entry: design.entry,
            files: design.contents.texts,
            layout: design.canvas.layout,
            nesting: design.canvas.nesting,
            drawings: design.canvas.drawings,
            trials: design.options.trial_values,
            choices: design.options.choices,
            is_strict: design.options.is_strict,
            binaries: design.contents.binaries,
            modes: design.contents.modes,
            is_whole: design.contents.has_all_files,
            left_out: design.contents.left_out,
            automatic_layouts: design.canvas.automatic_layouts,
            main: design.contents.main,
            integrity_records: design.contents.integrity_records,
            ancestors: design.ancestors,
        }
    }
}

impl From<StoredDesign> for Design {
    fn from(stored: StoredDesign) -> Self {
        Self {
            contents: Contents {
                texts: stored.files,
                binaries: stored.binaries,
                modes: stored.modes,
                has_all_files: stored.is_whole,
                left_out: stored.left_out,
                main: stored.main.or_else(|| Some(stored.entry.clone())),
                integrity_records: stored.integrity_records,
            },
            canvas: Canvas {
                layout: stored.layout,
                nesting: stored.nesting,
                drawings: stored.drawings,
                automatic_layouts: stored.automatic_layouts,
            },
            options: CheckOptions {
                trial_values: stored.trials,
                choices: stored.choices,
                is_strict: stored.is_strict,
            },
            name: stored.name,
            entry: stored.entry,
            ancestors: stored.ancestors,
        }
    }
}

impl Design {
    /// The design as JSON, in the current format.
    pub fn store(&self) -> String {
        let envelope = Envelope {
            format: FORMAT,
            design: StoredDesign::from(self.clone()),
        };
        // Only a map whose keys are not strings can fail to serialise.
        serde_json::to_string(&envelope).unwrap_or_default()
    }

    /// Opens what [`Self::store`] wrote, in this release or any earlier one.
    pub fn restore(json: &[u8]) -> Result<Self, RestoreError> {
        let header: Envelope<IgnoredAny> = serde_json::from_slice(json).map_err(|_| RestoreError::Damaged)?;
        if header.format > FORMAT {
            return Err(RestoreError::TooNew);
        }

        let Envelope::<StoredDesign> { design, .. } =
            serde_json::from_slice(json).map_err(|_| RestoreError::Damaged)?;
        if design.files.len() > MAX_FILES {
            return Err(RestoreError::TooLarge);
        }
        if !design.files.contains_key(&design.entry) {
            return Err(RestoreError::Damaged);
        }
        Ok(design.into())
    }
}
