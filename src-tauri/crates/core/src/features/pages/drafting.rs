//! A page's regions, voted from those that several runs found.

use std::collections::BTreeMap;

use errata_metrics::document::layout::match_layouts;
use errata_metrics::document::page::MatchKind;
use errata_metrics::document::single::similarity;
use errata_metrics::document::votes::most_central;
use errata_metrics::geometry::{Point, iou};

use crate::model::scheme::Scheme;
use crate::model::{FoundRegion, Region, TURN, is_container, turn_name};

/// From this IoU on, two runs have found the same region.
const SAME_REGION: f64 = 0.5;
/// A region that only half of the runs found gives way to one that covers this much of it, or that it covers so.
const COVERED: f64 = 0.5;

/// One run's regions in reading order, with the scheme's classes.
pub(crate) struct Layout(Vec<FoundRegion>);

/// One region as several runs have it: by run, its place in that run's layout.
type Sightings = BTreeMap<usize, usize>;

fn class_of(scheme: &Scheme, label: &str) -> String {
    let nearest = match label {
        "char" | "seal" => "image",
        "aside_text" => "unknown",
        _ => "text",
    };
    let labelled = |label: &str| scheme.classes.iter().find(|class| class.layout_label == label);
    labelled(label).or(labelled(nearest)).map_or("text_block", |class| &class.id).to_owned()
}

fn kind_of(class: &str) -> MatchKind {
    Region { class: class.to_owned(), ..Region::default() }.holds().unwrap_or(MatchKind::Text)
}

impl Layout {
    /// None where the run gave no regions. What a parser adds for its Markdown is taken off the contents.
    pub fn of(scheme: &Scheme, found: &[FoundRegion]) -> Option<Self> {
        let region = |found: &FoundRegion| {
            let content = found.content.as_ref().map(|content| match &*found.class {
                "table" => content.replace(r#"<table border="1">"#, "<table>"),
                "equation" if content.starts_with('$') => format!("$${}$$", content.replace('$', "")),
                _ => content.clone(),
            });
            FoundRegion { class: class_of(scheme, &found.class), content, ..found.clone() }
        };
        let regions: Vec<_> = found.iter().filter(|found| !is_container(&found.class)).map(region).collect();
        (!regions.is_empty()).then_some(Self(regions))
    }

    fn outlines(&self) -> Vec<&[Point]> {
        self.0.iter().map(|region| &*region.outline).collect()
    }

    /// From 0 to 1: the IoU of matched regions, lessened where their classes, contents or order differ.
    fn likeness(&self, other: &Self) -> f64 {
        let pairs = match_layouts(&self.outlines(), &other.outlines()).pairs;
        let alike = |&(own, theirs, overlap): &(usize, usize, f64)| {
            let (own, theirs) = (&self.0[own], &other.0[theirs]);
            match (&own.content, &theirs.content) {
                _ if own.class != theirs.class => 0.0,
                (a, b) if a == b => overlap,
                (Some(a), Some(b)) => overlap * similarity(kind_of(&own.class), a, b),
                _ => 0.0,
            }
        };
        let swaps = pairs.iter().map(|a| pairs.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count()).sum::<usize>();
        let in_order = 1.0 - swaps as f64 / (pairs.len() * pairs.len().saturating_sub(1) / 2).max(1) as f64;
        in_order * pairs.iter().map(alike).fold(0.0, |sum, more| sum + more) / self.0.len().max(other.0.len()) as f64
    }
}

/// The runs' layouts of one page.
pub(crate) struct Ballot<'a> {
    /// By the run's index, the most central first.
    layouts: Vec<(usize, &'a Layout)>,
    runs: usize,
    /// How like the others the most central layout is.
    pub confidence: f64,
}

impl<'a> Ballot<'a> {
    /// None with fewer than two layouts.
    pub fn new(by_run: &'a [Option<Layout>]) -> Option<Self> {
        let mut layouts: Vec<_> = (0..).zip(by_run).filter_map(|(run, layout)| Some((run, layout.as_ref()?))).collect();
        let (central, confidence) = most_central(&layouts, |(_, a), (_, b)| a.likeness(b))?;
        layouts[..=central].rotate_right(1);
        Some(Self { layouts, runs: by_run.len(), confidence })
    }

    pub fn most_central(&self) -> Vec<FoundRegion> {
        self.layouts[0].1.0.clone()
    }

    /// `vote` is given what each run read in one region.
    pub fn region_by_region(&self, vote: impl Fn(MatchKind, &[Option<&str>]) -> Option<String>) -> Vec<FoundRegion> {
        let kept = self.upheld(self.sightings());
        let earlier = |own: &Sightings| kept.iter().filter(|other| self.precedes(other, own)).count();
        let mut ordered: Vec<&Sightings> = kept.iter().collect();
        ordered.sort_by_cached_key(|own| earlier(own));
        ordered.into_iter().map(|seen| self.elected(seen, &vote)).collect()
    }

    fn seen<'b>(&'b self, seen: &'b Sightings) -> impl Iterator<Item = &'a FoundRegion> + 'b {
        seen.iter().map(|(voter, place)| &self.layouts[*voter].1.0[*place])
    }

    fn first(&self, seen: &Sightings) -> &'a FoundRegion {
        self.seen(seen).next().expect("a region was found by someone")
    }

    fn sightings(&self) -> Vec<Sightings> {
        let mut all: Vec<Sightings> = Vec::new();
        for (voter, (_, layout)) in self.layouts.iter().enumerate() {
            let known: Vec<&[Point]> = all.iter().map(|seen| &*self.first(seen).outline).collect();
            let pairs = match_layouts(&known, &layout.outlines()).pairs;
            for place in 0..layout.0.len() {
                match pairs.iter().find(|pair| pair.1 == place && pair.2 >= SAME_REGION) {
                    Some(pair) => _ = all[pair.0].insert(voter, place),
                    None => all.push(Sightings::from([(voter, place)])),
                }
            }
        }
        all
    }

    /// Those that most runs found. On a tie it stays if there is room, since deleting is quicker than drawing.
    fn upheld(&self, all: Vec<Sightings>) -> Vec<Sightings> {
        let voters = self.layouts.len();
        let (mut kept, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|seen| 2 * seen.len() > voters);
        for tied in others.into_iter().filter(|seen| 2 * seen.len() == voters) {
            let is_rival = |other: &Sightings| {
                let (own, theirs) = (self.first(&tied), self.first(other));
                !tied.keys().any(|voter| other.contains_key(voter))
                    && own.fraction_inside(theirs).max(theirs.fraction_inside(own)) >= COVERED
            };
            if !kept.iter().any(is_rival) {
                kept.push(tied);
            }
        }
        kept
    }

    /// As most of the runs that have both read them, then as the most central of those does, then by rough place.
    fn precedes(&self, a: &Sightings, b: &Sightings) -> bool {
        let votes: Vec<bool> = a.iter().filter_map(|(voter, place)| Some(place < b.get(voter)?)).collect();
        let rough = |seen: &Sightings| {
            seen.first_key_value().map(|(voter, place)| *place as f64 / self.layouts[*voter].1.0.len() as f64)
        };
        commonest(&votes).unwrap_or_else(|| rough(a) < rough(b))
    }

    fn elected(&self, seen: &Sightings, vote: impl Fn(MatchKind, &[Option<&str>]) -> Option<String>) -> FoundRegion {
        let found: Vec<&FoundRegion> = self.seen(seen).collect();
        let class = commonest(&Vec::from_iter(found.iter().map(|it| &*it.class))).unwrap_or_default();
        let central = most_central(&found, |a, b| iou(&a.outline, &b.outline)).map_or(0, |(central, _)| central);
        let mut readings = vec![None; self.runs];
        for (voter, region) in seen.keys().zip(&found).filter(|(_, it)| kind_of(&it.class) == kind_of(class)) {
            readings[self.layouts[*voter].0] = region.content.as_deref().filter(|content| !content.is_empty());
        }
        let only = || readings.iter().flatten().next().map(|only| (*only).to_owned());
        let is_read = found.iter().any(|it| it.class == class && it.content.is_some());
        FoundRegion {
            class: class.to_owned(),
            outline: found[central].outline.clone(),
            rotation: commonest(&Vec::from_iter(found.iter().filter_map(|it| it.rotation))),
            content: is_read.then(|| vote(kind_of(class), &readings).or_else(only).unwrap_or_default()),
        }
    }
}

/// The earliest, on a tie.
fn commonest<T: Copy + PartialEq>(votes: &[T]) -> Option<T> {
    votes.iter().rev().max_by_key(|vote| votes.iter().filter(|other| other == vote).count()).copied()
}

impl FoundRegion {
    /// As the region at `place`, from 1, of a page of this size. Code loses its fence, and keeps its language.
    pub(crate) fn drafted(&self, place: usize, size: [u32; 2]) -> Region {
        let in_pixels = |point: &Point| [0, 1].map(|axis| (point[axis] * f64::from(size[axis])).round());
        let rotation = self.rotation.unwrap_or(0);
        let turn = (rotation != 0).then(|| (TURN.to_owned(), turn_name(rotation)));
        let code = self.content.as_deref().filter(|_| self.class == "code_txt");
        let fenced = code.and_then(|code| code.strip_prefix("```")?.strip_suffix("\n```")?.split_once('\n'));
        let language = fenced.map(|(language, _)| language.trim()).filter(|language| !language.is_empty());
        Region {
            id: format!("v{place:03}"),
            class: self.class.clone(),
            outline: self.outline.iter().map(in_pixels).collect(),
            rotation,
            order: Some(place as f64),
            content: fenced.map(|(_, code)| code.to_owned()).or(self.content.clone()),
            attributes: turn.into_iter().chain(language.map(|name| ("code_language".into(), name.into()))).collect(),
            ..Region::default()
        }
    }
}
