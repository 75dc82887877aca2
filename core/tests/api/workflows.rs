//! Adding, connecting, reordering and deleting the steps of a workflow, and the forms of a workflow.

use tela_core::{ConnectionStart, Edit, FormValue, Subject, WorkflowEdit};

use crate::harness::{
    NONE, TestProject, assert_contains, assert_contains_words, assert_ends_with, problem_messages, step,
};

const NODES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
    web: { type: WebServer, requirements: [host: vm] }
";

const CHAIN: &str = "  workflows:
    upgrade:
      steps:
        halt:  # first
          target: web
          activities: [call_operation: Standard.stop]
          on_success: [patch]
        patch:
          target: web
          activities: [call_operation: Standard.configure]
          on_success: [resume]
          on_failure: [alarm]
        resume:
          target: web
          activities: [call_operation: Standard.start]
        alarm:
          target: web
          activities: [set_state: error]
";

fn with_chain() -> TestProject {
    TestProject::with_main(&format!("{NODES}{CHAIN}"))
}

fn in_upgrade(edit: WorkflowEdit) -> Edit {
    Edit::Workflow("upgrade".into(), edit)
}

fn port(step: &str, result: &str) -> ConnectionStart {
    ConnectionStart::Requirement {
        node: step.into(),
        name: result.into(),
    }
}

fn add_step(target: &str, after: Option<ConnectionStart>) -> Edit {
    in_upgrade(WorkflowEdit::AddStep {
        target: target.into(),
        after,
    })
}

/// Each transition, with `>` for a success and `!` for a failure.
fn transitions(project: &TestProject) -> String {
    let edges = project.analyse().workflow_graph("upgrade").unwrap().edges;
    let sign = |requirement: &str| if requirement == "on_success" { '>' } else { '!' };
    let mut all = Vec::from_iter(
        edges
            .iter()
            .map(|edge| format!("{}{}{}", edge.source, sign(&edge.requirement), edge.target)),
    );
    all.sort();
    all.join(" ")
}

#[test]
fn a_workflow_grows_from_nothing_through_the_lifecycle_of_its_target() {
    let mut project = TestProject::with_main(NODES);
    project.edit(&in_upgrade(WorkflowEdit::Create));
    project.edit(&add_step("web", None));
    project.edit(&add_step("web", Some(port("create_web", "on_success"))));
    assert_eq!(problem_messages(&project.analyse()), NONE);
    assert_eq!(transitions(&project), "create_web>configure_web");
    assert_ends_with(
        project.text("main.yaml"),
        "        configure_web:\n          target: web\n          activities:\n            - call_operation: Standard.configure\n",
    );
}

#[test]
fn a_step_is_inserted_into_a_transition() {
    let mut project = with_chain();
    let line = ConnectionStart::Relationship {
        source: "halt".into(),
        position: 0,
    };
    project.edit(&add_step("vm", Some(line)));
    assert_eq!(
        transitions(&project),
        "create_vm>patch halt>create_vm patch!alarm patch>resume"
    );
}

#[test]
fn a_transition_may_not_close_a_loop() {
    let mut project = with_chain();
    let targets = project.analyse().step_targets("upgrade", &port("resume", "on_failure"));
    let fitting = targets.nodes.iter().filter(|(_, ports)| ports.is_ok());
    assert_eq!(Vec::from_iter(fitting.map(|(name, _)| name)), ["alarm"]);

    let connect = |to: &str| in_upgrade(WorkflowEdit::Connect(port("resume", "on_failure"), to.into()));
    assert_eq!(Err(project.refusal(&connect("halt"))), targets.nodes["halt"]);
    project.edit(&connect("alarm"));
    assert_eq!(
        transitions(&project),
        "halt>patch patch!alarm patch>resume resume!alarm"
    );
}

#[test]
fn a_step_that_moves_keeps_its_handler_of_failure() {
    let mut project = with_chain();
    project.edit(&in_upgrade(WorkflowEdit::MoveEarlier("patch".into())));
    assert_eq!(transitions(&project), "halt>resume patch!alarm patch>halt");
    assert_eq!(
        project.refusal(&in_upgrade(WorkflowEdit::MoveEarlier("patch".into()))),
        "`patch` waits for the success of no step"
    );
    project.edit(&in_upgrade(WorkflowEdit::MoveLater("patch".into())));
    assert_eq!(transitions(&project), transitions(&with_chain()));
    assert_contains(project.text("main.yaml"), &["halt:  # first"]);
}

#[test]
fn a_rename_follows_into_the_transitions() {
    let mut project = with_chain();
    let rename = |new: &str| {
        in_upgrade(WorkflowEdit::RenameStep {
            old: "patch".into(),
            new: new.into(),
        })
    };
    assert_eq!(project.refusal(&rename("halt")), "there is another step named `halt`");
    project.edit(&rename("mend"));
    project.edit(&in_upgrade(WorkflowEdit::Rename("repair".into())));
    assert_eq!(
        project.text("main.yaml"),
        format!("{NODES}{CHAIN}")
            .replace("patch", "mend")
            .replace("upgrade", "repair")
    );
}

#[test]
fn deleting_a_step_joins_its_neighbours_and_never_makes_a_handler_run_at_the_start() {
    let mut project = with_chain();
    let delete = |names: &[&str]| Edit::Delete(names.iter().map(|name| step("upgrade", name)).collect());
    assert_contains(&project.refusal(&delete(&["patch"])), &["`alarm`"]);
    project.edit(&delete(&["patch", "alarm"]));
    assert_eq!(transitions(&project), "halt>resume");

    let line = Subject::Transition {
        workflow: "upgrade".into(),
        source: "halt".into(),
        position: 0,
    };
    assert_eq!(
        project.edit(&Edit::Delete(vec![line])),
        "`resume` now runs at the start."
    );
    project.edit(&Edit::Delete(vec![Subject::Workflow("upgrade".into())]));
    assert_eq!(project.text("main.yaml"), NODES);
}

#[test]
fn the_form_of_a_step_has_its_target_its_activities_and_what_follows() {
    let (mut project, resume) = (with_chain(), step("upgrade", "resume"));
    project.pick(&resume, &["Step", "target"], "vm");
    project.pick(&resume, &["Activities", "2"], "set state starting");
    project.edit(&Edit::MoveUp(project.slot(&resume, &["Activities", "2"])));
    project.pick(&resume, &["On failure", "else run"], "alarm");
    assert_contains_words(
        project.text("main.yaml"),
        &[
            "resume: target: vm activities: [",
            "set_state: starting",
            "on_failure: [alarm] alarm:",
        ],
    );
    assert_eq!(
        project.analyse().workflow_graph("upgrade").unwrap().nodes[2].type_label,
        "vm: start"
    );
    assert!(project.text("main.yaml").find("starting") < project.text("main.yaml").find("Standard.start"));
    project.assert_no_errors("main.yaml");
}

#[test]
fn the_form_of_a_workflow_has_inputs_outputs_and_preconditions() {
    let (mut project, upgrade) = (with_chain(), Subject::Workflow("upgrade".into()));
    project.add_entry(&upgrade, &["Inputs"], "version");
    project.set(
        &upgrade,
        &["Inputs", "version", "default"],
        FormValue::Text("next".into()),
    );
    project.pick(&upgrade, &["Preconditions", "add a precondition"], "vm");
    project.add_entry(&upgrade, &["Outputs"], "address");
    assert_eq!(problem_messages(&project.analyse()), NONE);
    assert_contains_words(
        project.text("main.yaml"),
        &[
            "inputs: version: type: string default: next",
            "preconditions: - target: vm condition: - state:",
            "outputs: address: [vm, ",
        ],
    );
}

#[test]
fn a_problem_in_a_step_is_about_that_step() {
    let project = TestProject::with_main(&format!("{NODES}{}", CHAIN.replace("Standard.stop", "Standard.stpo")));
    let subjects = Vec::from_iter(project.analyse().problems().into_iter().map(|problem| problem.subject));
    assert_eq!(subjects, [Some(step("upgrade", "halt"))]);
}
