//! The equivalence check: compares what a service means before and after a step of its export.

use tela_text::FileId;
use tela_tosca::grammar::Version;
use tela_tosca::orchestrator::MACHINE_REQUIREMENT;
use tela_tosca::project::Scope;
use tela_tosca::resolved::{self, DefinitionKind, MeaningChange, ResolveOptions};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Path, Step, Value};

use crate::type_changes::{changed_type, is_in_inherited_value};

/// Compares a 2.0 service with its translation, as if each type of the 2.0 profile had the name of its normative type.
pub(super) fn changes_by_translation(before: SemanticModel, after: SemanticModel) -> Vec<MeaningChange> {
    let scope = &before.types.scope;
    let mut options = ResolveOptions::default();
    for id in scope.type_ids() {
        if let Some(name) = scope.predecessor(id) {
            options.renaming.rename(before.types.name(id), name);
        }
    }
    let mut changes =
        resolved::resolve(before, &options).changes_in(&resolved::resolve(after, &ResolveOptions::default()));
    let is_compared_in_templates = |change: &MeaningChange| {
        changed_type(before, change).is_some_and(|id| is_in_inherited_value(before, id, change))
    };
    changes.retain(|change| !is_placeholder_name(change) && !is_compared_in_templates(change));
    changes
}

/// 1.3 requires a `name` of block storage, which 2.0 and some tools do not have. The export takes that of the node.
fn is_placeholder_name(change: &MeaningChange) -> bool {
    let own_name = Some(Value::text(&change.name).to_string());
    let values = [&change.before, &change.after];
    change.section == DefinitionKind::Node
        && change.keys == ["properties", "name"]
        && values.contains(&&None)
        && values.contains(&&own_name)
}

/// Compares a service with its adaptation to a tool. That changes definitions on purpose, so only their effect counts. A new
/// type counts as its parent.
pub(super) fn changes_by_adapting(before: SemanticModel, after: SemanticModel) -> Vec<MeaningChange> {
    let mut options = ResolveOptions::default();
    for definition in &after.entry().document().types {
        let is_new = before
            .entry()
            .document()
            .type_position(definition.kind, &definition.name)
            .is_none();
        let is_copy = Scope::is_normative_in_1_3(definition.kind, &definition.name);
        let counts_as = if is_copy {
            Some(&definition.name)
        } else {
            definition.derived_from.as_ref()
        };
        if let Some(name) = counts_as.filter(|_| is_new) {
            options.renaming.treat_as_builtin(&definition.name, name);
        }
    }
    let mut changes =
        resolved::resolve(before, &ResolveOptions::default()).changes_in(&resolved::resolve(after, &options));
    changes.retain(|change| match change.section {
        DefinitionKind::Type(_) => false,
        DefinitionKind::Output => change.keys.first().is_none_or(|key| key == "value"),
        DefinitionKind::Node
            if change.before.is_none() && change.keys.get(1).is_some_and(|key| key == MACHINE_REQUIREMENT) =>
        {
            false
        }
        _ => !is_placeholder_name(change),
    });
    changes
}

/// Assigns each property whose default in 1.3 is not the one that it had. Returns whether there is any.
pub(super) fn write_changed_defaults(before: SemanticModel, changes: &[MeaningChange], data: &mut Value) -> bool {
    let mut has_written = false;
    for change in changes.iter().filter(|change| change.section == DefinitionKind::Node) {
        let keys: Vec<&str> = change.keys.iter().map(String::as_str).collect();
        let is_property = matches!(keys[..], ["properties", _] | ["capabilities", _, "properties", _]);
        let template = before
            .topology
            .nodes
            .get(change.name.as_str())
            .map(|node| &node.template.body);
        let is_assigned = template.is_none_or(|template| template.at(&Path::of(&keys)).is_some());
        let old_value = change
            .before
            .as_ref()
            .and_then(|yaml| tela_yaml::parse(FileId(0), yaml).ok());
        if let Some(old_value) = old_value.filter(|value| is_property && !is_assigned && value.root.scalar().is_some())
        {
            data.set(&path_of(change).0, Value::of(&old_value.root));
            has_written = true;
        }
    }
    has_written
}

/// The keys that lead to a change in a file of 1.3, as far as the resolved service has the same.
pub(super) fn path_of(change: &MeaningChange) -> Path {
    let keys = change.keys.iter().map(|key| Step::from(key.as_str()));
    Path(definition_of(change).0.into_iter().chain(keys).collect())
}

fn definition_of(change: &MeaningChange) -> Path {
    let service = Version::V1_3.service_keyname();
    let section = match change.section {
        DefinitionKind::Type(kind) => return Path::of(&[kind.keyname(), &change.name]),
        DefinitionKind::SubstitutionMappings => return Path::of(&[service, "substitution_mappings"]),
        DefinitionKind::Input => "inputs",
        DefinitionKind::Node => "node_templates",
        DefinitionKind::RelationshipTemplate => "relationship_templates",
        DefinitionKind::Group => "groups",
        DefinitionKind::Policy => "policies",
        DefinitionKind::Workflow => "workflows",
        DefinitionKind::Output => "outputs",
    };
    Path::of(&[service, section, &change.name])
}

/// Whether a path in a file of either version leads into the definition that has a change.
pub(super) fn is_inside(path: &Path, change: &MeaningChange) -> bool {
    let definition = definition_of(change);
    let is_in_service = !matches!(change.section, DefinitionKind::Type(_));
    let keys = path.0.iter().filter(|step| matches!(step, Step::Key(_)));
    let skipped = usize::from(is_in_service);
    keys.take(definition.len())
        .skip(skipped)
        .eq(definition.0.iter().skip(skipped))
}
