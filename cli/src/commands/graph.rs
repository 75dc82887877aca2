//! `tela graph`: the nodes and relationships of a service, as data or as a drawing.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};
use tela_core::diagram::Graph;

use super::outcome::{Outcome, report_errors};
use super::picture;
use crate::arguments::{self, GraphFormat};
use crate::input::{Input, Options};

pub(super) fn run(arguments: &arguments::Graph, options: Options) -> Result<Outcome> {
    let mut input = Input::open(&arguments.path, options)?;
    let mut service = input.load_main_service(options.inputs)?;
    let graph = || service.analysis.graph().unwrap_or_default();
    let text = match arguments.format {
        GraphFormat::Json => format!("{:#}\n", to_json(&graph())),
        GraphFormat::Dot => graph().to_dot(),
        GraphFormat::Mermaid => graph().to_mermaid(),
        GraphFormat::Svg => {
            let title = picture::title(&service);
            let view = picture::View {
                is_nested: arguments.nested,
                ignores_positions: arguments.arrange,
            };
            picture::svg(&mut input, &mut service, view, &title)?
        }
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
