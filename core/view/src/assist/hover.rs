//! What the word at a place in the entry file means.

use serde::{Deserialize, Serialize};
use tela_text::{Cursor, Region, Span};
use tela_tosca::ast::Call;
use tela_tosca::grammar::Holds;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Evaluator, SemanticModel, Site};
use tela_tosca::types::{Kinds, Properties, Property, Schema, built_in};
use tela_yaml::{Name, Value};

use super::cursor_context::CursorContext;

/// What a word means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    /// The word.
    pub region: Region,
    /// What it is. Names are in backticks.
    pub title: String,
    /// What it is for.
    pub description: String,
    /// Its type, its value and the like, each with a label.
    pub details: Vec<(String, String)>,
}

impl Hover {
    fn new(noun: &str, name: &str, description: Option<&str>) -> Self {
        Self {
            title: format!("{noun} `{name}`"),
            description: description.unwrap_or_default().trim().to_owned(),
            ..Self::default()
        }
    }

    fn with(mut self, label: &str, text: Option<impl ToString>) -> Self {
        self.details.extend(
            text.map(|text| (label.to_owned(), text.to_string()))
                .filter(|(_, text)| !text.is_empty()),
        );
        self
    }
}

pub fn hover(model: SemanticModel, cursor: &Cursor) -> Option<Hover> {
    let place = model.place(cursor)?;
    let context = CursorContext::find(model.file_of(place).document().root.as_ref()?, place)?;
    let is_named = |site: &&Site| site.name.as_ref().is_some_and(|name| name.span().contains(place));
    let site = model
        .topology
        .sites
        .iter()
        .find(|site| is_named(site) || site.value.span().contains(place));
    let call = site.and_then(|site| {
        site.calls(model.types)
            .into_iter()
            .rfind(|call| call.node.span().contains(place))
    });

    let keyname = || {
        let Holds::Fields(section) = context.holds() else {
            return None;
        };
        let known = section.find(context.word.text().filter(|_| context.is_key)?, model.entry_version())?;
        Some(Hover::new("keyname", known.name, Some(known.purpose())).with("of", Some(section.noun)))
    };
    let named = model
        .mention_at(place)
        .and_then(|mention| defined(model, mention.definition));
    let found = named
        .or_else(|| function(model, call.as_ref().filter(|call| call.name.span().contains(place))?))
        .or_else(keyname)?;
    let value = site.and_then(|site| {
        let whole = Some((&site.value, &*site.schema)).filter(|_| is_named(&site));
        let (node, schema) = call.as_ref().map(|call| (call.node, &**Schema::unknown())).or(whole)?;
        Evaluator::new(model).value(node, schema, site.owner).written()
    });
    Some(Hover {
        region: model.entry().region(context.word.span()),
        ..found.with("value", value)
    })
}

fn function(model: SemanticModel, call: &Call) -> Option<Hover> {
    let signature = built_in(call.bare_name(), model.entry_version())?;
    let describe = |kinds: Kinds| {
        if kinds == Kinds::ANY {
            "any value".to_owned()
        } else {
            kinds.describe()
        }
    };
    let mut takes = Vec::from_iter(signature.arguments.iter().copied().map(describe));
    takes.extend(
        signature
            .is_variadic
            .then(|| if takes.is_empty() { "a path" } else { "…" }.to_owned()),
    );
    Some(
        Hover::new("function", &call.name, None)
            .with("takes", Some(takes.join("; ")))
            .with("gives", Some(describe(signature.result))),
    )
}

/// What the name at a span defines.
fn defined(model: SemanticModel, span: Span) -> Option<Hover> {
    let (types, service) = (model.types, &model.topology.service);
    let is_it = |name: &Name| name.span() == span;
    if let Some(own) = model.index.properties.iter().find(|property| is_it(property.name())) {
        return Some(property(model, own));
    }
    if let Some(id) = types.scope.type_around(span) {
        return of_type(model, id, span);
    }
    let nodes = model
        .topology
        .nodes
        .values()
        .map(|node| &node.template)
        .map(|template| ("node", &template.name, &template.type_name, Some(&template.body)));
    let relationships = service
        .relationship_templates
        .iter()
        .map(|template| ("relationship template", &template.name, &template.type_name, None));
    let groups = service
        .groups
        .iter()
        .map(|group| ("group", &group.name, &group.type_name, Some(&group.body)));
    let policies = service
        .policies
        .iter()
        .map(|policy| ("policy", &policy.name, &policy.type_name, Some(&policy.body)));
    let workflows = service
        .workflows
        .iter()
        .map(|workflow| ("workflow", &workflow.name, &None, None));
    let (noun, name, of, body) = nodes
        .chain(relationships)
        .chain(groups)
        .chain(policies)
        .chain(workflows)
        .find(|(_, name, ..)| is_it(name))?;
    Some(Hover::new(noun, name, body.and_then(|body| body.get("description")?.text())).with("type", of.as_ref()))
}

fn property(model: SemanticModel, own: &Property) -> Hover {
    let (types, span) = (model.types, own.name().span());
    let home = types.scope.type_around(span);
    let is_among = |all: &Properties| all.get(own.name()).is_some_and(|found| found.name().span() == span);
    let noun = match home {
        Some(id) if is_among(&types[id].members.attributes) => "attribute",
        Some(_) => "property",
        None if is_among(&model.topology.outputs) => "output",
        None => "input",
    };
    let need = if own.is_required || noun == "attribute" {
        ""
    } else {
        ", optional"
    };
    Hover::new(noun, own.name(), own.description.as_deref())
        .with("type", own.schema.data_type.map(|_| types.describe(&own.schema) + need))
        .with("of", home.map(|id| types.name(id)))
        .with("default", own.default.as_ref().map(Value::of))
        .with(
            "must meet",
            Some(Vec::from_iter(types.clauses(&own.schema).map(ToString::to_string)).join("; ")),
        )
}

/// A type, or the member of it whose name is at a span.
fn of_type(model: SemanticModel, id: TypeId, span: Span) -> Option<Hover> {
    let (types, definition) = (model.types, model.types.scope.definition(id));
    let name = |id: Option<TypeId>| id.map(|id| types.name(id));
    if definition.name.span() == span {
        let (file, ancestors) = (
            types.scope.file(span.file),
            types.ancestry(id).skip(1).map(|ancestor| types.name(ancestor).as_str()),
        );
        let home = file
            .document()
            .profile
            .as_deref()
            .or((!file.is_builtin()).then_some(&file.path));
        let hover = Hover::new(
            definition.kind.noun(),
            &definition.name,
            definition.description.as_deref(),
        );
        return Some(
            hover
                .with("derived from", Some(Vec::from_iter(ancestors).join(" › ")))
                .with("in", home),
        );
    }
    let member = if let Some(own) = types[id]
        .capabilities
        .values()
        .find(|capability| capability.name.span() == span)
    {
        Hover::new("capability", &own.name, own.description.as_deref()).with("type", name(own.members.of))
    } else if let Some(own) = types[id]
        .requirements
        .values()
        .find(|requirement| requirement.name.span() == span)
    {
        Hover::new("requirement", &own.name, own.description.as_deref())
            .with("capability", name(own.capability.type_id()))
            .with("node", name(own.node))
            .with("relationship", name(own.relationship.of))
            .with("targets", Some(own.count))
    } else {
        let interfaces = definition.members.interfaces.iter().chain(&definition.interface);
        let operations = interfaces
            .clone()
            .flat_map(|interface| interface.handlers())
            .map(|operation| ("operation", &operation.name, &operation.body));
        let (noun, name, body) = interfaces
            .map(|interface| ("interface", &interface.name, &interface.body))
            .chain(operations)
            .find(|(_, name, _)| name.span() == span)?;
        Hover::new(
            noun,
            name,
            body.get("description").and_then(|description| description.text()),
        )
    };
    Some(member.with("of", Some(&definition.name)))
}
