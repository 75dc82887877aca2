//! What a link holds, and what its recipient knows of the rest.

use std::collections::BTreeMap;

use indoc::indoc;
use tela_core::{Design, ExportKind, Extras, Package, SecretKind};

use crate::files::design;

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    imports: [types.inc]
    topology_template:
      inputs:
        password: { type: string }
      node_templates:
        vm:
          type: Compute
          artifacts:
            image: { type: tosca.artifacts.File, file: disk.img }
            roles: { type: tosca.artifacts.File, file: roles }
            lost: { type: tosca.artifacts.File, file: lost.zip }
          interfaces: { Standard: { operations: { create: scripts/create.sh } } }
"};
const TYPES: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

/// Each file that is to stay behind says `FAKE`.
fn folder() -> Design {
    let mut design = design(&[
        ("main.yaml", SERVICE),
        (
            "main.layout.yaml",
            "# FAKE\ntela_layout: 1\npositions: { vm: [1, 2] }\ninputs: 'password: FAKE-trial'",
        ),
        ("types.inc", TYPES),
        ("other.yaml", TYPES),
        ("tela.yaml", "tela: 1"),
        ("disk.img", "\0"),
        ("scripts/create.sh", "true"),
        ("scripts/unused.sh", "FAKE"),
        ("roles/web.yml", "- hosts: all"),
        ("roles/.env", "FAKE"),
        ("roles/deploy", "-----BEGIN PRIVATE KEY-----\nFAKE\n"),
        (".env", "FAKE"),
        ("id_rsa", "FAKE"),
        ("inputs.yaml", "password: FAKE-inputs"),
        ("main.yaml.bak", &format!("{SERVICE}# FAKE")),
        ("gone.layout.yaml", "tela_layout: 1\ninputs: 'password: FAKE-orphan'"),
        ("other.layout.yaml", "tela_layout: 99\ninputs: FAKE"),
        (".opera/inputs", "FAKE"),
        (".opera/csar/main.yaml", &format!("{TYPES}description: FAKE")),
    ]);
    design.contents.modes.insert("scripts/create.sh".into(), 0o755);
    design
        .options
        .trials
        .insert("removed.yaml".into(), "password: FAKE-leftover".into());
    design
        .canvas
        .layout
        .insert("removed.yaml".into(), BTreeMap::from([("FAKE".into(), (0, 0))]));
    design.options.choices.implement("removed.yaml", "FAKE", "other.yaml");
    design
}

fn opened(link: &str) -> Design {
    Design::from_link(link).unwrap().unwrap()
}

fn extras(files: &[&str], trial_values: bool) -> Extras {
    let mut extras = Extras::default();
    extras.files.extend(files.iter().map(|path| path.to_string()));
    extras.trial_values = trial_values;
    extras
}

const LEFT_OUT: [&str; 11] = [
    ".env",
    ".opera/",
    "disk.img",
    "gone.layout.yaml",
    "id_rsa",
    "inputs.yaml",
    "main.yaml.bak",
    "other.layout.yaml",
    "roles/.env",
    "roles/deploy",
    "scripts/unused.sh",
];

#[test]
fn a_link_holds_the_service_and_only_the_names_of_the_rest() {
    let came = opened(&folder().link("https://example.com/"));
    assert_eq!(
        Vec::from_iter(came.contents.texts.keys()),
        [
            "main.layout.yaml",
            "main.yaml",
            "other.yaml",
            "roles/web.yml",
            "scripts/create.sh",
            "tela.yaml",
            "types.inc"
        ]
    );
    assert_eq!(Vec::from_iter(came.contents.lacking()), LEFT_OUT);
    assert!(!came.store().contains("FAKE"), "{}", came.store());
    assert_eq!(
        (
            came.canvas.layout["main.yaml"]["vm"],
            came.contents.modes["scripts/create.sh"]
        ),
        ((1, 2), 0o755)
    );
    assert_eq!(
        Vec::from_iter(
            came.contents
                .left_out
                .iter()
                .filter(|(_, sum)| sum.is_some())
                .map(|(path, _)| path)
        ),
        ["disk.img"]
    );
    assert_eq!(Vec::from_iter(opened(&came.link("")).contents.lacking()), LEFT_OUT);
}

#[test]
fn a_layout_file_that_was_never_read_keeps_its_positions_and_loses_its_trial_values() {
    let came = opened(&Design::new("main.yaml", folder().contents.texts).link(""));
    assert_eq!(
        came.contents.texts["main.layout.yaml"].text(),
        "tela_layout: 1\npositions:\n  vm:\n  - 1\n  - 2\n"
    );
    assert!(!came.store().contains("FAKE"));
}

#[test]
fn the_recipient_has_the_problems_of_the_sender() {
    let messages = |design: &Design| {
        let problems = tela_core::Project::from(design)
            .analyse("main.yaml")
            .unwrap()
            .problems();
        Vec::from_iter(problems.into_iter().map(|problem| problem.message))
    };
    let mut came = opened(&folder().link(""));
    assert_eq!(messages(&came), ["the file `lost.zip` is missing"]);
    assert_eq!(messages(&came), messages(&folder()));
    let faults = came.export(ExportKind::Csar, |_| None).faults;
    assert_eq!(
        faults,
        ["it lacks `disk.img`, `roles/deploy`, which did not come with the project"]
    );

    came.contents.texts.insert(".env".into(), "".into());
    assert_eq!(Vec::from_iter(came.contents.lacking()), LEFT_OUT[1..]);
}

#[test]
fn what_is_asked_for_goes_too_and_its_secrets_are_pointed_out() {
    let plain = folder().share("", &Extras::default());
    assert_eq!((plain.secrets.len(), plain.has_trial_values), (0, true));
    assert_eq!(plain.binaries, ["disk.img"]);
    assert_eq!(
        plain.optional,
        Vec::from_iter(LEFT_OUT.into_iter().filter(|path| *path != "disk.img"))
    );

    let files = folder().share(
        "",
        &extras(&["inputs.yaml", "id_rsa", ".opera/", "gone.layout.yaml"], false),
    );
    let came = opened(&files.link);
    assert!(came.contents.texts.contains_key(".opera/inputs") && came.store().contains("FAKE-inputs"));
    assert!(!came.store().contains("FAKE-trial") && !came.store().contains("FAKE-orphan"));
    assert_eq!(
        Vec::from_iter(files.secrets.into_iter().map(|secret| (secret.file, secret.kind))),
        [
            ("id_rsa".into(), SecretKind::PrivateKey),
            ("inputs.yaml".into(), SecretKind::Named("password".into()))
        ]
    );

    let values = folder().share("", &extras(&[], true));
    assert_eq!(
        opened(&values.link).options.trials,
        BTreeMap::from([("main.yaml".into(), "password: FAKE-trial".into())])
    );
    assert!(matches!(values.secrets.as_slice(), [only] if only.is_trial_value));
}

#[test]
fn the_archive_to_share_holds_what_the_link_does_and_its_binaries() {
    let exported = folder()
        .shared(&Extras::default())
        .export(ExportKind::CsarWithTrialValues, |_| Some(b"\0"));
    let package = Package::unpack(&exported.bytes).unwrap();
    let mut came = package.design("", &package.entry().unwrap());
    came.read_layouts();
    assert!(!came.store().contains("FAKE"));
    assert_eq!(Vec::from_iter(came.contents.binaries.keys()), ["disk.img"]);
    assert_eq!(
        Vec::from_iter(came.contents.lacking()),
        Vec::from_iter(LEFT_OUT.into_iter().filter(|path| *path != "disk.img"))
    );
}

#[test]
fn a_manifest_loses_the_checksums_of_what_stays_behind() {
    let meta = "Entry-Definitions: a.yaml\n\nName: .env\nAlgorithm: MD5\nHash: 00\n\nName: a.yaml\n";
    let came = opened(&design(&[("a.yaml", TYPES), ("TOSCA.meta", meta), (".env", "")]).link(""));
    assert_eq!(
        came.contents.texts["TOSCA.meta"].text(),
        "Entry-Definitions: a.yaml\n\nName: a.yaml\n"
    );
    assert_eq!(came.store().matches(".env").count(), 1);
}

#[test]
fn a_link_of_an_earlier_release_opens_with_all_that_it_holds() {
    let came = opened(include_str!("../stored/link-1-whole.txt"));
    assert_eq!(Vec::from_iter(came.contents.texts.keys()), ["inputs.yaml", "main.yaml"]);
    assert_eq!(came.options.trials["main.yaml"].text(), "port: 80\n");
}

#[test]
fn a_csar_opens_with_the_layout_of_each_service_and_without_trial_values() {
    let mut before = design(&[("a.yaml", SERVICE), ("lib/b.yaml", SERVICE), ("c.yaml", TYPES)]);
    before
        .canvas
        .layout
        .extend(["a.yaml", "lib/b.yaml"].map(|path| (path.into(), BTreeMap::from([("vm".into(), (3, 4))]))));
    let nesting = before.canvas.nesting.entry("a.yaml".into()).or_default();
    (nesting.is_on, nesting.positions) = (true, BTreeMap::from([("vm".into(), (5, 6))]));
    nesting.folded.insert("vm".into());
    before.options.choices.implement("lib/b.yaml", "vm", "c.yaml");
    before.options.trials.insert("a.yaml".into(), "password: FAKE".into());

    let exported = before.export(ExportKind::Csar, |_| None);
    assert_eq!(exported.notes, ["the trial values are not in it"]);
    let package = Package::unpack(&exported.bytes).unwrap();
    let mut after = package.design("", &package.entry().unwrap());
    assert_eq!(after.read_layouts(), [""; 0]);
    assert!(!after.store().contains("FAKE"));
    assert_eq!(
        (after.canvas.layout, after.canvas.nesting, after.options.choices),
        (before.canvas.layout, before.canvas.nesting, before.options.choices)
    );
}

#[test]
fn a_service_that_was_only_looked_at_gets_no_layout_file() {
    let has_layout = |design: &Design| {
        let package = Package::unpack(&design.export(ExportKind::Csar, |_| None).bytes).unwrap();
        package.texts().contains_key("a.layout.yaml")
    };
    let mut design = design(&[("a.yaml", SERVICE)]);
    design.positions_mut().insert("vm".into(), (0, 0));
    design.note_first_arrangement();
    assert!(!has_layout(&design));
    design.positions_mut().insert("vm".into(), (10, 0));
    assert!(has_layout(&design));
}
