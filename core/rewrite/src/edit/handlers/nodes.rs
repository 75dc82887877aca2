//! Adds a node template, and sets the directives and the position of one.

use tela_diagram::{ConnectionStart, Positions};
use tela_tosca::compose::{self, Kind};
use tela_yaml::{Name, Path, Value};

use super::imports::add_import;
use super::relationships::connect_to_node_of_type;
use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::naming::{snake_case, unqualified};
use crate::edit::request::{NameKind, Subject};

/// The least distance of a node from the left and the top edge of Winery's canvas.
const WINERY_MARGIN: i64 = 40;

/// Adds a node that is named after its type, and makes it the target of `target_of`.
///
/// The first node of a service may have a type for Docker Compose without the file importing that profile yet.
pub(crate) fn add_node(editor: &mut Editor, type_name: &str, target_of: Option<&ConnectionStart>) -> EditResult {
    let is_for_compose = |kind: &Kind| type_name == format!("{}:{}", compose::NAMESPACE, kind.type_name());
    let type_id = match editor.node_type(type_name) {
        Err(_) if editor.model.can_start_compose_design() && Kind::ALL.iter().any(is_for_compose) => {
            add_import(editor, compose::import_definition())?;
            None
        }
        found => Some(found?),
    };
    let name = editor.free_name(NameKind::Node, &snake_case(unqualified(type_name)));
    let path = editor.definition_path(NameKind::Node, &name);
    editor
        .draft
        .set(&path, Value::map([("type", Value::text(type_name))]))?;

    if let Some(origin) = target_of {
        connect_to_node_of_type(editor, origin, &name, type_id, None)?;
    }
    editor.change.created = vec![Subject::Node(name)];
    Ok(())
}

/// Adds a directive, such as `substitute`, to a node unless the node has it.
pub(super) fn add_directive(editor: &mut Editor, node: &str, directive: &str) -> EditResult {
    let list = prepare_directives(editor, node)?;
    editor.add_to_list(&list, directive)
}

/// Removes a directive from a node, and also the list of directives if that is then empty.
pub(super) fn remove_directive(editor: &mut Editor, node: &str, directive: &str) -> EditResult {
    let list = prepare_directives(editor, node)?;
    match editor
        .items_at(&list)
        .iter()
        .position(|item| item.text() == Some(directive))
    {
        Some(index) => editor.remove(list.join(index), Editor::NODE_DEPTH),
        None => Ok(()),
    }
}

fn prepare_directives(editor: &mut Editor, node: &str) -> EditResult<Path> {
    let unit = Path::of(&["directives"]);
    Ok(editor.prepare_template(node, &unit)?.concat(&unit))
}

/// Writes the position of each node into its metadata, for Winery. Winery's canvas has no negative coordinates, so all
/// nodes are shifted if need be. Its metadata are strings.
pub(crate) fn write_positions(editor: &mut Editor, positions: &Positions) -> EditResult {
    let model = editor.model;
    let mut placed: Vec<(&Name, i64, i64)> = Vec::new();
    for name in model.topology.nodes.keys() {
        if model.inherited_from(name).is_none()
            && let Some(&(x, y)) = positions.get(name.as_str())
        {
            placed.push((name, x.into(), y.into()));
        }
    }

    let shift_for = |least: Option<i64>| (WINERY_MARGIN - least.unwrap_or_default()).max(0);
    let x_shift = shift_for(placed.iter().map(|&(_, x, _)| x).min());
    let y_shift = shift_for(placed.iter().map(|&(_, _, y)| y).min());

    let service = model.entry_version().service_keyname();
    editor.draft.revise(|file| {
        for &(name, x, y) in &placed {
            for (key, coordinate) in [("x", x + x_shift), ("y", y + y_shift)] {
                let keys = [service, "node_templates", name, "metadata", key];
                file.set_at_keys(&keys, Value::Text(coordinate.to_string()));
            }
        }
    })?;
    Ok(())
}
