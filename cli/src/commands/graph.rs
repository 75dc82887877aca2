//! `tela graph`: the nodes and relationships of a service, as data or as a drawing.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use tela_core::Positions;
use tela_core::diagram::{Graph, Sketch};

use super::outcome::{Outcome, report_errors};
use crate::arguments::{self, GraphFormat};
use crate::input::{Input, Options};

/// The width that an automatic layout aims for, divided by its height.
const ASPECT: f64 = 1.6;

pub(super) fn run(arguments: &arguments::Graph, options: Options) -> Result<Outcome> {
    let service = Input::open(&arguments.path, options)?.load_main_service(options.inputs)?;
    let graph = Arc::new(service.analysis.graph().unwrap_or_default());
    let text = match arguments.format {
        GraphFormat::Json => format!("{:#}\n", to_json(&graph)),
        GraphFormat::Dot => graph.to_dot(),
        GraphFormat::Mermaid => graph.to_mermaid(),
        GraphFormat::Svg if arguments.nested => to_svg(&nested_sketch(graph)),
        GraphFormat::Svg => to_svg(&flat_sketch(graph, service.layout.canvas.layout.get(&service.entry))),
    };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(report_errors(&service.analysis))
}

fn to_json(graph: &Graph) -> Value {
    let nodes: Vec<Value> = (graph.nodes.iter())
        .map(|node| json!({ "name": node.name, "type": node.type_name }))
        .collect();
    let edges: Vec<Value> = (graph.edges.iter())
        .map(|edge| json!({ "source": edge.source, "requirement": edge.requirement, "target": edge.target }))
        .collect();
    json!({ "nodes": nodes, "edges": edges })
}

fn to_svg(sketch: &Sketch) -> String {
    sketch.picture(None).to_svg(None, &(), false)
}

/// Hosted nodes are drawn inside their hosts, and no host is collapsed.
fn nested_sketch(graph: Arc<Graph>) -> Sketch {
    let collapsed = BTreeSet::new();
    let positions = graph.arrange(ASPECT, Some(&collapsed));
    Sketch::nested(graph, &positions, &collapsed)
}

/// The nodes keep the positions from the layout file or from another designer's metadata, if most of them have one.
fn flat_sketch(graph: Arc<Graph>, stored: Option<&Positions>) -> Sketch {
    let mut positions = stored.cloned().unwrap_or_default();
    if graph.adopt_metadata_positions(&mut positions) {
        graph.place_new_nodes(&mut positions);
    } else {
        positions = graph.arrange(ASPECT, None);
    }
    Sketch::flat(graph, &positions)
}
