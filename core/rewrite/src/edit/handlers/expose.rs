//! Exposes a property, an attribute, a capability or a requirement of a node through the substituted type.
//!
//! That takes up to three changes: an *outer* feature on the substituted type, an input or an output of the service,
//! and the mapping that connects them to the *inner* feature of the node.

use tela_diagram::PortSide;
use tela_text::free_name;
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, MappingDestination, MappingEntry, MemberPath, NodeId};
use tela_tosca::types::{Property, Schema, Type};
use tela_yaml::{Name, Path, Value};

use super::inputs::{WhenOmitted, add_input};
use super::mappings::{add_mapped_output, allows_several_targets, map_to_input, set_mapping};
use crate::edit::definition_writer::{DefinitionWriter, EXACTLY_ONE, get_input, parameter_definition};
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::request::{FieldHolder, NameKind, NodePart};
use crate::edit::targets::feature_of_side;

/// One inner feature that is being exposed.
#[derive(Clone, Copy)]
struct Exposure<'a> {
    substituted_type: TypeId,
    node: NodeId,
    node_type: &'a Type,
    feature: Feature,
    /// The name of the inner feature.
    name: &'a str,
}

/// Exposes a part of a node, and says in the notice what it is called in the substituted type.
pub(crate) fn expose(editor: &mut Editor, node_name: &str, part: &NodePart) -> EditResult {
    let model = editor.model;
    let node = editor.editable_node(node_name)?;
    let Some(substituted_type) = model
        .topology
        .mapping_table
        .as_ref()
        .and_then(|boundary| boundary.node_type)
    else {
        return invalid("this service implements no node type yet; choose one under Substitution");
    };
    let Some(node_type) = model.type_of(node) else {
        return invalid(format!("the type of `{node_name}` is not known"));
    };

    let (feature, name) = match part {
        NodePart::Property { name, .. } => (Feature::Property, name),
        NodePart::Attribute(name) => (Feature::Attribute, name),
        NodePart::Port(side, name) => (feature_of_side(*side), name),
    };
    let exposure = Exposure {
        substituted_type,
        node,
        node_type,
        feature,
        name,
    };
    let outer_name = match part {
        NodePart::Property { capability, .. } => expose_property(editor, exposure, capability.as_deref())?,
        NodePart::Attribute(_) => expose_attribute(editor, exposure)?,
        NodePart::Port(side, _) => expose_port(editor, exposure, *side)?,
    };

    if feature.is_defined_in(&model.types[substituted_type], &outer_name) {
        editor.set_notice(format!("Exposed as `{outer_name}`."));
    } else {
        let type_name = model.types.name(substituted_type);
        editor.set_notice(format!("Exposed as `{outer_name}`, which is new in `{type_name}`."));
    }
    Ok(())
}

/// Makes a mapping that leads straight to a property or an attribute of a node go through an input or an output.
pub(super) fn map_through_parameter(editor: &mut Editor, position: usize) -> EditResult {
    let mapping_entry = editor.mapping_at(position)?;
    let MappingDestination::Node(Some(node), path) = &mapping_entry.destination else {
        return Err(EditError::Distorted);
    };
    let outer = MemberPath::from_mapping_key(&mapping_entry.key).ok_or(EditError::Distorted)?;
    let inner = MemberPath::from_mapping_destination(path).ok_or(EditError::Distorted)?;

    if mapping_entry.feature == Feature::Attribute {
        return map_to_output_of_attribute(editor, *node, &inner, &outer, Some(position));
    }
    let input = input_for_property(editor, *node, &inner, &outer.name)?;
    map_to_input(editor, &outer, Some(position), &input)
}

/// Returns the name of the outer property. `capability` is the capability that has the inner property, if one does.
fn expose_property(editor: &mut Editor, exposure: Exposure, capability: Option<&str>) -> EditResult<String> {
    let model = editor.model;
    let member = MemberPath::new(capability, exposure.name);
    let property = inner_definition(editor, exposure.node, Feature::Property, &member)?;
    if property.fixed.is_some() {
        return invalid(format!("the type fixes the value of `{member}`"));
    }

    let input = input_for_property(editor, exposure.node, &member, &member.name)?;
    let flows = model.parameter_mappings(Feature::Property);
    if let Some(flow) = flows.iter().find(|flow| flow.parameter.name().as_str() == input) {
        return invalid(format!("`{member}` is exposed already, as `{}`", flow.member));
    }
    add_conditions_to_input(editor, &input, property)?;

    let outer_properties = model.types[exposure.substituted_type].members.properties.iter();
    let reusable = outer_properties
        .filter(|(name, outer)| {
            name.as_str() == member.name && model.types.is_assignable(&outer.schema, &property.schema)
        })
        .map(|(name, _)| name);
    let input_definition = editor
        .draft
        .get(&editor.definition_path(NameKind::Input, &input))
        .map(Value::of);
    let outer_name = reuse_or_define_outer_feature(editor, exposure, reusable, |writer| {
        let mut schemas: Vec<&Schema> = vec![&property.schema];
        schemas.extend(model.topology.inputs.get(input.as_str()).map(|input| &*input.schema));
        let mut definition = writer.validated_definition(&schemas)?;

        // Existing nodes of the substituted type give the new property no value, and must keep their meaning.
        for keyname in ["required", "default"] {
            if let Some(value) = input_definition.as_ref().and_then(|input| input.get(keyname)) {
                definition.set_at_keys(&[keyname], value.clone());
            }
        }
        Ok(definition)
    })?;

    map_to_input(editor, &MemberPath::new(None, &outer_name), None, &input)?;
    Ok(outer_name)
}

/// Adds the conditions of a property to an input that existed before the edit and that the property reads. A value from
/// outside is checked only against the input.
fn add_conditions_to_input(editor: &mut Editor, name: &str, property: &Property) -> EditResult {
    let model = editor.model;
    let path = editor.definition_path(NameKind::Input, name);
    let (Some(input), Some(written)) = (model.topology.inputs.get(name), editor.draft.get(&path)) else {
        return Ok(());
    };
    let written = Value::of(written);

    let writer = DefinitionWriter::new(model, model.entry().id);
    let with_conditions_of = |schemas: &[&Schema]| {
        let mut definition = written.clone();
        writer.add_conditions(&mut definition, schemas);
        definition
    };
    // If the input's own conditions cannot be written again as they are, replacing them would lose some.
    let is_reproducible = with_conditions_of(&[&input.schema]) == written;
    let new_definition = with_conditions_of(&[&input.schema, &property.schema]);
    if is_reproducible && new_definition != written {
        editor.draft.update(&path, new_definition)?;
    }
    Ok(())
}

/// The name of the input that a property of a node reads. If the property reads none, it is made to read a new input,
/// which is named after `stem` and has the old value as its default.
fn input_for_property(editor: &mut Editor, node: NodeId, member: &MemberPath, stem: &str) -> EditResult<String> {
    let model = editor.model;
    let version = model.entry_version();
    let (property, values) = model.property_with_values(node, member).ok_or(EditError::Distorted)?;
    let value = values.first().map(|&(value, _)| value);

    if let Some(value) = value {
        if let Some(call) = Call::from_node(value, version)
            && call.function() == FunctionKind::GetInput
            && call.arguments.len() == 1
        {
            return call.head().map(|name| name.to_string()).ok_or(EditError::Distorted);
        }
        if !Call::all_in(value, version).is_empty() {
            return invalid(format!(
                "a function gives the value of `{member}`; expose what it reads instead"
            ));
        }
    }

    let name = editor.free_name(NameKind::Input, stem);
    let holder = FieldHolder::Node(model.topology.name(node).to_string());
    let path = editor.prepare_path(&holder, &Path::of(&member.assignment_keys()))?;
    editor.draft.set(&path, get_input(&name, version))?;

    let mut definition = parameter_definition(model, &property.schema);
    DefinitionWriter::new(model, model.entry().id).add_conditions(&mut definition, &[&property.schema]);
    let when_omitted = match value {
        Some(value) => WhenOmitted::Default(Value::of(value)),
        None => WhenOmitted::without_default(property.is_required),
    };
    add_input(editor, &name, definition, when_omitted)?;
    Ok(name)
}

/// Returns the name of the outer attribute.
fn expose_attribute(editor: &mut Editor, exposure: Exposure) -> EditResult<String> {
    let types = editor.model.types;
    let member = MemberPath::new(None, exposure.name);
    let attribute = inner_definition(editor, exposure.node, Feature::Attribute, &member)?;

    let outer_attributes = types[exposure.substituted_type].members.attributes.iter();
    let reusable = outer_attributes
        .filter(|(name, outer)| name.as_str() == member.name && types.is_assignable(&attribute.schema, &outer.schema))
        .map(|(name, _)| name);
    let outer_name = reuse_or_define_outer_feature(editor, exposure, reusable, |writer| {
        writer.value_definition(&attribute.schema)
    })?;

    map_to_output_of_attribute(
        editor,
        exposure.node,
        &member,
        &MemberPath::new(None, &outer_name),
        None,
    )?;
    Ok(outer_name)
}

/// Maps an outer attribute to a new output, which reads an inner attribute of a node.
fn map_to_output_of_attribute(
    editor: &mut Editor,
    node: NodeId,
    inner: &MemberPath,
    outer: &MemberPath,
    replaced: Option<usize>,
) -> EditResult {
    let model = editor.model;
    let attribute = inner_definition(editor, node, Feature::Attribute, inner)?;
    let value = inner.to_getter_call(Feature::Attribute, model.topology.name(node), [], model.entry_version());

    let mut definition = parameter_definition(model, &attribute.schema);
    definition.set_at_keys(&["value"], value);
    add_mapped_output(editor, outer, replaced, definition)
}

/// Returns the name of the outer capability or requirement.
fn expose_port(editor: &mut Editor, exposure: Exposure, side: PortSide) -> EditResult<String> {
    let Exposure {
        node, feature, name, ..
    } = exposure;
    let topology = editor.model.topology;
    let leads_to_port = |mapping_entry: &&MappingEntry| {
        mapping_entry.feature == feature
            && matches!(mapping_entry.node_and_member(), Some((id, Some(port))) if id == node && port.as_str() == name)
    };
    if let Some(mapping_entry) = topology.mapping_entries().iter().find(leads_to_port) {
        let outer_name = mapping_entry.key.first().map_or("", Name::as_str);
        return invalid(format!("`{name}` is exposed already, as `{outer_name}`"));
    }

    let outer_name = match side {
        PortSide::Capability => outer_capability(editor, exposure)?,
        PortSide::Requirement => outer_requirement(editor, exposure)?,
    };
    let target = Value::list_of_names([topology.name(node), name]);
    set_mapping(editor, feature, &MemberPath::new(None, &outer_name), None, target)?;
    Ok(outer_name)
}

/// An outer capability is reused if it can be mapped to the inner one, and has the same name or an equivalent type.
fn outer_capability(editor: &mut Editor, exposure: Exposure) -> EditResult<String> {
    let Some(capability) = exposure.node_type.capabilities.get(exposure.name) else {
        return missing_port(editor, exposure);
    };
    let types = editor.model.types;
    let outer_type = &types[exposure.substituted_type];
    let inner = (exposure.node_type, exposure.name);
    let can_map = |from: (&Type, &str), to: (&Type, &str)| exposure.feature.mapping_mismatch(types, from, to).is_none();

    let reusable = outer_type.capabilities.keys().filter(|outer_name| {
        let outer = (outer_type, outer_name.as_str());
        can_map(outer, inner) && (outer_name.as_str() == exposure.name || can_map(inner, outer))
    });
    reuse_or_define_outer_feature(editor, exposure, reusable, |writer| {
        writer.capability_definition(capability)
    })
}

/// An outer requirement is reused if it can be mapped to the inner one, and has the same name.
fn outer_requirement(editor: &mut Editor, exposure: Exposure) -> EditResult<String> {
    let Exposure {
        node,
        node_type,
        feature,
        name,
        ..
    } = exposure;
    let Some(requirement) = node_type.requirements.get(name) else {
        return missing_port(editor, exposure);
    };
    let model = editor.model;
    if !model.is_dangling(node, name) && model.remaining_capacity(node, name) == 0 {
        let node_name = model.topology.name(node);
        return invalid(format!(
            "`{name}` of `{node_name}` has its target already; remove that first"
        ));
    }
    let is_assigned = model.topology.relationships_for(node, name).next().is_some();
    let count = if is_assigned { EXACTLY_ONE } else { requirement.count };

    let outer_type = &model.types[exposure.substituted_type];
    let reusable = outer_type.requirements.keys().filter(|outer_name| {
        outer_name.as_str() == name
            && feature
                .mapping_mismatch(model.types, (outer_type, name), (node_type, name))
                .is_none()
    });
    reuse_or_define_outer_feature(editor, exposure, reusable, |writer| {
        writer.requirement_definition(requirement, None, count)
    })
}

fn missing_port<T>(editor: &Editor, exposure: Exposure) -> EditResult<T> {
    let node_name = editor.model.topology.name(exposure.node);
    invalid(format!(
        "`{node_name}` has no {} `{}`",
        exposure.feature.noun(),
        exposure.name
    ))
}

/// The definition of a property or an attribute of a node.
fn inner_definition<'a>(
    editor: &Editor<'a>,
    node: NodeId,
    feature: Feature,
    member: &MemberPath,
) -> EditResult<&'a Property> {
    match editor
        .model
        .type_of(node)
        .and_then(|node_type| member.definition(node_type, feature))
    {
        Some(definition) => Ok(definition),
        None => {
            let node_name = editor.model.topology.name(node);
            invalid(format!("`{node_name}` has no {} `{member}`", feature.noun()))
        }
    }
}

/// Returns the name of the outer feature to map: the first of `reusable` that can take another mapping, or else a new
/// feature of the substituted type, whose definition `define` writes.
fn reuse_or_define_outer_feature<'n>(
    editor: &mut Editor,
    exposure: Exposure,
    mut reusable: impl Iterator<Item = &'n Name>,
    define: impl FnOnce(&DefinitionWriter) -> EditResult<Value>,
) -> EditResult<String> {
    let Exposure {
        substituted_type,
        node,
        feature,
        name: inner_name,
        ..
    } = exposure;
    let model = editor.model;
    let is_mapped = |name: &Name| {
        model
            .topology
            .mapping_entries()
            .iter()
            .any(|mapping_entry| mapping_entry.maps(feature, name))
    };
    if let Some(name) = reusable.find(|name| allows_several_targets(editor, feature) || !is_mapped(name)) {
        return Ok(name.to_string());
    }

    let type_name = model.types.name(substituted_type);
    let file = model.types.scope.file(type_name.span().file);
    if !model.types.scope.is_editable(file.id) {
        return invalid(format!(
            "`{type_name}` belongs to a profile, and has no free {} `{inner_name}`; map another, or implement a type \
             of your own that derives from it",
            feature.noun()
        ));
    }

    let preferred_names = [
        inner_name.to_owned(),
        format!("{}_{inner_name}", model.topology.name(node)),
    ];
    let name = free_name(preferred_names, |name| {
        feature.is_defined_in(&model.types[substituted_type], name)
    });
    let definition = define(&DefinitionWriter::new(model, file.id))?;
    editor.edit_node_type(substituted_type, |file, keys| {
        feature.add_definition(file, keys, &name, definition)
    })?;
    Ok(name)
}
