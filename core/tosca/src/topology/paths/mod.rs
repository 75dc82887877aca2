//! Resolves the path in a call of `get_input`, `get_property` or `get_attribute` to the value that it reads (1.3
//! chapter 4, 2.0 section 10.3).
//!
//! A path such as `[SELF, RELATIONSHIP, db, TARGET, address, 0]` has a start, steps through the topology, the name of a
//! property or an attribute, and *nested* steps into its value.
//!
//! This file has the entry points, and `resolution` their results. `resolver` does the work, after `self_binding` has
//! worked out what `SELF` is. `from_self` goes the other way, and writes the path to a given node.

mod from_self;
mod resolution;
mod resolver;
mod self_binding;

use std::sync::Arc;

use tela_yaml::Node;

pub use self::resolution::{Fault, Hop, Opening, PathEnd, Read, ValueOwner, ValueSource};
use self::resolver::PathResolver;
pub use self::self_binding::SelfBinding;
use super::{Owner, SemanticModel, Topology};
use crate::ast::{Call, Function};
use crate::project::TypeId;
use crate::types::{Members, Schema, Types};

/// The keywords that a path can start with in place of the name of a template.
// RENAME: PATH_KEYWORDS
pub const KEYWORDS: [&str; 4] = ["SELF", "SOURCE", "TARGET", "HOST"];

impl Topology {
    /// What a call reads when it is evaluated for `owner`.
    // RENAME: resolve_call
    pub fn read(&self, types: &Types, call: &Call, owner: Owner) -> Read {
        PathResolver::new(self, types, call.function(), owner).resolve(call.arguments)
    }

    /// What a path reads, and the first node on its way that is chosen only at deployment.
    // RENAME: resolve_path_with_deferred_target
    pub fn follow(&self, types: &Types, function: Function, path: &[Node], owner: Owner) -> (Read, Option<Opening>) {
        let mut resolver = PathResolver::new(self, types, function, owner);
        let resolution = resolver.resolve(path);
        (resolution, resolver.into_deferred_target())
    }

    /// What some indexes and keys select in a value of a schema. The arguments of `$value` are such steps.
    // RENAME: resolve_nested_steps
    pub fn read_part(&self, types: &Types, schema: &Arc<Schema>, steps: &[Node]) -> Read {
        PathResolver::new(self, types, Function::GetProperty, Owner::Type).resolve_nested_steps(schema, steps)
    }
}

impl<'a> SemanticModel<'a> {
    /// What a path reads. Unlike [`Topology::resolve_call`], this also resolves a 2.0 `SELF` in a type or a filter,
    /// where it means any node or relationship of a type.
    // RENAME: resolve_path
    pub fn read_path(self, function: Function, path: &[Node], owner: Owner) -> Read {
        let binding = match path.first() {
            Some(start) if start.text() == Some("SELF") && self.version(start.span()).is_2() => {
                self.certain_self_binding(start.span(), owner)
            }
            _ => SelfBinding::Template(owner),
        };
        PathResolver::new(self.topology, self.types, function, owner)
            .with_self(binding)
            .resolve(path)
    }

    /// The steps that the path of a call takes. See [`Self::trace_path`].
    // RENAME: trace_call
    pub fn trail(self, call: &Call<'a>, owner: Owner) -> Vec<Hop<'a>> {
        self.trail_of(call.function(), call.arguments, owner)
    }

    /// The steps that a path takes, up to and including one that fails. `SELF` is also resolved in a type and in a
    /// filter.
    // RENAME: trace_path
    pub fn trail_of(self, function: Function, path: &'a [Node], owner: Owner) -> Vec<Hop<'a>> {
        let Some(start) = path.first() else {
            return Vec::new();
        };
        let binding = self.likely_self_binding(start.span(), owner);
        let mut resolver = PathResolver::new(self.topology, self.types, function, owner)
            .with_self(binding)
            .traced();
        resolver.resolve(path);
        resolver.into_trace()
    }

    /// The steps that a path takes and what it reads, for finding the names in it. This accepts more than the checks
    /// do, and assumes that a node which is chosen at deployment has `candidate_type` if it can.
    pub(super) fn trace_leniently(
        self,
        function: Function,
        path: &'a [Node],
        binding: SelfBinding<'a>,
        candidate_type: Option<TypeId>,
    ) -> (Vec<Hop<'a>>, Read) {
        let owner = match binding {
            SelfBinding::Template(owner) => owner,
            _ => Owner::Type,
        };
        let mut resolver = PathResolver::new(self.topology, self.types, function, owner)
            .with_self(binding)
            .assuming(candidate_type)
            .traced();
        let resolution = resolver.resolve_leniently(path);
        (resolver.into_trace(), resolution)
    }

    /// The members in which a [traced step](TracedStep::Value) looked for a property or an attribute.
    // RENAME: members_of_holder
    pub fn members_at(self, holder: ValueOwner<'a>) -> &'a Members {
        match holder {
            ValueOwner::Node(id) => &self.types[id].members,
            ValueOwner::Relationship(members) | ValueOwner::Part(members) => members,
        }
    }

    /// If a call uses `ALL` to gather a list, the same path without `ALL`, which reads one item (2.0 section 10.3).
    // RENAME: path_to_one_item
    pub fn path_to_each(self, call: &Call) -> Option<Vec<Node>> {
        let has_path = matches!(call.function(), Function::GetProperty | Function::GetAttribute);
        if !has_path || !self.version(call.name.span()).is_2() {
            return None;
        }
        let path = without_all_keyword(call.arguments);
        (path.len() < call.arguments.len()).then_some(path)
    }
}

/// Removes the keyword `ALL` from a 2.0 path. As the last step, `ALL` is a name and stays.
pub(super) fn without_all_keyword(path: &[Node]) -> Vec<Node> {
    let Some((last, steps)) = path.split_last() else {
        return Vec::new();
    };
    let kept = steps.iter().filter(|step| step.text() != Some("ALL"));
    kept.chain([last]).cloned().collect()
}
