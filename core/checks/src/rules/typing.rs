//! Works out the type of what an expression gives, without computing it (2.0 section 10.2).

use std::sync::Arc;

use tela_tosca::ast::{Call, Function};
use tela_tosca::project::Lookup;
use tela_tosca::topology::{Owner, Read, Role, Site};
use tela_tosca::types::{DefinedSignature, Form, Kinds, Schema, Signature, Types, built_in};
use tela_yaml::{Node, ScalarKind};

use super::SemanticModel;

/// What is known about the type of an expression.
#[derive(Clone, Debug)]
pub(super) struct ExpressionType {
    pub kinds: Kinds,
    /// Unknown unless a definition declares the type.
    pub schema: Arc<Schema>,
    /// The type of the entries of a list or a map that no definition declares.
    inferred_entry: Option<Box<ExpressionType>>,
}

impl ExpressionType {
    pub fn of_kinds(kinds: Kinds) -> Self {
        Self {
            kinds,
            schema: Schema::unknown().clone(),
            inferred_entry: None,
        }
    }

    pub fn declared(types: &Types, schema: &Arc<Schema>) -> Self {
        Self {
            kinds: types.kinds(schema),
            schema: schema.clone(),
            inferred_entry: None,
        }
    }

    fn collection(kinds: Kinds, entries: impl Iterator<Item = Self>) -> Self {
        Self {
            inferred_entry: entries.reduce(Self::either).map(Box::new),
            ..Self::of_kinds(kinds)
        }
    }

    /// The type of a value that is of this type or of another.
    fn either(self, other: Self) -> Self {
        let is_same = self.schema.data_type == other.schema.data_type && self.schema.entry.is_none();
        let entries = self.inferred_entry.zip(other.inferred_entry);
        Self {
            kinds: self.kinds.or(other.kinds),
            schema: if is_same {
                self.schema
            } else {
                Schema::unknown().clone()
            },
            inferred_entry: entries.map(|(first, second)| Box::new(first.either(*second))),
        }
    }

    pub fn is_declared(&self) -> bool {
        self.schema.data_type.is_some()
    }

    pub fn entry(&self, types: &Types) -> Self {
        match &self.inferred_entry {
            Some(entry) => Self::clone(entry),
            None => Self::declared(types, types.form(&self.schema).entry(None)),
        }
    }

    /// Whether a value of this type may be used where a schema applies.
    pub fn fits(&self, types: &Types, wanted: &Schema) -> bool {
        let entries_fit = match (&self.inferred_entry, types.form(wanted)) {
            (Some(entry), Form::List(wanted) | Form::Map { entry: wanted, .. }) => entry.fits(types, wanted),
            _ => true,
        };
        self.kinds.may_be(types.kinds(wanted)) && types.is_assignable(&self.schema, wanted) && entries_fit
    }

    /// Whether values of two types can be compared or joined.
    pub fn is_like(&self, other: &Self, types: &Types) -> bool {
        // A version may be written as a number.
        let may_be = |a: Kinds, b: Kinds| a.may_be(b) || (a == Kinds::SPECIAL && b.may_be(Kinds::NUMBER));
        if !may_be(self.kinds, other.kinds) && !may_be(other.kinds, self.kinds) {
            return false;
        }
        if self.inferred_entry.is_some() || other.inferred_entry.is_some() {
            return self.entry(types).is_like(&other.entry(types), types);
        }
        types.is_assignable(&self.schema, &other.schema) || types.is_assignable(&other.schema, &self.schema)
    }

    /// "a string", "a list with an integer in it", "a `Port`"
    pub fn describe(&self, types: &Types) -> String {
        let is_plain = self.schema.entry.is_none()
            && self.kinds != Kinds::SPECIAL
            && self.schema.data_type.is_none_or(|id| types.scope.is_language_type(id));
        match &self.inferred_entry {
            Some(entry) if entry.kinds != Kinds::ANY => {
                let is_nested = entry.inferred_entry.is_some();
                let entry = if is_nested {
                    entry.kinds.describe()
                } else {
                    entry.describe(types)
                };
                format!("{} with {entry} in it", self.kinds.describe())
            }
            _ if is_plain || !self.is_declared() => self.kinds.describe(),
            _ => format!("a `{}`", types.describe(&self.schema)),
        }
    }
}

/// The ways to call a function.
pub(super) enum Callee<'a> {
    BuiltIn(Signature<Kinds>),
    Defined(&'a [DefinedSignature]),
}

/// Where expressions stand.
#[derive(Clone, Copy)]
pub(super) struct Typing<'a> {
    pub model: SemanticModel<'a>,
    pub owner: Owner,
    /// The schema of `$value`, in a validation clause.
    pub subject: Option<&'a Arc<Schema>>,
}

impl<'a> Typing<'a> {
    pub fn at(model: SemanticModel<'a>, site: &'a Site) -> Self {
        let subject = if let Role::Validation(schema) = &site.role {
            Some(schema)
        } else {
            None
        };
        Self {
            model,
            owner: site.owner,
            subject,
        }
    }

    pub fn kinds(self, node: &Node) -> Kinds {
        self.type_of(node).kinds
    }

    pub fn type_of(self, node: &Node) -> ExpressionType {
        if let Some(call) = Call::of(node, self.model.version(node.span())) {
            return self.result(&call);
        }
        match node.scalar() {
            None if self.model.types.scope.is_script_call(node) => ExpressionType::of_kinds(Kinds::ANY),
            None if node.as_list().is_some() => {
                ExpressionType::collection(Kinds::LIST, node.items().iter().map(|item| self.type_of(item)))
            }
            None => ExpressionType::collection(
                Kinds::MAP,
                node.entries().iter().map(|entry| self.type_of(&entry.value)),
            ),
            Some((_, ScalarKind::Null)) => ExpressionType::of_kinds(Kinds::NULL),
            Some((_, ScalarKind::Boolean)) => ExpressionType::of_kinds(Kinds::BOOLEAN),
            Some((_, ScalarKind::Integer)) => ExpressionType::of_kinds(Kinds::INTEGER),
            Some((_, ScalarKind::Float)) => ExpressionType::of_kinds(Kinds::FLOAT),
            Some((_, ScalarKind::String)) => ExpressionType::of_kinds(Kinds::WRITTEN),
        }
    }

    /// A function that a file defines takes the place of a built-in one.
    pub fn callee(self, call: &Call) -> Lookup<Callee<'a>> {
        let (types, file) = (self.model.types, call.name.span().file);
        let name = call.bare_name().split('$').next().unwrap_or_default();
        match (
            types.scope.function(file, name),
            built_in(name, types.scope.version(file)),
        ) {
            (Lookup::Found(function), _) => Lookup::Found(Callee::Defined(
                types.functions.get(&function.name.span()).map_or(&[], Vec::as_slice),
            )),
            (_, Some(signature)) => Lookup::Found(Callee::BuiltIn(signature)),
            (Lookup::Undefined, None) if types.scope.dialect(file).has_function(name) => Lookup::Unknown,
            (Lookup::Unknown, None) => Lookup::Unknown,
            (Lookup::Undefined, None) => Lookup::Undefined,
        }
    }

    /// What a call of `$value` reads, in a validation clause.
    pub fn read_subject(self, call: &Call) -> Read {
        match self.subject {
            Some(subject) if call.bare_name() == "value" => {
                self.model.topology.read_part(self.model.types, subject, call.arguments)
            }
            _ => Read::Unknown,
        }
    }

    fn result(self, call: &Call) -> ExpressionType {
        match (call.function(), self.callee(call)) {
            (Function::GetInput | Function::GetProperty | Function::GetAttribute, _) => self.path_result(call),
            (_, Lookup::Found(Callee::Defined(signatures))) => self.defined_result(call, signatures),
            (_, Lookup::Found(Callee::BuiltIn(signature))) => self
                .built_in_result(call)
                .unwrap_or_else(|| ExpressionType::of_kinds(signature.result)),
            _ => ExpressionType::of_kinds(Kinds::ANY),
        }
    }

    fn path_result(self, call: &Call) -> ExpressionType {
        let read = self.model.read_path(call.function(), call.arguments, self.owner);
        match (read, self.model.path_to_each(call)) {
            (Read::Unknown, Some(path)) => {
                let each = self.of_read(self.model.read_path(call.function(), &path, self.owner));
                // Processors differ on whether lists that `ALL` gathers are merged into one.
                let entry = Some(each).filter(|each| !each.kinds.may_be(Kinds::LIST));
                ExpressionType::collection(Kinds::LIST, entry.into_iter())
            }
            (read, _) => self.of_read(read),
        }
    }

    fn of_read(self, read: Read) -> ExpressionType {
        let types = self.model.types;
        match read {
            Read::Value {
                schema,
                may_be_list: true,
                ..
            } => ExpressionType::of_kinds(types.kinds(&schema).or(Kinds::LIST)),
            Read::Value { schema, .. } => ExpressionType::declared(types, &schema),
            Read::Unknown | Read::Fault(_) => ExpressionType::of_kinds(Kinds::ANY),
        }
    }

    /// The result of any signature that may take the arguments.
    fn defined_result(self, call: &Call, signatures: &[DefinedSignature]) -> ExpressionType {
        let types = self.model.types;
        let given: Vec<ExpressionType> = call.arguments.iter().map(|argument| self.type_of(argument)).collect();
        let may_take = |signature: &&DefinedSignature| {
            let fits = |(index, given): (usize, &ExpressionType)| {
                signature.argument(index).is_none_or(|wanted| given.fits(types, wanted))
            };
            signatures.len() == 1 || (signature.takes(given.len()) && given.iter().enumerate().all(fits))
        };
        let results = signatures
            .iter()
            .filter(may_take)
            .map(|signature| ExpressionType::declared(types, &signature.result));
        results
            .reduce(ExpressionType::either)
            .unwrap_or(ExpressionType::of_kinds(Kinds::ANY))
    }

    /// The result of a function whose type depends on its arguments. None where the signature says all that is known.
    fn built_in_result(self, call: &Call) -> Option<ExpressionType> {
        let types = self.model.types;
        let arguments = || call.arguments.iter().map(|argument| self.type_of(argument));
        match call.name.as_str() {
            "$value" => Some(self.of_read(self.read_subject(call))),
            "$available_allocation" => {
                let capacity = self.of_read(self.model.read_path(Function::GetProperty, call.arguments, self.owner));
                Some(capacity).filter(|capacity| capacity.kinds.is_within(Kinds::AMOUNT))
            }
            "$concat" | "$union" | "$intersection" => {
                let parts: Vec<ExpressionType> = arguments().collect();
                let has_list = parts.iter().any(|part| part.kinds == Kinds::LIST);
                let has_text = parts.iter().any(|part| !part.kinds.may_be(Kinds::LIST));
                let entries = parts.iter().map(|part| part.entry(types));
                match (has_list, has_text) {
                    (true, false) => Some(ExpressionType::collection(Kinds::LIST, entries)),
                    (false, true) if call.bare_name() == "concat" => Some(ExpressionType::of_kinds(Kinds::WRITTEN)),
                    _ => None,
                }
            }
            "$sum" | "$difference" | "$product" | "$remainder" => arithmetic_result(arguments().collect()),
            "$quotient" => match arguments().next()? {
                dividend if dividend.kinds.is_within(Kinds::NUMBER) => Some(ExpressionType::of_kinds(Kinds::FLOAT)),
                dividend => arithmetic_result(vec![dividend]),
            },
            _ => None,
        }
    }
}

/// A scalar among the operands makes the result one, and otherwise a float does.
fn arithmetic_result(operands: Vec<ExpressionType>) -> Option<ExpressionType> {
    let all_are = |kinds: Kinds| operands.iter().all(|operand| operand.kinds.is_within(kinds));
    let any_is = |kinds: Kinds| operands.iter().any(|operand| operand.kinds == kinds);
    if let Some(scalar) = operands.iter().find(|operand| operand.kinds == Kinds::SCALAR) {
        Some(scalar.clone())
    } else if operands.first()?.kinds == Kinds::WRITTEN {
        Some(ExpressionType::of_kinds(Kinds::SCALAR))
    } else if all_are(Kinds::INTEGER) {
        Some(ExpressionType::of_kinds(Kinds::INTEGER))
    } else if all_are(Kinds::NUMBER) && any_is(Kinds::FLOAT) {
        Some(ExpressionType::of_kinds(Kinds::FLOAT))
    } else {
        None
    }
}
