//! Upgrading real services to TOSCA 2.0.

use tela_core::Project;

use crate::cases::{self, errors};
use crate::field;
use crate::figures::{self, Share};

#[path = "../api/upgrading/witness.rs"]
mod witness;

/// What follows a `#` on each line. Some of it is inside strings, which have to stay too.
fn comments(text: &str) -> Vec<&str> {
    let starts = |line: &str, at: usize| line[..at].is_empty() || line[..at].ends_with(' ');
    let comment = |line| {
        str::match_indices(line, '#')
            .find(|&(at, _)| starts(line, at))
            .map(|(at, _)| line[at..].trim_end())
    };
    let mut all: Vec<&str> = text.lines().filter_map(comment).collect();
    all.sort();
    all
}

/// Upgrades the file of a service, as the command does with no flag. Gives whether that goes through, or None for a
/// file with errors, with no nodes, or of 2.0.
fn goes_through(project: &Project, path: &str) -> Option<bool> {
    let before = project.analyse(path)?;
    let has_nodes = before.graph().is_some_and(|graph| !graph.nodes.is_empty());
    if !has_nodes || project.source(path)?.text().contains("tosca_2_0") {
        return None;
    }
    let upgrade = project.upgrade_where(&[path], &|other| other == path);
    let new = witness::upgraded(project, &upgrade);
    assert_eq!(
        comments(new.source(path)?.text()),
        comments(project.source(path)?.text()),
        "{path}"
    );
    if upgrade.changes.is_empty() {
        assert_eq!(witness::differences(project, &new, path), [""; 0], "{path}");
    }
    assert_eq!(
        errors(&new.analyse(path)?).is_empty(),
        upgrade.errors.is_empty(),
        "{path}"
    );
    let had_errors = !errors(&before).is_empty();
    for remark in upgrade.changes.iter().chain(&upgrade.errors).filter(|_| !had_errors) {
        println!(
            "{path}: {}:{}: {}",
            remark.region.file, remark.region.start.line, remark.message
        );
    }
    (!had_errors).then(|| upgrade.keeps_meaning())
}

#[test]
#[ignore = "needs the corpus"]
fn each_service_keeps_its_meaning_or_says_where_not() {
    let public = Share::from_iter(
        cases::all()
            .iter()
            .filter_map(|case| goes_through(&case.project, &case.path)),
    );
    let in_use = Share::from_iter(field::entry_files().filter_map(|(project, path)| goes_through(project, &path)));
    let rows =
        [("The corpus", public), ("Services in use", in_use)].map(|(set, share)| vec![set.to_owned(), share.cell()]);
    figures::table("upgrading", &["Set", "Of those with no error, go through"], rows);
}

#[test]
#[ignore = "needs the corpus"]
fn any_file_upgrades_whole_and_only_once() {
    for case in cases::all().iter().filter(|case| !case.text().contains("tosca_2_0")) {
        let mut project = case.project.clone();
        for (path, source) in project.upgrade(&[&case.path]).files {
            let old = case.project.source(&path).map_or("", |old| old.text());
            assert!(old.is_empty() || comments(source.text()) == comments(old), "{path}");
            project.insert(&path, source);
        }
        let again = project.upgrade(&[&case.path]);
        assert_eq!((again.files, again.remarks), (Vec::new(), Vec::new()), "{}", case.path);
    }
}
