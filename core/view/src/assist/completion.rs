//! What may be typed at a place. The file is resolved with a mark there, and the resolver says what it looked for.

use serde::{Deserialize, Serialize};
use tela_diagram::Origin;
use tela_rewrite::edit::Matcher;
use tela_text::{Cursor, Span, path};
use tela_tosca::ast::TypeKind;
use tela_tosca::grammar::{Holds, Keyname, Shape, VERSION, Version};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, SemanticModel, Service};
use tela_tosca::types::{Property, Symbol};
use tela_yaml::Name;

use super::cursor_context::CursorContext;
use super::probe::{self, MARK};

/// A word on offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What to write in front of the cursor. If it ends with a colon, what follows goes on the lines below.
    pub before: String,
    /// What to write behind it.
    pub after: String,
    /// What it is.
    pub role: Role,
    /// Its type, or the like.
    pub detail: String,
    /// What it is for.
    pub description: String,
}

/// What kind of word is on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A word of TOSCA itself.
    Keyword,
    /// The name of a type.
    Type,
    /// Something that a type defines.
    Member,
    /// A template, an input, a group or the like.
    Name,
    /// A function.
    Function,
    /// A value.
    Value,
}

impl Completion {
    pub(super) fn new(label: &str, role: Role, detail: impl Into<String>) -> Self {
        let (label, detail) = (label.to_owned(), detail.into());
        Self {
            before: label.clone(),
            after: String::new(),
            label,
            role,
            detail,
            description: String::new(),
        }
    }

    pub(super) fn described(self, description: Option<&str>) -> Self {
        Self {
            description: description.unwrap_or_default().trim().to_owned(),
            ..self
        }
    }
}

pub fn complete(model: SemanticModel, cursor: &Cursor) -> Option<Vec<Completion>> {
    let at_cursor = model.place(cursor)?;
    // The file with the cursor is resolved as an entry file, since its own imports decide what its names may be.
    let (entry, offset) = (model.file_of(at_cursor), at_cursor.start());
    let text = entry.source.text();
    let word = probe::word_at(text, offset)?;
    let (has_colon, place) = (
        text[word.end..].starts_with(':'),
        Span::new(entry.id, word.start..word.start + MARK.len()),
    );
    let offer = |marked: String| {
        let mut project = model.types.scope.project.clone();
        project.insert(&entry.path, marked.as_str());
        let service = Service::new(&project, project.file(&entry.path)?);
        let model = service.model(model.catalog);
        let Some(root) = &model.entry().document().root else {
            let first = Completion {
                before: format!("{VERSION}: "),
                ..Completion::new(VERSION, Role::Keyword, "")
            };
            return text[..word.start]
                .lines()
                .all(|line| line.is_empty() || line.starts_with('#'))
                .then(|| vec![first]);
        };
        let context = CursorContext::find(root, place).filter(|context| context.word.text() == Some(MARK))?;
        Some(
            Offer {
                model,
                context,
                version: model.entry_version(),
            }
            .all(has_colon),
        )
        .filter(|items| !items.is_empty())
    };
    probe::readings(entry.id, text, word.clone()).find_map(offer)
}

/// The facts of a file with the mark in it.
pub(super) struct Offer<'a> {
    pub model: SemanticModel<'a>,
    pub context: CursorContext<'a>,
    pub version: Version,
}

pub(super) fn is_mark(name: &Name) -> bool {
    name.as_str() == MARK
}

impl Offer<'_> {
    fn all(&self, has_colon: bool) -> Vec<Completion> {
        if !self.context.is_key {
            return self
                .step()
                .or_else(|| self.name())
                .or_else(|| self.word())
                .or_else(|| self.value())
                .unwrap_or_default();
        }
        let mut items = match self.context.holds() {
            Holds::Fields(section) => {
                let keynames = section
                    .keynames(self.version)
                    .filter(|keyname| keyname.since <= self.version)
                    .map(keyname);
                let dialect = self.model.entry().document().dialect;
                let added = dialect
                    .keynames(section)
                    .map(|name| Completion::new(name, Role::Keyword, dialect.label.to_owned()));
                let keynames = keynames.chain(added.filter(|_| self.model.entry().document().declares_dialect));
                let stands_beside = section.is_interface() && !self.version.language().has_operations_keyname;
                self.member()
                    .filter(|_| stands_beside)
                    .into_iter()
                    .flatten()
                    .chain(keynames)
                    .collect()
            }
            _ => self.member().or_else(|| self.value()).unwrap_or_default(),
        };
        items.retain(|item| self.context.parent.get(&item.label).is_none());
        let lacks_dash = !self.context.is_in_item()
            && self
                .context
                .under(self.version)
                .is_some_and(|keyname| keyname.shape == Shape::List);
        for item in &mut items {
            let opens_block = item.before.ends_with(':') && !self.context.parent.is_flow();
            let colon = if has_colon {
                ""
            } else if opens_block {
                ":"
            } else {
                ": "
            };
            item.before = format!("{}{}{colon}", if lacks_dash { "- " } else { "" }, item.label);
        }
        items
    }

    /// The names that a reference at the mark may have.
    pub fn name(&self) -> Option<Vec<Completion>> {
        let (model, topology) = (self.model, self.model.topology);
        let reference = model
            .index
            .references
            .iter()
            .find(|reference| is_mark(&reference.name))?;
        let relationship = topology
            .relationships
            .iter()
            .find(|relationship| relationship.assignment.node.as_ref().is_some_and(is_mark));
        let line = relationship.map(|relationship| Origin::Relationship {
            source: topology.name(relationship.source).to_string(),
            position: relationship.position,
        });
        let matcher = line.and_then(|line| Matcher::new(model, &line));
        let plain = |name: &Name, symbol: Symbol| Completion::new(name, Role::Name, symbol.noun());
        let of_symbol = |symbol: Symbol| -> Vec<Completion> {
            match symbol {
                Symbol::Type(kind) => {
                    let fits = |id: TypeId| {
                        matcher
                            .as_ref()
                            .is_none_or(|matcher| matcher.node_type(Some(id)).is_ok())
                    };
                    self.types(kind, fits)
                }
                Symbol::NodeTemplate => {
                    let fits = |&id: &NodeId| matcher.as_ref().is_none_or(|matcher| matcher.node(id).is_ok());
                    let node = |id: NodeId| {
                        Completion::new(
                            topology.name(id),
                            Role::Name,
                            topology[id].template.type_name.as_deref().unwrap_or_default(),
                        )
                    };
                    topology.node_ids().filter(fits).map(node).collect()
                }
                Symbol::RelationshipTemplate => topology
                    .relationship_templates
                    .keys()
                    .map(|name| plain(name, symbol))
                    .collect(),
                Symbol::Group => topology
                    .service
                    .groups
                    .iter()
                    .map(|group| plain(&group.name, symbol))
                    .collect(),
                Symbol::Workflow => topology
                    .service
                    .workflows
                    .iter()
                    .map(|workflow| plain(&workflow.name, symbol))
                    .collect(),
                Symbol::Input => topology
                    .inputs
                    .values()
                    .map(|input| self.property(input, Role::Name))
                    .collect(),
                Symbol::Output => topology
                    .outputs
                    .values()
                    .map(|output| self.property(output, Role::Name))
                    .collect(),
            }
        };
        Some(
            [reference.expected.0]
                .into_iter()
                .chain(reference.expected.1)
                .flat_map(of_symbol)
                .collect(),
        )
    }

    fn types(&self, kind: TypeKind, fits: impl Fn(TypeId) -> bool) -> Vec<Completion> {
        let (scope, here) = (
            &self.model.types.scope,
            self.model.types.scope.type_around(self.context.word.span()),
        );
        let is_parent = self
            .context
            .under(self.version)
            .is_some_and(|keyname| keyname.name == "derived_from");
        let is_heir = |id: TypeId| is_parent && self.model.types.ancestry(id).any(|ancestor| Some(ancestor) == here);
        let usable = self
            .model
            .visible(kind)
            .into_iter()
            .filter(|&(id, _)| fits(id) && !is_heir(id));
        usable
            .map(|(id, name)| {
                Completion::new(&name, Role::Type, kind.noun()).described(scope.definition(id).description.as_deref())
            })
            .collect()
    }

    pub fn property(&self, property: &Property, role: Role) -> Completion {
        let need = if property.needs_value() && role == Role::Member && self.context.is_key {
            ", required"
        } else {
            ""
        };
        let detail = format!("{}{need}", self.model.types.describe(&property.schema));
        Completion::new(property.name(), role, detail).described(property.description.as_deref())
    }

    /// The values of the keynames that take one of a few words.
    fn word(&self) -> Option<Vec<Completion>> {
        let (model, scope) = (self.model, &self.model.types.scope);
        let (substitute, select) = self.version.directives();
        let under = self.context.under(self.version);
        let words: Vec<String> = match (
            under.map_or("", |keyname| keyname.name),
            under.map(|keyname| keyname.shape),
        ) {
            (VERSION, _) => Version::ALL.map(|version| version.alias().to_owned()).into(),
            (_, Some(Shape::Flag)) => ["true", "false"].map(str::to_owned).into(),
            ("directives", _) => [substitute, select].map(str::to_owned).into(),
            ("profile", _) => scope.profiles().map(|(name, _)| name.to_owned()).collect(),
            ("repository", _) => model
                .entry()
                .document()
                .repositories
                .iter()
                .map(|(name, _)| name.to_string())
                .collect(),
            ("imports" | "url" | "file", _) if self.is_in_imports() => {
                let others = scope
                    .project
                    .files()
                    .filter(|file| file.id != model.entry().id && file.is_tosca());
                others
                    .map(|file| path::relative(&model.entry().path, &file.path))
                    .collect()
            }
            ("call_operation" | "operation", _) => model
                .handler_names(&Vec::from_iter(model.topology.node_ids()), false)
                .into_iter()
                .collect(),
            ("on_success" | "on_failure", _) => {
                let mut workflows = model.topology.service.workflows.iter().map(|workflow| &workflow.steps);
                let steps = workflows.find(|steps| {
                    steps
                        .iter()
                        .flat_map(|step| step.on_success.iter().chain(&step.on_failure))
                        .any(is_mark)
                })?;
                steps.iter().flat_map(|step| &step.name).map(Name::to_string).collect()
            }
            _ => return self.port(),
        };
        Some(
            words
                .iter()
                .map(|word| Completion::new(word, Role::Value, ""))
                .collect(),
        )
    }

    fn is_in_imports(&self) -> bool {
        let imports = self
            .model
            .entry()
            .document()
            .root
            .as_ref()
            .and_then(|root| root.get("imports"));
        imports.is_some_and(|list| list.span().contains(self.context.word.span()))
    }
}

fn keyname(keyname: &Keyname) -> Completion {
    let shape = if keyname.shape == Shape::Any {
        String::new()
    } else {
        keyname.shape.noun().replace('`', "")
    };
    let before = format!(
        "{}{}",
        keyname.name,
        if matches!(keyname.shape, Shape::Map | Shape::List) {
            ":"
        } else {
            ""
        }
    );
    Completion {
        before,
        ..Completion::new(keyname.name, Role::Keyword, shape).described(Some(keyname.purpose()))
    }
}
