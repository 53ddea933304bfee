//! Helpers for the tests of formats that have regions.

use errata_core::Job;
use errata_core::export::{ExportReport, ExportRequest};
use errata_core::import::{ImportReport, ImportRequest, SourceFormat};
use errata_core::pages::RegionView;

use crate::support::{Folder, TestWorkspace};

impl Folder {
    /// Writes a grey image of 200 by 100. Each `shade` gives other bytes.
    pub fn scan(&self, name: &str, shade: u8) {
        self.write(name, "");
        image::GrayImage::from_pixel(200, 100, image::Luma([shade])).save(self.path(name)).unwrap();
    }

    /// Imports into a new workspace each time, and opens it.
    pub async fn import_new(&self, request: ImportRequest) -> (TestWorkspace, ImportReport) {
        let file = (0..).map(|n| format!("{n}.errata")).find(|name| !self.path(name).exists()).unwrap();
        let report = self.import(&file, &request).await.unwrap();
        (TestWorkspace::open(&self.path(&file)).await, report)
    }

    /// The message with which an import of `source` is refused.
    pub async fn import_error(&self, source: &str) -> String {
        self.import("refused.errata", &self.request(source)).await.unwrap_err().to_string()
    }
}

impl TestWorkspace {
    pub async fn regions_of(&self, id: &str) -> Vec<RegionView> {
        self.sample(id).await.unwrap().regions
    }

    /// Each region as `class: content`, in reading order.
    pub async fn contents_of(&self, id: &str) -> Vec<String> {
        let line = |region: RegionView| format!("{}: {}", region.class, region.content.unwrap_or_default());
        self.regions_of(id).await.into_iter().map(line).collect()
    }

    pub async fn prediction_of(&self, id: &str, run: &str) -> String {
        self.result(id, run).await.prediction.unwrap()
    }

    /// Exports to `out/`, over whatever is there.
    pub async fn export_as(&self, folder: &Folder, format: SourceFormat) -> ExportReport {
        let request = ExportRequest {
            folder: folder.text_path("out"),
            format: format.into(),
            overwrite: true,
            ..Default::default()
        };
        self.export(&request, &Job::default()).await.unwrap()
    }
}
