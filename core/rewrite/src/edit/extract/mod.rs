//! Moves some nodes into a service of their own, and leaves one abstract node that is wired as they were.

mod base;
mod ports;
mod proof;
mod properties;
mod reads;
mod sections;
mod workflows;

use std::collections::{HashMap, HashSet};

use tela_checks::rules;
use tela_text::{Severity, Span, free_name, path};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::project::{Lookup, TypeId};
use tela_tosca::topology::{Catalog, Feature, NodeId, Owner, Relationship, Route, SemanticModel, Service};
use tela_yaml::{Node, Value};
use workflows::StepSequence;

use super::definitions::Definer;
use super::editor::{Done, Editor, invalid};
use super::implement::{Split, file_stem};
use super::{EditError, NameKind, Subject};

/// The line between the nodes that go and those that stay, and what is written so far for either side of it.
struct Cut<'a> {
    model: SemanticModel<'a>,
    definer: Definer<'a>,
    inside: HashSet<NodeId>,
    /// The workflow steps that go with the nodes.
    step_sequences: Vec<StepSequence<'a>>,
    /// The name of the abstract node.
    name: &'a str,
    /// What the new type derives from.
    base: Option<TypeId>,
    /// The features of the new type that are mapped.
    used: HashSet<(Feature, String)>,
    node_type: Value,
    node: Value,
    /// The new service, without what it takes from the old one.
    service: Value,
    /// What takes the place of some text in the new service, and in the old one. None for what goes.
    inner: HashMap<Span, Option<Value>>,
    outer: HashMap<Span, Option<Value>>,
    /// The values to give to nodes and relationships on either side, each below some keys.
    assigned: Vec<(Owner, Vec<String>, Value)>,
    /// The values of inner nodes that the abstract node gives now.
    moved_values: HashSet<(Owner, Span)>,
    /// What each value that has crossed is read as, by whether it has gone inside and the call that gives it.
    carried: HashMap<(bool, String), Value>,
}

impl Editor<'_> {
    pub fn extract(&mut self, nodes: &[String], name: &str, diagnostics: &[Diagnostic]) -> Done {
        let (model, entry, version) = (self.model, self.model.entry(), self.model.entry_version());
        let inside: HashSet<NodeId> = nodes.iter().map(|node| self.own_node(node)).collect::<Done<_>>()?;
        if !nodes.iter().any(|node| node == name) {
            self.check_new_name(NameKind::Node, name)?;
        }
        refuse_tangles(model, &inside)?;
        let is_taken =
            |kind: TypeKind, name: &str| matches!(model.types.scope.lookup(entry.id, kind, name), Lookup::Found(_));
        let type_name = free_name([camel_case(name), camel_case(name) + "Service"], |name| {
            is_taken(TypeKind::Node, name)
        });
        let interface_type = free_name([format!("{type_name}Steps")], |name| {
            is_taken(TypeKind::Interface, name)
        });
        let mut cut = Cut::new(model, inside, name, &type_name)?;
        cut.inherited_properties()?;
        cut.reads()?;
        cut.ports()?;
        cut.assign_to_relationships()?;
        let moved_steps = cut.move_steps(&interface_type)?;
        let (outer, service, moves) = cut.sections();

        let project = &model.catalog.project;
        let path = project.free_path(&entry.path, &file_stem(name));
        let types_path = project.free_path(&entry.path, &format!("{}-types", file_stem(name)));
        let mut split = Split::new(model, outer, Some(types_path.clone()), moves);
        if let Some((_, types)) = &mut split.types {
            if let Some(steps) = moved_steps {
                types.put(&["interface_types", &interface_type], steps.interface_type);
                split.comments = steps.comments;
            }
            types.put(&["node_types", &type_name], cut.node_type.ordered(CUSTOMARY_ORDER));
        }
        split.implementation.put(&[version.service_keyname()], service);
        self.write_split(split, path.clone(), true)?;
        self.check_result(name, &path, diagnostics)?;
        self.change.created = vec![Subject::Node(name.to_owned())];
        self.change.notice = Some(format!(
            "Extracted to `{}`. The new type `{type_name}` is in `{}`{}.",
            path::file_name(&path),
            path::file_name(&types_path),
            if moves {
                ", with the types that this file had"
            } else {
                ""
            }
        ));
        Ok(())
    }

    /// Refuses a result with a new error, and notes what it means otherwise. The types of the nodes may ask for more than
    /// one node can be, as when two neighbours each need a different type.
    fn check_result(&mut self, node: &str, implementation: &str, before: &[Diagnostic]) -> Done {
        let (entry, mut project) = (self.model.entry(), self.model.catalog.project.clone());
        for (path, source) in &self.change.files {
            project.insert(path, source.clone());
        }
        project.insert(&entry.path, self.draft.text());
        let known: HashSet<&str> = before.iter().map(|diagnostic| diagnostic.message.as_str()).collect();
        let catalog = Catalog::new(&project);
        let service = |path: &str| {
            project
                .file(path)
                .map(|file| Service::new(&project, file))
                .ok_or(EditError::Distorted)
        };
        let services = [service(&entry.path)?, service(implementation)?];
        let [outer, inner] = services.each_ref().map(|service| service.model(&catalog));
        let mut inherited = inner
            .topology
            .nodes
            .keys()
            .filter_map(|name| outer.topology.nodes.get_key_value(name));
        if let Some((name, parent)) = inherited.find_map(|(name, _)| Some((name, outer.parent_defining(name)?))) {
            return invalid(format!(
                "`{name}` replaces a node of `{}`, which would come back",
                parent.path
            ));
        }
        for model in [outer, inner] {
            let is_new =
                |found: &&Diagnostic| found.severity == Severity::Error && !known.contains(found.message.as_str());
            if let Some(error) = rules::run(model).iter().find(is_new) {
                let name = model
                    .types
                    .scope
                    .file(error.span.file)
                    .source
                    .text()
                    .get(error.span.range())
                    .unwrap_or_default();
                return invalid(match error.rule {
                    Rule::UnknownTemplate => format!(
                        "`{name}` is named where a node in another service cannot be, as in the filter of a trigger"
                    ),
                    _ => format!("one node cannot stand for this selection: {}", error.message),
                });
            }
        }
        self.change.meaning_changes = proof::meaning_changes(self.model, outer, inner, node);
        Ok(())
    }
}

impl<'a> Cut<'a> {
    fn new(model: SemanticModel<'a>, inside: HashSet<NodeId>, name: &'a str, type_name: &str) -> Done<Self> {
        let (definer, base) = (Definer::new(model, model.entry().id), base::base_type(model, &inside));
        let node_type = Value::map(
            base.map(|base| definer.name(base))
                .transpose()?
                .map(|name| ("derived_from", name)),
        );
        let directives = Value::names([model.entry_version().directives().0]);
        Ok(Self {
            model,
            definer,
            step_sequences: workflows::step_sequences(model, &inside)?,
            inside,
            name,
            base,
            used: HashSet::new(),
            node_type,
            node: Value::map([("type", Value::text(type_name)), ("directives", directives)]),
            service: Value::map([(
                "substitution_mappings",
                Value::map([("node_type", Value::text(type_name))]),
            )]),
            inner: HashMap::new(),
            outer: HashMap::new(),
            assigned: Vec::new(),
            moved_values: HashSet::new(),
            carried: HashMap::new(),
        })
    }

    /// Adds a feature to the new type, under the first of some names that is free.
    fn define<const N: usize>(&mut self, feature: Feature, wishes: [String; N], definition: Value) -> String {
        let kind = if feature == Feature::Attribute {
            Feature::Property
        } else {
            feature
        };
        let is_inherited = |name: &str| {
            self.base
                .is_some_and(|base| feature.is_in(&self.model.types[base], name))
        };
        let name = free_name(wishes, |name| {
            is_inherited(name) || self.used.contains(&(kind, name.to_owned()))
        });
        self.used.insert((kind, name.clone()));
        feature.define(&mut self.node_type, &[], &name, definition);
        name
    }

    /// Some YAML as it is to be on one side.
    fn written(&self, node: &Node, is_inside: bool) -> Value {
        let changes = if is_inside { &self.inner } else { &self.outer };
        Value::edited(node, &|node| changes.get(&node.span()).cloned()).unwrap_or(Value::Null)
    }
}

/// Refuses what no abstract node could stand for.
fn refuse_tangles(model: SemanticModel, inside: &HashSet<NodeId>) -> Done {
    let topology = model.topology;
    if inside.is_empty() {
        return invalid("select the nodes to extract first");
    }
    for node in topology.node_ids() {
        let (name, source) = (topology.name(node), topology[node].template.copy.as_ref());
        if let Some(source) = source.filter(|source| {
            topology
                .node_id(source)
                .is_some_and(|id| inside.contains(&id) != inside.contains(&node))
        }) {
            return invalid(format!("`{name}` is a copy of `{source}`, so select both or neither"));
        }
    }
    let is_picked = |relationship: &&Relationship| {
        relationship.assignment.index.is_some()
            && !inside.contains(&relationship.source)
            && relationship.target.node().is_some_and(|id| inside.contains(&id))
    };
    if let Some(own) = topology.relationships.iter().find(is_picked) {
        return invalid(format!(
            "`{}` picks one of several nodes by its index, so select it too",
            topology.name(own.source)
        ));
    }
    let stand_in = topology
        .routes()
        .iter()
        .filter_map(Route::port)
        .find(|(node, port)| port.is_none() && inside.contains(node));
    if let Some((node, _)) = stand_in {
        return invalid(format!(
            "`{}` stands for a node outside this service, so leave it out",
            topology.name(node)
        ));
    }
    let dependents = topology.dependents_of_all(inside.iter().copied());
    let leaves = |relationship: &&Relationship| {
        inside.contains(&relationship.source)
            && relationship
                .target
                .node()
                .is_some_and(|id| !inside.contains(&id) && dependents[id.0])
    };
    if let Some(between) = topology
        .relationships
        .iter()
        .find(leaves)
        .and_then(|relationship| relationship.target.node())
    {
        return invalid(format!(
            "`{}` both needs and is needed by the selected nodes, so select it too",
            topology.name(between)
        ));
    }
    Ok(())
}

/// `web_shop` gives `WebShop`.
fn camel_case(name: &str) -> String {
    let words = name
        .split(|character: char| !character.is_alphanumeric())
        .map(str::chars);
    let camel: String = words
        .flat_map(|mut word| word.next().into_iter().flat_map(char::to_uppercase).chain(word))
        .collect();
    if camel.is_empty() { "Service".to_owned() } else { camel }
}
