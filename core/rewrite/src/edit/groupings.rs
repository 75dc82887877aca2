//! Making groups and policies, and changing what they hold.

use tela_text::free_name;
use tela_tosca::ast::{Grouping, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Memberships;
use tela_yaml::{Node, Path, Removal, Value};

use super::NameKind;
use super::editor::{Done, Editor, invalid};
use super::nodes::snake_case;

/// The name of the type that a 2.0 file gets for its first group, if it has none that fits.
const PLAIN_GROUP: &str = "Group";

impl<'a> Editor<'a> {
    /// The new group is of the plainest type that takes all its members.
    pub fn group(&mut self, members: &[String]) -> Done {
        let (model, types) = (self.model, self.model.types);
        let visible = model.visible(TypeKind::Group);
        let fits = |id: TypeId| {
            !types[id].members.needs_values() && members.iter().all(|member| model.refused_member(id, member).is_none())
        };
        let plainest = visible
            .iter()
            .filter(|&(&id, _)| fits(id))
            .min_by_key(|&(&id, _)| types.ancestry(id).count());
        let of = match plainest {
            Some((_, name)) => name.clone(),
            None => {
                let name = free_name([PLAIN_GROUP.to_owned()], |name| {
                    visible.values().any(|other| other == name)
                });
                self.draft.set(&Path::of(&["group_types", &name]), Value::map([]))?;
                self.change.notice = Some(format!("Added the group type `{name}`."));
                name
            }
        };
        members.iter().try_for_each(|member| self.check_nesting(member))?;
        self.write_grouping(NameKind::Group, "group", &of, members)
    }

    pub fn add_grouping(&mut self, kind: NameKind, of: &str, members: &[String]) -> Done {
        let stem = snake_case(
            of.rsplit([':', '.'])
                .next()
                .filter(|last| *last != "Root")
                .unwrap_or(kind.noun()),
        );
        self.write_grouping(kind, &stem, of, members)
    }

    fn write_grouping(&mut self, kind: NameKind, stem: &str, of: &str, members: &[String]) -> Done {
        let is_taken = |name: &str| {
            self.model.topology.node_id(name).is_some() || self.draft.get(&self.path_of(kind, name)).is_some()
        };
        let name = free_name([stem.to_owned()], is_taken);
        let members =
            (!members.is_empty()).then(|| (kind.grouping().0, Value::names(members.iter().map(String::as_str))));
        self.draft.set(
            &self.path_of(kind, &name),
            Value::map([("type", Value::text(of))].into_iter().chain(members)),
        )?;
        self.change.created = vec![kind.subject(&name)];
        Ok(())
    }

    pub fn regroup(&mut self, joins: &[(String, String)], leaves: &[(String, String)]) -> Done {
        leaves
            .iter()
            .try_for_each(|(group, node)| self.remove_member(NameKind::Group, group, node))?;
        joins
            .iter()
            .try_for_each(|(group, node)| self.add_member(NameKind::Group, group, node))
    }

    fn grouping(&self, kind: NameKind, name: &str) -> Done<&'a Grouping> {
        let found = kind
            .groupings(&self.model.topology.service)
            .iter()
            .find(|grouping| grouping.name.as_str() == name);
        found.map_or_else(|| invalid(format!("there is no {} `{name}`", kind.noun())), Ok)
    }

    fn check_nesting(&self, member: &str) -> Done {
        match self.model.topology.node_id(member) {
            None if !self.model.language().has_nested_groups => invalid("groups within groups need TOSCA 2.0"),
            None => self.definition(NameKind::Group, member).map(drop),
            Some(_) => Ok(()),
        }
    }

    pub fn add_member(&mut self, kind: NameKind, name: &str, member: &str) -> Done {
        let (model, grouping) = (self.model, self.grouping(kind, name)?);
        let refusal = model
            .grouping_type(grouping, kind.grouping().1)
            .and_then(|of| model.refused_member(of, member));
        if let Some(of) = refusal {
            return invalid(format!(
                "`{name}` does not take `{member}`, which is a `{}`",
                model.types.name(of)
            ));
        }
        if kind == NameKind::Group {
            self.check_nesting(member)?;
            if Memberships::new(model.topology).would_loop(grouping, member) {
                return invalid(format!("`{name}` would contain itself"));
            }
        }
        self.list_member(kind, name, member)
    }

    /// Adds a name to the list of a group or a policy, unless it is there.
    pub fn list_member(&mut self, kind: NameKind, name: &str, member: &str) -> Done {
        let list = self.path_of(kind, name).join(kind.grouping().0);
        Ok(match self.draft.get(&list).map_or(&[][..], Node::items) {
            [] => self.draft.set(&list, Value::names([member])),
            items if items.iter().any(|item| item.text() == Some(member)) => Ok(()),
            _ => self.draft.append(&list, Value::text(member)).map(drop),
        }?)
    }

    /// The list stays when it is empty, since a policy without `targets` may apply to everything.
    pub fn remove_member(&mut self, kind: NameKind, name: &str, member: &str) -> Done {
        let list = self.path_of(kind, name).join(kind.grouping().0);
        let items = self.draft.get(&list).map_or(&[][..], Node::items).iter().enumerate();
        let removals = items
            .filter(|(_, item)| item.text() == Some(member))
            .map(|(index, _)| Removal {
                path: list.join(index),
                keep: list.len(),
            });
        Ok(self.draft.remove(removals.collect())?)
    }
}
