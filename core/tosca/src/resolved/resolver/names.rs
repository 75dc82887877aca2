//! The name that each definition has in the resolved service, however a use of it is spelt.

use std::collections::HashMap;
use std::sync::Arc;

use tela_text::path;
use tela_yaml::{Name, Node};

use super::Resolver;
use crate::ast::TypeKind;
use crate::project::TypeId;
use crate::resolved::{MemberKind, Renaming, Subject};
use crate::types::{Members, Property, Types, Wanted};

/// The root types of 1.x that add nothing to what derives from them. 2.0 has done away with them.
const EMPTY_ROOTS: [&str; 4] = [
    "tosca.capabilities.Root",
    "tosca.datatypes.Root",
    "tosca.interfaces.Root",
    "tosca.policies.Root",
];

/// Namespaces let two files define one name. Each such type is told from the other by the name of its file.
pub(in crate::resolved) fn type_names(types: &Types, renaming: &Renaming) -> HashMap<TypeId, String> {
    let scope = &types.scope;
    let file_of = |id: TypeId| scope.file(types.name(id).span().file);
    let name_of = |id: TypeId| {
        let (name, file) = (types.name(id).as_str(), file_of(id));
        // These are part of the language in 1.x, and of the built-in profile in 2.0.
        let is_primitive = file.is_builtin() && (name == "range" || name.starts_with("scalar-unit."));
        match (renaming.of_definition(types.name(id)), &file.document().profile) {
            (Some(new), _) => new.to_owned(),
            _ if name == "null" && scope.is_language_type(id) => "nil".to_owned(),
            (None, Some(profile)) if !is_primitive => format!("{profile}:{name}"),
            _ => name.to_owned(),
        }
    };
    let mut names: HashMap<TypeId, String> = scope.type_ids().map(|id| (id, name_of(id))).collect();
    let mut namesakes: HashMap<(TypeKind, String), Vec<TypeId>> = HashMap::new();
    for id in scope
        .type_ids()
        .filter(|&id| !file_of(id).is_builtin() && !renaming.is_stand_in(types.name(id)))
    {
        namesakes
            .entry((scope.definition(id).kind, names[&id].clone()))
            .or_default()
            .push(id);
    }
    for ((_, name), ids) in namesakes.into_iter().filter(|(_, ids)| ids.len() > 1) {
        let folder = path::common_folder(ids.iter().map(|&id| file_of(id).path.as_str()));
        for &id in &ids {
            names.insert(id, format!("{name} ({})", &file_of(id).path[folder.len()..]));
        }
    }
    names
}

impl Resolver<'_> {
    /// The name of a template, a parameter or the like, given by its name where it is defined.
    pub(super) fn name(&self, definition: &Name) -> String {
        self.options
            .renaming
            .of_definition(definition)
            .unwrap_or(definition)
            .to_owned()
    }

    /// A name for which no definition is found where it stands.
    pub(super) fn undecided<'n>(&'n self, name: &'n Node) -> &'n str {
        self.options
            .renaming
            .of_undecided(name.span())
            .or(name.text())
            .unwrap_or_default()
    }

    /// The name of a capability or a requirement, which a node of a type has or may turn out to have.
    pub(super) fn port_word<'n>(&'n self, kind: MemberKind, holder: Option<TypeId>, name: &'n Node) -> &'n str {
        let (word, node_type) = (name.text().unwrap_or_default(), holder.map(|id| &self.model.types[id]));
        let is_defined = node_type.is_some_and(|node_type| match kind {
            MemberKind::Capability => node_type.capabilities.contains_key(word),
            _ => node_type.requirements.contains_key(word),
        });
        if is_defined { word } else { self.undecided(name) }
    }

    /// The name of a property or an attribute among some members. A definition may add one to the type that it uses.
    pub(super) fn value_name(&self, members: Option<&Members>, name: &Node) -> String {
        let word = name.text().unwrap_or_default();
        match members.and_then(|members| members.attribute(word)) {
            Some(definition) => match self.options.renaming.of_definition(definition.origin()) {
                Some(new) => new.to_owned(),
                None => self.member_name(MemberKind::Value, members.and_then(|members| members.of), word),
            },
            None => self.undecided(name).to_owned(),
        }
    }

    /// The name of an input or an output of an operation, which a template may add without a definition.
    pub(super) fn parameter_name(&self, definition: Option<&Arc<Property>>, name: &Name) -> String {
        definition.map_or_else(
            || self.undecided(name.node()).to_owned(),
            |definition| self.name(definition.origin()),
        )
    }

    pub(super) fn member_name(&self, kind: MemberKind, holder: Option<TypeId>, name: &str) -> String {
        self.options
            .renaming
            .of_member(self.model.types, kind, &[holder], name)
            .unwrap_or(name)
            .to_owned()
    }

    /// `holders` are the type of the interface and the type that has the interface.
    pub(super) fn operation_name(
        &self,
        holders: [Option<TypeId>; 2],
        defined: Option<&Members>,
        name: &Name,
    ) -> String {
        match defined.and_then(|interface| interface.operations.get_key_value(name)) {
            Some((first, _)) if holders[0].is_some() => self.defined_operation_name(holders, first),
            _ => self.undecided(name.node()).to_owned(),
        }
    }

    /// The same, for the name that an operation has where it is first defined.
    pub(super) fn defined_operation_name(&self, holders: [Option<TypeId>; 2], first: &Name) -> String {
        let renamed = self
            .options
            .renaming
            .of_member(self.model.types, MemberKind::Operation, &holders, first);
        renamed.map_or_else(|| self.name(first), str::to_owned)
    }

    /// In 1.x, an interface that states no type may go by the name of one.
    pub(super) fn interface_name(&self, holder: Option<TypeId>, defined: Option<&Members>, name: &Name) -> String {
        match defined.and_then(|interface| interface.of) {
            Some(_) => self.member_name(MemberKind::Interface, holder, name),
            None => self.undecided(name.node()).to_owned(),
        }
    }

    pub(super) fn type_name(&self, id: TypeId) -> String {
        self.type_names[&id].clone()
    }

    /// The name of a type, or what is written for one that is not found.
    pub(super) fn type_or_written(&self, id: Option<TypeId>, written: Option<&Name>) -> Option<String> {
        id.map(|id| self.type_name(id)).or(written.map(Name::to_string))
    }

    pub(super) fn written_type(&self, written: &Name, kind: TypeKind) -> String {
        self.model
            .types
            .lookup(written, kind)
            .found()
            .map_or_else(|| self.undecided(written.node()).to_owned(), |id| self.type_name(id))
    }

    /// To ask for the built-in root of nodes, capabilities or relationships is to ask for any.
    pub(super) fn unless_root(&self, id: Option<TypeId>, written: Option<&Name>) -> Option<String> {
        let is_root = |id: TypeId| self.is_built_in(id) && self.model.types.name(id).rsplit('.').next() == Some("Root");
        if id.is_some_and(|id| is_root(id) || self.is_empty_root(id)) {
            None
        } else {
            self.type_or_written(id, written)
        }
    }

    pub(super) fn is_empty_root(&self, id: TypeId) -> bool {
        let members = &self.model.types[id].members;
        EMPTY_ROOTS.contains(&self.model.types.name(id).as_str())
            && members.properties.is_empty()
            && members.attributes.is_empty()
            && members.operations.is_empty()
    }

    pub(super) fn is_built_in(&self, id: TypeId) -> bool {
        let name = self.model.types.name(id);
        self.model.types.scope.file(name.span().file).is_builtin() || self.options.renaming.is_stand_in(name)
    }

    /// The type or the name of the capability that is wanted of a node of a type.
    pub(super) fn wanted_name(&self, wanted: &Wanted, node_type: Option<TypeId>) -> Option<String> {
        match wanted {
            Wanted::OfType(id) => self.unless_root(Some(*id), None),
            Wanted::Named(name) => {
                let name = self.port_word(MemberKind::Capability, node_type, name.node());
                Some(self.member_name(MemberKind::Capability, node_type, name))
            }
            Wanted::Any => None,
        }
    }

    /// Where a node and a group have one name, it means the node.
    pub(super) fn subject(&self, name: &str) -> Subject {
        match (self.model.topology.node_id(name), self.groups.get(name)) {
            (Some(id), _) => Subject::Node(self.name(self.model.topology.name(id))),
            (None, Some(group)) => Subject::Group(self.name(&group.name)),
            (None, None) => Subject::Unresolved(name.to_owned()),
        }
    }

    pub(super) fn workflow_name(&self, name: &str) -> String {
        let mut workflows = self.model.topology.service.workflows.iter();
        workflows
            .find(|workflow| workflow.name.as_str() == name)
            .map_or(name.to_owned(), |found| self.name(&found.name))
    }
}
