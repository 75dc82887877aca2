//! What the checks find in a service, and what its settings make of that.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{Level, Settings};
use tela_tosca::topology::SemanticModel;

use crate::rules;

#[derive(Debug)]
pub struct Findings {
    /// As the checks gave them. An edit compares the errors before and after it, whatever is turned off.
    pub found: Vec<Diagnostic>,
    /// None if the settings change none of them.
    adjusted: Option<Vec<Diagnostic>>,
}

impl Findings {
    pub fn of(model: SemanticModel) -> Self {
        let settings = model.types.scope.project.settings(&model.entry().path);
        // The settings are no TOSCA, so only their own mistakes are reported of them.
        let mut found = if model.entry().is_settings() {
            Vec::new()
        } else {
            rules::run(model)
        };
        if settings.path().is_some() {
            found.extend(settings.diagnostics.iter().cloned());
            found.extend(absent_profiles(model, settings));
            found.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
        }
        let level = |diagnostic: &Diagnostic| {
            settings
                .level(diagnostic.rule)
                .filter(|_| is_adjustable(model, diagnostic))
        };
        if found.iter().all(|diagnostic| level(diagnostic).is_none()) {
            return Self { found, adjusted: None };
        }
        let mut adjusted = Vec::new();
        for diagnostic in &found {
            match level(diagnostic) {
                None => adjusted.push(diagnostic.clone()),
                Some(Level::On(severity)) => adjusted.push(Diagnostic {
                    severity,
                    ..diagnostic.clone()
                }),
                Some(Level::Off) => {}
            }
        }
        Self {
            found,
            adjusted: Some(adjusted),
        }
    }

    /// What the user is told, sorted by place.
    pub fn shown(&self) -> &[Diagnostic] {
        self.adjusted.as_ref().unwrap_or(&self.found)
    }
}

/// Whether the settings can turn a diagnostic off. The reason why a whole file went unchecked always shows.
pub fn is_adjustable(model: SemanticModel, diagnostic: &Diagnostic) -> bool {
    let file = model.types.scope.file(diagnostic.span.file);
    diagnostic.rule.is_adjustable() && !file.is_settings() && file.document().root.is_some()
}

/// A path under `profiles` at which the project has no file.
fn absent_profiles(model: SemanticModel, settings: &Settings) -> Vec<Diagnostic> {
    let scope = &model.types.scope;
    let mut report = Vec::new();
    for (written, library) in &settings.profiles {
        if scope.project.files().any(|file| path::is_within(&file.path, library)) {
            continue;
        }
        // A link holds only the files that are needed, and a browser cannot see what lies beside the folder that it
        // has opened. There the absence matters only if an import is missing.
        let is_known = scope.project.binaries.is_some() && !library.starts_with("..");
        if is_known || !scope.missing().is_empty() {
            let message = format!("there are no profiles at `{written}`");
            let help = "the path starts from the folder of this file";
            report.push(Diagnostic::warning(Rule::Settings, written.span(), message).help(help));
        }
    }
    report
}
