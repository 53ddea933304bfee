//! Which tokens are spellings of the same symbol.

/// The spelling that all equivalent tokens have in common.
pub fn plain(token: &str) -> String {
    let token = synonym(without_size(without_side(token)));
    match [r"\wide", r"\var", r"\string"].iter().find_map(|prefix| token.strip_prefix(prefix)) {
        Some(rest) if rest.starts_with(|initial: char| initial.is_ascii_alphabetic()) => format!(r"\{rest}"),
        Some(rest) => rest.into(),
        None => token.into(),
    }
}

fn without_side(token: &str) -> &str {
    if token.contains("arrow") || token.contains("harpoon") || matches!(token, r"\left<" | r"\right>") {
        return token;
    }
    token.strip_prefix(r"\left").or(token.strip_prefix(r"\right")).unwrap_or(token)
}

fn without_size(token: &str) -> &str {
    let Some(rest) = token.strip_prefix(r"\big").or(token.strip_prefix(r"\Big")) else { return token };
    // Quirk::BigCommandClipped
    let start = rest.rfind('\\').or(rest.char_indices().next_back().map(|(last, _)| last));
    start.map_or("g", |start| &rest[start..])
}

fn synonym(token: &str) -> &str {
    match token {
        r"\dot" | r"\Dot" | r"\cdot" | r"\cdotp" | r"\ldotp" => ".",
        r"\mid" | r"\vert" | r"\lvert" | r"\rvert" => "|",
        r"\Vert" | r"\lVert" | r"\rVert" | r"\parallel" => r"\|",
        r"\rightarrow" => r"\to",
        r"\top" => "T",
        r"\prime" => "'",
        r"\ast" => "*",
        r"\left<" => r"\langle",
        r"\right>" => r"\rangle",
        r"\lbrace" => r"\{",
        r"\rbrace" => r"\}",
        r"\lbrack" => "[",
        r"\rbrack" => "]",
        r"\slash" | r"\blackslash" => "/",
        r"\leq" => r"\le",
        r"\geq" => r"\ge",
        // Quirk::NeDiffersFromNeq
        r"\neq" => r"\not=",
        r"\neg" => r"\lnot",
        r"\colon" => ":",
        r"\Tilde" => r"\tilde",
        r"\Ddot" => r"\ddot",
        r"\Bar" => r"\bar",
        r"\Vec" => r"\vec",
        r"\dag" => r"\dagger",
        r"\ddag" => r"\ddagger",
        r"\textless" | r"\textlangle" => "<",
        r"\textgreater" | r"\textrangle" => ">",
        r"\textbackslash" => "n",
        r"\textunderscore" | r"\=" => "_",
        _ => token,
    }
}
