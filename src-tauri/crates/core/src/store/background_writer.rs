//! A job's writes, made behind its back: it works out the next chunk meanwhile, and never holds the write lock to think.

use std::time::Duration;

use tokio::task::JoinHandle;

use crate::base::error::Result;

/// Leaves the write lock free for long enough that a waiting program takes it.
pub(super) async fn yield_lock() {
    tokio::time::sleep(Duration::from_millis(2)).await;
}

/// One write at a time, in order.
#[derive(Default)]
pub(super) struct BackgroundWriter(Option<JoinHandle<Result<()>>>);

impl BackgroundWriter {
    /// The error is that of the write before.
    pub async fn start(&mut self, write: impl Future<Output = Result<()>> + Send + 'static) -> Result<()> {
        self.finish().await?;
        self.0 = Some(tokio::spawn(async move {
            yield_lock().await;
            write.await
        }));
        Ok(())
    }

    pub async fn finish(&mut self) -> Result<()> {
        let Some(write) = self.0.take() else { return Ok(()) };
        write.await.map_err(|_| sqlx::Error::WorkerCrashed)?
    }
}
