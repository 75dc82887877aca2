//! A graph in the languages of Graphviz and Mermaid. Nodes are numbered, so that names are only ever labels.

use super::{Graph, GraphGrouping, Stroke};

/// Graphviz reads entities and backslashes in a label.
fn dot_text(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace(char::is_control, " ")
}

/// Mermaid reads markup, Markdown and directives in a label, but not when they come as entities.
fn mermaid_text(text: &str) -> String {
    let is_within_word =
        |at: usize| text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
    let is_plain = |at: usize, character: char| {
        character.is_alphanumeric() || character == ' ' || (matches!(character, '_' | '-' | '.') && is_within_word(at))
    };
    text.char_indices()
        .map(|(at, character)| {
            if is_plain(at, character) {
                character.to_string()
            } else {
                format!("#{};", u32::from(character))
            }
        })
        .collect()
}

impl Graph {
    /// Both languages have a node in one group at most, so it goes into the smallest. The rest come first, with None.
    fn clusters(&self) -> Vec<(Option<&GraphGrouping>, Vec<usize>)> {
        let mut smallest: std::collections::HashMap<&String, usize> = Default::default();
        for (number, group) in self.groups.iter().enumerate() {
            for known in &group.nodes {
                let known = smallest.entry(known).or_insert(number);
                *known = if group.nodes.len() < self.groups[*known].nodes.len() {
                    number
                } else {
                    *known
                };
            }
        }
        let mut clusters = Vec::from_iter(
            [None]
                .into_iter()
                .chain(self.groups.iter().map(Some))
                .map(|group| (group, Vec::new())),
        );
        for (index, node) in self.nodes.iter().enumerate() {
            clusters[smallest.get(&node.name).map_or(0, |number| number + 1)]
                .1
                .push(index);
        }
        clusters.retain(|(_, nodes)| !nodes.is_empty());
        clusters
    }

    /// The graph in DOT.
    pub fn dot(&self) -> String {
        let mut text = "digraph {\n  node [shape=box, style=rounded, fontname=\"sans-serif\"]\n  edge [fontname=\"sans-serif\", fontsize=10]\n".to_owned();
        for (number, (group, nodes)) in self.clusters().into_iter().enumerate() {
            text.extend(group.map(|group| {
                format!(
                    "  subgraph cluster_{number} {{\n    label=\"{}\"\n",
                    dot_text(&group.name)
                )
            }));
            for index in nodes {
                let (node, indent) = (&self.nodes[index], if group.is_some() { "    " } else { "  " });
                text += &format!(
                    "{indent}n{index} [label=\"{}\\n{}\"]\n",
                    dot_text(&node.name),
                    dot_text(&node.type_label)
                );
            }
            text.extend(group.map(|_| "  }\n"));
        }
        for (edge, (source, target)) in self
            .edges
            .iter()
            .zip(self.ends())
            .filter_map(|(edge, ends)| Some((edge, ends?)))
        {
            let style = match edge.stroke {
                Stroke::Hosting => "bold",
                Stroke::Connecting => "dashed",
                Stroke::Depending | Stroke::Mapping => "dotted",
            };
            text += &format!(
                "  n{source} -> n{target} [label=\"{}\", style={style}]\n",
                dot_text(&edge.requirement)
            );
        }
        text + "}\n"
    }

    /// The graph as a Mermaid flowchart.
    pub fn mermaid(&self) -> String {
        let mut text = "flowchart TB\n".to_owned();
        for (number, (group, nodes)) in self.clusters().into_iter().enumerate() {
            text.extend(group.map(|group| format!("  subgraph g{number} [\"{}\"]\n", mermaid_text(&group.name))));
            for index in nodes {
                let (node, indent) = (&self.nodes[index], if group.is_some() { "    " } else { "  " });
                text += &format!(
                    "{indent}n{index}(\"{}<br>{}\")\n",
                    mermaid_text(&node.name),
                    mermaid_text(&node.type_label)
                );
            }
            text.extend(group.map(|_| "  end\n"));
        }
        for (edge, (source, target)) in self
            .edges
            .iter()
            .zip(self.ends())
            .filter_map(|(edge, ends)| Some((edge, ends?)))
        {
            let arrow = match edge.stroke {
                Stroke::Hosting => "==>",
                Stroke::Connecting => "-->",
                Stroke::Depending | Stroke::Mapping => "-.->",
            };
            text += &format!(
                "  n{source} {arrow}|\"{}\"| n{target}\n",
                mermaid_text(&edge.requirement)
            );
        }
        text
    }
}
