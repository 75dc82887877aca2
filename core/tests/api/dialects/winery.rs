//! Winery: repositories with no imports, and their exports.

use indoc::indoc;

use super::{edited, problems};
use crate::harness::{NONE, add_node, analyse_files, problem_messages, project_of};

const BLOG: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    metadata: { targetNamespace: acme.sites }
    topology_template:
      node_templates:
        Site_0:
          type: acme.nodes.Site
"};
const BLOG_PATH: &str = "servicetemplates/acme.sites/Blog/ServiceTemplate.tosca";

/// A file that defines one node type.
fn node_type_file(name: &str, parent: &str) -> String {
    format!("tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types:\n  {name}: {{ derived_from: {parent} }}\n")
}

#[test]
fn a_winery_repository_needs_no_imports() {
    let (site, shop) = (
        node_type_file("acme.nodes.Site", "tosca.nodes.Root"),
        node_type_file("acme.nodes.Shop", "acme.nodes.Site"),
    );
    let root = node_type_file("tosca.nodes.Root", "tosca.entity.Gone");
    let files = [
        (BLOG_PATH, BLOG),
        ("nodetypes/acme.nodes/Site/NodeType.tosca", &site),
        ("nodetypes/acme.nodes/Shop/NodeType.tosca", &shop),
        ("nodetypes/acme.nodes/Shop/appearance/smallIcon.png", ""),
        ("nodetypes/tosca.nodes/Root/NodeType.tosca", &root),
    ];
    let analysis = analyse_files(&files);
    assert_eq!(problems(&analysis), NONE);
    let offered = analysis
        .node_types()
        .into_iter()
        .filter(|node_type| node_type.origin == "acme.nodes");
    let offered: Vec<_> = offered.map(|node_type| (node_type.label, node_type.icon)).collect();
    assert_eq!(
        offered,
        [
            ("Shop".to_owned(), Some(files[3].0.to_owned())),
            ("Site".to_owned(), None)
        ]
    );
    let added = edited(&analysis, add_node("acme.nodes.Shop"));
    assert_eq!(added, format!("{BLOG}    shop:\n      type: acme.nodes.Shop\n"));
    assert_eq!(project_of(&files).type_repository(BLOG_PATH).as_deref(), Some(""));

    let misspelt = BLOG.replace("Site\n", "Stie\n");
    let found = problems(&analyse_files(&[(BLOG_PATH, &misspelt), files[1]]));
    assert_eq!(
        found,
        [format!(
            "{BLOG_PATH}:6 Error unknown-type: there is no node type `acme.nodes.Stie`"
        )]
    );
}

#[test]
fn each_type_of_a_winery_repository_has_only_its_own_problems() {
    let (site, shop) = (
        node_type_file("acme.nodes.Site", "tosca.nodes.Root"),
        node_type_file("acme.nodes.Shop", "acme.Gone"),
    );
    let valid = ("nodetypes/acme.nodes/Site/NodeType.tosca", site.as_str());
    let broken = ("nodetypes/acme.nodes/Shop/NodeType.tosca", shop.as_str());
    assert_eq!(problems(&analyse_files(&[valid, broken])), NONE);
    assert_eq!(
        problem_messages(&analyse_files(&[broken, valid])),
        ["there is no node type `acme.Gone`"]
    );
    assert_eq!(project_of(&[valid, broken]).inventory("").entries.len(), 2);
}

#[test]
fn a_winery_service_without_its_repository_says_so_once() {
    let text = format!("{BLOG}    Shop_0:\n      type: acme.nodes.Shop\n");
    assert_eq!(
        problems(&analyse_files(&[("ServiceTemplate.tosca", &text)])),
        [
            "ServiceTemplate.tosca:6 Warning missing-import: this type is in a Winery repository that is not available, so its uses are not checked"
        ]
    );
}

#[test]
fn a_winery_export_uses_its_types_without_their_prefixes() {
    let import = "imports: [{ file: site.tosca, namespace_prefix: acmenodes }]\ntopology_template:";
    let (blog, site) = (
        BLOG.replace("topology_template:", import),
        node_type_file("acme.nodes.Site", "tosca.nodes.Root"),
    );
    let analysis = analyse_files(&[("_definitions/blog.tosca", &blog), ("_definitions/site.tosca", &site)]);
    assert_eq!(problems(&analysis), NONE);
    assert_eq!(analysis.node_types()[0].name, "acme.nodes.Site");
}
