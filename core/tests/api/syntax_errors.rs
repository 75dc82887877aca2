//! A file with a syntax error, such as a half-typed line, still has its graph, its other problems and completion. But
//! nothing may rewrite it.

use indoc::indoc;
use tela_core::{Analysis, Cursor, Edit, EditError, Project, Reach};

use crate::harness::{NONE, edges, node_names, problem_rules, project_of, strings};

/// Well-formed YAML with one other problem, the misspelt `propertys`.
const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    imports:
      - types.yaml
    node_types:
      App:
        derived_from: tosca.nodes.SoftwareComponent
        properties:
          port:
            type: integer
    topology_template:
      inputs:
        port:
          type: integer
      node_templates:
        server:
          type: Machine
        app:
          type: App
          properties:
            port: { get_input: port }
          requirements:
            - host: server
        broken:
          type: tosca.nodes.Compute
          propertys: {}
      groups:
        all:
          type: tosca.groups.Root
          members: [server, app]
"};

const MACHINE_TYPE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Machine:
        derived_from: tosca.nodes.Compute
"};

fn project_with_types(text: &str) -> Project {
    project_of(&[("main.yaml", text), ("types.yaml", MACHINE_TYPE)])
}

fn analyse(text: &str) -> Analysis {
    project_with_types(text).analyse("main.yaml").unwrap()
}

#[test]
fn the_graph_and_the_other_problems_are_still_there() {
    let analysis = analyse(&SERVICE.replace("{ get_input: port }", "{ get_input: "));
    assert_eq!(problem_rules(&analysis), ["yaml-syntax", "unknown-keyname"]);

    assert_eq!(node_names(&analysis), ["server", "app", "broken"]);
    assert_eq!(edges(&analysis), ["app host server"]);
}

#[test]
fn a_syntax_error_on_any_line_causes_no_other_problem() {
    let valid = SERVICE.replace("      propertys: {}\n", "");
    assert_eq!(problem_rules(&analyse(&valid)), NONE);
    // Without its first line, the file is not TOSCA.
    for broken_line in 1..valid.lines().count() {
        let mut lines: Vec<String> = valid.lines().map(str::to_owned).collect();
        lines[broken_line] += " a: b: [";
        let analysis = analyse(&lines.join("\n"));
        assert_eq!(problem_rules(&analysis), ["yaml-syntax"], "{}", lines[broken_line]);
        assert!(
            !analysis.is_readable() && analysis.graph().is_some(),
            "{}",
            lines[broken_line]
        );
    }
}

#[test]
fn the_imports_are_still_read() {
    let mut project = project_with_types(&SERVICE.replace("type: App", "type: \"App"));
    project.remove("types.yaml");
    assert_eq!(project.paths_to_read("main.yaml"), ["types.yaml"]);
}

#[test]
fn completion_and_definitions_work_on_other_lines() {
    let analysis = analyse(&SERVICE.replace("type: App", "type: \"App"));
    let on_type_name = Cursor::new("main.yaml", 16, 14);
    assert!(
        analysis
            .completions(&on_type_name)
            .iter()
            .any(|completion| completion.label == "Machine")
    );
    assert_eq!(analysis.definition(&on_type_name).unwrap().file, "types.yaml");
}

#[test]
fn the_file_cannot_be_edited_flattened_or_fixed() {
    let analysis = analyse(&SERVICE.replace("type: App", "type: [App"));
    assert!(!analysis.is_readable());
    let duplicate = Edit::Duplicate(strings(&["server"]));
    assert_eq!(analysis.edit(&duplicate, Reach::Ask), Err(EditError::Unreadable));
    assert_eq!(
        analysis.flatten().unwrap_err().message,
        "the file cannot be read; fix its YAML first"
    );

    let misspelling_has_fix = |analysis: &Analysis| {
        let mut problems = analysis.problems().into_iter();
        problems
            .find(|problem| problem.rule == "unknown-keyname")
            .unwrap()
            .fix
            .is_some()
    };
    assert!(misspelling_has_fix(&analyse(SERVICE)));
    assert!(!misspelling_has_fix(&analysis));
    assert!(analysis.problems().iter().all(|problem| problem.fix.is_none()));
}

#[test]
fn a_cursor_may_be_in_an_imported_file() {
    let usages = analyse(SERVICE).usages(&Cursor::new("types.yaml", 3, 4));
    let mut places: Vec<(&str, usize)> = usages
        .iter()
        .map(|usage| (usage.region.file.as_str(), usage.region.start.line))
        .collect();
    places.sort();
    assert_eq!(places, [("main.yaml", 16), ("types.yaml", 3)]);
}
