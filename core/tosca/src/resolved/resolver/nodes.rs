//! Resolves node templates with their capabilities.

use std::collections::BTreeSet;

use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::assignments::Defaults;
use super::positions::PathPosition;
use super::{ExpressionContext, ServiceResolver};
use crate::ast::Assignments;
use crate::resolved::{self, Expression, MemberNamespace, Named, PathStart, Values};
use crate::substitution;
use crate::topology::NodeId;

/// The keynames of a node template that are read here. Any others are extensions.
const NODE_KEYNAMES: &[&str] = &[
    "directives",
    "capabilities",
    "requirements",
    "artifacts",
    "count",
    "instance_count",
    "occurrences",
    "node_filter",
];

impl<'a> ServiceResolver<'a> {
    pub(super) fn node(&self, id: NodeId) -> resolved::Node {
        let node = &self.model.topology[id];
        let context = self.node_context(id);
        let defaults = if node.template.is_selected() {
            Defaults::Omit
        } else {
            Defaults::Apply
        };

        let count = match self.written_count(id) {
            Some(count) => self.untyped_value(count, &ExpressionContext::default()),
            None => Expression::Integer(1),
        };
        let filter_context = context.with_self(PathPosition::any_node(PathStart::Candidate, node.type_id));
        let filter = node.template.node_filter.as_ref();

        resolved::Node {
            values: self.node_values(id, defaults, &context),
            count,
            directives: self.directives(id),
            node_filter: filter.and_then(|filter| self.filter(filter, &filter_context).unless_true()),
            capabilities: self.capabilities(id, defaults, &context),
            requirements: self.requirements(id, &context),
            artifacts: self.node_artifacts(&context),
        }
    }

    /// The count of a template as it is written. If a 1.3 template has none, it is the minimum of its `occurrences`.
    fn written_count(&self, id: NodeId) -> Option<&'a Node> {
        let template = &self.model.topology[id].template;
        let min_occurrences = || template.body.get("occurrences")?.items().first();
        template.count.as_ref().or_else(min_occurrences)
    }

    pub(super) fn makes_one_node(&self, id: NodeId) -> bool {
        self.written_count(id).is_none_or(|count| count.integer() == Some(1))
    }

    fn node_values(&self, id: NodeId, defaults: Defaults, context: &ExpressionContext<'a>) -> Values {
        let node = &self.model.topology[id];
        let template = &node.template;
        let mut values = self.values(self.members_of(node.type_id), &template.assignments, defaults, context);
        values.type_name = self.type_name_or_written(node.type_id, template.type_name.as_ref());

        if let Some(copied) = template
            .copy
            .as_ref()
            .and_then(|name| self.model.topology.nodes.get(name))
        {
            self.add_other_keynames(&mut values, &copied.template.body, NODE_KEYNAMES, context);
        }
        self.add_other_keynames(&mut values, &template.body, NODE_KEYNAMES, context);
        self.add_occurrences(&mut values, &template.body, context);
        values
    }

    /// The directives of a node under their 2.0 names, including those that are only implied.
    fn directives(&self, id: NodeId) -> BTreeSet<String> {
        let template = &self.model.topology[id].template;
        let mut directives: BTreeSet<String> = template
            .directives
            .iter()
            .filter(|directive| {
                !matches!(
                    directive.as_str(),
                    "select" | "selectable" | "substitute" | "substitutable"
                )
            })
            .map(Name::to_string)
            .collect();

        if template.is_selected() {
            directives.insert("select".to_owned());
        }
        // In 1.x, importing an implementation has the same effect as the directive.
        if template.asks_for_substitution() || (!self.is_2(&template.body) && substitution::is_abstract(self.model, id))
        {
            directives.insert("substitute".to_owned());
        }
        directives
    }

    /// The capabilities of a node that have any values.
    fn capabilities(&self, id: NodeId, defaults: Defaults, context: &ExpressionContext<'a>) -> Named<Values> {
        let node = &self.model.topology[id];
        let definitions = self.model.type_of(id).map(|node_type| &node_type.capabilities);
        let defined = definitions.into_iter().flat_map(|definitions| definitions.keys());
        let assigned = node.template.capabilities.iter().map(|(name, _)| name);
        let names: IndexSet<&Name> = defined.chain(assigned).collect();

        let unassigned = Assignments::default();
        let mut capabilities = Named::new();
        for name in names {
            let definition = definitions.and_then(|definitions| definitions.get(name));
            let members = definition.map(|capability| &*capability.members);
            let assignments = node.template.capability(name).map_or(&unassigned, |assigned| assigned);

            let mut values = self.values(members, assignments, defaults, context);
            if let Some(body) = node.template.body.get("capabilities").and_then(|map| map.get(name)) {
                // `occurrences` only limit what a design may do, so they are not part of its meaning.
                self.add_other_keynames(&mut values, body, &["occurrences"], context);
            }
            if !values.is_empty() {
                capabilities.insert(
                    self.member_name(MemberNamespace::Capability, node.type_id, name),
                    values,
                );
            }
        }
        capabilities
    }
}
