//! Follows the path of `get_input`, `get_property` and `get_attribute` to what it reads (1.3 chapter 4, 2.0 section
//! 10.3).

mod context;
mod paths;
mod places;
mod trail;
mod uses;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use places::{PathRelationship, Place};
use tela_yaml::{Name, Node, ScalarKind};
pub use trail::{Hop, ValueOwner};
pub use uses::SelfBinding;

use super::{Feature, Member, NodeId, Owner, RelationshipId, Topology};
use crate::ast::{Call, Function};
use crate::dialect::Habit;
use crate::project::TypeId;
use crate::types::{Form, Members, Primitive, Property, Requirement, Schema, Types};

#[derive(Debug)]
pub enum Read {
    Value {
        schema: Arc<Schema>,
        source: Option<Box<Provenance>>,
        /// Where the path ends, if that is at a node template.
        end: Option<Box<End>>,
        /// Whether some processors would give a list of such values.
        may_be_list: bool,
    },
    /// The path leads through something that is not known before deployment.
    Unknown,
    Fault(Fault),
}

/// A property or an attribute of a node template, or of one of its capabilities.
#[derive(Debug)]
pub struct End {
    pub node: NodeId,
    pub member: Member,
    /// The steps from there to the part that is read.
    pub nested: Vec<Node>,
}

/// Where a value that is read is written.
#[derive(Debug)]
pub struct Provenance {
    pub value: Node,
    pub schema: Arc<Schema>,
    pub owner: Owner,
    /// The steps from there to the part that is read.
    pub nested: Vec<Node>,
    /// Whether it is an input's default, which a deployment may replace.
    pub is_assumed: bool,
}

#[derive(Debug)]
pub enum Fault {
    /// A step goes into a value that has no such parts.
    NoParts(Node, String),
    /// `HOST` is used by a node that can have none.
    NoHost(Name),
    /// A step of the path names a feature that its place lacks. That is not certain where the place is a node that is
    /// still to be chosen, which may be of a derived type.
    Lacks {
        place: String,
        feature: Feature,
        name: Name,
        choices: Vec<Name>,
        is_certain: bool,
    },
    /// A keyword that means nothing where it stands.
    Keyword(Name),
    /// The path ends before it names a value.
    Incomplete,
}

/// Following a path ends early with anything but a value.
type Step<T> = Result<T, Read>;

struct Walk<'a> {
    topology: &'a Topology,
    types: &'a Types,
    /// A property or an attribute.
    reads: Feature,
    /// The first thing on the way that is still to be chosen.
    opening: OnceCell<Opening>,
    /// The type that `SELF` has, where it is no template.
    this: Option<TypeId>,
    /// The requirement of that type whose relationship `SELF` is, in the filter of its definition.
    requirement: Option<&'a Requirement>,
    /// The type that a node which is still to be chosen is taken to have, if it can.
    candidate: Option<TypeId>,
    /// None unless the steps are asked for.
    trail: Option<RefCell<Vec<Hop<'a>>>>,
}

/// Something that a path leads through, and that is chosen at deployment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opening {
    Selectable(NodeId),
    /// A requirement of a node, with its assignment if it has one.
    Dangling(NodeId, Name, Option<RelationshipId>),
}

impl Topology {
    pub fn read(&self, types: &Types, call: &Call, owner: Owner) -> Read {
        self.follow(types, call.function(), call.arguments, owner).0
    }

    /// Also gives the first thing on the way that is still to be chosen.
    pub fn follow(&self, types: &Types, function: Function, path: &[Node], owner: Owner) -> (Read, Option<Opening>) {
        let walk = Walk::new(self, types, function);
        (walk.follow(function, path, owner), walk.opening.get().cloned())
    }

    /// Follows some steps into a value of a schema, as `$value` does.
    pub fn read_part(&self, types: &Types, whole: &Arc<Schema>, steps: &[Node]) -> Read {
        let walk = Walk::new(self, types, Function::GetProperty);
        match steps.iter().try_fold(whole, |schema, step| walk.nested(schema, step)) {
            Ok(schema) => Read::Value {
                schema: schema.clone(),
                source: None,
                end: None,
                may_be_list: false,
            },
            Err(read) => read,
        }
    }
}

/// The end of a path.
struct Reached<'a> {
    property: &'a Property,
    nested: &'a [Node],
    /// Its value, with what `SELF` is there and whether it is only a default.
    written: Option<(&'a Node, Owner, bool)>,
    /// The node template that has it, perhaps in a capability.
    holder: Option<(NodeId, Option<&'a Name>)>,
    may_be_list: bool,
}

type Found<'a> = Step<Reached<'a>>;

impl<'a> Walk<'a> {
    fn new(topology: &'a Topology, types: &'a Types, function: Function) -> Self {
        let reads = if function == Function::GetAttribute {
            Feature::Attribute
        } else {
            Feature::Property
        };
        Self {
            topology,
            types,
            reads,
            opening: OnceCell::new(),
            this: None,
            requirement: None,
            candidate: None,
            trail: None,
        }
    }

    fn follow(&self, function: Function, path: &'a [Node], owner: Owner) -> Read {
        let is_2 = path
            .first()
            .is_some_and(|head| self.types.scope.version(head.span().file).is_2());

        let found = match (function, path) {
            (Function::GetInput | Function::GetProperty | Function::GetAttribute, []) => {
                Err(Read::Fault(Fault::Incomplete))
            }
            (Function::GetInput, [name, nested @ ..]) if owner != Owner::Type => self.input(name, nested, owner),
            (Function::GetProperty | Function::GetAttribute, [head]) if head.text().is_some() => {
                Err(Read::Fault(Fault::Incomplete))
            }
            (Function::GetProperty | Function::GetAttribute, [head, path @ ..]) if is_2 => {
                self.path_2(head, path, owner)
            }
            (Function::GetProperty | Function::GetAttribute, [head, path @ ..]) => self.path_1(head, path, owner),
            _ => Err(Read::Unknown),
        };
        self.finish(found)
    }

    /// Follows the steps into the value that a path has reached.
    fn finish(&self, found: Found<'a>) -> Read {
        let value = |Reached {
                         property,
                         nested,
                         written,
                         holder,
                         may_be_list,
                     }: Reached<'a>| {
            let nested = self.without_instance_index(property, nested, holder.map(|(node, _)| node));
            let schema = nested
                .iter()
                .try_fold(&property.schema, |schema, step| self.nested(schema, step))?
                .clone();
            let source = written.map(|(value, owner, is_assumed)| {
                Box::new(Provenance {
                    value: value.clone(),
                    schema: property.schema.clone(),
                    owner,
                    nested: nested.to_vec(),
                    is_assumed,
                })
            });
            let end = holder.map(|(node, capability)| {
                let member = Member::of(capability.map(Name::as_str), property.name());
                Box::new(End {
                    node,
                    member,
                    nested: nested.to_vec(),
                })
            });
            Ok(Read::Value {
                schema,
                source,
                end,
                may_be_list,
            })
        };
        found.and_then(value).unwrap_or_else(|read| read)
    }

    /// Tools for 1.x let a last index pick one instance of a node that is scaled, and read its attribute.
    fn without_instance_index(&self, property: &'a Property, nested: &'a [Node], node: Option<NodeId>) -> &'a [Node] {
        let Some((index, rest)) = nested.split_last().filter(|(last, _)| last.is(ScalarKind::Integer)) else {
            return nested;
        };
        let (scope, file) = (&self.types.scope, index.span().file);
        let template = node.map(|node| &self.topology[node].template);
        let is_scaled =
            template.is_some_and(|template| template.capability("scalable").is_some() || template.count.is_some());
        let may_pick = !scope.version(file).is_2() && (is_scaled || scope.dialect(file).has(Habit::InstanceIndex));
        let schema = rest.iter().fold(&property.schema, |schema, step| {
            self.types.form(schema).entry(step.text())
        });
        let has_items = matches!(
            self.types.form(schema),
            Form::List(_) | Form::Unknown | Form::Primitive(Primitive::Range)
        );
        if self.reads == Feature::Attribute && may_pick && !has_items {
            rest
        } else {
            nested
        }
    }

    fn input(&self, name: &Node, nested: &'a [Node], owner: Owner) -> Found<'a> {
        let (name, topology) = (word(name)?, self.topology);
        if let Owner::Workflow(position) = owner
            && let Some(property) = topology.workflow_inputs[position].get(&name)
        {
            return Ok(Reached {
                property,
                nested,
                written: None,
                holder: None,
                may_be_list: false,
            });
        }
        let property = topology.inputs.get(&name).ok_or(Read::Unknown)?;
        let tried = topology
            .trial
            .iter()
            .find(|(trial_name, _)| *trial_name == name)
            .map(|(_, value)| value);
        let certain = property.fixed.as_ref().or(tried);
        Ok(Reached {
            property,
            nested,
            holder: None,
            may_be_list: false,
            written: certain
                .or(property.default.as_ref())
                .map(|value| (value, Owner::Service, certain.is_none())),
        })
    }

    /// The value that a property has at a place, if the place is settled at design time.
    fn written(&self, place: Place<'a>, property: &'a Property) -> Option<(&'a Node, Owner, bool)> {
        let template = |id: Option<NodeId>| {
            id.map(|id| (&self.topology[id].template, Owner::Node(id)))
                .filter(|(template, _)| !template.is_selected())
        };
        let (assignments, owner) = match place {
            Place::Node(id, _) => template(id).map(|(template, owner)| (Some(&template.assignments), owner))?,
            Place::Capability(id, name, _) => {
                template(id).map(|(template, owner)| (template.capability(name), owner))?
            }
            Place::Relationship(link) => link
                .assigned
                .map(|relationship| (Some(&relationship.assignments), Owner::Relationship(relationship.id)))?,
        };
        let assigned = assignments.and_then(|assignments| assignments.property(property.name()));
        property
            .fixed
            .as_ref()
            .or(assigned)
            .or(property.default.as_ref())
            .map(|value| (value, owner, false))
    }

    fn value(&self, place: Place<'a>, path: &'a [Node]) -> Found<'a> {
        let [name, nested @ ..] = path else {
            return Err(Read::Fault(Fault::Incomplete));
        };
        let members = match place {
            Place::Node(_, of) => &self.types[of].members,
            Place::Relationship(PathRelationship { members, .. }) | Place::Capability(.., members) => members,
        };
        let word = word(name)?;
        self.note(|| {
            Hop::Value(
                word.clone(),
                match place {
                    Place::Node(_, of) => ValueOwner::Node(of),
                    Place::Relationship(_) => ValueOwner::Relationship(members),
                    Place::Capability(..) => ValueOwner::Part(members),
                },
            )
        });
        let (found, attributes) = match self.reads {
            Feature::Attribute => (members.attribute(&word), Some(members.attributes.keys())),
            _ => (members.properties.get(&word), None),
        };

        let choices = attributes.into_iter().flatten().chain(members.properties.keys());
        let written = |property: &'a Property| {
            self.written(place, property)
                .filter(|_| self.reads == Feature::Property)
        };
        let holder = match place {
            Place::Node(id, _) => id.map(|id| (id, None)),
            Place::Capability(id, name, _) => id.map(|id| (id, Some(name))),
            Place::Relationship(_) => None,
        };
        found
            .map(|property| Reached {
                property,
                nested,
                written: written(property),
                holder,
                may_be_list: false,
            })
            .ok_or_else(|| self.lacks(place, self.reads, word, choices, members.is_complete))
    }

    fn nested(&self, schema: &'a Arc<Schema>, step: &Node) -> Step<&'a Arc<Schema>> {
        match self.types.form(schema) {
            Form::List(entry) if !is_word(step) || self.is_own_index(step) => Ok(entry),
            Form::Map { entry, .. } => Ok(entry),
            Form::Record(members) if is_word(step) => {
                let name = word(step)?;
                self.note(|| Hop::Value(name.clone(), ValueOwner::Part(members)));
                let fault = Fault::Lacks {
                    place: format!("`{}`", self.types.describe(schema)),
                    feature: Feature::Property,
                    name: name.clone(),
                    choices: members.properties.keys().cloned().collect(),
                    is_certain: true,
                };
                let missing = if members.is_complete {
                    Read::Fault(fault)
                } else {
                    Read::Unknown
                };
                members
                    .properties
                    .get(&name)
                    .map(|property| &property.schema)
                    .ok_or(missing)
            }
            Form::Unknown | Form::Primitive(Primitive::Range) => Err(Read::Unknown),
            _ if step.text().is_none_or(|text| text.starts_with('$') || text == "ALL") => Err(Read::Unknown),
            _ => Err(Read::Fault(Fault::NoParts(step.clone(), self.types.describe(schema)))),
        }
    }

    /// In 1.3, `INDEX` is the position of a node among those that are made from its template.
    fn is_own_index(&self, step: &Node) -> bool {
        step.text() == Some("INDEX") && !self.types.scope.version(step.span().file).is_2()
    }

    fn lacks<'n>(
        &self,
        place: Place,
        feature: Feature,
        name: Name,
        choices: impl Iterator<Item = &'n Name>,
        is_settled: bool,
    ) -> Read {
        let is_certain = !matches!(place, Place::Node(None, _) | Place::Capability(None, ..));
        let place = match place {
            _ if !is_settled => return Read::Unknown,
            Place::Node(Some(id), _) => format!("`{}`", self.topology.name(id)),
            Place::Node(None, of) => format!("`{}`", self.types.name(of)),
            Place::Relationship(_) => "the relationship".to_owned(),
            Place::Capability(None, _, Members { of: Some(of), .. }) => format!("`{}`", self.types.name(*of)),
            Place::Capability(_, name, _) => format!("the capability `{name}`"),
        };
        Read::Fault(Fault::Lacks {
            place,
            feature,
            name,
            choices: choices.cloned().collect(),
            is_certain,
        })
    }
}

/// Whether a step is a name, as opposed to an index or a function.
fn is_word(step: &Node) -> bool {
    step.is(ScalarKind::String) && !step.text().is_some_and(|text| text.starts_with('$'))
}

fn word(step: &Node) -> Step<Name> {
    step.name().filter(|name| !name.starts_with('$')).ok_or(Read::Unknown)
}
