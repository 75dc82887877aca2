//! What a value must look like.

use std::sync::{Arc, LazyLock};

use tela_yaml::Node;

use super::{Members, Primitive, Types, Units};
use crate::ast::{Call, Clause};
use crate::grammar::Version;
use crate::project::TypeId;

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub data_type: Option<TypeId>,
    pub key: Option<Arc<Schema>>,
    pub entry: Option<Arc<Schema>>,
    /// The conditions of this definition and of those that it refines. The data type has its own.
    pub clauses: Vec<Clause>,
    /// Conditions that it inherits by the specification, and that tools for 1.x drop, since it was written anew.
    pub replaced_clauses: Vec<Clause>,
    /// The properties of the data type, where the definition refines them.
    pub members: Option<Arc<Members>>,
}

/// A schema with its data type looked into.
#[derive(Clone, Copy, Debug)]
pub enum Form<'a> {
    /// Anything fits.
    Unknown,
    Primitive(Primitive),
    Scalar(&'a Units),
    List(&'a Arc<Schema>),
    Map {
        key: &'a Arc<Schema>,
        entry: &'a Arc<Schema>,
    },
    Record(&'a Members),
}

impl<'a> Form<'a> {
    /// The schema of an item, or of the entry or property with a key.
    pub fn entry(self, key: Option<&str>) -> &'a Arc<Schema> {
        match self {
            Self::List(entry) | Self::Map { entry, .. } => entry,
            Self::Record(members) => key
                .and_then(|key| members.properties.get(key))
                .map_or(Schema::unknown(), |property| &property.schema),
            _ => Schema::unknown(),
        }
    }
}

impl Schema {
    pub fn unknown() -> &'static Arc<Self> {
        static UNKNOWN: LazyLock<Arc<Schema>> = LazyLock::new(Arc::default);
        &UNKNOWN
    }
}

impl Types {
    pub fn form<'a>(&'a self, schema: &'a Schema) -> Form<'a> {
        let Some(data_type) = schema.data_type.map(|id| &self[id]) else {
            return Form::Unknown;
        };
        let or_inherited = |stated: &'a Option<Arc<Schema>>, inherited: &'a Option<Arc<Schema>>| {
            stated.as_ref().or(inherited.as_ref()).unwrap_or(Schema::unknown())
        };
        let entry = or_inherited(&schema.entry, &data_type.schema.entry);
        match data_type.primitive {
            Some(Primitive::List) => Form::List(entry),
            Some(Primitive::Map) => Form::Map {
                key: or_inherited(&schema.key, &data_type.schema.key),
                entry,
            },
            Some(Primitive::Scalar) => Form::Scalar(&data_type.units),
            Some(primitive) => Form::Primitive(primitive),
            None if data_type.members.properties.is_empty() => Form::Unknown,
            None => Form::Record(schema.members.as_ref().unwrap_or(&data_type.members)),
        }
    }

    /// All the conditions on a value.
    pub fn clauses<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = &'a Clause> {
        schema
            .data_type
            .iter()
            .flat_map(|&id| &self[id].schema.clauses)
            .chain(&schema.clauses)
    }

    /// The values that a schema allows, where a condition lists them.
    pub fn choices<'a>(&'a self, schema: &'a Schema) -> Option<&'a [Node]> {
        let listed = |clause: &'a Clause| match clause {
            Clause::Constraint { operand, .. } => operand.as_list().filter(|_| clause.operator() == "valid_values"),
            Clause::Validation(node) => match Call::of(node, Version::V2_0)? {
                Call {
                    name,
                    arguments: [subject, list],
                    ..
                } if name.as_str() == "$valid_values" => {
                    let subject = Call::of(subject, Version::V2_0)?;
                    list.as_list()
                        .filter(|_| subject.bare_name() == "value" && subject.arguments.is_empty())
                }
                _ => None,
            },
        };
        self.clauses(schema).filter_map(listed).last()
    }

    /// The type for a reader: `list of string`.
    pub fn describe(&self, schema: &Schema) -> String {
        let name = schema.data_type.map_or("any", |id| self.name(id));
        schema
            .entry
            .as_ref()
            .map_or(name.to_owned(), |entry| format!("{name} of {}", self.describe(entry)))
    }

    /// Whether values of one schema can be used where another is wanted. Conditions are not compared.
    pub fn is_assignable(&self, given: &Schema, wanted: &Schema) -> bool {
        let is_related = || {
            given
                .data_type
                .zip(wanted.data_type)
                .is_none_or(|(given, wanted)| self.is_a(given, wanted))
        };
        let (mut given_form, mut wanted_form) = (self.form(given), self.form(wanted));
        if let (Form::Record(_), Form::Record(_)) = (given_form, wanted_form) {
            return is_related();
        }
        // A list type may be its own entry, so only one level is compared.
        if let (Form::List(a), Form::List(b)) | (Form::Map { entry: a, .. }, Form::Map { entry: b, .. }) =
            (given_form, wanted_form)
        {
            (given_form, wanted_form) = (self.form(a), self.form(b));
        }
        match (given_form, wanted_form) {
            (Form::Unknown, _) | (_, Form::Unknown) => true,
            (Form::Primitive(given), Form::Primitive(wanted)) => {
                given == wanted || (given, wanted) == (Primitive::Integer, Primitive::Float)
            }
            (Form::Scalar(given), Form::Scalar(wanted)) => given.names().any(|unit| wanted.factor(unit).is_some()),
            (given, wanted) => std::mem::discriminant(&given) == std::mem::discriminant(&wanted),
        }
    }
}
