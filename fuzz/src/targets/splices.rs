//! The first two bytes pick a place and a new value, and the rest is a YAML text to parse and to edit.

use tela_text::{FileEdit, FileId};
use tela_yaml::{Draft, Node, Path, Reach, Removal, Value, parse, recover};

const FILE: FileId = FileId(0);

pub fn run(bytes: &[u8]) {
    let [place_choice, value_choice, text @ ..] = bytes else {
        return;
    };
    let Ok(text) = str::from_utf8(text) else { return };
    let Ok(tree) = parse(FILE, text) else {
        if let Some(recovery) = recover(FILE, text) {
            assert_eq!(recovery.well_formed_text.len(), text.len());
            assert!(!recovery.tree.errors.is_empty());
        }
        return;
    };

    let mut paths = Vec::new();
    collect_paths(text, &tree.root, &Path::default(), &mut paths);
    let Some(path) = usize::from(*place_choice)
        .checked_rem(paths.len())
        .map(|index| &paths[index])
    else {
        return;
    };
    let values = [
        Value::text("two\nlines: # here\n"),
        Value::literal(7),
        Value::list_of_names(["a", "b: c"]),
        Value::map([("key", Value::list_of_names(["x"]).in_block())]),
    ];
    let value = &values[usize::from(*value_choice) % values.len()];

    try_edit(text, |draft| {
        draft.set(path, value.clone()).ok()?;
        assert_eq!(draft.get(path).map(Value::of).as_ref(), Some(value));
        Some(())
    });
    try_edit(text, |draft| draft.set(&path.join("added"), value.clone()).ok());
    try_edit(text, |draft| draft.append(path, value.clone()).ok().map(drop));
    try_edit(text, |draft| {
        draft.rename(&[draft.get(path)?.clone()], "new: name").ok()
    });
    try_edit(text, |draft| {
        draft
            .remove(vec![Removal {
                path: path.clone(),
                keep_depth: 0,
            }])
            .ok()
    });
}

/// Lists the first few hundred paths of a tree, and checks on the way that each span lies in the text.
fn collect_paths(text: &str, node: &Node, path: &Path, paths: &mut Vec<Path>) {
    assert!(text.get(node.span().range()).is_some(), "{path:?} has a broken span");
    let entries = node
        .entries()
        .iter()
        .filter_map(|entry| Some((path.join(entry.key.text()?), &entry.value)));
    let items = node
        .items()
        .iter()
        .enumerate()
        .map(|(index, item)| (path.join(index), item));
    for (child_path, child) in entries.chain(items) {
        if paths.len() <= usize::from(u8::MAX) {
            paths.push(child_path.clone());
            collect_paths(text, child, &child_path, paths);
        }
    }
}

/// An edit may be refused. If it is made, its text edits must give its result, which must parse.
fn try_edit(text: &str, edit: impl FnOnce(&mut Draft) -> Option<()>) {
    let Ok(mut draft) = Draft::new(FILE, text, Reach::Here, &[]) else {
        return;
    };
    if edit(&mut draft).is_none() {
        return;
    }
    let new_text = draft.text();
    assert_eq!(FileEdit::between(text.into(), new_text).text(), new_text);
    parse(FILE, new_text).unwrap();
}
