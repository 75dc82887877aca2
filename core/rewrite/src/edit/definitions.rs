//! New features for a node type, modelled on those of an inner node and spelt for the file that the type is in.

use tela_text::FileId;
use tela_text::collections::IndexMap;
use tela_tosca::ast::{Call, Clause, CountRange, Function, TypeKind};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Capability, Form, Requirement, Schema, Types, Wanted};
use tela_yaml::{Path, Value};

use super::editor::{Done, invalid};

pub(super) struct Definer<'a> {
    types: &'a Types,
    version: Version,
    /// The types that the file can name.
    names: IndexMap<TypeId, String>,
}

impl<'a> Definer<'a> {
    pub fn new(model: SemanticModel<'a>, file: FileId) -> Self {
        let (scope, kinds) = (&model.types.scope, TypeKind::ALL);
        Self {
            types: model.types,
            version: scope.version(file),
            names: kinds.into_iter().flat_map(|kind| scope.visible(file, kind)).collect(),
        }
    }

    /// The name of a type, or else of its nearest ancestor that has one here.
    pub fn name(&self, id: TypeId) -> Done<Value> {
        match self.types.nearest_name(&self.names, id) {
            Some(name) => Ok(Value::text(name)),
            None => invalid(format!(
                "the file of the substituted type does not import the type `{}`",
                self.types.name(id)
            )),
        }
    }

    /// A property, an attribute, an input or an output.
    pub fn value(&self, schema: &Schema) -> Done<Value> {
        if let (Some(id), Form::Record(_)) = (schema.data_type, self.types.form(schema)) {
            self.name(id)?;
        }
        Ok(self.types.input_definition(&self.names, schema))
    }

    /// The same for a property or an input that takes only what all of some schemas allow. The first gives the type.
    pub fn validated(&self, schemas: &[&Schema]) -> Done<Value> {
        let mut definition = self.value(schemas.first().copied().unwrap_or(Schema::unknown()))?;
        self.add_conditions(&mut definition, schemas);
        Ok(definition)
    }

    /// Writes the conditions of some schemas into a definition, with those on their keys and entries.
    pub fn add_conditions(&self, definition: &mut Value, schemas: &[&Schema]) {
        let mut conditions = Vec::new();
        for schema in schemas {
            // A type that cannot be named here gives way to an ancestor, which lacks its conditions.
            let unnamed = schema.data_type.filter(|id| !self.names.contains_key(id));
            let of_type = unnamed.iter().flat_map(|&id| &self.types[id].schema.clauses);
            for condition in of_type
                .chain(&schema.clauses)
                .filter_map(|clause| self.condition(clause))
            {
                if !conditions.contains(&condition) {
                    conditions.push(condition);
                }
            }
        }
        match conditions.len() {
            0 => {}
            _ if !self.version.language().has_condition_expressions => {
                definition.put(&["constraints"], Value::list(conditions))
            }
            1 => definition.put(&["validation"], conditions.remove(0)),
            _ => definition.put(&["validation"], Value::map([("$and", Value::list(conditions))])),
        }
        let entries = Vec::from_iter(schemas.iter().filter_map(|schema| schema.entry.as_deref()));
        if let Some(entry @ Value::Map { .. }) = definition.at_mut(&Path::of(&["entry_schema"])) {
            self.add_conditions(entry, &entries);
        }
        let keys = Vec::from_iter(schemas.iter().filter_map(|schema| schema.key.as_deref()));
        if let Some(key) = self.validated_key(&keys) {
            definition.put(&["key_schema"], key);
        }
    }

    fn validated_key(&self, keys: &[&Schema]) -> Option<Value> {
        if keys.is_empty() {
            None
        } else {
            self.validated(keys).ok()
        }
    }

    /// None for a clause that reads other values, which are out of reach in the new place. It still holds in the old.
    fn condition(&self, clause: &Clause) -> Option<Value> {
        let version = self.types.scope.version(clause.span().file);
        let mut calls = clause.nodes().flat_map(|node| Call::all(node, version));
        if !version.is_compatible_with(self.version) || calls.any(|call| call.function() != Function::Other) {
            return None;
        }
        Some(match clause {
            Clause::Constraint { operand, .. } => Value::map([(clause.operator(), Value::of(operand))]),
            Clause::Validation(expression) => Value::of(expression),
        })
    }

    pub fn capability(&self, capability: &Capability) -> Done<Value> {
        match capability.members.of {
            Some(id) => Ok(Value::map([("type", self.name(id)?)])),
            None => invalid(format!("the type of the capability `{}` is not known", capability.name)),
        }
    }

    /// `offered` is a capability that fulfils it, for a requirement that names no capability type.
    pub fn requirement(&self, inner: &Requirement, offered: Option<&Capability>, count: CountRange) -> Done<Value> {
        let named = |name: &str| self.types[inner.node?].capabilities.get(name)?.members.of;
        let capability = match &inner.capability {
            Wanted::OfType(id) => Some(*id),
            Wanted::Named(name) => named(name),
            Wanted::Any => None,
        };
        let Some(capability) = capability.or_else(|| offered?.members.of) else {
            return invalid(format!("it is not known what `{}` needs", inner.name));
        };
        let mut definition = Value::map([("capability", self.name(capability)?)]);
        // The values of the relationship stay with the inner node, so the outer one must not ask for any.
        let relationship = inner.relationship.of.filter(|_| !inner.relationship.needs_values());
        for (keyname, id) in [("node", inner.node), ("relationship", relationship)] {
            if let Some(name) = id.and_then(|id| self.name(id).ok()) {
                definition.put(&[keyname], name);
            }
        }
        if count != CountRange::usual(self.version) {
            definition.put(&[CountRange::keyname(self.version)], count.written());
        }
        Ok(definition)
    }
}
