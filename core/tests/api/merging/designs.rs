//! Merging whole designs, as when a link that was sent out comes back with changes.

use tela_core::merge::merge_designs;
use tela_core::{ConflictResolution, Design, Fingerprint, SharingExtras, VersionId, files};

use crate::harness::{Replacements, keys, replaced, strings};

const MAIN: &str = "\
tosca_definitions_version: tosca_2_0
imports:
  - { url: types.yaml, namespace: my }
service_template:
  node_templates:
    first:
      type: my:Machine
      properties: { cpus: 1 }
";
const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
node_types:
  Machine:
    properties:
      cpus: { type: integer }
";
const ADD_SECOND_NODE: (&str, &str) = (
    "1 }\n",
    "1 }\n    second:\n      type: my:Machine\n      properties: { cpus: 2 }\n",
);

fn base_design() -> Design {
    let texts = [("main.yaml", MAIN), ("types.yaml", TYPES), ("notes.txt", "a\nb\nc\n")];
    Design::new(
        "main.yaml",
        texts.map(|(path, text)| (path.to_owned(), text.into())).into(),
    )
}

fn edit(design: &mut Design, path: &str, replacements: Replacements) {
    let text = replaced(design.contents.texts[path].text(), replacements);
    design.contents.texts.insert(path.to_owned(), text.as_str().into());
}

/// Makes a link with some extra files, and returns the design that its recipient opens.
fn send(design: &mut Design, extras: &[&str]) -> Design {
    let wanted = SharingExtras {
        files: strings(extras).into_iter().collect(),
        ..SharingExtras::default()
    };
    let shared = design.share("https://example.org/", &wanted);
    design.record_link_sent(shared.version.clone());
    let mut received = Design::from_link(&shared.link).unwrap().unwrap();
    received.record_link_received();
    assert_eq!(received.ancestors().next(), Some(&shared.version));
    received
}

#[test]
fn a_rename_in_one_file_reaches_what_the_other_side_adds_to_another() {
    let mut ours = base_design();
    let base = send(&mut ours, &[]);
    let mut theirs = base.clone();
    let renames = [("Machine", "Host"), ("cpus", "cores")];
    edit(&mut ours, "main.yaml", &[ADD_SECOND_NODE]);
    edit(&mut theirs, "main.yaml", &renames);
    edit(&mut theirs, "types.yaml", &renames);

    let merged = merge_designs(&ours, &base, &send(&mut theirs, &[]));
    assert_eq!(merged.changed_files, ["main.yaml", "types.yaml"]);
    assert_eq!(
        merged.design.contents.texts["main.yaml"].text(),
        replaced(&replaced(MAIN, &[ADD_SECOND_NODE]), &renames)
    );
}

#[test]
fn a_moved_file_takes_the_other_sides_edits_along() {
    let base = base_design();
    let mut edited = base.clone();
    let moved = files::rename(&base, "types.yaml", "lib/machines.yaml").unwrap();
    edit(&mut edited, "types.yaml", &[("integer", "float")]);
    for merged in [
        merge_designs(&edited, &base, &moved),
        merge_designs(&moved, &base, &edited),
    ] {
        let texts = merged.design.contents.texts;
        assert_eq!(keys(&texts), ["lib/machines.yaml", "main.yaml", "notes.txt"]);
        assert_eq!(
            (&texts["lib/machines.yaml"], &texts["main.yaml"]),
            (&edited.contents.texts["types.yaml"], &moved.contents.texts["main.yaml"])
        );
    }
}

#[test]
fn a_file_that_a_link_left_out_is_not_a_deletion() {
    for extras in [&[][..], &["notes.txt"]] {
        let mut ours = base_design();
        ours.contents.binaries.insert("disk.img".into(), Fingerprint::of(b"\0"));
        let base = send(&mut ours, extras);
        let merged = merge_designs(&ours, &base, &send(&mut base.clone(), &[]));
        assert_eq!((merged.changed_files, merged.not_received), (vec![], vec![]));
        assert_eq!(
            (merged.design.contents.texts, merged.design.contents.binaries),
            (ours.contents.texts, ours.contents.binaries)
        );
    }
}

#[test]
fn a_deleted_file_is_removed_unless_the_other_side_edited_it_which_conflicts() {
    let (base, mut ours) = (base_design(), base_design());
    let theirs = files::remove(&base, "notes.txt").unwrap();
    let merged = merge_designs(&ours, &base, &theirs).design;
    assert_eq!(keys(&merged.contents.texts), ["main.yaml", "types.yaml"]);

    edit(&mut ours, "notes.txt", &[("b", "B")]);
    let notes = &merge_designs(&ours, &base, &theirs).design.contents.texts["notes.txt"];
    let kept = [ConflictResolution::Ours, ConflictResolution::Theirs]
        .map(|side| notes.with_conflicts_resolved(|_| Some(side)).text().to_owned());
    assert_eq!(kept, ["a\nB\nc\n", ""]);
}

#[test]
fn the_positions_of_nodes_are_merged() {
    let placed = |positions: &[(&str, i32)]| {
        let mut design = base_design();
        design
            .positions_mut()
            .extend(positions.iter().map(|&(name, x)| (name.to_owned(), (x, 0))));
        design
    };
    // Both sides move `a`, and ours wins. Their `in_the_way` would cover our `mine`, so it gets no position.
    let ours = placed(&[("a", 1000), ("b", 0), ("mine", 5000)]);
    let theirs = placed(&[("a", 2000), ("b", 3000), ("new", 4000), ("in_the_way", 5010)]);
    let merged = merge_designs(&ours, &placed(&[("a", 0), ("b", 0)]), &theirs);
    assert_eq!(
        merged.design.canvas.layout,
        placed(&[("a", 1000), ("b", 3000), ("mine", 5000), ("new", 4000)])
            .canvas
            .layout
    );
}

#[test]
fn a_link_keeps_its_first_ancestor_and_at_most_five_in_all() {
    let first = send(&mut base_design(), &[]);
    let origin: VersionId = first.ancestors().next().unwrap().clone();
    let mut theirs = first.clone();
    for round in 0..20 {
        edit(
            &mut theirs,
            "main.yaml",
            &[("cpus: ", &format!("cpus: {}", round % 9 + 1))],
        );
        let returned = send(&mut theirs, &[]);
        assert!(returned.ancestors().any(|id| *id == origin) && returned.ancestors().count() <= 5);
    }
}

#[test]
fn sending_a_design_does_not_change_its_link() {
    let mut unchanged = base_design();
    let link = unchanged.link("");
    send(&mut unchanged, &[]);
    assert_eq!(unchanged.link(""), link);
}
