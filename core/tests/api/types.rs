//! Defining and changing types.

use indoc::indoc;
use tela_core::view::{Control, TypeEntry};
use tela_core::{Edit, Given, Subject, TypeKind};

use crate::workbench::{TYPES, V1, V2, Workbench, service};

fn node_type(name: &str) -> Subject {
    Subject::Type(TypeKind::Node, name.into())
}

impl Workbench {
    fn add_type(&mut self, kind: TypeKind, name: &str) -> Subject {
        self.edit(&Edit::AddType {
            kind,
            name: name.into(),
            parent: None,
        });
        Subject::Type(kind, name.into())
    }

    fn add(&mut self, subject: &Subject, labels: &[&str], name: &str) -> String {
        self.edit(&Edit::AddEntry(self.field(subject, labels).slot, name.into()))
    }

    fn fill(&mut self, subject: &Subject, labels: &[&str], yaml: &str) {
        self.edit(&Edit::Set(self.field(subject, labels).slot, Given::Yaml(yaml.into())));
    }

    fn clear(&mut self, subject: &Subject, labels: &[&str]) {
        self.edit(&Edit::Unset(self.field(subject, labels).slot));
    }

    fn rows(&self, subject: &Subject, labels: &[&str]) -> Vec<String> {
        self.field(subject, labels)
            .control
            .fields()
            .iter()
            .map(|row| row.label.clone())
            .collect()
    }
}

fn define_shop(version: &str) -> Workbench {
    let mut bench = Workbench::new(&[("main.yaml", version)]);
    let shop = bench.add_type(TypeKind::Node, "Shop");
    bench.add(&shop, &["Properties"], "size");
    bench.pick(&shop, &["Properties", "size", "type"], "integer");
    bench.pick(&shop, &["Properties", "size", "constraints", "constraint"], "at least");
    bench.pick(&shop, &["Properties", "size", "constraints", "constraint"], "at most");
    bench.fill(&shop, &["Properties", "size", "constraints", "at most"], "9");
    assert_eq!(
        bench.add(&shop, &["Capabilities"], "front_door"),
        "Added the capability type `FrontDoor` for it."
    );
    bench.add(&shop, &["Requirements"], "front_door");
    bench.pick(&shop, &["Requirements", "front_door", "targets"], "at most one");
    assert_eq!(bench.errors("main.yaml"), [""; 0]);
    bench
}

#[test]
fn a_type_is_defined_in_forms() {
    let wanted = indoc! {"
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
    let bench = define_shop(V2);
    assert!(
        bench.text("main.yaml") == format!("{V2}{wanted}"),
        "{}",
        bench.text("main.yaml")
    );
}

#[test]
fn a_1_x_type_gets_the_keynames_of_its_version() {
    let bench = define_shop(V1);
    let text = bench.text("main.yaml");
    for part in [
        "derived_from: tosca.nodes.Root",
        "constraints:\n          - greater_or_equal: 1\n",
        "occurrences: [0, 1]",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn removing_constraints_leaves_the_property() {
    let (mut bench, shop) = (define_shop(V2), node_type("Shop"));
    bench.clear(&shop, &["Properties", "size", "constraints", "at least"]);
    assert_eq!(
        bench.rows(&shop, &["Properties", "size", "constraints"]),
        ["at most", "constraint"]
    );
    bench.clear(&shop, &["Properties", "size", "constraints", "at most"]);
    assert!(
        bench
            .text("main.yaml")
            .contains("      size:\n        type: integer\n    capabilities")
    );
    bench.clear(&shop, &["Requirements", "front_door"]);
    assert!(!bench.text("main.yaml").contains("requirements"));
}

#[test]
fn every_kind_of_type_can_be_made_and_filled_in() {
    for version in [V1, V2] {
        let mut bench = Workbench::new(&[("main.yaml", version)]);
        for &kind in TypeEntry::KINDS {
            let subject = bench.add_type(kind, "Mine");
            bench.fill(&subject, &["Type", "description"], "Mine.");
            bench.add(
                &subject,
                &[if kind == TypeKind::Interface {
                    "Operations"
                } else {
                    "Properties"
                }],
                "first",
            );
        }
        let mine = node_type("Mine");
        bench.add(&mine, &["Interfaces"], "mine");
        bench.fill(
            &mine,
            &["Interfaces", "mine", "operations", "first", "implementation"],
            "first.sh",
        );
        bench.add(&mine, &["Interfaces", "mine", "operations", "first", "inputs"], "level");
        bench.pick(
            &Subject::Type(TypeKind::Group, "Mine".into()),
            &["Type", "members", "1"],
            "Mine",
        );
        assert_eq!(bench.analyse().problems(), [], "{}", bench.text("main.yaml"));
    }
}

#[test]
fn a_type_of_an_import_is_changed_in_its_own_file_and_its_short_notation_grows() {
    let mut bench = Workbench::new(&[("main.yaml", &service("node_templates: {}"))]);
    bench.fill(&node_type("Machine"), &["Capabilities", "host", "description"], "Room");
    assert_eq!(
        bench.text("types.yaml"),
        TYPES.replace("{ host: Host }", "{ host: { type: Host, description: Room } }")
    );
}

#[test]
fn the_tree_and_the_form_show_what_is_inherited_and_who_uses_it() {
    let text = service("node_templates:\n  a: { type: Big }") + "node_types:\n  Big: { derived_from: Machine }\n";
    let bench = Workbench::new(&[
        ("main.yaml", &text),
        ("other.yaml", &service("node_templates:\n  b: { type: Machine }")),
    ]);
    let tree = bench
        .analyse()
        .types()
        .into_iter()
        .filter(|entry| entry.kind == TypeKind::Node)
        .map(|entry| format!("{}{} {}", "-".repeat(entry.depth), entry.name, entry.uses));
    assert_eq!(Vec::from_iter(tree), ["Machine 1", "-Big 1", "App 0", "Shop 0"]);
    assert_eq!(
        bench.rows(&node_type("Big"), &["Inherited"]),
        ["Machine", "zone", "ip", "host"]
    );
    assert_eq!(
        bench.field(&node_type("Big"), &["Inherited", "host"]).control,
        Control::Fixed("offers Host".into())
    );
    assert_eq!(bench.rows(&node_type("Machine"), &["Used by"]), ["Big", "other.yaml:5"]);
}

#[test]
fn a_type_is_renamed_across_the_project_with_its_namespace_kept() {
    let spaced = format!(
        "{V2}imports: [{{ url: types.yaml, namespace: t }}]\nnode_types:\n  Big: {{ derived_from: 't:Machine' }}  # Machine\n"
    );
    let mut bench = Workbench::new(&[
        ("main.yaml", &service("node_templates:\n  a: { type: Machine }")),
        ("other.yaml", &spaced),
    ]);
    let rename = |old: &str, new: &str| Edit::RenameType {
        kind: None,
        old: old.into(),
        new: new.into(),
    };
    assert_eq!(
        bench.try_edit(&rename("Machine", "App")).unwrap_err().to_string(),
        "there is a node type named `App` already"
    );
    assert_eq!(
        bench.try_edit(&rename("Machin", "X")).unwrap_err().to_string(),
        "there is no type `Machin`; did you mean `Machine`?"
    );
    bench.edit(&rename("Machine", "Host"));
    assert_eq!(bench.text("other.yaml"), spaced.replace("t:Machine", "t:Host"));
    assert!(
        bench
            .try_edit(&rename("Host", "Vm"))
            .unwrap_err()
            .to_string()
            .ends_with("as in `node_types/Host`")
    );
    bench.edit(&rename("node_types/Host", "Vm"));
    assert_eq!(bench.text("types.yaml"), TYPES.replace("Machine", "Vm"));
}

#[test]
fn a_type_goes_only_once_nothing_uses_it() {
    let mut bench = Workbench::new(&[("main.yaml", &service("node_templates:\n  a: { type: Machine }"))]);
    let refusal = bench.try_edit(&Edit::Delete(vec![node_type("Machine")])).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "`Machine` is still used in 1 place, which its form lists"
    );
    bench.edit(&Edit::Delete(vec![node_type("Shop")]));
    assert_eq!(bench.text("types.yaml"), TYPES.split("  Shop:").next().unwrap());
}

#[test]
fn changing_a_type_keeps_what_fits_and_lists_the_rest() {
    let nodes = |app: &str| {
        service(&format!(
            "node_templates:\n  vm: {{ type: Machine }}\n  app:\n{app}    requirements: [host: vm]  # stays"
        ))
    };
    let old = nodes(
        "    type: App\n    properties: { port: 80 }\n    capabilities:\n      http: { properties: { port: 1 } }\n      admin: {}\n",
    );
    let mut bench = Workbench::new(&[("main.yaml", &old)]);
    let notice = bench.edit(&Edit::ChangeType {
        node: "app".into(),
        node_type: "Shop".into(),
    });
    assert_eq!(
        notice,
        "Changed the type of `app`. Removed what does not fit: the capability `admin`, the property `port`."
    );
    assert_eq!(
        bench.text("main.yaml"),
        nodes("    type: Shop\n    capabilities:\n      http: { properties: { port: 1 } }\n")
    );
}
