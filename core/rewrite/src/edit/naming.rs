//! Derives names for new nodes, types and files from existing names.

/// The name of a type without its namespace: `tosca.nodes.Compute` and `simple:Compute` both give `Compute`.
pub(super) fn unqualified(type_name: &str) -> &str {
    type_name.rsplit([':', '.']).next().unwrap_or(type_name)
}

/// A name without the number that tells it from an earlier one: `web_2` gives `web`.
pub(super) fn without_number(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit())
        .strip_suffix('_')
        .unwrap_or(name)
}

/// The names that count on from a name: `VDU_2` gives `VDU_3`, `VDU_4` and so on, `cp01` gives `cp02`, and `web` gives
/// `web_2`.
pub(super) fn successors(name: &str) -> impl Iterator<Item = String> {
    let (stem, digits) = name.split_at(
        name.trim_end_matches(|character: char| character.is_ascii_digit())
            .len(),
    );
    let (stem, last, width) = match digits.parse::<u32>() {
        Ok(number) => (stem.to_owned(), u64::from(number), digits.len()),
        Err(_) => (format!("{name}_"), 1, 1),
    };
    (last + 1..).map(move |number| format!("{stem}{number:0width$}"))
}

/// `WebServer` gives `web_server`, and `DBMS` gives `dbms`. An empty name gives `node`.
pub(super) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lowercase = false;
    for character in name.chars() {
        if character.is_uppercase() && follows_lowercase {
            snake.push('_');
        }
        follows_lowercase = character.is_lowercase();
        snake.extend(character.to_lowercase());
    }
    if snake.is_empty() { "node".to_owned() } else { snake }
}

/// `web_shop` gives `WebShop`. The result is empty if the name has no letter or digit.
pub(super) fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    for word in name.split(|character: char| !character.is_alphanumeric()) {
        let mut characters = word.chars();
        if let Some(initial) = characters.next() {
            camel.extend(initial.to_uppercase());
            camel.extend(characters);
        }
    }
    camel
}

/// A name in a form that is safe as part of a file name: `web/shop` gives `web-shop`.
pub(super) fn file_stem(name: &str) -> String {
    name.replace(|character: char| !character.is_alphanumeric() && character != '_', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_after_an_underscore_is_dropped() {
        assert_eq!(without_number("web_2"), "web");
        assert_eq!(without_number("ec2"), "ec2");
    }

    #[test]
    fn names_change_their_case() {
        assert_eq!(snake_case(unqualified("tosca.nodes.WebServer")), "web_server");
        assert_eq!(snake_case("DBMS"), "dbms");
        assert_eq!(camel_case("web_shop-api"), "WebShopApi");
    }

    #[test]
    fn a_file_stem_has_no_separator() {
        assert_eq!(file_stem("../web_shop"), "---web_shop");
    }
}
