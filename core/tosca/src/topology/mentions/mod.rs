//! Every name in the files of a service, with what it stands for. The index of references has those of types and
//! templates, and this adds those of their members.

mod activities;
mod calls;
mod definitions;
mod namesakes;
mod templates;
mod values;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

pub use namesakes::Namesakes;
use tela_text::Span;
use tela_yaml::{Name, Node};

use super::{Feature, SelfBinding, SemanticModel};
use crate::ast::{Call, Function, TypeKind};
use crate::project::TypeId;
use crate::types::{Meaning, Members, Property, Schema, Wanted};

/// A name where it is defined, refined or used.
#[derive(Clone, Debug)]
pub struct Mention {
    pub name: Name,
    /// The bytes of that text which are meant. That is all of it, except in `Interface.operation`.
    pub part: Range<usize>,
    /// The name of the definition that holds here.
    pub definition: Span,
    /// That of the first definition, which all refinements share.
    pub origin: Span,
    /// Whether it stands for this only if a node that is still to be chosen turns out to be of a certain type.
    pub is_possible_only: bool,
}

impl Mention {
    pub fn of_definition(name: &Name) -> Self {
        Self::new(&Word::from(name), name.span(), name.span())
    }

    fn new(word: &Word, definition: Span, origin: Span) -> Self {
        Self {
            name: word.name.clone(),
            part: word.part.clone(),
            definition,
            origin,
            is_possible_only: false,
        }
    }

    pub fn word(&self) -> &str {
        &self.name[self.part.clone()]
    }

    /// Tells it from the other mentions in the text.
    pub fn place(&self) -> (Span, usize) {
        (self.name.span(), self.part.start)
    }
}

/// A scalar, or a part of one, that is a name.
#[derive(Clone)]
struct Word<'n> {
    name: &'n Name,
    part: Range<usize>,
}

impl<'n> From<&'n Name> for Word<'n> {
    fn from(name: &'n Name) -> Self {
        Self {
            name,
            part: 0..name.len(),
        }
    }
}

impl Word<'_> {
    fn text(&self) -> &str {
        &self.name[self.part.clone()]
    }
}

/// The scalars whose mentions are wanted. Values that have none of them are passed over.
#[derive(Clone, Copy)]
enum Focus<'f> {
    Containing(&'f [&'f str]),
    At(Span),
}

impl Focus<'_> {
    fn is_on(self, scalar: &Node) -> bool {
        match self {
            Self::Containing(words) => scalar
                .text()
                .is_some_and(|text| words.iter().any(|word| text.contains(word))),
            Self::At(place) => scalar.text().is_some() && scalar.span().contains(place),
        }
    }

    fn is_within(self, node: &Node) -> bool {
        self.is_on(node)
            || node.items().iter().any(|item| self.is_within(item))
            || node
                .entries()
                .iter()
                .any(|entry| self.is_on(&entry.key) || self.is_within(&entry.value))
    }
}

struct Collector<'a> {
    model: SemanticModel<'a>,
    focus: Focus<'a>,
    found: Vec<Mention>,
    /// Pairs of first definitions that go together because they have one name, like a property and its attribute.
    links: Vec<(Span, Span)>,
    /// The schemas of the places that read an input whole, for inputs that do not say what they hold.
    implied_schemas: Vec<(Name, Arc<Schema>)>,
    /// Whether what is found now is [only possible](Mention::is_possible_only).
    is_trying_candidates: bool,
}

impl<'a> SemanticModel<'a> {
    /// The mentions in the files of this service whose texts have one of some words in them.
    pub fn mentions_containing(self, words: &[&str]) -> Vec<Mention> {
        let mut found = Collector::new(self, Focus::Containing(words)).collect().found;
        drop_overruled(&mut found);
        found
    }

    /// The name at a place.
    pub fn mention_at(self, place: Span) -> Option<Mention> {
        let is_past = |mention: &Mention| {
            let span = mention.name.span();
            let quote = usize::from(span.range().len() > mention.name.len());
            span.start() + quote + mention.part.end < place.start()
        };
        let found = Collector::new(self, Focus::At(place)).collect().found;
        found
            .into_iter()
            .min_by_key(|mention| (mention.is_possible_only, is_past(mention), mention.part.start))
    }

    /// Whether a step of a path names a member of some node that the path may lead to.
    pub fn may_lead_to(self, step: &Name, function: Function, call: &Call, this: SelfBinding) -> bool {
        let mut collector = Collector::new(self, Focus::At(step.span()));
        collector.path(function, call.arguments, this);
        !collector.found.is_empty()
    }

    /// The members of a node type, or with a name or a type those of one of its capabilities.
    pub fn filtered_members(self, of: TypeId, capability: Option<&Name>) -> Option<(Option<&'a Name>, &'a Members)> {
        let Some(name) = capability else {
            return Some((None, &self.types[of].members));
        };
        let wanted = Some(self.types.wanted(name, Some(of))).filter(|wanted| *wanted != Wanted::Any)?;
        let found = self.types[of]
            .capabilities
            .values()
            .find(|found| self.types.is_wanted(found, &wanted))?;
        Some((Some(&found.name), &found.members))
    }

    /// The types that a node may have if it is known to be of a type, or with None if nothing is known.
    pub fn candidate_types(self, known: Option<TypeId>) -> impl Iterator<Item = TypeId> + 'a {
        let types = self.types;
        let is_node_type = move |&id: &TypeId| types.scope.definition(id).kind == TypeKind::Node;
        types
            .scope
            .type_ids()
            .filter(is_node_type)
            .filter(move |&id| known.is_none_or(|known| types.is_a(id, known)))
    }
}

/// What a name is known to stand for rules out what it only may.
fn drop_overruled(mentions: &mut Vec<Mention>) {
    let certain: HashSet<_> = mentions
        .iter()
        .filter(|mention| !mention.is_possible_only)
        .map(Mention::place)
        .collect();
    mentions.retain(|mention| !mention.is_possible_only || !certain.contains(&mention.place()));
}

impl<'a> Collector<'a> {
    fn new(model: SemanticModel<'a>, focus: Focus<'a>) -> Self {
        Self {
            model,
            focus,
            found: Vec::new(),
            links: Vec::new(),
            implied_schemas: Vec::new(),
            is_trying_candidates: false,
        }
    }

    fn collect(mut self) -> Self {
        self.indexed();
        self.definitions();
        self.templates();
        self.boundary();
        self.workflows();
        self.triggers();
        self.sites();
        self.inherited_values();
        self.loosely_typed_inputs();
        self
    }

    fn add<'n>(&mut self, word: impl Into<Word<'n>>, definition: Span, origin: Span) {
        let word = word.into();
        if self.focus.is_on(word.name.node()) {
            let is_possible_only = self.is_trying_candidates;
            self.found.push(Mention {
                is_possible_only,
                ..Mention::new(&word, definition, origin)
            });
        }
    }

    /// Adds the use of something that has no refinements.
    fn add_use<'n>(&mut self, word: impl Into<Word<'n>>, definition: &Name) {
        self.add(word, definition.span(), definition.span());
    }

    /// Runs a search for each type that a node may have.
    fn try_candidates(&mut self, known: Option<TypeId>, mut search: impl FnMut(&mut Self, TypeId)) {
        let was_trying = std::mem::replace(&mut self.is_trying_candidates, true);
        for candidate in self.model.candidate_types(known) {
            search(self, candidate);
        }
        self.is_trying_candidates = was_trying;
    }

    fn indexed(&mut self) {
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
            self.add_use(name, name);
        }
        for reference in &self.model.index.references {
            if let Meaning::Defined(span) = reference.meaning {
                self.add(&reference.name, span, span);
            }
        }
        for property in &self.model.index.properties {
            self.property(property.name(), Some(property));
        }
    }

    fn property(&mut self, name: &Name, property: Option<&Arc<Property>>) {
        if let Some(property) = property {
            self.add(name, property.name().span(), property.origin().span());
        }
    }

    fn link(&mut self, one: &Property, other: Option<&Arc<Property>>) {
        if let Some(other) = other.filter(|_| self.focus.is_on(one.name().node())) {
            self.links.push((one.origin().span(), other.origin().span()));
        }
    }

    /// A capability or a requirement of a node type. Says whether the type has it.
    ///
    /// A map keeps the key of a name's first definition when a refinement takes its place.
    fn port(&mut self, feature: Feature, name: &Name, of: TypeId) -> bool {
        let of = &self.model.types[of];
        let found = match feature {
            Feature::Capability => of
                .capabilities
                .get_key_value(name)
                .map(|(first, last)| (&last.name, first)),
            _ => of
                .requirements
                .get_key_value(name)
                .map(|(first, last)| (&last.name, first)),
        };
        let Some((last, first)) = found else { return false };
        self.add(name, last.span(), first.span());
        true
    }

    /// The same, for a node that is still to be chosen and so may be of a derived type.
    fn port_of_candidate(&mut self, feature: Feature, name: &Name, known: Option<TypeId>) {
        if self.focus.is_on(name.node()) && !known.is_some_and(|of| self.port(feature, name, of)) {
            self.try_candidates(known, |collector, of| _ = collector.port(feature, name, of));
        }
    }

    fn type_named<'n>(&mut self, word: impl Into<Word<'n>>, kind: TypeKind) -> Option<TypeId> {
        let (word, types) = (word.into(), self.model.types);
        let id = types.scope.lookup(word.name.span().file, kind, word.text()).found()?;
        self.add_use(word, types.name(id));
        Some(id)
    }
}
