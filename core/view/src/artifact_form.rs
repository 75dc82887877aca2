//! The forms of artifacts: those that implement an operation, and those that a node has by name.

use tela_rewrite::edit::{Edit, Given, Holder, Place, Slot};
use tela_text::path;
use tela_tosca::ast::{ArtifactDefinition, Function, Operation, TypeKind, implementation_parts};
use tela_tosca::topology::{Binding, NodeId, Owner};
use tela_yaml::{Name, Node, Path, Value};

use crate::palette::label;
use crate::value_form::{Builder, owner_of};
use crate::{Choice, Control, Field};

const UNUSED: &str = "nothing";

/// An operation that is being shown.
struct Shown<'s> {
    holder: &'s Holder,
    path: &'s Path,
    body: Option<&'s Node>,
    /// The node whose artifacts it can name. A relationship has none.
    node: Option<NodeId>,
}

impl Shown<'_> {
    /// The operation after a change of its implementation in the long notation, in the shortest notation that says it.
    fn changed(&self, change: impl FnOnce(&mut Value)) -> Option<Value> {
        let long = |value: Value, keyname: &str| {
            if value.as_text().is_some() {
                Value::map([(keyname, value)])
            } else {
                value
            }
        };
        let short = |value: Value, keyname: &str| match value.get(keyname) {
            Some(only) if value.entries().len() == 1 && only.as_text().is_some() => only.clone(),
            _ => value,
        };
        let (was_long, key) = (
            self.body.is_some_and(|body| !body.entries().is_empty()),
            Path::of(&["implementation"]),
        );
        let mut operation = long(self.body.map_or(Value::Null, Value::of), "implementation");
        let mut implementation = long(
            operation.get("implementation").cloned().unwrap_or(Value::Null),
            "primary",
        );
        change(&mut implementation);
        if implementation.get("dependencies").is_some_and(Value::is_hollow) {
            implementation.take(&Path::of(&["dependencies"]));
        }
        match implementation.is_hollow() {
            true => _ = operation.take(&key),
            false => operation.set(&key.0, short(implementation, "primary")),
        }
        Some(if was_long {
            operation
        } else {
            short(operation, "implementation")
        })
        .filter(|remainder| !remainder.is_hollow())
    }

    fn with(&self, part: &Path, artifact: Value) -> Given {
        Given::Yaml(
            self.changed(|whole| whole.set(&part.0, artifact))
                .unwrap_or(Value::Null)
                .in_lines(),
        )
    }

    /// The place of the whole operation, for a field that stands for a part of its implementation.
    fn place(&self, part: &Path) -> Place {
        let without = self.changed(|whole| _ = whole.take(part)).map(|rest| rest.in_lines());
        Place::Whole {
            holder: self.holder.clone(),
            path: self.path.clone(),
            without,
        }
    }

    /// The holder and the path under which a part is written, or would be.
    fn written_at(&self, part: &Path, written: Option<&Node>) -> (Holder, Path) {
        let within = written
            .zip(self.body)
            .and_then(|(written, body)| body.path_to(written.span()));
        let long = |holder: Holder, path: Path, keyname: &str| Holder::Long(Box::new(holder), path, keyname.to_owned());
        let operation = long(self.holder.clone(), self.path.clone(), "implementation");
        let is_primary = part.len() == 1;
        match (within, self.body.filter(|body| !body.entries().is_empty())) {
            (Some(within), _) => (self.holder.clone(), self.path.then(&within)),
            (None, None) if is_primary => (self.holder.clone(), self.path.clone()),
            (None, Some(body)) if is_primary && body.get("implementation").is_none() => {
                (operation, Path::of(&["implementation"]))
            }
            _ => (long(operation, Path::of(&["implementation"]), "primary"), part.clone()),
        }
    }
}

impl Builder<'_> {
    /// The rows of the primary artifact, and a group for the dependencies.
    pub fn implementation_rows(
        &self,
        holder: &Holder,
        path: &Path,
        assigned: Option<&Operation>,
        inherited: Option<&Node>,
    ) -> Vec<Field> {
        let node = if let Some(Owner::Node(node)) = owner_of(self.model, holder) {
            Some(node)
        } else {
            None
        };
        let shown = Shown {
            holder,
            path,
            body: assigned.map(|operation| &operation.body),
            node,
        };
        let whole = assigned.and_then(|operation| operation.implementation.as_ref());
        let primary = whole.and_then(|whole| whole.text().map(|_| whole).or(whole.get("primary")));
        let mut inherited = inherited
            .filter(|_| whole.is_none())
            .into_iter()
            .flat_map(implementation_parts);
        let (inherited, needed) = (
            inherited.next(),
            inherited
                .filter_map(|part| self.model.artifact_file(node, part))
                .collect::<Vec<&str>>(),
        );
        let mut rows = self.artifact_rows(&shown, &Path::of(&["primary"]), primary, inherited);

        rows.extend(
            (!needed.is_empty()).then(|| Field::new("needs", Place::Nowhere, Control::Fixed(needed.join(", ")))),
        );
        let (list, items) = (
            Path::of(&["dependencies"]),
            whole
                .and_then(|whole| whole.get("dependencies"))
                .map_or(&[][..], Node::items),
        );
        let dependency = |(index, item): (usize, &Node)| {
            let rows = self.artifact_rows(&shown, &list.join(index), Some(item), None);
            Field {
                is_entry: true,
                ..Field::new(
                    &(index + 1).to_string(),
                    shown.place(&list.join(index)),
                    Control::Record(rows),
                )
            }
        };
        let next = list.join(items.len());
        let file = Choice {
            label: "A file".to_owned(),
            given: shown.with(&next, Value::text("file")),
        };
        let options = [file].into_iter().chain(self.kinds(&shown, &next, None)).collect();
        let adder = Field::new("add", shown.place(&next), Control::choice(options, None)).or_else("choose");
        rows.extend(whole.map(|_| {
            Field::group(
                "dependencies",
                items.iter().enumerate().map(dependency).chain([adder]).collect(),
            )
        }));
        rows
    }

    /// What a part of an implementation can be besides a file: a named artifact, or an inline one of some type.
    fn kinds(&self, shown: &Shown, part: &Path, written: Option<&Node>) -> Vec<Choice> {
        let named = shown.node.into_iter().flat_map(|node| self.model.artifact_names(node));
        let named = named.map(|name| Choice {
            label: name.to_string(),
            given: shown.with(part, Value::text(name)),
        });
        let file = written
            .filter(|artifact| !self.is_artifact(shown, artifact))
            .and_then(|artifact| artifact.get("file").unwrap_or(artifact).text());
        let types = self
            .model
            .visible(TypeKind::Artifact)
            .into_values()
            .filter(|_| self.model.language().has_inline_artifacts);
        let inline = types.map(|name| {
            let mut artifact = written
                .filter(|node| node.as_map().is_some())
                .map_or(Value::Null, Value::of);
            artifact.put(&["type"], Value::text(&name));
            artifact.put(&["file"], Value::text(file.unwrap_or("file")));
            Choice {
                label: format!("Inline {}", label(&name)),
                given: shown.with(part, artifact),
            }
        });
        named.chain(inline).collect()
    }

    fn is_artifact(&self, shown: &Shown, written: &Node) -> bool {
        shown.node.is_some_and(|node| {
            self.model
                .artifact_names(node)
                .any(|name| Some(name.as_str()) == written.text())
        })
    }

    fn artifact_rows(
        &self,
        shown: &Shown,
        part: &Path,
        written: Option<&Node>,
        inherited: Option<&Node>,
    ) -> Vec<Field> {
        let (holder, path) = shown.written_at(part, written);
        let is_named = written.is_some_and(|artifact| self.is_artifact(shown, artifact));
        let inline = written.filter(|node| node.as_map().is_some());
        let mut options = self.kinds(shown, part, written.or(inherited));
        let as_file = inline
            .and_then(|artifact| artifact.get("file"))
            .map(|file| shown.with(part, Value::of(file)));
        options.extend(as_file.map(|given| Choice {
            label: "A plain file".to_owned(),
            given,
        }));
        let present = written.filter(|_| is_named || inline.is_some()).map(|artifact| Choice {
            label: artifact
                .get("type")
                .unwrap_or(artifact)
                .text()
                .unwrap_or_default()
                .to_owned(),
            given: shown.with(part, Value::of(artifact)),
        });
        let placeholder = if present.is_some() { "none" } else { "a plain file" };
        let mut rows =
            vec![Field::new("artifact", shown.place(part), Control::choice(options, present)).or_else(placeholder)];
        if let Some(inline) = inline {
            rows.extend(self.typed_rows(&holder, &path, inline, true));
            let stem = inline.get("file").and_then(Node::text).map_or("artifact", path::stem);
            let share = |node: NodeId| {
                let slot = Slot::new(Place::InlineArtifact(
                    self.model.topology.name(node).to_string(),
                    path.clone(),
                ));
                Field::new(
                    "Share as a named artifact",
                    Place::Nowhere,
                    Control::Action(Edit::Set(slot, Given::Text(stem.to_owned()))),
                )
            };
            rows.extend(shown.node.map(share));
        } else if !is_named {
            let inherited = inherited.map(|artifact| artifact.get("file").unwrap_or(artifact));
            let file = self
                .keyname("file", &holder, path, written)
                .or_else(inherited.and_then(Node::text).unwrap_or_default());
            rows.push(Field {
                slot: Slot::new(Place::Operand(
                    Box::new(file.slot.0.clone()),
                    Box::new(shown.place(part)),
                )),
                ..file
            });
            rows.extend(
                written
                    .or(inherited)
                    .filter(|artifact| !self.is_artifact(shown, artifact))
                    .and_then(|file| self.script(file, true)),
            );
        }
        rows
    }

    /// The file of an artifact, and the properties that its type gives it.
    fn typed_rows(&self, holder: &Holder, path: &Path, body: &Node, is_script: bool) -> Vec<Field> {
        let of = body
            .get("type")
            .and_then(Node::name)
            .and_then(|name| self.model.types.lookup(&name, TypeKind::Artifact).found());
        let entries = body.get("properties").map_or(&[][..], Node::entries).iter();
        let given: Vec<(Name, Node)> = entries
            .filter_map(|entry| Some((entry.key.name()?, entry.value.clone())))
            .collect();
        let file = Field {
            is_required: true,
            ..self.keyname("file", holder, path.join("file"), body.get("file"))
        };
        let script = body
            .get("file")
            .filter(|_| body.get("repository").is_none())
            .and_then(|file| self.script(file, is_script));
        [file]
            .into_iter()
            .chain(self.properties(
                holder,
                &path.join("properties"),
                &self.model.types.members(of),
                &given,
                None,
            ))
            .chain(script)
            .collect()
    }

    /// The way to the text of a file. With `may_create`, also to one that the project lacks.
    fn script(&self, file: &Node, may_create: bool) -> Option<Field> {
        let (path, found) = self.model.script(file)?;
        (found.is_some() || (may_create && !self.model.types.scope.project.has(&path))).then(|| {
            Field::new(
                "script",
                Place::Nowhere,
                Control::Script {
                    path,
                    exists: found.is_some(),
                },
            )
        })
    }

    pub fn artifacts(&self, node: NodeId) -> Field {
        let (model, template) = (self.model, &self.model.topology[node].template);
        let (holder, types) = (
            Holder::Node(template.name.to_string()),
            model.visible(TypeKind::Artifact),
        );
        let uses = |name: &Name| Field::new("used by", Place::Nowhere, Control::Fixed(self.uses(node, name)));
        let own = |ArtifactDefinition {
                       name, body, type_name, ..
                   }: &ArtifactDefinition| {
            let path = Path::of(&["artifacts", name]);
            let long = Holder::Long(Box::new(holder.clone()), path.clone(), "file".to_owned());
            let kinds = Control::choice(
                types.values().map(|name| Choice::text(name)).collect(),
                type_name.as_deref().map(Choice::text),
            );
            let mut type_place = Place::Keyname(long, Path::of(&["type"]));
            let lone_file = body
                .get("file")
                .filter(|_| body.entries().len() <= 2)
                .or(body.text().map(|_| body));
            if let Some(file) = lone_file {
                let short = Place::Whole {
                    holder: holder.clone(),
                    path: path.clone(),
                    without: Some(Value::of(file).to_string()),
                };
                type_place = Place::Operand(Box::new(type_place), Box::new(short));
            }
            let mut rows = vec![Field::new("type", type_place, kinds).or_else(if lone_file.is_some() {
                "by its file's ending"
            } else {
                "none"
            })];
            match body.text() {
                Some(_) => rows.extend(
                    [self.keyname("file", &holder, path.clone(), Some(body))]
                        .into_iter()
                        .chain(self.script(body, false)),
                ),
                None => rows.extend(self.typed_rows(&holder, &path, body, self.uses(node, name) != UNUSED)),
            }
            rows.push(uses(name));
            let field = Field::new(name, Place::Keyname(holder.clone(), path), Control::Record(rows));
            // Without its artifact, an operation would take the name for that of a file.
            Field {
                is_entry: self.uses(node, name) == UNUSED,
                ..field
            }
            .marked(self.within(name.span().to(body.span())))
        };
        let inherited = model
            .artifact_names(node)
            .skip(template.artifacts.len())
            .filter(|name| template.artifacts.iter().all(|artifact| artifact.name != **name));
        let inherited = inherited.map(|name| Field {
            type_name: "inherited".to_owned(),
            ..Field::group(name, vec![uses(name)])
        });
        let rows = template.artifacts.iter().map(own).chain(inherited).collect();
        let Some(of) = types
            .values()
            .find(|name| label(name) == "File")
            .or(types.values().next())
        else {
            return Field::group("Artifacts", rows);
        };
        let blank_entry = Value::map([("type", Value::text(of)), ("file", Value::text("file"))]).in_lines();
        Field::new(
            "Artifacts",
            Place::Value {
                holder: holder.clone(),
                path: Path::of(&["artifacts"]),
                definition: None,
                blank_entry,
            },
            Control::Map(rows),
        )
    }

    /// The operations that an artifact of a node implements, and the values that read it.
    fn uses(&self, node: NodeId, artifact: &Name) -> String {
        let model = self.model;
        let names_it = |binding: &&Binding| {
            binding
                .implementation()
                .into_iter()
                .flat_map(implementation_parts)
                .any(|part| part.text() == Some(artifact))
        };
        let mut uses: Vec<String> = model
            .bindings(Owner::Node(node))
            .iter()
            .filter(names_it)
            .map(|binding| binding.full_name())
            .collect();
        for reading in model
            .readings()
            .iter()
            .filter(|reading| reading.call.function() == Function::GetArtifact)
        {
            let (head, reader) = (reading.call.head(), model.node_of(reading.owner));
            let of = head.and_then(|head| {
                if head.as_str() == "SELF" {
                    reader
                } else {
                    model.topology.node_id(&head)
                }
            });
            if let Some(reader) = reader
                .filter(|_| of == Some(node) && reading.call.arguments.get(1).and_then(Node::text) == Some(artifact))
            {
                uses.push(format!("{} › {}", model.topology.name(reader), reading.name));
            }
        }
        if uses.is_empty() {
            UNUSED.to_owned()
        } else {
            uses.join(", ")
        }
    }
}
