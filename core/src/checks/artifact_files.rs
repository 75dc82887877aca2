//! An artifact's file is missing. That is known only of a project that holds all its files.

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule};
use crate::project::path;

pub(super) fn check(facts: Facts, report: &mut Report) {
    let project = &facts.types.scope.project;
    // An artifact may be a whole folder.
    let is_missing = |artifact: &str| {
        let texts = project.files().map(|file| &file.path);
        let mut paths = texts.chain(project.binaries.iter().flat_map(|binaries| binaries.keys()));
        !project.has(artifact) && !paths.any(|file| path::is_within(file, artifact))
    };
    for name in facts.topology.artifact_files.iter().filter(|_| project.binaries.is_some()) {
        if facts.script(name.node()).is_some_and(|(path, _)| is_missing(&path)) && !name.starts_with('/') {
            report.push(Diagnostic::warning(
                Rule::MissingArtifact,
                name.span(),
                format!("the file `{name}` is missing"),
            ));
        }
    }
}
