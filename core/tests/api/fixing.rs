//! Fixing all the problems of one rule in one file.

use indoc::indoc;
use tela_core::{Change, Edit, Project, Reach};

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      node_templates:
        a: { type: &machine Compuet }  # the first
        b: { type: *machine }
        c: { type: 'WebServre' }
        d: { type: Unheard }
        orders:
          type: Database
        stock:
          type: Database
"};

fn fix_all(text: &str, rule: &str) -> Change {
    let mut project = Project::new();
    project.insert("main.yaml", text);
    let edit = Edit::FixAll {
        rule: rule.to_owned(),
        file: "main.yaml".to_owned(),
    };
    project.analyse("main.yaml").unwrap().edit(&edit, Reach::All).unwrap()
}

#[test]
fn all_misspellings_are_corrected_and_what_has_no_fix_is_counted() {
    let change = fix_all(SERVICE, "unknown-type");
    assert_eq!(
        change.files[0].1.text(),
        SERVICE.replace("Compuet", "Compute").replace("Servre", "Server")
    );
    assert!(
        change
            .notice
            .unwrap()
            .contains("; 1 of these problems is left. Tela guessed")
    );
}

#[test]
fn fixes_that_move_the_text_are_made_one_after_another() {
    let change = fix_all(SERVICE, "missing-property");
    let filled = "type: Database\n      properties:\n        name: ''\n";
    assert_eq!(change.files[0].1.text(), SERVICE.replace("type: Database\n", filled));
}

#[test]
fn a_type_that_requires_itself_is_not_filled_in_for_ever() {
    let service = indoc! {"
        tosca_definitions_version: tosca_2_0
        data_types:
          Chain: { properties: { next: { type: Chain } } }
        node_types:
          Holder: { properties: { chain: { type: Chain } } }
        service_template:
          node_templates:
            a: { type: Holder }
    "};
    assert!(
        fix_all(service, "missing-property")
            .notice
            .unwrap()
            .starts_with("Made 1 fix;")
    );
}

/// Makes safe fixes until none is left, as `tela fix` does.
fn fix_safely(text: &str) -> String {
    let mut project = Project::new();
    project.insert("main.yaml", text);
    loop {
        let analysis = project.analyse("main.yaml").unwrap();
        let mut fixes = analysis
            .problems_in_full()
            .into_iter()
            .filter_map(|problem| problem.fix)
            .filter(|fix| fix.is_safe);
        let Some(change) = fixes.find_map(|fix| analysis.edit(&Edit::Fix(fix), Reach::All).ok()) else {
            return project.source("main.yaml").unwrap().text().to_owned();
        };
        project.insert("main.yaml", change.files[0].1.clone());
    }
}

fn with_inputs(lines: &[&str]) -> String {
    let start = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  inputs:\n    ";
    format!("{start}{}\n", lines.join("\n    "))
}

#[test]
fn a_safe_fix_leaves_alone_the_other_places_that_share_its_text() {
    let cases: [(&[&str], &[&str]); 5] = [
        (
            &[
                "a: { type: integer, default: &p 80 }",
                "b: { type: string, default: *p }",
                "c: { default: *p }",
            ],
            &[
                "a: { type: integer, default: &p 80 }",
                "b: { type: string, default: '80' }",
                "c: { default: *p }",
            ],
        ),
        (
            &[
                "a: { type: string, default: &p 80 }",
                "b: { type: integer, default: *p }",
            ],
            &[
                "a: { type: string, default: &p '80' }",
                "b: { type: integer, default: 80 }",
            ],
        ),
        (
            &["a: { default: &y yes }", "b: { type: boolean, default: *y }"],
            &["a: { default: &y yes }", "b: { type: boolean, default: true }"],
        ),
        (
            &[
                "a: { type: map, default: &m { k: 1 } }",
                "b: { type: map, entry_schema: string, default: *m }",
            ],
            &[
                "a: { type: map, default: &m { k: 1 } }",
                "b: { type: map, entry_schema: string, default: { k: '1' } }",
            ],
        ),
        (
            &[
                "a: { type: string, default: &p 80 }",
                "b: { type: string, default: *p }",
            ],
            &[
                "a: { type: string, default: &p '80' }",
                "b: { type: string, default: *p }",
            ],
        ),
    ];
    for (before, after) in cases {
        assert_eq!(fix_safely(&with_inputs(before)), with_inputs(after));
        let all_at_once = fix_all(&with_inputs(before), "value-type");
        assert_eq!(all_at_once.files[0].1.text(), with_inputs(after));
    }
}

#[test]
fn a_safe_fix_is_refused_where_a_copy_of_another_type_takes_the_value() {
    let text = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Label: { properties: { id: { type: string } } }
          Number: { properties: { id: { type: integer } } }
        topology_template:
          node_templates:
            a: { type: Label, properties: { id: 80 } }
            b: { type: Number, copy: a }
    "};
    assert_eq!(fix_safely(text), text);
}
