//! Compares the service before an extraction with what it means afterwards, once the new node is substituted.

use tela_tosca::resolved::{Decomposition, Intent, MeaningChange, Options, Role};
use tela_tosca::topology::SemanticModel;

/// `outer` has the abstract node `name`, and `inner` is its implementation.
pub(super) fn meaning_changes(
    before: SemanticModel,
    outer: SemanticModel,
    inner: SemanticModel,
    name: &str,
) -> Vec<MeaningChange> {
    let options = |model: SemanticModel, role: Role| {
        let mut options = Options {
            role,
            ..Options::default()
        };
        options.renaming.rename_types(model.types, outer.types, |_| None);
        options
    };
    // The inner nodes keep their names, so the new node and the inner inputs get names that nothing else has.
    let (mut outer_options, mut inner_options) = (options(outer, Role::Outer), options(inner, Role::Inner));
    let whole = format!("{name} (abstract)");
    if let Some(node) = outer.topology.node_id(name) {
        outer_options.renaming.rename(outer.topology.name(node), &whole);
    }
    for input in inner.topology.inputs.keys() {
        inner_options.renaming.rename(input, &format!("{input} (of {name})"));
    }
    let mut after = Decomposition::new(outer, &outer_options);
    after
        .implementations
        .insert(whole, Decomposition::new(inner, &inner_options));
    let before = Decomposition::new(before, &options(before, Role::Outer));
    before
        .substitute(&Intent::default())
        .changes_in_extracted(after.substitute(&Intent::default()))
}
