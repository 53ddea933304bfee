//! Pictures of labels, and damaged pairs.

use errata_core::Job;
use errata_core::training::{Damage, DamageRequest, Element, LabelPart, PairsRequest};
use serde_json::{Value, json};

use crate::support::*;

/// A page of four regions. Its last formula does not parse.
async fn with_a_page() -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    let blocks = [
        ("text_block", "text", "潮水 rises by $h$"),
        ("table", "html", "<table><tr><td>a</td><td>1</td></tr></table>"),
        ("equation_isolated", "latex", r"$$\frac{a}{b}$$"),
        ("equation_isolated", "latex", r"$$\frac{a$$"),
    ];
    let block = |(at, (class, key, content)): (usize, (&str, &str, &str))| {
        let poly = [20, 2 + 14 * at, 580, 12 + 14 * at];
        json!({"category_type": class, "poly": poly, "order": at, "anno_id": at, key: content})
    };
    let blocks: Vec<Value> = blocks.into_iter().enumerate().map(block).collect();
    folder.write("set/pages.json", json!([{"layout_dets": blocks, "page_info": {"image_path": "p.png"}}]).to_string());
    image::RgbImage::new(600, 60).save(folder.path("set/p.png")).unwrap();
    let workspace = folder.open("set").await;
    (folder, workspace)
}

fn part(region: Option<&str>) -> LabelPart {
    LabelPart { sample: "p".into(), region: region.map(Into::into) }
}

fn pairs(folder: &Folder, name: &str, count: Option<usize>, seed: u32) -> PairsRequest {
    let folder = folder.text_path(name);
    PairsRequest { folder, overwrite: false, filter: Default::default(), count, clean_percent: 25, seed }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_is_drawn_as_its_layout_and_a_region_beside_its_crop() {
    let (_folder, workspace) = with_a_page().await;
    let layout = workspace.rendering(&part(None)).await.unwrap();
    assert_eq!(layout.element, Element::Layout);
    assert_eq!(layout.rendering.width, 1200);
    assert_eq!(layout.rendering.height, 120);
    let table = workspace.rendering(&part(Some("1"))).await.unwrap();
    assert_eq!(table.element, Element::Table);
    assert_eq!(table.original.width, 560);
    assert_eq!(table.original.height, 10);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rendering_is_saved_as_a_png_and_never_over_a_source() {
    let (folder, workspace) = with_a_page().await;
    let saved = workspace.save_rendering(&part(Some("3")), &folder.path("drawn/f.png"), false).await.unwrap();
    assert_eq!(image::image_dimensions(folder.path("drawn/f.png")).unwrap(), (saved.width, saved.height));
    assert!(has_notice(&saved.notices, "cannot be read", "p"));
    for (file, cause) in [("set/p.png", "never writes over"), ("set/pages.json", "is a PNG")] {
        let refusal = workspace.save_rendering(&part(None), &folder.path(file), true).await.unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_preview_of_damage_has_its_answer_and_each_part_offers_its_kinds() {
    let (_folder, workspace) = with_a_page().await;
    let request = DamageRequest { part: part(Some("2")), damage: Some(Damage::FormulaStructureLost), seed: 0 };
    let answer: Value = serde_json::from_str(&workspace.preview_damage(&request).await.unwrap().answer).unwrap();
    assert_eq!([&answer["error"], &answer["correction"]], ["formula_structure_lost", r"$$\frac{a}{b}$$"]);
    let offered = workspace.drawn_parts("p").await.unwrap();
    assert_eq!(offered.iter().map(|part| part.damages.len()).collect::<Vec<_>>(), [7, 3, 3, 4, 4]);
}

#[tokio::test(flavor = "multi_thread")]
async fn pairs_need_approved_labels_and_a_count_above_0() {
    let (folder, workspace) = with_a_page().await;
    let write =
        async |name, count, seed| workspace.write_pairs(&pairs(&folder, name, count, seed), &Job::default()).await;
    assert!(write("a", None, 1).await.unwrap_err().to_string().contains("Approve some"));
    workspace.set(json!({"sample": "p", "status": "approved"})).await;
    assert!(write("a", Some(0), 1).await.is_err());
    assert!(!folder.path("a").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn each_pair_has_two_pictures_a_question_and_the_answer_for_its_damage() {
    let (folder, workspace) = with_a_page().await;
    let write =
        async |name, count, seed| workspace.write_pairs(&pairs(&folder, name, count, seed), &Job::default()).await;
    workspace.set(json!({"sample": "p", "status": "approved"})).await;
    let report = write("a", Some(8), 1).await.unwrap();
    assert!(has_notice(&report.notices, "cannot be read", "p_3"));
    let rows = folder.read_rows("a/pairs.jsonl");
    assert_eq!((report.samples, rows.len()), (8, 8));
    assert_eq!(rows.iter().filter(|row| row["damage"] == "none").count(), 2);
    for row in &rows {
        let [question, answer] = [0, 1].map(|turn| row["messages"][turn]["content"].as_str().unwrap());
        let answer = serde_json::from_str::<Value>(answer).unwrap();
        let damage = row["damage"].as_str().unwrap();
        assert!(question.starts_with("<image><image>"), "{question}");
        assert!(question.contains(damage), "{question}");
        assert_eq!([&answer["error"], &answer["decision"]], [damage, if damage == "none" { "pass" } else { "fail" }]);
        for image in [0, 1] {
            image::image_dimensions(folder.path("a").join(row["images"][image].as_str().unwrap())).unwrap();
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn pairs_follow_from_the_seed() {
    let (folder, workspace) = with_a_page().await;
    let write =
        async |name, count, seed| workspace.write_pairs(&pairs(&folder, name, count, seed), &Job::default()).await;
    workspace.set(json!({"sample": "p", "status": "approved"})).await;
    write("a", Some(8), 1).await.unwrap();
    let rows = folder.read_rows("a/pairs.jsonl");
    let first = folder.files("a");
    write("a", Some(8), 1).await.unwrap();
    assert!(folder.files("a") == first);
    write("b", Some(8), 2).await.unwrap();
    assert_ne!(folder.read_rows("b/pairs.jsonl"), rows);
    assert_eq!(write("c", None, 1).await.unwrap().samples, 4);
}
