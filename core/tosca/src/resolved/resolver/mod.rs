//! Builds a [`ResolvedService`] from the semantic model.
//!
//! It reads the files as the specifications say, and uses no code of the rewrites whose results it checks.
//!
//! Every file adds methods to [`ServiceResolver`]. Most of those are named after what they return.
//!
//! - The parts of a service: `nodes`, `relationships`, `assignments`, `operations`, `artifacts`, `policies`,
//!   `workflows`, `mappings`, `types` and `parameters`. `extensions` keeps the keynames that none of those reads.
//! - Values: `values` has literals and `calls` has functions. `conditions`, `filters` and `patterns` turn the clauses
//!   of 1.x into the expressions of 2.0.
//! - Paths: `paths` reads the arguments of a function such as `get_property`, and `positions` takes each step.
//! - `names` gives each definition the name that it has in the result.

mod artifacts;
mod assignments;
mod calls;
mod conditions;
mod extensions;
mod filters;
mod mappings;
mod names;
mod nodes;
mod operations;
mod parameters;
mod paths;
mod patterns;
mod policies;
mod positions;
mod relationships;
mod types;
mod values;
mod workflows;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Entry, Name, Node};

use self::positions::PathPosition;
use super::{
    DefinitionKind, DefinitionLocation, DefinitionLocations, Expression, Named, Parameter, Renaming, ResolvedService,
};
use crate::ast::GroupOrPolicy;
use crate::project::TypeId;
use crate::topology::{NodeId, SemanticModel};
use crate::types::{Properties, Schema, Types};

/// How a service is resolved. The default is right for the result of a rewrite.
#[derive(Clone, Debug, Default)]
pub struct ResolveOptions {
    /// For the service before a rewrite, the names that its definitions will have afterwards.
    pub renaming: Renaming,
    /// The file whose folder the paths of artifacts are relative to. The default is the entry file.
    pub base: Option<String>,
    /// Whether to keep descriptions, metadata and all else that no deployment acts on.
    pub annotations: bool,
    /// Whether the service will take part in a substitution.
    pub role: SubstitutionRole,
    /// See [`Self::for_shared_types`].
    pub shared_type_names: Option<Arc<HashMap<TypeId, String>>>,
}

impl ResolveOptions {
    /// The options for a further service that [shares](Types::are_shared_with) the types for which these options are. Its
    /// types get the same names, and their definitions are left out, since the first service has those.
    pub fn for_shared_types(&self, types: &Types) -> Self {
        Self {
            renaming: self.renaming.only_built_in_types(),
            shared_type_names: Some(Arc::new(self.renaming.type_names(types))),
            ..self.clone()
        }
    }
}

/// The part that a service plays in a substitution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SubstitutionRole {
    /// The service is resolved on its own.
    #[default]
    None,
    /// The service is the outermost one. Each relationship then records what its assignment states explicitly.
    Outer,
    /// The service implements a node. In addition to the above, what its mappings will decide is left open.
    Inner,
}

/// The name of an internal function that occurs only in an [inner](SubstitutionRole::Inner) service. It gives its first
/// argument, or its second if the first reads an input that gets no value.
pub(super) const OR_DEFAULT: &str = "or default";

/// Works out what a service means. [`LoadedService::resolve`](crate::service::LoadedService::resolve) is the short way
/// to call this.
pub fn resolve(model: SemanticModel, options: &ResolveOptions) -> ResolvedService {
    let groups = &model.topology.service.groups;
    let resolver = ServiceResolver {
        model,
        options,
        type_names: match &options.shared_type_names {
            Some(names) => names.clone(),
            None => Arc::new(options.renaming.type_names(model.types)),
        },
        groups: groups.iter().map(|group| (group.name.as_str(), group)).collect(),
        read_relationship_templates: RefCell::default(),
        defaults_in_progress: RefCell::default(),
        defaults_left: Cell::default(),
    };
    resolver.service()
}

struct ServiceResolver<'a> {
    model: SemanticModel<'a>,
    options: &'a ResolveOptions,
    type_names: Arc<HashMap<TypeId, String>>,
    groups: HashMap<&'a str, &'a GroupOrPolicy>,
    /// The positions of the relationship templates that a function has read so far.
    read_relationship_templates: RefCell<BTreeSet<usize>>,
    /// The spans of the nested defaults that are being resolved. A default that leads back to itself is not followed
    /// again.
    defaults_in_progress: RefCell<Vec<Span>>,
    /// How many more defaults may be written out in the current value.
    defaults_left: Cell<usize>,
}

/// Where an expression is written, which decides what the names in it mean.
#[derive(Clone, Default)]
struct ExpressionContext<'a> {
    /// What `SELF` refers to.
    this: Option<PathPosition<'a>>,
    /// The node template that `$node_index` refers to.
    node: Option<NodeId>,
    /// The inputs of the enclosing workflow, which hide the service's inputs of the same names.
    workflow_inputs: Option<&'a Properties>,
    /// The schema of `$value`.
    value_schema: Option<Arc<Schema>>,
}

impl<'a> ExpressionContext<'a> {
    /// A context that has nothing but `SELF`.
    fn new(this: PathPosition<'a>) -> Self {
        Self::default().with_self(this)
    }

    fn with_self(&self, this: PathPosition<'a>) -> Self {
        Self {
            this: Some(this),
            ..self.clone()
        }
    }
}

/// An expression with the schema of its result, as far as that is known.
struct TypedExpression {
    expression: Expression,
    schema: Arc<Schema>,
}

impl TypedExpression {
    fn with_unknown_schema(expression: Expression) -> Self {
        Self {
            expression,
            schema: Schema::unknown().clone(),
        }
    }
}

impl<'a> ServiceResolver<'a> {
    fn service(&self) -> ResolvedService {
        let topology = self.model.topology;
        let mut service = ResolvedService::default();
        self.add_parameters(&mut service);

        let locations = &mut service.locations;
        for id in topology.node_ids() {
            let name = self.register(locations, DefinitionKind::Node, topology.name(id), &service.nodes);
            service.nodes.insert(name, self.node(id));
        }
        for group in &topology.service.groups {
            let name = self.register(locations, DefinitionKind::Group, &group.name, &service.groups);
            service.groups.insert(name, self.group(group));
        }
        for policy in &topology.service.policies {
            let name = self.register(locations, DefinitionKind::Policy, &policy.name, &service.policies);
            service.policies.insert(name, self.policy(policy));
        }
        for (workflow, inputs) in topology.service.workflows.iter().zip(&topology.workflow_inputs) {
            let name = self.register(locations, DefinitionKind::Workflow, &workflow.name, &service.workflows);
            service.workflows.insert(name, self.workflow(workflow, inputs));
        }
        service.substitution_mappings = self.substitution_mappings(locations);

        if self.options.shared_type_names.is_none() {
            self.add_types(&mut service);
        }
        // This comes last, because it depends on which templates the functions above have read.
        self.add_relationship_templates(&mut service);
        service
    }

    fn add_parameters(&self, service: &mut ResolvedService) {
        let topology = self.model.topology;
        let context = ExpressionContext::default();
        for (kind, parameters, resolved) in [
            (DefinitionKind::Input, &topology.inputs, &mut service.inputs),
            (DefinitionKind::Output, &topology.outputs, &mut service.outputs),
        ] {
            for parameter in parameters.values() {
                let name = self.register(&mut service.locations, kind, parameter.name(), resolved);
                resolved.insert(name, self.parameter(parameter, &context));
            }
        }

        for Entry { key, value } in self.input_artifacts() {
            let name = key.text().unwrap_or_default().to_owned();
            service.inputs.entry(name).or_insert(Parameter {
                schema: super::Schema::string(),
                default: value.get("file").map(|file| self.untyped_value(file, &context)),
                ..Parameter::default()
            });
        }
    }

    fn add_types(&self, service: &mut ResolvedService) {
        let scope = &self.model.types.scope;
        for id in scope.type_ids().filter(|&id| !self.is_builtin(id)) {
            let definition = scope.definition(id);
            let name = self.type_name(id);
            let key = (DefinitionKind::Type(definition.kind), name.clone());
            service.locations.0.insert(key, self.location(&definition.name));

            let types_of_kind = service.types.entry(definition.kind.keyname()).or_default();
            types_of_kind.insert(name, self.type_definition(id));
        }
    }

    fn add_relationship_templates(&self, service: &mut ResolvedService) {
        let resolved = &mut service.relationship_templates;
        for index in self.relationship_templates_to_list() {
            let definition = &self.model.topology.service.relationship_templates[index].name;
            let name = self.register(
                &mut service.locations,
                DefinitionKind::RelationshipTemplate,
                definition,
                resolved,
            );
            resolved.insert(name, self.relationship_template(index));
        }
    }

    /// The files that Alien4Cloud asks for at deployment. Each counts as an input whose value is a path.
    fn input_artifacts(&self) -> &'a [Entry] {
        let service = self.model.entry().document().service_node();
        service
            .and_then(|service| service.get("input_artifacts"))
            .map_or(&[], Node::entries)
    }

    /// Records the location of a definition, and returns a name for it that is not yet among the `existing` ones.
    fn register<T>(
        &self,
        locations: &mut DefinitionLocations,
        kind: DefinitionKind,
        definition: &Name,
        existing: &Named<T>,
    ) -> String {
        let plain = self.name(definition);
        let mut name = plain.clone();
        let mut number = 1;
        // Policies are a list, so several may have the same name.
        while existing.contains_key(&name) {
            number += 1;
            name = format!("{plain} ({number})");
        }
        locations.0.insert((kind, name.clone()), self.location(definition));
        name
    }

    fn location(&self, definition: &Name) -> DefinitionLocation {
        DefinitionLocation {
            file: self.model.types.scope.file(definition.span().file).clone(),
            name: definition.clone(),
            body: self.body_of(definition).unwrap_or(definition.node()).clone(),
        }
    }

    /// Finds the YAML after a key, for the definitions whose `ast` does not keep it.
    fn body_of(&self, key: &Name) -> Option<&'a Node> {
        let root = self.model.types.scope.file(key.span().file).document().root.as_ref()?;
        root.steps_around(key.span())
            .into_iter()
            .rfind(|(step_key, _)| step_key.is_some_and(|step_key| step_key.span() == key.span()))
            .map(|(_, body)| body)
    }

    /// Whether some YAML is written in a 2.0 file. A service may import files of the other major version.
    fn is_2(&self, node: &Node) -> bool {
        self.model.version_at(node.span()).is_2()
    }
}
