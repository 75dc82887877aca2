//! Turns a Compose file into a TOSCA 2.0 service.
//!
//! This file has the outline of the result. `values` writes the properties, `relationships` the requirements, and
//! `inputs` the variables. `names` gives each node its name.

mod inputs;
mod names;
mod relationships;
mod values;

use tela_text::{FileId, LineIndex, Severity, Source, Span};
use tela_tosca::ast::TypeKind;
use tela_tosca::compose::{COMPOSE_KEY, Kind, NAMESPACE, empty_file, is_valid_key, load};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Type;
use tela_yaml::{Entry, Node, Path, Value, YamlError, first_custom_tag, parse};

use self::inputs::Inputs;
use self::names::NodeNames;
use super::notation::Notation;
use super::places::{Moves, Place};
use super::{PROJECT_TYPE, equivalence, export_compose};
use crate::upgrade::Remark;

const NODES: [&str; 2] = ["service_template", "node_templates"];

/// A Compose file as a TOSCA service.
#[derive(Clone, Debug)]
pub struct ComposeImport {
    /// The text of the TOSCA file.
    pub source: Source,
    /// The `name` of the Compose file, if it has one without variables.
    pub project_name: Option<String>,
    /// The places in the Compose file that an export would not give back. Usually there are none.
    pub meaning_changes: Vec<Remark>,
}

/// Why a Compose file cannot be imported.
struct ImportError {
    span: Span,
    message: String,
}

type ImportResult<T> = Result<T, ImportError>;

fn refuse<T>(span: Span, message: impl Into<String>) -> ImportResult<T> {
    Err(ImportError {
        span,
        message: message.into(),
    })
}

/// Imports the Compose file at `path`, and checks that exporting the result gives the same file.
pub fn import_compose(path: &str, source: &Source) -> Result<ComposeImport, Remark> {
    let text = source.text();
    let remark = |span: Span, message: String| Remark {
        region: LineIndex::new(text).region(path, text, span),
        message,
    };
    let root = read(text).map_err(|error| remark(error.span, error.message))?;
    let tosca = translate(text, &root).map_err(|error| remark(error.span, error.message))?;

    // Only the text of the export is compared, so the service need not be checked for this.
    let exported = load(&tosca)
        .ok_or_else(Vec::new)
        .and_then(|service| export_compose(service.model(), &[]));
    let changes = match exported {
        Ok(export) => equivalence::differences(&root, &export.text),
        Err(refusals) => {
            let start = Span::new(FileId(0), 0..0);
            refusals.into_iter().map(|refusal| (start, refusal.message)).collect()
        }
    };
    let name = root.get("name").and_then(Node::text);
    Ok(ComposeImport {
        source: tosca.as_str().into(),
        project_name: name.filter(|name| is_valid_key(name)).map(str::to_owned),
        meaning_changes: changes
            .into_iter()
            .map(|(span, message)| remark(span, message))
            .collect(),
    })
}

fn read(text: &str) -> ImportResult<Node> {
    let tree = parse(FileId(0), text).or_else(|error| refuse_yaml(*error))?;
    if let Some(error) = tree
        .errors
        .into_iter()
        .find(|error| error.severity() == Severity::Error)
    {
        return refuse_yaml(error);
    }
    if let Some(offset) = first_custom_tag(text, &tree.root) {
        let message =
            "this tag has a meaning only when files are merged. Import what `docker compose config` prints for them";
        return refuse(Span::new(FileId(0), offset..offset + 1), message);
    }
    if tree.root.get(Kind::Service.section()).is_none() && tree.root.get("include").is_none() {
        return refuse(tree.root.span(), "this is no Compose file, since it has no `services`");
    }
    Ok(tree.root)
}

fn refuse_yaml<T>(error: YamlError) -> ImportResult<T> {
    let help = error.help.map(|help| format!("; {help}")).unwrap_or_default();
    refuse(error.span, error.message + &help)
}

fn translate(text: &str, root: &Node) -> ImportResult<String> {
    let mut file = empty_file();
    let Some(empty_service) = load(&file.to_yaml()) else {
        return refuse(root.span(), "the profile for Compose cannot be loaded");
    };

    let mut importer = Importer {
        profile: empty_service.model(),
        names: NodeNames::of(root)?,
        inputs: Inputs::default(),
        moves: Moves::default(),
        template: TemplateState::default(),
    };
    file.set_at_keys(&["service_template"], importer.service_template(root)?);
    let sections = [Path::default(), Path::of(&["service_template"]), Path::of(&NODES)];
    Ok(importer.moves.write(&file, &sections, text, root))
}

struct Importer<'a> {
    /// A service that has nothing but the import of the profile.
    profile: SemanticModel<'a>,
    names: NodeNames<'a>,
    inputs: Inputs<'a>,
    moves: Moves,
    template: TemplateState<'a>,
}

/// What has been found in the node template or the policy that is being written, apart from its properties.
#[derive(Default)]
struct TemplateState<'a> {
    /// Its type, if that has requirements.
    service_type: Option<&'a Type>,
    path: Path,
    notation: Notation,
    requirements: Vec<Value>,
}

impl<'a> Importer<'a> {
    fn service_template(&mut self, root: &'a Node) -> ImportResult<Value> {
        let mut nodes = Vec::new();
        let mut project_entries = Vec::new();
        for section in root.entries() {
            match section.key.text().and_then(Kind::of_section) {
                Some(_) if section.value.is_null() => {}
                Some(kind) if !section.value.entries().is_empty() => {
                    let first_node = nodes.len();
                    for entry in section.value.entries() {
                        nodes.push(self.node_template(kind, entry)?);
                    }
                    let first_name = nodes[first_node].0.as_text().unwrap_or_default();
                    self.moves
                        .add(&Path::of(&[kind.section()]), &Path::of(&NODES).join(first_name));
                }
                _ => project_entries.push(section),
            }
        }
        nodes.extend(self.undeclared_nodes());
        let project = self.project_policy(&project_entries)?;

        let mut sections = Vec::new();
        sections.extend(self.inputs.definitions().map(|inputs| ("inputs", inputs)));
        sections.push((
            "node_templates",
            Value::Map {
                entries: nodes,
                flow: false,
            },
        ));
        sections.extend(project.map(|policy| ("policies", Value::list([Value::map([("project", policy)])]))));
        Ok(Value::map(sections))
    }

    fn node_template(&mut self, kind: Kind, entry: &'a Entry) -> ImportResult<(Value, Value)> {
        let key = entry.key.text().unwrap_or_default();
        let name = self.names.declared(kind, key).to_owned();
        let place = Place {
            compose: Path::of(&[kind.section(), key]),
            tosca: Path::of(&NODES).join(name.as_str()),
        };
        self.moves.add(&place.compose, &place.tosca);

        let entries: Vec<&Entry> = entry.value.entries().iter().collect();
        let mut template = self.template(TypeKind::Node, kind.type_name(), &entries, &place)?;
        if name != key {
            template.set_at_keys(&["properties", COMPOSE_KEY], Value::text(key));
        }
        Ok((
            Value::Text(name),
            template.with_key_order(&["type", "properties", "requirements"]),
        ))
    }

    /// The nodes that are used and not declared: the network `default`, and what an included file declares.
    fn undeclared_nodes(&self) -> Vec<(Value, Value)> {
        let mut nodes = Vec::new();
        for (kind, key, name) in self.names.undeclared() {
            let mut template = Value::map([("type", qualified(kind.type_name()))]);
            if !names::is_default_network(kind, key) {
                template.set_at_keys(&["directives"], Value::list_of_names(["select"]));
            }
            if name != key {
                template.set_at_keys(&["properties", COMPOSE_KEY], Value::text(key));
            }
            nodes.push((Value::text(name), template));
        }
        nodes
    }

    fn project_policy(&mut self, entries: &[&'a Entry]) -> ImportResult<Option<Value>> {
        if entries.is_empty() {
            return Ok(None);
        }
        let place = Place {
            compose: Path::default(),
            tosca: Path::of(&["service_template", "policies"]).join(0).join("project"),
        };
        self.template(TypeKind::Policy, PROJECT_TYPE, entries, &place).map(Some)
    }

    /// A node template or a policy of a type of the profile.
    fn template(
        &mut self,
        kind: TypeKind,
        type_name: &str,
        entries: &[&'a Entry],
        place: &Place,
    ) -> ImportResult<Value> {
        let type_name = qualified(type_name);
        let type_id = self.profile.type_named(kind, type_name.as_text().unwrap_or_default());
        let definition = type_id.map(|id| &self.profile.types[id]);
        self.template = TemplateState {
            service_type: definition.filter(|definition| !definition.requirements.is_empty()),
            path: place.tosca.clone(),
            ..TemplateState::default()
        };
        let properties = self.record(
            entries,
            &self.profile.types.members(type_id),
            &place.under("properties"),
        )?;

        let TemplateState {
            notation, requirements, ..
        } = std::mem::take(&mut self.template);
        let sections = [
            ("type", type_name),
            ("properties", properties),
            ("requirements", Value::list(requirements)),
            ("metadata", notation.to_metadata().unwrap_or(Value::Null)),
        ];
        Ok(Value::map(
            sections.into_iter().filter(|(_, value)| !value.is_null_or_empty()),
        ))
    }
}

fn qualified(type_name: &str) -> Value {
    Value::Text(format!("{NAMESPACE}:{type_name}"))
}
