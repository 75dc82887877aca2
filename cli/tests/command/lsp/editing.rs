//! Renaming, quick fixes and "fix all".

use serde_json::{Value, json};

use super::editor::{Editor, full_capabilities};
use super::{FILES, MAIN, TYPES};

fn rename(editor: &mut Editor, path: &str, place: &str, new_name: &str) -> Result<Value, String> {
    let mut parameters = editor.at(path, place);
    parameters["newName"] = json!(new_name);
    editor
        .try_request("textDocument/rename", parameters)
        .map_err(|error| error.message)
}

fn actions(editor: &mut Editor, place: &str, only: Option<&str>) -> Vec<Value> {
    let mut parameters = editor.at("main.yaml", place);
    parameters["range"] = json!({ "start": parameters["position"], "end": parameters["position"] });
    parameters["context"] = json!({ "diagnostics": [], "only": only.map(|kind| [kind]) });
    editor
        .request("textDocument/codeAction", parameters)
        .as_array()
        .unwrap()
        .clone()
}

fn main_after(editor: &Editor, edit: &Value) -> String {
    editor.edited("main.yaml", &editor.edits_of(edit)["main.yaml"])
}

fn with_two_typos() -> String {
    MAIN.replace("Compute", "Compte").replace("Shop", "Shp")
}

#[test]
fn a_rename_replaces_each_name_and_nothing_else_and_moves_the_position_along() {
    let layout = "tela_layout: 1\npositions:\n  vm: [10, 20]\n";
    let mut editor = Editor::new(&[FILES[1], ("main.layout.yaml", layout)]);
    editor.open_with("main.yaml", &MAIN.replace('\n', "\r\n"));
    let prepared = editor.request("textDocument/prepareRename", editor.at("main.yaml", "v|m]"));
    assert_eq!(prepared["placeholder"], "vm");

    let edit = rename(&mut editor, "main.yaml", "v|m]", "vm2").unwrap();
    assert_eq!(edit["documentChanges"][0]["textDocument"]["version"], 1);
    let edits = editor.edits_of(&edit);
    let replaced = Vec::from_iter(
        edits["main.yaml"]
            .iter()
            .map(|edit| editor.text_in("main.yaml", &edit["range"])),
    );
    assert_eq!(replaced, ["vm", "vm", "vm"]);
    assert_eq!(
        main_after(&editor, &edit),
        editor.text("main.yaml").replace("vm", "vm2")
    );
    let layout = editor.edited("main.layout.yaml", &edits["main.layout.yaml"]);
    assert!(layout.contains("vm2:") && !layout.contains("vm:"), "{layout}");
}

#[test]
fn a_rename_reaches_closed_files_as_they_are_on_the_disk_now() {
    let mut editor = Editor::new(&FILES);
    editor.open("types.yaml");
    editor.expect_problems("types.yaml", &[]);
    let moved_down = format!("# Nobody announces this change.\n{MAIN}");
    editor.folder.write("main.yaml", &moved_down);

    let edit = rename(&mut editor, "types.yaml", "ow|ner", "keeper").unwrap();
    assert_eq!(main_after(&editor, &edit), moved_down.replace("owner", "keeper"));
    assert_eq!(
        editor.edited("types.yaml", &editor.edits_of(&edit)["types.yaml"]),
        TYPES.replace("owner", "keeper")
    );
}

#[test]
fn a_rename_that_cannot_be_made_says_why() {
    let settings = ("tela.yaml", "tela: 1\nprofiles: [types.yaml]\n");
    let mut editor = Editor::new(&[FILES[0], FILES[1], settings]);
    let mut refusal = |place, new_name| rename(&mut editor, "main.yaml", place, new_name).unwrap_err();
    assert!(refusal("v|m:", "shop").contains("`shop`"));
    assert_eq!(
        refusal("Com|pute", "Box"),
        "`Compute` is built into Tela, and cannot be renamed"
    );
    assert_eq!(
        refusal("Sh|op", "Store"),
        "that would change types.yaml, which is among the profiles"
    );
}

#[test]
fn a_problem_offers_its_fix_the_fixes_of_its_rule_and_a_comment() {
    let mut editor = Editor::new(&[("main.yaml", &with_two_typos()), FILES[1]]);
    let offered = actions(&mut editor, "Comp|te", None);
    assert_eq!(
        Vec::from_iter(offered.iter().map(|action| action["title"].as_str().unwrap())),
        [
            "Change to `Compute`",
            "Fix all 2 `unknown-type` problems in this file",
            "Allow `unknown-type` here"
        ]
    );
    assert_eq!(main_after(&editor, &offered[0]["edit"]), MAIN.replace("Shop", "Shp"));
    assert_eq!(main_after(&editor, &offered[1]["edit"]), MAIN);
    assert!(
        main_after(&editor, &offered[2]["edit"]).contains("vm:\n      # tela: allow unknown-type\n      type: Compte")
    );
}

#[test]
fn fix_all_makes_only_the_fixes_that_keep_the_meaning() {
    let text = MAIN.replace("owner: me", "owner: 12").replace("Compute", "Compte");
    let mut editor = Editor::new(&[("main.yaml", &text), FILES[1]]);
    let offered = actions(&mut editor, "", Some("source.fixAll"));
    assert_eq!(offered.len(), 1);
    assert_eq!(main_after(&editor, &offered[0]["edit"]), text.replace("12", "'12'"));
}

#[test]
fn an_edit_is_worked_out_late_if_the_editor_can_ask_for_it_but_not_for_another_text() {
    let mut capabilities = full_capabilities();
    capabilities["textDocument"]["codeAction"]["dataSupport"] = json!(true);
    capabilities["textDocument"]["codeAction"]["resolveSupport"] = json!({ "properties": ["edit"] });
    let mut editor = Editor::with(&FILES, capabilities, &[""]);
    editor.open_with("main.yaml", &with_two_typos());
    let action = actions(&mut editor, "Comp|te", None).remove(1);
    assert_eq!(action["edit"], Value::Null);

    let resolved = editor.request("codeAction/resolve", action.clone());
    assert_eq!(main_after(&editor, &resolved["edit"]), MAIN);
    editor.replace("main.yaml", "me\n", "you\n");
    let refusal = editor.try_request("codeAction/resolve", action).unwrap_err();
    assert_eq!(refusal.message, "the document has changed since this was offered");
}

#[test]
fn an_editor_that_knows_only_commands_is_asked_to_apply_the_edit() {
    let mut editor = Editor::with(&[("main.yaml", &with_two_typos()), FILES[1]], json!({}), &[""]);
    let command = actions(&mut editor, "Comp|te", None).remove(1);
    editor.request("workspace/executeCommand", command);
    let (method, parameters) = editor.requests.pop().unwrap();
    assert_eq!(method, "workspace/applyEdit");
    assert!(parameters["edit"]["changes"].is_object());
    assert_eq!(main_after(&editor, &parameters["edit"]), MAIN);
}
