//! Tables of the user's own, in CSV, TSV, JSONL or JSON.

use errata_core::Job;
use errata_core::import::{ColumnRole, ImportRequest, MappedColumn, SourceFormat, TableMapping, preview_table};
use serde_json::json;

use crate::support::{Folder, TestWorkspace, has_notice, label};

fn table(folder: &Folder, name: &str, content: impl AsRef<[u8]>, table: TableMapping) -> ImportRequest {
    folder.write(name, content);
    ImportRequest { format: Some(SourceFormat::Table), table, ..folder.request(name) }
}

fn columns(roles: &[(&str, ColumnRole, Option<&str>)]) -> TableMapping {
    let mapped = |&(column, role, name): &(&str, _, Option<&str>)| MappedColumn {
        column: column.into(),
        role,
        name: name.map(Into::into),
    };
    TableMapping { columns: roles.iter().map(mapped).collect(), ..TableMapping::default() }
}

fn with_images(names: &[&str]) -> Folder {
    let folder = Folder::new();
    names.iter().enumerate().for_each(|(shade, name)| folder.image(&format!("set/{name}"), shade));
    folder
}

/// Each sample's id and label, in a workspace of its own.
async fn labels(folder: &Folder, request: &ImportRequest) -> Vec<(String, String)> {
    folder.import("w.errata", request).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    let mut found = Vec::new();
    for id in workspace.ids("").await {
        found.push((id.clone(), workspace.label(&id).await.unwrap_or_default()));
    }
    workspace.0.close().await;
    folder.remove("w.errata");
    found
}

fn pairs(expected: [(&str, &str); 2]) -> [(String, String); 2] {
    expected.map(|(id, label)| (id.into(), label.into()))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_reads_the_same_however_it_was_saved() {
    let folder = with_images(&["images/a.png", "images/b.png"]);
    let first = "\tf(\"好\", x);\r\n ";
    let quoted = "\"\tf(\"\"好\"\", x);\r\n \"";
    let files = [
        ("t.csv", format!("image,label\nimages/a.png,{quoted}\nimages/b.png,text\n")),
        ("t.csv", format!("\u{feff}Labels;;\r\n;;\r\nFile Name;GT;\r\n\r\na.png;{quoted};\r\n;;\r\nb.png;text;")),
        ("t.csv", format!("sep=,\nExported by us, in spring\nid,notes,text\na,,{quoted}\nb,,text\n")),
        ("t.tsv", format!("My labels\nimages\\a.png\t{quoted}\nimages\\b.png\ttext\n")),
        (
            "t.jsonl",
            format!("{}\n\n{}", json!({"img": ["a.png"], "text": first}), json!({"img": "b.png", "text": "text"})),
        ),
        ("t.json", json!([{"id": "a", "latex": first}, {"id": "b", "latex": "text"}]).to_string()),
        ("t.json", json!({"a.png": first, "b.png": "text"}).to_string()),
        ("t.json", json!({"a": {"html": first, "size": {"w": 1}}, "b": {"html": "text"}}).to_string()),
    ];
    for (name, content) in files {
        let request = table(&folder, &format!("set/{name}"), &content, TableMapping::default());
        assert_eq!(labels(&folder, &request).await, pairs([("a", first), ("b", "text")]), "{content}");
    }
    let bare = table(&folder, "set/t.tsv", "a.png\t\"Yes\", he said\nb.png\t\"open\n", TableMapping::default());
    assert_eq!(labels(&folder, &bare).await, pairs([("a", "\"Yes\", he said"), ("b", "\"open")]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_template_makes_the_paths() {
    let folder = with_images(&["1.jpg", "2.jpg", "3.jpg", "p_007.png", "p_012.png"]);
    let request = |template: &str, first_row| {
        let template = Some(template.into());
        let images = Some(folder.text_path("set"));
        table(
            &folder,
            "t.csv",
            "n,gt\n7,x\n\n12,y\n",
            TableMapping { template, first_row, images, ..TableMapping::default() },
        )
    };
    assert_eq!(labels(&folder, &request("{row}.jpg", None)).await, pairs([("1", "x"), ("2", "y")]));
    assert_eq!(labels(&folder, &request("{row}.jpg", Some(2))).await, pairs([("2", "x"), ("3", "y")]));
    assert_eq!(labels(&folder, &request("p_{N:03}.png", None)).await, pairs([("p_007", "x"), ("p_012", "y")]));

    let seen = preview_table(None, &request("{row}.jpg", Some(3))).await.unwrap();
    assert_eq!(seen.rows, 2);
    assert_eq!(seen.found, 1);
    assert_eq!(seen.missing, 1);
    assert_eq!(seen.first_missing.as_deref(), Some("4.jpg"));
    assert_eq!(seen.first_rows, [["7", "x"], ["12", "y"]]);
    let unknown = preview_table(None, &request("{name}.jpg", None)).await.unwrap().problem.unwrap();
    assert!(unknown.en.contains("no column is called `name`"), "{unknown}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_adds_runs_and_attributes_to_the_samples_that_it_names() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let mapping = columns(&[
        ("A", ColumnRole::Prediction, Some("first")),
        ("3", ColumnRole::Prediction, None),
        ("lang", ColumnRole::Attribute, Some("language")),
    ]);
    let request = table(&folder, "more/t.csv", "file,a,second,lang\ns0,x,y,zh\ns1.png,z,,en\ns9.png,x,y,zh\n", mapping);
    let report = workspace.import("a", &request, &Job::default()).await.unwrap();
    let runs: Vec<_> = report.runs.iter().map(|run| (&*run.name, run.predictions)).collect();
    assert_eq!(report.samples, 2);
    assert_eq!(report.new_samples, 0);
    assert_eq!(runs, vec![("first", 2), ("second", 1)]);
    assert!(has_notice(&report.notices, "match no single sample", "t.csv:4: s9.png"));
    assert!(!has_notice(&report.notices, "missing", ""));
    assert_eq!(json!(workspace.result("s1", "first").await)["prediction"], "z");
    assert_eq!(workspace.ids("attribute.language:zh").await, ["s0"]);
    assert_eq!(workspace.label("s0").await, Some(label(0)));
    assert!(workspace.picture("s0", false).await.is_ok());
    assert_eq!(workspace.import("a", &request, &Job::default()).await.unwrap().changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_row_with_a_known_id_and_another_image_is_a_new_sample() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder.image("other/images/s0.png", 99);
    let namesake = table(&folder, "other/t.csv", "id,image,label\ns0,images/s0.png,another\n", TableMapping::default());
    assert_eq!(workspace.import("a", &namesake, &Job::default()).await.unwrap().new_samples, 1);
    assert_eq!(workspace.label("s0").await, Some(label(0)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_table_is_refused_with_its_line_and_cause() {
    let folder = with_images(&["a.png", "b.png"]);
    let cases = [
        ("image,label,split\r\n\r\na.png,\"open,test\r\nb.png,y,test\r\n", "t.csv:3: a double quote"),
        ("image,label\na.png,\"x, y\"\nb.png,y,z\n", "t.csv:3: the row has more cells"),
        ("image,label\na.png,x\n../secret.txt,y\n", "t.csv:3: `../secret.txt` is no PNG"),
        ("id,label\nq,x\n", "no row names an image"),
        ("one,two\n1,2\n", "none of `one`, `two`"),
        ("image,label\n", "no rows"),
    ];
    for (content, cause) in cases {
        let error = folder
            .import("w.errata", &table(&folder, "set/t.csv", content, TableMapping::default()))
            .await
            .unwrap_err();
        assert!(error.message.en.contains(cause), "{error}");
        assert!(!folder.path("w.errata").exists());
    }
}
