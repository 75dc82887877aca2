//! No edit in a form loses a comment, except one on the lines of what it removes.

use indoc::indoc;
use tela_core::view::{Control, Field};
use tela_core::{Edit, Given, Subject};

use super::{SERVICE_1, SERVICE_2, Texts, all_fields};
use crate::workbench::{Workbench, node, service};

/// The text with a comment above each line, and one at its end.
fn commented(text: &str) -> String {
    let (mut result, mut block_column) = (String::new(), None);
    for (number, line) in text.lines().enumerate() {
        let column = line.len() - line.trim_start().len();
        if block_column.is_some_and(|key_column| column > key_column) {
            result += &format!("{line}\n");
            continue;
        }
        block_column = line
            .ends_with(['|', '>'])
            .then_some(column)
            .or(line.ends_with(">-").then_some(column));
        result += &format!("{:column$}# above {number}.\n{line}  # beside {number}.\n", "");
    }
    result
}

fn lost<'t>(before: &'t str, after: &str) -> Vec<&'t str> {
    let comments = before.lines().filter_map(|line| Some(&line[line.find("# ")?..]));
    comments.filter(|comment| !after.contains(comment)).collect()
}

/// All that a field offers besides its removal. Of a long list of choices, those at its ends.
fn changes(field: &Field) -> Vec<Edit> {
    let mut givens = match &field.control {
        Control::Text(_) | Control::Quantity { .. } => {
            ["new", "two\nlines"].map(|text| Given::Text(text.into())).into()
        }
        Control::Number(_) => vec![Given::Number("3".into())],
        Control::Switch(is_on) => vec![Given::Yaml((!is_on).to_string())],
        Control::Choice { options, .. } => {
            let ends = options
                .iter()
                .enumerate()
                .filter(|(index, _)| *index == 0 || index + 1 == options.len());
            ends.map(|(_, option)| option.given.clone()).collect()
        }
        Control::Absent(start) => vec![start.clone()],
        Control::Action(edit) => return vec![edit.clone()],
        _ => Vec::new(),
    };
    if matches!(field.control, Control::Yaml | Control::Function) || field.functions.is_some() && field.yaml.is_some() {
        givens.extend(["word", "{ other: 1 }", "[1]"].map(|yaml| Given::Yaml(yaml.into())));
        givens.extend(field.functions.iter().flatten().map(|choice| choice.given.clone()));
    }
    let addition = matches!(field.control, Control::Map(_)).then(|| Edit::AddEntry(field.slot.clone(), "new".into()));
    givens
        .into_iter()
        .map(|given| Edit::Set(field.slot.clone(), given))
        .chain(addition)
        .collect()
}

#[test]
fn no_change_loses_a_comment() {
    let mut count = 0;
    for service in [SERVICE_2, SERVICE_1] {
        let texts = Texts::new(&commented(service));
        let analysis = texts.analyse();
        for (address, field) in all_fields(&analysis) {
            for edit in changes(&field) {
                let after = texts
                    .edited(&analysis, &edit)
                    .unwrap_or_else(|error| panic!("{edit:?}: {error}"));
                assert_eq!(lost(&texts.service, &after.service), [""; 0], "{address:?}\n{edit:?}");
                count += 1;
            }
        }
    }
    assert!(count > 500, "{count}");
}

#[test]
fn a_removal_takes_only_the_comments_of_what_it_removes() {
    let mut count = 0;
    for service in [SERVICE_2, SERVICE_1] {
        let texts = Texts::new(&commented(service));
        let analysis = texts.analyse();
        for (address, field) in all_fields(&analysis)
            .into_iter()
            .filter(|(_, field)| field.is_entry || field.yaml.is_some())
        {
            let after = texts.edited(&analysis, &Edit::Unset(field.slot));
            let after = after.unwrap_or_else(|error| panic!("{address:?}: {error}"));
            let lost = lost(&texts.service, &after.service);
            // Those of one entry start beside its first line, and have no gap.
            let Some((first, last)) = lost.first().zip(lost.last()) else {
                continue;
            };
            let own = &texts.service[texts.service.find(first).unwrap()..texts.service.find(last).unwrap()];
            assert!(
                first.starts_with("# beside") && own.matches("# ").count() == lost.len() - 1,
                "{address:?}: {lost:?}"
            );
            if matches!(field.control, Control::Text(_)) {
                assert_eq!(lost.len(), 1, "{address:?}: {lost:?}");
            }
            count += 1;
        }
    }
    assert!(count > 50, "{count}");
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
    let mut bench = Workbench::new(&[("main.yaml", &service(body))]);
    bench.edit(&Edit::Unset(bench.field(&node("app"), &["Properties", "port"]).slot));
    let expected = indoc! {"
        node_templates:
          app:
            type: App
            # tuned
            # port: 81
    "};
    assert_eq!(bench.text("main.yaml"), service(expected));
}

#[test]
fn comments_keep_their_places_in_an_action_and_beside_a_block() {
    let before = SERVICE_2
        .replace("force: true", "force: true  # it hangs")
        .replace("note: |", "note: |  # why");
    let mut bench = Workbench::new(&[("main.yaml", &before)]);
    let action = bench.field(&Subject::Policy("heal".into()), &["Triggers", "restart", "action", "1"]);
    bench.edit(&Edit::Set(
        action.slot,
        Given::Yaml(action.yaml.unwrap().replace("stop", "start")),
    ));
    bench.edit(&Edit::Set(
        bench.field(&node("web"), &["Properties", "note"]).slot,
        Given::Text("new".into()),
    ));
    let expected = before.replace("operation: Life.stop", "operation: Life.start");
    assert_eq!(
        bench.text("main.yaml"),
        expected.replace("|  # why\n          ends with a break", "|-  # why\n          new")
    );
}
