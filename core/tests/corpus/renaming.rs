//! One rename of each kind in every real service. Each must keep the meaning, or be refused.

use std::cmp::Reverse;
use std::collections::HashSet;

use tela_core::resolved::{ResolvedService, Type};
use tela_core::{Analysis, Change, Edit, EditError, MemberKind, NameKind, Project, Reach};

use crate::cases::errors;
use crate::figures::SuccessRate;
use crate::{cases, figures, services_in_use};

/// Makes a new name. It sorts before all letters and digits, so the name keeps its place in the resolved service.
const SUFFIX: &str = "+renamed";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Template(NameKind),
    Type,
    Member(MemberKind),
}

/// Each kind of rename, with its label in the table.
const KINDS: [(Kind, &str); 11] = [
    (Kind::Template(NameKind::Node), "node"),
    (Kind::Template(NameKind::Input), "input"),
    (Kind::Template(NameKind::Output), "output"),
    (Kind::Template(NameKind::Group), "group"),
    (Kind::Template(NameKind::Policy), "policy"),
    (Kind::Type, "type"),
    (Kind::Member(MemberKind::Property), "property"),
    (Kind::Member(MemberKind::Attribute), "attribute"),
    (Kind::Member(MemberKind::Capability), "capability"),
    (Kind::Member(MemberKind::Requirement), "requirement"),
    (Kind::Member(MemberKind::Operation), "operation"),
];

/// A rename that could be tried.
struct Candidate {
    old_name: String,
    edit: Edit,
}

/// A type that the project defines, and that is not built in.
struct DefinedType<'s> {
    name: String,
    /// The name with its section, as in `node_types/Web`.
    qualified_name: String,
    resolved: &'s Type,
}

fn without_namespace(name: &str) -> &str {
    name.rsplit(':').next().unwrap()
}

fn defined_types<'s>(project: &Project, analysis: &Analysis, service: &'s ResolvedService) -> Vec<DefinedType<'s>> {
    let mut types = Vec::new();
    for entry in analysis.types().into_iter().filter(|entry| entry.is_editable) {
        let short_name = without_namespace(&entry.name);
        // A `:` may be part of the name that is defined, and a new name cannot have one.
        let definition = &project.source(&entry.region.file).unwrap().text()[entry.region.start.offset..];
        if !definition.trim_start_matches(['"', '\'']).starts_with(short_name) {
            continue;
        }

        let section_start = entry.kind.noun().replace(' ', "_");
        if let Some((section, of_kind)) = service
            .types
            .iter()
            .find(|(section, _)| section.starts_with(&section_start))
            && let Some((_, resolved)) = of_kind.iter().find(|(name, _)| without_namespace(name) == short_name)
        {
            let qualified_name = format!("{section}/{}", entry.name);
            types.push(DefinedType {
                name: entry.name.clone(),
                qualified_name,
                resolved,
            });
        }
    }
    types
}

fn template_renames(kind: NameKind, service: &ResolvedService, text: &str) -> Vec<Candidate> {
    let names: Vec<&String> = match kind {
        NameKind::Node => service.nodes.keys().collect(),
        NameKind::Input => {
            // The resolved service also counts the `input_artifacts` of Alien4Cloud as inputs.
            let file: serde_yaml::Value = serde_yaml::from_str(text).unwrap_or_default();
            let artifacts = &file["topology_template"]["input_artifacts"];
            service
                .inputs
                .keys()
                .filter(|name| artifacts.get(name.as_str()).is_none())
                .collect()
        }
        NameKind::Output => service.outputs.keys().collect(),
        NameKind::Group => service.groups.keys().collect(),
        NameKind::Policy => service.policies.keys().collect(),
    };
    let candidate = |old: &String| Candidate {
        old_name: old.clone(),
        edit: Edit::Rename {
            kind,
            old: old.clone(),
            new: format!("{old}{SUFFIX}"),
        },
    };
    names.into_iter().map(candidate).collect()
}

fn type_renames(types: &[DefinedType]) -> Vec<Candidate> {
    let candidate = |defined: &DefinedType| Candidate {
        old_name: defined.name.clone(),
        edit: Edit::RenameType {
            kind: None,
            old: defined.qualified_name.clone(),
            new: format!("{}{SUFFIX}", without_namespace(&defined.name)),
        },
    };
    types.iter().map(candidate).collect()
}

fn member_names(owner: &Type, kind: MemberKind) -> Vec<&String> {
    match kind {
        MemberKind::Property => owner.members.properties.keys().collect(),
        MemberKind::Attribute => owner.members.attributes.keys().collect(),
        MemberKind::Capability => owner.capabilities.keys().collect(),
        MemberKind::Requirement => owner.requirements.keys().collect(),
        _ => owner
            .interface
            .iter()
            .flat_map(|interface| interface.operations.keys())
            .collect(),
    }
}

/// The members of the types that the text names, since the service may use those. If there are none, the members of the
/// other types.
fn member_renames(kind: MemberKind, types: &[DefinedType], text: &str) -> Vec<Candidate> {
    let (mut of_named_types, mut of_other_types) = (Vec::new(), Vec::new());
    for defined in types {
        let candidates = if text.contains(&defined.name) {
            &mut of_named_types
        } else {
            &mut of_other_types
        };
        for old in member_names(defined.resolved, kind) {
            let edit = Edit::RenameMember {
                kind,
                type_name: defined.qualified_name.clone(),
                old: old.clone(),
                new: format!("{old}{SUFFIX}"),
            };
            candidates.push(Candidate {
                old_name: old.clone(),
                edit,
            });
        }
    }
    if of_named_types.is_empty() {
        of_other_types
    } else {
        of_named_types
    }
}

/// Whether a rename was refused because the name is built in or comes from a parent, and so is not the service's own.
fn is_refused_as_foreign(result: &Result<Change, EditError>) -> bool {
    matches!(result, Err(EditError::Invalid(reason)) if reason.contains("built into") || reason.contains("comes from"))
}

/// What became of the renames in one set of services.
#[derive(Default)]
struct Results {
    /// The kind of each rename in a service with no error, and whether it succeeded.
    attempts: Vec<(Kind, bool)>,
    /// The renames that succeeded although they changed the meaning.
    silent_changes: Vec<String>,
}

impl Results {
    /// For each kind, renames the name that occurs most often in the text of the entry file.
    fn rename_each_kind(&mut self, project: &Project, entry: &str) {
        let analysis = project.analyse(entry).unwrap();
        let text = project.source(entry).unwrap().text();
        let service = analysis.resolve();
        let types = defined_types(project, &analysis, &service);
        let has_errors = !errors(&analysis).is_empty();
        let before = service.to_json();

        for (kind, _) in KINDS {
            let mut candidates = match kind {
                Kind::Template(kind) => template_renames(kind, &service, text),
                Kind::Type => type_renames(&types),
                Kind::Member(kind) => member_renames(kind, &types, text),
            };
            candidates.sort_by_cached_key(|candidate| Reverse(text.matches(&candidate.old_name).count()));
            let mut results = candidates
                .iter()
                .map(|candidate| (&candidate.edit, analysis.edit(&candidate.edit, Reach::All)));
            let Some((edit, result)) = results.find(|(_, result)| !is_refused_as_foreign(result)) else {
                continue;
            };
            if !has_errors {
                self.attempts.push((kind, result.is_ok()));
            }

            let change = match result {
                Ok(change) => change,
                Err(refusal) => {
                    println!(
                        "{entry}{}: {edit:?}: {refusal}",
                        if has_errors { " (has errors)" } else { "" }
                    );
                    continue;
                }
            };
            let has_new_name = change
                .files
                .iter()
                .any(|(_, file_edit)| file_edit.text().contains(SUFFIX));
            assert!(has_new_name, "{entry}: {edit:?} renamed nothing");

            // Unlike the equivalence check, this comparison is not told what the rename meant to change.
            let renamed = cases::with_change(project, change).analyse(entry).unwrap();
            let after = renamed.resolve().to_json().replace(SUFFIX, "");
            // Two types of one name are shown with their files, and no longer are once one of them is renamed.
            let had_ambiguous_type = kind == Kind::Type && before.contains(".yaml)");
            if after != before && !had_ambiguous_type {
                let first_difference = before.lines().zip(after.lines()).find(|(old, new)| old != new);
                self.silent_changes
                    .push(format!("{entry}: {edit:?}: {first_difference:?}"));
            }
        }
    }

    /// Whether each rename of one kind succeeded, or with `None` each rename of any kind.
    fn successes(&self, wanted: Option<Kind>) -> impl Iterator<Item = bool> {
        let attempts = self
            .attempts
            .iter()
            .filter(move |(kind, _)| wanted.is_none_or(|wanted| *kind == wanted));
        attempts.map(|(_, has_succeeded)| *has_succeeded)
    }
}

/// The project without those of `all_entries` that the analysed service neither imports nor is related to.
fn without_unrelated_services(project: &Project, all_entries: &[String], analysis: &Analysis) -> Project {
    let needed: HashSet<String> = analysis
        .files()
        .map(str::to_owned)
        .chain(analysis.related_services())
        .collect();
    let mut project = project.clone();
    for entry in all_entries.iter().filter(|entry| !needed.contains(*entry)) {
        project.remove(entry);
    }
    project
}

#[test]
#[ignore = "needs the corpus"]
fn each_rename_keeps_the_meaning_or_is_refused() {
    let mut corpus = Results::default();
    for case in cases::all()
        .iter()
        .filter(|case| cases::has_editable_nodes(&case.analyse()))
    {
        corpus.rename_each_kind(&case.project, &case.path);
    }

    let mut in_use = Results::default();
    let all_entries: Vec<String> = services_in_use::entry_files().map(|(_, entry)| entry).collect();
    for (project, entry) in services_in_use::entry_files() {
        let analysis = project.analyse(&entry).unwrap();
        if cases::has_editable_nodes(&analysis) {
            in_use.rename_each_kind(&without_unrelated_services(project, &all_entries, &analysis), &entry);
        }
    }

    for results in [&corpus, &in_use] {
        assert!(
            results.silent_changes.is_empty(),
            "{}",
            results.silent_changes.join("\n")
        );
    }

    let row = |label: String, kind: Option<Kind>| {
        let cell = |results: &Results| results.successes(kind).collect::<SuccessRate>().cell();
        vec![label, cell(&corpus), cell(&in_use)]
    };
    let mut rows: Vec<_> = KINDS
        .iter()
        .map(|(kind, label)| row(format!("`{label}`"), Some(*kind)))
        .collect();
    rows.push(row("All".to_owned(), None));
    figures::check_table("renaming", &["Kind", "Corpus", "Services in use"], rows);

    for (kind, label) in KINDS {
        let rate: SuccessRate = corpus
            .successes(Some(kind))
            .chain(in_use.successes(Some(kind)))
            .collect();
        assert!(rate.is_at_least(95), "{label}: {rate:?}");
    }
}
