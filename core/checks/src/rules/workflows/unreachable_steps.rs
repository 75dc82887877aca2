//! A workflow step can never run: it waits for itself, or for one step both to succeed and to fail.
//!
//! The steps that only follow such a step are not reported as well.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{SemanticModel, StepGraph, UnreachableReason};

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for workflow in &model.topology.service.workflows {
        let graph = StepGraph::new(workflow);
        for (step, obstacle) in graph.unreachable_reasons().into_iter().enumerate() {
            if let Some(obstacle @ (UnreachableReason::Cycle(_) | UnreachableReason::Contradiction(_))) = obstacle {
                let name = graph.name(step);
                let message = format!(
                    "the step `{name}` can never run, since it {}",
                    graph.explain(step, obstacle)
                );
                let help = "a step waits for every step that names it under `on_success`";
                report.push(Diagnostic::warning(Rule::UnreachableStep, name.span(), message).help(help));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_problems;

    #[test]
    fn a_loop_and_a_join_of_both_branches_never_run_but_a_retry_and_a_clean_up_do() {
        assert_problems(indoc::indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            dsl_definitions: { step: &step { target: vm, activities: [set_state: started] } }
            topology_template:
              node_templates: { vm: { type: Compute } }
              workflows:
                sound:
                  steps:
                    first: { <<: *step, on_success: [try] }
                    try: { <<: *step, on_success: [tidy], on_failure: [try, tidy] }
                    tidy: *step
                flawed:
                  steps:
                    try: { <<: *step, on_success: [end], on_failure: [mend] }
                    mend: { <<: *step, on_success: [end] }
                    end: { <<: *step, on_success: [later] }  #! unreachable-step (warning): the step `end` can never run, since it needs `try` both to succeed and to fail | a step waits for every step that names it under `on_success`
                    later: *step
                    hen: { <<: *step, on_success: [egg] }  #! unreachable-step (warning): the step `hen` can never run, since it waits for `egg`, which comes after it | a step waits for every step that names it under `on_success`
                    egg: { <<: *step, on_success: [hen] }
        "});
    }
}
