//! Node filters and substitution filters (1.3 section 3.6.5, 2.0 section 8.6).

use std::sync::Arc;

use tela_text::collections::IndexMap;
use tela_tosca::ast::condition::{call, junction};
use tela_tosca::ast::{Clause, NodeFilter, PropertyFilter, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Owner;
use tela_tosca::types::{Members, Schema, Wanted};
use tela_yaml::{Name, Value};

use super::constraints::Operand;
use super::upgrader::{EntryAction, Upgrader};

/// What is known of the nodes that a filter chooses among.
#[derive(Clone, Copy)]
pub(super) struct Candidates {
    pub node_type: Option<TypeId>,
    /// Whether `SELF` is the relationship to one of them in 2.0, and not the node.
    pub is_target: bool,
    /// The type of the capability at which that relationship ends.
    pub end: Option<TypeId>,
    /// What `SELF` is in the 1.x filter.
    pub owner: Owner,
}

impl Candidates {
    pub fn nodes(node_type: Option<TypeId>, owner: Owner) -> Self {
        Self {
            node_type,
            is_target: false,
            end: None,
            owner,
        }
    }

    /// The path to the node, or to one of its capabilities.
    fn path(self, capability: Option<&str>) -> Vec<Value> {
        let node: &[&str] = if self.is_target { &["SELF", "TARGET"] } else { &["SELF"] };
        let capability = capability.into_iter().flat_map(|name| ["CAPABILITY", name]);
        node.iter().copied().chain(capability).map(Value::text).collect()
    }
}

/// The node or a capability of it: the path that leads there, and its members if they are known.
type Holder<'a> = (Vec<Value>, Option<&'a Arc<Members>>);

impl<'a> Upgrader<'a> {
    pub(super) fn settle_filter(&mut self, filter: &NodeFilter, candidates: Candidates) {
        let tests = self.filter(filter, candidates);
        self.settle(
            &filter.node,
            junction("and", tests).map_or(EntryAction::Dropped, EntryAction::Kept),
        );
    }

    /// What must all hold for a node to pass.
    pub(super) fn filter(&mut self, filter: &NodeFilter, candidates: Candidates) -> Vec<Value> {
        for entry in filter.node.entries() {
            if let Some(word) = entry
                .key
                .text()
                .filter(|word| !["properties", "capabilities"].contains(word))
            {
                self.lose(
                    &entry.key,
                    format!("this `{word}` of a filter has no form in 2.0, and is left out"),
                );
            }
        }
        for name in &filter.capabilities {
            if self.certain_capabilities(name, candidates).is_empty() {
                self.lose(
                    name.node(),
                    format!("2.0 cannot test whether a node has `{name}`, so that is left out"),
                );
            }
        }
        let mut all = Vec::new();
        for group in filter.properties.chunk_by(|a, b| a.capability == b.capability) {
            let holders = match &group[0].capability {
                Some(name) => self.capabilities(name, candidates),
                None => vec![(
                    candidates.path(None),
                    candidates.node_type.map(|id| &self.model.types[id].members),
                )],
            };
            let mut each = Vec::from_iter(
                holders
                    .iter()
                    .map(|holder| self.property_tests(group, holder, candidates)),
            );
            match each.as_mut_slice() {
                [only] => all.append(only),
                // A type stands for any capability of that type.
                _ => all.extend(junction(
                    "or",
                    each.into_iter().filter_map(|tests| junction("and", tests)).collect(),
                )),
            }
        }
        all
    }

    fn property_tests(&mut self, group: &[PropertyFilter], holder: &Holder<'a>, candidates: Candidates) -> Vec<Value> {
        let ((path, members), mut all) = (holder, Vec::new());
        for property in group {
            let read = call(
                "get_property",
                path.iter().cloned().chain([Value::text(&property.name)]),
            );
            let definition = members.and_then(|members| members.properties.get(&property.name));
            let schema = definition.map_or(Schema::unknown(), |definition| &definition.schema);
            for clause in &property.clauses {
                let Clause::Constraint { operand, .. } = clause else {
                    continue;
                };
                match self.tests(
                    clause.operator(),
                    Operand {
                        read: &read,
                        schema,
                        owner: candidates.owner,
                    },
                    operand,
                ) {
                    Some(tests) => all.extend(tests),
                    None => self.lose(operand, format!("`{clause}` has no form in 2.0, and is left out")),
                }
            }
        }
        all
    }

    /// The capabilities of a name or a type that every candidate has. A name goes first (1.3 section 3.6.5.4).
    fn certain_capabilities(&self, name: &Name, candidates: Candidates) -> Vec<Holder<'a>> {
        let types = self.model.types;
        let wanted = types.wanted(name, candidates.node_type);
        let offered = candidates
            .node_type
            .into_iter()
            .flat_map(|id| types[id].capabilities.values());
        let found: Vec<Holder> = offered
            .filter(|capability| wanted != Wanted::Any && types.is_wanted(capability, &wanted))
            .map(|capability| (candidates.path(Some(&capability.name)), Some(&capability.members)))
            .collect();
        match candidates.end.zip(wanted.type_id()) {
            Some((end, wanted)) if found.is_empty() && types.is_a(end, wanted) => {
                vec![(
                    vec![Value::text("SELF"), Value::text("CAPABILITY")],
                    Some(&types[end].members),
                )]
            }
            _ => found,
        }
    }

    /// A 2.0 path needs the name of a capability. Where only a type is given, the node types in sight tell the names.
    fn capabilities(&mut self, name: &Name, candidates: Candidates) -> Vec<Holder<'a>> {
        let certain = self.certain_capabilities(name, candidates);
        if !certain.is_empty() {
            return certain;
        }
        let types = self.model.types;
        let of_type = types.lookup(name, TypeKind::Capability).found();
        let wanted = of_type.map_or(Wanted::Named(name.clone()), Wanted::OfType);
        let mut found: IndexMap<&Name, &Arc<Members>> = IndexMap::default();
        for id in types
            .scope
            .type_ids()
            .filter(|&id| candidates.node_type.is_none_or(|of| types.is_a(id, of)))
        {
            for capability in types[id]
                .capabilities
                .values()
                .filter(|capability| capability.members.of.is_some())
            {
                if types.is_wanted(capability, &wanted) {
                    found.entry(&capability.name).or_insert(&capability.members);
                }
            }
        }
        if of_type.is_some() && found.len() != 1 {
            let reason = if found.is_empty() {
                "no node type has one"
            } else {
                "node types have several names for one"
            };
            self.lose(
                name.node(),
                format!("2.0 reads a capability by its name, but {reason} of type `{name}`"),
            );
        }
        if found.is_empty() {
            return vec![(candidates.path(Some(name)), of_type.map(|id| &types[id].members))];
        }
        found
            .into_iter()
            .map(|(name, members)| (candidates.path(Some(name)), Some(members)))
            .collect()
    }
}
