//! Computes values as far as they are known at design time.

use std::collections::HashMap;

use tela_text::Span;
use tela_yaml::{Node, ScalarKind, Step};

use super::{Member, NodeId, Owner, Read, SemanticModel};
use crate::ast::{Call, Clause, Function};
use crate::types::{Datum, Form, Operators, Primitive, Schema};

/// Values and reads nested deeper than this count as unknown, which keeps within the stack.
const MOST_DEPTH: usize = 200;
/// So do results bulkier than this, since each function in a chain may double its input.
const MOST_BULK: usize = 10_000;

pub struct Evaluator<'a> {
    model: SemanticModel<'a>,
    pub operators: Operators<'a>,
    /// What has been read, with whether it rests on a default. None while it is being computed.
    reads: HashMap<(Span, Owner), Option<(Datum, bool)>>,
    depth: usize,
    /// Whether a result has rested on an input's default, which a deployment may replace. The caller resets it.
    pub assumes: bool,
    /// The calls that were found to read their own result.
    pub cycles: Vec<Span>,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Setting<'s> {
    owner: Owner,
    /// What `$value` gives.
    subject: &'s Datum,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            operators: Operators::new(model.types),
            reads: HashMap::new(),
            depth: 0,
            assumes: false,
            cycles: Vec::new(),
        }
    }

    pub fn value(&mut self, node: &Node, schema: &Schema, owner: Owner) -> Datum {
        self.evaluate(
            node,
            schema,
            Setting {
                owner,
                subject: &Datum::Unknown,
            },
        )
    }

    /// Whether a value meets a clause of its schema, if that is known.
    pub fn holds(&mut self, clause: &Clause, value: &Datum, schema: &Schema, owner: Owner) -> Option<bool> {
        match clause {
            Clause::Validation(expression) => self
                .evaluate(expression, Schema::unknown(), Setting { owner, subject: value })
                .boolean(),
            Clause::Constraint { operand, .. } => {
                let operand = match clause.operator() {
                    "in_range" if matches!(value, Datum::Range(..)) => self.value(operand, Schema::unknown(), owner),
                    "valid_values" | "in_range" => Datum::List(
                        operand
                            .as_list()?
                            .iter()
                            .map(|item| self.value(item, schema, owner))
                            .collect(),
                    ),
                    "length" | "min_length" | "max_length" | "pattern" => self.value(operand, Schema::unknown(), owner),
                    _ => self.value(operand, schema, owner),
                };
                self.operators.constraint(clause.operator(), value, &operand)
            }
        }
    }

    fn evaluate(&mut self, node: &Node, schema: &Schema, setting: Setting) -> Datum {
        if self.depth >= MOST_DEPTH {
            return Datum::Unknown;
        }
        self.depth += 1;
        let form = self.model.types.form(schema);
        let datum = match (Call::of(node, self.model.version(node.span())), form) {
            (Some(call), _) => match self.call(&call, schema, setting) {
                datum if datum.bulk() > MOST_BULK => Datum::Unknown,
                datum => self.model.types.typed(datum, schema),
            },
            (None, _) if node.scalar().is_some() => self.model.types.literal(node, schema),
            (None, Form::Primitive(Primitive::Range)) => self.model.types.literal(node, schema),
            (None, _) if node.as_list().is_some() => Datum::List(
                node.items()
                    .iter()
                    .map(|item| self.evaluate(item, form.entry(None), setting))
                    .collect(),
            ),
            (None, _) if self.model.types.scope.is_script_call(node) => Datum::Unknown,
            (None, _) => self.map(node, form, setting),
        };
        self.depth -= 1;
        datum
    }

    /// A record's properties that are left out have their defaults.
    fn map(&mut self, node: &Node, form: Form, setting: Setting) -> Datum {
        let mut entries = Vec::new();
        for entry in node.entries() {
            entries.push((
                self.model.types.literal(&entry.key, Schema::unknown()),
                self.evaluate(&entry.value, form.entry(entry.key.text()), setting),
            ));
        }
        if let Form::Record(members) = form {
            for (name, property) in members.properties.iter().filter(|(name, _)| node.get(name).is_none()) {
                let default = property.fixed.as_ref().or(property.default.as_ref());
                entries.extend(default.map(|default| {
                    (
                        Datum::Text(name.to_string()),
                        self.remembered(default, &property.schema, setting.owner)
                            .unwrap_or(Datum::Unknown),
                    )
                }));
            }
        }
        Datum::Map(entries)
    }

    fn call(&mut self, call: &Call, wanted: &Schema, setting: Setting) -> Datum {
        if matches!(call.function(), Function::GetInput | Function::GetProperty) {
            return self.read(call, call.node.span(), setting);
        }
        if call.function() != Function::Other {
            return Datum::Unknown;
        }
        // In a sum that gives a scalar, a string is a scalar of that type.
        let is_arithmetic = matches!(
            call.bare_name(),
            "sum" | "difference" | "product" | "quotient" | "remainder"
        );
        let gives_scalar = is_arithmetic && matches!(self.model.types.form(wanted), Form::Scalar(_));
        let mut arguments = Vec::new();
        for argument in call.arguments {
            let is_number = argument.is(ScalarKind::Integer) || argument.is(ScalarKind::Float);
            let schema = if gives_scalar && !is_number {
                wanted
            } else {
                Schema::unknown()
            };
            arguments.push(self.evaluate(argument, schema, setting));
        }
        match call.bare_name() {
            "value" => arguments
                .iter()
                .fold(setting.subject.clone(), |value, step| value.at(step)),
            name => self.operators.apply(name, &arguments),
        }
    }

    /// The value that a member of a node has, as far as it is known. None if it has none.
    pub fn member(&mut self, node: NodeId, member: &Member) -> Option<Datum> {
        let (property, written) = self.model.written(node, member)?;
        let mut values = written
            .into_iter()
            .map(|(value, owner)| self.value(value, &property.schema, owner));
        if member.is_list() {
            Some(Datum::List(values.collect()))
        } else {
            values.next()
        }
    }

    fn read(&mut self, call: &Call, span: Span, setting: Setting) -> Datum {
        let input = call.head().filter(|_| call.function() == Function::GetInput);
        if let Some(passed) = input.and_then(|name| self.model.arguments.get(name.as_str())) {
            let steps = call.arguments.iter().skip(1);
            return steps.fold(passed.clone(), |value, step| {
                value.at(&self.evaluate(step, Schema::unknown(), setting))
            });
        }
        let Read::Value {
            source: Some(source), ..
        } = self.model.topology.read(self.model.types, call, setting.owner)
        else {
            return Datum::Unknown;
        };
        self.assumes |= source.is_assumed;
        // Going into the written value first lets one part of a value read another.
        let (mut node, mut schema, mut steps) = (&source.value, &*source.schema, source.nested.as_slice());
        while let Some((step, rest)) = steps
            .split_first()
            .filter(|_| Call::of(node, self.model.version(node.span())).is_none())
        {
            let index = step
                .text()
                .filter(|_| step.is(ScalarKind::Integer))
                .and_then(|text| text.parse().ok());
            let Some(inner) = index
                .map(Step::Index)
                .or(step.text().map(Step::from))
                .and_then(|step| node.step(&step))
            else {
                break;
            };
            (node, schema, steps) = (inner, self.model.types.form(schema).entry(step.text()), rest);
        }
        let Some(whole) = self.remembered(node, schema, source.owner) else {
            self.cycles.push(span);
            return Datum::Unknown;
        };
        steps.iter().fold(whole, |value, step| {
            value.at(&self.evaluate(step, Schema::unknown(), setting))
        })
    }

    /// None if the value is being computed already.
    fn remembered(&mut self, node: &Node, schema: &Schema, owner: Owner) -> Option<Datum> {
        let key = (node.span(), owner);
        if let Some(known) = self.reads.get(&key) {
            let (datum, assumes) = known.as_ref()?;
            self.assumes |= assumes;
            return Some(datum.clone());
        }
        self.reads.insert(key, None);
        let assumed_before = std::mem::take(&mut self.assumes);
        let datum = Some(self.value(node, schema, owner))
            .filter(|datum| datum.bulk() <= MOST_BULK)
            .unwrap_or(Datum::Unknown);
        self.reads.insert(key, Some((datum.clone(), self.assumes)));
        self.assumes |= assumed_before;
        Some(datum)
    }
}
