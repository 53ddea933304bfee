//! The survey of a folder: the role that each part gets, changing it, and importing again in the same way.

use errata_core::Job;
use errata_core::import::{AddRunRequest, ImportRequest, Role, SourceFormat};
use serde_json::json;

use crate::support::found::{labels, roles_in, set_of};
use crate::support::{Folder, TestWorkspace, has_notice};

fn with_role(folder: &Folder, path: &str, role: Role) -> ImportRequest {
    ImportRequest { roles: [(path.to_owned(), role)].into(), ..folder.request("set") }
}

async fn add_runs(workspace: &TestWorkspace, name: &str, path: String) -> errata_core::Result<Vec<(String, usize)>> {
    let request = AddRunRequest { name: name.into(), predictions: path, ..Default::default() };
    let report = workspace.add_run("a", &request, &Job::default()).await?;
    Ok(report.runs.into_iter().map(|run| (run.name, run.predictions)).collect())
}

#[tokio::test(flavor = "multi_thread")]
async fn tables_give_labels_runs_attributes_and_splits() {
    let files = [
        ("labels.csv", "file,Ground Truth,Engine,engine_cer\n1.PNG,first line,f1rst line,0.1\n2.png,second,second,0\n"),
        ("results/other.csv", "image,big,small,seconds\n1.png,first line,frst,3\n2.png,secnd,s,4\n"),
        ("writers.tsv", "name\twriter\tblur\n1.png\tw1\t0.25\n2.png\tw1\t0.5\n"),
        ("leaderboard.csv", "id,model,score\n1,big,93\n2,small,71\n"),
        ("test.txt", "2.png\n"),
    ];
    let folder = set_of(&["img/1.png", "img/2.png"], &files);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    let plan =
        ["Images img/", "Labels labels.csv", "Run results/other.csv", "Attributes writers.tsv", "Split test.txt"];
    assert_eq!(roles_in(&report.plan), plan);
    assert_eq!(labels(&workspace).await, ["first line", "second"]);
    assert_eq!(Vec::from_iter(report.runs.iter().map(|run| &run.name)), ["Engine", "big", "small"]);
    assert_eq!(json!(workspace.sample("2").await.unwrap().attributes), json!({"split": "test", "writer": "w1"}));
    assert!(has_notice(&report.notices, "not read", "leaderboard.csv"));
}

#[tokio::test(flavor = "multi_thread")]
async fn tables_that_disagree_are_not_read_until_one_is_chosen() {
    let folder = set_of(&["1.png"], &[("a.csv", "image,text\n1.png,one\n"), ("b.json", r#"{"1.png": "uno"}"#)]);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["(none)"]);
    assert!(report.notices[0].message.en.starts_with("No labels were found"), "{report:?}");

    workspace.import("a", &with_role(&folder, "b.json", Role::Labels), &Job::default()).await.unwrap();
    assert_eq!(labels(&workspace).await, ["uno"]);
    workspace.import("a", &with_role(&folder, "a.csv", Role::Labels), &Job::default()).await.unwrap();
    assert_eq!(labels(&workspace).await, ["one"]);
    let mistyped = folder.import("new.errata", &with_role(&folder, "c.csv", Role::Labels)).await.unwrap_err();
    assert!(mistyped.to_string().contains("These can: `a.csv`, `b.json`"), "{mistyped}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_plan_is_remembered_wherever_the_workspace_and_its_set_move() {
    let folder = set_of(&["scans/1.png", "masks/1.png"], &[("checked/1.txt", "one"), ("kraken/1.txt", "0ne")]);
    let mut request = with_role(&folder, "checked", Role::Labels);
    request.roles.insert("masks/".into(), Role::Unused);
    folder.import("w.errata", &request).await.unwrap();
    folder.scan("set/scans/2.png", 9);
    folder.write("set/checked/2.txt", "two");
    folder.write("moved/.keep", "");
    ["set", "w.errata"].iter().for_each(|name| folder.rename(name, &format!("moved/{name}")));

    let workspace = TestWorkspace::open(&folder.path("moved/w.errata")).await;
    workspace.set(json!({"sample": "1", "label": "One"})).await;
    assert_eq!(workspace.refresh("a", true, &Job::default()).await.unwrap()[0].new_samples, 1);
    assert_eq!(labels(&workspace).await, ["One"]);
    workspace.refresh("a", false, &Job::default()).await.unwrap();
    assert_eq!(labels(&workspace).await, ["One", "two"]);
    assert_eq!(workspace.reimport(&folder, "moved/set").await.changes, 0, "a plain import keeps the roles too");
    assert_eq!(workspace.prediction_of("1", "kraken").await, "0ne");
}

#[tokio::test(flavor = "multi_thread")]
async fn refreshing_does_not_bring_back_an_import_that_was_undone() {
    let folder = set_of(&["1.png"], &[("1.txt", "one")]);
    let workspace = folder.open("set").await;
    folder.scan("wrong/9.png", 9);
    workspace.reimport(&folder, "wrong").await;
    workspace.undo_by("importer").await.unwrap();
    assert_eq!(workspace.refresh("a", false, &Job::default()).await.unwrap().len(), 1);
    assert_eq!(workspace.ids("").await, ["1"]);

    folder.rename("set", "elsewhere");
    let gone = workspace.refresh("a", false, &Job::default()).await.unwrap_err();
    assert!(gone.to_string().contains("this source is gone"), "{gone}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_or_a_table_of_runs_is_added_in_one_step() {
    let folder = set_of(&["1.png", "2.png"], &[("1.txt", "one"), ("2.txt", "two")]);
    let workspace = folder.open("set").await;
    for (file, text) in [
        ("out/a/1.txt", "0ne"),
        ("out/b/1.md", "one"),
        ("out/b/2.md", "tw0"),
        ("out/c.json", r#"{"2.png": "too"}"#),
        ("out/logs/today.txt", "done"),
        ("wide.csv", "image,label,x,y,seconds\n1.png,one,on,o,1.5\n2.png,two,tw,t,2\n"),
        ("one.jsonl", "{\"image\": \"1.png\", \"output\": \"won\"}\n"),
    ] {
        folder.write(file, text);
    }
    let added = add_runs(&workspace, "", folder.text_path("out")).await.unwrap();
    assert_eq!(added, [("a".into(), 1), ("b".into(), 2), ("c".into(), 1)]);
    workspace.undo_by("a").await.unwrap();
    assert!(workspace.sample("1").await.unwrap().runs.is_empty());

    assert_eq!(add_runs(&workspace, "", folder.text_path("out/b")).await.unwrap(), [("b".into(), 2)]);
    assert_eq!(
        add_runs(&workspace, "", folder.text_path("wide.csv")).await.unwrap(),
        [("x".into(), 2), ("y".into(), 2)]
    );
    let several = add_runs(&workspace, "m", folder.text_path("wide.csv")).await.unwrap_err();
    assert!(several.to_string().contains("several runs: `x`, `y`"), "{several}");
    add_runs(&workspace, "m", folder.text_path("one.jsonl")).await.unwrap();
    assert_eq!(workspace.prediction_of("1", "m").await, "won");
}

#[tokio::test(flavor = "multi_thread")]
async fn rows_and_labels_are_found_deep_in_json() {
    let rows = json!({"about": {}, "data": {"items": [{"img": "1.png", "lines": [{"words": "one"}]}]}});
    let folder = set_of(&["1.png", "2.png"], &[("deep.json", &rows.to_string())]);
    let table = json!({"rows_at": "data.items", "columns": [{"column": "lines[0].words", "role": "label"}]});
    let request = ImportRequest { table: serde_json::from_value(table).unwrap(), ..folder.request("set/deep.json") };
    assert_eq!(labels(&folder.import_new(request).await.0).await, ["one"]);

    let donut = |image, parse| json!({"file_name": image, "ground_truth": json!({"gt_parse": parse}).to_string()});
    folder.rows(
        "set/metadata.jsonl",
        &[donut("1.png", json!({"text_sequence": "one"})), donut("2.png", json!({"sum": 2}))],
    );
    assert_eq!(labels(&folder.open("set").await).await, ["one", r#"{"sum":2}"#]);
}

#[tokio::test(flavor = "multi_thread")]
async fn hocr_gives_regions_and_engines_find_the_scan_of_their_binarised_copy() {
    let hocr = r#"<!DOCTYPE html><html><body><div class='ocr_page' title='image "a.gif"; bbox 0 0 200 100'>
        <div class='ocr_carea'><p class='ocr_par' id='p1' title="bbox 2 2 90 40"><span class='ocr_line' title="bbox 2 2 90 20">
        <span class='ocrx_word' title='bbox 2 2 40 20'><b>R&amp;D</b></span> <span class='ocrx_word' title='bbox 50 2 90 20'>lab</span>
        </span><br><span class='ocr_line' title="bbox 2 22 90 40">second   line</span></p></div></div></body></html>"#;
    let folder = set_of(&[], &[("a.hocr", hocr)]);
    image::RgbaImage::new(200, 100).save(folder.path("set/a.gif")).unwrap();
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!((report.format, report.notices.len()), (SourceFormat::Hocr, 0));
    assert_eq!(workspace.contents_of("a").await, ["text_block: R&D lab\nsecond line"]);

    let page = |image: &str, text: &str| {
        let region = format!(
            "<TextRegion id='r'><Coords points='1,1 9,1 9,9'/><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextRegion>"
        );
        format!("<PcGts><Page imageFilename='{image}' imageWidth='200' imageHeight='100'>{region}</Page></PcGts>")
    };
    let files =
        [("GT/GT_0001.xml", &*page("IMG/p_1.png", "one")), ("OCR-TESS/OCR-TESS_0001.xml", &page("BIN/b_1.png", "0ne"))];
    let folder = set_of(&["IMG/p_1.png", "BIN/b_1.png"], &files);
    let workspace = folder.open("set").await;
    assert_eq!(workspace.ids("").await, ["p_1"]);
    assert_eq!(workspace.prediction_of("p_1", "OCR-TESS").await, "0ne");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_for_each_page_finds_its_image_and_keeps_the_newer_classes() {
    let block = |class, key: &str, text| json!({"category_type": class, "poly": [1, 1, 9, 1, 9, 9, 1, 9], "order": 1, key: text});
    let blocks = [
        block("text_block", "text", json!("one")),
        block("equation_semantic", "latex", json!("$$a$$")),
        block("text_mask", "x", json!(0)),
    ];
    let page = json!({"layout_dets": blocks, "page_info": {"image_path": "p.jpeg"}});
    let folder = set_of(&["photos/clean/p.jpeg"], &[("gt/p.json", &format!("{page:#}")), ("runs/m/p..md", "one")]);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert!(report.notices.is_empty(), "{report:?}");
    assert_eq!(workspace.label("p").await.unwrap(), "one\n\n$$a$$");
    workspace.export_as(&folder, SourceFormat::Omnidocbench).await;
    assert_eq!(folder.read("out/runs/m/p.jpeg.md"), "one");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_turned_box_has_its_rotation() {
    let value = json!({"x": 50, "y": 10, "width": 20, "height": 10, "rotation": 90, "text": ["up"]});
    let result = json!({"id": "r", "type": "textarea", "original_width": 200, "original_height": 100, "value": value});
    let tasks = json!([{"data": {"ocr": "a.png"}, "annotations": [{"result": [result]}]}]);
    let folder = set_of(&["a.png"], &[("tasks.json", &tasks.to_string())]);
    assert_eq!(json!(folder.open("set").await.sample("a").await.unwrap())["regions"][0]["rotation"], 90);
}

const TWO_IMAGES: [&str; 2] = ["im/1.png", "im/2.png"];

#[tokio::test(flavor = "multi_thread")]
async fn a_models_list_in_a_format_of_labels_is_a_run() {
    let predicted = "im/1.png\t0ne\t0.98\nim/2.png\ttw0\t0.71\n";
    for truth in [
        &[("gt.txt", "im/1.png\tone\nim/2.png\ttwo\n")][..],
        &[("labels.csv", "image,label\n1.png,one\n2.png,two\n")],
        &[("ground_truth/1.txt", "one"), ("ground_truth/2.txt", "two")],
    ] {
        let folder = set_of(&TWO_IMAGES, truth);
        folder.write("set/output/crnn.txt", predicted);
        let workspace = folder.open("set").await;
        assert_eq!(labels(&workspace).await, ["one", "two"]);
        assert_eq!(workspace.prediction_of("2", "crnn").await, "tw0", "{truth:?}");
    }
    let alone = set_of(&TWO_IMAGES, &[("output/list.txt", "im/1.png\tone\nim/2.png\ttwo\n")]);
    assert_eq!(labels(&alone.open("set").await).await, ["one", "two"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_file_that_is_added_later_takes_the_place_of_the_labels() {
    let sources = [
        ("ground_truth/1.txt", "one"),
        ("gt/1.txt", "one"),
        ("im/1.gt.txt", "one"),
        ("notes.csv", "image,label\n1.png,one\n"),
        ("rec_gt.txt", "im/1.png\tone\n"),
    ];
    let added = [
        ("im/1.txt", "new"),
        ("truth_old/1.txt", "new"),
        ("labels_old.csv", "image,label\n1.png,new\n"),
        ("crnn.txt", "im/1.png\tnew\n"),
    ];
    for (file, text) in sources {
        for (other, new) in added {
            let folder = set_of(&["im/1.png"], &[(file, text)]);
            let workspace = folder.open("set").await;
            folder.write(&format!("set/{other}"), new);
            folder.write(&format!("set/{file}"), text.replace("one", "One"));
            workspace.refresh("a", false, &Job::default()).await.unwrap();
            assert_eq!(labels(&workspace).await, ["One"], "{file} {other}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn texts_beside_the_images_are_a_run_if_other_files_are_named_as_labels() {
    let images = ["a/images/1.png", "b/images/2.png"];
    let beside = [("a/images/1.txt", "0ne"), ("b/images/2.txt", "tw0")];
    for [one, two] in [
        ["a/images/1.gt.txt", "b/images/2.gt.txt"],
        ["a/labels/1.txt", "b/labels/2.txt"],
        ["Ground Truth/1.txt", "Ground Truth/2.txt"],
    ] {
        let named = [(one, "one"), (two, "two")];
        let folder = set_of(&images, &[beside, named].concat());
        let workspace = folder.open("set").await;
        workspace.refresh("a", false, &Job::default()).await.unwrap();
        assert_eq!(labels(&workspace).await, ["one", "two"], "{one}");
        assert_eq!(workspace.prediction_of("2", "txt").await, "tw0", "{one}");
        workspace.import("a", &with_role(&folder, "**/*.txt", Role::Labels), &Job::default()).await.unwrap();
        assert_eq!(labels(&workspace).await, ["0ne", "tw0"], "{one}");

        let folder = set_of(&images, &beside);
        let workspace = folder.open("set").await;
        for (file, text) in named {
            folder.write(&format!("set/{file}"), text);
        }
        workspace.refresh("a", false, &Job::default()).await.unwrap();
        assert_eq!(labels(&workspace).await, ["0ne", "tw0"], "{one} came later");
    }
    let with_boxes = set_of(&["images/1.png"], &[("images/1.txt", "one"), ("labels/1.txt", "0 0.5 0.5 0.2 0.1")]);
    assert_eq!(labels(&with_boxes.open("set").await).await, ["one"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn numbers_and_a_models_drafts_are_not_taken_for_labels() {
    let table = "序号,图片名称,人工标注,百度识别结果\n1,1.png,同,司\n2,2.png,同,同\n";
    let folder = set_of(&TWO_IMAGES, &[("测试.csv", table), ("im/1.txt", "0 0.5 0.5 0.25 0.125\n")]);
    let workspace = folder.open("set").await;
    assert_eq!(labels(&workspace).await, ["同", "同"]);
    assert_eq!(workspace.prediction_of("1", "百度识别结果").await, "司");

    let folder = set_of(&["im/1.png"], &[("auto_labels/1.txt", "0ne"), ("corrected/1.txt", "one")]);
    assert_eq!(labels(&folder.open("set").await).await, ["(none)"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_splits_table_names_the_images_in_that_splits_folder() {
    let tables = [("train.csv", "image,label\n1.png,one"), ("val.csv", "image,label\n1.png,uno")];
    let folder = set_of(&["train/1.png", "val/1.png"], &tables);
    assert_eq!(labels(&folder.open("set").await).await, ["one", "uno"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn texts_whose_name_each_split_has_go_with_the_images_of_their_own_split() {
    let texts = [
        ("train/truth/1.txt", "one"),
        ("val/truth/1.txt", "uno"),
        ("val/pred/1.txt", "un0"),
        ("val/results.csv", "image,prediction\n1.png,umo\n"),
    ];
    let folder = set_of(&["train/im/1.png", "val/im/1.png"], &texts);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["one", "uno"]);
    let ids = workspace.ids("").await;
    assert_eq!(workspace.prediction_of(&ids[1], "pred").await, "un0", "{report:?}");
    assert_eq!(workspace.prediction_of(&ids[1], "results").await, "umo");
    assert!(workspace.sample(&ids[0]).await.unwrap().runs.values().all(|run| run.prediction.is_none()));

    folder.write("set/train/later/1.txt", "0ne");
    add_runs(&workspace, "later", folder.text_path("set/train/later")).await.unwrap();
    assert_eq!(workspace.prediction_of(&ids[0], "later").await, "0ne");
}

#[tokio::test(flavor = "multi_thread")]
async fn labels_for_several_copies_of_the_images_are_read_once_one_copy_is_left() {
    let folder = set_of(&["300dpi/a.png", "500dpi/a.png"], &[("groundtruth/a.txt", "page")]);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["(none)", "(none)"]);
    assert!(has_notice(&report.notices, "several folders", "groundtruth/a.txt"), "{report:?}");

    folder.import("one.errata", &with_role(&folder, "500dpi/", Role::Unused)).await.unwrap();
    assert_eq!(labels(&TestWorkspace::open(&folder.path("one.errata")).await).await, ["page"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_ocropus_read_on_a_line_is_its_label_only_when_asked() {
    let folder = set_of(&["0001/01.bin.png"], &[("0001/01.txt", "Iine")]);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["(none)"]);
    assert!(report.notices[0].message.en.starts_with("No labels were found"), "{report:?}");

    workspace.import("a", &with_role(&folder, "0001/*.txt", Role::Labels), &Job::default()).await.unwrap();
    assert_eq!(labels(&workspace).await, ["Iine"]);
}
