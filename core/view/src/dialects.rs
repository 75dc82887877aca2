//! Which dialect a file is read in, and which others it could be.

use serde::{Deserialize, Serialize};
use tela_tosca::dialect::Dialect;
use tela_tosca::topology::SemanticModel;

/// The dialects of 1.x, for the entry file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialects {
    /// The one that it is read in.
    pub taken: DialectName,
    /// Whether the settings name that one. Otherwise it is told from the file.
    pub is_chosen: bool,
    /// All that the settings can name, by label.
    pub all: Vec<DialectName>,
}

/// A dialect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DialectName {
    /// As `tela.yaml` has it.
    pub id: String,
    /// For a reader.
    pub label: String,
}

impl DialectName {
    fn of(dialect: &Dialect) -> Self {
        Self {
            id: dialect.id.to_owned(),
            label: dialect.label.to_owned(),
        }
    }
}

pub fn dialects(model: SemanticModel) -> Option<Dialects> {
    let document = Some(model.entry().document()).filter(|document| document.version.language().has_dialects)?;
    let chosen = model.types.scope.project.settings(&model.entry().path).dialect();
    let mut all: Vec<DialectName> = Dialect::all().map(DialectName::of).collect();
    all.sort_by(|a, b| a.label.cmp(&b.label));
    Some(Dialects {
        taken: DialectName::of(document.dialect),
        is_chosen: chosen == Some(document.dialect.id),
        all,
    })
}
