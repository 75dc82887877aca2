//! The forms of groups and policies, and their sections in the forms of what they hold.

use tela_rewrite::edit::{Given, Holder, NameKind, Place};
use tela_tosca::ast::Grouping;
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Effect, Memberships};
use tela_yaml::{Name, Path};

use crate::palette::label;
use crate::value_form::Builder;
use crate::{Choice, Control, Field};

impl<'a> Builder<'a> {
    pub fn grouping(&self, kind: NameKind, grouping: &'a Grouping) -> Vec<Field> {
        let (model, holder) = (self.model, Holder::Grouping(kind, grouping.name.to_string()));
        let (of, present) = (
            model.grouping_type(grouping, kind.grouping().1),
            grouping.type_name.as_ref(),
        );
        let fitting = model
            .visible(kind.grouping().1)
            .into_iter()
            .filter(|&(id, _)| grouping.members.iter().all(|member| self.takes(Some(id), member)));
        let types = Control::choice(
            fitting.map(|(_, name)| Choice::text(&name)).collect(),
            present.map(|name| Choice::text(name)),
        );
        let type_field = Field {
            is_required: true,
            ..Field::new("type", Place::Keyname(holder.clone(), Path::of(&["type"])), types)
        };
        let given = &grouping.assignments.properties;
        let properties = self.properties(
            &holder,
            &Path::of(&["properties"]),
            &model.types.members(of),
            given,
            Some(grouping.name.span()),
        );
        let is_elsewhere =
            |diagnostic: &Diagnostic| properties.iter().any(|field| field.shows_diagnostic(&diagnostic.id()));
        let head = Field::group(
            if kind == NameKind::Group { "Group" } else { "Policy" },
            vec![type_field.marked(present.into_iter().flat_map(|name| self.within(name.span())))],
        );
        vec![
            head.marked(
                self.within(grouping.name.span())
                    .filter(|problem| !is_elsewhere(problem)),
            ),
            self.members(kind, grouping, of),
            Field::group("Properties", properties),
            if kind == NameKind::Group {
                self.policies_on(&grouping.name)
            } else {
                self.triggers(&holder, grouping)
            },
            Field::group("Notes", self.notes(&holder, Some(&grouping.body))),
        ]
    }

    fn takes(&self, of: Option<TypeId>, member: &str) -> bool {
        of.is_none_or(|of| self.model.refused_member(of, member).is_none())
    }

    fn members(&self, kind: NameKind, grouping: &Grouping, of: Option<TypeId>) -> Field {
        let (topology, name) = (self.model.topology, grouping.name.to_string());
        let row = |member: &Name| {
            let (own_kind, detail) = match topology.nodes.get(member) {
                Some(node) => (
                    NameKind::Node,
                    label(node.template.type_name.as_deref().unwrap_or_default()),
                ),
                None => (NameKind::Group, "group"),
            };
            let link = Control::Link(own_kind.subject(member), detail.to_owned());
            Field {
                is_entry: true,
                ..Field::new(member, Place::Member(kind, name.clone(), member.to_string()), link)
            }
            .marked(self.within(member.span()))
        };
        let memberships = Memberships::new(topology);
        let can_nest = |group: &&Name| {
            kind == NameKind::Policy
                || (self.model.language().has_nested_groups && !memberships.would_loop(grouping, group))
        };
        let others = topology
            .nodes
            .keys()
            .chain(topology.service.groups.iter().map(|group| &group.name).filter(can_nest));
        let options = others
            .filter(|other| !grouping.members.contains(other) && self.takes(of, other))
            .map(|other| Choice::text(other))
            .collect();
        let (title, adder) = if kind == NameKind::Group {
            ("Members", "add a member")
        } else {
            ("Targets", "add a target")
        };
        let adder = Field::new(
            adder,
            Place::Members(kind, name.clone()),
            Control::choice(options, None),
        )
        .or_else("choose");
        Field::group(title, grouping.members.iter().map(row).chain([adder]).collect())
    }

    /// The policies in effect on a node or a group: its own first, then its groups', inner before outer.
    pub fn policies_on(&self, name: &Name) -> Field {
        let effects = Memberships::new(self.model.topology).policies_on(name);
        let row = |Effect { policy, via, .. }: &Effect| {
            let origin = via.map_or("its own".to_owned(), |group| format!("from {}", group.name));
            let detail = format!("{}, {origin}", label(policy.type_name.as_deref().unwrap_or_default()));
            let place = Place::Member(NameKind::Policy, policy.name.to_string(), name.to_string());
            let is_about_it = |diagnostic: &&Diagnostic| {
                diagnostic.rule == Rule::PolicyOverlap && diagnostic.topic == Some(Topic::Node(name.to_string()))
            };
            let field = Field::new(
                &policy.name,
                place,
                Control::Link(NameKind::Policy.subject(&policy.name), detail),
            );
            Field {
                is_entry: via.is_none(),
                ..field
            }
            .marked(self.within(policy.name.span()).filter(is_about_it))
        };
        Field::group(
            "Policies",
            effects
                .iter()
                .map(row)
                .chain(self.attacher(NameKind::Policy, Some(name)))
                .collect(),
        )
    }

    pub fn groups_of(&self, name: &Name) -> Field {
        let row = |(group, distance): (&Grouping, usize)| {
            let detail = if distance == 1 {
                label(group.type_name.as_deref().unwrap_or_default())
            } else {
                "through another group"
            };
            let place = Place::Member(NameKind::Group, group.name.to_string(), name.to_string());
            Field {
                is_entry: distance == 1,
                ..Field::new(
                    &group.name,
                    place,
                    Control::Link(NameKind::Group.subject(&group.name), detail.to_owned()),
                )
            }
        };
        let groups = Memberships::new(self.model.topology).groups_of(name);
        Field::group(
            "Groups",
            groups
                .into_iter()
                .map(row)
                .chain(self.attacher(NameKind::Group, Some(name)))
                .collect(),
        )
    }

    /// All the groups or all the policies of the service.
    pub fn all_groupings(&self, kind: NameKind) -> Field {
        let row = |grouping: &Grouping| {
            let detail = label(grouping.type_name.as_deref().unwrap_or_default()).to_owned();
            Field::new(
                &grouping.name,
                Place::Nowhere,
                Control::Link(kind.subject(&grouping.name), detail),
            )
        };
        let rows = kind
            .groupings(&self.model.topology.service)
            .iter()
            .map(row)
            .chain(self.attacher(kind, None));
        Field::group(
            if kind == NameKind::Group { "Groups" } else { "Policies" },
            rows.collect(),
        )
    }

    /// The row that offers the groups or policies which could take a member, and new ones of the types that could.
    fn attacher(&self, kind: NameKind, member: Option<&Name>) -> Option<Field> {
        let (model, type_kind) = (self.model, kind.grouping().1);
        let has_room = |grouping: &&Grouping| {
            member.is_some_and(|member| {
                !grouping.members.contains(member) && self.takes(model.grouping_type(grouping, type_kind), member)
            })
        };
        let existing = kind
            .groupings(&model.topology.service)
            .iter()
            .filter(has_room)
            .map(|grouping| Choice::text(&grouping.name));
        let types = model
            .visible(type_kind)
            .into_iter()
            .filter(|&(id, _)| member.is_none_or(|member| self.takes(Some(id), member)));
        let new = types.map(|(_, name)| Choice {
            label: format!("New {}", label(&name)),
            given: Given::NewOfType(name),
        });
        let options: Vec<Choice> = existing.chain(new).collect();
        let place = Place::Groupings(kind, member.map(Name::to_string));
        (!options.is_empty()).then(|| {
            Field::new(&format!("add a {}", kind.noun()), place, Control::choice(options, None)).or_else("choose")
        })
    }
}
