//! The stored forms, pinned to literal values. A failure here means that existing workspaces would be read differently.

use errata_metrics::tally::{Count, Tally};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::*;
use crate::base::json::{from_json, to_json};
use crate::model::{Region, Sample};

/// Asserts that this JSON is read as a `T`, and is written back byte for byte.
#[track_caller]
fn assert_stored<T: Serialize + DeserializeOwned>(json: &str) {
    assert_eq!(to_json(&from_json::<T>(json).unwrap()), json);
}

#[test]
fn each_flag_keeps_its_bit() {
    for (flag, bit) in [
        (Flag::Severe, 1),
        (Flag::Stale, 2),
        (Flag::Overridden, 4),
        (Flag::Missing, 8),
        (Flag::Unpredicted, 16),
        (Flag::Unusable, 32),
        (Flag::Inexact, 64),
        (Flag::Flagged, 128),
        (Flag::Unlabelled, 256),
        (Flag::Incomplete, 512),
        (Flag::Labelled, 1024),
        (Flag::ModelMade, 2048),
        (Flag::Proposed, 4096),
        (Flag::Empty, 8192),
        (Flag::Refusal, 16384),
        (Flag::Loop, 32768),
        (Flag::CutShort, 65536),
    ] {
        assert_eq!(flag_bits([flag]), bit, "{flag:?}");
    }
}

#[test]
fn each_count_keeps_its_position_in_a_tally() {
    use Count::*;
    let counts = [
        Samples, Ned, Labelled, NonEmpty, Chars, Words, CharEdits, WordEdits, Exact, Score, Severe, Usable, Complete,
        Judgeable, Stale, Overridden,
    ];
    let mut tally = Tally::default();
    for (count, value) in counts.into_iter().zip(1..) {
        tally[count] = value;
    }
    assert_eq!(to_json(&tally), "[[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16],{}]");
}

#[test]
fn each_field_keeps_its_name() {
    let key = || "a:b".to_owned();
    for (field, name) in [
        (Field::Image, "image"),
        (Field::Kind, "kind"),
        (Field::Label, "label"),
        (Field::Category, "category"),
        (Field::Difficulty, "difficulty"),
        (Field::Status, "status"),
        (Field::Record, "record"),
        (Field::Origin, "origin"),
        (Field::Declared, "declared"),
        (Field::Sources, "sources"),
        (Field::Reapproved, "reapproved"),
        (Field::Approval, "approval"),
        (Field::Page, "page"),
        (Field::Class, "class"),
        (Field::Outline, "outline"),
        (Field::Rotation, "rotation"),
        (Field::Order, "order"),
        (Field::Ignore, "ignore"),
        (Field::Deleted, "deleted"),
        (Field::Content, "content"),
        (Field::Note, "note"),
        (Field::Prediction, "prediction"),
        (Field::Tags, "tags"),
        (Field::Confirm, "confirm"),
        (Field::Name, "name"),
        (Field::PromptGroup, "prompt_group"),
        (Field::Diagnostic, "diagnostic"),
        (Field::Hidden, "hidden"),
        (Field::PrimaryJudge, "primary_judge"),
        (Field::Surplus, "surplus"),
        (Field::Scheme, "scheme"),
        (Field::SpotCheck, "spot_check"),
        (Field::Private, "private"),
        (Field::Attribute(key()), "attribute:a:b"),
        (Field::Dismissed(key()), "dismissed:a:b"),
        (Field::Proposal(key()), "proposal:a:b"),
        (Field::Checked(key()), "checked:a:b"),
        (Field::Assigned(key()), "assigned:a:b"),
        (Field::SelfCheck(key()), "self_check:a:b"),
        (Field::Verdict(key()), "verdict:a:b"),
        (Field::Mark(key()), "mark:a:b"),
        (Field::Judge(key()), "judge:a:b"),
        (Field::Audit(key()), "audit:a:b"),
        (Field::Waiver(key()), "waiver:a:b"),
        (Field::Prompt(key()), "prompt:a:b"),
        (Field::Version(key()), "version:a:b"),
        (Field::Unknown("later".into()), "later"),
    ] {
        assert_eq!(field.to_string(), name);
        assert_eq!(Field::named(name), field);
    }
}

#[test]
fn each_variant_keeps_its_name() {
    assert_stored::<Vec<BatchKind>>(r#"["import","edit","undo","redo","job"]"#);
    assert_stored::<Vec<Status>>(r#"["unreviewed","approved","rework","rejected"]"#);
    assert_stored::<Vec<Kind>>(r#"["text","code","table","formula","chart","seal","page"]"#);
    assert_stored::<Vec<Decision>>(r#"["pass","fail","doubt"]"#);
    assert_stored::<Origin>(r#""model""#);
    assert_stored::<Vec<SourceFormat>>(concat!(
        r#"["v5","images","omnidocbench","imagefolder","parquet","messages","erniekit","pubtabnet","paddle_label","#,
        r#""paddle_rec","label_studio","labelme","page_xml","alto","icdar","tesstrain","table"]"#,
    ));
    assert_stored::<Vec<FindingKind>>(concat!(
        r#"["missing_image","unreadable_image","changed_image","hash_mismatch","no_label","empty_label","#,
        r#""duplicate_id","duplicate_image","train_overlap","missing_records","surplus_records","mixed_judges","#,
        r#""different_labels","near_duplicate_image","near_train_overlap","self_check"]"#,
    ));
    assert_stored::<Vec<CheckError>>(concat!(
        r#"["region_dropped","region_shifted","regions_overlap","regions_merged","region_split","#,
        r#""wrong_reading_order","wrong_class","characters_misread","text_omitted","wrong_row_or_column","#,
        r#""wrong_span","wrong_cell_text","wrong_formula_symbol","formula_structure_lost","broken_markup","other"]"#,
    ));
}

#[test]
fn a_samples_values_keep_their_json() {
    assert_stored::<ImageRef>(r#"{"root":"r","path":"a/b.png","sha256":"ab"}"#);
    assert_stored::<Record>(r#"{"messages":[{"role":"user"}],"manifest":{"x":1},"test":{}}"#);
    assert_stored::<Declared>(
        r#"{"id":"a","is_id_stated":true,"image_sha256":"ab","annotation_sha256":"cd","is_listed_twice":true}"#,
    );
    assert_stored::<Page>(
        r#"{"file":"f.json","size":[3,4],"regions":["1","2"],"truncated":[["1","2"]],"fields":{},"is_bare":true}"#,
    );
    assert_stored::<SelfCheckResult>(
        r#"{"decision":"fail","error":"text_omitted","reason":"r","correction":"c","model":"m","basis":"ab"}"#,
    );
}

#[test]
fn predictions_and_verdicts_keep_their_json() {
    assert_stored::<Prediction>(r#"{"text":"t","image":null,"fields":{"x":1}}"#);
    assert_stored::<Prediction>(concat!(
        r#"{"text":"t","image":"ab","#,
        r#""regions":[{"class":"text","outline":[[0.5,0.25]],"rotation":90,"content":"c"}],"fields":{}}"#,
    ));
    assert_stored::<Verdict>(concat!(
        r#"{"marks":{"d":7},"tags":["t"],"reason":"r","needs_review":true,"basis":{"label":"a","prediction":"b"},"#,
        r#""recorded":{"ned":0.5,"prediction_chars":3},"fields":{}}"#,
    ));
    assert_stored::<Given<u8>>(r#"{"value":7,"basis":{"label":"a","prediction":"b"}}"#);
    assert_stored::<Confirmation>(r#"{"marks":{"d":7},"tags":[],"basis":{"label":"a","prediction":"b"}}"#);
}

#[test]
fn a_runs_values_keep_their_json() {
    assert_stored::<Judge>(r#"{"model":"m","prompt_version":"v","reasoning":"off"}"#);
    assert_stored::<JudgePrompt>(r#"{"text":"t","system":"s"}"#);
    assert_stored::<Surplus>(r#"{"count":2,"example":"a.png"}"#);
}

#[test]
fn a_judge_keeps_its_key() {
    let judge = Judge { model: "m".into(), prompt_version: "v".into(), reasoning: Some("off".into()) };
    assert_eq!(judge.key(), "m@v+off");
    assert_eq!(Judge::built_in().key(), "rules");
}

#[test]
fn draws_keep_their_json_and_their_order() {
    assert_stored::<LabelDraw>(r#"{"id":"d","seed":1,"population":9,"labels":{"b":"1","a":"2"},"sent_back_before":0}"#);
    assert_stored::<VerdictDraw>(r#"{"seed":1,"population":9,"samples":{"b":false,"a":true}}"#);
}

#[test]
fn a_version_keeps_its_json() {
    assert_stored::<Frozen>(concat!(
        r#"{"version":{"name":"v1","dataset_id":"d","note":"n","author":"a","time":"t","samples":2,"#,
        r#""statements":["LICENSE"]},"heads":["h"],"#,
        r#""findings":[{"kind":"no_label","message":"m","samples":["s"],"waiver":{"reason":"r","author":"a"}}],"#,
        r#""odd_images":{"s":null},"statements":{"LICENSE":"00"},"digest":"ab"}"#,
    ));
}

#[test]
fn a_batch_and_its_source_keep_their_json() {
    assert_stored::<Header>(
        r#"{"id":"b","kind":"edit","author":"a","time":"t","gesture":"g","reason":"","follows":["c"],"edits":1}"#,
    );
    assert_stored::<SourceName>(
        r#"{"path":"p","format":"v5","second_path":null,"options":"o","files":["f"],"is_export":false,"part":1}"#,
    );
}

#[test]
fn local_values_keep_their_json() {
    assert_stored::<Bookmark>(
        r#"{"query":{"queue":"spot_check","filter":{"flags":["stale"]},"sort":"ned","descending":true},"sample":"s"}"#,
    );
    assert_stored::<MissingBatches>(r#"{"partial":{"b":3},"absent":["c"]}"#);
    assert_stored::<PartialDraw>(r#"{"run":"r","field":"audit:d","batch":"b","number":0,"value":"{}"}"#);
    assert_stored::<Additions>(r#"{"approvals":{"s":"ab"},"runs":[["r","g"]]}"#);
}

#[test]
fn a_samples_tally_keeps_its_json() {
    assert_stored::<SampleTally>(concat!(
        r#"{"current":{"category":"c","difficulty":"d","sheet":{"set":[[1],{}],"#,
        r#""states":{"unlabelled":1,"conflicted":1,"approved":1},"#,
        r#""runs":{"r":{"":[[1],{"t":1}]}},"#,
        r#""pages":{"r":{"":[[5,1],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0]]}}}},"original":null}"#,
    ));
}

fn sample_with_a_region() -> Sample {
    let region = Region {
        id: "1".into(),
        class: "title".into(),
        outline: vec![[0.0, 0.0], [4.0, 0.0], [4.0, 2.0]],
        rotation: 90,
        order: Some(1.0),
        content: Some("Hi".into()),
        ..Region::default()
    };
    Sample {
        image: ImageRef { sha256: Some("ab".into()), ..ImageRef::default() },
        label: Some("label".into()),
        regions: [(region.id.clone(), region)].into(),
        ..Sample::default()
    }
}

#[test]
fn an_approval_keeps_its_hash() {
    assert_eq!(
        approval_hash(&sample_with_a_region()),
        "461da5acf88e6fd2300b634458cac92f0e53200a1467157433e979c235133992"
    );
}

#[test]
fn a_self_check_keeps_its_hash() {
    let sample = sample_with_a_region();
    assert_eq!(self_check_hash(&sample, None), "1a763fd114a80744630d66235e922e63e21c2ea81a6ff4a8cfce82b6add9a563");
    assert_eq!(
        self_check_hash(&sample, sample.regions.get("1")),
        "46142073eb585a4c92550568b1e61b7458b9c4d800f9270162667380760289d1"
    );
}

#[test]
fn a_basis_keeps_its_hashes() {
    let prediction: Prediction = from_json(r#"{"text":"read","image":"ab","fields":{}}"#).unwrap();
    let basis = Basis::of(Some("label"), Some(&prediction), Some("ab"));
    assert_eq!(basis.label, "1aca80e8b55c802f7b43740da2990e1b5735bbb323d93eb5ebda8395b04025e2");
    assert_eq!(basis.prediction, "3316348dbadfb7b11c7c2ea235949419e23f9fa898ad2c198f999617912a9925");

    let with_another_image = Basis::of(Some("label"), Some(&prediction), Some("cd"));
    assert_eq!(with_another_image.prediction, "6577b2a340088a687d42040b264fde3dd8c7b8626d7324d6ffd46283ea6c65ec");
}

#[test]
fn dismissals_keep_their_keys() {
    assert_eq!(span_doubt_key("free their salves and go", 11..17, "slaves"), "102fe0855f93feca");
    let change = errata_metrics::span_change::SpanChange::new(11..17, "slaves");
    assert_eq!(change_key("", "free their salves and go", &change), "102fe0855f93feca");
    assert_eq!(change_key("1", "free their salves and go", &change), "44bc91a9ce769cc4");
    assert_eq!(region_doubt_key("1", Some("Hi"), None), "5527444cc1422d7c");

    let check = r#"{"decision":"fail","error":"other","reason":"r","correction":"c","model":"m","basis":"ab"}"#;
    assert_eq!(self_check_key("1", &from_json(check).unwrap()), "beb991384608262c");
}
