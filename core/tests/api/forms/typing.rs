//! Awkward strings typed into every box, and read back by PyYAML under YAML 1.1 and 1.2, and by serde_yaml.

use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value as Json;
use tela_core::view::{Control, Field};
use tela_core::{Analysis, Edit, EditError, Given, Subject};

use super::{Address, SERVICE_1, SERVICE_2, Texts, all_fields, all_forms};

/// A string that nothing can go wrong with. Where it lands in the data is where any other must.
const MARKER: &str = "harmless";

struct Strings {
    awkward: Vec<String>,
    random: TestRng,
    count: usize,
}

impl Strings {
    fn new() -> Self {
        let awkward = serde_json::from_str(include_str!("awkward.json")).unwrap();
        Self {
            awkward,
            random: TestRng::from_seed(RngAlgorithm::XorShift, &[7; 16]),
            count: 0,
        }
    }

    /// In turn, the next of the list and a random join of two.
    fn next(&mut self) -> String {
        self.count += 1;
        if self.count.is_multiple_of(2) {
            return self.awkward[self.count / 2 % self.awkward.len()].clone();
        }
        [(); 2]
            .map(|()| self.awkward[self.random.next_u32() as usize % self.awkward.len()].as_str())
            .concat()
    }
}

/// Texts, each with the data that it must have.
#[derive(Default)]
struct Expectations(Vec<(String, Json, String)>);

impl Expectations {
    /// `marked` has [`MARKER`] where `actual` must have `expected`.
    fn add(&mut self, marked: &Texts, actual: &Texts, expected: &Json, story: String) {
        let (marked, actual) = match marked.trial.contains(MARKER) {
            true => (&marked.trial, &actual.trial),
            false => (&marked.service, &actual.service),
        };
        assert!(marked.contains(MARKER), "{story}");
        self.0.push((
            actual.clone(),
            substituted(serde_yaml::from_str(marked).unwrap(), expected),
            story,
        ));
    }

    fn check(self, at_least: usize) {
        assert!(self.0.len() >= at_least, "only {} cases", self.0.len());
        let readings = read_with_python(&Vec::from_iter(self.0.iter().map(|(text, ..)| text)));
        assert_eq!(readings.len(), self.0.len());
        for ((text, expected, story), [old, new]) in self.0.into_iter().zip(readings) {
            let own: Json = serde_yaml::from_str(&text).unwrap();
            assert!(own == expected, "serde_yaml, {story}\n{text}");
            assert!(new == expected, "YAML 1.2, {story}\n{text}");
            assert!(old == expected, "YAML 1.1, {story}\n{text}");
        }
    }
}

fn substituted(data: Json, new: &Json) -> Json {
    match data {
        Json::String(text) if text == MARKER => new.clone(),
        Json::Array(items) => items.into_iter().map(|item| substituted(item, new)).collect(),
        Json::Object(entries) => {
            let key = |key: String| {
                if key == MARKER {
                    new.as_str().unwrap().to_owned()
                } else {
                    key
                }
            };
            entries
                .into_iter()
                .map(|(name, value)| (key(name), substituted(value, new)))
                .collect()
        }
        other => other,
    }
}

/// `TELA_PYTHON` names a Python that has PyYAML.
fn read_with_python(texts: &[&String]) -> Vec<[Json; 2]> {
    let mut python = Command::new(std::env::var("TELA_PYTHON").unwrap_or("python3".to_owned()))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../playwright/read_yaml.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    python
        .stdin
        .take()
        .unwrap()
        .write_all(&serde_json::to_vec(texts).unwrap())
        .unwrap();
    serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap()
}

/// A 2.0 value has its leading `$` doubled (2.0 section 10.1). A description, a file name or metadata has not.
fn as_written(typed: &str, field: &Field, service: &str) -> Json {
    let is_value = field.is_untyped || !field.type_name.is_empty();
    let is_escaped = is_value && service == SERVICE_2 && typed.starts_with('$');
    Json::String(if is_escaped {
        format!("${typed}")
    } else {
        typed.to_owned()
    })
}

/// Each string replaces the one before, so that nothing of that may stay.
fn type_in_turn(
    (service, first): (&str, &Analysis),
    (address, mut field): (Address, Field),
    strings: &[String],
    expectations: &mut Expectations,
) {
    let (mut texts, mut latest) = (Texts::new(service), None);
    let marked = texts
        .edited(first, &Edit::Set(field.slot.clone(), Given::Text(MARKER.into())))
        .unwrap();
    for typed in strings {
        let story = format!("{typed:?} in {address:?}");
        let edited = texts.edited(
            latest.as_ref().unwrap_or(first),
            &Edit::Set(field.slot.clone(), Given::Text(typed.clone())),
        );
        texts = edited.unwrap_or_else(|error| panic!("{story}: {error}\n{}", texts.service));
        field = address
            .find(latest.insert(texts.analyse()))
            .unwrap_or_else(|| panic!("{story}\n{}", texts.service));
        assert_eq!(field.control, Control::Text(typed.clone()), "{story}");
        expectations.add(&marked, &texts, &as_written(typed, &field, service), story);
    }
}

#[test]
fn every_text_box_keeps_what_was_typed() {
    let (mut strings, mut expectations) = (Strings::new(), Expectations::default());
    for service in [SERVICE_2, SERVICE_1] {
        let analysis = Texts::new(service).analyse();
        for (address, field) in all_fields(&analysis) {
            if matches!(field.control, Control::Text(_)) {
                type_in_turn(
                    (service, &analysis),
                    (address, field),
                    &[(); 2].map(|()| strings.next()),
                    &mut expectations,
                );
            }
        }
    }
    expectations.check(200);
}

#[test]
fn every_string_survives_in_every_style_of_scalar() {
    let web = Subject::Node("web".into());
    let places: [(Subject, &[&str]); 5] = [
        (Subject::Service, &["Notes", "description"]),
        (web.clone(), &["Properties", "note"]),
        (web.clone(), &["Properties", "tags", "2"]),
        (web, &["Operations", "Life", "start", "inputs", "message"]),
        (Subject::Node("cache".into()), &["Properties", "tags", "3"]),
    ];
    let (strings, mut expectations) = (Strings::new().awkward, Expectations::default());
    let texts = Texts::new(SERVICE_2);
    let analysis = texts.analyse();
    for (subject, labels) in places {
        let address = Address {
            subject,
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
        };
        let field = address.find(&analysis).unwrap();
        let set = |text: &str| texts.edited(&analysis, &Edit::Set(field.slot.clone(), Given::Text(text.into())));
        let marked = set(MARKER).unwrap();
        for typed in &strings {
            let story = format!("{typed:?} in {address:?}");
            expectations.add(
                &marked,
                &set(typed).expect(&story),
                &as_written(typed, &field, SERVICE_2),
                story,
            );
        }
    }
    expectations.check(300);
}

#[test]
fn every_key_and_name_is_written_as_typed_or_refused() {
    let (mut strings, mut expectations) = (Strings::new(), Expectations::default());
    for service in [SERVICE_2, SERVICE_1] {
        let texts = Texts::new(service);
        let analysis = texts.analyse();
        let mut try_names = |story: String, edit: &dyn Fn(String) -> Edit, key_of: Option<&Field>| {
            let marked = texts
                .edited(&analysis, &edit(MARKER.into()))
                .unwrap_or_else(|error| panic!("{story}: {error}"));
            for typed in [(); 2].map(|()| strings.next()) {
                let typed = if key_of.is_some() {
                    typed
                } else {
                    typed.trim().to_owned()
                };
                let expected = key_of.map_or(Json::String(typed.clone()), |map| as_written(&typed, map, service));
                match texts.edited(&analysis, &edit(typed.clone())) {
                    Ok(edited) => expectations.add(&marked, &edited, &expected, format!("{typed:?} in {story}")),
                    Err(EditError::Invalid(_)) if key_of.is_none() => {}
                    Err(error) => panic!("{typed:?} in {story}: {error}"),
                }
            }
        };
        for (address, field) in all_fields(&analysis) {
            // These also define a type, whose name is made from what was typed.
            let defines_type = matches!(address.subject, Subject::Type(..))
                && ["Capabilities", "Requirements", "Interfaces"].contains(&field.label.as_str());
            if matches!(field.control, Control::Map(_)) && !defines_type {
                let has_keys = field.label == "metadata" || field.type_name.starts_with("map");
                let add = |key: String| Edit::AddEntry(field.slot.clone(), key);
                try_names(format!("{address:?}"), &add, has_keys.then_some(&field));
            }
            if field.is_named && field.label != "Life" && !address.labels.iter().any(|label| label.ends_with("ations"))
            {
                try_names(
                    format!("{address:?}"),
                    &|new| Edit::RenameEntry(field.slot.clone(), new),
                    None,
                );
            }
        }
        for form in all_forms(&analysis) {
            if let Some((kind, old)) = form.subject.named() {
                try_names(
                    form.title.clone(),
                    &|new| Edit::Rename {
                        kind,
                        old: old.to_owned(),
                        new,
                    },
                    None,
                );
            }
        }
    }
    expectations.check(100);
}

#[test]
fn a_number_is_the_same_under_yaml_1_1_and_1_2() {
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
    for service in [SERVICE_2, SERVICE_1] {
        let texts = Texts::new(service);
        let analysis = texts.analyse();
        let mut labels = HashSet::new();
        for (address, field) in all_fields(&analysis) {
            if matches!(field.control, Control::Number(_)) && labels.insert(field.label.clone()) {
                let set =
                    |text: &str| texts.edited(&analysis, &Edit::Set(field.slot.clone(), Given::Number(text.into())));
                let marked = set(MARKER).unwrap();
                for (typed, json) in cases {
                    let story = format!("{typed:?} in {address:?}");
                    expectations.add(
                        &marked,
                        &set(typed).unwrap(),
                        &serde_json::from_str(json).unwrap(),
                        story,
                    );
                }
            }
        }
    }
    expectations.check(60);
}
