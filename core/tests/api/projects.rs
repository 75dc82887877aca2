//! Taking files in, and the stored formats.

use std::collections::BTreeMap;

use tela_core::{Design, Intake, Project, RestoreError, Source};

const HEAD: &str = "tosca_definitions_version: tosca_2_0\n";

fn intake(files: &[(&str, &str)]) -> Intake {
    files
        .iter()
        .map(|(path, text)| (path.to_string(), Source::from(format!("{HEAD}{text}").as_str())))
        .collect()
}

fn sample() -> Design {
    let main = Source::from("\u{FEFF}tosca_definitions_version: tosca_2_0 # é\r\n");
    let mut design = Design::new(
        "shop/main.yaml",
        BTreeMap::from([
            ("shop/main.yaml".into(), main),
            ("shop/lib/types.yaml".into(), HEAD.into()),
        ]),
    );
    design
        .canvas
        .layout
        .insert("main.yaml".into(), BTreeMap::from([("web".into(), (-20, 140))]));
    design
}

#[test]
fn every_stored_format_opens() {
    assert_eq!(Design::restore(include_bytes!("../stored/design-1.json")), Ok(sample()));
    assert_eq!(
        Design::from_link(include_str!("../stored/link-1.txt")),
        Some(Ok(sample()))
    );
}

#[test]
fn stored_trial_values_and_choices_open() {
    let mut design = sample();
    design.options.trials.insert("main.yaml".into(), "port: 80\n".into());
    design.options.choices.implement("main.yaml", "web", "lib/types.yaml");
    assert_eq!(
        Design::restore(include_bytes!("../stored/design-1-choices.json")).as_ref(),
        Ok(&design)
    );

    let mut bare = sample();
    bare.canvas.layout.clear();
    bare.read_layout("main.yaml", include_str!("../stored/layout-1.yaml"))
        .unwrap();
    assert_eq!(bare, design);
    assert_eq!(
        design.layout_file("main.yaml").text(),
        include_str!("../stored/layout-1.yaml")
    );
    assert_eq!(
        bare.read_layout("main.yaml", "tela_layout: 99"),
        Err(RestoreError::TooNew)
    );
}

#[test]
fn a_link_that_is_cut_or_altered_is_refused() {
    let link = sample().link("https://example.com/tela/#old");
    assert_eq!(Design::from_link(&format!("{link}).")), Some(Ok(sample())));
    let start = link.find('=').unwrap_or_default() + 1;
    for end in start..link.len() {
        assert_eq!(
            Design::from_link(&link[..end]),
            Some(Err(RestoreError::Damaged)),
            "cut at {end}"
        );
        let altered = format!(
            "{}{}{}",
            &link[..end],
            if link[end..].starts_with('A') { 'B' } else { 'A' },
            &link[end + 1..]
        );
        assert!(
            Design::from_link(&altered).is_some_and(|result| result.is_err() || result == Ok(sample())),
            "altered at {end}"
        );
    }
    assert_eq!(Design::from_link("https://example.com/#help"), None);
    assert_eq!(
        Design::restore(br#"{"format": 99, "design": 0}"#),
        Err(RestoreError::TooNew)
    );
}

#[test]
fn files_picked_without_their_folders_go_where_imports_look_for_them() {
    let files = [
        ("base.yaml", ""),
        (
            "shop.yaml",
            "imports: [types/nodes.yaml]\nservice_template: { node_templates: { a: { type: A } } }",
        ),
        ("nodes.yaml", "imports: [../../base.yaml]\nnode_types: { A: {} }"),
    ];
    let design = intake(&files).into_design().unwrap();
    assert_eq!(design.entry, "shop.yaml");
    assert_eq!(
        Vec::from_iter(design.contents.texts.keys()),
        ["../base.yaml", "shop.yaml", "types/nodes.yaml"]
    );
}

#[test]
fn supplying_a_library_takes_what_is_needed_and_overwrites_nothing() {
    let mut project = Project::new();
    project.insert("profile.yaml", format!("{HEAD}imports: [profile: wanted]").as_str());
    let added = intake(&[("profile.yaml", "profile: wanted"), ("other.yaml", "profile: other")])
        .supply(&project, "profile.yaml");
    assert_eq!(Vec::from_iter(added.keys()), ["added-2/profile.yaml"]);
}

#[test]
fn a_file_as_people_save_it_means_what_the_clean_one_does() {
    let clean = "tosca_definitions_version: tosca_2_0\nnode_types:\n  Größe: {}\nservice_template:\n  node_templates:\n    节点:\n      type: Größe\n    b:\n      type: Typo\n";
    let meaning = |bytes: &[u8]| {
        let mut project = Project::new();
        project.insert("My File.YAML", Source::decode(bytes).unwrap());
        let analysis = project.analyse("My File.YAML").unwrap();
        let names = Vec::from_iter(analysis.graph().unwrap().nodes.into_iter().map(|node| node.name));
        (
            names,
            Vec::from_iter(analysis.problems().into_iter().map(|problem| problem.message)),
        )
    };
    assert_eq!(
        meaning(clean.as_bytes()),
        (
            vec!["节点".into(), "b".into()],
            vec!["there is no node type `Typo`".into()]
        )
    );
    let saved = [
        clean.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}# A header\n\n{clean}").into_bytes(),
        format!("%YAML 1.2\n---\n{clean}...\n").into_bytes(),
        clean.replace("  ", "     ").into_bytes(),
        format!("\u{FEFF}{clean}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
    ];
    saved
        .iter()
        .for_each(|bytes| assert_eq!(meaning(bytes), meaning(clean.as_bytes())));
}

#[test]
fn an_implementation_that_counts_on_its_importer_is_checked_with_that_importers_types() {
    let head = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    let mut project = Project::new();
    project.insert(
        "top.yaml",
        format!("{head}imports: [flavour.yaml]\nnode_types: {{ Vnf: {{}}, Vdu: {{}} }}").as_str(),
    );
    let service =
        "topology_template: { substitution_mappings: { node_type: Vnf }, node_templates: { a: { type: Vdu } } }";
    project.insert("flavour.yaml", format!("{head}{service}").as_str());
    assert_eq!(
        Vec::from_iter(project.analyse("top.yaml").unwrap().related_services()),
        ["flavour.yaml"]
    );
    assert_eq!(project.analyse("flavour.yaml").unwrap().problems(), []);
}
