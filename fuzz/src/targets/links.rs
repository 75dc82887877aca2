//! The bytes are a link, a stored design, or a layout file.

use tela_core::{Design, SharingExtras};

pub fn run(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Some(Ok(design)) = Design::from_link(&text) {
        assert_round_trips(&design);
    }
    // A link has a checksum, which few mutations get past, so what it holds is also tried directly.
    if let Ok(design) = Design::restore(bytes) {
        assert_round_trips(&design);
    }

    let mut design = Design::new("main.yaml", [("main.yaml".to_owned(), "".into())].into());
    if design.read_layout("main.yaml", &text).is_ok() {
        let mut reopened = design.clone();
        reopened
            .read_layout("main.yaml", design.layout_file("main.yaml").text())
            .unwrap();
        assert_eq!(reopened.canvas, design.canvas);
    }
}

fn assert_round_trips(design: &Design) {
    assert_eq!(Design::restore(design.store().as_bytes()).as_ref(), Ok(design));
    let link = design.share("https://example.com/", &SharingExtras::default()).link;
    let opened = Design::from_link(&link).unwrap().unwrap();
    assert_eq!(opened.entry, design.entry);
}
