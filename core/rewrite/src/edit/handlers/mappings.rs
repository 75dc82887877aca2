//! Writes substitution mappings.
//!
//! An *outer* feature belongs to the substituted type. A mapping leads from it to an *inner* feature of a node, or to
//! an input, an output or a workflow of the service.

use tela_tosca::topology::{Feature, MappingEntry, MemberLocation, MemberPath};
use tela_tosca::types::Property;
use tela_yaml::{Name, Path, Value};

use super::inputs::{WhenOmitted, add_input};
use crate::edit::definition_writer::{mapping_to_parameter, parameter_definition};
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::request::NameKind;

/// Sets the node type that the service implements.
pub(super) fn set_substituted_type(editor: &mut Editor, node_type: Value) -> EditResult {
    let path = editor.mappings_path(&["node_type"]);
    Ok(editor.draft.set(&path, node_type)?)
}

/// Maps an outer feature to a target. `replaced` is the position of a mapping whose target is to change.
///
/// Without `replaced`, a 2.0 requirement that is mapped already gets a further target. Any other feature can have only
/// one target, so its existing mapping changes.
pub(super) fn set_mapping(
    editor: &mut Editor,
    feature: Feature,
    outer: &MemberPath,
    replaced: Option<usize>,
    target: Value,
) -> EditResult {
    if feature == Feature::Requirement {
        ensure_dangling_assignment(editor, &target)?;
    }
    if let Some(position) = replaced {
        let path = target_path(editor, editor.mapping_at(position)?)?;
        return write_target(editor, path, target);
    }

    let Some(existing) = last_mapping_of(editor, feature, outer) else {
        return add_first_mapping(editor, feature, outer, target);
    };
    if allows_several_targets(editor, feature) {
        return add_target(editor, existing, target);
    }
    editor.change.notice = (feature == Feature::Requirement)
        .then(|| format!("Moved the mapping of `{outer}`. Mapping one requirement to several needs TOSCA 2.0."));
    let path = target_path(editor, existing)?;
    write_target(editor, path, target)
}

/// Whether one outer feature of this kind can be mapped to several targets.
pub(super) fn allows_several_targets(editor: &Editor, feature: Feature) -> bool {
    feature == Feature::Requirement && editor.model.language().has_requirement_mapping_list
}

fn last_mapping_of<'a>(editor: &Editor<'a>, feature: Feature, outer: &MemberPath) -> Option<&'a MappingEntry> {
    editor
        .model
        .topology
        .mapping_entries()
        .iter()
        .rfind(|mapping_entry| match feature {
            Feature::Property | Feature::Attribute => {
                mapping_entry.feature == feature
                    && MemberPath::from_mapping_key(&mapping_entry.key).as_ref() == Some(outer)
            }
            _ => mapping_entry.maps(feature, &outer.name),
        })
}

fn add_first_mapping(editor: &mut Editor, feature: Feature, outer: &MemberPath, target: Value) -> EditResult {
    let section = editor.mappings_path(&[feature.keyname()]);
    if allows_several_targets(editor, feature) && !editor.is_map_at(&section) {
        editor
            .draft
            .append(&section, Value::map([(outer.name.as_str(), target)]))?;
        return Ok(());
    }
    if outer.via == MemberLocation::Node {
        return write_target(editor, section.join(outer.name.as_str()), target);
    }
    // The key of this mapping is a list, such as `[CAPABILITY, host, num_cpus]`, which a `Path` cannot name.
    let service = editor.model.entry_version().service_keyname();
    let keys = [service, "substitution_mappings", feature.keyname()];
    Ok(editor
        .draft
        .revise(|file| file.push_entry(&keys, outer.to_mapping_key(), target))?)
}

/// Writes the target of the mapping at a path, under `mapping` if the mapping is in the long notation of 1.x.
fn write_target(editor: &mut Editor, path: Path, target: Value) -> EditResult {
    let long_path = path.join("mapping");
    let path = if editor.draft.get(&long_path).is_some() {
        long_path
    } else {
        path
    };
    Ok(editor.draft.set(&path, target)?)
}

/// Adds a target to a requirement mapping, after the one that `last` has (2.0 section 15.5.2).
fn add_target(editor: &mut Editor, last: &MappingEntry, target: Value) -> EditResult {
    let path = target_path(editor, last)?;
    let last_target = Value::of(editor.draft.get(&path).ok_or(EditError::Distorted)?);

    let parent = path.prefix(path.len() - 1);
    if editor.is_list_at(&parent) {
        if editor
            .items_at(&parent)
            .iter()
            .all(|existing| Value::of(existing) != target)
        {
            editor.draft.append(&parent, target)?;
        }
    } else if last_target != target {
        let items = vec![last_target, target];
        editor.draft.set(&path, Value::List { items, flow: false })?;
    }
    Ok(())
}

/// The path at which the target of a mapping is written.
fn target_path(editor: &Editor, mapping_entry: &MappingEntry) -> EditResult<Path> {
    let path = editor
        .original_path_to(mapping_entry.removable_span)
        .ok_or(EditError::Distorted)?;
    // If the mappings are a list, as in `requirements: [host: [app, host]]`, the target is the first value in the item.
    let list_depth = Editor::SECTION_DEPTH + 1;
    let is_list_item = path.len() == list_depth + 1 && editor.is_list_at(&path.prefix(list_depth));
    Ok(if is_list_item { path.join(0) } else { path })
}

/// Only a dangling requirement can be mapped. So if `target` is `[node, requirement]`, and all the assignments of that
/// requirement have targets, the node gets one more assignment without a target.
fn ensure_dangling_assignment(editor: &mut Editor, target: &Value) -> EditResult {
    if let [Value::Text(node), Value::Text(requirement)] = target.items()
        && let Some(id) = editor.model.topology.node_id(node)
        && !editor.model.is_dangling(id, requirement)
    {
        editor.add_assignment_without_target(node, requirement)?;
    }
    Ok(())
}

/// Adds a further mapping of an outer requirement, for the assignment that follows those of its other mappings.
pub(super) fn add_next_mapping(editor: &mut Editor, requirement: &str, target: Value) -> EditResult {
    ensure_dangling_assignment(editor, &target)?;
    let section = editor.mappings_path(&["requirements"]);
    editor.draft.append(&section, Value::map([(requirement, target)]))?;
    Ok(())
}

/// Sets or removes the number of assignments that a requirement mapping takes. It is written in the key of the mapping,
/// as in `[host, 2]: [app, host]`.
pub(super) fn set_mapping_count(editor: &mut Editor, position: usize, count: Option<Value>) -> EditResult {
    let mapping_entry = editor.mapping_at(position)?;
    let is_count = |text: &str| text == "UNBOUNDED" || text.parse::<u64>().is_ok();

    let name = Value::text(mapping_entry.key.first().map_or("", Name::as_str));
    let new_key = match count {
        Some(count) if count.as_text().is_some_and(is_count) => Value::list([name, count]).in_flow(),
        Some(_) => return invalid("a count is a whole number, or `UNBOUNDED` for all the rest"),
        None => name,
    };

    let item = editor
        .mappings_path(&["requirements"])
        .join(mapping_entry.mapping_index);
    editor.draft.revise(|file| {
        if let Some(Value::Map { entries, .. }) = file.at_mut(&item)
            && let Some((key, _)) = entries.first_mut()
        {
            *key = new_key;
        }
    })?;
    Ok(())
}

/// Maps an outer operation to a workflow, and adds an empty workflow if there is none with that name.
pub(super) fn map_operation(editor: &mut Editor, interface: &str, operation: &str, workflow: &str) -> EditResult {
    let workflow_path = editor.section_path("workflows").join(workflow);
    if editor.draft.get(&workflow_path).is_none() {
        editor
            .draft
            .set(&workflow_path, Value::map([("steps", Value::map([]))]))?;
        editor.set_notice(format!(
            "Added the workflow `{workflow}`. Write its steps in the YAML pane."
        ));
    }
    let path = editor.mappings_path(&["interfaces", interface, operation]);
    Ok(editor.draft.set(&path, Value::text(workflow))?)
}

/// Removes the mapping of an outer operation. The workflow stays.
pub(super) fn unmap_operation(editor: &mut Editor, interface: &str, operation: &str) -> EditResult {
    let path = editor.mappings_path(&["interfaces", interface, operation]);
    editor.remove(path, Editor::SECTION_DEPTH)
}

/// Maps an outer property to an existing input. `replaced` is as for [`set_mapping`].
pub(super) fn map_to_input(
    editor: &mut Editor,
    outer: &MemberPath,
    replaced: Option<usize>,
    input: &str,
) -> EditResult {
    let target = mapping_to_parameter(input, editor.model.entry_version());
    set_mapping(editor, Feature::Property, outer, replaced, target)
}

/// Maps an outer property to a new input with the same name and type.
pub(super) fn map_to_new_input(editor: &mut Editor, outer: &MemberPath, replaced: Option<usize>) -> EditResult {
    let property = outer_definition(editor, Feature::Property, outer)?;
    let name = editor.free_name(NameKind::Input, &outer.name);
    map_to_input(editor, outer, replaced, &name)?;

    let definition = parameter_definition_for(editor, outer, property);
    add_input(
        editor,
        &name,
        definition,
        WhenOmitted::without_default(property.is_required),
    )
}

/// Maps an outer attribute to a new output with the same name and type, and with the given value.
pub(super) fn map_to_new_output(
    editor: &mut Editor,
    outer: &MemberPath,
    replaced: Option<usize>,
    value: Value,
) -> EditResult {
    let attribute = outer_definition(editor, Feature::Attribute, outer)?;
    let mut definition = parameter_definition_for(editor, outer, attribute);
    definition.set_at_keys(&["value"], value);
    add_mapped_output(editor, outer, replaced, definition)
}

/// Adds an output that is named after an outer attribute, and maps the attribute to it.
pub(super) fn add_mapped_output(
    editor: &mut Editor,
    outer: &MemberPath,
    replaced: Option<usize>,
    definition: Value,
) -> EditResult {
    let name = editor.free_name(NameKind::Output, &outer.name);
    let target = mapping_to_parameter(&name, editor.model.entry_version());
    set_mapping(editor, Feature::Attribute, outer, replaced, target)?;

    editor.set_notice(format!("Added the output `{name}`."));
    let path = editor.definition_path(NameKind::Output, &name);
    Ok(editor.draft.set(&path, definition)?)
}

fn outer_definition<'a>(editor: &Editor<'a>, feature: Feature, outer: &MemberPath) -> EditResult<&'a Property> {
    match editor
        .model
        .substituted_type()
        .and_then(|node_type| outer.definition(node_type, feature))
    {
        Some(definition) => Ok(definition),
        None => invalid(format!("the substituted type has no {} `{outer}`", feature.noun())),
    }
}

/// The definition of an input or an output for an outer property or attribute. It is a list if `outer` has one value
/// for each of several relationships.
fn parameter_definition_for(editor: &Editor, outer: &MemberPath, property: &Property) -> Value {
    let definition = parameter_definition(editor.model, &property.schema);
    if outer.is_list() {
        Value::map([("type", Value::text("list")), ("entry_schema", definition)])
    } else {
        definition
    }
}
