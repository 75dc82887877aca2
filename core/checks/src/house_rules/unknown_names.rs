//! Reports the types and the properties in a house rule that do not exist, since such a rule lets every node pass.
//!
//! A rule serves all the services of a folder, so a name that one service does not know is no mistake by itself. It is one if
//! no file of the project defines it. Where only a part of the project is at hand, it has to look like a misspelling too.

use tela_text::path;
use tela_tosca::ast::{Call, FunctionKind, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule, closest};
use tela_tosca::project::{Demand, HouseRule, TypeId, built_in_type_names};
use tela_tosca::topology::{PathError, PathResolution, SemanticModel};
use tela_yaml::Name;

use super::TypeMatch;

pub(super) fn check(model: SemanticModel, rule: &HouseRule, subject_type: Option<&TypeMatch>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut check_type = |name: Option<&Name>, kinds: &[TypeKind]| {
        warnings.extend(name.and_then(|name| unknown_type(model, name, kinds)));
    };
    check_type(rule.subject_type.as_ref(), &[TypeKind::Node, TypeKind::Relationship]);
    check_type(rule.connection_type.as_ref(), &[TypeKind::Relationship]);
    for demand in &rule.demands {
        match demand {
            Demand::ConnectedTo(name) | Demand::NotConnectedTo(name) => check_type(Some(name), &[TypeKind::Node]),
            // A service needs no such type until it has a node that the rule is for, and the rule then reports that node.
            Demand::HasPolicy(_) | Demand::NotLiteral(_) | Demand::Holds(_) => {}
        }
    }

    let scope = &model.types.scope;
    let subject_types: Vec<TypeId> = match subject_type {
        Some(wanted) => scope
            .type_ids_of_kind(wanted.kind)
            .filter(|&id| wanted.includes(Some(id)))
            .collect(),
        None => scope.type_ids_of_kind(TypeKind::Node).collect(),
    };
    if subject_types.is_empty() || subject_types.iter().any(|&id| !model.types[id].members.is_complete) {
        return warnings;
    }
    for demand in &rule.demands {
        match demand {
            Demand::NotLiteral(path) => warnings.extend(unknown_property(model, path, &subject_types)),
            Demand::Holds(condition) => {
                let reads = model.getter_calls_in(condition);
                warnings.extend(reads.iter().filter_map(|read| faulty_path(model, read, &subject_types)));
            }
            Demand::HasPolicy(_) | Demand::ConnectedTo(_) | Demand::NotConnectedTo(_) => {}
        }
    }
    // Without `for`, a rule may be meant for types that only other services have.
    warnings.retain(|warning| subject_type.is_some() || warning.fix.is_some() || has_whole_project(model));
    warnings
}

fn unknown_type(model: SemanticModel, name: &Name, kinds: &[TypeKind]) -> Option<Diagnostic> {
    if kinds.iter().any(|&kind| TypeMatch::new(model, kind, name).is_found()) {
        return None;
    }
    let mut known: Vec<&str> = Vec::new();
    for &kind in kinds {
        let in_scope = model.types.scope.type_ids_of_kind(kind);
        known.extend(in_scope.map(|id| model.types.name(id).as_str()));
        for full_name in built_in_type_names(kind) {
            known.extend([full_name, full_name.rsplit('.').next().unwrap_or(full_name)]);
        }
    }
    let without_namespace = name.rsplit(':').next().unwrap_or(name);
    if known.contains(&name.as_str()) || is_key_in_some_file(model, without_namespace) {
        return None;
    }

    let suggestion = closest(name, known.iter().copied());
    let is_misspelt = suggestion.is_some_and(|suggestion| suggestion.len().abs_diff(name.len()) <= 1);
    let looks_normative = name.starts_with("tosca.") && name.split('.').count() == 3;
    let message = format!("no file defines a {} `{name}`", kinds[0].noun());
    (is_misspelt || looks_normative || has_whole_project(model)).then(|| warning(name, message).suggest(suggestion))
}

fn unknown_property(model: SemanticModel, path: &Name, subject_types: &[TypeId]) -> Option<Diagnostic> {
    let mut known = Vec::new();
    for &id in subject_types {
        let subject_type = &model.types[id];
        let names = subject_type
            .members
            .properties
            .keys()
            .chain(subject_type.capabilities.keys());
        known.extend(names.map(Name::as_str));
    }
    let first_step = path.split('.').next().unwrap_or(path);
    if known.contains(&path.as_str()) || known.contains(&first_step) || is_key_in_some_file(model, first_step) {
        return None;
    }
    let message = format!("no type that this rule is for has a property `{path}`");
    Some(warning(path, message).suggest(closest(path, known)))
}

/// A path is at fault only if it fits none of the types, since a derived type may add what it reads.
fn faulty_path(model: SemanticModel, read: &Call, subject_types: &[TypeId]) -> Option<Diagnostic> {
    // Any other start names a template, which not every service has.
    let starts_with_keyword = read
        .head()
        .is_some_and(|start| ["SELF", "SOURCE", "TARGET", "HOST"].contains(&&*start));
    if read.function() != FunctionKind::GetProperty || !starts_with_keyword {
        return None;
    }
    let mut first_error = None;
    for &id in subject_types {
        let PathResolution::Error(error) = model.resolve_call_for_type(read, id) else {
            return None;
        };
        first_error.get_or_insert(error);
    }
    Some(match first_error? {
        PathError::MissingMember { name, .. } if is_key_in_some_file(model, &name) => return None,
        PathError::MissingMember {
            searched,
            name,
            available_names,
            ..
        } => {
            let suggestion = closest(&name, available_names.iter().map(Name::as_str));
            warning(&name, format!("{searched} has no `{name}`")).suggest(suggestion)
        }
        PathError::MisplacedKeyword(keyword) | PathError::NoHost(keyword) => warning(
            &keyword,
            format!("`{keyword}` cannot stand here in a path of TOSCA 2.0"),
        ),
        PathError::NotIndexable(..) | PathError::Incomplete => {
            warning(&read.name, "this path leads to no value".to_owned())
        }
    })
}

/// A cheap sign that a file which the service does not import may define a name. No file is parsed for it.
fn is_key_in_some_file(model: SemanticModel, name: &str) -> bool {
    let scope = &model.types.scope;
    let keys = [format!(" {name}:"), format!("{name}\":"), format!("{name}':")];
    let mut other_files = scope.project.files().filter(|file| {
        path::is_yaml(&file.path) && !file.is_settings() && scope.files().all(|imported| imported.id != file.id)
    });
    other_files.any(|file| keys.iter().any(|key| file.source.text().contains(key)))
}

/// Whether every file that the settings apply to is at hand, with all that the service imports.
fn has_whole_project(model: SemanticModel) -> bool {
    let scope = &model.types.scope;
    let project = &scope.project;
    let settings = project.settings(&model.entry().path).path().unwrap_or_default();
    let holds_settings = project
        .root
        .as_ref()
        .is_some_and(|root| path::is_within(settings, root));
    holds_settings && project.binaries.is_some() && scope.missing_imports().is_empty()
}

fn warning(name: &Name, message: String) -> Diagnostic {
    Diagnostic::warning(Rule::Settings, name.span(), message)
}
