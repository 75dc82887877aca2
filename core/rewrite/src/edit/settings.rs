//! Changing `tela.yaml`: turning a rule off and on again, and choosing a dialect.

use tela_formats::design::Design;
use tela_text::{FileId, Source};
use tela_tosca::diagnostic::Rule;
use tela_tosca::project::Settings;
use tela_yaml::{Draft, Path, Reach, Removal, Value};

use super::EditError;
use super::editor::{Done, invalid};

/// The path of the settings of the open file. If it has none, that is where they would be made.
pub fn path_of(original: &Design) -> String {
    let holds_settings = |place: &String| {
        original
            .contents
            .texts
            .get(place)
            .is_some_and(|source| Settings::is_file(place, source.text()))
    };
    Settings::places(&original.entry)
        .find(holds_settings)
        .unwrap_or(Settings::FILE_NAME.to_owned())
}

/// The design with a rule turned off in the settings of the open file, which are made if there are none.
pub fn turn_rule_off(original: &Design, id: &str) -> Result<Design, EditError> {
    if !Rule::with_id(id).is_some_and(Rule::is_adjustable) {
        return invalid(format!("the rule `{id}` cannot be turned off"));
    }
    edit_settings(original, |mut draft| {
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

/// The design with a rule as it is by default.
pub fn turn_rule_on(original: &Design, id: &str) -> Result<Design, EditError> {
    edit_settings(original, |mut draft| {
        draft.spares_comments = true;
        draft.remove(vec![Removal {
            path: Path::of(&["rules", id]),
            keep: 0,
        }])?;
        Ok(draft.text().to_owned())
    })
}

/// The design with a dialect named in the settings of the open file, or with None, told from each file again.
pub fn set_dialect(original: &Design, id: Option<&str>) -> Result<Design, EditError> {
    edit_settings(original, |mut draft| {
        let path = Path::of(&["dialect"]);
        draft.spares_comments = true;
        match id {
            Some(id) => draft.set(&path, Value::text(id))?,
            None => draft.remove(vec![Removal { path, keep: 0 }])?,
        }
        Ok(draft.text().to_owned())
    })
}

fn edit_settings(original: &Design, change: impl FnOnce(Draft) -> Done<String>) -> Done<Design> {
    let path = path_of(original);
    let source = original
        .contents
        .texts
        .get(&path)
        .cloned()
        .unwrap_or(Source::from(Settings::EMPTY));
    if !Settings::is_file(&path, source.text()) || original.contents.binaries.contains_key(&path) {
        return invalid(format!("`{path}` holds something other than settings; rename it first"));
    }
    let draft = Draft::new(FileId(0), source.text(), Reach::Here, &[]).ok();
    let Some(draft) = draft.filter(|draft| draft.root().get("tela").and_then(|format| format.text()) == Some("1"))
    else {
        return invalid(format!(
            "`{path}` cannot be read as settings of this release; mend it first"
        ));
    };
    let mut design = original.clone();
    design.contents.texts.insert(path, source.edited(&change(draft)?));
    Ok(design)
}
