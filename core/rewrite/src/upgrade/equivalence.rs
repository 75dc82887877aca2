//! The equivalence check: compares what a service means before and after its upgrade.
//!
//! Both versions are resolved with each normative type under the name of its successor, so that `tosca.nodes.Compute`
//! equals `simple:Compute`. The differences that an upgrade makes on purpose are then filtered out.

use tela_tosca::ast::TypeKind;
use tela_tosca::grammar::Version;
use tela_tosca::project::{SIMPLE_PROFILE_NAMES, TypeId};
use tela_tosca::resolved::{self, DefinitionKind, MeaningChange, ResolveOptions};
use tela_tosca::service::LoadedService;
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Path, Step};

use super::service_pair::{ServicePair, SettledTypes};
use super::types_to_copy::is_unused_relationship_type;
use crate::type_changes::{changed_type, is_in_inherited_value};

/// A part of a type or an input that an amendment changes on purpose.
///
/// Only the definition itself is exempt from the check. Any effect on a node, a relationship or another template is
/// still reported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct IntendedChange {
    section: DefinitionKind,
    name: String,
    /// The keys that lead to the part from the definition, such as `properties`, `port`.
    keys: Vec<String>,
}

impl IntendedChange {
    /// The change that an edit at `path` makes. Returns `None` unless the path leads into a type or an input.
    pub fn at(path: &Path) -> Option<Self> {
        let mut all_keys = Vec::new();
        for step in &path.0 {
            if let Step::Key(key) = step {
                all_keys.push(key.as_str());
            }
        }
        let (section, name, keys) = match all_keys.as_slice() {
            [service, "inputs", name, keys @ ..] if *service == Version::V2_0.service_keyname() => {
                (DefinitionKind::Input, name, keys)
            }
            [section, name, keys @ ..] => {
                let kind = TypeKind::ALL.into_iter().find(|kind| kind.keyname() == *section)?;
                (DefinitionKind::Type(kind), name, keys)
            }
            _ => return None,
        };

        let keys = match (section, keys) {
            (_, []) => return None,
            // A new refinement shows in the comparison as a whole member, whichever of its keynames is written.
            (DefinitionKind::Type(_), [member @ .., _]) if member.len() > 1 => member,
            _ => keys,
        };
        Some(Self {
            section,
            name: name.to_string(),
            keys: keys.iter().map(|key| key.to_string()).collect(),
        })
    }

    /// Whether this explains a change. A derived type also shows the change in the members that it refines, so
    /// `ancestors` has the names of the ancestors of the type that `change` is in.
    fn explains(&self, change: &MeaningChange, ancestors: &[&str]) -> bool {
        self.section == change.section
            && (self.name == change.name || ancestors.contains(&self.name.as_str()))
            && change.keys.starts_with(&self.keys)
    }
}

/// The options for resolving the old and the new version of a service.
type OptionsPair = [ResolveOptions; 2];

/// The last service whose types have come through the upgrade as they should. Those that share them compare only the rest.
#[derive(Default)]
pub(super) struct ComparedTypes<'a> {
    settled: SettledTypes<'a>,
    options_for_sharers: OptionsPair,
}

/// The result of comparing the two versions of one service.
pub(super) struct Comparison {
    /// The places where the upgraded service means something other than the old one.
    pub changes: Vec<MeaningChange>,
    /// What to pass to [`ComparedTypes::settle`], if the types were compared and have only intended changes.
    pub options_for_sharers: Option<OptionsPair>,
}

impl<'a> ComparedTypes<'a> {
    pub fn pair<'p>(&self, before: &'p LoadedService, after: &'p LoadedService) -> ServicePair<'p> {
        self.settled.pair(before, after)
    }

    pub fn settle(&mut self, before: &'a LoadedService, after: LoadedService, options_for_sharers: OptionsPair) {
        self.settled.settle(before, after);
        self.options_for_sharers = options_for_sharers;
    }

    pub fn compare(&self, pair: ServicePair, intended_changes: &[IntendedChange]) -> Comparison {
        let ServicePair {
            before,
            after,
            are_types_settled,
        } = pair;
        let [old_options, new_options] = if are_types_settled {
            self.options_for_sharers.clone()
        } else {
            options_for(pair)
        };
        let mut changes = resolved::resolve(before, &old_options).changes_in(&resolved::resolve(after, &new_options));

        changes.retain(|change| !is_intended(before, change, intended_changes));
        // Whether any other change of a type is harmless depends on the service.
        let has_changed_type = changes
            .iter()
            .any(|change| matches!(change.section, DefinitionKind::Type(_)));
        changes.retain(|change| !is_harmless(pair, change));
        Comparison {
            changes,
            options_for_sharers: (!are_types_settled && !has_changed_type).then(|| {
                [
                    old_options.for_shared_types(before.types),
                    new_options.for_shared_types(after.types),
                ]
            }),
        }
    }
}

fn options_for(pair: ServicePair) -> OptionsPair {
    let ServicePair { before, after, .. } = pair;
    let mut new_options = options_with_successor_names(after);
    for id in after.types.scope.type_ids() {
        if let Some(name) = name_of_represented_type(pair, id) {
            new_options.renaming.treat_as_builtin(after.types.name(id), &name);
        }
    }
    [options_with_successor_names(before), new_options]
}

/// Gives each normative type the name of its successor. The upgraded service has some too, if it imports 1.x files.
fn options_with_successor_names(model: SemanticModel) -> ResolveOptions {
    let mut options = ResolveOptions::default();
    for id in model.types.scope.type_ids() {
        if let Some(name) = successor_name(model, id) {
            options.renaming.rename(model.types.name(id), &name);
        }
    }
    options
}

/// For a type that the upgrade has added to the project, the name of the type that it is compared as.
///
/// The copy of a normative type is still that type. A new derived type that only adds members represents its parent.
fn name_of_represented_type(pair: ServicePair, id: TypeId) -> Option<String> {
    let ServicePair { before, after, .. } = pair;
    let is_built_in_before = |old: TypeId| before.types.scope.file(before.types.name(old).span().file).is_builtin();
    if pair.is_built_in(id) || pair.old_type(id).is_some_and(|old| !is_built_in_before(old)) {
        return None;
    }

    for ancestor in after.types.ancestry(id) {
        if pair.is_built_in(ancestor) {
            return Some(name_in_profile(after.types.name(ancestor)));
        }
        if let Some(old) = pair.old_type(ancestor) {
            return successor_name(before, old)
                .or_else(|| (ancestor != id).then(|| before.types.name(old).to_string()));
        }
    }
    None
}

fn successor_name(model: SemanticModel, id: TypeId) -> Option<String> {
    model.types.scope.successor(id).map(|name| name_in_profile(name))
}

/// Qualifies the name of a type with that of the 2.0 profile.
fn name_in_profile(name: &str) -> String {
    format!("{}:{name}", SIMPLE_PROFILE_NAMES[0])
}

/// Whether an amendment has made a difference on purpose.
fn is_intended(before: SemanticModel, change: &MeaningChange, intended_changes: &[IntendedChange]) -> bool {
    let ancestry = changed_type(before, change)
        .into_iter()
        .flat_map(|id| before.types.ancestry(id));
    let ancestors: Vec<&str> = ancestry.map(|ancestor| before.types.name(ancestor).as_str()).collect();
    intended_changes
        .iter()
        .any(|intended| intended.explains(change, &ancestors))
}

/// Whether a difference has no effect on what is deployed.
fn is_harmless(pair: ServicePair, change: &MeaningChange) -> bool {
    // In 2.0 an attribute can only be mapped to an output (section 15.3). One more output deploys nothing.
    if change.section == DefinitionKind::Output && change.keys.is_empty() && change.before.is_none() {
        return true;
    }
    changed_type(pair.before, change).is_some_and(|id| {
        let is_unused_copy = is_replaced_by_copy(pair, id) && is_unused_relationship_type(pair.before, id);
        is_unused_copy || is_in_inherited_value(pair.before, id, change)
    })
}

/// Whether the upgraded service no longer imports the file that defines `old_type`, and has a copy of the type instead.
fn is_replaced_by_copy(ServicePair { before, after, .. }: ServicePair, old_type: TypeId) -> bool {
    let old_file = before.types.scope.file(before.types.name(old_type).span().file);
    after.types.scope.files().all(|file| file.path != old_file.path)
}
