//! Computes values as far as they are known at design time, following `get_input` and `get_property`.

use tela_text::Span;
use tela_text::collections::HashMap;
use tela_yaml::{Node, ScalarKind, Step};

use super::{Access, MemberPath, NodeId, Owner, PathResolution, SemanticModel, ValueSource};
use crate::ast::{Call, Clause, FunctionKind};
use crate::types::{ConstValue, Operators, Primitive, Schema, ValueShape};

/// Values and calls that are nested deeper than this are unknown, so that the stack cannot overflow.
const MAX_DEPTH: usize = 200;
/// Results that are larger than this are unknown, since each function in a chain may double the size of its input.
const MAX_VALUE_SIZE: usize = 10_000;

/// Computes the values of expressions in one service. It caches each value that a function reads.
pub struct Evaluator<'a> {
    model: SemanticModel<'a>,
    /// Computes the functions whose result depends only on their arguments.
    pub operators: Operators<'a>,
    /// The values that have been read, by where each is written and whom it is evaluated for.
    cache: HashMap<(Span, Owner), CacheEntry>,
    depth: usize,
    /// Set when a result depends on the default of an input, which a deployment may replace. The caller resets it.
    pub used_input_default: bool,
    /// The calls that have been found to read their own result.
    pub cyclic_calls: Vec<Span>,
}

enum CacheEntry {
    /// The value is being computed, so reading it now would be a cycle.
    InProgress,
    Done {
        value: ConstValue,
        used_input_default: bool,
    },
}

/// What `SELF` and `$value` refer to in an expression.
#[derive(Clone, Copy)]
struct Environment<'e> {
    owner: Owner,
    /// The value that a `validation` clause is applied to.
    validated: &'e ConstValue,
    /// Whether a property that has no value reads as `null`, and not as unknown.
    is_unset_null: bool,
}

impl<'a> Evaluator<'a> {
    /// Creates an evaluator with an empty cache.
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            operators: Operators::new(model.types),
            cache: HashMap::default(),
            depth: 0,
            used_input_default: false,
            cyclic_calls: Vec::new(),
        }
    }

    /// The value of some YAML that may contain functions, where `schema` says what is expected.
    pub fn evaluate(&mut self, yaml: &Node, schema: &Schema, owner: Owner) -> ConstValue {
        self.evaluate_in(
            yaml,
            schema,
            Environment {
                owner,
                validated: &ConstValue::Unknown,
                is_unset_null: false,
            },
        )
    }

    /// The value of a house rule's condition, or of a part of it. A property that has no value is `null` there, so that
    /// a rule which demands a certain value is not met by leaving it out.
    pub fn evaluate_test(&mut self, yaml: &Node, owner: Owner) -> ConstValue {
        let environment = Environment {
            owner,
            validated: &ConstValue::Unknown,
            is_unset_null: true,
        };
        self.evaluate_in(yaml, Schema::unknown(), environment)
    }

    /// The value of a property of a node. Returns `None` if the property is not defined or has no value.
    pub fn property_value(&mut self, node: NodeId, member: &MemberPath) -> Option<ConstValue> {
        let (property, written) = self.model.property_with_values(node, member)?;
        let mut values = written
            .into_iter()
            .map(|(yaml, owner)| self.evaluate(yaml, &property.schema, owner));
        if member.is_list() {
            Some(ConstValue::List(values.collect()))
        } else {
            values.next()
        }
    }

    /// Whether a value satisfies a constraint or a validation clause of its schema, if that is known.
    pub fn satisfies(&mut self, clause: &Clause, value: &ConstValue, schema: &Schema, owner: Owner) -> Option<bool> {
        let operand = match clause {
            Clause::Constraint { operand, .. } => operand,
            Clause::Validation(expression) => {
                let environment = Environment {
                    owner,
                    validated: value,
                    is_unset_null: false,
                };
                return self.evaluate_in(expression, Schema::unknown(), environment).boolean();
            }
        };
        let operand = match clause.operator() {
            "in_range" if matches!(value, ConstValue::Range(..)) => self.evaluate(operand, Schema::unknown(), owner),
            "valid_values" | "in_range" => {
                let items = operand.as_list()?.iter().map(|item| self.evaluate(item, schema, owner));
                ConstValue::List(items.collect())
            }
            "length" | "min_length" | "max_length" | "pattern" => self.evaluate(operand, Schema::unknown(), owner),
            _ => self.evaluate(operand, schema, owner),
        };
        self.operators.meets_constraint(clause.operator(), value, &operand)
    }

    fn evaluate_in(&mut self, yaml: &Node, schema: &Schema, environment: Environment) -> ConstValue {
        if self.depth >= MAX_DEPTH {
            // How far a chain is followed depends on which values happen to be in the cache.
            self.model.topology.log(Access::Everything);
            return ConstValue::Unknown;
        }
        let types = self.model.types;
        let shape = types.shape(schema);

        self.depth += 1;
        let value = if let Some(call) = self.model.call_at(yaml) {
            let result = self.evaluate_call(&call, schema, environment);
            types.apply_schema(within_size_limit(result), schema)
        } else if yaml.scalar().is_some() || matches!(shape, ValueShape::Primitive(Primitive::Range)) {
            types.literal_value(yaml, schema)
        } else if let Some(items) = yaml.as_list() {
            let items = items
                .iter()
                .map(|item| self.evaluate_in(item, shape.entry_schema(None), environment));
            ConstValue::List(items.collect())
        } else if types.scope.is_script_call(yaml) {
            ConstValue::Unknown
        } else {
            self.evaluate_map(yaml, shape, environment)
        };
        self.depth -= 1;
        value
    }

    fn evaluate_map(&mut self, map: &Node, shape: ValueShape, environment: Environment) -> ConstValue {
        let mut entries = Vec::new();
        for entry in map.entries() {
            let key = self.model.types.literal_value(&entry.key, Schema::unknown());
            let value = self.evaluate_in(&entry.value, shape.entry_schema(entry.key.text()), environment);
            entries.push((key, value));
        }

        // The properties that a record leaves out have their defaults.
        if let ValueShape::Record(members) = shape {
            for (name, property) in &members.properties {
                if map.get(name).is_none()
                    && let Some(default) = property.fixed_or_default()
                {
                    let value = self.evaluate_cached(default, &property.schema, environment.owner);
                    entries.push((ConstValue::Text(name.to_string()), value.unwrap_or(ConstValue::Unknown)));
                }
            }
        }
        ConstValue::Map(entries)
    }

    fn evaluate_call(&mut self, call: &Call, expected: &Schema, environment: Environment) -> ConstValue {
        match call.function() {
            FunctionKind::GetInput | FunctionKind::GetProperty => self.evaluate_read(call, environment),
            FunctionKind::Other => {
                let arguments = self.evaluate_arguments(call, expected, environment);
                match call.bare_name() {
                    "value" => arguments
                        .iter()
                        .fold(environment.validated.clone(), |value, step| value.entry_at(step)),
                    name => self.operators.apply(name, &arguments),
                }
            }
            _ => ConstValue::Unknown,
        }
    }

    fn evaluate_arguments(&mut self, call: &Call, expected: &Schema, environment: Environment) -> Vec<ConstValue> {
        // Where arithmetic must give a scalar, an argument such as `2 GB` is a scalar of that type and not a string.
        let is_arithmetic = matches!(
            call.bare_name(),
            "sum" | "difference" | "product" | "quotient" | "remainder"
        );
        let gives_scalar = is_arithmetic && matches!(self.model.types.shape(expected), ValueShape::Scalar(_));

        let mut arguments = Vec::new();
        for argument in call.arguments {
            let is_number = argument.is(ScalarKind::Integer) || argument.is(ScalarKind::Float);
            let schema = if gives_scalar && !is_number {
                expected
            } else {
                Schema::unknown()
            };
            arguments.push(self.evaluate_in(argument, schema, environment));
        }
        arguments
    }

    /// Evaluates a call of `get_input` or `get_property`.
    fn evaluate_read(&mut self, call: &Call, environment: Environment) -> ConstValue {
        let model = self.model;
        if call.function() == FunctionKind::GetInput
            && let Some(argument) = call.head().and_then(|input| model.arguments.get(input.as_str()))
        {
            return self.select_part(argument.clone(), &call.arguments[1..], environment);
        }

        let PathResolution::Value {
            source: Some(source), ..
        } = model.topology.resolve_call(model.types, call, environment.owner)
        else {
            let is_null = environment.is_unset_null && self.reads_unset_property(call, environment.owner);
            return if is_null { ConstValue::Null } else { ConstValue::Unknown };
        };
        self.used_input_default |= source.is_input_default;

        let (yaml, schema, remaining_steps) = self.descend_into_yaml(&source);
        let Some(value) = self.evaluate_cached(yaml, schema, source.owner) else {
            self.cyclic_calls.push(call.node.span());
            return ConstValue::Unknown;
        };
        self.select_part(value, remaining_steps, environment)
    }

    fn reads_unset_property(&self, call: &Call, owner: Owner) -> bool {
        let SemanticModel { topology, types, .. } = self.model;
        let resolution = topology.resolve_path_with_deferred_target(types, call.function(), call.arguments, owner);
        call.function() == FunctionKind::GetProperty
            && matches!(resolution, (PathResolution::Value { source: None, .. }, None))
    }

    /// Follows as many of the nested steps of a path as possible in the YAML, before anything is evaluated. This lets
    /// one part of a value read another without making a cycle.
    ///
    /// Returns the YAML that was reached, its schema, and the steps that are left.
    fn descend_into_yaml<'s>(&self, source: &'s ValueSource) -> (&'s Node, &'s Schema, &'s [Node])
    where
        'a: 's,
    {
        let mut yaml = &source.value;
        let mut schema = &*source.schema;
        let mut steps = source.nested.as_slice();
        while let [step, rest @ ..] = steps
            && self.model.call_at(yaml).is_none()
            && let Some(child) = child_at(yaml, step)
        {
            yaml = child;
            schema = self.model.types.shape(schema).entry_schema(step.text());
            steps = rest;
        }
        (yaml, schema, steps)
    }

    /// Follows indexes and keys, which may be computed themselves, into a value.
    fn select_part(&mut self, mut value: ConstValue, steps: &[Node], environment: Environment) -> ConstValue {
        for step in steps {
            value = value.entry_at(&self.evaluate_in(step, Schema::unknown(), environment));
        }
        value
    }

    /// Returns `None` if the value is already being computed, which means that it depends on itself.
    fn evaluate_cached(&mut self, yaml: &Node, schema: &Schema, owner: Owner) -> Option<ConstValue> {
        let key = (yaml.span(), owner);
        match self.cache.get(&key) {
            Some(CacheEntry::InProgress) => {
                // Where a cycle is noticed depends on which of all its readers comes first.
                self.model.topology.log(Access::Everything);
                return None;
            }
            Some(CacheEntry::Done {
                value,
                used_input_default,
            }) => {
                self.used_input_default |= used_input_default;
                return Some(value.clone());
            }
            None => {}
        }

        self.cache.insert(key, CacheEntry::InProgress);
        let used_default_before = std::mem::take(&mut self.used_input_default);
        let value = within_size_limit(self.evaluate(yaml, schema, owner));
        self.cache.insert(
            key,
            CacheEntry::Done {
                value: value.clone(),
                used_input_default: self.used_input_default,
            },
        );
        self.used_input_default |= used_default_before;
        Some(value)
    }
}

fn within_size_limit(value: ConstValue) -> ConstValue {
    if value.size() > MAX_VALUE_SIZE {
        ConstValue::Unknown
    } else {
        value
    }
}

/// The item or the entry of `yaml` that a literal index or key selects.
pub(crate) fn child_at<'n>(yaml: &'n Node, step: &Node) -> Option<&'n Node> {
    let text = step.text()?;
    match text.parse() {
        Ok(index) if step.is(ScalarKind::Integer) => yaml.child(&Step::Index(index)),
        _ => yaml.child(&Step::from(text)),
    }
}
