//! One ONNX model, run on one core.

use std::sync::Arc;

use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use thread_priority::ThreadPriority;

use super::crop::Planes;

thread_local! {
    /// rten runs a model only in a pool. This one has a single thread, which works while its owner waits.
    static POOL: Arc<ThreadPool> = Arc::new(low_priority_pool());
}

/// Its thread gives way to all others, so that reviewing never waits for a core.
fn low_priority_pool() -> ThreadPool {
    let pool = ThreadPool::with_num_threads(1);
    // Where the system refuses, the thread keeps its priority and still works.
    let _ = pool.run(give_way);
    pool
}

/// On Linux a low priority is not enough: a thread that wakes would still wait for this one's turn to end.
#[cfg(target_os = "linux")]
fn give_way() -> Result<(), thread_priority::Error> {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadSchedulePolicy};
    let policy = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
    thread_priority::set_thread_priority_and_policy(thread_priority::thread_native_id(), ThreadPriority::Min, policy)
}

#[cfg(not(target_os = "linux"))]
fn give_way() -> Result<(), thread_priority::Error> {
    ThreadPriority::Min.set_for_current()
}

pub(super) struct Network {
    model: Model,
}

impl Network {
    pub fn load(bytes: Vec<u8>) -> Result<Self, String> {
        let model =
            ModelOptions::with_all_ops().prepack_weights(true).load(bytes).map_err(|error| error.to_string())?;
        Ok(Self { model })
    }

    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.model.metadata().get(key)
    }

    /// The output for one image. It is an error if that does not have `RANK` dimensions.
    pub fn run<const RANK: usize>(&self, image: Planes) -> Result<NdTensor<f32, RANK>, String> {
        let input = NdTensor::from_data([1, 3, image.height, image.width], image.values);
        let options = RunOptions::default().with_thread_pool(Some(POOL.with(Arc::clone)));
        let output = self.model.run_one(input.into(), Some(options)).map_err(|error| error.to_string())?;
        output.try_into().map_err(|_| "it is a model of another kind".to_owned())
    }
}
