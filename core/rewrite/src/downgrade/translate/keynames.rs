//! Translates the entries of a section. Most keynames only get their 1.3 name.

use tela_tosca::grammar::sections::{
    FILE, OPERATION_ASSIGNMENT, OPERATION_DEFINITION, PARAMETER, PROPERTY, REQUIREMENT_ASSIGNMENT, STEP, TRIGGER,
    WORKFLOW,
};
use tela_tosca::grammar::{Section, VERSION_KEYNAME, Version};
use tela_tosca::project::ImportResolution;
use tela_yaml::{Entry, Node, Value};

use super::Translator;

/// 1.3 lacks these in some sections. Leaving them out changes nothing that is deployed.
const KEYNAMES_WITHOUT_EFFECT: [&str; 4] = ["description", "metadata", "profile", "functions"];

impl Translator<'_> {
    /// Translates a section that is written under `key`.
    pub(super) fn translate_section(&mut self, section: &'static Section, key: &Node, body: &Node) -> Value {
        let is_short_definition = self
            .properties
            .get(&key.span())
            .is_some_and(|property| property.definition.is_short);
        let mut translated = match body.as_map() {
            Some(entries) if !(is_short_definition && [&PROPERTY, &PARAMETER].contains(&section)) => {
                let mut translated = Vec::new();
                for entry in entries {
                    let keyname = entry.key.text().unwrap_or_default();
                    translated
                        .extend(self.below(keyname, |translator| translator.translate_entry(section, body, entry)));
                }
                Value::Map {
                    entries: translated,
                    flow: body.resolve_alias().is_flow(),
                }
            }
            _ if section == &REQUIREMENT_ASSIGNMENT => self.translate_target(body),
            _ => self.translate_value(body),
        };
        self.complete(section, key, body, &mut translated);
        translated
    }

    /// Returns `None` if the entry is left out.
    fn translate_entry(&mut self, section: &'static Section, body: &Node, entry: &Entry) -> Option<(Value, Value)> {
        let Entry { key, value } = entry;
        let keyname = key.text().unwrap_or_default();
        let is_in = |sections: &[&Section]| sections.contains(&section);
        let translated = match keyname {
            VERSION_KEYNAME => self.respell(value, Version::V1_3.alias()),
            "imports" if is_in(&[&FILE]) => self.translate_imports(value)?,
            "dsl_definitions" => self.translate_anchored(value),
            "validation" => self.translate_validation(value)?,
            "node_filter" | "substitution_filter" if section.find(keyname, Version::V1_3).is_some() => {
                self.translate_filter(value)?
            }
            "condition" if is_in(&[&TRIGGER]) => self.translate_condition(value)?.clauses,
            "filter" if is_in(&[&STEP]) => self.translate_step_filter(value, body.get("target"))?,
            "precondition" => self.translate_precondition(value)?,
            "outputs" if is_in(&[&OPERATION_DEFINITION, &OPERATION_ASSIGNMENT, &WORKFLOW]) => {
                self.translate_outputs(value)?
            }
            "substitution_mappings" => self.translate_mappings(value),
            "node" if is_in(&[&REQUIREMENT_ASSIGNMENT]) => self.translate_target(value),
            // `definitions.rs` writes these from what they come to.
            "count" | "optional" | "count_range" => return None,
            "description" | "metadata" => Value::of(value),
            _ => self.translate(section.content_of(keyname), key, value),
        };

        let counterpart = section.find(keyname, Version::V2_0).and_then(|known| known.counterpart);
        if let Some(counterpart) = counterpart {
            return Some((self.respell(key, counterpart), translated));
        }
        if section.find(keyname, Version::V1_3).is_some() || section.find(keyname, Version::V2_0).is_none() {
            return Some((Value::of(key), translated));
        }
        if !KEYNAMES_WITHOUT_EFFECT.contains(&keyname) {
            self.lose(format!("`{keyname}` in {}", section.noun));
        }
        None
    }

    /// The built-in profile needs no import in 1.3. Returns `None` if no other import is left.
    fn translate_imports(&mut self, imports: &Node) -> Option<Value> {
        let resolutions = self.model.types.scope.imports(self.model.entry().id);
        let is_built_in = |resolution: &ImportResolution| matches!(resolution.files(), [file] if file.is_builtin());
        let built_in: Vec<_> = resolutions
            .filter(|(_, resolution)| is_built_in(resolution))
            .filter_map(|(import, _)| Some(import.source.as_ref()?.name().span()))
            .collect();

        let mut kept = Vec::new();
        for (index, item) in imports.items().iter().enumerate() {
            if !built_in.iter().any(|&name| item.span().contains(name)) {
                let content = FILE.content_of("imports").below(None);
                kept.push(self.below(index, |translator| translator.translate(content, item, item)));
            }
        }
        (!kept.is_empty()).then(|| Value::list(kept))
    }

    /// What an anchor here loses is reported at each of its aliases.
    fn translate_anchored(&mut self, definitions: &Node) -> Value {
        let loss_count = self.losses.len();
        let translated = self.translate_value(definitions);
        self.losses.truncate(loss_count);
        translated
    }

    /// In 1.3 the output of an operation is only the attribute that it is stored in. Returns `None` if none is stored.
    fn translate_outputs(&mut self, outputs: &Node) -> Option<Value> {
        let mut translated = Vec::new();
        for Entry { key, value } in outputs.entries() {
            let mapping = value.get("mapping").unwrap_or(value);
            if mapping.as_list().is_some() {
                let step = key.text().unwrap_or_default();
                translated.push((
                    Value::of(key),
                    self.below(step, |translator| translator.translate_output_path(mapping)),
                ));
            }
        }
        (!translated.is_empty()).then(|| Value::Map {
            entries: translated,
            flow: outputs.is_flow(),
        })
    }

    /// The target of a requirement assignment, which in 2.0 may be one of the nodes that a template makes.
    fn translate_target(&mut self, target: &Node) -> Value {
        let [template, index] = target.items() else {
            return self.translate_value(target);
        };
        let topology = self.model.topology;
        let makes_one = template
            .text()
            .and_then(|name| topology.nodes.get(name))
            .is_some_and(|node| node.template.count.is_none());
        if !makes_one || index.integer() != Some(0) {
            self.lose("which of the nodes of a template is the target");
        }
        Value::of(template)
    }
}
