//! Changes to the set of files of a design, and to its `tela.yaml`.

use serde::{Deserialize, Serialize};
use tela_core::settings::HouseRuleText;
use tela_core::{Design, EditError, files, settings};

/// One change. Files are named by their paths in the design.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FileOperation {
    Add(String),
    /// Renames a file or a folder, and updates what names it.
    Move {
        old: String,
        new: String,
    },
    Remove(String),
    /// Makes a file the one that an archive names as its service.
    MakeMain(String),
    /// Creates the layout file of a service, or brings it up to date.
    WriteLayout(String),
    /// Takes the positions of a service's nodes from its layout file.
    ReadLayout(String),
    /// Turns the rule with this id off in the settings of the open file.
    TurnRuleOff(String),
    TurnRuleOn(String),
    /// Names the dialect with this id in the settings. With `None`, the dialect of each file is detected.
    ChooseDialect(Option<String>),
    /// Names the tool with this id as the target in the settings. With `None`, there is no target.
    ChooseTarget(Option<String>),
    /// Adds a house rule to the settings, or changes the one that the form has `shown`.
    WriteHouseRule {
        shown: Option<HouseRuleText>,
        rule: HouseRuleText,
    },
    RemoveHouseRule(String),
}

impl FileOperation {
    pub(crate) fn apply(self, mut design: Design) -> Result<Design, EditError> {
        match self {
            Self::Add(path) => files::add(&design, &path),
            Self::Move { old, new } => files::rename(&design, &old, &new),
            Self::Remove(path) => files::remove(&design, &path),
            Self::TurnRuleOff(rule) => settings::turn_rule_off(&design, &rule),
            Self::TurnRuleOn(rule) => settings::turn_rule_on(&design, &rule),
            Self::ChooseDialect(id) => settings::set_dialect(&design, id.as_deref()),
            Self::ChooseTarget(id) => settings::set_target(&design, id.as_deref()),
            Self::WriteHouseRule { shown, rule } => settings::write_house_rule(&design, shown.as_ref(), &rule),
            Self::RemoveHouseRule(id) => settings::remove_house_rule(&design, &id),
            Self::MakeMain(path) => {
                design.set_main_service(&path);
                Ok(design)
            }
            Self::ReadLayout(service) => {
                let path = Design::layout_path(&service);
                if let Some(source) = design.contents.texts.get(&path).cloned() {
                    let unreadable = |error| EditError::Invalid(format!("`{path}` is not used, since {error}"));
                    design.read_layout(&service, source.text()).map_err(unreadable)?;
                }
                Ok(design)
            }
            Self::WriteLayout(service) => {
                let layout = design.layout_file(&service);
                design.contents.texts.insert(Design::layout_path(&service), layout);
                Ok(design)
            }
        }
    }
}
