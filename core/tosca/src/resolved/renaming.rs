//! The names that a rewrite means to change. A service is resolved under them, and then compared with the result.

use std::collections::{HashMap, HashSet};

use tela_text::Span;
use tela_yaml::Name;

use crate::project::TypeId;
use crate::types::Types;

#[derive(Clone, Debug, Default)]
pub struct Renaming {
    /// By the place of the name in its definition.
    definitions: HashMap<Span, String>,
    members: Vec<RenamedMember>,
    /// The places of the names of the types that stand in for built-in ones.
    stand_ins: HashSet<Span>,
    /// By the place of the scalar.
    undecided: HashMap<Span, String>,
}

/// Members of one kind share their names. A property is also an attribute, so the two are one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Value,
    Capability,
    Requirement,
    Interface,
    Operation,
    Artifact,
}

#[derive(Clone, Debug)]
struct RenamedMember {
    kind: MemberKind,
    /// The place of the name of the type that introduces it.
    owner: Span,
    old: String,
    new: String,
}

impl Renaming {
    /// Renames a type, a template, a group, a policy, a workflow, an input or an output, given by its name where it is
    /// defined. For a type, `new` is the whole name that the resolved service will show, with that of any profile.
    pub fn rename(&mut self, definition: &Name, new: &str) {
        self.definitions.insert(definition.span(), new.to_owned());
    }

    /// Has a type of the project count as the built-in one of a name. It is then known by what it gives to templates.
    pub fn stand_in(&mut self, definition: &Name, built_in: &str) {
        self.rename(definition, built_in);
        self.stand_ins.insert(definition.span());
    }

    pub(super) fn is_stand_in(&self, definition: &Name) -> bool {
        self.stand_ins.contains(&definition.span())
    }

    /// Gives each type the name that it has in a later service. `moved` gives what that service writes for a type which
    /// it defines anew.
    pub fn rename_types<'n>(&mut self, types: &Types, later: &Types, moved: impl Fn(&Name) -> Option<&'n str>) {
        let names = super::resolver::type_names(later, &Self::default());
        for id in types.scope.type_ids() {
            let (definition, kind) = (types.name(id), types.scope.definition(id).kind);
            let copy =
                moved(definition).and_then(|name| later.scope.lookup(later.scope.entry().id, kind, name).found());
            if let Some(found) = copy.or_else(|| later.scope.counterpart(&types.scope, id)) {
                self.rename(definition, &names[&found]);
            }
        }
    }

    /// Renames a member in a type and in all that derive from it.
    pub fn rename_member(&mut self, kind: MemberKind, owner: &Name, old: &str, new: &str) {
        self.members.push(RenamedMember {
            kind,
            owner: owner.span(),
            old: old.to_owned(),
            new: new.to_owned(),
        });
    }

    /// Gives the text that a scalar is meant to get. It counts only where the service does not decide which definition
    /// the name stands for, as in a path to a node that is selected at deployment (2.0 sections 7.2.1 and 8.6).
    pub fn respell_if_undecided(&mut self, scalar: Span, new: &str) {
        self.undecided.insert(scalar, new.to_owned());
    }

    pub(super) fn of_undecided(&self, scalar: Span) -> Option<&str> {
        self.undecided.get(&scalar).map(String::as_str)
    }

    pub(super) fn of_definition(&self, definition: &Name) -> Option<&str> {
        self.definitions.get(&definition.span()).map(String::as_str)
    }

    /// `holders` are the types that may have introduced the member. An operation comes from an interface type or from
    /// the type that has the interface.
    pub(super) fn of_member(
        &self,
        types: &Types,
        kind: MemberKind,
        holders: &[Option<TypeId>],
        name: &str,
    ) -> Option<&str> {
        let applies = |member: &&RenamedMember| {
            let mut ancestors = holders.iter().flatten().flat_map(|&holder| types.ancestry(holder));
            member.kind == kind && member.old == name && ancestors.any(|id| types.name(id).span() == member.owner)
        };
        self.members.iter().find(applies).map(|member| member.new.as_str())
    }
}
