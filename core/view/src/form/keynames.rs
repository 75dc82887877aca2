//! The fields for keynames that no schema describes, such as `description`, `metadata` and `count`.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_yaml::{Node, Path, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field};
use super::value::AssignedValue;

impl FormBuilder<'_> {
    /// The field for a keyname that takes a string. A list or a map that is written there is edited as YAML.
    pub(super) fn text_field(&self, label: &str, holder: &FieldHolder, path: Path, written: Option<&Node>) -> Field {
        let control = match written {
            Some(node) if node.scalar().is_none() => Control::Yaml,
            _ => Control::text(written.and_then(Node::text).unwrap_or_default()),
        };
        let mut field = Field::new(label, FieldPlace::Keyname(holder.clone(), path), control);
        field.yaml = written.map(|node| Value::of(node).to_string());
        self.with_problems_in(written.map(Node::span), field)
    }

    /// The field for something that is always edited as YAML.
    pub(super) fn yaml_field(&self, label: &str, holder: &FieldHolder, path: Path, written: Option<&Node>) -> Field {
        self.text_field(label, holder, path, written)
            .with_control(Control::Yaml)
    }

    /// The field for a keyname of `body` that gives a number of nodes or relationships.
    pub(super) fn count_field(&self, holder: &FieldHolder, keyname: &str, body: Option<&Node>) -> Field {
        let entry = body.and_then(|body| body.entry(keyname));
        let name = entry.and_then(|entry| entry.key.name());
        let assigned = name.as_ref().zip(entry).map(|(name, entry)| AssignedValue {
            name,
            value: &entry.value,
        });
        let schema = self.primitive_schema("integer");
        self.value_field(keyname, holder, &Path::of(&[keyname]), &schema, assigned)
            .with_placeholder("1")
    }

    /// The field for the `occurrences` of 1.x, which are a range of counts.
    pub(super) fn occurrences_field(&self, holder: &FieldHolder, body: Option<&Node>) -> Field {
        let written = body.and_then(|body| body.get("occurrences"));
        self.yaml_field("occurrences", holder, Path::of(&["occurrences"]), written)
            .with_placeholder("[1, 1]")
            .with_description("The least and the most, as in [1, UNBOUNDED].")
    }

    /// The section with the `description` and the `metadata` of `body`.
    pub(super) fn notes_section(&self, holder: &FieldHolder, body: &Node) -> Field {
        let description = self.text_field(
            "description",
            holder,
            Path::of(&["description"]),
            body.get("description"),
        );

        Field::group("Notes", vec![description, self.metadata_field(holder, body)])
    }

    pub(super) fn metadata_field(&self, holder: &FieldHolder, body: &Node) -> Field {
        let path = Path::of(&["metadata"]);
        let mut rows = Vec::new();
        for entry in body.get("metadata").map(Node::entries).unwrap_or_default() {
            if let Some(key) = entry.key.text() {
                rows.push(
                    self.text_field(key, holder, path.join(key), Some(&entry.value))
                        .removable()
                        .renamable(),
                );
            }
        }
        Field::new(
            "metadata",
            FieldPlace::Keyname(holder.clone(), path),
            Control::Map(rows),
        )
    }
}
