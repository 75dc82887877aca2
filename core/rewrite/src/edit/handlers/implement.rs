//! Makes a node abstract, and creates the file of an implementation for its type.

use tela_text::path;
use tela_tosca::project::TypeId;
use tela_tosca::substitution::is_abstract;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Value;

use super::nodes::add_directive;
use super::split::{EntryDefinitions, FileSplit, ServiceText};
use crate::edit::definition_writer::{DefinitionWriter, mapping_to_parameter, mark_optional};
use crate::edit::editor::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::naming::{file_stem, snake_case, unqualified};

/// Implements the type of the node with this name. If the entry file defines that type, its types move to a new file.
pub(crate) fn implement(editor: &mut Editor, name: &str) -> EditResult {
    let model = editor.model;
    let id = editor.editable_node(name)?;
    let node = &model.topology[id];
    let (Some(type_id), Some(type_name)) = (node.type_id, &node.template.type_name) else {
        return invalid(format!("the type of `{name}` is not known"));
    };
    if !is_abstract(model, id) {
        let (substitute, _) = model.entry_version().directives();
        add_directive(editor, name, substitute)?;
    }

    let entry = model.entry();
    let project = &model.catalog.project;
    let implementation_path = project.unused_path(&entry.path, &file_stem(&snake_case(unqualified(type_name))));
    let mut notice = format!("Started `{}`.", path::file_name(&implementation_path));
    let mut split = FileSplit::new(model, Value::of(editor.draft.root()));

    // The implementation needs the type, but should not import the service that it is a part of.
    if model.types.name(type_id).span().file == entry.id {
        let types_path = project.unused_path(&entry.path, &format!("{}-types", path::stem(&entry.path)));
        notice += &format!(
            " The types have moved to `{}`, which both files import.",
            path::file_name(&types_path)
        );
        split.add_types_file(model, types_path, EntryDefinitions::Move);
    }

    let service = empty_implementation(model, type_id, type_name)?;
    editor.set_notice(notice);
    split.write(editor, implementation_path, service, ServiceText::New)
}

/// A service template without nodes that implements a type, with an input for each property of the type.
fn empty_implementation(model: SemanticModel, type_id: TypeId, type_name: &str) -> EditResult<Value> {
    let writer = DefinitionWriter::new(model, model.entry().id);
    let mut service = Value::map([]);
    service.set_at_keys(&["substitution_mappings", "node_type"], Value::text(type_name));

    for (name, property) in &model.types[type_id].members.properties {
        let mapping = mapping_to_parameter(name, model.entry_version());
        service.set_at_keys(&["substitution_mappings", "properties", name], mapping);

        let mut input = writer.validated_definition(&[&property.schema])?;
        if !property.is_required {
            mark_optional(&mut input);
        }
        service.set_at_keys(&["inputs", name], input);
    }
    service.set_at_keys(&["node_templates"], Value::map([]));
    Ok(service)
}
