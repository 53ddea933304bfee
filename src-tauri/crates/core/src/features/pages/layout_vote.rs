//! A consensus layout for a page: the runs' regions are clustered by overlap, and then voted on.

use std::collections::BTreeMap;

use errata_metrics::document::layout::match_layouts;
use errata_metrics::document::page::MatchKind;
use errata_metrics::document::single::similarity;
use errata_metrics::document::votes::most_central;
use errata_metrics::geometry::{Point, iou};

use crate::model::scheme::Scheme;
use crate::model::{FoundRegion, Region, TURN, is_container, turn_name};

/// From this IoU on, two runs have found the same region.
const SAME_REGION_IOU: f64 = 0.5;
/// Two regions compete for the same place if this fraction of either lies inside the other.
const COMPETING_OVERLAP: f64 = 0.5;

/// One run's regions in reading order, with the scheme's classes.
pub(crate) struct Layout {
    regions: Vec<FoundRegion>,
}

/// One region as several runs found it. It maps a voter's index to the region's index in that voter's layout.
type Cluster = BTreeMap<usize, usize>;

/// The scheme's class for a layout label, or its nearest class if it has none for that label.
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
    /// None if the run gave no regions. The markup that a parser adds for its Markdown is removed from the contents.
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
        (!regions.is_empty()).then_some(Self { regions })
    }

    pub fn into_regions(self) -> Vec<FoundRegion> {
        self.regions
    }

    fn outlines(&self) -> Vec<&[Point]> {
        self.regions.iter().map(|region| &*region.outline).collect()
    }

    /// From 0 to 1: the mean IoU of matched regions, reduced where their classes, contents or order differ.
    fn similarity(&self, other: &Self) -> f64 {
        let pairs = match_layouts(&self.outlines(), &other.outlines()).pairs;
        let mut total = 0.0;
        let mut inversions = 0_usize;
        for &(own_at, their_at, overlap) in &pairs {
            total += overlap * content_similarity(&self.regions[own_at], &other.regions[their_at]);
            inversions += pairs.iter().filter(|&&(own, theirs, _)| own_at < own && their_at > theirs).count();
        }
        let most_inversions = pairs.len() * pairs.len().saturating_sub(1) / 2;
        let in_order = 1.0 - inversions as f64 / most_inversions.max(1) as f64;
        in_order * total / self.regions.len().max(other.regions.len()) as f64
    }
}

/// From 0 to 1. Regions of different classes have none.
fn content_similarity(one: &FoundRegion, other: &FoundRegion) -> f64 {
    match (&one.content, &other.content) {
        _ if one.class != other.class => 0.0,
        (a, b) if a == b => 1.0,
        (Some(a), Some(b)) => similarity(kind_of(&one.class), a, b),
        _ => 0.0,
    }
}

/// A run that gave a layout.
#[derive(Clone, Copy)]
struct Voter<'a> {
    /// Its index among all the runs.
    run: usize,
    layout: &'a Layout,
}

/// The runs' layouts of one page, ready to be voted on.
pub(crate) struct LayoutVote<'a> {
    /// The first has the medoid: the layout that is most similar to the others.
    voters: Vec<Voter<'a>>,
    run_count: usize,
    /// How similar the medoid is to the other layouts.
    pub confidence: f64,
}

impl<'a> LayoutVote<'a> {
    /// None with fewer than two layouts.
    pub fn new(by_run: &'a [Option<Layout>]) -> Option<Self> {
        let voter = |(run, layout): (usize, &'a Option<Layout>)| Some(Voter { run, layout: layout.as_ref()? });
        let mut voters: Vec<Voter<'a>> = by_run.iter().enumerate().filter_map(voter).collect();
        let (medoid, confidence) = most_central(&voters, |a, b| a.layout.similarity(b.layout))?;
        voters[..=medoid].rotate_right(1);
        Some(Self { voters, run_count: by_run.len(), confidence })
    }

    /// The one run's layout that is most similar to the others.
    pub fn medoid(&self) -> Vec<FoundRegion> {
        self.voters[0].layout.regions.clone()
    }

    /// A layout voted region by region. `vote` chooses a region's content from what each run read in it.
    pub fn region_by_region(&self, vote: impl Fn(MatchKind, &[Option<&str>]) -> Option<String>) -> Vec<FoundRegion> {
        let kept = self.with_enough_votes(self.clusters());
        let mut ordered: Vec<&Cluster> = kept.iter().collect();
        ordered.sort_by_cached_key(|cluster| kept.iter().filter(|other| self.precedes(other, cluster)).count());
        ordered.into_iter().map(|cluster| self.voted_region(cluster, &vote)).collect()
    }

    fn members<'b>(&'b self, cluster: &'b Cluster) -> impl Iterator<Item = &'a FoundRegion> + 'b {
        cluster.iter().map(|(voter, at)| &self.voters[*voter].layout.regions[*at])
    }

    fn first_member(&self, cluster: &Cluster) -> &'a FoundRegion {
        self.members(cluster).next().expect("a cluster is never empty")
    }

    /// Adds each voter's regions to the clusters that they match, and starts a cluster for each of the others.
    fn clusters(&self) -> Vec<Cluster> {
        let mut clusters: Vec<Cluster> = Vec::new();
        for (voter, Voter { layout, .. }) in self.voters.iter().enumerate() {
            let known: Vec<&[Point]> = clusters.iter().map(|cluster| &*self.first_member(cluster).outline).collect();
            let pairs = match_layouts(&known, &layout.outlines()).pairs;
            for at in 0..layout.regions.len() {
                match pairs.iter().find(|&&(_, region, overlap)| region == at && overlap >= SAME_REGION_IOU) {
                    Some(&(cluster, ..)) => {
                        clusters[cluster].insert(voter, at);
                    }
                    None => clusters.push(Cluster::from([(voter, at)])),
                }
            }
        }
        clusters
    }

    /// The clusters that most voters found. One that exactly half found is kept unless another competes for its place,
    /// because deleting a region is quicker than drawing one.
    fn with_enough_votes(&self, clusters: Vec<Cluster>) -> Vec<Cluster> {
        let voters = self.voters.len();
        let (mut kept, others): (Vec<_>, Vec<_>) = clusters.into_iter().partition(|cluster| 2 * cluster.len() > voters);
        for tied in others.into_iter().filter(|cluster| 2 * cluster.len() == voters) {
            if !kept.iter().any(|other| self.compete(&tied, other)) {
                kept.push(tied);
            }
        }
        kept
    }

    /// Whether two clusters overlap much, and no voter found both.
    fn compete(&self, one: &Cluster, other: &Cluster) -> bool {
        if one.keys().any(|voter| other.contains_key(voter)) {
            return false;
        }
        let [a, b] = [one, other].map(|cluster| self.first_member(cluster));
        a.fraction_inside(b).max(b.fraction_inside(a)) >= COMPETING_OVERLAP
    }

    /// Whether `a` is read before `b`. The voters that found both decide, and on a tie the first of them. If none found
    /// both, each cluster's relative position in its own layout decides.
    fn precedes(&self, a: &Cluster, b: &Cluster) -> bool {
        let votes: Vec<bool> = a.iter().filter_map(|(voter, at)| Some(at < b.get(voter)?)).collect();
        let relative_position = |cluster: &Cluster| {
            let (voter, at) = cluster.first_key_value()?;
            Some(*at as f64 / self.voters[*voter].layout.regions.len() as f64)
        };
        commonest(&votes).unwrap_or_else(|| relative_position(a) < relative_position(b))
    }

    fn voted_region(
        &self,
        cluster: &Cluster,
        vote: impl Fn(MatchKind, &[Option<&str>]) -> Option<String>,
    ) -> FoundRegion {
        let members: Vec<&FoundRegion> = self.members(cluster).collect();
        let class = commonest(&Vec::from_iter(members.iter().map(|member| &*member.class))).unwrap_or_default();
        let medoid = most_central(&members, |a, b| iou(&a.outline, &b.outline)).map_or(0, |(medoid, _)| medoid);
        let mut readings = vec![None; self.run_count];
        for (voter, member) in cluster.keys().zip(&members) {
            if kind_of(&member.class) == kind_of(class) {
                readings[self.voters[*voter].run] = member.content.as_deref().filter(|content| !content.is_empty());
            }
        }
        // A vote needs two readings.
        let only_reading = || readings.iter().flatten().next().map(|only| (*only).to_owned());
        let has_content = members.iter().any(|member| member.class == class && member.content.is_some());
        FoundRegion {
            class: class.to_owned(),
            outline: members[medoid].outline.clone(),
            rotation: commonest(&Vec::from_iter(members.iter().filter_map(|member| member.rotation))),
            content: has_content.then(|| vote(kind_of(class), &readings).or_else(only_reading).unwrap_or_default()),
        }
    }
}

/// The value with the most votes. On a tie, the earliest.
fn commonest<T: Copy + PartialEq>(votes: &[T]) -> Option<T> {
    votes.iter().rev().max_by_key(|vote| votes.iter().filter(|other| other == vote).count()).copied()
}

/// The language and the code of a fenced code block.
fn split_fence(content: &str) -> Option<(&str, &str)> {
    let (language, code) = content.strip_prefix("```")?.strip_suffix("\n```")?.split_once('\n')?;
    Some((language.trim(), code))
}

impl FoundRegion {
    /// This as a region of a page of this size. `position` is its place in the reading order, from 1. Code loses its
    /// fence, whose language becomes an attribute.
    pub(crate) fn to_region(&self, position: usize, size: [u32; 2]) -> Region {
        let in_pixels = |point: &Point| [0, 1].map(|axis| (point[axis] * f64::from(size[axis])).round());
        let mut region = Region {
            id: format!("v{position:03}"),
            class: self.class.clone(),
            outline: self.outline.iter().map(in_pixels).collect(),
            rotation: self.rotation.unwrap_or(0),
            order: Some(position as f64),
            content: self.content.clone(),
            ..Region::default()
        };
        if region.rotation != 0 {
            region.attributes.insert(TURN.to_owned(), turn_name(region.rotation));
        }
        if self.class == "code_txt"
            && let Some((language, code)) = self.content.as_deref().and_then(split_fence)
        {
            region.content = Some(code.to_owned());
            if !language.is_empty() {
                region.attributes.insert("code_language".into(), language.into());
            }
        }
        region
    }
}
