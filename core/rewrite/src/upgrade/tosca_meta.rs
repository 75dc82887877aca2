//! Upgrades the `TOSCA.meta` of a package together with the file that it names as its entry (2.0 section 17.2.1).

use tela_text::{Source, path};
use tela_tosca::project::{ENTRY_DEFINITIONS, MetaFile, ProjectFiles};

/// The path and the 2.0 text of each `TOSCA.meta` whose entry is the file at `entry_path`.
pub(super) fn upgrade_meta_files(project: &ProjectFiles, entry_path: &str) -> Vec<(String, Source)> {
    let mut upgraded = Vec::new();
    for (package_root, meta_path) in ProjectFiles::meta_candidates(entry_path) {
        let Some(source) = project.source(&meta_path) else {
            continue;
        };
        let meta = MetaFile::read(source.text());
        if meta
            .get(ENTRY_DEFINITIONS)
            .is_some_and(|entry| path::join(&package_root, &entry.path()) == entry_path)
        {
            upgraded.push((
                meta_path,
                source.with_text(&upgrade_version_lines(source.text(), &meta)),
            ));
        }
    }
    upgraded
}

/// Replaces the lines `TOSCA-Meta-File-Version` and `CSAR-Version` by the one line `CSAR-Version: 2.0`.
fn upgrade_version_lines(text: &str, meta: &MetaFile) -> String {
    let line_of = |key: &str| meta.get(key).map(|pair| pair.line);
    let old_version_lines = [line_of("CSAR-Version"), line_of("TOSCA-Meta-File-Version")];
    let new_version_line = old_version_lines.into_iter().flatten().next().unwrap_or(1);

    let mut new_text = String::new();
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        if number == new_version_line {
            new_text.push_str("CSAR-Version: 2.0");
            new_text.push_str(if line.ends_with("\r\n") { "\r\n" } else { "\n" });
        }
        if !old_version_lines.contains(&Some(number)) {
            new_text.push_str(line);
        }
    }
    new_text
}
