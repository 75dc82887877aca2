//! Reads a value as far as Compose can express it: fixed text, and inputs that become variables.

use tela_text::Span;
use tela_yaml::{Name, Node};

use super::PublishedPort;
use crate::ast::{FunctionKind, unescape_dollar};
use crate::topology::{NodeId, Owner, PathResolution, SemanticModel, child_at};
use crate::types::ValueShape;

/// How many bytes of YAML one reader reaches through functions. Each function in a chain may double the size of a value.
const MAX_BYTES: usize = 1_000_000;

/// A chain of more functions than this is taken to be a cycle.
pub const MAX_DEPTH: usize = 200;

/// A text that is complete once the inputs are known.
pub type Text = Vec<TextPart>;

/// A part of a [`Text`].
#[derive(Clone, Debug)]
pub enum TextPart {
    /// Fixed text.
    Literal(String),
    /// An input of the service, with its default if it has one.
    Input(Name, Option<Text>),
}

/// A function call that has no counterpart in a Compose file.
#[derive(Clone, Debug)]
pub struct Inexpressible {
    /// The call.
    pub span: Span,
    /// Why Compose cannot express it.
    pub reason: String,
}

impl Inexpressible {
    /// The error for a value that is deeper than [`MAX_DEPTH`].
    pub fn cycle(yaml: &Node) -> Self {
        inexpressible(yaml, "this value depends on itself")
    }
}

/// Follows `get_property`, `get_input` and `concat` for one node.
pub struct ValueReader<'a> {
    model: SemanticModel<'a>,
    bytes_read: usize,
}

impl<'a> ValueReader<'a> {
    /// Creates a reader.
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self { model, bytes_read: 0 }
    }

    /// Follows `get_property` to the YAML that has the value, and to the owner for which that is evaluated.
    pub fn follow(&mut self, yaml: &Node, owner: Owner) -> Result<(Node, Owner), Inexpressible> {
        let (mut yaml, mut owner) = (yaml.clone(), owner);
        for _ in 0..MAX_DEPTH {
            let Some(call) = self
                .model
                .call_at(&yaml)
                .filter(|call| call.function() == FunctionKind::GetProperty)
            else {
                return Ok((yaml, owner));
            };
            let unknown = || inexpressible(&yaml, "the value that this reads is not known before deployment");
            let resolution = self.model.topology.resolve_call(self.model.types, &call, owner);
            let PathResolution::Value {
                source: Some(source), ..
            } = resolution
            else {
                return Err(unknown());
            };
            let part = source
                .nested
                .iter()
                .try_fold(&source.value, child_at)
                .ok_or_else(unknown)?;
            self.count_bytes(part)?;
            (yaml, owner) = (part.clone(), source.owner);
        }
        Err(Inexpressible::cycle(&yaml))
    }

    /// Reads a value that is not a list or a map.
    pub fn text(&mut self, yaml: &Node, owner: Owner) -> Result<Text, Inexpressible> {
        self.text_at_depth(yaml, owner, 0)
    }

    /// The text of a value if every input has its default, and whether any input is involved.
    pub fn text_by_default(&mut self, yaml: &Node, owner: Owner) -> Option<(String, bool)> {
        let text = self.text(yaml, owner).ok()?;
        let has_input = text.iter().any(|part| matches!(part, TextPart::Input(..)));
        Some((join_with_defaults(&text, &|_| None)?, has_input))
    }

    /// The text of a value for a person to read. An input shows as its default, or else as `${NAME}`.
    pub fn text_to_show(&mut self, yaml: &Node, owner: Owner) -> Option<String> {
        join_with_defaults(&self.text(yaml, owner).ok()?, &|name| Some(format!("${{{name}}}")))
    }

    /// The items that a node has under a key of Compose, each with the owner for which it is evaluated.
    pub fn items(&mut self, node: NodeId, key: &str) -> Vec<(Node, Owner)> {
        let mut items = Vec::new();
        for value in self.model.compose_values(node, key) {
            if let Ok((list, owner)) = self.follow(value, Owner::Node(node)) {
                items.extend(list.items().iter().map(|item| (item.clone(), owner)));
            }
        }
        items
    }

    /// Reads an item under `ports` in either syntax, and says whether an input is involved. Returns `None` if its value
    /// is not known.
    pub fn port(&mut self, item: &Node, owner: Owner) -> Option<(Result<PublishedPort, String>, bool)> {
        let Some(target) = item.get("target") else {
            let (text, has_input) = self.text_by_default(item, owner)?;
            return Some((PublishedPort::parse(&text), has_input));
        };
        let mut has_input = false;
        let mut part = |yaml: Option<&Node>, absent: &str| {
            let (text, is_input) = match yaml {
                Some(yaml) => self.text_by_default(yaml, owner)?,
                None => (absent.to_owned(), false),
            };
            has_input |= is_input;
            Some(text)
        };
        let short = format!(
            "{}:{}:{}/{}",
            part(item.get("host_ip"), "")?,
            part(item.get("published"), "")?,
            part(Some(target), "")?,
            part(item.get("protocol"), "tcp")?,
        );
        Some((PublishedPort::parse(&short), has_input))
    }

    fn text_at_depth(&mut self, yaml: &Node, owner: Owner, depth: usize) -> Result<Text, Inexpressible> {
        if depth > MAX_DEPTH {
            return Err(Inexpressible::cycle(yaml));
        }
        let (yaml, owner) = self.follow(yaml, owner)?;
        let Some(call) = self.model.call_at(&yaml) else {
            let text = yaml.text().ok_or_else(|| inexpressible(&yaml, "this is not a text"))?;
            return Ok(vec![TextPart::Literal(unescape_dollar(text).to_owned())]);
        };

        match (call.bare_name(), call.arguments) {
            ("concat", arguments) => {
                let mut text = Text::new();
                for argument in arguments {
                    text.extend(self.text_at_depth(argument, owner, depth + 1)?);
                }
                Ok(text)
            }
            ("get_input", [name]) => self.input(name, depth),
            ("get_input", _) => Err(inexpressible(&yaml, "a variable has no parts")),
            _ => Err(inexpressible(
                &yaml,
                format!("Compose has nothing like `{}`", call.name),
            )),
        }
    }

    fn input(&mut self, name: &Node, depth: usize) -> Result<Text, Inexpressible> {
        let model = self.model;
        let input = name.text().and_then(|name| model.topology.inputs.get(name));
        let input = input.ok_or_else(|| inexpressible(name, "the service has no such input"))?;
        if matches!(
            model.types.shape(&input.schema),
            ValueShape::List(_) | ValueShape::Map { .. } | ValueShape::Record(_)
        ) {
            return Err(inexpressible(name, "a variable cannot be a list or a map"));
        }

        let mut default = None;
        if let Some(yaml) = model.implied_value(input) {
            self.count_bytes(yaml)?;
            default = Some(self.text_at_depth(yaml, Owner::Service, depth + 1)?);
        }
        Ok(match default {
            Some(fixed) if input.fixed.is_some() => fixed,
            _ => vec![TextPart::Input(input.name().clone(), default)],
        })
    }

    fn count_bytes(&mut self, yaml: &Node) -> Result<(), Inexpressible> {
        self.bytes_read += yaml.resolve_alias().span().range().len();
        if self.bytes_read > MAX_BYTES {
            return Err(inexpressible(
                yaml,
                "what its functions read goes past the limit of 1 MB",
            ));
        }
        Ok(())
    }
}

fn join_with_defaults(text: &Text, without_default: &dyn Fn(&Name) -> Option<String>) -> Option<String> {
    let part_text = |part: &TextPart| match part {
        TextPart::Literal(literal) => Some(literal.clone()),
        TextPart::Input(_, Some(default)) => join_with_defaults(default, without_default),
        TextPart::Input(name, None) => without_default(name),
    };
    text.iter().map(part_text).collect()
}

fn inexpressible(yaml: &Node, reason: impl Into<String>) -> Inexpressible {
    Inexpressible {
        span: yaml.span(),
        reason: reason.into(),
    }
}
