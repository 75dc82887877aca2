//! A service before and after its upgrade, and the lookups that lead from the new version back to the old one.
//!
//! Each version has its own ids and spans, so things are matched by their names. An id that a method takes is always
//! one of the new version.

use tela_text::Span;
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::service::LoadedService;
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_tosca::types::Type;
use tela_yaml::Path;

/// The 1.x version of a service, and its 2.0 version with the amendments so far.
#[derive(Clone, Copy)]
pub(super) struct ServicePair<'a> {
    pub before: SemanticModel<'a>,
    pub after: SemanticModel<'a>,
    /// Whether an earlier service shares the types of both versions, and has found nothing to do about the types themselves.
    pub are_types_settled: bool,
}

impl<'a> ServicePair<'a> {
    /// The types of the new version whose definitions are still to be looked at.
    pub fn unsettled_types(self) -> impl Iterator<Item = TypeId> {
        let ids = (!self.are_types_settled).then(|| self.after.types.scope.type_ids());
        ids.into_iter().flatten()
    }

    /// Whether a type is built in, and so cannot be amended.
    pub fn is_built_in(self, id: TypeId) -> bool {
        let types = self.after.types;
        types.scope.file(types.name(id).span().file).is_builtin()
    }

    /// The type that a type of the upgraded project was before. The copy of a built-in type has that type's name.
    pub fn old_type(self, id: TypeId) -> Option<TypeId> {
        let old_scope = &self.before.types.scope;
        let new_scope = &self.after.types.scope;
        let definition = new_scope.definition(id);
        let path = &new_scope.file(definition.name.span().file).path;
        let old_file = old_scope
            .files()
            .find(|file| file.path == *path)
            .unwrap_or(old_scope.entry());
        old_scope.lookup(old_file.id, definition.kind, &definition.name).found()
    }

    pub fn old_node(self, id: NodeId) -> Option<NodeId> {
        self.before.topology.node_id(self.after.topology.name(id))
    }

    /// The type that a node had before, and the type that it has now.
    pub fn old_and_new_type_of(self, id: NodeId) -> Option<(&'a Type, &'a Type)> {
        Some((self.before.type_of(self.old_node(id)?)?, self.after.type_of(id)?))
    }

    /// The span of a type's name in the old text.
    pub fn old_span_of_type(self, id: TypeId) -> Option<Span> {
        Some(self.before.types.name(self.old_type(id)?).span())
    }

    /// The span of a node's name in the old text.
    pub fn old_span_of_node(self, id: NodeId) -> Option<Span> {
        Some(self.before.topology.name(self.old_node(id)?).span())
    }

    /// The span of an input's name in the old text.
    pub fn old_span_of_input(self, name: &str) -> Option<Span> {
        Some(self.before.topology.inputs.get(name)?.name().span())
    }

    /// The path of the entry or the item that is written at `span`, from the root of its upgraded file.
    pub fn path_to(self, span: Span) -> Option<Path> {
        let file = self.after.types.scope.file(span.file);
        file.document().root.as_ref()?.path_to(span)
    }

    /// The path of a type in its upgraded file, such as `node_types`, `Server`.
    pub fn path_of_type(self, id: TypeId) -> Path {
        let definition = self.after.types.scope.definition(id);
        Path::of(&[definition.kind.keyname(), &definition.name])
    }

    /// The path of a node template in its upgraded file.
    pub fn path_of_node(self, id: NodeId) -> Path {
        Path::of(&[
            Version::V2_0.service_keyname(),
            "node_templates",
            self.after.topology.name(id),
        ])
    }
}

/// The last service whose types have left nothing to do. The implementations in a project usually share their types, and
/// going through those again for each would take quadratic time.
#[derive(Default)]
pub(super) struct SettledTypes<'a>(Option<(&'a LoadedService, LoadedService)>);

impl<'a> SettledTypes<'a> {
    pub fn pair<'p>(&self, before: &'p LoadedService, after: &'p LoadedService) -> ServicePair<'p> {
        let (before, after) = (before.model(), after.model());
        let are_types_settled = self.0.as_ref().is_some_and(|(old, new)| {
            old.model().types.are_shared_with(before.types) && new.model().types.are_shared_with(after.types)
        });
        ServicePair {
            before,
            after,
            are_types_settled,
        }
    }

    pub fn settle(&mut self, before: &'a LoadedService, after: LoadedService) {
        self.0 = Some((before, after));
    }
}
