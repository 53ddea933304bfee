//! Pairing the ground truth with a prediction.
