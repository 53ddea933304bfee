//! Fetching the reader's models from their makers' repositories on Hugging Face, or from a mirror of it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::{Response, Url};
use serde::Serialize;
use sha2::{Digest, Sha256};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::models::{CONFIG, Reader, models_in};
use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::hash::in_hex;
use crate::base::http::{client_for, root_cause};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::files::staging::StagedPath;

const USUAL_ENDPOINT: &str = "https://huggingface.co";
const OWNER: &str = "PaddlePaddle";
const DETECTOR: &str = "PP-OCRv6_small_det_onnx";
const RECOGNISER: &str = "PP-OCRv6_small_rec_onnx";
const MODEL: &str = "inference.onnx";
/// Each repository with a file of it.
const FILES: [(&str, &str); 3] = [(DETECTOR, MODEL), (RECOGNISER, CONFIG), (RECOGNISER, MODEL)];
/// The header in which the hub gives a large file's SHA-256.
const HASH_HEADER: &str = "x-linked-etag";
const MOST_REDIRECTS: usize = 5;
const LARGEST_FILE: usize = 256 << 20;
/// The longest that a server may send nothing.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Serialize, TS)]
pub struct FetchedModels {
    pub folder: String,
    /// 0 if the folder already had models that work.
    pub bytes: usize,
}

/// Fetches the models into a folder, unless it has some that work. `endpoint` is the address of a mirror, if any.
///
/// The folder changes only once both have arrived whole, and have been loaded and run.
pub async fn fetch_models(folder: &Path, endpoint: Option<&str>, job: &Job) -> Result<FetchedModels> {
    let mut fetched = FetchedModels { folder: folder.display().to_string(), bytes: 0 };
    if block_in_place(|| Reader::load(folder)).is_ok() {
        return Ok(fetched);
    }
    let is_ours = |file: &PathBuf| FILES.iter().any(|(repository, name)| *file == folder.join(repository).join(name));
    if let Some(other) = models_in(folder).into_iter().find(|file| !is_ours(file)) {
        let error = input_error!(
            "Errata did not fetch this model, and cannot read with the models in its folder. Delete them, or fetch into another folder.",
            "此模型不是 Errata 下载的，且该文件夹中的模型无法使用。请删除它们，或下载到其他文件夹。"
        );
        return Err(error.at(other.display()));
    }
    let endpoint = endpoint.map(str::trim).filter(|endpoint| !endpoint.is_empty()).unwrap_or(USUAL_ENDPOINT);
    let staged = StagedPath::folder_in(folder)?;
    for (repository, name) in FILES {
        let address = format!("{}/{OWNER}/{repository}/resolve/main/{name}", endpoint.trim_end_matches('/'));
        let url = Url::parse(&address).ok().filter(Url::has_host).ok_or_else(|| {
            input_error!(
                "HF_ENDPOINT is `{endpoint}`, which is no address. Give one such as https://hf-mirror.com.",
                "HF_ENDPOINT 为 `{endpoint}`，不是有效地址。请填写如 https://hf-mirror.com 的地址。"
            )
        })?;
        let file = staged.path().join(repository).join(name);
        fetched.bytes += tokio::select! {
            bytes = download(url, &file, job) => bytes.map_err(|error| error.at(&address))?,
            () = job.cancelled() => job.fail_if_cancelled().map(|()| 0)?,
        };
    }
    block_in_place(|| Reader::load(staged.path())).map_err(|_| {
        input_error!(
            "what {endpoint} sent is not a working model. Try again, or name another mirror in HF_ENDPOINT.",
            "{endpoint} 返回的不是可用的模型。请重试，或在 HF_ENDPOINT 中指定其他镜像。"
        )
    })?;
    for (repository, name) in FILES {
        let file = folder.join(repository).join(name);
        std::fs::create_dir_all(folder.join(repository)).at_path(folder)?;
        std::fs::rename(staged.path().join(repository).join(name), &file).at_path(&file)?;
    }
    Ok(fetched)
}

/// Writes one file, and returns its size.
async fn download(url: Url, path: &Path, job: &Job) -> Result<usize> {
    let (mut response, expected_hash) = follow_redirects(url).await?;
    let megabytes = response.content_length().unwrap_or(0).div_ceil(1_000_000);
    let stage = localised!("Fetching a model ({megabytes} MB)", "正在下载模型（{megabytes} MB）");
    job.begin(stage, response.content_length().unwrap_or(0) as usize);
    crate::files::folders::create_parent_folder(path)?;
    let mut file = std::fs::File::create(path).at_path(path)?;
    let mut hasher = Sha256::new();
    let mut size = 0;
    while let Some(chunk) = in_time(response.chunk()).await? {
        size += chunk.len();
        if size > LARGEST_FILE {
            return Err(input_error!("it is far larger than the model should be.", "文件远大于模型应有的大小。"));
        }
        hasher.update(&chunk);
        file.write_all(&chunk).at_path(path)?;
        job.advance(chunk.len())?;
    }
    if expected_hash.is_some_and(|expected| expected != in_hex(hasher)) {
        return Err(input_error!(
            "it arrived damaged: its SHA-256 is not the listed one. Try again.",
            "文件已损坏：SHA-256 与记录不符。请重试。"
        ));
    }
    file.sync_all().at_path(path)?;
    Ok(size)
}

/// The response that has the file, and the SHA-256 that the hub gave for it on the way.
async fn follow_redirects(mut url: Url) -> Result<(Response, Option<String>)> {
    let mut hash = None;
    for _ in 0..=MOST_REDIRECTS {
        let response = in_time(client_for(&url)?.get(url.clone()).send()).await?;
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        // A small file's header has its git hash, which is shorter.
        let given = header(HASH_HEADER).map(|tag| tag.trim_matches('"').to_lowercase()).filter(|tag| tag.len() == 64);
        hash = hash.or(given);
        let status = response.status();
        let next = header("location").and_then(|location| url.join(location).ok());
        match next.filter(|next| status.is_redirection() && [url.scheme(), "https"].contains(&next.scheme())) {
            Some(next) => url = next,
            None if status.is_success() => return Ok((response, hash)),
            None => return Err(not_fetched(status)),
        }
    }
    Err(not_fetched("too many redirects"))
}

async fn in_time<T>(step: impl Future<Output = reqwest::Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, step).await.map_err(not_fetched)?.map_err(|error| not_fetched(root_cause(&error)))
}

fn not_fetched(cause: impl std::fmt::Display) -> Error {
    input_error!(
        "it could not be fetched ({cause}). Check the network, name a mirror in HF_ENDPOINT, or use a folder that has the models.",
        "无法下载（{cause}）。请检查网络，在 HF_ENDPOINT 中指定镜像（如 https://hf-mirror.com），或使用已含有模型的文件夹。"
    )
}
