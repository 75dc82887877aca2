//! Designs, links and layout files in released formats must keep opening. The samples are in `core/tests/stored`.

use std::collections::BTreeMap;

use tela_core::{Design, RestoreError, Source};

use crate::harness::HEADER_2_0;

/// The design that the stored samples hold.
fn sample() -> Design {
    let main = Source::from("\u{FEFF}tosca_definitions_version: tosca_2_0 # é\r\n");
    let mut design = Design::new(
        "shop/main.yaml",
        BTreeMap::from([
            ("shop/main.yaml".into(), main),
            ("shop/lib/types.yaml".into(), HEADER_2_0.into()),
        ]),
    );
    design
        .canvas
        .layout
        .insert("main.yaml".into(), BTreeMap::from([("web".into(), (-20, 140))]));
    design
}

#[test]
fn a_stored_design_and_a_stored_link_open() {
    assert_eq!(Design::restore(include_bytes!("../stored/design-1.json")), Ok(sample()));
    assert_eq!(
        Design::from_link(include_str!("../stored/link-1.txt")),
        Some(Ok(sample()))
    );
}

#[test]
fn stored_trial_values_and_choices_open() {
    let mut design = sample();
    design
        .options
        .trial_values
        .insert("main.yaml".into(), "port: 80\n".into());
    design
        .options
        .choices
        .set_implementation("main.yaml", "web", "lib/types.yaml");
    assert_eq!(
        Design::restore(include_bytes!("../stored/design-1-choices.json")).as_ref(),
        Ok(&design)
    );

    let mut without_layout = sample();
    without_layout.canvas.layout.clear();
    without_layout
        .read_layout("main.yaml", include_str!("../stored/layout-1.yaml"))
        .unwrap();
    assert_eq!(without_layout, design);
    assert_eq!(
        design.layout_file("main.yaml").text(),
        include_str!("../stored/layout-1.yaml")
    );
    assert_eq!(
        without_layout.read_layout("main.yaml", "tela_layout: 99"),
        Err(RestoreError::TooNew)
    );
}

#[test]
fn a_link_that_is_cut_or_altered_is_refused() {
    let link = sample().link("https://example.com/tela/#old");
    assert_eq!(Design::from_link(&format!("{link}).")), Some(Ok(sample())));
    let start = link.find('=').unwrap() + 1;
    for end in start..link.len() {
        assert_eq!(
            Design::from_link(&link[..end]),
            Some(Err(RestoreError::Damaged)),
            "cut at {end}"
        );

        let other_letter = if link[end..].starts_with('A') { 'B' } else { 'A' };
        let altered = format!("{}{other_letter}{}", &link[..end], &link[end + 1..]);
        // Some bits of a compressed stream carry no data, so an altered link may still hold the same design.
        let result = Design::from_link(&altered).unwrap();
        assert!(
            result == Err(RestoreError::Damaged) || result == Ok(sample()),
            "altered at {end}: {result:?}"
        );
    }
}

#[test]
fn an_address_with_another_fragment_is_not_a_link() {
    assert_eq!(Design::from_link("https://example.com/#help"), None);
}

#[test]
fn a_design_from_a_newer_release_is_refused() {
    assert_eq!(
        Design::restore(br#"{"format": 99, "design": 0}"#),
        Err(RestoreError::TooNew)
    );
}
