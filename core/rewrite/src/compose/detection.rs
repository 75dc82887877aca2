//! Tells Compose files from others.

use tela_text::{FileId, path};
use tela_tosca::compose::Kind;
use tela_tosca::grammar::VERSION_KEYNAME;
use tela_yaml::parse;

/// The keys at the top of a Compose file, apart from the sections of nodes and from extensions.
const PROJECT_KEYS: [&str; 4] = ["name", "version", "include", "models"];

/// The names that Compose looks for, in its order, without their extension.
const STANDARD_STEMS: [&str; 2] = ["compose", "docker-compose"];

/// The paths of the Compose files among some files, with the one that Compose would pick first.
pub fn compose_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<&'a str> {
    let rank = |path: &str| STANDARD_STEMS.iter().position(|&stem| stem == path::stem(path));
    // With a standard name, a file that is malformed counts too, so that its mistake is reported.
    let is_compose = |&(path, text): &(&str, &str)| {
        path::is_yaml(path) && mentions_services(text) && (rank(path).is_some() || has_only_keys_of_compose(text))
    };
    let mut paths: Vec<&str> = files.into_iter().filter(is_compose).map(|(path, _)| path).collect();
    paths.sort_by_key(|path| (path.matches('/').count(), rank(path).unwrap_or(usize::MAX)));
    paths
}

/// Whether a text has a line that opens `services` at its top. Unlike [`compose_files`], this needs no parser.
pub fn opens_services(text: &str) -> bool {
    let opens = |rest: &str| rest.trim().is_empty() || rest.trim_start().starts_with('#');
    text.lines().any(|line| {
        line.trim_start_matches('\u{FEFF}')
            .strip_prefix("services:")
            .is_some_and(opens)
    })
}

fn mentions_services(text: &str) -> bool {
    text.contains(Kind::Service.section()) && !text.contains(VERSION_KEYNAME)
}

fn has_only_keys_of_compose(text: &str) -> bool {
    let is_known = |key: &str| Kind::of_section(key).is_some() || PROJECT_KEYS.contains(&key) || key.starts_with("x-");
    parse(FileId(0), text).is_ok_and(|tree| {
        let has_services = tree
            .root
            .get(Kind::Service.section())
            .is_some_and(|services| services.as_map().is_some());
        has_services
            && tree
                .root
                .entries()
                .iter()
                .all(|entry| entry.key.text().is_some_and(is_known))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_name_comes_first_and_other_tools_services_do_not_count() {
        let stack = "services:\n  web: { image: nginx }\n";
        let files = [
            ("compose.override.yaml", stack),
            ("docker-compose.yml", "services: ["),
            ("examples/compose.yaml", stack),
            ("ci.yml", "jobs: {}\nservices: { db: {} }"),
            ("notes.txt", stack),
        ];
        assert_eq!(
            compose_files(files),
            ["docker-compose.yml", "compose.override.yaml", "examples/compose.yaml"]
        );
    }
}
