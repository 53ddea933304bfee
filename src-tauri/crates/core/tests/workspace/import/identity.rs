//! Which sample an imported image is: work follows the image's content, and not its name.

use errata_core::import::{AddRunRequest, ImportRequest};
use errata_core::{Job, Status};
use serde_json::json;

use super::small_sets::*;
use crate::support::*;

async fn path_of(workspace: &TestWorkspace, id: &str) -> String {
    workspace.sample(id).await.unwrap().image.path
}

#[tokio::test(flavor = "multi_thread")]
async fn images_that_swap_names_keep_their_work() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two")]).await;
    workspace.set(json!({"sample": "1", "label": "One"})).await;
    write_plain_set(&folder, "d", &[("1", "two"), ("2", "one")]);
    assert_eq!(workspace.reimport(&folder, "d").await.changes, 4, "two images and two ids");
    assert_eq!(workspace.label("1").await.unwrap(), "One");
    assert_eq!(path_of(&workspace, "1").await, "2.png");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_runs_old_file_does_not_move_predictions_to_renumbered_images() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two"), ("3", "three")]).await;
    let records = [prediction_row("1.png", "One"), prediction_row("2.png", "Two"), prediction_row("3.png", "Three")];
    folder.rows("d/runs/m/predictions.jsonl", &records);
    workspace.reimport(&folder, "d").await;
    write_plain_set(&folder, "d", &[("1", "two"), ("2", "three")]);
    folder.rows("d/runs/m/predictions.jsonl", &records);
    for _ in 0..2 {
        assert!(has_notice(&workspace.reimport(&folder, "d").await.notices, "had this name before", "m: 1.png"));
        let found = [prediction(&workspace, "2").await, prediction(&workspace, "3").await];
        assert_eq!(found, [Some("Two".into()), Some("Three".into())]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_runs_old_file_gives_nothing_to_a_new_image_under_an_old_name() {
    let (folder, workspace) = with_plain(&[("1", "monday"), ("2", "two")]).await;
    let records = [prediction_row("1.png", "Monday"), prediction_row("2.png", "Two")];
    add_run(&folder, &workspace, &records).await.unwrap();
    write_plain_set(&folder, "d", &[("1", "tuesday"), ("2", "two")]);
    workspace.reimport(&folder, "d").await;
    add_run(&folder, &workspace, &records).await.unwrap();
    assert_eq!(prediction(&workspace, "1.png").await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_prediction_may_repeat_that_of_the_names_earlier_image() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two")]).await;
    add_run(&folder, &workspace, &[prediction_row("1.png", "?"), prediction_row("2.png", "Two")]).await.unwrap();
    write_plain_set(&folder, "d", &[("1", "three"), ("2", "four")]);
    workspace.reimport(&folder, "d").await;
    add_run(&folder, &workspace, &[prediction_row("1.png", "?"), prediction_row("2.png", "Four")]).await.unwrap();
    assert_eq!(prediction(&workspace, "1.png").await.unwrap(), "?");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_image_under_an_old_name_inherits_nothing() {
    let (folder, workspace) = with_plain(&[("1", "monday")]).await;
    workspace.set(json!({"sample": "1", "label": "Monday", "status": "approved"})).await;
    write_plain_set(&folder, "d", &[("1", "tuesday")]);
    workspace.reimport(&folder, "d").await;
    let new = workspace.sample("1.png").await.unwrap();
    assert_eq!((new.label.as_deref(), new.status), (Some("tuesday"), Status::Unreviewed));
    assert_eq!(workspace.label("1").await.unwrap(), "Monday");

    add_run(&folder, &workspace, &[prediction_row("1.png", "read")]).await.unwrap();
    assert_eq!(prediction(&workspace, "1").await, None);
    assert_eq!(prediction(&workspace, "1.png").await, Some("read".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_image_stays_its_sample_where_it_would_inherit_no_work() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two")]).await;
    workspace.set(json!({"sample": "1", "status": "approved"})).await;
    write_image_of(&folder, "d/1.png", "touched up");
    let report = workspace.reimport(&folder, "d").await;
    assert_eq!(report.new_samples, 0);
    assert!(has_notice(&report.notices, "have changed", "1.png"));
    assert_eq!(workspace.sample("1").await.unwrap().status, Status::Unreviewed);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_image_beside_an_unchanged_label_inherits_no_correction() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two")]).await;
    workspace.set(json!({"sample": "1", "label": "One"})).await;
    write_image_of(&folder, "d/1.png", "something else");
    let report = workspace.reimport(&folder, "d").await;
    assert!(has_notice(&report.notices, "inherit no work", "1.png"), "{report:?}");
    assert_eq!([workspace.label("1").await.unwrap(), workspace.label("1.png").await.unwrap()], ["One", "one"]);
    assert_eq!(workspace.reimport(&folder, "d").await.changes, 0);
}

/// Grey squares of 8 by 8 pixels, whose shades follow from the seed.
fn squares(seed: u32) -> image::GrayImage {
    let shade = |square: u32| (square + 100 * seed).wrapping_pow(3).wrapping_mul(2_654_435_761) >> 24;
    image::GrayImage::from_fn(128, 128, |x, y| image::Luma([shade(y / 8 * 16 + x / 8) as u8]))
}

#[tokio::test(flavor = "multi_thread")]
async fn the_pixels_decide_while_the_earlier_file_is_there() {
    let folder = Folder::new();
    let list = |images: [(&str, u32); 2]| {
        let row = |(name, _): (&str, u32)| json!({"id": name[..1], "image": name, "label": name[..1]});
        folder.rows("d/manifest.jsonl", &images.map(row));
        for (name, seed) in images {
            squares(seed).save(folder.path(&format!("d/{name}"))).unwrap();
        }
    };
    list([("a.png", 1), ("b.png", 2)]);
    let workspace = folder.open("d").await;
    workspace.set(json!({"sample": "a", "label": "A"})).await;
    list([("a.jpg", 1), ("b.jpg", 30)]);
    workspace.reimport(&folder, "d").await;
    assert_eq!(workspace.ids("").await, ["a", "b.jpg"]);
    assert_eq!(path_of(&workspace, "a").await, "a.jpg");
    assert_eq!(workspace.label("a").await.unwrap(), "A");
}

async fn first_mark(workspace: &TestWorkspace, id: &str) -> Option<u8> {
    Some(workspace.sample(id).await.unwrap().runs.get("m")?.dimension_scores.as_ref()?[DIMENSIONS[0]])
}

#[tokio::test(flavor = "multi_thread")]
async fn an_old_file_of_verdicts_does_not_move_marks_to_renumbered_images() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two"), ("3", "three"), ("4", "four")]).await;
    let judge = |marks: &[u8]| {
        let row = |(mark, number): (&u8, u8)| verdict_row(&format!("{number}.png"), [*mark; 6]);
        folder.rows("d/runs/m/judge.jsonl", &Vec::from_iter(marks.iter().zip(1..).map(row)));
    };
    judge(&[9, 9, 9, 3]);
    workspace.reimport(&folder, "d").await;
    write_plain_set(&folder, "d", &[("1", "two"), ("2", "three"), ("3", "four")]);
    judge(&[9, 9, 9, 3]);
    for _ in 0..2 {
        assert!(has_notice(&workspace.reimport(&folder, "d").await.notices, "had this name before", "m: 3.png"));
        assert_eq!(first_mark(&workspace, "4").await, Some(3));
    }
    judge(&[8, 7, 4]);
    workspace.reimport(&folder, "d").await;
    assert_eq!(first_mark(&workspace, "4").await, Some(4), "new verdicts under the new names count");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_first_verdict_under_an_old_name_is_known_by_its_predictions_length() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "three")]).await;
    folder.rows("d/runs/m/predictions.jsonl", &[prediction_row("1.png", "One"), prediction_row("2.png", "Three")]);
    workspace.reimport(&folder, "d").await;
    write_plain_set(&folder, "d", &[("1", "three"), ("2", "one")]);
    let mut verdict = verdict_row("1.png", [9; 6]);
    verdict["prediction_chars"] = 3.into();
    folder.rows("d/runs/m/judge.jsonl", &[verdict]);
    assert!(has_notice(&workspace.reimport(&folder, "d").await.notices, "had this name before", "m: 1.png"));
    assert_eq!(first_mark(&workspace, "2").await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_and_a_category_are_the_same_in_either_unicode_form() {
    let [composed, decomposed] = ["caf\u{e9}", "cafe\u{301}"];
    let (folder, workspace) = with_manifest(&[("a", "one"), ("b", "two")]).await;
    folder.change_rows("d/manifest.jsonl", |rows| {
        rows[0]["category"] = composed.into();
        rows[1]["category"] = decomposed.into();
    });
    folder.rows(&format!("d/runs/{composed}/predictions.jsonl"), &[prediction_row("one.png", "1")]);
    workspace.reimport(&folder, "d").await;
    assert_eq!(workspace.ids(&format!("category:{decomposed}")).await, ["a", "b"]);

    folder.rows("p.jsonl", &[prediction_row("two.png", "2")]);
    let predictions = folder.text_path("p.jsonl");
    let request = AddRunRequest { name: decomposed.into(), predictions, ..Default::default() };
    workspace.add_run("importer", &request, &Job::default()).await.unwrap();
    assert_eq!(workspace.overview().await.unwrap().runs.len(), 1);
    assert_eq!(workspace.result("b", composed).await.prediction.unwrap(), "2");
}

#[tokio::test(flavor = "multi_thread")]
async fn images_with_no_labels_are_matched_by_name_on_request() {
    let folder = Folder::new();
    write_image_of(&folder, "d/1.png", "first");
    let workspace = folder.open("d").await;
    write_image_of(&folder, "d/1.png", "saved again");
    let report = import(&workspace, ImportRequest { match_names: true, ..folder.request("d") }).await;
    assert_eq!((report.new_samples, report.changes), (0, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn identical_images_are_told_apart_by_their_labels_when_names_shift() {
    let folder = Folder::new();
    let write = |samples: [(&str, &str); 2]| {
        write_plain_set(&folder, "d", &samples);
        samples.iter().for_each(|(stem, _)| write_image_of(&folder, &format!("d/{stem}.png"), "the same"));
    };
    write([("1", "x"), ("2", "y")]);
    let workspace = folder.open("d").await;
    write([("0", "x"), ("1", "y")]);
    workspace.reimport(&folder, "d").await;
    assert_eq!([path_of(&workspace, "1").await, path_of(&workspace, "2").await], ["0.png", "1.png"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_id_that_the_source_has_given_to_another_image_is_refused() {
    let (folder, workspace) = with_manifest(&[("s0", "alpha"), ("s1", "bravo")]).await;
    write_list(&folder, "manifest.jsonl", &[("s1", "alpha"), ("s0", "bravo")]);
    workspace.reimport(&folder, "d").await;
    let error = add_run(&folder, &workspace, &[json!({"id": "s0", "prediction": "bravo"})]).await.unwrap_err();
    assert!(error.to_string().contains("`image`"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sources_new_id_finds_its_sample() {
    let (folder, workspace) = with_manifest(&[("s0", "alpha")]).await;
    write_list(&folder, "manifest.jsonl", &[("new", "alpha")]);
    workspace.reimport(&folder, "d").await;
    add_run(&folder, &workspace, &[json!({"id": "new", "prediction": "x"})]).await.unwrap();
    assert_eq!(prediction(&workspace, "s0").await.unwrap(), "x");
}

#[tokio::test(flavor = "multi_thread")]
async fn names_match_in_either_unicode_form() {
    let folder = Folder::new();
    write_image_of(&folder, "d/e\u{301}te\u{301}/cafe\u{301}.png", "one");
    folder.rows(
        "d/manifest.jsonl",
        &[json!({"id": "cafe\u{301}", "image": "\u{e9}t\u{e9}/caf\u{e9}.png", "label": "one"})],
    );
    let workspace = folder.open("d").await;
    assert_eq!(workspace.sample("cafe\u{301}").await.unwrap().image.width, 4);
    for row in [prediction_row("caf\u{e9}.png", "by name"), json!({"id": "caf\u{e9}", "prediction": "by id"})] {
        add_run(&folder, &workspace, std::slice::from_ref(&row)).await.unwrap();
        assert_eq!(prediction(&workspace, "cafe\u{301}").await.unwrap(), row["prediction"]);
    }
}

/// Regions from the top down, each with its `anno_id` and the line that it lies on.
fn write_page(folder: &Folder, regions: &[(u32, u32, &str)]) {
    let block = |&(id, line, text): &(u32, u32, &str)| {
        let top = line * 10;
        let bottom = line * 10 + 8;
        json!({"category_type": "text_block", "poly": [0, top, 90, top, 90, bottom, 0, bottom], "anno_id": id, "order": id, "text": text})
    };
    let page = json!({"layout_dets": Vec::from_iter(regions.iter().map(block)), "page_info": {"image_path": "p.png"}});
    folder.write("d/gt.json", json!([page]).to_string());
    image::RgbImage::new(100, 100).save(folder.path("d/p.png")).unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn renumbered_regions_keep_their_work() {
    let folder = Folder::new();
    write_page(&folder, &[(0, 0, "stray"), (1, 1, "mark"), (2, 2, "body")]);
    let workspace = folder.open("d").await;
    workspace.set(json!({"sample": "p", "region": "1", "content": "Mark"})).await;
    write_page(&folder, &[(0, 1, "mark"), (1, 2, "body"), (2, 3, "new")]);
    workspace.reimport(&folder, "d").await;
    assert_eq!(workspace.label("p").await.unwrap(), "Mark\n\nbody\n\nnew");
    assert_eq!(workspace.reimport(&folder, "d").await.changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dropped_region_stays_if_a_person_corrected_it() {
    let folder = Folder::new();
    write_page(&folder, &[(0, 0, "a"), (1, 1, "b"), (2, 2, "c")]);
    let workspace = folder.open("d").await;
    workspace.set(json!({"sample": "p", "region": "1", "content": "B"})).await;
    write_page(&folder, &[(0, 0, "a")]);
    assert!(has_notice(&workspace.reimport(&folder, "d").await.notices, "was kept", "p"));
    assert_eq!(workspace.label("p").await.unwrap(), "a\n\nB");
}

#[tokio::test(flavor = "multi_thread")]
async fn another_sources_page_replaces_no_region() {
    let folder = Folder::new();
    write_page(&folder, &[(0, 0, "guess")]);
    folder.rename("d/gt.json", "guess.json");
    write_page(&folder, &[(0, 0, "truth")]);
    let workspace = folder.open("d").await;
    folder.rename("guess.json", "d/guess.json");
    assert!(has_notice(&workspace.reimport(&folder, "d/guess.json").await.notices, "left as they are", "p"));
    assert_eq!(workspace.label("p").await.unwrap(), "truth");
}
