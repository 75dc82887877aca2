//! `tela merge`, by itself and as the merge driver of git.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod support;

use std::fs;
use std::process::Command;

use support::{folder_with, tela};
use tempfile::TempDir;

const BASE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types/elsewhere.yaml]
topology_template:
  node_templates:
    server:
      type: Machine
      properties:
        size: 1
";

/// Whether it succeeded. The user's own configuration is kept out.
fn git(folder: &TempDir, arguments: &[&str]) -> bool {
    let driver = format!(
        "merge.tela.driver='{}' merge %O %A %B -o %A",
        env!("CARGO_BIN_EXE_tela")
    );
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap());
    command.env("GIT_CONFIG_NOSYSTEM", "1");
    command
        .args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.org",
            "-c",
            &driver,
        ])
        .args(arguments);
    command.output().unwrap().status.success()
}

/// Whether git merged two branches by itself, and the repository afterwards.
fn merge_branches(ours: &str, theirs: &str) -> (bool, TempDir) {
    let folder = folder_with(&[(".gitattributes", "*.yaml merge=tela\n")]);
    let commit = |text: &str| {
        fs::write(folder.path().join("shop.yaml"), text).unwrap();
        assert!(git(&folder, &["add", "."]) && git(&folder, &["commit", "-m", "Change the shop"]));
    };
    assert!(git(&folder, &["init", "-b", "ours"]));
    commit(BASE);
    assert!(git(&folder, &["checkout", "-b", "theirs"]));
    commit(theirs);
    assert!(git(&folder, &["checkout", "ours"]));
    commit(ours);
    (git(&folder, &["merge", "--no-edit", "theirs"]), folder)
}

fn shop(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join("shop.yaml")).unwrap()
}

#[test]
fn git_merges_a_rename_and_two_new_nodes() {
    let [cache, web] = [
        "    cache: { type: Cache }\n",
        "    # New.\n    web: { type: Web, requirements: [host: server] }\n",
    ];
    let (is_clean, folder) = merge_branches(&[BASE, cache].concat().replace("server", "vm"), &[BASE, web].concat());
    assert_eq!(
        (is_clean, shop(&folder)),
        (true, [BASE, cache, web].concat().replace("server", "vm"))
    );
}

#[test]
fn git_stops_at_a_conflict_which_check_then_names() {
    let (is_clean, folder) = merge_branches(&BASE.replace("size: 1", "size: 2"), &BASE.replace("size: 1", "size: 3"));
    let markers = "<<<<<<< ours\n        size: 2\n=======\n        size: 3\n>>>>>>> theirs\n";
    assert_eq!(
        (is_clean, shop(&folder)),
        (false, BASE.replace("        size: 1\n", markers))
    );
    let (status, output) = tela(&folder, "check shop.yaml");
    assert!(
        status == 1 && output.contains("error[merge-conflict]") && output.contains("shop.yaml:8"),
        "{output}"
    );
}

#[test]
fn the_result_is_printed_and_the_status_tells_of_conflicts() {
    let folder = folder_with(&[
        ("base", "a\nb\nc\n"),
        ("ours", "A\nb\nc\n"),
        ("theirs", "a\nb\nC\n"),
        ("other", "b\nc\n"),
    ]);
    assert_eq!(tela(&folder, "merge base ours theirs"), (0, "A\nb\nC\n".to_owned()));
    assert_eq!(
        tela(&folder, "merge base ours other -o new"),
        (1, "tela: the result has a conflict at line 1\n".to_owned())
    );
    let (status, output) = tela(&folder, "merge base ours absent -o ours");
    assert!(status == 2 && output.contains("cannot read absent"), "{output}");
}
