//! Translates substitution mappings.

use tela_yaml::{Entry, Node, Value};

use super::Translator;

impl Translator<'_> {
    pub(super) fn translate_mappings(&mut self, mappings: &Node) -> Value {
        let mut translated = Vec::new();
        for Entry { key, value } in mappings.entries() {
            let keyname = key.text().unwrap_or_default();
            let new_value = self.below(keyname, |translator| match keyname {
                "substitution_filter" => translator.translate_filter(value),
                "properties" | "attributes" | "capabilities" | "requirements" => {
                    Some(translator.translate_routes(value))
                }
                "description" | "metadata" => None,
                _ => Some(translator.translate_value(value)),
            });
            translated.extend(new_value.map(|new_value| (Value::of(key), new_value)));
        }
        Value::Map {
            entries: translated,
            flow: mappings.is_flow(),
        }
    }

    /// 1.3 maps one name to one list of names. The requirements are a list in 2.0, so that one can be mapped several times.
    fn translate_routes(&mut self, routes: &Node) -> Value {
        let mut translated = Value::map([]);
        for Entry { key, value } in routes
            .entries()
            .iter()
            .chain(routes.items().iter().flat_map(Node::entries))
        {
            let is_plain = value.text().is_some() || value.items().iter().all(|step| step.text().is_some());
            match key.text().filter(|name| is_plain && translated.get(name).is_none()) {
                Some(name) if value.text().is_some() => {
                    translated.set_at_keys(&[name], Value::list([Value::of(value)]).in_flow())
                }
                Some(name) => translated.set_at_keys(&[name], Value::of(value)),
                None => self.lose(format!("the mapping of `{}`", Value::of(key))),
            }
        }
        translated
    }
}
