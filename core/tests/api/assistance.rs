//! Completion, hover, go to definition and find usages in the YAML editor. In each text, `‸` marks the cursor.

use tela_core::{Cursor, Edit};

use crate::harness::{
    HEADER_1_3, HEADER_2_0, NONE, TestProject, assert_contains, assert_ends_with, assert_starts_with, indent,
    service_file,
};

const NODES: &str = "\
inputs:
  size: { type: integer, default: 3, description: How big. }
node_templates:
  vm:
    type: Machine
  db:
    type: App
  app:
    type: App
";

/// A project whose `main.yaml` is the text without its `‸`, and the cursor at that mark.
fn open_at_cursor(text: &str) -> (TestProject, Cursor) {
    let (before, after) = text.split_once('‸').unwrap();
    let line = before.split('\n').count();
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    (
        TestProject::with_main(&format!("{before}{after}")),
        Cursor::new("main.yaml", line, column),
    )
}

/// A service with [`NODES`], in which the node `app` has some more lines.
fn in_app(lines: &str) -> String {
    service_file(&format!("{NODES}{}", indent(lines, 4)))
}

/// The label of each completion at the cursor.
fn completions(text: &str) -> Vec<String> {
    let (project, cursor) = open_at_cursor(text);
    project
        .analyse()
        .completions(&cursor)
        .into_iter()
        .map(|completion| completion.label)
        .collect()
}

#[test]
fn completion_offers_the_keynames_of_the_version_that_are_not_written_yet() {
    let in_2_0 = completions(&in_app("re‸"));
    let offers = |labels: &[String], keyname: &str| labels.iter().any(|label| label == keyname);
    assert!(
        offers(&in_2_0, "requirements") && offers(&in_2_0, "count"),
        "{in_2_0:?}"
    );
    assert!(!offers(&in_2_0, "type"), "{in_2_0:?}");

    let in_1_3 = completions(&format!(
        "{HEADER_1_3}node_types:\n  A:\n    properties:\n      a:\n        ‸\n"
    ));
    assert!(
        offers(&in_1_3, "constraints") && !offers(&in_1_3, "validation"),
        "{in_1_3:?}"
    );

    assert_eq!(completions("tos‸"), ["tosca_definitions_version"]);
    assert_eq!(completions("tosca_definitions_version: ‸")[0], "tosca_2_0");
}

#[test]
fn completion_offers_the_members_of_the_type() {
    assert_eq!(completions(&in_app("properties:\n  port: 1\n  ‸")), ["note"]);
    assert_eq!(completions(&in_app("properties: { n‸")), ["port", "note"]);
    assert_eq!(
        completions(&in_app("capabilities:\n  http:\n    properties:\n      p‸")),
        ["port"]
    );
    assert_eq!(completions(&in_app("requirements:\n  - ‸")), ["uses", "host"]);
    let operations = completions(&format!(
        "{HEADER_1_3}topology_template:\n  node_templates:\n    a:\n      type: Compute\n      interfaces:\n        Standard:\n          operations:\n            ‸"
    ));
    assert_eq!(operations[..2], ["create", "configure"]);
}

#[test]
fn completing_a_requirement_adds_its_missing_dash() {
    let (project, cursor) = open_at_cursor(&in_app("requirements:\n  ho‸"));
    assert_eq!(project.analyse().completions(&cursor)[1].before, "- host: ");
}

#[test]
fn completion_offers_only_the_types_and_targets_that_fit() {
    assert_eq!(
        completions(&service_file("node_templates:\n  a:\n    type: ‸")),
        ["Machine", "App", "Shop"]
    );
    assert_eq!(completions(&in_app("requirements:\n  - host: ‸")), ["vm", "Machine"]);
    assert_eq!(
        completions(&in_app("requirements:\n  - uses: { node: db, capability: ‸ }")),
        ["admin", "http"]
    );
    assert_eq!(
        completions(&format!(
            "{HEADER_2_0}node_types:\n  A: {{}}\n  B:\n    derived_from: ‸\n  C: {{ derived_from: B }}\n"
        )),
        ["A"]
    );
}

#[test]
fn completion_follows_the_path_of_a_function_before_its_brackets_are_closed() {
    let read = |call: &str| {
        completions(&in_app(&format!(
            "requirements: [host: vm]\nproperties:\n  note: {call}"
        )))
    };
    assert_eq!(read("{ $get_input: ‸"), ["size"]);
    assert_eq!(read("{ $get_property: [‸"), ["SELF", "vm", "db", "app"]);
    assert_eq!(
        read("{ $get_attribute: [vm, \"‸"),
        ["ip", "zone", "CAPABILITY", "RELATIONSHIP"]
    );
    assert_eq!(
        read("{ $get_property: [SELF, RELATIONSHIP, host, CAPABILITY, ‸] }"),
        ["cpus"]
    );

    for started in ["{ $‸", "$‸"] {
        let functions = read(started);
        assert!(functions.contains(&"$concat".into()), "{functions:?}");
        assert!(
            !functions.contains(&"$and".into()),
            "a string is no condition: {functions:?}"
        );
    }
}

#[test]
fn completion_works_with_a_syntax_error_elsewhere_and_with_crlf() {
    let text = in_app("properties:\n  ‸").replace("type: Machine", "type: Machine: : x");
    assert_eq!(completions(&text), ["port", "note"]);
    assert_eq!(
        completions(&in_app("properties:\n  ‸").replace('\n', "\r\n")),
        ["port", "note"]
    );
}

#[test]
fn there_is_no_completion_in_a_comment_or_a_description() {
    assert_eq!(completions(&in_app("# ty‸")), NONE);
    assert_eq!(completions(&in_app("description: a ty‸")), NONE);
}

#[test]
fn no_cursor_position_causes_a_panic() {
    let text = in_app(
        "description: \"é😀\"\nproperties: { note: { $concat: [a, { $get_input: size }] } }\nrequirements:\n- host: vm",
    );
    let analysis = TestProject::with_main(&text).analyse();
    let mut answered = 0;
    // The positions go past the ends of the lines and of the text.
    for line in 0..=text.lines().count() + 2 {
        for column in (0..70).step_by(3) {
            let cursor = Cursor::new("main.yaml", line, column);
            let completions = analysis.completions(&cursor);
            let hover = analysis.hover(&cursor);
            let definition = analysis.definition(&cursor);
            if !completions.is_empty() || hover.is_some() || definition.is_some() {
                answered += 1;
            }
        }
    }
    assert!(answered > 50, "only {answered} positions had an answer");
}

/// The hover at the cursor on one line: its title, its description, and each detail after a `|`.
fn hover(text: &str) -> String {
    let (project, cursor) = open_at_cursor(text);
    let hover = project.analyse().hover(&cursor).unwrap();
    let mut line = format!("{} {}", hover.title, hover.description);
    for (label, detail) in &hover.details {
        line += &format!("| {label} {detail} ");
    }
    line
}

#[test]
fn hovering_gives_the_type_the_description_and_the_value() {
    let property = "properties:\n  po‸rt: { $sum: [1, { $get_input: size }] }";
    assert_eq!(
        hover(&in_app(property)),
        "property `port` | type integer, optional | of App | value 4 "
    );
    let input = property.replace('‸', "").replace("size", "si‸ze");
    assert_eq!(
        hover(&in_app(&input)),
        "input `size` How big.| type integer | default 3 | value 3 "
    );
    assert_ends_with(
        &hover(&in_app("requirements: [ho‸st: vm]")),
        "relationship HostedOn | targets [1, 1] | of App ",
    );
    assert_starts_with(
        &hover(&in_app("direc‸tives: []")),
        "keyname `directives` How the processor",
    );
}

#[test]
fn a_definition_may_be_in_an_import_or_built_in() {
    let file_and_line_of_definition = |text: &str| {
        let (project, cursor) = open_at_cursor(text);
        let region = project.analyse().definition(&cursor).unwrap();
        let line = project
            .text(&region.file)
            .lines()
            .nth(region.start.line - 1)
            .unwrap()
            .trim()
            .to_owned();
        (region.file, line)
    };
    assert_eq!(
        file_and_line_of_definition(&in_app("properties: { no‸te: a }")),
        ("types.yaml".into(), "note: { type: string, required: false }".into())
    );
    let normative = format!("{HEADER_1_3}topology_template:\n  node_templates:\n    a: {{ type: Comp‸ute }}\n");
    assert_eq!(
        file_and_line_of_definition(&normative),
        ("tela:simple-1.3.yaml".into(), "tosca.nodes.Compute:".into())
    );
}

#[test]
fn a_property_is_found_and_renamed_in_every_service_but_others_of_its_name_are_not() {
    let other_service = service_file(
        "node_templates:\n  b: { type: App, properties: { port: 2 }, capabilities: { http: { properties: { port: 3 } } } }",
    );
    let (mut project, cursor) = open_at_cursor(&in_app(
        "properties:\n  po‸rt: 1\n  note: { $concat: [{ $get_property: [SELF, port] }] }",
    ));
    project.files.insert("other.yaml", other_service.as_str());
    let usages: Vec<_> = project
        .analyse()
        .usages(&cursor)
        .into_iter()
        .map(|usage| (usage.region.file, usage.is_definition))
        .collect();
    assert_eq!(
        usages,
        [
            ("types.yaml".into(), true),
            ("main.yaml".into(), false),
            ("main.yaml".into(), false),
            ("other.yaml".into(), false)
        ]
    );

    let rename_to = |name: &str| Edit::RenameAt(cursor.clone(), name.into());
    assert_eq!(project.refusal(&rename_to("note")), "the name `note` is taken");
    assert_eq!(project.edit(&rename_to("listen")), "Renamed `port` in 3 files.");
    assert_eq!(
        project.text("other.yaml"),
        other_service.replace("port: 2", "listen: 2")
    );
    assert_contains(project.text("main.yaml"), &["[SELF, listen]"]);
}
