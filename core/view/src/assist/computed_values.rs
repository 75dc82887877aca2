//! Computes the results of the function calls in a part of a file, as far as they are known before deployment.

use std::collections::BTreeMap;
use std::ops::Range;

use tela_text::{Region, Span};
use tela_tosca::topology::{Evaluator, SemanticModel, ValueRole};
use tela_tosca::types::Schema;

/// The result of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComputedValue {
    /// Where the call is.
    pub region: Region,
    /// The result as YAML.
    pub yaml: String,
    /// Whether it comes from the default of an input, which a deployment may replace.
    pub is_default: bool,
}

/// The known results of the calls that end in a range of bytes of the entry file, from top to bottom.
///
/// A call inside another is listed only if the outer one has no known result. A call that several templates share, as through
/// an alias, is listed only if it gives them all the same.
pub fn computed_values(model: SemanticModel, range: Range<usize>) -> Vec<ComputedValue> {
    let entry = model.entry();
    let mut evaluator = Evaluator::new(model);
    let mut results: BTreeMap<Span, Option<(String, bool)>> = BTreeMap::new();
    for site in &model.topology.sites {
        if site.value.span().file != entry.id || !matches!(site.role, ValueRole::Value | ValueRole::Count) {
            continue;
        }
        let mut known_outer_call: Option<Span> = None;
        for call in site.calls(model.types) {
            let span = call.node.span();
            let is_in_range = (range.start..=range.end).contains(&span.end());
            if !is_in_range || known_outer_call.is_some_and(|outer| outer.contains(span)) {
                continue;
            }
            let schema = if span == site.value.span() {
                &site.schema
            } else {
                Schema::unknown()
            };
            evaluator.used_input_default = false;
            let value = evaluator.evaluate(call.node, schema, site.owner).to_yaml();
            let result = value.map(|value| (value.to_string(), evaluator.used_input_default));
            if result.is_some() {
                known_outer_call = Some(span);
            }
            results
                .entry(span)
                .or_insert_with(|| result.clone())
                .take_if(|first| Some(&*first) != result.as_ref());
        }
    }

    let computed = |(span, result): (Span, Option<(String, bool)>)| {
        let (yaml, is_default) = result?;
        Some(ComputedValue {
            region: entry.region(span),
            yaml,
            is_default,
        })
    };
    results.into_iter().filter_map(computed).collect()
}
