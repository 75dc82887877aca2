//! What the rest of a service says of some nodes. Deleting them removes it, and pasting them back restores it.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_text::collections::IndexMap;
use tela_text::{FileId, Span};
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_yaml::{Insertion, Node, Path, Value};

use super::clipboard::{entry_excerpt, item_excerpt};
use super::editor::{Done, Editor};
use super::nodes::{counted, listed};
use super::service_sections::named_entries;
use super::{EditError, NameKind, Subject};

/// The requirements, memberships and mappings that name some nodes, for [`Edit::PasteBack`](super::Edit::PasteBack).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IncomingReferences {
    requirements: Vec<IncomingRequirement>,
    memberships: Vec<Membership>,
    mappings: Vec<IncomingMapping>,
}

/// An item or an entry, with its position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Excerpt {
    index: usize,
    /// A list or a map with nothing else in it.
    yaml: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct IncomingRequirement {
    source: String,
    name: String,
    target: String,
    excerpt: Excerpt,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Membership {
    /// A group or a policy.
    kind: NameKind,
    grouping: String,
    member: String,
    excerpt: Excerpt,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct IncomingMapping {
    /// The section of the substitution mappings.
    keyname: String,
    targets: Vec<String>,
    excerpt: Excerpt,
    /// How many mappings its outer feature has. In 2.0 a requirement may have several.
    count: usize,
    /// What stays of it without those targets, if it has others, as YAML.
    remainder: Option<String>,
}

impl IncomingReferences {
    pub fn of(model: SemanticModel, nodes: &[String]) -> Self {
        let ids: HashSet<NodeId> = nodes.iter().filter_map(|name| model.topology.node_id(name)).collect();
        Self {
            requirements: requirements(model, &ids),
            memberships: memberships(model, &ids),
            mappings: mappings(model, &ids),
        }
    }
}

impl Excerpt {
    /// Of the item or the entry of the entry file that holds a span.
    fn around(model: SemanticModel, collection: &Node, span: Span) -> Option<Self> {
        let text = model.entry().source.text();
        if let Some(index) = collection.items().iter().position(|item| item.span().contains(span)) {
            return Some(Self {
                index,
                yaml: item_excerpt(text, collection, &collection.items()[index]),
            });
        }
        let index = collection
            .entries()
            .iter()
            .position(|entry| entry.span().contains(span))?;
        Some(Self {
            index,
            yaml: entry_excerpt(text, &collection.entries()[index]),
        })
    }

    fn insertion(&self, list: Path) -> Insertion {
        Insertion {
            list,
            index: self.index,
            yaml: self.yaml.clone(),
        }
    }
}

fn requirements(model: SemanticModel, nodes: &HashSet<NodeId>) -> Vec<IncomingRequirement> {
    let topology = model.topology;
    let mut found = Vec::new();
    for relationship in topology
        .relationships
        .iter()
        .filter(|relationship| !nodes.contains(&relationship.source))
    {
        let Some(target) = relationship.target.node().filter(|target| nodes.contains(target)) else {
            continue;
        };
        let source = &topology[relationship.source].template;
        // A node that copies its requirements, or comes from a parent, has none in this file to lose.
        let list = source
            .body
            .get("requirements")
            .filter(|_| model.parent_defining(&source.name).is_none());
        let list = list.filter(|list| list.as_list().is_some());
        if let Some(excerpt) = list.and_then(|list| Excerpt::around(model, list, relationship.assignment.item.span())) {
            found.push(IncomingRequirement {
                source: source.name.to_string(),
                name: relationship.assignment.name.to_string(),
                target: topology.name(target).to_string(),
                excerpt,
            });
        }
    }
    found
}

fn memberships(model: SemanticModel, nodes: &HashSet<NodeId>) -> Vec<Membership> {
    let mut found = Vec::new();
    for kind in [NameKind::Group, NameKind::Policy] {
        for grouping in kind.groupings(&model.topology.service) {
            let Some(list) = grouping.body.get(kind.grouping().0) else {
                continue;
            };
            for (index, item) in list.items().iter().enumerate() {
                let is_copied = |member: &&str| model.topology.node_id(member).is_some_and(|id| nodes.contains(&id));
                if let Some(member) = item.text().filter(is_copied) {
                    let excerpt = Excerpt {
                        index,
                        yaml: item_excerpt(model.entry().source.text(), list, item),
                    };
                    found.push(Membership {
                        kind,
                        grouping: grouping.name.to_string(),
                        member: member.to_owned(),
                        excerpt,
                    });
                }
            }
        }
    }
    found
}

fn mappings(model: SemanticModel, nodes: &HashSet<NodeId>) -> Vec<IncomingMapping> {
    let mut by_mapping: IndexMap<(&str, usize), Vec<(NodeId, Span)>> = IndexMap::default();
    for route in model.topology.routes() {
        if let Some((node, _)) = route.port().filter(|(node, _)| nodes.contains(node)) {
            by_mapping
                .entry((route.feature.keyname(), route.mapping))
                .or_default()
                .push((node, route.holder));
        }
    }
    let describe = |((keyname, _), routes): ((&str, usize), Vec<(NodeId, Span)>)| {
        let section = model
            .entry()
            .document()
            .service_node()?
            .get("substitution_mappings")?
            .get(keyname)?;
        let excerpt = Excerpt::around(model, section, routes.first()?.1)?;
        let mapping = section.step(&excerpt.index.into())?;
        let is_removed = |node: &Node| routes.iter().any(|(_, holder)| *holder == node.span());
        Some(IncomingMapping {
            keyname: keyname.to_owned(),
            targets: routes
                .iter()
                .map(|&(node, _)| model.topology.name(node).to_string())
                .collect(),
            count: mapping_count(section, &parsed(&excerpt.yaml).ok()?),
            remainder: Value::edited(mapping, &|node| is_removed(node).then_some(None)).map(|rest| rest.to_string()),
            excerpt,
        })
    };
    by_mapping.into_iter().filter_map(describe).collect()
}

/// How many mappings in a section are of the same outer feature as the one in `single`.
fn mapping_count(section: &Node, single: &Node) -> usize {
    let key = named_entries(single).next().map(|entry| Value::of(&entry.key));
    named_entries(section)
        .filter(|entry| Some(Value::of(&entry.key)) == key)
        .count()
}

fn parsed(yaml: &str) -> Done<Node> {
    tela_yaml::parse(FileId(0), yaml)
        .map(|tree| tree.root)
        .map_err(|_| EditError::Distorted)
}

/// How many references of one kind came back, and how many found their place gone or taken.
#[derive(Default)]
struct RestoredCount {
    restored: usize,
    lost: usize,
}

impl RestoredCount {
    fn add(&mut self, is_restored: bool) {
        *(if is_restored {
            &mut self.restored
        } else {
            &mut self.lost
        }) += 1;
    }
}

impl Editor<'_> {
    /// The comments above what goes come back with it, so they must not stay behind as well.
    pub fn cut(&mut self, names: &[String]) -> Done {
        let incoming = IncomingReferences::of(self.model, names);
        let mut excerpts = Vec::new();
        for IncomingRequirement { source, excerpt, .. } in incoming.requirements {
            excerpts.push((self.path_of(NameKind::Node, &source).join("requirements"), excerpt));
        }
        for Membership {
            kind,
            grouping,
            excerpt,
            ..
        } in incoming.memberships
        {
            excerpts.push((self.path_of(kind, &grouping).join(kind.grouping().0), excerpt));
        }
        for mapping in incoming
            .mappings
            .into_iter()
            .filter(|mapping| mapping.remainder.is_none())
        {
            excerpts.push((
                self.section("substitution_mappings").join(mapping.keyname.as_str()),
                mapping.excerpt,
            ));
        }
        let (section, wanted) = (
            self.section("node_templates"),
            HashSet::<&str>::from_iter(names.iter().map(String::as_str)),
        );
        for (index, entry) in self
            .draft
            .get(&section)
            .map_or(&[][..], Node::entries)
            .iter()
            .enumerate()
        {
            if entry.key.text().is_some_and(|name| wanted.contains(name)) {
                excerpts.push((
                    section.clone(),
                    Excerpt {
                        index,
                        yaml: entry_excerpt(self.draft.text(), entry),
                    },
                ));
            }
        }
        let commented = excerpts
            .into_iter()
            .filter(|(_, excerpt)| excerpt.yaml.trim_start().starts_with('#'));
        // Lines that only look like comments, as at the end of a block scalar, are refused and stay.
        _ = self
            .draft
            .remove_comments_above(&Vec::from_iter(commented.map(|(path, excerpt)| (path, excerpt.index))));
        self.delete(&Vec::from_iter(names.iter().cloned().map(Subject::Node)))
    }

    /// Has each copy join the groups and policies that name its original. `copies` are by the names of the originals.
    pub(super) fn copy_memberships(&mut self, copies: &IndexMap<String, String>) -> Done<Vec<String>> {
        let originals = copies
            .keys()
            .filter_map(|name| self.model.topology.node_id(name))
            .collect();
        let incoming = IncomingReferences {
            memberships: memberships(self.model, &originals),
            ..Default::default()
        };
        self.restore(&incoming, copies)
    }

    /// A node that has its old name again was cut, and gets back all that named it. One with a new name is a copy, and
    /// only joins the groups and policies of its original. Gives sentences for the notice.
    pub(super) fn restore(
        &mut self,
        incoming: &IncomingReferences,
        names: &IndexMap<String, String>,
    ) -> Done<Vec<String>> {
        let is_back = |node: &String| names.get(node) == Some(node);
        let [mut requirements, mut memberships, mut mappings] = <[RestoredCount; 3]>::default();
        let (mut insertions, mut joined) = (Vec::new(), Vec::new());

        let mut added: HashMap<(&str, &str), usize> = HashMap::new();
        for requirement in incoming
            .requirements
            .iter()
            .filter(|requirement| is_back(&requirement.target))
        {
            let added = added.entry((&requirement.source, &requirement.name)).or_default();
            let has_room = self.has_room_for(requirement, *added);
            requirements.add(has_room);
            if has_room {
                *added += 1;
                let list = self.path_of(NameKind::Node, &requirement.source).join("requirements");
                insertions.push(requirement.excerpt.insertion(list));
            }
        }
        let mut appended = Vec::new();
        for Membership {
            kind,
            grouping,
            member,
            excerpt,
        } in &incoming.memberships
        {
            let Some(name) = names.get(member) else { continue };
            let (exists, list) = (
                self.definition(*kind, grouping).is_ok(),
                self.path_of(*kind, grouping).join(kind.grouping().0),
            );
            if self
                .draft
                .get(&list)
                .is_some_and(|list| list.items().iter().any(|item| item.text() == Some(name)))
            {
                continue;
            }
            if is_back(member) {
                memberships.add(exists);
                insertions.extend(exists.then(|| excerpt.insertion(list)));
            } else if exists {
                appended.push(Insertion {
                    list,
                    index: usize::MAX,
                    yaml: Value::names([name.as_str()]).to_string(),
                });
                joined.push(format!("the {} `{grouping}`", kind.noun()));
            }
        }
        insertions.extend(appended);
        self.draft.insert_items(&insertions)?;
        for mapping in incoming
            .mappings
            .iter()
            .filter(|mapping| mapping.targets.iter().all(is_back))
        {
            mappings.add(self.restore_mapping(mapping)?);
        }

        let counts = [
            (requirements, "requirement"),
            (memberships, "membership"),
            (mappings, "mapping"),
        ];
        let phrase = |count: fn(&RestoredCount) -> usize| {
            let parts = counts
                .iter()
                .filter(|(of, _)| count(of) > 0)
                .map(|(of, noun)| counted(count(of), noun));
            Some(listed(parts)).filter(|phrase| !phrase.is_empty())
        };
        joined.dedup();
        let sentences = [
            phrase(|count| count.restored).map(|restored| format!("Restored {restored}.")),
            phrase(|count| count.lost).map(|lost| format!("Did not restore {lost}, whose place is gone or taken.")),
            (!joined.is_empty()).then(|| format!("Added to {}.", listed(joined))),
        ];
        Ok(sentences.into_iter().flatten().collect())
    }

    /// `added` assignments of the same requirement are about to come back.
    fn has_room_for(&self, requirement: &IncomingRequirement, added: usize) -> bool {
        let Ok(source) = self.own_node(&requirement.source) else {
            return false;
        };
        let present = Vec::from_iter(self.model.topology.assignments(source, &requirement.name));
        let is_there = present
            .iter()
            .any(|relationship| relationship.assignment.node.as_deref() == Some(&requirement.target));
        let most = present
            .first()
            .and_then(|relationship| relationship.requirement.as_ref()?.count.max);
        !is_there && most.is_none_or(|most| ((present.len() + added) as u64) < most)
    }

    /// Whether its place was free.
    fn restore_mapping(&mut self, mapping: &IncomingMapping) -> Done<bool> {
        let boundary = self.section("substitution_mappings");
        let (path, single) = (boundary.join(mapping.keyname.as_str()), parsed(&mapping.excerpt.yaml)?);
        let section = self.draft.get(&path);
        if let Some(remainder) = &mapping.remainder {
            let remainder = Value::of(&parsed(remainder)?);
            let mut children = (0_usize..).map_while(|index| section?.step(&index.into()));
            let Some((index, whole)) = children
                .position(|child| Value::of(child) == remainder)
                .zip(single.step(&0.into()))
            else {
                return Ok(false);
            };
            self.draft.set(&path.join(index), Value::of(whole))?;
            return Ok(true);
        }
        if self.draft.get(&boundary).is_none()
            || section.is_some_and(|section| mapping_count(section, &single) >= mapping.count)
        {
            return Ok(false);
        }
        match single.entries().first() {
            None => self.draft.insert_items(&[mapping.excerpt.insertion(path)])?,
            Some(entry) if entry.key.text().is_some() => self.draft.graft(&path, &single, &mapping.excerpt.yaml)?,
            Some(_) => return Ok(false),
        }
        Ok(true)
    }
}
