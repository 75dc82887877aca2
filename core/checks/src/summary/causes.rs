//! Groups the diagnostics that have one cause, such as ten uses of the same undefined type.

use std::collections::HashMap;

use tela_text::{FileId, Severity};
use tela_tosca::diagnostic::{Diagnostic, Rule};

/// The diagnostics that have one cause. The list of problems shows them as one entry.
pub struct DiagnosticGroup {
    /// The diagnostic that represents the group.
    pub first: Diagnostic,
    /// The other diagnostics, which say the same about other places.
    pub repeats: Vec<Diagnostic>,
}

/// Everything but the place that a reader sees of a diagnostic in the list of problems.
///
/// Diagnostics with the same key would be identical lines in that list, so they are shown as one. The message is only
/// compared with other messages here; nothing is looked up by its wording.
#[derive(PartialEq, Eq, Hash)]
struct RepetitionKey {
    /// The file of the diagnostic. It is `None` for a missing import, which is one problem for all files that need it.
    file: Option<FileId>,
    rule: Rule,
    severity: Severity,
    message: String,
}

impl RepetitionKey {
    /// Returns `None` for a diagnostic that is never grouped.
    ///
    /// Equal warnings come from one way of writing, and equal unknown names from one missing definition. Other errors
    /// stay apart: two wrong values are two mistakes, however alike they are. So are two places that break a house rule.
    fn of(diagnostic: &Diagnostic) -> Option<Self> {
        let is_unknown_name = matches!(
            diagnostic.rule,
            Rule::UnknownType | Rule::UnknownInput | Rule::UnknownTemplate
        );
        if (diagnostic.severity != Severity::Warning && !is_unknown_name) || diagnostic.rule == Rule::HouseRule {
            return None;
        }
        Some(Self {
            file: (diagnostic.rule != Rule::MissingImport).then_some(diagnostic.span.file),
            rule: diagnostic.rule,
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
        })
    }
}

/// Groups diagnostics by their cause. The groups are in the order of their first diagnostics.
pub(super) fn by_cause(diagnostics: Vec<Diagnostic>) -> Vec<DiagnosticGroup> {
    let mut groups: Vec<DiagnosticGroup> = Vec::new();
    let mut positions: HashMap<RepetitionKey, usize> = HashMap::new();
    for diagnostic in diagnostics {
        if let Some(key) = RepetitionKey::of(&diagnostic) {
            if let Some(&position) = positions.get(&key) {
                groups[position].repeats.push(diagnostic);
                continue;
            }
            positions.insert(key, groups.len());
        }
        groups.push(DiagnosticGroup {
            first: diagnostic,
            repeats: Vec::new(),
        });
    }
    groups
}
