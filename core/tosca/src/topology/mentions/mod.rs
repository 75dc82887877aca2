//! Finds each name in the files of a service, with the definition that it refers to. Renaming, going to a definition
//! and listing uses are built on this.
//!
//! The [`ReferenceIndex`](crate::types::ReferenceIndex) always has the names of types, templates and inputs. The names
//! of members, such as properties and operations, are more costly to resolve. So `collector` resolves them on demand,
//! for certain words or for one position. `project` repeats that search in the other files of the project.

mod collector;
mod project;

use std::collections::HashSet;
use std::ops::Range;

use tela_text::Span;
use tela_yaml::Name;

use self::collector::{Collector, Query};
pub use self::project::ProjectMentions;
use super::{SelfBinding, SemanticModel};
use crate::ast::{Call, FunctionKind, TypeKind};
use crate::project::TypeId;
use crate::types::{CapabilitySelector, Members};

/// One occurrence of a name, where it is defined, refined or used.
///
/// One piece of text can be several mentions. For example, a path in a type is resolved again for each derived type.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The YAML scalar that contains the name.
    pub name: Name,
    /// The bytes of that scalar which are the name. That is all of it, except in `Interface.operation`.
    pub part: Range<usize>,
    /// The span of the name in the definition or refinement that applies here.
    pub definition: Span,
    /// The span of the name in the first definition. It is the same for all the mentions of one thing.
    pub origin: Span,
    /// Whether the name refers to this definition only if a node that is chosen at deployment has a certain type.
    pub is_tentative: bool,
}

impl Mention {
    /// The mention of a name in its own first definition.
    pub fn of_definition(name: &Name) -> Self {
        Self {
            name: name.clone(),
            part: 0..name.len(),
            definition: name.span(),
            origin: name.span(),
            is_tentative: false,
        }
    }

    /// The text of the name.
    pub fn word(&self) -> &str {
        &self.name[self.part.clone()]
    }

    /// The span of the scalar, and the offset of the name in it. This is equal for all mentions that share their text.
    pub fn position(&self) -> (Span, usize) {
        (self.name.span(), self.part.start)
    }

    fn ends_before(&self, offset: usize) -> bool {
        let span = self.name.span();
        let opening_quote = usize::from(span.range().len() > self.name.len());
        span.start() + opening_quote + self.part.end < offset
    }
}

impl<'a> SemanticModel<'a> {
    /// The mentions in the files of this service whose scalars contain one of `words`.
    pub fn mentions_containing(self, words: &[&str]) -> Vec<Mention> {
        let mut mentions = Collector::new(self, Query::Containing(words)).collect().mentions;
        remove_overruled(&mut mentions);
        mentions
    }

    /// The mention at a span, such as that of the cursor. A certain mention is preferred to a tentative one.
    pub fn mention_at(self, span: Span) -> Option<Mention> {
        let mentions = Collector::new(self, Query::At(span)).collect().mentions;
        mentions.into_iter().min_by_key(|mention| {
            (
                mention.is_tentative,
                mention.ends_before(span.start()),
                mention.part.start,
            )
        })
    }

    /// Whether a step in the path of a call names a member of at least one node that the path may lead to.
    pub fn may_step_resolve(self, step: &Name, function: FunctionKind, call: &Call, self_binding: SelfBinding) -> bool {
        let collector = Collector::new(self, Query::At(step.span()));
        !collector
            .collect_in_path(function, call.arguments, self_binding)
            .is_empty()
    }

    /// The members that a 1.x filter tests: those of a node type, or those of the capability that `capability` gives
    /// by its name or its type. The name of that capability is returned with them.
    pub fn members_tested_by_filter(
        self,
        node_type: TypeId,
        capability: Option<&Name>,
    ) -> Option<(Option<&'a Name>, &'a Members)> {
        let Some(name) = capability else {
            return Some((None, &self.types[node_type].members));
        };
        let selector = self.types.capability_selector(name, Some(node_type));
        if selector == CapabilitySelector::Any {
            return None;
        }
        let mut capabilities = self.types[node_type].capabilities.values();
        let capability = capabilities.find(|capability| self.types.capability_matches(capability, &selector))?;
        Some((Some(&capability.name), &capability.members))
    }

    /// The types that a node may have if it is known to be of the type `declared`. With `None`, these are all the node
    /// types.
    pub fn candidate_types(self, declared: Option<TypeId>) -> impl Iterator<Item = TypeId> + 'a {
        let types = self.types;
        let node_types = types
            .scope
            .type_ids()
            .filter(move |&id| types.scope.definition(id).kind == TypeKind::Node);
        node_types.filter(move |&id| declared.is_none_or(|declared| types.is_a(id, declared)))
    }
}

/// Removes the tentative mentions of any text that also has a certain mention.
fn remove_overruled(mentions: &mut Vec<Mention>) {
    let certain: HashSet<_> = mentions
        .iter()
        .filter(|mention| !mention.is_tentative)
        .map(Mention::position)
        .collect();
    mentions.retain(|mention| !mention.is_tentative || !certain.contains(&mention.position()));
}
