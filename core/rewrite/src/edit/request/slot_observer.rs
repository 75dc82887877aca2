//! Walks the path to the place of a slot: once to record what is on it, and again when an edit arrives, to compare.

use std::collections::HashMap;
use std::rc::Rc;

use tela_diagram::ConnectionStart;
use tela_text::Span;
use tela_tosca::topology::{NodeId, Relationship, SemanticModel};
use tela_yaml::{Name, Node, Path, Step};

use super::edit::Edit;
use super::place::{FieldHolder, FieldPlace};
use super::slot::{Digest, Observation, ObservedItem, Slot, digest, hash};
use crate::edit::error::{EditError, EditResult};

/// Records in slots what is on the paths to their places. Use one observer for all the fields of a form, since it
/// hashes each list only once.
pub struct SlotObserver<'a> {
    model: SemanticModel<'a>,
    /// The digests of the items of each list that a path has led through so far.
    lists: HashMap<ListId, Rc<[Digest]>>,
}

/// Identifies a list whose digests are cached.
#[derive(PartialEq, Eq, Hash)]
enum ListId {
    /// A list or a map that is written at this span.
    Written(Span),
    /// The requirement assignments of a node.
    Requirements(NodeId),
    /// All the substitution mappings.
    Mappings,
}

/// One step of the path to a place, as the files are now. Each variant matches one of [`Observation`].
enum PathStep<'p> {
    /// An item of a list. A visitor may change `index`, and the walk then continues into that item.
    Item {
        list: &'p [Digest],
        index: &'p mut usize,
    },
    WholeValue(Option<Digest>),
    MemberExists(bool),
}

/// Is called for each step of a walk. An error ends the walk.
type Visitor<'v> = &'v mut dyn FnMut(PathStep) -> EditResult;

/// A copy of an edit in which the slot, if there is one, has the current indices of the items on its path. Fails with
/// [`EditError::Stale`] if what the slot addressed cannot be found for certain.
pub(crate) fn with_relocated_slot(model: SemanticModel, edit: &Edit) -> EditResult<Edit> {
    let mut edit = edit.clone();
    let (place, observations) = match &mut edit {
        Edit::Unset(Slot(FieldPlace::Operand(_, enclosing), observations)) => (&mut **enclosing, &observations.removal),
        Edit::Set(slot, _)
        | Edit::Unset(slot)
        | Edit::AddEntry(slot, _)
        | Edit::RenameEntry(slot, _)
        | Edit::MoveUp(slot) => (&mut slot.0, &slot.1.value),
        _ => return Ok(edit),
    };

    let mut observations = observations.iter();
    SlotObserver::new(model).walk_place(place, &mut |step| {
        match (step, observations.next()) {
            (PathStep::Item { list, index }, Some(Observation::Item(observed))) => {
                *index = observed.current_index(list, *index).ok_or(EditError::Stale)?;
            }
            (PathStep::WholeValue(current), Some(Observation::WholeValue(observed))) if current == *observed => {}
            (PathStep::MemberExists(exists), Some(Observation::MemberExists(existed))) if exists || !existed => {}
            _ => return Err(EditError::Stale),
        }
        Ok(())
    })?;
    Ok(edit)
}

impl<'a> SlotObserver<'a> {
    /// An observer for the slots of forms that are built from this model.
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            lists: HashMap::new(),
        }
    }

    /// Records in a slot what is on the path to its place now.
    pub fn observe(&mut self, slot: &mut Slot) {
        let Slot(place, observations) = slot;
        observations.value = self.observations_of(place);
        if let FieldPlace::Operand(_, enclosing) = place {
            observations.removal = self.observations_of(enclosing);
        }
    }

    fn observations_of(&mut self, place: &FieldPlace) -> Vec<Observation> {
        let mut observations = Vec::new();
        // The walk fails only if the place names a node that does not exist. An edit is then refused in the same way.
        let _ = self.walk_place(&mut place.clone(), &mut |step| {
            observations.push(match step {
                PathStep::Item { list, index } => Observation::Item(ObservedItem::new(list, *index)),
                PathStep::WholeValue(digest) => Observation::WholeValue(digest),
                PathStep::MemberExists(exists) => Observation::MemberExists(exists),
            });
            Ok(())
        });
        observations
    }

    fn walk_place(&mut self, place: &mut FieldPlace, visit: Visitor) -> EditResult {
        match place {
            FieldPlace::Keyname(holder, path)
            | FieldPlace::DataType(holder, path)
            | FieldPlace::Value { holder, path, .. } => {
                self.walk_path(holder, path, visit)?;
            }
            FieldPlace::WholeValue { holder, path, .. } => {
                let written = self.walk_path(holder, path, visit)?;
                visit(PathStep::WholeValue(written.first().map(digest)))?;
            }
            FieldPlace::Operand(value, _) => self.walk_place(value, visit)?,
            FieldPlace::Several(places) => {
                for place in places {
                    self.walk_place(place, visit)?;
                }
            }
            FieldPlace::InlineArtifact(node, path) => {
                self.walk_path(&mut FieldHolder::Node(node.clone()), path, visit)?;
            }
            FieldPlace::Target(ConnectionStart::Relationship { source, position })
            | FieldPlace::RelationshipType { source, position } => {
                self.walk_to_relationship(source, position, visit)?;
            }
            FieldPlace::Mapping {
                mapping_entry: Some(index),
                ..
            }
            | FieldPlace::MappingCount(index) => self.walk_to_mapping(index, visit)?,
            _ => {}
        }
        Ok(())
    }

    /// Returns what is written at a path below a holder. For a node with `copy` there may be two results: first what
    /// the node's own template has, then what the copied template has.
    fn walk_path(&mut self, holder: &mut FieldHolder, path: &mut Path, visit: Visitor) -> EditResult<Vec<Node>> {
        let mut written = self.walk_to_holder(holder, visit)?;
        // In the short notation `port: 80`, the holder is itself what the long notation has under `value`.
        let skips_value_key = path.0.first() == Some(&"value".into()) && self.is_short_parameter(holder);

        for step in &mut path.0[usize::from(skips_value_key)..] {
            if let Step::Index(index) = step {
                let list = match written.first() {
                    Some(collection) => self.digests_of_children(collection),
                    None => Rc::default(),
                };
                visit(PathStep::Item { list: &list, index })?;
            }
            written = written.iter().filter_map(|node| node.child(step)).cloned().collect();
        }
        Ok(written)
    }

    /// Returns the YAML of a holder, in the same form as [`Self::walk_path`].
    fn walk_to_holder(&mut self, holder: &mut FieldHolder, visit: Visitor) -> EditResult<Vec<Node>> {
        let model = self.model;
        let in_service = |section: &str, name: &str| model.entry().document().service_node()?.get(section)?.get(name);
        let body = match holder {
            FieldHolder::File => model.entry().document().root.as_ref(),
            FieldHolder::TrialValues => {
                let file = model.types.scope.trial.as_ref();
                file.and_then(|file| file.document().root.as_ref())
            }
            FieldHolder::Node(name) => return Ok(self.template_bodies(name)),
            FieldHolder::Requirement { source, position } => {
                let relationship = self.walk_to_relationship(source, position, visit)?;
                relationship.map(|relationship| relationship.assignment.body())
            }
            FieldHolder::Relationship { source, position } => {
                let relationship = self.walk_to_relationship(source, position, visit)?;
                relationship.and_then(|relationship| match &relationship.template {
                    Some(template) => in_service("relationship_templates", template),
                    None => relationship.assignment.body().get("relationship"),
                })
            }
            FieldHolder::UnassignedRequirement { source, name } => {
                // An earlier edit may have added the assignment in the meantime, and it must not be added twice.
                let existing = self.assignment_without_target(source, name);
                if let Some(relationship) = existing {
                    *holder = FieldHolder::Requirement {
                        source: source.clone(),
                        position: relationship.position,
                    };
                }
                existing.map(|relationship| relationship.assignment.body())
            }
            FieldHolder::Parameter(kind, name) => in_service(kind.keyname(), name),
            FieldHolder::Grouping(kind, name) => {
                let groupings = kind.groupings(&model.topology.service);
                let grouping = groupings.iter().find(|grouping| grouping.name.as_str() == name);
                grouping.map(|grouping| &grouping.body)
            }
            FieldHolder::Workflow(name) => in_service("workflows", name),
            FieldHolder::Type(kind, name) => {
                let type_id = model.type_named(*kind, name);
                type_id.map(|id| &model.types.scope.definition(id).body)
            }
            FieldHolder::LongNotation(outer, path, _) => {
                let written = self.walk_path(outer, path, visit)?;
                if matches!(**outer, FieldHolder::Type(..) | FieldHolder::Workflow(_)) {
                    visit(PathStep::MemberExists(!written.is_empty()))?;
                }
                return Ok(written);
            }
        };
        Ok(body.into_iter().cloned().collect())
    }

    fn walk_to_relationship(
        &mut self,
        source: &str,
        index: &mut usize,
        visit: Visitor,
    ) -> EditResult<Option<&'a Relationship>> {
        let topology = self.model.topology;
        let node = topology.node_id(source).ok_or(EditError::Stale)?;
        let digests = topology
            .relationships_of(node)
            .map(|relationship| digest(&relationship.assignment.item));

        let list = self.cached_list(ListId::Requirements(node), digests);
        visit(PathStep::Item { list: &list, index })?;
        Ok(topology.relationships_of(node).nth(*index))
    }

    fn walk_to_mapping(&mut self, index: &mut usize, visit: Visitor) -> EditResult {
        let digests = self.model.topology.mapping_entries().iter().map(|mapping_entry| {
            let outer: Vec<&str> = mapping_entry.key.iter().map(Name::as_str).collect();
            hash((
                mapping_entry.feature.keyname(),
                outer,
                digest(&mapping_entry.destination_yaml),
            ))
        });
        let list = self.cached_list(ListId::Mappings, digests);
        visit(PathStep::Item { list: &list, index })
    }

    /// The YAML of a node template, followed by that of the template which it copies.
    fn template_bodies(&self, name: &str) -> Vec<Node> {
        let topology = self.model.topology;
        let template_named = |name: &str| topology.node_id(name).map(|id| &topology[id].template);
        let template = template_named(name);
        let copied = template.and_then(|template| template_named(template.copy.as_deref()?));
        template
            .into_iter()
            .chain(copied)
            .map(|template| template.body.clone())
            .collect()
    }

    fn assignment_without_target(&self, source: &str, requirement: &str) -> Option<&'a Relationship> {
        let topology = self.model.topology;
        topology
            .relationships_for(topology.node_id(source)?, requirement)
            .find(|relationship| relationship.target.node().is_none())
    }

    /// Whether the holder is an input or an output that is written as its value alone.
    fn is_short_parameter(&self, holder: &FieldHolder) -> bool {
        let FieldHolder::Parameter(kind, name) = holder else {
            return false;
        };
        let parameter = kind.parameters(self.model.topology).get(name.as_str());
        parameter.is_some_and(|parameter| parameter.definition.is_short)
    }

    /// The digests of the items of a list, or of the values of a map.
    fn digests_of_children(&mut self, collection: &Node) -> Rc<[Digest]> {
        let values = collection.entries().iter().map(|entry| &entry.value);
        let children = collection.items().iter().chain(values);
        self.cached_list(ListId::Written(collection.span()), children.map(digest))
    }

    /// `digests` is evaluated only the first time that a list is asked for.
    fn cached_list(&mut self, id: ListId, digests: impl Iterator<Item = Digest>) -> Rc<[Digest]> {
        self.lists.entry(id).or_insert_with(|| digests.collect()).clone()
    }
}
