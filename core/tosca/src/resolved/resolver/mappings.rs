//! Resolves the substitution mappings.

use tela_yaml::{Name, Node};

use super::positions::Position;
use super::{Context, Resolver};
use crate::dialect::Habit;
use crate::resolved::comparison::Places;
use crate::resolved::{
    Expression, MemberKind, PathStart, Port, ReadKind, RequirementMapping, Section, SubstitutionMappings, ValueMapping,
};
use crate::topology::{Feature, Inside, Route};
use crate::types::Property;

const MAPPINGS: &[&str] = &[
    "node_type",
    "substitution_filter",
    "properties",
    "attributes",
    "capabilities",
    "requirements",
    "interfaces",
];

impl<'a> Resolver<'a> {
    pub(super) fn substitution_mappings(&self, places: &mut Places) -> Option<SubstitutionMappings> {
        let topology = self.model.topology;
        let (written, node_type) = (
            topology.service.substitution_mappings.as_ref()?,
            topology.boundary.as_ref()?.node_type,
        );
        let outer = Position::of_node_type(PathStart::Candidate, node_type);
        let context = Context::default().at(outer.clone());
        let mut mappings = SubstitutionMappings {
            node_type: self.type_or_written(node_type, written.node_type.as_ref()),
            ..SubstitutionMappings::default()
        };
        let mut tests = Vec::from_iter(written.filter.iter().map(|filter| self.filter(filter, &context)));
        for routes in topology
            .routes()
            .chunk_by(|a, b| (a.feature, a.mapping) == (b.feature, b.mapping))
        {
            if self.add_mapping(routes, &outer, &mut mappings, &mut tests).is_none() {
                let words = Vec::from_iter(routes[0].outer.iter().map(Name::as_str));
                let key = format!("{} {}", routes[0].feature.noun(), words.join(" "));
                mappings
                    .extensions
                    .insert(key, self.untyped(&routes[0].target, &Context::default()));
            }
        }
        // Tools for 1.x join a parameter to the member that has its name.
        for feature in [Feature::Property, Feature::Attribute] {
            for flow in self
                .model
                .flows(feature)
                .into_iter()
                .filter(|flow| flow.route.is_none())
            {
                let (key, inner) = (
                    flow.parameter.name().node(),
                    self.mapped_parameter(feature, flow.parameter),
                );
                self.add_value_mapping(feature, &outer, std::slice::from_ref(key), inner, &mut mappings);
            }
        }
        // One dialect makes a property of each input that needs a value.
        if self.model.entry().document().dialect.has(Habit::SubstitutionDerives) {
            let files = self
                .input_artifacts()
                .iter()
                .filter(|entry| entry.value.get("file").is_none());
            let inputs = self.model.unfed_inputs().into_iter().map(|input| input.name().node());
            for key in inputs.chain(files.map(|entry| &entry.key)) {
                let inner = self.input(key.text().unwrap_or_default(), &[], &context).0;
                self.add_value_mapping(
                    Feature::Property,
                    &outer,
                    std::slice::from_ref(key),
                    inner,
                    &mut mappings,
                );
            }
        }
        mappings.substitution_filter = Expression::all_of(tests).unless_true();
        for mapping in &written.operations {
            let operation = self.qualified_operation(self.members_at(&outer), &mapping.interface, &mapping.operation);
            mappings
                .operations
                .insert(operation, self.workflow_name(&mapping.workflow));
        }
        if let Some(entry) = self
            .model
            .entry()
            .document()
            .service_node()
            .and_then(|service| service.entry("substitution_mappings"))
        {
            mappings
                .extensions
                .extend(self.extensions(&entry.value, MAPPINGS, &Context::default()));
            // Tools for 1.x also map a whole interface to that of a node.
            for interface in entry.value.get("interfaces").map_or(&[][..], Node::entries) {
                if let Some(name) = interface.key.text().filter(|_| interface.value.as_map().is_none()) {
                    mappings
                        .extensions
                        .insert(format!("interface {name}"), self.mapped_interface(&interface.value));
                }
            }
            places.0.extend(
                entry
                    .key
                    .name()
                    .map(|key| ((Section::SubstitutionMappings, String::new()), self.place(&key))),
            );
        }
        Some(mappings)
    }

    fn mapped_interface(&self, written: &Node) -> Expression {
        let mut resolved = self.untyped(written, &Context::default());
        let node = written
            .items()
            .first()
            .and_then(Node::text)
            .and_then(|name| self.model.topology.node_id(name));
        if let (Expression::List(words), Some(id)) = (&mut resolved, node) {
            words[0] = Expression::String(self.name(self.model.topology.name(id)));
        }
        resolved
    }

    /// Adds the routes of one mapping. None if they have no standard form.
    fn add_mapping(
        &self,
        routes: &[Route],
        outer: &Position<'a>,
        mappings: &mut SubstitutionMappings,
        tests: &mut Vec<Expression>,
    ) -> Option<()> {
        let (first, node_type) = (routes.first()?, outer.node().type_id);
        let name = first.outer.first()?;
        match first.feature {
            Feature::Capability => {
                let port = self.port(first, MemberKind::Capability)?;
                mappings
                    .capabilities
                    .insert(self.member_name(MemberKind::Capability, node_type, name), port);
            }
            Feature::Requirement => {
                let targets = routes
                    .iter()
                    .map(|route| self.port(route, MemberKind::Requirement))
                    .collect::<Option<_>>()?;
                let mapping = RequirementMapping {
                    count: first.outer.get(1).map(Name::to_string),
                    targets,
                };
                mappings
                    .requirements
                    .entry(self.member_name(MemberKind::Requirement, node_type, name))
                    .or_default()
                    .push(mapping);
            }
            feature => {
                let key = Vec::from_iter(first.outer.iter().map(|word| word.node().clone()));
                for route in routes {
                    if feature == Feature::Property && matches!(route.inside, Inside::Constant) {
                        let (property, schema) =
                            self.read_at(ReadKind::Property, outer.clone(), &key, &Context::default())?;
                        let constant = self.value(&route.target, &schema, &Context::default());
                        tests.push(Expression::call("equal", [property, constant]));
                    } else {
                        self.add_value_mapping(feature, outer, &key, self.mapped_value(route)?, mappings)?;
                    }
                }
            }
        }
        Some(())
    }

    fn port(&self, route: &Route, kind: MemberKind) -> Option<Port> {
        let (id, name) = route.port()?;
        let name = name.map(|name| self.member_name(kind, self.model.topology[id].type_id, name));
        Some(Port {
            node: self.name(self.model.topology.name(id)),
            name,
        })
    }

    fn mapped_value(&self, route: &Route) -> Option<Expression> {
        let (topology, is_property) = (self.model.topology, route.feature == Feature::Property);
        match &route.inside {
            Inside::Parameter(name) => {
                let parameters = if is_property {
                    &topology.inputs
                } else {
                    &topology.outputs
                };
                Some(self.mapped_parameter(route.feature, parameters.get(name)?))
            }
            Inside::Node(Some(_), _) => {
                let function = if is_property {
                    crate::ast::Function::GetProperty
                } else {
                    crate::ast::Function::GetAttribute
                };
                Some(self.read(function, route.target.items(), &Context::default())?.0)
            }
            Inside::Constant => Some(self.untyped(&route.target, &Context::default())),
            _ => None,
        }
    }

    fn mapped_parameter(&self, feature: Feature, parameter: &Property) -> Expression {
        let context = Context::default();
        match feature {
            Feature::Property => self.input(parameter.name(), &[], &context).0,
            _ => parameter
                .given()
                .map_or(Expression::Null, |value| self.value(value, &parameter.schema, &context)),
        }
    }

    /// `key` is the name of a property or an attribute, or in 2.0 a path to one.
    fn add_value_mapping(
        &self,
        feature: Feature,
        outer: &Position<'a>,
        key: &[Node],
        inner: Expression,
        mappings: &mut SubstitutionMappings,
    ) -> Option<()> {
        let (holder, rest) = self.steps_2(outer.clone(), key, &Context::default());
        let name = self.value_name(
            self.members_at(&holder),
            rest.first().filter(|name| name.text().is_some())?,
        );
        let all = if feature == Feature::Property {
            &mut mappings.properties
        } else {
            &mut mappings.attributes
        };
        let label = [holder.path.steps_in_words(), vec![name.clone()]].concat().join(" ");
        all.entry(label)
            .or_insert(ValueMapping {
                outer: (holder.path, name),
                inner: Vec::new(),
            })
            .inner
            .push(inner);
        Some(())
    }
}
