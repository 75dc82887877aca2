//! Writes the relationships of a service as the keys that name their targets.

use tela_text::Span;
use tela_text::collections::HashSet;
use tela_tosca::compose::OTHER_KEYS;
use tela_tosca::topology::{NodeId, Owner, Relationship};
use tela_yaml::{Path, Value};

use super::values::{add_key, write_mount};
use super::{ExportResult, Exporter, inexpressible};
use crate::compose::places::Place;
use crate::compose::references::{NAMESPACE_PREFIX, REFERENCES, Reference, ReferenceSyntax};

/// A relationship with its properties as the keys of Compose.
struct Item<'a> {
    /// The key of the target in its section.
    target: &'a str,
    keys: Value,
    /// Whether it needs more than the name of the target.
    has_keys: bool,
    /// The path and the span of the requirement assignment.
    path: Path,
    span: Span,
}

impl<'a> Exporter<'a, '_> {
    pub(super) fn add_relationships(&mut self, node: NodeId, service: &mut Value, place: &Place) -> ExportResult<()> {
        for reference in &REFERENCES {
            let relationships = self.model.topology.relationships_for(node, reference.requirement);
            let list = Place {
                compose: place.compose.concat(&Path::of(reference.keys)),
                tosca: place.tosca.clone(),
            };
            let mut items = Vec::new();
            for (index, relationship) in relationships.enumerate() {
                items.push(self.item(reference, relationship, &list, index)?);
            }
            let Some(span) = items.first().map(|item| item.span) else {
                continue;
            };

            let needs_map = reference.syntax == ReferenceSyntax::NamesOrMap && items.iter().any(|item| item.has_keys);
            let value = match reference.syntax {
                ReferenceSyntax::Namespace | ReferenceSyntax::Extends => self.single(reference, &items, &list)?,
                _ if needs_map => self.map_of_targets(items, &list)?,
                _ => {
                    let rest = service
                        .at_mut(&Path::of(reference.keys))
                        .filter(|rest| !rest.items().is_empty());
                    let rest = rest.map(|rest| std::mem::replace(rest, Value::Null));
                    self.list_of_targets(reference, items, rest.as_ref().map_or(&[], Value::items), &list)?
                }
            };
            let (first_key, inner_keys) = reference.keys.split_first().unwrap_or((&"", &[]));
            let nested = inner_keys
                .iter()
                .rev()
                .fold(value, |value, key| Value::map([(*key, value)]));
            add_key(service, first_key, nested, span)?;
        }
        Ok(())
    }

    /// Reads the relationship that is at `index` among those of its requirement.
    fn item(
        &mut self,
        reference: &Reference,
        relationship: &Relationship,
        list: &Place,
        index: usize,
    ) -> ExportResult<Item<'a>> {
        let model = self.model;
        let span = relationship.assignment.item.span();
        let target = relationship
            .target
            .node()
            .filter(|&target| model.compose_kind(target) == Some(reference.target));
        let Some(target) = target.map(|target| model.compose_key(target)) else {
            let reason = format!(
                "the target of its `{}` is no {} of this design",
                reference.requirement,
                reference.target.noun()
            );
            return inexpressible(span, reason);
        };

        let path = list.tosca.join("requirements").join(relationship.position);
        let compose = match reference.syntax {
            ReferenceSyntax::NamesOrMap => list.compose.join(target),
            _ => list
                .compose
                .join(self.notation.positions(list).get(index).copied().unwrap_or(index)),
        };
        let place = Place {
            compose,
            tosca: path.concat(&Path::of(&[reference.requirement, "relationship", "properties"])),
        };
        let assignments = &relationship.assignments;
        let keys = self.record(
            &assignments.properties,
            &relationship.members,
            Owner::Relationship(relationship.id),
            &place,
        )?;

        let is_default =
            keys.entries().is_empty() || keys == Value::map([("condition", Value::text("service_started"))]);
        let has_keys = !is_default || assignments.property(OTHER_KEYS).is_some();
        Ok(Item {
            target,
            keys,
            has_keys,
            path,
            span,
        })
    }

    fn single(&mut self, reference: &Reference, items: &[Item], place: &Place) -> ExportResult<Value> {
        if let [_, second, ..] = items {
            return inexpressible(second.span, format!("it has more than one `{}`", reference.requirement));
        }
        let item = &items[0];
        self.moves.add(&item.path, &place.compose);
        Ok(match reference.syntax {
            ReferenceSyntax::Namespace => Value::Text(format!("{NAMESPACE_PREFIX}{}", item.target)),
            _ => Value::map([("service", Value::text(item.target))]),
        })
    }

    fn map_of_targets(&mut self, items: Vec<Item>, place: &Place) -> ExportResult<Value> {
        let mut entries: Vec<(&str, Value)> = Vec::new();
        let mut seen = HashSet::default();
        for item in items {
            if !seen.insert(item.target) {
                return inexpressible(
                    item.span,
                    format!("it has the same relationship to `{}` twice", item.target),
                );
            }
            self.moves.add(&item.path, &place.compose.join(item.target));
            let is_blank = !item.has_keys && item.keys.entries().is_empty();
            entries.push((item.target, if is_blank { Value::Null } else { item.keys }));
        }
        Ok(Value::map(entries))
    }

    /// The relationships together with the `rest` of the list, in the order of the file that was imported.
    fn list_of_targets(
        &mut self,
        reference: &Reference,
        items: Vec<Item>,
        rest: &[Value],
        place: &Place,
    ) -> ExportResult<Value> {
        let (key, outer_keys) = reference.keys.split_last().unwrap_or((&"", &[]));
        let holder = place.tosca.join("properties").concat(&Path::of(outer_keys));
        let rest_path = match reference.syntax {
            ReferenceSyntax::Mounts => holder.join("mounts"),
            _ => holder.join(OTHER_KEYS).join(*key),
        };

        let mut rest = rest
            .iter()
            .enumerate()
            .map(|(index, value)| (rest_path.join(index), value.clone()));
        let mut list = Vec::new();
        let mut seen = HashSet::default();
        for (index, item) in items.into_iter().enumerate() {
            let position = self.notation.positions(place).get(index).copied().unwrap_or_default();
            list.extend(rest.by_ref().take(position.saturating_sub(list.len())));
            // Compose refuses a list of names that has one twice.
            if seen.insert(item.target) || reference.syntax != ReferenceSyntax::NamesOrMap {
                list.push((item.path.clone(), list_item(reference.syntax, item)?));
            }
        }
        list.extend(rest);

        for (index, (path, _)) in list.iter().enumerate() {
            self.moves.add(path, &place.compose.join(index));
        }
        Ok(Value::list(list.into_iter().map(|(_, value)| value)))
    }
}

fn list_item(syntax: ReferenceSyntax, item: Item) -> ExportResult<Value> {
    let with_source = |mut keys: Value| {
        keys.set_at_keys(&["source"], Value::text(item.target));
        keys.with_key_order(&["source"])
    };
    let suffix = match syntax {
        ReferenceSyntax::Mounts => return write_mount(with_source(item.keys), item.span),
        ReferenceSyntax::Sources if item.has_keys => return Ok(with_source(item.keys)),
        ReferenceSyntax::NamesWith(property) => item.keys.get(property).and_then(Value::as_text),
        _ => None,
    };
    Ok(Value::Text(suffix.map_or_else(
        || item.target.to_owned(),
        |suffix| format!("{}:{suffix}", item.target),
    )))
}
