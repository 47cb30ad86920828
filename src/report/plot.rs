//! Plots as inline SVG. They are pictures of results, and use plain floats.

use std::collections::HashSet;
use std::ops::Range;

use minijinja::HtmlEscape;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

const SIZE: (u32, u32) = (600, 400);
const MOST_TICKS: usize = 8;

/// Colours that people with any common colour blindness can tell apart (Okabe and Ito).
pub const COLOURS: [Colour; 8] = [
    (0, 114, 178),
    (213, 94, 0),
    (0, 158, 115),
    (204, 121, 167),
    (230, 159, 0),
    (86, 180, 233),
    (0, 0, 0),
    (140, 140, 140),
];

/// Red, green and blue.
pub type Colour = (u8, u8, u8);

/// How values are spread along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Evenly.
    Linear,
    /// Evenly, with ticks at whole numbers only.
    Count,
    /// By their logarithm. Values that are not positive are left out.
    Log,
    /// Evenly near zero, and by the logarithm of their size far from it.
    SignedLog,
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A dot at each point, with a bar if it has a range.
    Dots,
    /// A ring around each point, which a dot in the same place does not hide.
    Rings,
    /// A line through the points.
    Line,
    /// A short level stroke at each point.
    Dashes,
    /// A bar over each point's range.
    Bars,
    /// A line from the first point to the second, from the third to the fourth, and so on.
    Segments,
}

/// Points with one entry in the legend.
#[derive(Clone, Debug)]
pub struct Series {
    /// Its name in the legend. A series with none only accompanies another.
    pub label: String,
    /// Usually one of [`COLOURS`].
    pub colour: Colour,
    /// How it is drawn.
    pub mark: Mark,
    /// x, and the lower and upper end of y.
    pub points: Vec<(f64, f64, f64)>,
}

/// A place in a plot that shows a name under the pointer, and leads to a part of the page.
#[derive(Clone, Debug)]
pub struct Link {
    /// x, and the lower and upper end of y, as in a series.
    pub point: (f64, f64, f64),
    /// The name.
    pub title: String,
    /// The `id` of that part.
    pub target: String,
}

impl Link {
    /// A point that leads to a row of a page's table of inputs, counted from 1.
    pub fn to_row(row: usize, file: &str, point: (f64, f64, f64)) -> Self {
        Self { point, title: file.into(), target: format!("input-{row}") }
    }
}

/// One pair of axes.
#[derive(Clone, Debug)]
pub struct Plot<Label = &'static str> {
    /// The label and the scale of the horizontal axis.
    pub x: (Label, Scale),
    /// The label and the scale of the vertical axis.
    pub y: (Label, Scale),
    /// Drawn in order.
    pub series: Vec<Series>,
}

impl Scale {
    fn place(self, value: f64) -> f64 {
        match self {
            Self::Linear | Self::Count => value,
            Self::Log => value.log10(),
            Self::SignedLog => value.asinh(),
        }
    }

    fn value(self, place: f64) -> f64 {
        match self {
            Self::Linear | Self::Count => place,
            Self::Log => 10f64.powf(place),
            Self::SignedLog => place.sinh(),
        }
    }

    fn label(self, place: f64) -> String {
        short(self.value(place), 6)
    }

    /// The range around `places`, with ticks at round values.
    fn axis(self, places: impl Iterator<Item = f64>) -> Axis {
        let widen = |(lo, hi): (f64, f64), (a, b): (f64, f64)| (lo.min(a), hi.max(b));
        let (lo, hi) = places.map(|place| (place, place)).reduce(widen).unwrap_or((0.0, 1.0));
        let margin =
            if hi - lo > 1e-6 * hi.abs() { (hi - lo) / 20.0 } else { 0.5 + 1e-6 * hi.abs() };
        let range = lo - margin..hi + margin;
        let round = |mantissas: &[f64]| {
            let sizes =
                (-300..300).flat_map(|power| mantissas.iter().map(move |m| m * 10f64.powi(power)));
            let sizes = sizes.filter(|&size| self == Self::Log || size >= 1.0);
            let places =
                sizes.flat_map(|size| [size, -size]).chain([0.0]).map(|value| self.place(value));
            let mut places: Vec<f64> = places.filter(|place| range.contains(place)).collect();
            places.sort_by(f64::total_cmp);
            places
        };
        let even = || {
            let values = self.value(range.start).max(-1e300)..self.value(range.end).min(1e300);
            let ticks = RangedCoordf64::from(values).key_points(MOST_TICKS);
            Vec::from_iter(ticks.into_iter().map(|tick| self.place(tick)))
        };
        let ticks = match self {
            Self::Linear => even(),
            Self::Count => even().into_iter().filter(|tick| tick.fract() == 0.0).collect(),
            _ => [&[1.0][..], &[1.0, 2.0, 5.0], &[1.0, 1.2, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0]]
                .into_iter()
                .map(round)
                .find(|ticks| ticks.len() >= 3)
                .unwrap_or_else(even),
        };
        let stride = ticks.len().div_ceil(MOST_TICKS + 4).max(1);
        Axis { range: range.into(), ticks: ticks.into_iter().step_by(stride).collect() }
    }
}

/// `value` with at most `digits` significant digits.
fn short(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let is_plain = rounded == 0.0 || (1e-3..1e5).contains(&rounded.abs());
    if is_plain { format!("{}", rounded + 0.0) } else { format!("{rounded:e}") }
}

struct Axis {
    range: RangedCoordf64,
    ticks: Vec<f64>,
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        self.range.map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.range.range()
    }
}

impl<Label: AsRef<str>> Plot<Label> {
    /// The `<svg>` element. Points that are not finite on their scales are left out.
    ///
    /// It carries a text alternative, and whatever is black takes the colour of the page's text.
    pub fn to_svg(&self) -> String {
        self.to_svg_with_links(&[])
    }

    /// The same, with links at some of its points. Of those on one pixel, the first is kept.
    pub fn to_svg_with_links(&self, links: &[Link]) -> String {
        let mut svg = String::new();
        let anchors = self.draw(&mut svg, links).expect("drawing into a string cannot fail");
        svg.insert_str(svg.rfind("</svg>").expect("the element is closed"), &anchors);
        let alternative =
            format!(r#" role="img" aria-label="{}""#, HtmlEscape(&self.description()));
        // A page does not need the namespace, which would be its only address.
        let svg = svg.replacen(r#" xmlns="http://www.w3.org/2000/svg""#, &alternative, 1);
        svg.replace(r##"="#000000""##, r#"="currentColor""#)
    }

    /// The axes, and the ranges that each series covers.
    fn description(&self) -> String {
        let [x, y] = [&self.x, &self.y].map(|(label, _)| label.as_ref());
        let range = |values: Vec<f64>| {
            let finite = || values.iter().copied().filter(|value| value.is_finite());
            let [least, largest] =
                [finite().reduce(f64::min)?, finite().reduce(f64::max)?].map(|end| short(end, 3));
            Some(if least == largest {
                format!("at {least}")
            } else {
                format!("from {least} to {largest}")
            })
        };
        let sentence = |series: &Series| {
            let across = range(series.points.iter().map(|point| point.0).collect())?;
            let up = range(series.points.iter().flat_map(|point| [point.1, point.2]).collect())?;
            Some(format!(" {}: {y} {up}, for {x} {across}.", series.label))
        };
        let named = self.series.iter().filter(|series| !series.label.is_empty());
        format!("A plot of {y} against {x}.") + &named.filter_map(sentence).collect::<String>()
    }

    fn placed(&self, series: &Series) -> Vec<(f64, f64, f64)> {
        let x = self.x.1;
        let y = self.y.1;
        let placed =
            series.points.iter().map(|&(at, lo, hi)| (x.place(at), y.place(lo), y.place(hi)));
        placed
            .filter(|&(at, lo, hi)| [at, lo, hi].iter().all(|place| place.abs() < 1e300))
            .collect()
    }

    /// Returns the elements of the links, which the backend cannot draw.
    fn draw(&self, svg: &mut String, links: &[Link]) -> Result<String, Box<dyn std::error::Error>> {
        let placed: Vec<_> = self.series.iter().map(|series| self.placed(series)).collect();
        let x_axis = self.x.1.axis(placed.iter().flatten().map(|point| point.0));
        let y_axis = self.y.1.axis(placed.iter().flatten().flat_map(|point| [point.1, point.2]));
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let shown = self.series.iter().zip(placed).filter(|(_, points)| !points.is_empty());
        let shown: Vec<_> = shown.collect();
        let legend_height = draw_legend(&area, shown.iter().map(|(series, _)| *series))?;
        let mut chart = ChartBuilder::on(&area)
            .margin_top(legend_height)
            .margin_right(16)
            .x_label_area_size(44)
            .y_label_area_size(68)
            .build_cartesian_2d(x_axis, y_axis)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(("sans-serif", 15))
            .x_desc(self.x.0.as_ref())
            .y_desc(self.y.0.as_ref())
            .x_label_formatter(&|&place| self.x.1.label(place))
            .y_label_formatter(&|&place| self.y.1.label(place))
            .draw()?;
        for (series, mut points) in shown {
            if !matches!(series.mark, Mark::Line | Mark::Segments) {
                // Thousands of inputs share a few pixels.
                let mut drawn = HashSet::new();
                let pixel = |x, y| chart.backend_coord(&(x, y));
                points.retain(|&(x, lo, hi)| drawn.insert((pixel(x, lo), pixel(x, hi))));
            }
            let colour = series.rgb();
            let middles = points.iter().map(|&(x, lo, hi)| (x, f64::midpoint(lo, hi)));
            let bars = points.iter().filter(|(_, lo, hi)| lo < hi);
            let bars = bars.map(|&(x, lo, hi)| PathElement::new([(x, lo), (x, hi)], colour));
            match series.mark {
                Mark::Bars => chart.draw_series(bars)?,
                Mark::Segments => {
                    let ends: Vec<_> = middles.collect();
                    chart.draw_series(
                        ends.chunks(2).map(|ends| PathElement::new(ends, colour.stroke_width(2))),
                    )?
                }
                Mark::Line => {
                    chart.draw_series(LineSeries::new(middles, colour.stroke_width(2)))?
                }
                Mark::Dashes => chart.draw_series(middles.map(|middle| {
                    EmptyElement::at(middle)
                        + PathElement::new([(-5, 0), (5, 0)], colour.stroke_width(2))
                }))?,
                Mark::Rings => {
                    chart.draw_series(middles.map(|middle| Circle::new(middle, 5, colour)))?
                }
                Mark::Dots => {
                    chart.draw_series(bars)?;
                    chart.draw_series(
                        middles.map(|middle| Circle::new(middle, 3, colour.filled())),
                    )?
                }
            };
        }
        let mut taken = HashSet::new();
        let anchors = links.iter().filter_map(|Link { point: (x, lo, hi), title, target }| {
            let middle = f64::midpoint(self.y.1.place(*lo), self.y.1.place(*hi));
            let place = Some((self.x.1.place(*x), middle)).filter(|(x, y)| (x + y).abs() < 1e300)?;
            let (x, y) = Some(chart.backend_coord(&place)).filter(|&pixel| taken.insert(pixel))?;
            let [title, target] = [title, target].map(|text| HtmlEscape(text));
            Some(format!(
                r##"<a href="#{target}"><circle cx="{x}" cy="{y}" r="6" fill="transparent"><title>{title}</title></circle></a>"##
            ))
        });
        let anchors = anchors.collect();
        area.present()?;
        Ok(anchors)
    }
}

impl Series {
    fn rgb(&self) -> RGBColor {
        RGBColor(self.colour.0, self.colour.1, self.colour.2)
    }
}

/// Draws the legend above the axes, where it hides no point, and returns its height.
fn draw_legend<'a>(
    area: &DrawingArea<SVGBackend, plotters::coord::Shift>,
    all: impl Iterator<Item = &'a Series>,
) -> Result<i32, Box<dyn std::error::Error>> {
    const LEFT: i32 = 76;
    let mut x = LEFT;
    let mut y = 12;
    for series in all.filter(|series| !series.label.is_empty()) {
        let width = 34 + 7 * series.label.chars().count() as i32;
        if x > LEFT && x + width > SIZE.0 as i32 {
            (x, y) = (LEFT, y + 18);
        }
        match series.mark {
            Mark::Dots => area.draw(&Circle::new((x, y), 4, series.rgb().filled()))?,
            Mark::Rings => area.draw(&Circle::new((x, y), 5, series.rgb()))?,
            _ => area
                .draw(&PathElement::new([(x - 6, y), (x + 6, y)], series.rgb().stroke_width(2)))?,
        }
        area.draw(&Text::new(series.label.as_str(), (x + 11, y - 5), ("sans-serif", 15)))?;
        x += width;
    }
    Ok(y + 16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plot_describes_itself_and_follows_the_theme() {
        let points = vec![(1.0, 5.0, 5.0), (4.0, 2.0, 9.0)];
        let series =
            vec![Series { label: "a\"b".into(), colour: COLOURS[0], mark: Mark::Line, points }];
        let svg = Plot { x: ("n", Scale::Linear), y: ("time", Scale::Log), series }.to_svg();
        let label = "A plot of time against n. a&quot;b: time from 2 to 9, for n from 1 to 4.";
        assert!(svg.contains(&format!("aria-label=\"{label}\"")), "{svg}");
        assert!(svg.contains("currentColor") && !svg.contains("#000000"));
    }

    #[test]
    fn a_short_curved_axis_has_round_ticks() {
        let scale = Scale::SignedLog;
        let axis = scale.axis([2.06, 2.99].into_iter().map(|value| scale.place(value)));
        assert!(axis.ticks.len() > 2 && axis.ticks.iter().all(|&at| scale.label(at).len() <= 3));
    }

    #[test]
    fn any_values_can_be_drawn_and_labels_stay_text() {
        let values = [0.0, 1.0, -3e8, 1e-320, f64::MAX, f64::INFINITY, f64::NAN];
        for scale in [Scale::Linear, Scale::Count, Scale::Log, Scale::SignedLog] {
            for count in 0..=values.len() {
                let points =
                    values[..count].iter().map(|&v| (v, v, v)).chain([(2.0, 1.0, 5.0)]).collect();
                let series =
                    Series { label: "<b>".into(), colour: COLOURS[0], mark: Mark::Dots, points };
                let svg = Plot { x: ("x", scale), y: ("y", scale), series: vec![series] }.to_svg();
                assert!(
                    svg.contains("&lt;b&gt;") && svg.contains("<circle") && !svg.contains("NaN")
                );
            }
        }
    }
}
