//! Statement files: the README, licence, notice, citation and data sheet in which a source says what it is and how it may
//! be used. A release includes them. They are recognised by their exact names.

use std::sync::LazyLock;

use regex::Regex;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(?ix)^(
        ( readme ([._-](en|zh|cn|zh[_-]cn))? | notice | citation | authors | (数据|数据集)?(声明|说明) ) (\.(md|txt|rst|cff|bib))?
      | ( licen[cs]e (-(mit|apache|data|code))? | copying | data[_-]?(sheet|card) | dataset[_-]?card ) (\.(md|txt|rst|pdf))?
    )$";
    Regex::new(names).expect("the pattern is valid")
});
/// The number that freezing adds to a name when several sources have a file of that name.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-\d\d?(\.|$)").expect("the pattern is valid"));

pub(crate) fn is_statement(file_name: &str) -> bool {
    NAME.is_match(file_name)
}

/// As `is_statement`, for the name under which a frozen version stores the file.
pub(crate) fn is_frozen_statement(name: &str) -> bool {
    is_statement(&NUMBER.replace(name, "$1"))
}
