//! Defining, renaming and deleting types, and adding members to them.

use tela_text::{FileId, free_name};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::closest;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Mention, SemanticModel};
use tela_tosca::types::{Demand, Requirement, Type};
use tela_yaml::{Path, Removal, Value};

use super::Subject;
use super::definitions::Definer;
use super::editor::{Done, Editor, invalid};
use super::nodes::counted;

/// A type of the entry file's that is not built in.
pub(super) fn own_type(model: SemanticModel, kind: TypeKind, name: &str) -> Done<TypeId> {
    match model.type_named(kind, name) {
        Some(id) if model.types.scope.file(model.types.name(id).span().file).is_builtin() => {
            invalid(format!("`{name}` is built into Tela; derive a type from it instead"))
        }
        Some(id) => Ok(id),
        None => invalid(format!("there is no {} `{name}`", kind.noun())),
    }
}

impl Editor<'_> {
    /// The path of a type in its own file.
    pub fn type_path(&self, kind: TypeKind, name: &str) -> Done<Path> {
        Ok(Path::of(&[
            kind.keyname(),
            self.model.types.name(own_type(self.model, kind, name)?),
        ]))
    }

    pub fn check_type_name(&self, kind: TypeKind, name: &str, home: FileId) -> Done {
        let scope = &self.model.types.scope;
        match [home, self.model.entry().id]
            .iter()
            .any(|&file| scope.lookup(file, kind, name).found().is_some())
        {
            _ if name.contains(':') => invalid("a `:` in the name of a type would be read as a namespace"),
            true => invalid(format!("there is {} named `{name}` already", kind.with_article())),
            false => self.check_spelling(name),
        }
    }

    pub fn add_type(&mut self, kind: TypeKind, name: &str, parent: Option<&str>) -> Done {
        self.check_type_name(kind, name, self.file.id)?;
        self.define_type(kind, name, parent)?;
        self.change.created = vec![Subject::Type(kind, name.to_owned())];
        Ok(())
    }

    fn define_type(&mut self, kind: TypeKind, name: &str, parent: Option<&str>) -> Done {
        let types = self.model.types;
        let is_root =
            |id: TypeId| types.scope.file(types.name(id).span().file).is_builtin() && types.name(id).ends_with("Root");
        let root = || {
            types
                .scope
                .visible(self.file.id, kind)
                .into_iter()
                .find(|&(id, _)| is_root(id))
                .map(|(_, name)| name)
        };
        let body = Value::map(
            parent
                .map(str::to_owned)
                .or_else(root)
                .map(|parent| ("derived_from", Value::Text(parent))),
        );
        Ok(self.draft.set(&Path::of(&[kind.keyname(), name]), body)?)
    }

    pub fn rename_type(&mut self, kind: Option<TypeKind>, old: &str, new: &str) -> Done {
        let types = self.model.types;
        match self.types_called(kind, old)?[..] {
            [first, second, ..] => {
                let (first, second) = (types.scope.definition(first).kind, types.scope.definition(second).kind);
                let (one, other) = (first.with_article(), second.with_article());
                invalid(format!(
                    "`{old}` is {one} and {other}; say which, as in `{}/{old}`",
                    second.keyname()
                ))
            }
            ref found => found
                .iter()
                .try_for_each(|&id| self.rename_mention(&Mention::of_definition(types.name(id)), new)),
        }
    }

    /// The project's types of a name, one of each kind at most. The name may follow its section, as in
    /// `node_types/Web`, and may leave out its namespace where that tells no two types apart.
    pub fn types_called(&self, kind: Option<TypeKind>, name: &str) -> Done<Vec<TypeId>> {
        let (model, scope) = (self.model, &self.model.types.scope);
        let listed = name.split_once('/').and_then(|(section, name)| {
            Some((TypeKind::ALL.into_iter().find(|kind| kind.keyname() == section)?, name))
        });
        let (wanted, name) = listed.map_or((kind, name), |(kind, name)| (Some(kind), name));
        let is_built_in = |id: TypeId| scope.file(model.types.name(id).span().file).is_builtin();
        let without_namespace = |kind: TypeKind| {
            let is_it = |&id: &TypeId| scope.definition(id).kind == kind && model.types.name(id).as_str() == name;
            let all = Vec::from_iter(scope.type_ids().filter(is_it).filter(|&id| !is_built_in(id)));
            all.first().copied().filter(|_| all.len() == 1)
        };
        let kinds = TypeKind::ALL
            .into_iter()
            .filter(|&kind| wanted.is_none_or(|wanted| wanted == kind));
        let found = kinds.filter_map(|kind| model.type_named(kind, name).or_else(|| without_namespace(kind)));
        let (built_in, of_the_project): (Vec<TypeId>, Vec<TypeId>) = found.partition(|&id| is_built_in(id));
        match (of_the_project.is_empty(), built_in.first()) {
            (false, _) => Ok(of_the_project),
            (true, Some(&id)) => own_type(model, scope.definition(id).kind, name).map(|id| vec![id]),
            (true, None) => {
                let known = Vec::from_iter(
                    TypeKind::ALL
                        .into_iter()
                        .flat_map(|kind| model.visible(kind).into_values()),
                );
                let hint =
                    closest(name, known.iter().map(String::as_str)).map(|word| format!("; did you mean `{word}`?"));
                invalid(format!("there is no type `{name}`{}", hint.unwrap_or_default()))
            }
        }
    }

    /// A type that is in use stays, since nothing can take its place there.
    pub fn delete_type(&mut self, kind: TypeKind, name: &str) -> Done {
        let (model, path) = (self.model, self.type_path(kind, name)?);
        let definition = model.types.scope.definition(own_type(model, kind, name)?);
        let all = model.places_of(&Mention::of_definition(&definition.name));
        self.require_all_uses_known(name, &Vec::from_iter(all.iter().map(|(_, name)| name.span())))?;
        match all
            .iter()
            .filter(|(_, used)| !definition.span().contains(used.span()))
            .count()
        {
            0 => self.change.notice = Some(format!("Deleted the {} `{name}`.", kind.noun())),
            uses => {
                return invalid(format!(
                    "`{name}` is still used in {}, which its form lists",
                    counted(uses, "place")
                ));
            }
        }
        self.redraft(model.types.scope.file(definition.name.span().file), |draft| {
            draft.remove(vec![Removal { path, keep: 0 }])
        })
    }

    /// A new member is modelled on the one that it refines, or else on a namesake in another type.
    pub fn add_definition(&mut self, kind: TypeKind, type_name: &str, keyname: &str, name: &str) -> Done {
        self.check_spelling(name)?;
        let (model, section) = (self.model, self.type_path(kind, type_name)?.join(keyname));
        let siblings = self
            .draft
            .get(&section)
            .into_iter()
            .flat_map(|holder| holder.items().iter().chain([holder]));
        if { siblings }.any(|sibling| sibling.get(name).is_some()) {
            return invalid(format!("there is an entry `{name}` already"));
        }
        let (types, definer) = (model.types, Definer::new(model, self.file.id));
        let id = own_type(model, kind, type_name)?;
        let own = &types[id];
        let models = || [own].into_iter().chain(types.scope.type_ids().map(|id| &types[id]));
        let capability = |of: &Type| {
            of.capabilities
                .get(name)
                .and_then(|example| definer.capability(example).ok())
        };
        let definition = match keyname {
            "capabilities" => match models().find_map(capability) {
                Some(definition) => definition,
                None => Value::map([("type", self.type_for(TypeKind::Capability, name)?)]),
            },
            "requirements" => {
                let example = models().find_map(|of| of.requirements.get(name));
                let offered = || {
                    models()
                        .find_map(capability)
                        .and_then(|capability_body| capability_body.get("type").cloned())
                };
                let definition =
                    match example.and_then(|example| definer.requirement(example, None, example.count).ok()) {
                        Some(definition) => definition,
                        None => Value::map([(
                            "capability",
                            offered().map_or_else(|| self.type_for(TypeKind::Capability, name), Ok)?,
                        )]),
                    };
                example
                    .into_iter()
                    .try_for_each(|example| self.suit_target(id, example))?;
                return Ok(self
                    .draft
                    .append(&section, Value::map([(name, definition)]))
                    .map(drop)?);
            }
            "interfaces" => match models().find_map(|of| definer.name(of.members.interfaces.get(name)?.of?).ok()) {
                Some(of) => Value::map([("type", of)]),
                None => Value::map([("type", self.type_for(TypeKind::Interface, name)?)]),
            },
            _ => match own.members.attribute(name) {
                Some(refined) => definer.value(&refined.schema)?,
                None => Value::map([("type", Value::text("string"))]),
            },
        };
        Ok(self.draft.set(&section.join(name), definition)?)
    }

    /// A machine of the built-in profiles hosts only software, so a bare type that is to run on one becomes that.
    fn suit_target(&mut self, id: TypeId, requirement: &Requirement) -> Done {
        let types = self.model.types;
        let wanted = requirement
            .node
            .and_then(|target| types.wanted_source(Demand::open(Some(id), requirement), target));
        let Some((parent, target)) = wanted
            .filter(|&parent| types.can_derive(id, parent))
            .zip(requirement.node)
        else {
            return Ok(());
        };
        let (name, spelt) = (types.name(id), Definer::new(self.model, self.file.id).name(parent)?);
        self.change.notice = Some(format!(
            "`{name}` now derives from `{spelt}`, since a `{}` accepts nothing else.",
            types.name(target)
        ));
        Ok(self
            .draft
            .set(&Path::of(&[TypeKind::Node.keyname(), name, "derived_from"]), spelt)?)
    }

    /// The type that is called like a member. If there is none, it is defined.
    fn type_for(&mut self, kind: TypeKind, member: &str) -> Done<Value> {
        let words = member.split(|character: char| !character.is_alphanumeric());
        let wish: String = words
            .flat_map(|word| {
                word.chars()
                    .take(1)
                    .flat_map(char::to_uppercase)
                    .chain(word.chars().skip(1))
            })
            .collect();
        let known = self.model.types.scope.visible(self.file.id, kind);
        let is_alike = |name: &&String| {
            name.rsplit([':', '.'])
                .next()
                .is_some_and(|last_word| last_word.eq_ignore_ascii_case(&wish))
        };
        if let Some(name) = known.values().find(is_alike) {
            return Ok(Value::text(name));
        }
        let name = free_name([wish], |name| self.check_type_name(kind, name, self.file.id).is_err());
        self.define_type(kind, &name, None)?;
        self.change.notice = Some(format!("Added the {} `{name}` for it.", kind.noun()));
        Ok(Value::Text(name))
    }
}
