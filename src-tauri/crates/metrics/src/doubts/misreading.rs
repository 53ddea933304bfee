//! A noisy-channel model of one run: how likely it is to read one string where the image shows another.

use super::aligned_run::{AlignedRun, LONGEST_SLIP, is_passage};
use super::counts::{Counts, Map, fingerprint, smoothed};
use super::text::{Class, Text, distance, information};

/// The prior rate of each kind of slip, for a run that nothing is known about.
const USUAL_RATE: f64 = 0.005;

/// What an event is counted for, from the most specific to the most general. Rates are smoothed across the three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Char(char),
    Class(Class),
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Shown(Subject),
    Misread(Subject),
    Dropped(Subject),
    Added(Subject),
    Confused(char, char),
    /// A long difference, by whether the run read more than there is.
    Passage {
        is_longer: bool,
    },
    /// A long difference, by a hash of its text. It reveals boilerplate that a run keeps adding.
    Phrase(u64),
}

pub fn observe(base: &Text, aligned: &AlignedRun) -> Counts<Event> {
    let mut counts = Counts::default();
    let count_event = |counts: &mut Counts<Event>, event: fn(Subject) -> Event, c: char, count: usize| {
        for subject in [Subject::Char(c), Subject::Class(Class::of(c)), Subject::Any] {
            counts.add(event(subject), count);
        }
    };
    for (c, count) in base.chars.iter().copied().collect::<Counts<char>>().iter() {
        count_event(&mut counts, Event::Shown, c, count);
    }
    for change in &aligned.changes {
        let (shown, read) = (&base.chars[change.left.clone()], &aligned.text.chars[change.right.clone()]);
        if is_passage(change) {
            counts.add(Event::Passage { is_longer: read.len() > shown.len() }, 1);
            counts.add(Event::Phrase(fingerprint((shown, read))), 1);
        }
        for (&shown, &read) in shown.iter().zip(read) {
            count_event(&mut counts, Event::Misread, shown, 1);
            counts.add(Event::Confused(shown, read), 1);
        }
        if shown.len().abs_diff(read.len()) <= LONGEST_SLIP {
            shown.iter().skip(read.len()).for_each(|&c| count_event(&mut counts, Event::Dropped, c, 1));
            read.iter().skip(shown.len()).for_each(|&c| count_event(&mut counts, Event::Added, c, 1));
        }
    }
    counts
}

/// Slips per character.
pub fn slip_rate(counts: &Counts<Event>) -> f64 {
    smoothed(slips(counts), counts.get(Event::Shown(Subject::Any)), 3.0 * USUAL_RATE, 200.0)
}

fn slips(counts: &Counts<Event>) -> f64 {
    [Event::Misread, Event::Dropped, Event::Added].into_iter().map(|event| counts.get(event(Subject::Any))).sum()
}

/// A run's error rates across the workspace, adapted to one sample, since a handwriting or a font has confusions of its
/// own.
pub struct Channel<'a> {
    overall: &'a Counts<Event>,
    here: Counts<Event>,
    /// How much more the run slips here than it usually does.
    difficulty: f64,
    costs: Map<(Option<char>, Option<char>), f64>,
}

impl<'a> Channel<'a> {
    pub fn new(overall: &'a Counts<Event>, base: &Text, aligned: &AlignedRun) -> Self {
        let here = observe(base, aligned);
        let expected = slip_rate(overall) * base.len() as f64;
        let difficulty = smoothed((slips(&here) - 2.0).max(0.0), expected, 1.0, 3.0);
        Self { overall, here, difficulty, costs: Map::default() }
    }

    /// The log of how much likelier `read` is if the image has `proposed` than if it has `written`.
    pub fn log_ratio(&mut self, written: &[char], proposed: &[char], read: &[char]) -> f64 {
        self.cost(written, read) - self.cost(proposed, read)
    }

    /// Like `log_ratio`, for a long edit that replaces `out` with `into`. A passage's characters come and go together,
    /// so it counts as one rare event, scaled by the [`support`] that the run gives it.
    pub fn passage_log_ratio(&self, support: f64, out: &[char], into: &[char]) -> f64 {
        let (shown, misread) = if support > 0.0 { (out, into) } else { (into, out) };
        let event = Event::Passage { is_longer: misread.len() > shown.len() };
        let chances = |counts: &Counts<Event>| counts.get(Event::Shown(Subject::Any));
        let overall = smoothed(self.overall.others(event), chances(self.overall), 2e-4, 2000.0);
        let rate = smoothed(self.here.others(event), chances(&self.here), overall, 500.0);
        let seen_rate =
            self.overall.others(Event::Phrase(fingerprint((shown, misread)))) / (chances(self.overall) + 200.0);
        support * -(seen_rate + rate * (-passage_information(misread)).exp()).ln()
    }

    pub fn cost_of_a_slip(&self) -> f64 {
        information(&['a']) - (slip_rate(self.overall) * self.difficulty).min(1.0).ln()
    }

    /// Minus the log probability of the likeliest way to read `shown` as `read`.
    fn cost(&mut self, shown: &[char], read: &[char]) -> f64 {
        if shown == read {
            return shown.iter().map(|&c| self.step(Some(c), Some(c))).sum();
        }
        let added: Vec<f64> = read.iter().map(|&c| self.step(None, Some(c))).collect();
        let mut row = vec![0.0; read.len() + 1];
        (0..read.len()).for_each(|j| row[j + 1] = row[j] + added[j]);
        for &ours in shown {
            let dropped = self.step(Some(ours), None);
            let mut diagonal = row[0];
            row[0] += dropped;
            for (j, &theirs) in read.iter().enumerate() {
                let best =
                    (diagonal + self.step(Some(ours), Some(theirs))).min(row[j + 1] + dropped).min(row[j] + added[j]);
                diagonal = std::mem::replace(&mut row[j + 1], best);
            }
        }
        row[read.len()]
    }

    fn step(&mut self, shown: Option<char>, read: Option<char>) -> f64 {
        if let Some(&cost) = self.costs.get(&(shown, read)) {
            return cost;
        }
        let probability = match (shown, read) {
            (Some(c), Some(read)) if c == read => 1.0 - self.rate(Event::Misread, c) - self.rate(Event::Dropped, c),
            (Some(c), Some(read)) => self.confusion(c, read),
            (Some(c), None) => self.rate(Event::Dropped, c),
            (None, Some(c)) => self.addition(c),
            (None, None) => 1.0,
        };
        let floor = if shown == read { 0.02 } else { 1e-7 };
        *self.costs.entry((shown, read)).or_insert(-probability.clamp(floor, 1.0).ln())
    }

    fn rate(&self, event: fn(Subject) -> Event, c: char) -> f64 {
        let narrow = |prior: f64, (subject, strength): (Subject, f64)| {
            smoothed(self.overall.others(event(subject)), self.overall.get(Event::Shown(subject)), prior, strength)
        };
        let levels = [(Subject::Any, 200.0), (Subject::Class(Class::of(c)), 30.0), (Subject::Char(c), 20.0)];
        self.adapted(levels.into_iter().fold(USUAL_RATE, narrow), event(Subject::Char(c)), Subject::Char(c))
    }

    fn confusion(&self, shown: char, read: char) -> f64 {
        let subject = Subject::Char(shown);
        let guess = if shown.eq_ignore_ascii_case(&read) { 0.2 } else { by_chance(read) };
        let event = Event::Confused(shown, read);
        let misread = self.overall.others(Event::Misread(subject));
        let overall = smoothed(self.overall.others(event), misread, guess, 3.0 + misread / 5.0);
        let fraction = smoothed(self.here.others(event), self.here.others(Event::Misread(subject)), overall, 3.0);
        self.rate(Event::Misread, shown) * fraction
    }

    fn addition(&self, c: char) -> f64 {
        let [any, this] = [Subject::Any, Subject::Char(c)].map(|subject| self.overall.others(Event::Added(subject)));
        let rate = smoothed(any, self.overall.get(Event::Shown(Subject::Any)), USUAL_RATE, 200.0);
        let fraction = smoothed(this, any, by_chance(c), 20.0);
        self.adapted(rate * fraction, Event::Added(Subject::Char(c)), Subject::Any)
    }

    fn adapted(&self, usual: f64, event: Event, among: Subject) -> f64 {
        let odds = self.difficulty * usual / (1.0 - usual).max(0.01);
        let strength = if among == Subject::Any { 300.0 } else { 15.0 };
        smoothed(self.here.others(event), self.here.get(Event::Shown(among)), odds / (1.0 + odds), strength)
    }
}

/// The prior probability that a slip produces this character.
fn by_chance(c: char) -> f64 {
    (-information(&[c])).exp() / 4.0
}

/// How far `read` sides with an edit: from 1 if it has all the `edits` that turn `written` into `proposed`, to −1 if it
/// has none.
pub fn support(written: &[char], proposed: &[char], read: &[char], edits: usize) -> f64 {
    (distance(written, read) as f64 - distance(proposed, read) as f64) / edits.max(1) as f64
}

/// The information in a passage, counted from its first three characters alone, since they largely predict the rest.
pub fn passage_information(passage: &[char]) -> f64 {
    information(&passage[..passage.len().min(3)])
}
