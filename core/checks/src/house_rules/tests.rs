use indoc::{formatdoc, indoc};
use tela_tosca::project::ProjectFiles;

use crate::testing::{assert_problems_in, problem_messages};

/// `rules` are the lines under `house_rules`, and `service` those under `topology_template`.
#[track_caller]
fn assert_with_rules(rules: &str, service: &str) {
    let indented = |text: &str| text.lines().map(|line| format!("  {line}\n")).collect::<String>();
    let main = formatdoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Store:
            derived_from: tosca.nodes.Root
            properties:
              port: {{ type: integer, required: false }}
              password: {{ type: string, required: false }}
              encrypted: {{ type: boolean, required: false }}
              login: {{ type: map, entry_schema: string, required: false }}
            capabilities: {{ admin: tosca.capabilities.Endpoint }}
          Cache: {{ derived_from: Store }}
          App:
            derived_from: tosca.nodes.Root
            requirements:
            - data: {{ capability: Endpoint, relationship: ConnectsTo, occurrences: [0, 2] }}
        policy_types:
          Backup: {{ derived_from: tosca.policies.Root }}
          NightlyBackup: {{ derived_from: Backup }}
        topology_template:
        {}", indented(service)};
    let settings = format!("tela: 1\nhouse_rules:\n{}", indented(rules));
    assert_problems_in(&[("main.yaml", &main), ("tela.yaml", &settings)]);
}

#[test]
fn a_policy_counts_through_groups_and_derived_types() {
    assert_with_rules(
        "backed-up: { for: Store, has_policy: Backup, message: every store needs a backup }",
        indoc! {"
            node_templates:
              direct: { type: Store }
              grouped: { type: Store }
              other: { type: Cache }  #! backed-up: every store needs a backup | `other` has no policy of the type `Backup`
              excused: { type: Cache }  # tela: allow backed-up
              app: { type: App }
            groups:
              stores: { type: tosca.groups.Root, members: [grouped] }
            policies:
            - a: { type: Backup, targets: [direct] }
            - b: { type: NightlyBackup, targets: [stores] }
            - c: { type: tosca.policies.Placement, targets: [other] }
        "},
    );
}

#[test]
fn a_value_is_literal_if_no_part_of_it_comes_from_the_deployment() {
    assert_with_rules(
        "secret: { for: Store, not_literal: [password, login.token, admin.url_path], severity: warning }",
        indoc! {"
            inputs:
              given: { type: string }
              preset: { type: string, default: hunter2 }
            node_templates:
              unset: { type: Store }
              a: { type: Store, properties: { password: { get_input: given } } }
              b: { type: Store, properties: { password: { concat: [x, { get_property: [a, password] }] } } }
              c: { type: Store, properties: { login: { user: root, token: { get_input: given } } } }
              d:
                type: Store
                properties:
                  password: hunter2  #! secret (warning): `password` of `d` is written in the files
                  login: { user: root, token: { concat: [hunter, 2] } }  #! secret (warning): `login.token` of `d` is written in the files
                capabilities:
                  admin:
                    properties:
                      url_path: { get_input: preset }  #! secret (warning): `admin.url_path` of `d` is written in the files
              e:  #! secret (warning): `password` of `e` is written in the files
                copy: f
              f:
                type: Store
                properties:
                  password: { get_property: [d, password] }  #! secret (warning): `password` of `f` is written in the files
        "},
    );
}

#[test]
fn a_condition_is_reported_at_the_value_that_fails_it() {
    assert_with_rules(
        indoc! {"
            hardened:
              for: Store
              holds:
                $and:
                - $equal: [{ $get_property: [SELF, encrypted] }, true]
                - $greater_than: [{ $get_property: [SELF, port] }, 1023]
        "},
        indoc! {"
            inputs:
              port: { type: integer }
            node_templates:
              fine: { type: Store, properties: { encrypted: true, port: 5432 } }
              undecided: { type: Store, properties: { encrypted: true, port: { get_input: port } } }
              selected: { type: Store, directives: [select] }
              low:
                type: Cache
                properties:
                  encrypted: true
                  port: 80  #! hardened: `low` does not meet `{ $greater_than: [{ $get_property: [SELF, port] }, 1023] }`
              unset:  #! hardened: `unset` does not meet `{ $equal: [{ $get_property: [SELF, encrypted] }, true] }`
                type: Store
        "},
    );
}

#[test]
fn connections_can_be_required_and_forbidden() {
    assert_with_rules(
        indoc! {"
            no-cache: { for: App, not_connected_to: Cache, via: ConnectsTo }
            has-store: { for: App, connected_to: Store }
            high-port:
              for: ConnectsTo
              message: connect to high ports only
              holds: { $greater_than: [{ $get_property: [SELF, TARGET, port] }, 1023] }
        "},
        indoc! {"
            node_templates:
              store: { type: Store, properties: { port: 80 } }
              cache: { type: Cache }
              waits: { type: App, requirements: [dependency: cache] }
              alone: { type: App }  #! has-store: `alone` is not connected to a node of the type `Store`
              app:
                type: App
                requirements:
                - data: cache  #! no-cache: `app` is connected to `cache`, a node of the type `Cache`, by `ConnectsTo`
                - data: store  #! high-port: connect to high ports only | the relationship `data` of `app` does not meet `{ $greater_than: [{ $get_property: [SELF, TARGET, port] }, 1023] }`
        "},
    );
}

#[test]
fn a_rule_for_a_normative_type_also_holds_in_2_0() {
    let main = indoc! {"
        tosca_definitions_version: tosca_2_0
        imports: [{ profile: 'org.oasis-open.simple:2.0', namespace: s }]
        service_template:
          node_templates:
            vm: { type: 's:Compute' }  #! placed: `vm` has no policy of the type `tosca.policies.Placement`
    "};
    let settings =
        "tela: 1\nhouse_rules: { placed: { for: tosca.nodes.Compute, has_policy: tosca.policies.Placement } }";
    assert_problems_in(&[("main.yaml", main), ("tela.yaml", settings)]);
}

#[test]
fn a_rule_with_a_mistake_is_reported_at_its_line_and_not_applied() {
    assert_with_rules(
        indoc! {"
            a: { for: Store, has_polcy: Backup }  #! settings: a house rule has no key `has_polcy` | did you mean `has_policy`?
            b: { for: Store }  #! settings: the rule `b` demands nothing | expected `has_policy`, `not_literal`, `holds`, `connected_to` or `not_connected_to`
            c: { has_policy: Backup, severity: fatal }  #! settings: `severity` takes `warning` or `error`, but this is the string `fatal`
            d: { holds: { $equall: [1, 1] } }  #! settings: there is no built-in function `$equall` | did you mean `$equal`?
            e: { holds: { $not: [true, false] } }  #! settings: `$not` takes 1 argument
            f: { holds: { equal: [1, 1] } }  #! settings: `holds` takes a condition of TOSCA 2.0, such as a call of `$equal`, but this is a map
            g: { holds: { $get_attribute: [SELF, up] } }  #! settings: `$get_attribute` has no result while a design is checked
            h: { has_policy: Backup, via: ConnectsTo }  #! settings: `via` needs `connected_to` or `not_connected_to`
            limit: { has_policy: Backup }  #! settings: `limit` is the id of one of Tela's own rules
            two words: { has_policy: Backup }  #! settings: the id of a rule can have only letters, digits, `-`, `_` and `.`
        "},
        "node_templates: { store: { type: Store } }",
    );
}

#[test]
fn a_rule_that_could_never_be_broken_gets_a_warning() {
    assert_with_rules(
        indoc! {"
            a: { for: Stoer, has_policy: Backup }  #! settings (warning): no file defines a node type `Stoer` | did you mean `Store`?
            b: { for: Store, not_literal: pasword }  #! settings (warning): no type that this rule is for has a property `pasword` | did you mean `password`?
            c: { for: Store, holds: { $equal: [{ $get_property: [SELF, prot] }, 1] } }  #! settings (warning): `Store` has no `prot` | did you mean `port`?
            d: { for: Store, holds: { $less_than: [{ $get_property: [SELF, port] }, x] } }  #! settings (warning): this condition gives neither true nor false, although all that it reads is known | the arguments of a function may be of the wrong type
        "},
        "node_templates: { store: { type: Store, properties: { port: 1 } } }",
    );
}

#[test]
fn a_type_that_only_another_service_has_is_no_mistake() {
    let mut project = ProjectFiles::rooted("");
    project.insert("main.yaml", "tosca_definitions_version: tosca_2_0");
    project.insert(
        "tela.yaml",
        "tela: 1\nhouse_rules:\n  a: { for: Queue, connected_to: tosca.nodes.Compute }",
    );
    assert_eq!(problem_messages(&project), [""; 0]);

    project.set_binaries(Some(Default::default()));
    assert_eq!(problem_messages(&project), ["no file defines a node type `Queue`"]);

    project.insert(
        "other.yaml",
        "tosca_definitions_version: tosca_2_0\nnode_types:\n  Queue: {}",
    );
    assert_eq!(problem_messages(&project), [""; 0]);
}
