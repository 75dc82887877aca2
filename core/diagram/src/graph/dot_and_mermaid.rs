//! Prints a graph in the languages of Graphviz and Mermaid.
//!
//! The nodes are identified by numbers, so that a name from the user only ever appears as an escaped label.

use std::collections::HashMap;

use super::{EdgeKind, Graph, GraphGrouping, IndexedEdge};

const DOT_HEADER: &str = r#"digraph {
  node [shape=box, style=rounded, fontname="sans-serif"]
  edge [fontname="sans-serif", fontsize=10]
"#;

/// The nodes that are printed inside one group, or outside all groups.
struct Section<'a> {
    group: Option<&'a GraphGrouping>,
    /// Indices into [`Graph::nodes`].
    nodes: Vec<usize>,
}

impl Section<'_> {
    fn indentation(&self) -> &'static str {
        if self.group.is_some() { "    " } else { "  " }
    }
}

impl Graph {
    /// The graph in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        let mut text = DOT_HEADER.to_owned();
        for (number, section) in self.sections().iter().enumerate() {
            if let Some(group) = section.group {
                text += &format!(
                    "  subgraph cluster_{number} {{\n    label=\"{}\"\n",
                    escape_for_dot(&group.name)
                );
            }
            for &index in &section.nodes {
                let name = escape_for_dot(&self.nodes[index].name);
                let type_label = escape_for_dot(&self.nodes[index].type_label);
                text += &format!("{}n{index} [label=\"{name}\\n{type_label}\"]\n", section.indentation());
            }
            if section.group.is_some() {
                text += "  }\n";
            }
        }

        for IndexedEdge { edge, source, target } in self.indexed_edges() {
            let style = match edge.kind {
                EdgeKind::Hosting | EdgeKind::Success => "bold",
                EdgeKind::Binding | EdgeKind::Attachment | EdgeKind::Connecting | EdgeKind::Failure => "dashed",
                EdgeKind::Depending | EdgeKind::Mapping => "dotted",
            };
            let label = escape_for_dot(&edge.requirement);
            text += &format!("  n{source} -> n{target} [label=\"{label}\", style={style}]\n");
        }
        text + "}\n"
    }

    /// The graph as a Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let mut text = "flowchart TB\n".to_owned();
        for (number, section) in self.sections().iter().enumerate() {
            if let Some(group) = section.group {
                text += &format!("  subgraph g{number} [\"{}\"]\n", escape_for_mermaid(&group.name));
            }
            for &index in &section.nodes {
                let name = escape_for_mermaid(&self.nodes[index].name);
                let type_label = escape_for_mermaid(&self.nodes[index].type_label);
                text += &format!("{}n{index}(\"{name}<br>{type_label}\")\n", section.indentation());
            }
            if section.group.is_some() {
                text += "  end\n";
            }
        }

        for IndexedEdge { edge, source, target } in self.indexed_edges() {
            let arrow = match edge.kind {
                EdgeKind::Hosting | EdgeKind::Success => "==>",
                EdgeKind::Binding | EdgeKind::Attachment | EdgeKind::Connecting | EdgeKind::Failure => "-->",
                EdgeKind::Depending | EdgeKind::Mapping => "-.->",
            };
            let label = escape_for_mermaid(&edge.requirement);
            text += &format!("  n{source} {arrow}|\"{label}\"| n{target}\n");
        }
        text
    }

    /// Like [`Self::to_mermaid`], with a thick outline around some nodes. `colour_of` gives its CSS colour.
    pub fn to_mermaid_with_outlines(&self, colour_of: impl Fn(&str) -> Option<&'static str>) -> String {
        let mut text = self.to_mermaid();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(colour) = colour_of(&node.name) {
                text += &format!("  style n{index} stroke:{colour},stroke-width:3px\n");
            }
        }
        text
    }

    /// Divides the nodes among the groups. Both languages allow a node in only one group, so it goes into the smallest.
    /// The nodes without a group come first.
    fn sections(&self) -> Vec<Section<'_>> {
        let mut smallest_group: HashMap<&String, usize> = HashMap::new();
        for (index, group) in self.groups.iter().enumerate() {
            for name in &group.nodes {
                let smallest = smallest_group.entry(name).or_insert(index);
                if group.nodes.len() < self.groups[*smallest].nodes.len() {
                    *smallest = index;
                }
            }
        }

        let groups = std::iter::once(None).chain(self.groups.iter().map(Some));
        let mut sections: Vec<Section> = groups
            .map(|group| Section {
                group,
                nodes: Vec::new(),
            })
            .collect();
        for (index, node) in self.nodes.iter().enumerate() {
            let section = smallest_group.get(&node.name).map_or(0, |group| group + 1);
            sections[section].nodes.push(index);
        }
        sections.retain(|section| !section.nodes.is_empty());
        sections
    }
}

/// Escapes a label for DOT, in which Graphviz interprets entities and backslashes.
fn escape_for_dot(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace(char::is_control, " ")
}

/// Escapes a label for Mermaid, which interprets HTML, Markdown and directives unless they are written as entities.
fn escape_for_mermaid(text: &str) -> String {
    let is_within_word = |offset: usize| {
        text[..offset].ends_with(char::is_alphanumeric) && text[offset + 1..].starts_with(char::is_alphanumeric)
    };
    let mut escaped = String::new();
    for (offset, character) in text.char_indices() {
        let joins_words = matches!(character, '_' | '-' | '.') && is_within_word(offset);
        if character.is_alphanumeric() || character == ' ' || joins_words {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}
