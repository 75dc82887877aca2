//! The fix for an operation that reads an input of the service directly.
//!
//! The operation then reads a property of its node, and that property reads the input.

use tela_text::{Span, free_name};
use tela_tosca::ast::Call;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, MemberPath, PropertyForInput, SemanticModel};
use tela_yaml::{Path, Value};

use crate::edit::definition_writer::{DefinitionWriter, get_input, mark_optional};
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult};
use crate::edit::request::FieldHolder;

/// `call_span` is the span of the `get_input` in an operation of the node.
pub(super) fn read_input_through_property(editor: &mut Editor, node: &str, call_span: Span) -> EditResult {
    let model = editor.model;
    let version = model.entry_version();
    let id = editor.node(node)?;

    let root = model.entry().document().root.as_ref().ok_or(EditError::Distorted)?;
    let call_path = root.path_to(call_span).ok_or(EditError::Distorted)?;
    let call = root
        .written_at(call_span)
        .and_then(|written| Call::from_node(written, version));
    let call = call.ok_or(EditError::Distorted)?;
    let input = call.head().ok_or(EditError::Distorted)?;

    let property = model.property_for_input(id, &input).ok_or(EditError::Distorted)?;
    let name = match property {
        PropertyForInput::AlreadyAssigned(name) | PropertyForInput::Unassigned(name) => name.to_string(),
        PropertyForInput::AddToType(node_type) => free_property_name(model, node_type, &input),
    };
    let member = MemberPath::new(None, &name);

    let nested_steps = call.arguments[1..].iter().map(Value::of);
    editor.draft.set(
        &call_path,
        member.to_getter_call(Feature::Property, "SELF", nested_steps, version),
    )?;

    let property_path = editor.prepare_path(
        &FieldHolder::Node(node.to_owned()),
        &Path::of(&member.assignment_keys()),
    )?;
    if !matches!(property, PropertyForInput::AlreadyAssigned(_)) {
        editor.draft.set(&property_path, get_input(&input, version))?;
    }

    if let PropertyForInput::AddToType(node_type) = property {
        let writer = DefinitionWriter::new(model, model.types.name(node_type).span().file);
        let mut definition = writer.value_definition(&model.topology.inputs[&input].schema)?;
        // The other nodes of the type give the new property no value.
        mark_optional(&mut definition);
        editor.edit_node_type(node_type, |file, keys| {
            Feature::Property.add_definition(file, keys, &name, definition)
        })?;
    }
    Ok(())
}

/// A name for a new property that neither a type nor any type derived from it has.
fn free_property_name(model: SemanticModel, node_type: TypeId, stem: &str) -> String {
    let types = model.types;
    let is_derived = |id: TypeId| types.ancestry(id).any(|ancestor| ancestor == node_type);
    free_name([stem.to_owned()], |name| {
        types
            .scope
            .type_ids()
            .any(|id| is_derived(id) && Feature::Property.is_defined_in(&types[id], name))
    })
}
