//! A control shows what is written, and can take all of it away again.

use tela_core::view::Control;
use tela_core::{Edit, Given, Subject, TypeKind};

use super::{SERVICE_1, SERVICE_2};
use crate::workbench::{Workbench, node};

fn app() -> Subject {
    Subject::Type(TypeKind::Node, "App".into())
}

#[test]
fn a_boolean_with_no_value_is_not_shown_as_false() {
    let mut bench = Workbench::new(&[("main.yaml", SERVICE_2)]);
    let labels = ["Properties", "debug"];
    assert!(matches!(
        bench.field(&node("web"), &labels).control,
        Control::Choice { chosen: None, .. }
    ));
    bench.pick(&node("web"), &labels, "false");
    assert_eq!(bench.field(&node("web"), &labels).control, Control::Switch(false));
    assert_eq!(
        bench.text("main.yaml"),
        SERVICE_2.replace("{ path: /b }\n", "{ path: /b }\n        debug: false\n")
    );
}

#[test]
fn a_type_takes_away_the_schemas_that_it_has_no_use_for() {
    let mut bench = Workbench::new(&[("main.yaml", SERVICE_2)]);
    let slot = bench.field(&app(), &["Properties", "tags", "type"]).slot;
    assert_eq!(
        bench.edit(&Edit::Set(slot, Given::Text("string".into()))),
        "Removed `entry_schema`, which `string` does not take."
    );
    bench.pick(&app(), &["Properties", "labels", "type"], "list");
    bench.pick(
        &Subject::Type(TypeKind::Data, "Names".into()),
        &["Type", "derived from"],
        "integer",
    );
    let expected = SERVICE_2
        .replace("type: list\n        entry_schema: string", "type: string")
        .replace(
            "type: map, entry_schema: string, key_schema: string",
            "type: list, entry_schema: string",
        )
        .replace("derived_from: list\n    entry_schema: string", "derived_from: integer");
    assert_eq!(bench.text("main.yaml"), expected);
}

#[test]
fn a_schema_that_is_written_can_be_removed_in_either_notation() {
    let before = SERVICE_1.replace("type: map", "type: string");
    let mut bench = Workbench::new(&[("main.yaml", &before)]);
    let store = Subject::Type(TypeKind::Node, "Store".into());
    bench.edit(&Edit::Unset(
        bench.field(&store, &["Properties", "options", "entries"]).slot,
    ));
    bench.edit(&Edit::Unset(
        bench.field(&Subject::Service, &["Inputs", "names", "entries"]).slot,
    ));
    let long = "        entry_schema:\n          type: string\n          description: Each.\n";
    assert_eq!(
        bench.text("main.yaml"),
        before.replace(long, "").replace("      entry_schema: string\n", "")
    );
}

#[test]
fn an_implementation_in_the_short_notation_can_be_cleared() {
    let mut bench = Workbench::new(&[("main.yaml", SERVICE_2)]);
    bench.edit(&Edit::Unset(
        bench
            .field(&app(), &["Interfaces", "Life", "operations", "stop", "implementation"])
            .slot,
    ));
    assert_eq!(
        bench.text("main.yaml"),
        SERVICE_2.replace("        operations:\n          stop: stop.sh\n", "")
    );
}

#[test]
fn a_key_never_turns_its_map_into_a_function() {
    let mut bench = Workbench::new(&[("main.yaml", SERVICE_2)]);
    bench.edit(&Edit::AddEntry(
        bench.field(&node("db"), &["Properties", "labels"]).slot,
        "$HOME".into(),
    ));
    bench.edit(&Edit::Set(
        bench.field(&node("db"), &["Properties", "labels", "$HOME"]).slot,
        Given::Text("x".into()),
    ));
    assert_eq!(
        bench.text("main.yaml"),
        SERVICE_2.replace("labels: {}", "labels: { $$HOME: x }")
    );

    let mut bench = Workbench::new(&[("main.yaml", SERVICE_1)]);
    let options = bench.field(&node("store"), &["Properties", "options"]).slot;
    let add = |key: &str| Edit::AddEntry(options.clone(), key.into());
    let refusal = "a map with only the key `token` would be read as a function; it needs another entry";
    assert_eq!(bench.try_edit(&add("token")).unwrap_err().to_string(), refusal);
    bench.edit(&add("user"));
    bench.edit(&add("token"));
    let removal = Edit::Unset(bench.field(&node("store"), &["Properties", "options", "user"]).slot);
    assert_eq!(bench.try_edit(&removal).unwrap_err().to_string(), refusal);
}

#[test]
fn yaml_of_which_a_part_would_be_dropped_is_refused() {
    let mut bench = Workbench::new(&[("main.yaml", SERVICE_2)]);
    let slot = bench
        .field(&node("web"), &["Operations", "Life", "start", "inputs", "retries"])
        .slot;
    let mut refusal = |yaml: &str| {
        bench
            .try_edit(&Edit::Set(slot.clone(), Given::Yaml(yaml.into())))
            .unwrap_err()
            .to_string()
    };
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
    bench.edit(&Edit::Set(slot, Given::Yaml("['a #b', c!, d&e, !!str 1]".into())));
}

#[test]
fn a_string_with_a_carriage_return_is_edited_as_yaml() {
    let bench = Workbench::new(&[("main.yaml", &SERVICE_2.replace("double", "one\\r\\ntwo"))]);
    assert_eq!(
        bench.field(&node("web"), &["Properties", "title"]).control,
        Control::Yaml
    );
}
