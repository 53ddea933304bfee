//! A writer that runs in a task of its own. Long work computes its next chunk while the last one is written, and so
//! never computes while it holds the write lock.

use std::time::Duration;

use tokio::task::JoinHandle;

use crate::base::error::Result;

/// Leaves the write lock free for long enough that a waiting program takes it.
pub(super) async fn yield_lock() {
    tokio::time::sleep(Duration::from_millis(2)).await;
}

/// Runs one write at a time, in order.
#[derive(Default)]
pub(super) struct BackgroundWriter(Option<JoinHandle<Result<()>>>);

impl BackgroundWriter {
    /// Waits for the write before, and starts this one. An error is that of the write before.
    pub async fn start(&mut self, write: impl Future<Output = Result<()>> + Send + 'static) -> Result<()> {
        self.finish().await?;
        self.0 = Some(tokio::spawn(async move {
            yield_lock().await;
            write.await
        }));
        Ok(())
    }

    /// Waits for the last write.
    pub async fn finish(&mut self) -> Result<()> {
        let Some(write) = self.0.take() else { return Ok(()) };
        write.await.map_err(|_| sqlx::Error::WorkerCrashed)?
    }
}
