//! The bytes are the manifest of a package, which lists its files with their checksums.

use tela_core::{Design, ExportKind, MemoryStore, Package, files};

use super::package_with;

pub fn run(bytes: &[u8]) {
    let export_and_unpack = |design: &Design| {
        let export = design.export(ExportKind::Files, |_| Some(bytes.to_vec().into()));
        Package::unpack(&export.package.into_zip(&MemoryStore).unwrap(), &MemoryStore).unwrap()
    };
    let design = package_with("main.mf", bytes).to_design("fuzz", "main.yaml");
    assert_eq!(export_and_unpack(&design).texts()["run.sh"].encode(), b"abc");

    let mut moved = files::rename(&design, "run.sh", "bin/start it.sh").unwrap();
    moved
        .contents
        .texts
        .insert("bin/start it.sh".to_owned(), "changed".into());
    let renewed = export_and_unpack(&moved);
    // The checksums are right now, so a second export has nothing to renew.
    assert_eq!(
        export_and_unpack(&renewed.to_design("fuzz", "main.yaml")).texts(),
        renewed.texts()
    );

    let removed = files::remove(&design, "run.sh").unwrap();
    assert!(!removed.contents.has("run.sh"));
}
