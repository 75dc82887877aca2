//! Builds a project, a package, a design or an analysis from pairs of a path and a text.

use tela_core::{Analysis, ArchiveFormat, Design, Export, MemoryStore, Package, PackageError, Project};

/// A project with just these files, whose root is the folder that the paths start from.
pub fn project_of(files: &[(&str, &str)]) -> Project {
    let mut project = Project::rooted("");
    for (path, text) in files {
        project.insert(path, *text);
    }
    project
}

pub fn package_of(files: &[(&str, &str)]) -> Package {
    let mut package = Package::default();
    for (path, text) in files {
        package.insert(path, text.as_bytes().to_vec());
    }
    package
}

/// The design that comes of opening an archive of these files. The first is its entry file.
pub fn design_of(files: &[(&str, &str)]) -> Design {
    let mut design = package_of(files).to_design("shop", files[0].0);
    design.read_layouts();
    design
}

/// Analyses the first of the files, in a project that has just these.
pub fn analyse_files(files: &[(&str, &str)]) -> Analysis {
    project_of(files).analyse(files[0].0).unwrap()
}

/// Analyses a text as `main.yaml`, the only file of its project.
pub fn analyse_text(text: &str) -> Analysis {
    analyse_files(&[("main.yaml", text)])
}

/// Analyses the entry file of a design.
pub fn analyse_design(design: &Design) -> Analysis {
    Project::from(design).analyse(&design.entry).unwrap()
}

/// The same files with borrowed texts, which is how the other functions here take them.
pub fn borrowed<'a>(files: &'a [(&str, String)]) -> Vec<(&'a str, &'a str)> {
    files.iter().map(|(path, text)| (*path, text.as_str())).collect()
}

pub fn unpack(archive: &[u8]) -> Result<Package, PackageError> {
    Package::unpack(&archive.to_vec().into(), &MemoryStore)
}

pub fn zip_of(package: Package) -> Vec<u8> {
    package.into_archive(ArchiveFormat::Zip).unwrap()
}

/// The files of an export, as whoever receives its archive gets them.
pub fn unpacked(export: Export) -> Package {
    unpack(&zip_of(export.package)).unwrap()
}
