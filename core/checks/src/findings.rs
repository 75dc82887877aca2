//! Runs the rules on a service, and applies the levels that its `tela.yaml` gives them.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{RuleLevel, Settings};
use tela_tosca::topology::{Access, NodeId, SemanticModel};

use crate::rules;

/// The diagnostics of a service, both before and after its settings are applied.
#[derive(Debug)]
pub struct ServiceDiagnostics {
    /// The diagnostics as the rules gave them. An edit compares these before and after its change, so that it also
    /// notices the errors of a rule that is turned off.
    pub unadjusted: Vec<Diagnostic>,
    /// The diagnostics at the levels that the settings give. It is `None` if the settings affect none of them.
    adjusted: Option<Vec<Diagnostic>>,
    /// The node templates whose checks have reported something, wherever that is.
    pub(crate) faulty_nodes: Vec<NodeId>,
    /// What the checks have looked at.
    pub(crate) accesses: Vec<Access>,
}

impl ServiceDiagnostics {
    /// Checks a service and its settings file.
    pub fn of(model: SemanticModel) -> Self {
        let settings = model.types.scope.project.settings(&model.entry().path);

        // A settings file is not TOSCA, so the rules do not apply to it.
        let ((mut diagnostics, faulty_nodes), accesses) = if model.entry().is_settings() {
            Default::default()
        } else {
            model
                .topology
                .record_accesses(|| rules::run_and_find_faulty_nodes(model))
        };
        if settings.path().is_some() {
            diagnostics.extend(settings.diagnostics.iter().cloned());
            diagnostics.extend(missing_profiles(model, settings));
            diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
        }

        let adjusted = apply_levels(model, settings, &diagnostics);
        Self {
            unadjusted: diagnostics,
            adjusted,
            faulty_nodes,
            accesses,
        }
    }

    /// The diagnostics that the user sees, sorted by place.
    pub fn shown(&self) -> &[Diagnostic] {
        self.adjusted.as_ref().unwrap_or(&self.unadjusted)
    }
}

/// Whether the settings can turn a diagnostic off or change its severity.
///
/// They cannot do so for their own mistakes, nor for the reason why a whole file was not checked.
pub fn is_adjustable(model: SemanticModel, diagnostic: &Diagnostic) -> bool {
    let file = model.types.scope.file(diagnostic.span.file);
    diagnostic.rule.is_adjustable() && !file.is_settings() && file.document().root.is_some()
}

/// Copies the diagnostics at the levels that the settings give. Returns `None` if the settings affect none of them.
fn apply_levels(model: SemanticModel, settings: &Settings, diagnostics: &[Diagnostic]) -> Option<Vec<Diagnostic>> {
    let level_of = |diagnostic: &Diagnostic| {
        let level = settings.level(diagnostic.rule)?;
        is_adjustable(model, diagnostic).then_some(level)
    };
    if diagnostics.iter().all(|diagnostic| level_of(diagnostic).is_none()) {
        return None;
    }

    let mut adjusted = Vec::new();
    for diagnostic in diagnostics {
        match level_of(diagnostic) {
            None => adjusted.push(diagnostic.clone()),
            Some(RuleLevel::On(severity)) => adjusted.push(Diagnostic {
                severity,
                ..diagnostic.clone()
            }),
            Some(RuleLevel::Off) => {}
        }
    }
    Some(adjusted)
}

/// A warning for each path under `profiles` at which the project has no file.
fn missing_profiles(model: SemanticModel, settings: &Settings) -> Vec<Diagnostic> {
    let scope = &model.types.scope;
    let mut warnings = Vec::new();
    for (written, profile_path) in &settings.profiles {
        if scope
            .project
            .files()
            .any(|file| path::is_within(&file.path, profile_path))
        {
            continue;
        }
        // A shared link contains only the files that are needed, and a browser cannot see outside the folder that it
        // has opened. In those cases the profiles may exist, so they are reported only if an import is missing.
        let is_certainly_missing = scope.project.binaries.is_some() && !profile_path.starts_with("..");
        if is_certainly_missing || !scope.missing_imports().is_empty() {
            let message = format!("there are no profiles at `{written}`");
            let help = "the path starts from the folder of this file";
            warnings.push(Diagnostic::warning(Rule::Settings, written.span(), message).help(help));
        }
    }
    warnings
}
