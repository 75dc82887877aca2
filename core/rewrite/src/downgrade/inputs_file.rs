//! Writes a file of inputs for a deployment. Trial values stay out of it, since they may be secrets.

use tela_tosca::topology::SemanticModel;
use tela_yaml::Value;

/// An input that needs a value gets a placeholder. Any other is a comment, which shows its default.
pub(super) fn write(model: SemanticModel) -> Option<String> {
    let as_comment = |text: &str| {
        text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])
            .filter(|line| !line.is_empty())
            .map(|line| format!("# {line}\n"))
            .collect::<String>()
    };
    let mut entries = Vec::new();
    let mut has_value = false;
    for input in model.topology.inputs.values().filter(|input| input.fixed.is_none()) {
        let mut entry = as_comment(input.description.as_deref().unwrap_or_default());
        let key = Value::text(input.name()).to_yaml();
        let placeholder = || format!("{}: {}\n", key.trim_end(), model.types.placeholder_yaml(&input.schema));
        entry += &match &input.default {
            Some(default) => as_comment(&Value::map([(input.name().as_str(), Value::of(default))]).to_yaml()),
            None if input.is_required => placeholder(),
            None => as_comment(&placeholder()),
        };
        has_value |= input.needs_value();
        entries.push(entry);
    }
    (!entries.is_empty()).then(|| {
        let header = if has_value {
            "# Fill in each value that is not a comment.\n\n"
        } else {
            "# No input needs a value. Remove a `#` to give one.\n\n"
        };
        format!("{header}{}", entries.join("\n"))
    })
}
