//! `add-ratings`.

use clap::Args;
use errata_core::Workspace;
use errata_core::import::{
    ColumnReading, RaterCount, RaterKind, RatingColumn, RatingsMapping, RatingsReport, RatingsRequest,
};

use crate::cli::context::{Context, Outcome};
use crate::cli::flags::AuthorFlag;
use crate::cli::terminal::Output;
use crate::cli::text::{counted, row, table};

#[derive(Args)]
pub struct AddRatings {
    /// A CSV, TSV, JSONL or JSON file, or a workbook
    path: String,
    /// The run whose predictions were rated [default: from a column `run` or `model`, or the only run]
    #[arg(long)]
    run: Option<String>,
    /// A column of a judge's ratings; repeat for several [default: told from the columns' names]
    #[arg(long, value_name = "COLUMN[=NAME]")]
    judge_column: Vec<String>,
    /// A column of a person's ratings; repeat for several
    #[arg(long, value_name = "COLUMN[=NAME]")]
    person_column: Vec<String>,
    /// The ratings' scale, such as 0-1, 1-5, 0-100 or pass-fail; repeat for single columns [default: told from the values]
    #[arg(long, value_name = "[COLUMN=]SCALE", allow_hyphen_values = true)]
    scale: Vec<String>,
    /// The column with each sample's id or image
    #[arg(long, value_name = "COLUMN")]
    sample_column: Option<String>,
    /// The column with each row's run
    #[arg(long, value_name = "COLUMN")]
    run_column: Option<String>,
    /// The column with the name of each row's judge or person
    #[arg(long, value_name = "COLUMN")]
    rater_column: Option<String>,
    /// The column of reasons
    #[arg(long, value_name = "COLUMN")]
    reason_column: Option<String>,
    /// Where the rows are: a workbook's sheet, or the path of a list in nested JSON
    #[arg(long, alias = "sheet", value_name = "PLACE")]
    rows_at: Option<String>,
    /// The file's encoding, such as gbk or windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Skip broken rows, and list them
    #[arg(long)]
    skip_invalid: bool,
    /// Replace ratings that the same judges or people gave earlier
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

fn rating_column(kind: RaterKind, written: &str) -> RatingColumn {
    let (column, name) = written.rsplit_once('=').map_or((written, None), |(column, name)| (column, Some(name.into())));
    RatingColumn { column: column.into(), kind: Some(kind), name }
}

pub async fn add(context: &Context<'_>, workspace: &Workspace, flags: AddRatings) -> Outcome {
    let AddRatings { path, run, sample_column, run_column, rater_column, reason_column, rows_at, .. } = flags;
    let judges = flags.judge_column.iter().map(|written| rating_column(RaterKind::Judge, written));
    let people = flags.person_column.iter().map(|written| rating_column(RaterKind::Person, written));
    let of_column = |written: &String| written.rsplit_once('=').map(|(column, scale)| (column.into(), scale.into()));
    let mapping = RatingsMapping {
        columns: judges.chain(people).collect(),
        scale: flags.scale.iter().rfind(|written| !written.contains('=')).cloned(),
        scales: flags.scale.iter().filter_map(of_column).collect(),
        sample_column,
        run_column,
        rater_column,
        reason_column,
        rows_at,
    };
    let request = RatingsRequest {
        path,
        run,
        mapping,
        encoding: flags.encoding,
        skip_invalid: flags.skip_invalid,
        overwrite: flags.overwrite,
    };
    let report = workspace.add_ratings(&context.author(flags.author), &request, context.job).await?;
    Ok(Output::new(report_text(&report), &report).with_notices(report.notices))
}

fn report_text(report: &RatingsReport) -> String {
    let column = |ColumnReading { column, kind, scale, .. }: &ColumnReading| match kind {
        Some(RaterKind::Judge) => row(column, ["judges".into(), scale.clone().unwrap_or_default()]),
        Some(RaterKind::Person) => row(column, ["people".into(), scale.clone().unwrap_or_default()]),
        None => row(column, ["(not read)".into(), String::new()]),
    };
    let rater = |RaterCount { judge, ratings, primary }: &RaterCount| {
        let is = if judge.is_person() {
            "a person"
        } else if *primary {
            "the primary judge"
        } else {
            "a judge"
        };
        row(&judge.model, [is.into(), ratings.to_string()])
    };
    let raters = report.raters.iter().map(rater);
    let total = report.raters.iter().map(|rater| rater.ratings).sum();
    let mut summary = format!("Read {}, of which {} are new or changed.", counted(total, "rating"), report.changed);
    if report.has_new_scheme {
        summary += " The scheme now has one dimension, so a score is the mean rating out of 100.";
    }
    let tables = [
        table(&["column", "rated by", "scale"], report.columns.iter().map(column)),
        table(&["rater", "is", ">ratings"], raters),
    ];
    format!("{}\n\n{summary}", tables.join("\n\n"))
}
