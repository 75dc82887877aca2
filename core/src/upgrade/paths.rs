//! The paths of `get_property` and `get_attribute`. A 1.x path leaves out what each word is, and a 2.0 path says it.

use super::Upgrader;
use crate::model::{Call, TypeKind};
use crate::topology::{Hop, Owner};
use crate::types::Schema;
use crate::yaml::{Name, Node, Value};

impl Upgrader<'_> {
    pub(super) fn path(&mut self, call: &Call, owner: Owner) -> Vec<Value> {
        let Some((head, mut rest)) = call.arguments.split_first() else { return Vec::new() };
        let (facts, word) = (self.facts, Value::text);
        let hops = facts.trail(call, owner);
        let mut path = match head.text() {
            Some("SOURCE" | "TARGET" | "HOST") if !hops.is_empty() => vec![word("SELF")],
            _ => self.start(Some(head)),
        };
        let mut pass = |name: &Name| {
            if rest.first().is_some_and(|own| own.span() == name.span()) {
                rest = &rest[1..];
            }
            word(name)
        };
        let mut is_at_node = true;
        for hop in &hops {
            is_at_node = matches!(hop, Hop::End("SOURCE" | "TARGET"));
            match hop {
                Hop::Capability(name, _) => path.extend([word("CAPABILITY"), pass(name)]),
                Hop::Requirement(name, of) => {
                    path.extend([word("RELATIONSHIP"), pass(name)]);
                    let takes_several =
                        facts.types[*of].requirements.get(name).is_some_and(|own| own.count.max != Some(1));
                    path.extend(takes_several.then(|| Value::literal(0)));
                }
                Hop::End(end) => path.push(word(end)),
                Hop::Value(..) => break,
            }
        }
        if is_at_node && self.starts_at_capability(rest) {
            path.push(word("CAPABILITY"));
        }
        path.extend(rest.iter().map(|step| self.value(step, Schema::unknown(), owner)));
        path
    }

    /// The start of a path of which no more is known.
    pub(super) fn start(&mut self, head: Option<&Node>) -> Vec<Value> {
        let words = match head.map(|head| (head, head.text())) {
            Some((_, Some(end @ ("SOURCE" | "TARGET")))) => vec!["SELF", end],
            Some((head, Some("HOST"))) => {
                self.remark(head, "2.0 has no `HOST`, so this now reads the direct target of `host`");
                vec!["SELF", "RELATIONSHIP", "host", "TARGET"]
            }
            _ => return Vec::from_iter(head.map(Value::of)),
        };
        words.into_iter().map(Value::text).collect()
    }

    /// Where the type of a node is not known, a word is a capability if any node type has such a one with such a value.
    fn starts_at_capability(&self, steps: &[Node]) -> bool {
        let (types, [first, second, ..]) = (self.facts.types, steps) else { return false };
        let node_types = types.scope.type_ids().filter(|&id| types.scope.definition(id).kind == TypeKind::Node);
        let mut capabilities = node_types.filter_map(|id| types[id].capabilities.get(first.text()?));
        capabilities.any(|own| second.text().is_some_and(|name| own.members.attribute(name).is_some()))
    }
}
