//! Finds a member by the name of its type and its own.

use tela_tosca::diagnostic::closest;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Mention, SemanticModel};
use tela_yaml::Name;

use crate::edit::MemberKind;
use crate::edit::editor::{Done, Editor, invalid};

impl Editor<'_> {
    pub fn rename_member(&mut self, kind: MemberKind, type_name: &str, old: &str, new: &str) -> Done {
        let model = self.model;
        let members = Vec::from_iter(
            self.types_called(None, type_name)?
                .into_iter()
                .flat_map(|id| of_type(model, id, kind)),
        );
        let mut found = Vec::from_iter(members.iter().filter(|member| member.name.as_str() == old));
        if found.is_empty() {
            found.extend(members.iter().filter(|member| member.full_name == old));
        }
        found.dedup_by_key(|member| member.name.span());
        match found[..] {
            [member] => {
                let mention = model.mention_at(member.name.span());
                self.rename_mention(&mention.unwrap_or_else(|| Mention::of_definition(member.name)), new)
            }
            [first, second, ..] if first.full_name != second.full_name => invalid(format!(
                "`{type_name}` has several `{old}`; say which, as in `{type_name}/{}`",
                first.full_name
            )),
            [first, ..] => {
                let section = model.types.scope.definition(first.owner).kind.keyname();
                invalid(format!(
                    "several types are called `{type_name}`; say which, as in `{section}/{type_name}/{old}`"
                ))
            }
            [] => {
                let meant = closest(old, members.iter().map(|member| member.name.as_str()));
                let hint = meant
                    .map(|word| format!("; did you mean `{word}`?"))
                    .unwrap_or_default();
                invalid(format!("`{type_name}` has no {} `{old}`{hint}", kind.noun()))
            }
        }
    }
}

struct NamedMember<'a> {
    owner: TypeId,
    name: &'a Name,
    /// With the name of its interface, if it is an operation of a type that has interfaces.
    full_name: String,
}

/// The members of a kind that a type has, the inherited ones among them.
fn of_type(model: SemanticModel<'_>, owner: TypeId, kind: MemberKind) -> Vec<NamedMember<'_>> {
    let resolved = &model.types[owner];
    let names: Vec<&Name> = match kind {
        MemberKind::Property => resolved.members.properties.keys().collect(),
        MemberKind::Attribute => resolved.members.attributes.keys().collect(),
        MemberKind::Capability => resolved.capabilities.keys().collect(),
        MemberKind::Requirement => resolved.requirements.keys().collect(),
        MemberKind::Operation => resolved.members.operations.keys().collect(),
    };
    let mut members = Vec::from_iter(names.into_iter().map(|name| NamedMember {
        owner,
        name,
        full_name: name.to_string(),
    }));
    for (interface, defined) in resolved
        .members
        .interfaces
        .iter()
        .filter(|_| kind == MemberKind::Operation)
    {
        for name in defined.operations.keys() {
            members.push(NamedMember {
                owner,
                name,
                full_name: format!("{interface}.{name}"),
            });
        }
    }
    members
}
