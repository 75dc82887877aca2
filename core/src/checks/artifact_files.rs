//! An artifact's file is not in the folder or the archive. Of a file that is opened alone, nothing is known.

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule};

pub(super) fn check(facts: Facts, report: &mut Report) {
    let project = &facts.types.scope.project;
    for name in facts.topology.artifact_files.iter().filter(|_| project.binaries.is_some()) {
        if facts.script(name.node()).is_some_and(|(path, _)| !project.has(&path)) && !name.starts_with('/') {
            report.push(Diagnostic::warning(
                Rule::MissingArtifact,
                name.span(),
                format!("the file `{name}` is missing"),
            ));
        }
    }
}
