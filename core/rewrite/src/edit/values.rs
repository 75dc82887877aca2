//! Filling in and clearing the fields of forms.

use tela_diagram::Origin;
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::project::{Need, Pick};
use tela_tosca::types::{Form, Schema};
use tela_yaml::{Node, Path, Removal, ScalarKind, Step, Value};

use super::editor::{Done, Editor, invalid};
use super::{Given, Holder, NameKind, Place, Subject};

const UNSUITABLE: &str = "this field cannot take that value";

impl Editor<'_> {
    pub fn set(&mut self, place: &Place, given: &Given) -> Done {
        let value = match (given, place) {
            (_, Place::Operand(value, _)) => return self.set(value, given),
            (
                Given::NewInput,
                Place::Value {
                    holder,
                    path,
                    definition,
                    ..
                },
            ) => {
                return self.set_to_new_input(holder, path, definition.as_deref());
            }
            (Given::NewInput, Place::Mapping { outer, route, .. }) => return self.map_to_new_input(outer, *route),
            (Given::NewOutput(value), Place::Mapping { outer, route, .. }) => {
                return self.map_to_new_output(outer, *route, self.parse(value)?);
            }
            (Given::Candidate { file, node: picked }, Place::Choice(node, need)) => {
                self.choose(
                    node,
                    need,
                    Some(Pick {
                        file: file.clone(),
                        node: picked.clone(),
                    }),
                );
                return Ok(());
            }
            (Given::NewOfType(of), Place::Groupings(kind, member)) => {
                return self.add_grouping(*kind, of, member.as_slice());
            }
            (Given::NewInput | Given::NewOutput(_) | Given::NewOfType(_) | Given::Candidate { .. }, _) => {
                return invalid(UNSUITABLE);
            }
            (Given::Text(text), _) => self.typed_text(place, text),
            (Given::Number(text), _) => self.typed_number(place, text),
            (Given::Yaml(text), _) => self.typed_yaml(text)?,
        };
        match (place, value) {
            (Place::Keyname(holder, path) | Place::Value { holder, path, .. }, value) => {
                let path = self.holder(holder, path)?.then(path);
                self.keeping_data(&path, |editor| Ok(editor.draft.update(&path, value)?))
            }
            (Place::DataType(holder, path), Value::Text(name)) => {
                let path = self.holder(holder, path)?.then(path);
                self.set_data_type(&path, &name)
            }
            (Place::Directive { node, word }, Value::Literal(flag)) => self.set_directive(node, word, flag == "true"),
            (Place::Target(origin), Value::Text(node)) => {
                self.connect(origin, &node, None).map(|()| self.change.created.clear())
            }
            (Place::RelationshipType { source, position }, name) => {
                self.set_relationship_type(source, *position, Some(name))
            }
            (Place::SubstitutedType, name) => self.substitute(name),
            (Place::Mapping { feature, outer, route }, target) => self.map(*feature, outer, *route, target),
            (Place::Members(kind, grouping), Value::Text(member)) => self.add_member(*kind, grouping, &member),
            (Place::Groupings(kind, Some(member)), Value::Text(grouping)) => self.add_member(*kind, &grouping, member),
            (Place::InlineArtifact(node, path), Value::Text(name)) => self.name_artifact(node, path, &name),
            (Place::NextMapping(outer), target) => self.map_next(outer, target),
            (Place::Quota(route), count) => self.set_quota(*route, Some(count)),
            (Place::Workflow { interface, operation }, Value::Text(workflow)) => {
                self.map_operation(interface, operation, &workflow)
            }
            (Place::Whole { holder, path, .. }, filter) => {
                let path = self.holder(holder, path)?.then(path);
                Ok(self.draft.revise(|file| file.set(&path.0, filter))?)
            }
            _ => invalid(UNSUITABLE),
        }
    }

    pub fn unset(&mut self, place: &Place) -> Done {
        match place {
            Place::Operand(_, whole) => self.unset(whole),
            Place::Whole {
                without: Some(rest), ..
            } => self.set(place, &Given::Yaml(rest.clone())),
            Place::Whole { holder, path, .. } => {
                // Its comments may be about more than the part that the field stands for.
                self.draft.removes_own_comments = false;
                self.clear(holder, path)
            }
            Place::Keyname(holder, path) | Place::DataType(holder, path) | Place::Value { holder, path, .. } => {
                self.clear(holder, path)
            }
            Place::Directive { node, word } => self.set_directive(node, word, false),
            Place::Target(Origin::Relationship { source, position }) => {
                self.delete_with_steps(&[Subject::Relationship {
                    source: source.clone(),
                    position: *position,
                }])
            }
            Place::RelationshipType { source, position } => self.set_relationship_type(source, *position, None),
            Place::Parameters(kind, Some(name)) => {
                self.delete_definitions(&[(*kind, self.definition(*kind, name)?)], Vec::new())
            }
            Place::SubstitutedType => self.delete(&[Subject::Boundary]),
            Place::Mapping { route: Some(route), .. } => self.delete(&[Subject::Mapping(*route)]),
            Place::Member(kind, grouping, member) => self.remove_member(*kind, grouping, member),
            Place::Quota(route) => self.set_quota(*route, None),
            Place::Workflow { interface, operation } => {
                let path = self
                    .section("substitution_mappings")
                    .then(&Path::of(&["interfaces", interface, operation]));
                Ok(self.draft.remove(vec![Removal { path, keep: 2 }])?)
            }
            Place::Choice(node, need) => {
                self.choose(node, need, None);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn clear(&mut self, holder: &Holder, path: &Path) -> Done {
        let is_in_long_notation = matches!(holder, Holder::Long(..)) && *path == Path::of(&["implementation"]);
        let (holder, path) = &holder.flattened(path);
        let start = self.holder(holder, path)?;
        // An item of a list stays when its last field is cleared, so that the items after it keep their places.
        let item = path.0[..path.len().saturating_sub(1)]
            .iter()
            .rposition(|step| matches!(step, Step::Index(_)));
        let mut keep = start.len() + item.map_or(0, |at| at + 1);
        // So does a member of a type, which would otherwise cease to be.
        if matches!(holder, Holder::Type(..)) && path.len() > 2 {
            keep = keep.max(start.len() + 2);
        }
        let mut path = start.then(path);
        // An operation in the short notation is its implementation and nothing else.
        if is_in_long_notation
            && self
                .draft
                .get(&path.prefix(path.len() - 1))
                .and_then(Node::text)
                .is_some()
        {
            path.0.pop();
        }
        self.keeping_data(&path, |editor| {
            Ok(editor.draft.remove(vec![Removal {
                path: path.clone(),
                keep,
            }])?)
        })
    }

    /// The schemas of entries and keys go if the new type has none.
    fn set_data_type(&mut self, path: &Path, name: &str) -> Done {
        let types = self.model.types;
        let schema = Schema {
            data_type: types.scope.lookup(self.file.id, TypeKind::Data, name).found(),
            ..Schema::default()
        };
        let unsuited: &[&str] = match types.form(&schema) {
            Form::Map { .. } | Form::Unknown => &[],
            Form::List(_) => &["key_schema"],
            _ => &["entry_schema", "key_schema"],
        };
        self.draft.set(path, Value::text(name))?;
        let definition = path.prefix(path.len() - 1);
        let mut removed = Vec::new();
        for &keyname in unsuited {
            if self.draft.get(&definition.join(keyname)).is_some() {
                self.draft.remove(vec![Removal {
                    path: definition.join(keyname),
                    keep: definition.len(),
                }])?;
                removed.push(format!("`{keyname}`"));
            }
        }
        if !removed.is_empty() {
            self.change.notice = Some(format!(
                "Removed {}, which `{name}` does not take.",
                removed.join(" and ")
            ));
        }
        Ok(())
    }

    fn choose(&mut self, node: &str, need: &Need, pick: Option<Pick>) {
        let mut choices = self.model.catalog.project.choices().clone();
        choices.set(&self.model.entry().path, node, need.clone(), pick);
        self.change.choices = Some(choices);
    }

    pub fn add_entry(&mut self, place: &Place, key: &str) -> Done {
        // The keys of a value or of metadata are any text. The others are names.
        let key = &match place {
            Place::Value {
                definition: Some(_), ..
            } => self.escaped(key),
            Place::Keyname(..) => key.to_owned(),
            _ if key.trim().is_empty() => return invalid("a name cannot be empty"),
            _ => key.trim().to_owned(),
        }[..];
        let (map, blank) = match place {
            Place::Parameters(kind, None) => {
                self.check_new_name(*kind, key)?;
                let blank = if *kind == NameKind::Input {
                    ("type", Value::text("string"))
                } else {
                    ("value", Value::text(""))
                };
                (self.section(kind.keyname()), Value::map([blank]))
            }
            Place::Definitions(kind, name, keyname) => return self.add_definition(*kind, name, keyname, key),
            Place::Keyname(holder, path) => (self.holder(holder, path)?.then(path), Value::text("")),
            Place::Value {
                holder,
                path,
                blank_entry,
                ..
            } => (self.holder(holder, path)?.then(path), self.parse(blank_entry)?),
            _ => return invalid("this field has no entries"),
        };
        if self.draft.get(&map.join(key)).is_some() {
            return invalid(format!("there is an entry `{key}` already"));
        }
        let entry = map.join(key);
        self.keeping_data(&entry, |editor| Ok(editor.draft.set(&entry, blank)?))
    }

    pub fn parse(&self, text: &str) -> Done<Value> {
        match tela_yaml::parse(self.model.entry().id, text) {
            Ok(tree) => Ok(if text.contains('\n') || text.starts_with('-') {
                Value::of(&tree.root)
            } else {
                Value::of(&tree.root).in_flow()
            }),
            Err(diagnostic) => invalid(diagnostic.message),
        }
    }

    /// The path of the map that `path` starts from, made ready to take it.
    pub fn holder(&mut self, holder: &Holder, path: &Path) -> Done<Path> {
        match holder {
            Holder::File | Holder::Trial => Ok(Path::default()),
            Holder::Node(name) => {
                let unit = match path.0.first() {
                    Some(Step::Key(key)) if ["properties", "interfaces", "artifacts"].contains(&key.as_str()) => 2,
                    Some(Step::Key(key)) if key == "capabilities" => 4,
                    _ => 1,
                };
                self.template_for(name, &path.prefix(unit))
            }
            Holder::Requirement { source, position } => self.long_assignment(source, *position),
            Holder::Relationship { source, position } => self.long_relationship(source, *position),
            Holder::Grouping(kind, name) => self.definition(*kind, name).map(|_| self.path_of(*kind, name)),
            Holder::Type(kind, name) => self.type_path(*kind, name),
            Holder::Long(outer, start, keyname) => {
                let start = self.holder(outer, start)?.then(start);
                self.lengthen(&start, keyname).map(|()| start)
            }
            Holder::Dangling { source, name } => self.add_dangling(source, name),
            Holder::Parameter(kind, name) => {
                let parameters = if *kind == NameKind::Input {
                    &self.model.topology.inputs
                } else {
                    &self.model.topology.outputs
                };
                let is_short = parameters[self.definition(*kind, name)?].definition.is_short;
                let start = self.path_of(*kind, name);
                if let Some(short) = self.draft.get(&start).filter(|_| is_short) {
                    self.draft.set(&start, Value::map([("value", Value::of(short))]))?;
                }
                Ok(start)
            }
        }
    }

    fn set_to_new_input(&mut self, holder: &Holder, path: &Path, definition: Option<&str>) -> Done {
        let version = self.model.entry_version();
        let stem = path.0.iter().rev().find_map(|step| {
            if let Step::Key(key) = step {
                Some(key.as_str()).filter(|key| !Call::is_function(key, version))
            } else {
                None
            }
        });
        let name = self.free_name(NameKind::Input, stem.unwrap_or("input"));
        let place = self.holder(holder, path)?.then(path);
        let default = self
            .draft
            .get(&place)
            .filter(|old| Call::of(old, version).is_none())
            .map(Value::of);
        let of_literal = match self.draft.get(&place).filter(|_| default.is_some()) {
            Some(old) if old.as_list().is_some() => "list",
            Some(old) if old.as_map().is_some() => "map",
            Some(old) if old.is(ScalarKind::Integer) => "integer",
            Some(old) if old.is(ScalarKind::Float) => "float",
            Some(old) if old.is(ScalarKind::Boolean) => "boolean",
            _ => "string",
        };
        let definition = definition.map_or(Ok(Value::map([("type", Value::text(of_literal))])), |yaml| {
            self.parse(yaml)
        })?;
        let has_comments = self
            .draft
            .get(&place)
            .is_some_and(|old| old.scalar().is_none() && !old.is_flow());
        self.add_input(&name, definition, default.map(|default| ("default", default)))?;
        if has_comments {
            self.draft
                .transplant(&place, &self.path_of(NameKind::Input, &name).join("default"));
        }
        Ok(self
            .draft
            .set(&place, Call::write("get_input", Value::text(&name), version))?)
    }

    pub fn add_input(&mut self, name: &str, definition: Value, extra: Option<(&str, Value)>) -> Done {
        let input = self.path_of(NameKind::Input, name);
        self.draft.set(&input, definition.in_block())?;
        if let Some((keyname, value)) = extra {
            self.draft.set(&input.join(keyname), value)?;
        }
        self.change.notice = Some(format!("Added the input `{name}`."));
        Ok(())
    }

    pub fn set_directive(&mut self, node: &str, word: &str, is_on: bool) -> Done {
        let unit = Path::of(&["directives"]);
        let template = self.template_for(node, &unit)?;
        let list = template.then(&unit);
        let items = self.draft.get(&list).map_or(&[][..], Node::items);
        Ok(match (items.iter().position(|item| item.text() == Some(word)), is_on) {
            (None, true) if items.is_empty() => self.draft.set(&list, Value::names([word])),
            (None, true) => self.draft.append(&list, Value::text(word)).map(drop),
            (Some(index), false) => self.draft.remove(vec![Removal {
                path: list.join(index),
                keep: template.len(),
            }]),
            _ => Ok(()),
        }?)
    }
}
