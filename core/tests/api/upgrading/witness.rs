//! A comparison of a service before and after its upgrade that knows nothing of what the upgrade intended.

use tela_core::resolved::{MeaningChange, Section};
use tela_core::{Project, Upgrade};

/// The project with the upgraded files.
pub fn upgraded(project: &Project, upgrade: &Upgrade) -> Project {
    let mut new = project.clone();
    for (path, source) in &upgrade.files {
        new.insert(path, source.clone());
    }
    new
}

/// All that differs in the templates, apart from annotations, the names of types, and outputs that are added.
pub fn differences(old: &Project, new: &Project, path: &str) -> Vec<String> {
    let [before, after] = [old, new].map(|project| project.analyse(path).unwrap().resolve());
    let matters = |change: &MeaningChange| match (change.section, change.keys.last().map(String::as_str)) {
        _ if change.keys.iter().any(|key| key == "annotations") => false,
        (Section::Type(_), _) => false,
        (Section::Output, None) => change.before.is_some(),
        (_, Some("type" | "node_type" | "capability")) => change.keys.iter().any(|key| key == "properties"),
        _ => true,
    };
    before
        .changes_in(&after)
        .into_iter()
        .filter(matters)
        .map(|change| change.to_string())
        .collect()
}
