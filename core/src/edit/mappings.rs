//! Choosing the substituted type, and mapping its features.

use super::editor::{Done, Editor, invalid};
use super::{EditError, NameKind};
use crate::grammar::Version;
use crate::model::TypeKind;
use crate::topology::{Feature, Route};
use crate::yaml::{Node, Path, Value};

/// A mapping names an input or output directly in 2.0, and in a list of one in 1.x.
pub(crate) fn mapped_parameter(name: &str, version: Version) -> Value {
    if version.is_2() { Value::text(name) } else { Value::names([name]) }
}

impl<'a> Editor<'a> {
    pub fn route(&self, position: usize) -> Done<&'a Route> {
        let route = self.facts.topology.boundary.as_ref().and_then(|boundary| boundary.routes.get(position));
        route.map_or_else(|| invalid("this mapping no longer exists"), Ok)
    }

    pub fn substitute(&mut self, node_type: Value) -> Done {
        Ok(self.draft.set(&self.section("substitution_mappings").join("node_type"), node_type)?)
    }

    /// Maps an outer feature, in place of the mapping at `route` if there is one.
    ///
    /// Only a 2.0 requirement can lead to several places; any other feature is mapped anew.
    pub fn map(&mut self, feature: Feature, outer: &str, route: Option<usize>, target: Value) -> Done {
        let section = self.section("substitution_mappings").join(feature.keyname());
        let routes = self.facts.topology.boundary.iter().flat_map(|boundary| &boundary.routes);
        let mut existing = routes
            .filter(|route| route.feature == feature && route.outer.first().is_some_and(|name| name.as_str() == outer));
        let fans_out = feature == Feature::Requirement && self.facts.entry_version().is_2();
        let path = match (route, existing.next_back()) {
            (Some(route), _) => self.target_path(self.route(route)?)?,
            (None, Some(last)) if fans_out => return self.fan_out(last, target),
            (None, None) if fans_out && self.draft.get(&section).and_then(Node::as_map).is_none() => {
                return Ok(self.draft.append(&section, Value::map([(outer, target)])).map(drop)?);
            }
            (None, _) => section.join(outer),
        };
        let is_long = self.draft.get(&path.join("mapping")).is_some();
        Ok(self.draft.set(&if is_long { path.join("mapping") } else { path }, target)?)
    }

    /// Maps a property of the substituted type to a new input of its name and type.
    pub fn map_to_new_input(&mut self, outer: &str, route: Option<usize>) -> Done {
        let Some(property) = self.facts.substituted().and_then(|of| of.members.properties.get(outer)) else {
            return invalid(format!("the substituted type has no property `{outer}`"));
        };
        let name = self.free_name(NameKind::Input, outer);
        self.map(Feature::Property, outer, route, mapped_parameter(&name, self.facts.entry_version()))?;
        let definition = self.facts.types.input_definition(&self.facts.visible(TypeKind::Data), &property.schema);
        self.add_input(
            &name,
            definition,
            (!property.is_required).then(|| ("required", Value::Literal("false".to_owned()))),
        )
    }

    /// Adds a target beside the one that a route has (2.0 section 15.5.2).
    fn fan_out(&mut self, last: &Route, target: Value) -> Done {
        let path = self.target_path(last)?;
        let present = self.draft.get(&path).ok_or(EditError::Distorted)?;
        let list = path.prefix(path.len() - 1);
        let is_listed = self.draft.get(&list).and_then(Node::as_list).is_some();
        let siblings =
            if is_listed { self.draft.get(&list).map_or(&[][..], Node::items) } else { std::slice::from_ref(present) };
        if siblings.iter().any(|sibling| Value::of(sibling) == target) {
            return Ok(());
        }
        Ok(match is_listed {
            true => self.draft.append(&list, target).map(drop),
            false => self.draft.set(&path, Value::List { items: vec![Value::of(present), target], flow: false }),
        }?)
    }

    /// The path of a route's target, inside the item that holds it if the mappings are a list.
    fn target_path(&self, route: &Route) -> Done<Path> {
        let path = self.removal(route.holder).ok_or(EditError::Distorted)?.path;
        let is_item = path.len() == 4 && self.draft.get(&path.prefix(3)).and_then(Node::as_list).is_some();
        Ok(if is_item { path.join(0) } else { path })
    }
}
