//! The inferred type of an expression, and how it compares with a schema or with another such type.

use std::sync::Arc;

use tela_tosca::types::{Schema, Types, ValueKinds, ValueShape};

/// What is known about the type of an expression.
///
/// The type of `{ $get_input: ports }` is declared by the definition of that input. That of `[80, 443]` is declared
/// nowhere, so only its kind and the type of its entries are known.
#[derive(Clone, Debug)]
pub(crate) struct ExpressionType {
    /// The kinds of value that the expression may give.
    pub kinds: ValueKinds,
    /// The declared type, or else the unknown schema.
    pub schema: Arc<Schema>,
    /// The type of the entries of a list or a map whose type is not declared.
    inferred_entry: Option<Box<ExpressionType>>,
}

impl ExpressionType {
    /// The type of an expression that may give any value.
    pub fn unknown() -> Self {
        Self::of_kinds(ValueKinds::ANY)
    }

    /// The type of an expression of which only the kinds are known.
    pub fn of_kinds(kinds: ValueKinds) -> Self {
        Self {
            kinds,
            schema: Schema::unknown().clone(),
            inferred_entry: None,
        }
    }

    /// The type that a schema declares.
    pub fn declared(types: &Types, schema: &Arc<Schema>) -> Self {
        Self {
            kinds: types.kinds(schema),
            schema: schema.clone(),
            inferred_entry: None,
        }
    }

    /// The type of a list or a map with entries of the given types.
    pub(super) fn collection(kinds: ValueKinds, entry_types: impl Iterator<Item = Self>) -> Self {
        Self {
            inferred_entry: entry_types.reduce(Self::union).map(Box::new),
            ..Self::of_kinds(kinds)
        }
    }

    /// The type of a value that is of this type or of the other.
    pub(super) fn union(self, other: Self) -> Self {
        let has_same_schema = self.schema.data_type == other.schema.data_type && self.schema.entry.is_none();
        let schema = if has_same_schema {
            self.schema
        } else {
            Schema::unknown().clone()
        };
        let inferred_entry = match (self.inferred_entry, other.inferred_entry) {
            (Some(first), Some(second)) => Some(Box::new(first.union(*second))),
            _ => None,
        };
        Self {
            kinds: self.kinds.or(other.kinds),
            schema,
            inferred_entry,
        }
    }

    pub fn is_declared(&self) -> bool {
        self.schema.data_type.is_some()
    }

    /// The type of the entries, if this is the type of a list or a map. Otherwise it is unknown.
    pub fn entry_type(&self, types: &Types) -> Self {
        match &self.inferred_entry {
            Some(entry) => Self::clone(entry),
            None => Self::declared(types, types.shape(&self.schema).entry_schema(None)),
        }
    }

    /// Whether a value of this type may be used where a schema is expected.
    pub fn fits(&self, types: &Types, expected: &Schema) -> bool {
        let entries_fit = match (&self.inferred_entry, types.shape(expected)) {
            (
                Some(entry),
                ValueShape::List(expected_entry)
                | ValueShape::Map {
                    entry: expected_entry, ..
                },
            ) => entry.fits(types, expected_entry),
            _ => true,
        };
        self.kinds.may_be(types.kinds(expected)) && types.is_assignable(&self.schema, expected) && entries_fit
    }

    /// Whether values of two types can be compared or combined.
    pub fn is_compatible_with(&self, other: &Self, types: &Types) -> bool {
        // Versions are among the special kinds, and may be written as numbers.
        let may_be = |first: ValueKinds, second: ValueKinds| {
            first.may_be(second) || (first == ValueKinds::FORMATTED_STRING && second.may_be(ValueKinds::NUMBER))
        };
        if !may_be(self.kinds, other.kinds) && !may_be(other.kinds, self.kinds) {
            return false;
        }
        if self.inferred_entry.is_some() || other.inferred_entry.is_some() {
            return self
                .entry_type(types)
                .is_compatible_with(&other.entry_type(types), types);
        }
        types.is_assignable(&self.schema, &other.schema) || types.is_assignable(&other.schema, &self.schema)
    }

    /// The type as a message names it: "a string", "a list with an integer in it" or "a `Port`".
    pub fn describe(&self, types: &Types) -> String {
        if let Some(entry) = &self.inferred_entry
            && entry.kinds != ValueKinds::ANY
        {
            let is_nested = entry.inferred_entry.is_some();
            let entry = if is_nested {
                entry.kinds.describe()
            } else {
                entry.describe(types)
            };
            return format!("{} with {entry} in it", self.kinds.describe());
        }

        let is_primitive = self.schema.entry.is_none()
            && self.kinds != ValueKinds::FORMATTED_STRING
            && self.schema.data_type.is_none_or(|id| types.scope.is_primitive_type(id));
        if is_primitive || !self.is_declared() {
            self.kinds.describe()
        } else {
            format!("a `{}`", types.describe_schema(&self.schema))
        }
    }
}
