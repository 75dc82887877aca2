//! The form of a type.
//!
//! This file has the keynames of the type itself, such as `derived_from`. `members`, `refinements`, `operations` and
//! `scalar` edit what the type defines. `summary` lists what it inherits, and `uses` where it is used; those two are read-only.

mod members;
mod operations;
mod refinements;
mod scalar;
mod summary;
mod uses;

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::ast::{TypeDefinition, TypeKind};
use tela_tosca::grammar::KeynameShape;
use tela_tosca::project::{File, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Schema, ValueShape};
use tela_yaml::{Name, Node, Path};

use super::builder::{FormBuilder, FormContent};
use super::field::{Control, Field, item_label};

/// Builds the form of one type. The type may be in an imported file, and its options are spelt for that file.
struct TypeFormBuilder<'a> {
    model: SemanticModel<'a>,
    /// Builds the fields that other forms have too.
    fields: FormBuilder<'a>,
    id: TypeId,
    definition: &'a TypeDefinition,
    /// The file that defines the type.
    file: &'a File,
    /// The name of the type in the entry file, by which edits refer to it.
    name: &'a str,
    holder: FieldHolder,
}

impl<'a> FormBuilder<'a> {
    /// `name` is what the entry file calls the type.
    pub(super) fn type_form(&self, kind: TypeKind, name: &str) -> Option<FormContent<'a>> {
        let model = self.model;
        let scope = &model.types.scope;
        let id = model.type_named(kind, name)?;
        let definition = scope.definition(id);
        let file = scope.file(definition.name.span().file);

        let fields = FormBuilder {
            file,
            edited_type: Some(id),
            data_types: scope.visible_types(file.id, TypeKind::Data),
            ..*self
        };
        let holder = FieldHolder::Type(definition.kind, name.to_owned());
        let builder = TypeFormBuilder {
            model,
            fields,
            id,
            definition,
            file,
            name,
            holder,
        };
        Some(FormContent {
            title: model.types.name(id).to_string(),
            type_name: Some(kind.noun()),
            type_id: Some(id),
            sections: builder.sections(),
        })
    }
}

impl TypeFormBuilder<'_> {
    fn sections(&self) -> Vec<Field> {
        let (heading, members) = if self.file.is_builtin() {
            let note = "It is built in. Derive a type from it to add to it.";
            (
                Field::group("Defines", self.member_summaries(self.id)).with_description(note),
                Vec::new(),
            )
        } else {
            (self.keynames_section(), self.member_sections())
        };

        // The first section shows each problem of the type that no other field does.
        let problems = self.fields.diagnostics_in(self.definition.span());
        let remaining =
            problems.filter(|problem| !members.iter().any(|section| section.shows_diagnostic(&problem.id())));
        let mut sections = vec![heading.with_problems(remaining)];
        sections.extend(members);
        sections.push(self.inherited_section());
        sections.push(self.uses_section());
        sections
    }

    fn keynames_section(&self) -> Field {
        let holder = &self.holder;
        let mut rows = vec![self.parent_field()];

        let (_, section) = self.definition.kind.grammar();
        for keyname in section.keynames(self.fields.version()) {
            let name = keyname.name;
            let label = name.replace('_', " ");
            let row = match name {
                "description" | "version" | "mime_type" => {
                    self.fields
                        .text_field(&label, holder, Path::of(&[name]), self.definition.body.get(name))
                }
                _ if keyname.shape == KeynameShape::Names => {
                    self.name_list_field(&label, holder, &self.definition.body, name)
                }
                _ => continue,
            };
            rows.push(row.with_description(keyname.purpose()));
        }

        if self.definition.kind == TypeKind::Data {
            let schema = Schema {
                data_type: Some(self.id),
                ..Schema::default()
            };
            rows.extend(self.fields.inner_schema_fields(
                holder,
                Some(&self.definition.body),
                &self.definition.schema,
                &schema,
            ));
            rows.extend(self.scalar_fields());
            if !matches!(
                self.model.types.shape(&schema),
                ValueShape::Unknown | ValueShape::Record(_)
            ) {
                rows.push(self.fields.constraints_group(holder, &self.definition.body, &schema));
            }
        }

        rows.push(self.fields.metadata_field(holder, &self.definition.body));

        let is_imported = self.file.id != self.model.entry().id;
        let note = is_imported.then(|| format!("It is in `{}`, and changes for all that import that.", self.file.path));
        Field::group("Type", rows).with_description(note.as_deref())
    }

    /// A choice among the types of the same kind, except for this type and its descendants.
    fn parent_field(&self) -> Field {
        let types = self.model.types;
        let kind = self.definition.kind;
        let mut parents = types.scope.visible_types(self.file.id, kind);
        parents.retain(|&id, _| types.ancestry(id).all(|ancestor| ancestor != self.id));

        let path = Path::of(&["derived_from"]);
        let place = match kind {
            TypeKind::Data => FieldPlace::DataType(self.holder.clone(), path),
            _ => FieldPlace::Keyname(self.holder.clone(), path),
        };
        let current = self.definition.derived_from.as_ref();
        let field = Field::new(
            "derived from",
            place,
            Control::choice_of_names(parents.values(), current.map(Name::as_str)),
        );
        self.fields
            .with_problems_in(current.map(Name::span), field.with_placeholder("nothing"))
    }

    /// A choice among all types of some kinds. A data type is chosen with `data_type_field` instead.
    fn type_choice_field(&self, label: &str, place: FieldPlace, kinds: &[TypeKind], current: Option<&Name>) -> Field {
        let scope = &self.model.types.scope;
        let names = kinds
            .iter()
            .flat_map(|&kind| scope.visible_types(self.file.id, kind).into_values());
        let field = Field::new(label, place, Control::choice_of_names(names, current.map(Name::as_str)));
        self.fields.with_problems_in(current.map(Name::span), field)
    }

    /// A row for each name in a list such as `valid_target_types`, followed by an empty one that adds a name.
    fn name_list_field(&self, label: &str, holder: &FieldHolder, body: &Node, keyname: &str) -> Field {
        let items = body.get(keyname).map(Node::items).unwrap_or_default();
        let placeholder = if items.is_empty() { "any" } else { "another" };

        let mut rows = Vec::new();
        for index in 0..=items.len() {
            let item = items.get(index);
            let path = Path::of(&[keyname]).join(index);
            let row = match listed_type_kinds(keyname) {
                Some(kinds) => {
                    let place = FieldPlace::Keyname(holder.clone(), path);
                    self.type_choice_field(&item_label(index), place, kinds, item.and_then(Node::name).as_ref())
                }
                None => self.fields.text_field(&item_label(index), holder, path, item),
            };
            rows.push(row.with_placeholder(placeholder).removable_if(item.is_some()));
        }
        Field::without_place(label, Control::List(rows))
    }
}

/// The kinds of type that a keyname lists. Returns `None` if it lists something other than types.
fn listed_type_kinds(keyname: &str) -> Option<&'static [TypeKind]> {
    match keyname {
        "file_ext" => None,
        "valid_capability_types" | "valid_target_types" => Some(&[TypeKind::Capability]),
        "valid_relationship_types" => Some(&[TypeKind::Relationship]),
        "targets" => Some(&[TypeKind::Node, TypeKind::Group]),
        _ => Some(&[TypeKind::Node]),
    }
}
