//! Rasterises a figure.

use tiny_skia::{LineJoin, PathBuilder, Stroke, StrokeDash, Transform};

use super::figure::{Brush, Figure, Shape};
use super::geometry::Area;
use super::style::mixed;
use crate::canvas::{Canvas, Picture, paint};

fn add(canvas: &mut Canvas, Shape { points, colour, brush }: &Shape) {
    let mut path = PathBuilder::new();
    path.move_to(points[0][0], points[0][1]);
    points[1..].iter().for_each(|[x, y]| path.line_to(*x, *y));
    // A single point has nothing to draw.
    let Some(path) = path.finish() else { return };
    match *brush {
        Brush::Fill { opacity } => canvas.fill(&path, *colour, opacity),
        Brush::Stroke { width, dash } => {
            let dash = dash.and_then(|length| StrokeDash::new(vec![length, 0.75 * length], 0.0));
            let stroke = Stroke { width, dash, line_join: LineJoin::Round, ..Stroke::default() };
            canvas.pixmap().stroke_path(&path, &paint(*colour, 1.0), &stroke, Transform::identity(), None);
        }
    }
}

impl Figure {
    /// In full, and with a grey block in the place of each text.
    pub fn painted(&self) -> [Picture; 2] {
        let ([width, height], paper) = (self.style.size, self.style.paper);
        let [mut full, mut masked] = [(); 2].map(|()| Canvas::new(width as u32, height as u32, paper));
        self.shapes.iter().for_each(|shape| add(&mut full, shape));
        masked.pixmap().clone_from(full.pixmap());
        let colour = mixed(paper, self.style.ink, 0.28);
        for text in &self.texts {
            let [x, y] = Area::between(text.corners[0], text.corners[2]).at(0.5, 0.5);
            full.text(&text.glyphs, (x, y), (0.5, 0.5), text.degrees, text.colour);
            add(&mut masked, &Shape { points: text.corners.into(), colour, brush: Brush::Fill { opacity: 1.0 } });
        }
        [full.finish(), masked.finish()]
    }
}
