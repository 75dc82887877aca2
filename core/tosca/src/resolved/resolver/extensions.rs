//! Keeps the keynames that the resolved service has no field for.
//!
//! An *extension* is a keyname that a tool may act on, so a rewrite must not lose it. An *annotation* is a keyname that
//! no deployment acts on, such as `description`. Annotations are kept only if the options ask for them.

use tela_yaml::{Name, Node};

use super::{ExpressionContext, ServiceResolver};
use crate::resolved::{Expression, Named, Values};

const ANNOTATIONS: [&str; 2] = ["description", "metadata"];

/// The keynames that are read for every kind of template.
const TEMPLATE_KEYNAMES: &[&str] = &["type", "copy", "properties", "attributes", "interfaces"];

impl<'a> ServiceResolver<'a> {
    /// The entries of a map as untyped values, except those with the `known` keys.
    pub(super) fn entries_except(
        &self,
        map: &Node,
        known: &[&str],
        context: &ExpressionContext<'a>,
    ) -> Named<Expression> {
        let mut entries = Named::new();
        for entry in map.entries() {
            if entry.key.text().is_some_and(|key| !known.contains(&key)) {
                let key = self.unresolved_name(&entry.key).to_owned();
                entries.insert(key, self.untyped_value(&entry.value, context));
            }
        }
        entries
    }

    /// The keynames of a definition that have a value, and that are neither `known` nor annotations.
    pub(super) fn extensions(&self, body: &Node, known: &[&str], context: &ExpressionContext<'a>) -> Named<Expression> {
        let mut extensions = self.entries_except(body, &[known, &ANNOTATIONS].concat(), context);
        extensions.retain(|_, value| *value != Expression::Null);
        extensions
    }

    /// Adds the extensions and annotations of a template. `known` are the keynames that only its kind of template has.
    pub(super) fn add_other_keynames(
        &self,
        values: &mut Values,
        body: &Node,
        known: &[&str],
        context: &ExpressionContext<'a>,
    ) {
        let extensions = self.extensions(body, &[TEMPLATE_KEYNAMES, known].concat(), context);
        values.extensions.extend(extensions);
        values.annotations.extend(self.annotations(body));
    }

    /// Adds the `occurrences` of 1.x as an annotation. What a deployment uses of them is in the count.
    pub(super) fn add_occurrences(&self, values: &mut Values, body: &Node, context: &ExpressionContext<'a>) {
        if self.options.annotations
            && let Some(range) = body.get("occurrences")
        {
            let range = self.untyped_value(range, context);
            values.annotations.insert("occurrences".to_owned(), range);
        }
    }

    /// The description and the metadata of a definition.
    pub(super) fn annotations(&self, body: &Node) -> Named<Expression> {
        self.annotations_where(body, |keyname| ANNOTATIONS.contains(&keyname))
    }

    /// The annotations with some `keynames` of the definition that has this name.
    pub(super) fn annotations_of(&self, definition: &Name, keynames: &[&str]) -> Named<Expression> {
        if self.options.annotations
            && let Some(body) = self.body_of(definition)
        {
            self.annotations_where(body, |keyname| keynames.contains(&keyname))
        } else {
            Named::new()
        }
    }

    pub(super) fn annotations_where(&self, body: &Node, is_annotation: impl Fn(&str) -> bool) -> Named<Expression> {
        let mut annotations = Named::new();
        if !self.options.annotations {
            return annotations;
        }
        for entry in body.entries().iter().filter(|entry| !entry.value.is_null()) {
            if let Some(keyname) = entry.key.text().filter(|keyname| is_annotation(keyname)) {
                let value = match self.untyped_value(&entry.value, &ExpressionContext::default()) {
                    // A block scalar ends with a line break, and a plain one does not.
                    Expression::String(text) => Expression::string(text.trim_end()),
                    value => value,
                };
                annotations.insert(keyname.to_owned(), value);
            }
        }
        annotations
    }
}
