//! Defining, changing, renaming and deleting types through their forms.

use indoc::indoc;
use tela_core::view::{Control, TypeEntry};
use tela_core::{Edit, FormValue, Subject, TypeKind};

use crate::harness::{
    HEADER_1_3, HEADER_2_0, TYPES, TestProject, assert_contains, assert_ends_with, assert_lacks, node_type,
    rename_type, service_file,
};

/// Adds a type with no parent, and returns the subject of its form.
fn add_type(project: &mut TestProject, kind: TypeKind, name: &str) -> Subject {
    project.edit(&Edit::AddType {
        kind,
        name: name.into(),
        parent: None,
    });
    Subject::Type(kind, name.into())
}

/// The labels of the fields inside a field.
fn row_labels(project: &TestProject, subject: &Subject, labels: &[&str]) -> Vec<String> {
    let field = project.field(subject, labels);
    field.control.fields().iter().map(|row| row.label.clone()).collect()
}

/// Defines the node type `Shop` through its form, in a file that has nothing but its first line.
fn define_shop(header: &str) -> TestProject {
    let mut project = TestProject::with_main(header);
    let shop = add_type(&mut project, TypeKind::Node, "Shop");
    project.add_entry(&shop, &["Properties"], "size");
    project.pick(&shop, &["Properties", "size", "type"], "integer");
    project.pick(&shop, &["Properties", "size", "constraints", "constraint"], "at least");
    project.pick(&shop, &["Properties", "size", "constraints", "constraint"], "at most");
    project.set(
        &shop,
        &["Properties", "size", "constraints", "at most"],
        FormValue::Yaml("9".into()),
    );
    assert_eq!(
        project.add_entry(&shop, &["Capabilities"], "front_door"),
        "Added the capability type `FrontDoor` for it."
    );
    project.add_entry(&shop, &["Requirements"], "front_door");
    project.pick(&shop, &["Requirements", "front_door", "targets"], "at most one");
    project.assert_no_errors("main.yaml");
    project
}

#[test]
fn a_type_is_defined_in_forms() {
    let expected = indoc! {"
        capability_types:
          FrontDoor: {}
        node_types:
          Shop:
            properties:
              size:
                type: integer
                validation:
                  $and:
                    - $greater_or_equal: [$value, 1]
                    - $less_or_equal: [$value, 9]
            capabilities:
              front_door:
                type: FrontDoor
            requirements:
              - front_door:
                  capability: FrontDoor
                  count_range: [0, 1]
    "};
    let project = define_shop(HEADER_2_0);
    assert_eq!(project.text("main.yaml"), format!("{HEADER_2_0}{expected}"));
}

#[test]
fn a_1_x_type_gets_the_keynames_of_its_version() {
    let project = define_shop(HEADER_1_3);
    let text = project.text("main.yaml");
    assert_contains(
        text,
        &[
            "derived_from: tosca.nodes.Root",
            "constraints:\n          - greater_or_equal: 1\n",
            "occurrences: [0, 1]",
        ],
    );
}

#[test]
fn removing_constraints_leaves_the_property() {
    let (mut project, shop) = (define_shop(HEADER_2_0), node_type("Shop"));
    project.unset(&shop, &["Properties", "size", "constraints", "at least"]);
    assert_eq!(
        row_labels(&project, &shop, &["Properties", "size", "constraints"]),
        ["at most", "constraint"]
    );
    project.unset(&shop, &["Properties", "size", "constraints", "at most"]);
    assert_contains(
        project.text("main.yaml"),
        &["      size:\n        type: integer\n    capabilities"],
    );
    project.unset(&shop, &["Requirements", "front_door"]);
    assert_lacks(project.text("main.yaml"), &["requirements"]);
}

#[test]
fn every_kind_of_type_can_be_made_and_filled_in() {
    for header in [HEADER_1_3, HEADER_2_0] {
        let mut project = TestProject::with_main(header);
        for &kind in TypeEntry::KINDS {
            let subject = add_type(&mut project, kind, "Mine");
            project.set(&subject, &["Type", "description"], FormValue::Yaml("Mine.".into()));
            let section = if kind == TypeKind::Interface {
                "Operations"
            } else {
                "Properties"
            };
            project.add_entry(&subject, &[section], "first");
        }
        let mine = node_type("Mine");
        project.add_entry(&mine, &["Interfaces"], "mine");
        project.set(
            &mine,
            &["Interfaces", "mine", "operations", "first", "implementation"],
            FormValue::Yaml("first.sh".into()),
        );
        project.add_entry(&mine, &["Interfaces", "mine", "operations", "first", "inputs"], "level");
        project.pick(
            &Subject::Type(TypeKind::Group, "Mine".into()),
            &["Type", "members", "1"],
            "Mine",
        );

        let text = project.text("main.yaml");
        assert_eq!(project.analyse().problems(), [], "{text}");
        assert_eq!(
            text.matches("description: Mine.").count(),
            TypeEntry::KINDS.len(),
            "{text}"
        );
        assert_contains(text, &["first.sh", "level:", "members:\n      - Mine\n"]);
    }
}

#[test]
fn an_imported_type_is_changed_in_its_own_file_and_takes_the_long_notation_when_needed() {
    let mut project = TestProject::with_main(&service_file("node_templates: {}"));
    project.set(
        &node_type("Machine"),
        &["Capabilities", "host", "description"],
        FormValue::Yaml("Room".into()),
    );
    assert_eq!(
        project.text("types.yaml"),
        TYPES.replace("{ host: Host }", "{ host: { type: Host, description: Room } }")
    );
}

#[test]
fn the_tree_and_the_form_show_what_is_inherited_and_who_uses_it() {
    let text = service_file("node_templates:\n  a: { type: Big }") + "node_types:\n  Big: { derived_from: Machine }\n";
    let project = TestProject::new(&[
        ("main.yaml", &text),
        ("other.yaml", &service_file("node_templates:\n  b: { type: Machine }")),
    ]);
    let tree = project
        .analyse()
        .types()
        .into_iter()
        .filter(|entry| entry.kind == TypeKind::Node)
        .map(|entry| format!("{}{} {}", "-".repeat(entry.depth), entry.name, entry.uses));
    assert_eq!(tree.collect::<Vec<_>>(), ["Machine 1", "-Big 1", "App 0", "Shop 0"]);
    assert_eq!(
        row_labels(&project, &node_type("Big"), &["Inherited"]),
        ["Machine", "zone", "ip", "host"]
    );
    assert_eq!(
        project.field(&node_type("Big"), &["Inherited", "host"]).control,
        Control::Fixed("offers Host".into())
    );
    assert_eq!(
        row_labels(&project, &node_type("Machine"), &["Used by"]),
        ["Big", "other.yaml:5"]
    );
}

#[test]
fn a_type_is_renamed_across_the_project_with_its_namespace_kept() {
    let with_namespace = format!(
        "{HEADER_2_0}imports: [{{ url: types.yaml, namespace: t }}]\nnode_types:\n  Big: {{ derived_from: 't:Machine' }}  # Machine\n"
    );
    let mut project = TestProject::new(&[
        ("main.yaml", &service_file("node_templates:\n  a: { type: Machine }")),
        ("other.yaml", &with_namespace),
    ]);

    assert_eq!(
        project.refusal(&rename_type("Machine", "App")),
        "there is a node type named `App` already"
    );
    assert_eq!(
        project.refusal(&rename_type("Machin", "X")),
        "there is no type `Machin`; did you mean `Machine`?"
    );
    project.edit(&rename_type("Machine", "Host"));
    assert_eq!(
        project.text("other.yaml"),
        with_namespace.replace("t:Machine", "t:Host")
    );
    assert_ends_with(&project.refusal(&rename_type("Host", "Vm")), "as in `node_types/Host`");
    project.edit(&rename_type("node_types/Host", "Vm"));
    assert_eq!(project.text("types.yaml"), TYPES.replace("Machine", "Vm"));
}

#[test]
fn a_type_can_be_deleted_only_if_nothing_uses_it() {
    let mut project = TestProject::with_main(&service_file("node_templates:\n  a: { type: Machine }"));
    assert_eq!(
        project.refusal(&Edit::Delete(vec![node_type("Machine")])),
        "`Machine` is still used in 1 place, which its form lists"
    );
    project.edit(&Edit::Delete(vec![node_type("Shop")]));
    assert_eq!(project.text("types.yaml"), TYPES.split("  Shop:").next().unwrap());
}

#[test]
fn changing_the_type_of_a_node_keeps_what_fits_and_lists_what_was_removed() {
    let nodes = |app: &str| {
        service_file(&format!(
            "node_templates:\n  vm: {{ type: Machine }}\n  app:\n{app}    requirements: [host: vm]  # stays"
        ))
    };
    let old = nodes(
        "    type: App\n    properties: { port: 80 }\n    capabilities:\n      http: { properties: { port: 1 } }\n      admin: {}\n",
    );
    let mut project = TestProject::with_main(&old);
    let notice = project.edit(&Edit::ChangeType {
        node: "app".into(),
        node_type: "Shop".into(),
    });
    assert_eq!(
        notice,
        "Changed the type of `app`. Removed what does not fit: the capability `admin`, the property `port`."
    );
    assert_eq!(
        project.text("main.yaml"),
        nodes("    type: Shop\n    capabilities:\n      http: { properties: { port: 1 } }\n")
    );
}
