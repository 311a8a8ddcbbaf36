//! The report: one HTML file with no scripts and no links to anything else.

use std::{cmp::Reverse, iter};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    ratings::cross_table,
    text::{Rows, engine_table, findings, terms},
};
use crate::standings::{CurvePoint, Standings};

const STYLE: &str = include_str!("report.css");

pub(crate) fn report(standings: &Standings) -> String {
    let names: Vec<_> = standings.setup.engines.iter().map(|engine| engine.name.as_str()).collect();
    page(&names.join(" v "), results(standings, names[0]))
}

pub(super) fn page(title: &str, content: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { h1 { (title) } (content) }
        }
    };
    page.into_string()
}

fn results(standings: &Standings, first: &str) -> Markup {
    let (curve, list) = (standings.curve(), standings.ratings());
    let field = if list.players.len() > 2 { " against the field" } else { "" };
    let openings = decisive_openings(standings);
    html! {
        @for line in findings(standings, &list) { p { (line) } }
        (table(&engine_table(standings, &list)))
        @if let Some(rows) = cross_table(&list) { (table(&rows)) }
        @if !curve.is_empty() {
            h2 { "Elo of " (first) (field) ", with its 95% interval" }
            (elo_chart(&curve))
            @if let Some(sprt) = standings.setup.sprt {
                h2 { "SPRT: log-likelihood ratio" }
                (llr_chart(&curve, sprt.bounds()))
            }
        }
        h2 { "What played" }
        @for line in terms(standings) { p { (line) } }
        h2 { "Decisive openings" }
        @if openings.len() > 1 {
            p { "Pairs won, split and lost by " (first) "." }
            (table(&openings))
        } @else {
            p { "No pair was won or lost." }
        }
    }
}

/// The ballots from which a pair was not split, the most one-sided first.
fn decisive_openings(standings: &Standings) -> Rows {
    let counts = standings.openings.iter().map(|(name, pairs)| {
        let [lost_twice, lost, split, won, won_twice] = pairs.0;
        (name, [won + won_twice, split, lost + lost_twice])
    });
    let mut decisive: Vec<_> = counts.filter(|(_, [won, _, lost])| won + lost > 0).collect();
    decisive.sort_by_key(|&(_, [won, _, lost])| Reverse((won.abs_diff(lost), won)));
    let rows = decisive.into_iter().map(|(name, counts)| {
        iter::once(name.clone()).chain(counts.map(|count| count.to_string())).collect()
    });
    iter::once(["Opening", "Won", "Split", "Lost"].map(String::from).to_vec()).chain(rows).collect()
}

pub(super) fn table(rows: &Rows) -> Markup {
    html! {
        table {
            tr { @for heading in &rows[0] { th { (heading) } } }
            @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
        }
    }
}

fn elo_chart(curve: &[CurvePoint]) -> Markup {
    let edge = |sign: f64| {
        move |point: &CurvePoint| (point.pairs, point.estimate.elo + sign * point.estimate.margin)
    };
    let band = |points: &[CurvePoint]| -> Vec<_> {
        points.iter().map(edge(1.0)).chain(points.iter().rev().map(edge(-1.0))).collect()
    };
    // The wild first few pairs would flatten the rest, so they may run off the chart.
    let settled = band(&curve[curve.len() / 10..]);
    let chart = Chart::new(curve, settled.into_iter().map(|(_, elo)| elo));
    let shapes =
        [chart.shape("band", band(curve)), chart.shape("curve", curve.iter().map(edge(0.0)))];
    chart.svg("Elo", &shapes)
}

fn llr_chart(curve: &[CurvePoint], bounds: [f64; 2]) -> Markup {
    let chart = Chart::new(curve, curve.iter().map(|point| point.llr).chain(bounds));
    let [lower, upper] =
        bounds.map(|bound| chart.shape("bound", [(0, bound), (chart.pairs, bound)]));
    let walk = iter::once((0, 0.0)).chain(curve.iter().map(|point| (point.pairs, point.llr)));
    chart.svg("Log-likelihood ratio", &[lower, upper, chart.shape("curve", walk)])
}

/// Axes with pairs along the bottom and round values up the side.
struct Chart {
    pairs: u64,
    /// The value between one grid line and the next.
    step: f64,
    /// The lowest and highest grid lines, in steps.
    lines: [i32; 2],
}

impl Chart {
    const WIDTH: f64 = 640.0;
    const HEIGHT: f64 = 240.0;

    fn new(curve: &[CurvePoint], values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.fold((-1.0, 1.0), |(low, high), v| (v.min(low), v.max(high)));
        let step = round_step(high - low);
        let lines = [(low / step).floor() as i32, (high / step).ceil() as i32];
        Self { pairs: curve.last().map_or(1, |point| point.pairs), step, lines }
    }

    fn x(&self, pairs: u64) -> f64 {
        Self::WIDTH * pairs as f64 / self.pairs as f64
    }

    fn y(&self, value: f64) -> f64 {
        let [low, high] = self.lines.map(f64::from);
        Self::HEIGHT * ((high - value / self.step) / (high - low)).clamp(0.0, 1.0)
    }

    fn shape(&self, class: &str, points: impl IntoIterator<Item = (u64, f64)>) -> Markup {
        let point = |(pairs, value)| format!("{:.1},{:.1}", self.x(pairs), self.y(value));
        let points: Vec<_> = points.into_iter().map(point).collect();
        html! { polyline class=(class) points=(points.join(" ")) {} }
    }

    fn svg(&self, label: &str, shapes: &[Markup]) -> Markup {
        let ticks = (0..=self.pairs).step_by(round_step(self.pairs as f64).max(1.0) as usize);
        html! {
            svg viewBox="-50 -12 720 300" role="img" aria-label=(label) {
                @for line in self.lines[0]..=self.lines[1] {
                    @let value = f64::from(line) * self.step;
                    (self.shape(if line == 0 { "zero" } else { "grid" }, [(0, value), (self.pairs, value)]))
                    text.side x="-8" y=(self.y(value).round()) { (value) }
                }
                @for pairs in ticks { text x=(self.x(pairs).round()) y="260" { (pairs) } }
                text x="320" y="282" { "pairs" }
                @for shape in shapes { (shape) }
            }
        }
    }
}

/// 1, 2 or 5 times a power of ten, which cuts `span` into at most six parts.
fn round_step(span: f64) -> f64 {
    let power = 10f64.powf((span / 6.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    steps.into_iter().find(|step| span / step <= 6.0).unwrap_or(10.0 * power)
}
