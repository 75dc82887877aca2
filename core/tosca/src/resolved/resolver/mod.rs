//! Works out the resolved service from the model.
//!
//! It reads the files as the specifications say, and uses no code of the rewrites whose results it is there to check.

mod artifacts;
mod conditions;
mod definitions;
mod mappings;
mod names;
mod nodes;
mod operations;
mod paths;
mod positions;
mod values;
mod workflows;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use tela_text::Span;
use tela_yaml::{Entry, Name, Node};

pub(super) use self::names::type_names;
use self::positions::Position;
pub(super) use self::values::canonical_scalars;
use super::comparison::{Place, Places};
use super::{Named, Parameter, Renaming, ResolvedService, Section};
use crate::ast::Grouping;
use crate::project::TypeId;
use crate::topology::{NodeId, SemanticModel};
use crate::types::{Properties, Schema};

/// How a service is resolved. The default is right for the result of a rewrite.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For the service before a rewrite: the names that it is meant to have afterwards.
    pub renaming: Renaming,
    /// The file from whose folder the paths of artifacts start, if that is not the entry file.
    pub base: Option<String>,
    /// Whether descriptions, metadata and the like are kept.
    pub annotations: bool,
    pub role: Role,
}

/// The part that a service plays in a substitution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    None,
    /// Its relationships have their [statements](super::Statement).
    Outer,
    /// Besides, what its mappings will decide is left open.
    Inner,
}

/// In an inner service, a call of this gives its first argument unless that reads an input which gets no value.
pub(super) const OR_DEFAULT: &str = "or default";

struct Resolver<'a> {
    model: SemanticModel<'a>,
    options: &'a Options,
    type_names: HashMap<TypeId, String>,
    groups: HashMap<&'a str, &'a Grouping>,
    /// The relationship templates that functions were seen to read, by their positions.
    read_templates: RefCell<BTreeSet<usize>>,
    /// The defaults and the indexes that are being resolved. One that leads back to itself is not followed again.
    in_progress: RefCell<Vec<Span>>,
    /// How many more defaults may be written out in the value at hand.
    defaults_left: Cell<usize>,
}

/// Where an expression stands, which decides what the names in it mean.
#[derive(Clone, Default)]
struct Context<'a> {
    /// What `SELF` is.
    this: Option<Position<'a>>,
    /// The node template that `$node_index` is about.
    node: Option<NodeId>,
    /// The inputs of the workflow, which hide those of the service.
    workflow_inputs: Option<&'a Properties>,
    /// The schema of `$value`.
    value: Option<std::sync::Arc<Schema>>,
}

pub fn resolve(model: SemanticModel, options: &Options) -> ResolvedService {
    let groups = model
        .topology
        .service
        .groups
        .iter()
        .map(|group| (group.name.as_str(), group));
    let resolver = Resolver {
        model,
        options,
        type_names: names::type_names(model.types, &options.renaming),
        groups: groups.collect(),
        read_templates: RefCell::default(),
        in_progress: RefCell::default(),
        defaults_left: Cell::default(),
    };
    resolver.service()
}

impl<'a> Resolver<'a> {
    fn service(&self) -> ResolvedService {
        let (topology, mut service) = (self.model.topology, ResolvedService::default());
        let places = &mut service.places;
        for (section, parameters, resolved) in [
            (Section::Input, &topology.inputs, &mut service.inputs),
            (Section::Output, &topology.outputs, &mut service.outputs),
        ] {
            for parameter in parameters.values() {
                let name = self.register(places, section, parameter.name(), resolved);
                resolved.insert(name, self.parameter(parameter, &Context::default()));
            }
        }
        for Entry { key, value } in self.input_artifacts() {
            let schema = super::Schema {
                type_name: Some("string".to_owned()),
                ..super::Schema::default()
            };
            let default = value.get("file").map(|file| self.untyped(file, &Context::default()));
            let name = key.text().unwrap_or_default().to_owned();
            service.inputs.entry(name).or_insert(Parameter {
                schema,
                default,
                ..Parameter::default()
            });
        }
        for id in topology.node_ids() {
            let name = self.register(places, Section::Node, topology.name(id), &service.nodes);
            service.nodes.insert(name, self.node(id));
        }
        for group in &topology.service.groups {
            let name = self.register(places, Section::Group, &group.name, &service.groups);
            service.groups.insert(name, self.group(group));
        }
        for policy in &topology.service.policies {
            let name = self.register(places, Section::Policy, &policy.name, &service.policies);
            service.policies.insert(name, self.policy(policy));
        }
        for (workflow, inputs) in topology.service.workflows.iter().zip(&topology.workflow_inputs) {
            let name = self.register(places, Section::Workflow, &workflow.name, &service.workflows);
            service.workflows.insert(name, self.workflow(workflow, inputs));
        }
        service.substitution_mappings = self.substitution_mappings(places);
        for id in self.model.types.scope.type_ids().filter(|&id| !self.is_built_in(id)) {
            let (definition, name) = (self.model.types.scope.definition(id), self.type_name(id));
            places.0.insert(
                (Section::Type(definition.kind), name.clone()),
                self.place(&definition.name),
            );
            service
                .types
                .entry(definition.kind.keyname())
                .or_default()
                .insert(name, self.type_definition(id));
        }
        for position in self.relationship_templates_to_list() {
            let (definition, resolved) = (
                &topology.service.relationship_templates[position].name,
                &mut service.relationship_templates,
            );
            let name = self.register(places, Section::RelationshipTemplate, definition, resolved);
            resolved.insert(name, self.relationship_template(position));
        }
        service
    }

    /// The files that one dialect asks for at deployment. Each is an input whose value is a path.
    fn input_artifacts(&self) -> &'a [Entry] {
        let service = self.model.entry().document().service_node();
        service
            .and_then(|service| service.get("input_artifacts"))
            .map_or(&[], Node::entries)
    }

    /// Notes where something is defined, and gives the name under which it goes among the others of its section.
    fn register<T>(&self, places: &mut Places, section: Section, definition: &Name, others: &Named<T>) -> String {
        let plain = self.name(definition);
        let mut name = plain.clone();
        // Policies are a list, so several may have one name.
        for number in 2.. {
            if !others.contains_key(&name) {
                break;
            }
            name = format!("{plain} ({number})");
        }
        places.0.insert((section, name.clone()), self.place(definition));
        name
    }

    fn place(&self, definition: &Name) -> Place {
        let file = self.model.types.scope.file(definition.span().file).clone();
        Place {
            file,
            name: definition.clone(),
            body: self.body_of(definition).unwrap_or(definition.node()).clone(),
        }
    }

    /// What is written after a key, for the definitions of which the model does not keep that.
    fn body_of(&self, key: &Name) -> Option<&'a Node> {
        let root = self.model.types.scope.file(key.span().file).document().root.as_ref()?;
        let steps = root.steps_around(key.span());
        steps
            .into_iter()
            .rev()
            .find(|(found, _)| found.is_some_and(|found| found.span() == key.span()))
            .map(|step| step.1)
    }

    fn is_2(&self, node: &Node) -> bool {
        self.model.version(node.span()).is_2()
    }
}
