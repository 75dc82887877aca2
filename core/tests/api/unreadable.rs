//! A rewrite of the whole project does not pass over a file that it cannot read.

use tela_core::{Edit, EditError, NameKind, Package, Project, Reach, Subject, TypeKind};

use crate::files::project;

const HEAD: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

fn with_types(others: &[(&str, &str)]) -> Project {
    let types = format!("{HEAD}node_types: {{ Web: {{}} }}");
    project(&[&[("types.yaml", types.as_str())], others].concat())
}

fn service(import: &str, node_type: &str) -> String {
    format!("{HEAD}imports: [{import}]\ntopology_template:\n  node_templates:\n    a: {{ type: {node_type} }}\n")
}

/// The file that stands in the way of an edit of `types.yaml`.
fn obstacle_to(edit: &Edit, project: &Project) -> Option<String> {
    match project.analyse("types.yaml").unwrap().edit(edit, Reach::All) {
        Ok(_) => None,
        Err(EditError::UnreadableUse { file, .. }) => Some(file.path),
        Err(other) => panic!("{other}"),
    }
}

fn obstacle(project: &Project) -> Option<String> {
    obstacle_to(
        &Edit::RenameType {
            kind: None,
            old: "Web".into(),
            new: "Site".into(),
        },
        project,
    )
}

#[test]
fn a_broken_file_that_has_the_name_stops_a_rename_and_a_deletion() {
    let project = with_types(&[("b.yaml", &(service("types.yaml", "Web") + "    b: ["))]);
    assert_eq!(obstacle(&project).unwrap(), "b.yaml");
    let deletion = Edit::Delete(vec![Subject::Type(TypeKind::Node, "Web".into())]);
    assert_eq!(obstacle_to(&deletion, &project).unwrap(), "b.yaml");
}

#[test]
fn so_does_a_broken_import_through_which_a_sound_file_may_reach_the_name() {
    let broken = format!("{HEAD}imports: [types.yaml");
    let project = with_types(&[("a.yaml", &service("all.yaml", "Web")), ("all.yaml", &broken)]);
    assert_eq!(obstacle(&project).unwrap(), "all.yaml");
}

#[test]
fn so_does_a_use_under_a_key_that_is_written_twice() {
    let twice = |node_type: &str| {
        service("types.yaml", "Web") + &format!("    a:\n      type: {node_type}\n    c: {{ type: Web }}")
    };
    assert_eq!(obstacle(&with_types(&[("a.yaml", &twice("Web"))])).unwrap(), "a.yaml");
    assert_eq!(obstacle(&with_types(&[("a.yaml", &twice("Compute"))])), None);

    let text = service("", "Compute") + "    b: { type: Compute }\n    b:\n      requirements: [dependency: a]\n";
    let rename = Edit::Rename {
        kind: NameKind::Node,
        old: "a".into(),
        new: "vm".into(),
    };
    assert_eq!(
        obstacle_to(&rename, &project(&[("types.yaml", &text)])).unwrap(),
        "types.yaml"
    );
}

#[test]
fn so_does_a_file_of_a_design_that_is_no_text() {
    let mut package = Package::default();
    package.insert("types.yaml", format!("{HEAD}node_types: {{ Web: {{}} }}").into_bytes());
    package.insert("latin.yaml", b"# caf\xE9".to_vec());
    assert_eq!(
        obstacle(&Project::from(&package.design("", "types.yaml"))).unwrap(),
        "latin.yaml"
    );
}

#[test]
fn a_file_that_cannot_use_the_name_or_is_set_aside_stops_nothing() {
    let broken = |node_type: &str| service("types.yaml", node_type) + "    b: [";
    let mut project = with_types(&[
        ("other.yaml", &broken("WebServer")),
        ("playbook.yaml", "- hosts: {{ Web"),
        ("README.md", &format!("Web needs `{HEAD}")),
        ("drafts/a.yaml", &broken("Web")),
        ("tela.yaml", "tela: 1\nexclude: [drafts/**]"),
    ]);
    project.note_unreadable("latin.yaml", "not UTF-8", Some(b"# caf\xE9"));
    assert_eq!(obstacle(&project), None);
    project.note_unreadable("locked.yaml", "permission denied", None);
    assert_eq!(obstacle(&project).unwrap(), "locked.yaml");
}

#[test]
fn an_upgrade_names_the_broken_files_that_would_stay_behind() {
    let project = with_types(&[
        ("a.yaml", &service("b.inc", "Web")),
        ("b.inc", "node_types: ["),
        ("c.yaml", &format!("{HEAD}[")),
        ("new.yaml", "tosca_definitions_version: tosca_2_0\n["),
    ]);
    let upgrade = project.upgrade(&["a.yaml", "c.yaml", "new.yaml", "types.yaml"]);
    assert_eq!(
        Vec::from_iter(upgrade.unreadable.iter().map(|file| &file.path)),
        ["b.inc", "c.yaml"]
    );
}
