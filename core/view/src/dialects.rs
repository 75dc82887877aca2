//! Describes the dialect that a file is read in, and the others that the user can choose.

use serde::{Deserialize, Serialize};
use tela_tosca::dialect::Dialect;
use tela_tosca::topology::SemanticModel;

/// The choice of dialects for a file of TOSCA 1.x.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialects {
    /// The dialect that the file is read in.
    pub current: DialectName,
    /// Whether the settings name that dialect. Otherwise it was detected from the file.
    pub is_chosen: bool,
    /// Every dialect that the settings can name, sorted by label.
    pub all: Vec<DialectName>,
}

/// The two names of a dialect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DialectName {
    /// Its name in `tela.yaml`.
    pub id: String,
    /// Its name for display.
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

/// The choice of dialects for the entry file. Returns `None` if its version of TOSCA has no dialects.
pub fn dialects(model: SemanticModel) -> Option<Dialects> {
    if !model.language().has_dialects {
        return None;
    }
    let current = model.entry().document().dialect;
    let settings = model.types.scope.project.settings(&model.entry().path);

    let mut all: Vec<DialectName> = Dialect::all().map(DialectName::of).collect();
    all.sort_by(|first, second| first.label.cmp(&second.label));
    Some(Dialects {
        current: DialectName::of(current),
        is_chosen: settings.dialect() == Some(current.id),
        all,
    })
}
