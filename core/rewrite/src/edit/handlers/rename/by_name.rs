//! Finds a type, or a member of a type, by the name that a user gives on the command line.

use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

use crate::edit::editor::{editable_type, is_builtin_type};
use crate::edit::error::{EditResult, invalid};
use crate::edit::request::MemberKind;
use crate::edit::wording::did_you_mean;

/// The one type of the project that has a name. See [`types_named`] for the forms that the name may have.
pub(super) fn find_type(model: SemanticModel, kind: Option<TypeKind>, name: &str) -> EditResult<TypeId> {
    let found = types_named(model, kind, name)?;
    if let [first, second, ..] = found[..] {
        let [first_kind, second_kind] = [first, second].map(|id| model.types.scope.definition(id).kind);
        return invalid(format!(
            "`{name}` is {} and {}; say which, as in `{}/{name}`",
            first_kind.with_article(),
            second_kind.with_article(),
            second_kind.keyname()
        ));
    }
    Ok(found[0])
}

/// The types of the project that have a name: at least one, and at most one of each kind.
///
/// The name may follow its section, as in `node_types/Web`. It may lack its namespace if only one type then has it.
fn types_named(model: SemanticModel, kind: Option<TypeKind>, name: &str) -> EditResult<Vec<TypeId>> {
    let (wanted_kind, name) = match split_off_section(name) {
        Some((kind, name)) => (Some(kind), name),
        None => (kind, name),
    };
    let found = TypeKind::ALL
        .into_iter()
        .filter(|&kind| wanted_kind.is_none_or(|wanted| wanted == kind))
        .filter_map(|kind| {
            model
                .type_named(kind, name)
                .or_else(|| only_type_defined_as(model, kind, name))
        });
    let (builtin, of_project): (Vec<TypeId>, Vec<TypeId>) = found.partition(|&id| is_builtin_type(model, id));

    if !of_project.is_empty() {
        return Ok(of_project);
    }
    if let Some(&id) = builtin.first() {
        // This refuses the built-in type, with the same message as any other edit of one.
        return Ok(vec![editable_type(model, model.types.scope.definition(id).kind, name)?]);
    }
    let known: Vec<String> = TypeKind::ALL
        .into_iter()
        .flat_map(|kind| model.visible_types(kind).into_values())
        .collect();
    let hint = did_you_mean(name, known.iter().map(String::as_str));
    invalid(format!("there is no type `{name}`{hint}"))
}

/// Splits `node_types/Web` into the kind of type and `Web`.
fn split_off_section(name: &str) -> Option<(TypeKind, &str)> {
    let (section, name) = name.split_once('/')?;
    let kind = TypeKind::ALL.into_iter().find(|kind| kind.keyname() == section)?;
    Some((kind, name))
}

/// The type of the project whose own file calls it `name`, if there is exactly one.
fn only_type_defined_as(model: SemanticModel, kind: TypeKind, name: &str) -> Option<TypeId> {
    let scope = &model.types.scope;
    let mut candidates = scope.type_ids().filter(|&id| {
        scope.definition(id).kind == kind && model.types.name(id).as_str() == name && !is_builtin_type(model, id)
    });
    let first = candidates.next()?;
    candidates.next().is_none().then_some(first)
}

/// A member that a type defines or inherits.
struct TypeMember<'a> {
    owner: TypeId,
    name: &'a Name,
    /// `Standard.create` for an operation in an interface of the type. For any other member it is the plain name.
    qualified_name: String,
}

/// The name of the one member that a type has under a name. An operation may be qualified by its interface.
pub(super) fn find_member<'a>(
    model: SemanticModel<'a>,
    kind: MemberKind,
    type_name: &str,
    name: &str,
) -> EditResult<&'a Name> {
    let owners = types_named(model, None, type_name)?;
    let members: Vec<TypeMember> = owners
        .into_iter()
        .flat_map(|owner| members_of(model, owner, kind))
        .collect();

    let mut found: Vec<&TypeMember> = members.iter().filter(|member| member.name.as_str() == name).collect();
    if found.is_empty() {
        found.extend(members.iter().filter(|member| member.qualified_name == name));
    }
    found.dedup_by_key(|member| member.name.span());

    match found[..] {
        [member] => Ok(member.name),
        [first, second, ..] if first.qualified_name != second.qualified_name => invalid(format!(
            "`{type_name}` has several `{name}`; say which, as in `{type_name}/{}`",
            first.qualified_name
        )),
        [first, ..] => {
            let section = model.types.scope.definition(first.owner).kind.keyname();
            invalid(format!(
                "several types are called `{type_name}`; say which, as in `{section}/{type_name}/{name}`"
            ))
        }
        [] => {
            let hint = did_you_mean(name, members.iter().map(|member| member.name.as_str()));
            invalid(format!("`{type_name}` has no {} `{name}`{hint}", kind.noun()))
        }
    }
}

fn members_of(model: SemanticModel<'_>, owner: TypeId, kind: MemberKind) -> Vec<TypeMember<'_>> {
    let owner_type = &model.types[owner];
    let names: Vec<&Name> = match kind {
        MemberKind::Property => owner_type.members.properties.keys().collect(),
        MemberKind::Attribute => owner_type.members.attributes.keys().collect(),
        MemberKind::Capability => owner_type.capabilities.keys().collect(),
        MemberKind::Requirement => owner_type.requirements.keys().collect(),
        MemberKind::Operation => owner_type.members.operations.keys().collect(),
    };

    let mut members = Vec::new();
    for name in names {
        members.push(TypeMember {
            owner,
            name,
            qualified_name: name.to_string(),
        });
    }
    if kind == MemberKind::Operation {
        for (interface_name, interface) in &owner_type.members.interfaces {
            for name in interface.operations.keys() {
                members.push(TypeMember {
                    owner,
                    name,
                    qualified_name: format!("{interface_name}.{name}"),
                });
            }
        }
    }
    members
}
