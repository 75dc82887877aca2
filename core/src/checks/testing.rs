//! A test of a check is a small file with the expected messages beside the lines at fault.

use crate::Project;

/// Each problem must be quoted after `#!` on its line as `rule: message`, with `(warning)` before the colon if it is
/// one, and any help after ` | `.
#[track_caller]
pub(crate) fn assert_problems(text: &str) {
    assert_problems_in(&[("main.yaml", text)]);
}

#[track_caller]
pub(crate) fn assert_problems_in(files: &[(&str, &str)]) {
    let mut project = Project::new();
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
    let problems = project.analyse(files[0].0).unwrap().problems();
    let found = problems.iter().map(|problem| {
        let severity = if problem.severity == crate::Severity::Warning {
            " (warning)"
        } else {
            ""
        };
        let help = problem.help.as_ref().map_or(String::new(), |help| format!(" | {help}"));
        format!(
            "{}:{} {}{severity}: {}{help}",
            problem.region.file, problem.region.start.line, problem.rule, problem.message
        )
    });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}
