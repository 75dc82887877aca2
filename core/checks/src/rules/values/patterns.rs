//! A regular expression cannot be read or applied. It is reported whether or not any value has to match it.

use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{PatternError, PatternMatcher};
use tela_yaml::Name;

use crate::Report;

/// Checks the patterns of `$matches`. The `pattern` constraint of 1.x is checked with the other constraints.
pub(crate) fn check_call(model: SemanticModel, call: &Call, report: &mut Report) {
    if call.name.as_str() == "$matches"
        && let [_, argument] = call.arguments
        && Call::from_node(argument, model.version_at(argument.span())).is_none()
        && let Some(pattern) = argument.name()
    {
        report.extend(invalid_pattern(model, &pattern));
    }
}

pub(super) fn invalid_pattern(model: SemanticModel, pattern: &Name) -> Option<Diagnostic> {
    let span = pattern.span();
    // Nothing is reported in a built-in file, and compiling its patterns would slow down every check.
    if model.types.scope.file(span.file).is_builtin() {
        return None;
    }

    match PatternMatcher::error(pattern)? {
        PatternError::Malformed(reason) => {
            let error = Diagnostic::error(Rule::InvalidConstraint, span, format!("this pattern {reason}"));
            Some(error.warning_if_lenient(model.language_at(span)))
        }
        PatternError::Unsupported => {
            let message = "Tela cannot apply this pattern, so values are not checked against it";
            Some(Diagnostic::warning(Rule::InvalidConstraint, span, message))
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_pattern_is_applied_or_reported() {
        assert_problems(indoc! {r"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                a: { type: string, constraints: [pattern: '[a-'] }  #! invalid-constraint (warning): this pattern has a `[` with no `]`
                b: { type: string, constraints: [pattern: '\X+'] }  #! invalid-constraint (warning): Tela cannot apply this pattern, so values are not checked against it
                c: { type: string, default: ab, constraints: [pattern: '(?!a).*'] }  #! value-constraint: `c` is ab, but must match the pattern `(?!a).*`
        "});
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Word: { derived_from: string, validation: { $matches: [$value, '(a|b'] } }  #! invalid-constraint: this pattern has a `(` with no `)`
        "});
    }
}
