//! Adds groups and policies, and changes their members.
//!
//! A *grouping* is a group or a policy. The targets of a policy are called its members here.

use tela_text::free_name;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::topology::Memberships;
use tela_yaml::{Path, Removal, Value};

use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::naming::{snake_case, unqualified};
use crate::edit::request::NameKind;

/// The name of the group type that is defined for a new group if no existing type fits, as in a bare 2.0 file.
const DEFAULT_GROUP_TYPE: &str = "Group";

/// Adds a group of the most general type that accepts all the members and needs no property values.
pub(crate) fn group(editor: &mut Editor, members: &[String]) -> EditResult {
    let type_name = find_or_define_group_type(editor, members)?;
    for member in members {
        check_group_member(editor, member)?;
    }
    write_grouping(editor, NameKind::Group, "group", &type_name, members)
}

fn find_or_define_group_type(editor: &mut Editor, members: &[String]) -> EditResult<String> {
    let model = editor.model;
    let group_types = model.visible_types(TypeKind::Group);
    let fits = |id: TypeId| {
        !model.types[id].members.needs_values()
            && members
                .iter()
                .all(|member| model.disallowed_member_type(id, member).is_none())
    };
    let fitting = group_types.iter().filter(|&(&id, _)| fits(id));
    if let Some((_, name)) = fitting.min_by_key(|&(&id, _)| model.types.ancestry(id).count()) {
        return Ok(name.clone());
    }

    let name = free_name([DEFAULT_GROUP_TYPE.to_owned()], |name| {
        group_types.values().any(|taken| taken == name)
    });
    editor.draft.set(&Path::of(&["group_types", &name]), Value::map([]))?;
    editor.set_notice(format!("Added the group type `{name}`."));
    Ok(name)
}

/// Adds a group or a policy that is named after its type.
pub(super) fn add_grouping(editor: &mut Editor, kind: NameKind, type_name: &str, members: &[String]) -> EditResult {
    let stem = match unqualified(type_name) {
        "Root" => kind.noun(),
        name => name,
    };
    write_grouping(editor, kind, &snake_case(stem), type_name, members)
}

fn write_grouping(editor: &mut Editor, kind: NameKind, stem: &str, type_name: &str, members: &[String]) -> EditResult {
    let is_taken = |name: &str| editor.model.topology.node_id(name).is_some() || editor.is_in_draft(kind, name);
    let name = free_name([stem.to_owned()], is_taken);

    let mut entries = vec![("type", Value::text(type_name))];
    if !members.is_empty() {
        entries.push((
            kind.members_keyname(),
            Value::list_of_names(members.iter().map(String::as_str)),
        ));
    }
    let path = editor.definition_path(kind, &name);
    editor.draft.set(&path, Value::map(entries))?;
    editor.change.created = vec![kind.subject(&name)];
    Ok(())
}

/// Moves nodes into and out of groups. Each pair is the name of a group and the name of a node.
pub(crate) fn regroup(editor: &mut Editor, joins: &[(String, String)], leaves: &[(String, String)]) -> EditResult {
    for (group, node) in leaves {
        remove_member(editor, NameKind::Group, group, node)?;
    }
    for (group, node) in joins {
        add_member(editor, NameKind::Group, group, node)?;
    }
    Ok(())
}

/// Adds a member to a grouping. Refuses a member that its type does not accept, or that would make a cycle of groups.
pub(super) fn add_member(editor: &mut Editor, kind: NameKind, name: &str, member: &str) -> EditResult {
    let model = editor.model;
    let groupings = kind.groupings(&model.topology.service);
    let Some(grouping) = groupings.iter().find(|grouping| grouping.name.as_str() == name) else {
        return invalid(format!("there is no {} `{name}`", kind.noun()));
    };

    if let Some(grouping_type) = model.grouping_type(grouping, kind.grouping_type_kind())
        && let Some(member_type) = model.disallowed_member_type(grouping_type, member)
    {
        let member_type = model.types.name(member_type);
        return invalid(format!("`{name}` does not take `{member}`, which is a `{member_type}`"));
    }
    if kind == NameKind::Group {
        check_group_member(editor, member)?;
        if Memberships::new(model.topology).would_contain_itself(grouping, member) {
            return invalid(format!("`{name}` would contain itself"));
        }
    }
    write_member(editor, kind, name, member)
}

/// A member of a group must be a node or, in 2.0, another group.
fn check_group_member(editor: &Editor, member: &str) -> EditResult {
    if editor.model.topology.node_id(member).is_some() {
        return Ok(());
    }
    if !editor.model.language().has_nested_groups {
        return invalid("groups within groups need TOSCA 2.0");
    }
    editor.editable_definition(NameKind::Group, member)?;
    Ok(())
}

/// Adds a name to the members of a grouping unless it is there, without any check.
pub(super) fn write_member(editor: &mut Editor, kind: NameKind, name: &str, member: &str) -> EditResult {
    editor.add_to_list(&editor.members_path(kind, name), member)
}

/// Removes a member from a grouping. An empty list stays, since a policy without `targets` may apply to everything.
pub(super) fn remove_member(editor: &mut Editor, kind: NameKind, name: &str, member: &str) -> EditResult {
    let list = editor.members_path(kind, name);
    let mut removals = Vec::new();
    for (index, item) in editor.items_at(&list).iter().enumerate() {
        if item.text() == Some(member) {
            removals.push(Removal {
                path: list.join(index),
                keep_depth: list.len(),
            });
        }
    }
    Ok(editor.draft.remove(removals)?)
}
