use tela_core::diff::{Difference, Revision};
use tela_core::{Design, EditError};

use super::{Replacements, SHOP, edited};

const TYPES: &str = "\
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
const CACHE: (&str, &str) = (
    "name: orders\n",
    "name: orders\n\n    # New.\n    cache:\n      type: Compute\n      requirements:\n        - dependency: server\n",
);

fn shop(service: Replacements, types: Replacements) -> Design {
    let files = [
        ("shop.yaml", edited(SHOP, service)),
        ("types.yaml", edited(TYPES, types)),
    ];
    Design::new(
        "shop.yaml",
        files.map(|(path, text)| (path.to_owned(), text.as_str().into())).into(),
    )
}

fn differences(ours: &Design, other: &Design, is_other_newer: bool) -> Vec<Difference> {
    let [ours, other] = [ours, other].map(Revision::of_design);
    if is_other_newer {
        other.diff(&ours)
    } else {
        ours.diff(&other)
    }
    .differences
}

/// Takes the difference that has a name, which must give the same whichever version counts as the newer.
#[track_caller]
fn take(ours: &Design, other: &Design, names: &[&str]) -> Result<Design, EditError> {
    let [as_newer, as_older] = [true, false].map(|is_other_newer| {
        let all = differences(ours, other, is_other_newer);
        let wanted = all.iter().find(|difference| names.contains(&difference.name.as_str()));
        tela_core::merge::take_difference(
            &ours,
            other,
            wanted.unwrap_or_else(|| panic!("{all:#?}")),
            is_other_newer,
        )
    });
    assert_eq!(as_newer, as_older);
    as_newer
}

#[track_caller]
fn assert_takes(theirs: Replacements, names: &[&str], expected: Replacements) {
    let taken = take(&shop(&[], &[]), &shop(theirs, &[]), names).unwrap();
    assert_eq!(taken.contents.texts["shop.yaml"].text(), edited(SHOP, expected));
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
    let theirs = [title, dependency, CACHE, import, policy];
    assert_takes(&theirs, &["web"], &[title]);
    assert_takes(&theirs, &["web › dependency → db"], &[dependency]);
    assert_takes(&theirs, &["cache"], &[CACHE]);
    assert_takes(&theirs, &["shop.yaml"], &[import]);
    assert_takes(&theirs, &["spread"], &[policy]);
}

#[test]
fn our_comments_stay_where_they_have_none() {
    let theirs = [("    # The only machine.\n", ""), ("2  # enough", "4")];
    assert_takes(&theirs, &["server"], &[("num_cpus: 2", "num_cpus: 4")]);
}

#[test]
fn a_rename_is_taken_with_its_references_and_what_else_is_taken_keeps_our_names() {
    let rename = [("server", "vm"), ("4 GB", "8 GB")];
    let theirs = [CACHE, rename[0], rename[1]];
    assert_takes(&theirs, &["server", "vm"], &rename);
    assert_takes(&theirs, &["cache"], &[CACHE]);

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
fn what_follows_from_another_difference_has_nothing_to_take() {
    let refusal = take(&shop(&[], &[]), &shop(&[], &[("default: 1", "default: 2")]), &["db"]).unwrap_err();
    assert!(
        refusal.to_string().contains("follows from another difference"),
        "{refusal}"
    );
}

#[test]
fn taking_every_difference_leaves_none() {
    let service = [
        CACHE,
        ("server", "vm"),
        ("[web]", "[web, cache]"),
        ("default: 80", "default: 81"),
    ];
    let mut other = tela_core::files::rename(
        &shop(&service, &[("default: 1", "default: 2")]),
        "types.yaml",
        "lib/types.yaml",
    )
    .unwrap();
    other.contents.texts.insert("start.sh".into(), "true\n".into());
    for (start, goal) in [(&shop(&[], &[]), &other), (&other, &shop(&[], &[]))] {
        let mut ours = start.clone();
        for _ in 0..20 {
            let taken = differences(&ours, goal, true)
                .iter()
                .find_map(|difference| tela_core::merge::take_difference(&ours, goal, difference, true).ok());
            ours = taken.unwrap_or(ours);
        }
        assert_eq!(differences(&ours, goal, true), []);
    }
}
