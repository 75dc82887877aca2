//! Gives the three versions of a project the same names, so that what one side has renamed meets the other's edits.
//!
//! If we have renamed the node `db` to `store`, it is renamed in the base and in their version too, with every
//! reference. The merge then sees no rename at all. What cannot be aligned like this is passed on as [`NameChanges`],
//! for the merge to show as a conflict.
//!
//! [`location`] identifies a definition across versions, [`references`] finds the references to one, and [`renames`]
//! infers and applies sets of renames.

mod location;
mod references;
mod renames;

use std::collections::BTreeMap;

use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::project::ProjectFiles;

pub(super) use self::location::{KeyLocation, append_key};
use self::references::newly_referenced;
use self::renames::InferredChanges;
pub(super) use self::renames::RenameSet;
use super::versions::{Side, Sides, ThreeWay};

/// What the merge of one file has to know about the names that the sides have changed or started to use.
///
/// A definition is given by the keys that lead to it, as in [`KeyLocation::keys`].
#[derive(Default)]
pub(super) struct NameChanges {
    /// The definitions that each side has renamed or newly refers to, and all that contain those.
    relied_on: Sides<IndexSet<Vec<String>>>,
    /// The name in the base of each definition that the two sides have renamed differently, by its keys in each side.
    conflicting_renames: Sides<IndexMap<Vec<String>, String>>,
}

impl NameChanges {
    /// Whether a side has renamed, or newly refers to, the entry `name` below `parent_keys` or something inside it.
    pub fn relies_on(&self, side: Side, parent_keys: &[String], name: &str) -> bool {
        self.relied_on[side].contains(&append_key(parent_keys, name))
    }

    /// Whether they rely on anything below some keys, although they may not have changed any text there.
    pub fn they_rely_on_anything_below(&self, keys: &[String]) -> bool {
        let theirs = &self.relied_on.theirs;
        if keys.is_empty() {
            !theirs.is_empty()
        } else {
            theirs.contains(keys)
        }
    }

    /// The name in the base of what a side calls `name`, if the two sides have renamed it differently.
    pub fn name_in_base(&self, side: Side, parent_keys: &[String], name: &str) -> Option<&str> {
        let renames = &self.conflicting_renames[side];
        if renames.is_empty() {
            return None;
        }
        renames.get(&append_key(parent_keys, name)).map(String::as_str)
    }

    fn add_reliance(&mut self, side: Side, keys: &[String]) {
        for length in 1..=keys.len() {
            self.relied_on[side].insert(keys[..length].to_vec());
        }
    }
}

/// Makes each side's renames in the other two versions. Returns the remaining name changes, by the path of a file.
pub(super) fn align_names(projects: &mut ThreeWay<ProjectFiles>) -> BTreeMap<String, NameChanges> {
    let changes = projects
        .sides()
        .map(|side| InferredChanges::between(&projects.base, side));
    let plan = RenamePlan::new(changes.as_ref().map(|changes| &changes.renames), projects.sides());
    plan.for_base.apply(&mut projects.base);
    for side in Side::BOTH {
        plan.for_side[side].apply(projects.side_mut(side));
    }

    let mut changes_by_file: BTreeMap<String, NameChanges> = BTreeMap::new();
    for side in Side::BOTH {
        for (definition, new_name) in plan.conflicting[side].iter() {
            let keys_in_side = plan.for_base.location_after(definition).sibling(new_name).keys;
            let old_name = definition.name().unwrap_or_default().to_owned();
            let file_changes = changes_by_file.entry(definition.file.clone()).or_default();
            file_changes.conflicting_renames[side].insert(keys_in_side, old_name);
        }

        let renamed = changes[side]
            .renames
            .iter()
            .map(|(definition, _)| plan.for_base.location_after(definition));
        let removed_by_other_side = &changes[side.opposite()].removed_names;
        let referenced = newly_referenced(&projects.base, projects.sides()[side], removed_by_other_side);
        for definition in renamed.chain(referenced) {
            changes_by_file
                .entry(definition.file)
                .or_default()
                .add_reliance(side, &definition.keys);
        }
    }
    changes_by_file
}

/// The renames that make the three versions agree.
#[derive(Default)]
struct RenamePlan {
    /// The renames of both sides that do not conflict.
    for_base: RenameSet,
    /// For each side, the renames that only the other side has made.
    for_side: Sides<RenameSet>,
    /// For each side, its renames of definitions to which the other side has given another name.
    conflicting: Sides<RenameSet>,
}

impl RenamePlan {
    /// `renames` are those that each side has made, with the definitions located in the base.
    fn new(renames: Sides<&RenameSet>, projects: Sides<&ProjectFiles>) -> Self {
        let mut plan = Self::default();
        for side in Side::BOTH {
            let other_side = side.opposite();
            for (definition, new_name) in renames[side].iter() {
                let in_other_side = renames[other_side].location_after(definition);
                match renames[other_side].new_name(definition) {
                    Some(other_name) if other_name == new_name => plan.for_base.insert(definition.clone(), new_name),
                    Some(_) => plan.conflicting[side].insert(definition.clone(), new_name),
                    // The other side has given the name to something else, and the two will conflict.
                    None if in_other_side.sibling(new_name).exists_in(projects[other_side]) => {}
                    None => {
                        plan.for_base.insert(definition.clone(), new_name);
                        plan.for_side[other_side].insert(in_other_side, new_name);
                    }
                }
            }
        }
        plan
    }
}
