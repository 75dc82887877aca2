//! Each kind of rename, under the proof, on real services.

use std::collections::{BTreeMap, HashSet};

use tela_core::resolved::Type;
use tela_core::{Analysis, Edit, EditError, MemberKind, NameKind, Project, Reach};

use crate::cases::{self, MANUAL, errors};
use crate::field;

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
    let kept: HashSet<String> = analysis.files().map(str::to_owned).chain(analysis.companions()).collect();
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
        _ => of.interface.iter().flat_map(|interface| interface.operations.keys().cloned()).collect(),
    }
}

/// For each of [`KINDS`], the renames that a service offers. Those whose names its text has most often come first.
fn renames(project: &Project, analysis: &Analysis, text: &str) -> Vec<Vec<Edit>> {
    let (service, new) = (analysis.resolve(), |old: &str| format!("{}{SUFFIX}", old.rsplit(':').next().unwrap()));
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
        let rename =
            |old: &String| (old.clone(), Edit::Rename { kind, old: old.clone(), new: format!("{old}{SUFFIX}") });
        all.push(names.into_iter().map(rename).collect());
    }
    let mut types = Vec::new();
    for entry in analysis.types().into_iter().filter(|entry| entry.is_editable) {
        // A `:` may be part of the name that is defined, and a new name cannot have one.
        let definition = &project.source(&entry.region.file).unwrap().text()[entry.region.start.offset..];
        if !definition.trim_start_matches(['"', '\'']).starts_with(entry.name.rsplit(':').next().unwrap()) {
            continue;
        }
        let is_it = |name: &str| name.rsplit(':').next() == entry.name.rsplit(':').next();
        let section =
            service.types.iter().find(|(section, _)| section.starts_with(&entry.kind.noun().replace(' ', "_")));
        if let Some((section, (_, of))) =
            section.and_then(|(section, all)| Some((section, all.iter().find(|(name, _)| is_it(name))?)))
        {
            types.push((entry.name.clone(), format!("{section}/{}", entry.name), of));
        }
    }
    let rename =
        |name: &String, old: &String| (name.clone(), Edit::RenameType { kind: None, old: old.clone(), new: new(name) });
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
            of_kind.into_iter().filter(|found| found.0 == is_any_named).map(|(_, old, edit)| (old, edit)).collect(),
        );
    }
    for of_kind in &mut all {
        of_kind.sort_by_cached_key(|(name, _)| std::cmp::Reverse(text.matches(name.as_str()).count()));
    }
    all.into_iter().map(|of_kind| of_kind.into_iter().map(|(_, edit)| edit).collect()).collect()
}

/// For each kind, how many renames went through and how many were tried.
type Counts = BTreeMap<&'static str, (usize, usize)>;

/// Gives the renames that went through and changed the meaning.
fn rename_each_kind(project: &Project, entry: &str, counts: &mut Counts) -> Vec<String> {
    let mut silent = Vec::new();
    let analysis = project.analyse(entry).unwrap();
    let (meaning, has_errors) = (analysis.resolve().to_json(), !errors(&analysis).is_empty());
    for (kind, edits) in KINDS.into_iter().zip(renames(project, &analysis, project.source(entry).unwrap().text())) {
        // What is built in, or comes from a parent, is not the service's to rename.
        let is_foreign = |result: &Result<_, EditError>| matches!(result, Err(EditError::Invalid(reason)) if reason.contains("built into") || reason.contains("comes from"));
        let mut results = edits.iter().map(|edit| (edit, analysis.edit(edit, Reach::All)));
        let Some((edit, result)) = results.find(|(_, result)| !is_foreign(result)) else { continue };
        if !has_errors {
            let (done, tried) = counts.entry(kind).or_default();
            (*done, *tried) = (*done + usize::from(result.is_ok()), *tried + 1);
        }
        let mut renamed = project.clone();
        match result {
            Ok(change) => change.files.into_iter().for_each(|(path, source)| renamed.insert(&path, source)),
            Err(error) => {
                println!("{entry}{}: {edit:?}: {error}", if has_errors { " (has errors)" } else { "" });
                continue;
            }
        }
        // This comparison is told nothing of what was meant. Two types of one name are shown with their files.
        let after = renamed.analyse(entry).unwrap().resolve().to_json().replace(SUFFIX, "");
        let difference = after.lines().zip(meaning.lines()).find(|(after, before)| after != before);
        let had_namesake = kind == "type" && meaning.contains(".yaml)");
        if !had_namesake && after != meaning {
            silent.push(format!("{entry}: {edit:?}: {difference:?}"));
        }
    }
    silent
}

#[track_caller]
fn assert_figures(counts: &Counts, silent: &[String], column: usize) {
    println!("{counts:?}");
    assert!(silent.is_empty(), "{}", silent.join("\n"));
    for (kind, (done, tried)) in counts {
        let row = MANUAL.lines().find(|line| line.starts_with(&format!("| `{kind}` |"))).unwrap_or_default();
        assert_eq!(row.split('|').nth(2 + column).map(str::trim), Some(&*format!("{done} of {tried}")), "{kind}");
    }
    let (done, tried) = counts.values().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    assert!(done * 100 >= tried * 95, "{done} of {tried}");
}

#[test]
fn the_services_of_the_corpus_keep_their_meaning() {
    let (mut counts, mut silent) = (Counts::new(), Vec::new());
    for case in cases::all().unwrap_or_default() {
        if case.analyse().graph().is_some_and(|graph| !graph.nodes.is_empty()) {
            silent.extend(rename_each_kind(&case.project, &case.path, &mut counts));
        }
    }
    assert_figures(&counts, &silent, 0);
}

#[test]
fn the_services_in_use_keep_their_meaning() {
    let (mut counts, mut silent) = (Counts::new(), Vec::new());
    let all = Vec::from_iter(field::services().iter().flat_map(field::Service::entries));
    for service in field::services() {
        for entry in service.entries() {
            let analysis = service.project.analyse(&entry).unwrap();
            if analysis.graph().is_some_and(|graph| !graph.nodes.is_empty()) {
                silent.extend(rename_each_kind(&alone(&service.project, &all, &analysis), &entry, &mut counts));
            }
        }
    }
    assert_figures(&counts, &silent, 1);
}
