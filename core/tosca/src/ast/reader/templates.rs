//! Reads node templates, relationship templates and requirement assignments.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::Reader;
use super::fields::Fields;
use super::interfaces::ParameterStyle;
use crate::ast::{Assignments, NodeTemplate, RelationshipTemplate, RequirementAssignment};
use crate::grammar::{Section, sections};

/// The target of a requirement assignment, as it is written.
#[derive(Default)]
struct WrittenTarget {
    name: Option<Name>,
    index: Option<Node>,
}

impl Reader {
    pub(super) fn node_template(&mut self, name: Name, node: &Node) -> NodeTemplate {
        let fields = self.template_fields(&sections::NODE_TEMPLATE, &name, node);

        let mut requirements = Vec::new();
        for (item, entry) in self.items_with_entries(fields.items("requirements"), "a requirement") {
            if let Some(key) = self.entry_name(entry) {
                requirements.push(Arc::new(self.requirement_assignment(key, item, &entry.value)));
            }
        }

        NodeTemplate {
            name,
            body: node.clone(),
            type_name: fields.name("type"),
            copy: fields.name("copy"),
            directives: fields.names("directives").unwrap_or_default(),
            assignments: self.assignments(&fields),
            capabilities: self.read_each(fields.entries("capabilities"), Self::capability_assignment),
            requirements,
            has_requirements: fields.has("requirements"),
            artifacts: self.artifacts(&fields),
            count: fields.cloned("count").or(fields.cloned("instance_count")),
            node_filter: fields.get("node_filter").map(|filter| self.node_filter(filter)),
        }
    }

    pub(super) fn relationship_template(&mut self, name: Name, node: &Node) -> RelationshipTemplate {
        let fields = self.template_fields(&sections::RELATIONSHIP_TEMPLATE, &name, node);
        RelationshipTemplate {
            name,
            type_name: fields.name("type"),
            copy: fields.name("copy"),
            assignments: self.assignments(&fields),
        }
    }

    /// Reads the fields of a template, which must have a `type` unless it has a `copy`.
    fn template_fields<'a>(&mut self, section: &Section, name: &Name, node: &'a Node) -> Fields<'a> {
        let fields = self.fields_without_misplaced(section, name, node);
        let is_written = |keyname: &str| fields.has(keyname) || node.get(keyname).is_some();
        if !is_written("type") && !is_written("copy") && !fields.is_incomplete {
            self.report_missing(name.span(), section, "type");
        }
        fields
    }

    pub(super) fn assignments(&mut self, fields: &Fields) -> Arc<Assignments> {
        if fields.is_empty() {
            return self.no_assignments.clone();
        }
        Arc::new(Assignments {
            properties: self.named_values(fields.entries("properties")).into(),
            attributes: self.named_values(fields.entries("attributes")).into(),
            interfaces: self.interfaces(fields.entries("interfaces"), ParameterStyle::Assignments),
            is_incomplete: fields.is_incomplete,
        })
    }

    fn capability_assignment(&mut self, name: Name, node: &Node) -> (Name, Arc<Assignments>) {
        let fields = self.fields(&sections::CAPABILITY_ASSIGNMENT, name.span(), node);
        (name, self.assignments(&fields))
    }

    /// Reads the list `item` whose single entry is `key: body`.
    fn requirement_assignment(&mut self, key: Name, item: &Node, body: &Node) -> RequirementAssignment {
        let is_short = body.scalar().is_some() || self.as_indexed_target(body).is_some();
        let fields = if is_short {
            Fields::default()
        } else {
            self.fields(&sections::REQUIREMENT_ASSIGNMENT, key.span(), body)
        };
        let target = self.requirement_target(body, &fields);

        let (relationship, relationship_fields) = fields
            .get("relationship")
            .map(|node| self.name_or_fields(&sections::RELATIONSHIP_ASSIGNMENT, &key, node, "type"))
            .unwrap_or_default();
        // Alien4Cloud writes the values of the relationship directly in the requirement assignment.
        let value_fields = if fields.has("properties") || fields.has("interfaces") {
            &fields
        } else {
            &relationship_fields
        };

        // In 1.x, `occurrences` is either a count or a range.
        let (occurrence_count, occurrence_range) = match fields.get("occurrences") {
            Some(count) if count.scalar().is_some() => (Some(count), None),
            range => (None, range),
        };
        RequirementAssignment {
            name: fields.name("type_requirement").unwrap_or_else(|| key.clone()),
            key,
            item: item.clone(),
            node: target.name,
            capability: fields.name("capability"),
            relationship,
            assignments: self.assignments(value_fields),
            node_filter: fields.get("node_filter").map(|filter| self.node_filter(filter)),
            index: target.index,
            count: fields.get("count").or(occurrence_count).cloned(),
            occurrences: occurrence_range.and_then(|range| self.count_range(range)),
            is_optional: fields.is_true("optional"),
            allocation: self.named_values(fields.entries("allocation")),
        }
    }

    /// The target is under `node` in the long notation, and is the whole body in the short one.
    fn requirement_target(&mut self, body: &Node, fields: &Fields) -> WrittenTarget {
        let is_long = body.as_map().is_some();
        let written = if is_long { fields.get("node") } else { Some(body) };
        let Some(written) = written else {
            return WrittenTarget::default();
        };
        let (target, index) = match self.as_indexed_target(written) {
            Some([target, index]) => (target, Some(index)),
            None => (written, None),
        };
        if is_long && target.scalar().is_none() {
            self.report_wrong_shape(target, "`node`", "the name of a node template or a node type");
        }
        WrittenTarget {
            name: target.name(),
            index: index.cloned(),
        }
    }

    /// In 2.0, a target may be one of the nodes that are made from a template: `[server, 0]`.
    fn as_indexed_target<'a>(&self, node: &'a Node) -> Option<&'a [Node; 2]> {
        node.items().try_into().ok().filter(|_| self.version.is_2())
    }
}
