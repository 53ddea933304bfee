//! The doubts of a whole set: listing, grouping and answering them, and keeping the stored rows current.

use std::collections::BTreeSet;

use errata_core::doubts::{DoubtRef, DoubtState};
use errata_core::edits::DoubtAnswer;
use errata_core::review::{DoubtSheet, ListedDoubt, Queue, Subject, Until};
use errata_core::{Filter, Job, Result};
use errata_metrics::doubts::Convention;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{truth, with_readers};
use crate::support::*;

impl TestWorkspace {
    async fn listed_doubts(&self) -> Vec<ListedDoubt> {
        self.list_doubts(&Filter::default(), None, &Job::default()).await.unwrap()
    }

    async fn sheet(&self, filter: &str) -> DoubtSheet {
        let (filter, job) = (filter.parse().unwrap(), Job::default());
        self.examine(Subject::Labels, &filter, Until::Done, &job).await.unwrap();
        self.doubt_sheet(&filter, 100, &job).await.unwrap()
    }

    async fn answer(&self, doubts: &[&ListedDoubt], answer: DoubtAnswer) -> Result<usize> {
        let applied = self.answer_doubts("a", &refs(doubts), &answer, Default::default(), &Job::default()).await?;
        Ok(applied.edits)
    }

    async fn states(&self, doubts: &[&ListedDoubt]) -> Vec<DoubtState> {
        self.doubt_states(&refs(doubts)).await.unwrap()
    }
}

/// The window sends back the doubts that it was given.
fn refs(doubts: &[&ListedDoubt]) -> Vec<DoubtRef> {
    serde_json::from_value(json!(doubts)).unwrap()
}

fn find<'a>(doubts: &'a [ListedDoubt], found: &str) -> &'a ListedDoubt {
    doubts.iter().find(|listed| listed.doubt.change.found == found).unwrap_or_else(|| panic!("{found}: {doubts:#?}"))
}

/// The label of s5 has two wrong words, and the others are right.
async fn with_two_slips() -> (Folder, TestWorkspace, Vec<ListedDoubt>) {
    let wrong = truth(5).replace("(self", "(sef").replace("self.", "se1f.");
    let folder = with_readers(|n| Some(if n == 5 { wrong.clone() } else { truth(n) }));
    let workspace = folder.open("set").await;
    let doubts = workspace.listed_doubts().await;
    (folder, workspace, doubts)
}

#[tokio::test(flavor = "multi_thread")]
async fn doubts_that_were_listed_together_can_be_accepted_one_after_the_other_and_undone() {
    let (_folder, workspace, doubts) = with_two_slips().await;
    let [first, second] = ["sef", "se1f"].map(|found| find(&doubts, found));
    assert!(doubts.is_sorted_by(|one, next| one.probability >= next.probability));
    for doubt in [first, second] {
        assert_eq!(workspace.answer(&[doubt], DoubtAnswer::Accept).await.unwrap(), 1);
    }
    assert_eq!(workspace.label("s5").await.unwrap(), truth(5));
    assert_eq!(workspace.answer(&[first], DoubtAnswer::Accept).await.unwrap(), 0);
    assert_eq!(workspace.sheet("").await.summary.corrected, 2);

    workspace.undo_by("a").await.unwrap();
    assert_eq!(workspace.states(&[first, second]).await, [DoubtState::Corrected, DoubtState::Open]);
    let sheet = workspace.sheet("").await;
    assert_eq!((sheet.summary.corrected, &*sheet.rows[0].doubts[0].doubt.change.found), (1, "se1f"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_doubt_whose_words_someone_has_edited_is_not_accepted_over_them() {
    let (_folder, workspace, doubts) = with_two_slips().await;
    let doubt = find(&doubts, "se1f");
    let edited = workspace.label("s5").await.unwrap().replace("se1f", "this");
    workspace.try_edit("b", &[json!({"sample": "s5", "label": edited})]).await.unwrap();
    assert_eq!(workspace.answer(&[doubt], DoubtAnswer::Accept).await.unwrap(), 0);

    let (from, to) = (doubt.doubt.change.from, doubt.doubt.change.to);
    let refused = workspace.answer(&[doubt], DoubtAnswer::Replace { from, to, text: "cls".into() }).await.unwrap_err();
    assert!(refused.to_string().contains("`cls` was not saved"), "{refused}");
    assert_eq!(workspace.label("s5").await.unwrap(), edited);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_typed_answer_that_is_sent_twice_is_stored_once() {
    let (_folder, workspace, doubts) = with_two_slips().await;
    let doubt = find(&doubts, "sef");
    let (from, to) = (doubt.doubt.change.from, doubt.doubt.change.to);
    let answer = DoubtAnswer::Replace { from, to, text: "sef_too".into() };
    assert!(workspace.answer(&[doubt], answer.clone()).await.unwrap() > 0);
    let label = workspace.label("s5").await;
    assert_eq!(workspace.answer(&[doubt], answer).await.unwrap(), 0);
    assert_eq!(workspace.label("s5").await, label);
}

#[tokio::test(flavor = "multi_thread")]
async fn typing_another_text_corrects_a_doubt_and_typing_its_words_back_dismisses_it() {
    let (_folder, workspace, doubts) = with_two_slips().await;
    let [first, second] = ["sef", "se1f"].map(|found| find(&doubts, found));
    for (doubt, text) in [(first, "cls"), (second, "se1f")] {
        let (from, to) = (doubt.doubt.change.from, doubt.doubt.change.to);
        workspace.answer(&[doubt], DoubtAnswer::Replace { from, to, text: text.into() }).await.unwrap();
    }
    assert_eq!(workspace.label("s5").await.unwrap(), truth(5).replace("(self", "(cls").replace("self.", "se1f."));
    assert_eq!(workspace.states(&[first, second]).await, [DoubtState::Corrected, DoubtState::Dismissed]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_given_anywhere_moves_the_other_probabilities() {
    let (_folder, workspace, doubts) = with_two_slips().await;
    let probability = async || find(&workspace.listed_doubts().await, "se1f").probability;
    let before = probability().await;
    workspace.set(json!({"sample": "s5", "dismiss": find(&doubts, "sef").doubt.key})).await;
    assert!(probability().await < before);
    workspace.undo_by("a").await.unwrap();
    assert_eq!(probability().await, before);

    let typed = workspace.label("s5").await.unwrap().replace("(sef", "(self");
    workspace.set(json!({"sample": "s5", "label": typed})).await;
    assert!(probability().await > before);
    let in_the_editor = workspace.doubts("s5", None, &Job::default()).await.unwrap();
    assert_eq!(in_the_editor[0].probability, probability().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_same_change_in_several_labels_is_one_row_and_one_gesture() {
    let folder = Folder::new();
    for (number, label) in ["donâ€™t go", "itâ€™s Annâ€™s", "weâ€™ll see", "plain"].iter().enumerate()
    {
        folder.image(&format!("set/s{number}.png"), number);
        folder.write(&format!("set/s{number}.txt"), label);
    }
    let workspace = folder.open("set").await;
    let sheet = workspace.sheet("").await;
    let [row] = &sheet.rows[..] else { panic!("{sheet:#?}") };
    assert_eq!((row.size, sheet.summary.likely, sheet.summary.errors_left.round()), (4, 4, 4.0));
    let within = workspace.sheet("id:s1").await;
    assert_eq!((within.rows.len(), within.summary.likely), (2, 2));

    let all = workspace.doubt_group(row.group_id.as_ref().unwrap(), &Filter::default(), &Job::default()).await.unwrap();
    let chosen = Vec::from_iter(all.iter().filter(|doubt| doubt.sample != "s2"));
    workspace.answer(&chosen, DoubtAnswer::Accept).await.unwrap();
    assert_eq!(workspace.label("s1").await.unwrap(), "it’s Ann’s");
    assert_eq!(Vec::from_iter(workspace.listed_doubts().await.into_iter().map(|doubt| doubt.sample)), ["s2"]);
    workspace.undo_by("a").await.unwrap();
    assert_eq!(workspace.sheet("").await.rows[0].size, 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_difference_in_most_labels_is_offered_as_a_convention_and_ranks_last() {
    let capitalised = |n: usize| {
        let label = truth(n);
        let (at, letter) = label.char_indices().filter(|(_, c)| c.is_ascii_lowercase()).nth(n + 1).unwrap();
        format!("{}{}{}", &label[..at], letter.to_ascii_uppercase(), &label[at + 1..])
    };
    let folder = with_readers(|n| Some(if n == 5 { truth(n).replace("self.", "se1f.") } else { capitalised(n) }));
    let workspace = folder.open("set").await;
    let sheet = workspace.sheet("").await;
    let offered = Vec::from_iter(sheet.summary.conventions.iter().map(|offered| (offered.convention, offered.doubts)));
    assert_eq!(offered, [(Convention::Case, sheet.rows.len() - 1)]);
    assert_eq!((&*sheet.rows[0].doubts[0].sample, sheet.summary.likely), ("s5", 1));

    workspace.adopt_convention("a", Convention::Case, &Job::default()).await.unwrap();
    assert!(workspace.listed_doubts().await.iter().all(|listed| listed.doubt.convention.is_none()));
}

#[tokio::test(flavor = "multi_thread")]
async fn after_any_edits_the_stored_doubts_are_those_of_a_workspace_that_stores_none() {
    // With no runs, a label's doubts do not depend on when the others were edited.
    let folder = with_readers(|number| Some(truth(number)));
    std::fs::remove_dir_all(folder.path("set/runs")).unwrap();
    let workspace = folder.open("set").await;
    let rng = &mut ChaCha8Rng::seed_from_u64(18);
    let lints = |doubts: Vec<ListedDoubt>| -> Vec<Value> {
        let broken = doubts.into_iter().filter(|listed| listed.doubt.change.found.contains('â'));
        let mut found = Vec::from_iter(broken.map(|listed| json!([listed.sample, listed.doubt.key])));
        found.sort_by_key(Value::to_string);
        found
    };
    for _ in 0..40 {
        let number = rng.random_range(0..8);
        let sample = format!("s{number}");
        match rng.random_range(0..5) {
            0 | 1 => {
                workspace
                    .set(json!({"sample": sample, "label": truth(number) + &" â€”".repeat(rng.random_range(0..3))}))
                    .await
            }
            2 => {
                workspace
                    .set(json!({"sample": sample, "status": (["approved", "rejected", "unreviewed"].choose(rng))}))
                    .await
            }
            3 => drop(workspace.undo_or_ask("a", &Job::default()).await),
            _ => drop(workspace.sheet(&format!("id:{sample}")).await),
        }
    }
    // With a filter, the groups are counted afresh.
    let sizes = |sheet: DoubtSheet| BTreeSet::from_iter(sheet.rows.into_iter().map(|row| (row.group_id, row.size)));
    let kept = sizes(workspace.sheet("").await);
    assert!(kept.iter().any(|(group, _)| group.is_some()));
    assert_eq!(kept, sizes(workspace.sheet("id:s0,s1,s2,s3,s4,s5,s6,s7").await));
    let stored = (lints(workspace.listed_doubts().await), workspace.queue(Queue::Suspects).await.len());
    let summary = workspace.sheet("").await.summary;
    assert_eq!(json!(summary), json!(workspace.sheet("id:s0,s1,s2,s3,s4,s5,s6,s7").await.summary));
    workspace.close().await;

    let file = folder.path("set.errata");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    let read_only = TestWorkspace::open(&file).await;
    assert!(read_only.read_only_notice().is_some() && !stored.0.is_empty());
    assert_eq!((lints(read_only.listed_doubts().await), read_only.queue(Queue::Suspects).await.len()), stored);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_characters_come_rarest_first_and_each_finds_exactly_its_samples() {
    let folder = Folder::new();
    for (number, label) in ["ſs", "ss", "Ss S"].iter().enumerate() {
        folder.image(&format!("set/s{number}.png"), number);
        folder.write(&format!("set/s{number}.txt"), label);
    }
    let workspace = folder.open("set").await;
    let (all, job) = (Filter::default(), Job::default());
    let counts = workspace.characters(&all, &job).await.unwrap();
    let counts = Vec::from_iter(counts.iter().map(|found| (found.character, found.count, found.labels)));
    assert_eq!(counts, [(' ', 1, 1), ('ſ', 1, 1), ('S', 2, 1), ('s', 4, 3)]);
    assert_eq!(workspace.samples_with_character('ſ', &all, &job).await.unwrap(), ["s0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_short_sheet_is_the_top_of_a_long_one() {
    let slips = [("self.", "se1f."), ("return", "returnâ€”"), ("def ", ""), ("]", ""), ("(self", "(Self")];
    let folder = with_readers(|n| Some(slips.get(n).map_or(truth(n), |(right, wrong)| truth(n).replace(right, wrong))));
    let workspace = folder.open("set").await;
    let probabilities = |sheet: DoubtSheet| Vec::from_iter(sheet.rows.iter().map(|row| row.doubts[0].probability));
    let all = probabilities(workspace.sheet("").await);
    assert!(all.len() >= slips.len());
    for limit in 1..all.len() {
        let top = probabilities(workspace.doubt_sheet(&Filter::default(), limit, &Job::default()).await.unwrap());
        assert_eq!(top[..limit], all[..limit]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_examination_is_taken_up_again_and_a_new_run_is_taken_in() {
    let (folder, workspace, before) = with_two_slips().await;
    workspace.set(json!({"sample": "s1", "label": truth(1).replace("self.", "slef.")})).await;
    let cancelled = Job::default();
    cancelled.cancel();
    assert!(workspace.examine(Subject::Labels, &Filter::default(), Until::Done, &cancelled).await.is_err());
    assert_eq!(find(&workspace.listed_doubts().await, "slef").sample, "s1");

    let rows = Vec::from_iter((0..8).map(|n| json!({"image": format!("s{n}.png"), "prediction": truth(n)})));
    workspace.add_run_from_rows(&folder, "d", &rows).await;
    assert_eq!([&before, &workspace.listed_doubts().await].map(|doubts| find(doubts, "se1f").doubt.of), [3, 4]);
}
