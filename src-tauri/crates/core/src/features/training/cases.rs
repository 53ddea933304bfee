//! A label, damaged or left alone, as a checker sees it and with what the checker should answer.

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
    /// This, `class` and `label` are those of the label as it is drawn. A layout has no class and no label.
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
    /// None leaves it to the seed.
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

/// `turn` tells apart the several cases of one part.
pub(super) fn rng_for(seed: u32, id: &str, region: Option<&Region>, turn: usize) -> ChaCha8Rng {
    let region = region.map_or("", |region| &region.id);
    ChaCha8Rng::from_seed(Sha256::digest(format!("{seed}\n{turn}\n{id}\n{region}")).into())
}

/// What a class may be mistaken for. A sample of the kind `text` may well be code, so that is no mistake.
fn classes(scheme: &Scheme, sample: &Sample) -> Vec<Class> {
    let of_pages = |id: &String| class_of(scheme, &Region { class: id.clone(), ..Region::default() });
    match sample.kind {
        Kind::Page => scheme.classes.iter().map(|class| of_pages(&class.id)).collect(),
        Kind::Formula => vec![class_of_kind(Kind::Text)],
        _ => vec![class_of_kind(Kind::Formula)],
    }
}

/// By the first of `damages`, shuffled, that can change it.
fn damaged(
    (label, clean): (&Label, &Rendering),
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

/// Fails for a label that is not drawn faultlessly as it stands, since no answer about it would be sure.
pub(super) fn draw_case(
    scheme: &Scheme,
    (sample, region): (&Sample, Option<&Region>),
    image: &DynamicImage,
    is_clean: bool,
    rng: &mut ChaCha8Rng,
) -> Result<Case> {
    let (original, right) = (original(image, region)?, label_of(scheme, sample, region)?);
    let clean = right.draw()?;
    if clean.is_broken || !clean.missing.is_empty() {
        let message = if clean.is_broken { unreadable() } else { no_font() };
        return Err(Error { code: ErrorCode::BadInput, message });
    }
    let (answer, damage, label, rendering) = if is_clean {
        (check_answer(None), None, right, clean)
    } else {
        let damaged = damaged((&right, &clean), Damage::of(right.element()), &classes(scheme, sample), rng)?;
        (answer_to(&damaged, &right), Some(damaged.damage), damaged.label, damaged.rendering)
    };
    let element = label.element();
    let (class, label) = match label {
        Label::Content { class, markup, .. } => (class.id, markup),
        Label::Layout { .. } => Default::default(),
    };
    Ok(Case { element, class, label, damage, answer, original, rendering: rendering.image.into() })
}

/// The seed decides whether it is damaged, and how.
pub(crate) fn case(
    scheme: &Scheme,
    id: &str,
    sample: &Sample,
    region: Option<&Region>,
    image: &DynamicImage,
    seed: u32,
    clean_share: f64,
) -> Result<Case> {
    let mut rng = rng_for(seed, id, region, 0);
    draw_case(scheme, (sample, region), image, rng.random::<f64>() < clean_share, &mut rng)
}

impl Workspace {
    pub async fn drawn_parts(&self, id: &str) -> Result<Vec<DrawnPart>> {
        let (catalog, sample, _) = self.sample_to_draw(id).await?;
        let scheme = catalog.scheme();
        let class_name = |region: &Region| {
            let known = scheme.classes.iter().find(|class| class.id == region.class);
            known.map_or_else(|| Localised::same(&region.class), |class| class.name.clone())
        };
        let described = |region: Option<&Region>| {
            let element = label_of(scheme, &sample, region)?.element();
            let damages = Damage::of(element).iter().map(|&it| (it, CheckError::from(it).name())).collect();
            Ok(DrawnPart { region: region.map(|it| it.id.clone()), class: region.map(class_name), element, damages })
        };
        parts(&sample).into_iter().map(described).collect()
    }

    pub async fn preview_damage(&self, DamageRequest { part, damage, seed }: &DamageRequest) -> Result<DamagePreview> {
        let (catalog, sample, _) = self.sample_to_draw(&part.sample).await?;
        block_in_place(|| {
            let (scheme, region) = (catalog.scheme(), part.region_of(&sample)?);
            let right = label_of(scheme, &sample, region)?;
            let damages = if damage.is_some() { damage.as_slice() } else { Damage::of(right.element()) };
            let mut rng = rng_for(*seed, &part.sample, region, 0);
            let damaged = damaged((&right, &right.draw()?), damages, &classes(scheme, &sample), &mut rng)?;
            Ok(DamagePreview {
                name: CheckError::from(damaged.damage).name(),
                answer: answer_to(&damaged, &right),
                rendering: Preview::of(damaged.rendering.image.into())?,
            })
        })
    }
}
