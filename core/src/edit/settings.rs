//! Changing `tela.yaml`: turning a rule off and on again, and choosing a dialect.

use super::EditError;
use super::editor::{Done, invalid};
use crate::diagnostic::Rule;
use crate::project::{Design, Settings};
use crate::text::{FileId, Source};
use crate::yaml::{Draft, Path, Reach, Removal, Value};

impl Design {
    /// The path of the settings of the open file. If it has none, that is where they would be made.
    pub fn settings_path(&self) -> String {
        let holds_settings = |place: &String| {
            self.files
                .get(place)
                .is_some_and(|source| Settings::is_file(place, source.text()))
        };
        Settings::places(&self.entry)
            .find(holds_settings)
            .unwrap_or(Settings::FILE_NAME.to_owned())
    }

    /// This design with a rule turned off in the settings of the open file, which are made if there are none.
    pub fn with_rule_off(&self, id: &str) -> Result<Self, EditError> {
        if !Rule::with_id(id).is_some_and(Rule::is_adjustable) {
            return invalid(format!("the rule `{id}` cannot be turned off"));
        }
        self.with_settings(|mut draft| {
            let place = Path::of(&["rules", id]);
            draft.set(&place, Value::text("off"))?;
            // A draft quotes `off` for the sake of tools that read YAML 1.1, but only Tela reads this file.
            let mut text = draft.text().to_owned();
            let written = draft.get(&place).ok_or(EditError::Distorted)?.span().range();
            if text.get(written.clone()) == Some("'off'") {
                text.replace_range(written, "off");
            }
            Ok(text)
        })
    }

    /// This design with a rule as it is by default.
    pub fn with_rule_on(&self, id: &str) -> Result<Self, EditError> {
        self.with_settings(|mut draft| {
            draft.spares_comments = true;
            draft.remove(vec![Removal {
                path: Path::of(&["rules", id]),
                keep: 0,
            }])?;
            Ok(draft.text().to_owned())
        })
    }

    /// This design with a dialect named in the settings of the open file, or with None, told from each file again.
    pub fn with_dialect(&self, id: Option<&str>) -> Result<Self, EditError> {
        self.with_settings(|mut draft| {
            let path = Path::of(&["dialect"]);
            draft.spares_comments = true;
            match id {
                Some(id) => draft.set(&path, Value::text(id))?,
                None => draft.remove(vec![Removal { path, keep: 0 }])?,
            }
            Ok(draft.text().to_owned())
        })
    }

    fn with_settings(&self, change: impl FnOnce(Draft) -> Done<String>) -> Done<Self> {
        let path = self.settings_path();
        let source = self.files.get(&path).cloned().unwrap_or(Source::from(Settings::EMPTY));
        if !Settings::is_file(&path, source.text()) || self.binaries.contains_key(&path) {
            return invalid(format!("`{path}` holds something other than settings; rename it first"));
        }
        let draft = Draft::new(FileId(0), source.text(), Reach::Here, &[]).ok();
        let Some(draft) = draft.filter(|draft| draft.root().get("tela").and_then(|format| format.text()) == Some("1"))
        else {
            return invalid(format!(
                "`{path}` cannot be read as settings of this release; mend it first"
            ));
        };
        let mut design = self.clone();
        design.files.insert(path, source.edited(&change(draft)?));
        Ok(design)
    }
}
