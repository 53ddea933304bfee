//! What new output may replace, and what a failed command leaves.

use base64::prelude::{BASE64_STANDARD, Engine};
use errata_core::export::ExportRequest;
use errata_core::import::SourceFormat::{Imagefolder, Parquet, V5};
use errata_core::report::ReportRequest;
use errata_core::team::{PatchRequest, ShareRequest};
use errata_core::training::{CaptureRequest, ChartLanguage, ChartRecipe, ChartsRequest, LabelPart, write_charts};
use errata_core::versions::FreezeRequest;
use errata_core::{ErrorCode, Job, Result};
use serde_json::{Value, json};

use crate::support::exports::*;
use crate::support::*;

fn error_code<T>(outcome: Result<T>) -> Option<ErrorCode> {
    outcome.err().map(|error| error.code)
}

const NOT_EMPTY: Option<ErrorCode> = Some(ErrorCode::FolderNotEmpty);

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_is_replaced_by_its_own_workspace_wherever_that_has_moved() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.export_to(&folder, "out").await.unwrap();
    workspace.set(json!({"sample": "s0", "label": "new"})).await;
    workspace.close().await;
    folder.rename("set.errata", "elsewhere/renamed.errata");
    TestWorkspace::open(&folder.path("elsewhere/renamed.errata")).await.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read("out/annotations/s0.txt"), "new");
}

#[tokio::test(flavor = "multi_thread")]
async fn another_workspace_needs_overwrite_and_so_does_a_copy_that_lacks_the_work() {
    let folder = Folder::with_set(2);
    let [ours, copy] = copies(&folder, ["ours", "copy"]).await;
    ours.set(json!({"sample": "s0", "label": "new"})).await;
    ours.export_to(&folder, "out").await.unwrap();
    folder.image("other/x.png", 9);
    let other = folder.open("other").await;
    let before = folder.files("out");
    for workspace in [&copy, &other] {
        assert_eq!(error_code(workspace.export_to(&folder, "out").await), NOT_EMPTY);
        assert!(
            workspace
                .preview_export(&request(&folder, "out", V5), &Job::default())
                .await
                .unwrap()
                .other_output
                .is_some()
        );
    }
    assert!(folder.files("out") == before);
    write(&other, ExportRequest { overwrite: true, ..request(&folder, "out", V5) }).await.unwrap();
    assert!(!folder.path("out/annotations").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_is_replaced_only_by_itself() {
    let folder = Folder::new();
    save(&folder, "set/a.png", &noise(1));
    folder.write("set/a.txt", "one");
    let workspace = folder.open("set").await;
    for name in ["1", "2"] {
        workspace
            .freeze("a", &FreezeRequest { name: name.into(), ..Default::default() }, &Job::default())
            .await
            .unwrap();
    }
    let of = |version: Option<&str>, format| ExportRequest {
        version: version.map(Into::into),
        ..request(&folder, "out", format)
    };
    write(&workspace, of(Some("1"), V5)).await.unwrap();
    for other in [of(None, V5), of(Some("2"), V5), of(Some("1"), Imagefolder)] {
        assert_eq!(error_code(write(&workspace, other).await), NOT_EMPTY);
    }
    assert_eq!(error_code(write(&workspace, of(Some("1"), V5)).await), None);
}

/// Two labelled images, `a` and `b`.
async fn two_samples(folder: &Folder) -> TestWorkspace {
    for (seed, name) in [(1, "a"), (2, "b")] {
        save(folder, &format!("set/{name}.png"), &noise(seed));
        folder.write(&format!("set/{name}.txt"), name);
    }
    folder.open("set").await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_with_other_options_is_another_release() {
    let folder = Folder::new();
    let workspace = two_samples(&folder).await;
    workspace.freeze("a", &FreezeRequest { name: "1".into(), ..Default::default() }, &Job::default()).await.unwrap();
    let whole = || ExportRequest { version: Some("1".into()), ..request(&folder, "out", Imagefolder) };
    write(&workspace, whole()).await.unwrap();
    let before = folder.files("out");
    let part = ExportRequest { filter: "id:a".parse().unwrap(), ..whole() };
    let others = [
        part.clone(),
        ExportRequest { shares: Some("50,0,50".parse().unwrap()), ..whole() },
        ExportRequest { without_model_made: true, ..whole() },
    ];
    for other in others {
        assert_eq!(error_code(write(&workspace, other).await), NOT_EMPTY);
    }
    assert!(folder.files("out") == before);
    write(&workspace, ExportRequest { overwrite: true, ..part.clone() }).await.unwrap();
    assert_eq!(error_code(write(&workspace, part).await), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_keeps_its_copy_of_an_image_that_has_changed_or_gone() {
    for (format, is_gone) in [(V5, true), (V5, false), (Imagefolder, true), (Parquet, false)] {
        let folder = Folder::new();
        let (workspace, asked) = (two_samples(&folder).await, || request(&folder, "out", format));
        write(&workspace, asked()).await.unwrap();
        let before = folder.files("out");
        if is_gone {
            folder.remove("set/b.png")
        } else {
            save(&folder, "set/b.png", &noise(3))
        }
        let error = write(&workspace, asked()).await.unwrap_err();
        assert_eq!((error.code, error.message.en.contains("relink")), (ErrorCode::FolderNotEmpty, format != Parquet));
        assert!(folder.files("out") == before);
        assert!(workspace.preview_export(&asked(), &Job::default()).await.unwrap().other_output.is_some());
        write(&workspace, ExportRequest { overwrite: true, ..asked() }).await.unwrap();
        assert_eq!(error_code(write(&workspace, asked()).await), None, "the folder has no copy left to lose");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_keeps_its_copy_of_an_image_that_no_sample_has_any_more() {
    for (format, is_dropped) in [(V5, true), (V5, false), (Parquet, true), (Parquet, false)] {
        let folder = Folder::new();
        let workspace = two_samples(&folder).await;
        write(&workspace, request(&folder, "out", format)).await.unwrap();
        let before = folder.files("out");
        if is_dropped {
            folder.remove("set/b.png");
            folder.remove("set/b.txt");
            workspace.reimport(&folder, "set").await;
            assert_eq!(workspace.ids("").await, ["a"]);
        } else {
            save(&folder, "set/b.png", &noise(3));
            workspace.accept_images("a", &["b".into()], &Job::default()).await.unwrap();
        }
        let error = write(&workspace, request(&folder, "out", format)).await.unwrap_err();
        assert!(error.message.en.contains("only copies"), "{error}");
        assert!(!error.message.en.contains("relink"), "no sample would use the copy");
        assert!(folder.files("out") == before);
        write(&workspace, ExportRequest { overwrite: true, ..request(&folder, "out", format) }).await.unwrap();
        assert_eq!(error_code(write(&workspace, request(&folder, "out", format)).await), None);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_image_that_was_renamed_at_its_source_is_no_only_copy() {
    let folder = Folder::new();
    let workspace = two_samples(&folder).await;
    workspace.export_to(&folder, "out").await.unwrap();
    folder.rename("set/b.png", "set/c.png");
    folder.rename("set/b.txt", "set/c.txt");
    workspace.reimport(&folder, "set").await;
    assert_eq!(error_code(workspace.export_to(&folder, "out").await), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn captures_of_an_image_that_has_gone_are_kept() {
    let folder = Folder::new();
    let workspace = two_samples(&folder).await;
    let asked =
        CaptureRequest { folder: folder.text_path("out"), overwrite: false, copies: 1, options: Default::default() };
    workspace.write_captures(&asked, &Job::default()).await.unwrap();
    let before = folder.files("out");
    folder.remove("set/b.png");
    assert_eq!(error_code(workspace.write_captures(&asked, &Job::default()).await), NOT_EMPTY);
    assert!(folder.files("out") == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_with_another_filter_or_split_is_another_export() {
    let folder = Folder::new();
    let workspace = two_samples(&folder).await;
    let halves = || ExportRequest { shares: Some("50,0,50".parse().unwrap()), ..request(&folder, "out", Imagefolder) };
    write(&workspace, halves()).await.unwrap();
    let others = [
        ExportRequest { filter: "id:a".parse().unwrap(), ..halves() },
        ExportRequest { shares: None, ..halves() },
        ExportRequest { shares: Some("80,10,10".parse().unwrap()), ..halves() },
        ExportRequest { seed: 1, ..halves() },
    ];
    for other in others {
        assert_eq!(error_code(write(&workspace, other).await), NOT_EMPTY);
    }
    assert_eq!(error_code(write(&workspace, halves()).await), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_keeps_the_images_that_another_workspace_reads_in_it() {
    let folder = Folder::new();
    let workspace = two_samples(&folder).await;
    let asked = || request(&folder, "out", V5);
    write(&workspace, asked()).await.unwrap();
    folder.open("out").await.close().await;
    workspace.set(json!({"sample": "a", "label": "new"})).await;
    assert!(workspace.preview_export(&asked(), &Job::default()).await.unwrap().other_output.is_none());
    assert_eq!(error_code(write(&workspace, asked()).await), None, "every image stays");

    workspace.set(json!({"sample": "b", "status": "rejected"})).await;
    let before = folder.files("out");
    assert!(workspace.preview_export(&asked(), &Job::default()).await.unwrap().other_output.is_some());
    assert_eq!(error_code(write(&workspace, asked()).await), NOT_EMPTY);
    assert!(folder.files("out") == before);
    assert_eq!(error_code(write(&workspace, ExportRequest { overwrite: true, ..asked() }).await), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dry_run_says_what_the_export_would_do_with_a_changed_image() {
    let folder = Folder::new();
    let workspace = two_samples(&folder).await;
    workspace.freeze("a", &FreezeRequest { name: "1".into(), ..Default::default() }, &Job::default()).await.unwrap();
    save(&folder, "set/b.png", &noise(3));
    for (name, version) in [("now", None), ("release", Some("1".to_owned()))] {
        let asked = ExportRequest { version, ..request(&folder, name, Imagefolder) };
        let outcome = |report: Result<errata_core::export::ExportReport>| {
            report.map(|report| (report.written, skipped(&report))).map_err(|error| error.to_string())
        };
        let planned = outcome(workspace.dry_run_export(&asked, &Job::default()).await);
        assert_eq!(planned.is_err(), asked.version.is_some());
        assert_eq!(planned, outcome(write(&workspace, asked).await));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_copy_in_an_export_can_be_relinked() {
    let folder = Folder::new();
    let workspace = two_samples(&folder).await;
    workspace.export_to(&folder, "out").await.unwrap();
    folder.remove("set/b.png");
    assert_eq!(error_code(workspace.export_to(&folder, "out").await), NOT_EMPTY);
    workspace.relink(&folder.path("out"), &Job::default()).await.unwrap();
    workspace.export_to(&folder, "next").await.unwrap();
    assert!(folder.files("next/images") == folder.files("out/images"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_generated_set_is_replaced_only_by_the_same_recipe() {
    let folder = Folder::with_set(2);
    let charts = async |seed| {
        let recipe = ChartRecipe { kinds: Vec::new(), language: ChartLanguage::En, count: 1, seed };
        let request = ChartsRequest { recipe, folder: folder.text_path("out"), overwrite: false };
        error_code(write_charts(None, &request, &Job::default()).await)
    };
    assert_eq!([charts(1).await, charts(1).await, charts(2).await], [None, None, NOT_EMPTY]);
    assert_eq!(error_code(folder.open("set").await.export_to(&folder, "out").await), NOT_EMPTY);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_that_does_not_say_who_wrote_it_needs_overwrite_once() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.export_to(&folder, "out").await.unwrap();
    let contents: Value = serde_json::from_str(&folder.read("out/export.json")).unwrap();
    folder.write("out/export.json", json!({"files": contents["files"]}).to_string());
    assert_eq!(error_code(workspace.export_to(&folder, "out").await), NOT_EMPTY);
    write(&workspace, ExportRequest { overwrite: true, ..request(&folder, "out", V5) }).await.unwrap();
    assert_eq!(error_code(workspace.export_to(&folder, "out").await), None);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn overwriting_touches_no_other_file_link_or_folder() {
    use std::os::unix::fs::MetadataExt;
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.export_to(&folder, "out").await.unwrap();
    folder.write("out/images/mine.png", "mine");
    folder.write("out/annotations/.DS_Store", "view");
    std::fs::create_dir(folder.path("out/runs/a/empty")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("out/images/link.png")).unwrap();
    let facts = || {
        let about = |name| folder.path(name).symlink_metadata().unwrap();
        ["out/images/mine.png", "out/annotations/.DS_Store", "out/runs/a/empty", "out/images/link.png"]
            .map(|name| (about(name).ino(), about(name).mode(), about(name).modified().unwrap()))
    };
    let before = facts();
    let filter = "id:s1".parse().unwrap();
    write(&workspace, ExportRequest { overwrite: true, filter, ..request(&folder, "out", V5) }).await.unwrap();
    assert_eq!(facts(), before);
    assert_eq!(["s0", "s1"].map(|id| folder.path(&format!("out/images/{id}.png")).exists()), [false, true]);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_linked_folder_is_neither_replaced_nor_written_through() {
    let folder = Folder::with_set(2);
    folder.write("big/raw.png", "mine");
    folder.write("out/note.txt", "mine");
    std::os::unix::fs::symlink("../big", folder.path("out/images")).unwrap();
    let asked = ExportRequest { overwrite: true, ..request(&folder, "out", V5) };
    assert!(write(&folder.open("set").await, asked).await.is_err());
    assert!(folder.path("out/images").is_symlink());
    assert!(folder.files("big").len() + folder.files("out").len() == 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_replaces_its_own_kind_and_nobody_elses() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let patch = async |workspace: &TestWorkspace, author: Option<&str>, overwrite| {
        let path = folder.text_path("p");
        let author = author.map(Into::into);
        let request = PatchRequest { path, author, overwrite, ..Default::default() };
        error_code(workspace.write_patch(&request, &Job::default()).await)
    };
    for label in ["first", "second"] {
        theirs.set(json!({"sample": "s0", "label": label})).await;
        assert_eq!(patch(&theirs, None, false).await, None);
    }
    let refused = [patch(&ours, None, false).await, patch(&theirs, Some("importer"), false).await];
    assert_eq!(refused, [Some(ErrorCode::FileExists); 2]);
    assert_eq!(patch(&ours, None, true).await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rendering_replaces_only_that_of_the_same_label() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let render = async |sample: &str, overwrite| {
        let part = LabelPart { sample: sample.into(), region: None };
        error_code(workspace.save_rendering(&part, &folder.path("photo.png"), overwrite).await)
    };
    folder.image("photo.png", 99);
    assert_eq!([render("s0", false).await, render("s0", true).await], [Some(ErrorCode::FileExists), None]);
    workspace.set(json!({"sample": "s0", "label": "new"})).await;
    assert_eq!([render("s0", false).await, render("s1", false).await], [None, Some(ErrorCode::FileExists)]);
}

fn embed(folder: &Folder, shade: usize) {
    folder.image("scratch.png", shade);
    let bytes = BASE64_STANDARD.encode(std::fs::read(folder.path("scratch.png")).unwrap());
    folder.rows(
        "set/metadata.jsonl",
        &[json!({"id": "a", "file_name": format!("data:image/png;base64,{bytes}"), "text": "x"})],
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unpacked_image_is_never_overwritten() {
    let folder = Folder::new();
    embed(&folder, 1);
    let workspace = folder.open("set").await;
    let before = folder.files("set.images");
    embed(&folder, 2);
    workspace.reimport(&folder, "set").await;
    workspace.reimport(&folder, "set").await;
    let after = folder.files("set.images");
    assert_eq!(after.len(), 2);
    assert!(before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_import_leaves_no_root_no_image_and_no_folder() {
    let folder = Folder::new();
    embed(&folder, 1);
    folder.image("first/a.png", 2);
    let workspace = folder.open("first").await;
    assert!(workspace.import(" ", &folder.request("set"), &Job::default()).await.is_err());
    let new = folder.path("new/w.errata");
    assert!(errata_core::import::import(&new, " ", &folder.request("set"), &Job::default()).await.is_err());
    assert!(!folder.path("first.images").exists());
    assert!(!folder.path("new").exists());
    // A folder that was imported is refused outright, and any other only until overwriting is allowed.
    assert_eq!(error_code(workspace.export_to(&folder, "set").await), NOT_EMPTY);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_report_or_share_leaves_the_log_and_the_disk_as_they_were() {
    let folder = Folder::with_set(4);
    let workspace = folder.open("set").await;
    let revision = workspace.revision().await.unwrap();
    let cancelled = Job::default();
    cancelled.cancel();
    folder.write("report/runs", "in the way");
    let report = ReportRequest {
        folder: folder.text_path("report"),
        private: Some(true),
        overwrite: true,
        ..Default::default()
    };
    assert!(workspace.report("a", &report, &Job::default()).await.is_err());

    let shares = |name: &str| ShareRequest {
        folder: folder.text_path("new/out"),
        names: vec![name.into()],
        ..Default::default()
    };
    assert!(workspace.cut_shares("a", &shares("one"), &cancelled).await.is_err());
    assert!(workspace.cut_shares(" ", &shares("one"), &Job::default()).await.is_err());
    assert_eq!(workspace.revision().await.unwrap(), revision);
    assert!(!folder.path("new").exists());
    assert!(folder.files("report").len() == 1);
}
