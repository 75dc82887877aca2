//! Patterns that cannot be applied. Each is reported where it is written, whether or not a value has to match it.

use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::types::{PatternError, Patterns};
use tela_yaml::Name;

use super::{Report, SemanticModel};

/// Checks the patterns of `$matches`. Those of 1.x are checked with the other constraints.
pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for site in &model.topology.sites {
        for call in site.calls(model.types) {
            if let ("$matches", [_, pattern]) = (call.name.as_str(), call.arguments)
                && Call::of(pattern, model.version(pattern.span())).is_none()
            {
                report.extend(pattern.name().and_then(|pattern| fault(model, &pattern)));
            }
        }
    }
}

pub(super) fn fault(model: SemanticModel, pattern: &Name) -> Option<Diagnostic> {
    // Nothing is reported in a built-in file, and compiling its patterns would slow down every check.
    if model.types.scope.file(pattern.span().file).is_builtin() {
        return None;
    }
    Some(match Patterns::error(pattern)? {
        PatternError::Malformed(reason) => Diagnostic::error(
            Rule::InvalidConstraint,
            pattern.span(),
            format!("this pattern {reason}"),
        )
        .tolerated_in(model.language_at(pattern.span())),
        PatternError::Unsupported => Diagnostic::warning(
            Rule::InvalidConstraint,
            pattern.span(),
            "Tela cannot apply this pattern, so values are not checked against it",
        ),
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_pattern_is_applied_or_reported() {
        assert_problems(indoc! {r"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                a: { type: string, constraints: [pattern: '[a-'] }  #! invalid-constraint (warning): this pattern has a `[` with no `]`
                b: { type: string, constraints: [pattern: '\X+'] }  #! invalid-constraint (warning): Tela cannot apply this pattern, so values are not checked against it
                c: { type: string, default: ab, constraints: [pattern: '(?!a).*'] }  #! value-constraint: `c` is ab, which breaks `pattern: '(?!a).*'`
        "});
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Word: { derived_from: string, validation: { $matches: [$value, '(a|b'] } }  #! invalid-constraint: this pattern has a `(` with no `)`
        "});
    }
}
