//! The name that each definition has in the resolved service, however a use of it is spelt.
//!
//! Every name passes through here, so that the [`Renaming`](crate::resolved::Renaming) of the options applies to it.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::ServiceResolver;
use crate::ast::TypeKind;
use crate::project::TypeId;
use crate::resolved::{MemberNamespace, NodeOrGroup};
use crate::types::{CapabilitySelector, Members, Property};

/// The root types of 1.x that add nothing to the types that derive from them. 2.0 does not have them.
const EMPTY_ROOTS: [&str; 4] = [
    "tosca.capabilities.Root",
    "tosca.datatypes.Root",
    "tosca.interfaces.Root",
    "tosca.policies.Root",
];

/// The names of templates, groups, workflows and parameters.
impl ServiceResolver<'_> {
    /// The name of a template, a parameter or the like. `definition` is its name at the place where it is defined.
    pub(super) fn name(&self, definition: &Name) -> String {
        self.options.renaming.name(definition)
    }

    /// The text of a name for which no definition was found.
    pub(super) fn unresolved_name<'n>(&'n self, written: &'n Node) -> &'n str {
        let renamed = self.options.renaming.new_unresolved_name(written.span());
        renamed.or(written.text()).unwrap_or_default()
    }

    /// If a node and a group have the same name, the name means the node.
    pub(super) fn node_or_group(&self, name: &str) -> NodeOrGroup {
        match (self.model.topology.node_id(name), self.groups.get(name)) {
            (Some(id), _) => NodeOrGroup::Node(self.name(self.model.topology.name(id))),
            (None, Some(group)) => NodeOrGroup::Group(self.name(&group.name)),
            (None, None) => NodeOrGroup::Unresolved(name.to_owned()),
        }
    }

    pub(super) fn workflow_name(&self, name: &str) -> String {
        let mut workflows = self.model.topology.service.workflows.iter();
        match workflows.find(|workflow| workflow.name.as_str() == name) {
            Some(workflow) => self.name(&workflow.name),
            None => name.to_owned(),
        }
    }

    /// The name of an input or an output of an operation. A template may add one that has no `definition`.
    pub(super) fn parameter_name(&self, definition: Option<&Arc<Property>>, written: &Name) -> String {
        match definition {
            Some(definition) => self.name(definition.original_name()),
            None => self.unresolved_name(written.node()).to_owned(),
        }
    }
}

/// The names of members. In these methods, `owner` is the type that has the member.
impl ServiceResolver<'_> {
    pub(super) fn member_name(&self, namespace: MemberNamespace, owner: Option<TypeId>, name: &str) -> String {
        let renaming = &self.options.renaming;
        let renamed = renaming.new_member_name(self.model.types, namespace, &[owner], name);
        renamed.unwrap_or(name).to_owned()
    }

    /// The text of the name of a capability or a requirement, for use in a path step.
    ///
    /// If `owner` defines it, the text is unchanged, and the step applies any renaming. Otherwise a node that is chosen
    /// later may still have it, so it counts as [unresolved](Self::unresolved_name).
    pub(super) fn port_text<'n>(
        &'n self,
        namespace: MemberNamespace,
        owner: Option<TypeId>,
        written: &'n Node,
    ) -> &'n str {
        let text = written.text().unwrap_or_default();
        let is_defined = owner.is_some_and(|id| match namespace {
            MemberNamespace::Capability => self.model.types[id].capabilities.contains_key(text),
            _ => self.model.types[id].requirements.contains_key(text),
        });
        if is_defined {
            text
        } else {
            self.unresolved_name(written)
        }
    }

    /// The name of a property or an attribute among some members.
    pub(super) fn value_name(&self, members: Option<&Members>, written: &Node) -> String {
        let text = written.text().unwrap_or_default();
        let Some(definition) = members.and_then(|members| members.attribute(text)) else {
            return self.unresolved_name(written).to_owned();
        };
        // A capability or relationship definition may add a member that no type has. That is renamed by its definition.
        match self.options.renaming.new_name(definition.original_name()) {
            Some(new) => new.to_owned(),
            None => self.member_name(
                MemberNamespace::Value,
                members.and_then(|members| members.type_id),
                text,
            ),
        }
    }

    /// The name of an interface. In 1.x, an interface that has no type may be named after an interface type.
    pub(super) fn interface_name(&self, owner: Option<TypeId>, interface: Option<&Members>, written: &Name) -> String {
        match interface.and_then(|interface| interface.type_id) {
            Some(_) => self.member_name(MemberNamespace::Interface, owner, written),
            None => self.unresolved_name(written.node()).to_owned(),
        }
    }

    /// The name of an operation of an interface.
    pub(super) fn operation_name(&self, owner: Option<TypeId>, interface: Option<&Members>, written: &Name) -> String {
        interface
            .and_then(|interface| self.defined_operation_name(owner, interface, written))
            .unwrap_or_else(|| self.unresolved_name(written.node()).to_owned())
    }

    /// The name of an operation. Returns `None` unless the interface has a known type and defines the operation.
    pub(super) fn defined_operation_name(
        &self,
        owner: Option<TypeId>,
        interface: &Members,
        name: &str,
    ) -> Option<String> {
        let (definition, _) = interface.operations.get_key_value(name)?;
        let owners = [Some(interface.type_id?), owner];
        let renaming = &self.options.renaming;
        let renamed = renaming.new_member_name(self.model.types, MemberNamespace::Operation, &owners, definition);
        Some(renamed.map_or_else(|| self.name(definition), str::to_owned))
    }

    /// The name of an artifact. If `owner` does not define it, only a template does.
    pub(super) fn artifact_name(&self, owner: Option<TypeId>, written: &Name) -> String {
        if owner.is_some_and(|id| self.model.types[id].artifacts.contains(written)) {
            self.member_name(MemberNamespace::Artifact, owner, written)
        } else {
            self.unresolved_name(written.node()).to_owned()
        }
    }

    /// The type or the name of the capability that a requirement asks of a node of the type `owner`.
    pub(super) fn wanted_capability_name(&self, wanted: &CapabilitySelector, owner: Option<TypeId>) -> Option<String> {
        match wanted {
            CapabilitySelector::OfType(id) => self.type_name_unless_root(Some(*id), None),
            CapabilitySelector::Named(name) => {
                let name = self.port_text(MemberNamespace::Capability, owner, name.node());
                Some(self.member_name(MemberNamespace::Capability, owner, name))
            }
            CapabilitySelector::Any => None,
        }
    }
}

/// The names of types.
impl ServiceResolver<'_> {
    pub(super) fn type_name(&self, id: TypeId) -> String {
        self.type_names[&id].clone()
    }

    /// The name of a type, or what is `written` if the type was not found.
    pub(super) fn type_name_or_written(&self, id: Option<TypeId>, written: Option<&Name>) -> Option<String> {
        id.map(|id| self.type_name(id)).or(written.map(Name::to_string))
    }

    /// The name of the type that `written` refers to.
    pub(super) fn referenced_type_name(&self, written: &Name, kind: TypeKind) -> String {
        match self.model.types.lookup(written, kind).found() {
            Some(id) => self.type_name(id),
            None => self.unresolved_name(written.node()).to_owned(),
        }
    }

    /// Like [`Self::type_name_or_written`], but gives `None` for a root type. Asking for a node, a capability or a
    /// relationship of the root type is the same as asking for any.
    pub(super) fn type_name_unless_root(&self, id: Option<TypeId>, written: Option<&Name>) -> Option<String> {
        let is_root = |id: TypeId| self.is_builtin(id) && self.model.types.name(id).rsplit('.').next() == Some("Root");
        if id.is_some_and(|id| is_root(id) || self.is_empty_root(id)) {
            None
        } else {
            self.type_name_or_written(id, written)
        }
    }

    pub(super) fn is_empty_root(&self, id: TypeId) -> bool {
        let members = &self.model.types[id].members;
        EMPTY_ROOTS.contains(&self.model.types.name(id).as_str())
            && members.properties.is_empty()
            && members.attributes.is_empty()
            && members.operations.is_empty()
    }

    pub(super) fn is_builtin(&self, id: TypeId) -> bool {
        let name = self.model.types.name(id);
        self.model.types.scope.file(name.span().file).is_builtin() || self.options.renaming.is_treated_as_builtin(name)
    }
}
