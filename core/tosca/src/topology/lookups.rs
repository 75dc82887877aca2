//! Questions about artifacts, operations and policies that checks, edits and forms all ask.

use std::sync::Arc;

use tela_text::collections::IndexSet;
use tela_text::path;
use tela_yaml::{Name, Node};

use super::{Member, Memberships, NodeId, SemanticModel};
use crate::ast::{ArtifactDefinition, Call, Function, Grouping, Restriction, TypeKind};
use crate::project::{File, TypeId};

/// How a node can hold the value of an input.
pub enum Carrier<'a> {
    /// This property reads the input already.
    Reading(&'a Name),
    /// This property fits, and the template gives it no value.
    Free(&'a Name),
    /// The node's type is the project's own, and can get a new property.
    New(TypeId),
}

impl<'a> SemanticModel<'a> {
    /// The artifacts of a node: its own, then those of its type.
    pub fn artifact_names(self, node: NodeId) -> impl Iterator<Item = &'a Name> + Clone {
        let own = self.topology[node]
            .template
            .artifacts
            .iter()
            .map(|artifact| &artifact.name);
        own.chain(self.type_of(node).into_iter().flat_map(|of| &of.artifacts))
    }

    /// The path in the project of the file that an artifact names, with the file if it is there. None for a URL or a
    /// command.
    pub fn script(self, file: &Node) -> Option<(String, Option<&'a Arc<File>>)> {
        let (project, places) = (&self.types.scope.project, self.places(file));
        let is_plainly_a_path = file
            .text()
            .is_some_and(|name| name.contains('.') && !name.contains(' '));
        let path = places
            .iter()
            .find(|place| project.has(place))
            .or(places.first().filter(|_| is_plainly_a_path))?;
        Some((path.clone(), project.file(path)))
    }

    /// Where that file may be, the likeliest first. Packages also name files from their root, a folder or two above.
    pub fn places(self, file: &Node) -> Vec<String> {
        let folder = path::folder(&self.types.scope.file(file.span().file).path);
        let name = file.text().filter(|name| !name.contains([':', '\n']));
        name.iter()
            .flat_map(|name| ["", "..", "../.."].map(|up| path::join(&path::join(folder, up), name)))
            .collect()
    }

    /// The definition of an artifact of a node: its own, or else that of its type.
    pub fn artifact(self, node: NodeId, name: &str) -> Option<&'a ArtifactDefinition> {
        let typed = &self.topology[node];
        let ancestors = typed.type_id.into_iter().flat_map(|id| self.types.ancestry(id));
        let inherited = ancestors.flat_map(|id| &self.types.scope.definition(id).artifacts);
        typed
            .template
            .artifacts
            .iter()
            .chain(inherited)
            .find(|artifact| artifact.name.as_str() == name)
    }

    /// The file of a part of an implementation, which may name an artifact of a node.
    pub fn artifact_file(self, node: Option<NodeId>, part: &'a Node) -> Option<&'a str> {
        let named = node
            .zip(part.text())
            .and_then(|(node, name)| self.artifact(node, name)?.file.as_deref());
        named.or(part.get("file").unwrap_or(part).text())
    }

    /// The notifications, or the operations, of some nodes, as `Interface.name`.
    pub fn handler_names(self, nodes: &[NodeId], notifications: bool) -> IndexSet<String> {
        let types: IndexSet<TypeId> = nodes.iter().filter_map(|&node| self.topology[node].type_id).collect();
        let mut names = IndexSet::default();
        for (interface, own) in types.into_iter().flat_map(|id| &self.types[id].members.interfaces) {
            let wanted = own
                .operations
                .iter()
                .filter(|(_, handler)| handler.is_notification == notifications);
            names.extend(wanted.map(|(name, _)| format!("{interface}.{name}")));
        }
        names
    }

    pub fn grouping_type(self, grouping: &Grouping, kind: TypeKind) -> Option<TypeId> {
        self.types.lookup(grouping.type_name.as_ref()?, kind).found()
    }

    /// The nodes that a policy reaches. One with no targets may be about any.
    pub fn targets_of(self, policy: &'a Grouping, memberships: &Memberships<'a>) -> Vec<NodeId> {
        match policy.members.is_empty() {
            true => self.topology.node_ids().collect(),
            false => memberships
                .reach(policy)
                .into_iter()
                .filter_map(|name| self.topology.node_id(name))
                .collect(),
        }
    }

    /// The type of a node or a group, if a group type or a policy type refuses it.
    pub fn refused_member(self, id: TypeId, member: &str) -> Option<TypeId> {
        let is_group = |id: TypeId| self.types.scope.definition(id).kind == TypeKind::Group;
        let restriction = if is_group(id) {
            Restriction::Members
        } else {
            Restriction::PolicyTargets
        };
        let mut allowed = self.types[id]
            .members
            .restrictions
            .get(&restriction)?
            .iter()
            .filter_map(|lookup| lookup.found());
        let own = match self.topology.nodes.get(member) {
            Some(node) => node.type_id?,
            // Where only node types are listed, a group stands for its members.
            None => {
                let group = self
                    .topology
                    .service
                    .groups
                    .iter()
                    .find(|group| group.name.as_str() == member);
                self.grouping_type(group.filter(|_| allowed.any(is_group))?, TypeKind::Group)?
            }
        };
        Some(own).filter(|&actual| !self.types[id].members.allows(restriction, actual, self.types))
    }

    pub fn property_for_input(self, node: NodeId, input: &Name) -> Option<Carrier<'a>> {
        let (typed, schema) = (&self.topology[node], &self.topology.inputs.get(input)?.schema);
        let reads_it = |call: Call| {
            call.function() == Function::GetInput && call.arguments.len() == 1 && call.head().as_ref() == Some(input)
        };
        let reading = typed
            .template
            .assignments
            .properties
            .iter()
            .find(|(_, value)| Call::of(value, self.entry_version()).is_some_and(reads_it));
        let free = || {
            let (property, values) = self.written(node, &Member::of(None, input))?;
            (values.is_empty() && self.types.is_assignable(schema, &property.schema))
                .then(|| Carrier::Free(property.name()))
        };
        let new = || {
            typed
                .type_id
                .filter(|&id| self.types.scope.is_own(self.types.name(id).span().file))
                .map(Carrier::New)
        };
        reading
            .map(|(name, _)| Carrier::Reading(name))
            .or_else(free)
            .or_else(new)
    }
}
