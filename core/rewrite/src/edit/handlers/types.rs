//! Adds and deletes types, and adds members to them.

use tela_text::{Span, free_name};
use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::topology::Mention;
use tela_tosca::types::{Requirement, TargetCriteria, Type, Types};
use tela_yaml::{Node, Path, Removal, Value};

use crate::edit::definition_writer::DefinitionWriter;
use crate::edit::editor::{Editor, editable_type, is_builtin_type};
use crate::edit::error::{EditResult, invalid};
use crate::edit::naming::{camel_case, unqualified};
use crate::edit::request::Subject;
use crate::edit::wording::counted;

/// Defines a type without members in the entry file.
pub(crate) fn add_type(editor: &mut Editor, kind: TypeKind, name: &str, parent: Option<&str>) -> EditResult {
    editor.check_new_type_name(kind, name, editor.file.id)?;
    write_type(editor, kind, name, parent)?;
    editor.change.created = vec![Subject::Type(kind, name.to_owned())];
    Ok(())
}

/// Writes a type without members. It derives from `parent`, or else from the built-in root type of its kind, if any.
fn write_type(editor: &mut Editor, kind: TypeKind, name: &str, parent: Option<&str>) -> EditResult {
    let parent = parent.map(str::to_owned).or_else(|| builtin_root_name(editor, kind));
    let body = Value::map(parent.map(|parent| ("derived_from", Value::Text(parent))));
    Ok(editor.draft.set(&Path::of(&[kind.keyname(), name]), body)?)
}

/// The name that the edited file has for a built-in root type, such as `tosca.nodes.Root`.
fn builtin_root_name(editor: &Editor, kind: TypeKind) -> Option<String> {
    let model = editor.model;
    let is_root = |id: TypeId| is_builtin_type(model, id) && model.types.name(id).ends_with("Root");
    let visible = model.types.scope.visible_types(editor.file.id, kind);
    let (_, name) = visible.into_iter().find(|&(id, _)| is_root(id))?;
    Some(name)
}

/// Deletes a type from whichever file defines it. Refuses a type that is in use, since nothing could take its place.
pub(super) fn delete_type(editor: &mut Editor, kind: TypeKind, name: &str) -> EditResult {
    let model = editor.model;
    let path = editor.type_path(kind, name)?;
    let definition = model.types.scope.definition(editable_type(model, kind, name)?);

    let mentions = model.usages(&Mention::of_definition(&definition.name));
    let spans: Vec<Span> = mentions.iter().map(|(_, name)| name.span()).collect();
    editor.require_all_uses_known(name, &spans)?;
    let use_count = spans.iter().filter(|&&span| !definition.span().contains(span)).count();
    if use_count > 0 {
        let places = counted(use_count, "place");
        return invalid(format!("`{name}` is still used in {places}, which its form lists"));
    }

    editor.set_notice(format!("Deleted the {} `{name}`.", kind.noun()));
    let file = model.types.scope.file(definition.name.span().file);
    editor.edit_file(file, |draft| draft.remove(vec![Removal { path, keep_depth: 0 }]))
}

/// Adds a member called `name` to a section of a type, such as `properties`. The user gives only the name, so the
/// definition is modelled on the inherited member that it refines, or else on a member of that name in another type.
pub(super) fn add_type_member(
    editor: &mut Editor,
    kind: TypeKind,
    type_name: &str,
    keyname: &str,
    name: &str,
) -> EditResult {
    editor.check_name_syntax(name)?;
    let section = editor.type_path(kind, type_name)?.join(keyname);
    let has_name = |map: &Node| map.get(name).is_some();
    if editor.draft.get(&section).is_some_and(has_name) || editor.items_at(&section).iter().any(has_name) {
        return invalid(format!("there is an entry `{name}` already"));
    }

    let member = NewMember {
        types: editor.model.types,
        writer: DefinitionWriter::new(editor.model, editor.file.id),
        owner: editable_type(editor.model, kind, type_name)?,
        name,
    };
    let definition = match keyname {
        "requirements" => return member.add_as_requirement(editor, &section),
        "capabilities" => member.capability_definition(editor)?,
        "interfaces" => member.interface_definition(editor)?,
        _ => member.value_definition()?,
    };
    Ok(editor.draft.set(&section.join(name), definition)?)
}

/// A member that is being added to a type.
struct NewMember<'a> {
    types: &'a Types,
    writer: DefinitionWriter<'a>,
    /// The type that gets the member.
    owner: TypeId,
    name: &'a str,
}

impl<'a> NewMember<'a> {
    /// The types in which to look for a member with the same name: the owner first, and then all types.
    fn example_types(&self) -> impl Iterator<Item = &'a Type> {
        let types = self.types;
        std::iter::once(self.owner)
            .chain(types.scope.type_ids())
            .map(move |id| &types[id])
    }

    /// The definition of a property or an attribute.
    fn value_definition(&self) -> EditResult<Value> {
        match self.types[self.owner].members.attribute(self.name) {
            Some(refined) => self.writer.value_definition(&refined.schema),
            None => Ok(Value::map([("type", Value::text("string"))])),
        }
    }

    fn interface_definition(&self, editor: &mut Editor) -> EditResult<Value> {
        let type_of_example = self.example_types().find_map(|example_type| {
            let interface = example_type.members.interfaces.get(self.name)?;
            self.writer.type_name(interface.type_id?).ok()
        });
        let type_name = match type_of_example {
            Some(type_name) => type_name,
            None => find_or_add_type_named_like(editor, TypeKind::Interface, self.name)?,
        };
        Ok(Value::map([("type", type_name)]))
    }

    fn capability_definition(&self, editor: &mut Editor) -> EditResult<Value> {
        Ok(Value::map([("type", self.capability_type(editor)?)]))
    }

    /// The name of the type for a capability with the member's name, or for a requirement with that name to ask for.
    fn capability_type(&self, editor: &mut Editor) -> EditResult<Value> {
        let type_of_example = self.example_types().find_map(|example_type| {
            let capability = example_type.capabilities.get(self.name)?;
            self.writer.type_name(capability.members.type_id?).ok()
        });
        match type_of_example {
            Some(type_name) => Ok(type_name),
            None => find_or_add_type_named_like(editor, TypeKind::Capability, self.name),
        }
    }

    /// Requirements are a list, unlike the other members, so the definition is appended to `section`.
    fn add_as_requirement(&self, editor: &mut Editor, section: &Path) -> EditResult {
        let example = self
            .example_types()
            .find_map(|example_type| example_type.requirements.get(self.name));
        let like_example =
            example.and_then(|example| self.writer.requirement_definition(example, None, example.count).ok());
        let definition = match like_example {
            Some(definition) => definition,
            None => Value::map([("capability", self.capability_type(editor)?)]),
        };
        if let Some(example) = example {
            self.derive_from_accepted_source(editor, example)?;
        }
        editor.draft.append(section, Value::map([(self.name, definition)]))?;
        Ok(())
    }

    /// Changes the parent of the owner if the target of a requirement accepts only some types as its source, and the
    /// owner loses nothing by it. A built-in `Compute` hosts only a `SoftwareComponent`, for example.
    fn derive_from_accepted_source(&self, editor: &mut Editor, requirement: &Requirement) -> EditResult {
        let types = self.types;
        if let Some(target) = requirement.node
            && let Some(parent) =
                types.required_source_type(TargetCriteria::unassigned(Some(self.owner), requirement), target)
            && types.can_change_parent(self.owner, parent)
        {
            let owner_name = types.name(self.owner);
            let parent_name = self.writer.type_name(parent)?;
            editor.set_notice(format!(
                "`{owner_name}` now derives from `{parent_name}`, since a `{}` accepts nothing else.",
                types.name(target)
            ));
            let path = Path::of(&[TypeKind::Node.keyname(), owner_name, "derived_from"]);
            editor.draft.set(&path, parent_name)?;
        }
        Ok(())
    }
}

/// The name of the type that is called like a member: `DataEndpoint` for `data_endpoint`. It is added if there is none.
fn find_or_add_type_named_like(editor: &mut Editor, kind: TypeKind, member: &str) -> EditResult<Value> {
    let wanted = camel_case(member);
    let visible = editor.model.types.scope.visible_types(editor.file.id, kind);
    if let Some(name) = visible
        .values()
        .find(|name| unqualified(name).eq_ignore_ascii_case(&wanted))
    {
        return Ok(Value::text(name));
    }

    let name = free_name([wanted], |name| {
        editor.check_new_type_name(kind, name, editor.file.id).is_err()
    });
    write_type(editor, kind, &name, None)?;
    editor.set_notice(format!("Added the {} `{name}` for it.", kind.noun()));
    Ok(Value::Text(name))
}
