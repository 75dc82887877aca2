//! Which dialect a file is read in, and which others it could be.

use serde::{Deserialize, Serialize};

use crate::dialect::Dialect;
use crate::topology::Facts;

/// The dialects of 1.x, for the entry file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
#[non_exhaustive]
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

pub(crate) fn dialects(facts: Facts) -> Option<Dialects> {
    let document = Some(facts.entry().document()).filter(|document| !document.version.is_2())?;
    let chosen = facts.types.scope.project.settings(&facts.entry().path).dialect();
    let mut all: Vec<DialectName> = Dialect::all().map(DialectName::of).collect();
    all.sort_by(|a, b| a.label.cmp(&b.label));
    Some(Dialects {
        taken: DialectName::of(document.dialect),
        is_chosen: chosen == Some(document.dialect.id),
        all,
    })
}
