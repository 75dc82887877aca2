//! Packs a design into an archive.

use serde::{Deserialize, Serialize};
use tela_core::{Design, ExportKind, SharingExtras};

use crate::raw_files::Blobs;

/// What goes into an archive.
#[derive(Debug, Serialize, Deserialize)]
pub enum ExportScope {
    /// A zip of all the files.
    Files,
    Csar,
    /// A CSAR of the files that a link would share, including the binaries that a link cannot hold.
    Shared(SharingExtras),
}

/// A finished archive.
#[derive(Debug, Serialize, Deserialize)]
pub struct Archive {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// How the archive differs from the design.
    pub notes: Vec<String>,
    /// What a tool that receives the archive would object to.
    pub faults: Vec<String>,
}

impl ExportScope {
    pub(crate) fn export(self, design: Design, blobs: &Blobs) -> Archive {
        let (design, kind) = match self {
            Self::Files => (design, ExportKind::Files),
            Self::Csar => (design, ExportKind::Csar),
            // The shared design has trial values only if the user has asked for them.
            Self::Shared(extras) => (design.shared_part(&extras), ExportKind::CsarWithTrialValues),
        };
        let exported = design.export(kind, |fingerprint| Some(blobs.get(fingerprint)?.as_slice()));
        Archive {
            bytes: exported.bytes,
            notes: exported.notes,
            faults: exported.problems,
        }
    }
}
