//! `tela.yaml`: the settings of the services in its folder and below. `settings_reader.rs` reads its text.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use tela_text::{Severity, path};
use tela_yaml::Name;

use super::{File, ProjectFiles};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::VERSION;

/// What a `tela.yaml` says. What is mistaken in it is left out here, and reported with the problems of each service.
#[derive(Debug, Default)]
pub struct Settings {
    /// None for the defaults, which hold where there is no such file.
    pub(super) path: Option<String>,
    /// Each as it is written, and as a path of the project.
    pub profiles: Vec<(Name, String)>,
    /// Globs that start from the folder of the file.
    pub(super) exclude: Vec<String>,
    /// As it is written.
    pub dialect: Option<Name>,
    pub(super) rules: BTreeMap<Rule, Level>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What the settings make of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Off,
    On(Severity),
}

impl Settings {
    /// The name of the file.
    pub const FILE_NAME: &str = "tela.yaml";
    /// All that a new file holds.
    pub const EMPTY: &str = "tela: 1\n";

    /// Whether a file holds settings. A TOSCA file that happens to have the name stays a TOSCA file.
    pub fn is_file(path: &str, text: &str) -> bool {
        let has_key = |key: &str| {
            text.lines()
                .any(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))
        };
        path::file_name(path) == Self::FILE_NAME && (has_key("tela") || !has_key(VERSION))
    }

    /// The paths at which the settings of a file are looked for, the nearest first.
    pub fn places(file: &str) -> impl Iterator<Item = String> {
        path::folders_above(file).map(|folder| format!("{folder}{}", Self::FILE_NAME))
    }

    /// The path of the file, if there is one.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The files and folders in which to find imports, as paths of the project.
    pub fn profiles(&self) -> impl Iterator<Item = &str> {
        self.profiles.iter().map(|(_, path)| path.as_str())
    }

    /// The name of the dialect, as it is written.
    pub fn dialect(&self) -> Option<&str> {
        self.dialect.as_deref()
    }

    /// The ids of the rules that are turned off.
    pub fn rules_off(&self) -> impl Iterator<Item = &'static str> {
        self.rules
            .iter()
            .filter(|(_, level)| **level == Level::Off)
            .map(|(rule, _)| rule.id())
    }

    pub fn level(&self, rule: Rule) -> Option<Level> {
        self.rules.get(&rule).copied()
    }

    /// Whether a glob under `exclude` matches a file, or a folder that it is in.
    pub fn excludes(&self, file: &str) -> bool {
        let Some(relative) = self
            .path()
            .and_then(|settings| file.strip_prefix(path::folder(settings)))
        else {
            return false;
        };
        let folders = path::folders_above(relative).filter_map(|folder| folder.strip_suffix('/'));
        folders
            .chain([relative])
            .any(|path| self.exclude.iter().any(|glob| fast_glob::glob_match(glob, path)))
    }
}

impl ProjectFiles {
    /// The settings of a file: those of the nearest `tela.yaml` beside it or above it, or else the defaults.
    pub fn settings(&self, entry_path: &str) -> &Settings {
        static DEFAULTS: LazyLock<Settings> = LazyLock::new(Settings::default);
        self.settings_file(entry_path).map_or(&DEFAULTS, |file| file.settings())
    }

    pub(crate) fn settings_file(&self, entry_path: &str) -> Option<&Arc<File>> {
        self.settings_files(entry_path).next()
    }

    /// Each `tela.yaml` beside a file or above it, the nearest first.
    pub(super) fn settings_files<'a>(&'a self, file: &str) -> impl Iterator<Item = &'a Arc<File>> {
        Settings::places(file)
            .filter_map(|place| self.file(&place))
            .filter(|file| file.is_settings())
    }
}
