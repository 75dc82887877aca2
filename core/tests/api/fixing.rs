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
    let edit = Edit::FixAll { rule: rule.to_owned(), file: "main.yaml".to_owned() };
    project.analyse("main.yaml").unwrap().edit(&edit, Reach::All).unwrap()
}

#[test]
fn all_misspellings_are_corrected_and_what_has_no_fix_is_counted() {
    let change = fix_all(SERVICE, "unknown-type");
    assert_eq!(change.files[0].1.text(), SERVICE.replace("Compuet", "Compute").replace("Servre", "Server"));
    assert!(change.notice.unwrap().contains("; 1 of these problems is left. Tela guessed"));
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
    assert!(fix_all(service, "missing-property").notice.unwrap().starts_with("Made 1 fix;"));
}
