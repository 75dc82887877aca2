//! Services as the users of particular tools write them.

use indoc::indoc;
use tela_core::{Analysis, Edit, Missing, NameKind, Origin, Project, Reach, Subject};

fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::rooted("");
    for (path, text) in files {
        project.insert(path, *text);
    }
    project
}

fn analyse(files: &[(&str, &str)]) -> Analysis {
    project(files).analyse(files[0].0).unwrap()
}

fn problems(analysis: &Analysis) -> Vec<String> {
    let mut lines = Vec::new();
    for problem in analysis.problems() {
        let (file, line) = (&problem.region.file, problem.region.start.line);
        lines.push(format!("{file}:{line} {:?} {}: {}", problem.severity, problem.rule, problem.message));
    }
    lines
}

fn edited(analysis: &Analysis, edit: Edit) -> String {
    analysis.edit(&edit, Reach::Ask).unwrap().files[0].1.text().to_owned()
}

fn connect(source: &str, requirement: &str, target: &str) -> Edit {
    let origin = Origin::Requirement { node: source.to_owned(), name: requirement.to_owned() };
    Edit::Connect { origin, node: target.to_owned(), port: None }
}

fn edges(analysis: &Analysis) -> Vec<String> {
    let edges = analysis.graph().unwrap().edges;
    edges.iter().map(|edge| format!("{} {} {}", edge.source, edge.requirement, edge.target)).collect()
}

const ALIEN_TOPOLOGY: &str = indoc! {"
    tosca_definitions_version: alien_dsl_2_0_0
    metadata: { template_name: acme.site, template_version: 1.0.0 }
    imports:
      - tosca-normative-types:1.0.0-ALIEN20
      - acme.cache: 2.0.0
    topology_template:
      input_artifacts:
        bundle: { type: tosca.artifacts.File }
      node_templates:
        lan: { type: tosca.nodes.Network }
        wan: { type: tosca.nodes.Network }
        box:
          type: tosca.nodes.Compute
          requirements:
            - network: lan
        cache:
          type: acme.Cache
          properties:
            component_version: 2.1.0-44-b3
            password: { get_secret: /secret/cache }
          artifacts:
            settings: { file: { get_input_artifact: bundle } }
          requirements:
            - hostedOnBox:
                type_requirement: host
                node: box
      groups:
        all: { members: [box], policies: [{ name: ha, type: tosca.policy.ha }] }
      workflows:
        install:
          steps:
            first: { target: box, activities: { delegate: install }, on_success: [second] }
            second: { node: cache, activity: { call_operation: Standard.create } }
      outputs:
        address: { value: { get_attribute: [box, ip_address] } }
"};

const ALIEN_CACHE: &str = indoc! {"
    tosca_definitions_version: alien_dsl_2_0_0
    metadata: { template_name: acme.cache, template_version: 2.0.0 }
    node_types:
      acme.Cache:
        derived_from: tosca.nodes.SoftwareComponent
        abstract: false
        tags: { icon: /images/cache.png }
        properties:
          password: { type: string }
        attributes:
          home: { get_operation_output: [SELF, Standard, create, HOME] }
        requirements:
          - peer: tosca.capabilities.Node
            occurrences: [0, unbounded]
        artifacts:
          - settings: cache.conf
            type: tosca.artifacts.File
        interfaces:
          Standard:
            create:
              implementation: { file: install.sh, type: tosca.artifacts.Implementation.Bash }
              inputs:
                PEER: { get_attribute: [REQ_TARGET, peer, ip_address] }
"};

const ALIEN_WARNING: &str = "site/types.yml:1 Warning tosca-version: `alien_dsl_2_0_0` is no standard version, and is read as Simple Profile 1.2";

fn alien(topology: &str, cache: &str) -> Analysis {
    analyse(&[("site/types.yml", topology), ("cache/types.yml", cache), ("cache/images/cache.png", "")])
}

#[test]
fn an_alien4cloud_topology_has_only_the_warning_on_its_version() {
    let analysis = alien(ALIEN_TOPOLOGY, ALIEN_CACHE);
    assert_eq!(problems(&analysis), [ALIEN_WARNING]);
    assert_eq!(analysis.dialects().unwrap().taken.label, "Alien4Cloud");
    assert_eq!(edges(&analysis), ["box network lan", "cache host box"]);
    let cache = analysis.node_types().into_iter().find(|node_type| node_type.name == "acme.Cache").unwrap();
    assert_eq!((cache.origin.as_str(), cache.icon.as_deref()), ("acme.cache", Some("cache/images/cache.png")));
}

#[test]
fn a_slip_in_a_dialect_is_still_found() {
    let misspelt = ALIEN_TOPOLOGY.replace("type: acme.Cache", "type: acme.Cahce").replace("input_art", "input_aart");
    let found = problems(&alien(&misspelt, ALIEN_CACHE));
    assert!(found.contains(&"site/types.yml:17 Error unknown-type: there is no node type `acme.Cahce`".to_owned()));
    assert!(found.iter().any(|line| line.starts_with("site/types.yml:7 Warning unknown-keyname")), "{found:?}");
}

#[test]
fn another_version_of_an_archive_stands_in_and_a_missing_one_is_a_warning() {
    let older = ALIEN_CACHE.replace("template_version: 2.0.0", "template_version: 1.9.0");
    assert_eq!(
        problems(&alien(ALIEN_TOPOLOGY, &older))[1..],
        [
            "site/types.yml:5 Warning missing-import: `acme.cache:2.0.0` is not at hand, so `acme.cache:1.9.0` stands in for it"
        ]
    );
    let files = [("site/types.yml", ALIEN_TOPOLOGY), ("a/types.yml", &older), ("b/types.yml", ALIEN_CACHE)];
    assert_eq!(problems(&analyse(&files)), [ALIEN_WARNING]);
    let alone = analyse(&files[..1]);
    assert_eq!(alone.missing(), [Missing::Archive("acme.cache:2.0.0".to_owned())]);
    assert!(problems(&alone).iter().all(|line| line.contains(" Warning ")));
}

#[test]
fn an_archive_of_the_orchestrator_leaves_only_its_own_names_unknown() {
    let text = indoc! {"
        tosca_definitions_version: alien_dsl_1_4_0
        imports: ['yorc-types:1.1.0']
        topology_template:
          node_templates:
            job: { type: yorc.nodes.slurm.Job }
            box: { type: tosca.nodes.Computer }
    "};
    let errors: Vec<String> =
        problems(&analyse(&[("a.yml", text)])).into_iter().filter(|line| line.contains("Error")).collect();
    assert_eq!(errors, ["a.yml:6 Error unknown-type: there is no node type `tosca.nodes.Computer`"]);
}

#[test]
fn edits_keep_the_named_assignments_of_alien4cloud() {
    let analysis = alien(ALIEN_TOPOLOGY, ALIEN_CACHE);
    let second = "        - network: lan\n        - network_wan:\n            type_requirement: network\n            node: wan\n";
    assert_eq!(
        edited(&analysis, connect("box", "network", "wan")),
        ALIEN_TOPOLOGY.replace("        - network: lan\n", second)
    );

    let with_spare = ALIEN_TOPOLOGY.replace("    lan:", "    spare: { type: tosca.nodes.Compute }\n    lan:");
    let moved = edited(&alien(&with_spare, ALIEN_CACHE), connect("cache", "host", "spare"));
    assert_eq!(moved, with_spare.replace("node: box", "node: spare"));

    let rename = Edit::Rename { kind: NameKind::Node, old: "cache".into(), new: "store".into() };
    assert_eq!(
        edited(&analysis, rename),
        ALIEN_TOPOLOGY.replace("    cache:\n", "    store:\n").replace("node: cache", "node: store")
    );
}

const BLOG: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    metadata: { targetNamespace: acme.sites }
    topology_template:
      node_templates:
        Site_0:
          type: acme.nodes.Site
"};
const BLOG_PATH: &str = "servicetemplates/acme.sites/Blog/ServiceTemplate.tosca";

fn node_type(name: &str, parent: &str) -> String {
    format!("tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types:\n  {name}: {{ derived_from: {parent} }}\n")
}

#[test]
fn a_winery_repository_needs_no_imports() {
    let (site, shop) =
        (node_type("acme.nodes.Site", "tosca.nodes.Root"), node_type("acme.nodes.Shop", "acme.nodes.Site"));
    let root = node_type("tosca.nodes.Root", "tosca.entity.Gone");
    let files = [
        (BLOG_PATH, BLOG),
        ("nodetypes/acme.nodes/Site/NodeType.tosca", &site),
        ("nodetypes/acme.nodes/Shop/NodeType.tosca", &shop),
        ("nodetypes/acme.nodes/Shop/appearance/smallIcon.png", ""),
        ("nodetypes/tosca.nodes/Root/NodeType.tosca", &root),
    ];
    let analysis = analyse(&files);
    assert_eq!(problems(&analysis), [""; 0]);
    let offered = analysis.node_types().into_iter().filter(|node_type| node_type.origin == "acme.nodes");
    let offered: Vec<_> = offered.map(|node_type| (node_type.label, node_type.icon)).collect();
    assert_eq!(offered, [("Shop".to_owned(), Some(files[3].0.to_owned())), ("Site".to_owned(), None)]);
    let added = edited(&analysis, Edit::AddNode { node_type: "acme.nodes.Shop".into(), target_of: None });
    assert_eq!(added, format!("{BLOG}    shop:\n      type: acme.nodes.Shop\n"));
    assert_eq!(project(&files).repository(BLOG_PATH).as_deref(), Some(""));

    let misspelt = BLOG.replace("Site\n", "Stie\n");
    let found = problems(&analyse(&[(BLOG_PATH, &misspelt), files[1]]));
    assert_eq!(found, [format!("{BLOG_PATH}:6 Error unknown-type: there is no node type `acme.nodes.Stie`")]);
}

#[test]
fn each_type_of_a_winery_repository_has_only_its_own_problems() {
    let (site, shop) = (node_type("acme.nodes.Site", "tosca.nodes.Root"), node_type("acme.nodes.Shop", "acme.Gone"));
    let sound = ("nodetypes/acme.nodes/Site/NodeType.tosca", site.as_str());
    let broken = ("nodetypes/acme.nodes/Shop/NodeType.tosca", shop.as_str());
    assert_eq!(problems(&analyse(&[sound, broken])), [""; 0]);
    assert_eq!(problems(&analyse(&[broken, sound])).len(), 1);
    assert_eq!(project(&[sound, broken]).inventory("", &[]).entries.len(), 2);
}

#[test]
fn a_non_normative_type_is_offered_only_to_a_service_that_uses_it() {
    let offers_apache = |text: &str| {
        let offered = analyse(&[("main.yaml", text)]).node_types();
        offered.iter().any(|node_type| node_type.name == "tosca.nodes.WebServer.Apache")
    };
    assert!(!offers_apache(BASE));
    assert!(offers_apache(&BASE.replace("WebServer", "WebServer.Apache")));
}

#[test]
fn a_winery_service_without_its_repository_says_so_once() {
    let text = format!("{BLOG}    Shop_0:\n      type: acme.nodes.Shop\n");
    assert_eq!(
        problems(&analyse(&[("ServiceTemplate.tosca", &text)])),
        [
            "ServiceTemplate.tosca:6 Warning missing-import: this type is in a Winery repository that is not at hand, so its uses are not checked"
        ]
    );
}

#[test]
fn a_winery_export_uses_its_types_without_their_prefixes() {
    let import = "imports: [{ file: site.tosca, namespace_prefix: acmenodes }]\ntopology_template:";
    let (blog, site) = (BLOG.replace("topology_template:", import), node_type("acme.nodes.Site", "tosca.nodes.Root"));
    let analysis = analyse(&[("_definitions/blog.tosca", &blog), ("_definitions/site.tosca", &site)]);
    assert_eq!(problems(&analysis), [""; 0]);
    assert_eq!(analysis.node_types()[0].name, "acme.nodes.Site");
}

const BASE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_0
    topology_template:
      inputs:
        label: { type: string, default: demo }
      node_templates:
        compute: { type: tosca.nodes.Compute }
        server:
          type: tosca.nodes.WebServer
          requirements: [host: compute]
"};
const ADDON: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_0
    metadata:
      parents: base.yaml
    topology_template:
      node_templates:
        agent:
          type: tosca.nodes.SoftwareComponent
          requirements:
            - host: compute
      outputs:
        url: { value: { concat: [get_input: label, get_attribute: [compute, public_address, 0]] } }
"};

#[test]
fn a_template_has_the_nodes_and_inputs_of_its_parent() {
    let analysis = analyse(&[("addon.yaml", ADDON), ("base.yaml", BASE)]);
    assert_eq!(problems(&analysis), [""; 0]);
    let nodes: Vec<_> = analysis.graph().unwrap().nodes.into_iter().map(|node| (node.name, node.parent)).collect();
    let inherited = |name: &str| (name.to_owned(), Some("base.yaml".to_owned()));
    assert_eq!(nodes, [("agent".to_owned(), None), inherited("compute"), inherited("server")]);
    assert_eq!(edges(&analysis), ["agent host compute", "server host compute"]);

    let alone = problems(&analyse(&[("addon.yaml", ADDON)]));
    assert_eq!(
        alone,
        [
            "addon.yaml:3 Warning missing-import: the parent `base.yaml` is missing, so what this service takes from it is not checked"
        ]
    );
    let looped = BASE.replace("topology_template:", "metadata: { parents: addon.yaml }\ntopology_template:");
    assert_eq!(analyse(&[("addon.yaml", ADDON), ("base.yaml", &looped)]).graph().unwrap().nodes.len(), 3);
}

#[test]
fn the_nodes_of_a_parent_can_be_targets_but_do_not_change() {
    let analysis = analyse(&[("addon.yaml", ADDON), ("base.yaml", BASE)]);
    let connected = edited(&analysis, connect("agent", "dependency", "server"));
    assert_eq!(connected, ADDON.replace("host: compute\n", "host: compute\n        - dependency: server\n"));
    let added = edited(&analysis, Edit::AddNode { node_type: "tosca.nodes.Compute".into(), target_of: None });
    assert!(added.contains("    compute_2:\n"), "{added}");
    for edit in [
        connect("server", "dependency", "agent"),
        Edit::Delete(vec![Subject::Node("server".into())]),
        Edit::Delete(vec![Subject::Relationship { source: "server".into(), position: 0 }]),
        Edit::Duplicate(vec!["server".into()]),
        Edit::Rename { kind: NameKind::Node, old: "server".into(), new: "web".into() },
        Edit::ChangeType { node: "server".into(), node_type: "tosca.nodes.DBMS".into() },
        Edit::Extract { nodes: vec!["server".into()], name: "web".into() },
    ] {
        let refusal = analysis.edit(&edit, Reach::All).unwrap_err().to_string();
        assert_eq!(refusal, "`server` comes from `base.yaml`; open that file to change it", "{edit:?}");
    }
}

const ENSEMBLE: &str = indoc! {"
    apiVersion: unfurl/v1alpha1
    kind: Ensemble
    spec:
      service_template:
        topology_template:
          node_templates:
            box:  # the only machine
              type: tosca.nodes.Compute
              capabilities:
                host:
                  properties:
                    num_cpus: '{{ cores }}'
                    mem_size: { eval: '$size', vars: { size: 2 GB } }
            agent:
              type: tosca.nodes.SoftwareComponent
    changes: []
"};

#[test]
fn the_service_in_an_ensemble_is_read_and_edited_in_place() {
    let analysis = analyse(&[("ensemble.yaml", ENSEMBLE)]);
    assert_eq!(problems(&analysis), [""; 0]);
    let hosted = "SoftwareComponent\n          requirements:\n            - host: box\n";
    assert_eq!(edited(&analysis, connect("agent", "host", "box")), ENSEMBLE.replace("SoftwareComponent\n", hosted));
    let rename = Edit::Rename { kind: NameKind::Node, old: "box".into(), new: "vm".into() };
    assert_eq!(edited(&analysis, rename), ENSEMBLE.replace("box", "vm"));
    assert_eq!(project(&[("ensemble.yaml", ENSEMBLE)]).inventory("", &[]).service_count(), 1);
}

#[test]
fn what_a_dialect_adds_is_a_warning_in_a_file_that_claims_the_standard() {
    let text = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        policy_types:
          onap.Guard: { derived_from: tosca.policies.Root }
        topology_template:
          policies:
            - night: { type: onap.Guard, type_version: 1.0.0 }
            - day: { type: onap.Guard, type_version: 1.0.0 }
    "};
    let warning = "a.yaml:6 Warning loose-grammar: only ONAP has `type_version` in a policy";
    assert_eq!(problems(&analyse(&[("a.yaml", text)])), [warning]);

    let plain = text.replace("onap.", "acme.");
    assert!(problems(&analyse(&[("a.yaml", &plain)]))[0].starts_with("a.yaml:6 Error unknown-keyname"));
    assert_eq!(problems(&analyse(&[("a.yaml", &plain), ("tela.yaml", "tela: 1\ndialect: onap\n")])), [warning]);
    let standard = analyse(&[("a.yaml", text), ("tela.yaml", "tela: 1\ndialect: oasis\n")]);
    assert_eq!((standard.dialects().unwrap().is_chosen, problems(&standard).len()), (true, 2));
    let unknown = problems(&analyse(&[("a.yaml", text), ("tela.yaml", "tela: 1\ndialect: onpa\n")]));
    assert_eq!(unknown[1], "tela.yaml:2 Error settings: there is no dialect `onpa`");
}

#[test]
fn other_languages_are_refused_by_name() {
    for (text, language) in [
        ("tosca_definitions_version: cloudify_dsl_1_3\nnode_templates: {}", "a Cloudify blueprint"),
        (
            "tosca_definitions_version: tosca_variability_1_0\ntopology_template: { variability: {} }",
            "a Variability4TOSCA model for OpenTOSCA Vintner",
        ),
        ("heat_template_version: 2018-08-31", "an OpenStack Heat template"),
    ] {
        let message = format!("a.yaml:1 Error tosca-version: this is {language}, whose language Tela does not read");
        assert_eq!(problems(&analyse(&[("a.yaml", text)])), [message]);
    }
}

#[test]
fn a_loop_can_be_drawn_unless_each_of_its_relationships_orders_the_deployment() {
    let text = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Peer:
            derived_from: tosca.nodes.Root
            capabilities: { link: Endpoint }
            requirements:
              - peer: { capability: Endpoint, relationship: ConnectsTo, occurrences: [0, 1] }
        topology_template:
          node_templates:
            east:
              type: Peer
              requirements: [dependency: west]
            west:
              type: Peer
    "};
    let analysis = analyse(&[("a.yaml", text)]);
    assert!(analysis.edit(&connect("west", "dependency", "east"), Reach::Ask).is_err());
    let looped = analyse(&[("a.yaml", &edited(&analysis, connect("west", "peer", "east")))]);
    assert_eq!(problems(&looped), ["a.yaml:16 Warning dependency-cycle: `west` relates to itself through `east`"]);
    assert!(looped.rehearse(&Default::default(), None).cycles.is_empty());
}

#[test]
fn the_scripts_of_a_puccini_profile_are_functions_and_constraints() {
    let profile = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        metadata:
          puccini.scriptlet.import:tosca.function.external_ip: js/external_ip.js
          puccini.scriptlet:tosca.constraint.multiple_of: exports.validate = (value, step) => value % step === 0
        node_types:
          Gateway:
            properties:
              address: { type: string, constraints: [{ min_length: 7 }] }
              url: { type: string, required: false }
              replicas: { type: integer, default: 4, constraints: [{ multiple_of: 2 }] }
    "};
    let service = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        imports: [profile.yaml]
        topology_template:
          node_templates:
            east:
              type: Gateway
              properties: { address: { external_ip: [east] }, url: { concat: ['http://', { external_ip: [east] }] } }
            west: { type: Gateway, properties: { address: { multiple_of: [west] } } }
    "};
    assert_eq!(
        problems(&analyse(&[("main.yaml", service), ("profile.yaml", profile)])),
        ["main.yaml:8 Error value-type: `address` takes a string, but this is a map"]
    );
}

#[test]
fn what_tosca_parser_accepts_is_an_error_only_in_standard_tosca() {
    let service = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_2
        metadata: { template_version: latest }
        policy_types:
          Alert: { derived_from: tosca.policies.Monitoring, properties: { rule: { type: string } } }
        topology_template:
          inputs:
            size: { type: scalar-unit.size, default: 0 }
          node_templates:
            orders: { type: tosca.nodes.Database }
          policies:
            - busy: { type: Alert, properties: { rule: [cpu, 60] } }
    "};
    let lines = |settings: &str, severity: &str| -> Vec<String> {
        let all = problems(&analyse(&[("main.yaml", service), ("tela.yaml", settings)]));
        let wanted = all.iter().filter(|problem| problem.contains(severity) && !problem.contains("unused"));
        wanted.map(|problem| problem.split(' ').next().unwrap().replace("main.yaml:", "")).collect()
    };
    assert_eq!(lines("tela: 1\n", " Error "), ["2", "4", "7", "9", "11"]);
    assert_eq!(lines("tela: 1\ndialect: micado\n", " Error "), [""; 0]);
    assert_eq!(lines("tela: 1\ndialect: micado\n", " Warning ")[..3], ["2", "4", "7"]);
}
