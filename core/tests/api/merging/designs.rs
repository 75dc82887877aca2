use tela_core::{Design, Extras, Fingerprint, Resolution, VersionId};

use super::{Replacements, edited};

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
const SECOND: (&str, &str) = (
    "1 }\n",
    "1 }\n    second:\n      type: my:Machine\n      properties: { cpus: 2 }\n",
);

fn project() -> Design {
    let files = [("main.yaml", MAIN), ("types.yaml", TYPES), ("notes.txt", "a\nb\nc\n")];
    Design::new(
        "main.yaml",
        files.map(|(path, text)| (path.to_owned(), text.into())).into(),
    )
}

fn edit(design: &mut Design, path: &str, replacements: Replacements) {
    let text = edited(design.contents.texts[path].text(), replacements);
    design.contents.texts.insert(path.to_owned(), text.as_str().into());
}

/// Makes a link, and opens it as its recipient does.
fn send(design: &mut Design, extras: &[&str]) -> Design {
    let mut wanted = Extras::default();
    wanted.files.extend(extras.iter().map(|&path| path.to_owned()));
    let shared = design.share("https://example.org/", &wanted);
    design.note_sent(shared.version.clone());
    let mut received = Design::from_link(&shared.link).unwrap().unwrap();
    received.note_received();
    assert_eq!(received.ancestors().next(), Some(&shared.version));
    received
}

#[test]
fn a_rename_in_one_file_reaches_what_the_other_side_adds_to_another() {
    let mut ours = project();
    let base = send(&mut ours, &[]);
    let mut theirs = base.clone();
    let renames = [("Machine", "Host"), ("cpus", "cores")];
    edit(&mut ours, "main.yaml", &[SECOND]);
    edit(&mut theirs, "main.yaml", &renames);
    edit(&mut theirs, "types.yaml", &renames);

    let merged = tela_core::merge::merge_designs(&ours, &base, &send(&mut theirs, &[]));
    assert_eq!(merged.changed, ["main.yaml", "types.yaml"]);
    assert_eq!(
        merged.design.contents.texts["main.yaml"].text(),
        edited(&edited(MAIN, &[SECOND]), &renames)
    );
}

#[test]
fn a_moved_file_takes_the_other_sides_edits_along() {
    let base = project();
    let mut editor = base.clone();
    let mover = tela_core::files::rename(&base, "types.yaml", "lib/machines.yaml").unwrap();
    edit(&mut editor, "types.yaml", &[("integer", "float")]);
    for merged in [
        tela_core::merge::merge_designs(&editor, &base, &mover),
        tela_core::merge::merge_designs(&mover, &base, &editor),
    ] {
        let files = merged.design.contents.texts;
        assert_eq!(
            Vec::from_iter(files.keys()),
            ["lib/machines.yaml", "main.yaml", "notes.txt"]
        );
        assert_eq!(
            (&files["lib/machines.yaml"], &files["main.yaml"]),
            (&editor.contents.texts["types.yaml"], &mover.contents.texts["main.yaml"])
        );
    }
}

#[test]
fn a_file_that_a_link_left_out_is_not_a_deletion() {
    for extras in [&[][..], &["notes.txt"]] {
        let mut ours = project();
        ours.contents.binaries.insert("disk.img".into(), Fingerprint::of(b"\0"));
        let base = send(&mut ours, extras);
        let merged = tela_core::merge::merge_designs(&ours, &base, &send(&mut base.clone(), &[]));
        assert_eq!((merged.changed, merged.not_received), (vec![], vec![]));
        assert_eq!(
            (merged.design.contents.texts, merged.design.contents.binaries),
            (ours.contents.texts, ours.contents.binaries)
        );
    }
}

#[test]
fn a_deleted_file_goes_unless_the_other_side_has_edited_it() {
    let (base, mut ours) = (project(), project());
    let theirs = tela_core::files::remove(&base, "notes.txt").unwrap();
    assert!(
        !tela_core::merge::merge_designs(&ours, &base, &theirs)
            .design
            .contents
            .texts
            .contains_key("notes.txt")
    );
    edit(&mut ours, "notes.txt", &[("b", "B")]);
    let notes = &tela_core::merge::merge_designs(&ours, &base, &theirs)
        .design
        .contents
        .texts["notes.txt"];
    let kept = [Resolution::Ours, Resolution::Theirs].map(|side| notes.resolved(|_| Some(side)).text().to_owned());
    assert_eq!(kept, ["a\nB\nc\n", ""]);
}

#[test]
fn nodes_stand_where_either_side_put_them() {
    let placed = |positions: &[(&str, i32)]| {
        let mut design = project();
        design
            .positions_mut()
            .extend(positions.iter().map(|&(name, x)| (name.to_owned(), (x, 0))));
        design
    };
    let ours = placed(&[("a", 1000), ("b", 0), ("mine", 5000)]);
    let theirs = placed(&[("a", 2000), ("b", 3000), ("new", 4000), ("in_the_way", 5010)]);
    let merged = tela_core::merge::merge_designs(&ours, &placed(&[("a", 0), ("b", 0)]), &theirs);
    assert_eq!(
        merged.design.canvas.layout,
        placed(&[("a", 1000), ("b", 3000), ("mine", 5000), ("new", 4000)])
            .canvas
            .layout
    );
}

#[test]
fn a_link_names_the_one_it_came_from_and_stays_short() {
    let first = send(&mut project(), &[]);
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
    let mut unchanged = project();
    let link = unchanged.link("");
    send(&mut unchanged, &[]);
    assert_eq!(unchanged.link(""), link);
}
