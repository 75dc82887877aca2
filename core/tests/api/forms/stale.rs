//! An edit from a form that was drawn before another edit.

use tela_core::{Edit, EditError, Given, Slot, Subject, TypeKind};

use super::SERVICE_2;
use crate::workbench::{Workbench, node};

fn bench() -> Workbench {
    Workbench::new(&[("main.yaml", SERVICE_2)])
}

fn tags(bench: &Workbench, of: &str) -> [Slot; 4] {
    ["1", "2", "3", "4"].map(|label| bench.field(&node(of), &["Properties", "tags", label]).slot)
}

fn set(slot: &Slot, text: &str) -> Edit {
    Edit::Set(slot.clone(), Given::Text(text.into()))
}

#[test]
fn an_edit_follows_its_item() {
    let mut bench = bench();
    let [x, y, _, next] = tags(&bench, "web");
    bench.edit(&Edit::Unset(x));
    bench.edit(&set(&y, "YY"));
    bench.edit(&set(&next, "last"));
    assert_eq!(bench.text("main.yaml"), SERVICE_2.replace("[x, y, z]", "[YY, z, last]"));
}

#[test]
fn edits_in_place_do_not_get_in_each_others_way() {
    let mut bench = bench();
    let [x, y, ..] = tags(&bench, "web");
    for edit in [set(&x, "one"), set(&x, "two"), set(&y, "three")] {
        bench.edit(&edit);
    }
    assert_eq!(
        bench.text("main.yaml"),
        SERVICE_2.replace("[x, y, z]", "[two, three, z]")
    );
}

#[test]
fn an_item_is_removed_only_once_even_beside_its_equal() {
    for of in ["web", "cache"] {
        let mut bench = bench();
        let [first, ..] = tags(&bench, of);
        bench.edit(&Edit::Unset(first.clone()));
        assert_eq!(bench.try_edit(&set(&first, "new")), Err(EditError::Stale));
        assert_eq!(bench.try_edit(&Edit::Unset(first)), Err(EditError::Stale));
    }
}

#[test]
fn an_edit_follows_its_relationship() {
    let mut bench = bench();
    let [first, second] = [0, 1].map(|position| Subject::Relationship {
        source: "web".into(),
        position,
    });
    let removal = Edit::Unset(bench.field(&first, &["Relationship", "node"]).slot);
    let label = bench.field(&second, &["Properties", "label"]).slot;
    bench.edit(&removal);
    assert_eq!(bench.try_edit(&removal), Err(EditError::Stale));
    bench.edit(&set(&label, "slow"));
    assert_eq!(
        bench.text("main.yaml"),
        SERVICE_2
            .replace("        - uses: db\n", "")
            .replace("label: fast", "label: slow")
    );
}

#[test]
fn a_removal_does_not_bring_back_what_was_edited_beside_it() {
    let mut bench = bench();
    let action = |label| {
        bench
            .field(
                &Subject::Policy("heal".into()),
                &["Triggers", "restart", "action", label],
            )
            .slot
    };
    let (second, third) = (action("2"), action("3"));
    bench.edit(&Edit::Set(third, Given::Yaml("set_state: error".into())));
    assert_eq!(bench.try_edit(&Edit::Unset(second)), Err(EditError::Stale));
}

#[test]
fn a_member_that_was_renamed_is_not_defined_again() {
    let (mut bench, app) = (bench(), Subject::Type(TypeKind::Node, "App".into()));
    let description = bench.field(&app, &["Properties", "ratio", "description"]).slot;
    bench.edit(&Edit::RenameEntry(
        bench.field(&app, &["Properties", "ratio"]).slot,
        "share".into(),
    ));
    assert_eq!(bench.try_edit(&set(&description, "How much.")), Err(EditError::Stale));
}

#[test]
fn two_edits_of_an_open_requirement_make_one_assignment() {
    let mut bench = bench();
    let slot = |label| {
        bench
            .field(&node("cache"), &["Found at deployment", "needs", label])
            .slot
    };
    let (count, optional) = (slot("count"), slot("optional"));
    bench.edit(&Edit::Set(count, Given::Number("1".into())));
    bench.edit(&Edit::Set(optional, Given::Yaml("true".into())));
    let added =
        "          - b\n      requirements:\n        - needs:\n            count: 1\n            optional: true\n";
    assert_eq!(bench.text("main.yaml"), SERVICE_2.replace("          - b\n", added));
}
