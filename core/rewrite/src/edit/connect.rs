//! Making a relationship, and changing the target or the type of one.

use tela_diagram::Origin;
use tela_text::free_name;
use tela_tosca::ast::TypeKind;
use tela_tosca::dialect::Habit;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Member, Relationship, Target};
use tela_tosca::types::Wanted;
use tela_yaml::{Name, Node, Path, Removal, Value};

use super::editor::{Done, Editor, invalid};
use super::{EditError, Matcher, Subject};
use crate::edit::feature_of;

impl Editor<'_> {
    pub fn connect(&mut self, origin: &Origin, node: &str, port: Option<&str>) -> Done {
        let id = self.node(node)?;

        self.join(origin, node, self.model.topology[id].type_id, port)
    }

    fn matcher(&self, origin: &Origin) -> Done<Matcher<'_>> {
        Matcher::new(self.model, origin).map_or_else(|| invalid("the start of this line no longer exists"), Ok)
    }

    /// Ends a line at a node, which may be one that this edit has just added.
    pub fn join(&mut self, origin: &Origin, node: &str, type_id: Option<TypeId>, port: Option<&str>) -> Done {
        let matcher = self.matcher(origin)?;
        let fitting = match self.model.topology.node_id(node) {
            Some(id) => matcher.node(id),
            None => matcher
                .node_type(type_id)
                .map_err(|reason| format!("`{node}` {reason}")),
        };
        let fitting: Vec<Name> = fitting.map_err(EditError::Invalid)?.into_iter().cloned().collect();
        let fits = |port: &str| fitting.iter().any(|name| name.as_str() == port);
        if let Some(port) = port.filter(|port| !fits(port)) {
            return invalid(format!("`{port}` of `{node}` does not fit"));
        }
        let (source, position) = match origin {
            Origin::Boundary(side, outer) => {
                let inner = port.or(fitting.first().map(Name::as_str));
                let target = inner.map_or(Value::text(node), |inner| Value::names([node, inner]));
                return self.map(feature_of(*side), &Member::of(None, outer), None, target);
            }
            Origin::Relationship { source, position } => (source, Some(*position)),
            Origin::Requirement { node: source, name } => (source, self.assignment_to_reuse(source, name)?),
        };
        // A capability is named only where it has to be.
        let capability = port.filter(|_| fitting.len() > 1);
        let position = match (position, origin) {
            (None, Origin::Requirement { name, .. }) => self.add_assignment(source, name, node, capability)?,
            (position, _) => {
                let position = position.unwrap_or_default();
                let replaced = self
                    .relationship(source, position)?
                    .target
                    .node()
                    .map(|id| self.model.topology.name(id));
                if let (Origin::Requirement { name, .. }, Some(old)) =
                    (origin, replaced.filter(|old| old.as_str() != node))
                {
                    self.change.notice = Some(format!(
                        "`{name}` of `{source}` takes no more targets, so it no longer leads to `{old}`."
                    ));
                }
                let is_stale =
                    matches!(&self.relationship(source, position)?.capability, Wanted::Named(old) if !fits(old));
                self.retarget(source, position, node, capability, is_stale)
                    .map(|()| position)?
            }
        };
        self.change.created = vec![Subject::Relationship {
            source: source.clone(),
            position,
        }];
        Ok(())
    }

    /// An assignment that has no target yet, or the last one if the requirement can take no more.
    fn assignment_to_reuse(&self, source: &str, name: &str) -> Done<Option<usize>> {
        let own: Vec<&Relationship> = self.model.topology.assignments(self.node(source)?, name).collect();
        let is_full = |last: &&&Relationship| {
            last.requirement
                .as_ref()
                .and_then(|defined| defined.count.max)
                .is_some_and(|most| own.len() as u64 >= most)
        };
        let open = own
            .iter()
            .find(|relationship| matches!(relationship.target, Target::Open | Target::Unknown));
        Ok(open
            .or(own.last().filter(is_full))
            .map(|relationship| relationship.position))
    }

    fn add_assignment(&mut self, source: &str, name: &str, node: &str, capability: Option<&str>) -> Done<usize> {
        let target = match capability {
            Some(capability) => Value::map([("node", Value::text(node)), ("capability", Value::text(capability))]),
            None => Value::text(node),
        };
        let list = self.requirements(source)?;
        let is_taken = |key: &str| {
            self.draft
                .get(&list)
                .is_some_and(|list| list.items().iter().any(|item| item.get(key).is_some()))
        };
        let assignment = match self.file.document().dialect.has(Habit::NamedAssignments) && is_taken(name) {
            // Its tools refuse two assignments with one key.
            true => {
                let named = [("type_requirement", Value::text(name)), ("node", Value::text(node))];
                let body = Value::map(
                    named
                        .into_iter()
                        .chain(capability.map(|name| ("capability", Value::text(name)))),
                );
                Value::map([(free_name([format!("{name}_{node}")], is_taken).as_str(), body)])
            }
            false => Value::map([(name, target)]),
        };
        self.draft.append(&list, assignment)?;
        Ok(self.model.topology.relationships_of(self.node(source)?).count())
    }

    fn retarget(
        &mut self,
        source: &str,
        position: usize,
        node: &str,
        capability: Option<&str>,
        is_stale: bool,
    ) -> Done {
        let mut path = self.assignment(source, position)?;
        if capability.is_some() || self.draft.get(&path).and_then(Node::as_map).is_some() {
            let long = self.long_assignment(source, position)?;
            match capability {
                Some(capability) => self.draft.set(&long.join("capability"), Value::text(capability))?,
                None if is_stale => self.draft.remove(vec![Removal {
                    path: long.join("capability"),
                    keep: long.len(),
                }])?,
                None => {}
            }
            path = long.join("node");
        }
        if self.draft.get(&path).and_then(Node::as_list).is_some() {
            path = path.join(0);
        }
        Ok(self.draft.set(&path, Value::text(node))?)
    }

    /// What an assignment says besides its target stays, and holds for the next one.
    pub fn disconnect(&mut self, source: &str, position: usize) -> Done {
        let relationship = self.relationship(source, position)?;
        let path = self.assignment(source, position)?;
        // The name of a capability means nothing without the node that has it.
        let of_target: &[&str] = if matches!(relationship.capability, Wanted::Named(_)) {
            &["node", "capability"]
        } else {
            &["node"]
        };
        let entries = self.draft.get(&path).map_or(&[][..], Node::entries);
        if entries
            .iter()
            .all(|entry| entry.key.text().is_some_and(|key| of_target.contains(&key)))
        {
            return self.delete_with_steps(&[Subject::Relationship {
                source: source.to_owned(),
                position,
            }]);
        }
        self.draft.remove(
            of_target
                .iter()
                .map(|&key| Removal {
                    path: path.join(key),
                    keep: path.len(),
                })
                .collect(),
        )?;
        let name = &relationship.assignment.name;
        self.change.notice = Some(format!(
            "`{name}` of `{source}` has no target now. Its settings stay for the next one."
        ));
        Ok(())
    }

    /// Adds an assignment with no target, and gives the path of its map.
    pub fn add_dangling(&mut self, source: &str, name: &str) -> Done<Path> {
        let list = self.requirements(source)?;
        let index = self.draft.append(&list, Value::map([(name, Value::map([]))]))?;
        Ok(list.join(index).join(name))
    }

    fn requirements(&mut self, source: &str) -> Done<Path> {
        let unit = Path::of(&["requirements"]);
        Ok(self.template_for(source, &unit)?.then(&unit))
    }

    /// The path of an assignment's item in its list, which may also hold items that are malformed.
    pub fn assignment_item(&mut self, source: &str, position: usize) -> Done<Path> {
        self.relationship(source, position)?;
        let list = self.requirements(source)?;
        let items = self.draft.get(&list).map_or(&[][..], Node::items);
        let is_assignment =
            |item: &Node| matches!(item.entries(), [entry] if entry.key.text().is_some_and(|name| !name.is_empty()));
        let index = (0..items.len())
            .filter(|&index| is_assignment(&items[index]))
            .nth(position);
        index.map(|index| list.join(index)).ok_or(EditError::Distorted)
    }

    fn assignment(&mut self, source: &str, position: usize) -> Done<Path> {
        let key = &self.relationship(source, position)?.assignment.key;
        Ok(self.assignment_item(source, position)?.join(key.as_str()))
    }

    /// The path of an assignment's map, into which the short notation is first turned.
    pub fn long_assignment(&mut self, source: &str, position: usize) -> Done<Path> {
        let path = self.assignment(source, position)?;
        self.lengthen(&path, "node")?;
        Ok(path)
    }

    /// The path of the map that holds a relationship's properties.
    pub fn long_relationship(&mut self, source: &str, position: usize) -> Done<Path> {
        let relationship = self.relationship(source, position)?;
        if let Some(template) = &relationship.template {
            return Ok(self.section("relationship_templates").join(template.as_str()));
        }
        let path = self.long_assignment(source, position)?.join("relationship");
        self.lengthen(&path, "type")?;
        // Several tools refuse a relationship without its type, though it is optional.
        let type_name = relationship
            .members
            .of
            .and_then(|id| self.model.visible(TypeKind::Relationship).swap_remove(&id));
        if let (None, Some(type_name)) = (self.draft.get(&path), type_name) {
            self.draft.set(&path.join("type"), Value::Text(type_name))?;
        }
        Ok(path)
    }

    /// Sets the type of a relationship, or with None goes back to that of its requirement.
    pub fn set_relationship_type(&mut self, source: &str, position: usize, name: Option<Value>) -> Done {
        let assignment = self.long_assignment(source, position)?;
        let mut path = assignment.join("relationship");
        if self.draft.get(&path).and_then(Node::as_map).is_some() {
            path = path.join("type");
        }
        Ok(match name {
            Some(name) => self.draft.set(&path, name),
            None => self.draft.remove(vec![Removal {
                path,
                keep: assignment.len(),
            }]),
        }?)
    }

    /// Turns a short notation into a map with one keyname.
    pub fn lengthen(&mut self, path: &Path, keyname: &str) -> Done {
        match self
            .draft
            .get(path)
            .filter(|short| short.text().is_some() || !short.items().is_empty())
        {
            Some(short) => Ok(self.draft.set(path, Value::map([(keyname, Value::of(short))]))?),
            None => Ok(()),
        }
    }
}
