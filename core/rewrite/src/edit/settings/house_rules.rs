//! Writes a house rule into `tela.yaml` as a form has it, and removes one.

use serde::{Deserialize, Serialize};
use tela_formats::design::Design;
use tela_text::{FileId, Severity};
use tela_tosca::project::HouseRule;
use tela_yaml::{Draft, Path, Removal, Value};

use super::edit_settings;
use crate::edit::error::{EditResult, invalid};

const SECTION: &str = "house_rules";

/// A house rule as the text boxes of a form hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HouseRuleText {
    /// The id of the rule.
    pub id: String,
    /// Each key with its text. `holds` has YAML, and `not_literal` names with commas between them. An empty text stands for
    /// a key that is not written.
    pub values: Vec<(String, String)>,
}

impl HouseRuleText {
    /// The texts for some keys of a rule.
    pub fn of<'k>(rule: &HouseRule, keys: impl IntoIterator<Item = &'k str>) -> Self {
        let text_of = |key: &str| {
            let Some(value) = rule.body.get(key) else {
                return String::new();
            };
            match (value.text(), value.as_list()) {
                (Some(text), _) => text.to_owned(),
                (_, Some(items)) => Vec::from_iter(items.iter().filter_map(|item| item.text())).join(", "),
                _ => Value::of(value).in_flow().to_string(),
            }
        };
        Self {
            id: rule.id.to_string(),
            values: keys.into_iter().map(|key| (key.to_owned(), text_of(key))).collect(),
        }
    }
}

/// Adds a rule, or changes the one that a form showed as `shown`. Only the keys whose texts differ are written, so the others
/// keep their layout and their comments. A rule that would have an error is refused.
pub fn write_house_rule(design: &Design, shown: Option<&HouseRuleText>, rule: &HouseRuleText) -> EditResult<Design> {
    let id = rule.id.trim();
    let changed = edit_settings(design, |mut draft| {
        draft.keeps_comments = true;
        let path = Path::of(&[SECTION, id]);
        if shown.is_none_or(|shown| shown.id != id) && draft.get(&path).is_some() {
            return invalid(format!("there is a house rule `{id}` already"));
        }
        match shown {
            Some(shown) => rename(&mut draft, &shown.id, id)?,
            None => draft.set(&path, Value::map([]).in_block())?,
        }
        let mut removals = Vec::new();
        for entry @ (key, text) in &rule.values {
            let path = path.join(key.as_str());
            match value_of(key, text.trim())? {
                _ if shown.is_some_and(|shown| shown.values.contains(entry)) => {}
                Some(value) => draft.update(&path, value)?,
                None if draft.get(&path).is_some() => removals.push(Removal { path, keep_depth: 2 }),
                None => {}
            }
        }
        draft.remove(removals)?;
        Ok(draft.text().to_owned())
    })?;

    let project = changed.project();
    let settings = project.settings(&changed.entry);
    let span = settings.house_rule(id).map(HouseRule::span);
    let mut errors = settings
        .diagnostics
        .iter()
        .filter(|mistake| mistake.severity == Severity::Error);
    match errors.find(|error| span.is_some_and(|span| span.contains(error.span))) {
        Some(error) => invalid(error.message.clone()),
        None => Ok(changed),
    }
}

/// Removes a rule, and the level that `rules` gives it.
pub fn remove_house_rule(design: &Design, id: &str) -> EditResult<Design> {
    edit_settings(design, |mut draft| {
        let paths = [SECTION, "rules"].map(|section| Path::of(&[section, id]));
        let written = paths.into_iter().filter(|path| draft.get(path).is_some());
        let removals = written.map(|path| Removal { path, keep_depth: 0 }).collect();
        draft.remove(removals)?;
        Ok(draft.text().to_owned())
    })
}

fn rename(draft: &mut Draft, old: &str, new: &str) -> EditResult {
    let key_in = |section: &str| Some(draft.root().get(section)?.entry(old)?.key.clone());
    let keys = Vec::from_iter([SECTION, "rules"].into_iter().filter_map(key_in));
    if old != new {
        draft.rename(&keys, new)?;
    }
    Ok(())
}

/// Returns `None` for an empty text.
fn value_of(key: &str, text: &str) -> EditResult<Option<Value>> {
    Ok(Some(match key {
        _ if text.is_empty() => return Ok(None),
        "not_literal" => Value::list_of_names(text.split([',', ' ']).filter(|name| !name.is_empty())).in_flow(),
        "holds" => match tela_yaml::parse(FileId(0), text) {
            Ok(tree) => Value::of(&tree.root),
            Err(error) => return invalid(format!("the condition is not YAML: {}", error.message)),
        },
        _ => Value::text(text),
    }))
}
