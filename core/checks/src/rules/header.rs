//! The metadata that 1.x defines for a file (1.3 section 3.10.1.1).

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::grammar::Version;
use tela_tosca::types::Primitive;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for document in model
        .types
        .scope
        .files()
        .map(|file| file.document())
        .filter(|document| document.version.language().has_template_metadata)
    {
        for entry in document
            .root
            .iter()
            .filter_map(|root| root.get("metadata"))
            .flat_map(|metadata| metadata.entries())
        {
            let value = &entry.value;
            let (key, wanted) = match entry.key.text() {
                Some(key @ ("template_name" | "template_author")) if value.scalar().is_none() => {
                    (key, Primitive::String)
                }
                Some(key @ "template_version") if !Primitive::Version.accepts(value, Version::V1_3) => {
                    (key, Primitive::Version)
                }
                _ => continue,
            };
            // Versions such as `1.0.0-SNAPSHOT` are common, and tools accept them.
            let is_version_like = value.is_null()
                || value.text().is_some_and(|text| {
                    !text.contains(' ') && text.contains(|character: char| character.is_ascii_digit())
                });
            let message = format!(
                "`{key}` takes {}, but this is {}",
                wanted.expectation(),
                value.describe()
            );
            // The tools of the dialects take any text.
            let is_tolerated = is_version_like || (value.scalar().is_some() && !document.dialect.is_standard());
            report.push(Diagnostic::error(Rule::ValueType, entry.key.span(), message).tolerated_if(is_tolerated));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn the_header_of_a_1_x_file() {
        assert_problems(indoc! {"
            metadata:
              template_name: [a]  #! value-type: `template_name` takes a string, but this is a list
              template_version: 1.0.0-SNAPSHOT  #! value-type (warning): `template_version` takes a version such as `1.2.0`, but this is the string `1.0.0-SNAPSHOT`
            tosca_definitions_version: tosca_simple_yaml_1_3  #! tosca-version (warning): `tosca_definitions_version` must be the first keyname of the file
            service_template: {}  #! unknown-keyname: a TOSCA file has no `service_template` in TOSCA 1.3 | TOSCA 1.3 calls it `topology_template`
        "});
    }
}
