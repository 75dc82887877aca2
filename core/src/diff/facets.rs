//! The values of one thing, each under a label and reduced to what it means.

use std::cell::{Cell, RefCell};
use std::fmt;

use crate::model::{Call, Function};
use crate::tables::IndexMap;
use crate::topology::{Evaluator, Facts, Owner, Read};
use crate::types::Schema;
use crate::yaml::{Node, Value};

/// How many reads of unknown values are followed for one value.
const MOST_READS: usize = 32;

pub(super) type Facets = IndexMap<String, Facet>;

#[derive(Debug)]
pub(super) struct Facet {
    /// The value, with each function replaced by its result as far as that is known.
    pub meaning: Value,
    /// The value as written, if it has a function.
    pub function: Option<Value>,
    /// Whether a deployment would notice a change of it.
    pub matters: bool,
}

impl fmt::Display for Facet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.function.as_ref().filter(|&function| *function != self.meaning) {
            Some(function) => write!(formatter, "{function} = {}", self.meaning),
            None => write!(formatter, "{}", self.meaning),
        }
    }
}

/// Collects the facets of one thing after another.
pub(super) struct Cutter<'a> {
    pub facts: Facts<'a>,
    evaluator: RefCell<Evaluator<'a>>,
    reads_left: Cell<usize>,
    pub facets: Facets,
}

pub(super) fn joined(label: &str, key: &str) -> String {
    if label.is_empty() { key.to_owned() } else { format!("{label} › {key}") }
}

impl<'a> Cutter<'a> {
    pub fn new(facts: Facts<'a>) -> Self {
        Self { facts, evaluator: Evaluator::new(facts).into(), reads_left: Cell::default(), facets: Facets::default() }
    }

    pub fn plain(&mut self, label: &str, meaning: Value) {
        self.cut(label.to_owned(), &meaning, None, None);
    }

    /// A TOSCA value. Gives whether all of it is known.
    pub fn value(&mut self, label: &str, written: &Node, schema: &Schema, owner: Owner) -> bool {
        let known = self.evaluator.get_mut().value(written, schema, owner).written();
        self.reads_left.set(MOST_READS);
        let meaning = known.clone().unwrap_or_else(|| self.meaning(written, owner));
        self.cut(label.to_owned(), &meaning, Some(written), None);
        known.is_some()
    }

    /// Runs something whose facets a deployment would not notice.
    pub fn idly(&mut self, add: impl FnOnce(&mut Self) -> bool) {
        let before = self.facets.len();
        if add(self) {
            self.facets[before..].values_mut().for_each(|facet| facet.matters = false);
        }
    }

    fn call<'n>(&self, node: &'n Node) -> Option<Call<'n>> {
        Call::of(node, self.facts.version(node.span()))
    }

    fn meaning(&self, written: &Node, owner: Owner) -> Value {
        Value::substituted(written, &|node| {
            let call = self.call(node)?;
            let known = self.evaluator.borrow_mut().value(node, Schema::unknown(), owner).written();
            known.or_else(|| self.behind(&call, owner))
        })
    }

    /// What is written where a read leads, so that a change there shows here even if the result is not known.
    fn behind(&self, call: &Call, owner: Owner) -> Option<Value> {
        self.reads_left.set(self.reads_left.get().checked_sub(1)?);
        let Read::Value { source, end, .. } = self.facts.topology.read(self.facts.types, call, owner) else {
            return None;
        };
        let (value, owner, nested) = match (&source, &end) {
            (Some(source), _) => (&source.value, source.owner, &source.nested),
            (None, Some(end)) if call.function() == Function::GetAttribute => {
                let &(value, owner) = self.facts.written(end.node, &end.member)?.1.first()?;
                (value, owner, &end.nested)
            }
            _ => return None,
        };
        let part = nested.iter().try_fold(value, |value, step| {
            value.get(step.text()?).or_else(|| value.items().get(step.text()?.parse::<usize>().ok()?))
        });
        Some(self.meaning(part?, owner))
    }

    /// A map is cut into its entries, so that a difference is as narrow as it can be.
    fn cut(&mut self, label: String, meaning: &Value, written: Option<&Node>, outer_call: Option<&Node>) {
        let (version, call) =
            (self.facts.entry_version(), outer_call.or(written.filter(|own| self.call(own).is_some())));
        let keys: Option<Vec<&str>> = meaning.entries().iter().map(|(key, _)| key.as_text()).collect();
        match keys.filter(|keys| !keys.is_empty() && !keys.iter().any(|key| Call::is_function(key, version))) {
            Some(keys) => {
                for (key, (_, value)) in keys.into_iter().zip(meaning.entries()) {
                    self.cut(joined(&label, key), value, written.and_then(|own| own.get(key)), call);
                }
            }
            None => {
                let has_calls = |own: &&Node| !Call::all(own, self.facts.version(own.span())).is_empty();
                let function = call.or(written.filter(has_calls)).map(Value::of);
                self.facets.insert(label, Facet { meaning: meaning.clone(), function, matters: true });
            }
        }
    }
}
