//! Changes to an upgraded service that only a comparison with the old one shows the need for.

use tela_text::{FileId, Span};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_yaml::{Name, Path, Value};

use super::{defaults, strictness, tolerance, undefined, widening};

/// Some values to put into an upgraded file, and why.
pub(super) struct Amendment {
    pub file: FileId,
    /// With None, what is at the path is removed.
    pub changes: Vec<(Path, Option<Value>)>,
    /// In the old text.
    pub place: Option<Span>,
    pub message: String,
}

/// A service as it was, and as it is after the amendments so far.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub before: SemanticModel<'a>,
    pub after: SemanticModel<'a>,
}

pub(super) type Amender = fn(Versions) -> Vec<Amendment>;

/// What a type is given, its templates need not be, so types come first.
pub(super) const FOR_THE_PROFILE: [Amender; 4] = [
    strictness::parents,
    strictness::members,
    defaults::in_types,
    defaults::in_templates,
];

/// These would hide the mistakes of a service that has errors.
pub(super) const FOR_A_CLEAN_SERVICE: [Amender; 22] = [
    undefined::types,
    undefined::values,
    undefined::operations,
    undefined::substituted_type,
    undefined::inner_requirements,
    undefined::ports,
    undefined::fed_inputs,
    widening::refinements,
    widening::replaced_types,
    widening::targets,
    defaults::capabilities,
    // The capability that has been named may have restrictions of its own, and lifting those opens it to other sources.
    widening::targets,
    defaults::capabilities,
    widening::counts,
    tolerance::replaced_values,
    tolerance::replaced_constraints,
    tolerance::absent_values,
    tolerance::artifacts_without_file,
    tolerance::free_versions,
    tolerance::other_keys,
    tolerance::loosely_typed_inputs,
    // A definition that has been widened may imply less than it did.
    defaults::in_templates,
];

impl Versions<'_> {
    pub fn is_built_in(self, id: TypeId) -> bool {
        let types = self.after.types;
        types.scope.file(types.name(id).span().file).is_builtin()
    }

    /// The type that one of the upgraded project was. A built-in type that is written out keeps its name.
    pub fn old_type(self, id: TypeId) -> Option<TypeId> {
        let (old, new) = (&self.before.types.scope, &self.after.types.scope);
        let definition = new.definition(id);
        let home = old
            .files()
            .find(|file| file.path == new.file(definition.name.span().file).path);
        old.lookup(home.unwrap_or(old.entry()).id, definition.kind, &definition.name)
            .found()
    }

    pub fn old_node(self, id: NodeId) -> Option<NodeId> {
        self.before.topology.node_id(self.after.topology.name(id))
    }

    pub fn old_place_of_type(self, id: TypeId) -> Option<Span> {
        Some(self.before.types.name(self.old_type(id)?).span())
    }

    pub fn old_place_of_node(self, id: NodeId) -> Option<Span> {
        Some(self.before.topology.name(self.old_node(id)?).span())
    }

    /// The path of an entry or an item in the upgraded file that it stands in.
    pub fn path_to(self, span: Span) -> Option<Path> {
        self.after
            .types
            .scope
            .file(span.file)
            .document()
            .root
            .as_ref()?
            .path_to(span)
    }

    pub fn path_of_type(self, id: TypeId) -> Path {
        let definition = self.after.types.scope.definition(id);
        Path::of(&[definition.kind.keyname(), &definition.name])
    }

    pub fn path_of_node(self, id: NodeId) -> Path {
        Path::of(&[
            Version::V2_0.service_keyname(),
            "node_templates",
            self.after.topology.name(id),
        ])
    }

    /// Sets or removes a keyname in the definition of a name. None if that would change nothing.
    pub fn set(self, definition: &Name, keyname: &str, value: Option<Value>, message: String) -> Option<Amendment> {
        let (scope, span) = (&self.after.types.scope, definition.span());
        let root = scope.file(span.file).document().root.as_ref()?;
        let path = root.path_to(span)?;
        let body = root.at(&path)?;
        // A short notation is the value of the one keyname that it stands for.
        let change = match body.text() {
            Some(_) if ["type", "capability"].contains(&keyname) => (path, Some(value?)),
            Some(_) => return None,
            None if body.get(keyname).map(Value::of) == value => return None,
            None => (path.join(keyname), value),
        };
        let place = match scope.type_around(span) {
            Some(id) => self.old_place_of_type(id),
            None => self
                .before
                .topology
                .inputs
                .get(definition)
                .map(|input| input.name().span()),
        };
        Some(Amendment {
            file: span.file,
            changes: vec![change],
            place,
            message,
        })
    }

    /// Removes a restriction.
    pub fn lift(self, definition: &Name, keyname: &str, reason: &str) -> Option<Amendment> {
        let message = format!("`{definition}` no longer has `{keyname}`, since {reason}, which only 1.x lets pass");
        self.set(definition, keyname, None, message)
    }
}
