//! Compares a service before and after its upgrade. Unlike the upgrade's own equivalence check, this comparison is not
//! told what the upgrade meant to change. The corpus tests use this file too.

use tela_core::resolved::{DefinitionKind, MeaningChange};
use tela_core::{Project, Upgrade};

/// The project with the upgraded files in place of the old ones.
pub fn upgraded(project: &Project, upgrade: &Upgrade) -> Project {
    let mut upgraded = project.clone();
    for (path, source) in &upgrade.files {
        upgraded.insert(path, source.clone());
    }
    upgraded
}

/// All that differs between the resolved services of one file in two projects, except what an upgrade may change.
pub fn unexpected_differences(old: &Project, new: &Project, path: &str) -> Vec<String> {
    let [before, after] = [old, new].map(|project| {
        let analysis = project.analyse(path).unwrap();
        assert!(analysis.is_readable(), "{path}: {:?}", analysis.problems());
        analysis.resolve()
    });
    let changes = before.changes_in(&after);
    changes
        .iter()
        .filter(|change| !is_expected(change))
        .map(ToString::to_string)
        .collect()
}

/// An upgrade may change annotations, the definitions of types and the names of types and capabilities. It may also add
/// outputs.
fn is_expected(change: &MeaningChange) -> bool {
    let is_under = |wanted: &str| change.keys.iter().any(|key| key == wanted);
    if is_under("annotations") {
        return true;
    }
    match (change.section, change.keys.last().map(String::as_str)) {
        (DefinitionKind::Type(_), _) => true,
        (DefinitionKind::Output, None) => change.before.is_none(),
        // A property may be called `type` too, and its value must not change.
        (_, Some("type" | "node_type" | "capability")) => !is_under("properties"),
        _ => false,
    }
}
