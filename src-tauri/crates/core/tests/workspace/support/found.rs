//! Small folders as people have them, and what an import made of one.

use errata_core::import::PlanRow;

use super::{Folder, TestWorkspace};

/// A folder `set` with these images and text files.
pub fn set_of(images: &[&str], texts: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, shade) in images.iter().zip(0..) {
        folder.scan(&format!("set/{name}"), shade);
    }
    for (name, text) in texts {
        folder.write(&format!("set/{name}"), text);
    }
    folder
}

pub async fn labels(workspace: &TestWorkspace) -> Vec<String> {
    let mut labels = Vec::new();
    for id in workspace.ids("").await {
        labels.push(workspace.label(&id).await.unwrap_or("(none)".into()));
    }
    labels
}

pub fn roles_in(plan: &[PlanRow]) -> Vec<String> {
    plan.iter().map(|row| format!("{:?} {}", row.role, row.path)).collect()
}

/// A PDF whose pages are 200 by 100 points, each with one line of text.
pub fn pdf_of(pages: &[&str]) -> String {
    let kids = String::from_iter((0..pages.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)));
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 200 100]>>", pages.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
    ];
    for text in pages {
        let content = format!("BT /F 20 Tf 20 60 Td ({text}) Tj ET");
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {} 0 R>>",
            objects.len() + 2
        ));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    let (mut body, mut offsets) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", body.len());
        body += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, body.len());
    format!("{body}xref\n0 {size}\n{offsets}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n")
}
