//! Edits on the canvas and in forms, with the text before and after.
//!
//! Each case is written like a diff of the service template: a line that starts with `-` is there only before the edit,
//! and one that starts with `+` only after it.

use indoc::indoc;
use tela_core::view::Control;
use tela_core::{Analysis, Change, ConnectionStart, Edit, EditError, FormValue, NameKind, PortSide, Reach, Subject};

use crate::harness::{analyse_text, connect, find_field, indent, node, relationship, rename, strings};

/// The lines of a 1.3 file above those that a case shows.
const START_1_3: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n";
/// The lines of a 2.0 file above those that a case shows.
const START_2_0: &str =
    "tosca_definitions_version: tosca_2_0\nimports: [profile: org.oasis-open.simple:2.0]\nservice_template:\n";

fn text_before(start: &str, diff: &str) -> String {
    text_without_lines(start, diff, '+')
}

fn text_after(start: &str, diff: &str) -> String {
    text_without_lines(start, diff, '-')
}

/// A whole file from a diff, without the lines that have one mark and without the column of marks.
fn text_without_lines(start: &str, diff: &str, mark: char) -> String {
    let lines: Vec<&str> = diff
        .lines()
        .filter(|line| !line.starts_with(mark))
        .map(|line| &line[1..])
        .collect();
    format!("{start}{}", indent(&lines.join("\n"), 2))
}

/// Like [`assert_edit`], for an edit that is made from the analysis, as that of a field is.
#[track_caller]
fn assert_edit_with(start: &str, reach: Reach, edit: impl Fn(&Analysis) -> Edit, diff: &str) -> Change {
    let analysis = analyse_text(&text_before(start, diff));
    let change = analysis.edit(&edit(&analysis), reach).unwrap();
    assert_eq!(change.files.len(), 1);
    assert_eq!(change.files[0].1.text(), text_after(start, diff));
    change
}

/// Asserts that an edit changes the text as the diff shows.
#[track_caller]
fn assert_edit(start: &str, edit: Edit, diff: &str) -> Change {
    assert_edit_with(start, Reach::Ask, |_| edit.clone(), diff)
}

/// Makes the edit that gives a field of a form a value.
fn set(subject: Subject, labels: &[&str], given: FormValue) -> impl Fn(&Analysis) -> Edit {
    move |analysis| Edit::Set(find_field(analysis, &subject, labels).slot, given.clone())
}

#[test]
fn connecting_keeps_the_comment_and_the_list_style() {
    assert_edit(
        START_1_3,
        connect("web", "dependency", "other"),
        indoc! {"
         node_templates:
           vm: { type: Compute }
           other: { type: Compute }
           web:
             type: WebServer
             requirements:
             - host: vm  # pinned
        +    - dependency: other
    "},
    );
}

#[test]
fn connecting_a_requirement_that_takes_one_target_replaces_the_target() {
    assert_edit(
        START_1_3,
        connect("web", "host", "other"),
        indoc! {"
         node_templates:
           vm: { type: Compute }
           other: { type: Compute }
        -  web: { type: WebServer, requirements: [host: vm] }
        +  web: { type: WebServer, requirements: [host: other] }
    "},
    );
}

#[test]
fn a_target_that_does_not_fit_or_closes_a_cycle_is_refused() {
    let analysis = analyse_text(&format!(
        "{START_1_3}  node_templates:\n    vm: {{ type: Compute }}\n    web: {{ type: WebServer, requirements: [host: vm] }}"
    ));
    let refusal = |edit: Edit| analysis.edit(&edit, Reach::Ask).unwrap_err().to_string();
    assert_eq!(
        refusal(connect("vm", "local_storage", "web")),
        "`web` has no capability of type `tosca.capabilities.Attachment`"
    );
    assert_eq!(
        refusal(connect("vm", "dependency", "web")),
        "`web` depends on `vm`, so this would make a cycle"
    );
}

#[test]
fn a_new_target_is_added_and_connected_in_one_step() {
    let origin = ConnectionStart::Requirement {
        node: "app".into(),
        name: "host".into(),
    };
    assert_edit(
        START_2_0,
        Edit::AddNode {
            node_type: "WebServer".into(),
            target_of: Some(origin),
        },
        indoc! {"
         node_templates:
           app:
             type: WebApplication
        +    requirements:
        +      - host: web_server
        +  web_server:
        +    type: WebServer
    "},
    );
}

#[test]
fn renaming_follows_every_reference_and_nothing_else() {
    assert_edit(
        START_1_3,
        rename(NameKind::Node, "vm", "a, b"),
        indoc! {r#"
         substitution_mappings:
           node_type: Compute
        -  capabilities: { host: [vm, host] }
        +  capabilities: { host: ['a, b', host] }
         node_templates:
        -  vm:  # the vm
        +  a, b:  # the vm
             type: Compute
             description: vm
        -  twin: { copy: "vm" }
        +  twin: { copy: "a, b" }
           web:
             type: WebServer
             requirements:
               - host:
        -          node: vm
        +          node: a, b
         policies:
        -  - place: { type: tosca.policies.Placement, targets: [vm] }
        +  - place: { type: tosca.policies.Placement, targets: ['a, b'] }
         outputs:
        -  vm: { value: { concat: [vm, { get_attribute: [vm, public_address] }] } }
        +  vm: { value: { concat: [vm, { get_attribute: ['a, b', public_address] }] } }
    "#},
    );
}

#[test]
fn deleting_a_node_removes_the_references_to_it_and_says_so() {
    let change = assert_edit(
        START_2_0,
        Edit::Delete(vec![node("vm")]),
        indoc! {"
         substitution_mappings:
           node_type: Compute
        -  capabilities:
        -    host: [vm, host]
         node_templates:
        -  vm:
        -    type: Compute
           web:
             type: WebServer
        -    requirements:
        -      - host: vm
         groups:
        -  all: { type: Root, members: [vm, web] }
        +  all: { type: Root, members: [web] }
         outputs:
           address: { value: { $get_attribute: [vm, public_address] } }
    "},
    );
    let notice = "Deleted `vm`, with 1 requirement, 1 membership and 1 mapping. \
                  1 reference could not be removed safely: see the problems.";
    assert_eq!(change.notice.unwrap(), notice);
}

#[test]
fn duplicates_keep_their_comments_and_relate_to_each_other() {
    assert_edit(
        START_1_3,
        Edit::Duplicate(strings(&["vm", "web"])),
        indoc! {"
         node_templates:
           vm: { type: Compute }  # small
           web: { type: WebServer, requirements: [host: vm] }
        +  vm_2: { type: Compute }  # small
        +  web_2: { type: WebServer, requirements: [host: vm_2] }
    "},
    );
}

#[test]
fn a_relationship_with_properties_takes_the_long_notation() {
    let relationship = relationship("vm", 0);
    assert_edit_with(
        START_1_3,
        Reach::Ask,
        set(
            relationship,
            &["Properties", "location"],
            FormValue::Text("/data".into()),
        ),
        indoc! {"
         node_templates:
           disk: { type: BlockStorage }
           vm:
             type: Compute
             requirements:
        -      - local_storage: disk
        +      - local_storage:
        +          node: disk
        +          relationship:
        +            type: tosca.relationships.AttachesTo
        +            properties:
        +              location: /data
    "},
    );
}

#[test]
fn a_literal_becomes_the_default_of_a_new_input() {
    assert_edit_with(
        START_2_0,
        Reach::Ask,
        set(node("dbms"), &["Properties", "port"], FormValue::NewInput),
        indoc! {"
        +inputs:
        +  port:
        +    type: integer
        +    default: 5432
         node_templates:
           dbms:
             type: DBMS
             properties:
        -      port: 5432
        +      port: { $get_input: port }
    "},
    );
}

#[test]
fn text_that_looks_like_a_function_stays_text() {
    let labels = ["Properties", "context_root"];
    let change = assert_edit_with(
        START_2_0,
        Reach::Ask,
        set(node("app"), &labels, FormValue::Text("$root".into())),
        indoc! {"
         node_templates:
           app:
             type: WebApplication
        +    properties:
        +      context_root: $$root
    "},
    );
    assert_eq!(
        find_field(&analyse_text(&change.files[0].1.text()), &node("app"), &labels).control,
        Control::Text("$root".into())
    );
}

#[test]
fn a_value_that_comes_from_copy_changes_in_one_node_or_in_all_as_asked() {
    let edit = set(node("twin"), &["Properties", "port"], FormValue::Yaml("2".into()));
    let here = indoc! {"
         node_templates:
           dbms: { type: DBMS, properties: { port: 1 } }
           twin:
             copy: dbms
        +    properties:
        +      port: 2
    "};
    let analysis = analyse_text(&text_before(START_1_3, here));
    assert_eq!(analysis.edit(&edit(&analysis), Reach::Ask), Err(EditError::Shared));
    assert_edit_with(START_1_3, Reach::Here, &edit, here);
    assert_edit_with(
        START_1_3,
        Reach::All,
        &edit,
        indoc! {"
         node_templates:
        -  dbms: { type: DBMS, properties: { port: 1 } }
        +  dbms: { type: DBMS, properties: { port: 2 } }
           twin:
             copy: dbms
    "},
    );
}

#[test]
fn a_second_mapping_of_a_requirement_is_added_in_2_0_and_replaces_the_first_in_1_3() {
    let edit = Edit::Connect {
        origin: ConnectionStart::Boundary(PortSide::Requirement, "host".into()),
        node: "b".into(),
        port: None,
    };
    assert_edit(
        START_2_0,
        edit.clone(),
        indoc! {"
         substitution_mappings:
           node_type: WebServer
           requirements:
        -    - host: [a, host]
        +    - host: [[a, host], [b, host]]
         node_templates: { a: { type: DBMS }, b: { type: DBMS } }
    "},
    );
    assert_edit(
        START_1_3,
        edit,
        indoc! {"
         substitution_mappings:
           node_type: WebServer
           requirements:
        -    host: [a, host]
        +    host: [b, host]
         node_templates: { a: { type: DBMS }, b: { type: DBMS } }
    "},
    );
}

#[test]
fn disconnecting_keeps_the_settings_of_the_relationship_for_the_next_target() {
    let disconnect = || Edit::Disconnect {
        source: "web".into(),
        position: 0,
    };
    let diff = indoc! {"
         node_templates:
           vm: { type: Compute }
           web:
             type: WebServer
             requirements:
               - host:
        -          node: vm
                   relationship:  # tuned
                     type: HostedOn
    "};
    assert_edit(START_1_3, disconnect(), diff);
    assert_edit(START_1_3, connect("web", "host", "vm"), &diff.replace("\n-", "\n+"));
    let change = assert_edit(
        START_1_3,
        disconnect(),
        indoc! {"
         node_templates:
           vm: { type: Compute }
           web:
             type: WebServer
        -    requirements:
        -      - host: { node: vm, capability: host }
    "},
    );
    assert_eq!(change.notice.unwrap(), "Deleted the requirement `host` of `web`.");
}

#[test]
fn the_notice_names_a_target_that_was_replaced() {
    let change = assert_edit(
        START_1_3,
        connect("web", "host", "new"),
        indoc! {"
         node_templates:
           old: { type: Compute }
           new: { type: Compute }
        -  web: { type: WebServer, requirements: [host: old] }
        +  web: { type: WebServer, requirements: [host: new] }
    "},
    );
    assert_eq!(
        change.notice.unwrap(),
        "`host` of `web` takes no more targets, so it no longer leads to `old`."
    );
}
