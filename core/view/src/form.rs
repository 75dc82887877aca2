//! The forms of a node and of a relationship.

use tela_diagram::{Origin, Side};
use tela_rewrite::edit::{Holder, Matcher, Observer, Part, Place, Subject};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::grammar::VERSION;
use tela_tosca::project::TypeId;
use tela_tosca::substitution::Caller;
use tela_tosca::topology::{NodeId, Relationship, SemanticModel};
use tela_tosca::types::{Demand, Members, Requirement, Wanted};
use tela_yaml::{Name, Path};

use crate::palette::description;
use crate::type_tree::type_subject;
use crate::value_form::Builder;
use crate::{Choice, Control, Field, Form};

/// None if the subject does not exist.
pub fn form(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    caller: Option<&Caller>,
    subject: &Subject,
) -> Option<Form> {
    let builder = Builder::new(model, diagnostics);
    let topology = model.topology;
    let (title, type_name, type_id, sections) = match subject {
        Subject::Node(name) => {
            let id = topology.node_id(name)?;
            let template = &topology[id].template;
            let sections = builder
                .inherited(&template.name, &template.assignments)
                .unwrap_or_else(|| builder.node(id));
            (
                name.clone(),
                template.type_name.as_deref(),
                topology[id].type_id,
                sections,
            )
        }
        Subject::Relationship { source, position } => {
            let relationship = topology.relationships_of(topology.node_id(source)?).nth(*position)?;
            let type_id = relationship.members.of;
            let title = format!("{source} › {}", relationship.assignment.name);
            let inherited = builder.inherited(&relationship.assignment.key, &relationship.assignments);
            let sections = inherited.unwrap_or_else(|| builder.relationship(relationship));
            (
                title,
                type_id.map(|id| model.types.name(id).as_str()),
                type_id,
                sections,
            )
        }
        Subject::Boundary | Subject::Mapping(_) => {
            let (mappings, boundary) = topology
                .service
                .substitution_mappings
                .as_ref()
                .zip(topology.boundary.as_ref())?;
            (
                "Substitution".to_owned(),
                mappings.node_type.as_deref(),
                boundary.node_type,
                builder.substitution(),
            )
        }
        Subject::Group(_) | Subject::Policy(_) => {
            let (kind, name) = subject.named()?;
            let grouping = kind
                .groupings(&topology.service)
                .iter()
                .find(|grouping| grouping.name.as_str() == name)?;
            (
                name.to_owned(),
                grouping.type_name.as_deref(),
                model.grouping_type(grouping, kind.grouping().1),
                builder.grouping(kind, grouping),
            )
        }
        Subject::Type(kind, name) => {
            let id = model.type_named(*kind, name)?;
            (
                model.types.name(id).to_string(),
                Some(kind.noun()),
                Some(id),
                builder.type_sections(id, name),
            )
        }
        Subject::Service => {
            let written = model
                .entry()
                .document()
                .root
                .as_ref()
                .and_then(|root| root.get(VERSION)?.text());
            (
                "Service".to_owned(),
                written.or(Some(model.entry_version().alias())),
                None,
                builder.service(caller)?,
            )
        }
    };
    let description = type_id.map(|id| description(model.types, id)).unwrap_or_default();
    let of_type = type_id
        .and_then(|id| type_subject(model, id))
        .filter(|other| other != subject);
    let mut sections: Vec<Field> = sections
        .into_iter()
        .filter(|section| section.control != Control::Record(Vec::new()) || !section.marks.is_empty())
        .collect();
    let mut observer = Observer::new(model);
    for section in &mut sections {
        section.observe(&mut observer);
    }
    Some(Form {
        subject: subject.clone(),
        title,
        type_name: type_name.unwrap_or_default().to_owned(),
        of_type,
        description,
        sections,
    })
}

impl Builder<'_> {
    fn node(&self, id: NodeId) -> Vec<Field> {
        let (template, type_id) = (&self.model.topology[id].template, self.model.topology[id].type_id);
        let holder = Holder::Node(template.name.to_string());
        let members = self.model.types.members(type_id);
        let properties = self.properties(
            &holder,
            &Path::of(&["properties"]),
            &members,
            &template.assignments.properties,
            Some(template.name.span()),
        );
        let defined = type_id
            .iter()
            .flat_map(|&id| self.model.types[id].capabilities.values());
        let mut capabilities: Vec<Field> = defined
            .map(|capability| {
                self.capability(id, &capability.name, &capability.members)
                    .described(capability.description.as_deref())
            })
            .collect();
        let is_defined = |name: &Name| type_id.is_some_and(|id| self.model.types[id].capabilities.contains_key(name));
        capabilities.extend(
            template
                .capabilities
                .iter()
                .filter(|(name, _)| !is_defined(name))
                .map(|(name, _)| self.capability(id, name, &Members::default())),
        );
        capabilities.retain(|capability| !capability.control.fields().is_empty() || capability.expose.is_some());
        vec![
            self.implementation(id),
            self.selection(id),
            Field::group("Properties", self.exposable(id, None, properties)),
            Field::group("Requirements", self.requirements(id)),
            self.dangling(id),
            Field::group("Capabilities", capabilities),
            Field::group("Attributes", self.attributes(id)),
            Field::group("Operations", self.interfaces(&holder, &members, &template.assignments)),
            self.artifacts(id),
            self.policies_on(&template.name),
            self.groups_of(&template.name),
            Field::group("Directives", self.directives(id)),
            Field::group("Instances", self.instances(id)),
            Field::group("Notes", self.notes(&holder, Some(&template.body))),
        ]
    }

    fn capability(&self, id: NodeId, name: &Name, members: &Members) -> Field {
        let template = &self.model.topology[id].template;
        let assigned = template
            .capabilities
            .iter()
            .find(|(assigned_name, _)| assigned_name == name);
        let given = assigned.map_or(&[][..], |(_, assignments)| &assignments.properties);
        let owner = assigned.map_or(&template.name, |(name, _)| name).span();
        let path = Path::of(&["capabilities", name, "properties"]);
        let fields = self.properties(
            &Holder::Node(template.name.to_string()),
            &path,
            members,
            given,
            Some(owner),
        );
        Field {
            type_name: members
                .of
                .map(|id| self.model.types.name(id).to_string())
                .unwrap_or_default(),
            expose: self.exposure(id, Part::Port(Side::Capability, name.to_string())),
            ..Field::group(name, self.exposable(id, Some(name), fields))
        }
    }

    /// A row for each assignment, and an empty one for each requirement that can take another.
    fn requirements(&self, id: NodeId) -> Vec<Field> {
        let topology = self.model.topology;
        let assigned: Vec<&Relationship> = topology.relationships_of(id).collect();
        let mut rows = Vec::new();
        for requirement in topology[id]
            .type_id
            .iter()
            .flat_map(|&of| self.model.types[of].requirements.values().rev())
        {
            let own: Vec<&&Relationship> = assigned
                .iter()
                .filter(|relationship| relationship.assignment.name == requirement.name)
                .collect();
            let count = own.len() as u64;
            rows.extend(
                own.into_iter()
                    .map(|relationship| self.assignment(&requirement.name, relationship)),
            );
            if requirement.count.max.is_none_or(|most| count < most) {
                let origin = Origin::Requirement {
                    node: topology.name(id).to_string(),
                    name: requirement.name.to_string(),
                };
                let is_required = count < requirement.count.min;
                let placeholder = if topology.is_mapped(id, &requirement.name) {
                    "mapped to the boundary"
                } else if is_required {
                    "found at deployment"
                } else if count > 0 {
                    "another"
                } else {
                    "none"
                };
                rows.push(Field {
                    is_required,
                    expose: self.exposure(id, Part::Port(Side::Requirement, requirement.name.to_string())),
                    ..self
                        .target(&requirement.name, origin, None, Some(requirement))
                        .or_else(placeholder)
                });
            }
        }
        let undefined = assigned
            .iter()
            .filter(|relationship| relationship.requirement.is_none());
        rows.extend(undefined.map(|relationship| self.assignment(&relationship.assignment.name, relationship)));
        rows
    }

    fn assignment(&self, label: &str, relationship: &Relationship) -> Field {
        let origin = Origin::Relationship {
            source: self.model.topology.name(relationship.source).to_string(),
            position: relationship.position,
        };
        let field = self.target(
            label,
            origin,
            relationship.assignment.node.as_ref(),
            relationship.requirement.as_deref(),
        );
        Field {
            is_entry: true,
            ..field
                .or_else(if relationship.assignment.node.is_some() {
                    "none"
                } else {
                    "found at deployment"
                })
                .marked(self.within(relationship.assignment.item.span()))
        }
    }

    fn target(&self, label: &str, origin: Origin, present: Option<&Name>, requirement: Option<&Requirement>) -> Field {
        let topology = self.model.topology;
        let matcher = Matcher::new(self.model, &origin);
        let fitting = topology
            .node_ids()
            .filter(|&id| matcher.as_ref().is_some_and(|matcher| matcher.node(id).is_ok()));
        let control = Control::choice(
            fitting.map(|id| Choice::text(topology.name(id))).collect(),
            present.map(|name| Choice::text(name)),
        );
        let type_name = match requirement.map(|requirement| &requirement.capability) {
            Some(Wanted::OfType(id)) => self.model.types.name(*id).to_string(),
            _ => String::new(),
        };
        Field {
            type_name,
            ..Field::new(label, Place::Target(origin), control)
                .described(requirement.and_then(|requirement| requirement.description.as_deref()))
        }
    }

    fn directives(&self, id: NodeId) -> Vec<Field> {
        let template = &self.model.topology[id].template;
        let (substitute, select) = self.model.entry_version().directives();
        let mut words = vec![
            (substitute, "Another service implements this node."),
            (select, "An existing node is used instead of a new one."),
        ];
        words.extend(
            self.model
                .entry_version()
                .language()
                .has_create_directive
                .then_some(("create", "The node is created if the directives before this one fail.")),
        );
        for word in &template.directives {
            if words.iter().all(|(known, _)| *known != word.as_str()) {
                words.push((word, ""));
            }
        }
        let switch = |(word, description): (&str, &str)| {
            let place = Place::Directive {
                node: template.name.to_string(),
                word: word.to_owned(),
            };
            Field::new(word, place, Control::Switch(template.has_directive(&[word]))).described(Some(description))
        };
        words.into_iter().map(switch).collect()
    }

    fn instances(&self, id: NodeId) -> Vec<Field> {
        let template = &self.model.topology[id].template;
        let (holder, body) = (Holder::Node(template.name.to_string()), Some(&template.body));
        let count = |keyname: &str| {
            self.count(&holder, keyname, body)
                .described(Some("How many nodes are made from this template."))
        };
        match self.model.language() {
            language if language.has_count => vec![count("count")],
            language if language.has_node_occurrences => vec![self.occurrences(&holder, body), count("instance_count")],
            _ => Vec::new(),
        }
    }

    fn relationship(&self, relationship: &Relationship) -> Vec<Field> {
        let (source, position) = (
            self.model.topology.name(relationship.source).to_string(),
            relationship.position,
        );
        let holder = Holder::Relationship {
            source: source.clone(),
            position,
        };
        let owner = relationship
            .template
            .as_ref()
            .unwrap_or(&relationship.assignment.key)
            .span();
        let properties = self.properties(
            &holder,
            &Path::of(&["properties"]),
            &relationship.members,
            &relationship.assignments.properties,
            Some(owner),
        );
        let shared = relationship
            .template
            .as_ref()
            .map(|name| format!("These belong to the relationship template `{name}`, and change for all that use it."));
        let properties = Field::group("Properties", properties).described(shared.as_deref());
        let target = Field {
            marks: Vec::new(),
            ..self.assignment("node", relationship)
        };
        let target = target.marked(
            relationship
                .assignment
                .node
                .iter()
                .flat_map(|node| self.within(node.span())),
        );
        let ends = vec![
            Field {
                is_entry: false,
                is_required: true,
                ..target
            },
            self.target_capability(
                relationship,
                Holder::Requirement {
                    source: source.clone(),
                    position,
                },
            ),
            self.relationship_type(relationship, Place::RelationshipType { source, position }),
        ];
        let (node, requirement) = (relationship.source, relationship.requirement.as_deref());
        let terms = requirement.map(|requirement| self.terms(node, requirement, Some(relationship)));
        vec![
            Field::group("Relationship", ends),
            properties,
            Field::group(
                "Operations",
                self.interfaces(&holder, &relationship.members, &relationship.assignments),
            ),
            Field::group("Count and filter", terms.unwrap_or_default()),
        ]
    }

    fn target_capability(&self, relationship: &Relationship, holder: Holder) -> Field {
        let topology = self.model.topology;
        let demand = topology.demand(relationship).map(|demand| Demand {
            capability: &Wanted::Any,
            ..demand
        });
        let fitting = demand
            .zip(topology.target_type(relationship.target))
            .and_then(|(demand, of)| self.model.types.fit(demand, of).ok());
        let options: Vec<Choice> = fitting
            .unwrap_or_default()
            .iter()
            .map(|capability| Choice::text(&capability.name))
            .collect();
        let placeholder = if let [only] = options.as_slice() {
            only.label.clone()
        } else {
            "any that fits".to_owned()
        };
        let control = Control::choice(options, relationship.assignment.capability.as_deref().map(Choice::text));
        Field::new("capability", Place::Keyname(holder, Path::of(&["capability"])), control).or_else(&placeholder)
    }

    fn relationship_type(&self, relationship: &Relationship, place: Place) -> Field {
        let (types, topology) = (self.model.types, self.model.topology);
        let defined = relationship
            .requirement
            .as_ref()
            .and_then(|requirement| requirement.relationship.of);
        let ends = topology
            .demand(relationship)
            .zip(topology.target_type(relationship.target));
        let fits = |id: TypeId| {
            defined.is_none_or(|defined| types.is_a(id, defined))
                && ends.is_none_or(|(demand, of)| {
                    types
                        .fit(
                            Demand {
                                relationship: Some(id),
                                ..demand
                            },
                            of,
                        )
                        .is_ok()
                })
        };
        let named_types = self
            .model
            .visible(TypeKind::Relationship)
            .into_iter()
            .filter(|&(id, _)| fits(id))
            .map(|(_, name)| Choice::text(&name));
        let templates = topology
            .relationship_templates
            .iter()
            .filter(|(_, typed)| typed.type_id.is_none_or(fits))
            .map(|(name, _)| Choice::text(name));
        let control = Control::choice(
            named_types.chain(templates).collect(),
            relationship.assignment.relationship.as_deref().map(Choice::text),
        );
        Field::new("type", place, control).or_else(defined.map_or("none", |id| types.name(id)))
    }
}
