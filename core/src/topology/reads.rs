//! Follows the path of `get_input`, `get_property` and `get_attribute` to what it reads (1.3 chapter 4, 2.0 section
//! 10.3).

use std::sync::Arc;

use super::{Feature, NodeId, Owner, Relationship, RelationshipId, Target, Topology};
use crate::model::{Call, Function};
use crate::project::TypeId;
use crate::types::{Demand, Form, Members, Primitive, Property, Requirement, Schema, Types};
use crate::yaml::{Name, Node, ScalarKind};

#[derive(Debug)]
pub(crate) enum Read {
    Value {
        schema: Arc<Schema>,
        source: Option<Box<Provenance>>,
    },
    /// The path leads through something that is not known before deployment.
    Unknown,
    Fault(Fault),
}

/// Where a value that is read is written.
#[derive(Debug)]
pub(crate) struct Provenance {
    pub value: Node,
    pub schema: Arc<Schema>,
    pub owner: Owner,
    /// The steps from there to the part that is read.
    pub nested: Vec<Node>,
    /// Whether it is an input's default, which a deployment may replace.
    pub is_assumed: bool,
}

#[derive(Debug)]
pub(crate) enum Fault {
    /// A step goes into a value that has no such parts.
    NoParts(Node, String),
    /// `HOST` is used by a node that can have none.
    NoHost(Name),
    /// A step of the path names a feature that its place lacks.
    Lacks { place: String, feature: Feature, name: Name, choices: Vec<Name> },
    /// A keyword that means nothing where it stands.
    Keyword(Name),
    /// The path ends before it names a value.
    Incomplete,
}

/// Where a path has got to.
#[derive(Clone, Copy)]
enum Place<'a> {
    Node(Option<NodeId>, TypeId),
    Relationship(Link<'a>),
    Capability(Option<NodeId>, &'a Name, &'a Members),
}

/// A relationship that is assigned, or one that is only defined.
#[derive(Clone, Copy)]
struct Link<'a> {
    members: &'a Members,
    source: Option<(Option<NodeId>, TypeId)>,
    requirement: Option<&'a Requirement>,
    assigned: Option<&'a Relationship>,
}

/// Following a path ends early with anything but a value.
type Step<T> = Result<T, Read>;

struct Walk<'a> {
    topology: &'a Topology,
    types: &'a Types,
    /// A property or an attribute.
    reads: Feature,
}

impl Topology {
    pub fn read(&self, types: &Types, call: &Call, owner: Owner) -> Read {
        let is_2 = types.scope.version(call.name.span().file).is_2();
        let reads = if call.function() == Function::GetAttribute { Feature::Attribute } else { Feature::Property };
        let walk = Walk { topology: self, types, reads };
        let found = match (call.function(), call.arguments) {
            (Function::GetInput | Function::GetProperty | Function::GetAttribute, []) => {
                Err(Read::Fault(Fault::Incomplete))
            }
            (Function::GetInput, [name, nested @ ..]) if owner != Owner::Type => walk.input(name, nested, owner),
            (Function::GetProperty | Function::GetAttribute, [head]) if head.text().is_some() => {
                Err(Read::Fault(Fault::Incomplete))
            }
            (Function::GetProperty | Function::GetAttribute, [head, path @ ..]) if is_2 => {
                walk.path_2(head, path, owner)
            }
            (Function::GetProperty | Function::GetAttribute, [head, path @ ..]) => walk.path_1(head, path, owner),
            _ => Err(Read::Unknown),
        };
        let value = |Reached { property, nested, written }: Reached| {
            let schema = nested.iter().try_fold(&property.schema, |schema, step| walk.nested(schema, step))?.clone();
            let source = written.map(|(value, owner, is_assumed)| {
                Box::new(Provenance {
                    value: value.clone(),
                    schema: property.schema.clone(),
                    owner,
                    nested: nested.to_vec(),
                    is_assumed,
                })
            });
            Ok(Read::Value { schema, source })
        };
        found.and_then(value).unwrap_or_else(|read| read)
    }
}

/// The end of a path.
struct Reached<'a> {
    property: &'a Property,
    nested: &'a [Node],
    /// Its value, with what `SELF` is there and whether it is only a default.
    written: Option<(&'a Node, Owner, bool)>,
}

type Found<'a> = Step<Reached<'a>>;

impl<'a> Walk<'a> {
    fn input(&self, name: &Node, nested: &'a [Node], owner: Owner) -> Found<'a> {
        let (name, topology) = (word(name)?, self.topology);
        if let Owner::Workflow(position) = owner
            && let Some(property) = topology.workflow_inputs[position].get(&name)
        {
            return Ok(Reached { property, nested, written: None });
        }
        let property = topology.inputs.get(&name).ok_or(Read::Unknown)?;
        let tried = topology.trial.iter().find(|(own, _)| *own == name).map(|(_, value)| value);
        let certain = property.fixed.as_ref().or(tried);
        Ok(Reached {
            property,
            nested,
            written: certain.or(property.default.as_ref()).map(|value| (value, Owner::Service, certain.is_none())),
        })
    }

    /// The value that a property has at a place, if the place is settled at design time.
    fn written(&self, place: Place<'a>, property: &'a Property) -> Option<(&'a Node, Owner, bool)> {
        let template = |id: Option<NodeId>| {
            id.map(|id| (&self.topology[id].template, Owner::Node(id))).filter(|(template, _)| !template.is_selected())
        };
        let (assignments, owner) = match place {
            Place::Node(id, _) => template(id).map(|(template, owner)| (Some(&template.assignments), owner))?,
            Place::Capability(id, name, _) => {
                template(id).map(|(template, owner)| (template.capability(name), owner))?
            }
            Place::Relationship(link) => {
                link.assigned.map(|own| (Some(&own.assignments), Owner::Relationship(own.id)))?
            }
        };
        let assigned = assignments.and_then(|assignments| assignments.property(property.name()));
        property.fixed.as_ref().or(assigned).or(property.default.as_ref()).map(|value| (value, owner, false))
    }

    fn start(&self, head: &Node, owner: Owner) -> Step<Place<'a>> {
        let topology = self.topology;
        let template = |position: usize| {
            let members = &self.types[topology.relationship_templates[position].type_id.ok_or(Read::Unknown)?].members;
            Ok(Place::Relationship(Link { members, source: None, requirement: None, assigned: None }))
        };
        match (head.text().ok_or(Read::Unknown)?, owner) {
            ("SELF", Owner::Node(id)) => self.node(id),
            ("SELF", Owner::Relationship(id)) => Ok(Place::Relationship(self.assigned(&topology.relationships[id.0]))),
            ("SELF", Owner::RelationshipTemplate(position)) => template(position),
            (name, _) => match topology.node_id(name) {
                Some(id) => self.node(id),
                None => template(topology.relationship_templates.get_index_of(name).ok_or(Read::Unknown)?),
            },
        }
    }

    fn path_2(&self, head: &Node, mut path: &'a [Node], owner: Owner) -> Found<'a> {
        if let Some(keyword) = head.name().filter(|name| matches!(name.as_str(), "SOURCE" | "TARGET" | "HOST")) {
            return Err(Read::Fault(Fault::Keyword(keyword)));
        }
        let mut place = self.start(head, owner)?;
        let mut may_be_many = false;
        loop {
            // An index picks among several nodes or relationships; `ALL` makes the result a list.
            match path {
                [index, ..] if index.text() == Some("ALL") => return Err(Read::Unknown),
                [index, rest @ ..] if !rest.is_empty() && !is_word(index) => path = rest,
                // Without an index, some processors read the first of several relationships and others a list of all.
                _ => {
                    may_be_many |= matches!(place, Place::Relationship(Link { assigned: None, requirement: Some(own), .. }) if own.count.max != Some(1))
                }
            }
            (place, path) = match (place, path.first().and_then(Node::text), path) {
                (Place::Node(id, of), Some("RELATIONSHIP"), [_, name, rest @ ..]) => {
                    (Place::Relationship(self.requirement(id, of, name)?), rest)
                }
                (Place::Node(_, of), Some("CAPABILITY"), [_, name, rest @ ..]) => {
                    (self.capability(place, of, name)?, rest)
                }
                (Place::Relationship(link), Some("SOURCE"), [_, rest @ ..]) => (self.source(link)?, rest),
                (Place::Relationship(link), Some("TARGET"), [_, rest @ ..]) => (self.target(link)?, rest),
                (Place::Relationship(link), Some("CAPABILITY"), [_, rest @ ..]) => {
                    (self.target_capability(link)?, rest)
                }
                (Place::Capability(..), Some("RELATIONSHIP"), _) => return Err(Read::Unknown),
                (_, Some("SOURCE" | "TARGET" | "CAPABILITY" | "RELATIONSHIP"), [keyword, _, ..]) => {
                    return Err(keyword.name().map_or(Read::Unknown, |keyword| Read::Fault(Fault::Keyword(keyword))));
                }
                _ => {
                    return self
                        .value(place, path)
                        .and_then(|found| if may_be_many { Err(Read::Unknown) } else { Ok(found) });
                }
            };
        }
    }

    fn path_1(&self, head: &Node, path: &'a [Node], owner: Owner) -> Found<'a> {
        let keyword = head.name().ok_or(Read::Unknown)?;
        let link = |id: RelationshipId| self.assigned(&self.topology.relationships[id.0]);
        match (keyword.as_str(), owner) {
            ("SOURCE", Owner::Relationship(id)) => self.feature_1(self.source(link(id))?, path),
            ("TARGET", Owner::Relationship(id)) => self.feature_1(self.target(link(id))?, path),
            ("SOURCE" | "TARGET", Owner::Node(_)) => Err(Read::Fault(Fault::Keyword(keyword))),
            ("HOST", Owner::Node(id)) => self.on_hosts(id, keyword, path),
            // Tools also take `SELF` in a requirement assignment for the node that has it.
            ("SELF", Owner::Relationship(id)) => self.feature_1(Place::Relationship(link(id)), path).or_else(|fault| {
                self.feature_1(self.source(link(id))?, path)
                    .map_err(|other| if matches!(other, Read::Unknown) { other } else { fault })
            }),
            _ => self.feature_1(self.start(head, owner)?, path),
        }
    }

    /// The first host, going down, that has the feature.
    fn on_hosts(&self, mut id: NodeId, keyword: Name, path: &'a [Node]) -> Found<'a> {
        let mut first_fault = None;
        for _ in self.topology.node_ids() {
            let is_hosting =
                |relationship: &&Relationship| relationship.members.of.is_some_and(|of| self.types.is_hosting(of));
            let Some(hosting) = self.topology.relationships_of(id).find(is_hosting) else {
                // A node that could still be given a host may find the feature there.
                let hosts = |requirement: &Arc<Requirement>| {
                    requirement.relationship.of.is_none_or(|of| self.types.is_hosting(of))
                };
                let is_hostable =
                    |of: TypeId| !self.types[of].members.is_complete || self.types[of].requirements.values().any(hosts);
                let fault = first_fault.unwrap_or(Read::Fault(Fault::NoHost(keyword)));
                return Err(if self.topology[id].type_id.is_none_or(is_hostable) { Read::Unknown } else { fault });
            };
            id = hosting.target.node().ok_or(Read::Unknown)?;
            match self.feature_1(self.node(id)?, path) {
                Err(fault @ Read::Fault(_)) => first_fault = first_fault.or(Some(fault)),
                other => return other,
            }
        }
        Err(Read::Unknown)
    }

    /// In 1.x, the second word is a capability or a requirement if the node has one so named and more follows.
    fn feature_1(&self, place: Place<'a>, path: &'a [Node]) -> Found<'a> {
        let (Place::Node(id, of), [name, rest @ ..]) = (place, path) else { return self.value(place, path) };
        let (word, node_type) = (name.text().unwrap_or_default(), &self.types[of]);
        let mut readings = Vec::new();
        if !rest.is_empty() && node_type.capabilities.contains_key(word) {
            readings.push(self.capability(place, of, name).and_then(|capability| self.value(capability, rest)));
        }
        if !rest.is_empty() && node_type.requirements.contains_key(word) {
            let link = self.requirement(id, of, name)?;
            readings.push(self.target(link).and_then(|target| self.feature_1(target, rest)));
            readings.push(self.target_capability(link).and_then(|capability| self.value(capability, rest)));
            readings.extend(link.members.of.map(|_| self.value(Place::Relationship(link), rest)));
        }
        readings.push(self.value(place, path));
        let rank = |reading: &Found| match reading {
            Ok(_) => 0,
            Err(Read::Fault(_)) => 2,
            Err(_) => 1,
        };
        readings.into_iter().min_by_key(rank).unwrap_or(Err(Read::Unknown))
    }

    fn value(&self, place: Place<'a>, path: &'a [Node]) -> Found<'a> {
        let [name, nested @ ..] = path else { return Err(Read::Fault(Fault::Incomplete)) };
        let members = match place {
            Place::Node(_, of) => &self.types[of].members,
            Place::Relationship(Link { members, .. }) | Place::Capability(.., members) => members,
        };
        let word = word(name)?;
        let (found, attributes) = match self.reads {
            Feature::Attribute => (members.attribute(&word), Some(members.attributes.keys())),
            _ => (members.properties.get(&word), None),
        };
        // A node that is still to be chosen may be of a derived type, with more members.
        let is_settled = members.is_complete && !matches!(place, Place::Node(None, _));
        let choices = attributes.into_iter().flatten().chain(members.properties.keys());
        let written =
            |property: &'a Property| self.written(place, property).filter(|_| self.reads == Feature::Property);
        found
            .map(|property| Reached { property, nested, written: written(property) })
            .ok_or_else(|| self.lacks(place, self.reads, word, choices, is_settled))
    }

    fn nested(&self, schema: &'a Arc<Schema>, step: &Node) -> Step<&'a Arc<Schema>> {
        match self.types.form(schema) {
            Form::List(entry) if !is_word(step) => Ok(entry),
            Form::Map { entry, .. } => Ok(entry),
            Form::Record(members) if is_word(step) => {
                let name = word(step)?;
                let fault = Fault::Lacks {
                    place: format!("`{}`", self.types.describe(schema)),
                    feature: Feature::Property,
                    name: name.clone(),
                    choices: members.properties.keys().cloned().collect(),
                };
                let missing = if members.is_complete { Read::Fault(fault) } else { Read::Unknown };
                members.properties.get(&name).map(|property| &property.schema).ok_or(missing)
            }
            Form::Unknown | Form::Primitive(Primitive::Range) => Err(Read::Unknown),
            _ if step.text().is_none_or(|text| text.starts_with('$') || text == "ALL") => Err(Read::Unknown),
            _ => Err(Read::Fault(Fault::NoParts(step.clone(), self.types.describe(schema)))),
        }
    }

    fn node(&self, id: NodeId) -> Step<Place<'a>> {
        Ok(Place::Node(Some(id), self.topology[id].type_id.ok_or(Read::Unknown)?))
    }

    fn capability(&self, node: Place, of: TypeId, name: &Node) -> Step<Place<'a>> {
        let (name, all) = (word(name)?, &self.types[of].capabilities);
        let is_settled = self.types[of].members.is_complete && !matches!(node, Place::Node(None, _));
        let found =
            all.get(&name).ok_or_else(|| self.lacks(node, Feature::Capability, name, all.keys(), is_settled))?;
        let id = if let Place::Node(id, _) = node { id } else { None };
        Ok(Place::Capability(id, &found.name, &found.members))
    }

    fn requirement(&self, id: Option<NodeId>, of: TypeId, name: &Node) -> Step<Link<'a>> {
        let (name, all) = (word(name)?, &self.types[of].requirements);
        let mut assigned =
            id.into_iter().flat_map(|id| self.topology.relationships_of(id)).filter(|own| own.assignment.name == name);
        if let (Some(only), None) = (assigned.next(), assigned.next()) {
            return Ok(self.assigned(only));
        }
        let is_settled = self.types[of].members.is_complete && id.is_some();
        let requirement = all.get(&name).ok_or_else(|| {
            self.lacks(Place::Node(id, of), Feature::Requirement, name.clone(), all.keys(), is_settled)
        })?;
        Ok(Link {
            members: &requirement.relationship,
            source: Some((id, of)),
            requirement: Some(requirement),
            assigned: None,
        })
    }

    fn assigned(&self, relationship: &'a Relationship) -> Link<'a> {
        let source = self.topology[relationship.source].type_id.map(|of| (Some(relationship.source), of));
        Link {
            members: &relationship.members,
            source,
            requirement: relationship.requirement.as_deref(),
            assigned: Some(relationship),
        }
    }

    fn source(&self, link: Link) -> Step<Place<'a>> {
        link.source.map(|(id, of)| Place::Node(id, of)).ok_or(Read::Unknown)
    }

    fn target(&self, link: Link) -> Step<Place<'a>> {
        match link.assigned.map_or(Target::Open, |relationship| relationship.target) {
            Target::Node(id) => self.node(id),
            Target::OfType(of) => Ok(Place::Node(None, of)),
            Target::Open => link
                .requirement
                .and_then(|requirement| requirement.node)
                .map(|of| Place::Node(None, of))
                .ok_or(Read::Unknown),
            Target::Unknown => Err(Read::Unknown),
        }
    }

    fn target_capability(&self, link: Link<'a>) -> Step<Place<'a>> {
        let Place::Node(id @ Some(_), target) = self.target(link)? else { return Err(Read::Unknown) };
        let demand: Demand =
            link.assigned.and_then(|relationship| self.topology.demand(relationship)).ok_or(Read::Unknown)?;
        match self.types.fit(demand, target).as_deref() {
            Ok([only]) => Ok(Place::Capability(id, &only.name, &only.members)),
            _ => Err(Read::Unknown),
        }
    }

    fn lacks<'n>(
        &self,
        place: Place,
        feature: Feature,
        name: Name,
        choices: impl Iterator<Item = &'n Name>,
        is_settled: bool,
    ) -> Read {
        let place = match place {
            _ if !is_settled => return Read::Unknown,
            Place::Node(Some(id), _) => format!("`{}`", self.topology.name(id)),
            Place::Node(None, of) => format!("`{}`", self.types.name(of)),
            Place::Relationship(_) => "the relationship".to_owned(),
            Place::Capability(_, name, _) => format!("the capability `{name}`"),
        };
        Read::Fault(Fault::Lacks { place, feature, name, choices: choices.cloned().collect() })
    }
}

/// Whether a step is a name, as opposed to an index or a function.
fn is_word(step: &Node) -> bool {
    step.is(ScalarKind::String) && !step.text().is_some_and(|text| text.starts_with('$'))
}

fn word(step: &Node) -> Step<Name> {
    step.name().filter(|name| !name.starts_with('$')).ok_or(Read::Unknown)
}
