//! Awkward strings, such as `yes`, `0755` or `a: b`, are typed into every field. Three parsers that share no code with
//! Tela then read the file back: serde_yaml, and PyYAML under YAML 1.1 and 1.2.
//!
//! To learn where in the data a field's value belongs, each test first types [`PLACEHOLDER`] into that field.

use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value as Json;
use tela_core::view::{Control, Field};
use tela_core::{Analysis, Edit, FormValue, Subject};

use super::{FieldPath, SERVICE_1_3, SERVICE_2_0, Texts, all_fields, all_forms};
use crate::harness::{NONE, node, rename};

/// A string that needs no quotes or escapes anywhere.
const PLACEHOLDER: &str = "harmless";

/// An endless, seeded supply of strings from `awkward.json`.
struct AwkwardStrings {
    list: Vec<String>,
    random: TestRng,
    count: usize,
}

impl AwkwardStrings {
    fn new() -> Self {
        let list = serde_json::from_str(include_str!("awkward.json")).unwrap();
        Self {
            list,
            random: TestRng::from_seed(RngAlgorithm::XorShift, &[7; 16]),
            count: 0,
        }
    }

    /// Alternately two random strings of the list joined together, and the next string of the list.
    fn take(&mut self) -> String {
        self.count += 1;
        if self.count.is_multiple_of(2) {
            return self.list[self.count / 2 % self.list.len()].clone();
        }
        let first = self.random_string();
        first + &self.random_string()
    }

    fn random_string(&mut self) -> String {
        let index = self.random.next_u32() as usize % self.list.len();
        self.list[index].clone()
    }
}

/// Texts that forms have written. They are collected and checked at the end, so that Python starts only once.
#[derive(Default)]
struct Expectations(Vec<Expectation>);

struct Expectation {
    text: String,
    /// What a parser must read from the text.
    data: Json,
    /// What was typed where, for the message of a failure.
    description: String,
}

impl Expectations {
    /// Expects `actual` to have the data of `with_placeholder`, but with `expected` in place of [`PLACEHOLDER`].
    fn add(&mut self, with_placeholder: &Texts, actual: &Texts, expected: &Json, description: String) {
        let (template, text) = if with_placeholder.trial.contains(PLACEHOLDER) {
            (&with_placeholder.trial, &actual.trial)
        } else {
            (&with_placeholder.service, &actual.service)
        };
        assert!(template.contains(PLACEHOLDER), "{description}");
        let data = replace_placeholder(serde_yaml::from_str(template).unwrap(), expected);
        self.0.push(Expectation {
            text: text.clone(),
            data,
            description,
        });
    }

    /// Parses all texts, of which there must be at least `minimum`.
    fn check(self, minimum: usize) {
        assert!(self.0.len() >= minimum, "only {} cases", self.0.len());
        let texts: Vec<&str> = self.0.iter().map(|expectation| expectation.text.as_str()).collect();
        let readings = parse_with_pyyaml(&texts);
        assert_eq!(readings.len(), texts.len());

        for (
            Expectation {
                text,
                data,
                description,
            },
            [yaml_1_1, yaml_1_2],
        ) in self.0.into_iter().zip(readings)
        {
            let by_serde_yaml: Json = serde_yaml::from_str(&text).unwrap();
            assert!(by_serde_yaml == data, "serde_yaml, {description}\n{text}");
            assert!(yaml_1_2 == data, "YAML 1.2, {description}\n{text}");
            assert!(yaml_1_1 == data, "YAML 1.1, {description}\n{text}");
        }
    }
}

/// The data with `new` for each value and each key that is [`PLACEHOLDER`].
fn replace_placeholder(data: Json, new: &Json) -> Json {
    match data {
        Json::String(text) if text == PLACEHOLDER => new.clone(),
        Json::Array(items) => items.into_iter().map(|item| replace_placeholder(item, new)).collect(),
        Json::Object(entries) => {
            let key = |key: String| {
                if key == PLACEHOLDER {
                    new.as_str().unwrap().to_owned()
                } else {
                    key
                }
            };
            entries
                .into_iter()
                .map(|(name, value)| (key(name), replace_placeholder(value, new)))
                .collect()
        }
        scalar => scalar,
    }
}

/// The data of each text under YAML 1.1 and under YAML 1.2. `TELA_PYTHON` may name a Python that has PyYAML.
fn parse_with_pyyaml(texts: &[&str]) -> Vec<[Json; 2]> {
    let mut python = Command::new(std::env::var("TELA_PYTHON").unwrap_or("python3".to_owned()))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../playwright/read_yaml.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let input = serde_json::to_vec(texts).unwrap();
    let written = python.stdin.take().unwrap().write_all(&input);

    let output = python.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "Python failed; does the one that TELA_PYTHON names have PyYAML?"
    );
    written.unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The string that the file must hold for what was typed. In a 2.0 value, a leading `$` is doubled (2.0 section 10.1).
/// In a description, a file name or metadata it is not.
fn as_written(typed: &str, field: &Field, service: &str) -> Json {
    let is_value = field.is_untyped || !field.type_name.is_empty();
    let is_escaped = is_value && service == SERVICE_2_0 && typed.starts_with('$');
    Json::String(if is_escaped {
        format!("${typed}")
    } else {
        typed.to_owned()
    })
}

/// Types each string into a field in place of the one before, of which nothing may remain. `analysis` is that of
/// `service`.
fn type_in_turn(
    service: &str,
    analysis: &Analysis,
    path: &FieldPath,
    strings: &[String],
    expectations: &mut Expectations,
) {
    let mut field = path.find(analysis).unwrap();
    let mut texts = Texts::new(service);
    let with_placeholder = texts.edited(analysis, &type_into(&field, PLACEHOLDER)).unwrap();

    let mut latest_analysis = None;
    for typed in strings {
        let description = format!("{typed:?} in {path:?}");
        let result = texts.edited(latest_analysis.as_ref().unwrap_or(analysis), &type_into(&field, typed));
        texts = result.unwrap_or_else(|error| panic!("{description}: {error}\n{}", texts.service));

        let new_analysis = texts.analyse();
        field = path
            .find(&new_analysis)
            .unwrap_or_else(|| panic!("{description}\n{}", texts.service));
        assert_eq!(field.control, Control::Text(typed.clone()), "{description}");
        expectations.add(
            &with_placeholder,
            &texts,
            &as_written(typed, &field, service),
            description,
        );
        latest_analysis = Some(new_analysis);
    }
}

fn type_into(field: &Field, text: &str) -> Edit {
    Edit::Set(field.slot.clone(), FormValue::Text(text.into()))
}

#[test]
fn every_text_box_keeps_what_was_typed() {
    let (mut strings, mut expectations) = (AwkwardStrings::new(), Expectations::default());
    for service in [SERVICE_2_0, SERVICE_1_3] {
        let analysis = Texts::new(service).analyse();
        for (path, field) in all_fields(&analysis) {
            if matches!(field.control, Control::Text(_)) {
                type_in_turn(
                    service,
                    &analysis,
                    &path,
                    &[strings.take(), strings.take()],
                    &mut expectations,
                );
            }
        }
    }
    expectations.check(200);
}

#[test]
fn every_string_survives_in_every_style_of_scalar() {
    let web = node("web");
    // Each of these fields has its value in another style, such as a block scalar or an item of a flow list.
    let places: [(Subject, &[&str]); 5] = [
        (Subject::Service, &["Notes", "description"]),
        (web.clone(), &["Properties", "note"]),
        (web.clone(), &["Properties", "tags", "2"]),
        (web, &["Operations", "Life", "start", "inputs", "message"]),
        (node("cache"), &["Properties", "tags", "3"]),
    ];
    let (strings, mut expectations) = (AwkwardStrings::new().list, Expectations::default());
    let texts = Texts::new(SERVICE_2_0);
    let analysis = texts.analyse();
    for (subject, labels) in places {
        let path = FieldPath {
            subject,
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
        };
        let field = path.find(&analysis).unwrap();
        let set = |text: &str| texts.edited(&analysis, &type_into(&field, text));
        let with_placeholder = set(PLACEHOLDER).unwrap();
        for typed in &strings {
            let description = format!("{typed:?} in {path:?}");
            expectations.add(
                &with_placeholder,
                &set(typed).expect(&description),
                &as_written(typed, &field, SERVICE_2_0),
                description,
            );
        }
    }
    expectations.check(300);
}

/// Makes the edit that gives something a name, or adds an entry with that key.
type NamingEdit = Box<dyn Fn(String) -> Edit>;

/// A place in a form where the user types a name or a key.
struct NameBox {
    description: String,
    edit: NamingEdit,
    /// The map that gets the entry, if its keys are data and may be any string. A name, in contrast, may be refused.
    data_map: Option<Field>,
}

fn name_boxes(analysis: &Analysis) -> Vec<NameBox> {
    let mut boxes = Vec::new();
    for (path, field) in all_fields(analysis) {
        let description = format!("{path:?}");

        // A new entry in these sections also defines a type, whose name is made from what was typed.
        let defines_type = matches!(path.subject, Subject::Type(..))
            && ["Capabilities", "Requirements", "Interfaces"].contains(&field.label.as_str());
        if matches!(field.control, Control::Map(_)) && !defines_type {
            let is_data = field.label == "metadata" || field.type_name.starts_with("map");
            let slot = field.slot.clone();
            boxes.push(NameBox {
                description: description.clone(),
                edit: Box::new(move |key| Edit::AddEntry(slot.clone(), key)),
                data_map: is_data.then(|| field.clone()),
            });
        }

        // The names of interfaces, operations and notifications also occur inside strings such as `Life.start`, where
        // `replace_placeholder` does not look.
        let is_in_operation_name = field.label == "Life" || path.labels.iter().any(|label| label.ends_with("ations"));
        if field.is_renamable && !is_in_operation_name {
            let slot = field.slot;
            let edit = Box::new(move |new| Edit::RenameEntry(slot.clone(), new));
            boxes.push(NameBox {
                description,
                edit,
                data_map: None,
            });
        }
    }

    for form in all_forms(analysis) {
        if let Some((kind, old)) = form.subject.kind_and_name() {
            let old = old.to_owned();
            let edit = Box::new(move |new: String| rename(kind, &old, &new));
            boxes.push(NameBox {
                description: form.title.clone(),
                edit,
                data_map: None,
            });
        }
    }
    boxes
}

/// The reason for which Tela may refuse a name, if there is one.
fn allowed_refusal(name: &str) -> Option<&'static str> {
    if name.is_empty() {
        Some("a name cannot be empty")
    } else if name.contains(char::is_control) {
        Some("a name cannot start or end with a space, or have a line break")
    } else if name.starts_with('$') {
        Some("a name that starts with `$` would be read as a function")
    } else {
        None
    }
}

#[test]
fn every_key_and_name_is_written_as_typed_or_refused_for_a_good_reason() {
    let (mut strings, mut expectations) = (AwkwardStrings::new(), Expectations::default());
    let mut wrong_refusals = Vec::new();
    for service in [SERVICE_2_0, SERVICE_1_3] {
        let texts = Texts::new(service);
        let analysis = texts.analyse();
        for NameBox {
            description,
            edit,
            data_map,
        } in name_boxes(&analysis)
        {
            let with_placeholder = texts.edited(&analysis, &edit(PLACEHOLDER.into())).expect(&description);
            for string in [strings.take(), strings.take()] {
                let (typed, expected) = match &data_map {
                    Some(map) => (string.as_str(), as_written(&string, map, service)),
                    None => (string.trim(), Json::from(string.trim())),
                };
                let description = format!("{typed:?} in {description}");
                match texts.edited(&analysis, &edit(typed.to_owned())) {
                    Ok(edited) => expectations.add(&with_placeholder, &edited, &expected, description),
                    Err(error) if data_map.is_none() && allowed_refusal(typed) == Some(error.to_string().as_str()) => {}
                    Err(error) => wrong_refusals.push(format!("{description}: {error}")),
                }
            }
        }
    }
    assert_eq!(wrong_refusals, NONE);
    expectations.check(100);
}

#[test]
fn a_number_is_the_same_under_yaml_1_1_and_1_2() {
    // What is typed, and the JSON that every parser must read. What is not a number in both versions stays a string.
    let cases = [
        ("0755", "755"),
        ("-010", "-10"),
        ("089", "89"),
        ("00", "0"),
        ("0o755", "493"),
        ("0x1F", "31"),
        (" +5 ", "5"),
        ("1e3", "1000.0"),
        ("2.5E3", "2500.0"),
        ("1e-2", "0.01"),
        ("-.5", "-0.5"),
        ("1.10", "1.1"),
        ("1_000", r#""1_000""#),
        ("12 #3", r#""12 #3""#),
        ("1:30", r#""1:30""#),
    ];
    let mut expectations = Expectations::default();
    for service in [SERVICE_2_0, SERVICE_1_3] {
        let texts = Texts::new(service);
        let analysis = texts.analyse();
        let mut tried_labels = HashSet::new();
        for (path, field) in all_fields(&analysis) {
            if matches!(field.control, Control::Number(_)) && tried_labels.insert(field.label.clone()) {
                let set = |text: &str| {
                    texts.edited(
                        &analysis,
                        &Edit::Set(field.slot.clone(), FormValue::Number(text.into())),
                    )
                };
                let with_placeholder = set(PLACEHOLDER).unwrap();
                for (typed, json) in cases {
                    let description = format!("{typed:?} in {path:?}");
                    expectations.add(
                        &with_placeholder,
                        &set(typed).unwrap(),
                        &serde_json::from_str(json).unwrap(),
                        description,
                    );
                }
            }
        }
    }
    expectations.check(60);
}
