//! Changes of a design's set of files, and that set as an archive.

use serde::{Deserialize, Serialize};
use tela_core::{Design, EditError, ExportKind, Exported, Extras};

use crate::Blobs;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Filing {
    Add(String),
    Move {
        old: String,
        new: String,
    },
    Remove(String),
    MakeMain(String),
    /// Makes the layout file of a service, or brings it up to date.
    WriteLayout(String),
    /// Takes in what the layout file of a service says.
    ReadLayout(String),
    /// In the settings of the open file, by the id of the rule.
    TurnRuleOff(String),
    TurnRuleOn(String),
    /// By its id. With None, each file tells its own.
    ChooseDialect(Option<String>),
}

impl Filing {
    pub(crate) fn apply(self, mut design: Design) -> Result<Design, EditError> {
        match self {
            Self::Add(path) => return design.added(&path),
            Self::Move { old, new } => return design.moved(&old, &new),
            Self::Remove(path) => return design.removed(&path),
            Self::TurnRuleOff(rule) => return design.with_rule_off(&rule),
            Self::TurnRuleOn(rule) => return design.with_rule_on(&rule),
            Self::ChooseDialect(id) => return design.with_dialect(id.as_deref()),
            Self::MakeMain(path) => design.set_main(&path),
            Self::ReadLayout(service) => {
                let path = Design::layout_path(&service);
                if let Some(source) = design.files.get(&path).cloned() {
                    let unreadable = |error| EditError::Invalid(format!("`{path}` is not used, since {error}"));
                    design.read_layout(&service, source.text()).map_err(unreadable)?;
                }
            }
            Self::WriteLayout(service) => {
                design
                    .files
                    .insert(Design::layout_path(&service), design.layout_file(&service));
            }
        }
        Ok(design)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Export {
    pub design: Design,
    pub blobs: Blobs,
    pub scope: ExportScope,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ExportScope {
    /// A zip of all the files.
    Files,
    Csar,
    /// A CSAR of what a link holds, with the binaries among that.
    Shared(Extras),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Archive {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// How it differs from the design.
    pub notes: Vec<String>,
    /// What whoever receives it would object to.
    pub faults: Vec<String>,
}

impl Export {
    pub(crate) fn archive(self) -> Archive {
        let (design, kind) = match self.scope {
            ExportScope::Files => (self.design, ExportKind::Files),
            ExportScope::Csar => (self.design, ExportKind::Csar),
            // It has trial values only if they were asked for.
            ExportScope::Shared(extras) => (self.design.shared(&extras), ExportKind::CsarWithTrialValues),
        };
        let Exported {
            bytes, notes, faults, ..
        } = design.export(kind, |content| Some(self.blobs.get(content)?.as_slice()));
        Archive { bytes, notes, faults }
    }
}
