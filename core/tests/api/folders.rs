//! Which files of a folder belong to its project.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use tela_core::{EntryKind, FolderAccess, FolderContents, FolderEntry, FolderOptions, LeftOut, Package, PackageError};

const HEAD: &str = "tosca_definitions_version: tosca_2_0\n";
const KEY: &str = "-----BEGIN OPENSSH PRIVATE KEY-----\nfake\n-----END OPENSSH PRIVATE KEY-----\n";
/// The content of a file that cannot be read, and of one that is past the limit.
const LOCKED: &str = "locked";
const HUGE: &str = "huge";

struct Folder {
    files: BTreeMap<String, String>,
    /// The folders that were listed and the files that were read.
    touched: RefCell<BTreeSet<String>>,
}

impl FolderAccess for Folder {
    async fn list(&self, folder: &str) -> Result<Vec<FolderEntry>, String> {
        self.touched.borrow_mut().insert(folder.to_owned());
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
                Package::MOST_BYTES + 1
            } else {
                text.len() as u64
            };
            let (name, kind) = rest
                .split_once('/')
                .map_or((rest, EntryKind::File(size)), |(name, _)| (name, EntryKind::Folder));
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
        self.touched.borrow_mut().extend(paths.iter().cloned());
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

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let files = files
            .iter()
            .map(|(path, text)| (path.to_string(), text.to_string()))
            .collect();
        Self {
            files,
            touched: RefCell::default(),
        }
    }

    fn contents(&self, options: &FolderOptions) -> Result<FolderContents, PackageError> {
        pollster::block_on(FolderContents::read(self, options))
    }
}

#[track_caller]
fn assert_selection(files: &[(&str, &str)], taken: &[&str], left_out: &[&str]) {
    let contents = Folder::new(files).contents(&FolderOptions::default()).unwrap();
    let describe =
        |LeftOut {
             path,
             reason,
             is_partial,
             ..
         }: &LeftOut| { format!("{}{path}: {reason}", if *is_partial { "rest of " } else { "" }) };
    assert_eq!(Vec::from_iter(contents.files.keys()), taken);
    assert_eq!(Vec::from_iter(contents.left_out.iter().map(describe)), left_out);
}

/// A service whose one node has some files as its artifacts.
fn naming(files: &[&str]) -> String {
    let artifacts = Vec::from_iter(
        files
            .iter()
            .enumerate()
            .map(|(number, file)| format!("a{number}: '{file}'")),
    );
    format!(
        "{HEAD}service_template: {{ node_templates: {{ vm: {{ artifacts: {{ {} }} }} }} }}",
        artifacts.join(", ")
    )
}

#[test]
fn what_git_ignores_hidden_files_and_keys_are_left_out() {
    assert_selection(
        &[
            (".gitignore", "*.log\n/inputs.yaml\n"),
            (".git/info/exclude", "notes"),
            (".opera/state", ""),
            ("a.log", ""),
            ("deploy", KEY),
            ("inputs.yaml", ""),
            ("main.yaml", HEAD),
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
fn what_a_service_names_is_taken_and_may_name_more() {
    let types = format!("{HEAD}imports: [more.inc]");
    let more =
        format!("{HEAD}node_types: {{ A: {{ interfaces: {{ I: {{ operations: {{ o: ../../.bin/run }} }} }} }} }}");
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
            ("id_rsa", KEY),
            (
                "main.yaml",
                &(naming(&[".env", "id_rsa", ".git/config"]) + "\nimports: [vendor/a/types.yaml]"),
            ),
            (".git/config", ""),
            ("vendor/a/more.inc", &more),
            ("vendor/a/types.yaml", &types),
            ("vendor/b/other.yaml", HEAD),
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
fn a_name_means_the_nearest_file_and_not_a_secret_of_that_name_further_up() {
    assert_selection(
        &[
            (".env", ""),
            ("app/.env", ""),
            ("app/main.yaml", &naming(&[".env", "..", "."])),
        ],
        &["app/.env", "app/main.yaml"],
        &[".env: hidden"],
    );
}

#[test]
fn a_folder_that_is_named_comes_without_its_secrets() {
    for pattern in ["dist", "dist/*", "dist/**"] {
        assert_selection(
            &[
                (".gitignore", &format!("{pattern}\n/lib\n*.tfstate")),
                ("dist/.env", ""),
                ("dist/js/app.js", ""),
                ("dist/js/a.tfstate", ""),
                ("dist/tls", KEY),
                ("lib/web.yaml", HEAD),
                ("main.yaml", &naming(&["dist"])),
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
    let files = [(".gitignore", "*\n*.log"), ("a.log", ""), ("main.yaml", HEAD)];
    assert_selection(&files, &["main.yaml"], &[".gitignore: hidden", "a.log: ignored by git"]);
}

#[test]
fn a_folder_that_is_left_out_is_not_looked_into_and_counts_toward_no_limit() {
    let mut folder = Folder::new(&[
        (".gitignore", "node_modules"),
        (".venv/a", HUGE),
        ("main.yaml", HEAD),
        ("node_modules/a/b", HUGE),
    ]);
    assert!(folder.contents(&FolderOptions::default()).is_ok());
    assert_eq!(Vec::from_iter(folder.touched.take()), ["", ".gitignore", "main.yaml"]);

    folder.files.remove(".gitignore");
    assert_eq!(folder.contents(&FolderOptions::default()), Err(PackageError::TooLarge));
}

#[test]
fn a_file_that_cannot_be_read_is_left_out_but_an_ignore_file_stops_all() {
    assert_selection(
        &[("a", LOCKED), ("main.yaml", &naming(&["a"]))],
        &["main.yaml"],
        &["a: locked"],
    );
    let folder = Folder::new(&[("a/.gitignore", LOCKED), ("main.yaml", HEAD)]);
    let error = folder.contents(&FolderOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), "it cannot be read (`a/.gitignore`: locked)");
}

#[test]
fn the_caller_may_include_files_and_spare_the_reading_of_others() {
    let folder = Folder::new(&[(".a/mine", ""), (".a/theirs", ""), ("image", LOCKED), ("key", KEY)]);
    let options = FolderOptions {
        included: [".a/mine", "gone", "key"].map(String::from).into(),
        known: ["gone", "image"].map(String::from).into(),
        ..FolderOptions::default()
    };
    let contents = folder.contents(&options).unwrap();
    assert_eq!(Vec::from_iter(contents.files.keys()), [".a/mine", "key"]);
    assert_eq!(Vec::from_iter(contents.known), ["image"]);
}
