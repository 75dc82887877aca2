//! Upgrading real services to TOSCA 2.0.

#[path = "../api/upgrading/independent_check.rs"]
mod independent_check;

use tela_core::Project;

use crate::cases::errors;
use crate::figures::SuccessRate;
use crate::{cases, figures, services_in_use};

/// The rest of each line from a `#` that could start a comment, sorted. Some are inside strings, which must stay too.
fn comments(text: &str) -> Vec<&str> {
    let mut comments = Vec::new();
    for line in text.lines() {
        let start = if line.starts_with('#') {
            Some(0)
        } else {
            line.find(" #").map(|space| space + 1)
        };
        if let Some(start) = start {
            comments.push(line[start..].trim_end());
        }
    }
    comments.sort();
    comments
}

/// Upgrades the file of one service and not its imports, as `tela upgrade FILE` does, and checks the result.
///
/// Returns whether the upgrade keeps the meaning and adds no error. Returns `None` for a file that does not count in
/// the figures, because it has errors, has no nodes or is 2.0 already.
fn upgrade_and_check(project: &Project, path: &str) -> Option<bool> {
    let before = project.analyse(path).unwrap();
    let old_text = project.source(path).unwrap().text();
    if !cases::has_editable_nodes(&before) || old_text.contains("tosca_2_0") {
        return None;
    }

    let upgrade = project.upgrade_where(&[path], &|candidate| candidate == path);
    let upgraded = independent_check::upgraded(project, &upgrade);
    assert_eq!(
        comments(upgraded.source(path).unwrap().text()),
        comments(old_text),
        "{path}"
    );
    if upgrade.meaning_changes.is_empty() {
        let differences = independent_check::unexpected_differences(project, &upgraded, path);
        assert!(differences.is_empty(), "{path}: {differences:#?}");
    }
    let after = upgraded.analyse(path).unwrap();
    assert_eq!(errors(&after).is_empty(), upgrade.errors.is_empty(), "{path}");

    if !errors(&before).is_empty() {
        return None;
    }
    for remark in upgrade.meaning_changes.iter().chain(&upgrade.errors) {
        println!(
            "{path}: {}:{}: {}",
            remark.region.file, remark.region.start.line, remark.message
        );
    }
    Some(upgrade.keeps_meaning())
}

#[test]
#[ignore = "needs the corpus"]
fn each_upgrade_keeps_the_meaning_or_says_where_it_does_not() {
    let corpus: SuccessRate = cases::all()
        .iter()
        .filter_map(|case| upgrade_and_check(&case.project, &case.path))
        .collect();
    let in_use: SuccessRate = services_in_use::entry_files()
        .filter_map(|(project, path)| upgrade_and_check(project, &path))
        .collect();

    let rows =
        [("The corpus", corpus), ("Services in use", in_use)].map(|(set, rate)| vec![set.to_owned(), rate.cell()]);
    figures::check_table("upgrading", &["Set", "Of those with no error, go through"], rows);
}

#[test]
#[ignore = "needs the corpus"]
fn an_upgrade_keeps_the_comments_of_every_file_and_a_second_one_changes_nothing() {
    let mut upgraded_files = 0;
    for case in cases::all().iter().filter(|case| !case.text().contains("tosca_2_0")) {
        let upgrade = case.project.upgrade(&[&case.path]);
        for (path, source) in &upgrade.files {
            // An upgrade may also add a file.
            if let Some(old) = case.project.source(path) {
                assert_eq!(comments(source.text()), comments(old.text()), "{path}");
                upgraded_files += 1;
            }
        }

        let again = independent_check::upgraded(&case.project, &upgrade).upgrade(&[&case.path]);
        assert_eq!((again.files, again.remarks), (Vec::new(), Vec::new()), "{}", case.path);
    }
    assert!(upgraded_files > 100, "only {upgraded_files} files were upgraded");
}
