//! What a card shows besides its name: the values that tell it from others, and the icon and the colour of its type.

use std::sync::Arc;

use tela_core::CardValues;
use tela_core::diagram::{Images, NodeFamily, Sketch, SvgOptions, image_url};

use crate::harness::{HEADER_1_3, analyse_files, analyse_text, assert_contains, strings};

const DATABASES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    orders: { type: DBMS, properties: { root_password: first-secret, port: 5432, component_version: 1.2.0 } }
    stock: { type: DBMS, properties: { root_password: other-secret, port: 3306, component_version: 1.2.0 } }
";

fn second_lines(chosen: &CardValues) -> Vec<String> {
    let nodes = analyse_text(DATABASES).graph_showing(chosen).unwrap().nodes;
    nodes
        .into_iter()
        .map(|node| node.details.get(1).cloned().unwrap_or_default())
        .collect()
}

fn choosing(property: &str) -> CardValues {
    [("DBMS".to_owned(), vec![strings(&["properties", property])])].into()
}

#[test]
fn cards_show_the_value_in_which_they_differ_or_the_one_that_the_user_has_chosen() {
    assert_eq!(second_lines(&CardValues::new()), ["port 5432", "port 3306"]);
    assert_eq!(second_lines(&choosing("component_version")), ["1.2.0", "1.2.0"]);
}

#[test]
fn a_secret_is_neither_offered_nor_shown_when_a_link_asks_for_it() {
    let offered = analyse_text(DATABASES).card_values("orders", &CardValues::new());
    assert_eq!(
        Vec::from_iter(offered.iter().map(|value| (value.label.as_str(), value.is_shown))),
        [("port", true), ("component_version", false)]
    );
    assert_eq!(second_lines(&choosing("root_password")), ["", ""]);
}

#[test]
fn a_type_gives_its_icon_and_its_colour_to_those_that_derive_from_it() {
    let types = "\
node_types:
  Queue: { derived_from: tosca.nodes.Root, metadata: { icon: storage, color: '#f80' } }
  FastQueue: { derived_from: Queue, metadata: { icon: icons/fast.svg } }
  Odd: { derived_from: tosca.nodes.Root, metadata: { icon: absent.png, color: 'red\"/><script>' } }
topology_template:
  node_templates: { a: { type: Queue }, b: { type: FastQueue }, c: { type: Odd } }
";
    let icon = "<svg xmlns='http://www.w3.org/2000/svg'/>";
    let graph = Arc::new(
        analyse_files(&[("main.yaml", &format!("{HEADER_1_3}{types}")), ("icons/fast.svg", icon)])
            .graph()
            .unwrap(),
    );
    let styles = Vec::from_iter(graph.nodes.iter().map(|node| (node.image.as_deref(), node.colour)));
    assert_eq!(
        styles,
        [
            (None, Some([255, 136, 0])),
            (Some("icons/fast.svg"), Some([255, 136, 0])),
            (None, None)
        ]
    );
    assert_eq!(graph.nodes[0].family, NodeFamily::Storage);

    let images: Images = [(
        "icons/fast.svg".to_owned(),
        image_url("fast.svg", icon.as_bytes()).unwrap(),
    )]
    .into();
    let picture = Sketch::flat(graph.clone(), &graph.arrange(1.6, None)).picture(None);
    let svg = picture.to_svg(SvgOptions {
        appearance: &images,
        ..SvgOptions::default()
    });
    assert_contains(&svg, &["href=\"data:image/svg+xml;base64,PHN2Zy", "color:#ff8800"]);
}
