//! An edit may come from a form that was drawn before another edit. It must then reach the item that the user saw, or
//! be refused as stale.

use indoc::indoc;
use tela_core::{Edit, EditError, FormValue, Slot, Subject};

use super::SERVICE_2_0;
use crate::harness::{TestProject, indent, node, node_type, relationship};

/// The slots of the three items in the `tags` of a node, and that of the empty row after them.
fn tag_slots(project: &TestProject, node_name: &str) -> [Slot; 4] {
    ["1", "2", "3", "4"].map(|label| project.slot(&node(node_name), &["Properties", "tags", label]))
}

fn set_text(slot: &Slot, text: &str) -> Edit {
    Edit::Set(slot.clone(), FormValue::Text(text.into()))
}

#[test]
fn an_edit_reaches_its_item_after_an_earlier_item_was_removed() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let [x, y, _, next] = tag_slots(&project, "web");
    project.edit(&Edit::Unset(x));
    project.edit(&set_text(&y, "YY"));
    project.edit(&set_text(&next, "last"));
    assert_eq!(
        project.text("main.yaml"),
        SERVICE_2_0.replace("[x, y, z]", "[YY, z, last]")
    );
}

#[test]
fn several_edits_from_one_form_all_apply() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let [x, y, ..] = tag_slots(&project, "web");
    for edit in [set_text(&x, "one"), set_text(&x, "two"), set_text(&y, "three")] {
        project.edit(&edit);
    }
    assert_eq!(
        project.text("main.yaml"),
        SERVICE_2_0.replace("[x, y, z]", "[two, three, z]")
    );
}

#[test]
fn an_edit_of_a_removed_item_is_stale_even_if_the_next_item_is_equal() {
    for node_name in ["web", "cache"] {
        let mut project = TestProject::with_main(SERVICE_2_0);
        let [first, ..] = tag_slots(&project, node_name);
        project.edit(&Edit::Unset(first.clone()));
        assert_eq!(project.try_edit(&set_text(&first, "new")), Err(EditError::Stale));
        assert_eq!(project.try_edit(&Edit::Unset(first)), Err(EditError::Stale));
    }
}

#[test]
fn an_edit_reaches_its_relationship_after_an_earlier_one_was_removed() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let [first, second] = [0, 1].map(|position| relationship("web", position));
    let removal = Edit::Unset(project.slot(&first, &["Relationship", "node"]));
    let label = project.slot(&second, &["Properties", "label"]);
    project.edit(&removal);
    assert_eq!(project.try_edit(&removal), Err(EditError::Stale));
    project.edit(&set_text(&label, "slow"));
    assert_eq!(
        project.text("main.yaml"),
        SERVICE_2_0
            .replace("        - uses: db\n", "")
            .replace("label: fast", "label: slow")
    );
}

#[test]
fn a_removal_is_stale_once_another_item_of_its_list_was_edited() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let action = |label| {
        project.slot(
            &Subject::Policy("heal".into()),
            &["Triggers", "restart", "action", label],
        )
    };
    let (second, third) = (action("2"), action("3"));
    project.edit(&Edit::Set(third, FormValue::Yaml("set_state: error".into())));
    assert_eq!(project.try_edit(&Edit::Unset(second)), Err(EditError::Stale));
}

#[test]
fn an_edit_of_a_renamed_property_is_stale() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let app = node_type("App");
    let description = project.slot(&app, &["Properties", "ratio", "description"]);
    project.edit(&Edit::RenameEntry(
        project.slot(&app, &["Properties", "ratio"]),
        "share".into(),
    ));
    assert_eq!(
        project.try_edit(&set_text(&description, "How much.")),
        Err(EditError::Stale)
    );
}

#[test]
fn two_edits_of_an_open_requirement_make_one_assignment() {
    let mut project = TestProject::with_main(SERVICE_2_0);
    let slot = |label| project.slot(&node("cache"), &["Found at deployment", "needs", label]);
    let (count, optional) = (slot("count"), slot("optional"));
    project.edit(&Edit::Set(count, FormValue::Number("1".into())));
    project.edit(&Edit::Set(optional, FormValue::Yaml("true".into())));
    let added = indoc! {"
            - b
        requirements:
          - needs:
              count: 1
              optional: true
    "};
    let added = &indent(added, 6);
    assert_eq!(project.text("main.yaml"), SERVICE_2_0.replace("          - b\n", added));
}
