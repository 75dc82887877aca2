//! Writes into a template the values of its type that would mean something else in the new service.

use super::{Flat, Flattener};
use crate::substitution::{InstanceId, NodeInstance};
use crate::topology::{InheritedValue, Owner};
use crate::yaml::Value;

impl Flattener<'_> {
    /// The type itself is not rewritten, since other templates and other services may use it.
    pub fn write_inherited(&mut self, instance: InstanceId, owner: Owner, body: &mut Value) -> Flat<()> {
        let (tree, facts) = (self.tree, self.tree.facts(instance));
        for InheritedValue { keys, value, is_fixed } in facts.inherited_values(owner) {
            let rewritten = self.rewrite(instance, value, owner)?;
            if rewritten == Some(self.vocabulary.respelt(value)) {
                continue;
            }
            match (rewritten, facts.node_of(owner)) {
                (Some(rewritten), _) if !is_fixed => facts.assign(body, &keys, rewritten),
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
