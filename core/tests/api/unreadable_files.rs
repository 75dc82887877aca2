//! A rename, a deletion or an upgrade across the project does not silently skip a file that it cannot read.

use tela_core::{Edit, EditError, NameKind, Package, Project, Reach, Subject, TypeKind};

use crate::harness::{HEADER_1_3, project_of, rename, rename_type};

/// A project in which `types.yaml` defines the node type `Web`.
fn with_types(other_files: &[(&str, &str)]) -> Project {
    let types = format!("{HEADER_1_3}node_types: {{ Web: {{}} }}");
    project_of(&[&[("types.yaml", types.as_str())], other_files].concat())
}

fn one_node_service(import: &str, node_type: &str) -> String {
    format!("{HEADER_1_3}imports: [{import}]\ntopology_template:\n  node_templates:\n    a: {{ type: {node_type} }}\n")
}

/// The unreadable file because of which an edit of `types.yaml` is refused, or `None` if the edit is made.
fn file_that_stops(edit: &Edit, project: &Project) -> Option<String> {
    match project.analyse("types.yaml").unwrap().edit(edit, Reach::All) {
        Ok(change) => {
            assert!(!change.files.is_empty(), "{edit:?} changed nothing");
            None
        }
        Err(EditError::UnreadableUse { file, .. }) => Some(file.path),
        Err(error) => panic!("{edit:?} was refused for another reason: {error}"),
    }
}

/// The unreadable file that stops a rename of the type `Web`.
fn file_that_stops_rename(project: &Project) -> Option<String> {
    file_that_stops(&rename_type("Web", "Site"), project)
}

#[test]
fn a_broken_file_that_has_the_name_stops_a_rename_and_a_deletion() {
    let project = with_types(&[("b.yaml", &(one_node_service("types.yaml", "Web") + "    b: ["))]);
    assert_eq!(file_that_stops_rename(&project).unwrap(), "b.yaml");
    let deletion = Edit::Delete(vec![Subject::Type(TypeKind::Node, "Web".into())]);
    assert_eq!(file_that_stops(&deletion, &project).unwrap(), "b.yaml");
}

#[test]
fn a_broken_import_through_which_another_file_may_reach_the_name_stops_a_rename() {
    let broken = format!("{HEADER_1_3}imports: [types.yaml");
    let project = with_types(&[("a.yaml", &one_node_service("all.yaml", "Web")), ("all.yaml", &broken)]);
    assert_eq!(file_that_stops_rename(&project).unwrap(), "all.yaml");
}

#[test]
fn a_use_under_a_duplicate_key_stops_a_rename() {
    let twice = |node_type: &str| {
        one_node_service("types.yaml", "Web") + &format!("    a:\n      type: {node_type}\n    c: {{ type: Web }}")
    };
    assert_eq!(
        file_that_stops_rename(&with_types(&[("a.yaml", &twice("Web"))])).unwrap(),
        "a.yaml"
    );
    assert_eq!(
        file_that_stops_rename(&with_types(&[("a.yaml", &twice("Compute"))])),
        None
    );

    let text =
        one_node_service("", "Compute") + "    b: { type: Compute }\n    b:\n      requirements: [dependency: a]\n";
    let rename_node = rename(NameKind::Node, "a", "vm");
    assert_eq!(
        file_that_stops(&rename_node, &project_of(&[("types.yaml", &text)])).unwrap(),
        "types.yaml"
    );
}

#[test]
fn a_yaml_file_that_cannot_be_decoded_stops_a_rename() {
    let mut package = Package::default();
    package.insert(
        "types.yaml",
        format!("{HEADER_1_3}node_types: {{ Web: {{}} }}").into_bytes(),
    );
    package.insert("latin.yaml", b"# caf\xE9".to_vec());
    assert_eq!(
        file_that_stops_rename(&Project::from(&package.to_design("", "types.yaml"))).unwrap(),
        "latin.yaml"
    );
}

#[test]
fn a_broken_file_that_cannot_use_the_name_or_is_excluded_stops_nothing() {
    let broken = |node_type: &str| one_node_service("types.yaml", node_type) + "    b: [";
    let mut project = with_types(&[
        ("other.yaml", &broken("WebServer")),
        ("playbook.yaml", "- hosts: {{ Web"),
        ("README.md", &format!("Web needs `{HEADER_1_3}")),
        ("drafts/a.yaml", &broken("Web")),
        ("tela.yaml", "tela: 1\nexclude: [drafts/**]"),
    ]);
    project.note_unreadable("latin.yaml", "not UTF-8", Some(b"# caf\xE9"));
    assert_eq!(file_that_stops_rename(&project), None);
    project.note_unreadable("locked.yaml", "permission denied", None);
    assert_eq!(file_that_stops_rename(&project).unwrap(), "locked.yaml");
}

#[test]
fn an_upgrade_lists_the_broken_files_that_would_stay_1_x() {
    let project = with_types(&[
        ("a.yaml", &one_node_service("b.inc", "Web")),
        ("b.inc", "node_types: ["),
        ("c.yaml", &format!("{HEADER_1_3}[")),
        ("new.yaml", "tosca_definitions_version: tosca_2_0\n["),
    ]);
    let upgrade = project.upgrade(&["a.yaml", "c.yaml", "new.yaml", "types.yaml"]);
    assert_eq!(
        upgrade.unreadable.iter().map(|file| &file.path).collect::<Vec<_>>(),
        ["b.inc", "c.yaml"]
    );
}
