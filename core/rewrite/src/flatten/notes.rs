//! Says what flattening leaves out, and what it leaves as it is though its meaning may have changed.

use tela_tosca::ast::TypeKind;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT};
use tela_tosca::topology::Route;
use tela_yaml::Value;

use super::Flattener;

impl Flattener<'_> {
    /// What an abstract node has that its implementation does not take up.
    pub fn note_losses(&mut self, node_instance: NodeInstance, child: InstanceId) {
        let (tree, outer, inner) = (
            self.tree,
            self.tree.model(node_instance.instance),
            self.tree.model(child),
        );
        let (name, file, template) = (
            tree.name(node_instance),
            tree.file_name(child),
            &outer.topology[node_instance.node].template,
        );
        for (_, link) in tree
            .shares(child, tree.links(node_instance).0)
            .iter()
            .filter(|(mapping, _)| mapping.is_none())
        {
            let target = link
                .target
                .as_ref()
                .map_or(String::new(), |(target, _)| format!(" to `{}`", tree.name(*target)));
            self.notes.insert(format!(
                "`{}` from `{name}`{target} is left out, since `{file}` does not map it",
                link.requirement
            ));
        }
        for (route, link) in tree.passed(child, |route: &Route| matches!(route.port(), Some((_, None)))) {
            if let Some((node, _)) = route.port().filter(|_| link.target.is_none()) {
                let part = tree.name(NodeInstance { instance: child, node });
                self.notes.insert(format!(
                    "what `{name}` asks of the target of `{}` is left out, and `{part}` selects it",
                    link.requirement
                ));
            }
        }
        if !template.artifacts.is_empty() || !template.assignments.interfaces.is_empty() {
            self.notes.insert(format!(
                "the artifacts and operations of `{name}` itself are left out, since `{file}` implements it"
            ));
        }
        let (own, theirs) = (tree.model(ROOT).entry_version(), inner.entry_version());
        if theirs > own {
            self.notes.insert(format!(
                "`{file}` is in TOSCA {}, so the result may use what {} lacks",
                theirs.number(),
                own.number()
            ));
        }
    }

    /// What finds abstract nodes by their type, which their parts do not have.
    pub fn note_remains(&mut self, instance: InstanceId) {
        let (tree, model) = (self.tree, self.tree.model(instance));
        let is_gone = |node| tree.child(NodeInstance { instance, node }).is_some();
        for call in model
            .topology
            .sites
            .iter()
            .flat_map(|site| site.calls(model.types))
            .filter(|call| call.bare_name() == "get_nodes_of_type")
        {
            let wanted = call
                .head()
                .and_then(|name| model.types.lookup(&name, TypeKind::Node).found());
            let is_found = |node| {
                is_gone(node)
                    && model.topology[node]
                        .type_id
                        .zip(wanted)
                        .is_some_and(|(actual, wanted)| model.types.is_a(actual, wanted))
            };
            if model.topology.node_ids().any(is_found) {
                self.notes
                    .insert(format!("`{}` no longer finds the abstract nodes", Value::of(call.node)));
            }
        }
    }
}
