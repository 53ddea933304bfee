//! The syntax tree of a formula, in canonical form.

use super::faults::Fault;

/// An index into `Formula::tokens`.
pub type TokenId = usize;

pub struct Token {
    pub name: String,
    /// The byte of the source at which it starts.
    pub at: usize,
    /// For a left delimiter, the right one, which is set in the same colour.
    pub partner: Option<TokenId>,
}

#[derive(Default)]
pub struct Formula {
    pub row: Row,
    pub tokens: Vec<Token>,
    /// The tokens as the canonical form lists them: subscripts come before superscripts.
    pub order: Vec<TokenId>,
    pub fault: Option<Fault>,
}

pub type Row = Vec<Node>;

pub enum Node {
    /// Whatever takes no argument, in LaTeX that both typesetters read.
    Leaf {
        token: TokenId,
        latex: String,
    },
    Group(Row),
    /// In em.
    Space(f64),
    /// `\displaystyle` or the like, which holds to the end of its row.
    Style(String),
    Scripts(Box<Scripts>),
    Command {
        token: Option<TokenId>,
        latex: String,
        option: Option<Row>,
        arguments: Vec<Row>,
    },
    Fenced {
        left: Fence,
        body: Row,
        right: Fence,
    },
    Array {
        columns: Vec<char>,
        rows: Vec<Vec<Row>>,
        small: bool,
    },
}

pub struct Scripts {
    pub base: Node,
    pub limits: Option<bool>,
    pub sub: Option<Row>,
    pub sup: Option<Row>,
}

pub struct Fence {
    pub token: Option<TokenId>,
    pub delimiter: String,
}

impl Node {
    /// The token that owns whatever this node draws itself, apart from what its children draw.
    pub fn token(&self) -> Option<TokenId> {
        match self {
            Self::Leaf { token, .. } => Some(*token),
            Self::Command { token, .. } => *token,
            Self::Scripts(scripts) => scripts.base.token(),
            Self::Fenced { left, right, .. } => left.token.or(right.token),
            Self::Group(_) | Self::Space(_) | Self::Style(_) | Self::Array { .. } => None,
        }
    }

    /// A command that is no token itself.
    pub fn wrapper(latex: &str, arguments: Vec<Row>) -> Self {
        Self::Command { token: None, latex: latex.into(), option: None, arguments }
    }
}

impl Scripts {
    pub fn on(base: Node) -> Self {
        Self { base, limits: None, sub: None, sup: None }
    }
}

impl Fence {
    pub fn none() -> Self {
        Self { token: None, delimiter: ".".into() }
    }
}
