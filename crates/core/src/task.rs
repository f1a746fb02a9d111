//! What the async layers need of an executor.

use core::future::poll_fn;
use core::task::Poll;

/// Lets other tasks run, and the caller's timeout, where nothing else would wait.
pub async fn yield_now() {
    let mut has_yielded = false;
    poll_fn(|context| {
        if core::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
