//! How long the client waits for the worker.

use std::time::Duration;

pub(super) const TICK: Duration = Duration::from_millis(500);
/// After this wait the status is `Late`.
pub(super) const LATE: Duration = Duration::from_secs(1);
/// After this wait the status is `Slow`.
pub(super) const SLOW: Duration = Duration::from_secs(5);
/// How long the download of the worker may go without a new byte.
pub(super) const DOWNLOAD_STALL_LIMIT: Duration = Duration::from_secs(20);

/// How long a request about a tiny project may take.
const BASE_REPLY_LIMIT: Duration = Duration::from_secs(10);
/// What each megabyte adds to the limit. This is some twenty times what the largest projects need.
const REPLY_LIMIT_PER_MEGABYTE: Duration = Duration::from_secs(40);
/// A repeated request gets this many times the usual limit, and any request this many times the slowest reply so far.
const LIMIT_FACTOR: u32 = 5;
/// After this many failed loads the client no longer tries again on its own.
const MAX_LOADS: u32 = 8;

/// How long a request may take before the worker counts as hung.
///
/// A busy worker cannot send a sign of life, so a hang looks like a long job. The limit therefore grows with everything
/// that can make a job long.
pub(super) fn reply_limit(bytes: u64, failed_attempts: u32, slowest_reply: Duration) -> Duration {
    let mut limit = BASE_REPLY_LIMIT + REPLY_LIMIT_PER_MEGABYTE.mul_f64(bytes as f64 / 1e6);
    if failed_attempts > 0 {
        limit *= LIMIT_FACTOR;
    }
    limit.max(slowest_reply * LIMIT_FACTOR)
}

/// Whether to try loading again. The pause doubles with each failure.
pub(super) fn is_reload_due(failed_loads: u32, since_failure: Duration) -> bool {
    (1..MAX_LOADS).contains(&failed_loads) && since_failure >= TICK * (1 << failed_loads)
}
