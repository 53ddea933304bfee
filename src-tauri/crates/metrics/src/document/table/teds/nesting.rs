//! Which tags close which, in libxml2 2.9.

pub fn is_void(name: &str) -> bool {
    ["area", "base", "basefont", "br", "col", "frame", "hr", "img", "input", "isindex", "link", "meta", "param"]
        .contains(&name)
}

/// Whether a start tag closes the innermost open element.
pub fn start_closes(start: &str, innermost: &str) -> bool {
    let closers = match innermost {
        "td" | "th" => "td th tr tbody tfoot",
        "tr" => "tr tbody tfoot",
        "thead" | "tbody" => "tbody tfoot",
        "tfoot" => "tbody",
        "caption" => "col colgroup tbody tfoot thead tr",
        "colgroup" => "colgroup tbody tfoot thead tr",
        "a" => "a fieldset table td th",
        "b" | "i" => "center p td th",
        "u" => "p td th",
        "font" => "center td th",
        "span" => "td th",
        "big" | "s" | "small" | "strike" | "tt" => "p",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "fieldset form li p table",
        "address" => "dd dl dt form li ul",
        "dir" | "menu" => "dd dl dt form ul",
        "listing" | "pre" | "xmp" => "dd dl dt fieldset form li table ul",
        "dd" => "dt",
        "dl" => "form li",
        "dt" => "dd dl",
        "form" => "form",
        "legend" => "fieldset",
        "li" => "li",
        "ol" => "form ul",
        "ul" => "address form menu ol pre",
        "option" => "optgroup option",
        "p" => {
            "address blockquote caption center col colgroup dd dir div dl dt fieldset form frameset h1 h2 h3 h4 h5 h6 \
             hr li listing menu ol p pre table tbody td tfoot th title tr ul xmp"
        }
        _ => return false,
    };
    closers.split(' ').any(|closer| closer == start)
}

/// An element's rank. An end tag cannot close an element of a higher rank than its own.
pub fn rank(name: &str) -> u8 {
    match name {
        "div" => 1,
        "td" | "th" => 2,
        "tr" => 3,
        "thead" | "tbody" | "tfoot" => 4,
        "table" => 5,
        _ => 0,
    }
}
