//! Which files of a folder are checked.

use tela_core::{Inventory, Project, Severity};

const HEAD: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const SERVICE: &str = "topology_template: { node_templates: { vm: { type: Compute } } }\n";

/// A text that starts with `+` gets the line with the version of TOSCA.
fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::rooted("");
    for (path, text) in files {
        project.insert(
            path,
            text.strip_prefix('+')
                .map_or(text.to_string(), |rest| [HEAD, rest].concat())
                .as_str(),
        );
    }
    project
}

fn entries(inventory: &Inventory) -> Vec<String> {
    inventory
        .entries
        .iter()
        .map(|entry| format!("{:?} {}", entry.role, entry.path))
        .collect()
}

#[test]
fn every_tosca_file_is_an_entry_or_is_imported_by_one() {
    let project = project(&[
        ("shop.tosca", &format!("+imports: [used.yaml]\n{SERVICE}")),
        ("used.yaml", "+"),
        (
            "inner.yaml",
            "+topology_template: { substitution_mappings: { node_type: Compute } }",
        ),
        ("broken.yaml", "+topology_template: ["),
        ("unversioned.yml", SERVICE),
        ("json.yaml", "{\n  \"tosca_definitions_version\": \"tosca_2_0\"\n}"),
        ("types/a.yaml", "+"),
        ("types/b.yaml", "+imports: [a.yaml, c.yaml]"),
        ("types/c.yaml", "+imports: [b.yaml]"),
        ("playbook.yaml", "- hosts: {{ all"),
        (
            "wrapper.yaml",
            &format!("kind: ConfigMap\ndata: |\n  {HEAD}  {SERVICE}"),
        ),
        ("heat.yaml", "heat_template_version: 2013-05-23\nuser_template: x"),
        ("tela.yaml", "tela: 1"),
        (".github/copy.yaml", SERVICE),
    ]);
    assert_eq!(
        entries(&project.inventory("")),
        [
            "Service broken.yaml",
            "Implementation inner.yaml",
            "Service shop.tosca",
            "Service unversioned.yml",
            "Definitions json.yaml",
            "Definitions types/b.yaml",
        ]
    );
}

#[test]
fn profiles_and_excluded_files_are_left_out_unless_they_are_what_is_asked_about() {
    let mut project = project(&[
        ("tela.yaml", "tela: 1\nprofiles: [lib]\nexclude: [drafts]"),
        ("main.yaml", &format!("+imports: [lib/used.yaml]\n{SERVICE}")),
        ("lib/used.yaml", "+"),
        ("lib/example.yaml", SERVICE),
        ("more/example.yaml", SERVICE),
        ("drafts/old/tela.yaml", "tela: 1"),
        ("drafts/old/main.yaml", SERVICE),
    ]);
    project.add_library("more");
    let inventory = project.inventory("");
    assert_eq!(entries(&inventory), ["Service main.yaml"]);
    assert_eq!(inventory.settings, ["tela.yaml"]);
    assert_eq!(inventory.excluded, ["drafts/old/main.yaml"]);
    assert_eq!(inventory.unused_profiles, ["lib/example.yaml", "more/example.yaml"]);
    assert_eq!(
        entries(&project.inventory("lib")),
        ["Service lib/example.yaml", "Definitions lib/used.yaml"]
    );
}

#[test]
fn types_that_a_package_does_not_use_give_only_warnings() {
    let faulty = "+node_types: { A: { derived_from: Nothing } }";
    let project = project(&[
        (
            "vnf/TOSCA-Metadata/TOSCA.meta",
            "Entry-Definitions: top.yaml\nOther-Definitions: listed.yaml",
        ),
        ("vnf/top.yaml", "+"),
        ("vnf/listed.yaml", faulty),
        ("vnf/unused.yaml", faulty),
    ]);
    let inventory = project.inventory("");
    let severities = inventory.entries.iter().map(|entry| {
        let problems = project.analyse(&entry.path).unwrap().problems_as(entry.role);
        (entry.path.as_str(), problems.first().map(|problem| problem.severity))
    });
    assert_eq!(
        Vec::from_iter(severities),
        [
            ("vnf/top.yaml", None),
            ("vnf/listed.yaml", Some(Severity::Error)),
            ("vnf/unused.yaml", Some(Severity::Warning))
        ]
    );
}
