//! No edit in a form loses a comment, except one on the lines of what it removes.

use indoc::indoc;
use tela_core::view::{Control, Field};
use tela_core::{Edit, FormValue, Subject};

use super::{SERVICE_1_3, SERVICE_2_0, Texts, all_fields};
use crate::harness::{NONE, TestProject, node, service_file};

/// The text with a numbered comment above each line and another at its end, except inside block scalars.
fn with_comments(text: &str) -> String {
    let mut result = String::new();
    let mut column_of_block_key = None;
    for (number, line) in text.lines().enumerate() {
        let column = line.len() - line.trim_start().len();
        if column_of_block_key.is_some_and(|key_column| column > key_column) {
            result += &format!("{line}\n");
            continue;
        }
        let starts_block = line.ends_with(['|', '>']) || line.ends_with(">-");
        column_of_block_key = starts_block.then_some(column);
        result += &format!("{:column$}# above {number}.\n{line}  # beside {number}.\n", "");
    }
    result
}

fn lost_comments<'t>(before: &'t str, after: &str) -> Vec<&'t str> {
    let comments = before.lines().filter_map(|line| Some(&line[line.find("# ")?..]));
    comments.filter(|comment| !after.contains(comment)).collect()
}

/// An edit for each thing that a field offers, except its removal. Of a choice, only the first and the last option are
/// taken.
fn offered_edits(field: &Field) -> Vec<Edit> {
    let mut values = match &field.control {
        Control::Text(_) | Control::Quantity { .. } => {
            ["new", "two\nlines"].map(|text| FormValue::Text(text.into())).into()
        }
        Control::Number(_) => vec![FormValue::Number("3".into())],
        Control::Switch(is_on) => vec![FormValue::Yaml((!is_on).to_string())],
        Control::Choice { options, .. } => {
            let ends = options
                .iter()
                .enumerate()
                .filter(|(index, _)| *index == 0 || index + 1 == options.len());
            ends.map(|(_, option)| option.form_value.clone()).collect()
        }
        Control::Absent(start) => vec![start.clone()],
        Control::Action(edit) => return vec![edit.clone()],
        _ => Vec::new(),
    };
    if matches!(field.control, Control::Yaml | Control::Function) || field.functions.is_some() && field.yaml.is_some() {
        values.extend(["word", "{ other: 1 }", "[1]"].map(|yaml| FormValue::Yaml(yaml.into())));
        values.extend(field.functions.iter().flatten().map(|choice| choice.form_value.clone()));
    }
    let addition = matches!(field.control, Control::Map(_)).then(|| Edit::AddEntry(field.slot.clone(), "new".into()));
    values
        .into_iter()
        .map(|given| Edit::Set(field.slot.clone(), given))
        .chain(addition)
        .collect()
}

#[test]
fn no_change_loses_a_comment() {
    let mut count = 0;
    for service in [SERVICE_2_0, SERVICE_1_3] {
        let texts = Texts::new(&with_comments(service));
        let analysis = texts.analyse();
        for (path, field) in all_fields(&analysis) {
            for edit in offered_edits(&field) {
                let after = texts
                    .edited(&analysis, &edit)
                    .unwrap_or_else(|error| panic!("{edit:?}: {error}"));
                assert_eq!(
                    lost_comments(&texts.service, &after.service),
                    NONE,
                    "{path:?}\n{edit:?}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 500, "only {count} edits were tried");
}

#[test]
fn a_removal_takes_only_the_comments_of_what_it_removes() {
    let mut count = 0;
    for service in [SERVICE_2_0, SERVICE_1_3] {
        let texts = Texts::new(&with_comments(service));
        let analysis = texts.analyse();
        for (path, field) in all_fields(&analysis)
            .into_iter()
            .filter(|(_, field)| field.is_removable || field.yaml.is_some())
        {
            let after = texts.edited(&analysis, &Edit::Unset(field.slot));
            let after = after.unwrap_or_else(|error| panic!("{path:?}: {error}"));
            let lost = lost_comments(&texts.service, &after.service);
            // A removed entry takes an unbroken run of comments with it, starting with the one beside its first line.
            let Some((first, last)) = lost.first().zip(lost.last()) else {
                continue;
            };
            let removed_part = &texts.service[texts.service.find(first).unwrap()..texts.service.find(last).unwrap()];
            assert!(
                first.starts_with("# beside") && removed_part.matches("# ").count() == lost.len() - 1,
                "{path:?}: {lost:?}"
            );
            if matches!(field.control, Control::Text(_)) {
                assert_eq!(lost.len(), 1, "{path:?}: {lost:?}");
            }
            count += 1;
        }
    }
    assert!(count > 50, "only {count} removals took a comment");
}

#[test]
fn the_comments_of_a_map_that_is_left_empty_stay() {
    let body = indoc! {"
        node_templates:
          app:
            type: App
            properties:  # tuned
              # port: 81
              port: 80  # usual
    "};
    let mut project = TestProject::with_main(&service_file(body));
    project.unset(&node("app"), &["Properties", "port"]);
    let expected = indoc! {"
        node_templates:
          app:
            type: App
            # tuned
            # port: 81
    "};
    assert_eq!(project.text("main.yaml"), service_file(expected));
}

#[test]
fn comments_keep_their_places_in_an_action_and_beside_a_block() {
    let before = SERVICE_2_0
        .replace("force: true", "force: true  # it hangs")
        .replace("note: |", "note: |  # why");
    let mut project = TestProject::with_main(&before);
    let action = project.field(&Subject::Policy("heal".into()), &["Triggers", "restart", "action", "1"]);
    project.edit(&Edit::Set(
        action.slot,
        FormValue::Yaml(action.yaml.unwrap().replace("stop", "start")),
    ));
    project.set(&node("web"), &["Properties", "note"], FormValue::Text("new".into()));
    let expected = before.replace("operation: Life.stop", "operation: Life.start");
    assert_eq!(
        project.text("main.yaml"),
        expected.replace("|  # why\n          ends with a break", "|-  # why\n          new")
    );
}
