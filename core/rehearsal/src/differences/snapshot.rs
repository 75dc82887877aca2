//! Lists the nodes and relationships of one version of a service, each with all the values that a deployment depends
//! on.

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{Fingerprint, path};
use tela_tosca::ast::{PropertyDefinition, implementation_parts};
use tela_tosca::project::TypeId;
use tela_tosca::substitution::{NodeInstance, SubstitutionTree};
use tela_tosca::topology::{BoundOperation, NodeId, Owner, Relationship, SemanticModel};
use tela_tosca::types::{Properties, Schema};
use tela_yaml::{Name, Node, Value};

use super::keys::{Element, Segment, ValuePath};
use super::values::{Consumer, ValueCollector, Values};

/// The values of each node and relationship, in the order of the files. A node comes before its relationships.
pub(super) type Snapshot = IndexMap<SnapshotKey, Values>;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct SnapshotKey {
    pub element: Element,
    /// How many equal elements come before this one. A requirement may have two relationships to the same target.
    occurrence: usize,
}

pub(super) fn take_snapshot(tree: &SubstitutionTree) -> Snapshot {
    let mut snapshot = Snapshot::default();
    for instance in tree.instances() {
        let model = tree.model(instance);
        let mut reader = ElementReader {
            model,
            values: ValueCollector::new(model),
        };

        for node in tree.node_instances(instance) {
            let consumer = if tree.child(node).is_some() {
                Consumer::InnerNodes
            } else {
                Consumer::Element
            };
            let element = Element::Node(tree.flat_node_name(node).to_owned());
            insert(&mut snapshot, element, reader.read_node(node.node, consumer));

            for relationship in model.topology.relationships_of(node.node) {
                let element = relationship_element(tree, node, relationship);
                insert(&mut snapshot, element, reader.read_relationship(relationship));
            }
        }
    }
    snapshot
}

fn insert(snapshot: &mut Snapshot, element: Element, values: Values) {
    let mut key = SnapshotKey { element, occurrence: 0 };
    while snapshot.contains_key(&key) {
        key.occurrence += 1;
    }
    snapshot.insert(key, values);
}

fn relationship_element(tree: &SubstitutionTree, source: NodeInstance, relationship: &Relationship) -> Element {
    let target = match relationship.target.node() {
        Some(node) => Some(tree.flat_node_name(NodeInstance { node, ..source })),
        None => relationship.assignment.node.as_deref(),
    };
    Element::Relationship {
        source: tree.flat_node_name(source).to_owned(),
        requirement: relationship.assignment.name.clone(),
        target: target.map(str::to_owned),
    }
}

/// Reads the values of the nodes and relationships of one service.
struct ElementReader<'a> {
    model: SemanticModel<'a>,
    values: ValueCollector<'a>,
}

/// The values under one keyname, such as `properties` or `inputs`.
#[derive(Clone, Copy)]
struct Section<'s> {
    /// The definitions in the type, which give the schemas and the defaults.
    defined: Option<&'s Properties>,
    /// The values in the template.
    assigned: &'s [(Name, Node)],
}

impl<'s> Section<'s> {
    fn without_definitions(assigned: &'s [(Name, Node)]) -> Self {
        Self {
            defined: None,
            assigned,
        }
    }
}

impl ElementReader<'_> {
    /// `consumer` says where the properties of the node take effect.
    fn read_node(&mut self, id: NodeId, consumer: Consumer) -> Values {
        let model = self.model;
        let template = &model.topology[id].template;
        let owner = Owner::Node(id);

        self.add_type(model.topology[id].type_id, template.type_name.as_ref());
        let properties = Section {
            defined: model.members_of_owner(owner).map(|members| &members.properties),
            assigned: &template.assignments.properties,
        };
        self.add_section(&ValuePath::default(), properties, owner, consumer);
        self.add_capabilities(id, consumer);
        let attributes = Section::without_definitions(&template.assignments.attributes);
        self.add_section(&ValuePath::keyname("attributes"), attributes, owner, Consumer::Element);

        self.add_interfaces(owner);
        for artifact in model.artifact_names(id).filter_map(|name| model.artifact(id, name)) {
            let path = ValuePath::keyname("artifacts").join(Segment::Member(artifact.name.clone()));
            self.add_artifact(path, &artifact.body, owner);
        }

        self.add_keyname("count", template.count.as_ref(), owner);
        self.add_keyname(
            "node_filter",
            template.node_filter.as_ref().map(|filter| &filter.node),
            owner,
        );
        if !template.directives.is_empty() {
            let directives = Value::list_of_names(template.directives.iter().map(Name::as_str));
            self.values.add_constant(ValuePath::keyname("directives"), &directives);
        }
        self.values.take()
    }

    fn add_capabilities(&mut self, id: NodeId, consumer: Consumer) {
        let template = &self.model.topology[id].template;
        let definitions = self.model.type_of(id).map(|node_type| &node_type.capabilities);

        let defined_names = definitions.into_iter().flat_map(|definitions| definitions.keys());
        let names: IndexSet<&Name> = defined_names
            .chain(template.capabilities.iter().map(|(name, _)| name))
            .collect();
        for name in names {
            let definition = definitions.and_then(|definitions| definitions.get(name));
            let properties = Section {
                defined: definition.map(|capability| &capability.members.properties),
                assigned: template
                    .capability(name)
                    .map_or(&[], |assignments| &assignments.properties),
            };
            self.add_section(
                &ValuePath::new(Segment::Capability(name.clone())),
                properties,
                Owner::Node(id),
                consumer,
            );
        }
    }

    fn read_relationship(&mut self, relationship: &Relationship) -> Values {
        let assignment = &relationship.assignment;
        let owner = Owner::Relationship(relationship.id);

        self.add_type(relationship.members.type_id, assignment.relationship.as_ref());
        let likeliest_capability = self.model.target_capabilities(relationship).first().copied();
        if let Some(name) = likeliest_capability.or(assignment.capability.as_ref()) {
            self.values
                .add_constant(ValuePath::keyname("capability"), &Value::text(name));
        }

        let properties = Section {
            defined: Some(&relationship.members.properties),
            assigned: &relationship.assignments.properties,
        };
        self.add_section(&ValuePath::default(), properties, owner, Consumer::Element);
        let allocation = Section::without_definitions(&assignment.allocation);
        self.add_section(&ValuePath::keyname("allocation"), allocation, owner, Consumer::Element);
        self.add_interfaces(owner);

        self.add_keyname("count", assignment.count.as_ref(), owner);
        self.add_keyname("index", assignment.index.as_ref(), owner);
        self.add_keyname(
            "node_filter",
            assignment.node_filter.as_ref().map(|filter| &filter.node),
            owner,
        );
        self.values.take()
    }

    /// A known type is compared by the name in its definition, so that a change of namespace or to a short name does
    /// not count.
    fn add_type(&mut self, id: Option<TypeId>, written_name: Option<&Name>) {
        if let Some(name) = id.map(|id| self.model.types.name(id)).or(written_name) {
            self.values.add_constant(ValuePath::keyname("type"), &Value::text(name));
        }
    }

    fn add_keyname(&mut self, keyname: &'static str, value: Option<&Node>, owner: Owner) {
        if let Some(value) = value {
            self.values.add_expression(ValuePath::keyname(keyname), value, owner);
        }
    }

    /// Adds each member of a section with the value that it gets, from the template or else from its definition.
    fn add_section(&mut self, path: &ValuePath, section: Section, owner: Owner, consumer: Consumer) {
        let defined_names = section.defined.into_iter().flat_map(Properties::keys);
        let names: IndexSet<&Name> = defined_names
            .chain(section.assigned.iter().map(|(name, _)| name))
            .collect();
        for name in names {
            let definition = section.defined.and_then(|definitions| definitions.get(name));
            let assigned = section.assigned.iter().find(|(assigned_name, _)| assigned_name == name);
            if let Some(value) = assigned
                .map(|(_, value)| value)
                .or_else(|| definition?.fixed_or_default())
            {
                let schema = definition.map_or(Schema::unknown(), |definition| &definition.schema);
                self.values
                    .add_property(path.join(Segment::Member(name.clone())), value, schema, owner, consumer);
            }
        }
    }

    fn add_interfaces(&mut self, owner: Owner) {
        let model = self.model;
        for operation in model.bound_operations(owner) {
            self.add_operation(operation, owner);
        }
        for name in model.interface_names(owner) {
            let defined = model
                .members_of_owner(owner)
                .and_then(|members| members.interfaces.get(name));
            let assigned = model
                .assignments_of_owner(owner)
                .and_then(|assignments| assignments.interface(name));
            self.add_parameters(
                &ValuePath::new(Segment::Interface(name.clone())).join(Segment::Keyname("inputs")),
                defined.map(|interface| &interface.properties),
                assigned.map_or(&[], |interface| &interface.inputs),
                owner,
            );
        }
    }

    fn add_operation(&mut self, operation: BoundOperation, owner: Owner) {
        let path = ValuePath::new(Segment::Operation {
            interface: operation.interface.clone(),
            name: operation.name.clone(),
        });
        if let Some(implementation) = operation.implementation() {
            for (position, part) in implementation_parts(implementation).enumerate() {
                let part_path = if position == 0 {
                    path.clone()
                } else {
                    path.join(Segment::Dependency(position))
                };
                self.add_artifact(part_path, part, owner);
            }
            for keyname in ["timeout", "operation_host"] {
                if let Some(value) = implementation.get(keyname) {
                    self.values
                        .add_expression(path.join(Segment::Keyname(keyname)), value, owner);
                }
            }
        }

        let defined_inputs = operation.defined.map(|defined| &defined.inputs);
        let assigned_inputs = operation.assigned.map_or(&[][..], |assigned| &assigned.inputs);
        self.add_parameters(
            &path.join(Segment::Keyname("inputs")),
            defined_inputs,
            assigned_inputs,
            owner,
        );
        let assigned_outputs = operation.assigned.map_or(&[][..], |assigned| &assigned.outputs);
        self.add_parameters(&path.join(Segment::Keyname("outputs")), None, assigned_outputs, owner);
    }

    /// Adds inputs or outputs. The value of an output is the path of the attribute that it is stored in.
    fn add_parameters(
        &mut self,
        path: &ValuePath,
        defined: Option<&Properties>,
        parameters: &[PropertyDefinition],
        owner: Owner,
    ) {
        let with_value = |parameter: &PropertyDefinition| {
            let value = parameter.value.as_ref().or(parameter.mapping.as_ref())?;
            Some((parameter.name.clone(), value.clone()))
        };
        let assigned: Vec<(Name, Node)> = parameters.iter().filter_map(with_value).collect();
        self.add_section(
            path,
            Section {
                defined,
                assigned: &assigned,
            },
            owner,
            Consumer::Element,
        );
    }

    /// Adds an artifact, and the checksum of its file if the project has that file.
    fn add_artifact(&mut self, path: ValuePath, artifact: &Node, owner: Owner) {
        self.values.add_expression(path.clone(), artifact, owner);
        let Some((file_path, file)) = self
            .model
            .locate_artifact_file(artifact.get("file").unwrap_or(artifact))
        else {
            return;
        };

        let fingerprint = match file {
            Some(file) => Some(fingerprint_of_lines(file.source.text())),
            None => {
                let binaries = self.model.types.scope.project.binaries.as_ref();
                binaries.and_then(|binaries| binaries.get(&file_path)?.clone())
            }
        };
        if let Some(fingerprint) = fingerprint {
            let content = Segment::FileContent(path::file_name(&file_path).to_owned());
            let checksum = Value::Text(format!("checksum {:.8}", fingerprint.as_str()));
            self.values.add_constant(path.join(content), &checksum);
        }
    }
}

/// A script means the same whichever line breaks it has.
fn fingerprint_of_lines(text: &str) -> Fingerprint {
    let lines: Vec<&str> = text.lines().collect();
    Fingerprint::of(lines.join("\n").as_bytes())
}
