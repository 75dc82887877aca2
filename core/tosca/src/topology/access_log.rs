//! Records what the checks of each node template look at besides that template and the names in it.
//!
//! After an edit, this tells which templates have to be checked again. Code that goes from one template to another, other
//! than by a name that is written in the first, must log that.

use std::sync::Mutex;

use tela_yaml::Name;

use super::{NodeId, Owner, Relationship, Topology};

/// One way in which the result of a check depends on more than the text that is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// A function reads the node template or the input with this name, or would if there were one.
    Read {
        /// The node template that the function is evaluated for. It is `None` for the rest of the service.
        reader: Option<NodeId>,
        /// What it reads.
        name: Name,
    },
    /// The question whether one node waits for another, which depends on all the nodes between them.
    Order {
        /// The node that may wait.
        from: NodeId,
        /// The node that it may wait for.
        to: NodeId,
    },
    /// A node template can only be checked together with others, as when their allocations are added up.
    Together(NodeId),
    /// A result depends on all the node templates.
    Everything,
}

/// It is `None` while nothing is being recorded.
#[derive(Debug, Default)]
pub(super) struct AccessLog(Mutex<Option<Vec<Access>>>);

impl AccessLog {
    fn replace(&self, accesses: Option<Vec<Access>>) -> Option<Vec<Access>> {
        std::mem::replace(&mut *self.0.lock().ok()?, accesses)
    }
}

impl Topology {
    /// Runs some checks, and also returns what they have [logged](Self::log).
    pub fn record_accesses<T>(&self, checks: impl FnOnce() -> T) -> (T, Vec<Access>) {
        self.access_log.replace(Some(Vec::new()));
        let result = checks();
        (
            result,
            self.access_log
                .replace(None)
                .unwrap_or_else(|| vec![Access::Everything]),
        )
    }

    /// Adds to the accesses that are being [recorded](Self::record_accesses), if any are.
    pub fn log(&self, access: Access) {
        // Several checks follow the same path one after the other.
        const RECENT: usize = 4;
        if let Ok(mut log) = self.access_log.0.lock()
            && let Some(accesses) = &mut *log
            && !accesses.iter().rev().take(RECENT).any(|recent| *recent == access)
        {
            accesses.push(access);
        }
    }

    /// Logs that a value of `owner` reads the template or the input with a name.
    pub fn log_read(&self, owner: Owner, name: &Name) {
        self.log(Access::Read {
            reader: self.owning_node(owner),
            name: name.clone(),
        });
    }

    /// Logs that a value of `owner` goes on to the target of a relationship.
    pub fn log_target(&self, owner: Owner, relationship: &Relationship) {
        if let Some(name) = &relationship.assignment.node {
            self.log_read(owner, name);
        }
    }

    /// Logs that the template of `owner` can only be checked together with others.
    pub fn log_together(&self, owner: Owner) {
        if let Some(node) = self.owning_node(owner) {
            self.log(Access::Together(node));
        }
    }
}
