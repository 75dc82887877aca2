//! `tela merge`, by itself and as a merge driver of git.

use crate::scratch_folder::Status::{CannotRun, InputHasErrors};
use crate::scratch_folder::{Run, ScratchFolder, assert_contains, assert_starts_with, tela_path};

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

/// Runs git with Tela as the merge driver `tela`, and without the user's own configuration.
fn git(folder: &ScratchFolder, arguments: &[&str]) -> Run {
    let driver = format!("merge.tela.driver='{}' merge %O %A %B -o %A", tela_path());
    let mut command = folder.command("git");
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
        "-c",
        &driver,
    ]);
    Run(command.args(arguments).output().unwrap())
}

/// A repository in which the branches `ours` and `theirs` have each changed `shop.yaml` from [`BASE`]. `ours` is
/// checked out.
fn repository_with_branches(ours: &str, theirs: &str) -> ScratchFolder {
    let folder = ScratchFolder::new(&[(".gitattributes", "*.yaml merge=tela\n")]);
    let commit = |text: &str| {
        folder.write("shop.yaml", text);
        git(&folder, &["add", "."]).succeeds();
        git(&folder, &["commit", "-m", "Change the shop"]).succeeds();
    };
    git(&folder, &["init", "-b", "ours"]).succeeds();
    commit(BASE);
    git(&folder, &["checkout", "-b", "theirs"]).succeeds();
    commit(theirs);
    git(&folder, &["checkout", "ours"]).succeeds();
    commit(ours);
    folder
}

#[test]
fn git_merges_a_rename_and_two_new_nodes() {
    let cache = "    cache: { type: Cache }\n";
    let web = "    # New.\n    web: { type: Web, requirements: [host: server] }\n";
    let ours = [BASE, cache].concat().replace("server", "vm");
    let folder = repository_with_branches(&ours, &[BASE, web].concat());

    git(&folder, &["merge", "--no-edit", "theirs"]).succeeds();
    assert_eq!(
        folder.read("shop.yaml"),
        [BASE, cache, web].concat().replace("server", "vm")
    );
}

#[test]
fn git_stops_at_a_conflict_which_check_then_names() {
    let folder = repository_with_branches(&BASE.replace("size: 1", "size: 2"), &BASE.replace("size: 1", "size: 3"));
    // Git has the same status for a conflict as Tela.
    git(&folder, &["merge", "--no-edit", "theirs"]).exits_with(InputHasErrors);
    let markers = "<<<<<<< ours\n        size: 2\n=======\n        size: 3\n>>>>>>> theirs\n";
    assert_eq!(folder.read("shop.yaml"), BASE.replace("        size: 1\n", markers));

    let printed = folder.tela("check shop.yaml").exits_with(InputHasErrors);
    assert_contains(&printed, &["error[merge-conflict]", "shop.yaml:8"]);
}

#[test]
fn the_result_is_printed_and_the_status_tells_of_conflicts() {
    let folder = ScratchFolder::new(&[
        ("base", "a\nb\nc\n"),
        ("ours", "A\nb\nc\n"),
        ("theirs", "a\nb\nC\n"),
        ("other", "b\nc\n"),
    ]);
    assert_eq!(folder.tela("merge base ours theirs").succeeds(), "A\nb\nC\n");
    assert_eq!(
        folder.tela("merge base ours other -o new").exits_with(InputHasErrors),
        "tela: the result has a conflict at line 1\n"
    );
    assert_starts_with(&folder.read("new"), "<<<<<<< ours\nA\n");

    let printed = folder.tela("merge base ours absent -o ours").exits_with(CannotRun);
    assert_contains(&printed, &["cannot read absent"]);
    assert_eq!(folder.read("ours"), "A\nb\nc\n");
}
