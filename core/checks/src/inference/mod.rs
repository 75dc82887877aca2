//! Works out the type of an expression without evaluating it (2.0 section 10.2).
//!
//! [`TypeInference`] follows the calls in an expression. Its result is an [`ExpressionType`], which can be compared
//! with a schema or with the type of another expression.

mod expression_type;

use std::sync::Arc;

pub(crate) use expression_type::ExpressionType;
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::project::Lookup;
use tela_tosca::topology::{Owner, PathResolution, SemanticModel, ValueRole, ValueSite};
use tela_tosca::types::{DefinedSignature, Schema, Signature, ValueKinds, built_in_signature};
use tela_yaml::{Node, ScalarKind};

/// The signatures of the function that a call names.
pub(crate) enum CalledFunction<'a> {
    BuiltIn(Signature<ValueKinds>),
    /// A function that a file defines under `functions`.
    Defined(&'a [DefinedSignature]),
}

/// Infers the types of the expressions at one place in a service.
#[derive(Clone, Copy)]
pub(crate) struct TypeInference<'a> {
    pub model: SemanticModel<'a>,
    /// What `SELF` refers to.
    pub owner: Owner,
    /// The schema of `$value`. It is `None` outside a validation clause.
    pub validated_schema: Option<&'a Arc<Schema>>,
}

impl<'a> TypeInference<'a> {
    /// Prepares for expressions that are outside any validation clause.
    pub fn new(model: SemanticModel<'a>, owner: Owner) -> Self {
        Self {
            model,
            owner,
            validated_schema: None,
        }
    }

    /// Prepares for the expressions in the value at a site.
    pub fn at(model: SemanticModel<'a>, site: &'a ValueSite) -> Self {
        let validated_schema = match &site.role {
            ValueRole::Validation(schema) => Some(schema),
            _ => None,
        };
        Self {
            model,
            owner: site.owner,
            validated_schema,
        }
    }

    /// The kinds of value that an expression may give.
    pub fn kinds_of(self, expression: &Node) -> ValueKinds {
        self.type_of(expression).kinds
    }

    pub fn type_of(self, expression: &Node) -> ExpressionType {
        if let Some(call) = Call::from_node(expression, self.model.version_at(expression.span())) {
            return self.result_type(&call);
        }
        if let Some((_, scalar_kind)) = expression.scalar() {
            return ExpressionType::of_kinds(match scalar_kind {
                ScalarKind::Null => ValueKinds::NULL,
                ScalarKind::Boolean => ValueKinds::BOOLEAN,
                ScalarKind::Integer => ValueKinds::INTEGER,
                ScalarKind::Float => ValueKinds::FLOAT,
                ScalarKind::String => ValueKinds::STRING_LIKE,
            });
        }
        if self.model.types.scope.is_script_call(expression) {
            ExpressionType::unknown()
        } else if let Some(items) = expression.as_list() {
            ExpressionType::collection(ValueKinds::LIST, items.iter().map(|item| self.type_of(item)))
        } else {
            let entries = expression.entries().iter();
            ExpressionType::collection(ValueKinds::MAP, entries.map(|entry| self.type_of(&entry.value)))
        }
    }

    /// Looks up the function that a call names. A function that a file defines hides a built-in one.
    pub fn called_function(self, call: &Call) -> Lookup<CalledFunction<'a>> {
        let types = self.model.types;
        let file = call.name.span().file;
        // A second `$` starts a suffix that only keeps the keys of a map apart, as in `$concat$1`.
        let name = call.bare_name().split('$').next().unwrap_or_default();

        let definition = types.scope.function(file, name);
        match (definition, built_in_signature(name, types.scope.version(file))) {
            (Lookup::Found(function), _) => {
                let signatures = types.functions.get(&function.name.span());
                Lookup::Found(CalledFunction::Defined(signatures.map_or(&[], Vec::as_slice)))
            }
            (_, Some(signature)) => Lookup::Found(CalledFunction::BuiltIn(signature)),
            (Lookup::Undefined, None) if types.scope.dialect(file).has_function(name) => Lookup::Unknown,
            (Lookup::Unknown, None) => Lookup::Unknown,
            (Lookup::Undefined, None) => Lookup::Undefined,
        }
    }

    /// Follows the path of a call of `$value` into the value that is being validated.
    pub fn read_validated_value(self, call: &Call) -> PathResolution {
        match self.validated_schema {
            Some(schema) if call.bare_name() == "value" => {
                self.model
                    .topology
                    .resolve_nested_steps(self.model.types, schema, call.arguments)
            }
            _ => PathResolution::Unknown,
        }
    }

    fn result_type(self, call: &Call) -> ExpressionType {
        match (call.function(), self.called_function(call)) {
            (FunctionKind::GetInput | FunctionKind::GetProperty | FunctionKind::GetAttribute, _) => {
                self.type_at_end_of_path(call)
            }
            (_, Lookup::Found(CalledFunction::Defined(signatures))) => self.defined_result_type(call, signatures),
            (_, Lookup::Found(CalledFunction::BuiltIn(signature))) => self
                .result_type_from_arguments(call)
                .unwrap_or_else(|| ExpressionType::of_kinds(signature.result)),
            _ => ExpressionType::unknown(),
        }
    }

    fn type_at_end_of_path(self, call: &Call) -> ExpressionType {
        let read = self.model.resolve_path(call.function(), call.arguments, self.owner);
        let (PathResolution::Unknown, Some(path_to_item)) = (&read, self.model.path_to_one_item(call)) else {
            return self.type_of_read(read);
        };

        // The path has `ALL`, so it gathers a list. If the items are lists too, processors differ on whether they are
        // merged into one, and the type of the items is unknown.
        let item_type = self.type_of_read(self.model.resolve_path(call.function(), &path_to_item, self.owner));
        let known_item_type = (!item_type.kinds.may_be(ValueKinds::LIST)).then_some(item_type);
        ExpressionType::collection(ValueKinds::LIST, known_item_type.into_iter())
    }

    fn type_of_read(self, read: PathResolution) -> ExpressionType {
        let types = self.model.types;
        match read {
            PathResolution::Value {
                schema,
                may_be_list: true,
                ..
            } => ExpressionType::of_kinds(types.kinds(&schema).or(ValueKinds::LIST)),
            PathResolution::Value { schema, .. } => ExpressionType::declared(types, &schema),
            PathResolution::Unknown | PathResolution::Error(_) => ExpressionType::unknown(),
        }
    }

    /// The union of the result types of all signatures that may take the arguments of a call.
    fn defined_result_type(self, call: &Call, signatures: &[DefinedSignature]) -> ExpressionType {
        let types = self.model.types;
        let argument_types = self.argument_types(call);
        let takes_arguments = |signature: &DefinedSignature| {
            signature.accepts_count(argument_types.len())
                && argument_types.iter().enumerate().all(|(index, argument_type)| {
                    signature
                        .argument(index)
                        .is_none_or(|expected| argument_type.fits(types, expected))
                })
        };
        signatures
            .iter()
            .filter(|signature| signatures.len() == 1 || takes_arguments(signature))
            .map(|signature| ExpressionType::declared(types, &signature.result))
            .reduce(ExpressionType::union)
            .unwrap_or_else(ExpressionType::unknown)
    }

    /// The type of each argument of a call.
    pub fn argument_types(self, call: &Call) -> Vec<ExpressionType> {
        call.arguments.iter().map(|argument| self.type_of(argument)).collect()
    }

    /// The result type of a built-in function such as `$sum`, which depends on its arguments.
    ///
    /// Returns `None` if nothing more is known than what the function's signature says.
    fn result_type_from_arguments(self, call: &Call) -> Option<ExpressionType> {
        match call.name.as_str() {
            "$value" => Some(self.type_of_read(self.read_validated_value(call))),
            "$available_allocation" => {
                let capacity = self.type_of_read(self.model.resolve_path(
                    FunctionKind::GetProperty,
                    call.arguments,
                    self.owner,
                ));
                capacity.kinds.is_within(ValueKinds::AMOUNT).then_some(capacity)
            }
            "$concat" | "$union" | "$intersection" => self.combined_type(call),
            "$sum" | "$difference" | "$product" | "$remainder" => arithmetic_result_type(&self.argument_types(call)),
            "$quotient" => {
                let dividend = self.type_of(call.arguments.first()?);
                if dividend.kinds.is_within(ValueKinds::NUMBER) {
                    Some(ExpressionType::of_kinds(ValueKinds::FLOAT))
                } else {
                    arithmetic_result_type(&[dividend])
                }
            }
            _ => None,
        }
    }

    /// The result type of a function that combines lists into a list, or, as `$concat` also does, strings into a string.
    fn combined_type(self, call: &Call) -> Option<ExpressionType> {
        let parts = self.argument_types(call);
        let has_list = parts.iter().any(|part| part.kinds == ValueKinds::LIST);
        let has_text = parts.iter().any(|part| !part.kinds.may_be(ValueKinds::LIST));
        if has_list && !has_text {
            let entry_types = parts.iter().map(|part| part.entry_type(self.model.types));
            Some(ExpressionType::collection(ValueKinds::LIST, entry_types))
        } else if has_text && !has_list && call.bare_name() == "concat" {
            Some(ExpressionType::of_kinds(ValueKinds::STRING_LIKE))
        } else {
            None
        }
    }
}

/// The result is a scalar such as `2 GB` if any operand is one. Otherwise it is a float if any operand is a float.
fn arithmetic_result_type(operands: &[ExpressionType]) -> Option<ExpressionType> {
    let all_are = |kinds: ValueKinds| operands.iter().all(|operand| operand.kinds.is_within(kinds));
    let any_is = |kinds: ValueKinds| operands.iter().any(|operand| operand.kinds == kinds);
    if let Some(scalar) = operands.iter().find(|operand| operand.kinds == ValueKinds::SCALAR) {
        Some(scalar.clone())
    } else if operands.first()?.kinds == ValueKinds::STRING_LIKE {
        Some(ExpressionType::of_kinds(ValueKinds::SCALAR))
    } else if all_are(ValueKinds::INTEGER) {
        Some(ExpressionType::of_kinds(ValueKinds::INTEGER))
    } else if all_are(ValueKinds::NUMBER) && any_is(ValueKinds::FLOAT) {
        Some(ExpressionType::of_kinds(ValueKinds::FLOAT))
    } else {
        None
    }
}
