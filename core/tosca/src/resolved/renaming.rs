//! The names that a rewrite intends to change.
//!
//! For the equivalence check, the old service is resolved under the new names. It must then equal the rewritten one.

use std::collections::{HashMap, HashSet};

use tela_text::{Span, path};
use tela_yaml::Name;

use crate::ast::TypeKind;
use crate::project::TypeId;
use crate::types::Types;

/// New names for definitions, members and scalars. The default renames nothing.
#[derive(Clone, Debug, Default)]
pub struct Renaming {
    /// The new name of each definition, by the span of its old name.
    definitions: HashMap<Span, String>,
    members: Vec<RenamedMember>,
    /// The spans of the names of the project's types that count as built-in ones.
    treated_as_builtin: HashSet<Span>,
    /// The new text of each scalar that may not resolve to a definition, by its span.
    unresolved: HashMap<Span, String>,
}

/// The namespaces of the members of a type. Two members in one namespace cannot have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberNamespace {
    /// Properties and attributes. They share a namespace because each property is also an attribute.
    Value,
    /// Capabilities.
    Capability,
    /// Requirements.
    Requirement,
    /// Interfaces.
    Interface,
    /// Operations and notifications.
    Operation,
    /// Artifacts.
    Artifact,
}

#[derive(Clone, Debug)]
struct RenamedMember {
    namespace: MemberNamespace,
    /// The span of the name of the type that introduces the member.
    owner: Span,
    old: String,
    new: String,
}

impl Renaming {
    /// Renames a type, a template, a group, a policy, a workflow, an input or an output. `definition` is its name at
    /// the place where it is defined.
    ///
    /// For a type, `new` is the whole name that the resolved service will show, including that of any profile.
    pub fn rename(&mut self, definition: &Name, new: &str) {
        self.definitions.insert(definition.span(), new.to_owned());
    }

    /// Makes a type of the project count as the built-in type named `builtin`. Its definition is then not compared, but
    /// only the values that templates get from it.
    pub fn treat_as_builtin(&mut self, definition: &Name, builtin: &str) {
        self.rename(definition, builtin);
        self.treated_as_builtin.insert(definition.span());
    }

    /// Gives each of `types` the name that it has among the types of a `later` service.
    ///
    /// For a type that the later service defines anew, `moved` returns the name that its entry file uses for it.
    pub fn rename_types<'n>(&mut self, types: &Types, later: &Types, moved: impl Fn(&Name) -> Option<&'n str>) {
        let later_names = Self::default().type_names(later);
        let later_entry = later.scope.entry().id;
        for id in types.scope.type_ids() {
            let definition = types.scope.definition(id);
            let copy =
                moved(&definition.name).and_then(|name| later.scope.lookup(later_entry, definition.kind, name).found());
            if let Some(later_id) = copy.or_else(|| later.scope.counterpart(&types.scope, id)) {
                self.rename(&definition.name, &later_names[&later_id]);
            }
        }
    }

    /// Renames a member of the type `owner`, and of all types that derive from it.
    pub fn rename_member(&mut self, namespace: MemberNamespace, owner: &Name, old: &str, new: &str) {
        self.members.push(RenamedMember {
            namespace,
            owner: owner.span(),
            old: old.to_owned(),
            new: new.to_owned(),
        });
    }

    /// Gives a scalar a new text, which is used only if the resolver finds no definition for the scalar.
    ///
    /// That happens, for example, in a path to a node that is selected at deployment (2.0 sections 7.2.1 and 8.6).
    pub fn rename_if_unresolved(&mut self, scalar: Span, new: &str) {
        self.unresolved.insert(scalar, new.to_owned());
    }

    /// A renaming that changes no name, but takes the same types for built-in ones.
    pub(super) fn only_built_in_types(&self) -> Self {
        Self {
            treated_as_builtin: self.treated_as_builtin.clone(),
            ..Self::default()
        }
    }

    pub(super) fn is_treated_as_builtin(&self, definition: &Name) -> bool {
        self.treated_as_builtin.contains(&definition.span())
    }

    pub(super) fn new_unresolved_name(&self, scalar: Span) -> Option<&str> {
        self.unresolved.get(&scalar).map(String::as_str)
    }

    pub(super) fn new_name(&self, definition: &Name) -> Option<&str> {
        self.definitions.get(&definition.span()).map(String::as_str)
    }

    /// The new name of a definition, or else its present name.
    pub(super) fn name(&self, definition: &Name) -> String {
        self.new_name(definition).unwrap_or(definition).to_owned()
    }

    /// The new name of a member that one of the `owners`, or one of their ancestors, introduces.
    ///
    /// An operation has two possible owners: the interface type, and the type that has the interface.
    pub(super) fn new_member_name(
        &self,
        types: &Types,
        namespace: MemberNamespace,
        owners: &[Option<TypeId>],
        name: &str,
    ) -> Option<&str> {
        let applies = |member: &&RenamedMember| {
            let mut ancestors = owners.iter().flatten().flat_map(|&owner| types.ancestry(owner));
            member.namespace == namespace
                && member.old == name
                && ancestors.any(|id| types.name(id).span() == member.owner)
        };
        self.members.iter().find(applies).map(|member| member.new.as_str())
    }

    /// The name that each type has in the resolved service.
    ///
    /// Namespaces let two files define the same name. The path of the file then tells them apart: `Server (db.yaml)`.
    pub(super) fn type_names(&self, types: &Types) -> HashMap<TypeId, String> {
        let scope = &types.scope;
        let file_of = |id: TypeId| scope.file(types.name(id).span().file);

        let mut names = HashMap::new();
        let mut ids_by_name: HashMap<(TypeKind, String), Vec<TypeId>> = HashMap::new();
        for id in scope.type_ids() {
            let name = self.type_name(types, id);
            if !file_of(id).is_builtin() && !self.is_treated_as_builtin(types.name(id)) {
                let key = (scope.definition(id).kind, name.clone());
                ids_by_name.entry(key).or_default().push(id);
            }
            names.insert(id, name);
        }

        for ((_, name), ids) in ids_by_name.into_iter().filter(|(_, ids)| ids.len() > 1) {
            let folder = path::common_folder(ids.iter().map(|&id| file_of(id).path.as_str()));
            for &id in &ids {
                names.insert(id, format!("{name} ({})", &file_of(id).path[folder.len()..]));
            }
        }
        names
    }

    /// The new name of a type, or else its present name after that of its profile.
    fn type_name(&self, types: &Types, id: TypeId) -> String {
        let name = types.name(id);
        if let Some(new) = self.new_name(name) {
            return new.to_owned();
        }
        if name.as_str() == "null" && types.scope.is_primitive_type(id) {
            return "nil".to_owned();
        }

        // These types are part of the language in 1.x and of the built-in profile in 2.0, but get the same name in
        // both.
        let file = types.scope.file(name.span().file);
        let is_primitive = file.is_builtin() && (name.as_str() == "range" || name.starts_with("scalar-unit."));
        match &file.document().profile {
            Some(profile) if !is_primitive => format!("{profile}:{name}"),
            _ => name.to_string(),
        }
    }
}
