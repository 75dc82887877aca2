//! The forms for scalar types, for artifacts and triggers in types, for refinements and schemas, and for the keys of maps.

use tela_core::{Edit, FormValue, Subject, TypeKind};

use super::{SERVICE_1_3, SERVICE_2_0};
use crate::harness::{
    HEADER_1_3, HEADER_2_0, NONE, TYPES, TestProject, assert_contains_words, node, node_type, parse_yaml,
    problem_messages,
};

fn typed(text: &str) -> FormValue {
    FormValue::Yaml(text.into())
}

#[test]
fn a_scalar_type_gets_its_units_and_prefixes() {
    let mut project = TestProject::with_main(&format!("{HEADER_2_0}data_types:\n  Mass:\n    derived_from: scalar\n"));
    let mass = Subject::Type(TypeKind::Data, "Mass".into());
    project.add_entry(&mass, &["Type", "units"], "g");
    project.add_entry(&mass, &["Type", "units"], "t");
    project.set(&mass, &["Type", "units", "t"], typed("1000000"));
    project.pick(&mass, &["Type", "numbers"], "integer");
    project.pick(&mass, &["Type", "canonical unit"], "g");
    assert_eq!(
        parse_yaml(project.text("main.yaml"))["data_types"]["Mass"],
        parse_yaml("{ derived_from: scalar, units: { g: 1, t: 1000000 }, data_type: integer, canonical_unit: g }")
    );
    assert_eq!(problem_messages(&project.analyse()), NONE);
}

#[test]
fn a_capability_definition_refines_a_property_of_its_type() {
    let mut project = TestProject::with_main(TYPES);
    let properties = ["Capabilities", "host", "properties"];
    project.pick(&node_type("Machine"), &[&properties[..], &["refine"]].concat(), "cpus");
    project.set(
        &node_type("Machine"),
        &[&properties[..], &["cpus", "default"]].concat(),
        typed("4"),
    );
    assert_eq!(
        parse_yaml(project.text("main.yaml"))["node_types"]["Machine"]["capabilities"]["host"],
        parse_yaml("{ type: Host, properties: { cpus: { type: integer, default: 4 } } }")
    );
    project.assert_no_errors("main.yaml");
}

#[test]
fn a_schema_inside_a_schema_is_chosen() {
    let mut project = TestProject::with_main(SERVICE_1_3);
    let store = node_type("Store");
    project.pick(&store, &["Properties", "options", "entries"], "list");
    project.pick(&store, &["Properties", "options", "each entry", "entries"], "integer");
    let schema = &parse_yaml(project.text("main.yaml"))["node_types"]["Store"]["properties"]["options"]["entry_schema"];
    assert_eq!(
        (&schema["type"], &schema["description"]),
        (&parse_yaml("list"), &parse_yaml("Each."))
    );
    assert_contains_words(&serde_yaml::to_string(&schema["entry_schema"]).unwrap(), &["integer"]);
    project.assert_no_errors("main.yaml");
}

#[test]
fn a_node_type_gets_an_artifact() {
    let mut project = TestProject::with_main(SERVICE_1_3);
    project.add_entry(&node_type("Store"), &["Artifacts"], "image");
    project.set(
        &node_type("Store"),
        &["Artifacts", "image", "file"],
        FormValue::Text("store.qcow2".into()),
    );
    assert_eq!(
        parse_yaml(project.text("main.yaml"))["node_types"]["Store"]["artifacts"]["image"]["file"],
        parse_yaml("store.qcow2")
    );
    project.assert_no_errors("main.yaml");
}

#[test]
fn a_new_trigger_adds_no_problem() {
    let policy_type = format!(
        "{HEADER_1_3}policy_types:\n  Grow: {{ derived_from: tosca.policies.Root, targets: [tosca.nodes.Compute] }}\n"
    );
    for (text, subject) in [
        (SERVICE_1_3, Subject::Policy("scale".into())),
        (SERVICE_2_0, Subject::Policy("heal".into())),
        (SERVICE_2_0, Subject::Type(TypeKind::Policy, "Heal".into())),
        (&policy_type, Subject::Type(TypeKind::Policy, "Grow".into())),
    ] {
        let mut project = TestProject::with_main(text);
        let before = problem_messages(&project.analyse());
        project.add_entry(&subject, &["Triggers"], "fresh");
        assert_contains_words(project.text("main.yaml"), &["fresh:"]);
        assert_eq!(problem_messages(&project.analyse()), before, "{subject:?}");
    }
}

#[test]
fn the_key_of_a_map_is_renamed_in_its_place() {
    let text = SERVICE_1_3.replace(
        "options: {}",
        "options:\n          mode: fast  # why\n          size: big",
    );
    let mut project = TestProject::with_main(&text);
    let slot = project.slot(&node("store"), &["Properties", "options", "mode"]);
    assert_contains_words(
        &project.refusal(&Edit::RenameEntry(slot.clone(), "size".into())),
        &["`size`"],
    );
    project.edit(&Edit::RenameEntry(slot, "speed: x".into()));
    assert_eq!(
        project.text("main.yaml").replace('"', "'"),
        text.replace("mode:", "'speed: x':")
    );
}
