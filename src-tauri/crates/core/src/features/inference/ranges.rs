//! The ranges that the numbers of a request must be in.

use super::{CallRequest, Pace, Task};
use crate::base::error::{Result, input_error};

impl CallRequest {
    pub(super) fn require_numbers_in_range(&self) -> Result<()> {
        let Pace { workers, attempts, timeout_seconds } = self.pace;
        require_1_to("workers", workers, 256)?;
        require_1_to("attempts", attempts, 100)?;
        require_1_to("timeout", timeout_seconds, 86400)?;
        require_at_least("max_pixels", self.task.max_pixels().map(i64::from), 1)?;
        if let Some(server) = self.engine.server() {
            require_at_least("max_tokens", server.parameters.max_tokens.map(i64::from), 1)?;
            // Servers take -1 for no limit.
            require_at_least("top_k", server.parameters.top_k.map(i64::from), -1)?;
        }
        Ok(())
    }
}

impl Task {
    fn max_pixels(&self) -> Option<u32> {
        match self {
            Self::Predict(task) => task.image.max_pixels,
            Self::Describe(task) => task.image.max_pixels,
            Self::SelfCheck(task) => task.max_pixels,
            Self::Measure(task) => task.checking.max_pixels,
            Self::Judge(_) => None,
        }
    }
}

fn require_1_to(name: &str, value: u32, max: u32) -> Result<()> {
    if (1..=max).contains(&value) {
        return Ok(());
    }
    Err(input_error!("`{name}` is {value}. Give 1 to {max}.", "`{name}` 的值是 {value}，请填写 1 到 {max}。"))
}

fn require_at_least(name: &str, value: Option<i64>, min: i64) -> Result<()> {
    match value {
        Some(value) if value < min => {
            Err(input_error!("`{name}` is {value}. Give at least {min}.", "`{name}` 的值是 {value}，至少应为 {min}。"))
        }
        _ => Ok(()),
    }
}
