//! Which names a variable can have in a shell, an Ansible playbook and a Compose file.

/// Whether a name has only ASCII letters, digits and `_`, and does not start with a digit.
pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || character == '_')
}
