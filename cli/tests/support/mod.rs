//! Running the command in a scratch folder.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The exit status, and what was printed to either stream.
pub fn tela(folder: &TempDir, arguments: &str) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_tela"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}
