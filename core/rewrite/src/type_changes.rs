//! Relates a change of meaning to the type that it is in, for the rewrites between versions of TOSCA.

use tela_tosca::project::TypeId;
use tela_tosca::resolved::{DefinitionKind, MeaningChange};
use tela_tosca::topology::SemanticModel;

/// The type that a change is in, if it is in a type.
pub(crate) fn changed_type(model: SemanticModel, change: &MeaningChange) -> Option<TypeId> {
    let DefinitionKind::Type(kind) = change.section else {
        return None;
    };
    let scope = &model.types.scope;
    scope
        .type_ids()
        .find(|&id| scope.definition(id).kind == kind && model.types.name(id).as_str() == change.name)
}

/// Whether a change is in a value that templates of the service inherit from a type.
///
/// Such a value is compared in each of those templates instead, where its paths lead to nodes. `HOST`, for example, has
/// no meaning in a type alone (1.3 section 4.1).
pub(crate) fn is_in_inherited_value(model: SemanticModel, id: TypeId, change: &MeaningChange) -> bool {
    let leads_to_value = |keys: &[String]| {
        ["properties", "attributes", "inputs", "outputs"].contains(&keys[0].as_str())
            && ["default", "value"].contains(&keys[2].as_str())
    };
    let mut used_types = model
        .topology
        .entities
        .iter()
        .filter_map(|entity| entity.members.type_id);
    change.keys.windows(3).any(leads_to_value)
        && used_types.any(|used| model.types.ancestry(used).any(|ancestor| ancestor == id))
}
