//! Help with writing YAML. In each text, `‸` stands for the cursor.

use tela_core::{Cursor, Edit};

use crate::workbench::{V1, V2, Workbench, service};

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

fn at(text: &str) -> (Workbench, Cursor) {
    let before = text.split('‸').next().unwrap();
    let cursor = Cursor::new(
        "main.yaml",
        before.split('\n').count(),
        before.rsplit('\n').next().unwrap().encode_utf16().count(),
    );
    (Workbench::new(&[("main.yaml", &text.replace('‸', ""))]), cursor)
}

/// With some more lines of the node `app`.
fn in_app(lines: &str) -> String {
    service(&format!(
        "{NODES}{}",
        lines.lines().map(|line| format!("    {line}\n")).collect::<String>()
    ))
}

fn offers(text: &str) -> Vec<String> {
    let (bench, cursor) = at(text);
    bench
        .analyse()
        .completions(&cursor)
        .into_iter()
        .map(|completion| completion.label)
        .collect()
}

#[test]
fn keynames_are_those_of_the_version_that_are_not_there_yet() {
    let of_2 = offers(&in_app("re‸"));
    assert!(of_2.contains(&"requirements".into()) && of_2.contains(&"count".into()) && !of_2.contains(&"type".into()));
    let of_1 = offers(&format!(
        "{V1}node_types:\n  A:\n    properties:\n      a:\n        ‸\n"
    ));
    assert!(of_1.contains(&"constraints".into()) && !of_1.contains(&"validation".into()));
    assert_eq!(offers("tos‸"), ["tosca_definitions_version"]);
    assert_eq!(offers("tosca_definitions_version: ‸")[0], "tosca_2_0");
}

#[test]
fn members_come_from_the_type() {
    assert_eq!(offers(&in_app("properties:\n  port: 1\n  ‸")), ["note"]);
    assert_eq!(offers(&in_app("properties: { n‸")), ["port", "note"]);
    assert_eq!(
        offers(&in_app("capabilities:\n  http:\n    properties:\n      p‸")),
        ["port"]
    );
    assert_eq!(offers(&in_app("requirements:\n  - ‸")), ["uses", "host"]);
    let operations = offers(&format!(
        "{V1}topology_template:\n  node_templates:\n    a:\n      type: Compute\n      interfaces:\n        Standard:\n          operations:\n            ‸"
    ));
    assert_eq!(operations[..2], ["create", "configure"]);
}

#[test]
fn a_requirement_written_without_its_dash_gets_one() {
    let (bench, cursor) = at(&in_app("requirements:\n  ho‸"));
    assert_eq!(bench.analyse().completions(&cursor)[1].before, "- host: ");
}

#[test]
fn types_and_targets_are_those_that_fit() {
    assert_eq!(
        offers(&service("node_templates:\n  a:\n    type: ‸")),
        ["Machine", "App", "Shop"]
    );
    assert_eq!(offers(&in_app("requirements:\n  - host: ‸")), ["vm", "Machine"]);
    assert_eq!(
        offers(&in_app("requirements:\n  - uses: { node: db, capability: ‸ }")),
        ["admin", "http"]
    );
    assert_eq!(
        offers(&format!(
            "{V2}node_types:\n  A: {{}}\n  B:\n    derived_from: ‸\n  C: {{ derived_from: B }}\n"
        )),
        ["A"]
    );
}

#[test]
fn arguments_follow_the_path_also_before_the_brackets_are_closed() {
    let read = |call: &str| {
        offers(&in_app(&format!(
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
    assert!(read("{ $‸").contains(&"$concat".into()) && !read("$‸").contains(&"$and".into()));
}

#[test]
fn a_broken_line_elsewhere_is_passed_over() {
    let text = in_app("properties:\n  ‸").replace("type: Machine", "type: Machine: : x");
    assert_eq!(offers(&text), ["port", "note"]);
    assert_eq!(
        offers(&in_app("properties:\n  ‸").replace('\n', "\r\n")),
        ["port", "note"]
    );
}

#[test]
fn comments_and_prose_get_nothing() {
    assert_eq!(offers(&in_app("# ty‸")), [""; 0]);
    assert_eq!(offers(&in_app("description: a ty‸")), [""; 0]);
}

#[test]
fn every_place_in_a_text_can_be_asked_about() {
    let text = in_app(
        "description: \"é😀\"\nproperties: { note: { $concat: [a, { $get_input: size }] } }\nrequirements:\n- host: vm",
    );
    let analysis = Workbench::new(&[("main.yaml", &text)]).analyse();
    let places = (0..=text.lines().count() + 2).flat_map(|line| {
        (0..70)
            .step_by(3)
            .map(move |column| Cursor::new("main.yaml", line, column))
    });
    let answered = places.filter(|at| {
        !analysis.completions(at).is_empty() | analysis.hover(at).is_some() | analysis.definition(at).is_some()
    });
    assert!(answered.count() > 50);
}

fn hover(text: &str) -> String {
    let (bench, cursor) = at(text);
    let hover = bench.analyse().hover(&cursor).unwrap();
    hover.details.iter().fold(
        format!("{} {}", hover.title, hover.description),
        |all, (label, text)| format!("{all}| {label} {text} "),
    )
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
    assert!(hover(&in_app("requirements: [ho‸st: vm]")).ends_with("relationship HostedOn | targets [1, 1] | of App "));
    assert!(hover(&in_app("direc‸tives: []")).starts_with("keyname `directives` How the processor"));
}

#[test]
fn a_definition_may_be_in_an_import_or_built_in() {
    let found = |text: &str| {
        let (bench, cursor) = at(text);
        let region = bench.analyse().definition(&cursor).unwrap();
        let line = bench
            .text(&region.file)
            .lines()
            .nth(region.start.line - 1)
            .unwrap()
            .trim()
            .to_owned();
        (region.file, line)
    };
    assert_eq!(
        found(&in_app("properties: { no‸te: a }")),
        ("types.yaml".into(), "note: { type: string, required: false }".into())
    );
    let normative = format!("{V1}topology_template:\n  node_templates:\n    a: {{ type: Comp‸ute }}\n");
    assert_eq!(
        found(&normative),
        ("tela:simple-1.3.yaml".into(), "tosca.nodes.Compute:".into())
    );
}

#[test]
fn a_member_is_found_and_renamed_in_every_service_but_its_namesakes_are_not() {
    let other = service(
        "node_templates:\n  b: { type: App, properties: { port: 2 }, capabilities: { http: { properties: { port: 3 } } } }",
    );
    let (mut bench, cursor) = at(&in_app(
        "properties:\n  po‸rt: 1\n  note: { $concat: [{ $get_property: [SELF, port] }] }",
    ));
    bench.project.insert("other.yaml", other.as_str());
    let files = Vec::from_iter(
        bench
            .analyse()
            .usages(&cursor)
            .into_iter()
            .map(|usage| (usage.region.file, usage.is_definition)),
    );
    assert_eq!(
        files,
        [
            ("types.yaml".into(), true),
            ("main.yaml".into(), false),
            ("main.yaml".into(), false),
            ("other.yaml".into(), false)
        ]
    );

    let refusal = bench
        .try_edit(&Edit::RenameAt(cursor.clone(), "note".into()))
        .unwrap_err();
    assert_eq!(refusal.to_string(), "the name `note` is taken");
    assert_eq!(
        bench.edit(&Edit::RenameAt(cursor.clone(), "listen".into())),
        "Renamed `port` in 3 files."
    );
    assert_eq!(bench.text("other.yaml"), other.replace("port: 2", "listen: 2"));
    assert!(bench.text("main.yaml").contains("[SELF, listen]"));
}
