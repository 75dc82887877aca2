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

pub use self::resolution::{
    DeferredTarget, PathEnd, PathError, PathResolution, PropertyHolder, TracedStep, ValueSource,
};
use self::resolver::PathResolver;
pub use self::self_binding::SelfBinding;
use super::{Owner, SemanticModel, Topology};
use crate::ast::{Call, FunctionKind};
use crate::project::TypeId;
use crate::types::{Members, Schema, Types};

/// The keywords that a path can start with in place of the name of a template.
pub const PATH_KEYWORDS: [&str; 4] = ["SELF", "SOURCE", "TARGET", "HOST"];

impl Topology {
    /// What a call reads when it is evaluated for `owner`.
    pub fn resolve_call(&self, types: &Types, call: &Call, owner: Owner) -> PathResolution {
        PathResolver::new(self, types, call.function(), owner).resolve(call.arguments)
    }

    /// What a path reads, and the first node on its way that is chosen only at deployment.
    pub fn resolve_path_with_deferred_target(
        &self,
        types: &Types,
        function: FunctionKind,
        path: &[Node],
        owner: Owner,
    ) -> (PathResolution, Option<DeferredTarget>) {
        let mut resolver = PathResolver::new(self, types, function, owner);
        let resolution = resolver.resolve(path);
        (resolution, resolver.into_deferred_target())
    }

    /// What some indexes and keys select in a value of a schema. The arguments of `$value` are such steps.
    pub fn resolve_nested_steps(&self, types: &Types, schema: &Arc<Schema>, steps: &[Node]) -> PathResolution {
        PathResolver::new(self, types, FunctionKind::GetProperty, Owner::Type).resolve_nested_steps(schema, steps)
    }
}

impl<'a> SemanticModel<'a> {
    /// What a path reads. Unlike [`Topology::resolve_call`], this also resolves a 2.0 `SELF` in a type or a filter,
    /// where it means any node or relationship of a type.
    pub fn resolve_path(self, function: FunctionKind, path: &[Node], owner: Owner) -> PathResolution {
        let binding = match path.first() {
            Some(start) if start.text() == Some("SELF") && self.version_at(start.span()).is_2() => {
                self.certain_self_binding(start.span(), owner)
            }
            _ => SelfBinding::Template(owner),
        };
        PathResolver::new(self.topology, self.types, function, owner)
            .with_self(binding)
            .resolve(path)
    }

    /// What a call reads if `SELF` is any node or relationship of a type.
    pub fn resolve_call_for_type(self, call: &Call, self_type: TypeId) -> PathResolution {
        PathResolver::new(self.topology, self.types, call.function(), Owner::Type)
            .with_self(SelfBinding::Type(self_type))
            .resolve(call.arguments)
    }

    /// The steps that the path of a call takes. See [`Self::trace_path`].
    pub fn trace_call(self, call: &Call<'a>, owner: Owner) -> Vec<TracedStep<'a>> {
        self.trace_path(call.function(), call.arguments, owner)
    }

    /// The steps that a path takes, up to and including one that fails. `SELF` is also resolved in a type and in a
    /// filter.
    pub fn trace_path(self, function: FunctionKind, path: &'a [Node], owner: Owner) -> Vec<TracedStep<'a>> {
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
        function: FunctionKind,
        path: &'a [Node],
        binding: SelfBinding<'a>,
        candidate_type: Option<TypeId>,
    ) -> (Vec<TracedStep<'a>>, PathResolution) {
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
    pub fn members_of_holder(self, holder: PropertyHolder<'a>) -> &'a Members {
        match holder {
            PropertyHolder::Node(id) => &self.types[id].members,
            PropertyHolder::Relationship(members) | PropertyHolder::CapabilityOrRecord(members) => members,
        }
    }

    /// If a call uses `ALL` to gather a list, the same path without `ALL`, which reads one item (2.0 section 10.3).
    pub fn path_to_one_item(self, call: &Call) -> Option<Vec<Node>> {
        let has_path = matches!(call.function(), FunctionKind::GetProperty | FunctionKind::GetAttribute);
        if !has_path || !self.version_at(call.name.span()).is_2() {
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
