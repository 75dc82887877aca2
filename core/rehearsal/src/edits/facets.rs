//! The values of one thing, each under a label and reduced to what it means.

use std::cell::{Cell, RefCell};

use tela_text::collections::IndexMap;
use tela_tosca::ast::{Call, Function};
use tela_tosca::topology::{Evaluator, Owner, Read, SemanticModel};
use tela_tosca::types::Schema;
use tela_yaml::{Node, Value};

/// How many reads of unknown values are followed for one value.
const MOST_READS: usize = 32;

pub(super) type Facets = IndexMap<String, Facet>;

#[derive(Debug)]
pub(super) struct Facet {
    /// The value, with each function replaced by its result as far as that is known.
    pub meaning: Value,
    /// Whether a deployment would notice a change of it.
    pub matters: bool,
}

/// Collects the facets of one thing after another.
pub(super) struct FacetCollector<'a> {
    pub model: SemanticModel<'a>,
    evaluator: RefCell<Evaluator<'a>>,
    reads_left: Cell<usize>,
    pub facets: Facets,
}

pub(super) fn joined(label: &str, key: &str) -> String {
    if label.is_empty() {
        key.to_owned()
    } else {
        format!("{label} › {key}")
    }
}

impl<'a> FacetCollector<'a> {
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            evaluator: Evaluator::new(model).into(),
            reads_left: Cell::default(),
            facets: Facets::default(),
        }
    }

    pub fn plain(&mut self, label: &str, meaning: Value) {
        self.add(label.to_owned(), &meaning);
    }

    /// A TOSCA value. Gives whether all of it is known.
    pub fn value(&mut self, label: &str, written: &Node, schema: &Schema, owner: Owner) -> bool {
        let known = self.evaluator.get_mut().value(written, schema, owner).written();
        self.reads_left.set(MOST_READS);
        let meaning = known.clone().unwrap_or_else(|| self.meaning(written, owner));
        self.add(label.to_owned(), &meaning);
        known.is_some()
    }

    /// Runs something whose facets a deployment would not notice.
    pub fn without_effect(&mut self, add: impl FnOnce(&mut Self) -> bool) {
        let before = self.facets.len();
        if add(self) {
            self.facets[before..]
                .values_mut()
                .for_each(|facet| facet.matters = false);
        }
    }

    fn call<'n>(&self, node: &'n Node) -> Option<Call<'n>> {
        Call::of(node, self.model.version(node.span()))
    }

    fn meaning(&self, written: &Node, owner: Owner) -> Value {
        Value::substituted(written, &|node| {
            let call = self.call(node)?;
            let known = self
                .evaluator
                .borrow_mut()
                .value(node, Schema::unknown(), owner)
                .written();
            known.or_else(|| self.behind(&call, owner))
        })
    }

    /// What is written where a read leads, so that a change there shows here even if the result is not known.
    fn behind(&self, call: &Call, owner: Owner) -> Option<Value> {
        self.reads_left.set(self.reads_left.get().checked_sub(1)?);
        let Read::Value { source, end, .. } = self.model.topology.read(self.model.types, call, owner) else {
            return None;
        };
        let (value, owner, nested) = match (&source, &end) {
            (Some(source), _) => (&source.value, source.owner, &source.nested),
            (None, Some(end)) if call.function() == Function::GetAttribute => {
                let &(value, owner) = self.model.written(end.node, &end.member)?.1.first()?;
                (value, owner, &end.nested)
            }
            _ => return None,
        };
        let part = nested.iter().try_fold(value, |value, step| {
            value
                .get(step.text()?)
                .or_else(|| value.items().get(step.text()?.parse::<usize>().ok()?))
        });
        Some(self.meaning(part?, owner))
    }

    /// Each entry of a map is a facet of its own, so that a reason can name it.
    fn add(&mut self, label: String, meaning: &Value) {
        let is_name = |key: &&str| !Call::is_function(key, self.model.entry_version());
        let keys: Option<Vec<&str>> = meaning
            .entries()
            .iter()
            .map(|(key, _)| key.as_text().filter(is_name))
            .collect();
        match keys.filter(|keys| !keys.is_empty()) {
            Some(keys) => {
                for (key, (_, value)) in keys.into_iter().zip(meaning.entries()) {
                    self.add(joined(&label, key), value);
                }
            }
            None => {
                _ = self.facets.insert(
                    label,
                    Facet {
                        meaning: meaning.clone(),
                        matters: true,
                    },
                )
            }
        }
    }
}
