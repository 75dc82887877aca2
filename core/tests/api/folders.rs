//! Which files of a folder belong to its project, and which are left out.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use tela_core::{
    FolderAccess, FolderContents, FolderEntry, FolderEntryKind, FolderOptions, LeftOut, Package, PackageError,
};

use crate::harness::{HEADER_2_0, keys};

const PRIVATE_KEY: &str = "-----BEGIN OPENSSH PRIVATE KEY-----\nfake\n-----END OPENSSH PRIVATE KEY-----\n";
/// A fake file with this text cannot be read.
const LOCKED: &str = "locked";
/// A fake file with this text claims a size past the limit of a package.
const HUGE: &str = "huge";

/// A folder in memory, with the text of each file by its path.
struct FakeFolder {
    files: BTreeMap<String, String>,
    /// The folders that were listed and the files that were read.
    accessed: RefCell<BTreeSet<String>>,
}

impl FolderAccess for FakeFolder {
    async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        self.accessed.borrow_mut().insert(folder.to_owned());
        let start = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let mut entries = Vec::new();
        for (path, text) in &self.files {
            let Some(rest) = path.strip_prefix(&start) else {
                continue;
            };
            let size = if text == HUGE {
                Package::MAX_BYTES + 1
            } else {
                text.len() as u64
            };
            let (name, kind) = match rest.split_once('/') {
                Some((subfolder, _)) => (subfolder, FolderEntryKind::Folder),
                None => (rest, FolderEntryKind::File(size)),
            };
            entries.push(FolderEntry {
                name: name.to_owned(),
                kind,
                target: None,
            });
        }
        entries.dedup();
        Ok(entries)
    }

    async fn read(&self, paths: &[String]) -> Vec<Result<Vec<u8>, String>> {
        self.accessed.borrow_mut().extend(paths.iter().cloned());
        let read = |text: &String| {
            if text == LOCKED {
                Err(LOCKED.to_owned())
            } else {
                Ok(text.clone().into_bytes())
            }
        };
        paths.iter().map(|path| read(&self.files[path])).collect()
    }
}

impl FakeFolder {
    fn new(files: &[(&str, &str)]) -> Self {
        let files = files
            .iter()
            .map(|(path, text)| (path.to_string(), text.to_string()))
            .collect();
        Self {
            files,
            accessed: RefCell::default(),
        }
    }

    fn contents(&self, options: &FolderOptions) -> Result<FolderContents, PackageError> {
        pollster::block_on(FolderContents::read(self, options))
    }
}

/// Asserts which files of a folder are taken, and which are left out, each as `PATH: REASON`.
#[track_caller]
fn assert_selection(files: &[(&str, &str)], taken: &[&str], left_out: &[&str]) {
    let contents = FakeFolder::new(files).contents(&FolderOptions::default()).unwrap();
    assert_eq!(keys(&contents.files), taken);
    assert_eq!(contents.left_out.iter().map(describe).collect::<Vec<_>>(), left_out);
}

fn describe(left_out: &LeftOut) -> String {
    let extent = if left_out.is_partial { "rest of " } else { "" };
    format!("{extent}{}: {}", left_out.path, left_out.reason)
}

/// A service whose one node has some files as its artifacts.
fn service_with_artifacts(files: &[&str]) -> String {
    let artifacts: Vec<_> = files
        .iter()
        .enumerate()
        .map(|(number, file)| format!("a{number}: '{file}'"))
        .collect();
    format!(
        "{HEADER_2_0}service_template: {{ node_templates: {{ vm: {{ artifacts: {{ {} }} }} }} }}",
        artifacts.join(", ")
    )
}

#[test]
fn ignored_files_hidden_files_and_private_keys_are_left_out() {
    assert_selection(
        &[
            (".gitignore", "*.log\n/inputs.yaml\n"),
            (".git/info/exclude", "notes"),
            (".opera/state", ""),
            ("a.log", ""),
            ("deploy", PRIVATE_KEY),
            ("inputs.yaml", ""),
            ("main.yaml", HEADER_2_0),
            ("notes", ""),
            ("sub/.gitignore", "!keep.log"),
            ("sub/inputs.yaml", ""),
            ("sub/keep.log", ""),
        ],
        &["main.yaml", "sub/inputs.yaml", "sub/keep.log"],
        &[
            ".gitignore: hidden",
            ".opera/: hidden",
            "a.log: ignored by git",
            "deploy: a private key",
            "inputs.yaml: ignored by git",
            "notes: ignored by git",
            "sub/.gitignore: hidden",
        ],
    );
}

#[test]
fn the_files_that_a_service_names_directly_or_through_imports_are_always_taken() {
    let types = format!("{HEADER_2_0}imports: [more.inc]");
    let more = format!(
        "{HEADER_2_0}node_types: {{ A: {{ interfaces: {{ I: {{ operations: {{ o: ../../.bin/run }} }} }} }} }}"
    );
    assert_selection(
        &[
            (".bin/run", ""),
            (".env", ""),
            (".gitignore", "vendor/"),
            (".licence", ""),
            (
                "TOSCA.meta",
                "Entry-Definitions: main.yaml\nETSI-Entry-Licenses: .licence",
            ),
            ("id_rsa", PRIVATE_KEY),
            (
                "main.yaml",
                &(service_with_artifacts(&[".env", "id_rsa", ".git/config"]) + "\nimports: [vendor/a/types.yaml]"),
            ),
            (".git/config", ""),
            ("vendor/a/more.inc", &more),
            ("vendor/a/types.yaml", &types),
            ("vendor/b/other.yaml", HEADER_2_0),
        ],
        &[
            ".bin/run",
            ".env",
            ".licence",
            "TOSCA.meta",
            "id_rsa",
            "main.yaml",
            "vendor/a/more.inc",
            "vendor/a/types.yaml",
        ],
        &[".gitignore: hidden", "rest of vendor/: ignored by git"],
    );
}

#[test]
fn a_path_takes_the_nearest_file_and_not_a_secret_of_that_name_further_up() {
    assert_selection(
        &[
            (".env", ""),
            ("app/.env", ""),
            ("app/main.yaml", &service_with_artifacts(&[".env", "..", "."])),
        ],
        &["app/.env", "app/main.yaml"],
        &[".env: hidden"],
    );
}

#[test]
fn a_folder_that_a_service_names_is_taken_without_its_secrets() {
    for pattern in ["dist", "dist/*", "dist/**"] {
        assert_selection(
            &[
                (".gitignore", &format!("{pattern}\n/lib\n*.tfstate")),
                ("dist/.env", ""),
                ("dist/js/app.js", ""),
                ("dist/js/a.tfstate", ""),
                ("dist/tls", PRIVATE_KEY),
                ("lib/web.yaml", HEADER_2_0),
                ("main.yaml", &service_with_artifacts(&["dist"])),
                ("tela.yaml", "tela: 1\nprofiles: [lib]"),
            ],
            &["dist/js/app.js", "lib/web.yaml", "main.yaml", "tela.yaml"],
            &[
                ".gitignore: hidden",
                "dist/.env: hidden",
                "dist/js/a.tfstate: ignored by git",
                "dist/tls: a private key",
            ],
        );
    }
}

#[test]
fn a_folder_that_git_ignores_as_a_whole_still_opens() {
    let files = [(".gitignore", "*\n*.log"), ("a.log", ""), ("main.yaml", HEADER_2_0)];
    assert_selection(&files, &["main.yaml"], &[".gitignore: hidden", "a.log: ignored by git"]);
}

#[test]
fn a_folder_that_is_left_out_is_not_looked_into_and_counts_toward_no_limit() {
    let mut folder = FakeFolder::new(&[
        (".gitignore", "node_modules"),
        (".venv/a", HUGE),
        ("main.yaml", HEADER_2_0),
        ("node_modules/a/b", HUGE),
    ]);
    let contents = folder.contents(&FolderOptions::default()).unwrap();
    assert_eq!(keys(&contents.files), ["main.yaml"]);
    assert_eq!(
        folder.accessed.take().iter().collect::<Vec<_>>(),
        ["", ".gitignore", "main.yaml"]
    );

    folder.files.remove(".gitignore");
    assert_eq!(folder.contents(&FolderOptions::default()), Err(PackageError::TooLarge));
}

#[test]
fn an_unreadable_file_is_left_out_but_an_unreadable_gitignore_is_an_error() {
    assert_selection(
        &[("a", LOCKED), ("main.yaml", &service_with_artifacts(&["a"]))],
        &["main.yaml"],
        &["a: locked"],
    );
    let folder = FakeFolder::new(&[("a/.gitignore", LOCKED), ("main.yaml", HEADER_2_0)]);
    let error = folder.contents(&FolderOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), "it cannot be read (`a/.gitignore`: locked)");
}

#[test]
fn the_caller_may_include_hidden_files_and_skip_reading_those_that_it_already_has() {
    let folder = FakeFolder::new(&[
        (".a/mine", ""),
        (".a/theirs", ""),
        ("image", LOCKED),
        ("key", PRIVATE_KEY),
    ]);
    let options = FolderOptions {
        included: [".a/mine", "gone", "key"].map(String::from).into(),
        known: ["gone", "image"].map(String::from).into(),
        ..FolderOptions::default()
    };
    let contents = folder.contents(&options).unwrap();
    assert_eq!(keys(&contents.files), [".a/mine", "key"]);
    assert_eq!(contents.known.iter().collect::<Vec<_>>(), ["image"]);
}
