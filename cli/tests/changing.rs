//! A change reaches all its files or none, whatever the disk or the terminal does.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod support;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use support::{folder_with, tela};
use tempfile::TempDir;

const TELA: &str = env!("CARGO_BIN_EXE_tela");
/// Each of them changes both files of [`folder`].
const CHANGES: [&str; 3] = ["rename . type Web Site", "fix . --unsafe", "upgrade . --write"];

/// The file that is written last is the larger one.
fn folder() -> TempDir {
    let head = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    let nodes = "topology_template:\n  node_templates:\n    a: { type: Web }\n    b: { type: Compuet }\n";
    let padding = Vec::from_iter((0..2000).map(|line| format!("# {:x}\n", line * 2_654_435_761_u64))).concat();
    folder_with(&[
        ("main.yaml", &format!("{head}imports: [types.yaml]\n{nodes}")),
        (
            "types.yaml",
            &format!("{head}node_types:\n  Web: {{ derived_from: Compuet }}\n{padding}"),
        ),
    ])
}

/// Hidden files too, so that a temporary one shows.
fn snapshot(folder: &TempDir) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

fn count_changed(before: &BTreeMap<PathBuf, Vec<u8>>, folder: &TempDir) -> usize {
    snapshot(folder)
        .iter()
        .filter(|(path, bytes)| before.get(*path) != Some(bytes))
        .count()
}

#[test]
fn a_write_that_runs_out_of_room_changes_nothing() {
    for arguments in CHANGES.into_iter().chain(["pack . -o old.csar"]) {
        let folder = folder();
        fs::write(folder.path().join("old.csar"), "an earlier result").unwrap();
        let before = snapshot(&folder);
        let script = format!("ulimit -f 2; exec \"$0\" {arguments}");
        let output = Command::new("sh")
            .args(["-c", &script, TELA])
            .current_dir(&folder)
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}: {printed}");
        assert!(
            printed.starts_with("tela: cannot write ") && printed.ends_with("; no file was changed\n"),
            "{printed}"
        );
        assert_eq!(snapshot(&folder), before, "{arguments}");
    }
}

#[test]
fn one_read_only_file_stops_the_whole_change() {
    for arguments in CHANGES {
        let folder = folder();
        fs::set_permissions(folder.path().join("types.yaml"), Permissions::from_mode(0o444)).unwrap();
        let before = snapshot(&folder);
        let refusal = "tela: cannot write types.yaml: it is read-only; no file was changed\n";
        let output = tela_as_ordinary_user(&folder, arguments);
        assert_eq!(
            (output.status.code(), String::from_utf8(output.stderr).unwrap()),
            (Some(2), refusal.to_owned())
        );
        assert_eq!(snapshot(&folder), before);
    }
}

/// Root may write any file, so in its place the command runs as a user who owns the folder and nothing else.
fn tela_as_ordinary_user(folder: &TempDir, arguments: &str) -> Output {
    const NOBODY: u32 = 65534;
    // That user may have no access to the checkout.
    let programs = tempfile::tempdir().unwrap();
    fs::set_permissions(&programs, Permissions::from_mode(0o755)).unwrap();
    assert!(
        Command::new("cp")
            .arg(TELA)
            .arg(programs.path())
            .status()
            .unwrap()
            .success()
    );
    let mut command = Command::new(programs.path().join("tela"));
    if fs::metadata(folder).unwrap().uid() == 0 {
        for path in snapshot(folder).into_keys().chain([folder.path().to_owned()]) {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    command.current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

#[test]
fn a_rename_of_a_shared_definition_reaches_the_services_beside_the_file() {
    let head = "tosca_definitions_version: tosca_2_0\n";
    let service = |import: &str| {
        format!("{head}imports: [{import}]\nservice_template:\n  node_templates:\n    a: {{ type: Web }}\n")
    };
    let types = format!("{head}node_types:\n  Web: {{}}\n");
    let folder = folder_with(&[
        ("main.yaml", &service("lib/types.yaml")),
        ("second.yaml", &service("lib/types.yaml")),
        ("unrelated.yaml", &service("other.yaml")),
        ("lib/types.yaml", &types),
        ("other.yaml", &types),
        ("notes.yaml", "Web: [is not TOSCA"),
    ]);
    assert_eq!(tela(&folder, "rename main.yaml type Web Site").0, 0);
    let is_renamed = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap().contains("Site");
    assert_eq!(
        ["main.yaml", "second.yaml", "lib/types.yaml"].map(is_renamed),
        [true; 3]
    );
    assert_eq!(
        ["unrelated.yaml", "other.yaml", "notes.yaml"].map(is_renamed),
        [false; 3]
    );
}

#[test]
fn a_change_is_made_in_full_when_nobody_reads_the_output() {
    for arguments in CHANGES {
        let (folder, (reader, writer)) = (folder(), std::io::pipe().unwrap());
        let before = snapshot(&folder);
        drop(reader);
        let mut command = Command::new(TELA);
        command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        assert_eq!(
            command.status().unwrap().code(),
            Some(tela(&self::folder(), arguments).0),
            "{arguments}"
        );
        assert_eq!(count_changed(&before, &folder), 2, "{arguments}");
    }
}

#[test]
fn what_an_editor_saves_meanwhile_is_not_overwritten() {
    for arguments in CHANGES {
        let folder = folder();
        // The command reads the values after the sources, and waits here until they come.
        let values = folder.path().join("values");
        assert!(Command::new("mkfifo").arg(&values).status().unwrap().success());
        let mut command = Command::new(TELA);
        command
            .args(arguments.split(' '))
            .args(["--inputs", "values"])
            .current_dir(&folder);
        let child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = fs::File::options().write(true).open(&values).unwrap();
        let mut types = fs::File::options()
            .append(true)
            .open(folder.path().join("types.yaml"))
            .unwrap();
        types.write_all(b"# saved meanwhile\n").unwrap();
        let before = snapshot(&folder);
        pipe.write_all(b"{}").unwrap();
        drop(pipe);

        let output = child.wait_with_output().unwrap();
        let refusal = "tela: types.yaml has changed since it was read; no file was changed\n";
        assert_eq!(
            (output.status.code(), String::from_utf8(output.stderr).unwrap().as_str()),
            (Some(2), refusal)
        );
        assert_eq!(snapshot(&folder), before);
    }
}

#[test]
fn a_file_keeps_its_mode_and_a_link_stays_a_link() {
    for arguments in CHANGES {
        let folder = folder();
        let path = |name: &str| folder.path().join(name);
        fs::rename(path("types.yaml"), path("types.txt")).unwrap();
        symlink("types.txt", path("types.yaml")).unwrap();
        fs::set_permissions(path("main.yaml"), Permissions::from_mode(0o750)).unwrap();
        let before = snapshot(&folder);
        tela(&folder, arguments);
        assert_eq!(count_changed(&before, &folder), 3, "{arguments}");
        assert!(path("types.yaml").is_symlink());
        assert_eq!(
            fs::metadata(path("main.yaml")).unwrap().permissions().mode() & 0o777,
            0o750
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_stops_a_rename_and_an_upgrade() {
    let head = "tosca_definitions_version: tosca_simple_yaml_1_3\nimports: [types.yaml]\nnode_types:\n  A: { derived_from: Web }\n";
    for (ending, cause) in [
        (&b"  B: ["[..], "(line 5: "),
        (b"# caf\xE9", "(line 5 has bytes that are not UTF-8"),
    ] {
        for arguments in ["rename . type Web Site", "upgrade . --write"] {
            let folder = folder();
            fs::write(folder.path().join("more.yaml"), [head.as_bytes(), ending].concat()).unwrap();
            let before = snapshot(&folder);
            let (status, printed) = tela(&folder, arguments);
            let is_named = printed.replace('`', "").starts_with("tela: more.yaml ");
            assert!(status == 2 && is_named && printed.contains(cause), "{printed}");
            assert_eq!(snapshot(&folder), before);
        }
    }
}
