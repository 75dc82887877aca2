//! The form of a type: what it is, what it defines, what it inherits, and where it is used.

use std::collections::HashSet;
use std::sync::Arc;

use tela_rewrite::edit::{Holder, Place, Subject};
use tela_text::path;
use tela_tosca::ast::{TypeDefinition, TypeKind};
use tela_tosca::grammar::{Shape, Version};
use tela_tosca::project::{File, TypeId};
use tela_tosca::topology::Mention;
use tela_tosca::types::{Form, Property, Schema};
use tela_yaml::{Name, Node, Path};

use crate::problem::subject_at;
use crate::type_tree::type_subject;
use crate::value_form::{Builder, shown};
use crate::{Choice, Control, Field};

const MOST_USES: usize = 200;

/// The form of one type, whose choices are spelt for the file that it is in.
pub(super) struct TypeForm<'a> {
    pub fields: Builder<'a>,
    pub id: TypeId,
    pub definition: &'a TypeDefinition,
    pub file: &'a File,
    pub holder: Holder,
}

impl Builder<'_> {
    /// `name` is what the entry file calls the type.
    pub fn type_sections(&self, id: TypeId, name: &str) -> Vec<Field> {
        let scope = &self.model.types.scope;
        let definition = &**scope.definition(id);
        let file = &**scope.file(definition.name.span().file);
        let fields = Builder {
            data_types: scope.visible(file.id, TypeKind::Data),
            ..*self
        };
        let form = TypeForm {
            fields,
            id,
            definition,
            file,
            holder: Holder::Type(definition.kind, name.to_owned()),
        };

        let mut sections = match file.is_builtin() {
            true => vec![
                Field::group("Defines", form.summary(id))
                    .described(Some("It is built in. Derive a type from it to add to it.")),
            ],
            false => [vec![form.head()], form.members(name)].concat(),
        };
        let unshown = Vec::from_iter(
            self.within(definition.span())
                .filter(|problem| !sections.iter().any(|section| section.shows_diagnostic(&problem.id()))),
        );
        sections[0] = sections[0].clone().marked(unshown.into_iter());
        sections.extend([form.inherited(), form.uses()]);
        sections
    }
}

impl TypeForm<'_> {
    pub fn version(&self) -> Version {
        self.file.document().version
    }

    /// A choice among the types of some kinds, for a keyname below a holder.
    pub fn type_choice(
        &self,
        label: &str,
        place: (&Holder, Path),
        kinds: &[TypeKind],
        present: Option<&Name>,
    ) -> Field {
        let scope = &self.fields.model.types.scope;
        let is_parent = place.1 == Path::of(&["derived_from"]);
        let all = kinds.iter().flat_map(|&kind| scope.visible(self.file.id, kind));
        let usable = all
            .filter(|&(id, _)| !is_parent || self.fields.model.types.ancestry(id).all(|ancestor| ancestor != self.id));
        let control = Control::choice(
            usable.map(|(_, name)| Choice::text(&name)).collect(),
            present.map(|name| Choice::text(name)),
        );
        let keyname = if kinds == [TypeKind::Data] {
            Place::DataType
        } else {
            Place::Keyname
        };
        let field = Field::new(label, keyname(place.0.clone(), place.1), control);
        field.marked(present.into_iter().flat_map(|name| self.fields.within(name.span())))
    }

    fn head(&self) -> Field {
        let (
            TypeDefinition {
                kind,
                body,
                derived_from,
                ..
            },
            holder,
        ) = (self.definition, &self.holder);
        let parent = self.type_choice(
            "derived from",
            (holder, Path::of(&["derived_from"])),
            &[*kind],
            derived_from.as_ref(),
        );
        let mut rows = vec![parent.or_else("nothing")];
        for keyname in kind.grammar().1.keynames(self.version()) {
            let (name, label) = (keyname.name, keyname.name.replace('_', " "));
            let row = match (name, keyname.shape) {
                ("description" | "version" | "mime_type", _) => {
                    self.fields.keyname(&label, holder, Path::of(&[name]), body.get(name))
                }
                (_, Shape::Names) => self.names(&label, name),
                _ => continue,
            };
            rows.push(row.described(Some(keyname.purpose())));
        }
        if *kind == TypeKind::Data {
            let schema = Schema {
                data_type: Some(self.id),
                ..Schema::default()
            };
            let is_record = matches!(self.fields.model.types.form(&schema), Form::Unknown | Form::Record(_));
            rows.extend(self.fields.inner_schemas(holder, &self.definition.schema, &schema));
            rows.extend((!is_record).then(|| self.constraints(holder, body, &schema)));
        }
        let home = Some(self.file).filter(|file| file.id != self.fields.model.entry().id);
        Field::group("Type", rows).described(
            home.map(|file| format!("It is in `{}`, and changes for all that import that.", file.path))
                .as_deref(),
        )
    }

    /// A row for each name in a list, and an empty one for the next.
    fn names(&self, label: &str, keyname: &str) -> Field {
        let kinds: &[TypeKind] = match keyname {
            "file_ext" => &[],
            "valid_capability_types" | "valid_target_types" => &[TypeKind::Capability],
            "valid_relationship_types" => &[TypeKind::Relationship],
            "targets" => &[TypeKind::Node, TypeKind::Group],
            _ => &[TypeKind::Node],
        };
        let items = self.definition.body.get(keyname).map_or(&[][..], Node::items);
        let row = |(index, item): (usize, Option<&Node>)| {
            let (label, path) = ((index + 1).to_string(), Path::of(&[keyname]).join(index));
            let field = match kinds {
                [] => self.fields.keyname(&label, &self.holder, path, item),
                _ => self.type_choice(&label, (&self.holder, path), kinds, item.and_then(Node::name).as_ref()),
            };
            Field {
                is_entry: item.is_some(),
                ..field
            }
            .or_else(if items.is_empty() { "any" } else { "another" })
        };
        Field::new(
            label,
            Place::Nowhere,
            Control::List(items.iter().map(Some).chain([None]).enumerate().map(row).collect()),
        )
    }

    /// A group for each ancestor, the nearest first.
    fn inherited(&self) -> Field {
        let model = self.fields.model;
        let ancestors = model
            .types
            .ancestry(self.id)
            .skip(1)
            .filter(|&id| !model.types.scope.is_language_type(id));
        let rows = ancestors.flat_map(|id| {
            let name = model.types.name(id);
            let way = type_subject(model, id).map_or(Control::Fixed(String::new()), |subject| {
                Control::Link(subject, "ancestor".to_owned())
            });
            [Field::new(name, Place::Nowhere, way)]
                .into_iter()
                .chain(self.summary(id))
        });
        Field::group("Inherited", rows.collect())
    }

    /// A line for each member that this type has from a definition: its own, or an ancestor's.
    fn summary(&self, from: TypeId) -> Vec<Field> {
        let types = self.fields.model.types;
        let (of, span) = (&types[self.id], types.scope.definition(from).span());
        let type_name = |id: Option<TypeId>| id.map_or("", |id| types.name(id));
        let value = |noun: &str, property: &Arc<Property>| {
            let given = property
                .given()
                .map(|value| format!(" = {}", shown(value)))
                .unwrap_or_default();
            (
                property.name().clone(),
                format!("{noun}{}{given}", types.describe(&property.schema)),
                property.description.clone(),
                noun.is_empty() && property.needs_value(),
            )
        };
        let properties = of.members.properties.values().map(|property| value("", property));
        let attributes = of
            .members
            .attributes
            .values()
            .map(|attribute| value("attribute: ", attribute));
        let capabilities = of.capabilities.values().map(|capability| {
            (
                capability.name.clone(),
                format!("offers {}", type_name(capability.members.of)),
                capability.description.clone(),
                false,
            )
        });
        let requirements = of.requirements.values().map(|requirement| {
            (
                requirement.name.clone(),
                format!(
                    "needs {}",
                    type_name(requirement.node.or(requirement.capability.type_id()))
                ),
                requirement.description.clone(),
                requirement.count.min > 0,
            )
        });
        let interfaces = of.members.interfaces.iter().map(|(name, interface)| {
            (
                name.clone(),
                Vec::from_iter(interface.operations.keys().map(Name::as_str)).join(", "),
                None,
                false,
            )
        });
        let operations = of
            .members
            .operations
            .keys()
            .map(|name| (name.clone(), "operation".to_owned(), None, false));
        let all = properties
            .chain(attributes)
            .chain(capabilities)
            .chain(requirements)
            .chain(interfaces)
            .chain(operations);
        let row = |(name, text, description, is_required): (Name, String, Option<Name>, bool)| Field {
            is_required,
            ..Field::new(&name, Place::Nowhere, Control::Fixed(text)).described(description.as_deref())
        };
        all.filter(|(name, ..)| span.contains(name.span())).map(row).collect()
    }

    fn uses(&self) -> Field {
        let (model, scope, mut seen) = (self.fields.model, &self.fields.model.types.scope, HashSet::new());
        let all = model.places_of(&Mention::of_definition(&self.definition.name));
        let row = |(file, name): &(&Arc<File>, Name)| {
            let user = scope.type_around(name.span());
            let subject = match user {
                Some(id) => type_subject(model, id),
                None => subject_at(model, name.span()).filter(|_| file.id == model.entry().id),
            };
            let (label, detail, subject) = match subject {
                Some(Subject::Type(kind, own)) => {
                    let is_child = user.is_some_and(|id| model.types[id].lineage.parent() == Some(self.id));
                    (
                        own.clone(),
                        if is_child { "derives from it" } else { kind.noun() },
                        Subject::Type(kind, own),
                    )
                }
                Some(Subject::Relationship { source, position }) => (
                    source.clone(),
                    "relationship",
                    Subject::Relationship { source, position },
                ),
                Some(ref subject) if let Some((kind, own)) = subject.named() => {
                    (own.to_owned(), kind.noun(), subject.clone())
                }
                _ => {
                    let region = file.region(name.span());
                    let label = format!("{}:{}", path::file_name(&file.path), region.start.line);
                    return Some(Field::new(
                        &label,
                        Place::Nowhere,
                        Control::Passage(region, "text".to_owned()),
                    ));
                }
            };
            seen.insert(subject.clone())
                .then(|| Field::new(&label, Place::Nowhere, Control::Link(subject, detail.to_owned())))
        };
        let mut rows = all
            .iter()
            .filter(|(_, name)| name.span() != self.definition.name.span())
            .filter_map(row);
        let listed = Vec::from_iter(rows.by_ref().take(MOST_USES));
        let note = rows.next().map(|_| format!("These are the first {MOST_USES}."));
        Field::group("Used by", listed).described(note.as_deref())
    }
}
