//! The operations for pages, tables and formulas.

use errata_core::Kind;
use errata_core::pages::{self, PageResults, TableComparison};
use errata_metrics::document::cdm::{self, FormulaMatch};
use errata_metrics::document::table::{Grid, GridChange};
use tokio::task::block_in_place;

use super::SampleRequest;

requests! {
    MarkupRequest { markup: String }
    Rollout { task: Kind, gt: String, pred: String }
    MarkupPair { gt: String, pred: String }
    TableRequest { markup: String, change: GridChange }
}

operations! { caller, job:
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    page_results(request => SampleRequest) -> PageResults {
        caller.session.open_workspace()?.page_results(&request.id, &job).await
    }

    #[kind = Read(Pure), host = [], role = Reviewer]
    table_grid(table => MarkupRequest) -> Grid { block_in_place(|| pages::table_grid(&table.markup)) }

    #[kind = Read(Plain), host = [], role = Reviewer]
    change_table(table => TableRequest) -> String {
        block_in_place(|| pages::change_table(&table.markup, &table.change))
    }

    #[kind = Read(Pure), host = [], role = Reviewer]
    compare_tables(pair => MarkupPair) -> TableComparison {
        block_in_place(|| pages::compare_tables(&pair.gt, &pair.pred))
    }

    #[kind = Read(Pure), host = [], role = Reviewer]
    explain_formula(pair => MarkupPair) -> FormulaMatch { Ok(block_in_place(|| cdm::explain(&pair.gt, &pair.pred))) }

    #[kind = Read(Pure), host = []]
    reward(rollout => Rollout) -> f64 { block_in_place(|| pages::reward(rollout.task, &rollout.gt, &rollout.pred)) }
}
