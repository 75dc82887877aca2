//! [`Collector`], a visitor that goes through a whole service and records the mentions that match a [`Query`].
//!
//! A `visit_*` method goes through one part of the grammar, and an `add_*` method records one name. Each file covers
//! the part that it is named after.

mod activities;
mod calls;
mod definitions;
mod filters;
mod inherited;
mod interfaces;
mod mappings;
mod templates;
mod untyped_inputs;
mod values;

use std::ops::Range;
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Name, Node};

use super::Mention;
use crate::ast::{FunctionKind, TypeKind};
use crate::project::TypeId;
use crate::topology::{Feature, NodeId, Owner, SelfBinding, SemanticModel};
use crate::types::{NameResolution, Property, Schema};

/// The scalars whose mentions are to be collected. A value that contains none of them is not resolved.
#[derive(Clone, Copy)]
pub(super) enum Query<'q> {
    /// The scalars that contain one of these words.
    Containing(&'q [&'q str]),
    /// The scalar around this span.
    At(Span),
}

impl Query<'_> {
    fn matches(self, scalar: &Node) -> bool {
        let Some(text) = scalar.text() else { return false };
        match self {
            Self::Containing(words) => words.iter().any(|word| text.contains(word)),
            Self::At(span) => scalar.span().contains(span),
        }
    }

    /// Whether the query matches some YAML, or any key or value inside it.
    fn matches_inside(self, yaml: &Node) -> bool {
        self.matches(yaml)
            || yaml.items().iter().any(|item| self.matches_inside(item))
            || yaml
                .entries()
                .iter()
                .any(|entry| self.matches(&entry.key) || self.matches_inside(&entry.value))
    }
}

/// What a [`Collector`] has found.
#[derive(Default)]
pub(super) struct Collected {
    pub mentions: Vec<Mention>,
    /// Pairs of first definitions that are connected only by having the same name, such as a property and the attribute
    /// that reflects it. If one is renamed, the other must be too.
    pub links: Vec<(Span, Span)>,
}

pub(super) struct Collector<'a> {
    model: SemanticModel<'a>,
    query: Query<'a>,
    collected: Collected,
    /// For each `get_input` that reads a whole input, the name of the input and the schema that is expected there.
    input_uses: Vec<(Name, Arc<Schema>)>,
    /// Whether the mentions that are found now are [tentative](Mention::is_tentative).
    is_tentative: bool,
}

/// What the functions in a value refer to.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// If this is a workflow, `get_input` also finds the inputs of that workflow.
    owner: Owner,
    self_binding: SelfBinding<'a>,
    /// The schema of `$value`, in a `validation` clause.
    validated: Option<&'a Arc<Schema>>,
}

impl<'a> Context<'a> {
    fn new(owner: Owner) -> Self {
        Self {
            owner,
            self_binding: SelfBinding::Template(owner),
            validated: None,
        }
    }

    fn with_self(self, self_binding: SelfBinding<'a>) -> Self {
        Self { self_binding, ..self }
    }
}

/// A name that is a whole scalar, or a part of one such as `create` in `Standard.create`.
#[derive(Clone)]
struct Word<'n> {
    scalar: &'n Name,
    part: Range<usize>,
}

impl<'n> From<&'n Name> for Word<'n> {
    fn from(scalar: &'n Name) -> Self {
        Self {
            scalar,
            part: 0..scalar.len(),
        }
    }
}

impl Word<'_> {
    fn text(&self) -> &str {
        &self.scalar[self.part.clone()]
    }
}

impl<'a> Collector<'a> {
    pub fn new(model: SemanticModel<'a>, query: Query<'a>) -> Self {
        Self {
            model,
            query,
            collected: Collected::default(),
            input_uses: Vec::new(),
            is_tentative: false,
        }
    }

    /// Goes through the whole service.
    pub fn collect(mut self) -> Collected {
        self.visit_index();
        self.visit_type_definitions();
        self.visit_templates();
        self.visit_substitution_mappings();
        self.visit_workflows();
        self.visit_triggers();
        self.visit_sites();
        self.visit_inherited_values();
        // This needs the `input_uses` that the steps above have found.
        self.visit_untyped_inputs();
        self.collected
    }

    /// Goes through one path only.
    pub fn collect_in_path(mut self, function: FunctionKind, path: &[Node], self_binding: SelfBinding) -> Vec<Mention> {
        self.visit_path(function, path, self_binding);
        self.collected.mentions
    }

    /// Adds the names that the index has, and the definitions of the templates that they refer to.
    fn visit_index(&mut self) {
        let service = &self.model.topology.service;
        let nodes = service.node_templates.iter().map(|template| &template.name);
        let relationships = service.relationship_templates.iter().map(|template| &template.name);
        let groupings = service
            .groups
            .iter()
            .chain(&service.policies)
            .map(|grouping| &grouping.name);
        let workflows = service.workflows.iter().map(|workflow| &workflow.name);
        for name in nodes.chain(relationships).chain(groupings).chain(workflows) {
            self.add_unrefined(name, name);
        }

        for reference in self.model.index.references() {
            if let NameResolution::Defined(span) = reference.resolution {
                self.add(&reference.name, span, span);
            }
        }
        for property in &self.model.index.properties {
            self.add_property(property.name(), Some(property));
        }
    }

    /// Records a mention, if it matches the query.
    fn add<'n>(&mut self, word: impl Into<Word<'n>>, definition: Span, origin: Span) {
        let Word { scalar, part } = word.into();
        if self.query.matches(scalar.node()) {
            self.collected.mentions.push(Mention {
                name: scalar.clone(),
                part,
                definition,
                origin,
                is_tentative: self.is_tentative,
            });
        }
    }

    /// Records a mention of something whose first definition is the one that applies.
    fn add_unrefined<'n>(&mut self, word: impl Into<Word<'n>>, definition: &Name) {
        self.add(word, definition.span(), definition.span());
    }

    fn add_property(&mut self, name: &Name, property: Option<&Arc<Property>>) {
        if let Some(property) = property {
            self.add(name, property.name().span(), property.original_name().span());
        }
    }

    /// Records that two definitions must keep the same name.
    fn add_link(&mut self, property: &Property, other: Option<&Arc<Property>>) {
        if let Some(other) = other
            && self.query.matches(property.name().node())
        {
            self.collected
                .links
                .push((property.original_name().span(), other.original_name().span()));
        }
    }

    /// Records the name of a type, and returns that type.
    fn add_type<'n>(&mut self, word: impl Into<Word<'n>>, kind: TypeKind) -> Option<TypeId> {
        let word = word.into();
        let types = self.model.types;
        let id = types.scope.lookup(word.scalar.span().file, kind, word.text()).found()?;
        self.add_unrefined(word, types.name(id));
        Some(id)
    }

    /// Records the name of a capability or a requirement, if the node type has it.
    fn add_feature(&mut self, feature: Feature, name: &Name, node_type: TypeId) {
        // A map keeps the key of the first definition when a refinement replaces the value.
        let node_type = &self.model.types[node_type];
        let names = match feature {
            Feature::Capability => node_type
                .capabilities
                .get_key_value(name)
                .map(|(first, last)| (first, &last.name)),
            _ => node_type
                .requirements
                .get_key_value(name)
                .map(|(first, last)| (first, &last.name)),
        };
        if let Some((first, last)) = names {
            self.add(name, last.span(), first.span());
        }
    }

    /// Records the name of a capability of a node that may be chosen at deployment, and so may be of a type that is
    /// derived from `declared`.
    fn add_capability_of_target(&mut self, name: &Name, declared: Option<TypeId>) {
        if !self.query.matches(name.node()) {
            return;
        }
        match declared {
            Some(id) if self.model.types[id].capabilities.contains_key(name) => {
                self.add_feature(Feature::Capability, name, id)
            }
            _ => self.for_each_candidate_type(declared, |collector, candidate| {
                collector.add_feature(Feature::Capability, name, candidate)
            }),
        }
    }

    /// Records the name of an artifact of a node type, or else of a node template.
    fn add_artifact(&mut self, name: &Name, node_type: Option<TypeId>, node: Option<NodeId>) {
        let in_type = node_type.and_then(|id| self.model.types[id].artifacts.get(name));
        let in_template = || Some(&self.model.artifact(node?, name)?.name);
        if let Some(definition) = in_type.or_else(in_template) {
            self.add_unrefined(name, definition);
        }
    }

    /// Runs `visit` for each type that a node of the type `declared` may have. What it finds is tentative.
    fn for_each_candidate_type(&mut self, declared: Option<TypeId>, mut visit: impl FnMut(&mut Self, TypeId)) {
        self.tentatively(|collector| {
            for candidate in collector.model.candidate_types(declared) {
                visit(collector, candidate);
            }
        });
    }

    /// Runs `visit`, and marks what it finds as tentative.
    fn tentatively(&mut self, visit: impl FnOnce(&mut Self)) {
        let was_tentative = std::mem::replace(&mut self.is_tentative, true);
        visit(self);
        self.is_tentative = was_tentative;
    }
}

/// The items of a list, or else the YAML itself as the only item.
fn as_items(yaml: &Node) -> &[Node] {
    yaml.as_list().unwrap_or(std::slice::from_ref(yaml))
}
