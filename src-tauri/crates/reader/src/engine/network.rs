//! One ONNX model, run on one core.

use std::sync::Arc;

use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use thread_priority::{ThreadPriority, set_current_thread_priority};

use super::crop::Planes;

thread_local! {
    /// rten runs a model only in a pool. This one has a single thread, which works while its owner waits.
    static POOL: Arc<ThreadPool> = Arc::new(low_priority_pool());
}

/// Its thread gives way to all others, so that reading does not slow reviewing.
fn low_priority_pool() -> ThreadPool {
    let pool = ThreadPool::with_num_threads(1);
    // Where the system refuses, the thread keeps its priority and still works.
    let _ = pool.run(|| set_current_thread_priority(ThreadPriority::Min));
    pool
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
