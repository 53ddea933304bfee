//! The built-in judge's marks, findings and reasons.

use errata_metrics::judge::Aspect::{self, *};
use errata_metrics::judge::Finding::{self, *};
use errata_metrics::judge::assess;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

const CODE: &str = r#"def settle(orders, rate):
    # Refunds are counted apart.
    total = 0
    for order in orders:
        if order.state == "paid":
            total += order.amount * rate
        notify(order.owner, "/srv/mail")
    log.info("settled %d", len(orders))
    return round(total, 2)"#;
const CHINESE: &str = "# 读取配置文件并检查端口\n端口被占用时，服务会等待三秒后重试。\nport = read_port(\"服务.toml\")";
const STORY: &str = "Quarterly revenue climbed sharply because customers across every region renewed early, \
    while marketing spent considerably less than planned and shipping became faster throughout autumn.";
const ASPECTS: [Aspect; 6] = [Coverage, Symbols, Indentation, Structure, Order, Noise];
const SEVERE: [Finding; 5] = [Invention, Repetition, NearlyEmpty, Refusal, LinesChanged];

fn marks(label: &str, prediction: &str) -> [u8; 6] {
    let assessment = assess(label, prediction);
    ASPECTS.map(|aspect| assessment.mark(aspect))
}

/// Checks the findings, that `aspect` is within its cap, and that the `unaffected` aspects keep full marks.
#[track_caller]
fn check(label: &str, prediction: &str, findings: &[Finding], (aspect, cap): (Aspect, u8), unaffected: &[Aspect]) {
    let assessment = assess(label, prediction);
    assert_eq!(assessment.findings, findings, "{assessment:?}");
    assert!(assessment.mark(aspect) <= cap, "{assessment:?}");
    assert!(unaffected.iter().all(|&aspect| assessment.mark(aspect) == 10), "{assessment:?}");
}

fn with_lines(change: impl FnOnce(&mut Vec<&str>)) -> String {
    let mut lines = CODE.lines().collect();
    change(&mut lines);
    lines.join("\n")
}

fn flattened() -> String {
    CODE.lines().map(str::trim_start).collect::<Vec<_>>().join("\n")
}

#[test]
fn an_exact_match_has_full_marks_and_no_findings() {
    for text in [CODE, CHINESE, "", "x", "I'm sorry, here is the image ", "```sh\nls\n```", &"again\n".repeat(90)] {
        check(text, text, &[], (Noise, 10), &ASPECTS);
    }
}

#[test]
fn outer_space_line_ends_and_a_few_blank_lines_are_harmless() {
    for same in [format!("\n\n  {CODE} \n"), CODE.replace('\n', " \r\n"), CODE.replacen('\n', "\n\n", 3)] {
        check(CODE, &same, &[], (Noise, 10), &ASPECTS);
        check(&same, CODE, &[], (Noise, 10), &ASPECTS);
    }
    let body = CODE.split_once('\n').unwrap().1;
    check(body, body.trim(), &[], (Noise, 10), &ASPECTS);
    check(CODE, &CODE.replace("    ", "\t"), &[], (Noise, 10), &ASPECTS);
}

#[test]
fn explaining_caps_noise_at_4() {
    let unaffected = [Coverage, Symbols, Indentation, Structure, Order];
    check(CODE, &format!("Here is the text from the image:\n\n{CODE}"), &[Explanation], (Noise, 4), &unaffected);
    check(CODE, &format!("{CODE}\n\nThis code adds up what was paid."), &[Explanation], (Noise, 4), &unaffected);
    check(CHINESE, &format!("以下是图片中的文字：{CHINESE}"), &[Explanation], (Noise, 4), &unaffected);
    let instead = "The image shows a Python function that sums some payments.";
    check(CODE, instead, &[MuchMissing, Explanation, NearlyEmpty], (Noise, 4), &[]);
}

#[test]
fn mostly_invented_text_caps_noise_at_3() {
    for (label, prediction) in
        [(CODE, STORY), (CHINESE, "今天天气晴朗，我们一起去公园散步，然后在湖边吃了一顿丰盛的午餐。")]
    {
        let assessment = assess(label, prediction);
        assert!(assessment.findings.contains(&Invention), "{assessment:?}");
        assert!(assessment.mark(Noise) <= 3, "{assessment:?}");
    }
    check("cargo build --release", &format!("cargo build --release\n{STORY}"), &[Invention], (Noise, 3), &[Coverage]);
}

#[test]
fn garbage_and_window_chrome_are_no_invention() {
    let garbage = assess(CODE, "_,_ |l. ~~ 0_o ,;' t_t__ ]|[ _x_ ,, 1l| \\_/ .:. %_ _r_ -=- ,_n |_| ^^ 7_/ ;; _s_");
    assert!(!garbage.findings.contains(&Invention), "{garbage:?}");
    assert!(garbage.mark(Coverage) <= 2, "{garbage:?}");
    check(CODE, &format!("File Edit View Help\n{CODE}"), &[StrayText], (Noise, 8), &[Coverage, Symbols, Order]);
    let numbered: Vec<_> = (1..).zip(["import os", "import sys"]).map(|(n, line)| format!("{n} {line}")).collect();
    check("import os\nimport sys", &numbered.join("\n"), &[StrayText], (Noise, 9), &[Coverage, Symbols]);
}

#[test]
fn runaway_repetition_caps_noise_at_2() {
    let unaffected = [Coverage, Symbols, Indentation, Order];
    check(CODE, &format!("{CODE}\n").repeat(330), &[Repetition], (Noise, 2), &unaffected);
    check(CODE, &format!("{CODE}\n{CODE}"), &[Repetition], (Noise, 2), &unaffected);
    check(
        CODE,
        &format!("{CODE}{}", "\n    return round(total, 2)".repeat(12)),
        &[Repetition],
        (Noise, 2),
        &unaffected,
    );
    check(CHINESE, &format!("{CHINESE}{}", "！".repeat(2_000)), &[Repetition], (Noise, 2), &unaffected);
}

#[test]
fn a_prediction_stuck_in_a_loop_also_loses_coverage() {
    let stuck = assess(CODE, &format!("def settle(orders, rate):{}", "\n    total = 0".repeat(400)));
    assert!(stuck.findings.contains(&Repetition), "{stuck:?}");
    assert!(stuck.mark(Noise) <= 2, "{stuck:?}");
    assert!(stuck.mark(Coverage) <= 5, "{stuck:?}");
}

#[test]
fn misreading_a_repetitive_label_is_no_repetition() {
    let log = "WARN pool: retrying in 10s\n".repeat(30);
    check(&log, &log.replace("10s", "lOs"), &[NumberMisread], (Symbols, 5), &[Coverage, Order, Noise]);
}

#[test]
fn an_empty_output_or_a_refusal_scores_nothing() {
    let refusals = ["I’m sorry, but I can’t help with that.", "抱歉，我无法识别这张图片中的文字。"];
    for (prediction, finding) in
        [("", NearlyEmpty), (" \n", NearlyEmpty), (refusals[0], Refusal), (refusals[1], Refusal)]
    {
        for label in [CODE, CHINESE, "x"] {
            assert_eq!(marks(label, prediction), [0; 6]);
            assert_eq!(assess(label, prediction).findings, [MuchMissing, finding]);
        }
    }
    assert!(assess(CODE, "def").findings.contains(&NearlyEmpty));
}

#[test]
fn an_apology_in_the_label_is_no_refusal() {
    let label = "错误：抱歉，无法识别该命令";
    check(label, &label.replace('该', "孩"), &[WordMisread], (Symbols, 9), &[Coverage, Noise]);
}

#[test]
fn a_breaking_symbol_caps_symbols_at_7_and_many_at_5() {
    let unaffected = [Coverage, Indentation, Structure, Order, Noise];
    check(CODE, &CODE.replace("rate):", "rate);"), &[SymbolMisread], (Symbols, 7), &unaffected);
    check(CODE, &CODE.replace("+=", "="), &[SymbolMisread], (Symbols, 7), &unaffected);
    check(CODE, &CODE.replace('(', "（"), &[SymbolMisread], (Symbols, 5), &unaffected);
    check(CODE, &CODE.replace("notify", "notlfy"), &[WordMisread], (Symbols, 7), &unaffected);
    check(CODE, &CODE.replace("return round", "returnround"), &[WordMisread], (Symbols, 7), &unaffected);
    check(CODE, &CODE.replace("= 0", "= O"), &[NumberMisread], (Symbols, 7), &unaffected);
    check(CODE, &CODE.replace("/srv/", "/sru/"), &[NumberMisread], (Symbols, 7), &unaffected);
}

#[test]
fn part_of_a_line_dropped_or_added_breaks_it_too() {
    check(CODE, &CODE.replace(" * rate", ""), &[SymbolMisread], (Symbols, 7), &[Order, Noise]);
    check(CODE, &CODE.replace("in orders", "in sorted orders"), &[WordMisread, StrayText], (Symbols, 7), &[Coverage]);
}

#[test]
fn a_slip_in_a_comment_or_in_chinese_prose_costs_little() {
    assert_eq!(marks(CODE, &CODE.replace("Refunds", "Refunda")), [10, 9, 10, 10, 10, 10]);
    assert_eq!(marks(CHINESE, &CHINESE.replace("等待", "等侍")), [10, 9, 10, 10, 10, 10]);
}

#[test]
fn indentation_that_changes_meaning_caps_at_6_and_lost_at_4() {
    let unaffected = [Coverage, Symbols, Order, Noise];
    check(CODE, &CODE.replace("  notify", "      notify"), &[LinesOrIndentation], (Indentation, 6), &unaffected);
    check(CODE, &CODE.replace("    return", "return"), &[LinesOrIndentation], (Indentation, 6), &unaffected);
    check(CODE, &flattened(), &[LinesOrIndentation], (Indentation, 4), &unaffected);
    check("if ok:\n    go()", "if ok:\ngo()", &[LinesOrIndentation], (Indentation, 4), &unaffected);
    assert_eq!(marks(CODE, &CODE.replace("    ", "  ")), [10, 10, 9, 10, 10, 10]);
}

#[test]
fn lost_line_breaks_and_columns_lower_structure() {
    let findings = [LinesOrIndentation, StructureLost];
    let unaffected = [Coverage, Symbols, Order, Noise];
    check(CODE, &flattened().replace('\n', " "), &findings, (Structure, 3), &unaffected);
    let table = "name   type   default\nport   int    8080\nhost   text   localhost";
    check(table, &table.split_whitespace().collect::<Vec<_>>().join("\n"), &findings, (Structure, 5), &unaffected);
    check(
        table,
        "name type default\nport int 8080\nhost text localhost",
        &findings[..1],
        (Indentation, 6),
        &unaffected,
    );
}

#[test]
fn lines_out_of_order_cap_order_at_6_and_are_neither_missing_nor_invented() {
    let unaffected = [Coverage, Symbols, Indentation, Structure, Noise];
    check(CODE, &with_lines(|lines| lines.swap(7, 8)), &[OutOfOrder], (Order, 6), &unaffected);
    check(CODE, &with_lines(|lines| lines.swap(2, 7)), &[OutOfOrder], (Order, 6), &unaffected);
    check(CODE, &with_lines(|lines| lines.reverse()), &[OutOfOrder], (Order, 4), &unaffected);
    check("step 1 done\nstep 2 done", "step 2 done\nstep 1 done", &[OutOfOrder], (Order, 6), &unaffected);
    let misread = with_lines(|lines| lines.swap(2, 7)).replace("log.info", "log,info");
    check(CODE, &misread, &[SymbolMisread, OutOfOrder], (Order, 6), &[Coverage, Noise]);
}

#[test]
fn panes_read_straight_across_are_out_of_order() {
    let label = "Cargo.toml\nREADME.md\nbuild.rs\nlet port = 8080;\nserve(port).await?;\nprintln!(\"stopped\");";
    let across = "Cargo.toml let port = 8080;\nREADME.md serve(port).await?;\nbuild.rs println!(\"stopped\");";
    check(label, across, &[LinesOrIndentation, StructureLost, OutOfOrder], (Order, 6), &[Coverage, Symbols, Noise]);
}

#[test]
fn under_half_the_content_caps_coverage_at_5() {
    let unaffected = [Symbols, Order, Noise];
    check(CODE, &with_lines(|lines| lines.truncate(5)), &[MuchMissing, CutShort], (Coverage, 5), &unaffected);
    let ending = with_lines(|lines| drop(lines.drain(..6)));
    check(CODE, &ending, &[MuchMissing, CommentsChanged], (Coverage, 5), &unaffected);
}

#[test]
fn whole_lines_dropped_added_or_rewritten() {
    check(CODE, &with_lines(|lines| _ = lines.remove(6)), &[LinesChanged], (Coverage, 8), &[Symbols, Order, Noise]);
    let added = with_lines(|lines| lines.insert(3, "    check_currency(rate)"));
    check(CODE, &added, &[StrayText, LinesChanged], (Noise, 8), &[Coverage, Symbols, Order]);
    check(CODE, &with_lines(|lines| _ = lines.remove(1)), &[CommentsChanged], (Coverage, 8), &[Symbols, Noise]);

    let noisy = with_lines(|lines| _ = lines.remove(6)).replace('o', "0");
    assert!(!assess(CODE, &noisy).findings.iter().any(|finding| SEVERE.contains(finding)));
}

#[test]
fn only_a_fence_that_the_label_lacks_is_a_wrapper() {
    let unaffected = [Coverage, Symbols, Indentation, Structure, Order];
    check(CODE, &format!("```python\n{CODE}\n```"), &[Wrapper], (Noise, 7), &unaffected);
    check("ls -la", "`ls -la`", &[Wrapper], (Noise, 7), &unaffected);
    let page = "Install it:\n```sh\nmake install\n```";
    check(page, &page.replace("it:", "it;"), &[SymbolMisread], (Symbols, 7), &[Noise]);
    check(page, &format!("```markdown\n{page}\n```"), &[Wrapper], (Noise, 7), &unaffected);
}

#[test]
fn an_empty_label_wants_an_empty_prediction() {
    assert_eq!(assess("", CODE).mark(Symbols), 1);
    check("", " \n", &[], (Noise, 10), &ASPECTS);
    check("", "|.", &[StrayText], (Noise, 3), &[Coverage]);
    check("", STORY, &[Invention], (Noise, 3), &[Coverage]);
    check("", "There is no text in this image.", &[Explanation], (Noise, 4), &[Coverage]);
}

#[test]
fn the_reason_is_concrete_in_both_languages() {
    let assessment = assess(CODE, &flattened().replace(':', ";"));
    assert_eq!(assessment.reason_en, "3 symbols misread (`:` as `;`); indentation lost on 8 of 9 lines");
    assert_eq!(assessment.reason_zh, "3 处符号识别错误（`:` 识别为 `;`）；9 行中有 8 行缩进丢失");
    assert_eq!(assess(CODE, CODE).reason_en, "Matches the label");
}

#[test]
fn any_two_texts_get_marks_in_range_and_findings_that_agree_with_them() {
    let atoms =
        ["a", "x = 1;", " ", "\t", "\n", "\n", "\r", "```", "`", "# ", "配置", "：", "here is ", "call(it)\n", "12"];
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..5_000 {
        let mut parts: Vec<&str> = (0..rng.random_range(0..40)).map(|_| *atoms.choose(&mut rng).unwrap()).collect();
        let label = parts.concat();
        for _ in 0..rng.random_range(0..8) {
            let at = rng.random_range(0..=parts.len());
            match rng.random_range(0..3) {
                0 => parts.insert(at, atoms.choose(&mut rng).unwrap()),
                1 => parts.rotate_left(at),
                _ => drop(parts.drain(at..parts.len().min(at + 5))),
            }
        }
        let assessment = assess(&label, &parts.concat().repeat(*[1, 1, 1, 5].choose(&mut rng).unwrap()));
        assert!(ASPECTS.iter().all(|&aspect| assessment.mark(aspect) <= 10));
        for (finding, aspect, cap) in
            [(Explanation, Noise, 4), (Invention, Noise, 3), (Repetition, Noise, 2), (OutOfOrder, Order, 6)]
        {
            assert!(!assessment.findings.contains(&finding) || assessment.mark(aspect) <= cap);
        }
        assert_eq!(marks(&label, &label), [10; 6], "{label:?}");
    }
}
