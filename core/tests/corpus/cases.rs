//! The corpus as one project, with the verdicts of its `cases.tsv`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proptest::test_runner::{RngAlgorithm, TestRng};
use tela_core::view::Problem;
use tela_core::{Analysis, Missing, Project, Severity, Source};
use walkdir::WalkDir;

pub struct Case {
    /// The suite or the kind of project that it is from.
    pub set: String,
    pub path: String,
    /// `valid`, `invalid` or `none`.
    pub expect: String,
    pub bytes: Vec<u8>,
    /// The file with what it imports, and its profiles.
    pub project: Project,
}

impl Case {
    pub fn analyse(&self) -> Analysis {
        self.project.analyse(&self.path).unwrap()
    }

    pub fn text(&self) -> &str {
        self.project.source(&self.path).unwrap().text()
    }

    /// The analysis with another text in place of the file's.
    pub fn analyse_as(&self, text: &str) -> Analysis {
        let mut project = self.project.clone();
        project.insert(&self.path, text);
        project.analyse(&self.path).unwrap()
    }
}

pub fn root() -> PathBuf {
    std::env::var_os("TELA_CORPUS")
        .expect("TELA_CORPUS must name the folder of the corpus")
        .into()
}

pub fn all() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| load(&root()));
    &CASES
}

fn load(root: &Path) -> Vec<Case> {
    let read = |path: &str| Source::decode(&fs::read(root.join(path)).unwrap()).unwrap();
    let mut libraries = std::collections::HashMap::new();
    let table = fs::read_to_string(root.join("cases.tsv")).unwrap();
    let case = |row: &str| {
        let [set, path, expect, profiles, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("short row: {row}")
        };
        let library = libraries.entry(profiles.to_owned()).or_insert_with(|| {
            let mut project = Project::new();
            for entry in profiles
                .split_whitespace()
                .flat_map(|folder| WalkDir::new(root.join(folder)).sort_by_file_name())
            {
                let path = entry
                    .unwrap()
                    .path()
                    .strip_prefix(root)
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .to_owned();
                if path.ends_with(".yaml")
                    || profiles
                        .split_whitespace()
                        .any(|named| named == path && root.join(named).is_file())
                {
                    project.insert(&path, read(&path));
                }
            }
            project
        });
        let mut project = library.clone();
        let mut wanted = vec![path.to_owned()];
        while !wanted.is_empty() {
            wanted.iter().for_each(|path| project.insert(path, read(path)));
            let on_disk = |missing| match missing {
                Missing::File(path) if root.join(&path).is_file() => Some(path),
                _ => None,
            };
            wanted = project.missing(path).into_iter().filter_map(on_disk).collect();
        }
        Case {
            set: set.to_owned(),
            path: path.to_owned(),
            expect: expect.to_owned(),
            bytes: fs::read(root.join(path)).unwrap(),
            project,
        }
    };
    // Many tools leave Python's cache folders out of a copy, and the figures must be the same for every copy.
    table
        .lines()
        .skip(1)
        .filter(|row| !row.contains("/__pycache__/"))
        .map(case)
        .collect()
}

pub fn errors(analysis: &Analysis) -> Vec<Problem> {
    analysis
        .problems()
        .into_iter()
        .filter(|problem| problem.severity == Severity::Error)
        .collect()
}

/// A generator that gives the same numbers on every run.
pub fn dice() -> TestRng {
    TestRng::deterministic_rng(RngAlgorithm::ChaCha)
}
