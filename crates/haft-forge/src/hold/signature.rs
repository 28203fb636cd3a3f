//! Tells a picture that `hold` made, and may replace, from any other.

use std::path::Path;

use haft_io::Image;

use crate::names::checksum;

/// The first release signed nothing, so its pictures are known by their layout. These figures describe files that
/// exist, and must not follow the present layout.
const UNSIGNED_SIZE: [usize; 2] = [1600, 1040];
const UNSIGNED_PAPER: [u8; 4] = [0x16, 0x18, 0x1C, 0xFF];
const UNSIGNED_MARGIN: usize = 20;
/// The columns between the figure and the hands. A proof has the same size and paper, but its views cross these.
const UNSIGNED_GUTTER: std::ops::Range<usize> = 801..808;

pub fn signed_png(picture: &Image) -> Vec<u8> {
    picture.to_signed_png(&signature(picture))
}

pub fn is_replaceable(path: &Path) -> bool {
    let Ok(bytes) = std::fs::read(path) else { return !path.exists() };
    match Image::from_signed_png(&bytes) {
        Some((picture, Some(software))) => software == signature(&picture),
        Some((picture, None)) => is_from_first_release(&picture),
        None => false,
    }
}

/// It covers the pixels, since an editor may keep the text of a picture that someone has drawn on.
fn signature(picture: &Image) -> String {
    format!("haft hold {}", checksum(picture.texels.as_flattened()))
}

fn is_from_first_release(picture: &Image) -> bool {
    if [picture.width, picture.height] != UNSIGNED_SIZE {
        return false;
    }
    let is_paper = |pixels: &[[u8; 4]]| pixels.iter().all(|&pixel| pixel == UNSIGNED_PAPER);
    let rows = Vec::from_iter(picture.texels.chunks(picture.width));
    let (top_margin, below) = rows.split_at(UNSIGNED_MARGIN);
    let are_columns_clear =
        below.iter().all(|row| is_paper(&row[..UNSIGNED_MARGIN]) && is_paper(&row[UNSIGNED_GUTTER]));
    let has_both_panels = [UNSIGNED_MARGIN, UNSIGNED_GUTTER.end + UNSIGNED_MARGIN]
        .into_iter()
        .all(|column| below[0][column] != UNSIGNED_PAPER);
    top_margin.iter().all(|row| is_paper(row)) && are_columns_clear && has_both_panels
}
