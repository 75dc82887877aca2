//! Finds the things that an edit names. Each lookup refuses the edit, with a message, if the thing does not exist or
//! may not be changed.

use tela_tosca::ast::{TypeKind, Workflow};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{MappingEntry, NodeId, Relationship, SemanticModel};
use tela_yaml::Name;

use super::Editor;
use crate::edit::error::{EditResult, invalid};
use crate::edit::request::NameKind;
use crate::edit::wording::did_you_mean;

impl<'a> Editor<'a> {
    /// A workflow of the service. Refuses one that it inherits from a parent service.
    pub fn workflow(&self, name: &str) -> EditResult<&'a Workflow> {
        let Some(workflow) = self.model.topology.workflow(name) else {
            return invalid(format!("there is no workflow `{name}`"));
        };
        self.require_not_inherited(&workflow.name)?;
        Ok(workflow)
    }

    /// A node that the edit only refers to. It may be inherited from a parent service.
    pub fn node(&self, name: &str) -> EditResult<NodeId> {
        match self.model.topology.node_id(name) {
            Some(id) => Ok(id),
            None => invalid(format!("there is no node `{name}`")),
        }
    }

    /// A node that the edit changes, and that must therefore be defined in the entry file.
    pub fn editable_node(&self, name: &str) -> EditResult<NodeId> {
        let id = self.node(name)?;
        self.require_not_inherited(self.model.topology.name(id))?;
        Ok(id)
    }

    /// The name, at the place of its definition, of something that the edit changes.
    pub fn editable_definition(&self, kind: NameKind, name: &str) -> EditResult<&'a Name> {
        let defined = kind.defined_names(self.model.topology);
        let Some(&definition) = defined.iter().find(|defined| defined.as_str() == name) else {
            let hint = did_you_mean(name, defined.iter().map(|defined| defined.as_str()));
            return invalid(format!("there is no {} `{name}`{hint}", kind.noun()));
        };
        self.require_not_inherited(definition)?;
        Ok(definition)
    }

    /// The relationship that the requirement assignment at a position of a node makes.
    pub fn editable_relationship(&self, source: &str, position: usize) -> EditResult<&'a Relationship> {
        let node = self.editable_node(source)?;
        match self.model.topology.relationships_of(node).nth(position) {
            Some(relationship) => Ok(relationship),
            None => invalid(format!("`{source}` no longer has this requirement")),
        }
    }

    /// The substitution mapping at a position among all mappings.
    pub fn mapping_at(&self, position: usize) -> EditResult<&'a MappingEntry> {
        match self.model.topology.mapping_entries().get(position) {
            Some(mapping_entry) => Ok(mapping_entry),
            None => invalid("this mapping no longer exists"),
        }
    }

    /// A node type, by its name in the entry file.
    pub fn node_type(&self, name: &str) -> EditResult<TypeId> {
        match self.model.type_named(TypeKind::Node, name) {
            Some(id) => Ok(id),
            None => invalid(format!("there is no node type `{name}`")),
        }
    }

    /// Refuses a definition that comes from a parent service. It must be changed in the parent's own file.
    pub(super) fn require_not_inherited(&self, definition: &Name) -> EditResult {
        match self.model.inherited_from(definition) {
            Some(parent) => invalid(format!(
                "`{definition}` comes from `{}`; open that file to change it",
                parent.path
            )),
            None => Ok(()),
        }
    }
}

/// A type that an edit changes, by its name in the entry file. It may be defined in any file, but not be built in.
pub(crate) fn editable_type(model: SemanticModel, kind: TypeKind, name: &str) -> EditResult<TypeId> {
    match model.type_named(kind, name) {
        Some(id) if is_builtin_type(model, id) => {
            invalid(format!("`{name}` is built into Tela; derive a type from it instead"))
        }
        Some(id) => Ok(id),
        None => invalid(format!("there is no {} `{name}`", kind.noun())),
    }
}

pub(crate) fn is_builtin_type(model: SemanticModel, id: TypeId) -> bool {
    model.types.scope.file(model.types.name(id).span().file).is_builtin()
}
