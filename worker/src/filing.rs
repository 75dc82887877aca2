//! Changes of a design's set of files, and that set as an archive.

use serde::{Deserialize, Serialize};
use tela_core::{Design, EditError};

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
            Self::WriteLayout(service) => {
                design.files.insert(Design::layout_path(&service), design.layout_file(&service));
            }
        }
        Ok(design)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Export {
    pub design: Design,
    pub blobs: Blobs,
    /// Whether it gets a `TOSCA.meta` if it needs one.
    pub is_csar: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Archive {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// What whoever receives it would object to.
    pub notes: Vec<String>,
}

impl Export {
    pub(crate) fn archive(self) -> Archive {
        let (mut package, mut notes) = (self.design.package(), self.design.stale_seals());
        for (path, fingerprint) in &self.design.binaries {
            match self.blobs.get(fingerprint) {
                Some(bytes) => package.insert(path, bytes.to_vec()),
                None => notes.push(format!("`{path}` is left out, since this browser no longer has its content")),
            }
        }
        if self.is_csar && package.has_meta() {
            notes.extend(package.entry().err().map(|error| error.to_string()));
        }
        Archive { bytes: if self.is_csar { package.csar(&self.design.main()) } else { package.zip() }, notes }
    }
}
