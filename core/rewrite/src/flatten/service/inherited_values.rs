//! Writes into a template those values of its type that would mean something else in the result.
//!
//! For example, a node type may have `default: { get_input: db_port }`, where `db_port` is an input of an
//! implementation. The result has no such input, so the template gets the value that the input had. The type itself is
//! not rewritten, since other templates and other services may use it.

use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::{InheritedValue, Owner};
use tela_yaml::Value;

use crate::flatten::{FlattenResult, Flattener};

impl Flattener<'_> {
    /// Adds such values to `body`, which is that of the node or the relationship `owner`.
    pub(super) fn add_inherited_values(
        &mut self,
        instance: InstanceId,
        owner: Owner,
        body: &mut Value,
    ) -> FlattenResult<()> {
        let tree = self.tree;
        let model = tree.model(instance);
        for InheritedValue { keys, value, is_fixed } in model.inherited_values(owner) {
            let rewritten = self.rewrite(instance, value, owner)?;
            if rewritten == Some(self.definitions.with_new_spellings(value)) {
                continue;
            }

            if !is_fixed && let Some(rewritten) = rewritten {
                model.override_inherited_value(body, &keys, rewritten);
            } else if let Some(node) = model.topology.owning_node(owner) {
                let name = tree.flat_node_name(NodeInstance { instance, node });
                let value = Value::of(value);
                self.note(format!(
                    "`{name}` takes `{value}` from a type, and cannot give another value"
                ));
            }
        }
        Ok(())
    }
}
