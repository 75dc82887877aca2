//! Lists the templates, parameters, workflows and types that differ between two resolved services.

use std::collections::{BTreeMap, BTreeSet};

use tela_tosca::resolved::{ChangeStatus, DefinitionKind, ResolvedService};
use tela_yaml::Name;

use super::labels::labelled_detail;
use super::relationships::take_relationship_differences;
use super::renames::ProjectRenames;
use crate::diff::difference::{Detail, DiffItem, Difference};
use crate::diff::pairing::FilePair;

/// Identifies a definition in both resolved services: its section, and its name in the newer version.
type DefinitionKey = (DefinitionKind, String);

/// The differences in the order of the newer file, and then the definitions that were removed. The differences of a
/// node's relationships follow that of the node.
pub(super) fn compare_definitions(
    pair: &FilePair,
    mut before: ResolvedService,
    mut after: ResolvedService,
    renames: &ProjectRenames,
) -> Vec<Difference> {
    let mut relationship_differences = take_relationship_differences(pair, &mut before, &mut after);
    let mut changed_values = changed_values(&before, &after);
    let keys: BTreeSet<&DefinitionKey> = before.locations.0.keys().chain(after.locations.0.keys()).collect();

    let mut with_order = Vec::new();
    for key in keys {
        let (section, resolved_name) = key;
        let old = before.locations.0.get(key);
        let new = after.locations.0.get(key);
        let definition = DefinitionVersions {
            section: *section,
            old_name: old.map(|place| &place.name),
            new_name: new.map(|place| &place.name),
        };
        let Some(latest_name) = definition.latest_name() else {
            continue;
        };

        let mut differences = Vec::new();
        differences.extend(definition.difference(pair, changed_values.remove(key), renames));
        if *section == DefinitionKind::Node {
            differences.extend(relationship_differences.remove(resolved_name).unwrap_or_default());
        }

        for mut difference in differences {
            difference.old_region = old.map(|place| place.file.region(place.name.span()));
            difference.new_region = new.map(|place| place.file.region(place.name.span()));
            with_order.push(((new.is_none(), latest_name.span()), difference));
        }
    }
    with_order.sort_by_key(|(order, _)| *order);
    with_order.into_iter().map(|(_, difference)| difference).collect()
}

/// Has an entry for each definition that differs, with a detail for each value. The list is empty for a definition that
/// differs as a whole.
fn changed_values(before: &ResolvedService, after: &ResolvedService) -> BTreeMap<DefinitionKey, Vec<Detail>> {
    let mut changed: BTreeMap<DefinitionKey, Vec<Detail>> = BTreeMap::new();
    for change in before.all_changes_in(after) {
        let details = changed.entry((change.section, change.name)).or_default();
        if !change.keys.is_empty() {
            details.push(labelled_detail(&change.keys, change.before, change.after));
        }
    }
    changed
}

/// One definition, with its name as it is written in each version that has it.
struct DefinitionVersions<'a> {
    section: DefinitionKind,
    old_name: Option<&'a Name>,
    new_name: Option<&'a Name>,
}

impl<'a> DefinitionVersions<'a> {
    fn latest_name(&self) -> Option<&'a Name> {
        self.new_name.or(self.old_name)
    }

    /// `changed_values` is `None` if the definition means the same in both versions, apart from renames.
    fn difference(
        &self,
        pair: &FilePair,
        changed_values: Option<Vec<Detail>>,
        renames: &ProjectRenames,
    ) -> Option<Difference> {
        let name = self.latest_name()?;
        let old_name = self.old_name.filter(|&old_name| old_name != name);
        let renamed_members = self.old_name.map_or(&[][..], |name| renames.renamed_members_of(name));

        let status = if self.old_name.is_none() {
            ChangeStatus::Added
        } else if self.new_name.is_none() {
            ChangeStatus::Removed
        } else if old_name.is_some() {
            ChangeStatus::Renamed
        } else if changed_values.is_some() || !renamed_members.is_empty() {
            ChangeStatus::Changed
        } else {
            return None;
        };

        let mut details = renamed_members.to_vec();
        details.extend(changed_values.unwrap_or_default());
        // A service has only one set of substitution mappings, which needs no name.
        let shown_name = if self.section == DefinitionKind::SubstitutionMappings {
            ""
        } else {
            name.as_str()
        };
        Some(Difference {
            old_name: old_name.map(ToString::to_string),
            details,
            ..pair.difference(DiffItem::Definition(self.section), shown_name.to_owned(), status)
        })
    }
}
