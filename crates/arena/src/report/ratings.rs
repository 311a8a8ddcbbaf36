//! A rating list, for the terminal and as a page.

use std::iter;

use maud::{Markup, html};

use super::{
    html::{page, table},
    text::{Rows, aligned},
};
use crate::rating::{Points, Rating, RatingList};

/// A cross-table of more players is too wide to read.
const WIDEST_CROSS_TABLE: usize = 16;

/// The list, and how to read it.
pub fn text(list: &RatingList) -> String {
    let headings = ["Player", "Elo", "Games", "Score"].map(String::from).to_vec();
    let rows = list.players.iter().map(|player| {
        vec![
            player.name.clone(),
            figure(player, list),
            player.games.to_string(),
            percent(player.score),
        ]
    });
    format!(
        "{}\n\n{}",
        aligned(&iter::once(headings).chain(rows).collect()),
        notes(list).join("\n")
    )
}

/// One HTML file with the list, and who met whom.
pub fn html(list: &RatingList) -> String {
    let intervals = Vec::from_iter(list.players.iter().map(|it| it.elo.zip(it.margin)));
    let ends = intervals.iter().flatten().flat_map(|(elo, margin)| [elo - margin, elo + margin]);
    let (low, high) =
        ends.fold((f64::MAX, f64::MIN), |(low, high), end| (end.min(low), end.max(high)));
    let x = |elo: f64| format!("{:.1}", 4.0 + 232.0 * (elo - low) / (high - low).max(1.0));
    let content = html! {
        table {
            tr { th { "Player" } th { "Elo" } th { "Games" } th { "Score" } th.wide {} }
            @for (player, interval) in list.players.iter().zip(intervals) {
                tr {
                    td { (player.name) }
                    td { (figure(player, list)) }
                    td { (player.games) }
                    td { (percent(player.score)) }
                    td.wide { @if let Some((elo, margin)) = interval {
                        svg width="240" height="12" aria-hidden="true" {
                            line.interval x1=(x(elo - margin)) x2=(x(elo + margin)) y1="6" y2="6" {}
                            circle.point cx=(x(elo)) cy="6" r="4" {}
                        }
                    } }
                }
            }
        }
        @for line in notes(list) { p { (line) } }
        h2 { "Who met whom" }
        @match (list.players.len() <= WIDEST_CROSS_TABLE).then(|| cross_table(list)).flatten() {
            Some(rows) => { p { "Each row's points against each column, and the games played." } (table(&rows)) }
            None => @for place in 0..list.players.len() { (opponents(list, place)) }
        }
    };
    page("Ratings", content)
}

fn opponents(list: &RatingList, place: usize) -> Markup {
    let headings = ["Opponent", "Elo", "Points", "Score"].map(String::from).to_vec();
    let rows = list.scores.range([place, 0]..[place + 1, 0]).map(|(&[_, other], &score)| {
        let other = &list.players[other];
        vec![other.name.clone(), figure(other, list), points(score), percent(score.share())]
    });
    let rows: Rows = iter::once(headings).chain(rows).collect();
    html! { details open[list.players.len() == 2] { summary { (list.players[place].name) } (table(&rows)) } }
}

/// The points of each row's player against each column's, if there are more than two.
pub(super) fn cross_table(list: &RatingList) -> Option<Rows> {
    let names = || list.players.iter().map(|player| player.name.clone());
    let headings = iter::once("Points".into()).chain(names()).collect();
    let rows = names().enumerate().map(|(place, name)| {
        let cell = |other| list.scores.get(&[place, other]).map_or("-".into(), |&it| points(it));
        iter::once(name).chain((0..list.players.len()).map(cell)).collect()
    });
    (list.players.len() > 2).then(|| iter::once(headings).chain(rows).collect())
}

/// A player's rating and margin, or why it has none.
pub(super) fn figure(player: &Rating, list: &RatingList) -> String {
    // Adding 0 turns -0 into 0.
    match (player.elo.map(|elo| elo.round() + 0.0).zip(player.margin), &list.anchor) {
        (Some((elo, _)), Some(anchor)) if anchor.name == player.name => format!("{elo} (anchor)"),
        (Some((elo, margin)), Some(_)) => format!("{elo} ± {margin:.0}"),
        (Some((elo, margin)), None) => format!("{elo:+} ± {margin:.0}"),
        (None, _) => player
            .unrated
            .filter(|_| player.games > 0)
            .map_or("unknown".into(), |why| why.to_string()),
    }
}

/// What the figures count from, and what moving first is worth.
pub(super) fn scale(list: &RatingList) -> Vec<String> {
    let Some(rated) = list.players.iter().find(|player| player.elo.is_some()) else {
        return vec!["No two players took points from each other, so none can be rated".into()];
    };
    let zero = list.anchor.as_ref().map_or("the mean of the rated players", |anchor| &anchor.name);
    let advantage = rated.advantage.zip(rated.advantage_margin).map_or(
        "The games do not tell what moving first is worth".into(),
        |(elo, margin)| {
            format!("Moving first, as Black, is worth {:+} ± {margin:.0}", elo.round() + 0.0)
        },
    );
    vec![format!("Ratings count from {zero}, with 95% margins"), advantage]
}

fn notes(list: &RatingList) -> Vec<String> {
    let mut lines = scale(list);
    if list.repeats > 0 {
        lines.push(format!(
            "Pairs that repeat another move for move, and count once: {}",
            list.repeats
        ));
    }
    if list.players.iter().any(|it| it.elo.is_some())
        && list.players.iter().any(|it| it.elo.is_none() && it.score > 0.0 && it.score < 1.0)
    {
        lines.push("To rate another group of players, name one of them with --anchor".into());
    }
    lines
}

fn points(score: Points) -> String {
    format!("{}/{}", score.points(), score.games)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
