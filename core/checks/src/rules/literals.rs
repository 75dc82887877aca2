//! Ways to write a value that YAML has and that TOSCA rules out.

use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Remedy, Rule};
use tela_tosca::grammar::Version;
use tela_tosca::types::{Form, Primitive, Schema};
use tela_yaml::{Node, ScalarKind};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for site in &model.topology.sites {
        value(model, &site.value, &site.schema, report);
    }
}

fn value(model: SemanticModel, node: &Node, schema: &Schema, report: &mut Report) {
    let form = model.types.form(schema);
    if matches!(form, Form::Unknown) || Call::of(node, model.version(node.span())).is_some() {
        return;
    }
    for item in node.items() {
        value(model, item, form.entry(None), report);
    }
    for entry in node.entries() {
        value(model, &entry.value, form.entry(entry.key.text()), report);
    }
    report.extend(match form {
        Form::Primitive(primitive) => notation(model, node, primitive),
        // With a `key_schema`, the keys are checked as values are.
        Form::Map { key, .. } if key.data_type.is_none() => key_that_is_no_string(model, node),
        _ => None,
    });
}

/// Most tools for 1.x read YAML 1.1, in which `1_000` and `0b101` are numbers.
pub(super) fn yaml_1_1_number(node: &Node, wanted: Primitive, version: Version) -> Option<Diagnostic> {
    let text = node.text().filter(|_| {
        version.language().has_yaml_1_1_values && matches!(wanted, Primitive::Integer | Primitive::Float)
    })?;
    let digits = text.replace('_', "");
    let plain = match digits.strip_prefix("0b") {
        Some(bits) => i64::from_str_radix(bits, 2).ok()?.to_string(),
        None => Some(digits).filter(|digits| digits != text && !text.starts_with('_'))?,
    };
    let kind = ScalarKind::of_plain(&plain);
    (kind == ScalarKind::Integer || (kind, wanted) == (ScalarKind::Float, Primitive::Float)).then(|| {
        let message = format!("`{text}` is a number only in YAML 1.1, and TOSCA uses YAML 1.2");
        let remedy = Remedy::set(format!("Write `{plain}`"), Some(node.span()), &[], plain.clone());
        Diagnostic::warning(Rule::ValueType, node.span(), message)
            .help(format!("write `{plain}`"))
            .remedy(remedy)
    })
}

/// 2.0 section 9.1.3.2
fn key_that_is_no_string(model: SemanticModel, map: &Node) -> Option<Diagnostic> {
    let mut keys = map.entries().iter().map(|entry| &entry.key);
    let key = keys.find(|key| {
        key.text().is_some() && !key.is(ScalarKind::String) && !model.language_at(key.span()).has_yaml_1_1_values
    })?;
    let message = format!("the keys of a map are strings, but this is {}", key.describe());
    Some(Diagnostic::warning(Rule::ValueType, key.span(), message).help("put it in quotes"))
}

fn notation(model: SemanticModel, node: &Node, primitive: Primitive) -> Option<Diagnostic> {
    let ((text, _), span) = (node.scalar()?, node.span());
    let language = model.language_at(span);
    let warning = |message: &str| Diagnostic::warning(Rule::ValueType, span, message);
    match primitive {
        // 2.0 section 9.1.1.6
        Primitive::Nil if language.has_exact_literals && node.is_null() && !text.is_empty() && text != "null" => {
            let remedy = Remedy::set("Write `null`".to_owned(), Some(span), &[], "null".to_owned());
            Some(warning("TOSCA 2.0 writes this value as `null`").remedy(remedy))
        }
        // 1.3 section 3.3.2.5
        Primitive::Version if language.has_null_version && text.starts_with("0.0.0.") => Some(warning(
            "version zero means that there is no version, so it takes no qualifier",
        )),
        // 2.0 sections 9.1.1.5 and 9.1.2.1. The tree keeps no tags, so the text before the value is asked.
        Primitive::Bytes | Primitive::Timestamp if language.has_exact_literals => {
            let before = model
                .types
                .scope
                .file(span.file)
                .source
                .text()
                .get(..span.start())?
                .trim_end();
            let tag = ["!!binary", "!!timestamp"]
                .into_iter()
                .find(|tag| before.ends_with(tag))?;
            Some(warning(&format!("TOSCA 2.0 does not accept the tag `{tag}`")).help("write the value as a string"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn the_literals_of_2_0() {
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
                build: { type: version, default: 2.4.0.rc-3, validation: { $less_than: [$value, 2.4.0.rc-2] } }  #! value-constraint: `build` is 2.4.0.rc-3, which breaks `{ $less_than: [$value, 2.4.0.rc-2] }`
                keys: { type: map, entry_schema: integer, default: { a: 1 }, validation: { $equal: [$value, { b: 1 }] } }  #! value-constraint: `keys` is { a: 1 }, which breaks `{ $equal: [$value, { b: 1 }] }`
        "});
    }

    #[test]
    fn the_literals_of_1_3() {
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
