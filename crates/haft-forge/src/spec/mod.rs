//! The spec: what a user says about an item.

mod draft;
mod text;
mod values;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use haft_core::Kind;
use serde::Deserialize;

pub use self::draft::{draft_spec, guess_kind};
use self::text::Text;
pub use self::text::most_like;
pub use self::values::{Direction, Green, GripPlace, nearest_axis_name};
use crate::Error;

/// How a spec's file name ends.
pub const SPEC_SUFFIX: &str = ".haft.toml";

/// The contents of `NAME.haft.toml`. Whatever is `None` is measured, or taken from the kind's habits.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spec {
    /// Names the item's folder and files. It comes from the spec's file name.
    #[serde(skip)]
    pub name: String,
    /// The model. In the file it is relative to the file's folder.
    #[serde(deserialize_with = "values::path")]
    pub source: PathBuf,
    /// What it is.
    #[serde(deserialize_with = "values::kind")]
    pub kind: Kind,
    /// Metres: the longest extent in the item frame.
    pub length: Option<f32>,
    /// The most triangles that it may have.
    pub triangles: Option<u32>,
    /// Texels along a side of its maps.
    pub texture: Option<u32>,
    /// Nodes or meshes to leave out.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// What becomes +Y.
    pub tip: Option<Direction>,
    /// What becomes +Z.
    pub side: Option<Direction>,
    /// Where the main hand goes.
    pub grip: Option<GripPlace>,
    /// Which way green points in the source's normal maps.
    #[serde(default)]
    pub green: Green,
    /// Metres: how far occlusion reaches. By default, a tenth of the length.
    pub occlusion_reach: Option<f32>,
    #[serde(skip)]
    text: Text,
}

impl Spec {
    /// The spec of a bare model, named after its file.
    pub fn new(source: impl Into<PathBuf>, kind: Kind) -> Self {
        let source = source.into();
        Self {
            name: source.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            text: Text { path: source.clone(), contents: String::new() },
            source,
            kind,
            length: None,
            triangles: None,
            texture: None,
            exclude: Vec::new(),
            tip: None,
            side: None,
            grip: None,
            green: Green::Up,
            occlusion_reach: None,
        }
    }

    /// Reads a spec file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::from_text(Text::read(path)?)
    }

    /// Reads a spec from its text. `path` gives its name, and the folder that `source` is relative to.
    pub fn parse(contents: &str, path: &Path) -> Result<Self, Error> {
        Self::from_text(Text { path: path.to_owned(), contents: contents.to_owned() })
    }

    /// The file that it came from: the spec file, or a bare model.
    pub fn path(&self) -> &Path {
        &self.text.path
    }

    fn from_text(text: Text) -> Result<Self, Error> {
        let spec: Self = text.parse()?;
        let file_name = text.path.file_name().unwrap_or_default().to_string_lossy();
        let stem = text.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = if is_spec_path(&text.path) { &file_name[..file_name.len() - SPEC_SUFFIX.len()] } else { &stem };
        let source = text.path.parent().unwrap_or(Path::new("")).join(&spec.source);
        let spec = Self { name: name.to_owned(), source, text, ..spec };
        spec.validate()?;
        Ok(spec)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.name.is_empty() || self.name.starts_with('.') || self.name.contains(['/', '\\', ':']) {
            let mend = "rename the file: a name is not empty, starts with no dot, and has no slash or colon";
            return Err(Error::new(self.path(), format!("`{}` cannot name an item's folder", self.name), mend));
        }
        self.require("length", self.length, 0.01..=20.0, "give it in metres, such as `length = 0.95`")?;
        self.require("triangles", self.triangles, 32..=1_000_000, "leave it out for the kind's own budget")?;
        self.require("texture", self.texture, 32..=8192, "1024 or 2048 suits most items")?;
        self.require("occlusion_reach", self.occlusion_reach, 0.0..=20.0, "give it in metres, or 0 for none")?;
        if let Some(size) = self.texture.filter(|size| !size.is_power_of_two()) {
            let mend = format!("mips need one: try `texture = {}`", size.next_power_of_two());
            return Err(self.error_at("texture", format!("{size} is not a power of two"), mend));
        }
        if let (Some(tip), Some(side)) = (self.tip, self.side)
            && tip.vector().normalize().dot(side.vector().normalize()).abs() > 0.99
        {
            return Err(self.error_at(
                "side",
                "`side` and `tip` lie along one line",
                "make them cross, or leave one out",
            ));
        }
        Ok(())
    }

    fn require<T: PartialOrd + Display>(
        &self,
        key: &str,
        value: Option<T>,
        range: std::ops::RangeInclusive<T>,
        mend: &str,
    ) -> Result<(), Error> {
        let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
        Err(self.error_at(
            key,
            format!("`{key}` is {value}, but must be from {} to {}", range.start(), range.end()),
            mend,
        ))
    }

    /// An error that points at a key's value, if the file has that key.
    pub(crate) fn error_at(&self, key: &str, cause: impl Display, mend: impl Display) -> Error {
        self.text.error_at(key, cause, mend)
    }
}

/// Whether a file's name ends in [`SPEC_SUFFIX`], in any case.
pub fn is_spec_path(path: &Path) -> bool {
    path.to_string_lossy().to_ascii_lowercase().ends_with(SPEC_SUFFIX)
}
