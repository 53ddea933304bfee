//! Generates a Benchmark v5 folder of any size, with labels of about 1,000 characters and judged runs.
//!
//! A sample depends on its number alone, so a larger set extends a smaller one.

use std::fs::{File, create_dir_all};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value, json};

use crate::Result;

/// For each run in turn, the largest fraction of a label's characters that it misreads.
const MISREAD: [f64; 8] = [0.024, 0.04, 0.056, 0.13, 0.026, 0.042, 0.058, 0.132];
const WORDS: [&str; 14] = [
    "limit", "node", "queue", "offset", "0xFF", "il1", "parse", "buffer", "row_id", "host", "数据", "超时", "naïve",
    "✓",
];
const DIMENSIONS: [&str; 6] = [
    "content_coverage_0_10",
    "symbol_accuracy_0_10",
    "indentation_alignment_0_10",
    "structure_format_0_10",
    "reading_region_order_0_10",
    "noise_and_usability_0_10",
];
const TAGS: [&str; 8] = [
    "wrong_code_symbol",
    "wrong_number_or_path",
    "bad_line_break_or_indent",
    "extra_ui_text",
    "missing_major_text",
    "truncated_output",
    "hallucinated_text",
    "repeated_output",
];

struct Sample {
    id: String,
    category: String,
    difficulty: &'static str,
    label: String,
}

impl Sample {
    fn numbered(number: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(number);
        let length = rng.random_range(300..1700);
        let mut label = String::new();
        while label.len() < length {
            let [a, b] = [(); 2].map(|()| WORDS[rng.random_range(..WORDS.len())]);
            let n = rng.random_range(0..1000);
            label += &match rng.random_range(0..5) {
                0 => format!("fn {a}({b}: &str) -> u{n} {{\n"),
                1 => format!("    let {a} = {b}[{n}];\n"),
                2 => format!("\twhile {a} < {n} && !{b} {{}}\n"),
                3 => format!("D:\\build\\{a}.c({n}): \"{b}\" E0{n}\n"),
                _ => format!("  - {a}: {n}  // {b}\n"),
            };
        }
        let difficulty = ["simple", "medium", "medium", "hard"][rng.random_range(0..4)];
        Self { id: format!("s{number:06}"), category: format!("P0{}", rng.random_range(1..=9)), difficulty, label }
    }

    fn image(&self) -> String {
        format!("images/{}/{}/{}.png", self.difficulty, self.category, self.id)
    }
}

/// Writes random noise, so that validation finds no two images alike.
fn write_image(file: &Path, rng: &mut ChaCha8Rng) -> Result<()> {
    create_dir_all(file.parent().ok_or("an image has no folder")?)?;
    Ok(image::GrayImage::from_fn(48, 24, |_, _| image::Luma([rng.random()])).save(file)?)
}

fn prediction(label: &str, misread: f64, rng: &mut ChaCha8Rng) -> String {
    match rng.random_range(0..100) {
        0 => return String::new(),
        1..=4 => return label.repeat(3),
        _ => {}
    }
    let rate = rng.random_range(0.0..misread);
    let mut text = String::new();
    for c in label.chars() {
        match rng.random_bool(rate) {
            true => text.extend(["", "1", "O", " ", "；", "vv"].choose(rng).copied()),
            false => text.push(c),
        }
    }
    text
}

fn verdict(image: &str, model: &str, misread: f64, rng: &mut ChaCha8Rng) -> Value {
    let lowest = (9.0 - 55.0 * misread) as u8;
    let marks: Map<String, Value> =
        DIMENSIONS.iter().map(|&id| (id.into(), rng.random_range(lowest..=10).into())).collect();
    let tags: Vec<&str> = TAGS.into_iter().filter(|_| rng.random_bool(3.0 * misread)).collect();
    json!({
        "image": image, "source_model": model, "dimension_scores": marks, "error_tags": tags,
        "score_0_100": marks.values().filter_map(Value::as_u64).sum::<u64>() * 10 / 6, "grade": "B",
        "subjective_adjustment_m5_p4": 0.0, "needs_human_review": rng.random_bool(0.05),
        "brief_reason": "drawn at random", "judge_model": "no-judge", "judge_prompt_version": "dev_ocr_judge_v5_compat",
    })
}

fn create(file: &Path) -> Result<BufWriter<File>> {
    create_dir_all(file.parent().ok_or("a file has no folder")?)?;
    Ok(BufWriter::new(File::create(file)?))
}

fn write_run(folder: &Path, run: usize, mut numbers: Vec<u64>) -> Result<()> {
    let model = format!("model-{run}");
    let misread = MISREAD[run % MISREAD.len()];
    let folder = folder.join("runs").join(&model);
    let mut predictions = create(&folder.join("predictions.jsonl"))?;
    let mut verdicts = create(&folder.join("judge.jsonl"))?;
    // Answers arrive in any order.
    numbers.shuffle(&mut ChaCha8Rng::seed_from_u64(run as u64));
    for number in numbers {
        let sample = Sample::numbered(number);
        let rng = &mut ChaCha8Rng::seed_from_u64(number);
        rng.set_stream(1 + run as u64);
        let image = format!("./测试集/{}", sample.image());
        let prediction = prediction(&sample.label, misread, rng);
        let line = json!({
            "image": image, "prompt": "<image>OCR:", "label": sample.label, "prediction": prediction, "model": model,
        });
        writeln!(predictions, "{line}")?;
        writeln!(verdicts, "{}", verdict(&image, &model, misread, rng))?;
    }
    Ok(predictions.flush().and(verdicts.flush())?)
}

pub fn write(folder: &Path, numbers: Range<u64>, runs: usize) -> Result<()> {
    let set = folder.join("测试集");
    let mut manifest = create(&set.join("manifest.jsonl"))?;
    let mut tests = create(&folder.join("test.jsonl"))?;
    for number in numbers.clone() {
        let sample = Sample::numbered(number);
        let image = sample.image();
        write_image(&set.join(&image), &mut ChaCha8Rng::seed_from_u64(number))?;
        let Sample { id, category, difficulty, label } = sample;
        let listed = json!({"id": id, "image": image, "primary_category": category, "difficulty_level": difficulty});
        writeln!(manifest, "{listed}")?;
        let messages = json!([{"role": "user", "content": "<image>OCR:"}, {"role": "assistant", "content": label}]);
        writeln!(tests, "{}", json!({"images": [format!("./测试集/{image}")], "messages": messages}))?;
    }
    manifest.flush().and(tests.flush())?;
    (0..runs).try_for_each(|run| write_run(folder, run, numbers.clone().collect()))
}
