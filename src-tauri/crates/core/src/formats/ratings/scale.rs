//! The scale of a column of ratings: as it is written, and as it is told from the values.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use crate::base::error::{Error, Result, input_error};
use crate::files::values::number;

const PASS_OR_FAIL: &str = "pass-fail";
const PASSES: [&str; 13] =
    ["pass", "passed", "true", "yes", "y", "ok", "correct", "right", "通过", "合格", "正确", "是", "对"];
const FAILS: [&str; 13] =
    ["fail", "failed", "false", "no", "n", "wrong", "incorrect", "不通过", "未通过", "不合格", "错误", "否", "错"];
/// The tops of the usual scales.
const TOPS: [f64; 4] = [1.0, 5.0, 10.0, 100.0];
/// Fewer values than this may all be low by chance, so they do not show that a scale ends at 1 or at 5.
pub(super) const ENOUGH_VALUES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    PassOrFail,
    Range(f64, f64),
}

/// A rating as its cell has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Written {
    Passed(bool),
    Number(f64),
}

impl Written {
    /// None for an empty cell, and for the usual words for one.
    pub fn read(value: &Value) -> Result<Option<Self>> {
        let text = value.as_str().map(|text| text.trim().to_lowercase());
        let text = text.unwrap_or_else(|| value.to_string());
        let narrow = |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xFEE0) as u8) } else { c };
        let text: String = text.chars().map(narrow).collect();
        let out_of = || {
            let (part, whole) = text.split_once('/')?;
            Some(number(&part.into())? / number(&whole.into()).filter(|whole| *whole > 0.0)?)
        };
        let with_a_point = || text.trim_end_matches('%').trim().replacen(',', ".", 1).into();
        if ["", "null", "none", "nan", "na", "n/a", "-"].contains(&&*text) {
            Ok(None)
        } else if let Some(number) = number(value).or_else(|| number(&with_a_point())).or_else(out_of) {
            Ok(Some(Self::Number(number)))
        } else if PASSES.contains(&&*text) || FAILS.contains(&&*text) {
            Ok(Some(Self::Passed(PASSES.contains(&&*text))))
        } else {
            let shown: String = text.chars().take(40).collect();
            Err(input_error!(
                "`{shown}` is no rating. Give a number, or `pass` or `fail`.",
                "`{shown}` 不是评分。请填写数字，或 `pass`、`fail`。"
            ))
        }
    }
}

impl Scale {
    /// The rating as a fraction of the scale.
    pub fn fraction(self, written: Written) -> Result<f64> {
        match (self, written) {
            (Self::PassOrFail | Self::Range(0.0, 1.0), Written::Passed(passed)) => Ok(f64::from(u8::from(passed))),
            (Self::PassOrFail, Written::Number(number @ (0.0 | 1.0))) => Ok(number),
            (Self::Range(low, high), Written::Number(number)) if (low..=high).contains(&number) => {
                Ok((number - low) / (high - low))
            }
            _ => Err(input_error!(
                "the rating {written} is not on the scale {self}. Correct it, or give the right scale.",
                "评分 {written} 不在 {self} 的范围内。请修正，或指定正确的评分范围。"
            )),
        }
    }

    /// The usual scale that fits these values. None if they leave it open. A few values above a scale are taken for
    /// slips, which `fraction` then refuses, so that one slip cannot shrink all the other ratings.
    pub fn of(values: &[Written]) -> Option<Self> {
        let as_number = |value: &Written| if let Written::Number(number) = value { Some(*number) } else { None };
        let numbers = Vec::from_iter(values.iter().filter_map(as_number));
        if 2 * numbers.len() < values.len() {
            return Some(Self::PassOrFail);
        }
        let holds_most = |top: &f64| 10 * numbers.iter().filter(|number| *number > top).count() < numbers.len();
        let has_fractions = numbers.iter().any(|number| number.fract() != 0.0);
        let is_enough = numbers.len() >= ENOUGH_VALUES;
        match TOPS.into_iter().find(holds_most)? {
            1.0 => (is_enough || has_fractions).then_some(Self::Range(0.0, 1.0)),
            // Ratings that stop at 3 or 4, or that start at 0, may be on any of several scales.
            5.0 => (is_enough && numbers.contains(&5.0) && !numbers.contains(&0.0)).then_some(Self::Range(1.0, 5.0)),
            // Ratings that stop well short of 10 or of 100 may be out of 7, or out of 20.
            top => numbers.iter().any(|number| *number > 0.7 * top).then_some(Self::Range(0.0, top)),
        }
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let written = written.trim().to_lowercase();
        let range = || {
            let (low, high) = written.rsplit_once(['-', '–', '~'])?;
            let [low, high] = [number(&low.into())?, number(&high.into())?];
            (low < high).then_some(Self::Range(low, high))
        };
        (written == PASS_OR_FAIL).then_some(Self::PassOrFail).or_else(range).ok_or_else(|| {
            input_error!(
                "`{written}` is no scale. Write the worst rating and the best, as in 1-5, or `{PASS_OR_FAIL}`.",
                "`{written}` 不是评分范围。请写出最低分和最高分（如 1-5），或 `{PASS_OR_FAIL}`。"
            )
        })
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::PassOrFail => out.write_str(PASS_OR_FAIL),
            Self::Range(low, high) => write!(out, "{low}-{high}"),
        }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Passed(passed) => out.write_str(if *passed { PASSES[0] } else { FAILS[0] }),
            Self::Number(number) => write!(out, "{number}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(numbers: &[f64], times: usize) -> Option<String> {
        Scale::of(&Vec::from_iter(numbers.repeat(times).into_iter().map(Written::Number))).map(|it| it.to_string())
    }

    #[test]
    fn a_scale_is_told_only_where_the_values_show_it() {
        assert_eq!(told(&[0.2, 0.9], 1).unwrap(), "0-1");
        assert_eq!(told(&[0.0, 1.0], 10).unwrap(), "0-1");
        assert_eq!(told(&[1.0, 3.0, 5.0], 10).unwrap(), "1-5");
        assert_eq!(told(&[2.0, 9.0], 1).unwrap(), "0-10");
        assert_eq!(told(&[2.0, 85.0], 1).unwrap(), "0-100");
        for (open, times) in
            [([1.0, 5.0], 2), ([1.0, 1.0], 2), ([0.0, 5.0], 20), ([1.0, 4.0], 20), ([1.0, 7.0], 20), ([0.0, 500.0], 20)]
        {
            assert_eq!(told(&open, times), None, "{open:?}");
        }
    }

    #[test]
    fn one_slip_is_refused_and_does_not_change_the_scale() {
        let numbers = [vec![8.0; 30], vec![88.0]].concat();
        assert_eq!(told(&numbers, 1).unwrap(), "0-10");
        assert!(Scale::Range(0.0, 10.0).fraction(Written::Number(88.0)).is_err());
    }

    #[test]
    fn cells_are_read_as_people_write_them() {
        let read = |text: &str| Written::read(&text.into()).unwrap();
        assert_eq!([read(" 0,75"), read("0.75"), read("0.75 %"), read("３/4")], [Some(Written::Number(0.75)); 4]);
        assert_eq!([read("PASS"), read("不通过")], [true, false].map(|passed| Some(Written::Passed(passed))));
        assert_eq!([read(" "), read("N/A")], [None; 2]);
        assert_eq!("-2-2".parse::<Scale>().unwrap().fraction(Written::Number(1.0)).unwrap(), 0.75);
    }
}
