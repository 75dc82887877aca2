//! Merges the text files of a whole project, so that a rename in one file reaches the others.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use tela_text::Source;
use tela_tosca::project::ProjectFiles;
use tela_tosca::service::LoadedService;

use super::file::merge_sources;
use super::lines::{self, with_line_feeds};
use super::names::{NameChanges, align_names};
use super::versions::ThreeWay;

pub(super) type TextsByPath = BTreeMap<String, Source>;

/// Merges three versions of a project. A file that is deleted on one side and unchanged on the other is left out.
pub(super) fn merge_projects(texts: ThreeWay<TextsByPath>) -> TextsByPath {
    let mut projects = texts.as_ref().map(project_with);
    let name_changes = align_names(&mut projects);

    let paths: BTreeSet<&String> = texts.ours.keys().chain(texts.theirs.keys()).collect();
    let mut merged = TextsByPath::new();
    for path in paths {
        if let Some(source) = merge_path(&projects, path, name_changes.get(path)) {
            merged.insert(path.clone(), source);
        }
    }
    merged
}

fn project_with(texts: &TextsByPath) -> ProjectFiles {
    let mut project = ProjectFiles::rooted("");
    for (path, source) in texts {
        project.insert(path, source.clone());
    }
    project
}

/// The merged text of the file at `path`, or `None` if the file is deleted.
fn merge_path(projects: &ThreeWay<ProjectFiles>, path: &str, name_changes: Option<&NameChanges>) -> Option<Source> {
    let ThreeWay { base, ours, theirs } = projects.as_ref().map(|project| project.source(path));
    let are_equal = |a: &Source, b: &Source| with_line_feeds(a) == with_line_feeds(b);
    let blank = Source::from("");

    match (base, ours, theirs) {
        (_, None, None) => None,
        (None, Some(added), None) | (None, None, Some(added)) => Some(added.clone()),
        (Some(base), Some(kept), None) | (Some(base), None, Some(kept)) => {
            if are_equal(base, kept) {
                return None;
            }
            // One side has deleted the file, and the other has edited it.
            let [our_text, their_text] = [ours, theirs].map(|side| with_line_feeds(side.unwrap_or(&blank)));
            Some(kept.with_typed_text(&lines::conflict(&our_text, &their_text)))
        }
        (base, Some(ours), Some(theirs)) => {
            // Even if they have not changed this file, they may now refer to something that we removed from it.
            let has_nothing_of_theirs = || name_changes.is_none() && base.is_some_and(|base| are_equal(base, theirs));
            if are_equal(ours, theirs) || has_nothing_of_theirs() {
                return Some(ours.clone());
            }

            // Loading the service is costly, and few merges need it.
            let our_service = OnceCell::new();
            let allows_only_one = |node: &str, requirement: &str| {
                let service = our_service.get_or_init(|| projects.ours.load_service(path));
                allows_only_one_assignment(service.as_ref(), node, requirement)
            };
            let sources = ThreeWay {
                base: base.unwrap_or(&blank),
                ours,
                theirs,
            };
            Some(merge_sources(
                sources,
                name_changes.unwrap_or(&NameChanges::default()),
                &allows_only_one,
            ))
        }
    }
}

/// Whether a node may assign a requirement only once. If the node's type is not known, only `host` is assumed to be so.
pub(super) fn allows_only_one_assignment(service: Option<&LoadedService>, node: &str, requirement: &str) -> bool {
    let definition = service.map(LoadedService::model).and_then(|model| {
        let node_type = model.type_of(model.topology.node_id(node)?)?;
        node_type.requirements.get(requirement)
    });
    definition.map_or(requirement == "host", |definition| definition.count.max == Some(1))
}
