//! The settings file, `tela.yaml`: reading it, applying it, and changing it.

use indoc::indoc;
use tela_core::settings::{turn_rule_off, turn_rule_on};
use tela_core::{Edit, PickedFiles, Project, Reach, Source};

use crate::harness::{NONE, design_of, project_of};

/// A service with an unknown directive, which is a warning, and an unknown property, which is an error.
const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      node_templates:
        vm: { type: Compute, directives: [ours], properties: { colour: red } }
"};

/// Each problem as `SEVERITY RULE`.
fn problems(project: &Project, entry: &str) -> Vec<String> {
    let problems = project.analyse(entry).unwrap().problems();
    problems
        .iter()
        .map(|problem| format!("{:?} {}", problem.severity, problem.rule))
        .collect()
}

/// Each problem of a settings file as `LINE: MESSAGE`.
fn mistakes(settings: &str) -> Vec<String> {
    let problems = project_of(&[("tela.yaml", settings)])
        .analyse("tela.yaml")
        .unwrap()
        .problems();
    problems
        .iter()
        .map(|problem| format!("{}: {}", problem.region.start.line, problem.message))
        .collect()
}

#[test]
fn the_stored_format_opens() {
    let project = project_of(&[("shop/tela.yaml", include_str!("../stored/tela-1.yaml"))]);
    assert_eq!(problems(&project, "shop/tela.yaml"), NONE);
    let settings = project.settings("shop/eu/main.yaml");
    assert_eq!(settings.profiles().collect::<Vec<_>>(), ["profiles"]);
    assert_eq!(settings.dialect(), Some("winery"));
    assert_eq!(settings.rules_off().collect::<Vec<_>>(), ["unknown-directive"]);
    let paths = [
        "shop/drafts/a/b.yaml",
        "shop/eu/x.old.yaml",
        "shop/x.old.yaml",
        "shop/eu/drafts/b.yaml",
        "drafts/b.yaml",
    ];
    assert_eq!(
        paths.map(|path| settings.excludes(path)),
        [true, true, true, false, false]
    );
}

#[test]
fn the_nearest_settings_give_each_rule_its_level() {
    let project = project_of(&[
        (
            "tela.yaml",
            "tela: 1\nrules: { unknown-directive: off, unknown-property: warning }",
        ),
        ("a/b/main.yaml", SERVICE),
        ("c/tela.yaml", "tela: 1\nrules: { unknown-directive: error }"),
        ("c/main.yaml", SERVICE),
    ]);
    assert_eq!(problems(&project, "a/b/main.yaml"), ["Warning unknown-property"]);
    assert_eq!(
        problems(&project, "c/main.yaml"),
        ["Error unknown-directive", "Error unknown-property"]
    );
}

#[test]
fn a_style_rule_is_on_once_the_settings_give_it_a_level() {
    let service = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          node_templates:
            vm: { type: Compute }
            db:
              type: DBMS
              properties: { root_password: { get_attribute: [vm, private_address] } }
              requirements: [host: vm]
    "};
    let project = project_of(&[
        ("main.yaml", service),
        ("tela.yaml", "tela: 1\nrules: { attribute-in-property: error }"),
    ]);
    assert_eq!(problems(&project, "main.yaml"), ["Error attribute-in-property"]);
}

#[test]
fn the_rule_that_says_why_a_file_is_not_checked_cannot_be_turned_off() {
    let project = project_of(&[
        ("main.yaml", "a: 1"),
        ("tela.yaml", "tela: 1\nrules: { tosca-version: off }"),
    ]);
    assert_eq!(problems(&project, "main.yaml"), ["Error tosca-version"]);
}

#[test]
fn each_mistake_in_the_settings_is_reported_at_its_line() {
    let settings = indoc! {"
        tela: 1
        profile: [lib]
        exclude: ['!keep', { a: b }]
        target: opera
        rules:
          unknown-typ: off
          unknown-type: never
          yaml-syntax: off
    "};
    assert_eq!(
        mistakes(settings),
        [
            "2: there is no setting `profile`",
            "3: this glob is not applied: `!` cannot bring back what is excluded",
            "3: expected text, not a map",
            "4: there is no target `opera`",
            "6: there is no rule `unknown-typ`",
            "7: `unknown-type` takes `off`, `warning` or `error`, but this is the string `never`",
            "8: the rule `yaml-syntax` cannot be changed, since it tells what Tela could not read",
        ]
    );
    assert_eq!(mistakes(""), ["1: the settings must start with the line `tela: 1`"]);
}

#[test]
fn settings_that_cannot_be_read_are_reported_and_not_applied() {
    for (settings, rule) in [("tela: 2\n", "Error settings"), ("tela: [1\n", "Error yaml-syntax")] {
        let settings = format!("{settings}rules: {{ unknown-property: off }}");
        let project = project_of(&[("main.yaml", SERVICE), ("tela.yaml", &settings)]);
        assert_eq!(
            problems(&project, "main.yaml"),
            ["Warning unknown-directive", "Error unknown-property", rule]
        );
    }
}

#[test]
fn a_misspelt_setting_has_a_fix() {
    let project = project_of(&[("main.yaml", SERVICE), ("tela.yaml", "tela: 1\nrule: {}\n")]);
    let analysis = project.analyse("main.yaml").unwrap();
    let fix = analysis.problems().pop().unwrap().fix.unwrap();
    let change = analysis.edit(&Edit::Fix(fix), Reach::All).unwrap();
    assert_eq!(
        change.map_files(|_, edit| edit.source()).files,
        [("tela.yaml".to_owned(), Source::from("tela: 1\nrules: {}\n"))]
    );
}

#[test]
fn the_settings_are_never_the_entry_file() {
    let entry_among = |files: &[(&str, &str)]| {
        design_of(files)
            .contents
            .texts
            .into_iter()
            .collect::<PickedFiles>()
            .likely_entry()
    };
    assert_eq!(
        entry_among(&[("tela.yaml", "tela: 1 # tosca_definitions_version")]),
        None
    );
    assert_eq!(
        entry_among(&[("tela.yaml", "tela: 1"), ("z/broken.yaml", "[")]).as_deref(),
        Some("z/broken.yaml")
    );
    assert_eq!(entry_among(&[("tela.yaml", SERVICE)]).as_deref(), Some("tela.yaml"));
}

#[test]
fn turning_a_rule_off_creates_the_settings_and_turning_it_on_removes_its_line() {
    let turned_off = turn_rule_off(&design_of(&[("main.yaml", SERVICE)]), "unknown-directive").unwrap();
    assert_eq!(
        turned_off.contents.texts["tela.yaml"].text(),
        "tela: 1\nrules:\n  unknown-directive: off\n"
    );

    let turned_on = turn_rule_on(&turned_off, "unknown-directive").unwrap();
    assert_eq!(turned_on.contents.texts["tela.yaml"].text(), "tela: 1\n");
}

#[test]
fn turning_a_rule_off_keeps_the_comments_and_the_formatting_of_the_settings() {
    let before = "tela: 1\r\n# Ours\r\nrules:\r\n    unknown-type: warning  # for now\r\n";
    let design = design_of(&[("a/main.yaml", SERVICE), ("tela.yaml", before)]);
    let changed = turn_rule_off(&design, "unknown-directive").unwrap();
    assert_eq!(
        changed.contents.texts["tela.yaml"].text(),
        format!("{before}    unknown-directive: off\r\n")
    );
}

#[test]
fn a_tela_yaml_that_is_too_new_or_is_a_service_is_not_changed() {
    let refusal = |files: &[(&str, &str)]| {
        turn_rule_off(&design_of(files), "unknown-type")
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal(&[("main.yaml", SERVICE), ("tela.yaml", "tela: 2")]),
        "`tela.yaml` cannot be read as settings of this release; fix it first"
    );
    assert_eq!(
        refusal(&[("tela.yaml", SERVICE)]),
        "`tela.yaml` holds something other than settings; rename it first"
    );
}
