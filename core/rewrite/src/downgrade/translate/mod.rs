//! Works out one 2.0 file as 1.3 data, by walking its YAML along the grammar.
//!
//! | Module | Translates |
//! |---|---|
//! | `keynames` | Each entry of a section |
//! | `definitions` | What a 2.0 definition inherits or leaves to a default, and 1.3 has to say |
//! | `values`, `paths` | Values, the calls in them, and the paths in those calls |
//! | `conditions` | Boolean expressions, which become constraints, filters and condition clauses |
//! | `mappings` | Substitution mappings |

mod conditions;
mod definitions;
mod keynames;
mod mappings;
mod paths;
mod values;

use tela_text::Span;
use tela_text::collections::{HashMap, IndexMap};
use tela_tosca::grammar::sections::{FILE, NODE_TEMPLATE, RELATIONSHIP_TEMPLATE, REQUIREMENT_ASSIGNMENT, WORKFLOW};
use tela_tosca::grammar::{KeynameContent, Section};
use tela_tosca::project::{Scope, TypeId};
use tela_tosca::topology::{Owner, SemanticModel};
use tela_tosca::types::Reference;
use tela_tosca::types::{NameResolution, Property};
use tela_yaml::{Entry, Node, Path, Step, Value};

/// One file as 1.3 data.
pub(super) struct Translation {
    pub data: Value,
    /// The scalars of the old text that only get a new text, and so keep their position and their quotes.
    pub spellings: Vec<(Node, String)>,
    /// What 1.3 cannot say, each with its path in the old file.
    pub losses: Vec<(Path, String)>,
}

/// Translates the entry file, whose YAML is `root`.
pub(super) fn translate_file(model: SemanticModel, root: &Node) -> Translation {
    let mut translator = Translator::new(model);
    let mut data = translator.translate_section(&FILE, root, root);

    // An upgrade may have copied normative types into the file. The tools refuse or ignore such a copy.
    for definition in &model.entry().document().types {
        let section = definition.kind.keyname();
        let is_unused_legacy_type = Scope::is_legacy_name(definition.kind, &definition.name)
            && model
                .index
                .references_to(&definition.name)
                .all(|reference| is_in_normative_copy(model, reference));
        if is_unused_legacy_type || Scope::is_normative_in_1_3(definition.kind, &definition.name) {
            let path = Path::of(&[section, &definition.name]);
            data.take(&path);
            translator.losses.retain(|(place, _)| !place.0.starts_with(&path.0));
            if data.get(section).is_some_and(Value::is_null_or_empty) {
                data.take(&Path::of(&[section]));
            }
        }
    }
    Translation {
        data,
        spellings: translator.spellings.into_values().collect(),
        losses: translator.losses,
    }
}

fn is_in_normative_copy(model: SemanticModel, reference: &Reference) -> bool {
    let scope = &model.types.scope;
    let around = scope.type_around(reference.name.span()).map(|id| scope.definition(id));
    around.is_some_and(|definition| Scope::is_normative_in_1_3(definition.kind, &definition.name))
}

struct Translator<'a> {
    model: SemanticModel<'a>,
    /// The type that a scalar names, by the span of the scalar.
    named_types: HashMap<Span, TypeId>,
    /// Every definition of a property, an attribute or a parameter, by the span of its name.
    properties: HashMap<Span, &'a Property>,
    /// The path to what is being translated.
    path: Path,
    /// What `SELF` is there.
    owner: Owner,
    spellings: IndexMap<Span, (Node, String)>,
    losses: Vec<(Path, String)>,
}

impl<'a> Translator<'a> {
    fn new(model: SemanticModel<'a>) -> Self {
        let types = model.types;
        let by_definition: HashMap<Span, TypeId> =
            types.scope.type_ids().map(|id| (types.name(id).span(), id)).collect();
        let mut named_types = HashMap::default();
        for reference in model.index.references() {
            if let NameResolution::Defined(definition) = reference.resolution
                && let Some(&id) = by_definition.get(&definition)
            {
                named_types.insert(reference.name.span(), id);
            }
        }
        Self {
            model,
            named_types,
            properties: model.index.properties_by_span(),
            path: Path::default(),
            owner: Owner::Type,
            spellings: IndexMap::default(),
            losses: Vec::new(),
        }
    }

    /// Translates what is written under `key`.
    fn translate(&mut self, content: KeynameContent, key: &Node, node: &Node) -> Value {
        match content {
            KeynameContent::Data => self.translate_value(node),
            KeynameContent::Fields(section) => {
                let owner = self.owner_of(section, key);
                let outer = std::mem::replace(&mut self.owner, owner);
                let translated = self.translate_section(section, key, node);
                self.owner = outer;
                translated
            }
            KeynameContent::Named(_) | KeynameContent::Items(_) => self.map_children(node, |translator, key, child| {
                translator.translate(content.below(key.and_then(Node::text)), key.unwrap_or(child), child)
            }),
        }
    }

    /// The same map or list with each child translated. An item of a list has no key. A scalar stays as it is.
    fn map_children(
        &mut self,
        node: &Node,
        mut translate: impl FnMut(&mut Self, Option<&Node>, &Node) -> Value,
    ) -> Value {
        let flow = node.resolve_alias().is_flow();
        if let Some(entries) = node.as_map() {
            let translate_entry = |Entry { key, value }: &Entry| {
                let step = key.text().unwrap_or_default();
                (
                    Value::of(key),
                    self.below(step, |translator| translate(translator, Some(key), value)),
                )
            };
            Value::Map {
                entries: entries.iter().map(translate_entry).collect(),
                flow,
            }
        } else if let Some(items) = node.as_list() {
            let translate_item =
                |(index, item): (usize, &Node)| self.below(index, |translator| translate(translator, None, item));
            Value::List {
                items: items.iter().enumerate().map(translate_item).collect(),
                flow,
            }
        } else {
            Value::of(node)
        }
    }

    /// Runs `work` one step further down the path.
    fn below<T>(&mut self, step: impl Into<Step>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(step.into());
        let result = work(self);
        self.path.0.pop();
        result
    }

    fn owner_of(&self, section: &Section, key: &Node) -> Owner {
        let topology = self.model.topology;
        let name = key.text().unwrap_or_default();
        let owner = if section == &NODE_TEMPLATE {
            topology.node_id(name).map(Owner::Node)
        } else if section == &RELATIONSHIP_TEMPLATE {
            topology
                .relationship_templates
                .get_index_of(name)
                .map(Owner::RelationshipTemplate)
        } else if section == &WORKFLOW {
            topology
                .service
                .workflows
                .iter()
                .position(|workflow| workflow.name.as_str() == name)
                .map(Owner::Workflow)
        } else if let (true, Owner::Node(node)) = (section == &REQUIREMENT_ASSIGNMENT, self.owner) {
            let mut relationships = topology.relationships_of(node);
            relationships
                .find(|relationship| relationship.assignment.key.span() == key.span())
                .map(|relationship| Owner::Relationship(relationship.id))
        } else {
            (self.path.len() == 1).then_some(Owner::Service)
        };
        owner.unwrap_or(self.owner)
    }

    /// The name of a type in 1.3.
    fn type_name(&self, id: TypeId) -> &'a str {
        let types = self.model.types;
        match types.scope.predecessor(id).unwrap_or(types.name(id)).as_str() {
            "nil" if types.scope.is_primitive_type(id) => "null",
            name => name,
        }
    }

    /// Records that a scalar only gets a new text, and returns that text as a value.
    fn respell(&mut self, scalar: &Node, new_text: &str) -> Value {
        if scalar.text() != Some(new_text) {
            for node in [scalar, scalar.resolve_alias()] {
                self.spellings.insert(node.span(), (node.clone(), new_text.to_owned()));
            }
        }
        Value::text(new_text)
    }

    /// Records that 1.3 has no way to say `what`, at the current path.
    fn lose(&mut self, what: impl AsRef<str>) {
        self.losses
            .push((self.path.clone(), format!("1.3 cannot express {}", what.as_ref())));
    }
}
