//! Which files a check of a whole folder covers, and in which role.

use tela_core::{Inventory, Project, Severity};

use crate::harness::HEADER_1_3;

const TOPOLOGY: &str = "topology_template: { node_templates: { vm: { type: Compute } } }\n";

/// A project in which a `+` at the start of a text is short for the line that gives the version of TOSCA.
fn project_with_headers(files: &[(&str, &str)]) -> Project {
    let mut project = Project::rooted("");
    for &(path, text) in files {
        match text.strip_prefix('+') {
            Some(rest) => project.insert(path, format!("{HEADER_1_3}{rest}").as_str()),
            None => project.insert(path, text),
        }
    }
    project
}

/// Each entry file as `ROLE PATH`.
fn entries(inventory: &Inventory) -> Vec<String> {
    inventory
        .entries
        .iter()
        .map(|entry| format!("{:?} {}", entry.role, entry.path))
        .collect()
}

#[test]
fn every_tosca_file_is_an_entry_or_is_imported_by_one() {
    let project = project_with_headers(&[
        ("shop.tosca", &format!("+imports: [used.yaml]\n{TOPOLOGY}")),
        ("used.yaml", "+"),
        (
            "inner.yaml",
            "+topology_template: { substitution_mappings: { node_type: Compute } }",
        ),
        ("broken.yaml", "+topology_template: ["),
        ("unversioned.yml", TOPOLOGY),
        ("json.yaml", "{\n  \"tosca_definitions_version\": \"tosca_2_0\"\n}"),
        ("types/a.yaml", "+"),
        ("types/b.yaml", "+imports: [a.yaml, c.yaml]"),
        ("types/c.yaml", "+imports: [b.yaml]"),
        ("playbook.yaml", "- hosts: {{ all"),
        (
            "wrapper.yaml",
            &format!("kind: ConfigMap\ndata: |\n  {HEADER_1_3}  {TOPOLOGY}"),
        ),
        ("heat.yaml", "heat_template_version: 2013-05-23\nuser_template: x"),
        ("tela.yaml", "tela: 1"),
        (".github/copy.yaml", TOPOLOGY),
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
fn profiles_and_excluded_files_are_left_out_unless_their_own_folder_is_checked() {
    let mut project = project_with_headers(&[
        ("tela.yaml", "tela: 1\nprofiles: [lib]\nexclude: [drafts]"),
        ("main.yaml", &format!("+imports: [lib/used.yaml]\n{TOPOLOGY}")),
        ("lib/used.yaml", "+"),
        ("lib/example.yaml", TOPOLOGY),
        ("more/example.yaml", TOPOLOGY),
        ("drafts/old/tela.yaml", "tela: 1"),
        ("drafts/old/main.yaml", TOPOLOGY),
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
    let project = project_with_headers(&[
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
        severities.collect::<Vec<_>>(),
        [
            ("vnf/top.yaml", None),
            ("vnf/listed.yaml", Some(Severity::Error)),
            ("vnf/unused.yaml", Some(Severity::Warning))
        ]
    );
}
