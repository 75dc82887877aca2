//! Choosing the substituted type, and mapping its features.

use tela_tosca::ast::TypeKind;
use tela_tosca::grammar::Version;
use tela_tosca::topology::{Feature, Member, Route, Via};
use tela_tosca::types::Property;
use tela_yaml::{Name, Node, Path, Value};

use super::editor::{Done, Editor, invalid};
use super::{EditError, NameKind};

/// A mapping names an input or output directly in 2.0, and in a list of one in 1.x.
pub fn mapped_parameter(name: &str, version: Version) -> Value {
    if version.language().maps_by_bare_name {
        Value::text(name)
    } else {
        Value::names([name])
    }
}

impl<'a> Editor<'a> {
    pub fn route(&self, position: usize) -> Done<&'a Route> {
        let route = self.model.topology.routes().get(position);
        route.map_or_else(|| invalid("this mapping no longer exists"), Ok)
    }

    pub fn substitute(&mut self, node_type: Value) -> Done {
        Ok(self
            .draft
            .set(&self.section("substitution_mappings").join("node_type"), node_type)?)
    }

    /// Maps an outer feature, in place of the mapping at `route` if there is one.
    ///
    /// Only a 2.0 requirement can lead to several places; any other feature is mapped anew.
    pub fn map(&mut self, feature: Feature, outer: &Member, route: Option<usize>, target: Value) -> Done {
        let section = self.section("substitution_mappings").join(feature.keyname());
        let is_it = |route: &&Route| match feature {
            Feature::Property | Feature::Attribute => {
                route.feature == feature && Member::from_key(&route.outer).as_ref() == Some(outer)
            }
            _ => route.is_of(feature, &outer.name),
        };
        let existing = self.model.topology.routes().iter().rfind(is_it);
        let fans_out = feature == Feature::Requirement && self.model.language().has_requirement_mapping_list;
        if feature == Feature::Requirement {
            self.leave_dangling(&target)?;
        }
        let path = match (route, existing) {
            (Some(route), _) => self.target_path(self.route(route)?)?,
            (None, Some(last)) if fans_out => return self.fan_out(last, target),
            (None, Some(only)) => {
                let moved =
                    format!("Moved the mapping of `{outer}`. Mapping one requirement to several needs TOSCA 2.0.");
                self.change.notice = (feature == Feature::Requirement).then_some(moved);
                self.target_path(only)?
            }
            (None, None) if fans_out && self.draft.get(&section).and_then(Node::as_map).is_none() => {
                return Ok(self
                    .draft
                    .append(&section, Value::map([(outer.name.as_str(), target)]))
                    .map(drop)?);
            }
            (None, None) if outer.via == Via::Node => section.join(outer.name.as_str()),
            (None, None) => {
                let keys = [
                    self.model.entry_version().service_keyname(),
                    "substitution_mappings",
                    feature.keyname(),
                ];
                return Ok(self.draft.revise(|file| file.add(&keys, outer.key(), target))?);
            }
        };
        let is_long = self.draft.get(&path.join("mapping")).is_some();
        Ok(self
            .draft
            .set(&if is_long { path.join("mapping") } else { path }, target)?)
    }

    /// Adds a mapping of a requirement that takes the assignment after those of its other mappings.
    pub fn map_next(&mut self, outer: &str, target: Value) -> Done {
        self.leave_dangling(&target)?;
        Ok(self
            .draft
            .append(
                &self.section("substitution_mappings").join("requirements"),
                Value::map([(outer, target)]),
            )
            .map(drop)?)
    }

    /// Only what dangles can be mapped, so a requirement whose assignments all have targets gets one more.
    fn leave_dangling(&mut self, target: &Value) -> Done {
        if let [Value::Text(node), Value::Text(name)] = target.items()
            && self
                .model
                .topology
                .node_id(node)
                .is_some_and(|id| !self.model.is_dangling(id, name))
        {
            self.add_dangling(node, name)?;
        }
        Ok(())
    }

    pub fn set_quota(&mut self, route: usize, count: Option<Value>) -> Done {
        let route = self.route(route)?;
        let is_count = |count: &Value| {
            count
                .as_text()
                .is_some_and(|text| text == "UNBOUNDED" || text.parse::<u64>().is_ok())
        };
        if count.as_ref().is_some_and(|count| !is_count(count)) {
            return invalid("a count is a whole number, or `UNBOUNDED` for all the rest");
        }
        let name = Value::text(route.outer.first().map_or("", Name::as_str));
        let key = count.map_or(name.clone(), |count| Value::list([name, count]).in_flow());
        let item = self
            .section("substitution_mappings")
            .join("requirements")
            .join(route.mapping);
        Ok(self.draft.revise(|file| {
            if let Some(Value::Map { entries, .. }) = file.at_mut(&item) {
                entries
                    .iter_mut()
                    .take(1)
                    .for_each(|(old_key, _)| *old_key = key.clone());
            }
        })?)
    }

    /// Maps an operation to a workflow, which is added if there is none of that name.
    pub fn map_operation(&mut self, interface: &str, operation: &str, workflow: &str) -> Done {
        let definition = self.section("workflows").join(workflow);
        if self.draft.get(&definition).is_none() {
            self.draft.set(&definition, Value::map([("steps", Value::map([]))]))?;
            self.change.notice = Some(format!(
                "Added the workflow `{workflow}`. Write its steps in the YAML pane."
            ));
        }
        let path = self
            .section("substitution_mappings")
            .then(&Path::of(&["interfaces", interface, operation]));
        Ok(self.draft.set(&path, Value::text(workflow))?)
    }

    /// Maps a property of the substituted type to a new input of its name and type.
    pub fn map_to_new_input(&mut self, outer: &Member, route: Option<usize>) -> Done {
        let property = self.outer_definition(Feature::Property, outer)?;
        let name = self.free_name(NameKind::Input, &outer.name);
        self.map(
            Feature::Property,
            outer,
            route,
            mapped_parameter(&name, self.model.entry_version()),
        )?;
        let optional = (!property.is_required).then(|| ("required", Value::literal(false)));
        self.add_input(&name, self.parameter_definition(outer, property), optional)
    }

    /// Maps an attribute of the substituted type to a new output of its name and type.
    pub fn map_to_new_output(&mut self, outer: &Member, route: Option<usize>, value: Value) -> Done {
        let definition = self.parameter_definition(outer, self.outer_definition(Feature::Attribute, outer)?);
        self.add_output(outer, route, definition, value)
    }

    pub fn add_output(&mut self, outer: &Member, route: Option<usize>, mut definition: Value, value: Value) -> Done {
        let name = self.free_name(NameKind::Output, &outer.name);
        self.map(
            Feature::Attribute,
            outer,
            route,
            mapped_parameter(&name, self.model.entry_version()),
        )?;
        definition.put(&["value"], value);
        self.change.notice = Some(format!("Added the output `{name}`."));
        Ok(self.draft.set(&self.path_of(NameKind::Output, &name), definition)?)
    }

    fn outer_definition(&self, feature: Feature, outer: &Member) -> Done<&'a Property> {
        let found = self.model.substituted().and_then(|of| outer.definition(of, feature));
        found.map_or_else(
            || invalid(format!("the substituted type has no {} `{outer}`", feature.noun())),
            |definition| Ok(&**definition),
        )
    }

    fn parameter_definition(&self, outer: &Member, property: &Property) -> Value {
        let definition = self
            .model
            .types
            .input_definition(&self.model.visible(TypeKind::Data), &property.schema);
        if outer.is_list() {
            Value::map([("type", Value::text("list")), ("entry_schema", definition)])
        } else {
            definition
        }
    }

    /// Adds a target beside the one that a route has (2.0 section 15.5.2).
    fn fan_out(&mut self, last: &Route, target: Value) -> Done {
        let path = self.target_path(last)?;
        let present = self.draft.get(&path).ok_or(EditError::Distorted)?;
        let list = path.prefix(path.len() - 1);
        let is_listed = self.draft.get(&list).and_then(Node::as_list).is_some();
        let siblings = if is_listed {
            self.draft.get(&list).map_or(&[][..], Node::items)
        } else {
            std::slice::from_ref(present)
        };
        if siblings.iter().any(|sibling| Value::of(sibling) == target) {
            return Ok(());
        }
        Ok(match is_listed {
            true => self.draft.append(&list, target).map(drop),
            false => self.draft.set(
                &path,
                Value::List {
                    items: vec![Value::of(present), target],
                    flow: false,
                },
            ),
        }?)
    }

    /// The path of a route's target, inside the item that holds it if the mappings are a list.
    fn target_path(&self, route: &Route) -> Done<Path> {
        let path = self.removal(route.holder).ok_or(EditError::Distorted)?.path;
        let is_item = path.len() == 4 && self.draft.get(&path.prefix(3)).and_then(Node::as_list).is_some();
        Ok(if is_item { path.join(0) } else { path })
    }
}
