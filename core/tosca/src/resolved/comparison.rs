//! Compares two resolved services, and says where they differ.
//!
//! Items are compared in their serialised form, so that a new field cannot be forgotten here.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tela_text::Region;

use super::notation::OneLine;
use super::{DefinitionKind, DefinitionLocations, Named, ResolvedService};
use crate::ast::TypeKind;

/// One place at which two services differ in meaning.
///
/// It is displayed as a clause that says what a rewrite would do, such as "the node `web` would be lost".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MeaningChange {
    /// The kind of item that differs.
    pub section: DefinitionKind,
    /// The name of the item in the later service.
    pub name: String,
    /// The keys that lead to the difference in the serialised item. There are none if the whole item is added or lost.
    pub keys: Vec<String>,
    /// The value in the earlier service, on one line.
    pub before: Option<String>,
    /// The value in the later service, on one line.
    pub after: Option<String>,
    /// The nearest text in the earlier service, or in the later one if only that has the item.
    pub region: Option<Region>,
}

impl ResolvedService {
    /// The differences in meaning between this service and a `later` one.
    ///
    /// A type that only one of them has is not a change in itself, since each use of that type shows as a change.
    pub fn changes_in(&self, later: &Self) -> Vec<MeaningChange> {
        let mut changes = self.all_changes_in(later);
        changes.retain(|change| !(matches!(change.section, DefinitionKind::Type(_)) && change.keys.is_empty()));
        changes
    }

    /// Like [`Self::changes_in`], but also lists the types that were added or removed.
    pub fn all_changes_in(&self, later: &Self) -> Vec<MeaningChange> {
        let mut comparison = Comparison {
            before: &self.locations,
            after: &later.locations,
            changes: Vec::new(),
        };
        comparison.compare_all(DefinitionKind::Input, &self.inputs, &later.inputs);
        comparison.compare_all(DefinitionKind::Node, &self.nodes, &later.nodes);
        comparison.compare_all(
            DefinitionKind::RelationshipTemplate,
            &self.relationship_templates,
            &later.relationship_templates,
        );
        comparison.compare_all(DefinitionKind::Group, &self.groups, &later.groups);
        comparison.compare_all(DefinitionKind::Policy, &self.policies, &later.policies);
        comparison.compare_all(DefinitionKind::Workflow, &self.workflows, &later.workflows);
        comparison.compare_all(DefinitionKind::Output, &self.outputs, &later.outputs);
        comparison.compare(
            DefinitionKind::SubstitutionMappings,
            "",
            self.substitution_mappings.as_ref(),
            later.substitution_mappings.as_ref(),
        );

        let no_types = Named::new();
        for kind in TypeKind::ALL {
            let before = self.types.get(kind.keyname()).unwrap_or(&no_types);
            let after = later.types.get(kind.keyname()).unwrap_or(&no_types);
            comparison.compare_all(DefinitionKind::Type(kind), before, after);
        }
        comparison.changes
    }
}

/// Collects the changes between two services.
struct Comparison<'a> {
    before: &'a DefinitionLocations,
    after: &'a DefinitionLocations,
    changes: Vec<MeaningChange>,
}

impl Comparison<'_> {
    fn compare_all<T: PartialEq + Serialize>(&mut self, kind: DefinitionKind, before: &Named<T>, after: &Named<T>) {
        let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
        for name in names {
            self.compare(kind, name, before.get(name), after.get(name));
        }
    }

    fn compare<T: PartialEq + Serialize>(
        &mut self,
        kind: DefinitionKind,
        name: &str,
        before: Option<&T>,
        after: Option<&T>,
    ) {
        if before == after {
            return;
        }
        let differences = match (before, after) {
            (Some(before), Some(after)) => differing_values(before, after),
            _ => vec![difference(
                &[],
                before.map(to_json).as_ref(),
                after.map(to_json).as_ref(),
            )],
        };

        let key = (kind, name.to_owned());
        let location = self.before.0.get(&key).or(self.after.0.get(&key));
        for (keys, before, after) in differences {
            self.changes.push(MeaningChange {
                section: kind,
                name: name.to_owned(),
                region: location.map(|location| location.nearest_region(&keys)),
                keys,
                before,
                after,
            });
        }
    }
}

/// The `keys`, `before` and `after` of a [`MeaningChange`].
type Difference = (Vec<String>, Option<String>, Option<String>);

/// Compares two parts of resolved services, such as two relationships. Each result has the keys that lead to a
/// difference, the value before, and the value after.
pub fn differing_values<T: Serialize>(before: &T, after: &T) -> Vec<Difference> {
    let mut finder = DifferenceFinder::default();
    finder.compare(Some(&to_json(before)), Some(&to_json(after)));
    finder.differences
}

/// Walks two JSON values in step.
#[derive(Default)]
struct DifferenceFinder {
    /// The keys and indexes that lead to the values which are being compared.
    keys: Vec<String>,
    differences: Vec<Difference>,
}

impl DifferenceFinder {
    /// Descends into maps, and into lists of maps such as relationships, so that each difference is as narrow as it can
    /// be.
    fn compare(&mut self, before: Option<&Json>, after: Option<&Json>) {
        if before == after {
            return;
        }
        // Members and targets are sets. Compared by index, one more name would change all those after it.
        if let [key] = self.keys.as_slice()
            && (key == "members" || key == "targets")
            && let (Some(old), Some(new)) = (member_names(before), member_names(after))
            && old != new
        {
            self.differences.push(difference(&self.keys, Some(&old), Some(&new)));
            return;
        }

        let found_earlier = self.differences.len();
        let sides = || before.into_iter().chain(after);
        let is_list_item = self.keys.last().is_some_and(|key| key.parse::<usize>().is_ok());
        let is_added_or_removed_item = is_list_item && sides().count() == 1;
        if sides().all(is_map) && !is_added_or_removed_item {
            let keys: BTreeSet<&String> = sides().filter_map(Json::as_object).flat_map(|map| map.keys()).collect();
            for key in keys {
                self.compare_at(key, before, after);
            }
        } else if sides().all(is_list_of_maps) {
            let lengths = sides().filter_map(Json::as_array).map(Vec::len);
            for index in 0..lengths.max().unwrap_or_default() {
                self.compare_at(index, before, after);
            }
        }

        // Nothing narrower was found in a scalar or a call, or if one side has an empty map and the other has none.
        if self.differences.len() == found_earlier {
            self.differences.push(difference(&self.keys, before, after));
        }
    }

    /// Compares what two maps have under a key, or two lists at an index.
    fn compare_at(
        &mut self,
        key: impl serde_json::value::Index + ToString,
        before: Option<&Json>,
        after: Option<&Json>,
    ) {
        self.keys.push(key.to_string());
        self.compare(
            before.and_then(|parent| parent.get(&key)),
            after.and_then(|parent| parent.get(&key)),
        );
        self.keys.pop();
    }
}

fn to_json<T: Serialize>(part: &T) -> Json {
    // Only a map whose keys are not strings could fail, and there is none.
    serde_json::to_value(part).unwrap_or_default()
}

fn difference(keys: &[String], before: Option<&Json>, after: Option<&Json>) -> Difference {
    let on_one_line = |value: &Json| OneLine(value).to_string();
    (keys.to_vec(), before.map(on_one_line), after.map(on_one_line))
}

/// The names in a serialised list of [`NodeOrGroup`](super::NodeOrGroup), whose items look like `{"node": "web"}`.
fn member_names(members: Option<&Json>) -> Option<Json> {
    let items = match members {
        Some(list) => list.as_array()?.as_slice(),
        None => &[],
    };
    items
        .iter()
        .map(|member| member.as_object()?.values().next().cloned())
        .collect()
}

/// Whether a value is a map of data. A call is an object too, but it is compared as a whole.
fn is_map(value: &Json) -> bool {
    let is_function = |key: &String| key.starts_with('$') && !key.starts_with("$$");
    value.as_object().is_some_and(|map| !map.keys().any(is_function))
}

fn is_list_of_maps(value: &Json) -> bool {
    value.as_array().is_some_and(|items| items.iter().all(is_map))
}

impl MeaningChange {
    /// The keys as users see them: `capabilities › host › properties › mem_size`.
    pub fn label(&self) -> String {
        self.keys.join(" › ")
    }
}

impl fmt::Display for MeaningChange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let item = match self.name.as_str() {
            "" => format!("the {}", self.section.noun()),
            name => format!("the {} `{name}`", self.section.noun()),
        };
        let label = self.label();
        match (&self.before, &self.after) {
            (_, None) if self.keys.is_empty() => write!(formatter, "{item} would be lost"),
            (None, _) if self.keys.is_empty() => write!(formatter, "{item} would be added"),
            (Some(before), Some(after)) => {
                write!(
                    formatter,
                    "in {item}, `{label}` would change from `{before}` to `{after}`"
                )
            }
            (Some(before), None) => write!(formatter, "{item} would lose `{label}`, which is `{before}`"),
            (None, after) => {
                let after = after.as_deref().unwrap_or_default();
                write!(formatter, "{item} would gain `{label}`, as `{after}`")
            }
        }
    }
}
