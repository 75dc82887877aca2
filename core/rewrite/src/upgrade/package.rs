//! `TOSCA.meta`, which moves to 2.0 with the file that it names as the entry (2.0 section 17.2.1).

use tela_text::{Source, path};
use tela_tosca::project::{ENTRY, Meta, ProjectFiles};

/// The `TOSCA.meta` of each package whose entry is a file, as it is for 2.0.
pub(super) fn upgraded_meta(project: &ProjectFiles, entry: &str) -> Vec<(String, Source)> {
    let mut upgraded = Vec::new();
    for (root, place) in ProjectFiles::meta_places(entry) {
        let Some(source) = project.source(&place) else { continue };
        let meta = Meta::read(source.text());
        if meta
            .get(ENTRY)
            .is_some_and(|named| path::join(&root, &named.path()) == entry)
        {
            upgraded.push((place, source.edited(&as_2_0(source.text(), &meta))));
        }
    }
    upgraded
}

fn as_2_0(text: &str, meta: &Meta) -> String {
    let line_of = |key: &str| meta.get(key).map(|pair| pair.line);
    let (own_version, version) = (line_of("TOSCA-Meta-File-Version"), line_of("CSAR-Version"));
    let mut new = String::new();
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        if number == version.or(own_version).unwrap_or(1) {
            new.extend(["CSAR-Version: 2.0", if line.ends_with("\r\n") { "\r\n" } else { "\n" }]);
        }
        if ![own_version, version].contains(&Some(number)) {
            new.push_str(line);
        }
    }
    new
}
