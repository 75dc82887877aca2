//! Docker Compose designs: importing, editing, cards, rehearsing and exporting. The command's tests have Compose read them.

use tela_core::compose::import_compose;
use tela_core::rehearsal::{Mark, Outcome, Scenario, ScenarioKind};
use tela_core::{Analysis, NameKind};

use crate::harness::*;

#[track_caller]
fn import(compose: &str) -> String {
    let import = import_compose("compose.yaml", &compose.into()).unwrap();
    assert_eq!(import.meaning_changes, [], "for:\n{compose}");
    import.source.text().to_owned()
}

/// Analyses a file that imports the profile, given what follows the import.
fn design(rest: &str) -> Analysis {
    analyse_text(&format!(
        "tosca_definitions_version: tosca_2_0\nimports: [profile: tela.compose:1.0]{rest}"
    ))
}

#[track_caller]
fn refusals(analysis: &Analysis) -> Vec<String> {
    analysis
        .export_compose()
        .unwrap_err()
        .into_iter()
        .map(|refusal| refusal.message)
        .collect()
}

#[test]
fn references_are_relationships_and_variables_are_inputs() {
    let tosca = import(
        "# The shop
services:
  web:
    image: nginx:${TAG:-1.27}  # pinned
    depends_on:
      # Wait for it.
      db: { condition: service_healthy }
  db:
    image: postgres
    environment: [USER=shop]
    volumes: ['db:/data']
volumes:
  db:
",
    );
    assert_eq!(
        tosca,
        "# The shop
tosca_definitions_version: tosca_2_0

imports:
  - profile: tela.compose:1.0
    namespace: compose

service_template:
  inputs:
    TAG: { type: string, default: '1.27' }

  node_templates:
    web:
      type: compose:Service
      properties:
        image: { $concat: ['nginx:', { $get_input: TAG }] }  # pinned
      requirements:
        # Wait for it.
        - depends_on:
            node: db
            relationship: { properties: { condition: service_healthy } }

    db:
      type: compose:Service
      properties:
        image: postgres
        environment:
          USER: shop
      requirements:
        - volume:
            node: db_volume
            relationship: { properties: { target: /data } }
      metadata: { compose_lists: [environment] }

    db_volume:
      type: compose:Volume
      properties:
        compose_key: db
"
    );
}

#[test]
fn a_drawn_dependency_and_a_rename_reach_the_export() {
    let compose = "services:\n  web:\n    image: a\n    depends_on: [db]\n  db:\n    image: b\n    environment: { URL: $URL }\n  cache:\n    image: c\n";
    let mut project = TestProject::with_main(&import(compose));
    project.edit(&connect("web", "depends_on", "cache"));
    project.edit(&rename(NameKind::Node, "db", "store"));
    project.edit(&rename(NameKind::Input, "URL", "ADDRESS"));

    let exported = parse_yaml(&project.analyse().export_compose().unwrap().text);
    let expected = "services: { web: { image: a, depends_on: [store, cache] }, store: { image: b, environment: { URL: $ADDRESS } }, cache: { image: c } }";
    assert_eq!(exported, parse_yaml(expected));
}

#[test]
fn a_recorded_notation_never_changes_an_edited_value() {
    let tosca = import("services:\n  a:\n    image: a\n    environment: { VERSION: 1.5, END: a$ }\n");
    let edited = replaced(&tosca, &[("'1.5'", "'1.10'"), ("END: a$", "END: a$b")]);
    let exported = analyse_text(&edited).export_compose().unwrap().text;
    assert_contains(&exported, &["VERSION: '1.10'", "END: a$$b"]);
}

#[test]
fn random_files_come_back_the_same() {
    let texts = [
        "a",
        "80",
        "'80'",
        "1.10",
        "true",
        "~",
        "''",
        "a b",
        "'$A'",
        "'${A}b'",
        "'$$A'",
        "'${B:-$A}'",
        "'${A?x}'",
        "'5$'",
        "'a=b'",
        "'#'",
        "2024-01-31",
        "\"a\\n\\n\"",
    ];
    let values = ["{}", "[]", "%", "[%, %]", "{ A: %, B: % }", "{ context: %, x: [%] }"];
    let keys = [
        "image",
        "command",
        "environment",
        "labels",
        "build",
        "healthcheck",
        "expose",
        "env_file",
        "volumes",
        "secrets",
        "links",
        "mounts",
        "other_keys",
        "command_list",
        "x-y",
    ];
    let mut rng = SeededRng::new();
    for _ in 0..400 {
        let first = rng.below(keys.len() - 1);
        let mut compose = "services:\n  a:\n".to_owned();
        for key in &keys[first..first + 2] {
            let parts = rng.pick(&values).split('%').map(str::to_owned);
            let value = parts.reduce(|text, part| text + rng.pick(&texts) + &part).unwrap();
            compose += &format!("    {key}: {value}\n");
        }
        // A list of names refers to nodes that the file must have.
        compose += "  '80': { image: a }\n  '2024-01-31': { image: a }\nsecrets: { a: { file: a }, '80': { file: a }, '2024-01-31': { file: a } }\n";
        import(&compose);
    }
}

#[test]
fn what_cannot_be_imported_is_refused_at_its_line() {
    for (compose, line, message) in [
        ("services:\n  a: [\n", 2, ""),
        ("services:\n  a: nginx\n", 2, "the service `a` must be a map"),
        ("services:\n  a: {}\n  a: {}\n", 3, ""),
        ("services:\n  a b: {}\n", 2, "only letters, digits"),
        (
            "services:\n  a: # !\n    ports: !reset []\n",
            3,
            "only when files are merged",
        ),
        ("jobs: {}\n", 1, "no Compose file"),
    ] {
        let error = import_compose("compose.yaml", &compose.into()).unwrap_err();
        assert_eq!(error.region.start.line, line, "{compose}");
        assert_contains(&error.message, &[message]);
    }
}

#[test]
fn an_undeclared_volume_is_a_problem_whose_fix_declares_it() {
    let mut project = TestProject::with_main(&import("services:\n  db:\n    image: a\n    volumes: ['db:/data']\n"));
    let problems = project.analyse().problems();
    assert_eq!(problem_rules(&project.analyse()), ["undeclared-volume"]);

    project.edit(&tela_core::Edit::Fix(problems[0].fix.clone().unwrap()));
    project.assert_no_errors("main.yaml");
    assert_contains(
        &project.analyse().export_compose().unwrap().text,
        &["- db:/data", "volumes:\n  db: {}"],
    );
}

#[test]
fn an_empty_service_is_offered_the_profile_and_its_first_node_imports_it() {
    let mut project = TestProject::with_main(include_str!("../../../public/starters/blank-2.0/service.yaml"));
    let offers_compose = |project: &TestProject| {
        project
            .analyse()
            .node_types()
            .iter()
            .any(|entry| entry.name == "compose:Service")
    };
    assert!(offers_compose(&project));
    project.edit(&add_node("compose:Volume"));
    assert_contains(
        project.text("main.yaml"),
        &["profile: tela.compose:1.0\n    namespace: compose"],
    );
    project.assert_no_errors("main.yaml");

    let mut other = TestProject::with_main(include_str!("../../../public/starters/blank-2.0/service.yaml"));
    other.edit(&add_node("Compute"));
    assert!(!offers_compose(&other));
}

#[test]
fn a_card_shows_the_image_and_the_ports() {
    let compose = "services:\n  a: { image: 'ghcr.io/acme/redis:${TAG}', ports: ['${PORT:-53}:53/tcp', '53:53/udp', 9000] }\n  b: { build: ./b }\n";
    let graph = analyse_text(&import(compose)).graph().unwrap();
    assert_eq!(graph.nodes[0].details, ["acme/redis:${TAG}", "53:53, 9000"]);
    assert_eq!(graph.nodes[1].details, ["built from ./b"]);
    assert!(graph.nodes[0].logo.is_some() && graph.nodes[1].logo.is_none());
}

#[test]
fn a_rehearsal_follows_the_conditions_of_depends_on() {
    let analysis = analyse_text(&import(
        "services:
  db: { image: a }
  strict: { image: a, depends_on: [db] }
  lenient: { image: a, depends_on: { db: { condition: service_started, required: false } } }
  follower: { image: a, depends_on: { db: { condition: service_started, restart: true } } }
  copy: { extends: db }
",
    ));
    let outcomes = |kind, mark| -> Vec<Outcome> {
        let scenario = Scenario {
            kind,
            marks: [("db".to_owned(), mark)].into(),
        };
        let nodes = analysis.rehearse(&scenario, None).node_outcomes;
        ["strict", "lenient", "follower", "copy"]
            .map(|name| nodes.iter().find(|node| node.name == name).unwrap().outcome)
            .into()
    };
    use Outcome::{Applied, Refreshed, Skipped, Unchanged};
    assert_eq!(
        outcomes(ScenarioKind::Deployment, Mark::Failing),
        [Skipped, Applied, Skipped, Applied]
    );
    assert_eq!(
        outcomes(ScenarioKind::Update, Mark::Changed),
        [Unchanged, Unchanged, Refreshed, Unchanged]
    );
}

#[test]
fn derived_types_copies_and_relationship_templates_are_written_out() {
    let analysis = design(
        "
node_types:
  Postgres:
    derived_from: Service
    properties:
      release: { type: integer, default: 16 }
      image: { required: true, default: { $concat: ['postgres:', $get_property: [SELF, release]] } }
service_template:
  relationship_templates:
    data: { type: Mounts, properties: { target: /data } }
  node_templates:
    old: { type: Postgres, properties: { release: 15 }, requirements: [volume: { node: d, relationship: data }] }
    new: { copy: old, properties: { release: 17 }, requirements: [] }
    d: { type: Volume }
  outputs:
    release: { value: { $get_property: [new, release] } }
",
    );
    let export = analysis.export_compose().unwrap();
    // Compose would take the short `d:/data` for a path on a Windows drive.
    let expected = "{ services: { old: { image: 'postgres:15', volumes: [{ type: volume, source: d, target: /data }] }, new: { image: 'postgres:17' } }, volumes: { d: {} } }";
    assert_eq!(parse_yaml(&export.text), parse_yaml(expected));
    assert_contains(
        &analysis.downgrade().unwrap_err().to_string(),
        &["as a Compose file instead"],
    );
    assert_eq!(
        export.left_out[0].message,
        "Compose has no place for the output `release`"
    );
}

#[test]
fn each_node_that_compose_cannot_express_is_named() {
    let analysis = design(
        "
node_types:
  Machine: {}
service_template:
  inputs:
    my-tag: { type: string }
  node_templates:
    fine: { type: Service, properties: { image: a } }
    machine: { type: Machine }
    many: { type: Service, count: 2, properties: { image: a } }
    computed: { type: Service, properties: { image: { $token: [a b, ' ', 0] } } }
    endless: { type: Service, properties: { other_keys: { a: [$get_property: [SELF, other_keys]] } } }
    tagged: { type: Service, properties: { image: { $get_input: my-tag } } }
    open: { type: Service, properties: { image: a }, requirements: [depends_on: Service] }
",
    );
    assert_eq!(
        refusals(&analysis),
        [
            "`machine` cannot be exported: its type `Machine` is not one of the profile for Compose",
            "`many` cannot be exported: Compose has no `count`. A service takes `scale` under `other_keys`",
            "`computed` cannot be exported: Compose has nothing like `$token`",
            "`endless` cannot be exported: this value depends on itself",
            "`tagged` cannot be exported: the input `my-tag` needs a name of letters, digits and `_` to be a variable",
            "`open` cannot be exported: the target of its `depends_on` is no service of this design",
        ]
    );
}
