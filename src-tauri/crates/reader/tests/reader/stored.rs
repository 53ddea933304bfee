//! The stored form of a reading.

use errata_reader::Reading;

#[test]
fn a_reading_comes_back_from_its_bytes() {
    let mut reading = Reading::from_monospace("total = 0\n  合计 ½");
    reading.second_looks = reading.boxes[..1].to_vec();
    assert_eq!(Reading::from_bytes(&reading.to_bytes()), Some(reading));
}

#[test]
fn bytes_that_are_cut_short_or_changed_give_no_reading() {
    let bytes = Reading::from_monospace("total").to_bytes();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        assert_eq!([Reading::from_bytes(&bytes[..at]), Reading::from_bytes(&changed)], [None, None]);
    }
}
