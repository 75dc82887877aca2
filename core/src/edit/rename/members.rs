//! Finds a member by the name of its type and its own.

use super::super::MemberKind;
use super::super::editor::{Done, Editor, invalid};
use crate::diagnostic::closest;
use crate::project::TypeId;
use crate::topology::{Facts, Mention};
use crate::yaml::Name;

impl Editor<'_> {
    pub fn rename_member(&mut self, kind: MemberKind, type_name: &str, old: &str, new: &str) -> Done {
        let facts = self.facts;
        let members = Vec::from_iter(
            self.types_called(None, type_name)?
                .into_iter()
                .flat_map(|id| of_type(facts, id, kind)),
        );
        let mut found = Vec::from_iter(members.iter().filter(|member| member.name.as_str() == old));
        if found.is_empty() {
            found.extend(members.iter().filter(|member| member.full_name == old));
        }
        found.dedup_by_key(|member| member.name.span());
        match found[..] {
            [member] => {
                let mention = facts.mention_at(member.name.span());
                self.rename_mention(&mention.unwrap_or_else(|| Mention::of_definition(member.name)), new)
            }
            [first, second, ..] if first.full_name != second.full_name => invalid(format!(
                "`{type_name}` has several `{old}`; say which, as in `{type_name}/{}`",
                first.full_name
            )),
            [first, ..] => {
                let section = facts.types.scope.definition(first.owner).kind.keyname();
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
fn of_type(facts: Facts<'_>, owner: TypeId, kind: MemberKind) -> Vec<NamedMember<'_>> {
    let resolved = &facts.types[owner];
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
