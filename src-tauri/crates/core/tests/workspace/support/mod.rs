//! What the tests share: a temporary folder with a set in it, and a workspace with shorthands.

mod copies;
pub mod exports;
pub mod found;
pub mod mock_server;
mod regions;
mod sessions;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};

pub use self::copies::{copies, copy_of};
pub use self::sessions::{caller, closed_set};
use errata_core::edits::Reversal;
use errata_core::export::{ExportReport, ExportRequest};
use errata_core::import::{ImportReport, ImportRequest, import};
use errata_core::review::{Query, Queue, RunResult};
use errata_core::scores::{RunScore, ScoreRequest};
use errata_core::{Applied, Job, Notice, Result, Workspace};
use serde_json::{Map, Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

pub const DIMENSIONS: [&str; 6] = [
    "content_coverage_0_10",
    "symbol_accuracy_0_10",
    "indentation_alignment_0_10",
    "structure_format_0_10",
    "reading_region_order_0_10",
    "noise_and_usability_0_10",
];
pub const SYMBOLS: &str = DIMENSIONS[1];
pub const DIFFICULTIES: [&str; 3] = ["simple", "medium", "hard"];

pub fn marks(values: [u8; 6]) -> Value {
    DIMENSIONS.iter().zip(values).map(|(id, mark)| (id.to_string(), mark.into())).collect::<Map<_, _>>().into()
}

pub fn label(number: usize) -> String {
    format!("def f{number}():\r\n\treturn  配置[{number}] \n")
}

pub fn test_row(image: &str, label: &str) -> Value {
    json!({"images": [image], "messages": [{"role": "user", "content": "<image>OCR:"}, {"role": "assistant", "content": label}]})
}

pub fn verdict_row(image: &str, values: [u8; 6]) -> Value {
    json!({"image": image, "dimension_scores": marks(values), "error_tags": [], "judge_model": "j", "judge_prompt_version": "v1"})
}

/// Whether a notice has `words` in its message and `example` in one of its examples.
pub fn has_notice(notices: &[Notice], words: &str, example: &str) -> bool {
    notices
        .iter()
        .any(|notice| notice.message.en.contains(words) && notice.examples.iter().any(|found| found.contains(example)))
}

pub async fn run_sql(folder: &Folder, file: &str, sql: &'static str) -> sqlx::Result<()> {
    let mut db = SqliteConnectOptions::new().filename(folder.path(file)).create_if_missing(true).connect().await?;
    let outcome = sqlx::raw_sql(sql).execute(&mut db).await;
    db.close().await?;
    outcome.map(drop)
}

/// A temporary folder. Its methods take paths relative to it.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// `set/` has samples s0, s1, … Run `a` has judged them all. Run `b` has no verdict on s0 and no prediction for s1.
    pub fn with_set(samples: usize) -> Self {
        let folder = Self::new();
        let image = |n: usize| format!("images/s{n}.png");
        let each = |row: &dyn Fn(usize) -> Value, except: &[usize]| {
            (0..samples).filter(|n| !except.contains(n)).map(row).collect::<Vec<_>>()
        };
        (0..samples).for_each(|n| folder.image(&format!("set/{}", image(n)), n));
        let listed = |n| json!({"id": format!("s{n}"), "image": image(n), "primary_category": format!("P0{}", n % 9 + 1), "difficulty_level": DIFFICULTIES[n % 3]});
        folder.rows("set/manifest.jsonl", &each(&listed, &[]));
        folder.rows("set/test.jsonl", &each(&|n| test_row(&image(n), &label(n)), &[]));
        folder
            .rows("set/runs/a/predictions.jsonl", &each(&|n| json!({"image": image(n), "prediction": label(n)}), &[]));
        folder.rows("set/runs/a/judge.jsonl", &each(&|n| verdict_row(&image(n), [10, 9, 8, 9, 10, 9]), &[]));
        folder.rows(
            "set/runs/b/predictions.jsonl",
            &each(&|n| json!({"image": image(n), "prediction": format!("def f{n}(): 返回")}), &[1]),
        );
        folder.rows(
            "set/runs/b/judge.jsonl",
            &each(&|n| verdict_row(&image(n), [6, (n % 11) as u8, 5, 7, 9, 4]), &[0, 1]),
        );
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text_path(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path(name)).or_else(|_| std::fs::remove_dir_all(self.path(name))).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Writes an image of 4 by 2 in one colour. Each `shade` gives other bytes.
    pub fn image(&self, name: &str, shade: usize) {
        self.write(name, "");
        image::RgbImage::from_pixel(4, 2, image::Rgb([shade as u8, (shade >> 8) as u8, 0]))
            .save(self.path(name))
            .unwrap();
    }

    pub fn rows(&self, name: &str, rows: &[Value]) {
        self.write(name, rows.iter().map(|row| format!("{row}\n")).collect::<String>());
    }

    pub fn read_rows(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn change_rows(&self, name: &str, change: impl FnOnce(&mut Vec<Value>)) {
        let mut rows = self.read_rows(name);
        change(&mut rows);
        self.rows(name, &rows);
    }

    /// The content of each file under a folder, by its path within that folder.
    pub fn files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let found =
            walkdir::WalkDir::new(self.path(name)).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        found
            .map(|entry| {
                (entry.path().strip_prefix(self.path(name)).unwrap().to_owned(), std::fs::read(entry.path()).unwrap())
            })
            .collect()
    }

    pub fn request(&self, source: &str) -> ImportRequest {
        ImportRequest { path: self.text_path(source), ..ImportRequest::default() }
    }

    pub async fn import(&self, file: &str, request: &ImportRequest) -> Result<ImportReport> {
        import(&self.path(file), "importer", request, &Job::default()).await
    }

    /// Imports `source` into `<source>.errata`, and opens that.
    pub async fn open(&self, source: &str) -> TestWorkspace {
        let file = format!("{source}.errata");
        self.import(&file, &self.request(source)).await.unwrap();
        TestWorkspace::open(&self.path(&file)).await
    }
}

/// A workspace with shorthands for tests. Most of them panic on an error.
pub struct TestWorkspace(pub Workspace);

impl Deref for TestWorkspace {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.0
    }
}

impl TestWorkspace {
    pub async fn open(path: &Path) -> Self {
        Self(Workspace::open(path).await.unwrap())
    }

    pub async fn try_edit(&self, author: &str, lines: &[Value]) -> Result<Applied> {
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        self.edit(
            author,
            &errata_core::edits::read_edit_lines(text.as_bytes(), Path::new("edits"))?,
            Default::default(),
            &Job::default(),
        )
        .await
    }

    /// Applies one edit line as the author `a`.
    pub async fn set(&self, line: Value) {
        self.try_edit("a", &[line]).await.unwrap();
    }

    pub async fn undo_by(&self, author: &str) -> Result<Reversal> {
        self.undo(author, &Job::default()).await
    }

    /// Changes the label of s0 in `set/`, and imports that again.
    pub async fn relabel_in_the_file(&self, folder: &Folder, label: &str) {
        folder.change_rows("set/test.jsonl", |rows| rows[0]["messages"][1]["content"] = label.into());
        self.reimport(folder, "set").await;
    }

    /// Imports `source` into this workspace.
    pub async fn reimport(&self, folder: &Folder, source: &str) -> ImportReport {
        self.import("importer", &folder.request(source), &Job::default()).await.unwrap()
    }

    pub async fn export_to(&self, folder: &Folder, name: &str) -> Result<ExportReport> {
        self.export(&ExportRequest { folder: folder.text_path(name), ..ExportRequest::default() }, &Job::default())
            .await
    }

    pub async fn validation_report(&self) -> errata_core::validation::ValidationReport {
        self.validate(&Default::default(), &Job::default()).await.unwrap()
    }

    pub async fn label(&self, id: &str) -> Option<String> {
        self.sample(id).await.unwrap().label
    }

    pub async fn result(&self, id: &str, run: &str) -> RunResult {
        self.sample(id).await.unwrap().runs[run].clone()
    }

    pub async fn ids(&self, filter: &str) -> Vec<String> {
        self.listed(Query { filter: filter.parse().unwrap(), ..Query::default() }).await
    }

    pub async fn queue(&self, queue: Queue) -> Vec<String> {
        self.listed(Query { queue, ..Query::default() }).await
    }

    pub async fn listed(&self, query: Query) -> Vec<String> {
        self.list(&query, &Job::default()).await.unwrap().into_iter().map(|listed| listed.id).collect()
    }

    pub async fn run(&self, name: &str) -> RunScore {
        let boards = self.scores(&ScoreRequest::default(), &Job::default()).await.unwrap().boards;
        boards.into_iter().flat_map(|board| board.runs).find(|run| run.run_name == name).unwrap()
    }

    /// The scores as JSON, without what differs between equal workspaces: the change since import and the judges' keys.
    pub async fn figures(&self) -> Value {
        let mut scores = self.scores(&ScoreRequest::default(), &Job::default()).await.unwrap();
        for run in scores.boards.iter_mut().flat_map(|board| &mut board.runs) {
            run.change = None;
            run.judge_key = None;
        }
        json!(scores.to_summary())
    }
}
