//! Editing mappings and filters, exposing, extracting, and starting an implementation.

use indoc::indoc;
use tela_core::{Edit, EditError, Given, Origin, Part, Side, Subject};

use crate::workbench::{TYPES, V1, V2, Workbench, node, service};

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

fn mappings(bench: &Workbench) -> String {
    let text = bench.text(&bench.entry);
    let lines = text.lines().skip_while(|line| !line.contains("node_type:")).skip(1);
    lines
        .take_while(|line| line.starts_with("    "))
        .map(|line| format!("{}\n", &line[4..]))
        .collect()
}

#[test]
fn exposing_makes_the_feature_the_parameter_and_the_mapping() {
    let mut bench = Workbench::new(&[("shop.yaml", &service(SHOP))]);
    let mut expose = |node: &str, part| {
        bench
            .try_edit(&Edit::Expose {
                node: node.into(),
                part,
            })
            .unwrap_or_else(|error| error.to_string())
    };
    let port = || Part::Property {
        capability: None,
        name: "port".into(),
    };
    assert_eq!(expose("app", port()), "Exposed as `port`, which is new in `Shop`.");
    assert_eq!(expose("app", port()), "`port` is exposed already, as `port`");
    assert_eq!(
        expose("other", port()),
        "Exposed as `other_port`, which is new in `Shop`."
    );
    assert_eq!(expose("app", Part::Attribute("url".into())), "Exposed as `url`.");
    assert_eq!(
        expose("app", Part::Port(Side::Capability, "http".into())),
        "Exposed as `http`."
    );
    assert_eq!(
        expose("app", Part::Port(Side::Capability, "admin".into())),
        "Exposed as `admin`, which is new in `Shop`."
    );
    assert_eq!(
        expose("app", Part::Port(Side::Requirement, "host".into())),
        "Exposed as `host`."
    );
    assert_eq!(
        expose("other", Part::Port(Side::Requirement, "host".into())),
        "Exposed as `host`."
    );
    assert_eq!(
        expose("app", Part::Port(Side::Requirement, "uses".into())),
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
    assert_eq!(bench.text("shop.yaml"), service(expected));
    let added = "      port:\n        type: integer\n        default: 80\n      other_port:\n        type: integer\n        required: false\n";
    let size = "      size: { type: integer, required: false }\n";
    let types = TYPES
        .replace(size, &format!("{size}{added}"))
        .replace("{ http: Http }", "{ http: Http, admin: { type: Http } }");
    assert_eq!(bench.text("types.yaml"), types);
    assert_eq!(bench.errors("shop.yaml"), [""; 0]);
}

#[test]
fn a_type_of_a_profile_is_never_changed() {
    let text = format!(
        "{V1}topology_template:\n  substitution_mappings: {{ node_type: DBMS }}\n  node_templates: {{ db: {{ type: Database }} }}"
    );
    let mut bench = Workbench::new(&[("main.yaml", &text)]);
    let expose = |name: &str| Edit::Expose {
        node: "db".into(),
        part: Part::Property {
            capability: None,
            name: name.into(),
        },
    };
    assert_eq!(bench.edit(&expose("port")), "Exposed as `port`.");
    let refusal = bench.try_edit(&expose("user")).unwrap_err().to_string();
    assert!(
        refusal.starts_with("`tosca.nodes.DBMS` belongs to a profile, and has no free property `user`"),
        "{refusal}"
    );
}

#[test]
fn every_form_of_mapping_has_a_field() {
    let mut bench = Workbench::new(&[("shop.yaml", &service(SHOP))]);
    let boundary = &Subject::Boundary;
    bench.pick(boundary, &["Properties from inputs", "http", "port"], "New input");
    bench.pick(boundary, &["Properties from inputs", "uses", "weight"], "port");
    bench.pick(boundary, &["Attributes from outputs", "url"], "New output: other › url");
    bench.edit(&Edit::Connect {
        origin: Origin::Boundary(Side::Requirement, "host".into()),
        node: "machine".into(),
        port: None,
    });
    bench.pick(boundary, &["Mapped requirements", "uses"], "other › uses");
    bench.pick(boundary, &["Mapped requirements", "uses: next"], "app › uses");
    let count = bench.field(boundary, &["Mapped requirements", "uses: count"]).slot;
    bench.edit(&Edit::Set(count, Given::Yaml("UNBOUNDED".into())));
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
    assert_eq!(mappings(&bench), expected);
    assert_eq!(bench.errors("shop.yaml"), [""; 0]);
}

#[test]
fn conditions_are_added_changed_and_removed_in_both_dialects() {
    let old =
        format!("{V1}topology_template:\n  substitution_mappings:\n    node_type: Database\n  node_templates: {{}}\n");
    let cases = [
        (
            service(SHOP),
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
        let mut bench = Workbench::new(&[("shop.yaml", &text)]);
        let at = |labels: &[&'static str]| [&["Substitution", "only for nodes where"], labels].concat();
        bench.pick(&Subject::Boundary, &at(&["add a condition"]), first);
        bench.pick(&Subject::Boundary, &at(&["add a condition"]), second);
        bench.pick(&Subject::Boundary, &at(&[first, "test"]), "is at least");
        bench.edit(&Edit::Set(
            bench.field(&Subject::Boundary, &at(&[first, "value"])).slot,
            Given::Yaml("4".into()),
        ));
        assert_eq!(mappings(&bench), both);
        assert_eq!(bench.errors("shop.yaml"), [""; 0]);
        bench.edit(&Edit::Unset(bench.field(&Subject::Boundary, &at(&[first])).slot));
        assert_eq!(mappings(&bench), rest);
        bench.edit(&Edit::Unset(
            bench.field(&Subject::Boundary, &at(&[second, "value"])).slot,
        ));
        assert_eq!(bench.text("shop.yaml"), text);
    }
}

#[test]
fn a_requirement_with_no_assignment_gets_one_for_its_filter() {
    let mut bench = Workbench::new(&[("main.yaml", &service("node_templates:\n  app:\n    type: App"))]);
    bench.pick(
        &node("app"),
        &["Found at deployment", "host", "filter", "add a condition"],
        "capability › cpus",
    );
    bench.pick(&node("app"), &["Found at deployment", "host", "of type"], "Machine");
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
    assert_eq!(bench.text("main.yaml"), service(expected));
}

#[test]
fn the_fix_of_a_mapping_to_a_node_keeps_the_old_value_as_the_default() {
    let text = service(&SHOP.replace(
        "Shop\n",
        "Shop\n  properties:\n    size: [app, port]\n  attributes:\n    url: [app, url]\n",
    ));
    let mut bench = Workbench::new(&[("shop.yaml", &text)]);
    while let Some(fix) = bench.analyse().problems().into_iter().find_map(|problem| problem.fix) {
        bench.edit(&Edit::Fix(fix));
    }
    assert_eq!(mappings(&bench), "properties:\n  size: size\nattributes:\n  url: url\n");
    assert!(
        bench
            .text("shop.yaml")
            .contains("  inputs:\n    size:\n      type: integer\n      default: 80\n")
    );
    assert_eq!(bench.errors("shop.yaml"), [""; 0]);
}

#[test]
fn extracted_nodes_take_their_comments_inputs_and_policies_along() {
    let main = "# My site.\n".to_owned()
        + V1
        + indoc! {"

        topology_template:
          inputs:
            name:
              type: string  # of the database

          node_templates:
            wiki:
              type: WebApplication
              properties:
                context_root: { get_property: [db, name] }
              requirements:
                - dependency: db  # first

            # The data.
            db:
              type: Database
              properties:
                name: { get_input: name }
                user: { get_attribute: [vm, private_address] }
              requirements:
                - host: dbms

            dbms:
              type: DBMS  # any will do
              requirements:
                - host: vm

            vm:
              type: Compute

          policies:
            - inner:
                type: tosca.policies.Placement
                targets: [db, dbms]
            - both:
                type: tosca.policies.Placement
                targets: [wiki, db, dbms]
    "};
    let mut bench = Workbench::new(&[("main.yaml", &main)]);
    let notice = bench.edit(&Edit::Extract {
        nodes: vec!["db".into(), "dbms".into()],
        name: "store".into(),
    });
    assert_eq!(
        notice,
        "Extracted to `store.yaml`. The new type `Store` is in `store-types.yaml`."
    );
    let all = ["main.yaml", "store.yaml", "store-types.yaml"]
        .map(|path| bench.text(path))
        .join("---\n");
    let expected = indoc! {"
        # My site.
        tosca_definitions_version: tosca_simple_yaml_1_3

        imports:
          - store-types.yaml

        topology_template:
          inputs:
            name:
              type: string  # of the database

          node_templates:
            wiki:
              type: WebApplication
              properties:
                context_root: { get_attribute: [store, db_name] }
              requirements:
                - dependency: store  # first

            store:
              type: Store
              directives: [substitute]
              properties:
                name: { get_input: name }
                vm_private_address: { get_attribute: [vm, private_address] }
              requirements:
                - host: vm

            vm:
              type: Compute

          policies:
            - both:
                type: tosca.policies.Placement
                targets: [wiki, store]
        ---
        tosca_definitions_version: tosca_simple_yaml_1_3

        imports:
          - store-types.yaml

        topology_template:
          substitution_mappings:
            node_type: Store
            properties:
              name: [name]
              vm_private_address: [vm_private_address]
            attributes:
              db_name: [db_name]
            capabilities:
              feature: [db, feature]
            requirements:
              host: [dbms, host]

          inputs:
            name:
              type: string  # of the database
            vm_private_address:
              type: string

          node_templates:
            # The data.
            db:
              type: Database
              properties:
                name: { get_input: name }
                user: { get_input: vm_private_address }
              requirements:
                - host: dbms

            dbms:
              type: DBMS  # any will do

          policies:
            - inner:
                type: tosca.policies.Placement
                targets: [db, dbms]

          outputs:
            db_name:
              type: string
              value: { get_property: [db, name] }
        ---
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Store:
            derived_from: tosca.nodes.SoftwareComponent
            properties:
              name:
                type: string
              vm_private_address:
                type: string
            attributes:
              db_name:
                type: string
    "};
    assert_eq!(all, expected);
}

#[test]
fn what_one_node_cannot_stand_for_is_refused() {
    let main = service(indoc! {"
        node_templates:
          a: { type: App, requirements: [uses: b] }
          b: { type: App, requirements: [uses: c] }
          c: { type: App }
          d: { copy: c }
    "});
    let mut bench = Workbench::new(&[("main.yaml", &main)]);
    let mut refusal = |nodes: &[&str], name: &str| match bench.try_edit(&Edit::Extract {
        nodes: nodes.iter().map(|&name| name.into()).collect(),
        name: name.into(),
    }) {
        Err(EditError::Invalid(reason)) => reason,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        refusal(&["a", "c", "d"], "x"),
        "`b` both needs and is needed by the selected nodes, so select it too"
    );
    assert_eq!(refusal(&["c"], "x"), "`d` is a copy of `c`, so select both or neither");
    assert_eq!(refusal(&["a"], "b"), "there is another node named `b`");
}

#[test]
fn a_new_implementation_shares_the_types_of_its_entry_file() {
    let types =
        "node_types:\n  # What we sell.\n  WebShop:\n    properties:\n      title: { type: string, required: false }\n";
    let main = format!("{V2}\n{types}\nservice_template:\n  node_templates:\n    shop:\n      type: WebShop\n");
    let mut bench = Workbench::new(&[("main.yaml", &main)]);
    bench.edit(&Edit::Implement("shop".into()));
    assert_eq!(bench.text("main-types.yaml"), format!("{V2}\n{types}"));
    let head = format!("{V2}\nimports:\n  - main-types.yaml\n\nservice_template:\n");
    assert_eq!(
        bench.text("main.yaml"),
        format!("{head}  node_templates:\n    shop:\n      type: WebShop\n      directives: [substitute]\n")
    );
    let body = "  substitution_mappings:\n    node_type: WebShop\n    properties:\n      title: title\n  inputs:\n    title:\n      type: string\n      required: false\n  node_templates: {}\n";
    assert_eq!(bench.text("web_shop.yaml"), head + body);
    assert_eq!(
        bench.analyse().graph().unwrap().nodes[0].implementations,
        Some(vec!["web_shop.yaml".to_owned()])
    );
    assert_eq!(bench.errors("web_shop.yaml"), [""; 0]);
}
