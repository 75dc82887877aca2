//! Services that import the same types share the work on those, and still each get their own result.

use indoc::formatdoc;
use tela_core::Project;

use crate::harness::{HEADER_1_3, assert_contains, problem_messages};

const TYPES: &str = "\
node_types:
  Store:
    derived_from: tosca.nodes.Root
    requirements:
    - mirror: { capability: tosca.capabilities.Node, occurrences: [0, 1] }
";

/// A service with the given requirements for its node `store`, which implements a `Store`.
fn implementation(requirements: &str) -> String {
    formatdoc! {"
        {HEADER_1_3}imports: [types.yaml]
        topology_template:
          node_templates:
            one: {{ type: Store }}
            two: {{ type: Store }}
            store: {{ type: Store, requirements: [{requirements}] }}
    "}
}

fn project_with(types: &str, services: &[String]) -> Project {
    let mut project = Project::new();
    project.insert("types.yaml", format!("{HEADER_1_3}{types}").as_str());
    for (index, text) in services.iter().enumerate() {
        project.insert(&format!("{index}.yaml"), text.as_str());
    }
    project
}

#[test]
fn a_mistake_in_a_shared_type_is_a_problem_of_each_service_until_it_is_fixed() {
    let faulty = TYPES.replace("derived_from: tosca.nodes.Root", "derived_from: Store");
    let mut project = project_with(&faulty, &[implementation(""), implementation("mirror: one")]);
    for path in ["0.yaml", "1.yaml"] {
        assert_eq!(
            problem_messages(&project.analyse(path).unwrap()),
            ["`Store` derives from itself"]
        );
    }
    project.insert("types.yaml", format!("{HEADER_1_3}{TYPES}").as_str());
    assert_eq!(project.analyse("1.yaml").unwrap().problems(), []);
}

#[test]
fn an_upgrade_amends_a_shared_type_for_the_last_service_alone() {
    let services = ["", "mirror: one", "mirror: one, mirror: two"].map(implementation);
    let upgrade = project_with(TYPES, &services).upgrade(&["0.yaml", "1.yaml", "2.yaml"]);
    assert_eq!((&upgrade.errors, &upgrade.meaning_changes), (&vec![], &vec![]));
    let (_, types) = upgrade.files.iter().find(|(path, _)| path == "types.yaml").unwrap();
    assert_contains(types.text(), &["count_range: [0, 2]"]);
}
