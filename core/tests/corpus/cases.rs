//! Loads the files that the corpus lists in `cases.tsv`, each with what it imports.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proptest::test_runner::{RngAlgorithm, TestRng};
use tela_core::diagram::Graph;
use tela_core::view::Problem;
use tela_core::{Analysis, Change, MissingImport, Project, Severity, Source, Subject};
use walkdir::WalkDir;

/// Whether a file is valid, according to its suite or its own project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Invalid,
    Valid,
}

impl Verdict {
    /// Reads a cell of a table. `none` means that there is no agreed verdict.
    fn parse(cell: &str) -> Option<Self> {
        match cell {
            "invalid" => Some(Self::Invalid),
            "valid" => Some(Self::Valid),
            "none" => None,
            _ => panic!("`{cell}` is not a verdict"),
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Valid => "valid",
        }
    }
}

/// One file of the corpus.
pub struct Case {
    /// The suite or the kind of project that the file is from.
    pub set: String,
    pub path: String,
    pub expected: Option<Verdict>,
    /// The file as it is on disk.
    pub bytes: Vec<u8>,
    /// The file, what it imports, and the profiles that its row names.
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
    pub fn analyse_with_text(&self, text: &str) -> Analysis {
        let mut project = self.project.clone();
        project.insert(&self.path, text);
        project.analyse(&self.path).unwrap()
    }
}

/// The folder of the corpus.
pub fn root() -> PathBuf {
    std::env::var_os("TELA_CORPUS")
        .expect("TELA_CORPUS must name the folder of the corpus")
        .into()
}

pub fn all() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| load(&root()));
    &CASES
}

/// The cases that are expected to be valid. Tela disagrees on a few.
pub fn valid() -> impl Iterator<Item = &'static Case> {
    all().iter().filter(|case| case.expected == Some(Verdict::Valid))
}

/// The cases that are expected to be valid, and in which Tela finds no error.
pub fn valid_without_errors() -> impl Iterator<Item = &'static Case> {
    valid().filter(|case| errors(&case.analyse()).is_empty())
}

fn load(root: &Path) -> Vec<Case> {
    let table = fs::read_to_string(root.join("cases.tsv")).unwrap();
    let mut loaded_profiles = HashMap::new();
    let mut cases = Vec::new();
    // Many tools leave Python's cache folders out of a copy, and the figures must be the same for every copy.
    for row in table.lines().skip(1).filter(|row| !row.contains("/__pycache__/")) {
        let [set, path, expected, profiles, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("short row: {row}")
        };
        let mut project = loaded_profiles
            .entry(profiles)
            .or_insert_with(|| load_profiles(root, profiles))
            .clone();
        load_with_imports(root, path, &mut project);
        cases.push(Case {
            set: set.to_owned(),
            path: path.to_owned(),
            expected: Verdict::parse(expected),
            bytes: fs::read(root.join(path)).unwrap(),
            project,
        });
    }
    assert!(cases.len() > 800, "the corpus has only {} files", cases.len());
    cases
}

/// A project of the files and folders that `profiles` lists with spaces between them. Of a folder, it takes the files
/// that end with `.yaml`.
fn load_profiles(root: &Path, profiles: &str) -> Project {
    let mut project = Project::new();
    for listed in profiles.split_whitespace() {
        for path in files_under(root, listed) {
            if path.ends_with(".yaml") || path == listed {
                project.insert(&path, read(root, &path));
            }
        }
    }
    project
}

fn load_with_imports(root: &Path, entry: &str, project: &mut Project) {
    let mut wanted = vec![entry.to_owned()];
    while !wanted.is_empty() {
        for path in &wanted {
            project.insert(path, read(root, path));
        }
        let on_disk = |missing| match missing {
            MissingImport::File(path) if root.join(&path).is_file() => Some(path),
            _ => None,
        };
        wanted = project.missing_imports(entry).into_iter().filter_map(on_disk).collect();
    }
}

/// The path from `root` of each file at or below `start`, in sorted order.
pub fn files_under(root: &Path, start: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(root.join(start)).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            paths.push(path.strip_prefix(root).unwrap().to_str().unwrap().to_owned());
        }
    }
    paths
}

pub fn read(root: &Path, path: &str) -> Source {
    Source::decode(&fs::read(root.join(path)).unwrap()).unwrap()
}

pub fn errors(analysis: &Analysis) -> Vec<Problem> {
    analysis
        .problems()
        .into_iter()
        .filter(|problem| problem.severity == Severity::Error)
        .collect()
}

/// Whether the entry file is a service with nodes that can be edited. A file with a syntax error may show nodes too.
pub fn has_editable_nodes(analysis: &Analysis) -> bool {
    analysis.is_readable() && !analysis.graph().unwrap().nodes.is_empty()
}

/// The subject of the form of each node and each relationship.
pub fn nodes_and_relationships(graph: &Graph) -> Vec<Subject> {
    let nodes = graph.nodes.iter().map(|node| Subject::Node(node.name.clone()));
    let edges = graph.edges.iter();
    let relationships = edges.map(|edge| Subject::Relationship {
        source: edge.source.clone(),
        position: edge.position,
    });
    nodes.chain(relationships).collect()
}

/// A copy of the project with the files of a change.
pub fn with_change(project: &Project, change: Change) -> Project {
    let mut changed = project.clone();
    for (path, file_edit) in change.files {
        changed.insert(&path, file_edit);
    }
    changed
}

/// A generator that gives the same numbers on every run. The figures depend on the order in which tests draw them.
pub fn seeded_rng() -> TestRng {
    TestRng::deterministic_rng(RngAlgorithm::ChaCha)
}
