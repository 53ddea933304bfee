//! Test cases for a checker model: a label that is damaged or left alone, its rendering, and the right answer about it.

use errata_synth::damage::{Damage, Damaged};
use errata_synth::render::{Class, Element, Label, Rendering};
use image::DynamicImage;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::rendering::{class_of, class_of_kind, label_of, no_font, unreadable};
use super::{LabelPart, Preview, check_answer, original};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::message::Localised;
use crate::model::scheme::Scheme;
use crate::model::stored::CheckError;
use crate::model::{Kind, Region, Sample, parts};
use crate::store::Workspace;

pub(crate) struct Case {
    /// `element`, `class` and `label` describe the label after any damage. For a layout, the last two are empty.
    pub element: Element,
    pub class: String,
    pub label: String,
    pub damage: Option<Damage>,
    /// The checker's right reply.
    pub answer: String,
    pub original: DynamicImage,
    pub rendering: DynamicImage,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct DamageRequest {
    pub part: LabelPart,
    /// If none is given, the seed chooses one.
    pub damage: Option<Damage>,
    pub seed: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DamagePreview {
    pub name: Localised,
    pub rendering: Preview,
    pub answer: String,
}

/// One part of a sample that can be drawn.
#[derive(Clone, Debug, Serialize, TS)]
pub struct DrawnPart {
    pub region: Option<String>,
    /// None for the sample itself, or its layout.
    pub class: Option<Localised>,
    pub element: Element,
    pub damages: Vec<(Damage, Localised)>,
}

impl From<Damage> for CheckError {
    fn from(damage: Damage) -> Self {
        serde_json::to_value(damage).and_then(serde_json::from_value).expect("each damage has its error's name")
    }
}

/// The random numbers for one case. `number` tells apart the several cases of one part.
pub(super) fn rng_for(seed: u32, id: &str, region: Option<&Region>, number: usize) -> ChaCha8Rng {
    let region = region.map_or("", |region| &region.id);
    ChaCha8Rng::from_seed(Sha256::digest(format!("{seed}\n{number}\n{id}\n{region}")).into())
}

/// The wrong classes that damage may give a label. Code is not among them for a sample of the kind `text`, which may well be
/// code.
fn wrong_classes(scheme: &Scheme, sample: &Sample) -> Vec<Class> {
    let of_pages = |id: &String| class_of(scheme, &Region { class: id.clone(), ..Region::default() });
    match sample.kind {
        Kind::Page => scheme.classes.iter().map(|class| of_pages(&class.id)).collect(),
        Kind::Formula => vec![class_of_kind(Kind::Text)],
        _ => vec![class_of_kind(Kind::Formula)],
    }
}

/// Damages a label in a random one of the ways that can change it. `clean` is its rendering.
fn damaged(
    label: &Label,
    clean: &Rendering,
    damages: &[Damage],
    classes: &[Class],
    rng: &mut ChaCha8Rng,
) -> Result<Damaged> {
    let mut damages = damages.to_vec();
    damages.shuffle(rng);
    let damaged = damages.into_iter().find_map(|damage| damage.apply(label, clean, classes, rng));
    damaged.ok_or_else(|| {
        input_error!("the label has nothing that this damage could change.", "该标注中没有可供制造此类错误的内容。")
    })
}

fn answer_to(damaged: &Damaged, right: &Label) -> String {
    let correction = match right {
        Label::Content { markup, .. } if damaged.damage != Damage::WrongClass => Some(markup.as_str()),
        _ => None,
    };
    check_answer(Some((damaged.damage.into(), &damaged.reason, correction)))
}

/// Makes a case of a sample or one of its regions. It fails if the undamaged label cannot be drawn without fault, since the
/// right answer would then be unknown.
pub(super) fn draw_case(
    scheme: &Scheme,
    sample: &Sample,
    region: Option<&Region>,
    image: &DynamicImage,
    is_clean: bool,
    rng: &mut ChaCha8Rng,
) -> Result<Case> {
    let original = original(image, region)?;
    let right = label_of(scheme, sample, region)?;
    let clean = right.draw()?;
    if clean.is_broken || !clean.missing.is_empty() {
        let message = if clean.is_broken { unreadable() } else { no_font() };
        return Err(Error { code: ErrorCode::BadInput, message });
    }
    let (answer, damage, label, rendering) = if is_clean {
        (check_answer(None), None, right, clean)
    } else {
        let damaged = damaged(&right, &clean, Damage::of(right.element()), &wrong_classes(scheme, sample), rng)?;
        (answer_to(&damaged, &right), Some(damaged.damage), damaged.label, damaged.rendering)
    };
    let element = label.element();
    let (class, label) = match label {
        Label::Content { class, markup, .. } => (class.id, markup),
        Label::Layout { .. } => Default::default(),
    };
    Ok(Case { element, class, label, damage, answer, original, rendering: rendering.image.into() })
}

/// As `draw_case`, but the seed decides whether the label is damaged, and how.
pub(crate) fn case(
    scheme: &Scheme,
    id: &str,
    sample: &Sample,
    region: Option<&Region>,
    image: &DynamicImage,
    seed: u32,
    clean_fraction: f64,
) -> Result<Case> {
    let mut rng = rng_for(seed, id, region, 0);
    let is_clean = rng.random::<f64>() < clean_fraction;
    draw_case(scheme, sample, region, image, is_clean, &mut rng)
}

impl Workspace {
    /// The parts of a sample that can be drawn, each with the ways in which it can be damaged.
    pub async fn drawn_parts(&self, id: &str) -> Result<Vec<DrawnPart>> {
        let (catalog, sample, _) = self.sample_to_draw(id).await?;
        let scheme = catalog.scheme();
        let class_name = |region: &Region| {
            let known = scheme.classes.iter().find(|class| class.id == region.class);
            known.map_or_else(|| Localised::same(&region.class), |class| class.name.clone())
        };
        let described = |region: Option<&Region>| {
            let element = label_of(scheme, &sample, region)?.element();
            let damages = Damage::of(element).iter().map(|&damage| (damage, CheckError::from(damage).name())).collect();
            Ok(DrawnPart {
                region: region.map(|region| region.id.clone()),
                class: region.map(class_name),
                element,
                damages,
            })
        };
        parts(&sample).into_iter().map(described).collect()
    }

    pub async fn preview_damage(&self, DamageRequest { part, damage, seed }: &DamageRequest) -> Result<DamagePreview> {
        let (catalog, sample, _) = self.sample_to_draw(&part.sample).await?;
        block_in_place(|| {
            let scheme = catalog.scheme();
            let region = part.region_of(&sample)?;
            let right = label_of(scheme, &sample, region)?;
            let damages = if damage.is_some() { damage.as_slice() } else { Damage::of(right.element()) };
            let mut rng = rng_for(*seed, &part.sample, region, 0);
            let damaged = damaged(&right, &right.draw()?, damages, &wrong_classes(scheme, &sample), &mut rng)?;
            Ok(DamagePreview {
                name: CheckError::from(damaged.damage).name(),
                answer: answer_to(&damaged, &right),
                rendering: Preview::of(damaged.rendering.image.into())?,
            })
        })
    }
}
