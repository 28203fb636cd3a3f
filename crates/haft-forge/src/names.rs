//! What the files in an output folder are called, and how Haft knows its own again.

pub const CATALOGUE: &str = "catalogue.json";
pub const PAGE: &str = "index.html";
/// What follows a bow's name in the names of its kit.
pub const KIT: [&str; 2] = [".arrow", ".quiver"];

/// What follows an item's name in the name of one of its files.
#[derive(Clone, Copy)]
pub struct Suffix(&'static str);

impl Suffix {
    pub const MODEL: Self = Self(".glb");
    pub const SOCKETS: Self = Self(".sockets.json");
    pub const PROOF: Self = Self(".png");
    pub const REVIEW: Self = Self(".review.png");
    /// In the order of the model's images.
    pub const MAPS: [Self; 4] = [Self(".colour.ktx2"), Self(".normal.ktx2"), Self(".orm.ktx2"), Self(".emission.ktx2")];

    pub fn after(self, name: &str) -> String {
        format!("{name}{}", self.0)
    }
}

/// Whether an item's folder could have this name, be inside the output folder on every system, and be taken for
/// nothing else.
pub fn is_item_name(name: &str) -> bool {
    let is_taken = [CATALOGUE, PAGE].iter().any(|file| name.eq_ignore_ascii_case(file))
        || KIT.iter().any(|part| name.ends_with(part));
    let has_bad_letter = name.contains(|letter: char| letter.is_control() || r#"/\:*?|"#.contains(letter));
    !(name.is_empty() || name.starts_with('.') || name.ends_with(['.', ' ']) || has_bad_letter || is_taken)
}

/// Short enough to keep beside what Haft wrote, so as to tell later whether it has been changed.
pub fn checksum(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..16].to_owned()
}
