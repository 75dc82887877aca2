//! `tela pack`, and other commands on its archives. git, tar, Python and coreutils check the results independently.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use tela_core::Package;

use crate::examples::{HEADER_2_0, SHOP, shop_with_library};
use crate::scratch_folder::Status::{CannotRun, InputHasErrors};
use crate::scratch_folder::{ScratchFolder, assert_contains, assert_starts_with};

const PRIVATE_KEY: &str = "-----BEGIN RSA PRIVATE KEY-----\nfake\n-----END RSA PRIVATE KEY-----\n";

/// The paths in `out.tar`, as `tar` lists them.
fn packed_paths(folder: &ScratchFolder) -> Vec<String> {
    folder.run("tar", &["-tf", "out.tar"])
}

/// A file with one artifact, at this path.
fn service_with_artifact(file: &str) -> String {
    let types = "artifact_types: { File: {} }\nnode_types:\n  A:\n";
    format!("{HEADER_2_0}{types}    artifacts: {{ a: {{ type: File, file: {file} }} }}\n")
}

#[test]
fn secrets_are_left_out_with_a_note_for_each() {
    let folder = ScratchFolder::new(&[
        (".git/info/exclude", "notes.txt"),
        (".gitignore", "/shop/inputs.yaml\n"),
        ("outside.txt", "fake secret"),
        ("shop/.env", "TOKEN=fake"),
        ("shop/.opera/state", ""),
        ("shop/.scripts/create.sh", ""),
        ("shop/.scripts/scratch.sh", ""),
        ("shop/deploy", PRIVATE_KEY),
        ("shop/files/a.txt", ""),
        ("shop/inputs.yaml", "password: fake"),
        ("shop/main.yaml", &service_with_artifact(".scripts/create.sh")),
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
        symlink(target, folder.path("shop").join(link)).unwrap();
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
    assert_eq!(folder.tela("pack shop -o out.tar").succeeds(), notes);
    assert_eq!(
        packed_paths(&folder),
        [".scripts/create.sh", "files/a.txt", "main.yaml", "same/a.txt"]
    );

    // `--include` adds a hidden file, but never what a link that leaves the folder points to.
    let printed = folder
        .tela("pack shop -o out.tar --include shop/.env --include shop/far.txt")
        .succeeds();
    assert_contains(&printed, &["left out shop/far.txt"]);
    assert_eq!(
        packed_paths(&folder),
        [".env", ".scripts/create.sh", "files/a.txt", "main.yaml", "same/a.txt"]
    );
    assert_eq!(
        folder
            .tela("pack shop -o out.tar --include outside.txt")
            .exits_with(CannotRun),
        "tela: outside.txt is not inside the folder that is packed\n"
    );
}

#[test]
fn a_symlink_to_outside_the_folder_is_not_followed_even_for_an_artifact() {
    let folder = ScratchFolder::new(&[
        ("private/a.txt", "fake secret"),
        ("shop/main.yaml", &service_with_artifact("files/a.txt")),
    ]);
    symlink("../private", folder.path("shop/files")).unwrap();
    let printed = "note: left out shop/files (a link that leaves the folder)\n";
    assert_eq!(folder.tela("pack shop -o out.tar").succeeds(), printed);
    assert_eq!(packed_paths(&folder), ["main.yaml"]);
}

#[test]
fn the_archive_has_the_format_of_its_extension_and_keeps_executable_bits() {
    let long_path = format!("shop/{}/tool", "deep".repeat(40));
    let folder = ScratchFolder::new(&[("shop/main.yaml", HEADER_2_0), (&long_path, "\0")]);
    fs::set_permissions(folder.path(&long_path), Permissions::from_mode(0o700)).unwrap();

    // Each script prints the mode and the path of every entry of the archive `name`.
    let zip = "import zipfile; \
               [print(f'{e.external_attr >> 16 & 0o777:o}', e.filename) for e in zipfile.ZipFile(name).filelist]";
    let tar =
        |mode: &str| format!("import tarfile; [print(f'{{e.mode:o}}', e.name) for e in tarfile.open(name, '{mode}')]");
    for (name, script) in [
        ("a.csar", zip.to_owned()),
        ("a.tar", tar("r:")),
        ("a.TGZ", tar("r:gz")),
        ("a.tar.gz", tar("r:gz")),
    ] {
        assert_eq!(folder.tela(&format!("pack shop -o {name}")).succeeds(), "");
        let listed = folder.run("python3", &["-c", &format!("name = '{name}'; {script}")]);
        assert_eq!(
            listed,
            [
                format!("755 {}", &long_path["shop/".len()..]),
                "644 main.yaml".to_owned()
            ],
            "{name}"
        );
    }
    for name in ["a.tar.xz", "a.yaml"] {
        let printed = folder.tela(&format!("pack shop -o {name}")).exits_with(CannotRun);
        assert_starts_with(&printed, &format!("tela: {name} is no name for an archive"));
        assert!(!folder.path(name).exists());
    }
}

#[test]
fn the_archive_never_overwrites_a_file_of_the_project() {
    let main = service_with_artifact("app.csar");
    let sources = [
        ("main.yaml", main.as_str()),
        ("types.yaml", HEADER_2_0),
        ("run.sh", "true"),
        ("app.csar", "an artifact"),
        ("data.zip", "for a script"),
    ];
    let folder = ScratchFolder::new(&sources);
    symlink("types.yaml", folder.path("link.csar")).unwrap();
    for (name, reason) in [
        ("types.yaml", "is no name for an archive"),
        ("run.sh", "is there already, and is no CSAR"),
        ("app.csar", "is a file that the service names"),
        ("data.zip", "is there already, and is no CSAR"),
        ("link.csar", "is there already, and is no CSAR"),
    ] {
        let printed = folder.tela(&format!("pack . -o {name}")).exits_with(CannotRun);
        assert_starts_with(&printed, &format!("tela: {name} {reason}"));
    }
    for (path, text) in sources {
        assert_eq!(folder.read(path), text);
    }

    // The result of an earlier run may be replaced.
    for _ in 0..2 {
        assert_eq!(folder.tela("pack . -o out.zip").succeeds(), "");
    }
}

#[test]
fn a_zip_with_one_path_twice_is_refused() {
    let folder = ScratchFolder::new(&[]);
    for second in ["main.yaml", "./main.yaml"] {
        let writes = format!("[z.writestr(name, {HEADER_2_0:?}) for name in ['main.yaml', '{second}']]");
        folder.run(
            "python3",
            &[
                "-c",
                &format!("import zipfile; z = zipfile.ZipFile('a.zip', 'w'); {writes}; z.close()"),
            ],
        );
        let printed = folder.tela("check a.zip").exits_with(InputHasErrors);
        assert_starts_with(&printed, "error[package]: it has `main.yaml` twice");
    }
}

/// [`shop_with_library`] with a `TOSCA.meta`, after it has been packed into `shop.csar`.
fn packed_shop() -> ScratchFolder {
    let folder = shop_with_library();
    folder.write("TOSCA.meta", "CSAR-Version: 2.0\nEntry-Definitions: shop/main.yaml\n");
    assert_eq!(folder.tela("pack . -o shop.csar").succeeds(), "");
    folder
}

#[test]
fn the_same_files_give_the_same_bytes_whenever_they_were_modified() {
    let folder = packed_shop();
    let first = fs::read(folder.path("shop.csar")).unwrap();
    let files = Package::unpack(&first.clone().into(), &tela_core::MemoryStore)
        .unwrap()
        .into_files();
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        ["TOSCA.meta", "library/web.yaml", "shop/main.yaml", "types.yaml"]
    );
    assert_eq!(files["shop/main.yaml"].to_vec().unwrap(), SHOP.as_bytes());

    let a_day_ago = SystemTime::now() - Duration::from_secs(24 * 60 * 60);
    fs::File::open(folder.path("shop/main.yaml"))
        .unwrap()
        .set_modified(a_day_ago)
        .unwrap();
    assert_eq!(folder.tela("pack . -o shop.csar").succeeds(), "");
    assert_eq!(fs::read(folder.path("shop.csar")).unwrap(), first);
}

#[test]
fn an_archive_can_be_checked_and_compared_but_not_changed() {
    let folder = packed_shop();
    assert_eq!(
        folder.tela("check shop.csar").succeeds(),
        "Checked 1 service.\nNo problems.\n"
    );

    folder.write("shop/main.yaml", SHOP.replace(", requirements: [host: vm]", ""));
    assert_contains(&folder.tela("diff shop.csar .").succeeds(), &["web › host → vm"]);

    assert_eq!(
        folder.tela("rename shop.csar node vm host").exits_with(CannotRun),
        "tela: an archive cannot be changed in place; unpack it first\n"
    );
}

#[test]
fn an_archive_that_is_cut_short_is_an_error() {
    let folder = packed_shop();
    folder.write("cut.zip", &fs::read(folder.path("shop.csar")).unwrap()[..100]);
    let printed = folder.tela("check cut.zip").exits_with(InputHasErrors);
    assert_starts_with(&printed, "error[package]: it cannot be read as an archive");
}

#[test]
fn checksums_are_renewed_only_in_the_archive_and_trial_values_are_left_out() {
    let algorithms = [
        ("main.yaml", "SHA-256", "sha256sum"),
        ("disk.img", "SHA-512", "sha512sum"),
        ("main.layout.yaml", "MD5", "md5sum"),
    ];
    let entries =
        algorithms.map(|(file, algorithm, _)| format!("Source: {file}\nAlgorithm: {algorithm}\nHash: 00\n\n"));
    let manifest = entries.concat() + "-----BEGIN CMS-----\nfake\n-----END CMS-----\n";
    let folder = ScratchFolder::new(&[
        ("shop/main.yaml", &service_with_artifact("disk.img")),
        (
            "shop/main.layout.yaml",
            "tela_layout: 1\npositions: { vm: [1, 2] }\ninputs: 'password: FAKE-trial'\n",
        ),
        ("shop/main.mf", &manifest),
    ]);
    folder.write("shop/disk.img", vec![0_u8; 2 << 20]);

    let printed = folder.tela("pack shop -o shop.tar").succeeds();
    assert_contains(
        &printed,
        &[
            "the signature in `main.mf` is void",
            "left out the trial values in shop/main.layout.yaml",
        ],
    );
    assert_eq!(folder.read("shop/main.mf"), manifest);

    folder.run("tar", &["xf", "shop.tar"]);
    for (file, algorithm, program) in algorithms {
        let line = folder.run(program, &[file]).remove(0);
        let digest = line.split(' ').next().unwrap();
        assert_contains(
            &folder.read("main.mf"),
            &[&format!("Source: {file}\nAlgorithm: {algorithm}\nHash: {digest}\n")],
        );
    }
    assert!(!folder.read("main.layout.yaml").contains("FAKE"));
}

/// The text of a random `.gitignore`.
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
    fn git_agrees_on_what_is_ignored(above in ignore_file(), at_root in ignore_file(), below in ignore_file()) {
        assert_same_files_as_git(&above, &at_root, &below);
    }
}

/// Packs the folder `b`, with a `.gitignore` above it, one at its root and one in a folder below it.
fn assert_same_files_as_git(above: &str, at_root: &str, below: &str) {
    let folder = ScratchFolder::new(&[
        // Git does not look into a folder that is ignored, but Tela does if it is told to pack that.
        (".gitignore", &format!("{above}!/b/\n")),
        ("b/.gitignore", &format!("{at_root}!/main.yaml\n")),
        ("b/a/.gitignore", below),
        ("b/main.yaml", HEADER_2_0),
    ]);
    for subfolder in ["b", "b/a", "b/a/a", "b/ab"] {
        for name in ["b", "1", "x.log", "{a,b}", "!c", "#", "d "] {
            folder.write(&format!("{subfolder}/{name}"), "");
        }
    }

    folder.run("git", &["init", "--quiet", "--template="]);
    let mut kept_by_git = folder.run(
        "git",
        &["-C", "b", "ls-files", "--others", "--exclude-per-directory=.gitignore"],
    );
    kept_by_git.retain(|path| !path.ends_with(".gitignore"));

    folder.tela("pack b -o out.tar").succeeds();
    assert_eq!(packed_paths(&folder), kept_by_git);
}
