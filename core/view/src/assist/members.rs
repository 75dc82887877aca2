//! The members of a type that may be named at the mark.

use tela_tosca::ast::{Interface, PropertyDefinition};
use tela_tosca::topology::{Feature, Inside};
use tela_tosca::types::{Demand, Members, Properties, Type, Wanted};
use tela_yaml::{Name, Node};

use super::completion::{Completion, Offer, Role, is_mark};

impl Offer<'_> {
    /// Where the mark is a key.
    pub fn member(&self) -> Option<Vec<Completion>> {
        self.assigned()
            .or_else(|| self.of_node())
            .or_else(|| self.mapped())
            .or_else(|| self.refined())
    }

    /// Those that need a value come first.
    pub fn properties(&self, all: &Properties) -> Vec<Completion> {
        let (needed, others): (Vec<_>, Vec<_>) = all.values().partition(|property| property.needs_value());
        needed
            .into_iter()
            .chain(others)
            .map(|property| self.property(property, Role::Member))
            .collect()
    }

    pub fn features(&self, feature: Feature, of: &Type) -> Vec<Completion> {
        let types = self.model.types;
        let port = |name: &Name, id: Option<_>, description: Option<&str>| {
            Completion::new(name, Role::Member, id.map_or(feature.noun(), |id| types.name(id))).described(description)
        };
        match feature {
            Feature::Property => self.properties(&of.members.properties),
            Feature::Attribute => self.properties(&of.members.attributes),
            Feature::Capability => of
                .capabilities
                .values()
                .rev()
                .map(|capability| {
                    port(
                        &capability.name,
                        capability.members.of,
                        capability.description.as_deref(),
                    )
                })
                .collect(),
            Feature::Requirement => of
                .requirements
                .values()
                .rev()
                .map(|requirement| {
                    port(
                        &requirement.name,
                        requirement.capability.type_id(),
                        requirement.description.as_deref(),
                    )
                })
                .collect(),
        }
    }

    fn assigned(&self) -> Option<Vec<Completion>> {
        let has_mark = |all: &[(Name, Node)]| all.iter().any(|(name, _)| is_mark(name));
        self.model
            .topology
            .entities
            .iter()
            .find_map(|entity| match (&entity.assignments, &entity.members) {
                (given, members) if has_mark(&given.properties) => Some(self.properties(&members.properties)),
                (given, members) if has_mark(&given.attributes) => Some(self.properties(&members.attributes)),
                (given, members) => self.of_interfaces(&given.interfaces, members),
            })
    }

    fn of_interfaces(&self, written: &[Interface], members: &Members) -> Option<Vec<Completion>> {
        let offer = |names: &mut dyn Iterator<Item = &Name>, noun: &str| {
            Vec::from_iter(
                names
                    .filter(|name| !is_mark(name))
                    .map(|name| Completion::new(name, Role::Member, noun)),
            )
        };
        let has_mark = |inputs: &[PropertyDefinition]| inputs.iter().any(|input| is_mark(&input.name));
        written.iter().find_map(|interface| {
            if is_mark(&interface.name) {
                return Some(offer(&mut members.interfaces.keys(), "interface"));
            }
            let defined = members.interfaces.get(&interface.name)?;
            match interface
                .handlers()
                .find(|operation| is_mark(&operation.name) || has_mark(&operation.inputs))
            {
                Some(own) if is_mark(&own.name) => Some(offer(&mut defined.operations.keys(), "operation")),
                Some(own) => Some(
                    [&defined.operations.get(&own.name)?.inputs, &defined.properties]
                        .map(|all| self.properties(all))
                        .concat(),
                ),
                None => has_mark(&interface.inputs).then(|| self.properties(&defined.properties)),
            }
        })
    }

    fn of_node(&self) -> Option<Vec<Completion>> {
        let of = self
            .model
            .type_of(self.model.topology.node_at(self.context.word.span())?)?;
        match self.context.under(self.version)?.name {
            "capabilities" => Some(self.features(Feature::Capability, of)),
            "requirements" => Some(self.features(Feature::Requirement, of)),
            _ => None,
        }
    }

    fn mapped(&self) -> Option<Vec<Completion>> {
        let route = self
            .model
            .topology
            .routes()
            .iter()
            .find(|route| route.outer.iter().any(is_mark))?;
        Some(self.features(route.feature, self.model.substituted()?))
    }

    /// In a type, what it inherits and may refine.
    fn refined(&self) -> Option<Vec<Completion>> {
        let types = self.model.types;
        let id = types.scope.type_around(self.context.word.span())?;
        let definition = types.scope.definition(id);
        let is_own = |feature: &Feature| {
            definition.body.get(feature.keyname()).is_some_and(|all| {
                all.items()
                    .iter()
                    .chain([all])
                    .any(|item| item.span() == self.context.parent.span())
            })
        };
        match [
            Feature::Property,
            Feature::Attribute,
            Feature::Capability,
            Feature::Requirement,
        ]
        .into_iter()
        .find(is_own)
        {
            Some(feature) => Some(self.features(feature, &types[types[id].lineage.parent()?])),
            None => self.of_interfaces(&definition.members.interfaces, &types[id].members),
        }
    }

    /// Where the mark is a value: the capability that an assignment asks for, or the port that a mapping leads to.
    pub fn port(&self) -> Option<Vec<Completion>> {
        let (model, topology) = (self.model, self.model.topology);
        if let Some(own) = topology
            .relationships
            .iter()
            .find(|relationship| relationship.assignment.capability.as_ref().is_some_and(is_mark))
        {
            let (of, demand) = (topology.target_type(own.target)?, topology.demand(own)?);
            let fitting = model
                .types
                .fit(
                    Demand {
                        capability: &Wanted::Any,
                        ..demand
                    },
                    of,
                )
                .unwrap_or_default();
            let mut all = self.features(Feature::Capability, &model.types[of]);
            all.retain(|item| fitting.iter().any(|capability| capability.name.as_str() == item.label));
            return Some(all);
        }
        topology.routes().iter().find_map(|route| match &route.inside {
            Inside::Node(Some(node), path) if path.iter().any(is_mark) => {
                Some(self.features(route.feature, model.type_of(*node)?))
            }
            _ => None,
        })
    }
}
