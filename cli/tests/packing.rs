//! `tela pack`, with git, tar and Python as witnesses.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod support;

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use support::{folder_with, tela};
use tempfile::TempDir;

const SERVICE: &str = "tosca_definitions_version: tosca_2_0\n";
const KEY: &str = "-----BEGIN RSA PRIVATE KEY-----\nfake\n-----END RSA PRIVATE KEY-----\n";

/// The lines that another program prints.
fn run(folder: &TempDir, program: &str, arguments: &[&str]) -> Vec<String> {
    let output = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

fn packed(folder: &TempDir) -> Vec<String> {
    run(folder, "tar", &["-tf", "out.tar"])
}

fn naming(file: &str) -> String {
    let types = "artifact_types: { File: {} }\nnode_types:\n  A:\n";
    format!("{SERVICE}{types}    artifacts: {{ a: {{ type: File, file: {file} }} }}\n")
}

#[test]
fn secrets_stay_behind_and_are_named() {
    let folder = folder_with(&[
        (".git/info/exclude", "notes.txt"),
        (".gitignore", "/shop/inputs.yaml\n"),
        ("outside.txt", "fake secret"),
        ("shop/.env", "TOKEN=fake"),
        ("shop/.opera/state", ""),
        ("shop/.scripts/create.sh", ""),
        ("shop/.scripts/scratch.sh", ""),
        ("shop/deploy", KEY),
        ("shop/files/a.txt", ""),
        ("shop/inputs.yaml", "password: fake"),
        ("shop/main.yaml", &naming(".scripts/create.sh")),
        ("shop/notes.txt", ""),
    ]);
    let links = [
        ("config", ".env"),
        ("files/loop", ".."),
        ("gone", "nowhere"),
        ("same", "files"),
        ("state", ".opera"),
        ("up", ".."),
        ("far.txt", "../outside.txt"),
    ];
    for (link, target) in links {
        symlink(target, folder.path().join("shop").join(link)).unwrap();
    }
    let notes = "\
note: left out shop/.env (hidden)
note: left out shop/.opera/ (hidden)
note: left out the rest of shop/.scripts/ (hidden)
note: left out shop/config (hidden)
note: left out shop/deploy (a private key)
note: left out shop/far.txt (a link that leaves the folder)
note: left out shop/gone (a link that leads nowhere)
note: left out shop/inputs.yaml (ignored by git)
note: left out shop/notes.txt (ignored by git)
note: left out shop/state/ (hidden)
note: left out shop/up (a link that leaves the folder)
";
    assert_eq!(tela(&folder, "pack shop -o out.tar"), (0, notes.to_owned()));
    assert_eq!(
        packed(&folder),
        [".scripts/create.sh", "files/a.txt", "main.yaml", "same/a.txt"]
    );

    tela(
        &folder,
        "pack shop -o out.tar --include shop/.env --include shop/far.txt",
    );
    assert_eq!(
        packed(&folder),
        [".env", ".scripts/create.sh", "files/a.txt", "main.yaml", "same/a.txt"]
    );
    assert_eq!(tela(&folder, "pack shop -o out.tar --include outside.txt").0, 2);
}

#[test]
fn a_link_to_outside_is_not_followed_even_for_the_service() {
    let folder = folder_with(&[
        ("private/a.txt", "fake secret"),
        ("shop/main.yaml", &naming("files/a.txt")),
    ]);
    symlink("../private", folder.path().join("shop/files")).unwrap();
    let printed = "note: left out shop/files (a link that leaves the folder)\n";
    assert_eq!(tela(&folder, "pack shop -o out.tar"), (0, printed.to_owned()));
    assert_eq!(packed(&folder), ["main.yaml"]);
}

#[test]
fn the_archive_is_what_its_name_says_and_has_the_run_bits() {
    let long = format!("shop/{}/tool", "deep".repeat(40));
    let folder = folder_with(&[("shop/main.yaml", SERVICE), (&long, "\0")]);
    fs::set_permissions(folder.path().join(&long), Permissions::from_mode(0o700)).unwrap();
    let zip = "import zipfile; [print(f'{e.external_attr >> 16 & 0o777:o}', e.filename) for e in zipfile.ZipFile(name).filelist]";
    let tar =
        |mode: &str| format!("import tarfile; [print(f'{{e.mode:o}}', e.name) for e in tarfile.open(name, '{mode}')]");
    for (name, script) in [
        ("a.csar", zip.to_owned()),
        ("a.tar", tar("r:")),
        ("a.TGZ", tar("r:gz")),
        ("a.tar.gz", tar("r:gz")),
    ] {
        assert_eq!(tela(&folder, &format!("pack shop -o {name}")), (0, String::new()));
        let listed = run(&folder, "python3", &["-c", &format!("name = '{name}'; {script}")]);
        assert_eq!(
            listed,
            [format!("755 {}", &long["shop/".len()..]), "644 main.yaml".to_owned()],
            "{name}"
        );
    }
    for name in ["a.tar.xz", "a.yaml"] {
        assert_eq!(tela(&folder, &format!("pack shop -o {name}")).0, 2);
        assert!(!folder.path().join(name).exists());
    }
}

#[test]
fn the_output_never_takes_the_place_of_a_source() {
    let sources = [
        ("main.yaml", naming("app.csar")),
        ("types.yaml", SERVICE.to_owned()),
        ("run.sh", "true".to_owned()),
        ("app.csar", "an artifact".to_owned()),
        ("data.zip", "for a script".to_owned()),
    ];
    let folder = folder_with(&Vec::from_iter(
        sources.iter().map(|(path, text)| (*path, text.as_str())),
    ));
    symlink("types.yaml", folder.path().join("link.csar")).unwrap();
    for name in ["types.yaml", "run.sh", "app.csar", "data.zip", "link.csar"] {
        let (status, printed) = tela(&folder, &format!("pack . -o {name}"));
        assert!(
            status == 2 && printed.starts_with(&format!("tela: {name} is ")),
            "{printed}"
        );
    }
    for (path, text) in sources {
        assert_eq!(fs::read_to_string(folder.path().join(path)).unwrap(), text);
    }
    for _ in 0..2 {
        assert_eq!(tela(&folder, "pack . -o out.zip"), (0, String::new()));
    }
}

#[test]
fn a_zip_with_one_path_twice_is_refused() {
    let folder = folder_with(&[]);
    for second in ["main.yaml", "./main.yaml"] {
        let writes = format!("[z.writestr(name, {SERVICE:?}) for name in ['main.yaml', '{second}']]");
        run(
            &folder,
            "python3",
            &[
                "-c",
                &format!("import zipfile; z = zipfile.ZipFile('a.zip', 'w'); {writes}; z.close()"),
            ],
        );
        let (status, printed) = tela(&folder, "check a.zip");
        assert!(
            status == 1 && printed.starts_with("error[package]: it has `main.yaml` twice"),
            "{printed}"
        );
    }
}

fn ignore_file() -> impl Strategy<Value = String> {
    let name = select(vec![
        "a",
        "b",
        "ab",
        "*",
        "**",
        "a*",
        "*b",
        "?",
        "**b",
        "[ab]",
        "[!a]",
        "[[:digit:]]",
        "{a,b}",
        "\\!c",
        "\\#",
        "\\b",
        "d\\ ",
        "*.log",
        "a ",
        "#",
        "[a",
    ]);
    let line = (
        select(vec!["", "", "!", "/", "!/"]),
        proptest::collection::vec(name, 1..4),
        select(vec!["", "", "/"]),
    );
    let line = line.prop_map(|(start, names, end)| format!("{start}{}{end}\n", names.join("/")));
    proptest::collection::vec(line, 0..6).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn git_agrees_on_what_is_ignored(outer in ignore_file(), own in ignore_file(), inner in ignore_file()) {
        // Git does not look into a folder that is ignored, but Tela does if it is told to pack that.
        let (outer, own) = (outer + "!/b/\n", own + "!/main.yaml\n");
        let mut files = vec![("b/main.yaml".to_owned(), SERVICE)];
        for inside in ["b", "b/a", "b/a/a", "b/ab"] {
            files.extend(["b", "1", "x.log", "{a,b}", "!c", "#", "d "].map(|name| (format!("{inside}/{name}"), "")));
        }
        let ignore_files = [(".gitignore", &outer), ("b/.gitignore", &own), ("b/a/.gitignore", &inner)];
        files.extend(ignore_files.map(|(path, text)| (path.to_owned(), text.as_str())));
        let folder = folder_with(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), *text))));

        run(&folder, "git", &["init", "--quiet", "--template="]);
        let mut kept = run(&folder, "git", &["-C", "b", "ls-files", "--others", "--exclude-per-directory=.gitignore"]);
        kept.retain(|path| !path.ends_with(".gitignore"));
        tela(&folder, "pack b -o out.tar");
        prop_assert_eq!(packed(&folder), kept);
    }
}
