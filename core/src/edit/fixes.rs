//! Carrying out a quick fix.

use serde::{Deserialize, Serialize};

use super::EditError;
use super::editor::{Done, Editor, invalid};
use crate::diagnostic::{Diagnostic, Repair};
use crate::topology::Facts;
use crate::yaml::Path;

/// An offer to mend a problem. It holds for the text that it was made for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    /// What it does. Names are in backticks.
    pub title: String,
    /// Whether it keeps the meaning, as opposed to guessing at it.
    pub is_safe: bool,
    file: String,
    offset: usize,
}

impl Fix {
    pub(crate) fn of(facts: Facts, diagnostic: &Diagnostic) -> Option<Self> {
        let (remedy, file) = (diagnostic.remedy.as_ref()?, facts.types.scope.file(diagnostic.span.file));
        Some(Self {
            title: remedy.title.clone(),
            is_safe: remedy.is_safe,
            file: file.path.clone(),
            offset: diagnostic.span.start(),
        })
    }

    pub(super) fn find<'a>(&self, facts: Facts, diagnostics: &'a [Diagnostic]) -> Done<&'a Diagnostic> {
        let mut here = diagnostics.iter().filter(|diagnostic| diagnostic.span.start() == self.offset);
        here.find(|diagnostic| Self::of(facts, diagnostic).as_ref() == Some(self))
            .map_or_else(|| invalid("this problem is no longer there"), Ok)
    }
}

impl Editor<'_> {
    pub fn fix(&mut self, diagnostic: &Diagnostic) -> Done {
        match &diagnostic.remedy.as_ref().ok_or(EditError::Distorted)?.repair {
            Repair::Respell(word) => {
                let scalar = self.draft.root().written_at(diagnostic.span).ok_or(EditError::Distorted)?.clone();
                Ok(self.draft.respell(&scalar, word)?)
            }
            Repair::Set { below, keys, yaml } => {
                let start = below
                    .map_or(Some(Path::default()), |span| self.draft.root().path_to(span))
                    .ok_or(EditError::Distorted)?;
                if keys.first().is_some_and(|key| key == "relationship") {
                    self.lengthen(&start, "node")?;
                    self.lengthen(&start.join("relationship"), "type")?;
                }
                let path = keys.iter().fold(start, |path, key| path.join(key.as_str()));
                Ok(self.draft.set(&path, self.parse(yaml)?.in_block())?)
            }
            Repair::Reroute(position) => self.reroute(*position),
            Repair::Import(yaml) => {
                Ok(self.draft.append(&Path::of(&["imports"]), self.parse(yaml)?.in_block()).map(drop)?)
            }
        }
    }
}
