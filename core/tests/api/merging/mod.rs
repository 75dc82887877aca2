//! Three-way merges of files and of projects.

mod designs;
mod files;
mod random;
mod renames;
mod taking;

use serde_yaml::Value;
use tela_core::{Resolution, Source};

const SHOP: &str = "\
# The shop.
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
  - types.yaml
topology_template:
  inputs:
    port:
      type: integer
      default: 80

  node_templates:
    # The only machine.
    server:
      type: Compute
      capabilities:
        host:
          properties:
            num_cpus: 2  # enough
            mem_size: 4 GB

    web:
      type: shop.Web
      properties:
        port: { get_input: port }
        title: Shop
      requirements:
        - host: server

    db:
      type: shop.Database
      properties:
        name: orders

  groups:
    front:
      type: tosca.groups.Root
      members: [web]
  policies:
    - spread:
        type: tosca.policies.Placement
        targets: [front]
";

type Replacements<'a> = &'a [(&'a str, &'a str)];

fn edited(text: &str, replacements: Replacements) -> String {
    let mut text = text.to_owned();
    for (old, new) in replacements {
        assert!(text.contains(old), "there is no {old:?} in\n{text}");
        text = text.replace(old, new);
    }
    text
}

fn merge(base: &str, ours: &str, theirs: &str) -> Source {
    tela_core::merge::merge_file(&Source::from(ours), &base.into(), &theirs.into())
}

/// As serde_yaml reads it, which shares no code with the merge.
fn data(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

#[track_caller]
fn assert_merge(base: &str, ours: Replacements, theirs: Replacements, expected: Replacements) {
    let merged = merge(base, &edited(base, ours), &edited(base, theirs));
    assert!(
        merged.text() == edited(base, expected),
        "the merge gave\n{}",
        merged.text()
    );
}

/// The merge is the text with one side's replacements and then the other's, whichever side is ours.
#[track_caller]
fn assert_both_apply(base: &str, first: Replacements, second: Replacements) {
    assert_merge(base, first, second, &[first, second].concat());
    assert_merge(base, second, first, &[first, second].concat());
}

/// Our lines and their lines of each conflict. Every way to resolve them must leave well-formed YAML.
#[track_caller]
fn conflicts(base: &str, ours: Replacements, theirs: Replacements) -> Vec<[String; 2]> {
    let merged = merge(base, &edited(base, ours), &edited(base, theirs));
    let conflicts = merged.conflicts();
    for choices in 0..1 << conflicts.len() {
        let choose = |index: usize| Some([Resolution::Ours, Resolution::Theirs][choices >> index & 1]);
        data(merged.resolved(choose).text());
    }
    conflicts
        .into_iter()
        .map(|conflict| [conflict.ours.text, conflict.theirs.text])
        .collect()
}
