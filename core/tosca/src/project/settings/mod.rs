//! `tela.yaml`, which has the settings for the services in its folder and below. `reader` reads its text, and
//! `house_rules` the rules that it defines.

mod house_rules;
mod reader;

use std::collections::BTreeMap;

use tela_text::{Severity, path};
use tela_yaml::Name;

pub use self::house_rules::{Demand, HouseRule};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::VERSION_KEYNAME;
use crate::orchestrator::Orchestrator;

/// What a `tela.yaml` says. A setting with a mistake is left out here, and reported in `diagnostics`.
#[derive(Debug, Default)]
pub struct Settings {
    /// This is `None` for the defaults, which apply where there is no settings file.
    path: Option<String>,
    /// Each item under `profiles`, as it is written and as a path in the project.
    pub profiles: Vec<(Name, String)>,
    /// Globs that are relative to the folder of the settings file.
    exclude: Vec<String>,
    /// The value of `dialect`, which may not be the id of any dialect.
    pub dialect: Option<Name>,
    /// The tool that will deploy the services.
    pub target: Option<&'static Orchestrator>,
    /// The levels under `rules`, by the id of a built-in rule or of a house rule.
    levels: BTreeMap<String, RuleLevel>,
    /// The rules that the file defines, including those with a mistake.
    pub house_rules: Vec<HouseRule>,
    /// The mistakes in the file. They are reported together with the problems of each service.
    pub diagnostics: Vec<Diagnostic>,
}

/// The level that the settings give to a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleLevel {
    /// The rule is not reported.
    Off,
    /// The rule is reported with this severity.
    On(Severity),
}

impl Settings {
    /// The name of a settings file.
    pub const FILE_NAME: &str = "tela.yaml";
    /// The text of a settings file that changes nothing.
    pub const EMPTY: &str = "tela: 1\n";

    /// Whether a file is a settings file. A TOSCA file that happens to be named `tela.yaml` is not.
    pub fn is_settings_file(path: &str, text: &str) -> bool {
        let has_key = |key: &str| {
            text.lines()
                .any(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))
        };
        path::file_name(path) == Self::FILE_NAME && (has_key("tela") || !has_key(VERSION_KEYNAME))
    }

    /// The paths at which the settings for a file are looked for, the nearest first.
    pub fn candidate_paths(file: &str) -> impl Iterator<Item = String> {
        path::folders_above(file).map(|folder| format!("{folder}{}", Self::FILE_NAME))
    }

    /// The path of the settings file, or `None` for the defaults.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The files and folders in which imports are looked for, as paths in the project.
    pub fn profiles(&self) -> impl Iterator<Item = &str> {
        self.profiles.iter().map(|(_, path)| path.as_str())
    }

    /// The name of the dialect, as it is written.
    pub fn dialect(&self) -> Option<&str> {
        self.dialect.as_deref()
    }

    /// The ids of the rules that are turned off.
    pub fn rules_off(&self) -> impl Iterator<Item = &str> {
        let off = self.levels.iter().filter(|(_, level)| **level == RuleLevel::Off);
        off.map(|(id, _)| id.as_str())
    }

    /// The level that the settings give to a rule, if they mention it.
    pub fn level(&self, rule: Rule) -> Option<RuleLevel> {
        self.levels.get(rule.id()).copied()
    }

    /// The level of a house rule. What `rules` says of it, or else of all house rules, wins over its own `severity`.
    pub fn house_rule_level(&self, rule: &HouseRule) -> RuleLevel {
        let level = self.levels.get(rule.id.as_str()).copied();
        level
            .or(self.level(Rule::HouseRule))
            .unwrap_or(RuleLevel::On(rule.severity))
    }

    /// The house rule with an id.
    pub fn house_rule(&self, id: &str) -> Option<&HouseRule> {
        self.house_rules.iter().find(|rule| rule.id.as_str() == id)
    }

    /// Whether a glob under `exclude` matches a file, or a folder that it is in.
    pub fn excludes(&self, file: &str) -> bool {
        let settings_folder = self.path().map(path::folder);
        let Some(relative) = settings_folder.and_then(|folder| file.strip_prefix(folder)) else {
            return false;
        };
        let folders = path::folders_above(relative).filter_map(|folder| folder.strip_suffix('/'));
        folders
            .chain([relative])
            .any(|path| self.exclude.iter().any(|glob| fast_glob::glob_match(glob, path)))
    }
}
