//! What a check has covered and what it has left out, so that "No problems" claims no more than is known.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tela_core::{EntryRole, Inventory};

use crate::disk::display;
use crate::loading::Input;
use crate::report::counted;
use crate::walking::Unread;

#[derive(Default)]
pub struct Coverage {
    /// Whether a folder or an archive was checked. Of files that the user names, there is no need to say how many.
    has_folder: bool,
    services: BTreeSet<String>,
    other_files: BTreeSet<String>,
    excluded: BTreeSet<String>,
    unused_profiles: BTreeSet<String>,
    pub unread: BTreeSet<Unread>,
    /// The ids of the rules that are turned off, by the file that does so.
    pub rules_off: BTreeMap<String, BTreeSet<&'static str>>,
    /// The services that got the `--inputs`, where there were several to choose from.
    pub tried: Vec<String>,
}

impl Coverage {
    pub fn count(&mut self, entry: &str, role: EntryRole, input: &Input) {
        if !input.is_settings(entry) {
            let files = if role.is_service() {
                &mut self.services
            } else {
                &mut self.other_files
            };
            files.insert(entry.to_owned());
        }
    }

    pub fn add_folder(&mut self, inventory: &Inventory) {
        self.has_folder = true;
        self.excluded.extend(inventory.excluded.iter().cloned());
        self.unused_profiles.extend(inventory.unused_profiles.iter().cloned());
    }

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
        for service in &self.tried {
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
                Vec::from_iter(rules.iter().copied()).join(", ")
            ));
        }
        sentences
    }

    /// Adds only the keys that have something to say.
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
        if !self.rules_off.is_empty() {
            result["rules_off"] = json!(BTreeSet::from_iter(self.rules_off.values().flatten()));
        }
    }
}
