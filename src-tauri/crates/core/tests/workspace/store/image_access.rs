//! Which files a workspace reads as its images, and which of them may leave it.

use errata_core::export::ExportRequest;
use errata_core::images::ImageState;
use errata_core::import::SourceFormat::{Imagefolder, V5};
use errata_core::import::{ImportRequest, outside_folders};
use errata_core::team::ShareRequest;
use errata_core::validation::FindingKind::{self, ChangedImage, MissingImage};
use errata_core::{ErrorCode, Job};
use serde_json::json;

use crate::support::exports::*;
use crate::support::*;

/// Images `1.png`, `2.png` and so on, each with a label, that follow from the seeds.
fn write_plain_set(folder: &Folder, name: &str, seeds: &[u64]) {
    for (seed, number) in seeds.iter().zip(1..) {
        save(folder, &format!("{name}/{number}.png"), &noise(*seed));
        folder.write(&format!("{name}/{number}.txt"), format!("label {seed}"));
    }
}

async fn imported(folder: &Folder, file: &str, source: &str) -> TestWorkspace {
    folder.import(file, &folder.request(source)).await.unwrap();
    TestWorkspace::open(&folder.path(file)).await
}

fn copy(folder: &Folder, from: &str, to: &str) {
    folder.files(from).iter().for_each(|(path, bytes)| folder.write(&format!("{to}/{}", path.display()), bytes));
}

fn contains_bytes_of(folder: &Folder, name: &str, file: &str) -> bool {
    let wanted = std::fs::read(folder.path(file)).unwrap();
    folder.files(name).values().any(|bytes| bytes.windows(wanted.len()).any(|part| part == wanted))
}

async fn findings(workspace: &TestWorkspace) -> Vec<FindingKind> {
    workspace.validation_report().await.findings.iter().map(|finding| finding.kind).collect()
}

async fn state(workspace: &TestWorkspace, id: &str) -> ImageState {
    workspace.sample(id).await.unwrap().image.state
}

/// `got/w.errata`, changed by hand to read its images in `private/`, which nobody chose.
async fn pointed_elsewhere(folder: &Folder, is_from_the_first_release: bool) -> TestWorkspace {
    write_plain_set(folder, "theirs", &[1, 2]);
    imported(folder, "got/w.errata", "theirs").await.close().await;
    folder.rename("theirs", "private");
    let point = "UPDATE root SET absolute = replace(absolute, 'theirs', 'private'), relative = '../private'";
    run_sql(folder, "got/w.errata", point).await.unwrap();
    if is_from_the_first_release {
        run_sql(folder, "got/w.errata", "DELETE FROM local WHERE key = 'earlier_roots'").await.unwrap();
    }
    TestWorkspace::open(&folder.path("got/w.errata")).await
}

#[tokio::test(flavor = "multi_thread")]
async fn no_format_writes_a_changed_image_and_each_says_so() {
    let folder = Folder::new();
    write_plain_set(&folder, "set", &[1, 2]);
    let workspace = folder.open("set").await;
    save(&folder, "set/1.png", &noise(9));
    for (turn, choice) in formats_of_the_set().filter(|choice| !choice.needs_pages).enumerate() {
        let name = format!("out{turn}");
        let report =
            write(&workspace, ExportRequest { format: choice.format, ..request(&folder, &name, V5) }).await.unwrap();
        assert!(!contains_bytes_of(&folder, &name, "set/1.png"), "{:?}", choice.format);
        assert!(json!(report).to_string().contains("has changed"), "{:?}", choice.format);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_leaves_out_a_changed_image() {
    let folder = Folder::new();
    write_plain_set(&folder, "set", &[1, 2]);
    let workspace = folder.open("set").await;
    save(&folder, "set/1.png", &noise(9));
    let out = folder.text_path("out");
    let names = vec!["one".into()];
    let request = ShareRequest { folder: out, names, with_images: Some(true), ..Default::default() };
    let report = workspace.cut_shares("a", &request, &Job::default()).await.unwrap();
    assert!(has_notice(&report.notices, "has changed", "1.png"));
    assert_eq!(
        [contains_bytes_of(&folder, "out", "set/1.png"), contains_bytes_of(&folder, "out", "set/2.png")],
        [false, true]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_no_image_is_not_copied_though_it_has_its_hash() {
    let folder = Folder::new();
    folder.write("set/key.png", "a private key");
    let report = folder.open("set").await.export_to(&folder, "out").await.unwrap();
    assert!(!contains_bytes_of(&folder, "out", "set/key.png"));
    assert!(has_notice(&report.notices, "no image", "key"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_received_workspace_reads_no_folder_until_the_user_allows_it() {
    let folder = Folder::new();
    let workspace = pointed_elsewhere(&folder, false).await;
    assert_eq!(state(&workspace, "1").await, ImageState::NotChosen);
    assert!(workspace.picture("1", false).await.is_err());
    let report = write(&workspace, request(&folder, "out", Imagefolder)).await.unwrap();
    assert_eq!(report.written, 0);
    assert!(has_notice(&report.notices, "relink", "private"));
    assert!(workspace.accept_images("a", &["1".into()], &Job::default()).await.is_err());

    assert_eq!(workspace.relink(&folder.path("private"), &Job::default()).await.unwrap().found, 2);
    assert_eq!(findings(&workspace).await, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_or_a_merge_of_a_received_workspace_allows_no_more() {
    let folder = Folder::new();
    let workspace = pointed_elsewhere(&folder, false).await;
    workspace.back_up(Some(&folder.path("backups/w.errata")), &Job::default()).await.unwrap();
    assert_eq!(state(&TestWorkspace::open(&folder.path("backups/w.errata")).await, "1").await, ImageState::NotChosen);

    write_plain_set(&folder, "mine/set", &[1]);
    let mine = folder.open("mine/set").await;
    mine.merge(workspace.path(), &Job::default()).await.unwrap();
    assert_ne!(state(&mine, "2").await, ImageState::Ok);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_workspace_of_the_first_release_reads_the_images_that_have_their_hashes() {
    let folder = Folder::new();
    let workspace = pointed_elsewhere(&folder, true).await;
    save(&folder, "private/2.png", &noise(9));
    assert_eq!([state(&workspace, "1").await, state(&workspace, "2").await], [ImageState::Ok, ImageState::NotChosen]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_reads_the_images_that_were_copied_with_it() {
    for (file, changed) in [("w.errata", 1), ("w.errata", 2), ("work/w.errata", 1)] {
        let folder = Folder::new();
        write_plain_set(&folder, "v1/set", &[1, 2]);
        imported(&folder, &format!("v1/{file}"), "v1/set").await.close().await;
        copy(&folder, "v1", "v2");
        (1..=changed).for_each(|number| save(&folder, &format!("v2/set/{number}.png"), &noise(10 + number)));
        let workspace = TestWorkspace::open(&folder.path(&format!("v2/{file}"))).await;
        assert_eq!(findings(&workspace).await, vec![ChangedImage; changed as usize], "{file}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_does_not_get_back_an_image_that_was_taken_out() {
    let folder = Folder::new();
    write_plain_set(&folder, "v1/set", &[1, 2]);
    folder.open("v1/set").await.close().await;
    copy(&folder, "v1", "v2");
    folder.remove("v2/set/1.png");
    assert_eq!(findings(&TestWorkspace::open(&folder.path("v2/set.errata")).await).await, [MissingImage]);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_set_with_the_same_names_is_not_taken_for_the_workspaces_own() {
    let folder = Folder::new();
    write_plain_set(&folder, "p1/set", &[1, 2]);
    write_plain_set(&folder, "p2/set", &[3, 4]);
    folder.open("p1/set").await.close().await;
    folder.rename("p1/set.errata", "p2/set.errata");
    let workspace = TestWorkspace::open(&folder.path("p2/set.errata")).await;
    assert_eq!(findings(&workspace).await, []);
    assert_eq!(workspace.reimport(&folder, "p2/set").await.new_samples, 2);
    assert!(!findings(&workspace).await.iter().any(|kind| [MissingImage, ChangedImage].contains(kind)));
}

#[tokio::test(flavor = "multi_thread")]
async fn imports_that_run_at_once_each_keep_their_own_samples() {
    let folder = Folder::new();
    let imports = (0..4).map(|turn| {
        write_plain_set(&folder, &format!("p{turn}/images"), &[2 * turn, 2 * turn + 1]);
        let path = folder.path("w.errata");
        let request = folder.request(&format!("p{turn}/images"));
        let runtime = tokio::runtime::Handle::current();
        move || runtime.block_on(errata_core::import::import(&path, "a", &request, &Job::default())).unwrap()
    });
    let running: Vec<_> = Vec::from_iter(imports).into_iter().map(tokio::task::spawn_blocking).collect();
    for import in running {
        import.await.unwrap();
    }
    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    assert_eq!(write(&workspace, request(&folder, "out", Imagefolder)).await.unwrap().written, 8);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_path_out_of_the_imported_folder_needs_that_folder_allowed() {
    let folder = Folder::new();
    write_plain_set(&folder, "private", &[1]);
    write_plain_set(&folder, "got", &[2]);
    let rows = [
        json!({"image": "../private/1.png", "label": "x"}),
        json!({"image": folder.text_path("private/1.png"), "label": "x"}),
        json!({"image": "1.png", "annotation": "../private/1.txt"}),
    ];
    for (turn, row) in rows.into_iter().enumerate() {
        folder.rows("got/manifest.jsonl", &[row]);
        let file = format!("work/{turn}.errata");
        let mut request = folder.request("got");
        assert_eq!(folder.import(&file, &request).await.unwrap_err().code, ErrorCode::OutsideFolder);
        request.allowed_folders = outside_folders(&request, &Job::default()).unwrap();
        assert!(request.allowed_folders.iter().all(|allowed| allowed.ends_with("private")));
        folder.import(&file, &request).await.unwrap();
        assert_eq!(findings(&TestWorkspace::open(&folder.path(&file)).await).await, []);
    }
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_link_out_of_the_imported_folder_needs_that_folder_allowed() {
    for linked in ["images/s0.png", "images", "test.jsonl", "runs/a/predictions.jsonl", "runs"] {
        let folder = Folder::with_set(2);
        folder.rename(&format!("set/{linked}"), "cache/blob");
        std::os::unix::fs::symlink(folder.path("cache/blob"), folder.path(&format!("set/{linked}"))).unwrap();
        let mut request = folder.request("set");
        let refusal = folder.import("work/w.errata", &request).await.unwrap_err();
        assert_eq!(refusal.code, ErrorCode::OutsideFolder, "{linked}");
        assert!(refusal.to_string().contains("cache"), "{linked}");

        request.table.images = Some(folder.text_path("cache"));
        assert_eq!(folder.import("work/w.errata", &request).await.unwrap().format, V5, "{linked}");
        assert_eq!(
            state(&TestWorkspace::open(&folder.path("work/w.errata")).await, "s0").await,
            ImageState::Ok,
            "{linked}"
        );
    }
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn an_image_that_became_a_link_to_elsewhere_is_not_shown() {
    let folder = Folder::new();
    write_plain_set(&folder, "work/set", &[1]);
    let workspace = folder.open("work/set").await;
    folder.rename("work/set/1.png", "private/1.png");
    std::os::unix::fs::symlink(folder.path("private/1.png"), folder.path("work/set/1.png")).unwrap();
    assert_eq!(state(&workspace, "1").await, ImageState::NotChosen);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_of_predictions_may_name_the_images_of_another_folder() {
    let folder = Folder::new();
    write_plain_set(&folder, "set", &[1]);
    let workspace = folder.open("set").await;
    folder.write("results/t.csv", "image,prediction\n../set/1.png,read\n");
    let request = ImportRequest { format: Some("table".parse().unwrap()), ..folder.request("results/t.csv") };
    assert_eq!(workspace.import("a", &request, &Job::default()).await.unwrap().runs[0].predictions, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn black_on_transparent_is_seen_as_black_on_white() {
    let folder = Folder::new();
    for seed in [1, 2] {
        let name = format!("set/{seed}.png");
        let ink = noise(seed);
        folder.write(&name, "");
        let image = image::RgbaImage::from_fn(64, 64, |x, y| image::Rgba([0, 0, 0, 255 - ink[(x, y)][0]]));
        image.save(folder.path(&name)).unwrap();
    }
    let workspace = folder.open("set").await;
    assert!(!findings(&workspace).await.contains(&FindingKind::NearDuplicateImage));
    let thumbnail = workspace.picture("1", true).await.unwrap();
    assert!(image::load_from_memory(&thumbnail.bytes).unwrap().into_rgb8() == noise(1));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_release_takes_no_file_through_a_link() {
    let folder = Folder::new();
    write_plain_set(&folder, "work/set", &[1]);
    let workspace = folder.open("work/set").await;
    folder.write("work/set/LICENSE", "free");
    folder.write("private/README.md", "private");
    for (link, target) in [("testset", "private"), ("NOTICE", "private/README.md")] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(&format!("work/set/{link}"))).unwrap();
    }
    let request = errata_core::versions::FreezeRequest { name: "1".into(), ..Default::default() };
    assert_eq!(workspace.freeze("a", &request, &Job::default()).await.unwrap().statements, ["LICENSE"]);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_folder_of_predictions_or_a_scheme_reads_no_file_through_a_link() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    folder.write("private.txt", "private");
    folder.write("got/scheme.toml", "extends = 'general'\nguide_files = 's0.txt'");
    std::os::unix::fs::symlink(folder.path("private.txt"), folder.path("got/s0.txt")).unwrap();
    let name = "m".into();
    let predictions = folder.text_path("got");
    let job = Job::default();
    let run = errata_core::import::AddRunRequest { name, predictions, ..Default::default() };
    let refusals = [
        workspace.add_run("a", &run, &job).await.unwrap_err(),
        workspace.set_scheme("a", &folder.text_path("got/scheme.toml"), &job).await.unwrap_err(),
    ];
    assert!(refusals.iter().all(|refusal| refusal.to_string().contains("leads out of")), "{refusals:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_shows_no_changed_image() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    (0..3).for_each(|number| folder.image(&format!("set/images/s{number}.png"), 90 + number));
    let request =
        errata_core::report::ReportRequest { folder: folder.text_path("out"), with_texts: true, ..Default::default() };
    workspace.report("a", &request, &Job::default()).await.unwrap();
    assert!(folder.read("out/runs/b/report.md").contains("has changed"));
    assert!(folder.files("out").keys().all(|file| file.extension().is_none_or(|ending| ending != "jpg")));
}
