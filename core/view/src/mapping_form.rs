//! The form of the substitution mappings.

use std::sync::Arc;

use tela_diagram::{Origin, Side};
use tela_rewrite::edit::{Given, Holder, Matcher, NameKind, Place, feature_of, mapped_parameter};
use tela_tosca::ast::TypeKind;
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{Feature, Inside, Member, NodeId, Quota, Route, Via};
use tela_tosca::types::{Members, Property, Schema, Type};
use tela_yaml::{Name, Path, Value};

use crate::value_form::Builder;
use crate::{Choice, Control, Field};

/// A route with its position among all.
type Numbered<'r> = (usize, &'r Route);

impl<'a> Builder<'a> {
    pub fn substitution(&self) -> Vec<Field> {
        let (model, version) = (self.model, self.model.entry_version());
        let mappings = model.topology.service.substitution_mappings.as_ref();
        let present = mappings.and_then(|mappings| mappings.node_type.as_ref());
        let options = model
            .visible(TypeKind::Node)
            .values()
            .map(|name| Choice::text(name))
            .collect();
        let node_type = Field::new(
            "implements",
            Place::SubstitutedType,
            Control::choice(options, present.map(|name| Choice::text(name))),
        )
        .or_else("nothing")
        .described(Some("The node type that this service can stand in for."))
        .marked(present.into_iter().flat_map(|name| self.within(name.span())));
        let mut head = vec![node_type];
        if let Some(mappings) =
            mappings.filter(|mappings| version.language().has_substitution_filter || mappings.filter.is_some())
        {
            let path = Path::of(&[
                version.service_keyname(),
                "substitution_mappings",
                "substitution_filter",
            ]);
            let filter = self.filter(
                &Holder::File,
                &path,
                mappings.filter.as_ref(),
                &Member::all(model.substituted()),
                FilterSubject::Node,
            );
            head.push(Field {
                label: "only for nodes where".to_owned(),
                ..filter
            });
        }
        let unknown = Type::default();
        let outer = model.substituted().unwrap_or(&unknown);
        let one_each =
            "Each leads to one inner requirement. Mapping it to several, or to a selectable node, needs TOSCA 2.0.";
        vec![
            Field::group("Substitution", head),
            Field::group("Properties from inputs", self.values(Feature::Property, outer)),
            Field::group("Attributes from outputs", self.values(Feature::Attribute, outer)),
            Field::group(
                "Mapped capabilities",
                self.ports(Side::Capability, outer.capabilities.keys().rev(), outer),
            ),
            Field::group(
                "Mapped requirements",
                self.ports(Side::Requirement, outer.requirements.keys().rev(), outer),
            )
            .described((!version.language().has_requirement_mapping_list).then_some(one_each)),
            Field::group("Operations as workflows", self.operations(outer)),
        ]
    }

    fn routes(&self, feature: Feature) -> Vec<Numbered<'a>> {
        self.model
            .topology
            .routes()
            .iter()
            .enumerate()
            .filter(|(_, route)| route.feature == feature)
            .collect()
    }

    /// A row for each property or attribute. In 2.0, each capability and relationship has a group for its own.
    fn values(&self, feature: Feature, outer: &Type) -> Vec<Field> {
        let mut routes = self.routes(feature);
        let mut rows_of = |via: Via, members: &Members| -> Vec<Field> {
            let defined: Vec<_> = match feature {
                Feature::Property => members.properties.iter().collect(),
                _ => members.attributes.iter().rev().collect(),
            };
            let row = |(name, property): (&Name, &Arc<Property>)| {
                let member = Member {
                    via: via.clone(),
                    name: name.to_string(),
                };
                let at = routes
                    .iter()
                    .position(|(_, route)| Member::from_key(&route.outer).as_ref() == Some(&member));
                self.value_row(feature, name, member, &property.schema, at.map(|at| routes.remove(at)))
            };
            defined.into_iter().map(row).collect()
        };
        let mut rows = rows_of(Via::Node, &outer.members);
        let capabilities = outer
            .capabilities
            .iter()
            .rev()
            .map(|(name, capability)| (name, Via::Capability(name.to_string()), &capability.members));
        let relationships = outer.requirements.iter().rev().map(|(name, requirement)| {
            (
                name,
                Via::Relationship(name.to_string(), Some(0)),
                &requirement.relationship,
            )
        });
        for (name, via, members) in capabilities
            .chain(relationships)
            .filter(|_| self.model.language().has_mapping_paths)
        {
            let type_name = if matches!(via, Via::Capability(_)) {
                "capability"
            } else {
                "relationship"
            }
            .to_owned();
            let group = Field {
                type_name,
                ..Field::group(name, rows_of(via, members))
            };
            rows.extend(Some(group).filter(|group| !group.control.fields().is_empty()));
        }
        for numbered @ (_, route) in routes {
            let words: Vec<&str> = route.outer.iter().map(Name::as_str).collect();
            let member = Member::from_key(&route.outer).unwrap_or_else(|| Member::of(None, &words.join(" ")));
            rows.push(Field {
                is_entry: true,
                ..self.value_row(feature, &member.to_string(), member, Schema::unknown(), Some(numbered))
            });
        }
        rows
    }

    fn value_row(
        &self,
        feature: Feature,
        label: &str,
        member: Member,
        schema: &Schema,
        route: Option<Numbered>,
    ) -> Field {
        let (model, types) = (self.model, self.model.types);
        let is_defined = model
            .substituted()
            .is_some_and(|outer| member.definition(outer, feature).is_some());
        let (kind, mut options): (NameKind, Vec<Choice>) = if feature == Feature::Property {
            let fitting = model
                .topology
                .inputs
                .values()
                .filter(|input| types.is_assignable(schema, &input.schema));
            (
                NameKind::Input,
                fitting.map(|input| self.parameter_choice(input.name())).collect(),
            )
        } else {
            let fitting = model
                .topology
                .outputs
                .values()
                .filter(|output| types.is_assignable(&model.schema_of(output), schema));
            (
                NameKind::Output,
                fitting.map(|output| self.parameter_choice(output.name())).collect(),
            )
        };
        let new_output = |Choice { label, given }: Choice| match given {
            Given::Yaml(read) => Some(Choice {
                label: format!("New output: {label}"),
                given: Given::NewOutput(read),
            }),
            _ => None,
        };
        match kind {
            _ if !is_defined => {}
            NameKind::Input => options.push(Choice {
                label: "New input".to_owned(),
                given: Given::NewInput,
            }),
            _ => options.extend(self.attribute_reads(schema).into_iter().filter_map(new_output)),
        }
        let is_by_name = model
            .flows(feature)
            .iter()
            .any(|flow| flow.route.is_none() && flow.member == member);
        let placeholder = if is_by_name {
            format!("the {} of this name", kind.noun())
        } else {
            "not mapped".to_owned()
        };
        Field {
            type_name: types.describe(schema),
            ..self.row(label, feature, member, route, options).or_else(&placeholder)
        }
    }

    /// A row for each target of each mapping, and empty ones for the further mappings that a requirement can take.
    fn ports<'n>(&self, side: Side, names: impl Iterator<Item = &'n Name>, outer: &Type) -> Vec<Field> {
        let (feature, mut rows) = (feature_of(side), Vec::new());
        let mut routes = self.routes(feature);
        let fans_out = side == Side::Requirement && self.model.language().has_requirement_mapping_list;
        for name in names {
            let (options, member) = (self.port_choices(side, name), Member::of(None, name));
            let own: Vec<Numbered> = routes.extract_if(.., |(_, route)| route.is_of(feature, name)).collect();
            let takes_several = fans_out
                && outer
                    .requirements
                    .get(name)
                    .is_some_and(|requirement| requirement.count.max != Some(1));
            let mappings: Vec<&[Numbered]> = own.chunk_by(|(_, a), (_, b)| a.mapping == b.mapping).collect();
            for (number, targets) in (1..).zip(&mappings) {
                rows.extend(
                    targets
                        .iter()
                        .map(|&route| self.row(name, feature, member.clone(), Some(route), options.clone())),
                );
                if fans_out && number == mappings.len() {
                    rows.push(
                        self.row(name, feature, member.clone(), None, options.clone())
                            .or_else("and also…")
                            .described(Some("Another inner requirement that gets the same target.")),
                    );
                }
                if takes_several || targets[0].1.quota() != Quota::Unstated {
                    rows.push(self.quota(name, targets[0], mappings.len()));
                }
            }
            if own.is_empty() {
                rows.push(self.row(name, feature, member, None, options));
            } else if takes_several {
                let next = Field::new(
                    &format!("{name}: next"),
                    Place::NextMapping(name.to_string()),
                    Control::choice(options, None),
                );
                rows.push(
                    next.or_else("not mapped")
                        .described(Some("Where the node's next assignment of it leads.")),
                );
            }
        }
        for numbered @ (_, route) in routes {
            let name = route.outer.first().map_or("", Name::as_str);
            rows.push(Field {
                is_entry: true,
                ..self.row(
                    name,
                    feature,
                    Member::of(None, name),
                    Some(numbered),
                    self.port_choices(side, ""),
                )
            });
        }
        rows
    }

    fn quota(&self, name: &str, (position, route): Numbered, mappings: usize) -> Field {
        let written = route.outer.get(1).map(Name::to_string);
        let field = Field::new(
            &format!("{name}: count"),
            Place::Quota(position),
            Control::Number(written.clone().unwrap_or_default()),
        );
        Field { yaml: written, ..field }
            .or_else(if mappings == 1 { "all" } else { "1" })
            .described(Some(
                "How many of the node's assignments this mapping takes: a number, or UNBOUNDED for the rest.",
            ))
    }

    fn row(
        &self,
        label: &str,
        feature: Feature,
        outer: Member,
        route: Option<Numbered>,
        options: Vec<Choice>,
    ) -> Field {
        let present = route.map(|(_, route)| match &route.inside {
            Inside::Parameter(name) => self.parameter_choice(name),
            Inside::Node(Some(id), path) => port_choice(self.model.topology.name(*id), path),
            Inside::Node(None, _) => Choice::text("an unknown node"),
            Inside::Constant | Inside::Malformed => {
                Choice::yaml(format!("only {}", Value::of(&route.target)), &Value::of(&route.target))
            }
        });
        let spans = route
            .iter()
            .flat_map(|(_, route)| route.outer.iter().map(Name::span).chain([route.holder]));
        let place = Place::Mapping {
            feature,
            outer,
            route: route.map(|(position, _)| position),
        };
        let field = Field::new(label, place, Control::choice(options, present)).or_else("not mapped");
        field.marked(spans.flat_map(|span| self.within(span)))
    }

    fn port_choices(&self, side: Side, name: &str) -> Vec<Choice> {
        let topology = self.model.topology;
        let Some(matcher) = Matcher::new(self.model, &Origin::Boundary(side, name.to_owned())) else {
            return Vec::new();
        };
        let of_node = |id: NodeId| match matcher.node(id) {
            Ok(ports) if ports.is_empty() => vec![port_choice(topology.name(id), &[])],
            ports => ports
                .unwrap_or_default()
                .into_iter()
                .map(|port| port_choice(topology.name(id), std::slice::from_ref(port)))
                .collect(),
        };
        topology.node_ids().flat_map(of_node).collect()
    }

    fn parameter_choice(&self, name: &str) -> Choice {
        Choice::yaml(name, &mapped_parameter(name, self.model.entry_version()))
    }

    /// A group for each interface, with a row for each operation.
    fn operations(&self, outer: &Type) -> Vec<Field> {
        let service = &self.model.topology.service;
        let mappings = service
            .substitution_mappings
            .as_ref()
            .map_or(&[][..], |mappings| &mappings.operations);
        let row = |interface: &Name, operation: &Name| {
            let mapped = mappings
                .iter()
                .find(|mapping| mapping.interface == *interface && mapping.operation == *operation);
            let mut options: Vec<Choice> = service
                .workflows
                .iter()
                .map(|workflow| Choice::text(&workflow.name))
                .collect();
            if service.workflows.iter().all(|workflow| workflow.name != *operation) {
                options.push(Choice {
                    label: "New workflow".to_owned(),
                    ..Choice::text(operation)
                });
            }
            let place = Place::Workflow {
                interface: interface.to_string(),
                operation: operation.to_string(),
            };
            let field = Field::new(
                operation,
                place,
                Control::choice(options, mapped.map(|mapping| Choice::text(&mapping.workflow))),
            );
            field.or_else("not mapped").marked(
                mapped
                    .into_iter()
                    .flat_map(|mapping| self.within(mapping.operation.span().to(mapping.workflow.span()))),
            )
        };
        let interfaces = outer
            .members
            .interfaces
            .iter()
            .filter(|(_, defined)| !defined.operations.is_empty());
        interfaces
            .map(|(name, defined)| {
                Field::group(
                    name,
                    defined
                        .operations
                        .keys()
                        .map(|operation| row(name, operation))
                        .collect(),
                )
            })
            .collect()
    }
}

fn port_choice(node: &Name, path: &[Name]) -> Choice {
    let names: Vec<&str> = std::iter::once(node).chain(path).map(Name::as_str).collect();
    Choice::yaml(
        names.join(" › "),
        &if path.is_empty() {
            Value::text(node)
        } else {
            Value::names(names)
        },
    )
}
