//! Two ONNX models of a few weights each, with the inputs and outputs of the real ones, and pictures that they can read.
//!
//! The detector marks whatever is not white. The recogniser reads a red block as `r`, a green one as `g` and a blue one as `b`.

use image::{Rgb, RgbImage};

use crate::support::Folder;

pub const CONFIG: &str = "PostProcess:\n  character_dict:\n  - r\n  - g\n  - b\n";
/// In pixels: the margin, the size of a character's cell, and the size of its block.
pub const MARGIN: u32 = 32;
pub const CELL: [u32; 2] = [16, 64];
const BLOCK: [u32; 2] = [9, 14];

/// A PNG of some lines of `r`, `g`, `b` and spaces.
pub fn picture_of(text: &str) -> Vec<u8> {
    let columns = text.lines().map(str::len).max().unwrap_or(0) as u32;
    let size = [columns * CELL[0], text.lines().count() as u32 * CELL[1]].map(|side| side + 2 * MARGIN);
    let picture = RgbImage::from_fn(size[0], size[1], |x, y| {
        let [x, y] = [x, y].map(|at| at.wrapping_sub(MARGIN));
        let line =
            text.lines().nth((y / CELL[1]) as usize).filter(|_| x % CELL[0] < BLOCK[0] && y % CELL[1] < BLOCK[1]);
        match line.and_then(|line| line.chars().nth((x / CELL[0]) as usize)) {
            Some('r') => Rgb([255, 0, 0]),
            Some('g') => Rgb([0, 255, 0]),
            Some('b') => Rgb([0, 0, 255]),
            _ => Rgb([255; 3]),
        }
    });
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Writes the models in their makers' layout.
pub fn write_models(folder: &Folder, name: &str) {
    folder.write(&format!("{name}/tiny_det/inference.onnx"), detector());
    folder.write(&format!("{name}/tiny_rec/inference.onnx"), recogniser());
    folder.write(&format!("{name}/tiny_rec/inference.yml"), CONFIG);
}

pub fn detector() -> Vec<u8> {
    let nodes = [
        node("Conv", &["x", "weights", "bias"], "ink", &[ints("kernel_shape", &[1, 1])]),
        // This joins the blocks of a word.
        node(
            "MaxPool",
            &["ink"],
            "words",
            &[ints("kernel_shape", &[1, 17]), ints("strides", &[1, 1]), ints("pads", &[0, 8, 0, 8])],
        ),
        node("Sigmoid", &["words"], "y", &[]),
    ];
    model(&nodes, &[tensor("weights", &[1, 3, 1, 1], &[-5.0; 3]), tensor("bias", &[1], &[15.0])])
}

pub fn recogniser() -> Vec<u8> {
    let nodes = [
        node("AveragePool", &["x"], "frames", &[ints("kernel_shape", &[48, 8]), ints("strides", &[48, 8])]),
        node("Conv", &["frames", "weights", "bias"], "scores", &[ints("kernel_shape", &[1, 1])]),
        node("ReduceMean", &["scores"], "by_class", &[ints("axes", &[2]), int("keepdims", 0)]),
        node("Transpose", &["by_class"], "by_frame", &[ints("perm", &[0, 2, 1])]),
        node("Softmax", &["by_frame"], "y", &[int("axis", 2)]),
    ];
    // A row for the blank, each letter and the space. The columns are blue, green and red.
    let weights = [[0.0; 3], [-50.0, -50.0, 100.0], [-50.0, 100.0, -50.0], [100.0, -50.0, -50.0], [0.0; 3]];
    let bias = [0.0, -40.0, -40.0, -40.0, -50.0];
    model(&nodes, &[tensor("weights", &[5, 3, 1, 1], weights.as_flattened()), tensor("bias", &[5], &bias)])
}

// The rest writes protocol buffers. The numbers are those of the fields in onnx.proto.

fn model(nodes: &[Vec<u8>], weights: &[Vec<u8>]) -> Vec<u8> {
    const FLOAT: u64 = 1;
    let value = |name: &str| [bytes(1, name), bytes(2, bytes(1, number(1, FLOAT)))].concat();
    let nodes = nodes.iter().map(|node| bytes(1, node));
    let weights = weights.iter().map(|tensor| bytes(5, tensor));
    let graph: Vec<u8> = nodes.chain(weights).chain([bytes(11, value("x")), bytes(12, value("y"))]).flatten().collect();
    [number(1, 7), bytes(7, graph), bytes(8, number(2, 13))].concat()
}

fn node(operator: &str, inputs: &[&str], output: &str, attributes: &[Vec<u8>]) -> Vec<u8> {
    let inputs = inputs.iter().map(|input| bytes(1, input));
    let attributes = attributes.iter().map(|attribute| bytes(5, attribute));
    inputs.chain([bytes(2, output), bytes(4, operator)]).chain(attributes).flatten().collect()
}

fn int(name: &str, value: u64) -> Vec<u8> {
    [bytes(1, name), number(3, value), number(20, 2)].concat()
}

fn ints(name: &str, values: &[u64]) -> Vec<u8> {
    [bytes(1, name), values.iter().flat_map(|&value| number(8, value)).collect(), number(20, 7)].concat()
}

fn tensor(name: &str, shape: &[u64], values: &[f32]) -> Vec<u8> {
    let raw: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    [shape.iter().flat_map(|&size| number(1, size)).collect(), number(2, 1), bytes(8, name), bytes(9, raw)].concat()
}

fn number(field: u64, value: u64) -> Vec<u8> {
    [varint(field << 3), varint(value)].concat()
}

fn bytes(field: u64, value: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(field << 3 | 2), &varint(value.as_ref().len() as u64), value.as_ref()].concat()
}

fn varint(value: u64) -> Vec<u8> {
    if value < 128 { vec![value as u8] } else { [vec![value as u8 | 128], varint(value >> 7)].concat() }
}
