//! Matches the services of a project against an abstract node: by type, by filter, and by the values of their inputs.
//!
//! Throughout, `outer` is the service that has the node, and `inner` is the service that may implement it.

use super::filter_evaluator::FilterEvaluator;
use super::{FilterSubject, MatchLevel, MatchResult, RankedCandidate, RankedCandidates, is_abstract, passed_arguments};
use crate::ast::{Call, FunctionKind, TypeKind};
use crate::project::{CandidateId, ChoiceKind};
use crate::topology::{
    CatalogEntry, Evaluator, Feature, MappingDestination, MemberPath, NodeId, Owner, SemanticModel, ServiceCatalog,
};
use crate::types::Property;

/// Matches against a node the services that may implement its type or one of that type's ancestors.
pub fn rank_implementations(model: SemanticModel<'_>, node: NodeId) -> RankedCandidates<&CatalogEntry> {
    rank_implementations_in(model.catalog, model, node)
}

/// Like [`rank_implementations`], but it also lists the services for other types, with the reason why they do not match.
pub fn rank_all_implementations(model: SemanticModel<'_>, node: NodeId) -> RankedCandidates<&CatalogEntry> {
    rank(model.catalog.implementations().collect(), model, node)
}

/// Like [`rank_implementations`], but the result borrows only the catalog, and so can outlive the model's arguments.
pub(super) fn rank_implementations_in<'a>(
    catalog: &'a ServiceCatalog,
    model: SemanticModel,
    node: NodeId,
) -> RankedCandidates<&'a CatalogEntry> {
    let ancestry = model.topology[node]
        .type_id
        .into_iter()
        .flat_map(|id| model.types.ancestry(id));
    rank(
        catalog.implementations_of(ancestry.map(|id| model.types.name(id))),
        model,
        node,
    )
}

pub(super) fn rank<'a>(
    entries: Vec<&'a CatalogEntry>,
    model: SemanticModel,
    node: NodeId,
) -> RankedCandidates<&'a CatalogEntry> {
    let candidates = entries.into_iter().map(|entry| RankedCandidate {
        pick: CandidateId {
            file: entry.file.path.clone(),
            node: None,
        },
        match_result: match_implementation(model, node, entry),
        item: entry,
    });
    let mut ranked = RankedCandidates::new(model, node, &ChoiceKind::Implementation, candidates.collect());
    if ranked.remaining().len() > 1 {
        prefer_other_definitions(&mut ranked, &model.catalog.project.other_definitions());
    }
    ranked
}

/// If `TOSCA.meta` lists some of the matching services under `Other-Definitions`, this rules out the rest.
fn prefer_other_definitions<T>(ranked: &mut RankedCandidates<T>, other_definitions: &[String]) {
    let is_listed = |candidate: &RankedCandidate<T>| other_definitions.contains(&candidate.pick.file);
    if !ranked.remaining().into_iter().any(is_listed) {
        return;
    }
    for candidate in &mut ranked.candidates {
        if candidate.may_match() && !is_listed(candidate) {
            let reason = "`Other-Definitions` in `TOSCA.meta` lists another that matches";
            candidate.match_result = MatchResult::new(MatchLevel::Fails, reason);
        }
    }
    ranked.sort();
}

/// How well one service implements a node.
pub fn match_implementation(outer: SemanticModel, node: NodeId, implementation: &CatalogEntry) -> MatchResult {
    let mut result = match_node_type(outer, node, implementation);
    if result.level != MatchLevel::Matches {
        return result;
    }

    let inner = implementation.model(outer.catalog);
    let passed = passed_arguments(outer, node, inner);
    let inner = inner.with_arguments(&passed);
    let evaluator = FilterEvaluator {
        filter_model: inner,
        filter_owner: Owner::Service,
        subject: FilterSubject::Node,
        candidate_model: outer,
        candidate: node,
    };
    if let Some(mappings) = &inner.topology.service.substitution_mappings {
        result = evaluator.apply(result, &mappings.filter);
    }

    // In 1.x, a property that is mapped to a constant also acts as a filter (1.3 section 3.8.8.3).
    let version = inner.entry_version();
    for entry in inner.topology.mappings_of(Feature::Property) {
        if !version.is_2()
            && matches!(entry.destination, MappingDestination::Constant)
            && let Some(member) = MemberPath::from_mapping_key(&entry.key)
        {
            result = result.and(evaluator.test_property(&member, "equal", &entry.destination_yaml, version));
        }
    }

    for input in inner.topology.inputs.values() {
        if let Some(mismatch) = missing_argument(outer, node, inner, input).or_else(|| invalid_argument(inner, input)) {
            result = result.and(mismatch);
        }
    }
    result
}

/// Whether the `node_type` of a service is the type of the node, or one of its ancestors.
fn match_node_type(outer: SemanticModel, node: NodeId, implementation: &CatalogEntry) -> MatchResult {
    let mappings = implementation.file.document().substitution_mappings();
    let Some(type_name) = mappings.and_then(|mappings| mappings.node_type.as_ref()) else {
        return MatchResult::new(MatchLevel::OtherType, "it names no node type");
    };
    let inner_scope = implementation.scope(outer.catalog);
    let implemented = match inner_scope.type_implemented_by(&implementation.file) {
        Some(id) => outer.types.scope.counterpart(inner_scope, id),
        // A 1.x file may rely on the types of the file that imports it.
        None => outer.type_named(TypeKind::Node, type_name),
    };

    match outer.topology[node].type_id.zip(implemented) {
        Some((actual, implemented)) if actual == implemented => {
            MatchResult::new(MatchLevel::Matches, format!("it implements `{type_name}`"))
        }
        Some((actual, implemented)) if outer.types.ancestry(actual).any(|id| id == implemented) => MatchResult::new(
            MatchLevel::Matches,
            format!("it implements `{type_name}`, which this node's type derives from"),
        ),
        _ => MatchResult::new(
            MatchLevel::OtherType,
            format!("it implements another type, `{type_name}`"),
        ),
    }
}

/// The result if an input needs a value and the node passes none.
///
/// That rules out a 2.0 service. Tools for 1.x need the value only if the input is read, and may ask the user for it.
fn missing_argument(outer: SemanticModel, node: NodeId, inner: SemanticModel, input: &Property) -> Option<MatchResult> {
    let name = input.name();
    if !input.needs_value() || inner.arguments.contains_key(name.as_str()) {
        return None;
    }
    // A reference that can be removed is a mapping, and any other is a `get_input`.
    let is_read = || {
        inner
            .index
            .references_to(name)
            .any(|reference| reference.removable_span.is_none())
    };
    let level = if inner.entry_version().is_2() {
        MatchLevel::Fails
    } else if is_read() {
        MatchLevel::Undecided
    } else {
        return None;
    };

    let mappings = inner.parameter_mappings(Feature::Property);
    let reason = match mappings.iter().find(|mapping| mapping.parameter.name() == name) {
        Some(mapping) => format!(
            "its input `{name}` needs `{}`, which `{}` does not set",
            mapping.member,
            outer.topology.name(node)
        ),
        None => format!("no property feeds its input `{name}`"),
    };
    Some(MatchResult::new(level, reason))
}

/// The result if the value that is passed to an input breaks one of its constraints.
fn invalid_argument(inner: SemanticModel, input: &Property) -> Option<MatchResult> {
    let name = input.name();
    let value = inner
        .types
        .apply_schema(inner.arguments.get(name.as_str())?.clone(), &input.schema);

    let mut evaluator = Evaluator::new(inner);
    let mut clauses = inner.types.clauses(&input.schema);
    let broken =
        clauses.find(|clause| evaluator.satisfies(clause, &value, &input.schema, Owner::Service) == Some(false))?;
    let reason = format!(
        "its input `{name}` would be `{}`, {}",
        value.to_yaml()?,
        broken.describe_breach()
    );
    Some(MatchResult::new(MatchLevel::Fails, reason))
}

/// Whether an attribute of an abstract node has its value before the deployment starts. That is so if the node has an
/// implementation, and each one that it may get maps the attribute to an output that reads no runtime attribute.
pub fn is_mapped_attribute_known(outer: SemanticModel, node: NodeId, attribute: &MemberPath) -> bool {
    if !is_abstract(outer, node) {
        return false;
    }
    let ranked = rank_implementations(outer, node);
    let candidates = ranked.remaining();
    !candidates.is_empty()
        && candidates
            .iter()
            .all(|candidate| has_known_output(candidate.item.model(outer.catalog), attribute))
}

fn has_known_output(inner: SemanticModel, attribute: &MemberPath) -> bool {
    let mappings = inner.parameter_mappings(Feature::Attribute);
    let mapping = mappings.iter().find(|mapping| mapping.member == *attribute);
    let Some(value) = mapping.and_then(|mapping| mapping.parameter.fixed_or_default()) else {
        return false;
    };
    let is_known = |call: &Call| {
        matches!(
            call.function(),
            FunctionKind::GetInput | FunctionKind::GetProperty | FunctionKind::GetAttribute
        ) && inner.runtime_attributes_read(call, Owner::Service).is_empty()
    };
    inner.getter_calls_in(value).iter().all(is_known)
}
