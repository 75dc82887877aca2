//! The services that can substitute for an abstract node, and the values that the node passes to one.

use super::filter_evaluator::FilterEvaluator;
use super::{Condition, FilterSubject, Fit, MatchResult, RankedCandidate, RankedCandidates};
use crate::ast::{Function, TypeKind};
use crate::project::{Need, Pick, TypeId};
use crate::topology::{Arguments, Catalog, Evaluator, Feature, Inside, Listed, Member, NodeId, Owner, SemanticModel};
use crate::types::Property;

/// A node is abstract by its directive. In 1.x it also is if its service imports an implementation of just its type,
/// which is how ETSI packages are written.
pub fn is_abstract(model: SemanticModel, node: NodeId) -> bool {
    let (typed, scope) = (&model.topology[node], &model.types.scope);
    let is_imported = |id: TypeId| {
        let imported = scope
            .files()
            .skip(1)
            .filter_map(|file| file.document().substitution_mappings());
        imported
            .filter_map(|mappings| mappings.node_type.as_ref())
            .any(|name| model.types.lookup(name, TypeKind::Node).found() == Some(id))
    };
    // An ETSI flavour has a node of the very type that it implements, to hold that node's operations.
    let is_own_type = || {
        model
            .topology
            .boundary
            .as_ref()
            .is_some_and(|boundary| boundary.node_type == typed.type_id)
    };
    typed.template.asks_for_substitution()
        || (!model.entry_version().is_2()
            && typed.template.directives.is_empty()
            && typed.type_id.is_some_and(is_imported)
            && !is_own_type())
}

/// Weighs every implementation in the project.
pub fn implementations(model: SemanticModel<'_>, node: NodeId) -> RankedCandidates<&Listed> {
    implementations_in(model.catalog, model, node)
}

/// The same, with a result that outlives the arguments of the facts.
pub(crate) fn implementations_in<'a>(
    catalog: &'a Catalog,
    model: SemanticModel,
    node: NodeId,
) -> RankedCandidates<&'a Listed> {
    let weigh = |listed: &'a Listed| RankedCandidate {
        pick: Pick {
            file: listed.file.path.clone(),
            node: None,
        },
        match_result: judge(model, node, listed),
        subject: listed,
    };
    let mut ranked = RankedCandidates::new(
        model,
        node,
        &Need::Implementation,
        catalog.implementations().map(weigh).collect(),
    );
    if ranked.remaining().len() > 1 {
        prefer_listed(&mut ranked, &catalog.project.other_definitions());
    }
    ranked
}

/// Of several that may match, those that `TOSCA.meta` lists as `Other-Definitions` rule out the rest.
fn prefer_listed<T>(ranked: &mut RankedCandidates<T>, listed: &[String]) {
    if ranked
        .remaining()
        .iter()
        .any(|candidate| listed.contains(&candidate.pick.file))
    {
        for own in ranked
            .candidates
            .iter_mut()
            .filter(|candidate| candidate.match_result.fit <= Fit::Undecided && !listed.contains(&candidate.pick.file))
        {
            own.match_result = MatchResult::new(
                Fit::Fails,
                "`Other-Definitions` in `TOSCA.meta` lists another that matches",
            );
        }
        ranked.candidates.sort_by_key(|candidate| candidate.match_result.fit);
    }
}

/// The values that a node gives to the inputs of an implementation.
pub fn arguments(outer: SemanticModel, node: NodeId, inner: SemanticModel) -> Arguments {
    let mut evaluator = Evaluator::new(outer);
    let flows = inner.flows(Feature::Property).into_iter();
    flows
        .filter_map(|flow| {
            Some((
                flow.parameter.name().to_string(),
                evaluator.member(node, &flow.member)?.untyped(),
            ))
        })
        .collect()
}

/// Whether each implementation that is left for a node gives an attribute without reading one that comes later.
pub fn gives_from_the_start(outer: SemanticModel, node: NodeId, attribute: &Member) -> bool {
    let gives = |listed: &Listed| {
        let inner = listed.model(outer.catalog);
        let output = inner
            .flows(Feature::Attribute)
            .into_iter()
            .find(|flow| flow.member == *attribute);
        output.and_then(|flow| flow.parameter.given()).is_some_and(|value| {
            inner.references_in(value).iter().all(|call| {
                matches!(
                    call.function(),
                    Function::GetInput | Function::GetProperty | Function::GetAttribute
                ) && inner.attributes_behind(call, Owner::Service).is_empty()
            })
        })
    };
    is_abstract(outer, node)
        && implementations(outer, node)
            .remaining()
            .iter()
            .map(|candidate| gives(candidate.subject))
            .min()
            == Some(true)
}

pub fn judge(outer: SemanticModel, node: NodeId, listed: &Listed) -> MatchResult {
    let by_type = by_type(outer, node, listed);
    if by_type.fit != Fit::Matches {
        return by_type;
    }
    let inner = listed.model(outer.catalog);
    let passed = arguments(outer, node, inner);
    let inner = SemanticModel {
        arguments: &passed,
        ..inner
    };
    let filter_evaluator = FilterEvaluator {
        home: (inner, Owner::Service),
        candidate: (outer, node),
        filter_subject: FilterSubject::Node,
    };
    let filters = inner
        .topology
        .service
        .substitution_mappings
        .iter()
        .flat_map(|mappings| &mappings.filter);
    let by_filter = filters.fold(by_type, |so_far, filter| filter_evaluator.filter(so_far, filter));

    // Before there were filters, a property that is mapped to a constant did their work (1.3 section 3.8.8.3).
    let constants = inner.topology.routes().iter().filter(|route| {
        route.feature == Feature::Property && matches!(route.inside, Inside::Constant) && !inner.entry_version().is_2()
    });
    let tests = constants.filter_map(|route| {
        Some(Condition::Test {
            member: Member::from_key(&route.outer)?,
            subject: route.outer.last()?.clone(),
            operator: None,
            operand: route.target.clone(),
        })
    });
    let by_values = tests.fold(by_filter, |so_far, test| {
        so_far.and(filter_evaluator.condition(&test, inner.entry_version()))
    });
    inner
        .topology
        .inputs
        .values()
        .filter_map(|input| unfed(outer, node, inner, input).or_else(|| refused(inner, input)))
        .fold(by_values, MatchResult::and)
}

fn by_type(outer: SemanticModel, node: NodeId, listed: &Listed) -> MatchResult {
    let Some(written) = listed
        .file
        .document()
        .substitution_mappings()
        .and_then(|mappings| mappings.node_type.as_ref())
    else {
        return MatchResult::new(Fit::OtherType, "it names no node type");
    };
    let (here, there) = (&outer.types.scope, listed.scope(outer.catalog));
    let implemented = match there.lookup(listed.file.id, TypeKind::Node, written).found() {
        Some(id) => here.counterpart(there, id),
        // A 1.x file may count on the types of the file that imports it.
        None => here.lookup(outer.entry().id, TypeKind::Node, written).found(),
    };
    let own = outer.topology[node].type_id;
    match own
        .zip(implemented)
        .filter(|&(actual, implemented)| outer.types.ancestry(actual).any(|id| id == implemented))
    {
        Some((own, implemented)) if own == implemented => {
            MatchResult::new(Fit::Matches, format!("it implements `{written}`"))
        }
        Some(_) => MatchResult::new(
            Fit::Matches,
            format!("it implements `{written}`, which this node's type derives from"),
        ),
        None => MatchResult::new(Fit::OtherType, format!("it implements another type, `{written}`")),
    }
}

fn refused(inner: SemanticModel, input: &Property) -> Option<MatchResult> {
    let (name, mut evaluator) = (input.name(), Evaluator::new(inner));
    let value = inner
        .types
        .typed(inner.arguments.get(name.as_str())?.clone(), &input.schema);
    let clause = inner
        .types
        .clauses(&input.schema)
        .find(|clause| evaluator.holds(clause, &value, &input.schema, Owner::Service) == Some(false))?;
    Some(MatchResult::new(
        Fit::Fails,
        format!(
            "its input `{name}` would be `{}`, which breaks `{clause}`",
            value.written()?
        ),
    ))
}

/// An input with no value rules a 2.0 service out. Tools for 1.x mind it only where it is read, and may ask the user.
fn unfed(outer: SemanticModel, node: NodeId, inner: SemanticModel, input: &Property) -> Option<MatchResult> {
    let (name, is_2) = (input.name(), inner.entry_version().is_2());
    if !input.needs_value() || inner.arguments.contains_key(name.as_str()) {
        return None;
    }
    let reason = match inner
        .flows(Feature::Property)
        .iter()
        .find(|flow| flow.parameter.name() == name)
    {
        Some(flow) => {
            format!(
                "its input `{name}` needs `{}`, which `{}` does not set",
                flow.member,
                outer.topology.name(node)
            )
        }
        None => format!("no property feeds its input `{name}`"),
    };
    let is_read = || {
        inner
            .index
            .references_to(name)
            .any(|reference| reference.holder.is_none())
    };
    (is_2 || is_read()).then(|| MatchResult::new(if is_2 { Fit::Fails } else { Fit::Undecided }, reason))
}
