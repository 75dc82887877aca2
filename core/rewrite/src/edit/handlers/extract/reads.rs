//! Reroutes each function that would read a value across the new boundary.
//!
//! An outer value reaches the inner service through a property of the abstract node and an input. An inner value
//! reaches the outer service through an output and an attribute of the abstract node.

use std::sync::Arc;

use tela_text::free_name;
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::topology::{
    Feature, InheritedValue, MemberPath, Owner, PATH_KEYWORDS, PathResolution, ValueRole, ValueSite,
};
use tela_tosca::types::{Property, Schema};
use tela_yaml::{Name, Node, Value};

use super::extraction::{Extraction, Level, NewAssignment, Replacements, plain_and_qualified, with_replacements};
use crate::edit::definition_writer::{get_input, mapping_to_parameter, mark_optional};
use crate::edit::error::EditResult;

/// A value that one service has and that the other needs.
struct CrossingValue {
    /// A function that gives the value in the service that has it.
    read: Value,
    /// The names to try for the feature that passes the value: a short one, and one that also says whose value it is.
    names: [String; 2],
    schema: Arc<Schema>,
    is_optional: bool,
}

/// Whether to reroute a function whose path starts from a keyword, such as `SELF` or `TARGET`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum KeywordPaths {
    Reroute,
    Keep,
}

impl Extraction<'_> {
    /// Reroutes the reads in all the values of both services, whether they are written in a template or inherited.
    pub fn reroute_reads(&mut self) -> EditResult {
        // The inner service comes first, so that the inputs which it takes over keep their names.
        for level in [Level::Inner, Level::Outer] {
            self.reroute_reads_in_written_values(level)?;

            let model = self.model;
            let nodes = model.topology.node_ids().map(Owner::Node);
            let relationships = model
                .topology
                .relationships
                .iter()
                .map(|relationship| Owner::Relationship(relationship.id));
            for owner in nodes.chain(relationships) {
                if model
                    .topology
                    .owning_node(owner)
                    .is_some_and(|node| self.level_of(node) == level)
                {
                    self.reroute_reads_in_inherited_values(level, owner)?;
                }
            }
        }
        Ok(())
    }

    fn reroute_reads_in_written_values(&mut self, level: Level) -> EditResult {
        let model = self.model;
        for site in &model.topology.sites {
            if site.value.span().file == model.entry().id && self.needs_site(level, site) {
                for (span, replacement) in self.reroute_reads_in(site, level, KeywordPaths::Reroute)? {
                    self.replace(level, span, replacement);
                }
            }
        }
        Ok(())
    }

    /// A node or a relationship also gets values from its type or its relationship template. Those are shared with
    /// others, so a value that has to change is written into the node or the relationship itself.
    fn reroute_reads_in_inherited_values(&mut self, level: Level, owner: Owner) -> EditResult {
        let model = self.model;
        let template = match owner {
            Owner::Relationship(id) => self.relationship_template_of(&model.topology.relationships[id.0]),
            _ => None,
        };
        let whole_template = template.map(|value| InheritedValue {
            keys: Vec::new(),
            value,
            is_fixed: false,
        });
        // From the inner service, a path along a relationship still leads outside, through the requirement mapping.
        let keyword_paths = match level {
            Level::Inner => KeywordPaths::Keep,
            Level::Outer => KeywordPaths::Reroute,
        };

        for inherited in whole_template.into_iter().chain(model.inherited_values(owner)) {
            let site = ValueSite {
                name: None,
                value: inherited.value.clone(),
                schema: Schema::unknown().clone(),
                owner,
                role: ValueRole::Value,
            };
            let needed = self.reroute_reads_in(&site, level, keyword_paths)?;
            let planned = self.replacements(level);
            let differs_from_shared_text = needed
                .iter()
                .any(|(span, replacement)| planned.get(span) != Some(replacement));
            if differs_from_shared_text && !inherited.is_fixed {
                let value = with_replacements(inherited.value, &needed);
                self.new_assignments
                    .push(NewAssignment::new(owner, &inherited.keys, value));
            }
        }
        Ok(())
    }

    /// Whether a value that is written in the entry file will be in the service of a level. It may be in both.
    fn needs_site(&self, level: Level, site: &ValueSite) -> bool {
        let topology = self.model.topology;
        let span = site.value.span();
        let is_inner = match site.owner {
            Owner::Type => return false,
            Owner::RelationshipTemplate(position) => {
                return self
                    .needs_relationship_template(level, &topology.service.relationship_templates[position].name);
            }
            Owner::Node(node) => self.is_inner(node),
            // A node filter is written in a node, but the service owns it, since `SELF` there is not that node.
            Owner::Service if let Some(node) = topology.node_at(span) => self.is_inner(node),
            Owner::Relationship(id) => self.is_inner(topology.relationships[id.0].source),
            Owner::Workflow(_) => self.step_sequences.iter().any(|sequence| sequence.contains(span)),
            _ => self
                .moving_groupings()
                .iter()
                .any(|moving| moving.entry.span().contains(span)),
        };
        is_inner == (level == Level::Inner)
    }

    /// Passes to a level all that a value needs from the other level. Returns what replaces each function in the value
    /// that read across the boundary.
    fn reroute_reads_in(
        &mut self,
        site: &ValueSite,
        level: Level,
        keyword_paths: KeywordPaths,
    ) -> EditResult<Replacements> {
        let mut replacements = Replacements::new();
        if self.moved_values.contains(&(site.owner, site.value.span())) {
            return Ok(replacements);
        }

        let mut pending = vec![&site.value];
        while let Some(node) = pending.pop() {
            if let Some(call) = Call::from_node(node, self.model.version_at(node.span())) {
                if level == Level::Inner {
                    self.take_over_input_read_by(&call, site, node)?;
                }
                let starts_from_name = || call.head().is_some_and(|head| !PATH_KEYWORDS.contains(&head.as_str()));
                if (keyword_paths == KeywordPaths::Reroute || starts_from_name())
                    && let Some(crossing) = self.crossing_value(site, node, &call, level)
                {
                    replacements.insert(node.span(), Some(self.pass_to(level, crossing)?));
                    continue;
                }
            }
            let values = node.entries().iter().map(|entry| &entry.value);
            pending.extend(node.items().iter().chain(values).rev());
        }
        Ok(replacements)
    }

    /// The value that a function, written at `node` in the service of `level`, reads from the other service, if any.
    fn crossing_value(&self, site: &ValueSite, node: &Node, call: &Call, level: Level) -> Option<CrossingValue> {
        if matches!(call.function(), FunctionKind::GetInput | FunctionKind::Other) {
            return None;
        }
        let model = self.model;
        let topology = model.topology;
        let head = call.head()?;
        let PathResolution::Value {
            schema, end: Some(end), ..
        } = topology.resolve_call(model.types, call, site.owner)
        else {
            return self.undeclared_crossing_value(site, node, call, level);
        };
        let feature = if call.function() == FunctionKind::GetAttribute {
            Feature::Attribute
        } else {
            Feature::Property
        };
        let owner = topology.name(end.node);

        let read = if self.starts_in_other_service(&head, level) {
            Value::of(node)
        } else if level == Level::Inner && topology[end.node].template.count.is_some() {
            // Only the relationship says which of several instances is read. The requirement mapping keeps that path.
            return None;
        } else if self.level_of(end.node) != level {
            // The path leads across along a relationship. In the other service it starts from the node at its end.
            end.member
                .to_getter_call(feature, owner, end.nested.iter().map(Value::of), model.entry_version())
        } else {
            return self.undeclared_crossing_value(site, node, call, level);
        };

        let lacks_value = || {
            model
                .property_with_values(end.node, &end.member)
                .is_some_and(|(_, values)| values.is_empty())
        };
        Some(CrossingValue {
            read,
            names: plain_and_qualified(owner, &end.member.name),
            schema,
            is_optional: feature == Feature::Property && lacks_value(),
        })
    }

    /// Like [`Self::crossing_value`], for a path that does not end at a declared property or attribute of a node in the
    /// other service. It may still lead there, since some tools have attributes that no type declares.
    fn undeclared_crossing_value(
        &self,
        site: &ValueSite,
        node: &Node,
        call: &Call,
        level: Level,
    ) -> Option<CrossingValue> {
        let topology = self.model.topology;
        let head = call.head()?;
        let (owner, read) = if let (Owner::Relationship(id), "TARGET") = (site.owner, head.as_str()) {
            let target = topology.relationships[id.0].target.node()?;
            if self.level_of(target) == level {
                return None;
            }
            let owner = topology.name(target);
            (owner, self.starting_from(owner, call))
        } else if self.starts_in_other_service(&head, level) {
            (&head, Value::of(node))
        } else {
            return None;
        };

        let last_step = call.arguments.iter().rev().find_map(Node::name)?;
        let is_whole_value = node.span() == site.value.span();
        let schema = if is_whole_value {
            &site.schema
        } else {
            Schema::unknown()
        };
        Some(CrossingValue {
            read,
            names: plain_and_qualified(owner, &last_step),
            schema: schema.clone(),
            is_optional: false,
        })
    }

    /// Whether the first step of a path names a node or a relationship template that the service of a level lacks.
    fn starts_in_other_service(&self, head: &Name, level: Level) -> bool {
        let topology = self.model.topology;
        match topology.node_id(head) {
            Some(node) => self.level_of(node) != level,
            None => {
                topology.relationship_templates.contains_key(head) && !self.needs_relationship_template(level, head)
            }
        }
    }

    /// A call with the name of a node in place of the first step of its path.
    fn starting_from(&self, node: &str, call: &Call) -> Value {
        let steps = std::iter::once(Value::text(node)).chain(call.arguments[1..].iter().map(Value::of));
        Call::write(
            call.bare_name(),
            Value::list(steps).in_flow(),
            self.model.entry_version(),
        )
    }

    /// Passes a value to a level, unless that has been done. Returns the function that reads it there.
    fn pass_to(&mut self, level: Level, crossing: CrossingValue) -> EditResult<Value> {
        let key = (level, crossing.read.to_string());
        if let Some(read) = self.passed_values.get(&key) {
            return Ok(read.clone());
        }
        let read = match level {
            Level::Inner => self.pass_inwards(crossing)?,
            Level::Outer => self.pass_outwards(crossing)?,
        };
        self.passed_values.insert(key, read.clone());
        Ok(read)
    }

    fn pass_inwards(&mut self, crossing: CrossingValue) -> EditResult<Value> {
        let [_, qualified_name] = &crossing.names;
        let input = free_name([qualified_name.clone()], |name| self.is_input_name_taken(name));
        let definition = self.definition_of(&crossing)?;
        self.inner_service.set_at_keys(&["inputs", &input], definition);

        let names = [input.clone(), input.clone()];
        self.feed_input(&input, CrossingValue { names, ..crossing })?;
        Ok(get_input(&input, self.model.entry_version()))
    }

    fn pass_outwards(&mut self, crossing: CrossingValue) -> EditResult<Value> {
        let version = self.model.entry_version();
        let mut definition = self.writer.value_definition(&crossing.schema)?;
        let name = self.define_feature(Feature::Attribute, crossing.names, definition.clone());

        definition.set_at_keys(&["value"], crossing.read);
        self.inner_service.set_at_keys(&["outputs", &name], definition);
        self.inner_service.set_at_keys(
            &["substitution_mappings", "attributes", &name],
            mapping_to_parameter(&name, version),
        );
        Ok(MemberPath::new(None, &name).to_getter_call(Feature::Attribute, self.abstract_name, [], version))
    }

    /// If a call, written at `node`, reads an input of the service and not of a workflow, the inner service gets it.
    fn take_over_input_read_by(&mut self, call: &Call, site: &ValueSite, node: &Node) -> EditResult {
        let Some(name) = input_name_in(call) else {
            return Ok(());
        };
        let topology = self.model.topology;
        let is_of_workflow =
            matches!(site.owner, Owner::Workflow(position) if topology.workflow_inputs[position].contains_key(&name));
        match topology.inputs.get(&name) {
            Some(input) if !is_of_workflow => self.take_over_input(input, site, node),
            _ => Ok(()),
        }
    }

    /// Copies an input of the outer service to the inner one, and has the abstract node pass its value on.
    fn take_over_input(&mut self, input: &Property, site: &ValueSite, written_call: &Node) -> EditResult {
        let model = self.model;
        let name = input.name();
        if self.has_inner_input(name) {
            return Ok(());
        }
        let written = self.written_section("inputs").and_then(|inputs| inputs.get(name));
        self.inner_service
            .set_at_keys(&["inputs", name], written.map_or(Value::Null, Value::of));

        // The validation of an input may read other inputs.
        for call in written
            .iter()
            .flat_map(|written| Call::all_in(written, model.entry_version()))
        {
            if let Some(read_input) = input_name_in(&call).and_then(|name| model.topology.inputs.get(&name)) {
                self.take_over_input(read_input, site, call.node)?;
            }
        }

        // The property needs a type. An input without one has the type of the value that consists of reading it.
        let takes_type_from_site = input.schema.data_type.is_none() && written_call.span() == site.value.span();
        let crossing = CrossingValue {
            read: get_input(name, model.entry_version()),
            names: plain_and_qualified(self.abstract_name, name),
            schema: if takes_type_from_site {
                site.schema.clone()
            } else {
                input.schema.clone()
            },
            is_optional: !input.is_required,
        };
        self.feed_input(name, crossing)
    }

    /// Gives the abstract node a property with an outer value, and maps that property to an input of the inner service.
    fn feed_input(&mut self, input: &str, crossing: CrossingValue) -> EditResult {
        let definition = self.definition_of(&crossing)?;
        let property = self.define_feature(Feature::Property, crossing.names, definition);
        let mapping = mapping_to_parameter(input, self.model.entry_version());
        self.inner_service
            .set_at_keys(&["substitution_mappings", "properties", &property], mapping);
        self.abstract_node
            .set_at_keys(&["properties", &property], crossing.read);
        Ok(())
    }

    /// The definition of a property or an input that passes a value.
    fn definition_of(&self, crossing: &CrossingValue) -> EditResult<Value> {
        let mut definition = self.writer.validated_definition(&[&crossing.schema])?;
        if crossing.is_optional {
            mark_optional(&mut definition);
        }
        Ok(definition)
    }
}

/// The name of the input that a call reads, if it is a `get_input`.
fn input_name_in(call: &Call) -> Option<Name> {
    call.head().filter(|_| call.function() == FunctionKind::GetInput)
}
