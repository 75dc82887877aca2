//! Editing substitution mappings and filters, exposing the parts of a node through them, and starting an
//! implementation.

use indoc::indoc;
use tela_core::{ConnectionStart, Edit, FormValue, NodePart, PortSide, Subject};

use crate::harness::{
    HEADER_1_3, HEADER_2_0, TYPES, TestProject, assert_contains, assert_starts_with, indent, node, service_file,
};

/// An implementation of `Shop` that maps nothing yet.
const SHOP: &str = indoc! {"
    substitution_mappings:
      node_type: Shop
    node_templates:
      app:
        type: App
        properties:
          port: 80  # the usual
        requirements:
          - uses: other
      other:
        type: App
      machine:
        type: Machine
        directives: [select]
"};

/// The lines of the open file's substitution mappings after `node_type`, without their indentation.
fn mappings(project: &TestProject) -> String {
    let text = project.text(&project.entry);
    let lines = text.lines().skip_while(|line| !line.contains("node_type:")).skip(1);
    lines
        .take_while(|line| line.starts_with("    "))
        .map(|line| format!("{}\n", &line[4..]))
        .collect()
}

#[test]
fn exposing_adds_the_mapping_the_input_or_output_and_the_member_of_the_type() {
    let mut project = TestProject::new(&[("shop.yaml", &service_file(SHOP))]);
    // Returns the notice, or the reason for a refusal.
    let mut expose = |node: &str, part| {
        let result = project.try_edit(&Edit::Expose {
            node: node.into(),
            part,
        });
        result.unwrap_or_else(|error| format!("Refused: {error}"))
    };
    let port = || NodePart::Property {
        capability: None,
        name: "port".into(),
    };
    assert_eq!(expose("app", port()), "Exposed as `port`, which is new in `Shop`.");
    assert_eq!(expose("app", port()), "Refused: `port` is exposed already, as `port`");
    assert_eq!(
        expose("other", port()),
        "Exposed as `other_port`, which is new in `Shop`."
    );
    assert_eq!(expose("app", NodePart::Attribute("url".into())), "Exposed as `url`.");
    assert_eq!(
        expose("app", NodePart::Port(PortSide::Capability, "http".into())),
        "Exposed as `http`."
    );
    assert_eq!(
        expose("app", NodePart::Port(PortSide::Capability, "admin".into())),
        "Exposed as `admin`, which is new in `Shop`."
    );
    assert_eq!(
        expose("app", NodePart::Port(PortSide::Requirement, "host".into())),
        "Exposed as `host`."
    );
    assert_eq!(
        expose("other", NodePart::Port(PortSide::Requirement, "host".into())),
        "Exposed as `host`."
    );
    assert_eq!(
        expose("app", NodePart::Port(PortSide::Requirement, "uses".into())),
        "Exposed as `uses`."
    );
    let expected = indoc! {"
        substitution_mappings:
          node_type: Shop
          properties:
            port: port
            other_port: port_2
          attributes:
            url: url
          capabilities:
            http: [app, http]
            admin: [app, admin]
          requirements:
            - host: [[app, host], [other, host]]
            - uses: [app, uses]
        inputs:
          port:
            type: integer
            default: 80
          port_2:
            type: integer
            required: false
        node_templates:
          app:
            type: App
            properties:
              port: { $get_input: port }  # the usual
            requirements:
              - uses: other
              - uses: {}
          other:
            type: App
            properties:
              port: { $get_input: port_2 }
          machine:
            type: Machine
            directives: [select]
        outputs:
          url:
            type: string
            value: { $get_attribute: [app, url] }
    "};
    assert_eq!(project.text("shop.yaml"), service_file(expected));
    let added = indoc! {"
        port:
          type: integer
          default: 80
        other_port:
          type: integer
          required: false
    "};
    let added = &indent(added, 6);
    let size = "      size: { type: integer, required: false }\n";
    let types = TYPES
        .replace(size, &format!("{size}{added}"))
        .replace("{ http: Http }", "{ http: Http, admin: { type: Http } }");
    assert_eq!(project.text("types.yaml"), types);
    project.assert_no_errors("shop.yaml");
}

#[test]
fn a_type_of_a_profile_is_never_changed() {
    let text = format!(
        "{HEADER_1_3}topology_template:\n  substitution_mappings: {{ node_type: DBMS }}\n  node_templates: {{ db: {{ type: Database }} }}"
    );
    let mut project = TestProject::with_main(&text);
    let expose = |name: &str| Edit::Expose {
        node: "db".into(),
        part: NodePart::Property {
            capability: None,
            name: name.into(),
        },
    };
    assert_eq!(project.edit(&expose("port")), "Exposed as `port`.");
    let refusal = project.refusal(&expose("user"));
    assert_starts_with(
        &refusal,
        "`tosca.nodes.DBMS` belongs to a profile, and has no free property `user`",
    );
}

#[test]
fn every_form_of_mapping_has_a_field() {
    let mut project = TestProject::new(&[("shop.yaml", &service_file(SHOP))]);
    let boundary = &Subject::Boundary;
    project.pick(boundary, &["Properties from inputs", "http", "port"], "New input");
    project.pick(boundary, &["Properties from inputs", "uses", "weight"], "port");
    project.pick(boundary, &["Attributes from outputs", "url"], "New output: other › url");
    project.edit(&Edit::Connect {
        origin: ConnectionStart::Boundary(PortSide::Requirement, "host".into()),
        node: "machine".into(),
        port: None,
    });
    project.pick(boundary, &["Mapped requirements", "uses"], "other › uses");
    project.pick(boundary, &["Mapped requirements", "uses: next"], "app › uses");
    let count = project.slot(boundary, &["Mapped requirements", "uses: count"]);
    project.edit(&Edit::Set(count, FormValue::Yaml("UNBOUNDED".into())));
    let expected = indoc! {"
        properties:
          [CAPABILITY, http, port]: port
          [RELATIONSHIP, uses, 0, weight]: port
        attributes:
          url: url
        requirements:
          - host: machine
          - uses: [other, uses]
          - [uses, UNBOUNDED]: [app, uses]
    "};
    assert_eq!(mappings(&project), expected);
    project.assert_no_errors("shop.yaml");
}

#[test]
fn the_conditions_of_a_filter_are_added_changed_and_removed_in_both_versions() {
    let old = format!(
        "{HEADER_1_3}topology_template:\n  substitution_mappings:\n    node_type: Database\n  node_templates: {{}}\n"
    );
    // A service, two properties to test, the filter with both conditions, and the filter without the first.
    let cases = [
        (
            service_file(SHOP),
            ["size", "http › port"],
            indoc! {"
            substitution_filter:
              $and:
                - $greater_or_equal: [{ $get_property: [SELF, size] }, 4]
                - $equal: [{ $get_property: [SELF, CAPABILITY, http, port] }, 1]
        "},
            "substitution_filter:\n  $equal: [{ $get_property: [SELF, CAPABILITY, http, port] }, 1]\n",
        ),
        (
            old,
            ["port", "database_endpoint › secure"],
            indoc! {"
            substitution_filter:
              properties:
                - port: { greater_or_equal: 4 }
              capabilities:
                - database_endpoint:
                    properties:
                      - secure: { equal: false }
        "},
            "substitution_filter:\n  capabilities:\n    - database_endpoint:\n        properties:\n          - secure: { equal: false }\n",
        ),
    ];
    for (text, [first, second], both, rest) in cases {
        let mut project = TestProject::new(&[("shop.yaml", &text)]);
        let in_filter = |labels: &[&'static str]| [&["Substitution", "only for nodes where"], labels].concat();
        project.pick(&Subject::Boundary, &in_filter(&["add a condition"]), first);
        project.pick(&Subject::Boundary, &in_filter(&["add a condition"]), second);
        project.pick(&Subject::Boundary, &in_filter(&[first, "test"]), "is at least");
        project.set(
            &Subject::Boundary,
            &in_filter(&[first, "value"]),
            FormValue::Yaml("4".into()),
        );
        assert_eq!(mappings(&project), both);
        project.assert_no_errors("shop.yaml");
        project.unset(&Subject::Boundary, &in_filter(&[first]));
        assert_eq!(mappings(&project), rest);
        project.unset(&Subject::Boundary, &in_filter(&[second, "value"]));
        assert_eq!(project.text("shop.yaml"), text);
    }
}

#[test]
fn a_requirement_with_no_assignment_gets_one_for_its_filter() {
    let mut project = TestProject::with_main(&service_file("node_templates:\n  app:\n    type: App"));
    project.pick(
        &node("app"),
        &["Found at deployment", "host", "filter", "add a condition"],
        "capability › cpus",
    );
    project.pick(&node("app"), &["Found at deployment", "host", "of type"], "Machine");
    let expected = indoc! {"
        node_templates:
          app:
            type: App
            requirements:
              - host:
                  node: Machine
                  node_filter:
                    $equal: [{ $get_property: [SELF, CAPABILITY, cpus] }, 1]
    "};
    assert_eq!(project.text("main.yaml"), service_file(expected));
}

#[test]
fn the_fix_of_a_mapping_to_a_node_keeps_the_old_value_as_the_default() {
    let text = service_file(&SHOP.replace(
        "Shop\n",
        "Shop\n  properties:\n    size: [app, port]\n  attributes:\n    url: [app, url]\n",
    ));
    let mut project = TestProject::new(&[("shop.yaml", &text)]);
    while let Some(fix) = project.analyse().problems().into_iter().find_map(|problem| problem.fix) {
        project.edit(&Edit::Fix(fix));
    }
    assert_eq!(
        mappings(&project),
        "properties:\n  size: size\nattributes:\n  url: url\n"
    );
    assert_contains(
        project.text("shop.yaml"),
        &["  inputs:\n    size:\n      type: integer\n      default: 80\n"],
    );
    project.assert_no_errors("shop.yaml");
}

#[test]
fn a_new_implementation_shares_the_types_of_its_entry_file() {
    let types = indoc! {"
        node_types:
          # What we sell.
          WebShop:
            properties:
              title: { type: string, required: false }
    "};
    let main = format!("{HEADER_2_0}\n{types}\nservice_template:\n  node_templates:\n    shop:\n      type: WebShop\n");
    let mut project = TestProject::with_main(&main);
    project.edit(&Edit::Implement("shop".into()));
    assert_eq!(project.text("main-types.yaml"), format!("{HEADER_2_0}\n{types}"));
    let head = format!("{HEADER_2_0}\nimports:\n  - main-types.yaml\n\nservice_template:\n");
    assert_eq!(
        project.text("main.yaml"),
        format!("{head}  node_templates:\n    shop:\n      type: WebShop\n      directives: [substitute]\n")
    );
    let body = indoc! {"
        substitution_mappings:
          node_type: WebShop
          properties:
            title: title
        inputs:
          title:
            type: string
            required: false
        node_templates: {}
    "};
    let body = &indent(body, 2);
    assert_eq!(project.text("web_shop.yaml"), head + body);
    assert_eq!(
        project.analyse().graph().unwrap().nodes[0].implementations,
        Some(vec!["web_shop.yaml".to_owned()])
    );
    project.assert_no_errors("web_shop.yaml");
}
