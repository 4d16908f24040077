//! The page that every plot is drawn on. It has a background of its own, so that it reads the same
//! on a light page and a dark one.

use html_escape::encode_text;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 420.0;
pub const LEFT: f64 = 72.0;
pub const RIGHT: f64 = WIDTH - 28.0;
pub const TOP: f64 = 80.0;
pub const BOTTOM: f64 = HEIGHT - 56.0;

const STYLE: &str = "\
text { font: 13px system-ui, sans-serif; fill: #59636e }
.title { font-size: 17px; font-weight: 600; fill: #1f2328 }
.figure { font-weight: 600; fill: #0969da }
.alarm { font-weight: 600; fill: #cf222e }
.page { fill: #fff; stroke: #d1d9e0 }
.grid { stroke: #e6eaef }
.limit { stroke: #cf222e; stroke-width: 1.5 }
.beyond { fill: #cf222e; opacity: 0.06 }
.fit, .guess { fill: none; stroke: #0969da; stroke-width: 2 }
.guess { stroke-dasharray: 5 5 }
.timed { fill: #0969da }
.unfinished { fill: #fff; stroke: #0969da; stroke-width: 2 }
.other { fill: #818b98; opacity: 0.6 }";

/// Whether a file that starts like this came from a [`Canvas`], in any version.
pub fn is_plot(opening: &str) -> bool {
    let marks = ["\n.limit {", "\n.timed {", "\n<rect class=\"page\" "];
    opening.starts_with("<svg ") && marks.iter().all(|mark| opening.contains(mark))
}

#[derive(Default)]
pub struct Canvas {
    elements: Vec<String>,
}

impl Canvas {
    pub fn headings(&mut self, title: &str, legend: &str) {
        self.text((24.0, 34.0), "start", "title", title);
        self.text((24.0, 56.0), "start", "", legend);
    }

    /// A rectangle as wide as the plot.
    pub fn band(&mut self, class: &str, top: f64, bottom: f64) {
        let (width, height) = (RIGHT - LEFT, bottom - top);
        self.elements.push(format!(
            r#"<rect class="{class}" x="{LEFT}" y="{top}" width="{width}" height="{height:.1}"/>"#
        ));
    }

    pub fn dot(&mut self, (x, y): (f64, f64), class: &str) {
        self.elements.push(format!(r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="4.5"/>"#));
    }

    /// What `draw` adds is in this colour.
    pub fn in_colour(&mut self, colour: &str, draw: impl FnOnce(&mut Self)) {
        self.elements.push(format!(r#"<g fill="{colour}" fill-opacity="0.75">"#));
        draw(self);
        self.elements.push("</g>".into());
    }

    pub fn path(&mut self, class: &str, places: impl IntoIterator<Item = (f64, f64)>) {
        let places: Vec<_> = places.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.elements.push(format!(r#"<polyline class="{class}" points="{}"/>"#, places.join(" ")));
    }

    pub fn text(&mut self, (x, y): (f64, f64), anchor: &str, class: &str, text: &str) {
        self.elements.push(format!(
            r#"<text class="{class}" x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#,
            encode_text(text)
        ));
    }

    pub fn finish(self, title: &str) -> String {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" role="img">
<title>{}</title>
<style>
{STYLE}
</style>
<rect class="page" x="0.5" y="0.5" width="{}" height="{}" rx="8"/>
{}
</svg>
"#,
            encode_text(title),
            WIDTH - 1.0,
            HEIGHT - 1.0,
            self.elements.join("\n"),
        )
    }
}
