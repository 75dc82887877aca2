//! What a check has covered and what it has left out, so that "No problems" claims no more than is known.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};
use tela_core::{Analysis, EntryRole, Inventory, Region};

use super::row::counted;
use crate::disk::UnreadPath;
use crate::paths::display;

#[derive(Default)]
pub struct Coverage {
    /// Whether a folder or an archive was checked. Files that the user names one by one need no count.
    has_folder: bool,
    services: BTreeSet<String>,
    other_files: BTreeSet<String>,
    excluded: BTreeSet<String>,
    unused_profiles: BTreeSet<String>,
    pub unread: BTreeSet<UnreadPath>,
    /// The ids of the rules that are turned off, by the file that does so.
    rules_off: BTreeMap<String, BTreeSet<String>>,
    /// The places that a comment excuses, each with the id of the rule.
    excused: HashSet<(Region, String)>,
    /// The services that got the `--inputs`, where there were several to choose from.
    pub services_with_inputs: Vec<String>,
}

impl Coverage {
    pub fn add_file(&mut self, path: &str, role: EntryRole) {
        if role.is_service() {
            self.services.insert(path.to_owned());
        } else {
            self.other_files.insert(path.to_owned());
        }
    }

    /// Records what the settings and the comments of a service keep from being reported.
    pub fn add_unreported(&mut self, analysis: &Analysis) {
        let excused = analysis.excused_problems().into_iter();
        self.excused
            .extend(excused.map(|problem| (problem.region, problem.rule)));
        let settings = analysis.settings();
        let Some(path) = settings.path() else { return };
        for rule in settings.rules_off() {
            self.rules_off.entry(display(path)).or_default().insert(rule.to_owned());
        }
    }

    pub fn add_folder(&mut self, inventory: &Inventory) {
        self.has_folder = true;
        self.excluded.extend(inventory.excluded.iter().cloned());
        self.unused_profiles.extend(inventory.unused_profiles.iter().cloned());
    }

    /// The lines that the text format prints before its summary.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.has_folder {
            let services = counted(self.services.len(), "service");
            sentences.push(match self.other_files.len() {
                0 => format!("Checked {services}."),
                count => format!(
                    "Checked {services}, and {} that no service imports.",
                    counted(count, "file")
                ),
            });
        }
        for service in &self.services_with_inputs {
            sentences.push(format!("The `--inputs` were tried on {} alone.", display(service)));
        }
        if !self.excluded.is_empty() {
            sentences.push(format!(
                "Left out {} that the settings exclude.",
                counted(self.excluded.len(), "file")
            ));
        }
        if !self.unused_profiles.is_empty() {
            let files = counted(self.unused_profiles.len(), "file");
            sentences.push(format!("Left out {files} among the profiles that nothing imports."));
        }
        for unread in &self.unread {
            sentences.push(format!("Could not read {unread}."));
        }
        for (settings, rules) in &self.rules_off {
            sentences.push(format!(
                "Turned off in {settings}: {}.",
                Vec::from_iter(rules.iter().map(String::as_str)).join(", ")
            ));
        }
        if !self.excused.is_empty() {
            sentences.push(format!("Comments excuse {}.", counted(self.excused.len(), "problem")));
        }
        sentences
    }

    /// Adds the same to the JSON format. Keys that would be empty are left out.
    pub fn add_to_json(&self, result: &mut Value) {
        if self.has_folder {
            result["checked"] = json!({ "services": self.services.len(), "other_files": self.other_files.len() });
        }
        let files = self.excluded.iter().map(|path| (path, "excluded"));
        let files = files.chain(self.unused_profiles.iter().map(|path| (path, "unused-profile")));
        let files = files.chain(self.unread.iter().map(|unread| (&unread.path, "unreadable")));
        let left_out: Vec<Value> = files
            .map(|(path, reason)| json!({ "file": display(path), "reason": reason }))
            .collect();
        if !left_out.is_empty() {
            result["left_out"] = json!(left_out);
        }
        if !self.excused.is_empty() {
            result["excused"] = json!(self.excused.len());
        }
        if !self.rules_off.is_empty() {
            result["rules_off"] = json!(BTreeSet::from_iter(self.rules_off.values().flatten()));
        }
    }
}
