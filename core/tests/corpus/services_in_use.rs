//! Services in use, each with its libraries laid out as in its own repository. They are in the corpus's folder `field`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use tela_core::rehearsal::Scenario;
use tela_core::{Analysis, Edit, NameKind, Package, Project, Reach, Subject};

use crate::cases::errors;
use crate::figures::SuccessRate;
use crate::{cases, figures};

/// One row of `services.tsv`.
struct Service {
    /// The repository that the service is from.
    set: String,
    /// A file, or the folder of a package.
    path: String,
    /// Whether no real fault was found in the service's own file.
    is_valid: bool,
    /// All the files of its set.
    project: Project,
}

impl Service {
    /// The file itself, or for a package each file that a check of its folder covers.
    fn entries(&self) -> Vec<String> {
        if self.project.source(&self.path).is_some() {
            return vec![self.path.clone()];
        }
        let entries = self.project.inventory(&self.path).entries;
        assert!(!entries.is_empty(), "there is no service at {}", self.path);
        entries.into_iter().map(|entry| entry.path).collect()
    }

    /// Whether an entry file has an error in `project`, which may be a changed copy of the service's own.
    fn has_error_in(&self, project: &Project) -> bool {
        self.entries()
            .iter()
            .any(|entry| !errors(&project.analyse(entry).unwrap()).is_empty())
    }
}

fn services() -> &'static [Service] {
    static SERVICES: LazyLock<Vec<Service>> = LazyLock::new(|| load(&cases::root().join("field")));
    &SERVICES
}

fn load(root: &Path) -> Vec<Service> {
    let mut projects: BTreeMap<String, Project> = BTreeMap::new();
    for path in cases::files_under(root, "") {
        if Package::is_yaml(&path) || path.ends_with("TOSCA.meta") {
            let set = path.split('/').next().unwrap();
            projects
                .entry(set.to_owned())
                .or_default()
                .insert(&path, cases::read(root, &path));
        }
    }

    let mut services = Vec::new();
    for row in fs::read_to_string(root.join("services.tsv")).unwrap().lines().skip(1) {
        let [set, path, expected, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("short row: {row}")
        };
        services.push(Service {
            set: set.into(),
            path: path.into(),
            is_valid: expected == "valid",
            project: projects[set].clone(),
        });
    }
    assert!(services.len() >= 80, "there are only {} services", services.len());
    services
}

/// Each entry file of each service, with its project.
pub fn entry_files() -> impl Iterator<Item = (&'static Project, String)> {
    services()
        .iter()
        .flat_map(|service| service.entries().into_iter().map(|entry| (&service.project, entry)))
}

/// The same, after each valid single file of the corpus.
pub fn all_entry_files() -> impl Iterator<Item = (&'static Project, String)> {
    cases::valid()
        .map(|case| (&case.project, case.path.clone()))
        .chain(entry_files())
}

/// Analyses an entry file, which must be readable.
#[track_caller]
fn analyse(project: &Project, entry: &str) -> Analysis {
    let analysis = project.analyse(entry).unwrap();
    assert!(analysis.is_readable(), "{entry}: {:?}", errors(&analysis));
    analysis
}

/// How many services of one set have no error.
#[derive(Default)]
struct ErrorFreeRates {
    of_valid: SuccessRate,
    of_others: SuccessRate,
}

#[test]
#[ignore = "needs the corpus"]
fn a_service_with_no_known_fault_has_no_error() {
    let mut rates_by_set: BTreeMap<&str, ErrorFreeRates> = BTreeMap::new();
    for service in services() {
        let has_no_error = !service.has_error_in(&service.project);
        let rates = rates_by_set.entry(&service.set).or_default();
        if service.is_valid {
            assert!(has_no_error, "{}", service.path);
            rates.of_valid.add(has_no_error);
        } else {
            rates.of_others.add(has_no_error);
        }
    }

    let headings = [
        "Set",
        "Of those with no known fault, have no error",
        "Of the others, have no error",
    ];
    let rows = rates_by_set
        .iter()
        .map(|(set, rates)| vec![format!("`{set}`"), rates.of_valid.cell(), rates.of_others.cell()]);
    figures::check_table("services in use", &headings, rows);
}

/// This shows that the services without errors are really checked.
#[test]
#[ignore = "needs the corpus"]
fn a_misspelt_node_type_is_an_error() {
    let mut misspelt = 0;
    for service in services().iter().filter(|service| service.is_valid) {
        for entry in service.entries() {
            let graph = analyse(&service.project, &entry).graph().unwrap();
            let Some(node) = graph.nodes.first().filter(|node| node.parent.is_none()) else {
                continue;
            };

            let mut text = service.project.source(&node.region.file).unwrap().text().to_owned();
            let start = node.region.start.offset;
            let space_before_type = start + text[start..].find(&format!(" {}", node.type_name)).unwrap();
            text.insert(space_before_type + node.type_name.len(), 'x');

            let mut project = service.project.clone();
            project.insert(&node.region.file, text.as_str());
            assert!(service.has_error_in(&project), "{entry}");
            misspelt += 1;
        }
    }
    assert!(misspelt > 30, "only {misspelt} types were misspelt");
}

#[test]
#[ignore = "needs the corpus"]
fn every_service_has_forms_and_its_nodes_can_be_copied() {
    for (project, entry) in entry_files() {
        let analysis = analyse(project, &entry);
        let graph = analysis.graph().unwrap();
        for subject in cases::nodes_and_relationships(&graph)
            .into_iter()
            .take(12)
            .chain([Subject::Service])
        {
            assert!(analysis.form(&subject).is_some(), "{entry}: {subject:?}");
        }

        let names: Vec<String> = graph.nodes.iter().map(|node| node.name.clone()).collect();
        if !names.is_empty() {
            let copied: serde_yaml::Value = serde_yaml::from_str(&analysis.copy(&names)).expect(&entry);
            let copied_nodes = copied.get("node_templates").unwrap_or(&copied);
            assert_eq!(copied_nodes.as_mapping().expect(&entry).len(), names.len(), "{entry}");
        }
    }
}

/// The results are not known for each service, so this looks for panics, and for a feature that gives nothing at all.
#[test]
#[ignore = "needs the corpus"]
fn every_service_can_be_flattened_compared_and_rehearsed() {
    let (mut reads, mut outcomes, mut extractions) = (0, 0, 0);
    for (project, entry) in entry_files() {
        let analysis = analyse(project, &entry);
        if let Err(error) = analysis.flatten() {
            panic!("{entry}: {error}");
        }
        assert_eq!(analysis.diff(&analysis).differences, [], "{entry}");
        reads += analysis.data_flow().reads.len();
        outcomes += analysis.rehearse(&Scenario::default(), None).node_outcomes.len();

        let first_node = analysis
            .graph()
            .unwrap()
            .nodes
            .into_iter()
            .take(1)
            .map(|node| node.name);
        match analysis.edit(
            &Edit::Extract {
                nodes: first_node.collect(),
                name: "Part".into(),
            },
            Reach::All,
        ) {
            Ok(_) => extractions += 1,
            Err(refusal) => println!("{entry}: {refusal}"),
        }
    }
    assert!(
        reads > 0 && outcomes > 0 && extractions > 0,
        "{reads} reads, {outcomes} outcomes and {extractions} extractions"
    );
}

#[test]
#[ignore = "needs the corpus"]
fn renaming_a_node_keeps_the_relationships_and_adds_no_error() {
    let mut renames = 0;
    for (project, entry) in entry_files() {
        let before = analyse(project, &entry);
        let graph = before.graph().unwrap();
        let Some(node) = graph.nodes.iter().find(|node| node.parent.is_none()) else {
            continue;
        };

        let rename = Edit::Rename {
            kind: NameKind::Node,
            old: node.name.clone(),
            new: "renamed".into(),
        };
        let change = before.edit(&rename, Reach::All).expect(&entry);
        let after = analyse(&cases::with_change(project, change), &entry);
        let new_graph = after.graph().unwrap();
        assert!(new_graph.nodes.iter().any(|node| node.name == "renamed"), "{entry}");
        assert_eq!(new_graph.edges.len(), graph.edges.len(), "{entry}");
        assert_eq!(errors(&after).len(), errors(&before).len(), "{entry}");
        renames += 1;
    }
    assert!(renames > 50, "only {renames} nodes were renamed");
}
