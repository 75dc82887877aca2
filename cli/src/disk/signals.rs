//! Keeps signals from ending the process in the middle of a change.

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow, Signal};

/// Makes a write past `ulimit -f` return an error. By default it would kill the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

/// Holds back Ctrl+C and the other signals that end a process, until it is dropped.
pub struct DeferredInterrupts {
    #[cfg(unix)]
    earlier_mask: Option<SigSet>,
}

pub fn defer_interrupts() -> DeferredInterrupts {
    DeferredInterrupts {
        #[cfg(unix)]
        earlier_mask: SigSet::from_iter([Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM])
            .thread_swap_mask(SigmaskHow::SIG_BLOCK)
            .ok(),
    }
}

#[cfg(unix)]
impl Drop for DeferredInterrupts {
    fn drop(&mut self) {
        if let Some(mask) = self.earlier_mask {
            _ = mask.thread_set_mask();
        }
    }
}
