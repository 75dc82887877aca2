//! Runs the rules and the house rules on a service, and applies what its `tela.yaml` and its comments say of them.

use std::collections::HashSet;

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{RuleLevel, Settings};
use tela_tosca::topology::{Access, NodeId, SemanticModel};

use crate::allow_comments::AllowComments;
use crate::{house_rules, rules};

/// The diagnostics of a service, both before and after its settings are applied.
#[derive(Debug)]
pub struct ServiceDiagnostics {
    /// The diagnostics as the built-in rules gave them. An edit compares these before and after its change, so that it also
    /// notices the errors of a rule that is turned off.
    pub unadjusted: Vec<Diagnostic>,
    /// See [`Self::shown`]. It is `None` if that is the same as `unadjusted`.
    adjusted: Option<Vec<Diagnostic>>,
    /// The diagnostics that are not shown, since a comment excuses them.
    pub excused: Vec<Diagnostic>,
    /// The node templates whose checks have reported something, wherever that is.
    pub(crate) faulty_nodes: Vec<NodeId>,
    /// What the checks have looked at.
    pub(crate) accesses: Vec<Access>,
}

impl ServiceDiagnostics {
    /// Checks a service and its settings file.
    pub fn of(model: SemanticModel) -> Self {
        let settings = model.types.scope.project.settings(&model.entry().path);

        let run_all = || {
            // A settings file is not TOSCA, so the rules do not apply to it.
            let is_tosca = !model.entry().is_settings();
            let found = is_tosca.then(|| rules::run_and_find_faulty_nodes(model));
            (found.unwrap_or_default(), HouseFindings::of(model, settings))
        };
        let (((mut diagnostics, mut faulty_nodes), house), accesses) = model.topology.record_accesses(run_all);
        faulty_nodes.extend(house.faulty_nodes);
        if settings.path().is_some() {
            diagnostics.extend(settings.diagnostics.iter().cloned());
            diagnostics.extend(missing_profiles(model, settings));
            diagnostics.extend(house.mistakes);
            sort_by_place(&mut diagnostics);
        }

        let mut adjusted = apply_levels(model, settings, &diagnostics);
        if !house.violations.is_empty() {
            let shown = adjusted.get_or_insert_with(|| diagnostics.clone());
            shown.extend(house.violations);
            sort_by_place(shown);
        }
        let mut comments = AllowComments::new(model);
        let mut excused = Vec::new();
        if adjusted
            .as_ref()
            .unwrap_or(&diagnostics)
            .iter()
            .any(|diagnostic| comments.excuse(diagnostic))
        {
            let shown = adjusted.get_or_insert_with(|| diagnostics.clone());
            excused.extend(shown.extract_if(.., |diagnostic| comments.excuse(diagnostic)));
        }
        Self {
            unadjusted: diagnostics,
            adjusted,
            excused,
            faulty_nodes,
            accesses,
        }
    }

    /// The diagnostics that the user sees, sorted by place.
    pub fn shown(&self) -> &[Diagnostic] {
        self.adjusted.as_ref().unwrap_or(&self.unadjusted)
    }
}

/// What all the house rules that are not turned off have found.
#[derive(Default)]
struct HouseFindings {
    /// At the levels that the settings give.
    violations: Vec<Diagnostic>,
    mistakes: Vec<Diagnostic>,
    faulty_nodes: Vec<NodeId>,
}

impl HouseFindings {
    fn of(model: SemanticModel, settings: &Settings) -> Self {
        let mut findings = Self::default();
        for rule in &settings.house_rules {
            let RuleLevel::On(severity) = settings.house_rule_level(rule) else {
                continue;
            };
            let outcome = house_rules::apply(model, rule);
            for (node, violation) in outcome.violations {
                findings.faulty_nodes.push(node);
                findings.violations.push(Diagnostic { severity, ..violation });
            }
            // A mistake that shows in a node is found again only if that node is checked again.
            let examples = outcome.mistakes.iter().flat_map(|mistake| &mistake.related);
            findings
                .faulty_nodes
                .extend(examples.filter_map(|(span, _)| model.topology.node_at(*span)));
            findings.mistakes.extend(outcome.mistakes);
        }
        let mut seen = HashSet::new();
        findings.violations.retain(|violation| seen.insert(violation.id()));
        findings.mistakes.retain(|mistake| seen.insert(mistake.id()));
        findings
    }
}

fn sort_by_place(diagnostics: &mut [Diagnostic]) {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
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
