//! Upgrades files from Simple Profile 1.x to TOSCA 2.0, and checks that they still mean the same.
//!
//! ```yaml
//! # 1.3                                          # 2.0
//! topology_template:                             imports:
//!   node_templates:                                - { profile: org.oasis-open.simple:2.0, namespace: simple }
//!     app:                                       service_template:
//!       type: tosca.nodes.WebApplication           node_templates:
//!       properties:                                  app:
//!         context_root: { get_input: root }            type: simple:WebApplication
//!                                                      properties:
//!                                                        context_root: { $get_input: root }
//! ```
//!
//! # Steps
//!
//! An `Attempt` goes through these steps:
//!
//! 1. `translate/` works out each file as 2.0 data, by walking its grammar.
//! 2. `text.rs` splices that data into the old text, so that comments and formatting survive. `tosca_meta.rs` does the
//!    same for the `TOSCA.meta` of a package.
//! 3. `amend/` loads the new service beside the old one (`service_pair.rs`). It writes out what 1.x only implied,
//!    and relaxes the definitions that the service breaks in a way that only 1.x tools tolerate.
//! 4. The new service is checked for errors, and `equivalence.rs` compares its meaning with that of the old one.
//!
//! The first attempt replaces each normative type by its *successor*, the corresponding type of the 2.0 profile. Where
//! that gives errors or changes the meaning, further attempts copy more and more of the 1.x types into the project
//! (`types_to_copy.rs`). The best attempt is the result.

mod amend;
mod attempt;
mod equivalence;
mod service_pair;
mod text;
mod tosca_meta;
mod translate;
mod types_to_copy;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tela_text::{Region, Source};
use tela_tosca::project::{ProjectFiles, UnreadableFile};
use tela_tosca::service::LoadedService;

use self::attempt::{Attempt, UpgradeRequest};
use self::types_to_copy::{CopyStrategy, NormativeTypes};

/// The result of an upgrade. The project is unchanged until the caller stores the new files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upgrade {
    /// The path and the new text of each file that was 1.x, of its `TOSCA.meta`, and of any new file of copied types.
    pub files: Vec<(String, Source)>,
    /// Where the result means something other than the old files, and why. The regions are in the old texts.
    pub meaning_changes: Vec<Remark>,
    /// What had to be written in another way to keep the meaning. The regions are in the old texts.
    pub remarks: Vec<Remark>,
    /// The errors of the result. The regions are in the new texts.
    pub errors: Vec<Remark>,
    /// Whether any of the errors is in a service that had no errors before.
    pub adds_errors: bool,
    /// The paths of the imported files that stay 1.x, because the caller does not allow them to change.
    pub skipped_imports: Vec<String>,
    /// The files that cannot be read and may be 1.x. If there are any, storing the result would leave the project half
    /// upgraded.
    pub unreadable: Vec<UnreadableFile>,
}

/// A message about one place in a file that is being upgraded.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remark {
    /// The place that the message is about.
    pub region: Region,
    /// The message. Names are in backticks.
    pub message: String,
}

impl Upgrade {
    /// Whether the result can replace the old files without asking the user.
    pub fn keeps_meaning(&self) -> bool {
        self.meaning_changes.is_empty() && !self.adds_errors
    }
}

/// Upgrades some files, with all that they import. A file that is 2.0 already, or is not TOSCA, is left alone.
///
/// Only the files for whose path `may_change` returns true are rewritten. They are checked together with the others.
pub fn upgrade(project: &ProjectFiles, paths: &[&str], may_change: &dyn Fn(&str) -> bool) -> Upgrade {
    let request = UpgradeRequest {
        project,
        services: services_to_upgrade(project, paths),
        may_change,
    };

    let mut best = Attempt::run(&request, &CopyStrategy::default());
    for strategy in fallback_strategies(&best) {
        if !best.may_improve() {
            break;
        }
        let attempt = Attempt::run(&request, &strategy);
        if attempt.is_better_than(&best) {
            best = attempt;
        }
    }
    Upgrade {
        unreadable: project.files_blocking_upgrade(paths),
        ..best.upgrade
    }
}

/// Upgrades a file whose content is to be pasted into a 2.0 service, and so has to use the types of the 2.0 profile.
pub(crate) fn upgrade_excerpt(project: &ProjectFiles, path: &str) -> Upgrade {
    let request = UpgradeRequest {
        project,
        services: project.load_service(path).into_iter().collect(),
        may_change: &|candidate| candidate == path,
    };
    Attempt::run(&request, &CopyStrategy::default()).upgrade
}

/// The strategies to try if the first attempt has faults. Each copies more types than the one before.
fn fallback_strategies(first: &Attempt) -> Vec<CopyStrategy> {
    let has_libraries = !first.upgrade.skipped_imports.is_empty();
    let unsuitable = NormativeTypes::Only(first.types_with_unsuitable_successors.clone());

    let mut strategies = Vec::new();
    if !first.types_with_unsuitable_successors.is_empty() {
        strategies.push(CopyStrategy {
            normative_types: unsuitable.clone(),
            copies_libraries: false,
        });
    }
    if has_libraries {
        strategies.push(CopyStrategy {
            normative_types: unsuitable,
            copies_libraries: true,
        });
    }
    strategies.push(CopyStrategy {
        normative_types: NormativeTypes::All,
        copies_libraries: has_libraries,
    });
    strategies
}

/// Loads the files at `paths`, and the services that they import. A file of types that one of these imports is not
/// loaded on its own.
fn services_to_upgrade(project: &ProjectFiles, paths: &[&str]) -> Vec<LoadedService> {
    let mut roots: Vec<_> = paths
        .iter()
        .filter_map(|path| project.file(path))
        .filter(|file| file.mentions_tosca())
        .collect();
    // Services come first, because a file of types may rely on the types of a service that imports it.
    roots.sort_by_key(|file| file.document().service.is_none());

    let mut pending: Vec<String> = roots.iter().rev().map(|file| file.path.clone()).collect();
    let mut covered = HashSet::new();
    let mut services = Vec::new();
    while let Some(path) = pending.pop() {
        if !covered.insert(path.clone()) {
            continue;
        }
        let Some(service) = project.load_service(&path) else {
            continue;
        };
        for file in service.model().types.scope.files() {
            if file.document().service.is_none() {
                covered.insert(file.path.clone());
            } else if !covered.contains(&file.path) {
                pending.push(file.path.clone());
            }
        }
        services.push(service);
    }
    services
}
