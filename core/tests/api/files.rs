//! A project, a package or a design from paths and texts.

use tela_core::{Design, Package, Project};

pub fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::rooted("");
    for (path, text) in files {
        project.insert(path, *text);
    }
    project
}

pub fn package(files: &[(&str, &str)]) -> Package {
    let mut package = Package::default();
    for (path, text) in files {
        package.insert(path, text.as_bytes().to_vec());
    }
    package
}

/// It opens on the first file, as if they came in an archive.
pub fn design(files: &[(&str, &str)]) -> Design {
    let mut design = package(files).design("shop", files[0].0);
    design.read_layouts();
    design
}
