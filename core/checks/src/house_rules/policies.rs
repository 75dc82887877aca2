//! `has_policy`: a policy of a type, or of one derived from it, lists the node or a group that the node is in.

use tela_tosca::ast::TypeKind;
use tela_tosca::topology::{Memberships, SemanticModel};

use super::{Subject, TypeMatch, Verdict};

pub(super) fn judge(model: SemanticModel, policy_type: &str, subjects: &[Subject]) -> Vec<Verdict> {
    let wanted = TypeMatch::new(model, TypeKind::Policy, policy_type);
    let memberships = Memberships::new(model.topology);
    let judge_subject = |subject: &Subject| {
        let mut is_certain = !model.topology.service.is_incomplete;
        for applied in memberships.policies_on(model.topology.name(subject.node)) {
            match wanted.test(model.grouping_type(applied.policy, TypeKind::Policy)) {
                Some(true) => return Verdict::Met,
                Some(false) => {}
                None => is_certain = false,
            }
        }
        if !is_certain {
            return Verdict::Undecided;
        }
        let finding = format!("{} has no policy of the type `{policy_type}`", subject.describe());
        Verdict::broken(subject.name_span(), finding)
    };
    subjects.iter().map(judge_subject).collect()
}
