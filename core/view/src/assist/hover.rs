//! Explains the word at the cursor: a name, a function or a keyname.

use serde::{Deserialize, Serialize};
use tela_text::{Cursor, Region, Span};
use tela_tosca::ast::Call;
use tela_tosca::grammar::KeynameContent;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Evaluator, SemanticModel, ValueSite};
use tela_tosca::types::{Properties, Property, Schema, Types, ValueKinds, built_in_signature};
use tela_yaml::{Node, Value};

use super::cursor_context::CursorContext;

/// The explanation of a word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    /// Where the word is.
    pub region: Region,
    /// What the word refers to, such as "node type `Compute`".
    pub title: String,
    /// The description from its definition, or from the glossary for a keyname.
    pub description: String,
    /// Further details, such as its type and its value. Each is a label and a text.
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

    /// Adds a detail, unless it is missing or empty.
    fn with_detail(mut self, label: &str, detail: Option<impl ToString>) -> Self {
        let text = detail.map(|detail| detail.to_string()).unwrap_or_default();
        if !text.is_empty() {
            self.details.push((label.to_owned(), text));
        }
        self
    }
}

/// Explains the word at the cursor. Returns `None` if there is nothing to say about it.
pub fn hover(model: SemanticModel, cursor: &Cursor) -> Option<Hover> {
    let place = model.span_at_cursor(cursor)?;
    let context = CursorContext::find(model.file_of(place).document().root.as_ref()?, place)?;

    let site = model
        .topology
        .sites
        .iter()
        .find(|site| is_on_name(site, place) || site.value.span().contains(place));
    let calls = site.map(|site| site.calls(model.types)).unwrap_or_default();
    let innermost_call = calls.iter().rfind(|call| call.node.span().contains(place));
    let called_here = innermost_call.filter(|call| call.name.span().contains(place));

    let explanation = model
        .mention_at(place)
        .and_then(|mention| describe_definition(model, mention.definition))
        .or_else(|| describe_function(model, called_here?))
        .or_else(|| describe_keyname(model, &context))?;
    let value = site.and_then(|site| computed_value(model, site, innermost_call, place));
    Some(Hover {
        region: model.region(context.word.span()),
        ..explanation.with_detail("value", value)
    })
}

/// Whether a place is in the name that the value of a site is given to.
fn is_on_name(site: &ValueSite, place: Span) -> bool {
    site.name.as_ref().is_some_and(|name| name.span().contains(place))
}

/// The result of the call around the cursor, or else the value of the property whose name the cursor is on.
fn computed_value(model: SemanticModel, site: &ValueSite, call: Option<&Call>, place: Span) -> Option<Value> {
    let (expression, schema) = match call {
        Some(call) => (call.node, Schema::unknown()),
        None if is_on_name(site, place) => (&site.value, &site.schema),
        None => return None,
    };
    Evaluator::new(model).evaluate(expression, schema, site.owner).to_yaml()
}

fn describe_keyname(model: SemanticModel, context: &CursorContext) -> Option<Hover> {
    let KeynameContent::Fields(section) = context.expected() else {
        return None;
    };
    if !context.is_key {
        return None;
    }
    let keyname = section.find(context.word.text()?, model.entry_version())?;
    Some(Hover::new("keyname", keyname.name, Some(keyname.purpose())).with_detail("of", Some(section.noun)))
}

fn describe_function(model: SemanticModel, call: &Call) -> Option<Hover> {
    let signature = built_in_signature(call.bare_name(), model.entry_version())?;
    let describe = |kinds: ValueKinds| {
        if kinds == ValueKinds::ANY {
            "any value".to_owned()
        } else {
            kinds.describe()
        }
    };

    let mut arguments: Vec<String> = signature.arguments.iter().copied().map(describe).collect();
    if signature.is_variadic {
        let rest = if arguments.is_empty() { "a path" } else { "…" };
        arguments.push(rest.to_owned());
    }
    let hover = Hover::new("function", &call.name, None)
        .with_detail("takes", Some(arguments.join("; ")))
        .with_detail("gives", Some(describe(signature.result)));
    Some(hover)
}

/// Describes the definition whose name is at `span`.
fn describe_definition(model: SemanticModel, span: Span) -> Option<Hover> {
    if let Some(property) = model
        .index
        .properties
        .iter()
        .find(|property| property.name().span() == span)
    {
        return Some(describe_property(model, property));
    }
    let Some(id) = model.types.scope.type_around(span) else {
        return describe_template(model, span);
    };

    let type_name = &model.types.scope.definition(id).name;
    if type_name.span() == span {
        Some(describe_type(model.types, id))
    } else {
        Some(describe_member(model.types, id, span)?.with_detail("of", Some(type_name)))
    }
}

/// Describes a property, an attribute, an input or an output.
fn describe_property(model: SemanticModel, property: &Property) -> Hover {
    let types = model.types;
    let name = property.name();
    let owner = types.scope.type_around(name.span());

    let is_among = |section: &Properties| {
        section
            .get(name)
            .is_some_and(|found| found.name().span() == name.span())
    };
    let is_attribute = owner.is_some_and(|id| is_among(&types[id].members.attributes));
    let noun = match owner {
        Some(_) if is_attribute => "attribute",
        Some(_) => "property",
        None if is_among(&model.topology.outputs) => "output",
        None => "input",
    };

    let optional = if property.is_required || is_attribute {
        ""
    } else {
        ", optional"
    };
    let type_text = property
        .schema
        .data_type
        .map(|_| types.describe_schema(&property.schema) + optional);
    let conditions: Vec<String> = types.clauses(&property.schema).map(ToString::to_string).collect();
    Hover::new(noun, name, property.description.as_deref())
        .with_detail("type", type_text)
        .with_detail("of", owner.map(|id| types.name(id)))
        .with_detail("default", property.default.as_ref().map(Value::of))
        .with_detail("must meet", Some(conditions.join("; ")))
}

fn describe_type(types: &Types, id: TypeId) -> Hover {
    let definition = types.scope.definition(id);
    let ancestors: Vec<&str> = types
        .ancestry(id)
        .skip(1)
        .map(|ancestor| types.name(ancestor).as_str())
        .collect();

    let file = types.scope.file(definition.name.span().file);
    let path = (!file.is_builtin()).then_some(file.path.as_str());
    Hover::new(
        definition.kind.noun(),
        &definition.name,
        definition.description.as_deref(),
    )
    .with_detail("derived from", Some(ancestors.join(" › ")))
    .with_detail("in", file.document().profile.as_deref().or(path))
}

/// Describes the capability, the requirement, the interface or the operation of a type whose name is at `span`.
fn describe_member(types: &Types, id: TypeId, span: Span) -> Option<Hover> {
    let type_name = |id: Option<TypeId>| id.map(|id| types.name(id));

    if let Some(capability) = types[id]
        .capabilities
        .values()
        .find(|capability| capability.name.span() == span)
    {
        let hover = Hover::new("capability", &capability.name, capability.description.as_deref());
        return Some(hover.with_detail("type", type_name(capability.members.type_id)));
    }
    if let Some(requirement) = types[id]
        .requirements
        .values()
        .find(|requirement| requirement.name.span() == span)
    {
        let hover = Hover::new("requirement", &requirement.name, requirement.description.as_deref())
            .with_detail("capability", type_name(requirement.capability.type_id()))
            .with_detail("node", type_name(requirement.node))
            .with_detail("relationship", type_name(requirement.relationship.type_id))
            .with_detail("targets", Some(requirement.count));
        return Some(hover);
    }

    let definition = types.scope.definition(id);
    let interfaces = || definition.members.interfaces.iter().chain(&definition.interface);
    if let Some(interface) = interfaces().find(|interface| interface.name.span() == span) {
        return Some(Hover::new(
            "interface",
            &interface.name,
            description_in(&interface.body),
        ));
    }
    let mut operations = interfaces().flat_map(|interface| interface.operations_and_notifications());
    let operation = operations.find(|operation| operation.name.span() == span)?;
    Some(Hover::new(
        "operation",
        &operation.name,
        description_in(&operation.body),
    ))
}

/// Describes the template, the group, the policy or the workflow whose name is at `span`.
fn describe_template(model: SemanticModel, span: Span) -> Option<Hover> {
    let service = &model.topology.service;

    let mut nodes = model.topology.nodes.values().map(|node| &node.template);
    if let Some(node) = nodes.find(|node| node.name.span() == span) {
        let hover = Hover::new("node", &node.name, description_in(&node.body));
        return Some(hover.with_detail("type", node.type_name.as_ref()));
    }
    if let Some(template) = service
        .relationship_templates
        .iter()
        .find(|template| template.name.span() == span)
    {
        let hover = Hover::new("relationship template", &template.name, None);
        return Some(hover.with_detail("type", template.type_name.as_ref()));
    }
    for (noun, groupings) in [("group", &service.groups), ("policy", &service.policies)] {
        if let Some(grouping) = groupings.iter().find(|grouping| grouping.name.span() == span) {
            let hover = Hover::new(noun, &grouping.name, description_in(&grouping.body));
            return Some(hover.with_detail("type", grouping.type_name.as_ref()));
        }
    }
    let workflow = service.workflows.iter().find(|workflow| workflow.name.span() == span)?;
    Some(Hover::new("workflow", &workflow.name, None))
}

fn description_in(body: &Node) -> Option<&str> {
    body.get("description")?.text()
}
