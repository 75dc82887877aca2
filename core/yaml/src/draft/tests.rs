//! Edits of a draft, each shown as the text before and after.

use indoc::indoc;
use tela_text::FileId;

use super::{Draft, DraftError, Reach, Removal};
use crate::{Path, Step, Value, parse};

/// Reads a path such as `web.requirements.0`, in which a number is an index.
fn path(text: &str) -> Path {
    let step = |step: &str| step.parse().map_or(Step::from(step), Step::Index);
    Path(text.split('.').map(step).collect())
}

fn value(yaml: &str) -> Value {
    Value::of(&parse(FileId(0), yaml).unwrap().root)
}

fn draft(text: &str, reach: Reach) -> Draft {
    Draft::new(FileId(0), text, reach, &["type", "properties", "requirements"]).unwrap()
}

#[track_caller]
fn assert_set(at: &str, yaml: &str, before: &str, after: &str) {
    let mut draft = draft(before, Reach::Here);
    draft.set(&path(at), value(yaml)).unwrap();
    assert_eq!(draft.text(), after);
}

#[track_caller]
fn assert_remove(at: &str, keep_depth: usize, before: &str, after: &str) {
    let mut draft = draft(before, Reach::Here);
    draft
        .remove(vec![Removal {
            path: path(at),
            keep_depth,
        }])
        .unwrap();
    assert_eq!(draft.text(), after);
}

#[test]
fn a_value_keeps_its_quotes_and_its_comment() {
    assert_set("a", "new", "a:   'old'  # why\n", "a:   'new'  # why\n");
    assert_set("a", "1", "a:  # why\nb: 2\n", "a: 1  # why\nb: 2\n");
    assert_set(
        "a",
        "b: 1",
        "a: old  # why\r\nc: 2\r\n",
        "a:  # why\r\n  b: 1\r\nc: 2\r\n",
    );
    assert_set("a", "1", "a: # why\n  b: 1\n  c: 2\nd: 3\n", "a: 1 # why\nd: 3\n");
    assert_set(
        "a",
        r#""one\ntwo\n""#,
        "a: >\n    long\n    text\n\nb: 1\n",
        "a: >\n    one\n\n    two\n\nb: 1\n",
    );
    assert_set(
        "a",
        &"word ".repeat(16),
        "a: >-\n  old\n",
        &format!("a: >-\n {}\n  word word\n", " word".repeat(14)),
    );
}

#[test]
fn strings_that_another_reader_would_misread_are_quoted() {
    for text in ["yes", "1:30", "2020-01-01", "1_000", "1.0", "", "a: b", "#x"] {
        let mut draft = draft("a: x\n", Reach::Ask);
        draft.set(&path("a"), Value::text(text)).unwrap();
        assert_eq!(draft.text(), format!("a: '{text}'\n"));
    }
    assert_set("a.1", "'x,y'", "a: [b]\n", "a: [b, 'x,y']\n");
    assert_set("a", r#""two\nlines""#, "a: x # why\n", "a: |- # why\n  two\n  lines\n");
}

#[test]
fn a_new_block_scalar_at_the_end_of_the_file_gets_its_last_line_break() {
    assert_set("a", r#""one\ntwo\n""#, "a: x", "a: |\n  one\n  two\n");
    assert_remove("b", 0, "a: |\n  one\nb: 2", "a: |\n  one\n");
    assert_set("a", "y1", "a: x\nb: |\n  one", "a: y1\nb: |\n  one");
}

#[test]
fn new_entries_follow_the_style_of_the_file() {
    let before = indoc! {"
        one:
            type: A
            requirements:
            - host: x
              # pinned

        two:
            type: B
    "};
    assert_set(
        "one.requirements.1",
        "db: z",
        before,
        &before.replace("# pinned\n", "# pinned\n    - db: z\n"),
    );
    assert_set(
        "one.properties.port",
        "80",
        before,
        &before.replace("type: A\n", "type: A\n    properties:\n        port: 80\n"),
    );
    assert_set(
        "three.requirements.0",
        "a: b",
        before,
        &format!("{before}\nthree:\n    requirements:\n    - a: b\n"),
    );
    assert_set("a.b", "1", "a: {}", "a:\n  b: 1");
    assert_set("a.0.c", "2", "a: [b: 1]", "a: [{ b: 1, c: 2 }]");
    assert_set(
        "c",
        "3",
        "{\n  a: 1,\n  b: 2 # why\n}",
        "{\n  a: 1,\n  b: 2, # why\n  c: 3\n}",
    );
}

#[test]
fn removing_takes_whole_lines_and_what_it_leaves_empty() {
    assert_remove(
        "b",
        0,
        "a: 1\n\n# about b\nb: 2 # gone\nc: 3\n",
        "a: 1\n\n# about b\nc: 3\n",
    );
    assert_remove("b", 0, "a: 1\n\nb: 2\n\nc: 3\n", "a: 1\n\nc: 3\n");
    assert_remove("a.b.0", 1, "a:\n  x: 1\n  b:\n  - c\nd: 2", "a:\n  x: 1\nd: 2");
    assert_remove("a.0", 1, "a:\n- c\nd: 2", "a: []\nd: 2");
    assert_remove("0.a", 0, "- a: 1\n  b: 2\n", "- b: 2\n");
    assert_remove("a.0", 1, "a: [x, y]", "a: [y]");
    assert_remove("a.1", 1, "a: [ x, y ]", "a: [ x ]");
}

#[test]
fn a_shared_value_changes_here_or_for_all_but_only_after_asking() {
    let text = "base: &base\n  port: 1\ncopy: *base\nmerged:\n  <<: *base\n";
    let after = |at: &str, reach: Reach| {
        let mut draft = draft(text, reach);
        draft.set(&path(at), value("2")).map(|()| draft.text().to_owned())
    };
    for at in ["base.port", "copy.port", "merged.port"] {
        assert_eq!(after(at, Reach::Ask), Err(DraftError::Shared));
        assert_eq!(after(at, Reach::All).unwrap(), text.replace('1', "2"));
    }
    assert_eq!(
        after("copy.port", Reach::Here).unwrap(),
        text.replace("copy: *base", "copy:\n  port: 2")
    );
    assert_eq!(after("merged.port", Reach::Here).unwrap(), format!("{text}  port: 2\n"));
    assert_eq!(
        after("merged.other", Reach::Ask).unwrap(),
        format!("{text}  other: 2\n")
    );
}

#[test]
fn removing_an_anchor_expands_its_aliases() {
    assert_remove("a", 0, "a: &x [1]\nb: *x\n", "b: [1]\n");
}

#[test]
fn a_revision_removes_the_comments_of_removed_entries_and_expands_disturbed_aliases() {
    let before = indoc! {"
        # head
        a: &x { p: 1 }
        # about b
        b: 2
        list:
          # first
          - one: 1
          # second
          - two: 2  # stays
        c: *x
    "};
    let after = indoc! {"
        # head
        a: &x { p: 5 }
        list:
          # second
          - two: 3  # stays
        c: { p: 1 }
    "};
    let mut draft = draft(before, Reach::Ask);
    let change = |data: &mut Value| {
        data.set_at_keys(&["a", "p"], Value::literal(5));
        data.take(&path("b"));
        data.take(&path("list.0"));
        data.set(&path("list.0.two").0, Value::literal(3));
    };
    draft.revise(change).unwrap();
    assert_eq!(draft.text(), after);
}

#[test]
fn a_revision_keeps_the_aliases_that_change_as_their_anchors_do() {
    let revised = |text: &str, wanted: &str| {
        let mut draft = draft(text, Reach::Ask);
        draft.revise(|data| *data = value(wanted)).unwrap();
        draft.text().to_owned()
    };
    let old = "a: &x { p: 1 }\nb: &y [*x]\nc: { <<: *x, q: 1 }\nd: *y\n";
    for new in [
        "a: &x { p: 2, r: 3 }\nb: &y [*x]\nc: { <<: *x, q: 1 }\nd: *y\n",
        "a: &x { p: 2 }\nb: &y [*x]\nc: { <<: *x, q: 1 }\nd: [{ p: 1 }]\n",
        "a: &x { p: 1 }\nb: &y [*x]\nc: { <<: *x, q: 1, p: 2 }\nd: *y\n",
        "a: &x { p: 1 }\nb: &y [*x]\nc: { q: 1 }\nd: *y\n",
    ] {
        assert_eq!(revised(old, new), new);
    }
}
