//! The bytes are the manifest of a package, which lists its files with their checksums.

use tela_core::{ExportKind, Package, files};

use super::package_with;

pub fn run(bytes: &[u8]) {
    let design = package_with("main.mf", bytes).to_design("fuzz", "main.yaml");
    let unchanged = design.export(ExportKind::Files, |_| Some(bytes));
    let exported_files = Package::unpack(&unchanged.bytes).unwrap().into_files();
    assert_eq!(exported_files["run.sh"], b"abc");

    let mut moved = files::rename(&design, "run.sh", "bin/start it.sh").unwrap();
    moved
        .contents
        .texts
        .insert("bin/start it.sh".to_owned(), "changed".into());
    let renewed = Package::unpack(&moved.export(ExportKind::Files, |_| Some(bytes)).bytes).unwrap();
    // The checksums are right now, so a second export has nothing to renew.
    let exported_again = renewed
        .to_design("fuzz", "main.yaml")
        .export(ExportKind::Files, |_| Some(bytes));
    assert_eq!(Package::unpack(&exported_again.bytes).unwrap().texts(), renewed.texts());

    let removed = files::remove(&design, "run.sh").unwrap();
    assert!(!removed.contents.has("run.sh"));
}
