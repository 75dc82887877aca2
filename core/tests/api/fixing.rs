//! Fixing many problems at once: all those of one rule in a file, or all that have a safe fix.

use indoc::indoc;
use tela_core::{Analysis, Change, Edit, Fix, Reach};

use crate::harness::{analyse_text, assert_contains, assert_ends_with, assert_starts_with};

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
    let edit = Edit::FixAll {
        rule: rule.to_owned(),
        file: "main.yaml".to_owned(),
    };
    analyse_text(text).edit(&edit, Reach::All).unwrap()
}

#[test]
fn all_misspellings_are_corrected_and_the_problems_without_a_fix_are_counted() {
    let change = fix_all(SERVICE, "unknown-type");
    assert_eq!(
        change.files[0].1.text(),
        SERVICE.replace("Compuet", "Compute").replace("Servre", "Server")
    );
    assert_ends_with(
        &change.notice.unwrap(),
        "; 1 of these problems is left. Tela guessed at what was meant, so look them over.",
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
    assert_starts_with(&fix_all(service, "missing-property").notice.unwrap(), "Made 1 fix;");
}

/// The safe fix of each problem that has one.
fn safe_fixes(analysis: &Analysis) -> Vec<Fix> {
    let fixes = analysis
        .problems_in_full()
        .into_iter()
        .filter_map(|problem| problem.fix);
    fixes.filter(|fix| fix.is_safe).collect()
}

/// Makes one safe fix after another until none is left, as `tela fix` does. None may be refused.
fn fix_one_by_one(text: &str) -> String {
    let mut text = text.to_owned();
    loop {
        let analysis = analyse_text(&text);
        let Some(fix) = safe_fixes(&analysis).into_iter().next() else {
            return text;
        };
        let fixed = analysis.edit(&Edit::Fix(fix), Reach::All).unwrap().files[0].1.text();
        assert_ne!(fixed, text, "the fix changed nothing");
        text = fixed;
    }
}

/// A 1.3 service that has only inputs, one on each line.
fn with_inputs(lines: &[&str]) -> String {
    let start = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  inputs:\n    ";
    format!("{start}{}\n", lines.join("\n    "))
}

#[test]
fn a_safe_fix_of_an_anchor_or_an_alias_keeps_the_value_of_the_other_places() {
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
        assert_eq!(fix_one_by_one(&with_inputs(before)), with_inputs(after));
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
    let analysis = analyse_text(text);
    let fix = safe_fixes(&analysis).remove(0);
    let refusal = analysis.edit(&Edit::Fix(fix), Reach::All).unwrap_err();
    assert_contains(
        &refusal.to_string(),
        &["`id` takes an integer, but this is the string `80`"],
    );
}
