//! New features for a node type, modelled on those of an inner node and spelt for the file that the type is in.

use super::editor::{Done, invalid};
use crate::grammar::Version;
use crate::model::{CountRange, TypeKind};
use crate::project::TypeId;
use crate::tables::IndexMap;
use crate::text::FileId;
use crate::topology::Facts;
use crate::types::{Capability, Form, Requirement, Schema, Types, Wanted};
use crate::yaml::Value;

pub(super) struct Definer<'a> {
    types: &'a Types,
    version: Version,
    /// The types that the file can name.
    names: IndexMap<TypeId, String>,
}

impl<'a> Definer<'a> {
    pub fn new(facts: Facts<'a>, file: FileId) -> Self {
        let (scope, kinds) = (&facts.types.scope, TypeKind::ALL);
        Self {
            types: facts.types,
            version: scope.version(file),
            names: kinds.into_iter().flat_map(|kind| scope.visible(file, kind)).collect(),
        }
    }

    /// The name of a type, or else of its nearest ancestor that has one here.
    pub fn name(&self, id: TypeId) -> Done<Value> {
        match self.types.nearest_name(&self.names, id) {
            Some(name) => Ok(Value::text(name)),
            None => {
                invalid(format!("the file of the substituted type does not import the type `{}`", self.types.name(id)))
            }
        }
    }

    /// A property, an attribute, an input or an output.
    pub fn value(&self, schema: &Schema) -> Done<Value> {
        if let (Some(id), Form::Record(_)) = (schema.data_type, self.types.form(schema)) {
            self.name(id)?;
        }
        Ok(self.types.input_definition(&self.names, schema))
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
