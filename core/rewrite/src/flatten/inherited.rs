//! Writes into a template the values of its type that would mean something else in the new service.

use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::{InheritedValue, Owner};
use tela_yaml::Value;

use super::{Flat, Flattener};

impl Flattener<'_> {
    /// The type itself is not rewritten, since other templates and other services may use it.
    pub fn write_inherited(&mut self, instance: InstanceId, owner: Owner, body: &mut Value) -> Flat<()> {
        let (tree, model) = (self.tree, self.tree.model(instance));
        for InheritedValue { keys, value, is_fixed } in model.inherited_values(owner) {
            let rewritten = self.rewrite(instance, value, owner)?;
            if rewritten == Some(self.vocabulary.respelt(value)) {
                continue;
            }
            match (rewritten, model.node_of(owner)) {
                (Some(rewritten), _) if !is_fixed => model.assign(body, &keys, rewritten),
                (_, Some(node)) => {
                    let (name, value) = (tree.name(NodeInstance { instance, node }), Value::of(value));
                    self.notes.insert(format!(
                        "`{name}` takes `{value}` from a type, and cannot give another value"
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
