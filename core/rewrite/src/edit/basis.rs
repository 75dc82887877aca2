//! What a slot relied on when its form was drawn. An edit that comes back later follows its item, or is refused.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tela_diagram::Origin;
use tela_text::Span;
use tela_tosca::topology::{NodeId, Relationship, SemanticModel};
use tela_yaml::{Name, Node, Path, Step};

use super::editor::Done;
use super::{Edit, EditError, Holder, NameKind, Place, Slot};

/// A hash of some YAML data, which ignores its style and its comments.
type Digest = u64;

/// What was at each step of the way to a place. Only a [`Place::Operand`] has another way for its removal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Basis {
    value: Vec<Observation>,
    removal: Vec<Observation>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Observation {
    Item(ObservedItem),
    /// Data that the edit replaces as a whole, with a value that was worked out from it.
    Whole(Option<Digest>),
    /// Whether a member of a type was there. Filling in one that has been renamed would bring back its old name.
    Member(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct ObservedItem {
    list_length: usize,
    /// None for the place after the last item.
    own: Option<Digest>,
    others: Digest,
    is_unique: bool,
}

impl ObservedItem {
    fn new(list: &[Digest], index: usize) -> Self {
        let own = list.get(index).copied();
        let mut others = DefaultHasher::new();
        for (position, item) in list.iter().enumerate() {
            if position != index {
                item.hash(&mut others);
            }
        }
        let is_unique = list.iter().filter(|&&item| Some(item) == own).count() == 1;
        Self {
            list_length: list.len(),
            own,
            others: others.finish(),
            is_unique,
        }
    }

    /// Where the item that was at `index` is in the list as it is now, if that is certain.
    fn find(&self, list: &[Digest], index: usize) -> Option<usize> {
        if Self::new(list, index) == *self {
            return Some(index);
        }
        let Some(own) = self.own else { return Some(list.len()) };
        let equals = Vec::from_iter((0..list.len()).filter(|&position| list[position] == own));
        if let ([only], true) = (equals.as_slice(), self.is_unique) {
            return Some(*only);
        }
        let now = Self::new(list.get(..self.list_length)?, index);
        let (is_same, has_same_neighbours) = (now.own == self.own, now.others == self.others);
        let has_stayed = match list.len() == self.list_length {
            true => is_same || has_same_neighbours,
            false => is_same && has_same_neighbours,
        };
        has_stayed.then_some(index)
    }
}

/// One step of the way to a place, as the files are now.
enum Probe<'p> {
    Item { list: &'p [Digest], index: &'p mut usize },
    Whole(Option<Digest>),
    Member(bool),
}

type Visit<'v> = &'v mut dyn FnMut(Probe) -> Done;

#[derive(PartialEq, Eq, Hash)]
enum ListId {
    Written(Span),
    Requirements(NodeId),
    Mappings,
}

/// Walks the way to places. All the rows of a list share its digests.
pub struct Observer<'a> {
    model: SemanticModel<'a>,
    lists: HashMap<ListId, Rc<[Digest]>>,
}

/// The edit with its slot brought up to date.
pub(super) fn relocated(model: SemanticModel, edit: &Edit) -> Done<Edit> {
    let mut edit = edit.clone();
    let is_removal = matches!(edit, Edit::Unset(_));
    let (Edit::Set(slot, _) | Edit::Unset(slot) | Edit::AddEntry(slot, _) | Edit::RenameEntry(slot, _)) = &mut edit
    else {
        return Ok(edit);
    };
    let Slot(place, basis) = slot;
    let (place, observations) = match place {
        Place::Operand(_, whole) if is_removal => (&mut **whole, &basis.removal),
        place => (place, &basis.value),
    };
    let mut observations = observations.iter();
    Observer::new(model).place(place, &mut |probe| {
        match (probe, observations.next()) {
            (Probe::Item { list, index }, Some(Observation::Item(item))) => {
                *index = item.find(list, *index).ok_or(EditError::Stale)?;
            }
            (Probe::Whole(now), Some(Observation::Whole(then))) if now == *then => {}
            (Probe::Member(exists), Some(Observation::Member(existed))) if exists || !existed => {}
            _ => return Err(EditError::Stale),
        }
        Ok(())
    })?;
    Ok(edit)
}

impl<'a> Observer<'a> {
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            lists: HashMap::new(),
        }
    }

    /// Notes in a slot what its place relies on.
    pub fn observe(&mut self, Slot(place, basis): &mut Slot) {
        basis.value = self.observations(place);
        if let Place::Operand(_, whole) = place {
            basis.removal = self.observations(whole);
        }
    }

    fn observations(&mut self, place: &Place) -> Vec<Observation> {
        let mut all = Vec::new();
        _ = self.place(&mut place.clone(), &mut |probe| {
            all.push(match probe {
                Probe::Item { list, index } => Observation::Item(ObservedItem::new(list, *index)),
                Probe::Whole(digest) => Observation::Whole(digest),
                Probe::Member(exists) => Observation::Member(exists),
            });
            Ok(())
        });
        all
    }

    fn place(&mut self, place: &mut Place, visit: Visit) -> Done {
        match place {
            Place::Keyname(holder, path) | Place::DataType(holder, path) | Place::Value { holder, path, .. } => {
                self.below(holder, path, visit)?;
            }
            Place::Whole { holder, path, .. } => {
                let written = self.below(holder, path, visit)?;
                visit(Probe::Whole(written.first().map(digest)))?;
            }
            Place::Operand(value, _) => self.place(value, visit)?,
            Place::InlineArtifact(node, path) => {
                self.below(&mut Holder::Node(node.clone()), path, visit)?;
            }
            Place::Target(Origin::Relationship { source, position }) | Place::RelationshipType { source, position } => {
                self.relationship(source, position, visit)?;
            }
            Place::Mapping { route: Some(index), .. } | Place::Quota(index) => {
                let routes = self.model.topology.routes().iter();
                let digests = routes.map(|route| {
                    let outer = Vec::from_iter(route.outer.iter().map(Name::as_str));
                    hash((route.feature.keyname(), outer, digest(&route.target)))
                });
                visit(Probe::Item {
                    list: &self.list(ListId::Mappings, digests),
                    index,
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    /// What is written at a path below a holder: in a node template first, and then in the one that it copies.
    fn below(&mut self, holder: &mut Holder, path: &mut Path, visit: Visit) -> Done<Vec<Node>> {
        let mut nodes = self.holder(holder, visit)?;
        let is_own_value = path.0.first() == Some(&"value".into()) && self.is_short_parameter(holder);
        for step in &mut path.0[usize::from(is_own_value)..] {
            if let Step::Index(index) = step {
                let list = match nodes.first() {
                    Some(list) => {
                        let children = list
                            .items()
                            .iter()
                            .chain(list.entries().iter().map(|entry| &entry.value));
                        self.list(ListId::Written(list.span()), children.map(digest))
                    }
                    None => Rc::default(),
                };
                visit(Probe::Item { list: &list, index })?;
            }
            nodes = nodes.iter().filter_map(|node| node.step(step)).cloned().collect();
        }
        Ok(nodes)
    }

    fn holder(&mut self, holder: &mut Holder, visit: Visit) -> Done<Vec<Node>> {
        let (model, topology) = (self.model, self.model.topology);
        let in_service = |section: &str, name: &str| model.entry().document().service_node()?.get(section)?.get(name);
        let body = match holder {
            Holder::File => model.entry().document().root.as_ref(),
            Holder::Trial => model
                .types
                .scope
                .trial
                .as_ref()
                .and_then(|file| file.document().root.as_ref()),
            Holder::Node(name) => {
                let template = |name: &str| topology.node_id(name).map(|id| &topology[id].template);
                let source = template(name).and_then(|original| template(original.copy.as_deref()?));
                return Ok(template(name)
                    .into_iter()
                    .chain(source)
                    .map(|found| found.body.clone())
                    .collect());
            }
            Holder::Requirement { source, position } => self
                .relationship(source, position, visit)?
                .map(|relationship| relationship.assignment.body()),
            Holder::Relationship { source, position } => {
                self.relationship(source, position, visit)?
                    .and_then(|relationship| match &relationship.template {
                        Some(template) => in_service("relationship_templates", template),
                        None => relationship.assignment.body().get("relationship"),
                    })
            }
            Holder::Dangling { source, name } => {
                // An edit before this one may have made the assignment, which must not be made twice.
                let node = topology.node_id(source);
                let open = node.and_then(|id| {
                    topology
                        .assignments(id, name)
                        .find(|relationship| relationship.target.node().is_none())
                });
                if let Some(position) = open.map(|relationship| relationship.position) {
                    *holder = Holder::Requirement {
                        source: source.clone(),
                        position,
                    };
                }
                open.map(|relationship| relationship.assignment.body())
            }
            Holder::Parameter(kind, name) => in_service(kind.keyname(), name),
            Holder::Grouping(kind, name) => {
                let mut groupings = kind.groupings(&topology.service).iter();
                groupings
                    .find(|grouping| grouping.name.as_str() == name)
                    .map(|grouping| &grouping.body)
            }
            Holder::Type(kind, name) => model
                .type_named(*kind, name)
                .map(|id| &model.types.scope.definition(id).body),
            Holder::Long(outer, start, _) => {
                let nodes = self.below(outer, start, visit)?;
                if matches!(**outer, Holder::Type(..)) {
                    visit(Probe::Member(!nodes.is_empty()))?;
                }
                return Ok(nodes);
            }
        };
        Ok(Vec::from_iter(body.cloned()))
    }

    /// Whether the holder is an input or an output that is written as its value alone.
    fn is_short_parameter(&self, holder: &Holder) -> bool {
        let Holder::Parameter(kind, name) = holder else {
            return false;
        };
        let topology = self.model.topology;
        let parameters = if *kind == NameKind::Input {
            &topology.inputs
        } else {
            &topology.outputs
        };
        parameters
            .get(name.as_str())
            .is_some_and(|parameter| parameter.definition.is_short)
    }

    fn relationship(&mut self, source: &str, index: &mut usize, visit: Visit) -> Done<Option<&'a Relationship>> {
        let topology = self.model.topology;
        let node = topology.node_id(source).ok_or(EditError::Stale)?;
        let digests = topology
            .relationships_of(node)
            .map(|relationship| digest(&relationship.assignment.item));
        visit(Probe::Item {
            list: &self.list(ListId::Requirements(node), digests),
            index,
        })?;
        Ok(topology.relationships_of(node).nth(*index))
    }

    fn list(&mut self, id: ListId, digests: impl Iterator<Item = Digest>) -> Rc<[Digest]> {
        self.lists.entry(id).or_insert_with(|| digests.collect()).clone()
    }
}

fn digest(node: &Node) -> Digest {
    let items = Vec::from_iter(node.items().iter().map(digest));
    let entries = Vec::from_iter(
        node.entries()
            .iter()
            .map(|entry| (digest(&entry.key), digest(&entry.value))),
    );
    hash((node.scalar().map(|(text, kind)| (text, kind as u8)), items, entries))
}

fn hash(value: impl Hash) -> Digest {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
