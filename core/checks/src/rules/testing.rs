//! A test of a check is a small file with the expected messages beside the lines at fault.

use tela_text::Severity;
use tela_tosca::project::ProjectFiles;

use crate::summary;

/// Each problem must be quoted after `#!` on its line as `rule: message`, with `(warning)` before the colon if it is
/// one, and any help after ` | `.
#[track_caller]
pub(crate) fn assert_problems(text: &str) {
    assert_problems_in(&[("main.yaml", text)]);
}

#[track_caller]
pub(crate) fn assert_problems_in(files: &[(&str, &str)]) {
    let mut project = ProjectFiles::new();
    let mut expected = Vec::new();
    for (path, text) in files {
        project.insert(path, *text);
        for (line, text) in (1..).zip(text.lines()) {
            expected.extend(
                text.split("#! ")
                    .skip(1)
                    .map(|problem| format!("{path}:{line} {}", problem.trim_end())),
            );
        }
    }
    let service = project.load_service(files[0].0).unwrap();
    let mut found = Vec::new();
    for diagnostic in summary::check(service.model()) {
        let region = service.model().region(diagnostic.span);
        let severity = match diagnostic.severity {
            Severity::Warning => " (warning)",
            Severity::Error => "",
        };
        let help = diagnostic.help.map_or(String::new(), |help| format!(" | {help}"));
        found.push(format!(
            "{}:{} {}{severity}: {}{help}",
            region.file,
            region.start.line,
            diagnostic.rule.id(),
            diagnostic.message
        ));
    }
    assert_eq!(found, expected);
}

/// The message of each problem of `main.yaml`, for a test that needs more of a project than its texts.
pub(crate) fn messages(project: &ProjectFiles) -> Vec<String> {
    let service = project.load_service("main.yaml").unwrap();
    let diagnostics = summary::check(service.model());
    diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
}
