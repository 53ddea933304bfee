//! Each of them, as a call to core.

use errata_core::Workspace;
use errata_core::doubts::ConsensusRequest;
use errata_core::edits::Replacement;
use errata_core::import::ProposeRequest;
use errata_core::spot_check::DrawRequest;
use errata_core::validation::{CheckRequest, Finding};
use errata_core::versions::{DiffRequest, FreezeRequest, RevertRequest};

use super::arguments::*;
use super::tables;
use crate::cli::commands::{Context, Outcome, applied};
use crate::cli::tables::{counted, word};
use crate::cli::terminal::Output;

impl Context<'_> {
    pub async fn curate(&self, command: Curation) -> Outcome {
        match command {
            Curation::SpotCheck(on) => self.within(on, Self::spot_check).await,
            Curation::Consensus(on) => self.within(on, Self::consensus).await,
            Curation::Agreement(on) => self.within(on, Self::agreement).await,
            Curation::Confusions(on) => self.within(on, Self::confusions).await,
            Curation::Replace(on) => self.within(on, Self::replace).await,
            Curation::Propose(on) => self.within(on, Self::propose).await,
            Curation::Check(on) => self.within(on, Self::check).await,
            Curation::Waive(on) => self.within(on, Self::waive).await,
            Curation::Relink(on) => self.within(on, Self::relink).await,
            Curation::AcceptImage(on) => self.within(on, Self::accept_image).await,
            Curation::Freeze(on) => self.within(on, Self::freeze).await,
            Curation::Versions(on) => self.within(on, Self::versions).await,
            Curation::Diff(on) => self.within(on, Self::diff).await,
            Curation::Revert(on) => self.within(on, Self::revert).await,
        }
    }

    async fn spot_check(&self, workspace: &Workspace, SpotCheck { draw, seed, author }: SpotCheck) -> Outcome {
        if let Some(size) = draw {
            workspace.draw_spot_check(&self.author(author), DrawRequest { size, seed }).await?;
        }
        let check = workspace.spot_check().await?.ok_or("no labels have been drawn yet. Start with `--draw N`.")?;
        Ok(Output::new(tables::spot_check(&check), &check))
    }

    async fn consensus(&self, workspace: &Workspace, Consensus { method, threshold, scope }: Consensus) -> Outcome {
        let request = ConsensusRequest { method, threshold, filter: scope.filter.parse()? };
        if scope.dry_run {
            let preview = workspace.preview_consensus(&request).await?;
            return Ok(Output::new(tables::consensus(&preview, threshold), &preview));
        }
        let done = workspace.label_by_consensus(&self.author(scope.author), &request, self.job).await?;
        let (labelled, left) = (counted(done.samples.len(), "sample"), workspace.overview().await?.counts.unlabelled);
        Ok(Output::new(
            format!("Gave {labelled} a model-made label. The `unlabelled` queue has the other {left}."),
            &done,
        ))
    }

    async fn agreement(&self, workspace: &Workspace, _: Nothing) -> Outcome {
        let agreement = workspace.agreement().await?;
        Ok(Output::new(tables::agreement(&agreement), &agreement))
    }

    async fn confusions(&self, workspace: &Workspace, _: Nothing) -> Outcome {
        let runs = workspace.confusions().await?;
        Ok(Output::new(tables::confusions(&runs), &runs))
    }

    async fn replace(&self, workspace: &Workspace, flags: Replace) -> Outcome {
        let Replace { find, replacement, regex, ignore_case, scope } = flags;
        let request = Replacement {
            find,
            replace: replacement,
            regex,
            ignore_case,
            filter: scope.filter.parse()?,
            except: Vec::new(),
        };
        if scope.dry_run {
            let preview = workspace.preview_replace(&request).await?;
            return Ok(Output::new(tables::matches(&preview), &preview));
        }
        Ok(applied("Made", &workspace.replace(&self.author(scope.author), &request, self.job).await?))
    }

    async fn propose(&self, workspace: &Workspace, Propose { path, source, skip_invalid, author }: Propose) -> Outcome {
        let report =
            workspace.propose(&self.author(author), &ProposeRequest { path, source, skip_invalid }, self.job).await?;
        let (matched, proposed) = (counted(report.matched, "label"), counted(report.proposed, "new proposal"));
        let text = format!(
            "Read {matched} from {}, which makes {proposed}. They wait in the `proposals` queue.",
            report.source
        );
        Ok(Output::new(text, &report).with_notices(report.notices))
    }

    async fn check(&self, workspace: &Workspace, Train { train }: Train) -> Outcome {
        let report = workspace.check(&CheckRequest { train }, self.job).await?;
        Ok(Output::new(tables::findings(&report), &report).failing_if(report.blockers.findings > 0))
    }

    async fn waive(&self, workspace: &Workspace, flags: Waive) -> Outcome {
        let report = workspace.check(&CheckRequest { train: flags.train.train }, self.job).await?;
        let is_called = |finding: &Finding, name: &String| finding.key == *name || word(&finding.kind) == *name;
        if let Some(name) =
            flags.findings.iter().find(|name| !report.findings.iter().any(|found| is_called(found, name)))
        {
            return Err(
                format!("there is no finding `{name}`. `errata check` lists them; give it the same --train.").into()
            );
        }
        let meant = report.findings.iter().filter(|found| flags.findings.iter().any(|name| is_called(found, name)));
        let keys: Vec<String> = meant.map(|found| found.key.clone()).collect();
        let done = workspace.waive(&self.author(flags.author), &keys, flags.reason.as_deref()).await?;
        let text = format!(
            "{} {}.",
            if flags.withdraw { "Took back the waiver of" } else { "Waived" },
            counted(done.edits, "finding")
        );
        Ok(Output::new(text, &done))
    }

    async fn relink(&self, workspace: &Workspace, Relink { folder }: Relink) -> Outcome {
        let done = workspace.relink(&folder, self.job).await?;
        Ok(Output::new(
            format!("Found {}. Still missing or changed: {}.", counted(done.found, "image"), done.still_lost),
            &done,
        ))
    }

    async fn accept_image(&self, workspace: &Workspace, AcceptImage { samples, author }: AcceptImage) -> Outcome {
        Ok(applied("Made", &workspace.accept_images(&self.author(author), &samples, self.job).await?))
    }

    async fn freeze(&self, workspace: &Workspace, Freeze { name, dataset_id, note, train, author }: Freeze) -> Outcome {
        let request = FreezeRequest { name, dataset_id, note, train: train.train };
        let version = workspace.freeze(&self.author(author), &request, self.job).await?;
        let text = format!("Froze {} as {} {}.", counted(version.samples, "sample"), version.dataset_id, version.name);
        let carried = (!version.statements.is_empty())
            .then(|| format!(" Its release carries {}.", version.statements.join(", ")));
        Ok(Output::new(text + &carried.unwrap_or_default(), &version))
    }

    async fn versions(&self, workspace: &Workspace, _: Nothing) -> Outcome {
        let versions = workspace.versions().await?;
        Ok(Output::new(tables::versions(&versions), &versions))
    }

    async fn diff(&self, workspace: &Workspace, Diff { from, to }: Diff) -> Outcome {
        let difference = workspace.diff(&DiffRequest { from, to }).await?;
        Ok(Output::new(tables::difference(&difference), &difference))
    }

    async fn revert(&self, workspace: &Workspace, Revert { edit, to, author }: Revert) -> Outcome {
        Ok(applied("Made", &workspace.revert(&self.author(author), &RevertRequest { edit, to }).await?))
    }
}
