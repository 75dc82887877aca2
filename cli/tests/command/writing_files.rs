//! A command that rewrites files changes all of them or none, whatever the disk or the terminal does.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;

use crate::examples::HEADER_1_3;
use crate::scratch_folder::Status::{CannotRun, InputHasErrors, Success};
use crate::scratch_folder::{Run, ScratchFolder, Status, assert_contains, assert_starts_with, tela_path};

/// Commands that change both files of [`two_files`], each with its exit status when it can write them. The upgrade
/// leaves the misspelt type in place, which is an error.
const REWRITES: [(&str, Status); 3] = [
    ("rename . type Web Site", Success),
    ("fix . --unsafe", Success),
    ("upgrade . --write", InputHasErrors),
];

/// A service and its types. `types.yaml` is written last, and has many comments that make it large even when packed.
fn two_files() -> ScratchFolder {
    let nodes = "topology_template:\n  node_templates:\n    a: { type: Web }\n    b: { type: Compuet }\n";
    let padding: String = (0..2000)
        .map(|line| format!("# {:x}\n", line * 2_654_435_761_u64))
        .collect();
    ScratchFolder::new(&[
        ("main.yaml", &format!("{HEADER_1_3}imports: [types.yaml]\n{nodes}")),
        (
            "types.yaml",
            &format!("{HEADER_1_3}node_types:\n  Web: {{ derived_from: Compuet }}\n{padding}"),
        ),
    ])
}

/// The content of each file in a folder. It includes hidden files, so that a leftover temporary file shows.
type Snapshot = BTreeMap<PathBuf, Vec<u8>>;

fn snapshot(folder: &ScratchFolder) -> Snapshot {
    let paths = fs::read_dir(folder.root()).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

/// The names of the files that are new or have another content than in a snapshot.
fn changed_files(folder: &ScratchFolder, before: &Snapshot) -> Vec<String> {
    let mut names = Vec::new();
    for (path, bytes) in snapshot(folder) {
        if before.get(&path) != Some(&bytes) {
            names.push(path.file_name().unwrap().to_str().unwrap().to_owned());
        }
    }
    names
}

#[test]
fn a_write_that_runs_out_of_room_changes_nothing() {
    for arguments in REWRITES
        .map(|(arguments, _)| arguments)
        .into_iter()
        .chain(["pack . -o old.csar"])
    {
        let folder = two_files();
        folder.write("old.csar", "an earlier result");
        let before = snapshot(&folder);

        // The limit on the size of a file lets `main.yaml` be written, but not `types.yaml` or the archive.
        let script = format!("ulimit -f 2; exec \"$0\" {arguments}");
        let printed = Run(folder
            .command("sh")
            .args(["-c", &script, tela_path()])
            .output()
            .unwrap())
        .exits_with(CannotRun);
        assert_starts_with(&printed, "tela: cannot write ");
        assert!(printed.ends_with("; no file was changed\n"), "{printed}");
        assert_eq!(snapshot(&folder), before, "{arguments}");
    }
}

#[test]
fn one_read_only_file_stops_the_whole_change() {
    for (arguments, _) in REWRITES {
        let folder = two_files();
        fs::set_permissions(folder.path("types.yaml"), Permissions::from_mode(0o444)).unwrap();
        let before = snapshot(&folder);

        let printed = tela_as_ordinary_user(&folder, arguments).exits_with(CannotRun);
        assert_eq!(
            printed,
            "tela: cannot write types.yaml: it is read-only; no file was changed\n"
        );
        assert_eq!(snapshot(&folder), before);
    }
}

/// Root may write any file. So if the tests run as root, this runs the command as a user who owns only the folder.
fn tela_as_ordinary_user(folder: &ScratchFolder, arguments: &str) -> Run {
    const NOBODY: u32 = 65534;

    // That user may have no access to the checkout, and so gets a copy of the command.
    let programs = ScratchFolder::new(&[]);
    fs::set_permissions(programs.root(), Permissions::from_mode(0o755)).unwrap();
    programs.run("cp", &[tela_path(), "tela"]);

    let mut command = folder.command(programs.path("tela"));
    let is_root = fs::metadata(folder.root()).unwrap().uid() == 0;
    if is_root {
        for path in snapshot(folder).into_keys().chain([folder.root().to_owned()]) {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    Run(command.args(arguments.split(' ')).output().unwrap())
}

#[test]
fn a_change_is_made_in_full_when_nobody_reads_the_output() {
    for (arguments, status) in REWRITES {
        let folder = two_files();
        let before = snapshot(&folder);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);

        let mut command = folder.command(tela_path());
        command
            .args(arguments.split(' '))
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status as i32), "{arguments}");
        assert_eq!(
            changed_files(&folder, &before),
            ["main.yaml", "types.yaml"],
            "{arguments}"
        );
    }
}

#[test]
fn what_an_editor_saves_while_the_command_runs_is_not_overwritten() {
    for (arguments, _) in REWRITES {
        let folder = two_files();
        // The command reads the values of the inputs after the sources. A named pipe makes it wait at that point.
        folder.run("mkfifo", &["values"]);
        let mut command = folder.command(tela_path());
        command.args(arguments.split(' ')).args(["--inputs", "values"]);
        let child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = File::options().write(true).open(folder.path("values")).unwrap();

        folder.write("types.yaml", folder.read("types.yaml") + "# saved meanwhile\n");
        let before = snapshot(&folder);
        pipe.write_all(b"{}").unwrap();
        drop(pipe);

        let printed = Run(child.wait_with_output().unwrap()).exits_with(CannotRun);
        assert_eq!(
            printed,
            "tela: types.yaml has changed since it was read; no file was changed\n"
        );
        assert_eq!(snapshot(&folder), before);
    }
}

#[test]
fn a_file_keeps_its_mode_and_a_symlink_stays_a_symlink() {
    for (arguments, status) in REWRITES {
        let folder = two_files();
        fs::rename(folder.path("types.yaml"), folder.path("types.txt")).unwrap();
        symlink("types.txt", folder.path("types.yaml")).unwrap();
        fs::set_permissions(folder.path("main.yaml"), Permissions::from_mode(0o750)).unwrap();
        let before = snapshot(&folder);

        folder.tela(arguments).exits_with(status);
        assert_eq!(
            changed_files(&folder, &before),
            ["main.yaml", "types.txt", "types.yaml"],
            "{arguments}"
        );
        assert!(folder.path("types.yaml").is_symlink());
        assert_eq!(
            fs::metadata(folder.path("main.yaml")).unwrap().permissions().mode() & 0o777,
            0o750
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_stops_a_rename_and_an_upgrade() {
    let start = format!("{HEADER_1_3}imports: [types.yaml]\nnode_types:\n  A: {{ derived_from: Web }}\n");
    for (ending, cause) in [
        (&b"  B: ["[..], "(line 5: "),
        (b"# caf\xE9", "(line 5 has bytes that are not UTF-8"),
    ] {
        for arguments in ["rename . type Web Site", "upgrade . --write"] {
            let folder = two_files();
            folder.write("more.yaml", [start.as_bytes(), ending].concat());
            let before = snapshot(&folder);

            let printed = folder.tela(arguments).exits_with(CannotRun);
            assert_starts_with(&printed.replace('`', ""), "tela: more.yaml ");
            assert_contains(&printed, &[cause]);
            assert_eq!(snapshot(&folder), before);
        }
    }
}
