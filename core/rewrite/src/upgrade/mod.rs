//! Moves files from Simple Profile 1.x to TOSCA 2.0.
//!
//! Each file is worked out anew as data, and a draft finds the splices that lead there, so comments stay. The result is
//! then compared with the old service, and what that only implied is written out.

mod amendment;
mod attempt;
mod conditions;
mod constraints;
mod counts;
mod defaults;
mod dialects;
mod filters;
mod imports;
mod mappings;
mod names;
mod package;
mod paths;
mod proof;
mod rewritten;
mod sections;
mod service;
mod shelving;
mod strictness;
mod tolerance;
mod undefined;
mod upgrader;
mod values;
mod widening;
mod written_out;

use std::collections::HashSet;

use attempt::{Attempt, Request};
use serde::{Deserialize, Serialize};
use tela_text::{Region, Source};
use tela_tosca::project::{ProjectFiles, UnreadableFile};
use tela_tosca::service::LoadedService;
use written_out::{Normative, Retained};

/// Files as TOSCA 2.0. Nothing has happened until the caller stores them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upgrade {
    /// By path: the files that were 1.x, their `TOSCA.meta`, and any new file of built-in types.
    pub files: Vec<(String, Source)>,
    /// Where the result means something else than the old files, and why. The places are in the old texts.
    pub changes: Vec<Remark>,
    /// What had to be written in another way to keep the meaning. The places are in the old texts.
    pub remarks: Vec<Remark>,
    /// The errors of the result. The places are in the new texts.
    pub errors: Vec<Remark>,
    /// Whether some of those are in a service that had none.
    pub adds_errors: bool,
    /// The paths of the imported files that stay 1.x, since they may not be changed.
    pub left: Vec<String>,
    /// The files that may be 1.x, and that cannot be read. To store the others would leave the project half upgraded.
    pub unreadable: Vec<UnreadableFile>,
}

/// Something to say about a place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remark {
    /// The place.
    pub region: Region,
    /// Names are in backticks.
    pub message: String,
}

impl Upgrade {
    /// Whether the result can take the place of the old files without a question to the user.
    pub fn keeps_meaning(&self) -> bool {
        self.changes.is_empty() && !self.adds_errors
    }
}

/// Upgrades some files, with all that they import. What is 2.0 already, or is not TOSCA, is left alone.
///
/// Only the files for which `may_change` is true are rewritten. The result is checked together with the others.
pub fn upgrade(project: &ProjectFiles, paths: &[&str], may_change: &dyn Fn(&str) -> bool) -> Upgrade {
    let request = Request {
        project: project,
        entries: entries_to_upgrade(project, paths),
        may_change,
    };
    // The types of the 2.0 profile are preferred. Where they do not do, more and more keep their 1.x definitions,
    // and at last the types of the files that stay 1.x are copied.
    let mut best = Attempt::new(&request, &Retained::default());
    let libraries = !best.upgrade.left.is_empty();
    let some = Normative::Only(best.unfit_types.clone());
    let mut ways = Vec::new();
    ways.extend((!best.unfit_types.is_empty()).then(|| Retained {
        normative: some.clone(),
        libraries: false,
    }));
    ways.extend(libraries.then_some(Retained {
        normative: some,
        libraries,
    }));
    ways.push(Retained {
        normative: Normative::All,
        libraries,
    });
    for retained in &ways {
        if best.may_improve() {
            let other = Attempt::new(&request, retained);
            best = if other.faults() < best.faults() { other } else { best };
        }
    }
    Upgrade {
        unreadable: project.files_blocking_upgrade(paths),
        ..best.upgrade
    }
}

/// Upgrades a file whose content is to join a 2.0 service, and so has to use the types of the 2.0 profile.
pub(crate) fn upgrade_excerpt(project: &ProjectFiles, path: &str) -> Upgrade {
    let entries = Vec::from_iter(project.load_service(path));
    let request = Request {
        project: project,
        entries,
        may_change: &|other| other == path,
    };
    Attempt::new(&request, &Retained::default()).upgrade
}

/// The files of some paths and the services that they import, without the files that one of those covers.
fn entries_to_upgrade(project: &ProjectFiles, paths: &[&str]) -> Vec<LoadedService> {
    let mut roots = Vec::from_iter(
        paths
            .iter()
            .filter_map(|path| project.file(path))
            .filter(|file| file.is_tosca()),
    );
    // A file of types may count on the types of a service that imports it.
    roots.sort_by_key(|file| file.document().service.is_none());
    let mut pending = Vec::from_iter(roots.iter().rev().map(|file| file.path.clone()));
    let (mut entries, mut covered) = (Vec::new(), HashSet::new());
    while let Some(path) = pending.pop() {
        let Some(loaded) = covered
            .insert(path.clone())
            .then(|| project.load_service(&path))
            .flatten()
        else {
            continue;
        };
        for file in loaded.model().types.scope.files() {
            match file.document().service {
                Some(_) if !covered.contains(&file.path) => pending.push(file.path.clone()),
                _ => _ = covered.insert(file.path.clone()),
            }
        }
        entries.push(loaded);
    }
    entries
}
