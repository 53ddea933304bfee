//! Fuzzing of what models and people write: tables, formulas, pages, layouts, replies, filters and edit lines.

use std::path::Path;
use std::sync::{Arc, Mutex};

use errata_core::edits::read_edit_lines;
use errata_core::inference::{JudgeTask, Task};
use errata_core::review::Query;
use errata_core::{Job, pages};
use errata_metrics::document::page::{Block, MatchKind, Truth, quirk_costs};
use errata_metrics::document::single::similarity;
use errata_metrics::document::table::GridChange;
use errata_metrics::document::{cdm, layout, normalise};
use errata_metrics::{api, diff, judge, three_way};
use errata_synth::render::{Class, ContentKind, Label};
use serde_json::json;

use super::{assert_not_a_storage_error, fuzz_text};
use crate::support::mock_server::{MockServer, reply};
use crate::support::*;

const TABLES: &[&str] = &[
    r#"<table border="1"><caption>T</caption><thead><tr><th colspan="2">名 &amp; <b>a</b></th></tr></thead><tbody><tr><td rowspan=2>$x^2$</td><td>1<br/>&#x41;&#66;</td></tr><tr><td><sup>2</sup><!-- c --></td></tr></tbody></table>"#,
    "<html><body><table><tr><td><table><tr><td>in</td></tr></table><td colspan='3' style='a'><math alttext='x'><mi>x</mi></math><tr><td><span>\\(y\\)</span><![CDATA[z]]><script>1<2</script></table>",
    "<fcel>a<lcel><fcel>值<nl><ucel><xcel><ecel><nl><fcel>$1$<fcel>2 < 3<ucel><nl>",
    "| a | b \\| c |\n|:--|--:|\n| **1** | $x|y$ |\n| 二 |  |\n",
];
const FORMULAS: &[&str] = &[
    r"$$\frac{a_1^{2}}{\sqrt[3]{b'}} + \left( \sum\limits_{i=0}^n \hat{x}_i \middle| \mathbf{y} \right) \tag{1}$$",
    r"\[\begin{array}{c|l} 1 & \text{值 $a$} \\[2pt] \hline \multicolumn{2}{c}{\overline{z}} \end{array}\]",
    r"\begin{aligned} f(x) &= \begin{cases} 1 & x \not\in A \\ {a \over b} \end{cases} \\ &\xrightarrow[u]{v} \binom{n}{k} \end{aligned}",
    r"\(\operatorname{tr}\big[\underbrace{\color{red}{a}\hspace{2em}\kern-3pt b}_{\substack{i\\j}}\big] \phantom{x} \textcircled{1} \stackrel{?}{=} \begin{pmatrix}1&0\end{pmatrix}\) % c",
    r"\boxed{\rule{1em}{2pt} \genfrac{(}{)}{0pt}{}{a}{b} \overset{\sim}{\rm d} \ce{H2O} \raisebox{1ex}{\'e} \newcommand{\a}[1]{#1#1}\a{x} \verb|y|}",
];
const PROSE: &str = "# 标题 1\n\nSome **bold** text with $a_1$ and \\(\\alpha\\)，以及 ①.\n\n![x](a.png)\n\n```py\nif a:\n\treturn 1\n```\n\n- item\n";
const LATEX_TABLE: &str = r"\begin{tabular}{cc} a & \textbf{b} \\ \hline 1 & 2 \end{tabular}";

fn draw(content_kind: ContentKind, markup: &str) {
    let class = Class { id: "c".into(), name: "c".into(), kind: content_kind };
    let _ = Label::Content { class, markup: markup.into(), aspect: None }.draw();
}

fn assert_fraction(score: f64) {
    assert!((0.0..=1.0).contains(&score), "{score}");
}

#[tokio::test]
async fn tables() {
    fuzz_text("tables", 300, TABLES, async |seed, table| {
        assert_fraction(similarity(MatchKind::Table, seed, table));
        let _ = pages::compare_tables(table, seed);
        for change in [
            GridChange::InsertColumn { before: 1 },
            GridChange::RemoveRows { from: 0, to: 0 },
            GridChange::Merge { from: [0, 1], to: [1, 1] },
            GridChange::Split { row: 0, column: 0 },
        ] {
            let _ = pages::change_table(table, &change);
        }
    })
    .await;
}

#[tokio::test]
async fn formulas() {
    fuzz_text("formulas", 300, FORMULAS, async |seed, formula| {
        assert_fraction(cdm::page_cdm(seed, formula).0);
        cdm::explain(formula, seed);
        normalise::formula(formula);
        normalise::latex_to_text(formula);
    })
    .await;
}

#[tokio::test]
async fn drawn_labels() {
    fuzz_text("drawn", 20, &[TABLES, FORMULAS, &[PROSE]].concat(), async |seed, markup| match seed {
        PROSE => draw(ContentKind::Prose, markup),
        _ if TABLES.contains(&seed) => draw(ContentKind::Table, markup),
        _ => draw(ContentKind::Formula, markup),
    })
    .await;
}

#[tokio::test]
async fn markdown_pages() {
    let parts = |index: usize| [PROSE, FORMULAS[index], TABLES[index], LATEX_TABLE];
    let pages = [0, 1, 2, 3].map(|index| parts(index).join("\n\n"));
    let truth = |text: &str| {
        let contents =
            [("title", "标题 1"), ("text_block", text), ("equation_isolated", FORMULAS[2]), ("table", TABLES[0])];
        let block = |((category, content), order): ((&str, &str), u8)| Block {
            id: order.to_string(),
            category: category.into(),
            order: Some(order.into()),
            ignore: false,
            content: content.into(),
        };
        Truth { blocks: contents.into_iter().zip(1..).map(block).collect(), truncated: Vec::new() }
    };
    fuzz_text("pages", 100, &pages.each_ref().map(String::as_str), async |seed, page| {
        for (truth, page) in [(truth(PROSE), page), (truth(page), seed)] {
            let score = api::page(&truth, page);
            if let Some(distance) = score.figures.text_edit {
                assert_fraction(distance);
            }
            quirk_costs(&truth, page, &score);
        }
    })
    .await;
}

#[tokio::test]
async fn layout_lines() {
    let lines =
        "<box:10 20 500 90><label:title><up>\n<box:0 100 900 110 950 600 400 300 5 1000><label:table><left>\r\n";
    fuzz_text("layouts", 300, &[lines], async |seed, lines| {
        let [ours, theirs] = [seed, lines].map(|lines| layout::read_lines(lines).0);
        assert_eq!(layout::read_lines(&layout::write_lines(&theirs)).0.len(), theirs.len());
        let [ours, theirs] = [&ours, &theirs].map(|blocks| Vec::from_iter(blocks.iter().map(|block| &*block.outline)));
        assert!(layout::match_layouts(&ours, &theirs).score.is_finite());
    })
    .await;
}

#[tokio::test]
async fn predictions() {
    let framed = format!("Sure, here is the text:\n```\n{}```\n<think>抱歉</think>", label(1));
    fuzz_text("predictions", 200, &[PROSE, &label(1), &framed, TABLES[3]], async |seed, text| {
        judge::assess(seed, text);
        judge::assess(text, seed);
        diff::diff(seed, text);
        assert_eq!(three_way::three_way(seed, seed, text).as_deref(), Some(text));
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn judge_replies() {
    let verdict = json!({"dimension_scores": marks([9; 6]), "error_tags": ["other"], "brief_reason": "字 {\"a\": 1}"});
    let replies = [verdict.to_string(), format!("<think>{{\"a\": 1}}</think>\n```json\n{verdict:#}\n```")];
    let folder = Folder::with_set(1);
    let next_reply = Arc::new(Mutex::new(replies[1].clone()));
    let workspace = folder.open("set").await;
    let for_server = next_reply.clone();
    let server = MockServer::start(move |_, _| reply(for_server.lock().unwrap().clone()));
    let request = server.request("m", Task::Judge(JudgeTask { run: "a".into(), ..JudgeTask::default() }));
    assert!(workspace.try_call(&request, None, &Job::default()).await.unwrap().verdict.is_some());
    fuzz_text("replies", 30, &replies.each_ref().map(String::as_str), async |_, text| {
        *next_reply.lock().unwrap() = text.into();
        let trial = workspace.try_call(&request, None, &Job::default()).await.unwrap();
        assert_ne!(trial.verdict.is_some(), trial.problem.is_some());
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn filters() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let filters = [
        r#"category:P01,P02 run:"a" is:severe,stale score:10..60 配置 tag:other"#,
        r#"id:s1 status:approved attribute.主题：深色 label:"a ""b""" difficulty:hard prediction:%_\ judge:j"#,
    ];
    fuzz_text("filters", 200, &filters, async |_, written| {
        let Ok(filter) = written.parse() else { return };
        if let Err(error) = workspace.list(&Query { filter, ..Query::default() }, &Job::default()).await {
            assert_not_a_storage_error(error);
        }
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn edit_lines() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let lines = [
        json!({"sample": "s1", "label": "a\r\n字", "status": "approved", "category": "P03", "attributes": {"k": ["v", "w"]}}),
        json!({"sample": "s2", "run": "a", "dimension_scores": {SYMBOLS: 3}, "error_tags": [], "confirm": true, "note": "n"}),
        json!({"sample": "s0", "region": "r", "class": "table", "outline": [0, 0, 3, 2], "content": TABLES[2], "order": 1, "rotation": 90}),
    ];
    fuzz_text("edits", 100, &lines.map(|line| line.to_string()).each_ref().map(String::as_str), async |_, line| {
        let Ok(lines) = read_edit_lines(line.as_bytes(), Path::new("edits")) else { return };
        if let Err(error) = workspace.edit("a", &lines, Default::default(), &Job::default()).await {
            assert_not_a_storage_error(error);
        }
    })
    .await;
    workspace.verify().await.unwrap();
}
