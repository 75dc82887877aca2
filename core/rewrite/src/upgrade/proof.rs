//! Compares what a service means before and after its upgrade.

use tela_tosca::ast::TypeKind;
use tela_tosca::grammar::Version;
use tela_tosca::project::{SIMPLE_2_NAMES, TypeId};
use tela_tosca::resolved;
use tela_tosca::resolved::{MeaningChange, Options, Section};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Path, Step};

use super::amendment::Versions;

/// A part of a definition that an amendment means to change. What follows from that for a node, a relationship or any
/// other template is compared all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Intended {
    section: Section,
    name: String,
    keys: Vec<String>,
}

impl Intended {
    /// None unless the path of a file leads into a type or an input.
    pub fn at(path: &Path) -> Option<Self> {
        let words = Vec::from_iter(path.0.iter().filter_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        }));
        let (section, name, keys) = match words.as_slice() {
            [service, "inputs", name, keys @ ..] if *service == Version::V2_0.service_keyname() => {
                (Section::Input, name, keys)
            }
            [section, name, keys @ ..] => (
                Section::Type(TypeKind::ALL.into_iter().find(|kind| kind.keyname() == *section)?),
                name,
                keys,
            ),
            _ => return None,
        };
        if keys.is_empty() {
            return None;
        }
        // A refinement that is new shows as a whole member, whichever of its keynames is written.
        let member = match (section, keys) {
            (Section::Type(_), [member @ .., _]) if member.len() > 1 => member,
            _ => keys,
        };
        Some(Self {
            section,
            name: name.to_string(),
            keys: member.iter().map(|key| key.to_string()).collect(),
        })
    }

    /// A type also shows the change in the members that it refines.
    fn covers(&self, change: &MeaningChange, lineage: &[&str]) -> bool {
        self.section == change.section
            && (self.name == change.name || lineage.contains(&self.name.as_str()))
            && change.keys.starts_with(&self.keys)
    }
}

/// Where the upgraded service means something else.
pub(super) fn changes(versions: Versions, intended: &[Intended]) -> Vec<MeaningChange> {
    let Versions { before, after } = versions;
    let (old_options, mut new_options) = (successors(before), successors(after));
    for id in after.types.scope.type_ids().filter(|&id| !versions.is_built_in(id)) {
        // A normative type that is written out is still that type, and one that only adds members stands for its parent.
        let mut ancestry = after.types.ancestry(id);
        let name = ancestry.find_map(|ancestor| match versions.is_built_in(ancestor) {
            true => Some(Some(profile_name(after.types.name(ancestor)))),
            false => versions.old_type(ancestor).map(|old| {
                successor_name(before, old).or_else(|| (ancestor != id).then(|| before.types.name(old).to_string()))
            }),
        });
        if let Some(name) = name.flatten().filter(|_| !is_of_old_project(versions, id)) {
            new_options.renaming.stand_in(after.types.name(id), &name);
        }
    }
    let mut changes = resolved::resolve(before, &old_options).changes_in(&resolved::resolve(after, &new_options));
    changes.retain(|change| {
        let id = type_of(before, change);
        let lineage = Vec::from_iter(
            id.iter()
                .flat_map(|&id| before.types.ancestry(id))
                .map(|id| before.types.name(id).as_str()),
        );
        // Attributes leave through outputs in 2.0 (section 15.3). One more output changes nothing that is deployed.
        let is_new_output = change.section == Section::Output && change.keys.is_empty() && change.before.is_none();
        let is_of_unused_copy = id.is_some_and(|id| is_copied(versions, id) && is_unused_relationship_type(before, id));
        !is_new_output
            && !is_of_unused_copy
            && !intended.iter().any(|intended| intended.covers(change, &lineage))
            && !id.is_some_and(|id| is_inherited_value(before, id, change))
    });
    changes
}

/// Whether no relationship of a service has a type, and none can get it by default. Nothing that is deployed depends on
/// such a type.
pub(super) fn is_unused_relationship_type(model: SemanticModel, id: TypeId) -> bool {
    let (types, topology) = (model.types, model.topology);
    if types.scope.definition(id).kind != TypeKind::Relationship {
        return false;
    }
    let mut used = Vec::from_iter(topology.entities.iter().filter_map(|entity| entity.members.of));
    for node in topology.node_ids() {
        let requirements = model.type_of(node).into_iter().flat_map(|of| of.requirements.values());
        let open =
            requirements.filter(|requirement| requirement.count.min > 0 || topology.is_mapped(node, &requirement.name));
        used.extend(open.filter_map(|requirement| requirement.relationship.of));
    }
    !used.into_iter().any(|used| types.is_a(used, id))
}

/// Whether the file that defines an old type is no part of the upgraded service, which has a copy of the type instead.
fn is_copied(Versions { before, after }: Versions, id: TypeId) -> bool {
    let home = before.types.scope.file(before.types.name(id).span().file);
    after.types.scope.files().all(|file| file.path != home.path)
}

fn is_of_old_project(versions: Versions, id: TypeId) -> bool {
    let types = versions.before.types;
    versions
        .old_type(id)
        .is_some_and(|old| !types.scope.file(types.name(old).span().file).is_builtin())
}

fn profile_name(name: &str) -> String {
    format!("{}:{name}", SIMPLE_2_NAMES[0])
}

fn successor_name(model: SemanticModel, id: TypeId) -> Option<String> {
    model.types.scope.successor(id).map(|name| profile_name(name))
}

/// Each normative type goes by the name of its successor. The upgraded service has some too, if it imports 1.x files.
fn successors(model: SemanticModel) -> Options {
    let mut options = Options::default();
    for id in model.types.scope.type_ids() {
        if let Some(name) = successor_name(model, id) {
            options.renaming.rename(model.types.name(id), &name);
        }
    }
    options
}

fn type_of(model: SemanticModel, change: &MeaningChange) -> Option<TypeId> {
    let Section::Type(kind) = change.section else {
        return None;
    };
    let scope = &model.types.scope;
    scope
        .type_ids()
        .find(|&id| scope.definition(id).kind == kind && model.types.name(id).as_str() == change.name)
}

/// Whether a change is in a value that a type hands down to templates of the service. It is compared in each of those,
/// where its paths lead to nodes: `HOST`, for one, has no meaning in a type alone (1.3 section 4.1).
fn is_inherited_value(model: SemanticModel, id: TypeId, change: &MeaningChange) -> bool {
    let is_value = |keys: &[String]| {
        ["properties", "attributes", "inputs", "outputs"].contains(&keys[0].as_str())
            && ["default", "value"].contains(&keys[2].as_str())
    };
    let mut used = model.topology.entities.iter().filter_map(|entity| entity.members.of);
    change.keys.windows(3).any(is_value) && used.any(|used| model.types.ancestry(used).any(|ancestor| ancestor == id))
}
