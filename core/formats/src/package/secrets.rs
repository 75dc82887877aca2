//! Finds literal values that look like passwords, so that their owner can think twice before sharing them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tela_text::{FileId, path};
use tela_yaml::{Node, ScalarKind};

use super::private_keys::is_private_key;

/// How the name of a secret ends, without the marks between its words.
const SECRET_ENDINGS: [&str; 15] = [
    "accesskey",
    "apikey",
    "authkey",
    "credential",
    "credentials",
    "encryptionkey",
    "passphrase",
    "passwd",
    "password",
    "passwords",
    "presharedkey",
    "privatekey",
    "secret",
    "secretkey",
    "token",
];
/// These count only as a word of their own, and not in `bypass`.
const SECRET_WORDS: [&str; 4] = ["pass", "psk", "pw", "pwd"];
/// Under these keynames, a word is the name of a node, a type or a file.
const KEYNAMES_OF_NAMES: [&str; 4] = ["artifacts", "capabilities", "operations", "requirements"];

/// A place that may give a secret away. It does not repeat the value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PossibleSecret {
    /// The path of the file, or for a trial value that of its service.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// What was seen.
    pub kind: SecretKind,
    /// Whether it is among the trial values of the file, and not in its text.
    pub is_trial_value: bool,
}

/// Why something looks like a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SecretKind {
    /// It is the literal value of something with this name.
    Named(String),
    /// It is the password in a URL.
    InUrl,
    /// It is a private key.
    PrivateKey,
}

impl fmt::Display for SecretKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => write!(formatter, "the value of `{name}`"),
            Self::InUrl => formatter.write_str("a password in a URL"),
            Self::PrivateKey => formatter.write_str("a private key"),
        }
    }
}

/// At most one for each line.
pub(super) fn find(file: &str, text: &str) -> Vec<PossibleSecret> {
    let mut by_offset = BTreeMap::new();
    let tree =
        (path::is_yaml(file) || path::has_ending(file, &["json"])).then(|| tela_yaml::parse(FileId(0), text).ok());
    let tree = tree.flatten();
    if let Some(tree) = &tree {
        find_in_tree(&tree.root, "", &mut by_offset);
    }
    let (mut found, mut start) = (Vec::new(), 0);
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let in_tree = by_offset
            .range(start..start + line.len())
            .next()
            .map(|(_, name)| SecretKind::Named(name.clone()));
        // The tree has neither the comments nor what the scripts in its strings assign.
        let marks: &[char] = if tree.is_none() || line.trim_start().starts_with('#') {
            &['=', ':']
        } else {
            &['=']
        };
        if let Some(kind) = in_tree.or_else(|| find_in_line(line, marks)) {
            found.push(PossibleSecret {
                file: file.to_owned(),
                line: number,
                kind,
                is_trial_value: false,
            });
        }
        start += line.len();
    }
    if found.is_empty() && is_private_key(file, text.as_bytes()) {
        found.push(PossibleSecret {
            file: file.to_owned(),
            line: 1,
            kind: SecretKind::PrivateKey,
            is_trial_value: false,
        });
    }
    found
}

fn find_in_tree(node: &Node, parent_key: &str, found: &mut BTreeMap<usize, String>) {
    // A list of variables has `name` and `value` side by side.
    if let Some((name, value)) = node.get("name").and_then(Node::text).zip(node.get("value"))
        && is_secret_name(name)
        && is_literal(value)
    {
        found.insert(value.span().range().start, name.to_owned());
    }
    for entry in node.entries() {
        let (name, value) = (entry.key.text().unwrap_or_default(), &entry.value);
        let is_marked = value.get("password").and_then(Node::boolean) == Some(true);
        if is_marked || (is_secret_name(name) && !KEYNAMES_OF_NAMES.contains(&parent_key)) {
            let candidates = [Some(value), value.get("default"), value.get("value")];
            for literal in candidates.into_iter().flatten().filter(|value| is_literal(value)) {
                found.insert(literal.span().range().start, name.to_owned());
            }
        }
        find_in_tree(value, name, found);
    }
    for item in node.items() {
        find_in_tree(item, parent_key, found);
    }
}

fn find_in_line(line: &str, marks: &[char]) -> Option<SecretKind> {
    if line.contains("-----BEGIN ") && line.contains("PRIVATE KEY") {
        return Some(SecretKind::PrivateKey);
    }
    for rest in line.split("://").skip(1) {
        let authority = rest.split(['/', ' ', '"', '\'']).next().unwrap_or_default();
        let password = authority.rsplit_once('@').and_then(|(user, _)| user.split_once(':'));
        if password.is_some_and(|(_, password)| is_literal_text(password)) {
            return Some(SecretKind::InUrl);
        }
    }
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    for (at, _) in line.match_indices(marks) {
        let before = line[..at].trim_end_matches([' ', '"', '\'']);
        let name = before[before.trim_end_matches(is_in_name).len()..].trim_start_matches('-');
        if is_secret_name(name) {
            let value = line[at + 1..].trim_start_matches([' ', '"', '\'']);
            let word = value.split([' ', '"', '\'', '\r', '\n']).next().unwrap_or_default();
            if is_literal_text(word) && !word.starts_with(['=', '{', '[']) && !word.contains(['(', '[']) {
                return Some(SecretKind::Named(name.to_owned()));
            }
        }
    }
    None
}

fn is_secret_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let last_word = lower.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let joined = lower.replace(['_', '-', '.'], "");
    let is_function = lower.trim_start_matches('$').starts_with("get_");
    let is_secret = SECRET_WORDS.contains(&last_word)
        || name.ends_with("Pass")
        || SECRET_ENDINGS.iter().any(|ending| joined.ends_with(ending));
    is_secret && !is_function
}

fn is_literal(value: &Node) -> bool {
    !value.is(ScalarKind::Boolean) && value.text().is_some_and(is_literal_text)
}

/// A variable, a template and a placeholder give nothing away.
fn is_literal_text(text: &str) -> bool {
    let is_variable = text.strip_prefix('$').is_some_and(|rest| {
        rest.starts_with(['{', '('])
            || rest
                .chars()
                .all(|character| character.is_ascii_alphanumeric() || character == '_')
    });
    let is_placeholder = text.contains("{{") || (text.starts_with('<') && text.ends_with('>'));
    !text.trim().is_empty() && !is_variable && !is_placeholder
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    /// The lines that are found must be those that say `fake`.
    fn assert_found(file: &str, text: &str) {
        let expected = (1..)
            .zip(text.lines())
            .filter(|(_, line)| line.contains("fake"))
            .map(|(number, _)| number);
        assert_eq!(
            Vec::from_iter(find(file, text).iter().map(|secret| secret.line)),
            Vec::from_iter(expected)
        );
    }

    #[test]
    fn literals_are_found_and_definitions_and_functions_are_not() {
        assert_found(
            "main.yaml",
            indoc! {"
                # old password: fake
                inputs:
                  db_password:
                    type: string
                    description: The password of the database
                    default: fake
                  admin_password: { type: string, default: '' }
                  pin: { type: string, password: true, default: fake }
                node_templates:
                  db:
                    properties:
                      root_password: fake
                      password: { get_input: db_password }
                      adminPassword: $fake!
                      api-key: fake
                      secret: { get_secret: /vault/db }
                      credential: { user: me, token_type: password, token: fake }
                      password_length: 12
                      use_password: true
                      bypass: cache
                      template_password: '{{ vault_password }}'
                      url: postgres://me:fake@db/shop
                      other_url: postgres://me:${PASSWORD}@db:5432/shop
                      env: [{ name: DB_PASS, value: fake }]
                      script: |
                        export DB_PASSWORD=fake
                        export API_TOKEN=$TOKEN
                      key: |
                        -----BEGIN PRIVATE KEY----- fake
                    requirements:
                      - secret: vault
            "},
        );
    }

    #[test]
    fn other_texts_are_read_by_lines() {
        assert_found(
            "run.sh",
            indoc! {r#"
                mysql --password=fake
                AWS_SECRET_ACCESS_KEY = "fake"
                PASSWORD="$1"
                token = os.environ["TOKEN"]
                if [ password == x ]
                é password: fake
            "#},
        );
        assert_found("broken.yaml", "a: [\npassword: fake\n");
    }
}
