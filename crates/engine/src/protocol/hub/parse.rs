//! From a line of the `hub` dialect to a [`Command`].

use std::time::Duration;

use crate::{
    engine::{Clock, Control, Limits},
    protocol::{
        command::{Command, Go},
        refusal::Refusal,
    },
};
use whilter_game::{
    notation::{
        excerpt,
        hub::{Arguments, TURNED_BOARD, parse_move, parse_position},
    },
    rules::Game,
};

/// What earlier lines have said about later ones.
#[derive(Debug)]
pub(in crate::protocol) struct HubParser {
    turned_board: bool,
    /// The limits of the next search, or why the last `level` was refused.
    level: Result<Limits, Refusal>,
    /// Several `level` lines add up, but the first after a `go` starts afresh.
    level_used: bool,
}

impl Default for HubParser {
    fn default() -> Self {
        Self {
            turned_board: true,
            level: Ok(Limits::move_time(Duration::from_secs(1))),
            level_used: true,
        }
    }
}

impl HubParser {
    pub(in crate::protocol) fn parse(
        &mut self,
        name: &str,
        rest: Result<&str, Refusal>,
    ) -> Command {
        match (name, rest.and_then(|rest| Ok(Arguments::read(rest)?))) {
            ("pos", arguments) => Command::SetPosition(arguments.and_then(|a| self.game(&a))),
            ("go", arguments) => Command::Go(arguments.and_then(|a| self.go(&a))),
            ("level", arguments) => {
                let earlier = self.level.clone().ok().filter(|_| !self.level_used);
                self.level = arguments.and_then(|a| level(&a, earlier.unwrap_or_default()));
                self.level_used = false;
                Command::Nothing
            }
            (_, Err(cause)) => Command::Invalid(cause),
            ("set-param", Ok(arguments)) => self.set_param(&arguments),
            ("hub", _) => Command::Identify,
            ("init", _) => Command::Initialise,
            ("ping", _) => Command::IsReady,
            ("new-game", _) => Command::NewGame,
            ("stop", _) => Command::Stop,
            ("ponder-hit", _) => Command::PonderHit,
            ("quit", _) => Command::Quit,
            // The protocol grows by letting each side pass over what it does not know.
            _ => Command::Nothing,
        }
    }

    fn set_param(&mut self, arguments: &Arguments<'_>) -> Command {
        let (Some(name), Some(value)) = (arguments.get("name"), arguments.get("value")) else {
            return Command::Invalid(Refusal::Expected("set-param name=NAME value=VALUE"));
        };
        let refuse = |name, expected| {
            Command::Invalid(Refusal::Parameter { name, expected, value: excerpt(value) })
        };
        match (name, value) {
            ("variant", "english" | "american") => Command::Nothing,
            ("variant", _) => refuse("the variant", "english"),
            (TURNED_BOARD, "true" | "false") => {
                self.turned_board = value == "true";
                Command::Nothing
            }
            (TURNED_BOARD, _) => refuse(TURNED_BOARD, "true or false"),
            _ => Command::SetOption { name: name.into(), value: value.into() },
        }
    }

    fn game(&self, arguments: &Arguments<'_>) -> Result<Game, Refusal> {
        let start = parse_position(arguments.get("pos").unwrap_or_default())?;
        let mut game = Game::new(if self.turned_board { start.mirrored() } else { start });
        for text in arguments.get("moves").unwrap_or_default().split_whitespace() {
            game.push(parse_move(game.position(), text)?);
        }
        Ok(game)
    }

    fn go(&mut self, arguments: &Arguments<'_>) -> Result<Box<Go>, Refusal> {
        self.level_used = true;
        let is_pondering = arguments.get("ponder").is_some();
        Ok(Box::new(Go {
            limits: self.level.clone()?,
            is_analysis: !is_pondering && arguments.get("analyze").is_some(),
            control: if is_pondering { Control::pondering() } else { Control::new() },
            ..Go::default()
        }))
    }
}

fn level(arguments: &Arguments<'_>, mut limits: Limits) -> Result<Limits, Refusal> {
    if arguments.get("infinite").is_some() {
        return Ok(Limits::default());
    }
    let seconds = |seconds: f64| Duration::from_secs_f64(seconds.clamp(0.0, 1e12));
    limits.depth = arguments.number("depth")?.map(|depth| depth as u32).or(limits.depth);
    limits.nodes = arguments.number("nodes")?.map(|nodes| nodes as u64).or(limits.nodes);
    limits.move_time = arguments.number("move-time")?.map(seconds).or(limits.move_time);
    if let Some(time) = arguments.number("time")? {
        // Hub adds the increment before the move, so `time` may be negative.
        let increment = arguments.number("inc")?.unwrap_or(0.0);
        limits.clock = Some(Clock {
            remaining: seconds(time + increment),
            increment: seconds(increment),
            moves_to_go: arguments
                .number("moves")?
                .map(|moves| moves as u32)
                .filter(|&moves| moves > 0),
        });
    }
    Ok(limits)
}
