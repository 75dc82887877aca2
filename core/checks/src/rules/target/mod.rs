//! Reports what the project's target would refuse, although TOSCA allows it.
//!
//! Each check asks the target's [`Orchestrator`] record whether it applies. `written` lists the maps of a file with their
//! sections, for the checks of notation: `keynames` and `notation`. The others look at the semantic model.

mod files;
mod hosts;
mod keynames;
mod notation;
mod operation_inputs;
mod operations;
mod requirements;
mod substitution;
#[cfg(test)]
mod tests;
mod types;
mod values;
mod written;

use tela_text::collections::{HashMap, HashSet};
use tela_text::{Severity, Span};
use tela_tosca::diagnostic::{Diagnostic, FixAction, Rule, SuggestedFix};
use tela_tosca::orchestrator::{Limit, Orchestrator};
use tela_tosca::topology::{Access, SemanticModel};
use tela_tosca::types::Property;
use tela_yaml::{Path, Value};

use crate::Report;

/// Adds the target's refusals to a report, and gives the other diagnostics the severity that they have for that tool.
pub(super) fn apply(model: SemanticModel, report: &mut Report) {
    let Some(target) = model.types.scope.project.target(&model.entry().path) else {
        return;
    };
    // Whether a type can be changed for one template depends on all the others.
    model.topology.log(Access::Everything);

    let checker = TargetChecker::new(model, target);
    for diagnostic in report.iter_mut() {
        if diagnostic.rule == Rule::MissingArtifact && target.has(Limit::ArtifactsPresent) {
            diagnostic.rule = Rule::Target;
            diagnostic.severity = Severity::Error;
            diagnostic.message += &format!(", and {} refuses a service without it", target.label);
        } else if checker.is_about_optional_property(diagnostic) {
            diagnostic.severity = Severity::Warning;
        }
    }

    let refusals = checker.run();
    // The rules may already warn of the same notation.
    let refused: HashSet<Span> = refusals.iter().map(|refusal| refusal.span).collect();
    report.retain(|diagnostic| {
        let is_about_notation = matches!(diagnostic.rule, Rule::LooseGrammar | Rule::ValueType);
        !(is_about_notation && refused.contains(&diagnostic.span))
    });
    report.extend(refusals);
}

/// What a tool would refuse in a service, whichever target the project names. Text that aliases share is reported for each
/// of its uses.
pub fn refusals(model: SemanticModel, target: &'static Orchestrator) -> Vec<Diagnostic> {
    TargetChecker::new(model, target).run()
}

struct TargetChecker<'a> {
    model: SemanticModel<'a>,
    target: &'static Orchestrator,
    /// Every definition of a property, an attribute or a parameter, by the span of its name.
    properties_by_name: HashMap<Span, &'a Property>,
    report: Report,
}

impl<'a> TargetChecker<'a> {
    fn new(model: SemanticModel<'a>, target: &'static Orchestrator) -> Self {
        Self {
            model,
            target,
            properties_by_name: model.index.properties_by_span(),
            report: Report::new(),
        }
    }

    fn run(mut self) -> Report {
        let is_version_known = self.check_files();
        // The notation of another version has to be rewritten as a whole, which an export does.
        if is_version_known {
            for file in self.model.types.scope.files() {
                for written in written::sections_of(file) {
                    if self.target.has(Limit::IgnoresTriggersOfTypes) && written.is_in_trigger_of_type() {
                        continue;
                    }
                    self.check_keynames(&written);
                    self.check_notation(&written);
                }
            }
            self.check_type_names();
            self.check_input_types();
            self.check_redefinitions();
            self.check_relationships();
            self.check_undeclared_inputs();
            self.check_hosts();
            self.check_values();
            self.check_inputs_of_implementations();
        }
        self.check_properties();
        self.check_requirement_counts();
        self.check_addresses();
        self.check_unset_inputs();
        self.check_operations();
        self.report
    }

    /// An error whose message is the name of the target followed by `predicate`.
    fn refusal(&self, span: Span, predicate: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(
            Rule::Target,
            span,
            format!("{} {}", self.target.label, predicate.as_ref()),
        )
    }
}

/// A fix that only changes the notation.
fn respelling(title: impl Into<String>, path: Path, value: Value) -> SuggestedFix {
    SuggestedFix {
        is_safe: true,
        ..adaptation(title, vec![(path, Some(value))])
    }
}

/// A fix that may change a definition, and keeps what is deployed.
fn adaptation(title: impl Into<String>, changes: Vec<(Path, Option<Value>)>) -> SuggestedFix {
    SuggestedFix {
        title: title.into(),
        is_safe: false,
        action: FixAction::Adapt(changes),
    }
}
