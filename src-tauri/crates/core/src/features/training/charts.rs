//! Generated sets of charts. Each chart is drawn twice: in full, and with its text masked.

use errata_synth::charts::{Chart, ChartKind, ChartLanguage};
use image::DynamicImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::{GeneratedSample, GeneratedSet, GeneratedSetReport, Preview, png, structure};
use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::output::OutputKind;
use crate::model::Kind;
use crate::model::stored::{SOURCE_ID, SOURCE_SHA256};
use crate::store::Workspace;

const MOST_CHARTS: u32 = 100_000;
const PREVIEWS: u32 = 8;
/// How many charts are drawn in parallel, between two checks of whether the job was cancelled.
const AT_ONCE: u32 = 16;

/// Which charts to draw. The kinds take turns.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ChartRecipe {
    /// An empty list means all kinds.
    pub kinds: Vec<ChartKind>,
    pub language: ChartLanguage,
    pub count: u32,
    pub seed: u32,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ChartsRequest {
    pub recipe: ChartRecipe,
    pub folder: String,
    pub overwrite: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ChartPreview {
    pub kind: ChartKind,
    pub table: Vec<Vec<String>>,
    /// Whether the table's first row is a heading. A pie chart's table has none.
    pub has_heading: bool,
    pub full: ChartTwin,
    pub masked: ChartTwin,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ChartTwin {
    pub id: String,
    pub label: String,
    pub picture: Preview,
}

/// One chart in both forms. In each array, the full chart comes first and the masked one second.
struct DrawnChart {
    kind: ChartKind,
    chart: Chart,
    ids: [String; 2],
    labels: [String; 2],
    pictures: [DynamicImage; 2],
}

/// The name that a value of an enum has in JSON.
fn name(of: impl Serialize) -> String {
    json!(of).as_str().unwrap_or_default().to_owned()
}

impl ChartRecipe {
    fn check(&self) -> Result<()> {
        if !(1..=MOST_CHARTS).contains(&self.count) {
            return Err(input_error!(
                "the number of charts must be from 1 to {MOST_CHARTS}. For more, write further sets with other seeds.",
                "图表数量须在 1 到 {MOST_CHARTS} 之间。如需更多，请换用其他种子再生成一批。"
            ));
        }
        Ok(())
    }

    fn draw(&self, number: u32) -> Result<DrawnChart> {
        let mut kinds = ChartKind::ALL.to_vec();
        kinds.retain(|kind| self.kinds.is_empty() || self.kinds.contains(kind));
        let kind = kinds[number as usize % kinds.len()];
        let id = format!("{}-{}-{:05}-{}", name(self.language), self.seed, number + 1, name(kind));
        let chart = Chart::new(kind, self.language, self.seed, number).ok_or_else(|| {
            input_error!(
                "its text does not fit in the installed fonts. Install DejaVu, or try another seed.",
                "用已安装的字体排不下图中的文字。请安装 DejaVu 字体，或换一个种子。"
            )
            .at(&id)
        })?;
        let (full, masked) = chart.pictures();
        if !full.missing.is_empty() {
            let missing: String = full.missing.iter().take(10).collect();
            return Err(input_error!(
                "no installed font has the characters `{missing}`. Install one that does, such as Noto Sans CJK.",
                "已安装的字体都不含字符“{missing}”。请安装包含这些字符的字体，例如 Noto Sans CJK。"
            ));
        }
        let masked_id = format!("{id}-masked");
        let label = chart.otsl();
        let masked_label = structure::of_table(&label);
        let pictures = [full.image.into(), masked.into()];
        Ok(DrawnChart { kind, chart, ids: [id, masked_id], labels: [label, masked_label], pictures })
    }

    /// Both forms of one chart, each with its PNG file. Each names the other as its source, so that they share a split.
    fn samples(&self, number: u32) -> Result<[(GeneratedSample, Vec<u8>); 2]> {
        let DrawnChart { kind, chart, ids, labels, pictures: [full, masked] } = self.draw(number)?;
        let files = [png(full)?, png(masked)?];
        Ok([(0, 1, "shown"), (1, 0, "masked")].map(|(own, twin, text)| {
            let attributes = [
                ("chart_kind", name(kind)),
                ("chart_text", text.to_owned()),
                ("chart_values", if chart.is_printed { "printed" } else { "on_grid" }.to_owned()),
                ("language", name(self.language)),
                (SOURCE_ID, ids[twin].clone()),
                (SOURCE_SHA256, sha256(&files[twin])),
            ];
            let sample = GeneratedSample {
                id: ids[own].clone(),
                kind: Kind::Chart,
                label: Some(labels[own].clone()),
                attributes: attributes.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
                ..GeneratedSample::default()
            };
            (sample, files[own].clone())
        }))
    }

    /// The first charts of the set.
    pub fn previews(&self) -> Result<Vec<ChartPreview>> {
        self.check()?;
        let preview = |number: u32| -> Result<ChartPreview> {
            let DrawnChart { kind, chart, ids, labels, pictures: [full, masked] } = self.draw(number)?;
            let twin = |own: usize, picture| ChartTwin { id: ids[own].clone(), label: labels[own].clone(), picture };
            let full = twin(0, Preview::of(full)?);
            let masked = twin(1, Preview::of(masked)?);
            Ok(ChartPreview { kind, table: chart.table, has_heading: kind != ChartKind::Pie, full, masked })
        };
        (0..self.count.min(PREVIEWS)).into_par_iter().map(preview).collect()
    }
}

/// Writes a set of charts. The files of the `open` workspace, if there is one, are never written over.
pub async fn write_charts(open: Option<&Workspace>, request: &ChartsRequest, job: &Job) -> Result<GeneratedSetReport> {
    let recipe = &request.recipe;
    recipe.check()?;
    let kind = OutputKind::new("charts", recipe).of_no_workspace();
    let mut set = GeneratedSet::begin(open, kind, &request.folder, request.overwrite, job).await?;
    job.begin(localised!("Drawing charts", "正在绘制图表"), recipe.count as usize);
    block_in_place(|| {
        for first in (0..recipe.count).step_by(AT_ONCE as usize) {
            let numbers = first..recipe.count.min(first + AT_ONCE);
            let pairs = numbers.into_par_iter().map(|number| recipe.samples(number)).collect::<Result<Vec<_>>>()?;
            for (sample, file) in pairs.iter().flatten() {
                set.add(sample, "png", file)?;
            }
            job.advance(pairs.len())?;
        }
        set.finish()
    })
}
