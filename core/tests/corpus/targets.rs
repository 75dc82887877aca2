//! Compares Tela's verdict for each target with that of the tool itself, and gives the tools what Tela has rewritten.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tela_core::{Binaries, Edit, NameKind, Orchestrator, Reach};

use crate::cases::{self, Case};
use crate::figures::{SuccessRate, check_table};

/// The 1.x services.
fn services() -> Vec<&'static Case> {
    let is_service = |case: &&Case| {
        let text = String::from_utf8_lossy(&case.bytes);
        text.contains("\ntopology_template:") && text.contains("tosca_definitions_version")
    };
    cases::all().iter().filter(is_service).collect()
}

/// For each file, whether a tool accepts it. It is `None` if the tool would have to download something.
fn verdicts(tool: &str, files: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<Option<bool>> {
    let python = match tool {
        "xopera" => Path::new(&env::var("TELA_XOPERA").unwrap()).join("python"),
        _ => PathBuf::from(env::var("TELA_PYTHON").unwrap()),
    };
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tools/verdicts.py");
    let output = Command::new(python).arg(script).arg(tool).args(files).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    lines
        .lines()
        .map(|line| (!line.contains("URLException")).then(|| line == "accepted"))
        .collect()
}

fn verdicts_on_services(tool: &str) -> Vec<(&'static Case, bool)> {
    let verdicts = verdicts(tool, services().iter().map(|case| cases::root().join(&case.path)));
    assert_eq!(verdicts.len(), services().len());
    services()
        .into_iter()
        .zip(verdicts)
        .filter_map(|(case, verdict)| Some((case, verdict?)))
        .collect()
}

#[test]
#[ignore = "needs TELA_CORPUS"]
fn the_verdict_for_a_target_is_that_of_the_tool() {
    let mut rows = Vec::new();
    for target in Orchestrator::all() {
        let (mut of_accepted, mut of_refused) = (SuccessRate::default(), SuccessRate::default());
        for (case, is_accepted) in verdicts_on_services(target.id) {
            let mut project = case.project.clone();
            project.set_target(Some(target));
            // The corpus has no scripts.
            project.set_binaries(Some(Binaries::default()));
            let has_errors = !cases::errors(&project.analyse(&case.path).unwrap()).is_empty();
            if is_accepted {
                of_accepted.add(!has_errors)
            } else {
                of_refused.add(has_errors)
            }
        }
        rows.push(vec![target.label.to_owned(), of_accepted.cell(), of_refused.cell()]);
    }
    check_table(
        "targets",
        &[
            "Target",
            "It accepts, and Tela finds no error",
            "It refuses, and Tela finds an error",
        ],
        rows,
    );
}

#[test]
#[ignore = "needs TELA_CORPUS"]
fn tosca_parser_accepts_a_service_again_after_an_upgrade_and_an_export() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("exports");
    fs::create_dir_all(&folder).unwrap();

    let mut exports = Vec::new();
    for (number, (case, _)) in verdicts_on_services("tosca-parser")
        .into_iter()
        .filter(|&(_, is_accepted)| is_accepted)
        .enumerate()
    {
        let mut project = case.project.clone();
        for (path, source) in case.project.upgrade_where(&[&case.path], &|_| true).files {
            project.insert(&path, source);
        }
        let export = project.analyse(&case.path).unwrap().downgrade();
        let file = folder.join(format!("{number}.yaml"));
        fs::write(&file, export.as_ref().map_or("", |export| export.source.text())).unwrap();
        let is_clean = export.is_ok_and(|export| export.meaning_changes.is_empty() && export.errors.is_empty());
        exports.push((file, cases::errors(&case.analyse()).is_empty(), is_clean));
    }

    let accepted = verdicts("tosca-parser", exports.iter().map(|(file, ..)| file));
    let row = |label: &str, only_without_errors: bool| {
        let chosen = || {
            exports
                .iter()
                .zip(&accepted)
                .filter(|((_, has_no_errors, _), _)| *has_no_errors || !only_without_errors)
        };
        let still_accepted: SuccessRate = chosen().map(|(_, verdict)| *verdict == Some(true)).collect();
        let clean: SuccessRate = chosen().map(|((.., is_clean), _)| *is_clean).collect();
        vec![label.to_owned(), still_accepted.cell(), clean.cell()]
    };
    let rows = [
        row("All that tosca-parser accepts", false),
        row("Those in which Tela finds no error", true),
    ];
    check_table(
        "exports",
        &[
            "Services",
            "It accepts the export",
            "The export keeps the meaning and has no error",
        ],
        rows,
    );
}

/// Writes a service as one file, with or without a rename of its first node.
fn flattened(case: &Case, renames: bool) -> Option<String> {
    let mut project = case.project.clone();
    if renames {
        let analysis = case.analyse();
        let old = analysis.graph()?.nodes.first()?.name.clone();
        let rename = Edit::Rename {
            kind: NameKind::Node,
            new: format!("{old}_renamed"),
            old,
        };
        for (path, source) in analysis.edit(&rename, Reach::Ask).ok()?.files {
            project.insert(&path, source);
        }
    }
    Some(
        project
            .analyse(&case.path)?
            .flatten_standalone()
            .ok()?
            .source
            .text()
            .to_owned(),
    )
}

#[test]
#[ignore = "needs TELA_CORPUS"]
fn a_tool_accepts_a_service_again_after_flattening_and_renaming() {
    let mut rows = Vec::new();
    for tool in Orchestrator::all() {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("flattened").join(tool.id);
        fs::create_dir_all(&folder).unwrap();
        let mut accepted = verdicts_on_services(tool.id);
        accepted.retain(|&(case, is_accepted)| is_accepted && cases::errors(&case.analyse()).is_empty());

        let mut row = vec![tool.label.to_owned()];
        for renames in [false, true] {
            let mut files = Vec::new();
            for (number, text) in accepted
                .iter()
                .filter_map(|(case, _)| flattened(case, renames))
                .enumerate()
            {
                files.push(folder.join(format!("{number}-{renames}.yaml")));
                fs::write(&files[number], text).unwrap();
            }
            let rate: SuccessRate = verdicts(tool.id, files)
                .into_iter()
                .map(|verdict| verdict == Some(true))
                .collect();
            row.push(rate.cell());
        }
        rows.push(row);
    }
    check_table(
        "flattened",
        &["Tool", "Accepts it flattened", "Accepts it renamed and flattened"],
        rows,
    );
}
