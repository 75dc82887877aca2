//! Taking one difference at a time from another version of a design.

use tela_core::diff::{Difference, Revision};
use tela_core::merge::take_difference;
use tela_core::{Design, EditError, files};

use super::SHOP;
use crate::harness::{Replacements, assert_contains, keys, parse_yaml, replaced};

const SHOP_TYPES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  shop.Web:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port: { type: integer }
      title: { type: string }
  shop.Database:
    derived_from: tosca.nodes.Root
    properties:
      name: { type: string }
      size: { type: integer, default: 1 }
";
const ADD_CACHE: (&str, &str) = (
    "name: orders\n",
    "name: orders\n\n    # New.\n    cache:\n      type: Compute\n      requirements:\n        - dependency: server\n",
);

/// A design of [`SHOP`] and its types, after some replacements in each.
fn shop(service: Replacements, types: Replacements) -> Design {
    let texts = [
        ("shop.yaml", replaced(SHOP, service)),
        ("types.yaml", replaced(SHOP_TYPES, types)),
    ];
    Design::new(
        "shop.yaml",
        texts.map(|(path, text)| (path.to_owned(), text.as_str().into())).into(),
    )
}

fn differences(old: &Design, new: &Design) -> Vec<Difference> {
    Revision::of_design(new).diff(&Revision::of_design(old)).differences
}

/// Takes a difference from the other design. The result must be the same whichever design counts as the newer, so for
/// a rename `names` has both the old and the new name.
#[track_caller]
fn take(ours: &Design, other: &Design, names: &[&str]) -> Result<Design, EditError> {
    let [as_newer, as_older] = [true, false].map(|is_other_newer| {
        let listed = if is_other_newer {
            differences(ours, other)
        } else {
            differences(other, ours)
        };
        let Some(difference) = listed
            .iter()
            .find(|difference| names.contains(&difference.name.as_str()))
        else {
            panic!("there is no {names:?} in {listed:#?}")
        };
        take_difference(ours, other, difference, is_other_newer)
    });
    assert_eq!(as_newer, as_older);
    as_newer
}

/// The design after the first difference that can be taken by itself.
fn take_first(ours: &Design, other: &Design) -> Design {
    let listed = differences(ours, other);
    for difference in &listed {
        match take_difference(ours, other, difference, true) {
            Ok(taken) => return taken,
            Err(refusal) => assert_contains(&refusal.to_string(), &["follows from another difference"]),
        }
    }
    panic!("none of these can be taken: {listed:#?}")
}

/// Asserts the text of [`SHOP`] after taking one difference from a version with the replacements `theirs`.
#[track_caller]
fn assert_takes(theirs: Replacements, names: &[&str], expected: Replacements) {
    let taken = take(&shop(&[], &[]), &shop(theirs, &[]), names).unwrap();
    assert_eq!(taken.contents.texts["shop.yaml"].text(), replaced(SHOP, expected));
}

#[test]
fn one_difference_is_taken_with_its_comments_and_no_other() {
    let title = ("title: Shop", "title: Store  # shorter");
    let dependency = (
        "host: server\n",
        "host: server\n        # Later.\n        - dependency: db\n",
    );
    let import = (
        "  - types.yaml\n",
        "  - types.yaml\n  - more.yaml\ndescription: A shop\n",
    );
    let policy = (
        "  policies:\n    - spread:\n        type: tosca.policies.Placement\n        targets: [front]\n",
        "",
    );
    let theirs = [title, dependency, ADD_CACHE, import, policy];
    assert_takes(&theirs, &["web"], &[title]);
    assert_takes(&theirs, &["web › dependency → db"], &[dependency]);
    assert_takes(&theirs, &["cache"], &[ADD_CACHE]);
    assert_takes(&theirs, &["shop.yaml"], &[import]);
    assert_takes(&theirs, &["spread"], &[policy]);
}

#[test]
fn our_comments_stay_where_they_have_none() {
    let theirs = [("    # The only machine.\n", ""), ("2  # enough", "4")];
    assert_takes(&theirs, &["server"], &[("num_cpus: 2", "num_cpus: 4")]);
}

#[test]
fn a_rename_is_taken_with_its_references_and_other_differences_use_our_names() {
    let rename = [("server", "vm"), ("4 GB", "8 GB")];
    let theirs = [ADD_CACHE, rename[0], rename[1]];
    assert_takes(&theirs, &["server", "vm"], &rename);
    assert_takes(&theirs, &["cache"], &[ADD_CACHE]);

    let other = shop(
        &[("title", "heading"), ("shop.Web", "shop.Site")],
        &[("title", "heading"), ("shop.Web", "shop.Site")],
    );
    assert_eq!(
        take(&shop(&[], &[]), &other, &["shop.Web", "shop.Site"])
            .unwrap()
            .contents
            .texts,
        other.contents.texts
    );
}

#[test]
fn a_new_host_takes_the_place_of_the_old() {
    let moved = [("host: server", "host: db")];
    assert_takes(&moved, &["web › host → db"], &moved);
    assert_takes(
        &moved,
        &["web › host → server"],
        &[("      requirements:\n        - host: server\n", "")],
    );
}

#[test]
fn a_difference_that_follows_from_another_cannot_be_taken_by_itself() {
    let refusal = take(&shop(&[], &[]), &shop(&[], &[("default: 1", "default: 2")]), &["db"]).unwrap_err();
    assert!(
        refusal.to_string().contains("follows from another difference"),
        "{refusal}"
    );
}

#[test]
fn taking_every_difference_leaves_none() {
    let service = [
        ADD_CACHE,
        ("server", "vm"),
        ("[web]", "[web, cache]"),
        ("default: 80", "default: 81"),
    ];
    let mut other = files::rename(
        &shop(&service, &[("default: 1", "default: 2")]),
        "types.yaml",
        "lib/types.yaml",
    )
    .unwrap();
    other.contents.texts.insert("start.sh".into(), "true\n".into());
    for (start, goal) in [(&shop(&[], &[]), &other), (&other, &shop(&[], &[]))] {
        let mut ours = take_first(start, goal);
        let mut taken = 1;
        while !differences(&ours, goal).is_empty() {
            assert!(taken < 20, "these remain: {:#?}", differences(&ours, goal));
            ours = take_first(&ours, goal);
            taken += 1;
        }

        // Another parser confirms it, since the comparison could miss a difference.
        assert_eq!(keys(&ours.contents.texts), keys(&goal.contents.texts));
        for (path, source) in &goal.contents.texts {
            assert_eq!(
                parse_yaml(ours.contents.texts[path].text()),
                parse_yaml(source.text()),
                "{path}"
            );
        }
    }
}
