//! When nodes are extracted, the workflow steps on them move into the implementation.

use indoc::indoc;

use super::assert_flattened_has;
use crate::harness::{HEADER_1_3, HEADER_2_0, TestProject, assert_contains, extract, indent, keys};

/// A service with `web` on `vm`, and a workflow `deploy` with this body.
fn project_with_workflow(workflow: &str) -> TestProject {
    let nodes = indoc! {"
        topology_template:
          node_templates:
            vm: { type: Compute }
            web: { type: WebServer, requirements: [host: vm] }
          workflows:
            deploy:
    "};
    let workflow = indent(workflow, 6);
    TestProject::with_main(&format!("{HEADER_1_3}{nodes}{workflow}"))
}

/// The lines under `workflows` in a file, without their indentation.
fn workflows(project: &TestProject, path: &str) -> String {
    let lines = project
        .text(path)
        .lines()
        .skip_while(|line| *line != "  workflows:")
        .skip(1);
    lines
        .map_while(|line| line.strip_prefix("    "))
        .map(|line| format!("{line}\n"))
        .collect()
}

#[test]
fn steps_that_follow_one_another_become_one_operation() {
    let mut project = project_with_workflow(indoc! {"
        steps:
          boot:
            target: vm
            activities: [delegate: deploy]
            on_success: [create]
          create:
            target: web
            activities: [{ call_operation: Standard.create }]
            on_success: [start]
          # It listens from here on.
          start:
            target: web
            activities: [{ call_operation: Standard.start }]
            on_success: [done]
          done:
            target: vm
            activities: [set_state: started]
    "});
    project.edit(&extract(&["web"], "part"));
    let outer = indoc! {"
        deploy:
          steps:
            boot:
              target: vm
              activities: [delegate: deploy]
              on_success: [create]
            create:
              target: part
              activities: [{ call_operation: Steps.deploy_create }]
              on_success: [done]
            done:
              target: vm
              activities: [set_state: started]
    "};
    let inner = indoc! {"
        deploy_create:
          steps:
            create:
              target: web
              activities: [{ call_operation: Standard.create }]
              on_success: [start]
            # It listens from here on.
            start:
              target: web
              activities: [{ call_operation: Standard.start }]
    "};
    assert_eq!(workflows(&project, "main.yaml"), outer);
    assert_eq!(workflows(&project, "part.yaml"), inner);
    assert_contains(
        project.flatten_and_check().source.text(),
        &["inline: part_deploy_create"],
    );
}

#[test]
fn a_step_that_another_leads_to_or_that_fails_in_another_way_starts_a_new_operation() {
    let mut project = project_with_workflow(indoc! {"
        steps:
          create: { target: web, activities: [set_state: created], on_success: [configure] }
          boot: { target: vm, activities: [set_state: started], on_success: [configure] }
          configure: { target: web, activities: [set_state: configured], on_success: [start] }
          start: { target: web, activities: [set_state: started], on_failure: [halt] }
          halt: { target: vm, activities: [set_state: error] }
    "});
    project.edit(&extract(&["web"], "part"));
    let inner = project.analyse_file("part.yaml").resolve();
    assert_eq!(
        keys(&inner.workflows),
        ["deploy_configure", "deploy_create", "deploy_start"]
    );
    assert!(
        project.analyse().resolve().workflows["deploy"].steps["start"]
            .on_failure
            .contains("halt")
    );
    assert_flattened_has(
        project,
        &[
            "inline: part_deploy_create",
            "inline: part_deploy_configure",
            "inline: part_deploy_start",
        ],
    );
}

#[test]
fn a_step_still_gets_the_inputs_of_its_workflow_and_of_the_service() {
    let main = indoc! {"
        interface_types:
          Life:
            operations:
              up: { inputs: { delay: { type: integer }, zone: { type: string } } }
        node_types:
          Thing: { interfaces: { life: { type: Life } } }
        service_template:
          inputs:
            delay: { type: string, default: hidden }
            zone: { type: string, default: north }
          node_templates:
            thing: { type: Thing }
          workflows:
            go:
              inputs: { delay: { type: integer } }
              steps:
                one:
                  target: thing
                  activities:
                    - call_operation:
                        operation: life.up
                        inputs: { delay: { $get_input: delay }, zone: { $get_input: zone } }
    "};
    let mut project = TestProject::with_main(&format!("{HEADER_2_0}{main}"));
    project.edit(&extract(&["thing"], "part"));
    let inner = project.analyse_file("part.yaml").resolve();
    assert_eq!(keys(&inner.inputs), ["zone"]);
    assert_eq!(keys(&inner.workflows["go_one"].inputs), ["delay"]);
    assert_flattened_has(project, &["workflow: part_go_one", "zone: { $get_input: zone }"]);
}

#[test]
fn a_node_with_a_precondition_or_a_step_that_inlines_a_workflow_cannot_be_extracted() {
    let refusal = |workflow: &str| project_with_workflow(workflow).refusal(&extract(&["web"], "part"));
    assert_eq!(
        refusal("preconditions: [{ target: web, condition: [state: [equal: initial]] }]"),
        "the workflow `deploy` has a precondition on `web`, which would be in another service"
    );
    assert_eq!(
        refusal("steps: { again: { target: web, activities: [inline: deploy] } }"),
        "the step `again` on `web` runs another workflow, which would be in another service"
    );
}
