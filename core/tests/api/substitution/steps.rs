//! Workflow steps go with the nodes that are extracted.

use indoc::indoc;
use tela_core::Edit;

use crate::workbench::{V1, V2, Workbench};

fn site(workflow: &str) -> Workbench {
    let nodes = indoc! {"
        topology_template:
          node_templates:
            vm: { type: Compute }
            web: { type: WebServer, requirements: [host: vm] }
          workflows:
            deploy:
    "};
    let workflow: String = workflow.lines().map(|line| format!("      {line}\n")).collect();
    Workbench::new(&[("main.yaml", &format!("{V1}{nodes}{workflow}"))])
}

fn extract(node: &str) -> Edit {
    Edit::Extract {
        nodes: vec![node.to_owned()],
        name: "part".to_owned(),
    }
}

/// The section of the workflows, with no indentation of its own.
fn workflows(bench: &Workbench, path: &str) -> String {
    let lines = bench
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
    let mut bench = site(indoc! {"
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
    bench.edit(&extract("web"));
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
    assert_eq!(workflows(&bench, "main.yaml"), outer);
    assert_eq!(workflows(&bench, "part.yaml"), inner);
    assert!(bench.flatten().source.text().contains("inline: part_deploy_create"));
}

#[test]
fn a_step_that_another_leads_to_or_that_fails_in_another_way_starts_a_new_operation() {
    let mut bench = site(indoc! {"
        steps:
          create: { target: web, activities: [set_state: created], on_success: [configure] }
          boot: { target: vm, activities: [set_state: started], on_success: [configure] }
          configure: { target: web, activities: [set_state: configured], on_success: [start] }
          start: { target: web, activities: [set_state: started], on_failure: [halt] }
          halt: { target: vm, activities: [set_state: error] }
    "});
    bench.edit(&extract("web"));
    let inner = bench.project.analyse("part.yaml").unwrap().resolve();
    assert_eq!(
        Vec::from_iter(inner.workflows.keys()),
        ["deploy_configure", "deploy_create", "deploy_start"]
    );
    assert!(
        bench.analyse().resolve().workflows["deploy"].steps["start"]
            .on_failure
            .contains("halt")
    );
    bench.flatten();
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
    let mut bench = Workbench::new(&[("main.yaml", &format!("{V2}{main}"))]);
    bench.edit(&extract("thing"));
    let inner = bench.project.analyse("part.yaml").unwrap().resolve();
    assert_eq!(Vec::from_iter(inner.inputs.keys()), ["zone"]);
    assert_eq!(Vec::from_iter(inner.workflows["go_one"].inputs.keys()), ["delay"]);
    bench.flatten();
}

#[test]
fn a_precondition_and_a_step_that_runs_another_workflow_cannot_go() {
    let refusal = |workflow: &str| site(workflow).try_edit(&extract("web")).unwrap_err().to_string();
    assert_eq!(
        refusal("preconditions: [{ target: web, condition: [state: [equal: initial]] }]"),
        "the workflow `deploy` has a precondition on `web`, which would be in another service"
    );
    assert_eq!(
        refusal("steps: { again: { target: web, activities: [inline: deploy] } }"),
        "the step `again` on `web` runs another workflow, which would be in another service"
    );
}
