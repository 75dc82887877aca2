//! Resolves the substitution mappings.

use std::slice;

use tela_yaml::{Name, Node};

use super::positions::PathPosition;
use super::{ExpressionContext, ServiceResolver};
use crate::dialect::Quirk;
use crate::resolved::{
    DefinitionKind, DefinitionLocations, Expression, MemberNamespace, PathStart, Port, ReadKind, RequirementMapping,
    SubstitutionMappings, ValueMapping,
};
use crate::topology::{Feature, MappingDestination, MappingEntry};
use crate::types::Property;

/// The keynames of the substitution mappings that are read here. Any others are extensions.
const MAPPING_KEYNAMES: &[&str] = &[
    "node_type",
    "substitution_filter",
    "properties",
    "attributes",
    "capabilities",
    "requirements",
    "interfaces",
];

impl ServiceResolver<'_> {
    pub(super) fn substitution_mappings(&self, locations: &mut DefinitionLocations) -> Option<SubstitutionMappings> {
        let topology = self.model.topology;
        let written = topology.service.substitution_mappings.as_ref()?;
        let node_type = topology.mapping_table.as_ref()?.node_type;
        let mut builder = MappingsBuilder {
            resolver: self,
            outer: PathPosition::any_node(PathStart::Candidate, node_type),
            mappings: SubstitutionMappings {
                node_type: self.type_name_or_written(node_type, written.node_type.as_ref()),
                ..SubstitutionMappings::default()
            },
            conditions: Vec::new(),
        };

        if let Some(filter) = &written.filter {
            let context = ExpressionContext::new(builder.outer.clone());
            builder.conditions.push(self.filter(filter, &context));
        }
        builder.add_written_mappings();
        builder.add_implied_mappings();
        for mapping in &written.operations {
            let operation =
                self.qualified_operation(self.members_of(node_type), &mapping.interface, &mapping.operation);
            let workflow = self.workflow_name(&mapping.workflow);
            builder.mappings.operations.insert(operation, workflow);
        }

        let service = self.model.entry().document().service_node();
        if let Some(entry) = service.and_then(|service| service.entry("substitution_mappings")) {
            builder.add_extensions(&entry.value);
            if let Some(key) = entry.key.name() {
                let location = self.location(&key);
                locations
                    .0
                    .insert((DefinitionKind::SubstitutionMappings, String::new()), location);
            }
        }

        Some(SubstitutionMappings {
            substitution_filter: Expression::all_of(builder.conditions).unless_true(),
            ..builder.mappings
        })
    }
}

struct MappingsBuilder<'r, 'a> {
    resolver: &'r ServiceResolver<'a>,
    /// The node that is substituted.
    outer: PathPosition<'a>,
    mappings: SubstitutionMappings,
    /// The conditions that together make up the substitution filter.
    conditions: Vec<Expression>,
}

impl MappingsBuilder<'_, '_> {
    /// Adds each mapping of the file. One that has no standard form becomes an extension.
    fn add_written_mappings(&mut self) {
        let mapping_entries = self.resolver.model.topology.mapping_entries();
        for mapping in mapping_entries.chunk_by(|a, b| (a.feature, a.mapping_index) == (b.feature, b.mapping_index)) {
            if self.add_mapping(mapping).is_none() {
                let first = &mapping[0];
                let words: Vec<&str> = first.key.iter().map(Name::as_str).collect();
                let key = format!("{} {}", first.feature.noun(), words.join(" "));
                let value = self
                    .resolver
                    .untyped_value(&first.destination_yaml, &ExpressionContext::default());
                self.mappings.extensions.insert(key, value);
            }
        }
    }

    /// Adds one mapping, which has a route for each of its targets. Returns `None` if it has no standard form.
    fn add_mapping(&mut self, mapping_entries: &[MappingEntry]) -> Option<()> {
        let first = mapping_entries.first()?;
        let name = first.key.first()?;
        let node_type = self.outer.node().type_id;
        match first.feature {
            Feature::Capability => {
                let port = self.port(first, MemberNamespace::Capability)?;
                let name = self.resolver.member_name(MemberNamespace::Capability, node_type, name);
                self.mappings.capabilities.insert(name, port);
            }
            Feature::Requirement => {
                let targets = mapping_entries
                    .iter()
                    .map(|mapping_entry| self.port(mapping_entry, MemberNamespace::Requirement));
                let mapping = RequirementMapping {
                    count: first.key.get(1).map(Name::to_string),
                    targets: targets.collect::<Option<_>>()?,
                };
                let name = self.resolver.member_name(MemberNamespace::Requirement, node_type, name);
                self.mappings.requirements.entry(name).or_default().push(mapping);
            }
            feature => {
                let key: Vec<Node> = first.key.iter().map(|word| word.node().clone()).collect();
                for mapping_entry in mapping_entries {
                    if feature == Feature::Property && matches!(mapping_entry.destination, MappingDestination::Constant)
                    {
                        self.require_constant(&key, &mapping_entry.destination_yaml)?;
                    } else {
                        self.add_value_mapping(feature, &key, self.mapped_value(mapping_entry)?)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Mapping a property to a constant means that the substituted node must have that value.
    fn require_constant(&mut self, key: &[Node], constant: &Node) -> Option<()> {
        let context = ExpressionContext::default();
        let property = self
            .resolver
            .read_at(ReadKind::Property, self.outer.clone(), key, &context)?;
        let constant = self.resolver.value(constant, &property.schema, &context);
        self.conditions
            .push(Expression::call("equal", [property.expression, constant]));
        Some(())
    }

    /// Adds the property and attribute mappings that the file does not spell out.
    fn add_implied_mappings(&mut self) {
        let resolver = self.resolver;
        // Tools for 1.x map an input or an output to the member of the same name.
        for feature in [Feature::Property, Feature::Attribute] {
            for flow in resolver.model.parameter_mappings(feature) {
                if flow.entry.is_none() {
                    let key = slice::from_ref(flow.parameter.name().node());
                    self.add_value_mapping(feature, key, self.mapped_parameter(feature, flow.parameter));
                }
            }
        }

        // In this dialect, each input that still needs a value becomes a property of the new type.
        if resolver
            .model
            .entry()
            .document()
            .dialect
            .has(Quirk::SubstitutionDerives)
        {
            let inputs = resolver
                .model
                .unmapped_required_inputs()
                .into_iter()
                .map(|input| input.name().node());
            let artifacts = resolver.input_artifacts().iter();
            let artifacts_without_file = artifacts.filter(|entry| entry.value.get("file").is_none());
            for key in inputs.chain(artifacts_without_file.map(|entry| &entry.key)) {
                let input = resolver.input(key.text().unwrap_or_default(), &[], &ExpressionContext::default());
                self.add_value_mapping(Feature::Property, slice::from_ref(key), input.expression);
            }
        }
    }

    /// Maps a property or an attribute to `inner`. `key` is its name, or in 2.0 a path to it. Returns `None` if the key
    /// does not end in a name.
    fn add_value_mapping(&mut self, feature: Feature, key: &[Node], inner: Expression) -> Option<()> {
        let resolver = self.resolver;
        let followed = resolver.follow_keywords(self.outer.clone(), key, &ExpressionContext::default());
        let written = followed.rest.first().filter(|name| name.text().is_some())?;
        let name = resolver.value_name(resolver.members_at(&followed.position), written);

        let mut words = followed.position.path.step_words();
        words.push(name.clone());
        let mappings = if feature == Feature::Property {
            &mut self.mappings.properties
        } else {
            &mut self.mappings.attributes
        };
        let mapping = mappings.entry(words.join(" ")).or_insert(ValueMapping {
            outer_path: followed.position.path,
            outer_name: name,
            inner: Vec::new(),
        });
        mapping.inner.push(inner);
        Some(())
    }

    fn add_extensions(&mut self, body: &Node) {
        let context = ExpressionContext::default();
        let extensions = self.resolver.extensions(body, MAPPING_KEYNAMES, &context);
        self.mappings.extensions.extend(extensions);

        // Tools for 1.x also map a whole interface to that of a node, as in `Standard: [web, Standard]`.
        for interface in body.get("interfaces").map_or(&[][..], Node::entries) {
            if interface.value.as_map().is_none()
                && let Some(name) = interface.key.text()
            {
                let target = self.mapped_interface(&interface.value);
                self.mappings.extensions.insert(format!("interface {name}"), target);
            }
        }
    }

    /// The target of the mapping of a whole interface, with its node under its resolved name.
    fn mapped_interface(&self, written: &Node) -> Expression {
        let topology = self.resolver.model.topology;
        let mut target = self.resolver.untyped_value(written, &ExpressionContext::default());
        if let Expression::List(words) = &mut target
            && let Some(node) = written.items().first().and_then(Node::text)
            && let Some(id) = topology.node_id(node)
        {
            words[0] = Expression::String(self.resolver.name(topology.name(id)));
        }
        target
    }

    /// The capability or requirement that a route leads to.
    fn port(&self, mapping_entry: &MappingEntry, namespace: MemberNamespace) -> Option<Port> {
        let topology = self.resolver.model.topology;
        let (id, name) = mapping_entry.node_and_member()?;
        Some(Port {
            node: self.resolver.name(topology.name(id)),
            name: name.map(|name| self.resolver.member_name(namespace, topology[id].type_id, name)),
        })
    }

    /// What the route of a property or an attribute leads to.
    fn mapped_value(&self, mapping_entry: &MappingEntry) -> Option<Expression> {
        let topology = self.resolver.model.topology;
        let context = ExpressionContext::default();
        let (parameters, kind) = if mapping_entry.feature == Feature::Property {
            (&topology.inputs, ReadKind::Property)
        } else {
            (&topology.outputs, ReadKind::Attribute)
        };
        match &mapping_entry.destination {
            MappingDestination::Parameter(name) => {
                Some(self.mapped_parameter(mapping_entry.feature, parameters.get(name)?))
            }
            MappingDestination::Node(Some(_), _) => Some(
                self.resolver
                    .read(kind, mapping_entry.destination_yaml.items(), &context)?
                    .expression,
            ),
            MappingDestination::Constant => {
                Some(self.resolver.untyped_value(&mapping_entry.destination_yaml, &context))
            }
            _ => None,
        }
    }

    /// For a property, a read of the input that it is mapped to. For an attribute, the value of its output.
    fn mapped_parameter(&self, feature: Feature, parameter: &Property) -> Expression {
        let context = ExpressionContext::default();
        if feature == Feature::Property {
            return self.resolver.input(parameter.name(), &[], &context).expression;
        }
        match parameter.fixed_or_default() {
            Some(value) => self.resolver.value(value, &parameter.schema, &context),
            None => Expression::Null,
        }
    }
}
