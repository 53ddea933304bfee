//! OmniDocBench's pages, as far as scoring reads them.

use std::path::Path;

use errata_metrics::document::page::{Block, Truth};
use serde_json::Value;

pub fn truth(page: &Value) -> Truth {
    let block = |block: &Value| {
        let category = block["category_type"].as_str().unwrap();
        let field = match category {
            "table" => "html",
            "equation_isolated" => "latex",
            _ => "text",
        };
        Block {
            id: block["anno_id"].to_string(),
            category: category.into(),
            order: block["order"].as_f64(),
            ignore: block["ignore"] == true,
            content: block[field].as_str().unwrap_or_default().into(),
        }
    };
    let links =
        page["extra"]["relation"].as_array().unwrap().iter().filter(|link| link["relation_type"] == "truncated");
    Truth {
        blocks: page["layout_dets"].as_array().unwrap().iter().map(block).collect(),
        truncated: links.map(|link| ["source_anno_id", "target_anno_id"].map(|end| link[end].to_string())).collect(),
    }
}

pub fn image_name(page: &Value) -> &str {
    page["page_info"]["image_path"].as_str().unwrap().rsplit('/').next().unwrap()
}

/// Each page with its Markdown from a folder of the cases.
pub fn demo_pages(cases: &Path, predictions: &str) -> Vec<(Value, String)> {
    let pages: Vec<Value> =
        serde_json::from_slice(&std::fs::read(cases.join("pages/OmniDocBench_demo.json")).unwrap()).unwrap();
    let with_markdown = |page: Value| {
        let file = cases.join(predictions).join(image_name(&page)).with_extension("md");
        (page, std::fs::read_to_string(file).unwrap_or_default().replace("\r\n", "\n"))
    };
    pages.into_iter().map(with_markdown).collect()
}
