//! Puts back the references that were recorded when nodes were copied.
//!
//! A pasted node that has its old name was cut, and gets back all the references to it. A node that has a new name is a
//! copy beside its original, and only joins the groups and policies of that original.

use std::collections::HashMap;

use tela_text::collections::IndexMap;
use tela_tosca::topology::Relationship;
use tela_yaml::{ItemInsertion, Node, Path, Value};

use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::excerpts::parse_excerpt;
use crate::edit::request::{
    IncomingMapping, IncomingReferences, IncomingRequirement, Membership, NameKind, count_mappings_like,
};
use crate::edit::wording::{join_counts, join_phrases};

/// The name that each pasted or duplicated node has now, by the name that it was copied under.
pub(super) type NewNames = IndexMap<String, String>;

/// Restores the references, and returns sentences about that for the notice.
pub(super) fn restore_references(
    editor: &mut Editor,
    incoming: &IncomingReferences,
    new_names: &NewNames,
) -> EditResult<Vec<String>> {
    let mut restoration = Restoration {
        new_names,
        insertions: Vec::new(),
        requirements: Counts::default(),
        memberships: Counts::default(),
        mappings: Counts::default(),
        joined_groupings: Vec::new(),
    };
    restoration.plan_requirements(editor, &incoming.requirements);
    restoration.plan_memberships(editor, &incoming.memberships);
    editor.draft.insert_items(&restoration.insertions)?;

    for mapping in &incoming.mappings {
        if mapping.targets.iter().all(|target| restoration.was_cut(target)) {
            restoration.mappings.add(restore_mapping(editor, mapping)?);
        }
    }
    Ok(restoration.into_sentences())
}

/// A restoration in progress.
struct Restoration<'n> {
    new_names: &'n NewNames,
    /// The list items to add. They are inserted in one step, so that the file is parsed only a few times.
    insertions: Vec<ItemInsertion>,
    requirements: Counts,
    memberships: Counts,
    mappings: Counts,
    /// A phrase for each group or policy that a copy joins.
    joined_groupings: Vec<String>,
}

/// How many references of one kind were restored, and how many were not because their place is gone or taken.
#[derive(Default)]
struct Counts {
    restored: usize,
    lost: usize,
}

impl Counts {
    fn add(&mut self, is_restored: bool) {
        if is_restored {
            self.restored += 1;
        } else {
            self.lost += 1;
        }
    }
}

impl Restoration<'_> {
    fn was_cut(&self, node: &String) -> bool {
        self.new_names.get(node) == Some(node)
    }

    fn plan_requirements(&mut self, editor: &Editor, requirements: &[IncomingRequirement]) {
        let mut planned_counts: HashMap<(&str, &str), usize> = HashMap::new();
        for requirement in requirements {
            if !self.was_cut(&requirement.target) {
                continue;
            }
            let planned_count = planned_counts
                .entry((&requirement.source, &requirement.name))
                .or_default();
            let has_room = has_room_for(editor, requirement, *planned_count);
            self.requirements.add(has_room);
            if has_room {
                *planned_count += 1;
                let list = editor
                    .definition_path(NameKind::Node, &requirement.source)
                    .join("requirements");
                self.insertions.push(requirement.excerpt.insertion_into(list));
            }
        }
    }

    fn plan_memberships(&mut self, editor: &Editor, memberships: &[Membership]) {
        // The insertions into one list must be in the order of their positions, so those at the end come last.
        let mut appended = Vec::new();
        for membership in memberships {
            let Membership {
                kind,
                grouping,
                member,
                excerpt,
            } = membership;
            let Some(new_name) = self.new_names.get(member) else {
                continue;
            };
            let list = editor.members_path(*kind, grouping);
            if editor.items_at(&list).iter().any(|item| item.text() == Some(new_name)) {
                continue;
            }

            let grouping_exists = editor.editable_definition(*kind, grouping).is_ok();
            if self.was_cut(member) {
                self.memberships.add(grouping_exists);
                if grouping_exists {
                    self.insertions.push(excerpt.insertion_into(list));
                }
            } else if grouping_exists {
                let yaml = Value::list_of_names([new_name.as_str()]).to_string();
                appended.push(ItemInsertion {
                    list,
                    index: usize::MAX,
                    yaml,
                });
                self.joined_groupings.push(format!("the {} `{grouping}`", kind.noun()));
            }
        }
        self.insertions.extend(appended);
    }

    fn into_sentences(mut self) -> Vec<String> {
        let counts = [
            (&self.requirements, "requirement"),
            (&self.memberships, "membership"),
            (&self.mappings, "mapping"),
        ];
        let mut sentences = Vec::new();
        if let Some(restored) = join_counts(counts.map(|(counts, noun)| (counts.restored, noun))) {
            sentences.push(format!("Restored {restored}."));
        }
        if let Some(lost) = join_counts(counts.map(|(counts, noun)| (counts.lost, noun))) {
            sentences.push(format!("Did not restore {lost}, whose place is gone or taken."));
        }
        if !self.joined_groupings.is_empty() {
            self.joined_groupings.dedup();
            sentences.push(format!("Added to {}.", join_phrases(self.joined_groupings)));
        }
        sentences
    }
}

/// Whether the source node can take an assignment back, if `planned_count` others of the same requirement come back
/// too.
fn has_room_for(editor: &Editor, requirement: &IncomingRequirement, planned_count: usize) -> bool {
    let Ok(source) = editor.editable_node(&requirement.source) else {
        return false;
    };
    let existing: Vec<&Relationship> = editor
        .model
        .topology
        .relationships_for(source, &requirement.name)
        .collect();
    let has_target =
        |relationship: &&Relationship| relationship.assignment.node.as_deref() == Some(&requirement.target);
    if existing.iter().any(has_target) {
        return false;
    }
    let max_count = existing
        .first()
        .and_then(|relationship| relationship.requirement.as_ref()?.count.max);
    max_count.is_none_or(|max_count| ((existing.len() + planned_count) as u64) < max_count)
}

/// Puts a mapping back if its place is free, and returns whether it did.
fn restore_mapping(editor: &mut Editor, mapping: &IncomingMapping) -> EditResult<bool> {
    let section_path = editor.mappings_path(&[&mapping.keyname]);
    let excerpt = parse_excerpt(&mapping.excerpt.yaml)?;
    if let Some(remainder) = &mapping.remainder {
        return replace_remainder(editor, &section_path, remainder, &excerpt);
    }

    let has_mappings = editor.draft.get(&editor.mappings_path(&[])).is_some();
    let section = editor.draft.get(&section_path);
    let is_taken = section.is_some_and(|section| count_mappings_like(section, &excerpt) >= mapping.count);
    if !has_mappings || is_taken {
        return Ok(false);
    }

    match excerpt.entries().first() {
        // An excerpt without entries is an item of a list.
        None => editor
            .draft
            .insert_items(&[mapping.excerpt.insertion_into(section_path)])?,
        Some(entry) if entry.key.text().is_some() => {
            editor
                .draft
                .append_entries(&section_path, &excerpt, &mapping.excerpt.yaml)?
        }
        // An entry whose key is a list cannot be added to a map.
        Some(_) => return Ok(false),
    }
    Ok(true)
}

/// A mapping with several targets lost only some of them. If what remained of it is still in the section, it is
/// replaced by the whole mapping. Returns whether it was.
fn replace_remainder(editor: &mut Editor, section_path: &Path, remainder: &str, excerpt: &Node) -> EditResult<bool> {
    let remainder = Value::of(&parse_excerpt(remainder)?);
    let section = editor.draft.get(section_path);
    let mut mappings = (0_usize..).map_while(|index| section?.child(&index.into()));
    let index = mappings.position(|mapping| Value::of(mapping) == remainder);

    let (Some(index), Some(whole_mapping)) = (index, excerpt.child(&0.into())) else {
        return Ok(false);
    };
    editor.draft.set(&section_path.join(index), Value::of(whole_mapping))?;
    Ok(true)
}
