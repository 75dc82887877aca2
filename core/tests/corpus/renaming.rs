//! Each kind of rename, under the proof, on real services.

use std::collections::HashSet;

use tela_core::resolved::Type;
use tela_core::{Analysis, Edit, EditError, MemberKind, NameKind, Project, Reach};

use crate::cases::{self, errors};
use crate::field;
use crate::figures::{self, Share};

/// It sorts before all letters and digits, so a name that gets it keeps its place among the others.
const SUFFIX: &str = "+renamed";

const KINDS: [&str; 11] = [
    "node",
    "input",
    "output",
    "group",
    "policy",
    "type",
    "property",
    "attribute",
    "capability",
    "requirement",
    "operation",
];

/// The project without the services that have nothing to do with one.
fn alone(project: &Project, others: &[String], analysis: &Analysis) -> Project {
    let kept: HashSet<String> = analysis
        .files()
        .map(str::to_owned)
        .chain(analysis.related_services())
        .collect();
    let mut project = project.clone();
    for other in others.iter().filter(|other| !kept.contains(*other)) {
        project.remove(other);
    }
    project
}

fn members(of: &Type, kind: MemberKind) -> Vec<String> {
    match kind {
        MemberKind::Property => of.members.properties.keys().cloned().collect(),
        MemberKind::Attribute => of.members.attributes.keys().cloned().collect(),
        MemberKind::Capability => of.capabilities.keys().cloned().collect(),
        MemberKind::Requirement => of.requirements.keys().cloned().collect(),
        _ => of
            .interface
            .iter()
            .flat_map(|interface| interface.operations.keys().cloned())
            .collect(),
    }
}

/// For each of [`KINDS`], the renames that a service offers. Those whose names its text has most often come first.
fn renames(project: &Project, analysis: &Analysis, text: &str) -> Vec<Vec<Edit>> {
    let (service, new) = (analysis.resolve(), |old: &str| {
        format!("{}{SUFFIX}", old.rsplit(':').next().unwrap())
    });
    let mut all: Vec<Vec<(String, Edit)>> = Vec::new();
    // The resolved service also counts the `input_artifacts` of Alien4Cloud as inputs.
    let file: serde_yaml::Value = serde_yaml::from_str(text).unwrap_or_default();
    let is_input = |name: &&String| file["topology_template"]["input_artifacts"].get(name).is_none();
    let templates = [
        (NameKind::Node, Vec::from_iter(service.nodes.keys())),
        (NameKind::Input, Vec::from_iter(service.inputs.keys().filter(is_input))),
        (NameKind::Output, Vec::from_iter(service.outputs.keys())),
        (NameKind::Group, Vec::from_iter(service.groups.keys())),
        (NameKind::Policy, Vec::from_iter(service.policies.keys())),
    ];
    for (kind, names) in templates {
        let rename = |old: &String| {
            (
                old.clone(),
                Edit::Rename {
                    kind,
                    old: old.clone(),
                    new: format!("{old}{SUFFIX}"),
                },
            )
        };
        all.push(names.into_iter().map(rename).collect());
    }
    let mut types = Vec::new();
    for entry in analysis.types().into_iter().filter(|entry| entry.is_editable) {
        // A `:` may be part of the name that is defined, and a new name cannot have one.
        let definition = &project.source(&entry.region.file).unwrap().text()[entry.region.start.offset..];
        if !definition
            .trim_start_matches(['"', '\''])
            .starts_with(entry.name.rsplit(':').next().unwrap())
        {
            continue;
        }
        let is_it = |name: &str| name.rsplit(':').next() == entry.name.rsplit(':').next();
        let section = service
            .types
            .iter()
            .find(|(section, _)| section.starts_with(&entry.kind.noun().replace(' ', "_")));
        if let Some((section, (_, of))) =
            section.and_then(|(section, all)| Some((section, all.iter().find(|(name, _)| is_it(name))?)))
        {
            types.push((entry.name.clone(), format!("{section}/{}", entry.name), of));
        }
    }
    let rename = |name: &String, old: &String| {
        (
            name.clone(),
            Edit::RenameType {
                kind: None,
                old: old.clone(),
                new: new(name),
            },
        )
    };
    all.push(types.iter().map(|(name, old, _)| rename(name, old)).collect());
    for kind in [
        MemberKind::Property,
        MemberKind::Attribute,
        MemberKind::Capability,
        MemberKind::Requirement,
        MemberKind::Operation,
    ] {
        let mut of_kind = Vec::new();
        for (name, type_name, of) in &types {
            for old in members(of, kind) {
                let edit = Edit::RenameMember {
                    kind,
                    type_name: type_name.clone(),
                    new: format!("{old}{SUFFIX}"),
                    old: old.clone(),
                };
                of_kind.push((text.contains(name.as_str()), old, edit));
            }
        }
        // The members of the types that the service names are the ones that it may use.
        let is_any_named = of_kind.iter().any(|(is_named, ..)| *is_named);
        all.push(
            of_kind
                .into_iter()
                .filter(|found| found.0 == is_any_named)
                .map(|(_, old, edit)| (old, edit))
                .collect(),
        );
    }
    for of_kind in &mut all {
        of_kind.sort_by_cached_key(|(name, _)| std::cmp::Reverse(text.matches(name.as_str()).count()));
    }
    all.into_iter()
        .map(|of_kind| of_kind.into_iter().map(|(_, edit)| edit).collect())
        .collect()
}

/// Each rename in a service with no error: its kind, and whether it went through.
type Results = Vec<(&'static str, bool)>;

/// Gives the renames that went through and changed the meaning.
fn rename_each_kind(project: &Project, entry: &str, all_results: &mut Results) -> Vec<String> {
    let mut silent = Vec::new();
    let analysis = project.analyse(entry).unwrap();
    let (meaning, has_errors) = (analysis.resolve().to_json(), !errors(&analysis).is_empty());
    for (kind, edits) in KINDS
        .into_iter()
        .zip(renames(project, &analysis, project.source(entry).unwrap().text()))
    {
        // What is built in, or comes from a parent, is not the service's to rename.
        let is_foreign = |result: &Result<_, EditError>| matches!(result, Err(EditError::Invalid(reason)) if reason.contains("built into") || reason.contains("comes from"));
        let mut results = edits.iter().map(|edit| (edit, analysis.edit(edit, Reach::All)));
        let Some((edit, result)) = results.find(|(_, result)| !is_foreign(result)) else {
            continue;
        };
        if !has_errors {
            all_results.push((kind, result.is_ok()));
        }
        let mut renamed = project.clone();
        match result {
            Ok(change) => change
                .files
                .into_iter()
                .for_each(|(path, source)| renamed.insert(&path, source)),
            Err(error) => {
                println!(
                    "{entry}{}: {edit:?}: {error}",
                    if has_errors { " (has errors)" } else { "" }
                );
                continue;
            }
        }
        // This comparison is told nothing of what was meant. Two types of one name are shown with their files.
        let after = renamed.analyse(entry).unwrap().resolve().to_json().replace(SUFFIX, "");
        let difference = after
            .lines()
            .zip(meaning.lines())
            .find(|(after, before)| after != before);
        let had_namesake = kind == "type" && meaning.contains(".yaml)");
        if !had_namesake && after != meaning {
            silent.push(format!("{entry}: {edit:?}: {difference:?}"));
        }
    }
    silent
}

/// The share of one kind, or with None of all.
fn share(results: &Results, wanted: Option<&str>) -> Share {
    results
        .iter()
        .filter(|(kind, _)| wanted.is_none_or(|wanted| *kind == wanted))
        .map(|(_, went)| *went)
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn each_rename_keeps_the_meaning_or_is_refused() {
    let has_nodes = |analysis: &Analysis| analysis.graph().is_some_and(|graph| !graph.nodes.is_empty());
    let (mut public, mut in_use, mut silent) = (Results::new(), Results::new(), Vec::new());
    for case in cases::all().iter().filter(|case| has_nodes(&case.analyse())) {
        silent.extend(rename_each_kind(&case.project, &case.path, &mut public));
    }
    let all_entries = Vec::from_iter(field::entry_files().map(|(_, entry)| entry));
    for (project, entry) in field::entry_files() {
        let analysis = project.analyse(&entry).unwrap();
        if has_nodes(&analysis) {
            silent.extend(rename_each_kind(
                &alone(project, &all_entries, &analysis),
                &entry,
                &mut in_use,
            ));
        }
    }
    assert!(silent.is_empty(), "{}", silent.join("\n"));

    let labelled = KINDS
        .map(|kind| (format!("`{kind}`"), Some(kind)))
        .into_iter()
        .chain([("All".to_owned(), None)]);
    let rows = labelled.map(|(label, kind)| vec![label, share(&public, kind).cell(), share(&in_use, kind).cell()]);
    figures::table("renaming", &["Kind", "Corpus", "Services in use"], rows);
    let both = [public, in_use].concat();
    for kind in KINDS {
        assert!(share(&both, Some(kind)).is_at_least(95), "{kind}");
    }
}
