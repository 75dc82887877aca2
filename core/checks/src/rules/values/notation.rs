//! A value is written in a way that YAML allows and TOSCA does not, such as `~` for `null`.

use tela_text::Span;
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix};
use tela_tosca::topology::{SemanticModel, ValueSite};
use tela_tosca::types::{Primitive, Schema, ValueShape};
use tela_yaml::{Node, ScalarKind};

use crate::Report;

pub(crate) fn check_site(model: SemanticModel, site: &ValueSite, report: &mut Report) {
    check_value(model, &site.value, &site.schema, report);
}

fn check_value(model: SemanticModel, value: &Node, schema: &Schema, report: &mut Report) {
    let form = model.types.shape(schema);
    if matches!(form, ValueShape::Unknown) || Call::from_node(value, model.version_at(value.span())).is_some() {
        return;
    }

    for item in value.items() {
        check_value(model, item, form.entry_schema(None), report);
    }
    for entry in value.entries() {
        check_value(model, &entry.value, form.entry_schema(entry.key.text()), report);
    }
    match form {
        ValueShape::Primitive(primitive) => report.extend(forbidden_notation(model, value, primitive)),
        // If the map has a `key_schema`, its keys are checked against that instead.
        ValueShape::Map { key, .. } if key.data_type.is_none() => report.extend(non_string_key(model, value)),
        _ => {}
    }
}

/// The keys of a map are strings (2.0 section 9.1.3.2).
fn non_string_key(model: SemanticModel, map: &Node) -> Option<Diagnostic> {
    let mut keys = map.entries().iter().map(|entry| &entry.key);
    let key = keys.find(|key| {
        key.text().is_some() && !key.is(ScalarKind::String) && !model.language_at(key.span()).has_yaml_1_1_values
    })?;
    let message = format!("the keys of a map are strings, but this is {}", key.describe());
    Some(Diagnostic::warning(Rule::ValueType, key.span(), message).help("put it in quotes"))
}

fn forbidden_notation(model: SemanticModel, value: &Node, primitive: Primitive) -> Option<Diagnostic> {
    let (text, _) = value.scalar()?;
    let span = value.span();
    let language = model.language_at(span);
    let warning = |message: &str| Diagnostic::warning(Rule::ValueType, span, message);

    match primitive {
        // See 2.0 section 9.1.1.6.
        Primitive::Nil if language.has_exact_literals && value.is_null() && !matches!(text, "" | "null") => {
            let fix = SuggestedFix::set_value("Write `null`".to_owned(), Some(span), &[], "null".to_owned());
            Some(warning("TOSCA 2.0 writes this value as `null`").with_fix(fix))
        }
        // See 1.3 section 3.3.2.5.
        Primitive::Version if language.has_null_version && text.starts_with("0.0.0.") => Some(warning(
            "version zero means that there is no version, so it takes no qualifier",
        )),
        // See 2.0 sections 9.1.1.5 and 9.1.2.1.
        Primitive::Bytes | Primitive::Timestamp if language.has_exact_literals => {
            let tag = forbidden_tag(model, span)?;
            Some(warning(&format!("TOSCA 2.0 does not accept the tag `{tag}`")).help("write the value as a string"))
        }
        _ => None,
    }
}

/// The YAML tree does not keep tags, so this looks at the text before the value.
fn forbidden_tag(model: SemanticModel, value: Span) -> Option<&'static str> {
    let text = model.types.scope.file(value.file).source.text();
    let text_before = text.get(..value.start())?.trim_end();
    ["!!binary", "!!timestamp"]
        .into_iter()
        .find(|tag| text_before.ends_with(tag))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn literals_of_2_0_have_exact_notations() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Memory: { derived_from: scalar, data_type: integer, units: { B: 1, KiB: 1024 } }
            service_template:
              node_templates: {}
              inputs:
                largest: { type: integer, default: 0x7fffffffffffffff, validation: { $equal: [$value, 9223372036854775807] } }
                larger: { type: integer, default: 0x8000000000000000 }  #! value-type: `larger` takes an integer, but this is the number `0x8000000000000000` | an integer has 64 bits, with a sign
                key: { type: bytes, default: AAECAw==, validation: { $equal: [{ $length: [$value] }, 4] } }
                tagged: { type: bytes, default: !!binary AAECAw== }  #! value-type (warning): TOSCA 2.0 does not accept the tag `!!binary` | write the value as a string
                codes: { type: map, entry_schema: string, default: { 404: lost } }  #! value-type (warning): the keys of a map are strings, but this is the number `404` | put it in quotes
                nothing: { type: nil, default: ~ }  #! value-type (warning): TOSCA 2.0 writes this value as `null`
                block: { type: Memory, default: 4 KiB, validation: { $equal: [{ $remainder: [$value, 512] }, 0 B] } }
                branch: { type: version, default: 2.4.0.rc.1-3, validation: { $greater_than: [$value, 2.4.0.zeta] } }
                build: { type: version, default: 2.4.0.rc-3, validation: { $less_than: [$value, 2.4.0.rc-2] } }  #! value-constraint: `build` is 2.4.0.rc-3, but must be less than 2.4.0.rc-2
                keys: { type: map, entry_schema: integer, default: { a: 1 }, validation: { $equal: [$value, { b: 1 }] } }  #! value-constraint: `keys` is { a: 1 }, but must be { b: 1 }
        "});
    }

    #[test]
    fn literals_of_1_3_may_be_written_as_its_tools_read_them() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                size: { type: 'tosca:scalar-unit.size', default: 1 gb }
                limit: { type: integer, default: 1_000 }  #! value-type (warning): `1_000` is a number only in YAML 1.1, and TOSCA uses YAML 1.2 | write `1000`
                span: { type: range, default: [1, get_input: limit] }
                count: { type: 'tag:yaml.org,2002:int', default: 1 }
                rate: { type: scalar-unit.bitrate, default: 10 MBPS }  #! value-type (warning): `MBPS` is not a unit, since case tells bits from bytes | write `Mbps` or `MBps`
                none: { type: version, default: 0.0.0.beta }  #! value-type (warning): version zero means that there is no version, so it takes no qualifier
        "});
    }

    #[test]
    fn a_list_may_be_a_key_only_once() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            metadata:
              [a, b]: 1
              [a, c]: 2
              [a, 'b']: 3  #! duplicate-key: the key `[a, b]` appears twice in this map
        "});
    }
}
