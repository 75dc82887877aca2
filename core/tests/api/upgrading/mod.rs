//! Upgrading files from Simple Profile 1.x to TOSCA 2.0.
//!
//! [`notation`] shows how the text changes. [`meaning`] has what 1.x implies and 2.0 must be told, and [`tolerated`]
//! what only the tools of 1.x accept. [`random`] upgrades random services, and judges the results with
//! [`independent_check`].

mod independent_check;
mod meaning;
mod notation;
mod random;
mod tolerated;

use tela_core::{Project, Upgrade};

use crate::harness::{HEADER_1_3, assert_contains};

/// Upgrades the first of the files, with all that it imports.
fn upgrade(files: &[(&str, &str)]) -> Upgrade {
    let mut project = Project::new();
    for (path, text) in files {
        project.insert(path, *text);
    }
    project.upgrade(&[files[0].0])
}

/// Upgrades a 1.3 file that has `body` after the line with its version.
fn upgrade_body(body: &str) -> Upgrade {
    upgrade(&[("main.yaml", &format!("{HEADER_1_3}{body}"))])
}

/// Asserts that the upgrade of a 1.3 file keeps its meaning, has no error and contains some parts. Returns its text.
#[track_caller]
fn assert_upgraded_has(body: &str, parts: &[&str]) -> String {
    let upgrade = upgrade_body(body);
    let text = upgrade.files[0].1.text();
    assert_eq!(upgrade.meaning_changes, [], "{text}");
    assert_eq!(upgrade.errors, [], "{text}");
    assert_contains(text, parts);
    text.to_owned()
}
