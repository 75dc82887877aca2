//! Changes `tela.yaml`, the settings of a project: turns a rule off and on again, chooses a dialect or a target, and
//! writes house rules.
//!
//! Each function returns a changed copy of a design, and creates the settings if the open file has none.

mod house_rules;

pub use house_rules::{HouseRuleText, remove_house_rule, write_house_rule};
use tela_formats::design::Design;
use tela_text::{FileId, Source};
use tela_tosca::diagnostic::Rule;
use tela_tosca::project::Settings;
use tela_yaml::{Draft, Node, Path, Reach, Removal, Value};

use super::error::{EditError, EditResult, invalid};

/// The path of the settings that apply to the open file. If there are none, the path at which they would be created.
pub fn path_of(design: &Design) -> String {
    let holds_settings = |path: &String| {
        let source = design.contents.texts.get(path);
        source.is_some_and(|source| Settings::is_settings_file(path, source.text()))
    };
    Settings::candidate_paths(&design.entry)
        .find(holds_settings)
        .unwrap_or(Settings::FILE_NAME.to_owned())
}

/// Turns a rule off.
pub fn turn_rule_off(design: &Design, rule_id: &str) -> EditResult<Design> {
    let is_house_rule = design.project().settings(&design.entry).house_rule(rule_id).is_some();
    if !Rule::from_id(rule_id).map_or(is_house_rule, Rule::is_adjustable) {
        return invalid(format!("the rule `{rule_id}` cannot be turned off"));
    }
    edit_settings(design, |mut draft| {
        let path = Path::of(&["rules", rule_id]);
        draft.set(&path, Value::text("off"))?;

        // A draft quotes `off`, since YAML 1.1 reads it as a boolean. Only Tela reads this file, so the quotes can go.
        let mut text = draft.text().to_owned();
        let range = draft.get(&path).ok_or(EditError::Distorted)?.span().range();
        if text.get(range.clone()) == Some("'off'") {
            text.replace_range(range, "off");
        }
        Ok(text)
    })
}

/// Gives a rule its default level again.
pub fn turn_rule_on(design: &Design, rule_id: &str) -> EditResult<Design> {
    edit_settings(design, |mut draft| {
        let path = Path::of(&["rules", rule_id]);
        draft.keeps_comments = true;
        draft.remove(vec![Removal { path, keep_depth: 0 }])?;
        Ok(draft.text().to_owned())
    })
}

/// Names the dialect in which files are read. With `None`, Tela detects the dialect of each file again.
pub fn set_dialect(design: &Design, dialect_id: Option<&str>) -> EditResult<Design> {
    set_or_remove(design, "dialect", dialect_id)
}

/// Names the tool that will deploy the services. With `None`, there is no target.
pub fn set_target(design: &Design, target_id: Option<&str>) -> EditResult<Design> {
    set_or_remove(design, "target", target_id)
}

fn set_or_remove(design: &Design, key: &str, id: Option<&str>) -> EditResult<Design> {
    edit_settings(design, |mut draft| {
        let path = Path::of(&[key]);
        draft.keeps_comments = true;
        match id {
            Some(id) => draft.set(&path, Value::text(id))?,
            None => draft.remove(vec![Removal { path, keep_depth: 0 }])?,
        }
        Ok(draft.text().to_owned())
    })
}

/// `edit` gets a draft of the settings, and returns their new text.
fn edit_settings(design: &Design, edit: impl FnOnce(Draft) -> EditResult<String>) -> EditResult<Design> {
    let path = path_of(design);
    let existing = design.contents.texts.get(&path).cloned();
    let source = existing.unwrap_or(Source::from(Settings::EMPTY));
    if !Settings::is_settings_file(&path, source.text()) || design.contents.binaries.contains_key(&path) {
        return invalid(format!("`{path}` holds something other than settings; rename it first"));
    }

    let has_known_format = |draft: &Draft| draft.root().get("tela").and_then(Node::text) == Some("1");
    let draft = Draft::new(FileId(0), source.text(), Reach::Here, &[]).ok();
    let Some(draft) = draft.filter(has_known_format) else {
        return invalid(format!(
            "`{path}` cannot be read as settings of this release; fix it first"
        ));
    };

    let new_source = source.with_text(&edit(draft)?);
    let mut design = design.clone();
    design.contents.texts.insert(path, new_source);
    Ok(design)
}
