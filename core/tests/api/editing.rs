//! Edits shown before and after. A case is one text, in which `-` marks the lines that go and `+` those that come.

use indoc::indoc;
use tela_core::view::{Control, Field};
use tela_core::{Analysis, Change, Edit, EditError, Given, NameKind, Origin, Project, Reach, Side, Subject};

const V1: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n";
const V2: &str =
    "tosca_definitions_version: tosca_2_0\nimports: [profile: org.oasis-open.simple:2.0]\nservice_template:\n";

/// One side of a case. The first column holds the marks.
fn side(head: &str, case: &str, other: char) -> String {
    let lines = case.lines().filter(|line| !line.starts_with(other));
    lines.fold(head.to_owned(), |text, line| {
        text + format!("  {}", line.get(1..).unwrap_or_default()).trim_end() + "\n"
    })
}

fn analyse(text: &str) -> Analysis {
    let mut project = Project::new();
    project.insert("main.yaml", text);
    project.analyse("main.yaml").unwrap()
}

#[track_caller]
fn assert_edit_with(head: &str, reach: Reach, edit: impl Fn(&Analysis) -> Edit, case: &str) -> Change {
    let analysis = analyse(&side(head, case, '+'));
    let change = analysis.edit(&edit(&analysis), reach).unwrap();
    assert_eq!(change.files[0].1.text(), side(head, case, '-'));
    change
}

#[track_caller]
fn assert_edit(head: &str, edit: Edit, case: &str) -> Change {
    assert_edit_with(head, Reach::Ask, |_| edit.clone(), case)
}

fn connect(node: &str, name: &str, target: &str) -> Edit {
    Edit::Connect {
        origin: Origin::Requirement {
            node: node.into(),
            name: name.into(),
        },
        node: target.into(),
        port: None,
    }
}

fn node(name: &str) -> Subject {
    Subject::Node(name.into())
}

/// The field that some labels lead to.
fn field(analysis: &Analysis, subject: &Subject, labels: &[&str]) -> Field {
    let root = Control::Record(analysis.form(subject).unwrap().sections);
    let find = |control: &Control, label: &str| {
        control
            .fields()
            .iter()
            .find(|field| field.label == label)
            .cloned()
            .unwrap()
    };
    labels[1..]
        .iter()
        .fold(find(&root, labels[0]), |field, label| find(&field.control, label))
}

fn set(subject: Subject, labels: &[&str], given: Given) -> impl Fn(&Analysis) -> Edit {
    move |analysis| Edit::Set(field(analysis, &subject, labels).slot, given.clone())
}

#[test]
fn connecting_keeps_the_comment_and_the_list_style() {
    assert_edit(
        V1,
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
fn a_requirement_that_takes_one_target_is_moved() {
    assert_edit(
        V1,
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
    let analysis = analyse(&format!(
        "{V1}  node_templates:\n    vm: {{ type: Compute }}\n    web: {{ type: WebServer, requirements: [host: vm] }}"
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
    let origin = Origin::Requirement {
        node: "app".into(),
        name: "host".into(),
    };
    assert_edit(
        V2,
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
        V1,
        Edit::Rename {
            kind: NameKind::Node,
            old: "vm".into(),
            new: "a, b".into(),
        },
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
fn deleting_takes_what_names_the_node_and_says_so() {
    let change = assert_edit(
        V2,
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
    let notice = "Deleted `vm`, with 1 requirement, 1 membership and 1 mapping. 1 reference could not be removed safely: see the problems.";
    assert_eq!(change.notice.unwrap(), notice);
}

#[test]
fn duplicates_keep_their_comments_and_relate_to_each_other() {
    assert_edit(
        V1,
        Edit::Duplicate(vec!["vm".into(), "web".into()]),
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
    let relationship = Subject::Relationship {
        source: "vm".into(),
        position: 0,
    };
    assert_edit_with(
        V1,
        Reach::Ask,
        set(relationship, &["Properties", "location"], Given::Text("/data".into())),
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
        V2,
        Reach::Ask,
        set(node("dbms"), &["Properties", "port"], Given::NewInput),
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
        V2,
        Reach::Ask,
        set(node("app"), &labels, Given::Text("$root".into())),
        indoc! {"
         node_templates:
           app:
             type: WebApplication
        +    properties:
        +      context_root: $$root
    "},
    );
    assert_eq!(
        field(&analyse(&change.files[0].1.text()), &node("app"), &labels).control,
        Control::Text("$root".into())
    );
}

#[test]
fn a_copied_value_changes_here_or_for_all() {
    let edit = set(node("twin"), &["Properties", "port"], Given::Yaml("2".into()));
    let here = indoc! {"
         node_templates:
           dbms: { type: DBMS, properties: { port: 1 } }
           twin:
             copy: dbms
        +    properties:
        +      port: 2
    "};
    let analysis = analyse(&side(V1, here, '+'));
    assert_eq!(analysis.edit(&edit(&analysis), Reach::Ask), Err(EditError::Shared));
    assert_edit_with(V1, Reach::Here, &edit, here);
    assert_edit_with(
        V1,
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
fn a_second_mapping_of_a_requirement_fans_out_in_2_0_and_replaces_in_1_3() {
    let edit = Edit::Connect {
        origin: Origin::Boundary(Side::Requirement, "host".into()),
        node: "b".into(),
        port: None,
    };
    assert_edit(
        V2,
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
        V1,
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
    let case = indoc! {"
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
    assert_edit(V1, disconnect(), case);
    assert_edit(V1, connect("web", "host", "vm"), &case.replace("\n-", "\n+"));
    let change = assert_edit(
        V1,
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
fn a_target_that_has_to_make_room_is_named() {
    let change = assert_edit(
        V1,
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
