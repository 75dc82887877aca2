//! Single kinds of field: what each shows, what it writes, and what it refuses.

use tela_core::view::Control;
use tela_core::{Edit, FormValue, Subject, TypeKind};

use super::{SERVICE_1_3, SERVICE_2_0};
use crate::harness::{TestProject, node, node_type, parse_yaml};

#[test]
fn a_boolean_with_no_value_is_not_shown_as_false() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let labels = ["Properties", "debug"];
    assert!(matches!(
        project.field(&node("web"), &labels).control,
        Control::Choice { chosen: None, .. }
    ));
    project.pick(&node("web"), &labels, "false");
    assert_eq!(project.field(&node("web"), &labels).control, Control::Switch(false));
    assert_eq!(
        project.text("main.yaml"),
        SERVICE_2_0.replace("{ path: /b }\n", "{ path: /b }\n        debug: false\n")
    );
}

#[test]
fn changing_a_type_removes_the_schemas_that_the_new_type_does_not_take() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let slot = project.slot(&node_type("App"), &["Properties", "tags", "type"]);
    assert_eq!(
        project.edit(&Edit::Set(slot, FormValue::Text("string".into()))),
        "Removed `entry_schema`, which `string` does not take."
    );
    project.pick(&node_type("App"), &["Properties", "labels", "type"], "list");
    project.pick(
        &Subject::Type(TypeKind::Data, "Names".into()),
        &["Type", "derived from"],
        "integer",
    );
    let expected = SERVICE_2_0
        .replace("type: list\n        entry_schema: string", "type: string")
        .replace(
            "type: map, entry_schema: string, key_schema: string",
            "type: list, entry_schema: string",
        )
        .replace("derived_from: list\n    entry_schema: string", "derived_from: integer");
    assert_eq!(project.text("main.yaml"), expected);
}

#[test]
fn a_schema_that_is_written_can_be_removed_in_either_notation() {
    let before = SERVICE_1_3.replace("type: map", "type: string");
    let mut project = TestProject::with_main(&before);
    let store = node_type("Store");
    project.unset(&store, &["Properties", "options", "entries"]);
    project.unset(&Subject::Service, &["Inputs", "names", "entries"]);
    let long = "        entry_schema:\n          type: string\n          description: Each.\n";
    assert_eq!(
        project.text("main.yaml"),
        before.replace(long, "").replace("      entry_schema: string\n", "")
    );
}

#[test]
fn an_implementation_in_the_short_notation_can_be_cleared() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    project.unset(
        &node_type("App"),
        &["Interfaces", "Life", "operations", "stop", "implementation"],
    );
    assert_eq!(
        project.text("main.yaml"),
        SERVICE_2_0.replace("        operations:\n          stop: stop.sh\n", "")
    );
}

#[test]
fn a_key_never_turns_its_map_into_a_function() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    project.add_entry(&node("db"), &["Properties", "labels"], "$HOME");
    project.set(
        &node("db"),
        &["Properties", "labels", "$HOME"],
        FormValue::Text("x".into()),
    );
    assert_eq!(
        project.text("main.yaml"),
        SERVICE_2_0.replace("labels: {}", "labels: { $$HOME: x }")
    );

    let mut project = TestProject::with_main(SERVICE_1_3);
    let options = project.slot(&node("store"), &["Properties", "options"]);
    let add = |key: &str| Edit::AddEntry(options.clone(), key.into());
    let refusal = "a map with only the key `token` would be read as a function; it needs another entry";
    assert_eq!(project.refusal(&add("token")), refusal);
    project.edit(&add("user"));
    project.edit(&add("token"));
    let removal = Edit::Unset(project.slot(&node("store"), &["Properties", "options", "user"]));
    assert_eq!(project.refusal(&removal), refusal);
}

#[test]
fn yaml_that_would_lose_a_part_as_a_comment_a_tag_or_a_duplicate_key_is_refused() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let slot = project.slot(&node("web"), &["Operations", "Life", "start", "inputs", "retries"]);
    let refusal = |yaml: &str| project.refusal(&Edit::Set(slot.clone(), FormValue::Yaml(yaml.into())));
    assert_eq!(
        refusal("Build #42 done"),
        "in YAML, `#42 done` is a comment; to keep it, put the text in quotes"
    );
    assert_eq!(
        refusal("#ff0000"),
        "in YAML, `#ff0000` is a comment; to keep it, put the text in quotes"
    );
    assert_eq!(
        refusal("!important x"),
        "in YAML, `!important` is a tag or an anchor; to keep it, put the text in quotes"
    );
    assert_eq!(refusal("{ a: 1, a: 2 }"), "the key `a` appears twice in this map");

    // Here the same characters are part of the data, so nothing is dropped.
    project.edit(&Edit::Set(slot, FormValue::Yaml("['a #b', c!, d&e, !!str 1]".into())));
    let web = &parse_yaml(project.text("main.yaml"))["service_template"]["node_templates"]["web"];
    assert_eq!(
        web["interfaces"]["Life"]["operations"]["start"]["inputs"]["retries"],
        parse_yaml("['a #b', 'c!', 'd&e', '1']")
    );
}

#[test]
fn a_string_with_a_carriage_return_is_edited_as_yaml() {
    let project = TestProject::with_main(&SERVICE_2_0.replace("double", "one\\r\\ntwo"));
    assert_eq!(
        project.field(&node("web"), &["Properties", "title"]).control,
        Control::Yaml
    );
}
