//! Compares two resolved services, and says where they differ.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tela_text::Region;
use tela_yaml::{Name, Node};

use super::notation::OneLine;
use super::{Named, ResolvedService};
use crate::ast::TypeKind;
use crate::project::File;

/// A kind of thing that a service has by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Section {
    Input,
    Node,
    RelationshipTemplate,
    Group,
    Policy,
    Workflow,
    Output,
    /// There is one of these at most, and its name is empty.
    SubstitutionMappings,
    Type(TypeKind),
}

/// One place at which two services do not mean the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MeaningChange {
    /// The kind of thing that differs.
    pub section: Section,
    /// Its name in the later service.
    pub name: String,
    /// The keys that lead from there to the difference, as the resolved service is serialised. There are none if the
    /// whole thing is added or lost.
    pub keys: Vec<String>,
    /// What the earlier service has there, on one line.
    pub before: Option<String>,
    /// What the later one has.
    pub after: Option<String>,
    /// The nearest place in the text of the earlier service, or in the later one if only that has the thing.
    pub region: Option<Region>,
}

/// Where each thing of a service is defined.
#[derive(Clone, Debug, Default)]
pub struct Places(pub HashMap<(Section, String), Place>);

#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<File>,
    pub name: Name,
    pub body: Node,
}

impl Section {
    /// Such as "node" or "node type".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Node => "node",
            Self::RelationshipTemplate => "relationship template",
            Self::Group => "group",
            Self::Policy => "policy",
            Self::Workflow => "workflow",
            Self::Output => "output",
            Self::SubstitutionMappings => "substitution mappings",
            Self::Type(kind) => kind.noun(),
        }
    }
}

impl ResolvedService {
    /// All that a later service means otherwise. A type that only one of them has is no change by itself, since any use
    /// of it shows where it is used.
    pub fn changes_in(&self, later: &Self) -> Vec<MeaningChange> {
        let mut changes = self.differences_from(later);
        changes.retain(|change| !(matches!(change.section, Section::Type(_)) && change.keys.is_empty()));
        changes
    }

    pub fn differences_from(&self, later: &Self) -> Vec<MeaningChange> {
        let mut comparison = Comparison {
            before: &self.places,
            after: &later.places,
            changes: Vec::new(),
        };
        comparison.section(Section::Input, &self.inputs, &later.inputs);
        comparison.section(Section::Node, &self.nodes, &later.nodes);
        comparison.section(
            Section::RelationshipTemplate,
            &self.relationship_templates,
            &later.relationship_templates,
        );
        comparison.section(Section::Group, &self.groups, &later.groups);
        comparison.section(Section::Policy, &self.policies, &later.policies);
        comparison.section(Section::Workflow, &self.workflows, &later.workflows);
        comparison.section(Section::Output, &self.outputs, &later.outputs);
        let mappings = [self, later].map(|service| service.substitution_mappings.as_ref());
        comparison.item(Section::SubstitutionMappings, "", mappings[0], mappings[1]);
        let none = Named::new();
        for kind in TypeKind::ALL {
            let [before, after] = [self, later].map(|service| service.types.get(kind.keyname()).unwrap_or(&none));
            comparison.section(Section::Type(kind), before, after);
        }
        comparison.changes
    }
}

struct Comparison<'a> {
    before: &'a Places,
    after: &'a Places,
    changes: Vec<MeaningChange>,
}

/// The keys that lead to a difference, with what each side has there on one line.
type Difference = (Vec<String>, Option<String>, Option<String>);

impl Comparison<'_> {
    fn section<T: PartialEq + Serialize>(&mut self, section: Section, before: &Named<T>, after: &Named<T>) {
        for name in BTreeSet::from_iter(before.keys().chain(after.keys())) {
            self.item(section, name, before.get(name), after.get(name));
        }
    }

    fn item<T: PartialEq + Serialize>(&mut self, section: Section, name: &str, before: Option<&T>, after: Option<&T>) {
        let differences = match (before, after) {
            _ if before == after => return,
            (Some(before), Some(after)) => differing_values(before, after),
            _ => vec![difference(&[], before.map(json).as_ref(), after.map(json).as_ref())],
        };
        self.add(section, name, differences);
    }

    fn add(&mut self, section: Section, name: &str, differences: Vec<Difference>) {
        let key = (section, name.to_owned());
        let place = self.before.0.get(&key).or(self.after.0.get(&key));
        for (keys, before, after) in differences {
            let region = place.map(|place| place.nearest(&keys));
            self.changes.push(MeaningChange {
                section,
                name: name.to_owned(),
                keys,
                before,
                after,
                region,
            });
        }
    }
}

/// Compares two parts of resolved services as they are serialised, so that no field can be forgotten here.
pub fn differing_values<T: Serialize>(before: &T, after: &T) -> Vec<Difference> {
    let mut differences = Vec::new();
    find_differences(
        &mut Vec::new(),
        Some(&json(before)),
        Some(&json(after)),
        &mut differences,
    );
    differences
}

fn json<T: Serialize>(part: &T) -> Json {
    // Only a map whose keys are not strings could fail, and there is none.
    serde_json::to_value(part).unwrap_or_default()
}

fn difference(keys: &[String], before: Option<&Json>, after: Option<&Json>) -> Difference {
    let [before, after] = [before, after].map(|value| value.map(|value| OneLine(value).to_string()));
    (keys.to_vec(), before, after)
}

/// Goes into maps, and into lists of maps such as relationships, so that each difference is as narrow as it can be.
fn find_differences(keys: &mut Vec<String>, before: Option<&Json>, after: Option<&Json>, found: &mut Vec<Difference>) {
    if before == after {
        return;
    }
    if let [key] = keys.as_slice()
        && ["members", "targets"].contains(&key.as_str())
        && let (Some(old), Some(new)) = (subject_names(before), subject_names(after))
        && old != new
    {
        // These are sets, so one more name would show as a change to each that comes after it.
        found.push(difference(keys, Some(&old), Some(&new)));
        return;
    }
    let sides = || before.into_iter().chain(after);
    let is_list_of_maps = |value: &Json| value.as_array().is_some_and(|items| items.iter().all(is_map));
    let found_before = found.len();
    if sides().all(is_map) && !(keys.last().is_some_and(|key| key.parse::<usize>().is_ok()) && sides().count() == 1) {
        for key in BTreeSet::from_iter(sides().filter_map(Json::as_object).flat_map(|map| map.keys())) {
            keys.push(key.clone());
            find_differences(
                keys,
                before.and_then(|map| map.get(key)),
                after.and_then(|map| map.get(key)),
                found,
            );
            keys.pop();
        }
    } else if sides().all(is_list_of_maps) {
        let longest = sides()
            .filter_map(Json::as_array)
            .map(Vec::len)
            .max()
            .unwrap_or_default();
        for index in 0..longest {
            keys.push(index.to_string());
            find_differences(
                keys,
                before.and_then(|list| list.get(index)),
                after.and_then(|list| list.get(index)),
                found,
            );
            keys.pop();
        }
    }
    // An empty map differs from none, although no entry does.
    if found.len() == found_before {
        found.push(difference(keys, before, after));
    }
}

/// The names in a list of [`super::Subject`], in which each item is a map from a kind to a name.
fn subject_names(subjects: Option<&Json>) -> Option<Json> {
    let items = subjects.map_or(Some(&[][..]), |list| list.as_array().map(Vec::as_slice))?;
    items
        .iter()
        .map(|subject| subject.as_object()?.values().next().cloned())
        .collect()
}

/// A call is compared as a whole.
fn is_map(value: &Json) -> bool {
    let is_function = |key: &String| key.starts_with('$') && !key.starts_with("$$");
    value.as_object().is_some_and(|map| !map.keys().any(is_function))
}

impl Place {
    /// Follows the keys through the YAML of the definition as far as it has them.
    fn nearest(&self, keys: &[String]) -> Region {
        let (mut span, mut node) = (self.name.span(), &self.body);
        for (position, key) in keys.iter().enumerate() {
            let index = keys.get(position + 1).and_then(|next| next.parse().ok()).unwrap_or(0);
            let listed = || node.items().iter().filter_map(|item| item.entry(key)).nth(index);
            match node.entry(key).or_else(listed) {
                Some(entry) => (span, node) = (entry.key.span(), &entry.value),
                // The text may leave out these levels.
                None if key == "operations" || key.parse::<usize>().is_ok() => {}
                None => break,
            }
        }
        self.file.region(span)
    }
}

impl MeaningChange {
    /// The keys for a reader: `capabilities › host › properties › mem_size`.
    pub fn label(&self) -> String {
        self.keys.join(" › ")
    }
}

/// A clause that says what a rewrite would do.
impl fmt::Display for MeaningChange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let thing = match self.name.as_str() {
            "" => format!("the {}", self.section.noun()),
            name => format!("the {} `{name}`", self.section.noun()),
        };
        let label = self.label();
        match (&self.before, &self.after) {
            (_, None) if self.keys.is_empty() => write!(formatter, "{thing} would be lost"),
            (None, _) if self.keys.is_empty() => write!(formatter, "{thing} would be added"),
            (Some(before), Some(after)) => {
                write!(
                    formatter,
                    "in {thing}, `{label}` would change from `{before}` to `{after}`"
                )
            }
            (Some(before), None) => write!(formatter, "{thing} would lose `{label}`, which is `{before}`"),
            (None, after) => {
                write!(
                    formatter,
                    "{thing} would gain `{label}`, as `{}`",
                    after.as_deref().unwrap_or_default()
                )
            }
        }
    }
}
