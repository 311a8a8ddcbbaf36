//! The three dialects, of which the client's first command picks one.

use super::{
    command::{Command, Parsed},
    hub,
    lines::InputLine,
    reply::Reply,
    uci,
};

/// The words that a client speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Whilter's own, after chess's UCI.
    #[default]
    Uci,
    /// The Universal Game Interface: UCI, with queries for a runner that knows no rules.
    Ugi,
    /// That of Scan and pydraughts.
    Hub,
}

impl Dialect {
    pub(super) fn word(self, reply: &Reply<'_>) -> String {
        match self {
            Self::Uci | Self::Ugi => uci::word(reply, self),
            Self::Hub => hub::word(reply),
        }
    }
}

/// Turns one client's lines into commands.
pub struct Parser {
    dialect: Dialect,
    settled: bool,
    hub: hub::HubParser,
}

impl Parser {
    /// `dialect` holds unless the first command names another.
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, settled: false, hub: hub::HubParser::default() }
    }

    /// The dialect, once a first command has picked it.
    pub(super) fn dialect(&self) -> Option<Dialect> {
        self.settled.then_some(self.dialect)
    }

    /// What a line asks for. The first command may settle the dialect.
    pub fn parse(&mut self, line: &InputLine) -> Parsed {
        let Some((name, rest)) = line.words().next() else { return Command::Nothing.into() };
        if !std::mem::replace(&mut self.settled, true) {
            let named = [("uci", Dialect::Uci), ("ugi", Dialect::Ugi), ("hub", Dialect::Hub)];
            let named = named.into_iter().find(|(word, _)| *word == name);
            self.dialect = named.map_or(self.dialect, |(_, dialect)| dialect);
        }
        match self.dialect {
            Dialect::Uci | Dialect::Ugi => uci::parse(line),
            Dialect::Hub => self.hub.parse(&name, rest).into(),
        }
    }
}
