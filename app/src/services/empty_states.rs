//! What a pane says in place of content that it does not have.

use super::jobs::Jobs;
use super::service;
use crate::stores::conflicts::ConflictStore;
use crate::stores::findings::FindingStore;

service! {
    pub struct EmptyStates {
        findings: FindingStore,
        conflicts: ConflictStore,
        jobs: Jobs,
    }
}

impl EmptyStates {
    /// `content` names what is missing, such as "the types".
    pub fn explain(&self, content: &str) -> String {
        if self.findings.failure().is_some() {
            format!("Tela cannot show {content} until its analysis works again.")
        } else if !self.findings.has_report() {
            "Reading the file…".to_owned()
        } else if self.conflicts.is_open_file_conflicted() {
            format!("Resolve the conflicts to see {content} here.")
        } else if !self.findings.is_readable() {
            format!("Fix the YAML to see {content} here.")
        } else if self.jobs.is_busy() {
            "Working…".to_owned()
        } else {
            format!("Tela could not work out {content}.")
        }
    }
}
