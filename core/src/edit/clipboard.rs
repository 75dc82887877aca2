//! Node templates as text of their own, and such text put into a service.

use std::collections::HashSet;

use super::editor::{Done, Editor, free_name, invalid, open};
use super::{NameKind, Subject};
use crate::project::Project;
use crate::text::{FileId, line_end, line_start, starts_line};
use crate::topology::{Catalog, Facts, Service};
use crate::yaml::{self, Entry, Node, Reach, Value};

/// The text of some entries of a map with the comments above them, flush left. One that would not mean the same on its
/// own, as with an alias, is written afresh.
fn excerpt<'a>(text: &str, entries: impl Iterator<Item = (&'a Node, &'a Node)>) -> String {
    let own = |(key, value): (&Node, &Node)| {
        let (first, data) =
            (line_start(text, key.span().start()), Value::map([(key.text().unwrap_or_default(), Value::of(value))]));
        let comments = text[..first].split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('#'));
        let start = first - comments.map(str::len).sum::<usize>();
        let indent = key.span().start() - first;
        let lines = text[start..line_end(text, value.span().end().max(key.span().end()))].lines();
        let flush: String = lines
            .flat_map(|line| [&line[indent.min(line.len() - line.trim_start_matches(' ').len())..], "\n"])
            .collect();
        let is_same = starts_line(text, key.span().start())
            && yaml::parse(FileId(0), &flush)
                .is_ok_and(|tree| tree.anchored.is_empty() && Value::of(&tree.root) == data);
        if is_same { flush } else { data.in_lines() }
    };
    entries.map(own).collect()
}

pub(crate) fn copy(facts: Facts, names: &[String]) -> String {
    let names: HashSet<&str> = names.iter().map(String::as_str).collect();
    let templates = facts.topology.service.node_templates.iter().filter(|own| names.contains(own.name.as_str()));
    let mut yaml = String::new();
    for template in templates {
        // A node may come from the file of a parent.
        let text = facts.types.scope.file(template.name.span().file).source.text();
        yaml += &excerpt(text, std::iter::once((template.name.node(), &template.body)));
    }
    yaml
}

fn indented(text: &str, indent: &str) -> String {
    text.lines().flat_map(|line| [if line.is_empty() { "" } else { indent }, line, "\n"]).collect()
}

impl Editor<'_> {
    /// A node whose name is taken gets another, and references among the pasted nodes follow.
    pub fn paste(&mut self, text: &str) -> Done {
        let refusal = || invalid("what is pasted here must be node templates in YAML, or a whole TOSCA file");
        let Ok(tree) = yaml::parse(FileId(0), text) else { return refusal() };
        let map = ["service_template", "topology_template", "node_templates"]
            .iter()
            .fold(&tree.root, |map, key| map.get(key).unwrap_or(map));
        let is_template =
            |Entry { key, value }: &Entry| key.name().is_some() && value.get("type").or(value.get("copy")).is_some();
        if map.entries().is_empty() || !map.entries().iter().all(is_template) {
            return refusal();
        }
        // As a service of their own, the nodes' references to each other are found as any are.
        let (version, mut project) = (self.facts.entry_version(), Project::new());
        let head = format!(
            "tosca_definitions_version: {}\n{}:\n  node_templates:\n",
            version.alias(),
            version.service_keyname()
        );
        project.insert(
            "",
            (head.clone() + &indented(&excerpt(text, map.entries().iter().map(|own| (&own.key, &own.value))), "    "))
                .as_str(),
        );
        let Some(file) = project.file("") else { return refusal() };
        let (service, catalog, mut draft) =
            (Service::new(&project, file), Catalog::new(&project), open(file, Reach::All)?);
        let (pasted, topology) = (service.facts(&catalog), self.facts.topology);
        let mut taken: HashSet<String> =
            topology.nodes.keys().chain(pasted.topology.nodes.keys()).map(|name| name.to_string()).collect();
        let mut renames = Vec::new();
        for name in pasted.topology.nodes.keys() {
            let stem = name.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix('_').unwrap_or(name);
            let is_free = self.check_new_name(NameKind::Node, name).is_ok();
            let new = if is_free { name.to_string() } else { free_name([stem.to_owned()], |own| taken.contains(own)) };
            let scalars = pasted.index.references_to(name).map(|reference| &reference.name).chain([name]);
            renames.extend(scalars.filter(|_| !is_free).map(|own| (own.node().clone(), new.clone())));
            self.change.created.push(Subject::Node(new.clone()));
            taken.insert(new);
        }
        draft.rename_each(&renames)?;
        let section = self.section("node_templates");
        let Some(templates) = draft.get(&section) else { return refusal() };
        let flush = excerpt(draft.text(), templates.entries().iter().map(|own| (&own.key, &own.value)));
        Ok(self.draft.graft(&section, templates, &flush)?)
    }
}
