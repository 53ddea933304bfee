//! Pages that come back from a labelling tool or another copy.

use errata_core::Job;
use errata_core::export::ExportRequest;
use errata_core::import::SourceFormat;
use errata_core::review::Queue;
use serde_json::{Value, json};

use crate::support::*;

/// A header outside the reading order, and one paragraph in two pieces.
fn with_a_page() -> Folder {
    let folder = Folder::new();
    let block = |id: u32, class: &str, order: Option<u32>, text: &str| {
        let top = f64::from(id) * 10.5;
        json!({"category_type": class, "poly": [5.5, top, 90, top, 90, top + 9.0, 5.5, top + 9.0], "ignore": false,
            "order": order, "anno_id": id, "text": text, "attribute": {"text_language": "text_english"}})
    };
    let blocks = [
        block(1, "header", None, "head"),
        block(4, "text_block", Some(2), "one"),
        block(7, "text_block", Some(5), "two"),
    ];
    let relation = json!({"source_anno_id": 4, "target_anno_id": 7, "relation_type": "truncated"});
    let page = json!({"layout_dets": blocks, "extra": {"relation": [relation]}, "page_info": {"image_path": "p.png"}});
    folder.write("set/pages.json", json!([page]).to_string());
    image::RgbImage::new(100, 100).save(folder.path("set/p.png")).unwrap();
    folder
}

async fn export(folder: &Folder, workspace: &TestWorkspace, name: &str, format: SourceFormat) {
    let request = ExportRequest { folder: folder.text_path(name), format: format.into(), ..Default::default() };
    workspace.export(&request, &Job::default()).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_that_comes_back_from_another_tool_changes_only_where_it_was_corrected() {
    for format in [SourceFormat::PaddleLabel, SourceFormat::Labelme, SourceFormat::LabelStudio] {
        let folder = with_a_page();
        let workspace = folder.open("set").await;
        workspace.set(json!({"sample": "p", "region": "7", "content": "exported"})).await;
        export(&folder, &workspace, "tool", format).await;
        workspace.set(json!({"sample": "p", "region": "7", "content": "changed since"})).await;
        export(&folder, &workspace, "before", SourceFormat::Omnidocbench).await;
        for (file, bytes) in folder.files("tool") {
            if let Ok(text) = String::from_utf8(bytes) {
                folder.write(&format!("tool/{}", file.display()), text.replace("\"one\"", "\"corrected\""));
            }
        }
        workspace.reimport(&folder, "tool").await;
        export(&folder, &workspace, "after", SourceFormat::Omnidocbench).await;
        let read = |name: &str| serde_json::from_str::<Value>(&folder.read(&format!("{name}/pages.json"))).unwrap();
        let mut expected = read("before");
        expected[0]["layout_dets"][1]["text"] = "corrected".into();
        for part in ["layout_dets", "extra"] {
            assert_eq!(read("after")[0][part], expected[0][part], "{format:?}");
        }
        assert!(workspace.queue(Queue::Conflicts).await.is_empty(), "{format:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_merge_tells_of_a_correction_to_a_region_that_was_deleted() {
    let folder = with_a_page();
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.set(json!({"sample": "p", "region": "4", "deleted": true})).await;
    theirs.set(json!({"sample": "p", "region": "4", "content": "corrected"})).await;
    assert!(has_notice(&ours.merge_from(&folder, "theirs.errata").await.unwrap().notices, "one person deleted", "p 4"));
}
