//! The fields that an edit can set. Their names are stored in the log.

use std::cmp::Ordering;
use std::fmt;

/// What an edit sets within one sample's log, or within the workspace's own: a field, and the region and run that it
/// belongs to. An empty region or run means none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub region: String,
    pub run: String,
    pub field: Field,
}

impl Slot {
    pub fn region_id(&self) -> Option<String> {
        (!self.region.is_empty()).then(|| self.region.clone())
    }
}

/// By region, then run, then field. It is not derived, because that would call `memcmp` on these short and mostly empty
/// strings, which took a tenth of an export's processor time.
impl Ord for Slot {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_bytes = |one: &str, other: &str| one.bytes().cmp(other.bytes());
        by_bytes(&self.region, &other.region)
            .then_with(|| by_bytes(&self.run, &other.run))
            .then_with(|| self.field.cmp(&other.field))
    }
}

impl PartialOrd for Slot {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Declares `Field`. A plain field is stored under its name, and a keyed one as `prefix:key`.
macro_rules! fields {
    (plain { $($plain:ident = $name:literal,)* } keyed { $($keyed:ident = $prefix:literal,)* }) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Field {
            $($plain,)*
            $($keyed(String),)*
            /// A field that a later Errata wrote.
            Unknown(String),
        }

        impl Field {
            pub fn named(name: &str) -> Self {
                match (name, name.split_once(':')) {
                    $(($name, _) => Self::$plain,)*
                    $((_, Some(($prefix, key))) => Self::$keyed(key.to_owned()),)*
                    _ => Self::Unknown(name.to_owned()),
                }
            }
        }

        impl fmt::Display for Field {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$plain => f.write_str($name),)*
                    $(Self::$keyed(key) => write!(f, "{}:{key}", $prefix),)*
                    Self::Unknown(name) => f.write_str(name),
                }
            }
        }
    };
}

fields! {
    plain {
        // Of a sample.
        Image = "image",
        Kind = "kind",
        Label = "label",
        Category = "category",
        Difficulty = "difficulty",
        Status = "status",
        Record = "record",
        Origin = "origin",
        Declared = "declared",
        Sources = "sources",
        Reapproved = "reapproved",
        Approval = "approval",
        Page = "page",
        // Of a region, which also has a record and attributes.
        Class = "class",
        Outline = "outline",
        Rotation = "rotation",
        Order = "order",
        Ignore = "ignore",
        Deleted = "deleted",
        Content = "content",
        // Of a sample, or of a sample and a run.
        Note = "note",
        // Of a sample and a run.
        Prediction = "prediction",
        Tags = "tags",
        Confirm = "confirm",
        // Of a run.
        Name = "name",
        PromptGroup = "prompt_group",
        Diagnostic = "diagnostic",
        Hidden = "hidden",
        PrimaryJudge = "primary_judge",
        Surplus = "surplus",
        // Of the workspace.
        Scheme = "scheme",
        SpotCheck = "spot_check",
        Private = "private",
    }
    keyed {
        // Of a sample. The keys are an attribute's name, a doubt's key, a source, a draw, a person and a region.
        Attribute = "attribute",
        Dismissed = "dismissed",
        Proposal = "proposal",
        Checked = "checked",
        Assigned = "assigned",
        SelfCheck = "self_check",
        // Of a sample and a run. The keys are a judge's key and a dimension.
        Verdict = "verdict",
        Mark = "mark",
        // Of a run. The keys are a judge's key and a draw.
        Judge = "judge",
        Audit = "audit",
        // Of the workspace. The keys are a finding's key, a prompt's version and a version's name.
        Waiver = "waiver",
        Prompt = "prompt",
        Version = "version",
    }
}

impl Field {
    /// Whether it records how the work went, and is no part of the data.
    pub fn is_bookkeeping(&self) -> bool {
        use Field::*;
        matches!(
            self,
            Page | Record
                | Origin
                | Declared
                | Sources
                | Reapproved
                | Approval
                | Surplus
                | SpotCheck
                | Private
                | Audit(_)
                | Dismissed(_)
                | Proposal(_)
                | Checked(_)
                | Assigned(_)
                | SelfCheck(_)
                | Waiver(_)
                | Prompt(_)
                | Version(_)
        )
    }

    /// Whether it holds a person's review of a verdict.
    pub fn is_review(&self) -> bool {
        matches!(self, Self::Mark(_) | Self::Tags | Self::Confirm)
    }

    /// The slot of this field on the sample or the workspace itself, with no region and no run.
    pub fn own(self) -> Slot {
        self.of("")
    }

    pub fn in_region(self, region: &str) -> Slot {
        Slot { region: region.to_owned(), ..self.own() }
    }

    /// The slot of this field for a run.
    pub fn of(self, run: &str) -> Slot {
        Slot { region: String::new(), run: run.to_owned(), field: self }
    }
}
