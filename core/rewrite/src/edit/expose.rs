//! Exposing a part of an inner node: the feature of the substituted type, the input or output, and the mapping.

use tela_diagram::Side;
use tela_text::free_name;
use tela_tosca::ast::{Call, CountRange, Function, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Inside, Member, NodeId, Route};
use tela_tosca::types::{Property, Type};
use tela_yaml::{Name, Path, Value};

use super::definitions::Definer;
use super::editor::{Done, Editor, invalid};
use super::{EditError, Holder, NameKind, Part, mapped_parameter};
use crate::edit::feature_of;

impl<'a> Editor<'a> {
    pub fn expose(&mut self, node: &str, part: &Part) -> Done {
        let (model, id) = (self.model, self.own_node(node)?);
        let Some(outer) = model.topology.boundary.as_ref().and_then(|boundary| boundary.node_type) else {
            return invalid("this service implements no node type yet; choose one under Substitution");
        };
        let Some(inner) = model.type_of(id) else {
            return invalid(format!("the type of `{node}` is not known"));
        };
        let (feature, name) = match part {
            Part::Property { capability, name } => (
                Feature::Property,
                self.expose_property(outer, id, &Member::of(capability.as_deref(), name))?,
            ),
            Part::Attribute(name) => (
                Feature::Attribute,
                self.expose_attribute(outer, id, &Member::of(None, name))?,
            ),
            Part::Port(side, name) => (feature_of(*side), self.expose_port(outer, (id, inner), *side, name)?),
        };
        let is_new = !feature.is_in(&model.types[outer], &name);
        let added = if is_new {
            format!(", which is new in `{}`", model.types.name(outer))
        } else {
            String::new()
        };
        self.change.notice = Some(format!("Exposed as `{name}`{added}."));
        Ok(())
    }

    fn expose_property(&mut self, outer: TypeId, node: NodeId, member: &Member) -> Done<String> {
        let (model, property) = (self.model, self.inner_definition(node, Feature::Property, member)?);
        if property.fixed.is_some() {
            return invalid(format!("the type fixes the value of `{member}`"));
        }
        let input = self.input_for(node, member, &member.name)?;
        if let Some(flow) = model
            .flows(Feature::Property)
            .iter()
            .find(|flow| flow.parameter.name().as_str() == input)
        {
            return invalid(format!("`{member}` is exposed already, as `{}`", flow.member));
        }
        self.validate_input(&input, property)?;
        let fits = |outer_property: &Property| model.types.is_assignable(&outer_property.schema, &property.schema);
        let fitting = model.types[outer]
            .members
            .properties
            .iter()
            .filter(|(name, outer_property)| name.as_str() == member.name && fits(outer_property));
        // Nodes of the type that give it no value must stay valid, and mean what they meant.
        let written = self
            .draft
            .get(&self.path_of(NameKind::Input, &input))
            .map(Value::of)
            .unwrap_or(Value::Null);
        let name = self.outer_feature(
            outer,
            Feature::Property,
            (node, &member.name),
            fitting.map(|(name, _)| name),
            |definer| {
                let of_input = model.topology.inputs.get(input.as_str()).map(|input| &*input.schema);
                let mut definition =
                    definer.validated(&Vec::from_iter([&*property.schema].into_iter().chain(of_input)))?;
                for keyname in ["required", "default"] {
                    written
                        .get(keyname)
                        .into_iter()
                        .for_each(|value| definition.put(&[keyname], value.clone()));
                }
                Ok(definition)
            },
        )?;
        self.map(
            Feature::Property,
            &Member::of(None, &name),
            None,
            mapped_parameter(&input, model.entry_version()),
        )?;
        Ok(name)
    }

    /// Has an input that was there before refuse what the property that reads it would, since a value from outside is
    /// checked against the input.
    fn validate_input(&mut self, name: &str, property: &Property) -> Done {
        let (model, path) = (self.model, self.path_of(NameKind::Input, name));
        let Some((input, written)) = model.topology.inputs.get(name).zip(self.draft.get(&path)) else {
            return Ok(());
        };
        let definer = Definer::new(model, model.entry().id);
        let [mut old, mut new] = [Value::of(written), Value::of(written)];
        definer.add_conditions(&mut old, &[&input.schema]);
        definer.add_conditions(&mut new, &[&input.schema, &property.schema]);
        // Conditions that cannot be written anew must not be replaced.
        if old == Value::of(written) && new != old {
            self.draft.update(&path, new)?;
        }
        Ok(())
    }

    /// The input that a property of a node reads. If it reads none, it gets a new one, whose default is its value.
    fn input_for(&mut self, node: NodeId, member: &Member, stem: &str) -> Done<String> {
        let (model, version) = (self.model, self.model.entry_version());
        let Some((property, written)) = model.written(node, member) else {
            return Err(EditError::Distorted);
        };
        let value = written.first().map(|&(value, _)| value);
        let is_plain = value.is_none_or(|value| Call::all(value, version).is_empty());
        match (value.and_then(|value| Call::of(value, version)), is_plain) {
            (Some(call), _) if call.function() == Function::GetInput && call.arguments.len() == 1 => {
                return call.head().map(|name| name.to_string()).ok_or(EditError::Distorted);
            }
            (_, false) => {
                return invalid(format!(
                    "a function gives the value of `{member}`; expose what it reads instead"
                ));
            }
            _ => {}
        }
        let (name, path) = (self.free_name(NameKind::Input, stem), Path::of(&member.keys()));
        let place = self
            .holder(&Holder::Node(model.topology.name(node).to_string()), &path)?
            .then(&path);
        self.draft
            .set(&place, Call::write("get_input", Value::text(&name), version))?;
        let optional = (!property.is_required).then(|| ("required", Value::literal(false)));
        let mut definition = model
            .types
            .input_definition(&model.visible(TypeKind::Data), &property.schema);
        Definer::new(model, model.entry().id).add_conditions(&mut definition, &[&property.schema]);
        self.add_input(
            &name,
            definition,
            value.map(|value| ("default", Value::of(value))).or(optional),
        )?;
        Ok(name)
    }

    fn expose_attribute(&mut self, outer: TypeId, node: NodeId, member: &Member) -> Done<String> {
        let (model, attribute) = (self.model, self.inner_definition(node, Feature::Attribute, member)?);
        let fits = |outer_attribute: &Property| model.types.is_assignable(&attribute.schema, &outer_attribute.schema);
        let fitting = model.types[outer]
            .members
            .attributes
            .iter()
            .filter(|(name, outer_attribute)| name.as_str() == member.name && fits(outer_attribute));
        let name = self.outer_feature(
            outer,
            Feature::Attribute,
            (node, &member.name),
            fitting.map(|(name, _)| name),
            |definer| definer.value(&attribute.schema),
        )?;

        self.output_for(node, member, &Member::of(None, &name), None)?;

        Ok(name)
    }

    /// Maps an outer attribute to a new output, which reads an attribute of a node.
    fn output_for(&mut self, node: NodeId, inner: &Member, outer: &Member, route: Option<usize>) -> Done {
        let (model, attribute) = (self.model, self.inner_definition(node, Feature::Attribute, inner)?);
        let definition = model
            .types
            .input_definition(&model.visible(TypeKind::Data), &attribute.schema);
        self.add_output(
            outer,
            route,
            definition,
            inner.read(Feature::Attribute, model.topology.name(node), [], model.entry_version()),
        )
    }

    fn expose_port(&mut self, outer: TypeId, (node, inner): (NodeId, &Type), side: Side, name: &str) -> Done<String> {
        let (model, feature, outer_type) = (self.model, feature_of(side), &self.model.types[outer]);
        let node_name = model.topology.name(node);
        let is_it = |route: &&Route| {
            route.feature == feature
                && matches!(route.port(), Some((id, Some(own))) if id == node && own.as_str() == name)
        };
        if let Some(route) = model.topology.routes().iter().find(is_it) {
            return invalid(format!(
                "`{name}` is exposed already, as `{}`",
                route.outer.first().map_or("", Name::as_str)
            ));
        }
        let fits = |outer_name: &&Name| {
            feature
                .mapping_misfit(model.types, (outer_type, outer_name), (inner, name))
                .is_none()
        };
        let is_same_kind = |outer_name: &&Name| {
            outer_name.as_str() == name
                || feature
                    .mapping_misfit(model.types, (inner, name), (outer_type, outer_name))
                    .is_none()
        };
        let outer_name = match (side, inner.capabilities.get(name), inner.requirements.get(name)) {
            (Side::Capability, Some(capability), _) => {
                let fitting = outer_type.capabilities.keys().filter(fits).filter(is_same_kind);
                self.outer_feature(outer, feature, (node, name), fitting, |definer| {
                    definer.capability(capability)
                })?
            }
            (Side::Requirement, _, Some(requirement)) => {
                let room = model.room(node, name);
                if !model.is_dangling(node, name) && room == 0 {
                    return invalid(format!(
                        "`{name}` of `{node_name}` has its target already; remove that first"
                    ));
                }
                let count = match model.topology.assignments(node, name).count() {
                    0 => requirement.count,
                    _ => CountRange { min: 1, max: Some(1) },
                };
                let fitting = outer_type
                    .requirements
                    .keys()
                    .filter(fits)
                    .filter(|outer_name| outer_name.as_str() == name);
                self.outer_feature(outer, feature, (node, name), fitting, |definer| {
                    definer.requirement(requirement, None, count)
                })?
            }
            _ => return invalid(format!("`{node_name}` has no {} `{name}`", feature.noun())),
        };
        self.map(
            feature,
            &Member::of(None, &outer_name),
            None,
            Value::names([node_name, name]),
        )?;
        Ok(outer_name)
    }

    fn inner_definition(&self, node: NodeId, feature: Feature, member: &Member) -> Done<&'a Property> {
        match self.model.type_of(node).and_then(|of| member.definition(of, feature)) {
            Some(definition) => Ok(definition),
            None => invalid(format!(
                "`{}` has no {} `{member}`",
                self.model.topology.name(node),
                feature.noun()
            )),
        }
    }

    /// The feature of the substituted type to map: the first of some that can take a mapping, or else a new one.
    fn outer_feature<'n>(
        &mut self,
        outer: TypeId,
        feature: Feature,
        (node, inner): (NodeId, &str),
        mut fitting: impl Iterator<Item = &'n Name>,
        define: impl FnOnce(&Definer) -> Done<Value>,
    ) -> Done<String> {
        let (model, type_name) = (self.model, self.model.types.name(outer));
        let fans_out = feature == Feature::Requirement && model.language().has_requirement_mapping_list;
        if let Some(name) =
            fitting.find(|name| fans_out || model.topology.routes().iter().all(|route| !route.is_of(feature, name)))
        {
            return Ok(name.to_string());
        }
        let file = model.types.scope.file(type_name.span().file);
        if !model.types.scope.is_own(file.id) {
            return invalid(format!(
                "`{type_name}` belongs to a profile, and has no free {} `{inner}`; map another, or implement a type of your own that derives from it",
                feature.noun()
            ));
        }
        let name = free_name(
            [inner.to_owned(), format!("{}_{inner}", model.topology.name(node))],
            |name| feature.is_in(&model.types[outer], name),
        );
        let definition = define(&Definer::new(model, file.id))?;
        self.amend_type(outer, |file, keys| feature.define(file, keys, &name, definition))?;
        Ok(name)
    }

    /// Takes a mapping that leads straight to a node through a new input or output.
    pub fn reroute(&mut self, position: usize) -> Done {
        let route = self.route(position)?;
        let Inside::Node(Some(node), path) = &route.inside else {
            return Err(EditError::Distorted);
        };
        let (outer, inner) = Member::from_key(&route.outer)
            .zip(Member::from_target(path))
            .ok_or(EditError::Distorted)?;
        if route.feature == Feature::Attribute {
            return self.output_for(*node, &inner, &outer, Some(position));
        }
        let input = self.input_for(*node, &inner, &outer.name)?;
        self.map(
            Feature::Property,
            &outer,
            Some(position),
            mapped_parameter(&input, self.model.entry_version()),
        )
    }
}
