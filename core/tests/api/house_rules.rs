//! Editing house rules, and how they go together with other edits. `tela-checks` tests what each demand means.

use indoc::indoc;
use tela_core::settings::{HouseRuleText, remove_house_rule, turn_rule_off, write_house_rule};
use tela_core::{Design, Edit, Reach};

use crate::harness::{NONE, analyse_design, design_of, problem_rules};

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      node_templates:
        vm: { type: Compute }
        db:
          type: DBMS
          properties:
            root_password: hunter2
          requirements: [host: vm]
"};

const SETTINGS: &str = indoc! {"
    tela: 1
    house_rules:
      no-passwords:
        for: DBMS  # and what derives from it
        not_literal: [root_password]
"};

fn with_settings() -> Design {
    design_of(&[("main.yaml", SERVICE), ("tela.yaml", SETTINGS)])
}

fn rule(id: &str, values: &[(&str, &str)]) -> HouseRuleText {
    let values = values.iter().map(|&(key, text)| (key.to_owned(), text.to_owned()));
    HouseRuleText {
        id: id.to_owned(),
        values: values.collect(),
    }
}

fn settings_of(design: &Design) -> &str {
    design.contents.texts["tela.yaml"].text()
}

#[test]
fn the_first_rule_creates_the_settings() {
    let condition = "$greater_than: [$get_property: [SELF, port], 1023]";
    let new = rule(
        "ports",
        &[
            ("for", "DBMS"),
            ("has_policy", ""),
            ("holds", condition),
            ("message", "a: b # c"),
        ],
    );
    let design = write_house_rule(&design_of(&[("main.yaml", SERVICE)]), None, &new).unwrap();
    assert_eq!(
        settings_of(&design),
        indoc! {"
            tela: 1
            house_rules:
              ports:
                for: DBMS
                holds:
                  $greater_than: [{ $get_property: [SELF, port] }, 1023]
                message: 'a: b # c'
        "}
    );
}

#[test]
fn a_changed_rule_keeps_its_comments_and_its_level() {
    let design = turn_rule_off(&with_settings(), "no-passwords").unwrap();
    let report = analyse_design(&design).house_rules().rules.remove(0);
    assert_eq!((report.severity, report.breaking), (None, vec!["db".to_owned()]));
    assert_eq!(problem_rules(&analyse_design(&design)), NONE);

    let changed = rule(
        "safe",
        &[("for", "DBMS"), ("not_literal", ""), ("has_policy", "Backup")],
    );
    let design = write_house_rule(&design, Some(&report.text), &changed).unwrap();
    assert_eq!(
        settings_of(&design),
        indoc! {"
            tela: 1
            house_rules:
              safe:
                for: DBMS  # and what derives from it
                has_policy: Backup
            rules:
              safe: off
        "}
    );
    assert_eq!(settings_of(&remove_house_rule(&design, "safe").unwrap()), "tela: 1\n");
}

#[test]
fn a_rule_with_a_mistake_is_not_written() {
    let refusal = |id, values| {
        write_house_rule(&with_settings(), None, &rule(id, values))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(refusal("a", &[("for", "DBMS")]), "the rule `a` demands nothing");
    assert_eq!(refusal("a", &[("holds", "$not: []")]), "`$not` takes 1 argument");
    assert_eq!(
        refusal("no-passwords", &[("has_policy", "Backup")]),
        "there is a house rule `no-passwords` already"
    );
}

#[test]
fn allowing_a_problem_writes_a_comment_above_it() {
    let mut design = with_settings();
    let analysis = analyse_design(&design);
    let problem = analysis.problems().remove(0);
    let edit = Edit::Allow {
        rule: problem.rule,
        region: problem.region,
    };
    let (path, change) = analysis.edit(&edit, Reach::All).unwrap().files.remove(0);
    assert_eq!(
        change.text(),
        SERVICE.replace("root_password", "# tela: allow no-passwords\n        root_password")
    );

    design.contents.texts.insert(path, change.source());
    let analysis = analyse_design(&design);
    assert_eq!(problem_rules(&analysis), NONE);
    assert_eq!(analysis.house_rules().rules[0].excused, ["db"]);
}

#[test]
fn a_change_of_type_does_not_remove_a_value_for_breaking_a_house_rule() {
    let settings = SETTINGS.replace("for: DBMS", "for: tosca.nodes.DBMS.MySQL");
    let analysis = analyse_design(&design_of(&[("main.yaml", SERVICE), ("tela.yaml", &settings)]));
    let edit = Edit::ChangeType {
        node: "db".to_owned(),
        node_type: "tosca.nodes.DBMS.MySQL".to_owned(),
    };
    let change = analysis.edit(&edit, Reach::All).unwrap();
    assert_eq!(
        change.files[0].1.text(),
        SERVICE.replace("DBMS", "tosca.nodes.DBMS.MySQL")
    );
}

#[test]
fn fixing_all_leaves_an_excused_place_as_it_is() {
    let service = SERVICE.replace(
        "Compute }",
        "Compte }\n    ours: { type: Compte }  # tela: allow unknown-type",
    );
    let edit = Edit::FixAll {
        rule: "unknown-type".to_owned(),
        file: "main.yaml".to_owned(),
    };
    let change = analyse_design(&design_of(&[("main.yaml", &service)]))
        .edit(&edit, Reach::All)
        .unwrap();
    assert_eq!(change.files[0].1.text(), service.replacen("Compte", "Compute", 1));
}
