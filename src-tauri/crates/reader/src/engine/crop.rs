//! Cuts a part out of an image, straightened and scaled, as a model's input.

use image::{RgbImage, Rgba, RgbaImage};

use crate::geometry::{Point, Quad};

/// The pixels under `outline`, as an upright picture to look at. It is transparent past the image's edge.
pub fn straightened(image: &RgbImage, outline: Quad, width: u32, height: u32) -> RgbaImage {
    let planes = Planes::cut(image, outline, width as usize, height as usize);
    RgbaImage::from_fn(width, height, |x, y| {
        let [along, down] = [(x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32];
        let [source_x, source_y] = outline.point_at(along, down);
        let is_inside =
            (0.0..image.width() as f32).contains(&source_x) && (0.0..image.height() as f32).contains(&source_y);
        let value = |plane: u32| planes.values[((plane * height + y) * width + x) as usize].round() as u8;
        Rgba([value(2), value(1), value(0), if is_inside { u8::MAX } else { 0 }])
    })
}

/// The blue, green and red planes of an image, each row by row.
pub(super) struct Planes {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl Planes {
    pub fn black(width: usize, height: usize) -> Self {
        Self { width, height, values: vec![0.0; 3 * width * height] }
    }

    /// The pixels under `outline`, from 0 to 255. Past the image's edge, the edge is repeated.
    pub fn cut(image: &RgbImage, outline: Quad, width: usize, height: usize) -> Self {
        let mut planes = Self::black(width, height);
        let [[left, top], [right, top_right], _, [bottom_left, bottom]] = outline.0;
        if top == top_right && left == bottom_left {
            let columns = taps_along(left, right, width, image.width());
            planes.fill_upright(image, &columns, &taps_along(top, bottom, height, image.height()));
        } else {
            planes.fill_turned(image, outline);
        }
        planes
    }

    /// Replaces each value by `(value / 255 − mean) / deviation`, with its own plane's mean and deviation.
    pub fn normalise(&mut self, means: [f32; 3], deviations: [f32; 3]) {
        for (index, plane) in self.values.chunks_mut(self.width * self.height).enumerate() {
            let factor = 1.0 / (255.0 * deviations[index]);
            let offset = means[index] / deviations[index];
            plane.iter_mut().for_each(|value| *value = *value * factor - offset);
        }
    }

    /// The largest difference between two values of one plane.
    pub fn contrast(&self) -> f32 {
        let range = |plane: &[f32]| {
            plane.iter().copied().fold(f32::MIN, f32::max) - plane.iter().copied().fold(f32::MAX, f32::min)
        };
        self.values.chunks(self.width * self.height).map(range).fold(0.0, f32::max)
    }

    fn set(&mut self, x: usize, y: usize, rgb: [f32; 3]) {
        for (plane, value) in rgb.into_iter().rev().enumerate() {
            self.values[(plane * self.height + y) * self.width + x] = value.clamp(0.0, 255.0);
        }
    }

    /// Scales the rows and then the columns, which is several times faster than sampling each pixel.
    fn fill_upright(&mut self, image: &RgbImage, columns: &[Taps], rows: &[Taps]) {
        let used = || columns.iter().flatten().map(|&(x, _)| x);
        let first = used().min().unwrap_or(0);
        let last = used().max().unwrap_or(0);
        let stride = 3 * image.width() as usize;
        let mut blended = vec![0.0; 3 * (last + 1 - first)];
        for (y, row) in rows.iter().enumerate() {
            blended.fill(0.0);
            for &(source, weight) in row {
                let bytes = &image.as_raw()[source * stride + 3 * first..];
                blended.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum += weight * f32::from(byte));
            }
            let (pixels, _) = blended.as_chunks::<3>();
            for (x, column) in columns.iter().enumerate() {
                let mut sum = [0.0; 3];
                for &(source, weight) in column {
                    add(&mut sum, pixels[source - first], weight);
                }
                self.set(x, y, sum);
            }
        }
    }

    fn fill_turned(&mut self, image: &RgbImage, outline: Quad) {
        /// The most samples across one pixel of the result, which bounds the time for a huge outline.
        const MOST_SAMPLES: usize = 8;
        let shrinking = outline.height() / self.height as f32;
        let samples = (shrinking.round() as usize).clamp(1, MOST_SAMPLES);
        let weight = 1.0 / (samples * samples) as f32;
        let fraction = |pixel: usize, sample: usize, size: usize| {
            (pixel as f32 + (sample as f32 + 0.5) / samples as f32) / size as f32
        };
        for y in 0..self.height {
            for x in 0..self.width {
                let mut sum = [0.0; 3];
                for row in 0..samples {
                    for column in 0..samples {
                        let point = outline.point_at(fraction(x, column, self.width), fraction(y, row, self.height));
                        let colour = if samples == 1 {
                            interpolate(image, point, cubic_taps)
                        } else {
                            interpolate(image, point, linear_taps)
                        };
                        add(&mut sum, colour, weight);
                    }
                }
                self.set(x, y, sum);
            }
        }
    }
}

/// The source pixels along one axis that make up one pixel of the result, each with its weight.
type Taps = Vec<(usize, f32)>;

/// The taps for `count` pixels between two coordinates: bicubic to enlarge, and by area to shrink.
fn taps_along(from: f32, to: f32, count: usize, size: u32) -> Vec<Taps> {
    let step = (to - from) / count as f32;
    let taps = |index: usize| {
        let centre = from + (index as f32 + 0.5) * step;
        if step.abs() <= 1.0 {
            cubic_taps(centre, size).into_iter().filter(|&(_, weight)| weight != 0.0).collect()
        } else {
            area_taps(centre, step.abs(), size)
        }
    };
    (0..count).map(taps).collect()
}

fn area_taps(centre: f32, width: f32, size: u32) -> Taps {
    let start = (centre - width / 2.0).clamp(0.0, size as f32 - 1.0);
    let end = (centre + width / 2.0).min(size as f32).max(start + 0.5);
    let covered = |pixel: usize| end.min(pixel as f32 + 1.0) - start.max(pixel as f32);
    (start as usize..end.ceil() as usize).map(|pixel| (pixel, covered(pixel) / (end - start))).collect()
}

fn cubic_taps(coordinate: f32, size: u32) -> [(usize, f32); 4] {
    /// The parameter of Keys's kernel that OpenCV uses, and so the one that the models were trained with.
    const A: f32 = -0.75;
    let near = |distance: f32| ((A + 2.0) * distance - (A + 3.0)) * distance * distance + 1.0;
    let far = |distance: f32| A * (((distance - 5.0) * distance + 8.0) * distance - 4.0);
    let (before, past) = pixel_before(coordinate);
    let weights = [far(1.0 + past), near(past), near(1.0 - past), far(2.0 - past)];
    std::array::from_fn(|tap| (inside(before + tap as i64 - 1, size), weights[tap]))
}

fn linear_taps(coordinate: f32, size: u32) -> [(usize, f32); 2] {
    let (before, past) = pixel_before(coordinate);
    [(inside(before, size), 1.0 - past), (inside(before + 1, size), past)]
}

/// The last pixel whose centre is not past a coordinate, and how far the coordinate is past that centre.
fn pixel_before(coordinate: f32) -> (i64, f32) {
    let pixel = (coordinate - 0.5).floor();
    (i64::from(pixel as i32), coordinate - 0.5 - pixel)
}

fn inside(pixel: i64, size: u32) -> usize {
    pixel.clamp(0, i64::from(size) - 1) as usize
}

fn interpolate<const N: usize>(
    image: &RgbImage,
    [x, y]: Point,
    taps: impl Fn(f32, u32) -> [(usize, f32); N],
) -> [f32; 3] {
    let (pixels, _) = image.as_raw().as_chunks::<3>();
    let columns = taps(x, image.width());
    let mut sum = [0.0; 3];
    for (row, row_weight) in taps(y, image.height()) {
        let row = &pixels[row * image.width() as usize..];
        for (column, weight) in columns {
            let [red, green, blue] = row[column];
            add(&mut sum, [red.into(), green.into(), blue.into()], weight * row_weight);
        }
    }
    sum
}

#[inline(always)]
fn add(sum: &mut [f32; 3], colour: [f32; 3], weight: f32) {
    sum[0] += weight * colour[0];
    sum[1] += weight * colour[1];
    sum[2] += weight * colour[2];
}
