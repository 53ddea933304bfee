//! The backend that runs a local program, which prints an image's text.
//!
//! No shell runs, so a file's name is only ever an argument.

use std::path::Path;
use std::process::Stdio;

use tokio::io::{AsyncRead, AsyncReadExt};

use super::faults::{Fault, RetryPolicy};
use super::task::Reply;
use crate::base::error::{Result, input_error};
use crate::base::limits::REPLY_BYTES;
use crate::files::paths::last_part;

const IMAGE: &str = "{image}";
const SHELL_WORDS: [&str; 8] = ["|", "||", "&&", ";", ">", ">>", "<", "2>/dev/null"];

/// The words of the command: the program, then its arguments.
pub(super) struct Program(Vec<String>);

pub(super) fn name(command: &str) -> Result<String> {
    Ok(last_part(&Program::new(command)?.0[0]).to_owned())
}

impl Program {
    pub fn new(command: &str) -> Result<Self> {
        // On Windows a backslash separates folders, and escapes nothing.
        let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
        let words = shlex::split(&command)
            .ok_or_else(|| input_error!("the command has a quote that is not closed.", "命令中有未闭合的引号。"))?;
        if !words.iter().skip(1).any(|word| word.contains(IMAGE)) {
            return Err(input_error!(
                "the command has no {IMAGE}. Write it like `tesseract {IMAGE} -`.",
                "命令中没有 {IMAGE}，请参照 `tesseract {IMAGE} -` 填写。"
            ));
        }
        if let Some(word) = words.iter().find(|word| SHELL_WORDS.contains(&word.as_str())) {
            return Err(input_error!(
                "the command is run without a shell, so `{word}` would not work. Put it in a script, and name that.",
                "命令不经过 shell 模型，`{word}` 不会生效。请把它写进脚本，再指定该脚本。"
            ));
        }
        Ok(Self(words))
    }

    fn arguments(&self, image: &Path) -> Vec<String> {
        self.0[1..].iter().map(|word| word.replace(IMAGE, &image.to_string_lossy())).collect()
    }

    pub fn command_line(&self, image: &Path) -> String {
        let words = [&self.0[..1], &self.arguments(image)].concat();
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// Dropping the future ends the program.
    pub async fn run(&self, image: &Path) -> Result<Reply, Fault> {
        let program = &self.0[0];
        let mut command = tokio::process::Command::new(program);
        command.args(self.arguments(image)).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(windows)]
        command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW, or each call from the window would open a console.
        let mut child = command.kill_on_drop(true).spawn().map_err(|cause| {
            RetryPolicy::Stop.for_error(input_error!(
                "`{program}` could not be started ({cause}). Install it, or give its full path.",
                "无法启动 `{program}`（{cause}）。请先安装，或填写完整路径。"
            ))
        })?;
        let stdout = child.stdout.take().expect("it is piped");
        let stderr = child.stderr.take().expect("it is piped");
        let failed = |cause: std::io::Error| {
            RetryPolicy::Retry.for_error(input_error!("`{program}` failed: {cause}", "`{program}` 运行失败：{cause}"))
        };
        let (printed, error_output) =
            tokio::try_join!(read_within_limit(stdout), read_within_limit(stderr)).map_err(failed)?;
        let status = child.wait().await.map_err(failed)?;
        if !status.success() {
            let error_output = String::from_utf8_lossy(&error_output);
            let last: Vec<&str> = error_output.trim().lines().rev().take(3).collect();
            let said: String = last.into_iter().rev().collect::<Vec<_>>().join(" ").chars().take(400).collect();
            return Err(failed(std::io::Error::other(format!("{status}. {said}"))));
        }
        let text = String::from_utf8(printed).map_err(|_| {
            RetryPolicy::Skip.for_error(input_error!(
                "`{program}` printed text that is not UTF-8. Set its output to UTF-8.",
                "`{program}` 输出的文本不是 UTF-8，请将其输出编码设为 UTF-8。"
            ))
        })?;
        Ok(Reply { text, ..Reply::default() })
    }
}

async fn read_within_limit(pipe: impl AsyncRead + Unpin) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if pipe.take(REPLY_BYTES as u64 + 1).read_to_end(&mut bytes).await? > REPLY_BYTES {
        return Err(std::io::Error::other(format!("it printed over {} MB", REPLY_BYTES >> 20)));
    }
    Ok(bytes)
}
