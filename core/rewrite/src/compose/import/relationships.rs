//! Writes the references of a service as requirement assignments, and its other mounts as the property `mounts`.

use tela_text::Span;
use tela_tosca::compose::{OTHER_KEYS, ShortMount, is_valid_key, is_volume_name};
use tela_tosca::types::{Members, ValueShape};
use tela_yaml::{Entry, Node, ScalarKind, Step, Value};

use super::values::Record;
use super::{ImportResult, Importer};
use crate::compose::places::Place;
use crate::compose::references::{NAMESPACE_PREFIX, REFERENCES, Reference, ReferenceSyntax};

/// One item or entry of the value of a [`Reference`], or the whole of a single one.
struct Item<'a> {
    /// The step to it from the value.
    step: Option<Step>,
    /// The key of what it refers to, unless that is no node, such as a path or a variable.
    target: Option<&'a str>,
    /// The YAML that has its properties.
    yaml: &'a Node,
}

impl<'a> Importer<'a> {
    /// Imports the value of a key if that is one of the [`REFERENCES`], and returns whether it did.
    pub(super) fn add_relationships(
        &mut self,
        key: &str,
        value: &'a Node,
        record: &mut Record,
        place: &Place,
    ) -> ImportResult<bool> {
        let list = place.under(OTHER_KEYS).join(key);
        let is_here = |reference: &&Reference| {
            reference
                .keys
                .iter()
                .copied()
                .map(Step::from)
                .eq(list.steps_in_node().iter().cloned())
        };
        let Some((reference, service_type)) = REFERENCES.iter().find(is_here).zip(self.template.service_type) else {
            return Ok(false);
        };
        let (Some(items), Some(requirement)) = (
            items_of(reference.syntax, value),
            service_type.requirements.get(reference.requirement),
        ) else {
            return Ok(false);
        };

        let are_mounts = reference.syntax == ReferenceSyntax::Mounts;
        let rest_path = if are_mounts {
            place.tosca.join("mounts")
        } else {
            list.tosca.clone()
        };
        let mount_schema = service_type
            .members
            .properties
            .get("mounts")
            .map(|mounts| self.profile.types.shape(&mounts.schema).entry_schema(None));
        let (mut rest, mut positions) = (Vec::new(), Vec::new());
        for (position, item) in items.iter().enumerate() {
            let target = item.target.and_then(|key| {
                // An undeclared volume stays in `mounts`, where a rule of its own reports it.
                self.names
                    .of_target(reference.target, key)
                    .or_else(|| (!are_mounts).then(|| key.to_owned()))
            });
            let item_place = Place {
                compose: item
                    .step
                    .clone()
                    .map_or_else(|| list.compose.clone(), |step| list.compose.join(step)),
                tosca: match target {
                    Some(_) => self
                        .template
                        .path
                        .join("requirements")
                        .join(self.template.requirements.len()),
                    None => rest_path.join(rest.len()),
                },
            };
            self.moves.add(&item_place.compose, &item_place.tosca);
            if position == 0 {
                self.moves.add(&list.compose, &item_place.tosca);
            }

            match (target, mount_schema.map(|schema| self.profile.types.shape(schema))) {
                (Some(target), _) => {
                    self.add_requirement(reference, target, item, &requirement.relationship, &item_place)?;
                    positions.push(position);
                }
                (None, Some(ValueShape::Record(mount))) if are_mounts => {
                    rest.push(self.mount(item.yaml, mount, true, &item_place)?)
                }
                (None, _) => rest.push(self.untyped(item.yaml, &item_place)?),
            }
        }

        self.template.notation.set_positions(&list, positions);
        match (rest.is_empty(), are_mounts) {
            (true, _) => {}
            (false, true) => record.properties.push((Value::text("mounts"), Value::list(rest))),
            (false, false) => record.other_keys.push((Value::text(key), Value::list(rest))),
        }
        Ok(true)
    }

    fn add_requirement(
        &mut self,
        reference: &Reference,
        target: String,
        item: &Item<'a>,
        members: &Members,
        place: &Place,
    ) -> ImportResult<()> {
        let place = place
            .under(reference.requirement)
            .under("relationship")
            .under("properties");
        let yaml = item.yaml;
        let properties = match reference.syntax {
            ReferenceSyntax::Mounts => self.mount(yaml, members, false, &place)?,
            // Compose tells a network with an empty map from one with no value.
            ReferenceSyntax::NamesOrMap if yaml.as_map().is_some_and(<[Entry]>::is_empty) => {
                Value::map([(OTHER_KEYS, Value::map([]))])
            }
            ReferenceSyntax::NamesOrMap => self.record(&entries_except(yaml, None), members, &place)?,
            ReferenceSyntax::Sources => self.record(&entries_except(yaml, Some("source")), members, &place)?,
            ReferenceSyntax::NamesWith(property) => match yaml.text().and_then(|text| text.split_once(':')) {
                Some((_, value)) => Value::map([(property, self.text(value, yaml.span(), &place)?)]),
                None => Value::Null,
            },
            ReferenceSyntax::Namespace | ReferenceSyntax::Extends => Value::Null,
        };

        let assignment = if properties.is_null_or_empty() {
            Value::Text(target)
        } else {
            let relationship = Value::map([("properties", properties)]);
            let is_short = yaml.is_flow() || yaml.entries().len() == 1;
            Value::map([
                ("node", Value::Text(target)),
                (
                    "relationship",
                    if is_short { relationship.in_flow() } else { relationship },
                ),
            ])
        };
        self.template
            .requirements
            .push(Value::map([(reference.requirement, assignment)]));
        Ok(())
    }

    /// The properties of a mount in either syntax. A relationship has a target in place of the source.
    fn mount(&mut self, mount: &'a Node, members: &Members, with_source: bool, place: &Place) -> ImportResult<Value> {
        match mount.text() {
            Some(text) => self.short_mount(ShortMount::parse(text), with_source, mount.span(), place),
            None => self.record(
                &entries_except(mount, (!with_source).then_some("source")),
                members,
                place,
            ),
        }
    }

    fn short_mount(
        &mut self,
        mount: ShortMount<'a>,
        with_source: bool,
        span: Span,
        place: &Place,
    ) -> ImportResult<Value> {
        let (is_read_only, options) = match mount.mode.map(|mode| (mode, mode.strip_prefix("ro,"))) {
            Some(("ro", _)) => (true, None),
            Some((_, Some(options))) => (true, Some(options)),
            _ => (false, mount.mode),
        };
        let texts = [
            ("source", mount.source.filter(|_| with_source)),
            ("target", Some(mount.target)),
            ("options", options),
        ];
        let mut properties = Vec::new();
        for (property, text) in texts {
            if let Some(text) = text {
                properties.push((property, self.text(text, span, &place.join(property))?));
            }
        }
        properties.extend(is_read_only.then(|| ("read_only", Value::literal(true))));
        Ok(Value::map(properties).in_flow())
    }
}

fn entries_except<'a>(map: &'a Node, key: Option<&str>) -> Vec<&'a Entry> {
    map.entries()
        .iter()
        .filter(|entry| key.is_none() || entry.key.text() != key)
        .collect()
}

/// Splits the value of a reference. Returns `None` if it is empty or malformed, or is a single one that names no node.
fn items_of(syntax: ReferenceSyntax, value: &Node) -> Option<Vec<Item<'_>>> {
    let single = |target| {
        Some(vec![Item {
            step: None,
            target: Some(valid_key(target)?),
            yaml: value,
        }])
    };
    let items: Option<Vec<Item>> = match (syntax, value.entries()) {
        (ReferenceSyntax::Namespace, _) => single(value.text()?.strip_prefix(NAMESPACE_PREFIX)),
        (ReferenceSyntax::Extends, [_]) => single(value.get("service")?.text()),
        (ReferenceSyntax::Extends, _) => single(value.text()),
        (ReferenceSyntax::NamesOrMap, entries @ [_, ..]) => entries.iter().map(item_of_entry).collect(),
        _ => value
            .items()
            .iter()
            .enumerate()
            .map(|(index, item)| item_of_list(syntax, index, item))
            .collect(),
    };
    items.filter(|items| !items.is_empty())
}

fn item_of_entry(entry: &Entry) -> Option<Item<'_>> {
    let key = valid_key(entry.key.text())?;
    let has_properties = entry.value.is_null() || entry.value.as_map().is_some();
    has_properties.then(|| Item {
        step: Some(key.into()),
        target: Some(key),
        yaml: &entry.value,
    })
}

fn item_of_list(syntax: ReferenceSyntax, index: usize, yaml: &Node) -> Option<Item<'_>> {
    let text = yaml.text().filter(|_| yaml.is(ScalarKind::String));
    let field = |key: &str| yaml.get(key).and_then(Node::text);
    let target = match (syntax, text) {
        (ReferenceSyntax::Mounts, Some(text)) => ShortMount::parse(text).source.filter(|source| is_volume_name(source)),
        (ReferenceSyntax::Mounts, None) => {
            let is_volume = field("type")? == "volume";
            field("source").filter(|_| is_volume)
        }
        (ReferenceSyntax::Sources, None) => field("source"),
        (ReferenceSyntax::NamesWith(_), Some(text)) if text.starts_with("container:") => None,
        (ReferenceSyntax::NamesWith(_), Some(text)) => text.split(':').next(),
        (_, text) => Some(text?),
    };
    Some(Item {
        step: Some(index.into()),
        target: valid_key(target),
        yaml,
    })
}

fn valid_key(text: Option<&str>) -> Option<&str> {
    text.filter(|key| is_valid_key(key))
}
