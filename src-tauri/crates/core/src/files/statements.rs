//! The files in which a source says what it is and how it may be used. A release takes them by their exact names.

use std::sync::LazyLock;

use regex::Regex;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(?ix)^(
        ( readme ([._-](en|zh|cn|zh[_-]cn))? | notice | citation | authors | (数据|数据集)?(声明|说明) ) (\.(md|txt|rst|cff|bib))?
      | ( licen[cs]e (-(mit|apache|data|code))? | copying | data[_-]?(sheet|card) | dataset[_-]?card ) (\.(md|txt|rst|pdf))?
    )$";
    Regex::new(names).expect("the pattern is valid")
});
/// A freeze numbers the files of one name that several sources have.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-\d\d?(\.|$)").expect("the pattern is valid"));

pub(crate) fn is_statement(file_name: &str) -> bool {
    NAME.is_match(file_name)
}

/// The same for the name that a frozen version keeps a file under.
pub(crate) fn is_frozen_statement(name: &str) -> bool {
    is_statement(&NUMBER.replace(name, "$1"))
}
