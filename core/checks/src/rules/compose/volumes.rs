//! A service mounts a volume by its name, and no node declares that volume.
//!
//! A mount that is a relationship has a node by definition. This is about the items of `mounts`.

use tela_text::collections::HashSet;
use tela_text::free_name;
use tela_tosca::ast::TypeKind;
use tela_tosca::compose::{COMPOSE_KEY, Kind, ShortMount, ValueReader, is_volume_name};
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix};
use tela_tosca::topology::{Owner, SemanticModel};
use tela_yaml::{Node, Value};

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let nodes_of = |wanted: Kind| model.compose_nodes().filter(move |&(_, kind)| kind == wanted);
    let declared: HashSet<&str> = nodes_of(Kind::Volume)
        .map(|(volume, _)| model.compose_key(volume))
        .collect();

    for (service, _) in nodes_of(Kind::Service) {
        let mut reader = ValueReader::new(model);
        for (mount, owner) in reader.items(service, "volumes") {
            let Some(volume) = mounted_volume(&mut reader, &mount, owner) else {
                continue;
            };
            if !declared.contains(volume.as_str()) {
                let message = format!(
                    "`{}` mounts the volume `{volume}`, which is not declared",
                    model.topology.name(service)
                );
                let span = mount.get("source").unwrap_or(&mount).span();
                report.push(
                    Diagnostic::error(Rule::UndeclaredVolume, span, message)
                        .help(format!("declare it, or write `./{volume}` for a folder of the host"))
                        .with_fix(declare(model, &volume)),
                );
            }
        }
    }
}

/// The name of the volume that a mount has for its source, unless an input decides that.
fn mounted_volume(reader: &mut ValueReader, mount: &Node, owner: Owner) -> Option<String> {
    let is_other_type = mount.get("type").is_some_and(|kind| kind.text() != Some("volume"));
    let source = match mount.text() {
        Some(short) => ShortMount::parse(short).source?.to_owned(),
        None => {
            reader
                .text_by_default(mount.get("source")?, owner)
                .filter(|(_, has_input)| !has_input)?
                .0
        }
    };
    (is_volume_name(&source) && !is_other_type).then_some(source)
}

fn declare(model: SemanticModel, volume: &str) -> Option<SuggestedFix> {
    let is_volume_type =
        |id| model.types.scope.is_compose_type(id) && model.types.name(id).as_str() == Kind::Volume.type_name();
    let (_, type_name) = model
        .visible_types(TypeKind::Node)
        .into_iter()
        .find(|&(id, _)| is_volume_type(id))?;
    let name = free_name([volume.to_owned(), format!("{volume}_volume")], |name| {
        model.topology.node_id(name).is_some()
    });

    let mut template = Value::map([("type", Value::Text(type_name))]);
    if name != volume {
        template.set_at_keys(&["properties", COMPOSE_KEY], Value::text(volume));
    }
    let keys = ["service_template", "node_templates", &name];
    Some(SuggestedFix::set_value(
        format!("Add the volume `{volume}`"),
        None,
        &keys,
        template.to_yaml(),
    ))
}

#[cfg(test)]
mod tests {
    use super::super::assert_problems;

    #[test]
    fn a_name_needs_a_volume_and_a_path_does_not() {
        assert_problems(
            "
  node_templates:
    db:
      type: Service
      properties:
        image: postgres
        mounts:
          - { source: logs, target: /a } #! undeclared-volume: `db` mounts the volume `logs`, which is not declared | declare it, or write `./logs` for a folder of the host
          - { source: db, target: /b }
          - { source: ./logs, target: /c }
          - { type: bind, source: logs, target: /d }
          - { target: /e }
    db_volume: { type: Volume, properties: { compose_key: db } }
",
        );
    }
}
