//! A file with a syntax error still has its graph, its other problems and completion, and nothing can rewrite it.

use indoc::indoc;
use tela_core::{Analysis, Cursor, Edit, EditError, Project, Reach};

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

const TYPES: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Machine:
        derived_from: tosca.nodes.Compute
"};

fn project(text: &str) -> Project {
    let mut project = Project::new();
    project.insert("main.yaml", text);
    project.insert("types.yaml", TYPES);
    project
}

fn analyse(text: &str) -> Analysis {
    project(text).analyse("main.yaml").unwrap()
}

fn rules(analysis: &Analysis) -> Vec<String> {
    analysis.problems().into_iter().map(|problem| problem.rule).collect()
}

#[test]
fn the_graph_and_the_other_problems_carry_on() {
    let analysis = analyse(&SERVICE.replace("{ get_input: port }", "{ get_input: "));
    assert_eq!(rules(&analysis), ["yaml-syntax", "unknown-keyname"]);

    let graph = analysis.graph().unwrap();
    let names: Vec<&str> = graph.nodes.iter().map(|node| node.name.as_str()).collect();
    assert_eq!(names, ["server", "app", "broken"]);
    assert_eq!(graph.edges.len(), 1);
}

#[test]
fn a_broken_line_anywhere_causes_no_problem_but_its_own() {
    let valid = SERVICE.replace("      propertys: {}\n", "");
    assert_eq!(rules(&analyse(&valid)), [""; 0]);
    // Without its first line, the file is not TOSCA.
    for broken_line in 1..valid.lines().count() {
        let mut lines: Vec<String> = valid.lines().map(str::to_owned).collect();
        lines[broken_line] += " a: b: [";
        let analysis = analyse(&lines.join("\n"));
        assert_eq!(rules(&analysis), ["yaml-syntax"], "{}", lines[broken_line]);
        assert!(analysis.graph().is_some(), "{}", lines[broken_line]);
    }
}

#[test]
fn the_imports_are_still_asked_for() {
    let mut project = project(&SERVICE.replace("type: App", "type: \"App"));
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
fn nothing_rewrites_the_file_without_its_skipped_lines() {
    let analysis = analyse(&SERVICE.replace("type: App", "type: [App"));
    assert!(!analysis.is_readable());
    let duplicate = Edit::Duplicate(vec!["server".into()]);
    assert_eq!(analysis.edit(&duplicate, Reach::Ask), Err(EditError::Unreadable));
    assert!(analysis.flatten().is_err());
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
