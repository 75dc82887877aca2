//! Packs a design into an archive.

use serde::{Deserialize, Serialize};
use tela_core::{BlobStore, Design, ExportKind, SharingExtras};

use crate::protocol::FileContent;
use crate::raw_files::Blobs;

/// What goes into an archive.
#[derive(Debug, Serialize, Deserialize)]
pub enum ExportScope {
    /// A zip of all the files.
    Files,
    Csar,
    /// A CSAR that also has the built-in profiles that its files import.
    CsarWithProfiles,
    /// A CSAR of the files that a link would share, including the binaries that a link cannot hold.
    Shared(SharingExtras),
}

/// A finished archive.
#[derive(Debug, Serialize, Deserialize)]
pub struct Archive {
    pub content: FileContent,
    /// How the archive differs from the design.
    pub notes: Vec<String>,
    /// What a tool that receives the archive would object to.
    pub faults: Vec<String>,
}

impl ExportScope {
    pub(crate) fn export(self, design: Design, blobs: &Blobs, store: &dyn BlobStore) -> Result<Archive, String> {
        let bundles_profiles = matches!(self, Self::CsarWithProfiles);
        let (design, kind) = match self {
            Self::Files => (design, ExportKind::Files),
            Self::Csar | Self::CsarWithProfiles => (design, ExportKind::Csar),
            // The shared design has trial values only if the user has asked for them.
            Self::Shared(extras) => (design.shared_part(&extras), ExportKind::CsarWithTrialValues),
        };
        let mut exported = design.export(kind, |fingerprint| Some(blobs.get(fingerprint)?.0.clone()));
        if bundles_profiles {
            let added = exported.package.bundle_built_in_profiles();
            exported.notes.push(match added.as_slice() {
                [] => "it needs no built-in profile".to_owned(),
                paths => format!("it also has `{}`", paths.join("` and `")),
            });
        }
        let zip = exported
            .package
            .into_zip(store)
            .map_err(|error| format!("the archive could not be made: {error}"))?;
        Ok(Archive {
            content: FileContent(zip),
            notes: exported.notes,
            faults: exported.problems,
        })
    }
}
