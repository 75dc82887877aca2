//! A project from paths and texts.

use tela_core::Project;

pub fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::rooted("");
    for (path, text) in files {
        project.insert(path, *text);
    }
    project
}
