//! `template_name`, `template_author` or `template_version` in the metadata of a 1.x file has a value of the wrong type
//! (1.3 section 3.10.1.1).

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::grammar::Version;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Primitive;
use tela_yaml::Entry;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for file in model.types.scope.files() {
        let document = file.document();
        if document.version.language().has_template_metadata
            && let Some(root) = &document.root
            && let Some(metadata) = root.get("metadata")
        {
            for entry in metadata.entries() {
                // The tools of the dialects take any text.
                let is_accepted_by_dialect = entry.value.scalar().is_some() && !document.dialect.is_standard();
                report.extend(wrong_type(entry).map(|error| error.warning_if(is_accepted_by_dialect)));
            }
        }
    }
}

fn wrong_type(entry: &Entry) -> Option<Diagnostic> {
    let key = entry.key.text()?;
    let value = &entry.value;
    let expected = match key {
        "template_name" | "template_author" if value.scalar().is_none() => Primitive::String,
        "template_version" if !Primitive::Version.accepts(value, Version::V1_3) => Primitive::Version,
        _ => return None,
    };

    // Versions such as `1.0.0-SNAPSHOT` are common, and tools accept them.
    let is_word_with_digit =
        |text: &str| !text.contains(' ') && text.contains(|character: char| character.is_ascii_digit());
    let is_tolerated = value.is_null() || value.text().is_some_and(is_word_with_digit);
    let message = format!(
        "`{key}` takes {}, but this is {}",
        expected.describe_literal(),
        value.describe()
    );
    Some(Diagnostic::error(Rule::ValueType, entry.key.span(), message).warning_if(is_tolerated))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn the_header_of_a_1_x_file_has_typed_metadata_and_starts_with_the_version() {
        assert_problems(indoc! {"
            metadata:
              template_name: [a]  #! value-type: `template_name` takes a string, but this is a list
              template_version: 1.0.0-SNAPSHOT  #! value-type (warning): `template_version` takes a version such as `1.2.0`, but this is the string `1.0.0-SNAPSHOT`
            tosca_definitions_version: tosca_simple_yaml_1_3  #! tosca-version (warning): `tosca_definitions_version` must be the first keyname of the file
            service_template: {}  #! unknown-keyname: a TOSCA file has no `service_template` in TOSCA 1.3 | TOSCA 1.3 calls it `topology_template`
        "});
    }
}
