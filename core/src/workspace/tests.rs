use indoc::indoc;

use super::*;

const MAIN: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      inputs:
        cores: { type: integer, default: 1 }
      node_templates:
        machine: { type: tosca.nodes.Compute, directives: [substitute] }
"};

const IMPLEMENTATION: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    imports: [types.yaml]
    topology_template:
      substitution_mappings:
        node_type: tosca.nodes.Compute
      node_templates:
        vm: { type: Machin }
"};

const TYPES: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Machine: { derived_from: tosca.nodes.Compute }
"};

fn workspace() -> (Workspace, OpenService) {
    let mut workspace = Workspace::new(Project::new());
    for (path, text) in [("main.yaml", MAIN), ("vm.yaml", IMPLEMENTATION), ("types.yaml", TYPES)] {
        workspace.set_file(path, text.into());
    }
    (workspace, OpenService::new("main.yaml"))
}

/// Each problem of a report as `file: rule`.
fn problems(workspace: &mut Workspace, open: &OpenService) -> Vec<String> {
    let problems = workspace.report(open).unwrap().problems;
    problems
        .iter()
        .map(|problem| format!("{}: {}", problem.region.file, problem.rule))
        .collect()
}

#[test]
fn an_analysis_is_kept_until_a_file_changes() {
    let (mut workspace, main) = workspace();
    let first = workspace.analysis(&main).unwrap();
    workspace.set_file("main.yaml", MAIN.into());
    assert!(Arc::ptr_eq(&first, &workspace.analysis(&main).unwrap()));
    workspace.set_file("types.yaml", "".into());
    assert!(!Arc::ptr_eq(&first, &workspace.analysis(&main).unwrap()));
}

#[test]
fn the_problems_of_an_implementation_follow_the_files_that_it_imports() {
    let (mut workspace, main) = workspace();
    assert_eq!(problems(&mut workspace, &main), ["vm.yaml: unknown-type"]);
    workspace.set_file("types.yaml", TYPES.replace("Machine", "Machin").as_str().into());
    assert_eq!(problems(&mut workspace, &main), [""; 0]);
    workspace.change_project(|project| project.remove("types.yaml"));
    assert_eq!(
        workspace.report(&main).unwrap().missing,
        [MissingImport::File("types.yaml".into())]
    );
}

#[test]
fn a_fix_reaches_a_related_service() {
    let (mut workspace, main) = workspace();
    let fix = workspace.report(&main).unwrap().problems[0].fix.clone().unwrap();
    let change = workspace.edit(&main, &Edit::Fix(fix), Reach::Ask).unwrap().unwrap();
    assert_eq!(change.files[0].0, "vm.yaml");
    assert_eq!(change.files[0].1.text(), IMPLEMENTATION.replace("Machin ", "Machine "));
}

#[test]
fn trial_values_apply_to_their_own_service_alone() {
    let (mut workspace, main) = workspace();
    workspace.set_trial_values("main.yaml", TrialValues::in_design(Some("cores: many".into())));
    assert_eq!(
        problems(&mut workspace, &main),
        ["trial values: value-type", "vm.yaml: unknown-type"]
    );
    assert_eq!(
        problems(&mut workspace, &OpenService::new("vm.yaml")),
        ["vm.yaml: unknown-type"]
    );
}
