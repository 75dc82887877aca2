//! The bytes are a `TOSCA.meta`.

use tela_core::{Project, files};
use tela_tosca::project::MetaFile;

use super::package_with;

pub fn run(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for meta in [MetaFile::read(&text), MetaFile::read_indented(&text)] {
        for pair in &meta.0 {
            assert!(
                text.get(pair.range.clone()).is_some(),
                "`{}` has a broken range",
                pair.key
            );
        }
    }

    let package = package_with("TOSCA-Metadata/TOSCA.meta", bytes);
    let mut design = package.to_design("fuzz", "main.yaml");
    assert!(Project::from(&design).upgrade(&["main.yaml"]).errors.is_empty());
    if package.entry().is_ok_and(|entry| entry == "main.yaml") {
        let moved = files::rename(&design, "main.yaml", "new folder/shop.yaml").unwrap();
        assert_eq!(moved.main_service(), "new folder/shop.yaml");
    }
    design.set_main_service("more/other.yaml");
    assert_eq!(design.main_service(), "more/other.yaml");
}
