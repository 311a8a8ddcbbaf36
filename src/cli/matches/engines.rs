//! `--engine`, whose words may come as one quoted argument or as several.

use clap::{Arg, ArgAction, ArgMatches, Command, error::ErrorKind};

use whilter_arena::Entrant;

const FLAG: &str = "engine";
pub(super) const HELP: &str = "An engine: cmd=PROGRAM or lib=FILE, then any of proto=uci|ugi|hub, \
    name=, option.NAME=, arg=, dir=, ponder=true, scores=black, and limits of its own: tc=, st=, \
    nodes=, depth=";

/// Written out, since clap's derive cannot tell where one `--engine` ends and the next begins.
pub(super) struct EngineList(pub(super) Vec<Entrant>);

impl clap::Args for EngineList {
    fn augment_args(command: Command) -> Command {
        let words = Arg::new(FLAG).long(FLAG).value_name("KEY=VALUE").num_args(1..);
        command.arg(words.action(ArgAction::Append).required(true).help(HELP))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EngineList {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>(FLAG).into_iter().flatten().map(|words| {
            let text = Vec::from_iter(words.map(String::as_str)).join(" ");
            text.parse().map_err(|error| {
                clap::Error::raw(ErrorKind::ValueValidation, format!("--engine: {error}"))
            })
        });
        engines.collect::<Result<_, _>>().map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}
