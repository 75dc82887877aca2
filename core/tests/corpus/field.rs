//! Services in use, with their libraries as their owners keep them.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use tela_core::{Edit, NameKind, Package, Project, Reach, Source, Subject};
use walkdir::WalkDir;

use crate::cases;
use crate::figures::{self, Share};

pub struct Service {
    set: String,
    path: String,
    is_valid: bool,
    /// All the files of its set.
    pub project: Project,
}

impl Service {
    /// The file itself, or all that a check of its package covers.
    pub fn entries(&self) -> Vec<String> {
        match self.project.source(&self.path) {
            Some(_) => vec![self.path.clone()],
            None => self
                .project
                .inventory(&self.path)
                .entries
                .into_iter()
                .map(|entry| entry.path)
                .collect(),
        }
    }

    fn has_error(&self, project: &Project) -> bool {
        self.entries()
            .iter()
            .any(|entry| !cases::errors(&project.analyse(entry).unwrap()).is_empty())
    }
}

pub fn services() -> &'static [Service] {
    static SERVICES: LazyLock<Vec<Service>> = LazyLock::new(|| {
        let root = cases::root().join("field");
        let mut projects: BTreeMap<String, Project> = BTreeMap::new();
        for entry in WalkDir::new(&root).sort_by_file_name() {
            let path = entry
                .unwrap()
                .path()
                .strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned();
            if Package::is_yaml(&path) || path.ends_with("TOSCA.meta") {
                let source = Source::decode(&fs::read(root.join(&path)).unwrap()).unwrap();
                projects
                    .entry(path.split('/').next().unwrap().to_owned())
                    .or_default()
                    .insert(&path, source);
            }
        }
        let service = |row: &str| {
            let [set, path, expect, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("short row: {row}")
            };
            Service {
                set: set.into(),
                path: path.into(),
                is_valid: expect == "valid",
                project: projects[set].clone(),
            }
        };
        fs::read_to_string(root.join("services.tsv"))
            .unwrap()
            .lines()
            .skip(1)
            .map(service)
            .collect()
    });
    &SERVICES
}

#[test]
#[ignore = "needs the corpus"]
fn a_service_with_no_known_fault_has_no_error() {
    let mut shares: BTreeMap<&str, [Share; 2]> = BTreeMap::new();
    for service in services() {
        let is_clean = !service.has_error(&service.project);
        assert!(is_clean || !service.is_valid, "{}", service.path);
        shares.entry(&service.set).or_default()[usize::from(!service.is_valid)].add(is_clean);
    }
    let headings = [
        "Set",
        "Of those with no known fault, have no error",
        "Of the others, have no error",
    ];
    let rows = shares
        .iter()
        .map(|(set, [sound, others])| vec![format!("`{set}`"), sound.cell(), others.cell()]);
    figures::table("services in use", &headings, rows);
}

#[test]
#[ignore = "needs the corpus"]
fn a_misspelt_node_type_is_an_error() {
    for service in services().iter().filter(|service| service.is_valid) {
        for entry in service.entries() {
            let Some(node) = service
                .project
                .analyse(&entry)
                .unwrap()
                .graph()
                .unwrap()
                .nodes
                .into_iter()
                .next()
            else {
                continue;
            };
            let mut text = service.project.source(&node.region.file).unwrap().text().to_owned();
            let start = node.region.start.offset;
            let at = start + text[start..].find(&format!(" {}", node.type_name)).unwrap() + node.type_name.len();
            text.insert(at, 'x');
            let mut project = service.project.clone();
            project.insert(&node.region.file, text.as_str());
            assert!(node.parent.is_some() || service.has_error(&project), "{entry}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_service_has_forms_and_takes_a_rename_with_no_new_problem() {
    for service in services() {
        for entry in service.entries() {
            let analysis = service.project.analyse(&entry).unwrap();
            let graph = analysis.graph().unwrap();
            let nodes = graph.nodes.iter().map(|node| Subject::Node(node.name.clone()));
            let edges = graph.edges.iter();
            let edges = edges.map(|edge| Subject::Relationship {
                source: edge.source.clone(),
                position: edge.position,
            });
            for subject in nodes.chain(edges).take(12).chain([Subject::Service]) {
                assert!(analysis.form(&subject).is_some(), "{entry}: {subject:?}");
            }
            let names: Vec<String> = graph.nodes.iter().map(|node| node.name.clone()).collect();
            let copied: serde_yaml::Value = serde_yaml::from_str(&analysis.copy(&names)).unwrap_or_default();
            let copied_nodes = copied.get("node_templates").unwrap_or(&copied);
            assert_eq!(
                copied_nodes.as_mapping().map_or(0, |nodes| nodes.len()),
                names.len(),
                "{entry}"
            );
            // These may refuse, but not panic.
            _ = analysis.data_flow();
            _ = analysis.flatten();
            _ = analysis.edit(
                &Edit::Extract {
                    nodes: names[..names.len().min(1)].to_vec(),
                    name: "Part".into(),
                },
                Reach::All,
            );
            analysis.rehearse(&Default::default(), None);
            assert!(analysis.diff(&analysis).differences.is_empty(), "{entry}");

            let Some(node) = graph.nodes.iter().find(|node| node.parent.is_none()) else {
                continue;
            };
            let rename = Edit::Rename {
                kind: NameKind::Node,
                old: node.name.clone(),
                new: "renamed".into(),
            };
            let mut project = service.project.clone();
            for (path, source) in analysis.edit(&rename, Reach::All).unwrap().files {
                project.insert(&path, source);
            }
            let renamed = project.analyse(&entry).unwrap();
            assert_eq!(renamed.graph().unwrap().edges.len(), graph.edges.len(), "{entry}");
            assert_eq!(cases::errors(&renamed).len(), cases::errors(&analysis).len(), "{entry}");
        }
    }
}

/// Each entry file of each service, with its project.
pub fn entry_files() -> impl Iterator<Item = (&'static Project, String)> {
    services()
        .iter()
        .flat_map(|service| service.entries().into_iter().map(|entry| (&service.project, entry)))
}
