//! The state of an extraction, which the other modules fill in through further methods of [`Extraction`].

use std::collections::{HashMap, HashSet};

use tela_text::{Span, free_name};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, NodeId, Owner, Relationship, SemanticModel};
use tela_yaml::{Name, Node, Value};

use super::base_type::choose_base_type;
use super::step_sequences::{StepSequence, find_step_sequences};
use crate::edit::definition_writer::DefinitionWriter;
use crate::edit::error::EditResult;

/// One of the two services that an extraction leaves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Level {
    /// The new service, with the nodes that move.
    Inner,
    /// The service of the entry file, with the nodes that stay.
    Outer,
}

/// The data that takes the place of the text at each span of the entry file. `None` removes the text.
pub(super) type Replacements = HashMap<Span, Option<Value>>;

/// A value that a node template or a relationship is to get, and that replaces no text of its own.
#[derive(Clone)]
pub(super) struct NewAssignment {
    pub owner: Owner,
    /// The keys that lead to the value from its owner, such as `properties`, `port`.
    pub keys: Vec<String>,
    pub value: Value,
}

impl NewAssignment {
    pub fn new(owner: Owner, keys: &[&str], value: Value) -> Self {
        let keys = keys.iter().map(|&key| key.to_owned()).collect();
        Self { owner, keys, value }
    }

    /// Writes the value into the data of its owner.
    pub fn write_into(&self, model: SemanticModel, owner_data: &mut Value) {
        let keys: Vec<&str> = self.keys.iter().map(String::as_str).collect();
        model.override_inherited_value(owner_data, &keys, self.value.clone());
    }
}

/// An extraction in progress: which nodes move, and what has been worked out for the two services so far.
pub(super) struct Extraction<'a> {
    pub model: SemanticModel<'a>,
    pub writer: DefinitionWriter<'a>,
    pub inner_nodes: HashSet<NodeId>,
    /// The workflow steps that move with the inner nodes.
    pub step_sequences: Vec<StepSequence<'a>>,
    pub abstract_name: &'a str,
    /// What the new type derives from.
    pub base_type: Option<TypeId>,

    /// The definition of the new node type.
    pub node_type: Value,
    /// The template of the abstract node.
    pub abstract_node: Value,
    /// The new parts of the inner service template. What moves from the entry file is added at the end.
    pub inner_service: Value,
    pub new_assignments: Vec<NewAssignment>,
    inner_replacements: Replacements,
    outer_replacements: Replacements,

    /// The features of the new type that have a mapping, whether they are new or inherited.
    mapped_features: HashSet<(Feature, String)>,
    /// The values of inner nodes that have moved to the abstract node, by their owners and their spans.
    pub moved_values: HashSet<(Owner, Span)>,
    /// For each value that is passed across the boundary, the function that reads it on the side that needs it. The key
    /// is that side, and the YAML of the function that gives the value on the other side.
    pub passed_values: HashMap<(Level, String), Value>,
}

impl<'a> Extraction<'a> {
    pub fn new(
        model: SemanticModel<'a>,
        inner_nodes: HashSet<NodeId>,
        abstract_name: &'a str,
        type_name: &str,
    ) -> EditResult<Self> {
        let writer = DefinitionWriter::new(model, model.entry().id);
        let base_type = choose_base_type(model, &inner_nodes);
        let mut node_type = Value::map([]);
        if let Some(base) = base_type {
            node_type.set_at_keys(&["derived_from"], writer.type_name(base)?);
        }

        let (substitute, _) = model.entry_version().directives();
        let abstract_node = Value::map([
            ("type", Value::text(type_name)),
            ("directives", Value::list_of_names([substitute])),
        ]);
        let mut inner_service = Value::map([]);
        inner_service.set_at_keys(&["substitution_mappings", "node_type"], Value::text(type_name));

        Ok(Self {
            model,
            writer,
            step_sequences: find_step_sequences(model, &inner_nodes)?,
            inner_nodes,
            abstract_name,
            base_type,
            node_type,
            abstract_node,
            inner_service,
            new_assignments: Vec::new(),
            inner_replacements: Replacements::new(),
            outer_replacements: Replacements::new(),
            mapped_features: HashSet::new(),
            moved_values: HashSet::new(),
            passed_values: HashMap::new(),
        })
    }

    pub fn is_inner(&self, node: NodeId) -> bool {
        self.inner_nodes.contains(&node)
    }

    /// Whether a name is that of an inner node.
    pub fn names_inner_node(&self, name: &str) -> bool {
        self.model
            .topology
            .node_id(name)
            .is_some_and(|node| self.is_inner(node))
    }

    pub fn level_of(&self, node: NodeId) -> Level {
        if self.is_inner(node) {
            Level::Inner
        } else {
            Level::Outer
        }
    }

    /// The relationships that lead from a node of one level to a node of the other, each with its target.
    pub fn relationships_leaving(&self, level: Level) -> Vec<(&'a Relationship, NodeId)> {
        let relationships = self.model.topology.relationships.iter();
        relationships
            .filter_map(|relationship| Some((relationship, relationship.target.node()?)))
            .filter(|&(relationship, target)| {
                self.level_of(relationship.source) == level && self.level_of(target) != level
            })
            .collect()
    }

    /// Whether a service needs a relationship template. A template that nothing uses stays in the outer service.
    pub fn needs_relationship_template(&self, level: Level, name: &Name) -> bool {
        let relationships = self.model.topology.relationships.iter();
        let mut user_levels = relationships
            .filter(|relationship| relationship.template.as_ref() == Some(name))
            .map(|relationship| self.level_of(relationship.source))
            .peekable();
        if user_levels.peek().is_none() {
            return level == Level::Outer;
        }
        user_levels.any(|user_level| user_level == level)
    }

    /// A section of the service template in the entry file.
    pub fn written_section(&self, keyname: &str) -> Option<&'a Node> {
        self.model.entry().document().service_node()?.get(keyname)
    }

    /// The YAML of the relationship template that a relationship is made from.
    pub fn relationship_template_of(&self, relationship: &Relationship) -> Option<&'a Node> {
        self.written_section("relationship_templates")?
            .get(relationship.template.as_ref()?)
    }

    pub fn replacements(&self, level: Level) -> &Replacements {
        match level {
            Level::Inner => &self.inner_replacements,
            Level::Outer => &self.outer_replacements,
        }
    }

    /// Makes one service have other data in place of the text at a span, or with `None`, lack that text.
    pub fn replace(&mut self, level: Level, span: Span, data: Option<Value>) {
        match level {
            Level::Inner => self.inner_replacements.insert(span, data),
            Level::Outer => self.outer_replacements.insert(span, data),
        };
    }

    /// The data that some YAML of the entry file is to have in one of the services.
    pub fn rewritten(&self, level: Level, node: &Node) -> Value {
        with_replacements(node, self.replacements(level))
    }

    /// The body of a requirement assignment as it is to be in one of the services, in its long notation.
    pub fn long_assignment(&self, level: Level, relationship: &Relationship) -> Value {
        let written = relationship.assignment.body();
        let body = self.rewritten(level, written);
        if written.as_map().is_some() {
            body
        } else {
            Value::map([("node", body)])
        }
    }

    /// Whether the inner service has an input with this name so far.
    pub fn has_inner_input(&self, name: &str) -> bool {
        self.inner_service
            .get("inputs")
            .is_some_and(|inputs| inputs.get(name).is_some())
    }

    /// Whether either service has an input with this name.
    pub fn is_input_name_taken(&self, name: &str) -> bool {
        self.model.topology.inputs.contains_key(name) || self.has_inner_input(name)
    }

    /// Reserves an inherited feature of the new type for a mapping. Returns `false` if it has a mapping already.
    pub fn reserve_inherited_feature(&mut self, feature: Feature, name: &str) -> bool {
        self.mapped_features.insert((feature, name.to_owned()))
    }

    /// Adds a feature to the new type, under the first of `preferred_names` that is free. Returns that name.
    pub fn define_feature(&mut self, feature: Feature, preferred_names: [String; 2], definition: Value) -> String {
        // Each property is also an attribute, so the two cannot have the same name.
        let namespace = if feature == Feature::Attribute {
            Feature::Property
        } else {
            feature
        };
        let is_taken = |name: &str| {
            self.base_type
                .is_some_and(|base| feature.is_defined_in(&self.model.types[base], name))
                || self.mapped_features.contains(&(namespace, name.to_owned()))
        };
        let name = free_name(preferred_names, is_taken);
        self.mapped_features.insert((namespace, name.clone()));
        feature.add_definition(&mut self.node_type, &[], &name, definition);
        name
    }
}

/// The data of some YAML after replacements.
pub(super) fn with_replacements(node: &Node, replacements: &Replacements) -> Value {
    Value::with_replacements_and_removals(node, &|part| replacements.get(&part.span()).cloned()).unwrap_or(Value::Null)
}

/// Two names for something of a node or another owner: `port`, and for the case that this is taken, `server_port`.
pub(super) fn plain_and_qualified(owner: &str, name: &str) -> [String; 2] {
    [name.to_owned(), format!("{owner}_{name}")]
}
