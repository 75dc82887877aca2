//! Builds the addresses that say where in the YAML the value of a field goes.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::topology::{Owner, SemanticModel};
use tela_yaml::{Path, Value};

/// The place of a keyname directly below a holder.
pub(super) fn keyname_place(holder: &FieldHolder, keyname: &str) -> FieldPlace {
    FieldPlace::Keyname(holder.clone(), Path::of(&[keyname]))
}

/// The place of a map to which the user can add entries. `blank_entry` is the YAML of a new entry's value.
pub(super) fn map_place(holder: &FieldHolder, path: Path, blank_entry: String) -> FieldPlace {
    FieldPlace::Value {
        holder: holder.clone(),
        path,
        definition: None,
        blank_entry,
    }
}

/// The place of something that is always replaced as a whole, such as a filter.
///
/// `when_cleared` is what remains of it when the field is cleared. With `None`, it is removed.
pub(super) fn whole_place(holder: &FieldHolder, path: &Path, when_cleared: Option<Value>) -> FieldPlace {
    FieldPlace::WholeValue {
        holder: holder.clone(),
        path: path.clone(),
        without: when_cleared.map(|value| value.to_yaml()),
    }
}

/// The holder for something at a path that may be written in a short notation.
///
/// For example, `create: setup.sh` is short for `create: { implementation: setup.sh }`. Its `short_keyname` is
/// `implementation`, and setting another keyname below this holder expands it to the long notation.
pub(super) fn long_notation(holder: &FieldHolder, path: &Path, short_keyname: &str) -> FieldHolder {
    FieldHolder::LongNotation(Box::new(holder.clone()), path.clone(), short_keyname.to_owned())
}

/// What `SELF` refers to in the values below a holder. Returns `None` if the holder no longer exists.
pub(super) fn owner_of(model: SemanticModel, holder: &FieldHolder) -> Option<Owner> {
    let topology = model.topology;
    match holder {
        FieldHolder::Node(name) => Some(Owner::Node(topology.node_id(name)?)),
        FieldHolder::Relationship { source, position } | FieldHolder::Requirement { source, position } => {
            let relationship = topology.relationships_of(topology.node_id(source)?).nth(*position)?;
            Some(Owner::Relationship(relationship.id))
        }
        FieldHolder::Workflow(name) => Some(Owner::Workflow(topology.workflow_position(name)?)),
        FieldHolder::LongNotation(outer, ..) => owner_of(model, outer),
        _ => Some(Owner::Service),
    }
}
