//! Runs the checks in tests. A test is a small TOSCA file with the expected problems beside the faulty lines.

use tela_text::Severity;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::ProjectFiles;
use tela_tosca::topology::SemanticModel;

use crate::summary;

/// Asserts that a file has exactly the problems that its comments announce.
///
/// An error is announced on its line as `#! rule-id: message`, and a warning as `#! rule-id (warning): message`. The
/// help, if there is any, follows after ` | `.
#[track_caller]
pub(crate) fn assert_problems(text: &str) {
    assert_problems_in(&[("main.yaml", text)]);
}

/// Like [`assert_problems`], for several files, each given as its path and its text. The first is the entry file.
#[track_caller]
pub(crate) fn assert_problems_in(files: &[(&str, &str)]) {
    let mut project = ProjectFiles::new();
    let mut expected = Vec::new();
    for (path, text) in files {
        project.insert(path, *text);
        for (line_number, line) in (1..).zip(text.lines()) {
            for problem in line.split("#! ").skip(1) {
                expected.push(format!("{path}:{line_number} {}", problem.trim_end()));
            }
        }
    }

    let (entry_path, _) = files[0];
    let service = project.load_service(entry_path).unwrap();
    let model = service.model();
    let found: Vec<String> = summary::check(model)
        .iter()
        .map(|diagnostic| describe(model, diagnostic))
        .collect();
    assert_eq!(found, expected);
}

/// Writes a diagnostic as `path:line rule-id (warning): message | help`.
fn describe(model: SemanticModel, diagnostic: &Diagnostic) -> String {
    let region = model.region(diagnostic.span);
    let rule = diagnostic.rule_id();
    let severity = match diagnostic.severity {
        Severity::Warning => " (warning)",
        Severity::Error => "",
    };
    let help = diagnostic
        .help
        .as_ref()
        .map_or(String::new(), |help| format!(" | {help}"));
    format!(
        "{}:{} {rule}{severity}: {}{help}",
        region.file, region.start.line, diagnostic.message
    )
}

/// The message of each problem of `main.yaml`. This is for tests that have to set up the project themselves.
pub(crate) fn problem_messages(project: &ProjectFiles) -> Vec<String> {
    let service = project.load_service("main.yaml").unwrap();
    let diagnostics = summary::check(service.model());
    diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
}
