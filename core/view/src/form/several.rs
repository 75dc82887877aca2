//! The fields that several nodes have in common. Each of them edits all the nodes at once.

use tela_rewrite::edit::{FieldPlace, FormValue, Slot, SlotObserver};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::SemanticModel;

use super::builder::FormBuilder;
use super::field::{Control, Field, FieldOption};
use super::value::unset_boolean;

/// More nodes than this get no common fields.
pub const MAX_NODES_IN_FORM: usize = 500;

/// A field shows no more than this many of the problems that the nodes have in it.
const MAX_PROBLEMS: usize = 3;

/// The sections with the properties that all the named nodes have, their own and those of their capabilities.
pub fn common_fields(model: SemanticModel, diagnostics: &[Diagnostic], nodes: &[String]) -> Vec<Field> {
    if nodes.len() > MAX_NODES_IN_FORM {
        return Vec::new();
    }
    let builder = FormBuilder::new(model, diagnostics);
    let sections_of = |name: &String| builder.editable_value_sections(model.topology.node_id(name)?);
    let Some(sections) = nodes.iter().map(sections_of).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };

    let mut common = merge_by_label(&Vec::from_iter(sections.iter().map(|sections| &sections[..])));
    let mut observer = SlotObserver::new(model);
    for section in &mut common {
        section.observe_slots(&mut observer);
    }
    common
}

/// Takes a list of fields for each node, and merges those whose label is in every list.
fn merge_by_label(lists: &[&[Field]]) -> Vec<Field> {
    let merged = |first: &Field| {
        let namesakes = lists
            .iter()
            .map(|list| list.iter().find(|field| field.label == first.label));
        merge(&namesakes.collect::<Option<Vec<&Field>>>()?)
    };
    lists
        .first()
        .into_iter()
        .copied()
        .flatten()
        .filter_map(merged)
        .collect()
}

/// One field for the fields of all nodes. There is none if one value could not suit them all.
fn merge(fields: &[&Field]) -> Option<Field> {
    // A call says little of the type of its property, so a plain value is the better example.
    let mut plain = fields.iter().filter(|field| !field.is_call());
    let example = *plain.next().or(fields.first())?;
    let inner_fields = || merge_by_label(&Vec::from_iter(fields.iter().map(|field| field.control.fields())));
    if example.slot.0 == FieldPlace::ReadOnly {
        let group = Field::group(&example.label, inner_fields());
        return (!group.is_empty_group()).then_some(group);
    }
    let is_fixed = |field: &&Field| matches!(field.control, Control::Fixed(_));
    if plain.any(|field| field.type_name != example.type_name) || fields.iter().any(is_fixed) {
        return None;
    }

    let has_same_value = |field: &&Field| {
        field.yaml == example.yaml && (field.yaml.is_some() || field.placeholder == example.placeholder)
    };
    let is_mixed = !fields.iter().all(has_same_value);
    let are_records = fields.iter().all(|field| matches!(field.control, Control::Record(_)));
    let control = match &example.control {
        _ if are_records => Control::Record(inner_fields()),
        Control::Choice { options, chosen } => {
            let options_of = |field: &Field| match &field.control {
                Control::Choice { options, .. } => Some(options.clone()),
                _ => None,
            };
            let current = chosen.filter(|_| !is_mixed).map(|index| options[index].clone());
            Control::choice(
                common_options(fields.iter().filter_map(|field| options_of(field))),
                current,
            )
        }
        control if is_mixed => without_value(control),
        Control::List(_) => Control::List(inner_fields()),
        Control::Map(_) => Control::Map(inner_fields()),
        control => control.clone(),
    };

    // A new input would be made for each node, which is not what one edit for all should do.
    let mut functions = common_options(fields.iter().map(|field| field.functions.clone().unwrap_or_default()));
    functions.retain(|option| option.form_value != FormValue::NewInput);
    let has_same_result = fields.iter().all(|field| field.computed == example.computed);
    let mut problems = Vec::from_iter(fields.iter().flat_map(|field| field.problems.clone()));
    problems.dedup_by(|first, second| first.message == second.message);
    problems.truncate(MAX_PROBLEMS);

    Some(Field {
        slot: Slot::new(FieldPlace::Several(
            fields.iter().map(|field| field.slot.0.clone()).collect(),
        )),
        control,
        placeholder: if is_mixed {
            "mixed".to_owned()
        } else {
            example.placeholder.clone()
        },
        yaml: example.yaml.clone().filter(|_| !is_mixed),
        computed: example.computed.clone().filter(|_| has_same_result),
        is_mixed,
        functions: example.functions.is_some().then_some(functions),
        expose: None,
        problems,
        ..example.clone()
    })
}

/// The options that are in every list.
fn common_options(lists: impl Iterator<Item = Vec<FieldOption>>) -> Vec<FieldOption> {
    let intersect = |mut common: Vec<FieldOption>, list: Vec<FieldOption>| {
        common.retain(|option| list.contains(option));
        common
    };
    lists.reduce(intersect).unwrap_or_default()
}

fn without_value(control: &Control) -> Control {
    match control {
        Control::Text(_) => Control::Text(String::new()),
        Control::Number(_) => Control::Number(String::new()),
        Control::Switch(_) => unset_boolean(),
        Control::Quantity { unit, units, .. } => Control::Quantity {
            amount: String::new(),
            unit: unit.clone(),
            units: units.clone(),
        },
        _ => Control::Yaml,
    }
}
