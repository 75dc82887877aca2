//! Fills in and clears the fields of forms, and adds entries to fields that are maps.
//!
//! This file dispatches on the [`FieldPlace`] of the field. It writes plain values itself, and leaves relationships,
//! mappings and the like to their handlers. `entered_values` turns what the user typed into data, `entries` adds, renames
//! and moves entries, and `artifacts` gives an inline artifact a name.

mod artifacts;
mod entered_values;
mod entries;

pub(crate) use entries::{add_entry, move_up, rename_key};
use tela_diagram::ConnectionStart;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::{CandidateId, ChoiceKind};
use tela_tosca::types::{Schema, ValueShape};
use tela_yaml::{Node, Path, Step, Value};

use self::entered_values::{entered_number, entered_text, entered_yaml, without_making_a_function};
use super::{delete, groupings, inputs, mappings, nodes, relationships};
use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::request::{FieldHolder, FieldPlace, FormValue, Subject};

const UNSUITABLE_VALUE: &str = "this field cannot take that value";

/// The file is parsed again after each value, so the number of values times the size of the file is limited.
const MAX_BYTES_TO_PARSE: usize = 200 << 20;

/// Sets or clears several values.
pub(crate) fn fill(editor: &mut Editor, entries: &[(FieldPlace, Option<FormValue>)]) -> EditResult {
    for_each(editor, entries, |editor, (place, value)| {
        editor.draft.drops_comments_of_removed = value.is_none();
        match value {
            Some(value) => set(editor, place, value),
            None => unset(editor, place),
        }
    })
}

fn for_each<T>(editor: &mut Editor, items: &[T], edit: impl Fn(&mut Editor, &T) -> EditResult) -> EditResult {
    let limit = MAX_BYTES_TO_PARSE / editor.draft.text().len().max(1);
    if items.len() > limit {
        return invalid(format!(
            "in a file of this size, one edit can change at most {limit} values"
        ));
    }
    items.iter().try_for_each(|item| edit(editor, item))
}

/// Fills in a field.
pub(crate) fn set(editor: &mut Editor, place: &FieldPlace, form_value: &FormValue) -> EditResult {
    match (form_value, place) {
        (_, FieldPlace::Operand(operand, _)) => set(editor, operand, form_value),
        (_, FieldPlace::Several(places)) => for_each(editor, places, |editor, place| set(editor, place, form_value)),

        (FormValue::Text(text), _) => write(editor, place, entered_text(editor, place, text)),
        (FormValue::Yaml(text), _) => write(editor, place, entered_yaml(editor, text)?),
        (FormValue::Number(text), _) => {
            let value = entered_number(editor, place, text);
            write(editor, place, value)
        }

        (
            FormValue::NewInput,
            FieldPlace::Value {
                holder,
                path,
                definition,
                ..
            },
        ) => inputs::replace_with_new_input(editor, holder, path, definition.as_deref()),
        (
            FormValue::NewInput,
            FieldPlace::Mapping {
                outer, mapping_entry, ..
            },
        ) => mappings::map_to_new_input(editor, outer, *mapping_entry),
        (
            FormValue::NewOutput(yaml),
            FieldPlace::Mapping {
                outer, mapping_entry, ..
            },
        ) => mappings::map_to_new_output(editor, outer, *mapping_entry, editor.parse_value(yaml)?),
        (FormValue::NewOfType(type_name), FieldPlace::NewGrouping(kind, member)) => {
            groupings::add_grouping(editor, *kind, type_name, member.as_slice())
        }
        (FormValue::Candidate { file, node: chosen }, FieldPlace::Choice(node, need)) => {
            let pick = CandidateId {
                file: file.clone(),
                node: chosen.clone(),
            };
            set_choice(editor, node, need, Some(pick));
            Ok(())
        }
        (FormValue::NewInput | FormValue::NewOutput(_) | FormValue::NewOfType(_) | FormValue::Candidate { .. }, _) => {
            invalid(UNSUITABLE_VALUE)
        }
    }
}

/// Writes data that the user has entered at the place of a field.
fn write(editor: &mut Editor, place: &FieldPlace, value: Value) -> EditResult {
    match (place, value) {
        (FieldPlace::Keyname(holder, path) | FieldPlace::Value { holder, path, .. }, value) => {
            let path = editor.prepare_path(holder, path)?;
            without_making_a_function(editor, &path, |editor| Ok(editor.draft.update(&path, value)?))
        }
        (FieldPlace::WholeValue { holder, path, .. }, value) => {
            let path = editor.prepare_path(holder, path)?;
            Ok(editor.draft.revise(|file| file.set(&path.0, value))?)
        }
        (FieldPlace::DataType(holder, path), Value::Text(type_name)) => {
            let path = editor.prepare_path(holder, path)?;
            set_data_type(editor, &path, &type_name)
        }
        (FieldPlace::InlineArtifact(node, path), Value::Text(name)) => {
            artifacts::name_artifact(editor, node, path, &name)
        }

        (FieldPlace::Directive { node, word }, Value::Literal(flag)) if flag == "true" => {
            nodes::add_directive(editor, node, word)
        }
        (FieldPlace::Directive { node, word }, Value::Literal(_)) => nodes::remove_directive(editor, node, word),

        (FieldPlace::Target(origin), Value::Text(node)) => {
            relationships::connect(editor, origin, &node, None)?;
            // The selection stays on the node whose form the user is filling in.
            editor.change.created.clear();
            Ok(())
        }
        (FieldPlace::RelationshipType { source, position }, type_name) => {
            relationships::set_relationship_type(editor, source, *position, Some(type_name))
        }

        (FieldPlace::NewMember(kind, grouping), Value::Text(member)) => {
            groupings::add_member(editor, *kind, grouping, &member)
        }
        (FieldPlace::NewGrouping(kind, Some(member)), Value::Text(grouping)) => {
            groupings::add_member(editor, *kind, &grouping, member)
        }

        (FieldPlace::SubstitutedType, type_name) => mappings::set_substituted_type(editor, type_name),
        (
            FieldPlace::Mapping {
                feature,
                outer,
                mapping_entry,
            },
            target,
        ) => mappings::set_mapping(editor, *feature, outer, *mapping_entry, target),
        (FieldPlace::NextMapping(requirement), target) => mappings::add_next_mapping(editor, requirement, target),
        (FieldPlace::MappingCount(position), count) => mappings::set_mapping_count(editor, *position, Some(count)),
        (FieldPlace::Workflow { interface, operation }, Value::Text(workflow)) => {
            mappings::map_operation(editor, interface, operation, &workflow)
        }

        _ => invalid(UNSUITABLE_VALUE),
    }
}

/// Clears a field. Does nothing for a field that has no value to clear.
pub(crate) fn unset(editor: &mut Editor, place: &FieldPlace) -> EditResult {
    match place {
        FieldPlace::Operand(_, enclosing) => unset(editor, enclosing),
        FieldPlace::Several(places) => for_each(editor, places, unset),

        FieldPlace::Keyname(holder, path)
        | FieldPlace::DataType(holder, path)
        | FieldPlace::Value { holder, path, .. } => remove_value(editor, holder, path),
        FieldPlace::WholeValue {
            without: Some(remainder),
            ..
        } => write(editor, place, entered_yaml(editor, remainder)?),
        FieldPlace::WholeValue { holder, path, .. } => {
            // The comments on these lines may be about more than the part that the field shows, so they stay.
            editor.draft.drops_comments_of_removed = false;
            remove_value(editor, holder, path)
        }

        FieldPlace::Directive { node, word } => nodes::remove_directive(editor, node, word),
        FieldPlace::Target(ConnectionStart::Relationship { source, position }) => {
            delete::delete_relationship(editor, source, *position)
        }
        FieldPlace::RelationshipType { source, position } => {
            relationships::set_relationship_type(editor, source, *position, None)
        }
        FieldPlace::Parameters(kind, Some(name)) => delete::delete_parameter(editor, *kind, name),
        FieldPlace::Member(kind, grouping, member) => groupings::remove_member(editor, *kind, grouping, member),

        FieldPlace::SubstitutedType => delete::delete_keeping_steps(editor, &[Subject::Boundary]),
        FieldPlace::Mapping {
            mapping_entry: Some(position),
            ..
        } => delete::delete_keeping_steps(editor, &[Subject::Mapping(*position)]),
        FieldPlace::MappingCount(position) => mappings::set_mapping_count(editor, *position, None),
        FieldPlace::Workflow { interface, operation } => mappings::unmap_operation(editor, interface, operation),

        FieldPlace::Choice(node, need) => {
            set_choice(editor, node, need, None);
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Removes the value at a path below a holder, with the maps that this leaves empty. No short notation is expanded.
fn remove_value(editor: &mut Editor, holder: &FieldHolder, path: &Path) -> EditResult {
    let is_implementation = matches!(holder, FieldHolder::LongNotation(..)) && *path == Path::of(&["implementation"]);
    let (holder, path) = holder.outermost(path);
    let holder_path = editor.prepare_holder(holder, &path)?;
    let keep = holder_path.len() + steps_to_keep(holder, &path);

    let mut path = holder_path.concat(&path);
    // An operation in the short notation, `create: run.sh`, is its implementation and nothing else.
    if is_implementation
        && editor
            .draft
            .get(&path.prefix(path.len() - 1))
            .and_then(Node::text)
            .is_some()
    {
        path.0.pop();
    }
    without_making_a_function(editor, &path, |editor| editor.remove(path.clone(), keep))
}

/// How many steps of a path lead to something that must stay even if removing the value at its end leaves it empty.
fn steps_to_keep(holder: &FieldHolder, path: &Path) -> usize {
    // An item of a list stays, so that the items after it keep their indices.
    let steps_above = &path.0[..path.len().saturating_sub(1)];
    let innermost_item = steps_above.iter().rposition(|step| matches!(step, Step::Index(_)));
    let to_item = innermost_item.map_or(0, |position| position + 1);

    // A member of a type, such as `properties`, `port`, stays too, and so does a step or an input of a workflow.
    let is_inside_member = matches!(holder, FieldHolder::Type(..) | FieldHolder::Workflow(_)) && path.len() > 2;
    if is_inside_member { to_item.max(2) } else { to_item }
}

/// Sets the `type` at a path, and removes an `entry_schema` or a `key_schema` beside it that the new type cannot have.
fn set_data_type(editor: &mut Editor, path: &Path, type_name: &str) -> EditResult {
    let types = editor.model.types;
    let schema = Schema {
        data_type: types.scope.lookup(editor.file.id, TypeKind::Data, type_name).found(),
        ..Schema::default()
    };
    let inapplicable_keynames: &[&str] = match types.shape(&schema) {
        ValueShape::Map { .. } | ValueShape::Unknown => &[],
        ValueShape::List(_) => &["key_schema"],
        _ => &["entry_schema", "key_schema"],
    };
    editor.draft.set(path, Value::text(type_name))?;

    let definition = path.prefix(path.len() - 1);
    let mut removed = Vec::new();
    for &keyname in inapplicable_keynames {
        if editor.draft.get(&definition.join(keyname)).is_some() {
            editor.remove(definition.join(keyname), definition.len())?;
            removed.push(format!("`{keyname}`"));
        }
    }
    if !removed.is_empty() {
        let removed = removed.join(" and ");
        editor.set_notice(format!("Removed {removed}, which `{type_name}` does not take."));
    }
    Ok(())
}

/// Records which implementation or target the user has chosen for a node, or with `None`, forgets the choice.
fn set_choice(editor: &mut Editor, node: &str, need: &ChoiceKind, pick: Option<CandidateId>) {
    let mut choices = editor.model.catalog.project.choices().clone();
    choices.set(&editor.model.entry().path, node, need.clone(), pick);
    editor.change.choices = Some(choices);
}
