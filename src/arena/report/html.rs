//! The report: one HTML file with no scripts and no links to anything else.

use std::{cmp::Reverse, fmt::Write, iter};

use super::text::{Table, cross_table, engine_table, findings};
use crate::arena::standings::{CurvePoint, Standings};

const STYLE: &str = include_str!("report.css");

pub(crate) fn report(standings: &Standings) -> String {
    let names: Vec<_> = standings.setup.engines.iter().map(|engine| engine.name.as_str()).collect();
    let title = escaped(&names.join(" v "));
    let mut body = format!("<h1>{title}</h1>\n");
    let openings = format!("Openings: {}", standings.setup.openings.source);
    for line in findings(standings).iter().chain([&openings]) {
        body += &format!("<p>{}</p>\n", escaped(line));
    }
    body.extend(iter::once(engine_table(standings)).chain(cross_table(standings)).map(table));

    let (curve, first) = (standings.curve(), escaped(names[0]));
    if !curve.is_empty() {
        body += &format!("<h2>Elo of {first}, with its 95% interval</h2>\n{}", elo_chart(&curve));
        if let Some(sprt) = standings.setup.sprt {
            body += &format!(
                "<h2>SPRT: log-likelihood ratio</h2>\n{}",
                llr_chart(&curve, sprt.bounds())
            );
        }
    }
    body += "<h2>Decisive openings</h2>\n";
    body += &match decisive_openings(standings) {
        rows if rows.len() > 1 => {
            format!("<p>Pairs won, split and lost by {first}.</p>\n{}", table(rows))
        }
        _ => "<p>No pair was won or lost.</p>\n".into(),
    };
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
    )
}

/// The ballots from which a pair was not split, the most one-sided first.
fn decisive_openings(standings: &Standings) -> Table {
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

fn table(rows: Table) -> String {
    let mut html = String::from("<table>\n");
    for (row, tag) in rows.iter().zip(iter::once("th").chain(iter::repeat("td"))) {
        let cells: String =
            row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).collect();
        html += &format!("<tr>{cells}</tr>\n");
    }
    html + "</table>\n"
}

fn elo_chart(curve: &[CurvePoint]) -> String {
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

fn llr_chart(curve: &[CurvePoint], bounds: [f64; 2]) -> String {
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

    fn shape(&self, class: &str, points: impl IntoIterator<Item = (u64, f64)>) -> String {
        let point = |(pairs, value)| format!("{:.1},{:.1}", self.x(pairs), self.y(value));
        let points: Vec<_> = points.into_iter().map(point).collect();
        format!("<polyline class=\"{class}\" points=\"{}\"/>\n", points.join(" "))
    }

    fn svg(&self, label: &str, shapes: &[String]) -> String {
        let mut svg =
            format!("<svg viewBox=\"-50 -12 720 300\" role=\"img\" aria-label=\"{label}\">\n");
        for line in self.lines[0]..=self.lines[1] {
            let value = f64::from(line) * self.step;
            svg += &self
                .shape(if line == 0 { "zero" } else { "grid" }, [(0, value), (self.pairs, value)]);
            _ = writeln!(
                svg,
                "<text class=\"side\" x=\"-8\" y=\"{:.1}\">{value}</text>",
                self.y(value)
            );
        }
        for pairs in (0..=self.pairs).step_by(round_step(self.pairs as f64).max(1.0) as usize) {
            _ = writeln!(svg, "<text x=\"{:.1}\" y=\"260\">{pairs}</text>", self.x(pairs));
        }
        svg + "<text x=\"320\" y=\"282\">pairs</text>\n" + &shapes.concat() + "</svg>\n"
    }
}

/// 1, 2 or 5 times a power of ten, which cuts `span` into at most six parts.
fn round_step(span: f64) -> f64 {
    let power = 10f64.powf((span / 6.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    steps.into_iter().find(|step| span / step <= 6.0).unwrap_or(10.0 * power)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
