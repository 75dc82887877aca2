//! Every name in the files of a service, with what it stands for. The index has those of types and templates, and
//! this adds those of their members.

use std::sync::Arc;

use super::{Facts, Feature, Hop, Inside, Member, Route, Service, Site, Via};
use crate::model::{Call, Interface, NodeFilter, PropertyDefinition};
use crate::project::{File, TypeId};
use crate::tables::IndexMap;
use crate::text::Span;
use crate::types::{Form, Meaning, Members, Property, Schema, Type, Wanted};
use crate::yaml::{Name, Node};

/// A name where it is defined, refined or used.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub name: Name,
    /// The name of the definition that holds here.
    pub definition: Span,
    /// That of the first definition, which all refinements share.
    pub origin: Span,
}

impl Mention {
    pub fn of_definition(name: &Name) -> Self {
        Self { name: name.clone(), definition: name.span(), origin: name.span() }
    }
}

struct Collector<'a> {
    facts: Facts<'a>,
    found: Vec<Mention>,
}

impl<'a> Facts<'a> {
    pub fn mentions(self) -> Vec<Mention> {
        let mut collector = Collector { facts: self, found: Vec::new() };
        collector.indexed();
        self.types.scope.type_ids().for_each(|id| collector.definition(id));
        collector.templates();
        self.topology.routes().iter().for_each(|route| collector.route(route));
        self.topology.sites.iter().for_each(|site| collector.site(site));
        collector.found
    }

    /// The name at a place.
    pub fn mention_at(self, place: Span) -> Option<Mention> {
        self.mentions().into_iter().find(|mention| mention.name.span().contains(place))
    }

    /// Every mention of one thing in any file of the project, in the order of the files and their text.
    pub fn namesakes(self, of: &Mention) -> Vec<(&'a Arc<File>, Name)> {
        let (project, word) = (&self.catalog.project, of.name.rsplit([':', '.']).next().unwrap_or_default());
        let is_covered = |file: &File| {
            file.id == self.entry().id
                || (file.document().service.is_none() && self.types.scope.files().any(|own| own.id == file.id))
        };
        let others = project.files().filter(|file| file.is_tosca() && file.source.text().contains(word));
        let elsewhere = others
            .filter(|file| !is_covered(file))
            .map(|file| Service::new(project, file).facts(self.catalog).mentions());
        let all = [self.mentions()].into_iter().chain(elsewhere).flatten().filter(|own| own.origin == of.origin);
        let mut names: Vec<Name> = all.map(|own| own.name).collect();
        names.sort_by_key(Name::span);
        names.dedup_by_key(|name| name.span());
        let files: IndexMap<_, _> = project.files().map(|file| (file.id, file)).collect();
        names.into_iter().filter_map(|name| Some((*files.get(&name.span().file)?, name))).collect()
    }

    /// The members of a node type, or with a name or a type those of one of its capabilities.
    pub fn filtered_members(self, of: TypeId, capability: Option<&Name>) -> Option<(Option<&'a Name>, &'a Members)> {
        let Some(name) = capability else { return Some((None, &self.types[of].members)) };
        let wanted = Some(self.types.wanted(name, Some(of))).filter(|wanted| *wanted != Wanted::Any)?;
        let found = self.types[of].capabilities.values().find(|own| self.types.is_wanted(own, &wanted))?;
        Some((Some(&found.name), &found.members))
    }
}

impl<'a> Collector<'a> {
    fn add(&mut self, name: &Name, definition: &Name, origin: &Name) {
        self.found.push(Mention { name: name.clone(), definition: definition.span(), origin: origin.span() });
    }

    fn indexed(&mut self) {
        let service = &self.facts.topology.service;
        let templates = service.node_templates.iter().map(|own| &own.name);
        let relationships = service.relationship_templates.iter().map(|own| &own.name);
        let groupings = service.groups.iter().chain(&service.policies).map(|own| &own.name);
        for name in templates.chain(relationships).chain(groupings).chain(service.workflows.iter().map(|own| &own.name))
        {
            self.add(name, name, name);
        }
        for reference in &self.facts.index.references {
            if let Meaning::Defined(span) = reference.meaning {
                self.found.push(Mention { name: reference.name.clone(), definition: span, origin: span });
            }
        }
        self.facts.index.properties.iter().for_each(|property| self.property(property.name(), Some(property)));
    }

    fn property(&mut self, name: &Name, property: Option<&Arc<Property>>) {
        if let Some((nearest, first)) = property.zip(std::iter::successors(property, |own| own.refines.as_ref()).last())
        {
            self.add(name, nearest.name(), first.name());
        }
    }

    /// A map keeps the key of a name's first definition when a refinement takes its place.
    fn port(&mut self, feature: Feature, name: &Name, of: &Type) {
        let found = match feature {
            Feature::Capability => of.capabilities.get_key_value(name).map(|(first, own)| (&own.name, first)),
            _ => of.requirements.get_key_value(name).map(|(first, own)| (&own.name, first)),
        };
        found.into_iter().for_each(|(nearest, first)| self.add(name, nearest, first));
    }

    fn definition(&mut self, id: TypeId) {
        let types = self.facts.types;
        let (definition, of) = (types.scope.definition(id), &types[id]);
        self.add(&definition.name, &definition.name, &definition.name);
        definition.capabilities.iter().for_each(|own| self.port(Feature::Capability, &own.name, of));
        for own in &definition.requirements {
            self.port(Feature::Requirement, &own.name, of);
            let target = of.requirements.get(&own.name).and_then(|requirement| requirement.node);
            own.capability
                .iter()
                .zip(target)
                .for_each(|(name, node)| self.port(Feature::Capability, name, &types[node]));
        }
        self.interfaces(&definition.members.interfaces, &of.members);
        definition.interface.iter().for_each(|interface| self.operations(interface, &of.members));
    }

    fn interfaces(&mut self, interfaces: &[Interface], members: &Members) {
        for interface in interfaces {
            if let Some((first, defined)) = members.interfaces.get_key_value(&interface.name) {
                self.add(&interface.name, first, first);
                self.operations(interface, defined);
            }
        }
    }

    fn operations(&mut self, interface: &Interface, defined: &Members) {
        let mut inputs = |operation: Option<&Name>, inputs: &[PropertyDefinition]| {
            inputs.iter().for_each(|own| self.property(&own.name, defined.input(operation, &own.name)));
        };
        inputs(None, &interface.inputs);
        interface.handlers().for_each(|own| inputs(Some(&own.name), &own.inputs));
        for operation in interface.handlers() {
            if let Some((first, _)) = defined.operations.get_key_value(&operation.name) {
                self.add(&operation.name, first, first);
            }
        }
    }

    fn templates(&mut self) {
        let Facts { types, topology, .. } = self.facts;
        for entity in &topology.entities {
            let (members, given) = (&entity.members, &entity.assignments);
            given.properties.iter().for_each(|(name, _)| self.property(name, members.properties.get(name)));
            given.attributes.iter().for_each(|(name, _)| self.property(name, members.attribute(name)));
            self.interfaces(&given.interfaces, members);
        }
        for (template, of) in topology.nodes.values().filter_map(|node| Some((&node.template, node.type_id?))) {
            template.capabilities.iter().for_each(|(name, _)| self.port(Feature::Capability, name, &types[of]));
            template.requirements.iter().for_each(|own| self.port(Feature::Requirement, &own.name, &types[of]));
            self.filter(template.node_filter.as_ref(), of);
        }
        for relationship in &topology.relationships {
            if let Some(of) =
                topology.target_type(relationship.target).or_else(|| relationship.requirement.as_ref()?.node)
            {
                let assignment = &relationship.assignment;
                assignment.capability.iter().for_each(|name| self.port(Feature::Capability, name, &types[of]));
                self.filter(assignment.node_filter.as_ref(), of);
            }
        }
        if let Some((mappings, of)) = topology
            .service
            .substitution_mappings
            .as_ref()
            .zip(topology.boundary.as_ref().and_then(|own| own.node_type))
        {
            self.filter(mappings.filter.as_ref(), of);
        }
    }

    fn filter(&mut self, filter: Option<&NodeFilter>, of: TypeId) {
        for own in filter.iter().flat_map(|filter| &filter.properties) {
            own.capability.iter().for_each(|name| self.port(Feature::Capability, name, &self.facts.types[of]));
            let members = self.facts.filtered_members(of, own.capability.as_ref());
            self.property(&own.name, members.and_then(|(_, members)| members.properties.get(&own.name)));
        }
    }

    fn route(&mut self, route: &Route) {
        let is_port = matches!(route.feature, Feature::Capability | Feature::Requirement);
        if let (Inside::Node(Some(node), path), true) = (&route.inside, is_port) {
            path.iter().zip(self.facts.type_of(*node)).for_each(|(name, of)| self.port(route.feature, name, of));
        }
        let Some(outer) = self.facts.substituted() else { return };
        match (route.outer.as_slice(), Member::from_key(&route.outer)) {
            ([name, ..], _) if is_port => self.port(route.feature, name, outer),
            (words @ [.., last], Some(member)) => {
                self.property(last, member.definition(outer, route.feature));
                match member.via {
                    Via::Node => {}
                    Via::Capability(_) => self.port(Feature::Capability, &words[1], outer),
                    Via::Relationship(..) => self.port(Feature::Requirement, &words[1], outer),
                }
            }
            _ => {}
        }
    }

    fn site(&mut self, site: &'a Site) {
        let facts = self.facts;
        self.value(&site.value, &site.schema);
        for hop in site.calls(facts.types).iter().flat_map(|call| facts.trail(call, site.owner)) {
            match hop {
                Hop::Capability(name, of) => self.port(Feature::Capability, &name, &facts.types[of]),
                Hop::Requirement(name, of) => self.port(Feature::Requirement, &name, &facts.types[of]),
                Hop::Value(name, station) => self.property(&name, facts.members_at(station).attribute(&name)),
                Hop::End(_) => {}
            }
        }
    }

    fn value(&mut self, node: &Node, schema: &Schema) {
        if Call::of(node, self.facts.version(node.span())).is_some() {
            return;
        }
        let form = self.facts.types.form(schema);
        node.items().iter().for_each(|item| self.value(item, form.entry(None)));
        for entry in node.entries() {
            if let (Form::Record(members), Some(name)) = (form, entry.key.name()) {
                self.property(&name, members.properties.get(&name));
            }
            self.value(&entry.value, form.entry(entry.key.text()));
        }
    }
}
