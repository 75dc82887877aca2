//! A box whose text narrows a list, and the rule for what matches that text.

use leptos::prelude::*;

use super::glyph::Glyph;

#[component]
pub fn SearchBox(label: &'static str, query: RwSignal<String>) -> impl IntoView {
    view! {
        <div class="search">
            <Glyph icon=icondata_lu::LuSearch />
            <input type="search" placeholder=label aria-label=label spellcheck="false" bind:value=query />
        </div>
    }
}

/// How well a query matches a label and its details. Zero is best, and `None` means that a word of it is in neither.
pub fn match_rank(query: &str, label: &str, details: &[&str]) -> Option<u8> {
    let query = query.trim().to_lowercase();
    let label = label.to_lowercase();
    if query.is_empty() || label == query {
        Some(0)
    } else if label.starts_with(&query) {
        Some(1)
    } else if label.contains(&query) {
        Some(2)
    } else {
        let text = format!("{label} {}", details.join(" ").to_lowercase());
        query.split_whitespace().all(|word| text.contains(word)).then_some(3)
    }
}

#[cfg(test)]
mod tests {
    use super::match_rank;

    #[test]
    fn a_name_ranks_above_a_description() {
        let rank = |label: &str, detail: &str| match_rank("compute", label, &[detail]);
        assert_eq!(rank("Compute", ""), Some(0));
        assert_eq!(rank("Abstract.Compute", ""), Some(2));
        assert_eq!(rank("VM", "A compute node"), Some(3));
        assert_eq!(rank("DBMS", ""), None);
    }
}
