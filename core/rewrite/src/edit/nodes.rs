//! Adding, duplicating and deleting.

use std::collections::HashSet;

use tela_diagram::{Origin, Positions};
use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_tosca::ast::{Grouping, TypeKind};
use tela_tosca::topology::{Memberships, NodeId, Reading, Relationship};
use tela_tosca::types::{Meaning, Reference};
use tela_yaml::{Name, Node, Path, Reach, Removal, ScalarKind, Value};

use super::editor::{Done, Editor, invalid};
use super::{NameKind, Subject};

impl Editor<'_> {
    pub fn add_node(&mut self, node_type: &str, target_of: Option<&Origin>) -> Done {
        let Some(type_id) = self.model.type_named(TypeKind::Node, node_type) else {
            return invalid(format!("there is no node type `{node_type}`"));
        };
        let name = self.free_name(
            NameKind::Node,
            &snake_case(node_type.rsplit([':', '.']).next().unwrap_or(node_type)),
        );
        self.draft.set(
            &self.path_of(NameKind::Node, &name),
            Value::map([("type", Value::text(node_type))]),
        )?;
        if let Some(origin) = target_of {
            self.join(origin, &name, Some(type_id), None)?;
        }
        self.change.created = vec![Subject::Node(name)];
        Ok(())
    }

    /// Winery's canvas has no negative coordinates, and its metadata are strings.
    pub fn write_positions(&mut self, positions: &Positions) -> Done {
        const MARGIN: i64 = 40;
        let placed: Vec<(&Name, (i32, i32))> = self
            .model
            .topology
            .nodes
            .keys()
            .filter(|name| self.model.parent_defining(name).is_none())
            .filter_map(|name| Some((name, *positions.get(name.as_str())?)))
            .collect();
        let least = |axis: fn((i32, i32)) -> i32| {
            placed
                .iter()
                .map(|&(_, point)| i64::from(axis(point)))
                .min()
                .unwrap_or_default()
                .min(MARGIN)
        };
        let (left, top, service) = (
            least(|point| point.0),
            least(|point| point.1),
            self.model.entry_version().service_keyname(),
        );
        Ok(self.draft.revise(|file| {
            for &(name, (x, y)) in &placed {
                for (key, value) in [("x", i64::from(x) - left), ("y", i64::from(y) - top)] {
                    file.put(
                        &[service, "node_templates", name, "metadata", key],
                        Value::Text((value + MARGIN).to_string()),
                    );
                }
            }
        })?)
    }

    pub fn duplicate(&mut self, names: &[String]) -> Done {
        let mut copies: IndexMap<String, String> = IndexMap::default();
        for name in names {
            self.own_node(name)?;
            let stem = numberless(name);
            let copy = self.free_name(
                NameKind::Node,
                if self.model.topology.node_id(stem).is_some() {
                    stem
                } else {
                    name
                },
            );
            self.draft.copy(&self.section("node_templates"), name, &copy)?;
            self.change.created.push(Subject::Node(copy.clone()));
            copies.insert(name.clone(), copy);
        }
        for target in names {
            let definition = self.model.topology.name(self.node(target)?);
            let moved = |reference: &Reference| {
                let mut path = self
                    .model
                    .entry()
                    .document()
                    .root
                    .as_ref()?
                    .path_to(reference.name.span())?;
                let holder = names
                    .iter()
                    .find(|name| path.prefix(3) == self.path_of(NameKind::Node, name))?;
                path.0[2] = copies[holder.as_str()].as_str().into();
                self.draft.get(&path).cloned()
            };
            let scalars: Vec<_> = self
                .model
                .index
                .references_to(definition)
                .filter(|reference| reference.name.span().file == definition.span().file)
                .filter_map(moved)
                .collect();
            if !scalars.is_empty() {
                self.draft.rename(&scalars, &copies[target.as_str()])?;
            }
        }
        self.change.notice = self.copy_memberships(&copies)?.pop();
        Ok(())
    }

    pub fn delete(&mut self, subjects: &[Subject]) -> Done {
        let mut removals = Vec::new();
        let mut definitions = Vec::new();
        for subject in subjects {
            match subject {
                Subject::Node(name) => {
                    definitions.push((NameKind::Node, self.model.topology.name(self.own_node(name)?)))
                }
                Subject::Relationship { source, position } if !subjects.contains(&Subject::Node(source.clone())) => {
                    let item = self.assignment_item(source, *position)?;
                    let name = &self.relationship(source, *position)?.assignment.name;
                    self.change.notice = (subjects.len() == 1).then(|| {
                        format!(
                            "Deleted the requirement `{name}` of `{source}`.{}",
                            self.index_caveat(source, name)
                        )
                    });
                    removals.push(Removal {
                        keep: if self.copies(&item.prefix(3)) { 4 } else { 3 },
                        path: item,
                    });
                }
                Subject::Group(name) => definitions.push((NameKind::Group, self.definition(NameKind::Group, name)?)),
                Subject::Policy(name) => definitions.push((NameKind::Policy, self.definition(NameKind::Policy, name)?)),
                Subject::Type(kind, name) => return self.delete_type(*kind, name),
                Subject::Mapping(route) => removals.extend(self.removal(self.route(*route)?.holder)),
                Subject::Boundary => {
                    removals.push(Removal {
                        path: self.section("substitution_mappings"),
                        keep: 1,
                    });
                    self.change.notice = Some("Deleted the substitution mappings.".to_owned());
                }
                Subject::Relationship { .. } | Subject::Service => {}
            }
        }
        self.delete_definitions(&definitions, removals)
    }

    /// Deletes for good, as opposed to [cutting](Self::cut), and so also the steps on the relationships that go.
    pub fn delete_with_steps(&mut self, subjects: &[Subject]) -> Done {
        self.delete(subjects)?;
        let topology = self.model.topology;
        if topology.service.workflows.is_empty() {
            return Ok(());
        }
        let subjects: HashSet<&Subject> = subjects.iter().collect();
        let is_deleted = |node: NodeId| subjects.contains(&Subject::Node(topology.name(node).to_string()));
        let goes = |relationship: &&Relationship| {
            let (source, position) = (topology.name(relationship.source).to_string(), relationship.position);
            let is_pointed_at = subjects.contains(&Subject::Relationship { source, position });
            // The steps on a deleted node are left as problems, for the user to turn to another node or to remove.
            !is_deleted(relationship.source) && (is_pointed_at || relationship.target.node().is_some_and(is_deleted))
        };
        self.remove_steps_on(
            &topology
                .relationships
                .iter()
                .filter(goes)
                .map(|relationship| relationship.id)
                .collect(),
        )
    }

    /// A path that picks one of a requirement's relationships by its position may now lead to another.
    fn index_caveat(&self, source: &str, requirement: &str) -> &'static str {
        let picks = |pair: &[Node]| pair[0].text() == Some(requirement) && pair[1].is(ScalarKind::Integer);
        let is_affected = |reading: &Reading| {
            self.model.node_of(reading.owner) == self.model.topology.node_id(source)
                && reading.call.arguments.windows(2).any(picks)
        };
        if self.model.readings().iter().any(is_affected) {
            " Check the functions that pick one by its index."
        } else {
            ""
        }
    }

    /// Removes definitions with what holds a reference to them, and says what else that took and what it left.
    pub fn delete_definitions(&mut self, definitions: &[(NameKind, &Name)], mut removals: Vec<Removal>) -> Done {
        let paths: HashSet<Path> = definitions
            .iter()
            .map(|(kind, name)| self.path_of(*kind, name))
            .collect();
        let spans: HashSet<Span> = definitions.iter().map(|(_, name)| name.span()).collect();
        let root = self.model.entry().document().root.as_ref();
        let goes_anyway = |span: Span| {
            root.and_then(|root| root.path_to(span))
                .is_some_and(|path| paths.contains(&path.prefix(3)) || paths.contains(&path.prefix(4)))
        };
        // A list of requirements with an anchor stays even when it is empty, since its aliases need it.
        let lists = self
            .model
            .topology
            .nodes
            .values()
            .filter_map(|node| node.template.body.get("requirements"));
        let anchored: HashSet<Span> = lists
            .filter(|list| list.target().span() != list.span())
            .map(|alias| alias.target().span())
            .collect();
        let sparing_anchor = |mut removal: Removal| {
            let list = removal.path.prefix(removal.path.len().saturating_sub(1));
            if !anchored.is_empty()
                && root
                    .and_then(|root| root.at(&list))
                    .is_some_and(|list| anchored.contains(&list.span()))
            {
                removal.keep = list.len();
            }
            removal
        };
        let mut seen = HashSet::new();
        let references = self.model.index.references.iter().filter(|reference| {
            matches!(reference.meaning, Meaning::Defined(span) if spans.contains(&span))
                && seen.insert(reference.name.span())
        });
        let (mut requirements, mut memberships, mut mappings, mut left) = (0, 0, 0, 0);
        for reference in references.filter(|reference| !goes_anyway(reference.name.span())) {
            let removal = reference
                .holder
                .and_then(|holder| self.removal(holder))
                .map(sparing_anchor);
            match removal.as_ref().map(|removal| removal.path.prefix(2)) {
                None => left += 1,
                Some(section) if section == self.section("substitution_mappings") => mappings += 1,
                Some(section) if section == self.section("groups") || section == self.section("policies") => {
                    memberships += 1
                }
                Some(_) => requirements += 1,
            }
            removals.extend(removal);
        }
        let keep = |kind: NameKind| if kind == NameKind::Node { 2 } else { 1 };
        removals.extend(definitions.iter().map(|&(kind, name)| Removal {
            path: self.path_of(kind, name),
            keep: keep(kind),
        }));
        if !definitions.is_empty() {
            // What names a deleted node is wrong for all that share it, so there is nothing to ask.
            self.draft.reach = Reach::All;
        }
        self.draft.remove(removals)?;

        let subject = match definitions {
            [] => return Ok(()),
            [(_, name)] => format!("`{name}`"),
            [(kind, _), ..] if definitions.iter().all(|(other, _)| other == kind) => {
                counted(definitions.len(), kind.noun())
            }
            _ => counted(definitions.len(), "thing"),
        };
        let extras = [
            (requirements, "requirement"),
            (memberships, "membership"),
            (mappings, "mapping"),
        ];
        let extras: Vec<String> = extras
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, noun)| counted(count, noun))
            .collect();
        let with = if extras.is_empty() {
            String::new()
        } else {
            format!(", with {}", listed(extras))
        };
        let rest = if left > 0 {
            format!(
                " {} could not be removed safely: see the problems.",
                counted(left, "reference")
            )
        } else {
            String::new()
        };
        self.change.notice = Some(format!("Deleted {subject}{with}.{}{rest}", self.emptied(definitions)));
        Ok(())
    }

    /// Names the groups and policies that come to no node once some definitions are gone.
    fn emptied(&self, definitions: &[(NameKind, &Name)]) -> String {
        let (topology, memberships) = (self.model.topology, Memberships::new(self.model.topology));
        let is_member = |kind: NameKind| matches!(kind, NameKind::Node | NameKind::Group);
        let gone: HashSet<&str> = definitions
            .iter()
            .filter(|(kind, _)| is_member(*kind))
            .map(|(_, name)| name.as_str())
            .collect();
        let reaches_node = |grouping: &Grouping, gone: &HashSet<&str>| {
            let (mut pending, mut seen) = (Vec::from_iter(&grouping.members), HashSet::new());
            while let Some(name) = pending.pop() {
                if gone.contains(name.as_str()) || !seen.insert(name) {
                    continue;
                }
                if topology.node_id(name).is_some() {
                    return true;
                }
                pending.extend(memberships.group(name).into_iter().flat_map(|group| &group.members));
            }
            false
        };
        let mut emptied = Vec::new();
        for kind in [NameKind::Group, NameKind::Policy] {
            for grouping in kind.groupings(&topology.service) {
                let stays = definitions.iter().all(|(_, name)| name.span() != grouping.name.span());
                if stays && reaches_node(grouping, &HashSet::new()) && !reaches_node(grouping, &gone) {
                    emptied.push(format!("the {} `{}`", kind.noun(), grouping.name));
                }
            }
        }
        if emptied.is_empty() {
            String::new()
        } else {
            format!(" No node is left in {}.", listed(emptied))
        }
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    match noun {
        _ if count == 1 => format!("1 {noun}"),
        "policy" => format!("{count} policies"),
        _ => format!("{count} {noun}s"),
    }
}

/// "a, b and c". Of a long list, the rest is counted.
pub(super) fn listed(phrases: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 8;
    let mut phrases = Vec::from_iter(phrases);
    if phrases.len() > MOST {
        let rest = phrases.split_off(MOST - 1);
        phrases.push(format!("{} more", rest.len()));
    }
    match phrases.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// `web_2` gives `web`.
pub(super) fn numberless(name: &str) -> &str {
    name.trim_end_matches(|last: char| last.is_ascii_digit())
        .strip_suffix('_')
        .unwrap_or(name)
}

/// `WebServer` gives `web_server`, and `DBMS` gives `dbms`.
pub(super) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lower = false;
    for character in name.chars() {
        if character.is_uppercase() && follows_lower {
            snake.push('_');
        }
        follows_lower = character.is_lowercase();
        snake.extend(character.to_lowercase());
    }
    if snake.is_empty() { "node".to_owned() } else { snake }
}
