//! The forms in which texts and formulas are compared.

pub fn undelimit(_latex: &str) -> &str {
    todo!()
}

pub fn untag(_latex: &str) -> String {
    todo!()
}

/// Too long, or unbalanced in braces, environments or delimiters.
pub fn is_malformed(_latex: &str) -> bool {
    todo!()
}

pub fn latex_to_text(_latex: &str) -> String {
    todo!()
}

pub fn inline_to_unicode(_text: &str) -> String {
    todo!()
}

pub fn text(_text: &str) -> String {
    todo!()
}

pub fn formula(_latex: &str) -> String {
    todo!()
}
