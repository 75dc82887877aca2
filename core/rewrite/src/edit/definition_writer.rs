//! Writes new definitions of properties, parameters, capabilities and requirements, modelled on existing ones.

use tela_text::FileId;
use tela_text::collections::IndexMap;
use tela_tosca::ast::{Call, Clause, CountRange, FunctionKind, TypeKind};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Capability, CapabilitySelector, Requirement, Schema, Types, ValueShape};
use tela_yaml::{Path, Value};

use super::error::{EditResult, invalid};

/// The count of a requirement that takes exactly one target.
pub(super) const EXACTLY_ONE: CountRange = CountRange { min: 1, max: Some(1) };

/// The target of a substitution mapping that leads to an input or an output: `port` in 2.0, and `[port]` in 1.x.
pub fn mapping_to_parameter(name: &str, version: Version) -> Value {
    if version.language().maps_by_bare_name {
        Value::text(name)
    } else {
        Value::list_of_names([name])
    }
}

/// A function that reads an input: `{ $get_input: port }` in 2.0, and `{ get_input: port }` in 1.x.
pub(super) fn get_input(name: &str, version: Version) -> Value {
    Call::write("get_input", Value::text(name), version)
}

/// The definition of an input or an output in the entry file, for values of a schema. It has no constraints.
pub(super) fn parameter_definition(model: SemanticModel, schema: &Schema) -> Value {
    model
        .types
        .input_definition(&model.visible_types(TypeKind::Data), schema)
}

/// Adds `required: false` to a definition.
pub(super) fn mark_optional(definition: &mut Value) {
    definition.set_at_keys(&["required"], Value::literal(false));
}

/// Writes definitions for one file, in the TOSCA version of that file and with the names that it has for types.
pub(super) struct DefinitionWriter<'a> {
    types: &'a Types,
    version: Version,
    /// The types that the file can name, with their names there.
    type_names: IndexMap<TypeId, String>,
}

impl<'a> DefinitionWriter<'a> {
    pub fn new(model: SemanticModel<'a>, file: FileId) -> Self {
        let scope = &model.types.scope;
        let type_names = TypeKind::ALL
            .into_iter()
            .flat_map(|kind| scope.visible_types(file, kind));
        Self {
            types: model.types,
            version: scope.version(file),
            type_names: type_names.collect(),
        }
    }

    /// The name of a type in the file. If the file cannot name the type, this is the nearest ancestor that it can name.
    pub fn type_name(&self, id: TypeId) -> EditResult<Value> {
        match self.types.nearest_visible_name(&self.type_names, id) {
            Some(name) => Ok(Value::text(name)),
            None => invalid(format!(
                "the file of the substituted type does not import the type `{}`",
                self.types.name(id)
            )),
        }
    }

    /// The definition of a property, an attribute, an input or an output for values of a schema, without conditions.
    pub fn value_definition(&self, schema: &Schema) -> EditResult<Value> {
        // A data type with properties cannot be replaced by a primitive type, so the file must be able to name it.
        if let (Some(id), ValueShape::Record(_)) = (schema.data_type, self.types.shape(schema)) {
            self.type_name(id)?;
        }
        Ok(self.types.input_definition(&self.type_names, schema))
    }

    /// The definition of a property or an input that accepts only the values that all the schemas allow. The first
    /// schema gives the type.
    pub fn validated_definition(&self, schemas: &[&Schema]) -> EditResult<Value> {
        let mut definition = self.value_definition(schemas.first().copied().unwrap_or(Schema::unknown()))?;
        self.add_conditions(&mut definition, schemas);
        Ok(definition)
    }

    /// Writes the conditions of the schemas into a definition, as `constraints` in 1.x and as `validation` in 2.0. The
    /// conditions on the entries and keys of a collection go into its `entry_schema` and `key_schema`.
    pub fn add_conditions(&self, definition: &mut Value, schemas: &[&Schema]) {
        let mut conditions = self.conditions_of(schemas);
        match conditions.len() {
            0 => {}
            _ if !self.version.language().has_condition_expressions => {
                definition.set_at_keys(&["constraints"], Value::list(conditions));
            }
            1 => definition.set_at_keys(&["validation"], conditions.remove(0)),
            _ => definition.set_at_keys(&["validation"], Value::map([("$and", Value::list(conditions))])),
        }

        if let Some(entry_definition @ Value::Map { .. }) = definition.at_mut(&Path::of(&["entry_schema"])) {
            let entry_schemas: Vec<&Schema> = schemas.iter().filter_map(|schema| schema.entry.as_deref()).collect();
            self.add_conditions(entry_definition, &entry_schemas);
        }

        let key_schemas: Vec<&Schema> = schemas.iter().filter_map(|schema| schema.key.as_deref()).collect();
        if !key_schemas.is_empty()
            && let Ok(key_definition) = self.validated_definition(&key_schemas)
        {
            definition.set_at_keys(&["key_schema"], key_definition);
        }
    }

    /// The conditions of the schemas that can be written in the file, each once.
    fn conditions_of(&self, schemas: &[&Schema]) -> Vec<Value> {
        let mut conditions = Vec::new();
        for schema in schemas {
            // A data type that the file cannot name is replaced by an ancestor, which lacks that type's conditions.
            let replaced_type = schema.data_type.filter(|id| !self.type_names.contains_key(id));
            let clauses_of_type = replaced_type.iter().flat_map(|&id| &self.types[id].schema.clauses);
            for clause in clauses_of_type.chain(&schema.clauses) {
                if let Some(condition) = self.condition(clause)
                    && !conditions.contains(&condition)
                {
                    conditions.push(condition);
                }
            }
        }
        conditions
    }

    /// Returns `None` for a clause that is written for an incompatible version, or that reads other values, which the
    /// new definition could not reach. Such a clause is still checked at its old place.
    fn condition(&self, clause: &Clause) -> Option<Value> {
        let version = self.types.scope.version(clause.span().file);
        let mut calls = clause.nodes().flat_map(|node| Call::all_in(node, version));
        if !version.is_compatible_with(self.version) || calls.any(|call| call.function() != FunctionKind::Other) {
            return None;
        }
        Some(match clause {
            Clause::Constraint { operand, .. } => Value::map([(clause.operator(), Value::of(operand))]),
            Clause::Validation(expression) => Value::of(expression),
        })
    }

    /// The definition of a capability of the same type as an existing one.
    pub fn capability_definition(&self, original: &Capability) -> EditResult<Value> {
        match original.members.type_id {
            Some(id) => Ok(Value::map([("type", self.type_name(id)?)])),
            None => invalid(format!("the type of the capability `{}` is not known", original.name)),
        }
    }

    /// The definition of a requirement that needs the same as an existing one. `offered` is a capability that fulfils
    /// the original. Its type is used if the original names no capability type.
    pub fn requirement_definition(
        &self,
        original: &Requirement,
        offered: Option<&Capability>,
        count: CountRange,
    ) -> EditResult<Value> {
        let Some(capability_type) = self
            .wanted_capability_type(original)
            .or_else(|| offered?.members.type_id)
        else {
            return invalid(format!("it is not known what `{}` needs", original.name));
        };
        let mut definition = Value::map([("capability", self.type_name(capability_type)?)]);

        // The values of the relationship stay with the original, so the new requirement must not ask for any.
        let relationship_type = original
            .relationship
            .type_id
            .filter(|_| !original.relationship.needs_values());
        for (keyname, type_id) in [("node", original.node), ("relationship", relationship_type)] {
            if let Some(name) = type_id.and_then(|id| self.type_name(id).ok()) {
                definition.set_at_keys(&[keyname], name);
            }
        }
        if count != CountRange::default_in(self.version) {
            definition.set_at_keys(&[CountRange::keyname(self.version)], count.to_yaml());
        }
        Ok(definition)
    }

    fn wanted_capability_type(&self, requirement: &Requirement) -> Option<TypeId> {
        match &requirement.capability {
            CapabilitySelector::OfType(id) => Some(*id),
            CapabilitySelector::Named(name) => {
                self.types[requirement.node?]
                    .capabilities
                    .get(name.as_str())?
                    .members
                    .type_id
            }
            CapabilitySelector::Any => None,
        }
    }
}
