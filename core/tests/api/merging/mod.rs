//! Three-way merges, in which "our" version and "their" version both come from a base.
//!
//! [`files`] merges one file, [`renames`] adds renames to that, and [`random`] tries random edits. [`designs`] merges
//! whole projects. [`taking_differences`] takes one difference at a time from another version.

mod designs;
mod files;
mod random;
mod renames;
mod taking_differences;

use tela_core::merge::merge_file;
use tela_core::{ConflictResolution, Source};

use crate::harness::{Replacements, parse_yaml, replaced};

/// The base of most merges.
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

fn merge(base: &str, ours: &str, theirs: &str) -> Source {
    merge_file(&Source::from(ours), &base.into(), &theirs.into())
}

/// Asserts the result of a merge. Both sides and the result are given as replacements in the base.
#[track_caller]
fn assert_merge(base: &str, ours: Replacements, theirs: Replacements, expected: Replacements) {
    let merged = merge(base, &replaced(base, ours), &replaced(base, theirs));
    assert!(
        merged.text() == replaced(base, expected),
        "the merge gave\n{}",
        merged.text()
    );
}

/// Asserts that the merge has the replacements of both sides, whichever side is ours.
#[track_caller]
fn assert_both_apply(base: &str, first: Replacements, second: Replacements) {
    assert_merge(base, first, second, &[first, second].concat());
    assert_merge(base, second, first, &[first, second].concat());
}

/// Our lines and their lines of each conflict in a merge. It also asserts that every way to resolve the conflicts gives
/// well-formed YAML.
#[track_caller]
fn conflicts(base: &str, ours: Replacements, theirs: Replacements) -> Vec<[String; 2]> {
    let merged = merge(base, &replaced(base, ours), &replaced(base, theirs));
    let conflicts = merged.conflicts();
    // Each bit of `choices` picks the side for one conflict.
    for choices in 0..1 << conflicts.len() {
        let choose =
            |index: usize| Some([ConflictResolution::Ours, ConflictResolution::Theirs][(choices >> index) & 1]);
        parse_yaml(merged.with_conflicts_resolved(choose).text());
    }
    conflicts
        .into_iter()
        .map(|conflict| [conflict.ours.text, conflict.theirs.text])
        .collect()
}
