//! Translates node filters and substitution filters (1.3 section 3.6.5) to boolean expressions (2.0 section 8.6).
//!
//! ```yaml
//! # 1.x                                # 2.0, in a node template
//! capabilities:                        $greater_than:
//!   - host:                              - { $get_property: [SELF, CAPABILITY, host, num_cpus] }
//!       properties:                      - 2
//!         - num_cpus: { greater_than: 2 }
//! ```

use tela_text::collections::IndexMap;
use tela_tosca::ast::condition::{call, join_conditions};
use tela_tosca::ast::{Clause, NodeFilter, PropertyFilter, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Owner;
use tela_tosca::types::{CapabilitySelector, Members, Schema};
use tela_yaml::{Entry, Name, Value};

use super::constraints::TestedValue;
use super::{EntryAction, Translator};

/// What is known of the candidates, the nodes that a filter chooses among.
#[derive(Clone, Copy)]
pub(super) struct FilterContext {
    node_type: Option<TypeId>,
    /// The steps that lead to a candidate in the 2.0 filter.
    path_to_node: &'static [&'static str],
    /// In the filter of a requirement, the type of the capability that the relationship ends at.
    target_capability: Option<TypeId>,
    /// What `SELF` means in the 1.x filter.
    owner: Owner,
}

impl FilterContext {
    /// For the filter of a node template or of a substitution, where `SELF` is the candidate in 2.0.
    pub fn of_node(node_type: Option<TypeId>, owner: Owner) -> Self {
        Self {
            node_type,
            path_to_node: &["SELF"],
            target_capability: None,
            owner,
        }
    }

    /// For the filter of a requirement, where `SELF` is the relationship to the candidate in 2.0.
    pub fn of_requirement(node_type: Option<TypeId>, target_capability: Option<TypeId>, owner: Owner) -> Self {
        Self {
            node_type,
            path_to_node: &["SELF", "TARGET"],
            target_capability,
            owner,
        }
    }

    fn node_path(self) -> Vec<Value> {
        self.path_to_node.iter().copied().map(Value::text).collect()
    }

    fn capability_path(self, name: &str) -> Vec<Value> {
        let mut path = self.node_path();
        path.extend(["CAPABILITY", name].map(Value::text));
        path
    }
}

/// The candidate, or the capability of it, whose properties a filter tests.
struct PropertyOwner<'a> {
    /// The 2.0 steps that lead to it.
    path: Vec<Value>,
    /// Its members, if its type is known.
    members: Option<&'a Members>,
}

impl<'a> Translator<'a> {
    /// Plans to replace a filter by its translation.
    pub(super) fn plan_filter(&mut self, filter: &NodeFilter, context: FilterContext) {
        let conditions = self.translate_filter(filter, context);
        self.plan_action(&filter.node, EntryAction::all_of(conditions));
    }

    /// The conditions that must all hold for a candidate to pass a filter.
    pub(super) fn translate_filter(&mut self, filter: &NodeFilter, context: FilterContext) -> Vec<Value> {
        self.report_untranslatable_parts(filter, context);

        let mut conditions = Vec::new();
        for properties in filter.properties.chunk_by(|a, b| a.capability == b.capability) {
            let owners = match &properties[0].capability {
                Some(name) => self.filtered_capabilities(name, context),
                None => {
                    let members = context.node_type.map(|id| &*self.model.types[id].members);
                    vec![PropertyOwner {
                        path: context.node_path(),
                        members,
                    }]
                }
            };
            if let [only] = owners.as_slice() {
                conditions.extend(self.translate_property_filters(properties, only, context));
                continue;
            }
            // The filter names a capability type, and any capability of that type may pass.
            let mut alternatives = Vec::new();
            for owner in &owners {
                alternatives.extend(join_conditions(
                    "and",
                    self.translate_property_filters(properties, owner, context),
                ));
            }
            conditions.extend(join_conditions("or", alternatives));
        }
        conditions
    }

    /// Reports unknown keynames, and each capability that the filter asks for and that a candidate may lack.
    fn report_untranslatable_parts(&mut self, filter: &NodeFilter, context: FilterContext) {
        for Entry { key, .. } in filter.node.entries() {
            if let Some(word) = key.text()
                && !["properties", "capabilities"].contains(&word)
            {
                self.report_meaning_change(
                    key,
                    format!("this `{word}` of a filter has no form in 2.0, and is left out"),
                );
            }
        }
        for name in &filter.capabilities {
            if self.guaranteed_capabilities(name, context).is_empty() {
                let message = format!("2.0 cannot test whether a node has `{name}`, so that is left out");
                self.report_meaning_change(name.node(), message);
            }
        }
    }

    fn translate_property_filters(
        &mut self,
        properties: &[PropertyFilter],
        owner: &PropertyOwner,
        context: FilterContext,
    ) -> Vec<Value> {
        let mut conditions = Vec::new();
        for property in properties {
            let definition = owner.members.and_then(|members| members.properties.get(&property.name));
            let tested = TestedValue {
                expression: &call(
                    "get_property",
                    owner.path.iter().cloned().chain([Value::text(&property.name)]),
                ),
                schema: definition.map_or(Schema::unknown(), |definition| &definition.schema),
                owner: context.owner,
            };
            for clause in &property.clauses {
                let Clause::Constraint { operand, .. } = clause else {
                    continue;
                };
                match self.translate_constraint(clause.operator(), tested, operand) {
                    Some(translation) => conditions.extend(translation),
                    None => {
                        self.report_meaning_change(operand, format!("`{clause}` has no form in 2.0, and is left out"))
                    }
                }
            }
        }
        conditions
    }

    /// The capabilities that `name` means and that every candidate has. It is the name of a capability if possible, and
    /// else that of a capability type (1.3 section 3.6.5.4).
    fn guaranteed_capabilities(&self, name: &Name, context: FilterContext) -> Vec<PropertyOwner<'a>> {
        let types = self.model.types;
        let wanted = types.capability_selector(name, context.node_type);
        let of_node_type: Vec<PropertyOwner> = context
            .node_type
            .into_iter()
            .flat_map(|id| types[id].capabilities.values())
            .filter(|capability| wanted != CapabilitySelector::Any && types.capability_matches(capability, &wanted))
            .map(|capability| PropertyOwner {
                path: context.capability_path(&capability.name),
                members: Some(&capability.members),
            })
            .collect();

        // Whatever its type, the target of a requirement has the capability that the relationship ends at.
        if of_node_type.is_empty()
            && let (Some(target_capability), Some(wanted_type)) = (context.target_capability, wanted.type_id())
            && types.is_a(target_capability, wanted_type)
        {
            let path = ["SELF", "CAPABILITY"].map(Value::text).into();
            return vec![PropertyOwner {
                path,
                members: Some(&types[target_capability].members),
            }];
        }
        of_node_type
    }

    /// The capabilities that `name` may mean in a filter.
    ///
    /// A 2.0 path needs the name of a capability. If the filter gives a type, and the candidates need not have such a
    /// capability, the names are taken from all the node types that a candidate may have.
    fn filtered_capabilities(&mut self, name: &Name, context: FilterContext) -> Vec<PropertyOwner<'a>> {
        let guaranteed = self.guaranteed_capabilities(name, context);
        if !guaranteed.is_empty() {
            return guaranteed;
        }

        let types = self.model.types;
        let capability_type = types.lookup(name, TypeKind::Capability).found();
        let wanted = capability_type.map_or(CapabilitySelector::Named(name.clone()), CapabilitySelector::OfType);
        let possible = self.possible_capabilities(&wanted, context);
        if capability_type.is_some() && possible.len() != 1 {
            let reason = if possible.is_empty() {
                "no node type has one"
            } else {
                "node types have several names for one"
            };
            let message = format!("2.0 reads a capability by its name, but {reason} of type `{name}`");
            self.report_meaning_change(name.node(), message);
        }

        if possible.is_empty() {
            let members = capability_type.map(|id| &*types[id].members);
            return vec![PropertyOwner {
                path: context.capability_path(name),
                members,
            }];
        }
        possible
            .into_iter()
            .map(|(name, members)| PropertyOwner {
                path: context.capability_path(name),
                members: Some(members),
            })
            .collect()
    }

    /// The members of each wanted capability, by its name, in all the node types that a candidate may have.
    fn possible_capabilities(
        &self,
        wanted: &CapabilitySelector,
        context: FilterContext,
    ) -> IndexMap<&'a Name, &'a Members> {
        let types = self.model.types;
        let is_possible = |id: TypeId| context.node_type.is_none_or(|node_type| types.is_a(id, node_type));
        let mut possible: IndexMap<&Name, &Members> = IndexMap::default();
        for id in types.scope.type_ids().filter(|&id| is_possible(id)) {
            for capability in types[id].capabilities.values() {
                if capability.members.type_id.is_some() && types.capability_matches(capability, wanted) {
                    possible.entry(&capability.name).or_insert(&capability.members);
                }
            }
        }
        possible
    }
}
