//! The form of the interfaces of a node or a relationship: what its type gives each operation, and what it overrides.

use std::sync::Arc;

use tela_rewrite::edit::{Holder, Place};
use tela_text::collections::IndexSet;
use tela_tosca::ast::{Assignments, Interface, Operation, PropertyDefinition, implementation_parts};
use tela_tosca::topology::Owner;
use tela_tosca::types::{Handler, Members, Properties, Schema};
use tela_yaml::{Name, Node, Path, Value};

use crate::palette::label;
use crate::value_form::{Builder, owner_of};
use crate::{Choice, Control, Field};

impl Builder<'_> {
    pub fn interfaces(&self, holder: &Holder, members: &Members, assignments: &Assignments) -> Vec<Field> {
        let names: IndexSet<&Name> = members
            .interfaces
            .keys()
            .chain(assignments.interfaces.iter().map(|interface| &interface.name))
            .collect();
        let unknown = Members::default();
        let interface = |name: &Name| {
            self.interface(
                holder,
                name,
                members.interfaces.get(name).map_or(&unknown, |members| members),
                assignments.interface(name),
            )
        };
        names.into_iter().map(interface).collect()
    }

    fn interface(&self, holder: &Holder, name: &Name, defined: &Members, assigned: Option<&Interface>) -> Field {
        let path = Path::of(&["interfaces", name]);
        let names: IndexSet<&Name> = defined
            .operations
            .keys()
            .chain(
                assigned
                    .iter()
                    .flat_map(|interface| interface.handlers())
                    .map(|operation| &operation.name),
            )
            .collect();
        // Up to 1.2, and in files that go on that way, operations stand beside the keynames.
        let is_beside = |operation: &Name| assigned.is_some_and(|interface| interface.body.get(operation).is_some());
        let is_nested = |interface: &Interface| interface.body.get("operations").is_some();
        let stands_beside = !assigned.is_some_and(is_nested)
            && (!self.model.language().has_operations_keyname || names.iter().any(|operation| is_beside(operation)));
        let unknown = Handler::default();
        let operation = |&name: &&Name| {
            let handler = defined.operations.get(name).unwrap_or(&unknown);
            let is_notification = handler.is_notification
                || assigned.is_some_and(|interface| {
                    interface
                        .notifications
                        .iter()
                        .any(|notification| notification.name == *name)
                });
            let section = match () {
                () if is_beside(name) || (stands_beside && !is_notification) => path.clone(),
                () => path.join(if is_notification { "notifications" } else { "operations" }),
            };
            self.operation(
                holder,
                &section.join(name.as_str()),
                name,
                handler,
                assigned.and_then(|interface| interface.handler(name)),
            )
        };
        let shared = self.inputs(
            holder,
            &path,
            &defined.properties,
            assigned.map_or(&[], |interface| &interface.inputs),
        );
        let shared = Field {
            label: "inputs of all".to_owned(),
            ..shared
        };
        let field = Field::group(name, names.iter().map(operation).chain([shared]).collect());
        let type_name = defined
            .of
            .map(|id| label(self.model.types.name(id)))
            .filter(|type_name| *type_name != name.as_str());
        Field {
            type_name: type_name.unwrap_or_default().to_owned(),
            ..field
        }
        .marked(
            assigned
                .into_iter()
                .flat_map(|interface| self.within(interface.name.span().to(interface.body.span()))),
        )
    }

    fn operation(
        &self,
        holder: &Holder,
        path: &Path,
        name: &Name,
        defined: &Handler,
        assigned: Option<&Operation>,
    ) -> Field {
        let long = Holder::Long(Box::new(holder.clone()), path.clone(), "implementation".to_owned());
        let mut rows = self.implementation_rows(holder, path, assigned, defined.implementation.as_ref());
        rows.push(self.inputs(
            &long,
            &Path::default(),
            &defined.inputs,
            assigned.map_or(&[], |operation| &operation.inputs),
        ));
        if self.model.language().has_operation_outputs {
            rows.push(self.outputs(
                &long,
                &defined.outputs,
                assigned.map_or(&[], |operation| &operation.outputs),
            ));
        }
        let file = |whole: &Node| {
            implementation_parts(whole)
                .next()
                .and_then(|part| part.get("file").unwrap_or(part).text())
                .map(str::to_owned)
        };
        let own = assigned
            .and_then(|operation| operation.implementation.as_ref())
            .and_then(file);
        let inherited = || {
            defined
                .implementation
                .as_ref()
                .and_then(file)
                .map(|file| format!("inherits {file}"))
        };
        let summary = own
            .or_else(inherited)
            .or(defined.is_notification.then(|| "notification".to_owned()));
        Field {
            type_name: summary.unwrap_or_default(),
            yaml: assigned.map(|operation| Value::of(&operation.body).to_string()),
            ..Field::new(
                name,
                Place::Keyname(holder.clone(), path.clone()),
                Control::Record(rows),
            )
        }
        .marked(
            assigned
                .into_iter()
                .flat_map(|operation| self.within(operation.name.span().to(operation.body.span()))),
        )
    }

    /// A typed row for each input that is defined, and one for each that is only given.
    fn inputs(&self, holder: &Holder, start: &Path, defined: &Properties, assigned: &[PropertyDefinition]) -> Field {
        let path = start.join("inputs");
        let given: Vec<(Name, Node)> = assigned
            .iter()
            .filter_map(|input| Some((input.name.clone(), input.value.clone()?)))
            .collect();
        let mut rows = self.properties(
            holder,
            &path,
            &Members {
                properties: defined.clone(),
                ..Members::default()
            },
            &given,
            None,
        );
        // A workflow or the processor may give what is not given here.
        rows.iter_mut().for_each(|row| row.is_required = false);
        let place = Place::Value {
            holder: holder.clone(),
            path,
            definition: None,
            blank_entry: "''".to_owned(),
        };
        Field::new("inputs", place, Control::Map(rows))
    }

    /// A row for each output, with the attributes that could take it.
    fn outputs(&self, holder: &Holder, defined: &Properties, assigned: &[PropertyDefinition]) -> Field {
        let (path, attributes) = (Path::of(&["outputs"]), self.attribute_paths(holder));
        let names: IndexSet<&Name> = defined
            .keys()
            .chain(assigned.iter().map(|output| &output.name))
            .collect();
        let choice = |path: &Value| {
            let words: Vec<&str> = path
                .items()
                .iter()
                .filter_map(Value::as_text)
                .filter(|word| *word != "SELF")
                .collect();
            Choice::yaml(words.join(" › "), &path.clone().in_flow())
        };
        let row = |&name: &&Name| {
            let (output, written) = (
                defined.get(name),
                assigned
                    .iter()
                    .find(|output| output.name == *name)
                    .and_then(|output| output.mapping.as_ref().or(output.value.as_ref())),
            );
            let fitting = attributes.iter().filter(|(_, schema)| {
                output.is_none_or(|output| self.model.types.is_assignable(&output.schema, schema))
            });
            let control = Control::choice(
                fitting.map(|(path, _)| choice(path)).collect(),
                written.map(|mapping| choice(&Value::of(mapping))),
            );
            let inherited = output
                .and_then(|output| output.definition.mapping.as_ref())
                .map(|mapping| choice(&Value::of(mapping)).label);
            let field = self.keyname(name, holder, path.join(name.as_str()), written);
            Field {
                control,
                is_entry: output.is_none(),
                ..field
            }
            .or_else(&inherited.unwrap_or("no attribute".to_owned()))
        };
        let rows = names.iter().map(row).collect();
        match attributes.first() {
            Some((first, _)) => Field::new(
                "outputs",
                Place::Value {
                    holder: holder.clone(),
                    path,
                    definition: None,
                    blank_entry: first.to_string(),
                },
                Control::Map(rows),
            ),
            None => Field::group("outputs", rows),
        }
    }

    /// The attributes of a node, or of a relationship and its two ends.
    fn attribute_paths(&self, holder: &Holder) -> Vec<(Value, Arc<Schema>)> {
        let (model, topology) = (self.model, self.model.topology);
        let Some(owner) = owner_of(model, holder) else {
            return Vec::new();
        };
        let relationship = if let Owner::Relationship(id) = owner {
            Some(&topology.relationships[id.0])
        } else {
            None
        };
        let nodes = model
            .node_of(owner)
            .into_iter()
            .chain(relationship.and_then(|relationship| relationship.target.node()));
        let of_nodes =
            nodes.filter_map(|node| Some((model.path_from_self(owner, node)?, &model.type_of(node)?.members)));
        let mut paths = Vec::new();
        for (start, members) in relationship
            .map(|relationship| (vec![Value::text("SELF")], &relationship.members))
            .into_iter()
            .chain(of_nodes)
        {
            let path = |name: &Name| Value::list(start.iter().cloned().chain([Value::text(name)])).in_flow();
            paths.extend(
                members
                    .attributes
                    .iter()
                    .rev()
                    .map(|(name, attribute)| (path(name), attribute.schema.clone())),
            );
        }
        paths
    }
}
