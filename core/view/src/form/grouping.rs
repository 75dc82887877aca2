//! The form of a group or a policy, and the sections that list groups and policies in other forms.
//!
//! A *grouping* is either of the two, and `kind` says which. The members of a policy are its targets.

use tela_rewrite::edit::{FieldHolder, FieldPlace, FormValue, NameKind};
use tela_tosca::ast::{GroupOrPolicy, TypeKind};
use tela_tosca::diagnostic::{Rule, Topic};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Memberships;
use tela_yaml::{Name, Path};

use super::builder::{FormBuilder, FormContent};
use super::field::{Control, Field, FieldOption};
use super::places::keyname_place;
use crate::type_labels::short_name;

impl<'a> FormBuilder<'a> {
    pub(super) fn grouping_form(&self, kind: NameKind, name: &str) -> Option<FormContent<'a>> {
        let grouping = kind
            .groupings(&self.model.topology.service)
            .iter()
            .find(|grouping| grouping.name.as_str() == name)?;
        let type_id = self.model.grouping_type(grouping, type_kind(kind));
        Some(FormContent {
            title: name.to_owned(),
            type_name: grouping.type_name.as_deref(),
            type_id,
            sections: self.grouping_sections(kind, grouping, type_id),
        })
    }

    fn grouping_sections(&self, kind: NameKind, grouping: &'a GroupOrPolicy, type_id: Option<TypeId>) -> Vec<Field> {
        let holder = FieldHolder::Grouping(kind, grouping.name.to_string());
        let properties = self.property_fields(
            &holder,
            &Path::of(&["properties"]),
            &self.model.types.members(type_id).properties,
            &grouping.assignments.properties,
            Some(grouping.name.span()),
        );
        let properties = Field::group("Properties", properties);

        // A missing property is reported at the name of the grouping, but is shown at the property's own field.
        let other_problems = self
            .diagnostics_in(grouping.name.span())
            .filter(|diagnostic| !properties.shows_diagnostic(&diagnostic.id()));
        let (title, policies_or_triggers) = if kind == NameKind::Group {
            ("Group", self.applied_policies_section(&grouping.name))
        } else {
            let targets = self
                .model
                .policy_targets(grouping, &Memberships::new(self.model.topology));
            (
                "Policy",
                self.triggers_section(&holder, &grouping.triggers, &self.activity_targets(targets)),
            )
        };
        let heading =
            Field::group(title, vec![self.grouping_type_field(&holder, kind, grouping)]).with_problems(other_problems);

        vec![
            heading,
            self.members_section(kind, grouping, type_id),
            properties,
            policies_or_triggers,
            self.notes_section(&holder, &grouping.body),
        ]
    }

    /// A choice among the types that accept all current members.
    fn grouping_type_field(&self, holder: &FieldHolder, kind: NameKind, grouping: &GroupOrPolicy) -> Field {
        let mut types = self.model.visible_types(type_kind(kind));
        types.retain(|&id, _| {
            grouping
                .members
                .iter()
                .all(|member| self.accepts_member(Some(id), member))
        });

        let control = Control::choice_of_names(types.values(), grouping.type_name.as_deref());
        let field = Field::new("type", keyname_place(holder, "type"), control).required();
        self.with_problems_in(grouping.type_name.as_ref().map(Name::span), field)
    }

    /// A link to each member, and a row that adds one.
    fn members_section(&self, kind: NameKind, grouping: &GroupOrPolicy, type_id: Option<TypeId>) -> Field {
        let topology = self.model.topology;
        let mut rows = Vec::new();
        for member in &grouping.members {
            let link = match topology.nodes.get(member) {
                Some(node) => link_to(NameKind::Node, member, short_type_name(&node.template.type_name)),
                None => link_to(NameKind::Group, member, "group"),
            };
            let row = Field::new(member, membership_place(kind, grouping, member), link).removable();
            rows.push(self.with_problems_in(member.span(), row));
        }

        let memberships = Memberships::new(topology);
        let can_contain = |group: &Name| {
            kind == NameKind::Policy
                || (self.model.language().has_nested_groups && !memberships.would_contain_itself(grouping, group))
        };
        let groups = topology
            .service
            .groups
            .iter()
            .map(|group| &group.name)
            .filter(|group| can_contain(group));
        let candidates = topology.nodes.keys().chain(groups);
        let options = candidates
            .filter(|name| !grouping.members.contains(name) && self.accepts_member(type_id, name))
            .map(|name| FieldOption::text(name))
            .collect();

        let (title, label) = if kind == NameKind::Group {
            ("Members", "add a member")
        } else {
            ("Targets", "add a target")
        };
        let place = FieldPlace::NewMember(kind, grouping.name.to_string());
        rows.push(Field::adder(label, place, options).with_placeholder("choose"));
        Field::group(title, rows)
    }

    /// The policies that apply to a node or a group: first its own, and then those of its groups from the inside out.
    pub(super) fn applied_policies_section(&self, target: &Name) -> Field {
        let topic = Some(Topic::Node(target.to_string()));
        let mut rows = Vec::new();
        for applied in Memberships::new(self.model.topology).policies_on(target) {
            let policy = applied.policy;
            let type_name = short_type_name(&policy.type_name);
            let note = match applied.through_group {
                Some(group) => format!("{type_name}, from {}", group.name),
                None => format!("{type_name}, its own"),
            };
            let overlaps = self
                .diagnostics_in(policy.name.span())
                .filter(|diagnostic| diagnostic.rule == Rule::PolicyOverlap && diagnostic.topic == topic);

            let place = membership_place(NameKind::Policy, policy, target);
            let row = Field::new(&policy.name, place, link_to(NameKind::Policy, &policy.name, &note));
            rows.push(
                row.removable_if(applied.through_group.is_none())
                    .with_problems(overlaps),
            );
        }
        rows.extend(self.add_grouping_row(NameKind::Policy, Some(target)));
        Field::group("Policies", rows)
    }

    /// The groups that contain a node, directly or not.
    pub(super) fn containing_groups_section(&self, member: &Name) -> Field {
        let mut rows = Vec::new();
        for (group, distance) in Memberships::new(self.model.topology).groups_of(member) {
            let is_direct = distance == 1;
            let note = if is_direct {
                short_type_name(&group.type_name)
            } else {
                "through another group"
            };
            let place = membership_place(NameKind::Group, group, member);
            rows.push(
                Field::new(&group.name, place, link_to(NameKind::Group, &group.name, note)).removable_if(is_direct),
            );
        }
        rows.extend(self.add_grouping_row(NameKind::Group, Some(member)));
        Field::group("Groups", rows)
    }

    /// All the groups, or all the policies, of the service.
    pub(super) fn all_groupings_section(&self, kind: NameKind) -> Field {
        let mut rows = Vec::new();
        for grouping in kind.groupings(&self.model.topology.service) {
            let link = link_to(kind, &grouping.name, short_type_name(&grouping.type_name));
            rows.push(Field::without_place(&grouping.name, link));
        }
        rows.extend(self.add_grouping_row(kind, None));
        Field::group(if kind == NameKind::Group { "Groups" } else { "Policies" }, rows)
    }

    /// The row that adds `member` to an existing grouping, or to a new one of some type. With no member, it only creates
    /// a grouping. Returns `None` if there is nothing to offer.
    fn add_grouping_row(&self, kind: NameKind, member: Option<&Name>) -> Option<Field> {
        let mut options = Vec::new();
        if let Some(member) = member {
            for grouping in kind.groupings(&self.model.topology.service) {
                let type_id = self.model.grouping_type(grouping, type_kind(kind));
                if !grouping.members.contains(member) && self.accepts_member(type_id, member) {
                    options.push(FieldOption::text(&grouping.name));
                }
            }
        }
        for (id, type_name) in self.model.visible_types(type_kind(kind)) {
            if member.is_none_or(|member| self.accepts_member(Some(id), member)) {
                let label = format!("New {}", short_name(&type_name));
                options.push(FieldOption::new(label, FormValue::NewOfType(type_name)));
            }
        }
        if options.is_empty() {
            return None;
        }

        let place = FieldPlace::NewGrouping(kind, member.map(Name::to_string));
        Some(Field::adder(&format!("add a {}", kind.noun()), place, options).with_placeholder("choose"))
    }

    /// Whether a group type or a policy type allows a node or a group as a member. An unknown type allows any.
    fn accepts_member(&self, grouping_type: Option<TypeId>, member: &str) -> bool {
        grouping_type.is_none_or(|id| self.model.disallowed_member_type(id, member).is_none())
    }
}

fn type_kind(kind: NameKind) -> TypeKind {
    let (_members_keyname, type_kind) = kind.grouping();
    type_kind
}

/// The place of one member in the list of a grouping. Clearing it removes the member.
fn membership_place(kind: NameKind, grouping: &GroupOrPolicy, member: &Name) -> FieldPlace {
    FieldPlace::Member(kind, grouping.name.to_string(), member.to_string())
}

fn link_to(kind: NameKind, name: &str, note: &str) -> Control {
    Control::Link(kind.subject(name), note.to_owned())
}

fn short_type_name(type_name: &Option<Name>) -> &str {
    short_name(type_name.as_deref().unwrap_or_default())
}
